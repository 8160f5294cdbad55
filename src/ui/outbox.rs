//! Panels change nothing. They put intents here, and the application carries them out at the end of the frame.

use std::collections::HashMap;
use std::path::PathBuf;

use egui::{Context, Event, Id, Key, Response, Ui};

use super::action::Action;
use super::dialogs::Dialog;
use super::inspector::Focus;
use super::theme::sizes;
use crate::editor::{Command, ModuleRef};
use crate::module::Choice;

pub enum Intent {
    Do(Action),
    Edit(Command),
    Select(ModuleRef),
    /// The inspector stays closed for several, and for none.
    SelectMany(Vec<ModuleRef>),
    /// Draws a module's chart, or with `None` goes back to the project.
    OpenChart(Option<ModuleRef>),
    /// Shows a group's members, by the positions on the way down to it.
    OpenGroup(Vec<usize>),
    Fail(crate::text::Diagnostic),
    /// Selects, and brings a part of the inspector into view.
    Reveal(ModuleRef, Focus),
    ShowProject(String),
    /// Checks, runs and exports the current project under a behaviour mask.
    UseMask(Option<String>),
    CloseTab(String),
    /// Shows where an event may lead.
    Follow(String),
    /// Goes to the page of specs: to one of them, or to what needs none.
    ShowSpec(Option<String>),
    ShowRecipe(String),
    /// Goes to the playground's park, where the shown recipe's crowd plays.
    WatchCrowd,
    /// Opens a run in the debugger.
    Replay(crate::simulate::Scenario),
    /// Lets the verifier go on, or stops it until the next edit.
    Verify(bool),
    /// Has the verifier look for facts, races and what no scenario covers.
    SeekInsights,
    SelectInChart(crate::layout::Mark),
    Import(Vec<PathBuf>),
    Open(Box<dyn Dialog>),
    /// A choice about the module in the open dialog.
    ChooseInDialog(Choice),
    /// The open dialog's main button.
    Submit,
    CloseDialog,
    OpenWorkspace(PathBuf),
    OpenExample,
    /// Does nothing but clear the last failure, as every intent does.
    Dismiss,
}

impl Intent {
    pub fn open(dialog: impl Dialog + 'static) -> Self {
        Self::Open(Box::new(dialog))
    }

    /// Takes the place of an edit that was made from an analysis of an earlier revision.
    pub fn too_early() -> Self {
        let message = "The window had not caught up with the last change, so nothing was done. Try again.";
        Self::Fail(crate::text::Diagnostic::new(message))
    }
}

#[derive(Default)]
pub struct Outbox {
    intents: Vec<Intent>,
    typing: Option<Typing>,
    /// What was typed in this frame in a field that another has followed.
    finished: Vec<Typing>,
    /// Fields that were left, and whose text is not on disk yet.
    left: HashMap<Id, String>,
}

/// An intent, with the text that was typed for it.
pub struct Turn {
    pub intent: Intent,
    pub typed: Option<String>,
}

/// Text that is being typed. It is kept here and not in its field, so that it is saved even if the field goes.
struct Typing {
    field: Id,
    text: String,
    intent: Intent,
    /// Escape takes back a line, but must not throw away a page.
    is_one_line: bool,
}

impl Outbox {
    pub fn push(&mut self, intent: Intent) {
        self.intents.push(intent);
    }

    pub fn edit(&mut self, command: Command) {
        self.push(Intent::Edit(command));
    }

    /// Refuses the edits that `show` asks for, and the dialogs that it opens to make one.
    pub fn refusing_edits(&mut self, show: impl FnOnce(&mut Self)) {
        let first = self.intents.len();
        show(self);
        self.refuse_edits_from(first);
    }

    pub fn refuse_edits_from(&mut self, first: usize) {
        for intent in &mut self.intents[first..] {
            if matches!(intent, Intent::Edit(_) | Intent::Open(_)) {
                *intent = Intent::too_early();
            }
        }
    }

    /// Drops what was being typed about a draft, which may be invalid and is about to go.
    pub fn discard_typing(&mut self) {
        if let Some(Typing { intent: Intent::ChooseInDialog(_), .. }) = self.typing {
            self.typing = None;
        }
    }

    /// What the text that is being typed would do, and that text.
    pub fn take_typing(&mut self) -> Option<Turn> {
        self.typing.take().map(|typing| Turn { intent: typing.intent, typed: Some(typing.text) })
    }

    pub fn has_intents(&self) -> bool {
        !self.intents.is_empty()
    }

    pub fn is_typing(&self) -> bool {
        self.typing.is_some()
    }

    pub fn forget_left_fields(&mut self) {
        self.left.clear();
    }

    /// What has been typed into a field and is not saved yet.
    pub fn typed(&self, field: Id) -> Option<&str> {
        match &self.typing {
            Some(typing) if typing.field == field => Some(&typing.text),
            _ => self.left.get(&field).map(String::as_str),
        }
    }

    /// Shows a field whose text becomes one intent, and so one undo step, when the designer leaves it.
    pub fn field(
        &mut self,
        ui: &mut Ui,
        field: Id,
        saved: &str,
        show: impl FnOnce(&mut Ui, &mut String) -> Response,
        intent: impl FnOnce(&str) -> Intent,
    ) -> Response {
        let mut text = self.typed(field).unwrap_or(saved).to_owned();
        let response = show(ui, &mut text);
        if response.changed() {
            let is_one_line = response.rect.height() < 1.5 * sizes().control;
            let earlier = self.typing.replace(Typing { field, intent: intent(&text), text, is_one_line });
            if let Some(earlier) = earlier
                && earlier.field != field
            {
                self.finished.push(earlier);
            }
        }
        response
    }

    /// The frame's intents. Typed text comes first, if anything else is to happen or its field was left.
    pub fn drain(&mut self, context: &Context) -> Vec<Turn> {
        let mut finished = std::mem::take(&mut self.finished);
        finished.extend(self.take_finished_typing(context));
        let mut turns = Vec::new();
        for typing in finished {
            self.left.insert(typing.field, typing.text.clone());
            turns.push(Turn { intent: typing.intent, typed: Some(typing.text) });
        }
        turns.extend(self.intents.drain(..).map(|intent| Turn { intent, typed: None }));
        turns
    }

    fn take_finished_typing(&mut self, context: &Context) -> Option<Typing> {
        let field = self.typing.as_ref()?.field;
        let has_left_window = context.input(|input| input.events.contains(&Event::WindowFocused(false)));
        if self.intents.is_empty() && !has_left_window && context.memory(|memory| memory.has_focus(field)) {
            return None;
        }
        let typing = self.typing.take()?;
        let is_escaped = context.input(|input| input.key_pressed(Key::Escape));
        if is_escaped && typing.is_one_line { None } else { Some(typing) }
    }
}
