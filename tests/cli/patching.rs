//! A player's save, restored after the project has been patched.

use std::collections::{BTreeMap, BTreeSet};

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::sandbox::{Sandbox, chart};
use crate::scripted::{LANGUAGES, build, play};

/// Every language must write the same saves and print the same. Returns what is printed after the patch.
fn across_a_patch(
    sandbox: &Sandbox,
    projects: [&[String]; 2],
    scripts: [&str; 2],
    patch: impl FnOnce(),
) -> [String; 2] {
    let saves = || Vec::from_iter(sandbox.files().into_iter().filter(|(path, _)| path.ends_with(".slot")));
    let in_each = |version: &str, projects: &[String], script: &str| {
        let [first, others @ ..] = LANGUAGES.map(|language| {
            build(sandbox, version, language, projects);
            (play(sandbox, version, language, script), saves())
        });
        for other in others {
            assert_eq!(other.0, first.0);
            assert!(other.1 == first.1, "the saves differ");
        }
        first.0
    };
    let before = in_each("old", projects[0], scripts[0]);
    patch();
    [before, in_each("new", projects[1], scripts[1])]
}

const GUARD: &str = r#"<datamodel><data id="arrows" scai:type="0..9" expr="3"/><data id="mood" expr="'calm'"/>
    <data id="spare" expr="1"/><data id="rank" expr="8"/></datamodel>
    <parallel id="alive">
      <state id="duty">
        <state id="work"><history id="last" type="deep"><transition target="gate"/></history>
          <state id="gate"><transition event="climb" target="top"><script>arrows--</script></transition></state>
          <state id="tower"><state id="stairs"/><state id="top"/></state>
          <transition event="stun" target="dazed"/></state>
        <state id="dazed"><onentry><send id="t" event="recover" delay="3s"/></onentry>
          <onexit><cancel sendid="t"/><log label="woke"/></onexit><transition event="recover" target="last"/></state>
      </state>
      <state id="voice"><state id="quiet"><transition event="stun" target="loud"/></state><state id="loud"/></state>
      <transition event="tell"><log label="arrows" expr="arrows"/></transition>
    </parallel>"#;

#[test]
fn a_save_keeps_what_still_exists_starts_the_rest_and_says_what_changed() {
    let sandbox = Sandbox::new();
    sandbox.write("Guard.scxml", chart(GUARD));
    sandbox.write("Dog.scxml", chart(r#"<state id="sits"><onentry><log label="sits"/></onentry></state>"#));
    sandbox.ok("import Guard.scxml --game-event climb --game-event stun --game-event tell; import Dog.scxml");
    sandbox.ok("new a; add a Guard; add a Dog --as Cat; new c; add c Dog");
    let saving = "a save early.slot\na start -\na send climb\na send stun\na tick 1\na save a.slot\n\
        a damage 300\na show old\n";
    let loading = "c load a.slot\nb load a.slot\nb show loaded\nb send tell\nb tick 1.9\nb show early\nb tick 0.1\n\
        b show later\nb tick 3\nb show last\nb send stun\nb stop -\nb save late.slot\nb restart -\nb show again\n";
    let patch = || {
        let edits = [
            "rename-state dazed reeling",
            "add-state dazed --parent duty",
            "rename-variable arrows shafts",
            "delete-variable spare",
            "set-variable rank --type 0..3 --value 2",
            "add-variable gold 7",
            "delete-state top",
            "add-state scared --parent voice",
            "add-transition loud scared --after 4s",
            "add-state legs --parent alive",
            "add-action legs assign shafts=shafts+gold",
        ];
        for edit in edits {
            sandbox.ok(&format!("chart Guard --in a {edit}"));
        }
        sandbox.ok("rename a Guard recover get_up; instance a Guard --rename Sentry");
        sandbox.ok("instance a Cat --remove; add a Dog; project a --rename b");
    };
    let names = |all: [&str; 2]| all.map(str::to_owned);
    let [before, after] = across_a_patch(&sandbox, [&names(["a", "c"]), &names(["b", "c"])], [saving, loading], patch);
    assert_eq!(before, "The NPC has not started.\nCat: sits\nold: Guard.dazed, Guard.loud, Cat.sits\n");
    let expected = [
        "This is a save of another project: a",
        "Dog: sits",
        "Sentry: the variable `spare` is gone.",
        "Cat is gone, or switched off.",
        "Sentry: the variable `rank` starts afresh.",
        "Sentry: the variable `gold` starts afresh.",
        "Dog starts afresh.",
        "loaded: Sentry.reeling, Sentry.loud, Sentry.legs, Dog.sits",
        "Sentry: arrows: 9",
        "early: Sentry.reeling, Sentry.loud, Sentry.legs, Dog.sits",
        "Sentry: woke",
        "later: Sentry.stairs, Sentry.loud, Sentry.legs, Dog.sits",
        "last: Sentry.stairs, Sentry.scared, Sentry.legs, Dog.sits",
        "Sentry: woke",
        "The NPC has stopped.",
        "Dog: sits",
        "again: Sentry.gate, Sentry.quiet, Sentry.legs, Dog.sits",
    ];
    assert_eq!(Vec::from_iter(after.lines()), expected);
}

#[test]
fn a_save_goes_through_grouping_and_what_a_patch_has_ended_or_made_follow_catches_up() {
    let sandbox = Sandbox::new();
    let body = r#"<datamodel><data id="health" expr="100" scai:publish="health"/></datamodel>
        <state id="idle"><transition event="go" target="busy"/></state><state id="busy"/>"#;
    let brain = r#"<datamodel><data id="count"/></datamodel>
        <parallel id="both"><state id="first"><final id="ended"/></state>
        <state id="second"><state id="working"/></state><transition event="done.state.both" target="free"/></parallel>
        <state id="free"><onentry><log expr="count"/></onentry></state><state id="dead"/>"#;
    sandbox.write("Body.scxml", chart(body));
    sandbox.write("Brain.scxml", chart(brain));
    sandbox.ok("import Body.scxml --game-event go; import Brain.scxml; new a; add a Body; add a Brain");
    let projects = ["a".to_owned()];
    let scripts = ["a start -\na send go\na save a.slot\n", "a load a.slot\na show loaded\n"];
    let [_, after] = across_a_patch(&sandbox, [&projects, &projects], scripts, || {
        for edit in [
            "delete-state second",
            "set-variable count --type number --value 7",
            "add-variable health 0 --follow health",
            "add-transition free dead --guard 'health <= 0'",
        ] {
            sandbox.ok(&format!("chart Brain --in a {edit}"));
        }
        sandbox.ok("group a All Body Brain --force");
    });
    assert!(after.starts_with("All_Brain: 7\n"), "{after}");
    assert!(after.ends_with("loaded: All_Body.busy, All_Brain.free\n"), "{after}");
}

#[test]
fn a_running_sub_chart_is_restored_through_renames_inside_it_that_come_from_the_library_together() {
    let sandbox = Sandbox::new();
    let search = r#"<datamodel><data id="rounds" expr="1"/><data id="spare" expr="2"/></datamodel>
        <state id="walking"><transition event="go" target="looking"><script>rounds = 5</script></transition></state>
        <state id="looking"><transition event="go" target="over"><log expr="rounds"/></transition></state>
        <final id="over"/>"#;
    let guard = r#"<state id="searching"><invoke id="search" src="Search.scxml" autoforward="true"/>
        <transition event="done.invoke.search" target="watching"/></state><state id="watching"/>"#;
    sandbox.write("Search.scxml", chart(search));
    sandbox.write("Guard.scxml", chart(guard));
    sandbox.ok("import Guard.scxml --game-event go; new a; add a Guard");
    let projects = ["a".to_owned()];
    let scripts = ["a start -\na send go\na save a.slot\n", "a load a.slot\na show loaded\na send go\na show later\n"];
    let [_, after] = across_a_patch(&sandbox, [&projects, &projects], scripts, || {
        for edit in ["rename-state looking peering", "rename-variable rounds laps", "delete-variable spare"] {
            sandbox.ok(&format!("chart Guard --sub-chart search {edit}"));
        }
        sandbox.ok("update a");
    });
    let expected = [
        "Guard: the variable `search.spare` is gone.",
        "loaded: Guard.searching, Guard.search.peering",
        "Guard: 5",
        "later: Guard.watching",
    ];
    assert_eq!(Vec::from_iter(after.lines()), expected);
}

#[test]
fn a_sub_chart_with_no_id_is_restored_after_its_state_is_renamed() {
    let sandbox = Sandbox::new();
    let guard = r#"<state id="searching"><invoke autoforward="true"><content><scxml>
        <datamodel><data id="rounds" expr="1"/></datamodel>
        <state id="walking"><transition event="go" target="looking"><assign location="rounds" expr="5"/></transition>
        </state><state id="looking"><transition event="go" target="over"><log expr="rounds"/></transition></state>
        <final id="over"/></scxml></content></invoke><invoke type="scai:activity" src="hum"/>
        <transition event="done.invoke" target="watching"/></state><state id="watching"/>"#;
    sandbox.write("Guard.scxml", chart(guard));
    sandbox.ok("import Guard.scxml --game-event go; new a; add a Guard");
    let projects = ["a".to_owned()];
    let saving = "a start -\na send go\na show saved\na save a.slot\n";
    let scripts = [saving, "a load a.slot\na show saved\na send go\na show later\n"];
    let [before, after] = across_a_patch(&sandbox, [&projects, &projects], scripts, || {
        sandbox.ok("chart Guard --in a rename-state searching hunting");
    });
    assert!(before.contains("Guard.searching.looking") && before.contains(".running"), "{before}");
    assert_eq!(after, before.replace("searching", "hunting") + "Guard: 5\nlater: Guard.watching\n");
}

/// The first release wrote `guard.slot` from this workspace, a second after `climb` and `stun`.
#[test]
fn a_save_from_the_first_release_is_restored() {
    let sandbox = Sandbox::bare().with_fixture("released-save");
    for language in LANGUAGES {
        build(&sandbox, "now", language, &["a".to_owned()]);
        let script = "a load guard.slot\na show loaded\na send tell\na tick 2\na show later\n";
        let expected = "loaded: Guard.dazed\nGuard: 2\nlater: Guard.top\n";
        assert_eq!(play(&sandbox, "now", language, script), expected, "{language}");
    }
}

/// A chart's states as the test knows them. Each keeps the number that it was made with.
struct Tree {
    dice: Xoshiro256PlusPlus,
    /// The name, the parent and whether it is parallel.
    states: BTreeMap<usize, (String, usize, bool)>,
    made: usize,
}

const TOP: usize = 0;

impl Tree {
    fn add(&mut self, parent: usize, is_parallel: bool) -> usize {
        self.made += 1;
        self.states.insert(self.made, (format!("s{}", self.made), parent, is_parallel));
        self.made
    }

    fn random_states(&mut self, parent: usize, depth: usize) -> String {
        let mut text = String::new();
        for _ in 0..self.dice.random_range(2..4) {
            let has_children = depth < 3 && self.dice.random_bool(0.55);
            let is_parallel = has_children && self.dice.random_bool(0.4);
            let state = self.add(parent, is_parallel);
            let tag = if is_parallel { "parallel" } else { "state" };
            let inside = if has_children { self.random_states(state, depth + 1) } else { String::new() };
            text += &format!("<{tag} id='s{state}'>{inside}</{tag}>");
        }
        text
    }

    fn ancestry(&self, state: usize) -> Vec<usize> {
        std::iter::successors(Some(state), |state| self.states.get(state).map(|(_, parent, _)| *parent)).collect()
    }

    fn any_state(&mut self) -> usize {
        *Vec::from_iter(self.states.keys().copied()).choose(&mut self.dice).unwrap()
    }

    /// The words of a `chart` command that does the same.
    fn random_edit(&mut self) -> String {
        let state = self.any_state();
        let name = self.states[&state].0.clone();
        let has_sibling = self.states.values().filter(|other| other.1 == self.states[&state].1).count() > 1;
        match self.dice.random_range(0..4) {
            0 if has_sibling => {
                let gone = Vec::from_iter(self.states.keys().copied().filter(|&it| self.ancestry(it).contains(&state)));
                self.states.retain(|other, _| !gone.contains(other));
                format!("delete-state {name}")
            }
            1 => format!("add-state s{} --parent {name}", self.add(state, false)),
            2 => {
                self.made += 1;
                self.states.get_mut(&state).unwrap().0 = format!("r{}", self.made);
                format!("rename-state {name} r{}", self.made)
            }
            _ => {
                let wrapper = self.add(self.states[&state].1, false);
                self.states.get_mut(&state).unwrap().1 = wrapper;
                format!("wrap-states s{wrapper} {name}")
            }
        }
    }

    /// From a line that `show` has printed.
    fn active(&self, line: &str) -> BTreeSet<usize> {
        let is_shown = |name: &str| line.split([',', ' ']).any(|word| word == format!("M.{name}"));
        let leaves = self.states.iter().filter(|(_, (name, ..))| is_shown(name));
        leaves.flat_map(|(&leaf, _)| self.ancestry(leaf)).collect()
    }

    /// Each active state has one active child, or all of them if it is parallel.
    fn is_legal(&self, active: &BTreeSet<usize>) -> bool {
        active.iter().all(|state| {
            let children = Vec::from_iter(self.states.iter().filter(|(_, (_, parent, _))| parent == state));
            let is_parallel = self.states.get(state).is_some_and(|(.., is_parallel)| *is_parallel);
            let wanted = if is_parallel { children.len() } else { children.len().min(1) };
            children.iter().filter(|(child, _)| active.contains(child)).count() == wanted
        })
    }
}

/// With a way into each state, and one out of them all and back by a history.
fn random_project(sandbox: &Sandbox, project: &str, seed: u64) -> Tree {
    let mut tree = Tree { dice: Xoshiro256PlusPlus::seed_from_u64(seed), states: BTreeMap::new(), made: TOP };
    let inside = tree.random_states(TOP, 1);
    let way_in = |state| format!("<transition event='to{state}' type='internal' target='s{state}'/>");
    let ways = String::from_iter(tree.states.keys().map(way_in));
    let states = format!(
        "<state id='top'><history id='h' type='deep'/>{inside}{ways}<transition event='out' target='away'/></state>
        <state id='away'><transition event='back' target='h'/></state>"
    );
    sandbox.write("M.scxml", chart(&states));
    sandbox.ok(&format!("import M.scxml --name {project}; new {project}; add {project} {project} --as M"));
    tree
}

#[test]
fn after_random_edits_each_state_that_is_left_is_restored_and_remembered() {
    const SAVES: usize = 4;
    let sandbox = Sandbox::new();
    let projects = Vec::from_iter((0..8).map(|number| format!("p{number}")));
    let mut trees = Vec::from_iter((0..).zip(&projects).map(|(seed, project)| random_project(&sandbox, project, seed)));
    let [mut saving, mut loading] = [String::new(), String::new()];
    for (p, tree) in projects.iter().zip(&mut trees) {
        saving += &format!("{p} start -\n");
        for n in 0..SAVES {
            saving += &format!("{p} send to{}\n{p} show {p}\n{p} save {p}-{n}.slot\n", tree.any_state());
            saving += &format!("{p} send out\n{p} save {p}-{n}-away.slot\n{p} send back\n");
            loading += &format!("{p} load {p}-{n}.slot\n{p} show {p}\n");
            loading += &format!("{p} load {p}-{n}-away.slot\n{p} send back\n{p} show {p}\n");
        }
    }
    let old_trees =
        Vec::from_iter(trees.iter().map(|it| Tree { states: it.states.clone(), dice: it.dice.clone(), ..*it }));
    let [before, after] = across_a_patch(&sandbox, [&projects, &projects], [&saving, &loading], || {
        for (project, tree) in projects.iter().zip(&mut trees) {
            for _ in 0..6 {
                sandbox.ok(&format!("chart M --in {project} {}", tree.random_edit()));
            }
        }
    });
    for ((project, old), new) in projects.iter().zip(&old_trees).zip(&trees) {
        let shown = |text: &str| Vec::from_iter(text.lines().filter(|it| it.starts_with(project)).map(str::to_owned));
        assert_eq!(shown(&after).len(), 2 * SAVES, "{after}");
        for (saved, restored) in shown(&before).iter().zip(shown(&after).chunks(2)) {
            let mut kept = old.active(saved);
            kept.retain(|state| new.states.contains_key(state));
            for line in restored {
                let active = new.active(line);
                assert!(active.contains(&TOP) && active.is_superset(&kept) && new.is_legal(&active), "{saved}\n{line}");
            }
        }
    }
    assert!(after.contains("is gone."), "{after}");
}
