//! What is run in the real 0.9.

use std::sync::Arc;

use super::expressions::{DATA, Expressions};
use super::script::Cue;
use super::{TestCase, charts, compare};
use crate::chart::xml::escaped;
use crate::check::testing::{Npc, Parts, chart_text};
use crate::class::Language;
use crate::expr::Value;
use crate::module::{Direction, EventSource, Instance, Module, Pattern, Settings};
use crate::testing::random::{self, Dice};
use crate::testing::{project_of, seeded};

fn cases(usual: u32) -> std::ops::Range<u64> {
    0..seeded(usual).cases.into()
}

/// Fails unless this share, in percent, needed no warning and so was held to the simulator.
fn require_unwarned(subjects: &[TestCase], percent: usize) {
    let unwarned = subjects.iter().filter(|subject| subject.warnings.is_empty()).count();
    assert!(unwarned * 100 >= subjects.len() * percent);
}

#[test]
fn the_examples_and_patterns_load_in_silence_and_run_as_in_the_simulator() {
    let folder = tempfile::tempdir().unwrap();
    crate::workspace::create(folder.path(), true).unwrap();
    let workspace = crate::workspace::Workspace::open(folder.path()).unwrap();
    let mut subjects = Vec::new();
    // These use more of the language than Mammoth has. They must load, and differ only with a warning.
    let mut of_standard_body = Vec::new();
    for name in workspace.project_names() {
        let project = workspace.project(name).unwrap();
        let subject = TestCase::new(name, &project).with_random_scripts(6, 150);
        assert!(project.game != "mammoth" || subject.warnings.is_empty(), "{name}: {:?}", subject.warnings);
        let group = if project.game == "godot-gdscript" { &mut of_standard_body } else { &mut subjects };
        group.push(subject);
    }
    // One warning excuses a whole project, so each module is also held to the simulator alone.
    for name in workspace.module_names() {
        let module = workspace.module(name).unwrap();
        if module.chart.is_some() && needs_no_other_code(&module) {
            let is_standard = module.definition.tags.iter().any(|tag| tag == "standard body");
            let group = if is_standard { &mut of_standard_body } else { &mut subjects };
            group.push(alone(&format!("library-{name}"), module));
        }
    }
    for pattern in Pattern::ALL {
        let module = pattern.draft("A", Language::Java, &Default::default()).unwrap().module;
        let subject = alone(&format!("{pattern:?}"), module);
        assert_eq!(subject.warnings, [""; 0], "{pattern:?}");
        subjects.push(subject);
    }
    require_unwarned(&subjects, 90);
    subjects.extend(of_standard_body);
    let outcomes = compare(&subjects);
    for (subject, outcome) in subjects.iter().zip(&outcomes) {
        assert!(outcome.loads, "{}", subject.name);
    }
    assert!(outcomes[..5].iter().all(|outcome| outcome.deliveries > 500));
}

fn needs_no_other_code(module: &Module) -> bool {
    let interfaces = module.interfaces();
    interfaces.iter().all(|interface| interface.outgoing_calls().next().is_none() && !interface.has_game_imports())
}

/// With all its inputs as the game's.
fn alone(name: &str, module: Arc<Module>) -> TestCase {
    let mut settings = Settings { id: "A".into(), name: "A".into(), ..Settings::default() };
    for event in module.interface().events.iter().filter(|event| event.direction == Direction::Input) {
        settings.events.entry(event.name.clone()).or_default().source = Some(EventSource::Game);
    }
    let mut project = Npc::new().0;
    project.instances.push(Instance { settings, module });
    TestCase::new(name, &project).with_random_scripts(2, 60)
}

#[test]
fn random_projects_deliver_the_simulators_events_unless_warned_of() {
    let mut subjects = Vec::new();
    for seed in cases(80) {
        let project = project_of(&random::project(seed)).0;
        subjects.push(TestCase::new(&format!("p{seed}"), &project).with_random_scripts(2, 40));
    }
    compare(&subjects);
    require_unwarned(&subjects, 50);
}

#[test]
fn random_charts_with_every_feature_run_as_in_the_simulator_unless_warned_of() {
    let mut subjects = Vec::new();
    for seed in cases(500) {
        let text = charts::chart(seed);
        let mut parts = Parts::chart(&text);
        let interface = Parts::chart(&text).module().interface().clone();
        for event in charts::GAME_EVENTS.into_iter().filter(|event| interface.event(event).is_some()) {
            parts = parts.game_event(event);
        }
        let mut subject = TestCase::new(&format!("c{seed}"), &Npc::new().with("A", parts).0).with_random_scripts(1, 60);
        subject.files.insert("untranslated.xml".to_owned(), crate::text::Blob::new(text));
        subjects.push(subject);
    }
    compare(&subjects);
    require_unwarned(&subjects, 35);
}

#[test]
fn random_expressions_have_the_simulators_values_unless_warned_of() {
    let mut subjects = Vec::new();
    for seed in cases(600) {
        let dice = &mut Dice::new(seed);
        let dialect = dice.pick(&["", "datamodel='jexl'", "datamodel='ecmascript'"]);
        let sloppiness = dice.pick(&[0, 0, 20]);
        let ids = ["a".to_owned(), "b".to_owned()];
        let mut expressions = Expressions { dice, states: &ids, sloppiness };
        let code = escaped(&expressions.any(3));
        let changes = r#"<assign location="n" expr="(n + 2) % 3"/><assign location="flag" expr="!flag"/>"#;
        let states = format!(
            r#"<datamodel>{DATA}</datamodel><state id="a">
            <transition event="value"><log expr="this.note({code})"/></transition>
            <transition event="truth" cond="{code}"><scai:aiEvent name="yes"/></transition>
            <transition event="change">{changes}</transition>
            </state><state id="b"/>"#
        );
        let text = chart_text(&states).replacen("<scxml", &format!("<scxml {dialect}"), 1);
        let parts = Parts::chart(&text).game_event("value").game_event("truth").game_event("change");
        let mut subject = TestCase::new(&format!("e{seed}"), &Npc::new().with("A", parts).0).with_random_scripts(1, 16);
        subject.files.insert("untranslated.xml".to_owned(), crate::text::Blob::new(text));
        subjects.push(subject);
    }
    compare(&subjects);
    require_unwarned(&subjects, 70);
}

#[test]
fn each_known_difference_is_translated_with_no_warning() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/commons-0.9");
    let table = std::fs::read_to_string(folder.join("ends.tsv")).unwrap();
    let mut subjects = Vec::new();
    let mut endings = Vec::new();
    for row in table.lines().skip(1) {
        let cells: Vec<&str> = row.split('\t').collect();
        let [name, in_standard, in_commons] = cells[..] else { panic!("{row}") };
        let text = std::fs::read_to_string(folder.join(format!("{name}.scxml"))).unwrap();
        let mut subject = TestCase::new(name, &Npc::new().with("A", Parts::chart(&text)).0);
        assert_eq!(subject.warnings, [""; 0], "{name}");
        subject.scripts =
            vec![vec![Cue::Start, Cue::Send("go".into(), Value::text("p")), Cue::Wait { milliseconds: 2000 }]];
        subjects.push(subject);
        let ending = if ["commons-event", "x-entry"].contains(&name) { in_commons } else { in_standard };
        endings.push(format!("active {ending}"));
    }
    let found: Vec<String> = compare(&subjects).into_iter().map(|outcome| outcome.ending).collect();
    assert_eq!(found, endings);
}
