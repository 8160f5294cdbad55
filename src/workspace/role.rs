//! Reads a Mammoth role file, and finds the charts and classes of its tasks.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::gather::{self, language_of, slashed};
use super::{Workspace, batch, disk};
use crate::chart::xml::{self, Element};
use crate::module::{Choice, Definition, Draft, Module, ValueKind};
use crate::text::{Result, Source, names, paths};

#[derive(Clone, Debug)]
pub struct Role {
    pub name: String,
    pub tasks: Vec<Task>,
}

#[derive(Clone, Debug)]
pub struct Task {
    /// Named as the instance should be.
    pub draft: Draft,
    pub values: BTreeMap<String, String>,
    /// For each type that the task needs, the position of the task that the role names for it.
    pub providers: BTreeMap<String, usize>,
}

impl Task {
    /// The library's module that is this task's, if it has one.
    pub fn known_module(&self, workspace: &Workspace) -> Option<Arc<Module>> {
        let module = workspace.module(&self.draft.name).ok()?;
        if is_as_good(&module, &self.draft.module) { Some(module) } else { None }
    }
}

fn is_as_good(stored: &Module, wanted: &Module) -> bool {
    let has = |name: &String| stored.interface().parameters().any(|parameter| parameter.name == *name);
    batch::has_same_sources(stored, wanted)
        && stored.definition.task_class == wanted.definition.task_class
        && stored.definition.references == wanted.definition.references
        && wanted.interface().parameters().all(|parameter| has(&parameter.name))
}

pub fn is_role_file(path: &Path) -> bool {
    let is_xml = paths::extension(&slashed(path)) == "xml";
    is_xml && disk::try_read(path).is_ok_and(|blob| xml::root_name(&slashed(path), &blob).as_deref() == Some("role"))
}

/// The tasks' files are looked for in and below the role's own folder, and `more_folders`.
pub fn read(path: &Path, more_folders: &[PathBuf], default_task_class: &str) -> Result<Role> {
    let source = Source::as_declared(&slashed(path), &disk::read(path)?)?;
    let document = xml::parse(&source)?;
    let root = document.roots().next().expect("a parsed document has a root");
    let folder = path.parent().unwrap_or(Path::new("")).to_owned();
    let mut nearby = Vec::new();
    for folder in std::iter::once(&folder).chain(more_folders) {
        nearby.extend(disk::walk(folder)?.iter().map(|path| folder.join(path)));
    }
    let finder = Finder { folder, nearby, default_task_class };
    let elements: Vec<_> = root.descendants().filter(|element| element.name() == "task").collect();
    let mut tasks = elements.iter().map(|&element| finder.task(element)).collect::<Result<Vec<_>>>()?;
    let classes: Vec<_> = elements.iter().map(|&element| text(element, "class")).collect();
    for (index, element) in elements.iter().enumerate() {
        for reference in element.children().filter(|child| child.name() == "reference") {
            let wanted = text(reference, "value");
            add_reference(&mut tasks, index, simple_name(&wanted), position_of_class(&classes, &wanted));
        }
    }
    let mut name = text(root, "name");
    if name.is_empty() {
        name = paths::base_name(&slashed(path)).to_owned();
    }
    Ok(Role { name, tasks })
}

fn position_of_class(classes: &[String], wanted: &str) -> Option<usize> {
    let exact = classes.iter().position(|class| class == wanted);
    exact.or_else(|| classes.iter().position(|class| simple_name(class) == simple_name(wanted)))
}

fn text(element: Element, attribute: &str) -> String {
    match element.attribute(attribute) {
        Some(value) => value.text.trim().to_owned(),
        None => String::new(),
    }
}

/// Figure 4-19 writes `a.b.Guard`, and Figure 7-7 `Guard.java`.
fn simple_name(class: &str) -> &str {
    class.trim_end_matches(".java").rsplit(['.', ':', '/']).next().unwrap_or(class)
}

fn add_reference(tasks: &mut [Task], caller: usize, type_name: &str, provider: Option<usize>) {
    let class = provider.and_then(|provider| tasks[provider].draft.module.interface().class.clone());
    let module = tasks[caller].draft.module.clone();
    let is_of_type =
        |name: &String| name == type_name || class.as_ref().is_some_and(|class| class.supertypes.contains(name));
    let called = module.interface().outgoing_calls().map(|call| &call.provider).find(|name| is_of_type(name));
    if called.is_none() {
        let mut definition = module.definition.clone();
        definition.references.push(type_name.to_owned());
        tasks[caller].draft.module = Arc::new(module.with_definition(definition));
    }
    if let Some(provider) = provider {
        let needed_type = called.map_or(type_name, String::as_str);
        tasks[caller].providers.insert(needed_type.to_owned(), provider);
    }
}

struct Finder<'a> {
    folder: PathBuf,
    nearby: Vec<PathBuf>,
    default_task_class: &'a str,
}

impl Finder<'_> {
    fn task(&self, element: Element) -> Result<Task> {
        let mut draft = self.draft(element)?;
        let mut values = BTreeMap::new();
        for parameter in element.children().filter(|child| !matches!(child.name(), "scxmlFile" | "reference")) {
            let name = parameter.name();
            let Some((_, value)) = parameter.attributes().find(|(attribute, _)| *attribute == "value") else {
                return Err(parameter.place().error(format!("The parameter `{name}` has no `value`.")));
            };
            let value = value.text.into_owned();
            let kind =
                make_parameter(&mut draft, name, &value).map_err(|error| parameter.place().error(error.message))?;
            // A value of the wrong type is kept, and shows as a problem of the project.
            values.insert(name.to_owned(), kind.parse(&value).unwrap_or(value));
        }
        Ok(Task { draft, values, providers: BTreeMap::new() })
    }

    fn draft(&self, task: Element) -> Result<Draft> {
        let class: String = text(task, "class").split_whitespace().collect();
        let mut files = Vec::new();
        if let Some(element) = task.children().find(|child| child.name() == "scxmlFile") {
            files.push(self.chart(element)?);
        }
        let source = self.class_source(&class);
        if let Some(source) = source {
            files.push(source.clone());
        }
        let mut draft = if !files.is_empty() {
            gather::draft(&files)?
        } else if !class.is_empty() {
            let module = Module::new(Definition::default(), Default::default(), Vec::new());
            Draft::new(simple_name(&class).to_owned(), module)
        } else {
            return Err(task.place().error("This task names neither a class nor a chart."));
        };
        if source.is_none() && !class.is_empty() && class != self.default_task_class {
            let mut definition = draft.module.definition.clone();
            definition.task_class = Some(class.trim_end_matches(".java").to_owned());
            draft.module = Arc::new(draft.module.with_definition(definition));
        }
        let name = names::tidy(&draft.name);
        draft.rename(&name)?;
        Ok(draft)
    }

    fn chart(&self, element: Element) -> Result<PathBuf> {
        let written = text(element, "value").replace('\\', "/");
        let as_written = self.folder.join(&written);
        if as_written.is_file() {
            return Ok(as_written);
        }
        let name = paths::file_name(&written);
        if let Some(path) = self.nearby.iter().find(|path| paths::file_name(&slashed(path)) == name) {
            return Ok(path.clone());
        }
        Err(element.place().error(format!(
            "The chart `{written}` is not in or below the role's folder. Put it there, or name its folder too."
        )))
    }

    /// Of several files with the class's name, the one whose folders spell its package.
    fn class_source(&self, class: &str) -> Option<&PathBuf> {
        let package_path = class.replace('.', "/");
        let mut first = None;
        for path in &self.nearby {
            if language_of(path).is_none() || paths::stem(&slashed(path)) != simple_name(class) {
                continue;
            }
            if slashed(&path.with_extension("")).ends_with(&package_path) {
                return Some(path);
            }
            first = first.or(Some(path));
        }
        first
    }
}

/// Makes sure that the module has this parameter, whether or not its class shows one.
fn make_parameter(draft: &mut Draft, name: &str, value: &str) -> Result<ValueKind> {
    let field = |draft: &Draft| draft.module.interface().fields.iter().find(|field| field.name == name).cloned();
    let parameter = name.to_owned();
    match field(draft) {
        Some(field) if field.is_exposed => {}
        Some(_) => draft.choose(&Choice::Exposed { parameter, is_exposed: true })?,
        None => {
            let type_name = Some(guessed_type(value).to_owned());
            draft.choose(&Choice::DeclareParameter { parameter, type_name })?;
        }
    }
    Ok(field(draft).map_or(ValueKind::Text, |field| field.kind))
}

/// A type that stores the value just as it is written.
fn guessed_type(value: &str) -> &'static str {
    for type_name in ["boolean", "double"] {
        if let Some(kind) = ValueKind::of(type_name, None)
            && kind.parse(value).is_ok_and(|parsed| parsed == value)
        {
            return type_name;
        }
    }
    "String"
}
