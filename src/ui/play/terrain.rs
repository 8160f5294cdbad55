//! The ground from above, as both the game and its editor draw it.

use egui::{Align2, Color32, FontId, Pos2, Rect, Response, Shape, Stroke, Ui};

use crate::module::Layer;
use crate::playground::{Point, Sort, TRUNK_RADIUS, Wall};
use crate::ui::icon::Icon;
use crate::ui::theme::{Palette, palette};
use crate::ui::widgets::camera::Camera;

const POINTS_PER_METRE: f32 = 32.0;
/// Room for an NPC at the very edge.
const BORDER: f32 = 0.6 * POINTS_PER_METRE;
/// Below this zoom, a thing is a dot.
const SMALLEST_ICON_ZOOM: f32 = 0.4;
/// The layers whose colours variants and factions take in turn.
const COLOURS: [Layer; 5] = [Layer::Sensor, Layer::Coordinator, Layer::Analyzer, Layer::Actuator, Layer::Strategizer];

pub fn nth_colour(ui: &Ui, index: usize) -> Color32 {
    palette(ui).layer(COLOURS[index % COLOURS.len()])
}

pub struct Looks {
    pub icon: Icon,
    pub colour: Color32,
    pub metres: f32,
}

impl Looks {
    /// An NPC's colour is its variant's or its faction's.
    pub fn of(palette: &Palette, sort: Sort, kind: &str, npc_colour: Color32) -> Self {
        let plain = |icon, metres| Self { icon, colour: palette.weak.0, metres };
        match sort {
            Sort::Npc if kind.contains("squirrel") => Self { icon: Icon::Squirrel, colour: npc_colour, metres: 0.85 },
            Sort::Npc => Self { icon: Icon::Bot, colour: npc_colour, metres: 0.85 },
            Sort::Person => Self { icon: Icon::PersonStanding, colour: palette.text.0, metres: 1.1 },
            Sort::Player => Self { icon: Icon::CircleUser, colour: palette.accent.0, metres: 1.2 },
            Sort::Item if kind == "acorn" => {
                Self { icon: Icon::Nut, colour: palette.warning.0.gamma_multiply(0.6), metres: 0.42 }
            }
            Sort::Item if kind == "trash" => plain(Icon::CupSoda, 0.45),
            Sort::Item => plain(Icon::MapPin, 0.6),
            Sort::Bin => plain(Icon::Trash2, 0.8),
            Sort::Tree => Self {
                icon: Icon::TreeDeciduous,
                colour: palette.good.0.gamma_multiply(0.7),
                metres: 5.0 * TRUNK_RADIUS as f32,
            },
        }
    }
}

/// What painting one frame needs.
pub struct Terrain {
    pub ui: Ui,
    camera: Camera,
    ground: Rect,
    /// Its length on the screen.
    pub metre: f32,
}

impl Terrain {
    /// Takes the space that is left, and paints the bare ground in it. Returns the background too.
    pub fn open(ui: &mut Ui, camera: &mut Camera, far_corner: Point, may_pan: bool) -> (Self, Response) {
        let size = [far_corner.x, far_corner.y].map(|side| side as f32 * POINTS_PER_METRE + 2.0 * BORDER);
        let (ui, background) = camera.frame_with(ui, "World", size, may_pan);
        let ground =
            Rect::from_min_max(camera.to_screen([BORDER; 2]), camera.to_screen(size.map(|side| side - BORDER)));
        ui.painter().rect_filled(ground, 2.0, palette(&ui).canvas.0.lerp_to_gamma(palette(&ui).good.0, 0.09));
        (Self { ui, camera: *camera, ground, metre: POINTS_PER_METRE * camera.zoom }, background)
    }

    pub fn palette(&self) -> &Palette {
        palette(&self.ui)
    }

    /// It paints nothing beyond the edge.
    pub fn on_the_ground(&self) -> egui::Painter {
        self.ui.painter().with_clip_rect(self.ground)
    }

    pub fn on_screen(&self, at: Point) -> Pos2 {
        self.camera.to_screen([at.x, at.y].map(|metres| metres as f32 * POINTS_PER_METRE + BORDER))
    }

    pub fn on_ground(&self, at: Pos2) -> Point {
        let [x, y] = self.camera.to_picture(at).map(|points| f64::from((points - BORDER) / POINTS_PER_METRE));
        Point { x, y }
    }

    pub fn rect_of(&self, wall: Wall) -> Rect {
        Rect::from_two_pos(self.on_screen(wall.from), self.on_screen(wall.to))
    }

    pub fn has_room_for_icons(&self) -> bool {
        self.camera.zoom >= SMALLEST_ICON_ZOOM
    }

    pub fn paint_walls(&self, walls: &[Wall]) {
        let colour = self.palette().canvas.0.lerp_to_gamma(self.palette().weak.0, 0.55);
        for &wall in walls {
            self.ui.painter().rect_filled(self.rect_of(wall), 1.0, colour);
        }
    }

    /// A route goes round.
    pub fn paint_route(&self, waypoints: &[Point], colour: Color32) {
        let mut line = Vec::from_iter(waypoints.iter().map(|&at| self.on_screen(at)));
        for &at in &line {
            self.ui.painter().circle_stroke(at, 3.5, Stroke::new(1.0, colour));
        }
        if line.len() > 2 {
            line.push(line[0]);
        }
        self.ui.painter().extend(Shape::dashed_line(&line, Stroke::new(1.0, colour.gamma_multiply(0.45)), 4.0, 6.0));
    }

    /// An item that has no picture of its own has its kind written below it.
    pub fn paint_thing(&self, at: Pos2, looks: &Looks, sort: Sort, kind: &str) {
        let size = looks.metres * self.metre;
        if self.has_room_for_icons() {
            self.paint_text(at, looks.icon, size, looks.colour);
            if matches!(looks.icon, Icon::MapPin) {
                self.paint_caption(at, kind, looks.colour);
            }
        } else {
            let smallest_radius = if sort.is_character() { 2.0 } else { 0.8 };
            self.ui.painter().circle_filled(at, (size * 0.35).max(smallest_radius), looks.colour);
        }
    }

    pub fn paint_caption(&self, at: Pos2, text: &str, colour: Color32) {
        self.paint_text(at + egui::vec2(0.0, 0.7 * self.metre + 8.0), text, 11.0, colour);
    }

    pub fn paint_ring(&self, at: Pos2, colour: Color32) {
        self.ui.painter().circle_stroke(at, (0.7 * self.metre).max(6.0), Stroke::new(1.5, colour));
    }

    pub fn paint_text(&self, at: Pos2, text: impl ToString, size: f32, colour: Color32) {
        self.ui.painter().text(at, Align2::CENTER_CENTER, text, FontId::proportional(size.round()), colour);
    }
}
