//! One NPC in the playground, or with none selected the crowd.

use egui::{Grid, ScrollArea, Ui};

use super::scene::colour_of;
use super::sending::Sender;
use super::terrain::nth_colour;
use crate::analysis::{ActorStatus, Picture, Stage, Watched};
use crate::playground::{Input, Thing};
use crate::text::{count, list};
use crate::ui::icon::Icon;
use crate::ui::theme::palette;
use crate::ui::widgets::fields::pick;
use crate::ui::widgets::{self, faint, hint, section, truncated};

#[derive(Default)]
pub struct Requests {
    pub inputs: Vec<Input>,
    pub opens_debugger: bool,
}

pub fn show(
    ui: &mut Ui,
    stage: &Stage,
    picture: &Picture,
    selected: &mut Option<usize>,
    sender: &mut Sender,
) -> Requests {
    let actors = &picture.actors;
    selected.take_if(|index| *index >= actors.len());
    let options = [None].into_iter().chain((0..actors.len()).map(Some));
    let label = |option: &Option<usize>| match *option {
        Some(index) => actors[index].name.clone(),
        None => "The whole crowd".to_owned(),
    };
    if let Some(picked) = pick(ui, "Shown NPC", selected, options, label) {
        *selected = picked;
    }
    let mut requests = Requests::default();
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        let Some(watched) = &picture.watched else { return crowd(ui, stage, picture) };
        condition(ui, stage, picture, watched.index);
        let tip = "With all that has happened to it so far. A member with charts of its own becomes a project first.";
        requests.opens_debugger = widgets::button(ui, Icon::Bug, "Open in the debugger").on_hover_text(tip).clicked();
        requests.inputs.extend(sender.ui(ui, watched));
        states(ui, watched);
        trace(ui, watched);
    });
    requests
}

fn condition(ui: &mut Ui, stage: &Stage, picture: &Picture, index: usize) {
    let body = &picture.things[index].body;
    let label = match stage {
        Stage::Park(bred) => bred.population.members.get(index).map(|member| member.draw.variants.join(", ")),
        Stage::Level(level) => Some(format!("{}, health {:.0}", level.factions[body.faction].name, body.health)),
    };
    if let Some(label) = label
        && !label.is_empty()
    {
        widgets::chip(ui, label, colour_of(ui, stage, picture, index));
    }
    let actor = &picture.actors[index];
    if let Some(fault) = &actor.fault {
        widgets::error(ui, fault);
    }
    if let Some(energy) = picture.things[index].energy {
        let bar = egui::ProgressBar::new(energy as f32 / 100.0).fill(palette(ui).selected.0);
        ui.add(bar.text(format!("Energy {energy:.0}")));
    }
    ui.label(metrics(&picture.things[index..=index]));
}

fn crowd(ui: &mut Ui, stage: &Stage, picture: &Picture) {
    if let Stage::Level(level) = stage
        && !level.description.is_empty()
    {
        ui.label(&level.description);
    }
    hint(ui, "Click an NPC to see its states and its trace, to send it an event, or to debug it.");
    first_fault(ui, &picture.actors);
    if !picture.lacks.is_empty() {
        section(ui, "What is lacking here");
    }
    for lack in &picture.lacks {
        widgets::banner(ui, Icon::TriangleAlert, palette(ui).warning.0, |ui| {
            widgets::note(ui, lack, palette(ui).text.0);
        });
    }
    section(ui, "All members together");
    let mut legend = Vec::new();
    match stage {
        Stage::Park(bred) => {
            let members = &bred.population.members;
            ui.label(metrics(&picture.things[..members.len()]));
            let variants = &bred.input.recipe.variants;
            if variants.is_empty() {
                return;
            }
            section(ui, "Colours, by a member's last variant");
            for variant in [None].into_iter().chain(variants.iter().map(|variant| Some(&variant.name))) {
                if let Some(index) = members.iter().position(|member| member.draw.variants.last() == variant) {
                    legend.push((variant.map_or("none", String::as_str), colour_of(ui, stage, picture, index)));
                }
            }
        }
        Stage::Level(level) => {
            ui.label(metrics(&picture.things[..picture.actors.len()]));
            section(ui, "Colours, by faction");
            legend
                .extend(level.factions.iter().enumerate().map(|(index, it)| (it.name.as_str(), nth_colour(ui, index))));
        }
    }
    ui.horizontal_wrapped(|ui| {
        for (name, colour) in legend {
            widgets::chip(ui, name, colour);
        }
    });
}

fn first_fault(ui: &mut Ui, actors: &[ActorStatus]) {
    for actor in actors {
        if let Some(fault) = &actor.fault {
            let stopped = actors.iter().filter(|actor| actor.fault.is_some()).count();
            section(ui, &format!("{} stopped, first {}", count(stopped, "NPC"), actor.name));
            widgets::error(ui, fault);
            return;
        }
    }
}

/// The sums. Those that are 0 are left out, but for the distance, and so is what the clock shows.
fn metrics(things: &[Thing]) -> String {
    let Some((first, others)) = things.split_first() else { return String::new() };
    let mut sums = first.metrics.named();
    for thing in others {
        for ((_, sum), (_, value)) in sums.iter_mut().zip(thing.metrics.named()) {
            *sum += value;
        }
    }
    let mut shown = Vec::new();
    for (name, sum) in sums {
        if name == "distance" || (sum != 0.0 && name != "survived") {
            shown.push(format!("{name} {sum:.0}"));
        }
    }
    shown.join(", ")
}

fn states(ui: &mut Ui, watched: &Watched) {
    section(ui, "States");
    let machine = &watched.machine;
    let width = ui.available_width();
    Grid::new("states").spacing([8.0, 2.0]).min_row_height(16.0).show(ui, |ui| {
        for instance in machine.charted() {
            ui.scope(|ui| {
                ui.set_width(width * 0.38);
                truncated(ui, faint(&machine.instances[instance].name));
            });
            let leaves = watched.npc.active_leaves(machine, instance);
            let names: Vec<_> = leaves.map(|state| machine.states[state].id.as_str()).collect();
            ui.scope(|ui| {
                ui.set_width(width * 0.58);
                ui.add(egui::Label::new(names.join(", ")).wrap());
            });
            ui.end_row();
        }
    });
}

fn trace(ui: &mut Ui, watched: &Watched) {
    section(ui, "Trace, the latest first");
    let machine = &watched.machine;
    ui.spacing_mut().item_spacing.y = 1.0;
    for entry in watched.entries.iter().rev() {
        let cause = match &entry.message {
            Some(message) => machine.events.name_of(message),
            None if entry.seconds == 0.0 => "The start",
            None => "Time passes",
        };
        truncated(ui, format!("{:.1} s  {cause}", entry.seconds));
        let entered = entry.entered.iter().map(|&state| &machine.states[state]);
        let leaves = entered.filter(|state| state.children.is_empty());
        let names = leaves.map(|state| format!("{}.{}", machine.instances[state.instance].name, state.id));
        if !entry.entered.is_empty() {
            truncated(ui, faint(format!("      {}", list(names))));
        }
    }
}
