mod drawing;
mod pins;
mod rules;

use std::sync::Arc;

use super::*;
use crate::check::testing::{Npc, Parts};
use crate::module::{Choice, Games, Layer};
use crate::text::Result;
use crate::verify::Claim;

const SENSES: &str = "public class Senses { public double near = 1; public double far = 2; public int steps = 3;
    public String cry = \"eek\"; }";

fn sensor(event: &str) -> Parts {
    Parts::wired(event, "alarm").game_event(event)
}

fn stock_of(npc: Npc) -> Stock {
    let calm = Parts::states(r#"<state id="calm"><transition event="alarm"/></state><state id="scared"/>"#);
    let modules = [("Ears", sensor("on_heard")), ("Calm", calm.choose(Choice::Layer(Layer::Strategizer)))];
    Stock {
        name: "mouse".into(),
        game: Games::default().get(&npc.0.game),
        project: Arc::new(npc.0),
        modules: modules.into_iter().map(|(name, parts)| (name.to_owned(), Arc::new(parts.module()))).collect(),
        specs: Vec::new(),
        others: Vec::new(),
    }
}

fn mouse() -> Stock {
    let brain = r#"<state id="calm"><transition event="alarm" target="scared"/></state><state id="scared"/>"#;
    stock_of(
        Npc::new()
            .with("Eyes", sensor("on_seen").and_java(SENSES))
            .with("Nose", sensor("on_smelt"))
            .with("Brain", Parts::states(brain).choose(Choice::Layer(Layer::Strategizer))),
    )
}

/// From its fields in RON, with `'` for `"`.
fn recipe(fields: &str) -> Recipe {
    ron::from_str(&format!("({})", fields.replace('\'', "\""))).unwrap()
}

fn breed(stock: &Stock, fields: &str) -> Result<Population> {
    Breeder::new(stock).breed(&recipe(fields), &|_| true)
}

fn varied(parameter: &str, spread: &str) -> String {
    format!("(instance: 'Eyes', parameter: '{parameter}', spread: {spread}),")
}

fn variant(name: &str, chance: f64, change: &str) -> String {
    format!("(name: '{name}', chance: {chance:?}, changes: [{change}]),")
}

#[track_caller]
fn refused(fields: &str, cause: &str) {
    let message = breed(&mouse(), fields).expect_err(fields).message;
    assert!(message.contains(cause), "{message}");
}

fn without_senses() -> String {
    let blind = variant("blind", 0.5, "Remove(instance: 'Eyes')");
    let numb = variant("numb", 0.5, "Remove(instance: 'Nose')");
    format!("count: 200, variants: [{blind}{numb}]")
}

#[test]
fn a_member_that_breaks_a_constraint_is_drawn_again_a_bounded_number_of_times() {
    let population = breed(&mouse(), &format!("{}, constraints: ['Eyes or Nose']", without_senses())).unwrap();
    assert!(population.members.iter().all(|member| member.project().instances.len() >= 2));
    assert_eq!((population.members.len(), population.structures().0.len()), (200, 3));
    assert_eq!(Vec::from_iter(population.dropped.keys()), ["It breaks the constraint `Eyes or Nose`."]);
    refused("constraints: ['not Brain']", "tried 50 times, and rejected each time. The last reason: It breaks");
    refused("constraints: ['Eyes or Noze']", "Did you mean `Nose`");
}

#[test]
fn a_structure_that_violates_a_spec_is_dropped() {
    let mut stock = mouse();
    stock.specs.push(("fears".into(), Spec { claim: Claim::CanReach("Brain.scared".into()), ..Spec::default() }));
    let calm = variant("calm", 0.5, "Swap(instance: 'Brain', module: 'Calm')");
    let population = breed(&stock, &format!("variants: [{calm}]")).unwrap();
    assert!(population.members.iter().all(|member| member.draw.variants.is_empty()));
    assert_eq!(Vec::from_iter(population.dropped.keys()), ["It violates the spec `fears`."]);
    assert!(population.summary(&stock).contains("Each member meets 1 spec"));
}

#[test]
fn a_spec_that_rests_on_a_parameter_is_checked_for_each_member() {
    let states = r#"<state id="calm"><transition event="on_seen" cond="steps > 5" target="bolting"/></state>
        <state id="bolting"/>"#;
    let mut stock = stock_of(Npc::new().with("Eyes", Parts::states(states).game_event("on_seen").and_java(SENSES)));
    stock.specs.push(("steady".into(), Spec { claim: Claim::Never("Eyes.bolting".into()), ..Spec::default() }));
    let steps = varied("steps", "Uniform('3', '8')");
    let population = breed(&stock, &format!("count: 30, parameters: [{steps}]")).unwrap();
    let drawn = population.members.iter().map(|member| member.draw.values["Eyes"]["steps"].parse::<u8>().unwrap());
    assert_eq!(drawn.max(), Some(5));
    assert_eq!(Vec::from_iter(population.dropped.keys()), ["It violates the spec `steady`."]);
    assert_eq!(population.structures().0.len(), 1);
}

#[test]
fn a_member_with_an_error_is_dropped() {
    let mut stock = mouse();
    stock.modules.insert("Caller".into(), Arc::new(Parts::java(crate::check::testing::CALLER).module()));
    let caller = variant("caller", 0.5, "Add(module: 'Caller', instance: 'Caller')");
    let population = breed(&stock, &format!("variants: [{caller}]")).unwrap();
    assert!(population.members.iter().all(|member| member.draw.variants.is_empty()));
    assert!(population.dropped.keys().next().unwrap().starts_with("It has the error"));
}

#[test]
fn the_strategizer_is_never_removed() {
    refused(&format!("variants: [{}]", variant("v", 0.0, "Remove(instance: 'Brain')")), "never removed");
    refused(&format!("variants: [{}]", variant("v", 0.0, "Swap(instance: 'Brain', module: 'Ears')")), "only another");
}

#[test]
fn an_added_module_gets_its_renames_and_the_project_stays_as_it_was() {
    let changes = "Add(module: 'Ears', instance: 'Left'), Rename(instance: 'Left', old: 'on_heard', new: 'on_left')";
    let stock = mouse();
    let population = breed(&stock, &format!("count: 1, variants: [{}]", variant("v", 1.0, changes))).unwrap();
    assert_eq!(population.members[0].project().instances[3].settings.event_name("on_heard"), "on_left");
    assert_eq!(stock.project.instances.len(), 3);
}

#[test]
fn fitness_culls_the_members_that_do_badly_in_a_trial() {
    let chart = r#"<state id="a"><onentry><log expr="this.go()"/></onentry></state>"#;
    let script =
        "return { go = function(self) game.moveByPath(game.ahead(game.heading({x = 10, y = 10}), self.far)) end }";
    let class = "public class Legs { public double far = 1; public void go() {} }";
    let stock = stock_of(Npc::new().with("Eyes", Parts::states(chart).and_java(class).file("Legs.lua", script)));
    let fields = format!("count: 12, seconds: 5, parameters: [{}]", varied("far", "Choice([('0.5', 1), ('3', 1)])"));
    let long_walkers = |fields: &str| {
        let population = breed(&stock, fields).unwrap();
        population.members.iter().filter(|member| member.draw.values["Eyes"]["far"] == "3").count()
    };
    assert!(long_walkers(&fields) < 12);
    assert_eq!(long_walkers(&format!("{fields}, fitness: 'distance > 2'")), 12);

    let target = "target: Some((metric: 'distance', mean: 1.4, tolerance: 0.05, parameter: 'Eyes.far'))";
    let fields = format!("count: 12, seconds: 5, parameters: [{}], {target}", varied("far", "Uniform('0.9', '1.1')"));
    let steered = steer(&stock, &recipe(&fields), &|_| true).unwrap();
    assert!(steered.is_met && (steered.confirmed - 1.4).abs() < 0.2, "{}", steered.summary());
    assert!(!steer(&stock, &recipe(&fields.replace("1.4", "40")), &|_| true).unwrap().is_met);
}

#[test]
fn no_cell_of_the_csv_can_become_a_formula() {
    let cries = "Choice([('=1+1', 1), ('@x', 1), ('-a', 1), ('+a', 1), ('a;=b', 1), ('-2', 1), ('a, b', 1)])";
    let fields = format!("count: 99, parameters: [{}], variants: [{}]", varied("cry", cries), variant("=v", 1.0, ""));
    let csv = Table::new(&breed(&mouse(), &fields).unwrap(), &recipe(&fields), None).csv();
    let mut reader = csv::Reader::from_reader(&*csv);
    let rows = Vec::from_iter(reader.records().map(Result::unwrap));
    let column = |index| Vec::from_iter(std::collections::BTreeSet::from_iter(rows.iter().map(|row| &row[index])));
    assert_eq!(column(1), ["'=v"]);
    assert_eq!(column(2), ["'+a", "'-a", "'=1+1", "'@x", "-2", "a, b", "a;'=b"]);
}

#[test]
fn a_swap_finds_what_a_later_variant_adds_or_else_drops_the_draw() {
    let swap = variant("swap", 1.0, "Swap(instance: 'New', module: 'Calm')");
    let add = variant("add", 0.5, "Add(module: 'Ears', instance: 'New')");
    let stock = mouse();
    let population = breed(&stock, &format!("variants: [{swap}{add}]")).unwrap();
    for member in &population.members {
        assert!(Arc::ptr_eq(&member.project().instances[3].module, &stock.modules["Calm"]));
    }
    assert_eq!(Vec::from_iter(population.dropped.keys()), ["It has no New to swap for Calm."]);
}

#[test]
fn steering_goes_on_past_a_mix_that_cannot_be_bred() {
    let parameters = varied("near", "Uniform('1', '1.5')") + &varied("far", "Uniform('near', '2')");
    let target = "target: Some((metric: 'distance', mean: 5, parameter: 'Eyes.near'))";
    let steered =
        steer(&mouse(), &recipe(&format!("count: 3, seconds: 1, parameters: [{parameters}], {target}")), &|_| true);
    let lines = steered.unwrap().lines();
    assert!(
        lines.len() == 3 && lines[2].contains("× 2.00 cannot be bred. The range of `Eyes.far` is empty"),
        "{lines:?}"
    );
}

#[test]
fn a_variant_and_a_rule_take_their_new_names_along() {
    let named = |variant: &str, rule: &str| {
        recipe(&format!(
            "variants: [(name: '{variant}', chance: 1, changes: [Rule(rule: '{rule}', matches: 1)])],
            rules: [(name: '{rule}')], constraints: ['{variant}'],
            target: Some((variants: ['{variant}'])), pinned: {{1: (variants: ['{variant}'])}}"
        ))
    };
    let mut recipe = named("a", "b");
    recipe.rename_variant(0, "c").unwrap();
    recipe.rename_rule(0, "d").unwrap();
    assert_eq!(recipe, named("c", "d"));

    recipe.variants.push(Variant { name: "e".into(), ..Variant::default() });
    let before = recipe.clone();
    assert!(recipe.rename_variant(0, "e").is_err() && recipe.rename_variant(0, "").is_err());
    assert!(recipe.rename_rule(0, "add an action").is_err() && recipe == before);
}

#[test]
fn a_rename_of_an_event_that_no_member_has_is_a_mistake_in_the_recipe() {
    let typo = variant("typo", 0.5, "Rename(instance: 'Nose', old: 'alram', new: 'cry')");
    refused(&format!("variants: [{typo}]"), "Did you mean `alarm`");
}

#[test]
fn a_new_warning_is_told_and_a_new_runaway_is_dropped() {
    let mut stock = mouse();
    stock.modules.insert("Echo".into(), Arc::new(Parts::wired("alarm", "alarm").module()));
    let echo = variant("echo", 0.5, "Add(module: 'Echo', instance: 'Echo')");
    let typo = variant("typo", 1.0, "Rename(instance: 'Nose', old: 'alarm', new: 'alram')");
    let population = breed(&stock, &format!("count: 9, variants: [{echo}{typo}]")).unwrap();
    assert!(population.members.iter().all(|member| member.draw.variants == ["typo"]));
    assert!(population.dropped.keys().next().unwrap().contains("Echo sends `alarm`"), "{:?}", population.dropped);
    assert_eq!(population.warnings(), ["In 9 members, Nose: Nothing hears the output `alram`."]);
}

#[test]
fn the_table_shows_a_pinned_value_that_the_recipe_no_longer_varies() {
    let fields = "count: 2, pinned: {2: (values: {'Eyes': {'far': '7'}})}";
    let csv = Table::new(&breed(&mouse(), fields).unwrap(), &recipe(fields), None).csv();
    assert_eq!(String::from_utf8(csv).unwrap(), "member,variants,Eyes.far\nmouse-1,,\nmouse-2,,7\n");
}

#[test]
fn in_the_playground_a_mask_switches_off_and_its_value_wins_over_a_drawn_one() {
    let mut stock = mouse();
    let project = Arc::make_mut(&mut stock.project);
    project.masks.insert("timid".to_owned(), String::new());
    project.instances[0].settings.set(Some("timid"), "far", Some("50".to_owned()));
    project.instances[1].settings.off_in.insert("timid".to_owned());
    let fields = format!("count: 2, parameters: [{}]", varied("far", "Uniform('3', '4')"));
    let members = breed(&stock, &fields).unwrap().members;
    let masked = stock.masked_entrants(&members, &recipe(&fields), "timid").unwrap();
    let plain = stock.entrants(&members, &recipe(&fields)).unwrap();
    let far = ("far".to_owned(), crate::expr::Value::Number(50.0));
    for (entrants, is_masked) in [(masked, true), (plain, false)] {
        for entrant in entrants {
            assert_eq!(entrant.values.iter().any(|values| values.contains(&far)), is_masked);
            assert_eq!(entrant.design.program.instances.iter().any(|linked| linked.silenced.is_some()), is_masked);
        }
    }
}
