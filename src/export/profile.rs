//! The forms that a project can be exported in.

use std::collections::BTreeSet;

use include_dir::include_dir;

use super::templates::{MANIFEST_FILE, Templates};
use super::{Bundle, ChartDialect, classes, require_no_errors, role_bundle};
use crate::compile::{self, Compilation, Crowd, TARGETS, Target};
use crate::engine::Machine;
use crate::module::{Game, Packaging};
use crate::project::{InstanceId, Program, Project, link_masked};
use crate::text::{Blob, Diagnostic, Files, IdVec, Result, embedded_files, files_under};
use crate::verify::{Spec, promela};

const UNITY_PACKAGE: &str = "unity-package";

/// The name of each profile that comes with Sheaf, and what it is.
pub fn built_in_profiles() -> Vec<(&'static str, &'static str)> {
    let mut profiles = vec![("mammoth", "a Mammoth bundle"), ("scxml", "an SCXML bundle")];
    profiles.extend(TARGETS.map(|target| (target.classes.name(), target.classes.label())));
    profiles.push((UNITY_PACKAGE, "a package for Unity"));
    profiles.push(("promela", "Promela, for Spin"));
    profiles
}

#[derive(Clone, Debug)]
pub enum Profile {
    Mammoth,
    Scxml,
    Promela,
    Templates(Templates),
}

#[derive(Clone, Debug, Default)]
pub struct Export {
    pub files: Files,
    /// The paths among them that are the programmer's once they are there.
    pub skeletons: BTreeSet<String>,
    /// The folder of the files that all projects share.
    pub runtime_folder: Option<&'static str>,
    /// What Mammoth will do differently in these charts.
    pub warnings: Vec<String>,
}

/// What is exported.
pub struct Npc<'a> {
    pub name: &'a str,
    pub project: &'a Project,
    pub program: &'a Program,
    /// All that it has saved.
    pub specs: Vec<(String, Result<Spec>)>,
}

impl Profile {
    pub fn built_in(name: &str) -> Option<Self> {
        match name {
            "mammoth" => Some(Self::Mammoth),
            "scxml" => Some(Self::Scxml),
            "promela" => Some(Self::Promela),
            UNITY_PACKAGE => Some(Self::Templates(built_in_templates(name)?.on_top_of(built_in_templates("csharp")?))),
            _ => built_in_templates(name).map(Self::Templates),
        }
    }

    /// The project as this profile sees it: with the classes in its language, where a module has several.
    pub fn program(&self, project: &Project, game: &Game, mask: Option<&str>) -> Program {
        let own = self.target().map(|target| target.classes);
        let game = Game { language: own.or(game.language), packaging: self.packaging(), ..game.clone() };
        link_masked(project, &game, mask)
    }

    fn packaging(&self) -> Packaging {
        if self.needs_machine() { Packaging::Generated } else { Packaging::Bundle }
    }

    fn target(&self) -> Option<&'static Target> {
        if let Self::Templates(templates) = self { templates.manifest.target } else { None }
    }

    /// For a studio's own profile, its folder.
    pub fn name(&self) -> &str {
        match self {
            Self::Mammoth => "mammoth",
            Self::Scxml => "scxml",
            Self::Promela => "promela",
            Self::Templates(templates) => &templates.folder,
        }
    }

    fn built_in_label(&self) -> Option<&'static str> {
        built_in_profiles().into_iter().find(|(name, _)| *name == self.name()).map(|(_, label)| label)
    }

    pub fn label(&self) -> String {
        match self.built_in_label() {
            Some(label) => label.to_owned(),
            None => format!("the profile `{}` has it", self.name()),
        }
    }

    /// A bundle holds the charts themselves, and every other profile starts from the machine.
    pub fn needs_machine(&self) -> bool {
        self.chart_dialect().is_none()
    }

    pub(super) fn chart_dialect(&self) -> Option<ChartDialect> {
        match self {
            Self::Mammoth => Some(ChartDialect::Commons),
            Self::Scxml => Some(ChartDialect::Unchanged),
            Self::Promela | Self::Templates(_) => None,
        }
    }

    /// Each reason why the project cannot be compiled, with the instance that is to blame.
    pub fn refusals(&self, npc: &Npc, machine: &Machine) -> Vec<(Option<InstanceId>, Diagnostic)> {
        let target = self.target();
        if target.is_none() {
            return Vec::new();
        }
        let Npc { name, project, program, .. } = *npc;
        match classes::add_sources(program, &mut Bundle::default()) {
            Ok(classes) => {
                let compilation = Compilation { name, project, program, target, classes: &classes, crowd: None };
                compile::refusals(&compilation, machine)
            }
            Err(error) => vec![(None, error)],
        }
    }

    /// Fails where export would for a reason that [`Self::refusals`] does not give. It skips the work that cannot fail.
    pub fn trial_export(&self, npc: &Npc) -> Result<()> {
        match self {
            Self::Mammoth | Self::Scxml => role_bundle(npc.name, npc.program, ChartDialect::Unchanged).map(drop),
            Self::Templates(templates) if self.built_in_label().is_none() => {
                from_templates(templates, npc, None).map(drop)
            }
            Self::Templates(_) | Self::Promela => Ok(()),
        }
    }

    /// A project with errors has no files.
    pub fn export(&self, npc: Npc) -> Result<Export> {
        require_no_errors(npc.name, npc.program)?;
        match self {
            Self::Templates(templates) => from_templates(templates, &npc, None),
            Self::Mammoth => role_bundle(npc.name, npc.program, ChartDialect::Commons),
            Self::Scxml => role_bundle(npc.name, npc.program, ChartDialect::Unchanged),
            Self::Promela => promela_model(npc),
        }
    }
}

fn built_in_templates(name: &str) -> Option<Templates> {
    let profiles = embedded_files(&include_dir!("$CARGO_MANIFEST_DIR/assets/profiles"));
    let files = files_under(&profiles, name);
    let options = ron::Options::default().with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME);
    let manifest = options.from_bytes(files.get(MANIFEST_FILE)?).expect("the built-in manifests are tested");
    Some(Templates { manifest, files, folder: name.to_owned() })
}

/// With the specifications that are for the program's mask.
fn promela_model(npc: Npc) -> Result<Export> {
    let mut specs = Vec::new();
    for (name, spec) in npc.specs {
        let spec = spec?;
        if spec.mask == npc.program.mask {
            specs.push((name, spec));
        }
    }
    let model = Blob::new(promela(npc.name, npc.program, &specs)?);
    Ok(Export { files: [(format!("{}.pml", npc.name), model)].into(), ..Export::default() })
}

pub(super) fn from_templates(templates: &Templates, npc: &Npc, crowd: Option<&Crowd>) -> Result<Export> {
    let Npc { name, project, program, .. } = *npc;
    let target = templates.manifest.target;
    let mut bundle = Bundle::default();
    let mut classes = IdVec::new();
    if let Some(target) = target {
        classes = classes::add_sources(program, &mut bundle)?;
        let runtimes = embedded_files(&include_dir!("$CARGO_MANIFEST_DIR/assets/runtime"));
        for (file, blob) in files_under(&runtimes, target.classes.name()) {
            bundle.add(format!("{}/{file}", target.runtime_folder), blob)?;
        }
    }
    let context = compile::context(&Compilation { name, project, program, target, classes: &classes, crowd })?;
    let mut skeletons = BTreeSet::new();
    for file in templates.render(&context)? {
        if file.is_skeleton {
            skeletons.insert(file.path.clone());
        }
        bundle.add(file.path, file.blob)?;
    }
    let runtime_folder = target.map(|target| target.runtime_folder);
    Ok(Export { skeletons, runtime_folder, ..bundle.into() })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::module::{GameChoices, Games};

    #[test]
    fn a_program_is_packaged_as_its_profile_says_and_a_game_as_its_setting_does() {
        for (name, _) in built_in_profiles() {
            let is_bundle = name == "mammoth" || name == "scxml";
            let profile = Profile::built_in(name).unwrap();
            let mut games = Games::default();
            for game in ["mammoth", "unity"] {
                let program = profile.program(&Project::default(), &games.get(game), None);
                assert_eq!(program.game.takes_bundle(), is_bundle, "{name} for {game}");
                assert_eq!(program.game.profile, None);
            }
            let choices = GameChoices { profile: Some(name.to_uppercase()), ..GameChoices::default() };
            games.describe("unity", &choices).unwrap();
            assert_eq!(games.get("unity").takes_bundle(), is_bundle, "{name}");
        }
    }
}
