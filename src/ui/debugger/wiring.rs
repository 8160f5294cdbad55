//! The wiring, with each card's active states under it and the event on its way.

use egui::{FontId, Id, Pos2, Rect, Sense, Stroke, Ui, vec2};

use super::sender_of;
use crate::layout::wiring::Wire;
use crate::project::InstanceId;
use crate::simulate::Session;
use crate::ui::canvas::Canvas;
use crate::ui::theme::palette;
use crate::ui::view::Checked;

/// Below this zoom, states would hide the cards.
const SMALLEST_STATES_ZOOM: f32 = 0.26;

#[derive(Default)]
pub struct Wiring {
    pub canvas: Canvas,
}

impl Wiring {
    /// Returns an instance whose card was clicked.
    pub fn ui(&mut self, ui: &mut Ui, session: &Session, checked: &Checked, travel: f32) -> Option<InstanceId> {
        let layout = checked.layout();
        let machine = &*session.run.machine;
        let moment = session.moment();
        let position = |instance: InstanceId| checked.program.instances[instance].position;
        let wires = carrying_wires(session, checked);
        let moved = moment.movers().map(position).collect();
        let (ui, clicked) = self.canvas.watch(ui, checked, &wires, moment.event(machine), moved);
        let camera = self.canvas.camera;
        if travel < 1.0 {
            for &wire in &wires {
                if let Some(at) = point_along(&camera.flattened(layout.wire_path(wire)), travel) {
                    ui.painter().circle(at, 5.0, palette(&ui).accent.0, Stroke::new(1.5, palette(&ui).canvas.0));
                }
            }
        }
        let charted: Vec<_> = machine.charted().collect();
        if camera.zoom >= SMALLEST_STATES_ZOOM {
            for members in charted.chunk_by(|&left, &right| position(left) == position(right)) {
                let card = camera.rect(layout.cards[position(members[0])].rect);
                if card.expand(30.0).intersects(ui.clip_rect()) {
                    active_states(&ui, session, members, card, camera.zoom);
                }
            }
        }
        charted.into_iter().find(|&instance| Some(position(instance)) == clicked)
    }
}

/// The wires that carry the moment's event from its sender.
fn carrying_wires(session: &Session, checked: &Checked) -> Vec<Wire> {
    let layout = checked.layout();
    let Some(event) = session.moment().event(&session.run.machine) else { return Vec::new() };
    let sender = sender_of(session.moment());
    let mut wires = Vec::new();
    for &wire in &layout.wires {
        let (card, row) = wire.from;
        if layout.cards[card].rows[row].event == event
            && sender.is_none_or(|sender| checked.program.instances[sender].position == card)
        {
            wires.push(wire);
        }
    }
    wires
}

/// Under a card, the states of the instances that it stands for.
fn active_states(ui: &Ui, session: &Session, members: &[InstanceId], card: Rect, zoom: f32) {
    let palette = palette(ui);
    let moment = session.moment();
    let has_moved = moment.movers().any(|mover| members.contains(&mover));
    let leaves: Vec<_> = members.iter().flat_map(|&member| moment.leaves(&session.run.machine, member)).collect();
    let text = leaves.join(", ");
    let font = FontId::proportional((11.0 * zoom).clamp(9.5, 16.0).round());
    let colour = if has_moved { palette.good.0 } else { palette.text.0 };
    let mut galley = ui.painter().layout_no_wrap(text.clone(), font.clone(), colour);
    // Names that do not fit are counted rather than cut.
    let mut shown = leaves.len();
    while shown > 1 && galley.size().x > card.width() + 30.0 * zoom {
        shown -= 1;
        let shorter = format!("{} +{}", leaves[..shown].join(", "), leaves.len() - shown);
        galley = ui.painter().layout_no_wrap(shorter, font.clone(), colour);
    }
    let label = Rect::from_min_size(card.center_bottom() + vec2(-galley.size().x / 2.0, 2.0), galley.size());
    ui.painter().rect_filled(label.expand2(vec2(2.0, 0.0)), 3.0, palette.canvas.0);
    ui.painter().galley(label.min, galley, palette.text.0);
    ui.interact(label, Id::unique(("states", members[0])), Sense::hover()).on_hover_text(text);
}

fn point_along(line: &[Pos2], fraction: f32) -> Option<Pos2> {
    let whole_length: f32 = line.windows(2).map(|ends| ends[0].distance(ends[1])).sum();
    let mut remaining = fraction * whole_length;
    for ends in line.windows(2) {
        let length = ends[0].distance(ends[1]);
        remaining -= length;
        if remaining < 0.0 {
            return Some(ends[1].lerp(ends[0], -remaining / length));
        }
    }
    None
}
