//! Verdicts, counterexamples, fairness and warnings.

use super::*;
use crate::project::InstanceId;
use crate::simulate::Run;

#[test]
fn a_counterexample_lists_its_assumptions_and_timers_and_replays() {
    let project = one(DOOR);
    let trace = judge(&project, Claim::Formula("G(A.open -> G A.open)".into()), &[]).trace.unwrap();
    let lines = Vec::from_iter(trace.lines().into_iter().map(|line| [vec![line.text], line.notes].concat().join(", ")));
    assert_eq!(
        lines,
        [
            "The NPC starts, so A is in `shut`",
            "The game sends `k`, assuming `isFriend()` is true in A, so A is in `open`",
            "2s pass, and the timer `swing` of A fires, so A is in `shut`"
        ]
    );
    let stored: Vec<_> = ron::from_str(&ron::to_string(&trace.cues()).unwrap()).unwrap();
    let run = Run::new(Arc::new(Machine::new(&project.program()).unwrap()), stored);
    assert!(run.failures.is_empty() && run.moments[1].leaves(&run.machine, InstanceId::new(0)) == ["open"]);
    assert!(run.accounts(1)[0].lines.iter().any(|line| line.text == "Assumed: `isFriend()` is true"));
}

#[test]
fn each_sentence_can_hold_and_can_be_violated() {
    let project = one(DOOR);
    let text = str::to_owned;
    for (holds, violated) in [
        (Claim::Never(text("A.open && A.shut")), Claim::Never(text("A.opening"))),
        (Claim::AlwaysWhenSettled(text("A.open || A.shut")), Claim::AlwaysWhenSettled(text("A.shut"))),
        (
            Claim::BeforeSettling(text("event(swing)"), text("A.shut")),
            Claim::BeforeSettling(text("event(k)"), text("A.open")),
        ),
        (Claim::IfSettled(text("!A.open"), text("A.shut")), Claim::IfSettled(text("event(k)"), text("A.open"))),
        (Claim::Eventually(text("A.open"), text("A.shut")), Claim::Eventually(text("A.shut"), text("A.open"))),
        (Claim::Until(text("A.open"), text("A.shut")), Claim::Until(text("A.shut"), text("A.open"))),
        (Claim::CanReach(text("A.opening")), Claim::CanReach(text("A.open && event(swing)"))),
    ] {
        let verdicts = [holds.clone(), violated].map(|claim| judge(&project, claim, &["*"]).verdict);
        assert_eq!(verdicts, [Verdict::Holds, Verdict::Violated], "{holds:?}");
    }
}

#[test]
fn fairness_ends_a_wait_and_an_endless_distraction() {
    let door =
        one("<state id=`open`><transition event=`k` target=`shut`/><transition event=`n`/></state><state id=`shut`/>");
    let closes = |fair: &[&str]| judge(&door, Claim::Eventually("A.open".into(), "A.shut".into()), fair);
    let last_lines =
        |fair: &[&str]| Vec::from_iter(closes(fair).trace.unwrap().lines().into_iter().skip(1).map(|line| line.text));
    assert_eq!(last_lines(&[]), ["Then nothing happens, for ever."]);
    assert_eq!(last_lines(&["n"]), ["Then this repeats for ever:", "The game sends `n`"]);
    let advice = closes(&["n"]).trace.unwrap().advice.unwrap();
    assert!(advice.contains("`k`") && !advice.contains("`n`"), "{advice}");
    assert_eq!(closes(&["k"]).verdict, Verdict::Holds);
    assert_eq!(verdict(&one(DOOR), "G(A.open -> F A.shut)"), "holds", "a timer needs no fairness");
}

#[test]
fn a_spec_that_says_nothing_is_flagged() {
    let judged = |formula: &str| judge(&one(DOOR), Claim::Formula(formula.into()), &[]);
    let idle = judged("G(A.opening -> A.shut)");
    assert!(idle.is_vacuous && idle.verdict == Verdict::Holds);
    assert!(idle.warnings[1].ends_with("Write `entered(A.opening)`."));
    assert!(judged("G(A.open -> (A.open && A.shut -> false))").is_vacuous);
    let sound = judged("G(entered(A.opening) -> A.open)");
    assert!(!sound.is_vacuous && sound.warnings.is_empty() && sound.verdict == Verdict::Holds);
}

#[test]
fn fairness_does_not_force_a_timer_that_is_restarted_for_ever() {
    let watchdog = |target: &str| {
        one(&format!(
            "<state id=`a`><onentry><send id=`w` event=`late` delay=`1s`/></onentry>\
             <onexit><cancel sendid=`w`/></onexit>
             <transition event=`g` {target}/><transition event=`late` target=`b`/></state><state id=`b`/>"
        ))
    };
    let verdicts =
        ["", "target=`a`"].map(|target| judge(&watchdog(target), Claim::Formula("F A.b".into()), &["late"]).verdict);
    assert_eq!(verdicts, [Verdict::Holds, Verdict::Violated]);
}
