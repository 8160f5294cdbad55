//! The population: histograms, and a table that sorts.

use std::sync::Arc;

use egui::{Button, Response, ScrollArea, Ui};
use egui_extras::{Column, TableBuilder};

use super::CrowdPreview;
use super::histogram::Histogram;
use crate::analysis::Bred;
use crate::editor::Command;
use crate::populate::{Heading, Member, Population, Recipe, Table};
use crate::text::{count, names};
use crate::ui::action::Action;
use crate::ui::dialogs::Export;
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::theme::{palette, sizes};
use crate::ui::view::{Checked, View};
use crate::ui::widgets::form::{Form, part};
use crate::ui::widgets::{self, hint, icon_button, split_row, strong, truncated};

#[derive(Default)]
pub struct Members {
    sorting: Option<Sorting>,
    shown: Option<Shown>,
}

struct Sorting {
    heading: String,
    is_descending: bool,
}

struct Shown {
    bred: Arc<Bred>,
    summary: String,
    warnings: Vec<String>,
    order: Vec<usize>,
    histograms: Vec<Histogram>,
}

impl Members {
    pub fn ui(
        &mut self,
        ui: &mut Ui,
        view: View,
        checked: &Checked,
        form: &Form<Recipe>,
        crowd: &mut CrowdPreview,
        out: &mut Outbox,
    ) {
        let buttons = |ui: &mut Ui| population_buttons(ui, view, checked, crowd);
        let intent = split_row(ui, buttons, |ui| {
            part!(form.count).number(ui, out, "Count of members");
            ui.weak("members, seed");
            part!(form.seed).number(ui, out, "Seed");
        });
        if let Some(intent) = intent {
            out.push(intent);
        }
        crowd.status(ui);
        let Some(bred) = &crowd.bred else {
            // A pin may be why breeding failed, and the table in which it is taken out is not shown.
            ui.horizontal_wrapped(|ui| {
                if crowd.error.is_some() {
                    unpin_buttons(ui, form, out);
                }
            });
            return;
        };
        self.shown.take_if(|shown| !Arc::ptr_eq(&shown.bred, bred));
        let sorting = self.sorting.as_ref();
        let shown = self.shown.get_or_insert_with(|| Shown::new(bred, sorting));
        shown.overview(ui);
        let table_area = ScrollArea::horizontal().id_salt("members").auto_shrink(false);
        let clicked = table_area.show(ui, |ui| shown.table(ui, view, form, sorting, out)).inner;
        if let Some(heading) = clicked {
            let was_ascending = sorting.is_some_and(|old| old.heading == heading && !old.is_descending);
            self.sorting = Some(Sorting { heading, is_descending: was_ascending });
            self.shown = None;
            ui.ctx().request_repaint();
        }
    }
}

fn population_buttons(ui: &mut Ui, view: View, checked: &Checked, crowd: &mut CrowdPreview) -> Option<Intent> {
    if crowd.job.is_some() {
        return None;
    }
    let bred = crowd.bred.clone()?;
    let mut intent = None;
    if widgets::primary(ui, Some(Icon::Upload), "Export…").accessible_name("Export the population").clicked() {
        intent = Some(Intent::open(Export::of_population(view.workspace, checked, bred.clone())));
    }
    if widgets::button(ui, Action::Playground.icon(), "Watch").clicked() {
        intent = Some(Intent::WatchCrowd);
    }
    if !bred.is_measured {
        let button = widgets::button(ui, Icon::Clock, "Measure");
        if button.on_hover_text("Run a trial, and add its metrics to the table").clicked() {
            crowd.measure(ui.ctx());
        }
    }
    intent
}

fn unpin_buttons(ui: &mut Ui, form: &Form<Recipe>, out: &mut Outbox) {
    for &number in form.value.pinned.keys() {
        if ui.button(format!("Unpin member {number}")).clicked() {
            out.push(part!(form.pinned).change(move |pinned| {
                pinned.remove(&number);
            }));
        }
    }
}

impl Shown {
    fn new(bred: &Arc<Bred>, sorting: Option<&Sorting>) -> Self {
        let table = &bred.table;
        Self {
            bred: bred.clone(),
            summary: bred.population.summary(&bred.input.stock),
            warnings: bred.population.warnings(),
            order: row_order(table, sorting),
            histograms: (0..table.headings.len()).filter_map(|column| Histogram::of(table, column)).collect(),
        }
    }

    /// All that stands above the table.
    fn overview(&self, ui: &mut Ui) {
        ui.label(&self.summary);
        ScrollArea::vertical().id_salt("warnings").max_height(72.0).show(ui, |ui| {
            for warning in &self.warnings {
                widgets::note(ui, warning, palette(ui).warning.0);
            }
        });
        if !self.bred.population.dropped.is_empty() {
            ui.collapsing("Why candidates were rejected", |ui| dropped_draws(ui, &self.bred.population));
        }
        ScrollArea::horizontal().id_salt("histograms").show(ui, |ui| {
            ui.horizontal_top(|ui| {
                for histogram in &self.histograms {
                    ui.vertical(|ui| histogram.ui(ui));
                }
            });
        });
    }

    /// Returns the heading that was clicked.
    fn table(
        &self,
        ui: &mut Ui,
        view: View,
        form: &Form<Recipe>,
        sorting: Option<&Sorting>,
        out: &mut Outbox,
    ) -> Option<String> {
        let table = &self.bred.table;
        let mut builder = TableBuilder::new(ui)
            .id_salt(&table.headings)
            .striped(true)
            .cell_layout(egui::Layout::left_to_right(egui::Align::Center))
            .column(Column::exact(58.0));
        for column in 0..table.headings.len() {
            builder = builder.column(Column::exact(column_width(table, column)).clip(true));
        }
        let mut clicked = None;
        let with_header = builder.header(sizes().control, |mut header| {
            header.col(|_| ());
            for heading in &table.headings {
                header.col(|ui| {
                    if heading_button(ui, heading, sorting).clicked() {
                        clicked = Some(heading.full.clone());
                    }
                });
            }
        });
        with_header.body(|body| {
            body.rows(sizes().control, self.order.len(), |mut row| {
                let index = self.order[row.index()];
                row.col(|ui| member_buttons(ui, view, form, &self.bred.population.members[index], out));
                for cell in &table.rows[index] {
                    row.col(|ui| {
                        truncated(ui, cell.to_string());
                    });
                }
            });
        });
        clicked
    }
}

fn row_order(table: &Table, sorting: Option<&Sorting>) -> Vec<usize> {
    let mut order = Vec::from_iter(0..table.rows.len());
    let Some(sorting) = sorting else { return order };
    // The first column is in order by number already.
    if let Some(column) = table.headings.iter().position(|heading| heading.full == sorting.heading)
        && column > 0
    {
        order.sort_by(|&a, &b| table.rows[a][column].order(&table.rows[b][column]));
    }
    if sorting.is_descending {
        order.reverse();
    }
    order
}

fn dropped_draws(ui: &mut Ui, population: &Population) {
    ScrollArea::vertical().max_height(110.0).show(ui, |ui| {
        for (reason, &times) in &population.dropped {
            hint(ui, &format!("{}: {reason}", count(times, "draw")));
        }
    });
}

fn column_width(table: &Table, column: usize) -> f32 {
    let cell_lengths = table.rows.iter().take(200).map(|row| row[column].to_string().chars().count());
    let heading_length = table.headings[column].short.len() + 4;
    let characters = cell_lengths.max().unwrap_or(0).max(heading_length);
    (7.4 * characters as f32 + 8.0).min(300.0)
}

fn heading_button(ui: &mut Ui, heading: &Heading, sorting: Option<&Sorting>) -> Response {
    let mut label = heading.short.clone();
    if let Some(sorting) = sorting
        && sorting.heading == heading.full
    {
        let arrow = if sorting.is_descending { Icon::ArrowDown } else { Icon::ArrowUp };
        label = format!("{label} {arrow}");
    }
    ui.spacing_mut().button_padding.x = 0.0;
    let button = ui.add(Button::new(strong(label)).frame(false));
    button.accessible_name(format!("Sort by {}", heading.full)).on_hover_text(&heading.full)
}

fn member_buttons(ui: &mut Ui, view: View, form: &Form<Recipe>, member: &Member, out: &mut Outbox) {
    ui.spacing_mut().item_spacing.x = 0.0;
    let number = member.number;
    let is_pinned = form.value.pinned.contains_key(&number);
    let pin_button = ui.scope(|ui| {
        let colour = if is_pinned { palette(ui).accent.0 } else { palette(ui).weak.0 };
        let verb = if is_pinned { "Unpin" } else { "Pin" };
        ui.visuals_mut().override_text_color = Some(colour);
        icon_button(ui, Icon::Pin, &format!("{verb} {}", member.name))
    });
    if pin_button.inner.clicked() {
        let draw = member.draw.clone();
        out.push(part!(form.pinned).change(move |pinned| {
            if is_pinned {
                pinned.remove(&number);
            } else {
                pinned.insert(number, draw.clone());
            }
        }));
    }
    if icon_button(ui, Icon::FolderOpen, &format!("Open {} as a project", member.name)).clicked() {
        out.edit(Command::Adopt {
            parent: form.project.to_owned(),
            name: names::first_free(&member.name, view.workspace.project_names()),
            member: member.project(),
        });
    }
}
