//! The page of recipes and their populations.

mod crowd_preview;
mod histogram;
mod members;
mod parameters;
mod preview;
mod rules;
mod trial;
mod variants;

use egui::{CentralPanel, Frame, Panel, ScrollArea, Ui};

pub use crowd_preview::CrowdPreview;

use super::dialogs::NamePrompt;
use super::icon::Icon;
use super::outbox::{Intent, Outbox};
use super::theme::{palette, sizes};
use super::view::{Checked, View};
use super::widgets::fields::pick;
use super::widgets::form::{Form, part};
use super::widgets::{self, icon_button, split_row};
use crate::editor::Command;
use crate::populate::{DEFAULT_RECIPE, Recipe, Stock};
use crate::workspace::DocumentKind;

#[derive(Default)]
pub struct Page {
    tab: Tab,
    members: members::Members,
    preview: preview::Preview,
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Tab {
    #[default]
    Parameters,
    Variants,
    Rules,
    Checks,
    Trial,
}

impl Tab {
    const ALL: [Self; 5] = [Self::Parameters, Self::Variants, Self::Rules, Self::Checks, Self::Trial];

    fn label(self) -> &'static str {
        match self {
            Self::Parameters => "Parameters",
            Self::Variants => "Variants",
            Self::Rules => "Rules",
            Self::Checks => "Checks",
            Self::Trial => "Trial",
        }
    }
}

/// What the forms offer in their menus.
#[derive(Clone, Copy)]
struct Offers<'a> {
    view: View<'a>,
    stock: &'a Stock,
    recipe: &'a Recipe,
}

fn save_command(project: &str, name: String, recipe: Recipe) -> Command {
    Command::SaveRecipe { project: project.to_owned(), name, recipe: recipe.into(), replaced: None }
}

/// Asks for a name, and saves the recipe under it.
fn ask_to_save(title: &str, project: &str, recipe: Recipe) -> Intent {
    let project = project.to_owned();
    Intent::open(NamePrompt::asking(title, move |name| save_command(&project, name, recipe.clone())))
}

pub fn recipe_menu(ui: &mut Ui, view: View, checked: &Checked, crowd: &CrowdPreview, out: &mut Outbox) {
    let Some(name) = &crowd.name else { return };
    let recipes = DocumentKind::Recipe.names(view.workspace, &checked.name);
    if let Some(picked) = pick(ui, "Recipe", name, recipes, String::clone) {
        out.push(Intent::ShowRecipe(picked));
    }
}

impl Page {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        side: Frame,
        (view, checked): (View, &Checked),
        crowd: &mut CrowdPreview,
        out: &mut Outbox,
    ) {
        let centre = CentralPanel::default().frame(side.fill(palette(ui).canvas.0).inner_margin(sizes().margin));
        let Some(name) = crowd.name.clone() else {
            centre.show(ui, |ui| no_recipe(ui, &checked.name, out));
            return;
        };
        let widest = (ui.available_width() - 480.0).max(500.0);
        Panel::left("recipe").frame(side).default_size(540.0).size_range(500.0..=widest).show(ui, |ui| {
            heading(ui, view, checked, crowd, &name, out);
            let Some(input) = crowd.input.clone() else { return };
            let form = Form::of(&checked.name, &name, &input.recipe);
            let offers = Offers { view, stock: &input.stock, recipe: &input.recipe };
            ui.push_id((&checked.name, &name), |ui| self.forms(ui, &form, offers, crowd, out));
        });
        centre.show(ui, |ui| match crowd.input.clone() {
            None => crowd.status(ui),
            Some(input) if self.tab == Tab::Rules => self.preview.ui(ui, view, &input.recipe, &input.stock),
            Some(input) => {
                let form = Form::of(&checked.name, &name, &input.recipe);
                self.members.ui(ui, view, checked, &form, crowd, out);
            }
        });
    }

    fn forms(&mut self, ui: &mut Ui, form: &Form<Recipe>, offers: Offers, crowd: &mut CrowdPreview, out: &mut Outbox) {
        part!(form.description).paragraph(ui, out, "Recipe's description", "What the crowd is for");
        ui.horizontal(|ui| {
            for tab in Tab::ALL {
                if widgets::tab(ui, tab.label(), self.tab == tab).clicked() {
                    self.tab = tab;
                }
            }
        });
        ui.separator();
        ScrollArea::vertical().id_salt(self.tab as usize).auto_shrink(false).show(ui, |ui| match self.tab {
            Tab::Parameters => parameters::show(ui, form, offers, out),
            Tab::Variants => variants::show(ui, form, offers, out),
            Tab::Rules => rules::show(ui, form, &mut self.preview, out),
            Tab::Checks => trial::checks(ui, form, offers, out),
            Tab::Trial => trial::show(ui, form, offers, crowd, out),
        });
    }
}

fn no_recipe(ui: &mut Ui, project: &str, out: &mut Outbox) {
    let advice = "A recipe says how the members of a crowd differ: \
                  in their parameters, their modules and their charts.";
    widgets::empty_state(ui, Icon::Dna, "No recipe yet", advice, |ui| {
        if widgets::primary(ui, Some(Icon::Plus), "New recipe").clicked() {
            out.edit(save_command(project, DEFAULT_RECIPE.to_owned(), Recipe::default()));
        }
    });
}

fn heading(ui: &mut Ui, view: View, checked: &Checked, crowd: &CrowdPreview, name: &str, out: &mut Outbox) {
    let buttons = |ui: &mut Ui| recipe_buttons(ui, &checked.name, name, crowd.input.is_some());
    let intent = split_row(ui, buttons, |ui| {
        ui.label(widgets::strong("Recipe"));
        recipe_menu(ui, view, checked, crowd, out);
    });
    if let Some(intent) = intent {
        out.push(intent);
    }
}

fn recipe_buttons(ui: &mut Ui, project: &str, name: &str, is_readable: bool) -> Option<Intent> {
    let mut intent = None;
    if icon_button(ui, Icon::Trash2, "Delete the recipe").clicked() {
        intent = Some(Intent::Edit(Command::DeleteDocument {
            kind: DocumentKind::Recipe,
            project: project.to_owned(),
            name: name.to_owned(),
        }));
    }
    if is_readable && icon_button(ui, Icon::Pencil, "Rename the recipe").clicked() {
        intent = Some(ask_to_copy(project, name, false));
    }
    if is_readable && icon_button(ui, Icon::Copy, "Duplicate the recipe").clicked() {
        intent = Some(ask_to_copy(project, name, true));
    }
    if icon_button(ui, Icon::Plus, "New recipe").clicked() {
        intent = Some(ask_to_save("New recipe", project, Recipe::default()));
    }
    intent
}

fn ask_to_copy(project: &str, recipe: &str, keeps_old: bool) -> Intent {
    let verb = if keeps_old { "Duplicate" } else { "Rename" };
    let project = project.to_owned();
    let old = recipe.to_owned();
    let command = move |name| Command::CopyRecipe { project: project.clone(), old: old.clone(), name, keeps_old };
    Intent::open(NamePrompt::new(verb, recipe, command))
}
