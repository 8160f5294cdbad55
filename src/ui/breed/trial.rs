//! What members must pass, how they are measured, and steering.

use std::collections::BTreeSet;

use egui::Ui;

use super::{CrowdPreview, Offers, ask_to_save};
use crate::populate::{Goal, Other, Recipe, Varied};
use crate::ui::icon::Icon;
use crate::ui::outbox::Outbox;
use crate::ui::widgets::form::{Form, part, removable, sized};
use crate::ui::widgets::{self, hint, section};
use crate::workspace::{DocumentKind, Workspace};

const METRICS: &str = "`distance`, `eaten`, `gained`, `binned`, `caught`, `catches`, `survived` and `count('event')`";

pub fn checks(ui: &mut Ui, form: &Form<Recipe>, Offers { view, stock, .. }: Offers, out: &mut Outbox) {
    hint(ui, "A candidate that has an error or fails a check is replaced by a new one.");
    section(ui, "Constraints");
    hint(ui, "Which instances or variants a member must have, such as `Eyes or Nose`.");
    let constraints = part!(form.constraints);
    constraints.rows(ui, out, "constraint", |ui, out, text, name| text.text(ui, out, name, "Eyes or Nose"));
    constraints.add_button(ui, out, "Add a constraint", "true".to_owned());
    section(ui, "Fitness");
    hint(ui, &format!("What a member must achieve on its own. The formula may use {METRICS}."));
    part!(form.fitness).text(ui, out, "Fitness", "eaten >= 2 and distance > 50");
    section(ui, "Specs");
    let mut specs = BTreeSet::from_iter(DocumentKind::Spec.names(view.workspace, &stock.name));
    specs.extend(form.value.specs.iter().cloned());
    if specs.is_empty() {
        hint(ui, "The project has none. Make them under Prove.");
    }
    for name in &specs {
        part!(form.specs).tick(ui, out, name, name.clone());
    }
}

pub fn show(ui: &mut Ui, form: &Form<Recipe>, offers: Offers, crowd: &mut CrowdPreview, out: &mut Outbox) {
    ui.horizontal(|ui| {
        ui.label("A trial lasts");
        part!(form.seconds).number(ui, out, "Seconds of a trial");
        ui.label("seconds.");
    });

    section(ui, "Metrics");
    hint(ui, &format!("Formulas on {METRICS}."));
    let metrics = part!(form.metrics);
    metrics.rows(ui, out, "metric", |ui, out, text, name| text.text(ui, out, name, "distance"));
    metrics.add_button(ui, out, "Add a metric", "distance".to_owned());

    section(ui, "Others in the playground");
    others(ui, &part!(form.others), offers.view.workspace, out);

    section(ui, "Target");
    let target = part!(form.target);
    let Some(goal) = part!(target, Some(goal) => goal) else {
        no_target(ui, &target, out);
        return;
    };
    removable(ui, out, "the target", target.set(None), |ui, out| goal_row(ui, &goal, out));
    what_may_change(ui, &goal, form.value, out);
    steering(ui, &offers.stock.name, crowd, out);
}

fn others(ui: &mut Ui, form: &Form<Vec<Other>>, workspace: &Workspace, out: &mut Outbox) {
    form.rows(ui, out, "other", |ui, out, other, name| {
        part!(other.count).number(ui, out, &format!("Count of {name}"));
        let projects = workspace.project_names();
        sized(ui, 170.0, |ui| part!(other.project).pick(ui, out, &format!("Project of {name}"), "", projects));
        ui.weak("at");
        part!(other.speed).number(ui, out, &format!("Speed of {name}"));
        ui.weak("metres a second");
    });
    let first_project = workspace.project_names().next().unwrap_or_default();
    form.add_button(ui, out, "Add others", Other::of(first_project));
}

fn no_target(ui: &mut Ui, target: &Form<Option<Goal>>, out: &mut Outbox) {
    hint(
        ui,
        "Sheaf can search the chances of variants, and one parameter's range, for a population that meets a target.",
    );
    if widgets::button(ui, Icon::Plus, "Set a target").clicked() {
        let blank = Goal { metric: "distance".to_owned(), mean: 100.0, tolerance: 5.0, ..Goal::default() };
        out.push(target.set(Some(blank)));
    }
}

fn goal_row(ui: &mut Ui, goal: &Form<Goal>, out: &mut Outbox) {
    ui.weak("The mean of");
    sized(ui, 130.0, |ui| part!(goal.metric).text(ui, out, "Target's metric", "distance"));
    ui.weak("is");
    part!(goal.mean).number(ui, out, "Target's mean");
    ui.weak("±");
    part!(goal.tolerance).number(ui, out, "Target's tolerance");
}

fn what_may_change(ui: &mut Ui, goal: &Form<Goal>, recipe: &Recipe, out: &mut Outbox) {
    ui.horizontal_wrapped(|ui| {
        ui.weak("It may change the chances of");
        let mut variants: BTreeSet<_> = recipe.variants.iter().map(|variant| &variant.name).collect();
        variants.extend(&goal.value.variants);
        for name in variants {
            part!(goal.variants).tick(ui, out, name, name.clone());
        }
    });
    ui.horizontal(|ui| {
        ui.weak("and scale");
        let parameters = [String::new()].into_iter().chain(recipe.parameters.iter().map(Varied::label));
        part!(goal.parameter).pick(ui, out, "Scaled parameter", "no parameter", parameters);
    });
}

fn steering(ui: &mut Ui, project: &str, crowd: &mut CrowdPreview, out: &mut Outbox) {
    if let Some(job) = &crowd.steering {
        let is_cancelled = widgets::progress(ui, "Searching…", job.fraction());
        if is_cancelled {
            crowd.steering = None;
        }
    }
    if crowd.steering.is_none() && widgets::primary(ui, Some(Icon::Route), "Search").clicked() {
        crowd.steer(ui.ctx());
    }
    // It lies at the foot of a long form.
    if is_at_new_stage(ui, crowd) {
        ui.scroll_to_cursor(Some(egui::Align::Center));
    }
    match &crowd.steered {
        None => {}
        Some(Err(error)) => widgets::error(ui, error),
        Some(Ok(steered)) => {
            ui.label(steered.summary());
            if widgets::button(ui, Icon::Save, "Save as a recipe…").clicked() {
                out.push(ask_to_save("Save as a recipe", project, steered.recipe.clone()));
            }
            for line in steered.lines() {
                hint(ui, &line);
            }
        }
    }
}

/// Whether a search or its result has come or gone since this was last asked.
fn is_at_new_stage(ui: &Ui, crowd: &CrowdPreview) -> bool {
    let id = ui.scope_id().with("steering");
    let stage = (crowd.steering.is_some(), crowd.steered.is_some());
    let last_stage: Option<(bool, bool)> = ui.data(|data| data.get_temp(id));
    ui.data_mut(|data| data.insert_temp(id, stage));
    last_stage.is_some_and(|last_stage| last_stage != stage)
}
