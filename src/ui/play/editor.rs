//! Drawing a level by mouse. Each click or drag is one edit.

use egui::{Align2, FontId, Key, PointerButton, Pos2, Response, Stroke, StrokeKind, Ui, vec2};

use super::terrain::{Looks, Terrain, nth_colour};
use crate::playground::level::{Item, Piece, Spawn};
use crate::playground::{Level, Point, Sort, Wall};
use crate::text::Diagnostic;
use crate::ui::icon::Icon;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::widgets::camera::Camera;
use crate::ui::widgets::form::{Form, part};
use crate::ui::widgets::{self, faint};

/// In metres.
const GRID: f64 = 0.5;
/// How near the pointer must be to a piece, in points.
const REACH: f32 = 13.0;

#[derive(Clone, Copy, Default, PartialEq)]
enum Tool {
    #[default]
    Select,
    Wall,
    Waypoint,
    Item,
    Spawn,
}

const TOOLS: [(Tool, Icon, &str, &str); 5] = [
    (Tool::Select, Icon::MousePointer2, "Select", "Click a piece to change it, and drag it to move it."),
    (Tool::Wall, Icon::BrickWall, "Wall", "Drag from one corner of the wall to the other."),
    (Tool::Waypoint, Icon::Route, "Waypoint", "Each click adds to the selected spawn point's route."),
    (Tool::Item, Icon::MapPin, "Item", "Click to put down an item or a named place."),
    (Tool::Spawn, Icon::Bot, "Spawn point", "Click where NPCs are to start."),
];

#[derive(Default)]
pub struct Editor {
    tool: Tool,
    pub selected: Option<Piece>,
    drag: Option<Drag>,
}

#[derive(Clone, Copy)]
struct Drag {
    /// With none, a wall is being drawn.
    piece: Option<Piece>,
    from: Point,
    to: Point,
}

fn snapped(level: &Level, at: Point) -> Point {
    let snap = |metres: f64, side: f64| ((metres.max(0.0) / GRID).round() * GRID).min(side);
    Point { x: snap(at.x, level.width), y: snap(at.y, level.height) }
}

/// Before this frame, by when it is known whether the drag has taken hold of a piece.
fn was_dragged(ui: &Ui) -> bool {
    ui.ctx().dragged_id().is_some() && ui.ctx().drag_started_id().is_none()
}

impl Drag {
    fn apply_to(self, level: &mut Level) {
        match self.piece {
            Some(piece) => level.move_piece(piece, Point { x: self.to.x - self.from.x, y: self.to.y - self.from.y }),
            None => level.walls.push(Wall::between(self.from, self.to, level.far_corner())),
        }
    }
}

impl Editor {
    pub fn removal(&self, form: &Form<Level>) -> Option<Intent> {
        let piece = self.selected?;
        Some(form.attempt(move |level| level.remove_piece(piece)))
    }

    /// Lets go of the piece, whose number is about to be another's.
    pub fn take_removal(&mut self, form: &Form<Level>) -> Option<Intent> {
        let removal = self.removal(form);
        self.selected = None;
        removal
    }

    /// The one that is selected, or whose waypoint is.
    pub fn spawn(&self) -> Option<usize> {
        match self.selected? {
            Piece::Spawn(spawn) | Piece::Waypoint { spawn, .. } => Some(spawn),
            _ => None,
        }
    }

    pub fn ui(&mut self, ui: &mut Ui, camera: &mut Camera, form: &Form<Level>, out: &mut Outbox) {
        self.tools(ui);
        let is_panning = ui.input(|input| input.pointer.middle_down() || input.pointer.secondary_down());
        let may_pan = is_panning || (self.tool == Tool::Select && self.drag.is_none() && was_dragged(ui));
        let (terrain, background) = Terrain::open(ui, camera, form.value.far_corner(), may_pan);
        if ui.input(|input| input.key_pressed(Key::Escape)) {
            self.drag = None;
            self.tool = Tool::Select;
        }
        self.follow_pointer(&terrain, &background, form, out);
        let mut shown = form.value.clone();
        if let Some(drag) = self.drag {
            drag.apply_to(&mut shown);
        }
        self.paint(&terrain, &shown, form.project);
    }

    fn tools(&mut self, ui: &mut Ui) {
        ui.horizontal(|ui| {
            let mut advice = "";
            for (tool, icon, name, words) in TOOLS {
                if ui.selectable_label(self.tool == tool, format!("{icon} {name}")).accessible_name(name).clicked() {
                    self.tool = tool;
                }
                if self.tool == tool {
                    advice = words;
                }
            }
            widgets::truncated(ui, faint(advice));
        });
    }

    fn piece_at(&self, terrain: &Terrain, level: &Level, pointer: Pos2) -> Option<Piece> {
        let mut places = level.places();
        if let Some(Piece::Wall(index)) = self.selected
            && let Some(wall) = level.walls.get(index)
        {
            places.push((Piece::WallCorner(index), wall.to));
        }
        let distance = |&(_, at): &(Piece, Point)| terrain.on_screen(at).distance(pointer);
        let near = places.into_iter().filter(|place| distance(place) <= REACH);
        if let Some((piece, _)) = near.min_by(|one, other| distance(one).total_cmp(&distance(other))) {
            return Some(piece);
        }
        level.walls.iter().rposition(|&wall| terrain.rect_of(wall).expand(2.0).contains(pointer)).map(Piece::Wall)
    }

    fn select(&mut self, piece: Option<Piece>) {
        self.selected = match piece {
            Some(Piece::WallCorner(index)) => Some(Piece::Wall(index)),
            other => other,
        };
    }

    fn follow_pointer(&mut self, terrain: &Terrain, background: &Response, form: &Form<Level>, out: &mut Outbox) {
        let level = form.value;
        let Some(pointer) = background.interact_pointer_pos() else { return };
        let at = snapped(level, terrain.on_ground(pointer));
        if background.drag_started_by(PointerButton::Primary) {
            let origin = background.ctx.input(|input| input.pointer.press_origin()).unwrap_or(pointer);
            let piece = if self.tool == Tool::Wall { None } else { self.piece_at(terrain, level, origin) };
            if piece.is_some() || self.tool == Tool::Wall {
                self.drag = Some(Drag { piece, from: snapped(level, terrain.on_ground(origin)), to: at });
                self.select(piece);
            }
        }
        if let Some(drag) = &mut self.drag {
            drag.to = at;
        }
        if let Some(drag) = self.drag.take_if(|_| background.drag_stopped()) {
            out.push(form.change(move |level| drag.apply_to(level)));
            self.select(drag.piece.or(Some(Piece::Wall(level.walls.len()))));
        } else if background.clicked() {
            match self.tool {
                Tool::Select | Tool::Wall => self.select(self.piece_at(terrain, level, pointer)),
                Tool::Waypoint => out.push(self.new_waypoint(form, at)),
                Tool::Item => {
                    let kind = level.items.last().map_or("acorn", |item| &item.kind).to_owned();
                    out.push(part!(form.items).addition(Item { kind, at }));
                    self.selected = Some(Piece::Item(level.items.len()));
                }
                Tool::Spawn => {
                    let spawn = Spawn { at, faction: level.usual_faction(), ..Spawn::default() };
                    out.push(part!(form.spawns).addition(spawn));
                    self.selected = Some(Piece::Spawn(level.spawns.len()));
                }
            }
        }
    }

    /// For the last spawn point, if none is selected.
    fn new_waypoint(&mut self, form: &Form<Level>, at: Point) -> Intent {
        let spawns = part!(form.spawns);
        let Some(spawn) = self.spawn().and_then(|index| spawns.items().nth(index)).or(spawns.items().last()) else {
            return Intent::Fail(Diagnostic::new("A waypoint belongs to a spawn point. Put one of those down first."));
        };
        self.selected = Some(Piece::Spawn(spawn.index));
        let route = &spawn.form;
        part!(route.waypoints).addition(at)
    }

    fn paint(&self, terrain: &Terrain, level: &Level, project: &str) {
        let palette = terrain.palette();
        let paint = |at, sort, kind: &str, colour| {
            terrain.paint_thing(terrain.on_screen(at), &Looks::of(palette, sort, kind, colour), sort, kind);
        };
        terrain.paint_walls(&level.walls);
        for item in &level.items {
            paint(item.at, Sort::of_item(&item.kind), &item.kind, palette.weak.0);
        }
        for (index, spawn) in level.spawns.iter().enumerate() {
            let colour = nth_colour(&terrain.ui, level.faction(&spawn.faction).unwrap_or_default());
            let at = terrain.on_screen(spawn.at);
            terrain.paint_route(&spawn.waypoints, colour);
            paint(spawn.at, Sort::Npc, spawn.project_or(project), colour);
            let ahead = egui::Vec2::angled(spawn.facing.to_radians() as f32) * terrain.metre;
            terrain.ui.painter().arrow(at + 0.55 * ahead, 0.6 * ahead, Stroke::new(1.5, colour));
            let times = if spawn.count > 1 { format!(" × {}", spawn.count) } else { String::new() };
            let below_arrow = at + vec2(0.0, 0.5 * ahead.y.max(0.0));
            terrain.paint_caption(below_arrow, &format!("{}{times}", spawn.project_or(project)), palette.text.0);
            for (number, &waypoint) in (1..).zip(&spawn.waypoints).filter(|_| self.spawn() == Some(index)) {
                let beside = terrain.on_screen(waypoint) + vec2(6.0, -4.0);
                terrain.ui.painter().text(beside, Align2::LEFT_BOTTOM, number, FontId::proportional(11.0), colour);
            }
        }
        paint(level.player.at, Sort::Player, "player", palette.accent.0);
        if let Some(Piece::Wall(index)) = self.selected
            && let Some(&wall) = level.walls.get(index)
        {
            let rect = terrain.rect_of(wall);
            terrain.ui.painter().rect_stroke(rect, 1.0, Stroke::new(1.5, palette.text.0), StrokeKind::Outside);
            terrain.ui.painter().circle_filled(rect.max, 4.5, palette.accent.0);
        }
        for (_, at) in level.places().into_iter().filter(|(piece, _)| Some(*piece) == self.selected) {
            terrain.paint_ring(terrain.on_screen(at), palette.text.0);
        }
    }
}
