//! Edits that are typed as labels, and those of variables, invokes and clippings.

use super::*;
use crate::chart::InvokeKind;

fn chart_text(states: &str) -> String {
    let namespaces = r#"xmlns="http://www.w3.org/2005/07/scxml" xmlns:scai="http://www.scytheai.com/scxml""#;
    format!("<scxml {namespaces}>{states}</scxml>")
}

struct Draft(Files);

impl Draft {
    fn of(states: &str) -> Self {
        Self([("c.scxml".to_owned(), Blob::new(chart_text(states)))].into())
    }

    fn plain() -> Self {
        Self::of("\n  <state id='a'>\n    <transition event='go' target='b'/>\n  </state>\n  <state id='b'/>\n")
    }

    fn edit(&mut self, edit: Edit) -> Result<()> {
        self.0.extend(edit.made_in(&self.0, "c.scxml", &[])?);
        Ok(())
    }

    fn label(&mut self, text: &str) -> Result<()> {
        self.edit(Edit::SetLabel { transition: 0, text: text.to_owned() })
    }

    fn outline(&self) -> Outline {
        Outline::new(&Chart::among(&self.0, "c.scxml").unwrap())
    }

    fn text(&self) -> String {
        String::from_utf8(self.0["c.scxml"].to_vec()).unwrap()
    }
}

#[test]
fn a_label_is_stored_as_what_it_looks_like_and_reads_back() {
    for (typed, stored, read_back) in [
        ("hit [health < 20] / arrows -= 1; send flee(target)", r#"<assign location="arrows" expr="arrows - 1"/>"#, ""),
        ("hit, bitten", "event='hit bitten'", ""),
        ("After 2 s", r#"<send id="a_after" event="a_after" delay="2s"/>"#, "after 2s"),
        ("after random(1, 3) [ready]", r#"delayexpr="(random(1, 3)) * 1000""#, "after random(1, 3) s [ready]"),
        ("after pauses[0]", "(pauses[0])", "after (pauses[0]) s"),
        ("go weight 3 / n++", r#"scai:weight="3""#, "go weight 3 / n += 1"),
        ("[canSee()] / shoot(a / 2)", r#"<log expr="this.shoot(a / 2)"/>"#, "[this.canSee()] / this.shoot(a / 2)"),
        ("go / n -= a - 1", r#"expr="n - (a - 1)""#, "go / n = n - (a - 1)"),
        ("go / send hit(force: 7, side: 'a;b')", r#"payload="{force: 7, side: 'a;b'}""#, ""),
        ("go / send x to game; send y(1) to parent; send z after 2s; cancel z", "<scai:gameEvent", ""),
        ("go / if (a) { raise r } else if (b) { log n } else { n = 'x  y' }", r#"<elseif cond="b"/>"#, ""),
        ("go / if (a) raise r", "<if cond", "go / if (a) { raise r }"),
        ("go / for (leg, place in route) { all.push(leg) }; log = 1", "<script>all.push(leg)</script>", ""),
        ("", "<transition target='b'/>", ""),
    ] {
        let mut draft = Draft::plain();
        draft.label(typed).unwrap_or_else(|error| panic!("{typed}: {error}"));
        let text = draft.text();
        assert!(text.contains(stored), "{typed}: {text}");
        let label = draft.outline().label_of(0).to_string();
        assert_eq!(label, if read_back.is_empty() { typed } else { read_back });
        draft.label(&label).unwrap();
        assert_eq!(draft.text(), text, "{typed}");
        draft.label("go").unwrap();
        assert_eq!(draft.outline().actions.len(), 0, "{typed}");
    }
}

#[test]
fn a_label_that_would_mean_something_else_says_why() {
    for (typed, cause) in [
        ("enemy seen", "has a space"),
        ("after", "needs a time"),
        ("after 2", "not a length of time"),
        ("every 2s", "stays in its state"),
        ("hit(force)", "_event.data"),
        ("hit [health < ]", "not a whole expression"),
        ("hit [health = 0]", "write `==`"),
        ("hit [health < 20", "closing `]`"),
        ("hit [a] send flee", "after a `/`"),
        ("hit / flee", "`send flee`"),
        ("hit / send flee now", "cannot follow"),
        ("hit / send flee(1, 2)", "names"),
        ("hit / arrows - 1", "does nothing"),
        ("hit / this.hp = 1", "cannot assign"),
        ("hit / n = randomint(1, 2)", "`randomInt`"),
        ("hit / n = “calm”", "straight quotes"),
        ("hit / <ring>", "only the text"),
    ] {
        let error = Draft::plain().label(typed).expect_err(typed);
        assert!(error.message.contains(cause), "{typed}: {error}");
    }
}

#[test]
fn what_a_label_does_not_change_keeps_its_own_text() {
    let kept = "<!-- why --><send eventexpr='a + b'/> <script>x = 1 // one\n</script><log expr='f(=)' />";
    let mut draft =
        Draft::of(&format!("<state id='a'><transition event='go' cond='new A'>{kept}</transition></state>"));
    let label = draft.outline().label_of(0).to_string();
    draft.label(&(label.replacen("go", "every 1s", 1).replace(" [new A]", "") + "; raise more")).unwrap();
    let text = draft.text();
    assert!(text.contains("<send eventexpr='a + b'/> <script>x = 1 // one\n</script><log expr='f(=)' />"), "{text}");
    assert!(text.contains("<!-- why -->") && draft.outline().label_of(0).to_string().ends_with("raise more"));
    draft.edit(Edit::SetTrigger { transition: 0, text: "every 3s".into() }).unwrap();
    assert_eq!(draft.text(), text.replace("1s", "3s"));
}

#[test]
fn a_renamed_variable_is_followed_and_its_fields_keep_their_names() {
    let states = |n: &str, list: &str, record: &str| {
        format!(
            r#"<datamodel><data id="{n}"/><data id="m" expr="{n} + 1"/></datamodel><state id="a">
            <transition event="{n}.change" cond="{n} > m.n &amp;&amp; 'n' != this.n" scai:weight="{n}">
            <script>{n}++; m = {{n: {n}}}</script><assign location="{n}" expr="{record}"/>{list}</transition>
            <invoke><content><scxml><datamodel><data id="n"/></datamodel><state/></scxml></content></invoke></state>"#
        )
    };
    let mut draft = Draft::of(&states("n", r#"<send event="e" namelist="n m"/>"#, "{n, m}"));
    let renaming = |text: &str| Edit::SetVariable { name: "n".into(), part: VariablePart::Name, text: text.into() };
    for refused in ["m", "true", "1st"] {
        draft.edit(renaming(refused)).unwrap_err();
    }
    assert!(draft.edit(Edit::DeleteVariable { name: "n".into() }).unwrap_err().message.contains("still uses"));
    draft.edit(renaming("count")).unwrap();
    let list = r#"<send event="e" namelist="m"><param name="n" expr="count"/></send>"#;
    let words = |text: String| text.split_whitespace().collect::<String>();
    assert_eq!(words(draft.text()), words(chart_text(&states("count", list, "{n: count, m}"))));
}

#[test]
fn a_pasted_state_gets_its_own_names_and_timers_and_brings_its_variables() {
    let mut from = Draft::plain();
    from.edit(Edit::AddVariable { name: "n".into(), value: "3".into() }).unwrap();
    from.edit(Edit::AddVariable { name: "unused".into(), value: String::new() }).unwrap();
    from.label("after 1s [In('a')] / n -= 1; send x").unwrap();
    let text = from.outline().copy(&[1]);
    from.edit(Edit::Paste { parent: 0, text: text.clone() }).unwrap();
    let outline = from.outline();
    assert_eq!(outline.label_of(1).to_string(), "after 1s [In('a2')] / n -= 1; send x");
    assert_eq!(Vec::from_iter(outline.transitions.iter().map(|it| it.tag.attribute("event"))), ["a_after", "a2_after"]);

    let mut with_target = Draft(Files::from([("c.scxml".to_owned(), Blob::new("<scxml><state id='b'/></scxml>"))]));
    with_target.edit(Edit::Paste { parent: 1, text: text.clone() }).unwrap();
    assert_eq!(with_target.outline().label_of(0).to_string(), "after 1s [In('a')] / n -= 1; send x");
    assert_eq!(Vec::from_iter(with_target.outline().variables.iter().map(|it| &it.first_value)), ["3"]);
    let mut without = Draft::of("<state id='z'/>");
    without.edit(Edit::Paste { parent: 0, text }).unwrap();
    assert!(without.outline().transitions.is_empty() && without.outline().actions.is_empty());
    without.edit(Edit::Paste { parent: 0, text: "a shopping list".into() }).unwrap_err();
}

#[test]
fn wrapped_states_start_as_before_and_a_moved_transition_takes_its_timer() {
    let mut draft = Draft::plain();
    draft.label("after 1s").unwrap();
    draft.edit(Edit::MakeInitial { state: 2 }).unwrap();
    draft.edit(Edit::Wrap { states: vec![2, 1], id: "both".into() }).unwrap();
    draft.edit(Edit::MoveTransition { transition: 0, source: 1 }).unwrap();
    let outline = draft.outline();
    assert_eq!([outline.initial_child(0), outline.initial_child(1)], [Some(1), Some(3)]);
    assert_eq!((outline.transitions[0].source, outline.label_of(0).trigger.as_str()), (1, "after 1s"));
    draft.edit(Edit::deleting(vec![3], Vec::new())).unwrap();
    assert!(draft.outline().actions.is_empty());
}

#[test]
fn an_activity_and_a_new_sub_chart_are_run_and_can_be_changed() {
    let mut draft = Draft::plain();
    draft
        .edit(Edit::AddInvoke { state: 1, kind: InvokeKind::Activity, call: "walkTo(post, speed: 2)".into() })
        .unwrap();
    draft.edit(Edit::AddInvoke { state: 2, kind: InvokeKind::SubChart, call: "Search(rounds: 2)".into() }).unwrap();
    draft.edit(Edit::SetInvoke { invoke: 0, call: "runTo(where())".into() }).unwrap();
    let described = |it: &crate::chart::Invoke| format!("{} {} {:?}", it.id, it.call, it.kind.unwrap());
    let found = Vec::from_iter(draft.outline().invokes.iter().map(described));
    assert_eq!(found, ["walkTo runTo(value1: this.where()) Activity", "Search Search(rounds: 2) SubChart"]);
    let renamed = Edit::RenameState { state: 1, id: "looking".into() }.made_in(&draft.0, "c.scxml", &[1]).unwrap();
    assert_eq!(Vec::from_iter(renamed.keys()), ["Search.scxml"]);
}

proptest::proptest! {
    #![proptest_config(crate::testing::seeded(400))]

    #[test]
    fn any_label_is_refused_or_leaves_a_chart_that_reads_the_same_again(
        typed in r#"(go|after |every |2s|x|é|send |if |else |for | in |weight |f\(\)|[ ;,/=+<>'"(){}\[\]:.&]){0,14}"#,
    ) {
        let mut draft = Draft::plain();
        if draft.label(&typed).is_ok() {
            let text = draft.text();
            draft.label(&draft.outline().label_of(0).to_string()).unwrap();
            proptest::prop_assert_eq!(draft.text(), text);
        }
    }
}

#[test]
fn a_new_label_goes_on_the_new_transition_beside_included_ones() {
    let included = r#"<state xmlns="http://www.w3.org/2005/07/scxml" id="in"><transition event="kept"/></state>"#;
    let mut draft = Draft::of(
        "<state id='a'><xi:include xmlns:xi='http://www.w3.org/2001/XInclude' href='part.xml'/></state><state id='b'/>",
    );
    draft.0.insert("part.xml".to_owned(), Blob::new(included));
    draft.edit(Edit::AddLabelled { source: 1, target: Some(3), text: "hit".into() }).unwrap();
    assert_eq!(draft.0["part.xml"], Blob::new(included));
    assert_eq!(draft.outline().transitions[1].tag.attribute("event"), "hit");
}

#[test]
fn a_repeating_timer_never_gets_a_guard_that_would_stop_it() {
    let mut draft = Draft::of("<state id='a'><transition event='go' cond='ready'/></state>");
    draft.label("every 1s / n += 1").unwrap();
    assert!(draft.label("every 1s [n != 1] / n += 1").is_err());
    assert!(draft.edit(Edit::SetGuard { transition: 0, guard: "n != 1".into() }).is_err());
    draft.label("hit [n != 1]").unwrap();
}

#[test]
fn an_edit_keeps_comments_texts_and_what_a_first_value_reads() {
    let mut draft = Draft::of(
        "<datamodel><data id='m' expr='1'/><data id='k' expr='m + 1'/></datamodel>
        <state id='a'><transition event='go'><if cond='k'><!-- why --><raise event='x'/></if></transition></state>
        <final id='f'/>",
    );
    draft.label("go / if (k > 1) { raise x }; k = this.k; log 'do this. now()'").unwrap();
    assert!(draft.text().contains("<!-- why -->"));
    let outline = draft.outline();
    let labels = Vec::from_iter(outline.actions.iter().skip(1).map(|action| action.label()));
    assert!(labels.ends_with(&["k = this.k".into(), "log 'do this. now()'".into()]), "{labels:?}");
    assert!(outline.copy(&[1]).contains("id='m'"));
    assert!(draft.edit(Edit::Wrap { states: vec![1, 2], id: "w".into() }).is_err());
    let activity = |call: &str| Edit::AddInvoke { state: 1, kind: InvokeKind::Activity, call: call.into() };
    assert!(draft.edit(activity("walk(k, k)")).is_err());
    draft.edit(activity("walk(say: 'a  b')")).unwrap();
    assert!(draft.text().contains("a  b"));
}

#[test]
fn a_block_is_kept_whole_where_rewriting_it_would_lose_a_logs_label() {
    let block = "<if cond='k'><log label='Arrows left' expr='k'/></if>";
    let mut draft = Draft::of(&format!("<state id='a'><transition event='go'>{block}</transition></state>"));
    let label = draft.outline().label_of(0).to_string();
    let _ = draft.label(&label.replace("(k)", "(k > 1)"));
    assert!(draft.text().contains("Arrows left"), "{}", draft.text());
    draft.label("go / if (k) { log k }").unwrap();
    assert!(draft.outline().label_of(0).to_string().contains("log k"));
}
