//! How a change alters a project's problems, and the verdicts on its specs, scenarios and states.

use std::collections::{BTreeMap, BTreeSet};

use super::{Section, Topic};
use crate::analysis::{Checked, Ending, test_scenario};
use crate::check::Problem;
use crate::verify::{Budget, Given, Spec, Verdict};
use crate::workspace::{DocumentKind, Workspace, scenarios, specs};

pub struct Verdicts {
    /// By "The spec `flees`".
    of_documents: BTreeMap<String, String>,
    /// What the verifier finds without being asked, such as a state that is never reached.
    findings: BTreeSet<String>,
}

pub fn of(workspace: &Workspace, checked: &Checked, budget: &Budget) -> Verdicts {
    let specs = specs::readable(workspace, &checked.name);
    let mut of_documents = BTreeMap::new();
    for (name, file) in scenarios::of_project(workspace, &checked.name) {
        let words = match file.map(|file| test_scenario(checked, &file.scenario, &specs)) {
            Ok(Ending::Passed | Ending::ExpectsNothing) => "passing",
            Ok(Ending::Failed(_)) => "failing",
            Ok(Ending::CannotRun(_)) | Err(_) => "impossible to run",
        };
        of_documents.insert(format!("The scenario `{name}`"), words.to_owned());
    }
    let mut verifiers = checked.verifiers();
    let given = Given::specs(&specs);
    for (name, spec) in DocumentKind::Spec.read_all::<Spec>(workspace, &checked.name) {
        let judgement =
            spec.and_then(|spec| verifiers.under(&spec.mask, budget)?.judge(&spec, given, &budget.renewed()));
        let answer = judgement.iter().flat_map(|judgement| &judgement.answer).next();
        let answer = answer.map(|answer| format!("answered “{}”", answer.words.trim_end_matches('.')));
        let words = match judgement.map(|judgement| judgement.verdict) {
            Ok(Verdict::Holds) => answer.as_deref().unwrap_or("proved"),
            Ok(Verdict::Assumed) => "assumed",
            Ok(Verdict::Violated) => "violated",
            Ok(Verdict::Unknown(_)) => "unknown",
            Err(_) => "impossible to check",
        };
        of_documents.insert(format!("The spec `{name}`"), words.to_owned());
    }
    let mut findings = BTreeSet::new();
    if let Ok(verifier) = verifiers.under(&None, budget) {
        for finding in verifier.findings(&checked.program, &budget.renewed()) {
            findings.insert(in_words(checked, &finding.problem));
        }
    }
    Verdicts { of_documents, findings }
}

pub fn compare(section: &mut Section, old: &Verdicts, new: &Verdicts) {
    for (subject, verdict) in &new.of_documents {
        match old.of_documents.get(subject) {
            Some(before) => section.compare(Topic::Verdict, subject, before, verdict),
            None => section.add(Topic::Verdict, format!("{subject} is new, and {verdict}.")),
        }
    }
    compare_sets(section, Topic::Verdict, &old.findings, &new.findings);
}

pub fn compare_problems(section: &mut Section, old: &Checked, new: &Checked) {
    let problems = |checked: &Checked| checked.problems().iter().map(|problem| in_words(checked, problem)).collect();
    compare_sets(section, Topic::Problem, &problems(old), &problems(new));
}

fn compare_sets(section: &mut Section, topic: Topic, old: &BTreeSet<String>, new: &BTreeSet<String>) {
    for words in new - old {
        section.add(topic, format!("New {words}"));
    }
    for words in old - new {
        section.add(topic, format!("Mended {words}"));
    }
}

fn in_words(checked: &Checked, problem: &Problem) -> String {
    let place = problem.instance.map(|index| format!(" in {}", checked.program.instances[index].name));
    format!("{}{}: {}", problem.severity.word(), place.unwrap_or_default(), problem.message)
}
