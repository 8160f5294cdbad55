//! The chart's and the classes' text.

use std::sync::Arc;

use egui::Ui;

use crate::editor::{Command, ModuleRef};
use crate::module::{Module, is_script};
use crate::playground::syntax_error;
use crate::text::{Blob, Diagnostic, Place, Source};
use crate::ui::forms::short_path;
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::widgets::code::{Code, LONGEST_SHOWN, Syntax};
use crate::ui::widgets::fields::pick;
use crate::ui::widgets::{self, faint, hint, truncated};

#[derive(Default)]
pub(super) struct TextTab {
    path: String,
    marked: Option<Place>,
    scrolls_to_mark: bool,
    wants_script: bool,
    /// The Lua file that was last compiled, and its error.
    compiled: Option<(Blob, Option<Diagnostic>)>,
    /// The file as it was when typing began. It is kept until the text is saved, for merging with outside changes.
    base: Option<Arc<Source>>,
}

impl TextTab {
    pub fn turn_to(&mut self, place: Option<&Place>) {
        if let Some(place) = place {
            self.path.clone_from(&place.source.path);
            self.marked = Some(place.clone());
            self.scrolls_to_mark = true;
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, target: &ModuleRef, module: &Module, out: &mut Outbox) {
        if let Some(script) = module.script()
            && self.wants_script
        {
            self.wants_script = false;
            self.path.clone_from(&script.path);
        }
        let sources = module.sources();
        let Some(source) = sources.iter().find(|source| source.path == self.path).or(sources.first()) else {
            let advice = "This module has no chart or class of its own.";
            widgets::empty_state(ui, Icon::FileCode, "No files", advice, |_| ());
            return;
        };
        let id = egui::Id::unique((target, &source.path));
        let is_typing = out.typed(id).is_some();
        let is_linked = module.linked.contains_key(&source.path);
        let is_editable = !is_linked && source.text.len() <= LONGEST_SHOWN && source.require_intact().is_ok();
        ui.horizontal(|ui| {
            self.file_menu(ui, &sources, source);
            let state = match target {
                _ if is_linked => "Linked",
                _ if !is_editable => "Read-only here",
                _ if is_typing => "Saved when you click away",
                ModuleRef::Instance { .. } => "The copy, before renames",
                ModuleRef::Library(_) => "Type to edit",
            };
            truncated(ui, faint(state));
        });
        let may_add_script = module.script().is_none() && module.members.is_empty();
        if may_add_script && widgets::button(ui, Icon::Plus, "Write a Lua class for the playground").clicked() {
            out.edit(Command::AddScript { target: target.clone(), script: None });
            self.wants_script = true;
        }
        super::mistakes(ui, target, module, out);
        if is_editable && is_script(&source.path) && !source.path.contains('/') {
            self.script_error(ui, source);
        }

        let mut code = Code::new(id, "Source text", Syntax::of_file(&source.path));
        code.scrolls_to_mark = std::mem::take(&mut self.scrolls_to_mark);
        let marked = match &self.marked {
            Some(place) if place.source.blob == source.blob && !is_typing => Some(place),
            _ => None,
        };
        if let Some(place) = marked {
            let (line, _) = place.line_and_column();
            code.marked_line = Some(line);
        }
        if is_editable {
            self.editor(ui, &code, target, source, out);
        } else {
            let too_much = "Only a file under 200 kB that is valid text can be edited or shown whole here. \
                Any other editor will do.";
            hint(
                ui,
                if is_linked { "This is the game's own file. Edit it there, and Sheaf follows." } else { too_much },
            );
            read_only(ui, code, source, marked);
        }
    }

    fn file_menu(&mut self, ui: &mut Ui, sources: &[Arc<Source>], current: &Source) {
        let paths = sources.iter().map(|source| &source.path);
        if let Some(path) = pick(ui, "Shown file", &&current.path, paths, |path| short_path(path).to_owned()) {
            self.path.clone_from(path);
        }
    }

    fn script_error(&mut self, ui: &mut Ui, script: &Arc<Source>) {
        self.compiled.take_if(|(blob, _)| *blob != script.blob);
        let (_, error) = self.compiled.get_or_insert_with(|| (script.blob.clone(), syntax_error(script)));
        if let Some(error) = error {
            widgets::error(ui, error);
        }
    }

    fn editor(&mut self, ui: &mut Ui, code: &Code, target: &ModuleRef, source: &Arc<Source>, out: &mut Outbox) {
        let is_typing = out.typed(code.id).is_some();
        let base = match self.base.take() {
            Some(base) if is_typing => base,
            _ => source.clone(),
        };
        let save = |text: &str| {
            let edited = base.encode(&base.with_own_line_ends(text)).expect("only intact files are edited");
            Intent::Edit(Command::SaveFile {
                target: target.clone(),
                path: base.path.clone(),
                base: base.blob.clone(),
                edited,
            })
        };
        out.field(ui, code.id, &source.text.replace("\r\n", "\n"), |ui, text| code.show(ui, text), save);
        self.base = Some(base);
    }
}

/// Begins at the marked line if that lies far into the file.
fn read_only(ui: &mut Ui, mut code: Code, source: &Source, marked: Option<&Place>) {
    let start = match marked {
        Some(place) if place.span.start > LONGEST_SHOWN / 2 => place.line().start,
        _ => 0,
    };
    if start > 0 {
        code.first_line = code.marked_line.unwrap_or(1);
    }
    code.show_read_only(ui, &source.text[start..]);
}
