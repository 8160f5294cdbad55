//! A part of a recipe or a level as it is shown, with the way to that part in the stored one.

use std::mem::discriminant;
use std::rc::Rc;
use std::str::FromStr;
use std::sync::Arc;

use egui::Ui;

use crate::editor::{Command, Revision};
use crate::module::ValueKind;
use crate::playground::Level;
use crate::populate::Recipe;
use crate::text::{Diagnostic, Result, names, refuse};
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::widgets::fields::{pick, saved_line, saved_paragraph};
use crate::ui::widgets::{self, split_row};

pub struct Form<'a, T> {
    pub value: &'a T,
    pub project: &'a str,
    /// The command that makes an edit of this part in the stored whole.
    command: Rc<dyn Fn(Revision<T>) -> Command + 'a>,
}

/// One item of a list.
pub struct Item<'a, T> {
    pub index: usize,
    pub form: Form<'a, T>,
    pub removal: Intent,
}

/// The form of a field, or of what a pattern binds if it matches.
macro_rules! part {
    ($form:ident . $field:tt) => {
        $form.at(&$form.value.$field, |whole| Some(&mut whole.$field))
    };
    ($form:expr, $pattern:pat => $bound:ident) => {
        match $form.value {
            $pattern => Some($form.at($bound, |whole| match whole {
                $pattern => Some($bound),
                _ => None,
            })),
            _ => None,
        }
    };
}
pub(in crate::ui) use part;

pub fn sized<R>(ui: &mut Ui, width: f32, content: impl FnOnce(&mut Ui) -> R) -> R {
    let size = egui::vec2(width, ui.spacing().interact_size.y);
    ui.allocate_ui_with_layout(size, egui::Layout::left_to_right(egui::Align::Center), |ui| {
        ui.set_width(width);
        ui.spacing_mut().combo_width = width;
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Truncate);
        content(ui)
    })
    .inner
}

impl<'a> Form<'a, Recipe> {
    pub fn of(project: &'a str, name: &'a str, value: &'a Recipe) -> Self {
        let command = move |revision| Command::ReviseRecipe { project: project.into(), name: name.into(), revision };
        Self { value, project, command: Rc::new(command) }
    }
}

impl<'a> Form<'a, Level> {
    pub fn of_level(project: &'a str, name: &'a str, value: &'a Level) -> Self {
        let command = move |revision| Command::ReviseLevel { project: project.into(), name: name.into(), revision };
        Self { value, project, command: Rc::new(command) }
    }
}

impl<'a, T: Clone + Send + Sync + 'static> Form<'a, T> {
    /// A field for a name that other parts of the whole refer to.
    pub fn name(
        &self,
        ui: &mut Ui,
        out: &mut Outbox,
        label: &str,
        index: usize,
        saved: &str,
        rename: fn(&mut T, usize, &str) -> Result<()>,
    ) {
        saved_line(ui, out, &format!("Name of {label}"), saved, "name", |text| {
            let name = names::tidy(text);
            self.attempt(move |whole| rename(whole, index, &name))
        });
    }

    pub fn at<U: 'static>(
        &self,
        value: &'a U,
        step: impl Fn(&mut T) -> Option<&mut U> + Send + Sync + 'static,
    ) -> Form<'a, U> {
        let of_whole = self.command.clone();
        let step = Arc::new(step);
        let command = move |Revision(change): Revision<U>| {
            let step = step.clone();
            of_whole(Revision(Arc::new(move |whole| match step(whole) {
                Some(part) => change(part),
                None => refuse!("That part has just been removed."),
            })))
        };
        Form { value, project: self.project, command: Rc::new(command) }
    }

    pub fn attempt(&self, change: impl Fn(&mut T) -> Result<()> + Send + Sync + 'static) -> Intent {
        Intent::Edit((self.command)(Revision(Arc::new(change))))
    }

    pub fn change(&self, change: impl Fn(&mut T) + Send + Sync + 'static) -> Intent {
        self.attempt(move |value| {
            change(value);
            Ok(())
        })
    }

    pub fn set(&self, new: T) -> Intent {
        self.change(move |value| value.clone_from(&new))
    }

    /// A menu of the kinds of an enum, each with a blank of its kind.
    pub fn kind(&self, ui: &mut Ui, out: &mut Outbox, name: &str, kinds: Vec<(&str, T)>) {
        let current = kinds.iter().position(|(_, blank)| discriminant(blank) == discriminant(self.value)).unwrap_or(0);
        let label = |&index: &usize| {
            let (label, _) = kinds[index];
            label.to_owned()
        };
        if let Some(index) = pick(ui, name, &current, 0..kinds.len(), label) {
            let (_, blank) = &kinds[index];
            out.push(self.set(blank.clone()));
        }
    }

    pub fn number(&self, ui: &mut Ui, out: &mut Outbox, name: &str)
    where
        T: FromStr + ToString,
    {
        let intent = |text: &str| match read_number(text) {
            Ok(number) => self.set(number),
            Err(error) => Intent::Fail(error),
        };
        sized(ui, 64.0, |ui| saved_line(ui, out, name, &self.value.to_string(), "", intent));
    }
}

/// Takes a percentage too, and whatever a parameter's number may look like.
fn read_number<T: FromStr>(text: &str) -> Result<T> {
    let share = percentage_as_share(text);
    let text = share.as_deref().unwrap_or(text);
    if let Ok(number) = text.trim().parse() {
        return Ok(number);
    }
    let tidied = ValueKind::Number { max: f64::MAX }.parse(text)?;
    tidied.parse().map_err(|_| Diagnostic::new(format!("`{}` is not a whole number from 0 up.", text.trim())))
}

/// `0.25` for `25%`.
fn percentage_as_share(text: &str) -> Option<String> {
    let percent: f64 = text.trim().strip_suffix('%')?.trim().parse().ok()?;
    Some((percent / 100.0).to_string())
}

impl Form<'_, String> {
    pub fn text(&self, ui: &mut Ui, out: &mut Outbox, name: &str, hint: &str) {
        saved_line(ui, out, name, self.value, hint, |text| self.set(names::tidy(text)));
    }

    pub fn paragraph(&self, ui: &mut Ui, out: &mut Outbox, name: &str, hint: &str) {
        saved_paragraph(ui, out, name, self.value, hint, |text| self.set(text.to_owned()));
    }

    /// An empty text is shown as `blank`.
    pub fn pick(
        &self,
        ui: &mut Ui,
        out: &mut Outbox,
        name: &str,
        blank: &str,
        options: impl IntoIterator<Item = impl Into<String>>,
    ) {
        let label = |text: &String| if text.is_empty() { blank.to_owned() } else { text.clone() };
        if let Some(text) = pick(ui, name, self.value, options.into_iter().map(Into::into), label) {
            out.push(self.set(text));
        }
    }
}

impl<'a, T: Clone + PartialEq + Send + Sync + 'static> Form<'a, Vec<T>> {
    pub fn items(&self) -> impl Iterator<Item = Item<'a, T>> {
        self.value.iter().enumerate().map(|(index, value)| Item {
            index,
            form: self.at(value, move |items| items.get_mut(index)),
            removal: self.removal_of(index),
        })
    }

    fn removal_of(&self, index: usize) -> Intent {
        self.change(move |items| {
            if index < items.len() {
                items.remove(index);
            }
        })
    }

    /// One row for each item, named as `noun` with its number.
    pub fn rows(&self, ui: &mut Ui, out: &mut Outbox, noun: &str, row: impl Fn(&mut Ui, &mut Outbox, &Form<T>, &str)) {
        for item in self.items() {
            let name = format!("{noun} {}", item.index + 1);
            removable(ui, out, &name, item.removal, |ui, out| row(ui, out, &item.form, &name));
        }
    }

    pub fn addition(&self, new: T) -> Intent {
        self.change(move |items| items.push(new.clone()))
    }

    pub fn add_button(&self, ui: &mut Ui, out: &mut Outbox, label: &str, new: T) {
        if widgets::button(ui, Icon::Plus, label).clicked() {
            out.push(self.addition(new));
        }
    }

    pub fn tick(&self, ui: &mut Ui, out: &mut Outbox, label: &str, item: T) {
        let mut is_ticked = self.value.contains(&item);
        if ui.checkbox(&mut is_ticked, label).changed() {
            out.push(self.change(move |items| {
                items.retain(|other| *other != item);
                if is_ticked {
                    items.push(item.clone());
                }
            }));
        }
    }
}

pub fn removable(ui: &mut Ui, out: &mut Outbox, name: &str, removal: Intent, row: impl FnOnce(&mut Ui, &mut Outbox)) {
    let remove = |ui: &mut Ui| widgets::icon_button(ui, Icon::X, &format!("Remove {name}")).clicked();
    if split_row(ui, remove, |ui| row(ui, out)) {
        out.push(removal);
    }
}
