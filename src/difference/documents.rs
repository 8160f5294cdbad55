//! Which of a project's scenarios, specs and recipes differ. One that only follows a rename is not worth a line.

use std::collections::HashSet;

use super::{Section, modules};
use crate::analysis::Checked;
use crate::populate::Recipe;
use crate::simulate::{Names, Renaming, Scenario};
use crate::verify::{Spec, renamed_cue};
use crate::workspace::{DocumentKind, Unit, Workspace};

type Version<'a> = (&'a Workspace, &'a Checked);

pub fn compare(section: &mut Section, (old, before): Version, (new, after): Version) {
    let renaming = Renaming::between(&Names::of(&before.program), &Names::of(&after.program));
    let for_recipes = renaming.unflattened(&before.project, &after.project);
    let documents = Documents { old, new, project: &after.name };
    let mut unchanged = documents.that_follow(DocumentKind::Spec, |spec: &mut Spec| *spec = spec.after(&renaming));
    unchanged.extend(documents.that_follow(DocumentKind::Scenario, |scenario: &mut Scenario| {
        scenario.steps = scenario.steps.iter().map(|cue| renamed_cue(cue, &renaming)).collect();
    }));
    unchanged.extend(documents.that_follow(DocumentKind::Recipe, |recipe: &mut Recipe| {
        recipe.follow(&for_recipes, |module| new.module(module).ok());
    }));
    let is_wanted =
        |path: &str| DocumentKind::ALL.iter().any(|kind| path.starts_with(&kind.folder())) && !unchanged.contains(path);
    let unit = Unit::Project(after.name.clone());
    if let Some(old_files) = old.files(&unit)
        && let Some(new_files) = new.files(&unit)
    {
        modules::compare_files(section, "", old_files, new_files, is_wanted);
    }
}

struct Documents<'a> {
    old: &'a Workspace,
    new: &'a Workspace,
    project: &'a str,
}

impl Documents<'_> {
    /// The paths of those that are now just what `follow` makes of them.
    fn that_follow<T>(&self, kind: DocumentKind, follow: impl Fn(&mut T)) -> HashSet<String>
    where
        T: serde::de::DeserializeOwned + PartialEq,
    {
        let present = kind.read_all::<T>(self.new, self.project);
        let mut paths = HashSet::new();
        for (name, document) in kind.read_all::<T>(self.old, self.project) {
            let Ok(mut document) = document else { continue };
            follow(&mut document);
            if present.iter().any(|(other, now)| *other == name && now.as_ref().is_ok_and(|now| *now == document)) {
                paths.insert(format!("{}/{name}.ron", kind.folder()));
            }
        }
        paths
    }
}
