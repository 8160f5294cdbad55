//! A chart uses a method or a field that only some builds of its class have.

use super::{Findings, ProblemCode, Rule};
use crate::project::Program;
use crate::text::Place;

pub(super) const RULE: Rule = Rule { is_about_export: true, ..Rule::warning(ProblemCode::ConditionalMember) };

pub(super) fn find(program: &Program, findings: &mut Findings) {
    let advice = "A build of the game that lacks it will not compile. Declare it outside the `#if`.";
    for (index, linked) in program.instances.iter_with_ids() {
        let (Some(chart), Some(class)) = (&linked.module.chart, &linked.interface.class) else { continue };
        let mut used = Vec::new();
        for method in class.methods.iter().filter(|method| chart.calls.contains(&method.name)) {
            if method.signatures.iter().all(|overload| !overload.condition.is_empty()) {
                used.push((&method.name, &method.signatures[0].condition, &method.place));
            }
        }
        for field in class.fields.iter().filter(|field| chart.fields.contains(&field.name)) {
            used.push((&field.name, &field.condition, &field.place));
        }
        for (name, condition, place) in used {
            if condition.is_empty() || is_in_a_later_branch(name, place) {
                continue;
            }
            let message = format!("The chart uses `{name}`, which the class declares under `#if {condition}`.");
            findings.add_in_text(index, &place.clone().error(message), advice);
        }
    }
}

/// The grammar of C# parses only the first branch of an `#if`, so the text is read.
fn is_in_a_later_branch(name: &str, declared: &Place) -> bool {
    let after = &declared.source.text[declared.span.end..];
    let rest_of_block = after.split("#endif").next().unwrap_or(after);
    rest_of_block.split_once("#el").is_some_and(|(_, branches)| branches.contains(name))
}

#[cfg(test)]
mod tests {
    use crate::check::testing::*;

    #[test]
    fn a_member_under_an_if_is_reported_where_the_chart_uses_it_and_no_else_has_it() {
        let states = r#"<state id="a"><onentry><log expr="this.Draw(this.ring)"/><log expr="this.Both()"/></onentry>
            </state>"#;
        let class = "public class A {\n#if UNITY_EDITOR\npublic int ring; public void Draw(int size) {}
            public void Unused() {} public void Both() {}\n#else\npublic void Both() {}\n#endif\n}";
        let npc = Npc::for_game("unity").with("A", Parts::states(states).and_class(&[("A.cs", class)]));
        npc.expect(ProblemCode::ConditionalMember, &[("A", "`Draw`"), ("A", "`ring`")]);
    }
}
