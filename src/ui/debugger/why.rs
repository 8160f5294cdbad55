//! The moment at the cursor, explained.

use egui::{Button, Color32, RichText, ScrollArea, Ui};

use super::colour_of;
use crate::check::Severity;
use crate::expr::Value;
use crate::simulate::{Account, Line, Mood, Session, Verdict};
use crate::text::{Diagnostic, Place};
use crate::ui::action::Action;
use crate::ui::inspector::Focus;
use crate::ui::outbox::{Intent, Outbox};
use crate::ui::theme::{Palette, palette};
use crate::ui::view::Checked;
use crate::ui::widgets::{self, chip, faint, hint, split_row};

/// An answer with which the designer wants the step taken again.
struct Retry {
    question: usize,
    value: Value,
}

pub fn show(ui: &mut Ui, session: &mut Session, checked: &Checked, offers_retries: bool, out: &mut Outbox) {
    let cursor = session.cursor();
    let (heading, origin) = session.run.heading(cursor);
    let mut accounts = session.run.accounts(cursor);
    if !offers_retries {
        for line in accounts.iter_mut().flat_map(|account| &mut account.lines) {
            line.answers.clear();
        }
    }
    ui.horizontal(|ui| {
        widgets::truncated(ui, widgets::strong(heading));
        if ui.available_width() > 40.0 {
            widgets::truncated(ui, faint(origin));
        }
    });
    let mut retry = None;
    ScrollArea::vertical().id_salt(cursor).auto_shrink(false).show(ui, |ui| {
        alerts(ui, session);
        if accounts.is_empty() {
            let is_delivery = session.moment().delivered.is_some();
            hint(ui, if is_delivery { "Nothing hears this event." } else { "No chart is waiting on a guard." });
        }
        for account in &accounts {
            widgets::if_visible(ui, (cursor, account.instance), |ui| {
                let card = widgets::card(ui, false, |ui| listener(ui, session, checked, account, out));
                if retry.is_none() {
                    retry = card.inner;
                }
            });
        }
    });
    if let Some(Retry { question, value }) = retry {
        session.retry_with(question, value);
    }
}

/// The step's failures and objection, and the breakpoint that was hit.
fn alerts(ui: &mut Ui, session: &Session) {
    let step = session.step();
    for failure in session.run.failures.iter().filter(|failure| failure.step == session.moment().step).take(5) {
        widgets::error(ui, &Diagnostic::new(&failure.message));
    }
    if let Some(objection) = &step.objection
        && session.cursor() == step.moments.start
    {
        widgets::diagnostic(ui, &Diagnostic::new(objection), Severity::Warning);
    }
    if let Some(breakpoint) = session.breakpoint_at(session.cursor()) {
        widgets::note(ui, &format!("Breakpoint: {}.", breakpoint.words()), palette(ui).error.0);
    }
}

fn listener(ui: &mut Ui, session: &Session, checked: &Checked, account: &Account, out: &mut Outbox) -> Option<Retry> {
    const SHOWN: usize = 60;
    let linked = &checked.program.instances[account.instance];
    let palette = palette(ui);
    let verdict_colour = match account.verdict {
        Verdict::Moved => palette.good.0,
        Verdict::GuardFalse => palette.warning.0,
        Verdict::WrongState => palette.weak.0,
    };
    let name = widgets::strong(&linked.name).color(colour_of(ui, checked, account.instance));
    ui.spacing_mut().interact_size.y = 18.0;
    let verdict = |ui: &mut Ui| chip(ui, account.verdict.words(), verdict_colour);
    split_row(ui, verdict, |ui| {
        widgets::truncated(ui, name);
    });
    let mut retry = None;
    for Line { text, mood, place, answers } in account.lines.iter().take(SHOWN) {
        widgets::note(ui, text, line_colour(palette, *mood, account.verdict));
        if let Some(place) = place
            && place_link(ui, place)
        {
            out.push(Intent::Do(Action::Compose));
            out.push(Intent::Reveal(checked.target(linked.position), Focus::in_text(place)));
        }
        for (question, value) in answers {
            let Value::Boolean(was) = value else { continue };
            let label = format!("Try again with {} {}", session.run.machine.questions[*question].name, !was);
            let button = Button::new(RichText::new(label).small()).small().truncate();
            if ui.add(button).clicked() && retry.is_none() {
                retry = Some(Retry { question: *question, value: Value::Boolean(!was) });
            }
        }
    }
    if account.lines.len() > SHOWN {
        hint(ui, &format!("And {} more.", account.lines.len() - SHOWN));
    }
    retry
}

fn line_colour(palette: &Palette, mood: Mood, verdict: Verdict) -> Color32 {
    match mood {
        Mood::Move => palette.text.0,
        Mood::Detail => palette.weak.0,
        Mood::Refusal if verdict == Verdict::WrongState => palette.text.0,
        Mood::Refusal => palette.warning.0,
        Mood::Fault => palette.error.0,
        Mood::Assumption => palette.accent.0,
    }
}

/// Returns whether it was clicked.
fn place_link(ui: &mut Ui, place: &Place) -> bool {
    let (line, _) = place.line_and_column();
    ui.link(RichText::new(format!("{}, line {line}", place.source.path)).small()).clicked()
}
