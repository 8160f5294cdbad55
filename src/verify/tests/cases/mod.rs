//! Each rule of verification, on a project that is just large enough to show it.

mod data;
mod faults;
mod insight;
mod large;
mod specs;
mod time;
mod unknowns;

use super::*;
use crate::check::testing::Parts;

/// The game sends each event whose name is one letter.
fn one(states: &str) -> Project {
    let mut parts = Parts::states(&states.replace('`', "\""));
    let module = parts.clone().module();
    for event in &module.interface().events {
        if event.name.len() == 1 {
            parts = parts.game_event(&event.name);
        }
    }
    Project::new().with("A", parts)
}

fn findings(project: &Project) -> Vec<String> {
    let all = verifier(project, Method::Quickest).findings(&project.program(), &Budget::default());
    all.iter().map(|finding| format!("{}: {}", finding.problem.code, finding.problem.message)).collect()
}

fn codes(project: &Project) -> Vec<String> {
    findings(project).iter().map(|finding| finding.split(':').next().unwrap().to_owned()).collect()
}

fn judge(project: &Project, claim: Claim, fair: &[&str]) -> Judgement {
    let spec = Spec { claim, fair: fair.iter().map(|event| event.to_string()).collect(), ..Spec::default() };
    verifier(project, Method::Quickest).judge(&spec, Given::default(), &Budget::default()).unwrap()
}

fn verdict(project: &Project, formula: &str) -> &'static str {
    judge(project, Claim::Formula(formula.into()), &[]).verdict.word()
}

fn verdicts<const COUNT: usize>(project: &Project, formulas: [&str; COUNT]) -> [&'static str; COUNT] {
    formulas.map(|formula| verdict(project, formula))
}

/// Each line with its notes.
fn story(project: &Project, formula: &str) -> Vec<String> {
    let trace = judge(project, Claim::Formula(formula.into()), &[]).trace.unwrap();
    trace.lines().into_iter().map(|line| [vec![line.text], line.notes].concat().join(", ")).collect()
}

const DOOR: &str =
    "<state id=`shut`><transition event=`k` cond=`this.isFriend()` target=`opening`/><transition event=`n`/></state>
    <state id=`opening`><transition target=`open`/></state>
    <state id=`open`><onentry><send id=`s` event=`swing` delay=`2s`/></onentry><onexit><cancel sendid=`s`/></onexit>
      <transition event=`swing` target=`shut`/><transition event=`n`/></state>";
