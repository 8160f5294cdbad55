use std::sync::Arc;

use proptest::prelude::*;

use super::*;
use crate::check::testing::{Npc, Parts};
use crate::engine::Time;
use crate::expr::Value;

const DOOR: &str = r#"<datamodel><data id="knocks" expr="0"/></datamodel>
    <state id="shut">
      <transition event="knock" cond="this.isFriend() and knocks gt 0" target="open"/>
      <transition event="knock"><assign location="knocks" expr="knocks + 1"/></transition>
    </state>
    <state id="open">
      <onentry><scai:aiEvent name="opened"/><send event="swing" delay="2s"/><log expr="this.creak()"/></onentry>
      <transition event="swing" target="shut"/>
    </state>"#;
const DOG: &str = r#"<state id="asleep"><transition event="opened" target="awake"/></state>
    <state id="awake"><transition event="knock"><scai:aiEvent name="bark"/></transition></state>"#;

fn house() -> Npc {
    let class = "class Door { boolean isFriend() { return true; } void creak() { createEvent(\"noise\", null); } }";
    Npc::new().with("Door", Parts::states(DOOR).and_java(class)).with("Dog", Parts::states(DOG))
}

fn machine(project: &Npc) -> Arc<Machine> {
    Arc::new(Machine::new(&project.program()).unwrap())
}

fn cues(text: &str) -> Vec<Cue> {
    ron::from_str(&format!("[{}]", text.replace('\'', "\""))).unwrap()
}

fn run(text: &str) -> Run {
    Run::new(machine(&house()), cues(text))
}

fn session(text: &str) -> Session {
    let mut session = Session::new(machine(&house()), Names::of(&house().program()));
    session.load(cues(text));
    session
}

fn failures(run: &Run) -> String {
    Vec::from_iter(run.failures.iter().map(|failure| failure.message.as_str())).join("\n")
}

const LET_IN: &str = "Set('Door', 'isFriend', true), Send('knock'), Send('knock')";

#[test]
fn each_kind_of_expectation_can_pass_and_can_fail() {
    for (right, wrong, words) in [
        ("In('Dog', 'awake')", "In('Dog', 'asleep')", "Dog should be in `asleep`, and is in `awake`."),
        ("NotIn('Dog', 'asleep')", "NotIn('Dog', 'awake')", "Dog should not be in `awake`"),
        ("Sent('opened')", "Sent('bark')", "`bark` should have been sent. The charts broadcast `opened`."),
        ("NotSent('bark')", "NotSent('opened')", "should not have been"),
        (
            "Broadcast(['opened'])",
            "Broadcast(['opened', 'bark'])",
            "After `opened` the charts should send `bark`, and they sent nothing more.",
        ),
        ("Called('Door', 'creak()')", "NotCalled('Door', 'this.creak')", "Door should not have called"),
        ("Equals('Door', 'knocks', 1)", "Equals('Door', 'knocks', '1')", "should be \"1\", and is 1."),
        ("Wait('2s'), In('Door', 'shut')", "Wait('1,9s'), In('Door', 'shut')", "and is in `open`"),
        ("Wait('1s'), NotCalled('Door', 'creak')", "Wait('1s'), Called('Door', 'creak')", "should have called"),
    ] {
        assert_eq!(failures(&run(&format!("{LET_IN}, {right}"))), "");
        let found = failures(&run(&format!("{LET_IN}, {wrong}")));
        assert!(found.contains(words), "{wrong}: {found}");
    }
}

#[test]
fn a_misspelt_name_never_passes() {
    for (cue, meant) in [
        ("NotIn('Dog', 'awkae')", "awake"),
        ("NotIn('Dig', 'awake')", "Dog"),
        ("NotSent('brak')", "bark"),
        ("NotCalled('Door', 'craek()')", "creak()"),
        ("Equals('Door', 'knock', 0)", "knocks"),
        ("Send('knokc')", "knock"),
        ("SetSends('Door', 'creak', ['nose'])", "noise"),
    ] {
        assert!(failures(&run(cue)).ends_with(&format!("Did you mean `{meant}`?")), "{}", failures(&run(cue)));
    }
}

#[test]
fn a_stored_value_is_what_it_says() {
    let payload = |text: &str| match &cues(&format!("SendWith('e', {text})"))[0] {
        Cue::SendWith(_, value) => value.quoted(),
        other => panic!("{other:?}"),
    };
    assert_eq!(
        ["null", "()", "-2", "true", "'null'", "{'a': {'b': null}}"].map(payload),
        ["null", "null", "-2", "true", "\"null\"", "{\"a\": {\"b\": null}}"]
    );
}

#[test]
fn a_call_sends_what_it_is_told_to() {
    assert_eq!(
        failures(&run(&format!("SetSends('Door', 'creak', ['noise']), {LET_IN}, Broadcast(['opened', 'noise'])"))),
        ""
    );
}

#[test]
fn an_account_says_why_each_listener_did_or_did_not_move() {
    let run = run("Set('Door', 'isFriend', true), Send('knock')");
    let accounts = run.accounts(1);
    let lines = |index: usize| Vec::from_iter(accounts[index].lines.iter().map(|line| line.text.as_str()));
    assert_eq!(Vec::from_iter(accounts.iter().map(|account| account.verdict)), [Verdict::Moved, Verdict::WrongState]);
    let refusal = "Does not go from `shut` to `open`: `this.isFriend() and knocks gt 0` is false, where `knocks` is 0";
    assert_eq!(
        lines(0),
        ["Calls `isFriend()`, which gives true", refusal, "Acts, and stays in `shut`", "Sets `knocks` to 1"]
    );
    assert_eq!(lines(1), ["Is in `asleep`, and hears this only in `awake`"]);
    assert_eq!(run.steps[1].objection.as_deref(), Some("No instance marks this event as coming from the game."));
}

#[test]
fn a_timer_that_never_lets_time_pass_meets_the_limit() {
    let chart =
        r#"<state id="a"><onentry><send event="t" delayexpr="0"/></onentry><transition event="t" target="a"/></state>"#;
    let run = Run::new(machine(&Npc::new().with("A", Parts::states(chart))), cues("Wait('1s'), Wait('1s')"));
    assert!(
        run.has_stopped && run.failures.len() == 1 && failures(&run).contains("A sets its timer `t` over and over")
    );
}

#[test]
fn the_cursor_stops_at_deliveries_steps_and_breakpoints() {
    let mut session = session(&format!("{LET_IN}, Send('knock'), Wait('3s')"));
    let mut visits = |breakpoint: Option<Breakpoint>, stride| {
        session.breakpoints = breakpoint.into_iter().collect();
        session.go_to(0);
        let mut headings = Vec::new();
        while !session.is_at_end() {
            session.go_forward(stride);
            let (heading, _) = session.run.heading(session.cursor());
            headings.push(heading);
        }
        headings.join(" ")
    };
    assert_eq!(visits(None, Stride::Delivery), "knock knock opened knock bark swing Tick");
    assert_eq!(visits(None, Stride::Step), "knock opened bark swing Tick");
    assert_eq!(visits(Some(Breakpoint::Event("bark".into())), Stride::Run), "bark Tick");
    assert_eq!(visits(Some(Breakpoint::State("Dog".into(), "awake".into())), Stride::Run), "opened Tick");
}

#[test]
fn an_event_in_the_past_replaces_what_followed_and_an_answer_replays_it() {
    let mut session = session("Send('knock'), Send('knock')");
    session.go_back(Stride::Step);
    for is_friend in [false, true] {
        session.answer(Cue::Set("Door".into(), "isFriend()".into(), Value::Boolean(is_friend)));
    }
    assert_eq!(session.run.cues, cues("Send('knock'), Set('Door', 'isFriend()', true), Send('knock')"));
    assert_eq!((session.cursor(), session.run.moments.len()), (1, 4));
    session.stimulate(Cue::Wait(Time(1)));
    assert_eq!(session.run.cues, cues("Send('knock'), Set('Door', 'isFriend()', true), Wait('0.001ms')"));
    session.restart();
    assert_eq!(session.run.cues, cues("Set('Door', 'isFriend()', true), Start"));
}

#[test]
fn an_edit_replays_the_run_under_the_new_names_unless_it_rewires() {
    let mut session = session("Send('knock'), In('Dog', 'asleep')");
    let mut edit = |project: &Npc| {
        session.follow_edit(machine(project), Names::of(&project.program()));
        session.run.cues.clone()
    };
    assert_eq!(edit(&house().rename("knock", "ring")), cues("Send('knock'), In('Dog', 'asleep')"));
    let mut project = Npc::new()
        .with("Door", Parts::states(DOOR))
        .rename("knock", "ring")
        .with("Dog", Parts::states(&DOG.replace("asleep", "dozing")))
        .rename("knock", "ring");
    project.0.instances[1].settings.name = "Rex".into();
    assert_eq!(edit(&project), cues("Send('ring'), In('Rex', 'dozing')"));
    assert_eq!(failures(&session.run), "");
}

#[test]
fn typed_values_and_times_are_understood_or_explained() {
    for (typed, read) in [
        ("", "null"),
        (" True ", "true"),
        ("+.5", "0.5"),
        ("acorn", "\"acorn\""),
        ("'1'", "\"1\""),
        ("nan", "\"nan\""),
        ("{\"x\":1}", "{\"x\": 1}"),
        ("{x: [1, 'a']}", "{x: [1, \"a\"]}"),
    ] {
        assert_eq!(Value::typed(typed).unwrap().quoted(), read);
    }
    for (typed, cause) in [("1,5", "with a point"), ("{x: }", "is not a value"), ("[1", "is not a value")] {
        assert!(Value::typed(typed).unwrap_err().message.contains(cause));
    }
    assert_eq!(["1,5 s", "1500MS", "0"].map(|typed| Time::typed(typed).unwrap().0), [1_500_000, 1_500_000, 0]);
    for (typed, cause) in [("2", "such as"), ("-1s", "such as"), ("1,500ms", "decimals or thousands")] {
        assert!(Time::typed(typed).unwrap_err().message.contains(cause));
    }
}

proptest! {
    #![proptest_config(crate::testing::seeded(64))]

    #[test]
    fn a_saved_run_reads_back_and_passes(picks in proptest::collection::vec(0..6_usize, 0..20)) {
        let all = [
            "Send('knock')",
            "SendWith('knock', {'x': null})",
            "Wait('1.5s')",
            "Set('Door', 'isFriend', true)",
            "Set('Door', 'isFriend', 0)",
            "SetSends('Door', 'creak', ['noise'])",
        ];
        let run = run(&Vec::from_iter(picks.into_iter().map(|pick| all[pick])).join(","));
        let saved = run.with_expectations(Expected { states: true, broadcasts: true, calls: true });
        let again = Run::new(run.machine.clone(), ron::from_str(&ron::to_string(&saved).unwrap()).unwrap());
        prop_assert_eq!(&again.cues, &saved);
        prop_assert_eq!(failures(&again), "");
        let broadcasts = saved.iter().filter(|cue| matches!(cue, Cue::Broadcast(_))).count();
        let stimuli = saved.iter().filter(|cue| cue.is_stimulus()).count();
        prop_assert_eq!(broadcasts, 1 + stimuli);
    }
}

fn failures_of(states: &str, text: &str) -> String {
    failures(&Run::new(machine(&Npc::new().with("A", Parts::states(states))), cues(text)))
}

#[test]
fn no_expectation_passes_on_a_technicality() {
    let states = r#"<state id="a"><history id="past"/><state id="in"/>
        <transition event="poke"><raise event="ouch"/><scai:aiEvent name="move.fast"/>
          <send event="t" delay="1s"/></transition>
        <transition event="move"/><transition event="*"/></state>"#;
    assert_eq!(failures_of(states, "Send('poke'), Sent('ouch'), Sent('move'), NotSent('t')"), "");
    for wrong in ["NotSent('ouch')", "NotSent('move')", "NotSent('move.fast ')", "Wait('1s'), NotSent('t')"] {
        assert!(failures_of(states, &format!("Send('poke'), {wrong}")).contains("should not have been"), "{wrong}");
    }
    assert!(failures_of(states, "NotIn('A', 'past')").contains("is a history"));
    assert!(failures_of(states, "Send('pkoe')").contains("`poke`"));
}

#[test]
fn an_error_in_an_expression_fails_the_run_unless_the_chart_handles_it() {
    let chart = |more| format!(r#"<state id="a"><transition event="go" cond="'a' * 2"/>{more}</state>"#);
    assert!(failures_of(&chart(""), "Send('go')").starts_with("An expression in A failed"));
    assert_eq!(failures_of(&chart(r#"<transition event="error"/>"#), "Send('go')"), "");
    let elsewhere = chart(r#"<state id="here"/><state id="there"><transition event="*"/></state>"#);
    assert!(failures_of(&elsewhere, "Send('go')").starts_with("An expression in A failed"));
}

#[test]
fn an_assumption_or_a_parameter_that_the_project_lacks_fails() {
    let assuming = |condition| failures(&run(&format!("Assume('Door', '{condition}', true), Wait('1s')")));
    assert_eq!([assuming("isFriend()"), assuming("creak() sends noise")], ["", ""]);
    assert_eq!(assuming("isFiend()"), "The chart of `Door` has no condition `isFiend()` to assume.");
    let project = Npc::new().with("A", Parts::states("<state id='a'/>").and_java("class A { float speed; }"));
    let setting = |name| failures(&Run::new(machine(&project), cues(&format!("Parameter('A', '{name}', 1)"))));
    assert!(setting("speed").is_empty() && setting("sped").ends_with("Did you mean `speed`?"));
}

#[test]
fn a_method_that_should_not_be_called_is_not_called_with_any_arguments() {
    let states = r#"<state id="a"><transition event="hum"><log expr="this.say()"/></transition>
        <transition event="shout"><log expr="this.say('hey')"/></transition></state>"#;
    assert!(failures_of(states, "Send('shout'), NotCalled('A', 'say()')").contains("should not have called"));
    assert_eq!(failures_of(states, r#"Send('hum'), NotCalled('A', 'say(\"hey\")')"#), "");
}

#[test]
fn a_state_is_followed_when_its_own_events_are_renamed_with_it() {
    for event in ["done.state.@", "@.done", "@.invoke.failed"] {
        let states = format!(r#"<state id="a"/><state id="@"><transition event="{event}" target="a"/></state>"#);
        let names = |id| Names::of(&Npc::new().with("A", Parts::states(&states.replace('@', id))).program());
        let renaming = Renaming::between(&names("b"), &names("c"));
        assert_eq!(renaming.applied_to(&cues("In('A', 'b')")[0]), cues("In('A', 'c')")[0], "{event}");
    }
}

#[test]
fn a_rename_takes_children_along_and_a_replaced_state_is_no_rename() {
    let project = |event: &str, state: &str| {
        let states = format!(
            r#"<state id="a"><transition event="{event} hit.own" target="{state}"/></state><state id="{state}"/>"#
        );
        Npc::new().with("A", Parts::states(&states))
    };
    let followed = |after: Npc, text: &str| {
        let renaming = Renaming::between(&Names::of(&project("hit", "hurt").program()), &Names::of(&after.program()));
        Vec::from_iter(cues(text).iter().map(|cue| renaming.applied_to(cue)))
    };
    let renamed = || project("hit", "hurt").rename("hit", "blow");
    let sends = "Send('hit.head'), Send('hit.own.x'), Send('hits')";
    assert_eq!(followed(renamed(), sends), cues("Send('blow.head'), Send('blow.own.x'), Send('hits')"));
    assert_eq!(
        followed(renamed().rename("blow.own", "hit.own"), sends),
        cues("Send('blow.head'), Send('hit.own.x'), Send('hits')")
    );
    let assuming =
        |event| format!("Assume('A', 'cancel stops {event}', true), Assume('A', 'f() sends {event}.head', true)");
    assert_eq!(followed(renamed(), &assuming("hit")), cues(&assuming("blow")));
    assert_eq!(followed(project("hit", "sore"), "NotIn('A', 'hurt')"), cues("NotIn('A', 'sore')"));
    assert_eq!(followed(project("night", "asleep"), "NotIn('A', 'hurt')"), cues("NotIn('A', 'hurt')"));
}

#[test]
fn calls_with_different_literals_have_their_own_answers_and_an_opaque_argument_hides_no_send() {
    let states = r#"<state id="a"><transition event="look" cond="this.sees('wolf') and !this.sees('fox')">
        <log expr="this.createEvent('flee', this.target.getPosition(1 + 2))"/></transition></state>"#;
    let text = r#"Set('A', 'sees', true), Send('look'), NotSent('flee'), Set('A', 'sees(\"fox\")', false),
        Set('A', 'this.target.getPosition(1 + 2)', 3), Send('look'), Sent('flee')"#;
    assert_eq!(failures_of(states, text), "");
}

#[test]
fn a_saved_run_expects_that_a_listener_stayed() {
    let expected = Expected { states: true, broadcasts: false, calls: false };
    let saved = run("Send('knock'), Send('knock')").with_expectations(expected);
    let (before, after) = saved.split_at(saved.iter().position(Cue::is_stimulus).unwrap());
    let friendly = [before, &cues("Set('Door', 'isFriend', true)"), after].concat();
    assert!(failures(&Run::new(machine(&house()), friendly)).contains("Door should be in `shut`"));
}

fn failures_after_edit(before: &Npc, after: &Npc, cues: &[Cue]) -> String {
    assert_eq!(failures(&Run::new(machine(before), cues.to_vec())), "");
    let renaming = Renaming::between(&Names::of(&before.program()), &Names::of(&after.program()));
    failures(&Run::new(machine(after), cues.iter().map(|cue| renaming.applied_to(cue)).collect()))
}

#[test]
fn a_timer_follows_its_event_with_an_id_or_where_only_its_instance_renames_it() {
    let states = r#"<state id="a"><onentry><send event="ring" id="one" delay="1s"/>
        <send event="ring" id="two" delay="2s"/></onentry>
        <transition event="ring" target="b"/></state><state id="b"/>"#;
    let alone = || Npc::new().with("A", Parts::states(states));
    let with_twin = || Npc::new().with("B", Parts::states(states)).with("A", Parts::states(states));
    let firing = cues("Fire('A', 'ring#two'), In('A', 'b'), Fire('A', 'ring')");
    assert_eq!(failures_after_edit(&alone(), &alone().rename("ring", "bell"), &firing), "");
    assert_eq!(failures_after_edit(&with_twin(), &with_twin().rename("ring", "bell"), &firing), "");
    assert_eq!(failures_of(states, "Fire('A', 'ring#three')"), "A has no timer pending for `ring#three`.");
}

#[test]
fn an_assumption_follows_a_state_that_its_condition_names() {
    let states =
        r#"<state id="a"><transition event="go" cond="In('@') == this.f()" target="@"/></state><state id="@"/>"#;
    let named = |id| Npc::new().with("A", Parts::states(&states.replace('@', id)));
    let text = r#"[Assume("A", "In('b') == f()", true), Send("go"), In("A", "b")]"#;
    let assuming: Vec<Cue> = ron::from_str(text).unwrap();
    assert_eq!(failures_after_edit(&named("b"), &named("c"), &assuming), "");
}

#[test]
fn a_scenario_pins_chance_and_spells_lists_and_records() {
    let states = r#"<datamodel><data id="roll"/></datamodel><state id="idle">
        <transition event="go" target="hop" scai:weight="1"/>
        <transition event="go" target="sit" scai:weight="1e9"/></state>
        <state id="sit"/><state id="hop"><onentry>
        <assign location="roll" expr="{pips: [randomInt(1, 1e9)], and: _event.data}"/>
        </onentry></state>"#;
    let script = "Set('A', 'chance in idle', 'hop'), Set('A', 'randomInt(1, 1000000000)', 6),
        SendWith('go', ({'y': [1], 'x': ()})), In('A', 'hop'),
        Equals('A', 'roll', {'pips': [6], 'and': {'x': (), 'y': [1]}})";
    let run = Run::new(machine(&Npc::new().with("A", Parts::states(states))), cues(script));
    assert_eq!(failures(&run), "");
    assert_eq!(ron::from_str::<Vec<Cue>>(&ron::to_string(&run.cues).unwrap()).unwrap(), run.cues);
}

/// Format 1 could not run these, so its scenarios give their values and their events.
#[test]
fn a_scenario_still_sets_what_was_once_opaque() {
    let states = r#"<datamodel><data id="x" expr="Math.min(1,  2)"/></datamodel><state id="a">
        <transition event="go" cond="x == 7 and Math.random() gt 2" target="b"><script>this.act()</script></transition>
        </state><state id="b"><transition event="go" cond="x lt 0 or Math.random() gt 2" target="a"/></state>"#;
    let key = Parts::states(states).module().chart.as_ref().unwrap().open_sends[0].key.clone();
    let parts =
        Parts::states(states).choose(crate::module::Choice::HiddenSend { key, events: Some(vec!["done".into()]) });
    let script = "Set('A', 'Math.min(1, 2)', 7), Set('A', 'x == 7 and Math.random() gt 2', true),
        SetSends('A', '<script>', ['done']), Start, Equals('A', 'x', 7), Send('go'), Broadcast(['done']), In('A', 'b'),
        Assume('A', 'x lt 0 or Math.random() gt 2', true), Send('go'), In('A', 'a')";
    assert_eq!(failures(&Run::new(machine(&Npc::new().with("A", parts)), cues(script))), "");
}

#[test]
fn a_pin_follows_its_states_and_must_name_an_outcome() {
    let npc = |idle: &str, hop: &str| {
        let option = |target: &str| format!(r#"<transition event="go" target="{target}" scai:weight="1"/>"#);
        let states = format!(r#"<state id="{idle}">{}{}</state><state id="{hop}"/>"#, option(idle), option(hop));
        Npc::new().with("A", Parts::states(&states))
    };
    let names = |npc: Npc| Names::of(&npc.program());
    let renaming = Renaming::between(&names(npc("idle", "hop")), &names(npc("rest", "leap")));
    let pin = &cues("Set('A', 'chance in idle', 'hop')")[0];
    assert_eq!([renaming.applied_to(pin)][..], cues("Set('A', 'chance in rest', 'leap')"));
    let run = Run::new(machine(&npc("idle", "hop")), cues("Set('A', 'chance in idle', 'hopp')"));
    assert!(failures(&run).contains("Did you mean `hop`?"));
}

#[test]
fn after_a_wait_the_cursor_rests_on_its_last_timer_and_not_on_an_empty_tick() {
    let states = r#"<state id="a"><onentry><send event="due" delay="1s"/></onentry>
        <transition event="due" target="b"/></state><state id="b"/>"#;
    let project = Npc::new().with("A", Parts::states(states));
    let mut session = Session::new(machine(&project), Names::of(&project.program()));
    for cause in [Cause::Tick, Cause::Timer] {
        session.stimulate(Cue::Wait(crate::engine::Time(500_000)));
        session.go_forward(Stride::Run);
        session.leave_empty_tick();
        assert_eq!(session.step().cause, cause);
    }
    assert!(!session.has_future());
}
