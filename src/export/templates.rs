//! A profile that is a folder: a manifest, and the files and templates that it names.

use minijinja::value::{Kwargs, StringInput};
use minijinja::{Environment, Error, ErrorKind, UndefinedBehavior, Value, context};
use serde::Deserialize;
use serde_json::Value as Json;

use super::template_limits::{LimitedFile, Printed, require_room_to_indent, require_shallow};
use crate::compile::Target;
use crate::compile::names::{Case, cased, comment};
use crate::text::{Blob, Diagnostic, Files, Format, Result, Source, Span, names, refuse};

pub const MANIFEST_FILE: &str = "profile.ron";
/// Ends a template that never would: some ten seconds of work.
const FUEL: u64 = 200_000_000;

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Manifest {
    #[serde(rename = "format")]
    _format: Format,
    #[serde(default, rename = "description")]
    _description: String,
    /// With one, the charts are compiled to it, and its classes and runtime are exported too.
    #[serde(default, rename = "language")]
    pub target: Option<&'static Target>,
    files: Vec<Output>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
struct Output {
    /// A template if it ends in `.j2`, and otherwise copied.
    from: String,
    /// A template too. If that gives nothing, no file is written.
    to: String,
    #[serde(default)]
    each: Option<Each>,
    /// It is written only for a project of this game.
    #[serde(default)]
    game: Option<String>,
    /// It is written only if it is not there.
    #[serde(default)]
    once: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
enum Each {
    Instance,
    Interface,
    /// Each instance that has a class in the profile's language.
    Class,
    /// Each interface that needs one. The file is written only if it is not there.
    Skeleton,
    /// Once, if a population is exported.
    Population,
}

#[derive(Clone, Debug)]
pub struct Templates {
    pub manifest: Manifest,
    pub files: Files,
    /// Where the files are, for messages.
    pub folder: String,
}

pub struct Rendered {
    pub path: String,
    pub blob: Blob,
    pub is_skeleton: bool,
}

/// `{1, 2, 3}`, over as many lines as it needs.
fn table(items: Vec<Value>, indent: usize) -> Result<String, Error> {
    const WIDTH: usize = 118;
    require_room_to_indent(1, indent)?;
    let mut lines: Vec<String> = Vec::new();
    for item in items {
        let item = format!("{item},");
        match lines.last_mut() {
            Some(line) if indent + line.len() + item.len() < WIDTH => {
                line.push(' ');
                line.push_str(&item);
            }
            _ => lines.push(item),
        }
    }
    require_room_to_indent(lines.len(), indent)?;
    let margin = " ".repeat(indent);
    let outer_margin = " ".repeat(indent.saturating_sub(4));
    let body = lines.join(&format!("\n{margin}"));
    Ok(format!("{{\n{margin}{body}\n{outer_margin}}}"))
}

fn indented(text: &str, indent: usize) -> Result<String, Error> {
    require_room_to_indent(text.lines().count(), indent)?;
    let mut lines = Vec::new();
    for line in text.lines() {
        let width = if line.is_empty() { 0 } else { indent };
        lines.push(" ".repeat(width) + line);
    }
    Ok(lines.join("\n"))
}

/// The template engine's own `indent`, within the limits.
fn indent(
    text: StringInput,
    width: Option<usize>,
    first: Option<bool>,
    blank: Option<bool>,
    named: Kwargs,
) -> Result<Value, Error> {
    let named_width = named.peek::<Option<usize>>("width")?;
    require_room_to_indent(text.as_str().lines().count(), width.or(named_width).unwrap_or(0))?;
    minijinja::filters::indent(text, width, first, blank, named)
}

/// An error in an included template is wrapped in one about the include.
fn root_cause(mut error: &minijinja::Error) -> &minijinja::Error {
    while let Some(cause) = std::error::Error::source(error).and_then(|cause| cause.downcast_ref()) {
        error = cause;
    }
    error
}

/// What the error points at, or failing that the start of its line.
fn span_of_error(error: &minijinja::Error, text: &str) -> Span {
    if let Some(range) = error.range()
        && text.get(range.clone()).is_some()
    {
        return range;
    }
    let lines_before = error.line().unwrap_or(1).saturating_sub(1);
    let line_start = text.split_inclusive('\n').take(lines_before).map(str::len).sum();
    line_start..line_start
}

/// The items for each of which an output is written once.
fn items_of(each: Option<Each>, data: &Json) -> Vec<&Json> {
    let list = |key: &str| data[key].as_array().map(Vec::as_slice).unwrap_or_default().iter();
    match each {
        None => vec![&Json::Null],
        Some(Each::Population) => list("members").take(1).collect(),
        Some(Each::Instance) => list("instances").collect(),
        Some(Each::Class) => list("instances").filter(|instance| !instance["class"].is_null()).collect(),
        Some(Each::Interface) => list("interfaces").collect(),
        Some(Each::Skeleton) => list("interfaces").filter(|interface| !interface["skeleton"].is_null()).collect(),
    }
}

fn require_inside_output(path: &str) -> Result<()> {
    for name in path.split('/') {
        if let Err(error) = names::require_file_name(name) {
            refuse!("The profile would write `{path}`, which is no path inside the output folder. {}", error.message);
        }
    }
    Ok(())
}

impl Templates {
    /// It then writes all that the other does, too.
    pub(super) fn on_top_of(mut self, base: Self) -> Self {
        self.manifest.files.extend(base.manifest.files);
        self.files.extend(base.files);
        self
    }

    fn environment(&self) -> Environment<'static> {
        let mut environment = Environment::new();
        let files = self.files.clone();
        let target = self.manifest.target.unwrap_or(Target::for_texts());
        let folder = self.folder.clone();
        environment.set_loader(move |name| {
            let Some(blob) = files.get(name) else { return Ok(None) };
            let source = Source::new(&format!("{folder}/{name}"), blob);
            require_shallow(&source).map_err(|cause| Error::from(ErrorKind::SyntaxError).with_source(cause))?;
            Ok(Some(source.text.to_string()))
        });
        let printed = Printed::default();
        environment.set_formatter(move |output, state, value| {
            printed.add(value.as_str().map_or(0, str::len))?;
            minijinja::escape_formatter(output, state, value)
        });
        environment.set_auto_escape_callback(|_| minijinja::AutoEscape::None);
        environment.set_undefined_behavior(UndefinedBehavior::SemiStrict);
        environment.set_trim_blocks(true);
        environment.set_lstrip_blocks(true);
        environment.set_keep_trailing_newline(true);
        environment.set_fuel(Some(FUEL));
        environment.add_filter("literal", move |text: &str| target.printer.text(text));
        environment.add_filter("comment", comment);
        environment.add_filter("xml", |text: &str| quick_xml::escape::escape(text).into_owned());
        environment.add_filter("indent", indent);
        environment.add_filter("table", table);
        environment.add_filter("indented", indented);
        environment.add_filter("tabbed", |text: &str| text.replace('\n', "\n\t").replace("\n\t\n", "\n\n"));
        for (name, case) in [("pascal", Case::Pascal), ("camel", Case::Camel), ("snake", Case::Snake)] {
            environment.add_filter(name, move |text: &str| cased(case, text));
        }
        environment
    }

    fn located(&self, error: minijinja::Error) -> Diagnostic {
        let error = root_cause(&error);
        if let Some(past_limit) = std::error::Error::source(error).and_then(|cause| cause.downcast_ref::<Diagnostic>())
        {
            return past_limit.clone();
        }
        let message = match error.detail() {
            Some(detail) => format!("The template fails here: {}, {detail}.", error.kind()),
            None => format!("The template fails here: {}.", error.kind()),
        };
        let Some((name, blob)) = error.name().and_then(|name| self.files.get_key_value(name)) else {
            return Diagnostic::new(format!("In a path in `{}/{MANIFEST_FILE}`: {message}", self.folder));
        };
        let source = Source::new(&format!("{}/{name}", self.folder), blob);
        source.place(span_of_error(error, &source.text)).error(message)
    }

    fn file(&self, environment: &Environment, name: &str, context: &Value) -> Result<Blob> {
        let template = environment.get_template(name).map_err(|error| self.located(error))?;
        let mut file = LimitedFile::default();
        match template.render_captured_to(context, &mut file) {
            Ok(_) => Ok(Blob::new(file.0)),
            Err(error) if root_cause(&error).kind() == ErrorKind::WriteFailure => {
                let source = Source::new(&format!("{}/{name}", self.folder), &self.files[name]);
                let line = source.line(error.line().unwrap_or(1));
                Err(line.error("This template writes more than 32 MB, which is the limit for a file."))
            }
            Err(error) => Err(self.located(error)),
        }
    }

    pub fn render(&self, data: &Json) -> Result<Vec<Rendered>> {
        let environment = self.environment();
        let shared = Value::from_serialize(data);
        let mut rendered = Vec::new();
        for Output { from, to, each, game, once } in &self.manifest.files {
            if game.as_ref().is_some_and(|game| data["game"] != *game) {
                continue;
            }
            let Some(source) = self.files.get(from) else {
                let owner = format!("The profile `{}`", self.folder);
                return Err(names::unknown(&owner, "file", from, self.files.keys().map(String::as_str)));
            };
            for item in items_of(*each, data) {
                let context = context! { item, ..shared.clone() };
                require_shallow(&Source::new(&format!("A path in {MANIFEST_FILE}"), &Blob::new(to)))?;
                let path = environment.render_str(to, &context).map_err(|error| self.located(error))?;
                if path.is_empty() {
                    continue;
                }
                require_inside_output(&path)?;
                let blob =
                    if from.ends_with(".j2") { self.file(&environment, from, &context)? } else { source.clone() };
                rendered.push(Rendered { path, blob, is_skeleton: *once || *each == Some(Each::Skeleton) });
            }
        }
        Ok(rendered)
    }
}
