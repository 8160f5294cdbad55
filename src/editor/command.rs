//! Every edit there is. The window and the command line both speak in these.

use std::path::{Path, PathBuf};

use super::command_parts::{Contested, Grouping, InstanceEdit, MaskEdit, Revision};
use super::module_ref::{ChartRef, ModuleRef};
use crate::chart;
use crate::class::Language;
use crate::module::{Choice, Draft, GameChoices, Positions};
use crate::playground::Level;
use crate::populate::Recipe;
use crate::project::Project;
use crate::simulate::Scenario;
use crate::text::{Blob, Result};
use crate::verify::Spec;
use crate::workspace::role::Role;
use crate::workspace::{DocumentKind, gather};

#[derive(Clone, Debug)]
pub enum Command {
    Import(Vec<Draft>),
    ImportRole {
        role: Role,
        game: String,
    },
    RenameModule {
        module: String,
        name: String,
    },
    DeleteModule(String),
    Choose {
        target: ModuleRef,
        choice: Choice,
    },
    /// Adds a class from its files' names and bytes.
    AddClass {
        target: ModuleRef,
        files: Vec<(String, Blob)>,
    },
    /// Links to a class in the game's own folder. It takes the place of one whose file has that name.
    LinkClass {
        target: ModuleRef,
        file: PathBuf,
    },
    /// Adds a class to fill in, modelled on the one that the module has.
    WriteClass {
        target: ModuleRef,
        language: Language,
    },
    RemoveClass {
        target: ModuleRef,
        class: usize,
    },
    /// `base` is the file that the designer began to edit. What has happened to it since is merged in.
    SaveFile {
        target: ModuleRef,
        path: String,
        base: Blob,
        edited: Blob,
    },
    NewProject {
        name: String,
        game: String,
    },
    RenameProject {
        project: String,
        name: String,
    },
    DuplicateProject {
        project: String,
        name: String,
    },
    DeleteProject(String),
    SetGame {
        project: String,
        game: String,
    },
    DescribeProject {
        project: String,
        text: String,
    },
    LimitDeliveries {
        project: String,
        limit: std::num::NonZeroU16,
    },
    /// With no name, the instance is named after the module. With no position, it comes last.
    Add {
        project: String,
        module: String,
        name: Option<String>,
        position: Option<usize>,
    },
    Edit {
        project: String,
        instance: String,
        edit: InstanceEdit,
    },
    /// Several edits that are one step, each with its instance's name.
    EditMany {
        project: String,
        label: String,
        edits: Vec<(String, InstanceEdit)>,
    },
    Group {
        project: String,
        grouping: Grouping,
    },
    Ungroup {
        project: String,
        instance: String,
    },
    /// `shape` is that of the outline whose indices the edit uses. `positions` is the drawing as it is to stay.
    EditChart {
        chart: ChartRef,
        shape: chart::Shape,
        edit: chart::Edit,
        positions: Option<Positions>,
    },
    /// Changes the drawing alone. The label is words that follow "Undo".
    Arrange {
        chart: ChartRef,
        label: &'static str,
        positions: Positions,
    },
    /// Brings these instances up to date with the library.
    Update {
        project: String,
        instances: Vec<String>,
        contested: Contested,
    },
    /// Brings every project up to date: all its instances, or those of one module.
    UpdateAll {
        module: Option<String>,
        contested: Contested,
    },
    /// As a change of its module, or with `new_name` as a new one.
    SaveToLibrary {
        project: String,
        instance: String,
        new_name: Option<String>,
    },
    /// Says that a project is as it should be after a merge.
    AcceptMerge(String),
    /// Stores every project in the current format.
    Upgrade,
    DescribeGame {
        name: String,
        choices: GameChoices,
    },
    /// With `replaces`, it takes the place of one of the same name.
    SaveScenario {
        project: String,
        name: String,
        scenario: Scenario,
        replaces: bool,
    },
    /// Each gets a free name that begins with this one.
    AddScenarios {
        project: String,
        name: String,
        scenarios: Vec<Scenario>,
    },
    /// It takes the place of the one called `replaced`.
    SaveSpec {
        project: String,
        name: String,
        spec: Spec,
        replaced: Option<String>,
    },
    /// It takes the place of the one called `replaced`.
    SaveRecipe {
        project: String,
        name: String,
        recipe: Box<Recipe>,
        replaced: Option<String>,
    },
    CopyRecipe {
        project: String,
        old: String,
        name: String,
        keeps_old: bool,
    },
    /// Works on the recipe as it is stored now, so that two edits in one frame both count.
    ReviseRecipe {
        project: String,
        name: String,
        revision: Revision,
    },
    /// With `old`, it is a copy of that level, or its new name.
    AddLevel {
        project: String,
        name: String,
        old: Option<String>,
        keeps_old: bool,
    },
    ReviseLevel {
        project: String,
        name: String,
        revision: Revision<Level>,
    },
    /// Makes a project of a population's member.
    Adopt {
        /// The project whose specs it gets.
        parent: String,
        name: String,
        member: Project,
    },
    /// Gives a module a Lua class: this file, or one to fill in.
    AddScript {
        target: ModuleRef,
        script: Option<Blob>,
    },
    DeleteDocument {
        kind: DocumentKind,
        project: String,
        name: String,
    },
    Mask {
        project: String,
        mask: String,
        edit: MaskEdit,
    },
    /// Brings back what the trash holds under this number.
    Restore(u32),
}

impl Command {
    /// Reads a class of any language, Lua too.
    pub fn add_class(target: ModuleRef, path: &Path) -> Result<Self> {
        Ok(match gather::script(path)? {
            Some(script) => Self::AddScript { target, script: Some(script) },
            None => Self::AddClass { target, files: gather::class_files(&[path])? },
        })
    }
}
