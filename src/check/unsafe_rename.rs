//! A rename that cannot be applied to the text with certainty.

use super::problem::pins_of;
use super::{Findings, Problem, ProblemCode, Proposal, Remedy, Rule, Situation, Subject};
use crate::chart::Renames;
use crate::chart::events::require_event_name;
use crate::module::Event;
use crate::project::{Linked, Program};
use crate::text::Diagnostic;

pub(super) const RULE: Rule = Rule { fixes, ..Rule::error(ProblemCode::UnsafeRename) };

pub(super) fn find(program: &Program, findings: &mut Findings) {
    for (index, linked) in program.instances.iter_with_ids() {
        let renames = linked.renames();
        for (event, port) in linked.events().filter(|(event, port)| event.name != port.name) {
            let Some(hazard) = hazard(linked, event, &port.name, &renames) else { continue };
            let message = format!("`{}` cannot safely become `{}`: {}.", event.name, port.name, hazard.message);
            let advice = "Give it its old name back and rename the other side, \
                or edit the text so that the name stands plainly.";
            let problem = findings.add(index, Subject::Event(port.name.clone()), message, advice);
            problem.place = hazard.place;
        }
    }
}

fn hazard(linked: &Linked, event: &Event, new: &str, renames: &Renames) -> Option<Diagnostic> {
    if require_event_name(new).is_err() {
        return Some(Diagnostic::new("that is not a valid name for an event"));
    }
    if linked.ports.iter().filter(|port| port.name == new).count() > 1 {
        return Some(Diagnostic::new("the instance has another event of that name, and the two would become one"));
    }
    if event.is_hidden || event.place.is_none() {
        return Some(Diagnostic::new("it is declared to come from code in which Sheaf cannot find the name"));
    }
    if let Some(chart) = &linked.module.chart
        && let Some(hazard) = chart.rename_hazard(&event.name, renames)
    {
        return Some(hazard);
    }
    let class = linked.interface.class.as_ref()?;
    if linked.interface.is_class_linked
        && let Some(send) = class.written_sends().find(|send| send.name == event.name)
    {
        return Some(send.place.clone().error("a linked class sends it, and Sheaf does not edit the game's own files"));
    }
    class.rename_hazard(&event.name, new)
}

fn fixes(situation: Situation, cause: &[&Problem]) -> Vec<Proposal> {
    let pins = pins_of(situation.program, cause);
    if !situation.can_edit(&pins) {
        return Vec::new();
    }
    let Some(original) = situation.project.original_name(&pins[0]) else { return Vec::new() };
    let label = format!("Call it {original} again");
    vec![Proposal::new(label, Remedy::Rename(vec![(pins[0].clone(), original)]))]
}

#[cfg(test)]
mod tests {
    use crate::check::testing::*;

    fn renaming_go(parts: Parts) -> Npc {
        Npc::new().with("A", parts).rename("go", "run")
    }

    #[test]
    fn code_that_takes_names_apart_blocks_a_rename() {
        for (body, reason) in [
            (r#"<transition event="go" cond="_event.name.startsWith('g')"/>"#, "inspects"),
            (r#"<transition event="go"><send eventexpr="'g' + rest"/></transition>"#, "part of the name"),
            (
                concat!(
                    r#"<transition event="go"/><invoke type="other"><content><scxml><state><onentry>"#,
                    r##"<send event="go" target="#_parent"/></onentry></state></scxml></content></invoke>"##
                ),
                "invoked chart",
            ),
            (
                r#"<transition event="run.fast"/><onentry><raise event="run.fast"/></onentry><transition event="go"/>"#,
                "start hearing",
            ),
        ] {
            let states = format!("<state id='a'>{body}</state>");
            renaming_go(Parts::states(&states)).expect(ProblemCode::UnsafeRename, &[("A", reason)]);
        }
    }

    #[test]
    fn a_class_that_compares_the_name_blocks_it() {
        let class = r#"class A { void f(String e) { createEvent("go"); if (e.equals("go")) {} } }"#;
        renaming_go(Parts::java(class)).expect(ProblemCode::UnsafeRename, &[("A", "cannot tell")]);
    }

    #[test]
    fn plain_mentions_are_safe() {
        let body = concat!(
            r#"<state id="a"><transition event="go" cond="_event.name == 'go'">"#,
            r#"<log expr="'go'"/></transition></state>"#
        );
        renaming_go(Parts::states(body).and_java(r#"class A { void f() { createEvent("go"); log("go"); } }"#))
            .expect(ProblemCode::UnsafeRename, &[]);
    }

    #[test]
    fn the_old_name_is_offered() {
        let states = r#"<state id="a"><transition event="go" cond="_event.name.startsWith('g')"/></state>"#;
        let remedies = renaming_go(Parts::states(states)).remedies(ProblemCode::UnsafeRename, &[]);
        assert_eq!(remedies, [Remedy::Rename(vec![(pin(0, "run"), "go".into())])]);
    }
}
