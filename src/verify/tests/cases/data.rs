//! Variables, payloads and parameters.

use super::*;
use crate::module::Choice;
use crate::simulate::Run;

const BOW: &str = "<datamodel><data id=`arrows` scai:type=`0..3` expr=`3`/></datamodel>
    <state id=`ready`><transition event=`f` cond=`arrows gt 0` target=`shot`><script>arrows--</script></transition>
      <transition event=`f` cond=`arrows le 0` target=`empty`/><transition event=`f` target=`puzzled`/></state>
    <state id=`shot`><transition event=`r` target=`ready`/></state><state id=`empty`/><state id=`puzzled`/>";

fn choosing(data: &str, actions: &str, guard: &str) -> Project {
    one(&format!(
        "<datamodel>{data}</datamodel><state id=`a`><transition event=`g` target=`b`>{actions}</transition></state>
         <state id=`b`><transition event=`h` cond=`{guard}` target=`c`/><transition event=`g` target=`a`/></state>
         <state id=`c`/>"
    ))
}

#[test]
fn a_bow_runs_out_after_just_its_arrows() {
    let bow = one(BOW);
    assert_eq!(
        verdicts(&bow, ["G !A.puzzled", "G(A.empty -> A.arrows == 0)", "G A.arrows > 0"]),
        ["holds", "holds", "violated"]
    );
    let trace = judge(&bow, Claim::Never("A.empty".into()), &[]).trace.unwrap();
    assert_eq!(Vec::from_iter(trace.game_events()), ["f", "r", "f", "r", "f", "r", "f"]);
    assert!(!trace.has_assumptions());
    assert_eq!(
        findings(&bow),
        [
            "unreachable-state: `puzzled` is never entered.",
            "dead-transition: The transition from `ready` to `puzzled` on `f` never fires."
        ]
    );
}

#[test]
fn a_run_that_leaves_a_range_is_reported_with_its_place() {
    let project = one(&BOW.replace("arrows gt 0", "arrows ge 0"));
    let all = verifier(&project, Method::Quickest).findings(&project.program(), &Budget::default());
    let finding = all.iter().find(|finding| finding.problem.code.name() == "out-of-range").unwrap();
    assert_eq!(finding.problem.message, "A run gives `arrows` a value outside its type, `0..3`.");
    assert_eq!(finding.trace.as_ref().unwrap().game_events().count(), 7);
    assert!(finding.problem.place.is_some());
}

#[test]
fn a_number_from_the_game_is_one_number() {
    let data = "<data id=`hp` expr=`30`/>";
    for source in ["_event.data", "_event.data.level", "this.health()"] {
        let stored = |guard| choosing(data, &format!("<assign location=`hp` expr=`{source}`/>"), guard);
        assert_eq!(verdict(&stored("hp gt 50 and hp lt 20"), "G !A.c"), "holds", "{source}");
        let lines = story(&stored("hp gt 20 and hp lt 21"), "G !A.c");
        assert!(lines[1].contains("20.5") && lines.len() == 3, "{lines:?}");
    }
    let wounded = choosing(data, "<script>hp -= _event.data</script>", "hp lt -7");
    assert!(story(&wounded, "G !A.c")[1].starts_with("The game sends `g` with "));
    assert_eq!(verdict(&choosing("", "", "this.health() gt 50 and this.health() lt 20"), "G !A.c"), "violated");
}

#[test]
fn a_position_and_an_object_get_real_values() {
    let far = choosing("<data id=`post` scai:type=`position`/>", "", "distance(_event.data, post) gt 10");
    let sent = story(&far, "G !A.c").remove(2);
    assert!(sent.contains("\"x\": "), "{sent}");
    let kept = |guard| choosing("<data id=`foe` expr=`null`/>", "<assign location=`foe` expr=`_event.data`/>", guard);
    for guard in ["_event.data == foe and foe != null", "_event.data != foe", "foe.health gt 3"] {
        assert_eq!(verdict(&kept(guard), "G !A.c"), "violated", "{guard}");
    }
    assert_eq!(verdict(&kept("foe != null"), "G(entered(A.c) -> A.foe != null)"), "holds");
}

#[test]
fn a_counter_with_no_range_is_followed_as_far_as_it_must_be() {
    let counting = |guard| choosing("<data id=`n` expr=`0`/>", "<script>n++</script>", guard);
    assert_eq!(verdicts(&counting("n lt 0"), ["G !A.c", "G A.n >= 0"]), ["holds"; 2]);
    assert_eq!(judge(&counting("n gt 39"), Claim::Never("A.c".into()), &[]).trace.unwrap().game_events().count(), 80);
    let Verdict::Unknown(reason) = judge(&counting("n gt 1e6"), Claim::Never("A.c".into()), &[]).verdict else {
        panic!()
    };
    assert!(reason.contains("more values of `A.n`"), "{reason}");
}

#[test]
fn a_published_variable_and_a_payload_reach_the_next_chart() {
    let sender = "<datamodel><data id=`n` scai:type=`0..3` scai:publish=`count`/></datamodel><state id=`a`>
        <transition event=`g` cond=`n lt 2`><script>n++</script>
        <scai:aiEvent name=`told` payload=`n * 2`/></transition></state>";
    let hearer = r#"<datamodel><data id="m" expr="0" scai:follow="count"/></datamodel><state id="a">
        <transition event="told" cond="_event.data != 2 * m" target="odd"/></state><state id="odd"/>"#;
    let project = one(sender).with("B", Parts::states(hearer));
    let formulas = ["G !B.odd", "G B.m <= 2", "G !(payload(told) > 4)", "G !(payload(told) == 4)"];
    assert_eq!(verdicts(&project, formulas), ["holds", "holds", "holds", "violated"]);
}

#[test]
fn a_verdict_says_which_parameters_it_rests_on() {
    let states = r#"<state id="a"><transition event="g" cond="nerve > 5" target="b"/></state><state id="b"/>"#;
    let class = "public class A { public int nerve = 3; }";
    let project = || Project::new().with("A", Parts::states(states).game_event("g").and_java(class));
    let conditions = |formula: &str| judge(&project(), Claim::Formula(formula.into()), &[]).conditions().unwrap();
    assert_eq!(conditions("G !A.b"), "For `A.nerve = 3`.");
    assert_eq!(conditions("G(A.a || A.b)"), "For any parameters.");
    assert_eq!(verdict(&project().set("nerve", "6"), "G !A.b"), "violated");
}

#[test]
fn an_event_that_a_call_sends_may_carry_anything() {
    let states = r#"<state id="a"><onentry><log expr="this.act()"/></onentry>
        <transition event="hurt" cond="_event.data > 9" target="b"/></state><state id="b"/>"#;
    let sends = Choice::HiddenSend { key: "this.act".into(), events: Some(vec!["hurt".into()]) };
    let project = Project::new().with("A", Parts::states(states).choose(sends));
    let trace = judge(&project, Claim::Never("A.b".into()), &[]).trace.unwrap();
    let run = Run::new(Arc::new(Machine::new(&project.program()).unwrap()), trace.cues());
    assert!(run.moments.last().unwrap().npc.is_in(run.machine.find_state("A", "b").unwrap()));
}

#[test]
fn a_loop_that_counts_is_no_runaway() {
    let looper =
        "<datamodel><data id=`n` expr=`0`/></datamodel><state id=`a`><transition event=`g` target=`b`/></state>
        <state id=`b`><transition cond=`n lt 3` target=`b`><script>n++</script><scai:aiEvent name=`beat`/></transition>
        <transition target=`c`/></state><state id=`c`/>";
    let step = |at: usize| format!(r#"<state id="n{at}"><transition event="beat" target="n{}"/></state>"#, at + 1);
    let project = one(looper).with("B", Parts::states(&(String::from_iter((0..4).map(step)) + r#"<state id="n4"/>"#)));
    assert_eq!(verdicts(&project, ["G !B.n3", "G !B.n4"]), ["violated", "holds"]);
    assert!(!codes(&project).iter().any(|code| code.contains("runaway") || code == "undecided"));
}

#[test]
fn the_most_that_a_variable_reaches_is_found_or_said_to_be_unknown() {
    let most = |step: &str| judge(&choosing("<data id=`n` expr=`0`/>", step, "true"), Claim::Most("A.n".into()), &[]);
    let bounded = most("<script>if (n &lt; 20) n += 3</script>");
    assert_eq!((bounded.answer.unwrap().number, bounded.trace.unwrap().game_events().count()), (Some(21.0), 13));
    let endless = most("<assign location=`n` expr=`_event.data`/>").verdict;
    assert!(matches!(endless, Verdict::Unknown(why) if why.contains("no greatest value")));
}

#[test]
fn a_name_of_the_wrong_kind_is_told_for_what_it_is() {
    let machine = Machine::new(&one(BOW).program()).unwrap();
    for (formula, words) in [
        ("G A.arrows", "is a variable"),
        ("G arrows > 0", "`A.arrows`"),
        ("G !empty", "`A.empty`"),
        ("G !f", "capital `F`"),
        ("G !r", "`event(r)`"),
        ("G !A.r", "is an event"),
        ("G !event(empty)", "`entered(A.empty)`"),
        ("G A.empty == 1", "is a state"),
        ("G A.arrow > 1", "Did you mean `arrows`?"),
        ("G A.arrows == many", "never \"many\""),
    ] {
        let message = Spec::of_formula(formula).check(&machine).unwrap_err().message;
        assert!(message.contains(words), "{formula}: {message}");
    }
}

#[test]
fn a_runaway_behind_a_loop_that_counts_is_found() {
    let looper = "<datamodel><data id=`n` expr=`0`/></datamodel>
        <state id=`l`><transition cond=`n lt 3` target=`l`>
        <script>n++</script><scai:aiEvent name=`ping`/></transition></state>";
    let step = |at: usize| format!(r#"<state id="s{at}"><transition event="ping" target="s{}"/></state>"#, at + 1);
    let states = String::from_iter((0..3).map(step)) + r#"<state id="s3"><transition target="s3"/></state>"#;
    assert!(codes(&one(looper).with("B", Parts::states(&states))).contains(&"runaway".to_owned()));
}

#[test]
fn data_that_is_easily_overlooked_counts() {
    assert_eq!(verdict(&choosing("", "", "_event.data !== true and _event.data !== false"), "G !A.c"), "violated");
    let never = choosing("<data id=`p` expr=`0`/>", "", "Math.random() lt p");
    assert!(codes(&never).contains(&"dead-transition".to_owned()));
    let looping = choosing("", "<foreach array=`[1, 2, 3]` item=`i`/>", "true");
    assert_eq!(verdicts(&looping, ["G !(A.i == 3)", "G !(A.i == 2)"]), ["violated", "holds"]);
    let flagged = choosing("<data id=`on` scai:type=`boolean`/>", "<assign location=`on` expr=`_event.data`/>", "on");
    assert_eq!(verdicts(&flagged, ["G !A.c", "G(A.c -> A.on == true)"]), ["violated", "holds"]);
}
