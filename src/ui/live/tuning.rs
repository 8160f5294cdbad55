//! The picked NPC's parameters. A value is tried on that NPC alone, and can then be kept in the project.

use egui::{RichText, Ui};

use crate::editor::InstanceEdit;
use crate::expr::Value;
use crate::live::{NpcKey, Picked, Tweak};
use crate::module::Parameter;
use crate::project::{Linked, Program};
use crate::text::Diagnostic;
use crate::ui::icon::Icon;
use crate::ui::outbox::Outbox;
use crate::ui::theme::palette;
use crate::ui::view::{Checked, View};
use crate::ui::widgets::fields::line;
use crate::ui::widgets::{self, hint, section, split_row};

#[derive(Default)]
pub struct Tuning {
    sought: String,
    /// The field that is being typed in, by its name, with its text.
    typing: Option<(String, String)>,
    just_set: Option<(NpcKey, String)>,
    mistake: Option<(String, Diagnostic)>,
    /// The project under the NPC's mask, with the revision and the mask that it is for.
    program: Option<((u64, Option<String>), Program)>,
}

/// A parameter that the game and the project both have.
struct Setting<'a> {
    linked: &'a Linked,
    declared: &'a Parameter,
    in_game: &'a Value,
}

impl Tuning {
    pub fn ui(&mut self, ui: &mut Ui, picked: &Picked, view: View, out: &mut Outbox) -> Option<Tweak> {
        let checked = view.project.into_iter().find(|checked| checked.name == picked.cast.legend.project)?;
        let key = (view.revision, picked.cast.mask().name().map(str::to_owned));
        let (key, program) = self.program.take_if(|(made_for, _)| *made_for == key).unwrap_or_else(|| {
            let program = crate::project::link_masked(&checked.project, &checked.program.game, key.1.as_deref());
            (key, program)
        });
        let tweak = self.list(ui, picked, &program, checked, out);
        self.program = Some((key, program));
        tweak
    }

    fn list(
        &mut self,
        ui: &mut Ui,
        picked: &Picked,
        program: &Program,
        checked: &Checked,
        out: &mut Outbox,
    ) -> Option<Tweak> {
        if picked.parameters.is_empty() {
            hint(ui, "This NPC has no parameters.");
            return None;
        }
        let tip = "A chart uses a new value when it next reads it. Some read theirs only at the start.";
        let restart =
            ui.add_enabled_ui(picked.is_running, |ui| widgets::button(ui, Icon::RotateCcw, "Restart the NPC"));
        let mut tweak = if restart.inner.on_hover_text(tip).clicked() { Some(Tweak::Restart) } else { None };
        ui.add(line(&mut self.sought, "Find a parameter…")).accessible_name("Find a parameter");
        ui.spacing_mut().item_spacing = egui::vec2(4.0, 3.0);
        let sought = self.sought.trim().to_lowercase();
        let mut last_owner = "";
        for (owner, name, in_game) in &picked.parameters {
            let Some(linked) = program.instances.iter().find(|linked| linked.name == *owner) else { continue };
            let Some(declared) = linked.interface.parameters().find(|it| it.name == *name) else { continue };
            if !format!("{owner}.{name}").to_lowercase().contains(&sought) {
                continue;
            }
            if std::mem::replace(&mut last_owner, owner) != owner {
                section(ui, &widgets::spaced_words(owner));
            }
            let setting = Setting { linked, declared, in_game };
            let typed = self.field(ui, &setting, picked.is_running);
            let taken = keeper(ui, &setting, program.mask.as_ref(), checked, out);
            let this_one = Some((picked.row.key, format!("{owner}.{name}")));
            if self.just_set == this_one && is_read_only_on_entry(picked, owner, name) {
                hint(ui, "The chart reads it only as it enters a state. To see it at once, restart the NPC.");
                ui.add_space(4.0);
            }
            if let Some(text) = typed.or(taken) {
                self.just_set = this_one;
                tweak = Some(Tweak::Parameter { instance: owner.clone(), name: name.clone(), text });
            }
        }
        tweak
    }

    /// Returns a value that has been typed.
    fn field(&mut self, ui: &mut Ui, setting: &Setting, is_enabled: bool) -> Option<String> {
        let Setting { linked, declared, in_game } = *setting;
        let name = format!("{}.{}", linked.name, declared.name);
        let shown = if *in_game == Value::Null { String::new() } else { in_game.to_string() };
        let mut text = self.typing.take_if(|(typed_in, _)| *typed_in == name).map_or(shown.clone(), |(_, text)| text);
        let id = ui.make_persistent_id(&name);
        let field = |ui: &mut Ui| ui.add_enabled(is_enabled, line(&mut text, "No value").id(id).desired_width(72.0));
        let response = split_row(ui, field, |ui| {
            let label = widgets::truncated(ui, &declared.name);
            if !declared.description.is_empty() {
                label.on_hover_text(&declared.description);
            }
        });
        let response = response.accessible_name(&name);
        let is_escaped = ui.input(|input| input.key_pressed(egui::Key::Escape));
        let mut typed = None;
        if response.has_focus() {
            self.typing = Some((name.clone(), text));
        } else if response.lost_focus() && text != shown && !is_escaped {
            let parsed = declared.kind.parse(&text);
            self.mistake = parsed.clone().err().map(|mistake| (name.clone(), mistake));
            typed = parsed.ok();
        }
        if let Some((_, mistake)) = self.mistake.as_ref().into_iter().find(|(typed_in, _)| *typed_in == name) {
            widgets::note(ui, &mistake.message, palette(ui).error.0);
        }
        typed
    }
}

fn is_read_only_on_entry(picked: &Picked, instance: &str, parameter: &str) -> bool {
    picked.design.as_ref().is_some_and(|design| design.machine.reads_only_on_entry(instance, parameter))
}

/// Where the game's value is not the project's, a button for each to take the other. Returns one for the game.
fn keeper(
    ui: &mut Ui,
    setting: &Setting,
    mask: Option<&String>,
    checked: &Checked,
    out: &mut Outbox,
) -> Option<String> {
    let Setting { linked, declared, in_game } = *setting;
    let in_project = linked.typed_value(declared);
    if *in_game == in_project || *in_game == Value::Null {
        return None;
    }
    let place = mask.map_or("project".to_owned(), |mask| format!("mask {mask}"));
    let small = |ui: &mut Ui, words: String| ui.add(egui::Button::new(RichText::new(words).small()).small());
    let mut taken = None;
    let buttons = |ui: &mut Ui| {
        let tip = format!("Saves {in_game} in the {place}, and gives it to the NPCs that have the old value.");
        let keep = small(ui, format!("{} Keep", Icon::Pin)).accessible_name(format!("Keep {}", declared.name));
        if in_project != Value::Null {
            let revert = small(ui, Icon::RotateCcw.to_string()).accessible_name(format!("Revert {}", declared.name));
            if revert.on_hover_text(format!("Gives this NPC the {in_project} of the {place}.")).clicked() {
                taken = Some(in_project.to_string());
            }
        }
        keep.on_hover_text(tip).clicked()
    };
    let about = |ui: &mut Ui| drop(widgets::truncated(ui, widgets::faint(format!("The {place} has {in_project}"))));
    if split_row(ui, buttons, about) {
        let parameter = checked.parameter_name(linked, &declared.name)?;
        let edit = InstanceEdit::setting(mask.cloned(), parameter, Some(in_game.to_string()));
        out.edit(checked.edit(linked.position, edit));
    }
    taken
}
