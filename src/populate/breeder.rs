//! Draws members until each passes. What members share is worked out once.

use std::collections::HashMap;
use std::sync::Arc;

use rand::RngExt;

use super::chance::Chance;
use super::compose::compose;
use super::formula::Term;
use super::judge::{Attempt, Examined, Failure, Original, dropped, examine, require_no_errors};
use super::rules::Site;
use super::site_name::SiteName;
use super::validate::Plan;
use super::{Change, Draw, Member, Population, Recipe, Report, Stock, Structure, Variant};
use crate::expr::Value;
use crate::playground::Design;
use crate::project::{Program, Project, link};
use crate::text::{Result, refuse};

const MAX_ATTEMPTS: usize = 50;

/// The variants, and the sites of the rules that have been applied so far.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Stage {
    variants: Vec<String>,
    sites: Vec<SiteName>,
}

/// A variant's change that applies a rule.
struct RuleUse<'a> {
    change: &'a Change,
    rule: &'a str,
    /// Goes into the seeds of its draws.
    subject: String,
}

/// It serves recipes that differ only in their chances, ranges, seed and count.
pub struct Breeder<'a> {
    pub(super) stock: &'a Stock,
    original: Original,
    projects: HashMap<Stage, Attempt<Arc<Project>>>,
    /// The matches of the next rule, in the order of a seed.
    sites: HashMap<(Stage, u64), Arc<[Site]>>,
    /// The first member of each structure that has passed.
    structures: HashMap<Stage, Examined>,
    /// Where a verdict rests on parameters: by the values of those that the charts read.
    verdicts: HashMap<(Stage, Vec<Value>), Attempt<()>>,
}

fn is_drawn(variant: &Variant, recipe: &Recipe, chance: Chance) -> bool {
    if variant.one_of.is_empty() {
        return chance.about("variant", &variant.name).random::<f64>() < variant.chance;
    }
    // The variants that exclude one another share one draw, of which each has its own stretch.
    let earlier = recipe.variants.iter().take_while(|other| other.name != variant.name);
    let start: f64 = earlier.filter(|other| other.one_of == variant.one_of).map(|other| other.chance).sum();
    let drawn = chance.about("one of", &variant.one_of).random::<f64>();
    (start..start + variant.chance).contains(&drawn)
}

fn variants_of<'a>(recipe: &'a Recipe, chance: Chance, pinned: Option<&Draw>) -> Attempt<Vec<&'a Variant>> {
    let Some(draw) = pinned else {
        return Ok(recipe.variants.iter().filter(|variant| is_drawn(variant, recipe, chance)).collect());
    };
    for name in &draw.variants {
        if !recipe.variants.iter().any(|variant| variant.name == *name) {
            return Err(Failure::Dropped(format!("The recipe has no variant `{name}`.")));
        }
    }
    Ok(recipe.variants.iter().filter(|variant| draw.variants.contains(&variant.name)).collect())
}

fn require_constraints(plan: &Plan, stage: &Stage, project: &Project) -> Attempt<()> {
    let is_present = |term: &Term| match term {
        Term::Name(name) => Ok(Value::Boolean(stage.variants.contains(name) || project.position(name).is_ok())),
        Term::Count(_) => Ok(Value::Boolean(false)),
    };
    for constraint in &plan.constraints {
        if constraint.number(&is_present)? == 0.0 {
            return Err(Failure::Dropped(format!("It breaks the constraint `{}`.", constraint.text)));
        }
    }
    Ok(())
}

impl<'a> Breeder<'a> {
    pub fn new(stock: &'a Stock) -> Self {
        Self {
            stock,
            original: Original::of(stock),
            projects: HashMap::new(),
            sites: HashMap::new(),
            structures: HashMap::new(),
            verdicts: HashMap::new(),
        }
    }

    pub fn breed(&mut self, recipe: &Recipe, report: Report) -> Result<Population> {
        let plan = Plan::new(self.stock, recipe)?;
        let mut population = Population::default();
        for number in 1..=recipe.count {
            let report = &|_| report((number - 1) as f32 / recipe.count as f32);
            for attempt in 1.. {
                if !report(0.0) {
                    refuse!("Breeding was cancelled.");
                }
                let chance = Chance { seed: recipe.seed, member: number, attempt };
                let reason = match self.attempt(&plan, chance, report) {
                    Ok(member) => {
                        population.members.push(member);
                        break;
                    }
                    Err(Failure::Fatal(error)) => return Err(error),
                    Err(Failure::Dropped(reason)) => reason,
                };
                if recipe.pinned.contains_key(&number) {
                    refuse!("The pinned member {number} no longer passes, so unpin it or fix this: {reason}");
                }
                if attempt == MAX_ATTEMPTS {
                    refuse!(
                        "Member {number} was tried {MAX_ATTEMPTS} times, and rejected each time. \
                         The last reason: {reason}"
                    );
                }
                *population.dropped.entry(reason).or_default() += 1;
            }
        }
        Ok(population)
    }

    fn attempt(&mut self, plan: &Plan, chance: Chance, report: Report) -> Attempt<Member> {
        let recipe = &plan.recipe;
        let stock = self.stock;
        let pinned = recipe.pinned.get(&chance.member);
        let variants = variants_of(recipe, chance, pinned)?;
        let (stage, project) = self.shape(recipe, &variants, chance, pinned)?;
        require_constraints(plan, &stage, &project)?;
        let values = match pinned {
            Some(draw) => draw.values.clone(),
            None => plan.ranges.draw(&project, &stock.game, &variants, chance)?,
        };
        let draw = Draw { variants: stage.variants.clone(), sites: stage.sites.clone(), values };
        let own_project = draw.applied_to(&project);
        let program = link(&own_project, &stock.game);
        require_no_errors(&program)?;
        let structure = self.verified(stage, project, own_project, program, report)?;
        let name = format!("{}-{}", stock.name, chance.member);
        let member = Member { number: chance.member, name, draw, structure };
        if pinned.is_none()
            && let Some(fitness) = &plan.fitness
        {
            let seed = chance.about("trial", "").random::<u64>();
            if !stock.is_fit(&member, recipe, fitness, seed, report)? {
                return Err(Failure::Dropped(format!("It falls short of the fitness `{}`.", fitness.text)));
            }
        }
        Ok(member)
    }

    /// `project` is that of the structure, and `own_project` has the member's parameters too.
    fn verified(
        &mut self,
        stage: Stage,
        project: Arc<Project>,
        own_project: Project,
        program: Program,
        report: Report,
    ) -> Attempt<Arc<Structure>> {
        if let Some(Examined { structure, is_general: true }) = self.structures.get(&stage) {
            return structure.clone();
        }
        let design = Design::of(program).map_err(dropped)?;
        let key = (stage.clone(), design.machine.parameters.iter().map(|(_, value)| value.clone()).collect());
        if !self.verdicts.contains_key(&key) {
            let examined = examine(self.stock, &self.original, project, own_project, design, report);
            self.verdicts.insert(key.clone(), examined.structure.clone().map(drop));
            if examined.structure.is_ok() {
                self.structures.entry(stage.clone()).or_insert(examined);
            }
        }
        self.verdicts[&key].clone()?;
        self.structures[&stage].structure.clone()
    }

    /// The project with the variants' modules, and then their rules.
    fn shape(
        &mut self,
        recipe: &Recipe,
        variants: &[&Variant],
        chance: Chance,
        pinned: Option<&Draw>,
    ) -> Attempt<(Stage, Arc<Project>)> {
        let stock = self.stock;
        let names = variants.iter().map(|variant| variant.name.clone()).collect();
        let mut stage = Stage { variants: names, sites: Vec::new() };
        let changes = variants.iter().flat_map(|variant| &variant.changes);
        let mut project = self.project_at(&stage, || compose(stock, changes).map_err(dropped))?;
        for variant in variants {
            for (index, change) in variant.changes.iter().enumerate() {
                let Change::Rule { rule, matches, .. } = change else { continue };
                let rule_use = RuleUse { change, rule, subject: format!("{} {index}", variant.name) };
                let sites = self.shuffled_sites(recipe, &rule_use, &stage, &project, chance.seed)?;
                let site = match pinned {
                    Some(draw) => {
                        let wanted = draw.sites.get(stage.sites.len());
                        wanted.and_then(|wanted| sites.iter().find(|site| site.name.is_stored_like(wanted)))
                    }
                    None => {
                        let share = chance.about("site", &rule_use.subject).random::<f64>();
                        let choices = sites.len().min(*matches);
                        sites.get((share * choices as f64) as usize)
                    }
                };
                let Some(site) = site else {
                    return Err(Failure::Dropped(format!("The rule `{rule}` of `{}` has no match.", variant.name)));
                };
                stage.sites.push(site.name.clone());
                project = self.project_at(&stage, || recipe.rule(rule)?.applied_at(site, &project).map_err(dropped))?;
            }
        }
        Ok((stage, project))
    }

    /// Only the first member to come to a stage has its project built.
    fn project_at(&mut self, stage: &Stage, build: impl FnOnce() -> Attempt<Project>) -> Attempt<Arc<Project>> {
        self.projects.entry(stage.clone()).or_insert_with(|| build().map(Arc::new)).clone()
    }

    /// In an order that the whole population shares.
    fn shuffled_sites(
        &mut self,
        recipe: &Recipe,
        rule_use: &RuleUse,
        stage: &Stage,
        project: &Project,
        seed: u64,
    ) -> Result<Arc<[Site]>> {
        let key = (stage.clone(), seed);
        if let Some(sites) = self.sites.get(&key) {
            return Ok(sites.clone());
        }
        let chance = Chance { seed, member: 0, attempt: 0 };
        let mut sites = recipe.rule(rule_use.rule)?.sites(rule_use.change, project, &self.stock.game);
        sites.sort_by_cached_key(|site| {
            let seed_text = site.name.seed_text(&project.instances[site.position].settings.id);
            chance.about(&rule_use.subject, &seed_text).random::<u64>()
        });
        let sites = Arc::<[Site]>::from(sites);
        self.sites.insert(key, sites.clone());
        Ok(sites)
    }
}
