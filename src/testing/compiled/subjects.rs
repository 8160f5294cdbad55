use serde_json::Value as Json;

use super::*;
use crate::check::testing::{Npc as Builder, Parts, chart_text};
use crate::testing::{project_of, random};
use crate::workspace::{self, Workspace};

#[test]
fn the_examples_run_as_in_the_simulator_and_allocate_nothing() {
    let folder = tempfile::tempdir().unwrap();
    workspace::create(folder.path(), true).unwrap();
    let workspace = Workspace::open(folder.path()).unwrap();
    let subject = |name: &str| TestCase {
        // The villager's clock sets one more timer whenever a script sends it its own timer's event.
        is_frugal: name != "villager",
        ..TestCase::at_random(&name.replace('-', "_"), (*workspace.project(name).unwrap()).clone(), 12, 300)
    };
    let examples = ["squirrel", "trash-collector", "tank", "shooter", "sentry", "companion", "villager", "warlord"];
    assert!(agree(&examples.map(subject)) > 25_000);
}

#[test]
fn random_projects_run_as_in_the_simulator() {
    let subject = |seed| TestCase::at_random(&format!("p{seed}"), project_of(&random::project(seed)).0, 3, 80);
    assert!(agree(&Vec::from_iter((0..60).map(subject))) > 10_000);
}

#[test]
#[cfg_attr(not(has_shared), ignore = "needs SHEAF_SHARED")]
fn the_conformance_cases_run_as_in_the_simulator() {
    let corpus = PathBuf::from(std::env::var("SHEAF_SHARED").unwrap()).join("corpus");
    let list = fs::read_to_string(corpus.join("conformance.tsv")).unwrap();
    let mut subjects = Vec::new();
    for (index, row) in list.lines().skip(1).enumerate() {
        let subject = conformance_case(&corpus, index, row);
        let machine = Machine::new(&link(&subject.project, &game_of(&subject.project))).unwrap();
        // One has a transition directly inside `<scxml>`, which the simulator warns of and the compiler refuses.
        if machine.omissions().count() == 0 {
            subjects.push(subject);
        }
    }
    assert_eq!(subjects.len(), 163);
    assert!(agree(&subjects) > 164);
}

fn conformance_case(corpus: &Path, index: usize, row: &str) -> TestCase {
    let [chart, _, block, _] = row.split('\t').collect::<Vec<_>>()[..] else { panic!("{row}") };
    let chart = corpus.join(chart);
    let json: Json = serde_json::from_slice(&fs::read(chart.with_extension("json")).unwrap()).unwrap();
    let steps = if block == "main" { &json["events"] } else { &json[block]["events"] };
    let mut script = "0 0 -\n".to_owned();
    for step in steps.as_array().unwrap() {
        let delay = step["after"].as_u64().unwrap_or(0);
        let event = match step["event"]["name"].as_str() {
            None | Some("") => "nameless",
            Some(name) => name,
        };
        script += &format!("wait {delay} -\nname 0 {event}\n");
    }
    script += "wait 60000 -\n";
    let project = Builder::new().with("chart", Parts::chart(&fs::read_to_string(chart).unwrap())).0;
    TestCase { name: format!("case{index}"), project, scripts: vec![script], is_frugal: false }
}

pub(super) fn in_dialect(datamodel: &str, states: &str) -> Parts {
    Parts::chart(&chart_text(states).replacen("<scxml", &format!("<scxml datamodel='{datamodel}'"), 1))
}

/// The manual's table, and then each operator on every kind of value.
fn expressions() -> Vec<String> {
    let manual = include_str!("../../../docs/semantics.md").replace("\\|", "|");
    let table = manual.lines().skip_while(|line| !line.starts_with("| Expression"));
    let mut expressions = Vec::new();
    for row in table.skip(2).take_while(|line| !line.is_empty()) {
        expressions.push(row.split('`').nth(1).unwrap().to_owned());
    }
    for operator in "+ - * / % < <= > >= == != === !== && ||".split(' ') {
        expressions.push(format!("this.a() {operator} _event.data"));
    }
    let others =
        ["-this.a()", "!this.a()", "this.a() ? kept : _event.name", "this.a().length", "this.f(this.a(), kept + 1)"];
    expressions.extend(others.map(str::to_owned));
    expressions
}

/// Each result is a payload.
#[test]
fn expressions_come_to_what_they_do_in_the_simulator() {
    let mut regions = String::new();
    for (index, expression) in expressions().into_iter().enumerate() {
        let send = format!(r#"<scai:aiEvent name="is{index}" payload="{}"/>"#, quick_xml::escape::escape(expression));
        regions += &format!(r#"<state id="s{index}"><transition event="go">{send}</transition></state>"#);
    }
    let states = format!(
        r#"<datamodel><data id="kept" expr="0.1"/></datamodel><parallel id="all">{regions}<state id="rest">
           <transition event="go"><assign location="kept" expr="this.a()"/>
               <send event="late" id="t" delayexpr="kept"/></transition>
           <transition event="late"><send eventexpr="'later' + kept"/><cancel sendidexpr="kept"/></transition>
           <transition event="error.execution"><scai:aiEvent name="failed"/></transition></state></parallel>"#
    );
    let subject = |datamodel| {
        let steps = (0..600).map(|step| format!("name {} go\nwait 2 -\n", step % 10));
        let project = Builder::new().with("A", in_dialect(datamodel, &states)).0;
        TestCase {
            name: datamodel.to_owned(),
            project,
            scripts: vec![format!("1 0 - {}", steps.collect::<String>())],
            is_frugal: false,
        }
    };
    assert!(agree(&["jexl", "ecmascript"].map(subject)) > 40_000);
}

#[test]
fn any_name_becomes_an_identifier_and_no_text_escapes() {
    let names = [
        "class", "Class", "a.b", "a_b", "é", "e", "松", "9", "int", "Npc", "Value", "NULL", "send", "Send", "EOF",
        "x-y",
    ];
    let text = r#"'*/ &quot; \\u000a ??/ \\ \n é 😀 %s {{ x }}'"#;
    let mut states = String::new();
    for (index, name) in names.iter().enumerate() {
        let next = names[(index + 1) % names.len()];
        let call = name.replace(['.', '-', '9'], "_");
        let action = format!(r#"<log expr="this.{call}({text})"/><scai:aiEvent name="out" payload="{text}"/>"#);
        states += &format!(r#"<state id="{name}"><transition event="{name}" target="{next}"/>"#);
        states += &format!(r#"<transition event="{next}">{action}</transition></state>"#);
    }
    states += r#"<state id="*/\"/><state id="\u000a??/"/>"#;
    let instances = ["class", "Npc", "modules", "é x", "e x", "1", "slots", "Start", "_"];
    let mut project = Builder::new();
    for name in instances {
        project = project.with(name, in_dialect("ecmascript", &states));
    }
    let subjects = ["time", "Sheaf"].map(|name| TestCase::at_random(name, project.0.clone(), 2, 200));
    assert!(agree(&subjects) > 600);
}

#[test]
fn deep_charts_exit_and_enter_as_in_the_simulator() {
    let subject = |seed| {
        let project = Builder::new().with("A", Parts::states(&deep::states(seed))).0;
        TestCase::at_random(&format!("deep{seed}"), project, 3, 100)
    };
    assert!(agree(&Vec::from_iter((0..24).map(subject))) > 3000);
}

#[test]
fn each_kind_of_runaway_stops_where_it_does_in_the_simulator() {
    let states = r#"<state id="a"><transition event="echo"><scai:aiEvent name="echo"/></transition>
        <transition event="spin"><raise event="spin"/></transition>
        <transition event="storm"><send event="storm" delayexpr="0"/></transition>
        <transition event="pile">
            <send event="pile" delay="1ms"/><send event="pile" delay="1ms"/></transition></state>"#;
    let scripts =
        ["echo", "spin", "storm", "pile"].map(|event| format!("0 0 - name 0 {event} wait 1000 - name 0 echo")).to_vec();
    let project = Builder::new().with("A", Parts::states(states)).0;
    assert!(agree(&[TestCase { name: "runaways".to_owned(), project, scripts, is_frugal: false }]) > 1255);
}
