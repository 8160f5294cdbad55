//! `populate` and `recipe`.

use std::path::PathBuf;
use std::sync::Arc;

use clap::{ArgGroup, Args};

use super::apply::apply;
use super::output::{Status, show_table, tell, tell_error};
use super::progress::progress;
use super::{args, export};
use crate::editor::{Command, Editor, Revision};
use crate::export::{Export, Profile};
use crate::populate::{Breeder, DEFAULT_RECIPE, Member, Population, Recipe, Stock, Table, swap_candidates};
use crate::project::Project;
use crate::text::{Result, count, quoted_list, refuse};
use crate::workspace::{DocumentKind, ExportPlan, Workspace, read_profile, recipes};

/// What may be given in place of a recipe's own.
#[derive(Args)]
pub struct Size {
    /// How many members [default: the recipe's]
    #[arg(long, value_name = "N")]
    count: Option<usize>,
    /// [default: the recipe's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

#[derive(Args)]
pub struct Populate {
    #[arg(value_parser = args::name)]
    project: String,
    /// [default: the one called `default`, or the only one]
    #[arg(long, value_name = "NAME", value_parser = args::name)]
    recipe: Option<String>,
    #[command(flatten)]
    size: Size,
    /// The folder to write to
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
    /// mammoth, scxml, csharp, cpp, java, gdscript, or the folder of your own profile
    /// [default: the game's, or else mammoth]
    #[arg(long)]
    profile: Option<PathBuf>,
    /// Run a trial, and add each member's metrics to the CSV
    #[arg(long)]
    measure: bool,
    /// Replace files that the last export did not write
    #[arg(long)]
    force: bool,
}

#[derive(Args)]
#[command(group(ArgGroup::new("change").requires("name").args(["from", "rename", "delete", "pin", "unpin", "open"])))]
pub struct RecipeCommand {
    #[arg(value_parser = args::name)]
    project: String,
    /// The recipe to change [default: list them]
    #[arg(value_parser = args::name, requires = "change")]
    name: Option<String>,
    /// Save this file as a new recipe
    #[arg(long, value_name = "FILE")]
    from: Option<PathBuf>,
    #[arg(long, value_name = "NAME", value_parser = args::name)]
    rename: Option<String>,
    /// `restore` brings it back
    #[arg(long)]
    delete: bool,
    /// Keep the member of this number as it is, whatever the seed
    #[arg(long, value_name = "N")]
    pin: Option<usize>,
    #[arg(long, value_name = "N")]
    unpin: Option<usize>,
    /// Make a project of the member of this number
    #[arg(long, value_name = "N")]
    open: Option<usize>,
    /// The seed that --pin and --open draw the member with [default: the recipe's]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// List the library's modules that could be swapped in for this instance
    #[arg(long, value_name = "INSTANCE", conflicts_with = "name", value_parser = args::name)]
    swaps_for: Option<String>,
}

impl Size {
    /// A project with no recipe gives members that are all alike.
    pub fn load(&self, workspace: &Workspace, project: &str, name: Option<&str>) -> Result<(Recipe, Stock)> {
        workspace.project(project)?;
        let mut recipe = match name {
            Some(name) => recipes::read(workspace, project, name)?,
            None => default_recipe(workspace, project)?,
        };
        if let Some(count) = self.count {
            recipe.count = count;
        }
        if let Some(seed) = self.seed {
            recipe.seed = seed;
        }
        recipe.require_size()?;
        let stock = recipes::stock(workspace, project, &recipe)?;
        Ok((recipe, stock))
    }
}

fn default_recipe(workspace: &Workspace, project: &str) -> Result<Recipe> {
    match DocumentKind::Recipe.names(workspace, project).as_slice() {
        [] => {
            tell("The project has no recipe, so its members are all alike.");
            Ok(Recipe::default())
        }
        [only] => recipes::read(workspace, project, only),
        all if all.iter().any(|name| name == DEFAULT_RECIPE) => recipes::read(workspace, project, DEFAULT_RECIPE),
        all => refuse!("Say which recipe with --recipe: {}.", quoted_list(all)),
    }
}

/// A mistake in a recipe is one in the project, not in the command.
pub fn ok_or_tell<T>(result: Result<T>) -> Option<T> {
    if let Err(error) = &result {
        tell_error(error);
    }
    result.ok()
}

fn breed(stock: &Stock, recipe: &Recipe) -> Result<Population> {
    let population = progress("Breeding", |report| Breeder::new(stock).breed(recipe, report))?;
    for (reason, times) in &population.dropped {
        tell(&format!("Rejected {}: {reason}", count(*times, "candidate")));
    }
    for warning in population.warnings() {
        tell(&format!("warning: {warning}"));
    }
    Ok(population)
}

fn breed_for_export(stock: &Stock, recipe: &Recipe, profile: &Profile, measure: bool) -> Result<(Export, Population)> {
    let population = breed(stock, recipe)?;
    let mut trial = None;
    if measure {
        trial = Some(progress("Measuring", |report| stock.trial(&population, recipe, report))?);
    }
    let export = profile.export_population(stock, &population, &Table::new(&population, recipe, trial.as_ref()))?;
    Ok((export, population))
}

pub fn run(workspace: &Workspace, populate: &Populate) -> Result<Status> {
    let (recipe, stock) = populate.size.load(workspace, &populate.project, populate.recipe.as_deref())?;
    let profile = read_profile(&export::chosen_profile(workspace, &stock.game, populate.profile.as_ref()))?;
    let bred = breed_for_export(&stock, &recipe, &profile, populate.measure);
    let Some((export, population)) = ok_or_tell(bred) else { return Ok(Status::ProjectErrors) };
    let plan = ExportPlan::new(workspace, &populate.project, &export, &populate.out)?;
    export::write(&plan, populate.force, false)?;
    for warning in &export.warnings {
        tell(&format!("warning[not-for-mammoth]: {warning}"));
    }
    tell(&population.summary(&stock));
    Ok(Status::Fine)
}

fn list(workspace: &Workspace, command: &RecipeCommand) -> Result<()> {
    let project = workspace.project(&command.project)?;
    let rows = match &command.swaps_for {
        Some(instance) => swap_rows(workspace, &project, instance)?,
        None => recipe_rows(workspace, &command.project),
    };
    if rows.is_empty() {
        tell("There are none.");
    }
    show_table(&rows);
    Ok(())
}

fn swap_rows(workspace: &Workspace, project: &Project, instance: &str) -> Result<Vec<Vec<String>>> {
    let mut library = Vec::new();
    for name in workspace.module_names() {
        if let Ok(module) = workspace.module(name) {
            library.push((name.to_owned(), module));
        }
    }
    let instance = &project.instances[project.position(instance)?];
    let candidates = swap_candidates(instance, &library, &workspace.games().get(&project.game));
    Ok(candidates.into_iter().map(|candidate| vec![candidate.module.to_owned(), candidate.words()]).collect())
}

fn recipe_rows(workspace: &Workspace, project: &str) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    for (name, recipe) in DocumentKind::Recipe.read_all::<Recipe>(workspace, project) {
        match recipe {
            Ok(recipe) => rows.push(vec![name, recipe.description]),
            Err(error) => rows.push(vec![name, error.message]),
        }
    }
    rows
}

pub fn change(editor: &mut Editor, command: &RecipeCommand) -> Result<()> {
    let Some(name) = command.name.clone() else { return list(editor.workspace(), command) };
    let change = command.editor_command(editor.workspace(), name)?;
    apply(editor, &change)
}

impl RecipeCommand {
    fn editor_command(&self, workspace: &Workspace, name: String) -> Result<Command> {
        let project = self.project.clone();
        if self.delete {
            return Ok(Command::DeleteDocument { kind: DocumentKind::Recipe, project, name });
        }
        if let Some(file) = &self.from {
            let recipe = recipes::read_file(file)?.into();
            return Ok(Command::SaveRecipe { project, name, recipe, replaced: None });
        }
        if let Some(new) = self.rename.clone() {
            return Ok(Command::CopyRecipe { project, old: name, name: new, keeps_old: false });
        }
        if let Some(number) = self.open {
            let member = self.breed_member(workspace, &name, number)?;
            return Ok(Command::Adopt { parent: project, member: member.project(), name: member.name });
        }
        let revision = match (self.pin, self.unpin) {
            (Some(number), _) => self.pinning(workspace, &name, number)?,
            (None, Some(number)) => unpinning(number),
            (None, None) => unreachable!("a recipe's name requires a change"),
        };
        Ok(Command::ReviseRecipe { project, name, revision })
    }

    fn breed_member(&self, workspace: &Workspace, recipe: &str, number: usize) -> Result<Member> {
        let size = Size { count: Some(number), seed: self.seed };
        let (recipe, stock) = size.load(workspace, &self.project, Some(recipe))?;
        Ok(breed(&stock, &recipe)?.members.remove(number - 1))
    }

    /// Breeding takes a while, so the pin goes into the recipe as it is afterwards.
    fn pinning(&self, workspace: &Workspace, recipe: &str, number: usize) -> Result<Revision> {
        let members = recipes::read(workspace, &self.project, recipe)?.count;
        if number > members {
            refuse!("The recipe has {}, so there is no member {number} to pin.", count(members, "member"));
        }
        let draw = self.breed_member(workspace, recipe, number)?.draw;
        Ok(Revision(Arc::new(move |recipe| {
            recipe.pinned.insert(number, draw.clone());
            Ok(())
        })))
    }
}

fn unpinning(number: usize) -> Revision {
    Revision(Arc::new(move |recipe| match recipe.pinned.remove(&number) {
        Some(_) => Ok(()),
        None => refuse!("Member {number} is not pinned."),
    }))
}
