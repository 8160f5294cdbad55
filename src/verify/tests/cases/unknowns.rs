//! What the model assumes of guards, data, calls and the game.

use super::*;
use crate::module::Choice;

#[test]
fn exhaustive_guards_leave_no_run_waiting_unless_the_mark_is_wrong() {
    let choice = |mark: &str, [left, right]: [&str; 2]| {
        let project = one(&format!(
            "<state id=`a`><transition event=`g` target=`choose`/></state>
             <state id=`choose` {mark}><transition cond=`{left}` target=`a`/>\
               <transition cond=`{right}` target=`b`/></state><state id=`b`/>"
        ));
        verdict(&project, "G !A.choose")
    };
    let mark = "scai:exhaustive=`true`";
    let free = ["this.x lt 1", "this.x ge 1"];
    assert_eq!(choice("", free), "violated");
    assert_eq!(choice(mark, free), "holds");
    assert_eq!(choice(mark, ["In('a')", "In('b')"]), "violated");
}

#[test]
fn a_mark_is_listed_among_the_assumptions_and_hides_no_error() {
    let project = one("<state id=`a`><transition event=`g` target=`choose`/></state><state id=`failed`/>
        <state id=`choose` scai:exhaustive=`true`><transition cond=`this.x * 2 lt 1` target=`a`/>
          <transition cond=`this.x * 2 ge 1` target=`a`/><transition event=`error` target=`failed`/></state>");
    assert_eq!(verdict(&project, "G !A.failed"), "violated");
    let last = |project: &Project| assumptions(&Machine::new(&project.program()).unwrap()).pop().unwrap();
    assert!(last(&project).starts_with("`A.choose` is marked") && !last(&one(DOOR)).contains("marked"));
}

#[test]
fn the_game_may_send_each_child_of_an_event_that_a_chart_tells_apart() {
    let waiting = |event: &str, guard: &str| {
        format!(
            "<state id=\"a\"><transition event=\"{event}\" cond=\"{guard}\" target=\"b\"/></state><state id=\"b\"/>"
        )
    };
    let picky = waiting("k", "_event.name == 'k.up'");
    assert_eq!(verdict(&one(&picky).rename("k", "key"), "G !A.b"), "violated");
    assert_eq!(verdict(&one(&waiting("k", "true")).with("B", Parts::states(&picky)), "G !B.b"), "violated");
    assert_eq!(verdict(&one(&waiting("k.*", "_event.name != 'k'")).rename("k", "key"), "G !A.b"), "violated");
    let others = "_event.name != 'k' and _event.name != 'k.other'";
    assert_eq!(verdict(&one(&waiting("k", others)), "G !A.b"), "violated");
    assert_eq!(verdict(&one(&waiting("k", "_event.name != 'k'")), "G !A.b"), "holds");
}

#[test]
fn a_hidden_send_leaves_unknown_what_it_could_affect_until_it_is_declared() {
    let sender = || {
        Parts::states(r#"<state id="a"><transition event="g"><send eventexpr="'he' + this.x"/></transition></state>"#)
            .game_event("g")
    };
    let listener = r#"<state id="a"><transition event="hello" target="b"/></state><state id="b"/><state id="island"/>"#;
    let key = sender().module().interface().hidden_sends[0].key.clone();
    let declared = |events: &[&str]| {
        let events = events.iter().map(|event| event.to_string()).collect();
        sender().choose(Choice::HiddenSend { key: key.clone(), events: Some(events) })
    };
    let with_listener = |sender: Parts| Project::new().with("A", sender).with("B", Parts::states(listener));
    let outcome = |sender: Parts| {
        let project = with_listener(sender);
        let verifier = verifier(&project, Method::Quickest);
        let reach = |id| {
            let state = verifier.model.machine.find_state("B", id).unwrap();
            trace_to(&verifier, state).ok().map(|trace| trace.is_some())
        };
        (reach("b"), reach("island"), verdict(&project, "G(event(g) -> X !event(hello) || settled)"))
    };
    assert_eq!(outcome(declared(&["hello"])), (Some(true), Some(false), "violated"));
    let quiet = |sender| verdict(&with_listener(sender), "G B.a");
    assert_eq!([quiet(sender()), quiet(declared(&[]))], ["unknown", "holds"]);
    assert_eq!(outcome(sender()), (None, Some(false), "unknown"));
}

#[test]
fn a_call_may_send_its_events_in_any_order() {
    let events = Some(["one", "two", "six"].map(str::to_owned).to_vec());
    let caller = Parts::states(r#"<state id="a"><onentry><log expr="this.act()"/></onentry></state>"#);
    let project = Project::new().with("A", caller.choose(Choice::HiddenSend { key: "this.act".into(), events }));
    for [a, b, c] in [["one", "six", "two"], ["two", "six", "one"], ["six", "two", "one"]] {
        let formula = format!("!X(!settled && event({a}) && X(event({b}) && !settled && X event({c})))");
        assert_eq!(verdict(&project, &formula), "violated");
    }
}

#[test]
fn an_invoked_service_may_answer_at_any_time() {
    let states = r#"<state id="s"><invoke id="k" type="service"/><transition event="done.invoke.k" target="over"/>
        <state id="early"><transition event="g" target="late"/></state>
        <state id="late"><transition event="ping" target="pinged"/></state>
        <state id="pinged"/></state><state id="over"/>"#;
    let parts = Parts::states(states).game_event("g");
    let key = parts.clone().module().interface().hidden_sends[0].key.clone();
    let project = Project::new().with("A", parts.choose(Choice::HiddenSend { key, events: Some(vec!["ping".into()]) }));
    assert_eq!(["G !A.pinged", "G !A.over"].map(|formula| verdict(&project, formula)), ["violated"; 2]);
}

#[test]
fn a_name_that_only_a_guard_spells_can_come_and_a_computed_one_can_fail() {
    let keys =
        r#"<state id="a"><transition event="k" cond="_event.name == 'k.up'" target="b"/></state><state id="b"/>"#;
    assert_eq!(verdict(&one(keys), "G !A.b"), "violated");
    let secretive = Parts::states(concat!(
        r#"<state id="a"><onentry><send eventexpr="this.v"/></onentry><transition event="error" target="b"/></state>"#,
        r#"<state id="b"/>"#,
    ));
    let both = Project::new().with("A", Parts::states(keys)).with("B", secretive.clone());
    assert!(!codes(&both).contains(&"unreachable-state".to_owned()));
    let key = secretive.clone().module().interface().hidden_sends[0].key.clone();
    let declared = secretive.choose(Choice::HiddenSend { key, events: Some(Vec::new()) });
    assert_eq!(verdict(&Project::new().with("A", declared), "G !A.b"), "violated");
}

#[test]
fn actions_that_are_not_run_prove_nothing_and_a_raised_event_is_no_atom() {
    let raising = |actions: &str| {
        one(&format!(
            "<state id=`a`><transition event=`g`>{actions}</transition><transition event=`up` target=`b`/></state>\
             <state id=`b`/>"
        ))
    };
    assert_eq!(verdict(&raising("<repeat><raise event=`up`/></repeat>"), "G !A.b"), "unknown");
    let looping = raising("<foreach array=`this.all()` item=`x`><raise event=`up`/></foreach>");
    assert_eq!(verdict(&looping, "G !A.b"), "violated");
    let judgement = judge(&raising("<raise event=`up`/>"), Claim::Never("event(up)".into()), &[]);
    assert!(judgement.warnings[0].contains("always false"));
}

#[test]
fn data_and_the_events_name_have_their_real_values() {
    let reaches = |transition: &str| {
        let states =
            format!("<datamodel><data id=`n` expr=`0`/></datamodel><state id=`a`>{transition}</state><state id=`b`/>");
        verdict(&one(&states), "G !A.b") == "violated"
    };
    for (guard, is_met) in [("n gt 5", false), ("n lt 5", true)] {
        assert_eq!(reaches(&format!("<transition event=`g` cond=`{guard}` target=`b`/>")), is_met);
        let gate = format!("<transition event=`g`><log expr=`{guard} and this.createEvent('go', null)`/></transition>");
        assert_eq!(reaches(&(gate + "<transition event=`go` target=`b`/>")), is_met);
    }
    assert!(reaches(
        "<transition event=`g`><assign location=`n` expr=`n * _event.data`/></transition>\
         <transition event=`error` target=`b`/>"
    ));
    assert!(reaches("<transition event=`g h` cond=`_event.name == 'h'` target=`b`/>"));
    assert!(!reaches("<transition event=`g h` cond=`_event.name == 'i' and n gt 5` target=`b`/>"));
    assert!(reaches(
        "<onentry><send id=`x` event=`late` delay=`1s`/><cancel sendidexpr=`n`/></onentry>\
         <transition event=`late` target=`b`/>"
    ));
}
