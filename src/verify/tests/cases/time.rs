//! Timers, stays, rules about time, and assumptions about the game.

use super::*;
use crate::engine::Time;
use crate::simulate::{Cue, Run};

fn racing(first: &str, second: &str) -> Project {
    one(&format!(
        "<state id=`a`><onentry><send event=`one` {first}/><send event=`two` {second}/></onentry>
         <transition event=`one` target=`first`/><transition event=`two` target=`second`/></state>
         <state id=`first`/><state id=`second`/>"
    ))
}

const GUN: &str = "<state id=`ready`><transition event=`f` target=`firing`>
    <scai:aiEvent name=`bang`/></transition></state>
    <state id=`firing`><transition event=`d` target=`cooling`/></state>
    <state id=`cooling`><onentry><send event=`cool` delay=`1500ms`/></onentry>
    <transition event=`cool` target=`ready`/></state>";

fn burst() -> Vec<(String, Spec)> {
    vec![(
        "burst".to_owned(),
        Spec { claim: Claim::Assume("event(bang)".into(), "d".into(), "2s".into()), ..Spec::default() },
    )]
}

fn given_a_burst(claim: Claim) -> Judgement {
    let specs = burst();
    let given = Given::specs(&specs);
    verifier(&one(GUN), Method::Quickest).judge(&Spec { claim, ..Spec::default() }, given, &Budget::default()).unwrap()
}

#[test]
fn timers_fire_when_they_are_due_and_the_older_of_two_first() {
    let winners = |first, second| verdicts(&racing(first, second), ["G !A.first", "G !A.second"]);
    assert_eq!(winners("delay=`5s`", "delay=`1s`"), ["holds", "violated"]);
    assert_eq!(winners("delay=`1s`", "delay=`1s`"), ["violated", "holds"]);
    assert_eq!(winners("delayexpr=`random(1, 3) * 1000`", "delay=`2s`"), ["violated", "violated"]);
    assert_eq!(winners("delayexpr=`random(1, 2) + 's'`", "delay=`2s`"), ["violated", "holds"]);
    assert_eq!(winners("delayexpr=`this.pause()`", "delay=`2s`"), ["violated", "violated"]);
    let lines = story(&racing("delayexpr=`random(1, 3) * 1000`", "delay=`2s`"), "G !A.second");
    assert!(lines[0].contains("assuming `random(1, 3)` is 2.1") && lines[1].starts_with("2s pass"), "{lines:?}");
}

#[test]
fn a_stay_is_timed_and_a_wait_ends_with_a_tick() {
    let waiting = |guard: &str| {
        one(&format!(
            "<state id=`a`><onentry><send event=`late` delay=`2s`/></onentry><transition event=`late` target=`c`/>
             <transition event=`g` cond=`{guard}` target=`b`/></state><state id=`b`/><state id=`c`/>"
        ))
    };
    assert_eq!(["timeIn() gt 1.5", "timeIn() ge 2"].map(|it| verdict(&waiting(it), "G !A.b")), ["violated", "holds"]);
    let bored = one("<state id=`a`><transition cond=`timeIn() gt 3` target=`b`/></state><state id=`b`/>");
    let formulas = ["F A.b", "A.a stays at least 3s", "A.a stays at least 3.1s", "A.a -> A.b within 4s"];
    assert_eq!(verdicts(&bored, formulas), ["holds", "holds", "violated", "violated"]);
}

#[test]
fn each_rule_holds_up_to_its_very_limit() {
    for (rule, holds, fails) in [
        ("A.cooling -> A.ready within", "1.5s", "1499ms"),
        ("event(bang) at most once in", "1.5s", "1501ms"),
        ("A.cooling stays at least", "1.5s", "1501ms"),
    ] {
        assert_eq!([holds, fails].map(|time| verdict(&one(GUN), &format!("{rule} {time}"))), ["holds", "violated"]);
    }
    assert_eq!(
        story(&one(GUN), "event(bang) at most once in 2s"),
        [
            "The NPC starts",
            "The game sends `f`, so A sends `bang`",
            "The game sends `d`",
            "1.5s pass, and the timer `cool` of A fires",
            "The game sends `f`, so A sends `bang`",
            "That is twice in 1.5s."
        ]
    );
}

#[test]
fn an_assumption_bounds_the_games_answer_and_is_named() {
    let ready = |time: &str| Claim::Within("event(bang)".into(), "A.ready".into(), time.into());
    assert_eq!(judge(&one(GUN), ready("1h"), &[]).verdict, Verdict::Violated);
    assert_eq!(given_a_burst(ready("3.5s")).conditions().unwrap(), "For any parameters, if the game keeps `burst`.");
    assert_eq!(given_a_burst(ready("3.4s")).verdict, Verdict::Violated);
    assert_eq!(given_a_burst(Claim::Eventually("A.firing".into(), "A.ready".into())).verdict, Verdict::Holds);

    let longest = || Claim::LongestTime("event(bang)".into(), "A.ready".into());
    assert_eq!(given_a_burst(longest()).answer.unwrap().number, Some(3.5));
    assert_eq!(judge(&one(GUN), longest(), &[]).answer.unwrap().number, None);
}

#[test]
fn a_trace_that_breaks_an_assumption_is_caught() {
    let breaches = |wait: &str| {
        let machine = Arc::new(Machine::new(&one(GUN).program()).unwrap());
        let mut watchman = Watchman::new(&burst(), &machine);
        let cues = vec![Cue::Send("f".into()), Cue::Wait(Time::typed(wait).unwrap()), Cue::Send("d".into())];
        watchman.follow(&Run::new(machine, cues), 0);
        watchman.breaches()
    };
    assert_eq!(breaches("2s"), [""; 0]);
    assert_eq!(
        breaches("3s"),
        ["The game broke the assumption `burst`: from 0s on, the NPC waited 3s, where 2s is assumed."]
    );
}

#[test]
fn a_guard_calms_down_once_the_player_stays_hidden() {
    let guard = one("<state id=`patrol`><transition event=`s` target=`alert`/></state>
        <state id=`alert`><onentry><send id=`c` event=`calm` delay=`5s`/></onentry><onexit><cancel sendid=`c`/></onexit>
        <transition event=`s` target=`alert`/><transition event=`calm` target=`patrol`/></state>");
    assert_eq!(judge(&guard, Claim::OnceStopped("event(s)".into(), "A.patrol".into()), &[]).verdict, Verdict::Holds);
    let trace = judge(&guard, Claim::Eventually("A.alert".into(), "A.patrol".into()), &[]).trace.unwrap();
    assert!(trace.advice.unwrap().contains("Once A stops"));
    assert!(trace.steps[trace.loop_start.unwrap()..].iter().any(|step| matches!(step.cue, Cue::Wait(_))));
}

#[test]
fn a_timer_elsewhere_fires_during_a_wait_and_is_not_tracked() {
    let ticker = r#"<state id="on"><onentry><send event="beat" delay="70ms"/></onentry>
        <transition event="beat" target="on"/></state>"#;
    let project = one(GUN).with("B", Parts::states(ticker));
    assert_eq!(
        verdicts(&project, ["A.cooling -> A.ready within 1.5s", "G(A.firing -> F A.ready)"]),
        ["holds", "violated"]
    );
    let lines = story(&project, "event(bang) at most once in 2s");
    assert!(lines.len() == 6 && lines[3].contains("`beat` of B and `cool` of A"), "{lines:?}");
}

#[test]
fn timers_that_time_keeps_few_do_not_pile_up() {
    let echoing =
        one("<state id=`on`><onentry><send event=`beat` delay=`1s`/><send event=`echo` delay=`2500ms`/></onentry>
        <transition event=`beat` target=`on`/><transition event=`echo`/></state>");
    assert_eq!(codes(&echoing), [""; 0]);
}

#[test]
fn time_that_the_verifier_cannot_follow_gives_no_false_verdict() {
    for guard in ["timeIn() gt n * 2", "timeIn() * 1000 gt 500"] {
        let states = format!(
            "<datamodel><data id=`n` expr=`2`/></datamodel><state id=`a`><transition cond=`{guard}` target=`b`/></state>
             <state id=`b`/>"
        );
        assert_ne!(verdict(&one(&states), "F A.b"), "violated", "{guard}");
    }
    let next = one("<state id=`a`><transition event=`h` cond=`timeIn() gt 2 and timeIn() lt 1` target=`b`/>
        <transition event=`g` cond=`timeIn() gt 1` target=`b`/></state><state id=`b`/>");
    assert_ne!(verdict(&next, "G(entered(A.a) -> X !A.b)"), "holds");
    let changing = one("<state id=`a`><transition event=`late` cond=`_event.data.hp lt 20` target=`b`/>
        <transition event=`s` cond=`_event.data.hp gt 50` target=`c`/></state><state id=`b`/>
        <state id=`c`><onentry><send event=`late` delay=`1s`><content expr=`_event.data`/></send></onentry>
        <transition event=`late` cond=`_event.data.hp lt 20` target=`b`/></state>");
    assert_ne!(verdict(&changing, "G !A.b"), "holds");
}

#[test]
fn a_spec_that_can_hardly_be_meant_is_warned_of() {
    let warnings = |claim| given_a_burst(claim).warnings.join(" ");
    assert!(warnings(Claim::Formula("A.ready".into())).contains("only at the start"));
    assert!(warnings(Claim::Stays("entered(A.cooling)".into(), "1s".into())).contains("over at once"));
    assert!(warnings(Claim::LongestTime("event(bang)".into(), "event(bang)".into())).contains("are the same"));
    assert_eq!(warnings(Claim::Stays("A.cooling".into(), "1s".into())), "");
}

#[test]
fn a_story_says_how_often_an_event_is_sent_in_one_wait() {
    let bell = one("<state id=`a`><onentry><send event=`due` delay=`1s`/></onentry>
        <transition event=`due` target=`a`><scai:aiEvent name=`ring`/></transition></state>");
    let lines = story(&bell, "event(ring) at most once in 2s");
    assert!(lines.join(" ").contains("A sends `ring` 2 times"), "{lines:?}");
}
