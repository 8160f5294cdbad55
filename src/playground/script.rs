//! One NPC's Lua classes, in an interpreter of their own, so that a fault in them touches no other NPC.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use mlua::{FromLuaMulti, Function, IntoLuaMulti, Lua, Table};

use super::api::game_table;
use super::sandbox::{Spent, sandbox};
use super::values::{from_lua, to_lua};
use super::world::World;
use super::{Design, Entrant};
use crate::engine::{Message, Question, QuestionKind};
use crate::expr::Value;
use crate::project::InstanceId;
use crate::text::{Diagnostic, IdVec, Result, Source, names};

pub(super) struct Scripts {
    /// For each instance.
    classes: IdVec<InstanceId, Option<Table>>,
    updates: Vec<(InstanceId, Function)>,
    sent: Rc<RefCell<Vec<Message>>>,
    /// The ticket of each activity that a class has ended, and whether it succeeded.
    finished: Rc<RefCell<Vec<(f64, bool)>>>,
    spent: Spent,
    /// The instance whose class was called last.
    caller: Rc<Cell<InstanceId>>,
    design: Arc<Design>,
    lua: Lua,
}

/// A place that an error's text names.
struct Mention<'a> {
    instance: InstanceId,
    line: usize,
    /// What follows it.
    rest: &'a str,
}

/// The innermost cause, without Lua's traceback.
fn cause_of(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause, .. } => cause_of(cause),
        mlua::Error::BadArgument { pos, cause, .. } => {
            let hint = if *pos == 1 { ". Mind that `game.f()` takes a dot, and `self:f()` a colon" } else { "" };
            format!("argument {pos} does not fit: {}{hint}", cause_of(cause))
        }
        mlua::Error::FromLuaConversionError { from, to, .. } => {
            let needed = match to.as_str() {
                "f64" => "a number",
                "usize" => "a thing",
                "table" => "a table",
                _ => "a text",
            };
            format!("{needed} is needed, and this is {from}")
        }
        mlua::Error::MemoryError(_) => "the NPC's classes need more than 4 MB, which is the limit".to_owned(),
        mlua::Error::RuntimeError(message) | mlua::Error::SyntaxError { message, .. } => {
            message.lines().next().unwrap_or_default().to_owned()
        }
        other => other.to_string(),
    }
}

fn compile(lua: &Lua, source: &Source, instance: InstanceId) -> mlua::Result<Function> {
    lua.load(&*source.text).set_name(format!("=@{instance}")).set_mode(mlua::chunk::ChunkMode::Text).into_function()
}

/// A chunk is named `@` and its instance's number. Finds the first `@instance:line:`, and what follows it.
fn first_mention(text: &str) -> Option<Mention<'_>> {
    text.match_indices('@').find_map(|(at, _)| mention_at_start(&text[at + 1..]))
}

fn mention_at_start(text: &str) -> Option<Mention<'_>> {
    let (instance, text) = text.split_once(':')?;
    let (line, rest) = text.split_once(':')?;
    Some(Mention { instance: InstanceId::new(instance.parse().ok()?), line: line.parse().ok()?, rest: rest.trim() })
}

fn without_place(cause: &str) -> &str {
    if let Some(mention) = first_mention(cause) {
        return mention.rest;
    }
    if let Some(in_prelude) = cause.strip_prefix("prelude:")
        && let Some((_, rest)) = in_prelude.split_once(": ")
    {
        return rest;
    }
    cause
}

/// `instance` and `line` say where Lua was entered, for an error that knows no better.
fn located(design: &Design, mut instance: InstanceId, line: Option<usize>, error: &mlua::Error) -> Diagnostic {
    let mut line = line.unwrap_or(1);
    let with_traceback = error.to_string();
    if let Some(mention) = first_mention(&with_traceback)
        && design.program.instances.ids().contains(mention.instance)
    {
        instance = mention.instance;
        line = mention.line;
    }
    let linked = &design.program.instances[instance];
    let cause = cause_of(error);
    let cause = without_place(&cause);
    let place = linked.module.script().map(|source| source.line(line).within(&linked.folder()));
    let stop = if cause.ends_with(['.', '?']) { "" } else { "." };
    Diagnostic { message: format!("The Lua class of {} fails: {cause}{stop}", linked.name), place }
}

/// For an editor, which shows it before anything is run.
#[cfg(feature = "gui")]
pub fn syntax_error(source: &Arc<Source>) -> Option<Diagnostic> {
    let lua = Lua::new_with(mlua::StdLib::NONE, mlua::LuaOptions::default()).ok()?;
    let error = compile(&lua, source, InstanceId::default()).err()?;
    let cause = cause_of(&error);
    let mention = first_mention(&cause)?;
    Some(source.line(mention.line).error(format!("Lua cannot read this: {}.", mention.rest)))
}

fn start_lua(spent: Spent, world: &Rc<RefCell<World>>, me: usize, caller: Rc<Cell<InstanceId>>) -> mlua::Result<Lua> {
    let lua = sandbox(spent)?;
    lua.globals().set("game", game_table(&lua, world, me, caller)?)?;
    Ok(lua)
}

impl Scripts {
    pub fn new(entrant: &Entrant, world: &Rc<RefCell<World>>, me: usize) -> Result<Self> {
        let design = &entrant.design;
        let spent = Spent::default();
        let caller = Rc::new(Cell::new(InstanceId::default()));
        let lua = start_lua(spent.clone(), world, me, caller.clone())
            .map_err(|error| Diagnostic::new(format!("Lua cannot start: {error}.")))?;
        let mut scripts = Self {
            classes: IdVec::new(),
            updates: Vec::new(),
            sent: Rc::default(),
            finished: Rc::default(),
            spent,
            caller,
            design: design.clone(),
            lua,
        };
        for (instance, values) in entrant.values.iter_with_ids() {
            let class = scripts.load(instance, values).map_err(|error| located(design, instance, None, &error))?;
            scripts.classes.push(class);
        }
        for instance in scripts.classes.ids() {
            scripts.connect(instance).map_err(|error| located(design, instance, None, &error))?;
        }
        Ok(scripts)
    }

    fn load(&self, instance: InstanceId, values: &[(String, Value)]) -> mlua::Result<Option<Table>> {
        let Some(source) = self.design.program.instances[instance].module.script() else { return Ok(None) };
        let mlua::Value::Table(class) = compile(&self.lua, &source, instance)?.call(())? else {
            return Err(mlua::Error::runtime("the file must end by returning its table of methods"));
        };
        for (name, value) in values {
            class.raw_set(name.as_str(), to_lua(&self.lua, value)?)?;
        }
        class.raw_set("createEvent", self.create_event_method(instance)?)?;
        if !class.contains_key("finishActivity")? {
            class.raw_set("finishActivity", self.finish_method()?)?;
        }
        Ok(Some(class))
    }

    fn finish_method(&self) -> mlua::Result<Function> {
        let finished = self.finished.clone();
        self.lua.create_function(move |_: &Lua, (_, ticket, has_succeeded): (Table, f64, bool)| {
            finished.borrow_mut().push((ticket, has_succeeded));
            Ok(())
        })
    }

    pub fn take_finished(&self) -> Vec<(f64, bool)> {
        self.finished.take()
    }

    fn create_event_method(&self, instance: InstanceId) -> mlua::Result<Function> {
        let design = self.design.clone();
        let sent = self.sent.clone();
        self.lua.create_function(move |_: &Lua, (_, name, payload): (Table, mlua::LuaString, mlua::Value)| {
            let linked = &design.program.instances[instance];
            let name = name.to_str()?;
            let Some((_, port)) = linked.events().find(|(event, _)| event.name == *name) else {
                let known = linked.events().map(|(event, _)| event.name.as_str());
                return Err(mlua::Error::runtime(names::unknown("the module", "event", &name, known).message));
            };
            if sent.borrow().len() > design.machine.max_deliveries {
                return Err(mlua::Error::runtime("it sends more events at once than a step may deliver"));
            }
            sent.borrow_mut().push(design.machine.events.message(&port.name, from_lua(payload)?));
            Ok(())
        })
    }

    /// Gives it the other classes: by their instances' names, and by the type of each call that the project has
    /// settled.
    fn connect(&mut self, instance: InstanceId) -> mlua::Result<()> {
        let Some(class) = &self.classes[instance] else { return Ok(()) };
        let instances = &self.design.program.instances;
        let by_name = instances.iter_with_ids().map(|(index, linked)| (linked.name.as_str(), index));
        let references = instances[instance].references.iter();
        let by_type = references.filter_map(|reference| Some((reference.type_name.as_str(), reference.provider?)));
        let modules = by_name.chain(by_type).map(|(name, index)| (name, self.classes[index].clone()));
        class.raw_set("modules", self.lua.create_table_from(modules)?)?;
        if let Some(update) = class.raw_get::<Option<Function>>("update")? {
            self.updates.push((instance, update));
        }
        Ok(())
    }

    pub fn renew_budget(&self) {
        self.spent.set(None);
    }

    fn call<Returned: FromLuaMulti, T>(
        &self,
        instance: InstanceId,
        function: &Function,
        arguments: impl IntoLuaMulti,
        convert: fn(Returned) -> mlua::Result<T>,
    ) -> Result<T> {
        self.caller.set(instance);
        let class = self.classes[instance].as_ref().expect("only a class has functions");
        let result = function.call((class, arguments)).and_then(convert);
        result.map_err(|error| located(&self.design, instance, function.info().line_defined, &error))
    }

    /// Calls the `update` of one of the classes that have one. Returns false past the last.
    pub fn update(&self, index: usize, seconds: f64) -> Result<bool> {
        let Some((instance, update)) = self.updates.get(index) else { return Ok(false) };
        self.call(*instance, update, seconds, |()| Ok(true))
    }

    pub fn has_class(&self, instance: InstanceId) -> bool {
        self.classes[instance].is_some()
    }

    /// Whether `answer` will take it.
    pub fn answers(&self, question: &Question) -> bool {
        let name = question.method().unwrap_or(&question.name);
        match (&self.classes[question.instance], question.kind) {
            (_, QuestionKind::Chance | QuestionKind::WorkedOut) | (Some(_), QuestionKind::Field) => true,
            (_, QuestionKind::Opaque | QuestionKind::NotRun) | (None, QuestionKind::Call) => false,
            (None, QuestionKind::Field) => {
                let interface = &self.design.program.instances[question.instance].interface;
                interface.parameters().any(|parameter| parameter.name == name)
            }
            (Some(class), QuestionKind::Call) => class.raw_get::<Function>(name).is_ok(),
        }
    }

    /// `None` for a parameter of an instance that has no class.
    pub fn answer(&self, question: &Question, arguments: &[Value]) -> Result<Option<Value>> {
        let linked = &self.design.program.instances[question.instance];
        let name = question.method().unwrap_or(&question.name);
        let refusal =
            |why: String| Err(question.place.within(&linked.folder()).error(format!("{}: {why}", linked.name)));
        let failed = |error| located(&self.design, question.instance, None, &error);
        match (&self.classes[question.instance], question.kind) {
            (_, QuestionKind::Chance | QuestionKind::WorkedOut) => Ok(None),
            (_, QuestionKind::Opaque | QuestionKind::NotRun) => {
                refusal("The playground cannot run this. Move its work into a method, and call that.".to_owned())
            }
            (None, QuestionKind::Field) if self.answers(question) => Ok(None),
            (None, _) => refusal(format!(
                "The chart uses `this.{name}`, and the module has no Lua class. Add one on its Text tab."
            )),
            (Some(class), QuestionKind::Field) => class.raw_get(name).and_then(from_lua).map(Some).map_err(failed),
            (Some(class), QuestionKind::Call) => {
                let Ok(method) = class.raw_get::<Function>(name) else {
                    return refusal(format!("Its Lua class has no method `{name}`."));
                };
                let arguments: mlua::Result<mlua::MultiValue> =
                    arguments.iter().map(|value| to_lua(&self.lua, value)).collect();
                let arguments = arguments.map_err(failed)?;
                self.call(question.instance, &method, arguments, from_lua).map(Some)
            }
        }
    }

    pub fn move_sent_into(&self, messages: &mut Vec<Message>) {
        messages.append(&mut self.sent.borrow_mut());
    }
}
