//! The running world from above.

use egui::{Color32, Pos2, Ui};

use super::terrain::{Looks, Terrain, nth_colour};
use crate::analysis::{Picture, Stage};
use crate::module::Layer;
use crate::playground::{Sort, Thing};
use crate::ui::theme::palette;
use crate::ui::widgets::camera::Camera;

const GESTURE_SECONDS: f64 = 1.2;
/// In a larger crowd only the selected NPC has its details drawn.
const MOST_WITH_DETAILS: usize = 100;

/// In the park it goes by a member's last variant, and in a level by its faction.
pub fn colour_of(ui: &Ui, stage: &Stage, picture: &Picture, actor: usize) -> Color32 {
    let Stage::Park(bred) = stage else { return nth_colour(ui, picture.things[actor].body.faction) };
    let Some(member) = bred.population.members.get(actor) else { return palette(ui).error.0 };
    let variants = &bred.input.recipe.variants;
    match variants.iter().rposition(|variant| member.draw.variants.contains(&variant.name)) {
        Some(index) => nth_colour(ui, index),
        None => palette(ui).layer(Layer::Decider),
    }
}

pub fn player_in(picture: &Picture) -> Option<&Thing> {
    picture.things.iter().find(|thing| thing.sort == Sort::Player)
}

struct Scene<'a> {
    terrain: Terrain,
    stage: &'a Stage,
    picture: &'a Picture,
    selected: Option<usize>,
}

pub fn show(
    ui: &mut Ui,
    camera: &mut Camera,
    stage: &Stage,
    picture: &Picture,
    shows_details: bool,
    selected: &mut Option<usize>,
) {
    let (terrain, background) = Terrain::open(ui, camera, picture.far_corner, true);
    let scene = Scene { terrain, stage, picture, selected: *selected };
    let is_shown = |&actor: &usize| picture.actors.len() <= MOST_WITH_DETAILS || *selected == Some(actor);
    let detailed = if shows_details { (0..picture.actors.len()).filter(is_shown).collect() } else { Vec::new() };
    scene.paint_ground(&detailed);
    // Backwards, so that characters lie over trees and items.
    for (index, thing) in picture.things.iter().enumerate().rev() {
        if !thing.is_caught() && (thing.is_character() || !thing.is_hidden) {
            scene.paint_thing(index, thing, detailed.contains(&index));
        }
    }
    if background.clicked()
        && let Some(pointer) = background.interact_pointer_pos()
    {
        *selected = scene.actor_near(pointer);
    }
}

impl Scene<'_> {
    fn looks(&self, index: usize) -> Looks {
        let thing = &self.picture.things[index];
        let colour = colour_of(&self.terrain.ui, self.stage, self.picture, index);
        Looks::of(self.terrain.palette(), thing.sort, &thing.kind, colour)
    }

    fn paint_ground(&self, detailed: &[usize]) {
        let terrain = &self.terrain;
        let walls = match self.stage {
            Stage::Park(_) => &[][..],
            Stage::Level(level) => &level.walls,
        };
        if let (Stage::Level(level), [_, ..]) = (self.stage, detailed) {
            for spawn in &level.spawns {
                terrain.paint_route(&spawn.waypoints, terrain.palette().weak.0);
            }
        }
        for &actor in detailed {
            let thing = &self.picture.things[actor];
            if thing.body.is_alive() && !thing.is_caught() {
                terrain.paint_cone(thing, walls, self.looks(actor).colour);
                terrain.paint_way(thing, self.looks(actor).colour);
            }
        }
        terrain.paint_walls(walls);
        for &sign in &self.picture.signs {
            terrain.paint_sign(sign, self.picture.world_seconds);
        }
    }

    fn paint_thing(&self, index: usize, thing: &Thing, shows_state: bool) {
        let terrain = &self.terrain;
        let at = terrain.on_screen(thing.at);
        if !terrain.ui.clip_rect().expand(terrain.metre).contains(at) {
            return;
        }
        let mut looks = self.looks(index);
        if thing.is_hidden || !thing.body.is_alive() {
            looks.colour = looks.colour.gamma_multiply(0.4);
        }
        terrain.paint_thing(at, &looks, thing.sort, &thing.kind);
        terrain.paint_health(at, thing);
        if terrain.has_room_for_icons() {
            self.paint_load_and_gesture(at, thing);
        }
        if shows_state {
            terrain.paint_caption(at, &self.picture.actors[index].leading_state, terrain.palette().text.0);
        }
        if let Some(ring_colour) = self.ring_colour(index, thing, looks.colour) {
            terrain.paint_ring(at, ring_colour);
        }
    }

    fn paint_load_and_gesture(&self, at: Pos2, thing: &Thing) {
        let terrain = &self.terrain;
        let metre = terrain.metre;
        if let Some(item) = thing.carried {
            let looks = self.looks(item);
            terrain.paint_text(at + egui::vec2(0.45, 0.2) * metre, looks.icon, 0.36 * metre, looks.colour);
        }
        if let Some((gesture, began)) = &thing.gesture
            && self.picture.world_seconds - began < GESTURE_SECONDS
        {
            terrain.paint_text(at - egui::vec2(0.0, 0.6 * metre + 10.0), gesture, 11.0, terrain.palette().text.0);
        }
    }

    /// An NPC that has stopped has a ring, and so do the player and the selected one.
    fn ring_colour(&self, index: usize, thing: &Thing, thing_colour: Color32) -> Option<Color32> {
        let has_stopped = self.picture.actors.get(index).is_some_and(|actor| actor.fault.is_some());
        if has_stopped {
            Some(self.terrain.palette().error.0)
        } else if thing.sort == Sort::Player {
            Some(thing_colour)
        } else if self.selected == Some(index) {
            Some(self.terrain.palette().text.0)
        } else {
            None
        }
    }

    /// The nearest one, if any is within reach of the pointer.
    fn actor_near(&self, pointer: Pos2) -> Option<usize> {
        let mut nearest = None;
        let mut least_distance = self.terrain.metre.max(18.0);
        for (actor, thing) in self.picture.things[..self.picture.actors.len()].iter().enumerate() {
            let distance = self.terrain.on_screen(thing.at).distance(pointer);
            if !thing.is_caught() && distance < least_distance {
                nearest = Some(actor);
                least_distance = distance;
            }
        }
        nearest
    }
}
