//! What is drawn of an NPC's senses and plans, and of noises and blows.

use egui::{Color32, Mesh, Pos2, Rect, Stroke, vec2};

use super::terrain::Terrain;
use crate::playground::{FULL_HEALTH, Sign, SignKind, Thing, Wall, end_of_sight};

const DEGREES_BETWEEN_RAYS: f64 = 2.0;

impl Terrain {
    /// Walls cut it short, and it turns red while an enemy is in it.
    pub fn paint_cone(&self, thing: &Thing, walls: &[Wall], colour: Color32) {
        let Some(cone) = thing.body.sight else { return };
        let degrees = cone.degrees.clamp(1.0, 360.0);
        let colour = if thing.body.seen.is_some() { self.palette().error.0 } else { colour };
        let rays = (degrees / DEGREES_BETWEEN_RAYS).ceil() as u32;
        let mut mesh = Mesh::default();
        mesh.colored_vertex(self.on_screen(thing.at), colour.gamma_multiply(0.22));
        for ray in 0..=rays {
            let turn = degrees * (f64::from(ray) / f64::from(rays) - 0.5);
            let farthest = thing.at.moved(thing.body.heading() + turn.to_radians(), cone.range);
            mesh.colored_vertex(self.on_screen(end_of_sight(walls, thing.at, farthest)), colour.gamma_multiply(0.09));
            if ray > 0 {
                mesh.add_triangle(0, ray, ray + 1);
            }
        }
        self.on_the_ground().add(mesh);
    }

    pub fn paint_way(&self, thing: &Thing, colour: Color32) {
        let way = thing.way_ahead();
        let Some(&end) = way.last() else { return };
        let line = [thing.at].into_iter().chain(way).map(|at| self.on_screen(at)).collect();
        self.on_the_ground().line(line, Stroke::new(1.5, colour.gamma_multiply(0.7)));
        self.on_the_ground().circle_filled(self.on_screen(end), 2.5, colour);
    }

    pub fn paint_sign(&self, sign: Sign, now: f64) {
        let age = sign.age_at(now) as f32;
        let at = self.on_screen(sign.at);
        match sign.kind {
            SignKind::Noise(reach) => {
                let radius = reach.max(1.0) as f32 * self.metre * (0.1 + 0.9 * age.sqrt());
                let colour = self.palette().warning.0.gamma_multiply(0.8 * (1.0 - age));
                self.on_the_ground().circle_stroke(at, radius, Stroke::new(1.5, colour));
            }
            SignKind::Blow(target) => {
                let colour = self.palette().error.0.gamma_multiply(1.0 - age);
                self.ui.painter().line_segment([at, self.on_screen(target)], Stroke::new(2.5, colour));
            }
        }
    }

    /// Only of one who is hurt.
    pub fn paint_health(&self, at: Pos2, thing: &Thing) {
        let share = (thing.body.health / FULL_HEALTH) as f32;
        if share < 1.0 {
            let bar = Rect::from_center_size(at - vec2(0.0, 0.6 * self.metre), vec2(self.metre.max(12.0), 3.0));
            self.ui.painter().rect_filled(bar, 1.0, self.palette().error.0.gamma_multiply(0.6));
            self.ui.painter().rect_filled(bar.with_max_x(bar.left() + share * bar.width()), 1.0, self.palette().good.0);
        }
    }
}
