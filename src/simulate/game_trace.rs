//! The trace that a compiled NPC writes in a game, as a scenario that expects just what happened there.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;

use super::asked::Asked;
use super::cue::{Cue, Given, Literal, Scenario};
use super::trace_word::TraceWord;
use crate::engine::Time;
use crate::expr::Value;
use crate::text::{Place, Result, Source, span_of};

#[derive(Default)]
pub struct GameTrace {
    pub scenario: Scenario,
    /// One for each cue.
    pub places: Vec<Place>,
    pub project: String,
    /// Of the charts that wrote it.
    pub fingerprint: u32,
    /// It goes on past a restore, where a replay cannot follow.
    pub is_cut_short: bool,
}

/// The lines about one call of the game's, which are known only once it has ended.
#[derive(Default)]
struct Call {
    answers: Vec<(Cue, Place)>,
    stimulus: Option<(Cue, Place)>,
    delivered: Vec<(String, Literal)>,
    states: BTreeMap<(String, String), Place>,
    is_settled: bool,
    has_stopped: bool,
}

/// One line of a trace. Its first part says what kind it is.
struct Entry {
    parts: Vec<Value>,
    place: Place,
}

/// What follows a line that was understood.
enum Sequel {
    GoesOn,
    /// The cues of the call before are complete.
    NewCall,
    /// Past a restore, the trace cannot be followed.
    Restored,
}

#[derive(Default)]
struct Reader {
    trace: GameTrace,
    call: Call,
    /// What is known so far of the next answer.
    given: Given,
}

pub fn is_game_trace(source: &Source) -> bool {
    source.text.trim_start().starts_with("[\"npc\"")
}

fn value(json: &Json) -> Option<Value> {
    if let Some(items) = json.as_array() {
        return items.iter().map(value).collect::<Option<_>>().map(Value::List);
    }
    if let Some(parts) = json.get("record") {
        let fields = parts.as_array()?.chunks(2).map(|field| Some((field[0].as_str()?, value(field.get(1)?)?)));
        return fields.collect::<Option<_>>().map(Value::Record);
    }
    match json.get("number") {
        Some(number) => number.as_str()?.parse().ok().map(Value::Number),
        None => serde_json::from_value(json.clone()).ok(),
    }
}

impl Entry {
    fn parse(line: &str, place: Place) -> Option<Self> {
        let parts: Vec<Json> = serde_json::from_str(line).ok()?;
        Some(Self { parts: parts.iter().map(value).collect::<Option<_>>()?, place })
    }

    fn text(&self, index: usize) -> Option<String> {
        self.parts.get(index).map(Value::to_string)
    }

    fn number(&self, index: usize) -> Option<f64> {
        match self.parts.get(index)? {
            Value::Number(number) => Some(*number),
            _ => None,
        }
    }
}

impl GameTrace {
    /// A game that crashed may have left half a line, and half a step.
    /// `take` is shown the trace after each of the game's calls, and may take the cues out of it.
    pub fn read(source: &Arc<Source>, mut take: impl FnMut(&mut Self)) -> Result<Self> {
        let mut reader = Reader::default();
        for line in source.text.split_inclusive('\n').filter(|line| !line.trim().is_empty()) {
            let place = source.place(span_of(&source.text, line.trim()));
            match Entry::parse(line, place.clone()).and_then(|entry| reader.take(entry)) {
                Some(Sequel::GoesOn) => {}
                Some(Sequel::NewCall) => take(&mut reader.trace),
                Some(Sequel::Restored) if reader.call.stimulus.is_none() => {
                    return Err(place.error(
                        "This trace begins with a restored NPC. Only one that begins at `Start` can be replayed.",
                    ));
                }
                Some(Sequel::Restored) => {
                    reader.trace.is_cut_short = true;
                    break;
                }
                None if line.ends_with('\n') => {
                    return Err(place.error("This is not a line of a compiled NPC's trace."));
                }
                None => {}
            }
        }
        reader.finish_call();
        take(&mut reader.trace);
        Ok(reader.trace)
    }

    fn push(&mut self, cue: Cue, place: Place) {
        self.scenario.steps.push(cue);
        self.places.push(place);
    }
}

impl Reader {
    /// `None` for a line that no compiled NPC writes.
    fn take(&mut self, entry: Entry) -> Option<Sequel> {
        let kind = TraceWord::named(&entry.text(0)?)?;
        let last = Literal(entry.parts.last()?.clone());
        match kind {
            TraceWord::Start => self.begin_call(Cue::Start, entry.place),
            TraceWord::Send => self.begin_call(Cue::send(&entry.text(1)?, last.0), entry.place),
            TraceWord::Wait => self.begin_call(Cue::Wait(Time(entry.number(1)? as u64)), entry.place),
            TraceWord::Npc => {
                let project = entry.text(1)?;
                let fingerprint = entry.number(2)? as u32;
                let mask = entry.text(3).unwrap_or_default();
                self.trace.push(Cue::Recorded, entry.place);
                self.trace.project = project;
                self.trace.fingerprint = fingerprint;
                self.trace.scenario.mask = if mask.is_empty() { None } else { Some(mask) };
            }
            TraceWord::Parameter => {
                self.trace.push(Cue::Parameter(entry.text(1)?, entry.text(2)?, last.0), entry.place)
            }
            TraceWord::Seed => {
                self.finish_call();
                self.trace.push(Cue::Seed(entry.number(1).unwrap_or_default() as u32), entry.place);
            }
            TraceWord::Gone => {
                self.finish_call();
                self.trace.push(Cue::Gone(last.0), entry.place);
            }
            TraceWord::Argument => self.given.arguments.push(last),
            TraceWord::Sent => self.given.sends.push((entry.text(1)?, last)),
            TraceWord::Answer | TraceWord::Member => {
                let instance = entry.text(1)?;
                let name = entry.text(2)?;
                let asked = if kind == TraceWord::Member { Asked::Member(name) } else { Asked::from(name) };
                let given = Given { value: last, ..std::mem::take(&mut self.given) };
                self.call.answers.push((Cue::Gave(instance, asked, given), entry.place));
            }
            TraceWord::Delivered => {
                self.call.delivered.push((entry.text(1)?, last));
                self.call.is_settled = false;
            }
            TraceWord::In => {
                self.call.states.insert((entry.text(1)?, entry.text(2)?), entry.place);
            }
            TraceWord::Settled | TraceWord::Stopped => {
                self.call.is_settled = true;
                self.call.has_stopped = kind == TraceWord::Stopped;
            }
            TraceWord::Restore => return Some(Sequel::Restored),
        }
        let ends_a_call = matches!(kind, TraceWord::Send | TraceWord::Wait);
        Some(if ends_a_call { Sequel::NewCall } else { Sequel::GoesOn })
    }

    fn begin_call(&mut self, stimulus: Cue, place: Place) {
        self.finish_call();
        self.call.stimulus = Some((stimulus, place));
    }

    fn finish_call(&mut self) {
        let call = std::mem::take(&mut self.call);
        let Some((stimulus, place)) = call.stimulus else { return };
        for (answer, answer_place) in call.answers {
            self.trace.push(answer, answer_place);
        }
        self.trace.push(stimulus, place.clone());
        if call.is_settled {
            self.trace.push(Cue::Delivered(call.delivered), place.clone());
            self.trace.push(Cue::CameTo(call.states.into_keys().collect()), place.clone());
            if call.has_stopped {
                self.trace.push(Cue::Stopped, place);
            }
        }
    }
}
