//! Painting a chart's drawing.

use egui::{Align2, FontId, Pos2, Rect, Stroke, StrokeKind, Ui, vec2};

use crate::layout::{Drawing, LINE_HEIGHT, Mark, Point, Shape, Tone, text_width};
use crate::ui::icon::Icon;
use crate::ui::theme::{Palette, palette};
use crate::ui::widgets::camera::{Camera, arrow_head};

/// Below this zoom, text would be specks, and a bar stands for each line.
const SMALLEST_TEXT_ZOOM: f32 = 0.36;

#[derive(Clone, Copy, PartialEq)]
pub enum Glow {
    Selected,
    /// An active leaf, or a transition that was just taken.
    Active,
    /// An active state with others inside it.
    Around,
    /// A transition whose guard was just found false.
    Refused,
}

pub fn drawing(ui: &Ui, camera: Camera, drawing: &Drawing, glow_of: impl Fn(Mark) -> Option<Glow>) {
    heated_drawing(ui, camera, drawing, glow_of, |_| 0.0);
}

/// A state's heat, from 0 to 1, reddens it.
pub fn heated_drawing(
    ui: &Ui,
    camera: Camera,
    drawing: &Drawing,
    glow_of: impl Fn(Mark) -> Option<Glow>,
    heat_of: impl Fn(Mark) -> f32,
) {
    let palette = palette(ui);
    let painter = ui.painter();
    let zoom = camera.zoom;
    for (shape, mark) in &drawing.shapes {
        let glow = if *mark == Mark::None { None } else { glow_of(*mark) };
        let stroke = stroke_of(glow, palette);
        match shape {
            Shape::Box { rect, radius, is_dashed, is_shaded, has_outline } => {
                let rect = camera.rect(*rect);
                if !rect.intersects(ui.clip_rect()) {
                    continue;
                }
                let is_solid = glow.is_some() || (*has_outline && !is_dashed);
                let outline = if is_solid { stroke } else { Stroke::NONE };
                let plain_fill = if *is_shaded { palette.raised.0 } else { palette.canvas.0 };
                let tint = if glow == Some(Glow::Active) { 0.22 } else { 0.0 };
                let heat = heat_of(*mark);
                let fill = if heat > 0.0 {
                    plain_fill.lerp_to_gamma(palette.error.0, 0.5 * heat.sqrt())
                } else {
                    plain_fill.lerp_to_gamma(palette.good.0, tint)
                };
                painter.rect(rect, radius * zoom, fill, outline, StrokeKind::Middle);
                if *is_dashed && glow.is_none() {
                    dashed_outline(ui, rect, stroke);
                }
            }
            Shape::Text { at, text, tone } => line_of_text(ui, camera, *at, text, *tone),
            Shape::Curve { points, has_arrow, .. } => {
                let line = camera.flattened(points);
                if *has_arrow {
                    arrow_head(painter, &line, (7.0 * zoom).max(3.0), stroke.color);
                }
                painter.line(line, stroke);
            }
            Shape::Dot { at, radius } => {
                painter.circle_filled(camera.to_screen(*at), radius * zoom, palette.text.0);
            }
        }
    }
}

fn stroke_of(glow: Option<Glow>, palette: &Palette) -> Stroke {
    match glow {
        Some(Glow::Selected) => Stroke::new(2.0, palette.accent.0),
        Some(Glow::Active) => Stroke::new(2.0, palette.good.0),
        Some(Glow::Around) => Stroke::new(1.2, palette.good.0),
        Some(Glow::Refused) => Stroke::new(2.0, palette.warning.0),
        None => Stroke::new(1.0, palette.weak.0),
    }
}

fn dashed_outline(ui: &Ui, rect: Rect, stroke: Stroke) {
    let rect = rect.intersect(ui.clip_rect().expand(10.0));
    let corners = [rect.left_top(), rect.right_top(), rect.right_bottom(), rect.left_bottom(), rect.left_top()];
    ui.painter().extend(egui::Shape::dashed_line(&corners, stroke, 5.0, 4.0));
}

fn line_of_text(ui: &Ui, camera: Camera, corner: Point, text: &str, tone: Tone) {
    let zoom = camera.zoom;
    let at = camera.to_screen([corner[0], corner[1] + LINE_HEIGHT / 2.0]);
    if !ui.clip_rect().expand2(vec2(400.0 * zoom, 20.0)).contains(at) {
        return;
    }
    let palette = palette(ui);
    let colour = match tone {
        Tone::Plain => palette.text.0,
        Tone::Weak => palette.weak.0,
        Tone::Event => palette.keyword.0,
        Tone::Guard => palette.attribute.0,
        Tone::Note => palette.warning.0,
        Tone::Error => palette.error.0,
    };
    // A state's name stays readable a little longer than the rest.
    let smallest_zoom = if tone == Tone::Plain { SMALLEST_TEXT_ZOOM * 0.7 } else { SMALLEST_TEXT_ZOOM };
    if zoom >= smallest_zoom {
        ui.painter().text(at, Align2::LEFT_CENTER, text, camera.font(), colour);
    } else {
        let bar = Stroke::new(6.0 * zoom, colour.gamma_multiply(0.5));
        ui.painter().hline(at.x..=at.x + text_width(text) * zoom, at.y, bar);
    }
}

pub fn warning(ui: &Ui, centre: Pos2) {
    let font = FontId::proportional(13.0);
    ui.painter().circle_filled(centre, 8.0, palette(ui).canvas.0);
    ui.painter().text(centre, Align2::CENTER_CENTER, Icon::TriangleAlert, font, palette(ui).warning.0);
}
