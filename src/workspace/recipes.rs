//! A project's recipes, and what each needs of the workspace.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use ron::ser::PrettyConfig;

use super::{Changes, DocumentKind, Workspace, disk, format};
use crate::module::Module;
use crate::playground::Design;
use crate::populate::{Recipe, Stock};
use crate::text::Result;
use crate::verify::Spec;

pub fn read(workspace: &Workspace, project: &str, name: &str) -> Result<Recipe> {
    DocumentKind::Recipe.read(workspace, project, name)
}

pub fn read_file(path: &Path) -> Result<Recipe> {
    format::read(&path.display().to_string(), &disk::read(path)?)
}

/// `old_name` is that of the file whose line ends and comments are kept if nothing has changed.
pub fn put(changes: &mut Changes, project: &str, name: &str, old_name: &str, recipe: &Recipe) {
    let old_path = DocumentKind::Recipe.path(project, old_name);
    let blob = format::write_in(&PrettyConfig::new().depth_limit(4).into(), recipe, changes.stored(&old_path).as_ref());
    changes.put(old_path, None);
    changes.put(DocumentKind::Recipe.path(project, name), Some(blob));
}

pub fn stock(workspace: &Workspace, name: &str, recipe: &Recipe) -> Result<Stock> {
    let project = workspace.project(name)?;
    Ok(Stock {
        name: name.to_owned(),
        game: workspace.intact_games()?.get(&project.game),
        project,
        modules: modules_for(workspace, recipe)?,
        specs: specs_for(workspace, name, recipe)?,
        others: others_for(workspace, recipe)?,
    })
}

fn modules_for(workspace: &Workspace, recipe: &Recipe) -> Result<BTreeMap<String, Arc<Module>>> {
    let mut modules = BTreeMap::new();
    for change in recipe.changes() {
        if let Some(name) = change.module()
            && !name.is_empty()
        {
            modules.insert(name.to_owned(), workspace.module(name)?);
        }
    }
    Ok(modules)
}

fn specs_for(workspace: &Workspace, project: &str, recipe: &Recipe) -> Result<Vec<(String, Spec)>> {
    let stored = DocumentKind::Spec.read_all::<Spec>(workspace, project);
    let mut specs = Vec::new();
    for wanted in &recipe.specs {
        let Some((_, spec)) = stored.iter().find(|(name, _)| name == wanted) else {
            return Err(DocumentKind::Spec.unknown(workspace, project, wanted));
        };
        specs.push((wanted.clone(), spec.clone()?));
    }
    for (name, spec) in super::specs::readable(workspace, project) {
        if spec.claim.is_assumption() && !recipe.specs.contains(&name) {
            specs.push((name, spec));
        }
    }
    Ok(specs)
}

fn others_for(workspace: &Workspace, recipe: &Recipe) -> Result<Vec<Arc<Design>>> {
    let mut designs = Vec::new();
    for other in &recipe.others {
        let project = workspace.project(&other.project)?;
        designs.push(Arc::new(Design::of(workspace.link(&project))?));
    }
    Ok(designs)
}
