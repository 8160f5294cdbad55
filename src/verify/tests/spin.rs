//! Spin, run on the Promela export, gives the verifier's verdicts.

use std::path::Path;
use std::process::Command;

use super::*;
use crate::check::testing::Parts;
use crate::testing::{counting, project_of, random, seeded};

fn output(folder: &Path, line: &str) -> String {
    let words = Vec::from_iter(line.split(' '));
    let output = Command::new(words[0])
        .args(&words[1..])
        .current_dir(folder)
        .output()
        .expect("Spin and a C compiler are installed");
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{line}: {text}");
    text
}

/// What Spin prints for each spec.
fn spin(project: &Project, specs: &[Spec]) -> Vec<String> {
    let folder = tempfile::tempdir().unwrap();
    let named = Vec::from_iter(specs.iter().map(|spec| ("a */ spec".to_owned(), spec.clone())));
    std::fs::write(folder.path().join("model.pml"), promela("p", &project.program(), &named).unwrap()).unwrap();
    output(folder.path(), "spin -a model.pml");
    output(folder.path(), "cc -w -DNOREDUCE -o pan pan.c");
    let pan = folder.path().join("pan");
    let mut texts = Vec::new();
    for number in 1..=specs.len() {
        let text = output(folder.path(), &format!("{} -a -n -w18 -m200000 -N spec{number}", pan.display()));
        assert!(!text.contains("too small"), "{text}");
        texts.push(text);
    }
    texts
}

#[test]
fn spin_agrees_on_random_projects_and_formulas() {
    let mut verdicts = Vec::new();
    for seed in 1000..1000 + u64::from(seeded(30).cases) {
        let project = project_of(&random::project(seed));
        let verifier = verifier(&project, Method::Quickest);
        let dice = &mut Dice::new(seed);
        if verifier.has_suspects() {
            continue;
        }
        let specs = Vec::from_iter((0..10).map(|_| random_spec(&verifier.model, dice)));
        for (spec, text) in specs.iter().zip(spin(&project, &specs)) {
            let verdict = if text.contains("errors: 0") { Verdict::Holds } else { Verdict::Violated };
            // The export has no time.
            let untimed = if first_answer(&verifier, spec).is_some() { Verdict::Violated } else { Verdict::Holds };
            assert_eq!(untimed, verdict, "seed {seed}: {spec:?}\n{text}");
            verdicts.push(verdict);
        }
    }
    let holding = verdicts.iter().filter(|verdict| **verdict == Verdict::Holds).count();
    println!("{holding} of {} hold", verdicts.len());
    assert!(holding >= 30 && verdicts.len() - holding >= 30, "{holding} of {} hold", verdicts.len());
}

#[test]
fn spin_agrees_on_counters_and_payloads() {
    let mut verdicts = Vec::new();
    for seed in 0..u64::from(seeded(12).cases) {
        let project = counting::project(seed, false);
        let verifier = verifier(&project, Method::Quickest);
        let dice = &mut Dice::new(seed);
        let mut specs = Vec::new();
        for shape in ["G !(# && @)", "G(settled && # -> @)", "G(# -> F @)", "G(# -> (!settled W @))"].repeat(2) {
            let [first, second] = [(); 2].map(|()| exactness::random_condition(&verifier.model.machine, dice).text);
            specs.push(Spec::of_formula(&shape.replace('#', &first).replace('@', &second)));
        }
        for (spec, text) in specs.iter().zip(spin(&project, &specs)) {
            let verdict = if text.contains("errors: 0") { Verdict::Holds } else { Verdict::Violated };
            assert_eq!(judged(&verifier, spec).verdict, verdict, "seed {seed}: {spec:?}\n{text}");
            verdicts.push(verdict);
        }
    }
    let holding = verdicts.iter().filter(|verdict| **verdict == Verdict::Holds).count();
    assert!(holding >= 15 && verdicts.len() - holding >= 15, "{holding} of {} hold", verdicts.len());
}

#[test]
fn spin_meets_a_runaway_at_the_same_limit_whatever_the_names() {
    let chain = |limit: u16| {
        let mut project = Project::new()
            .with("if */ é", Parts::wired("do", "od.é").game_event("do"))
            .with("run", Parts::wired("od", "chan"));
        project.0.delivery_limit = limit.try_into().ok();
        let text = spin(&project, &[Spec::of_formula("G true")]).remove(0);
        let spin_meets_it = text.contains("assertion violated  !(runaway)");
        let runaways = verifier(&project, Method::Quickest).runaways();
        (spin_meets_it, !runaways.is_empty())
    };
    assert_eq!([chain(2), chain(3)], [(true, true), (false, false)]);
}
