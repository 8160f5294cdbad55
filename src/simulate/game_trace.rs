//! The trace that a compiled NPC writes in a game, as a scenario that expects just what happened there.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde_json::Value as Json;

use super::asked::Asked;
use super::cue::{Cue, Given, Left, Literal, Scenario};
use super::snapshot::{Holder, Pending, Snapshot};
use super::trace_word::{TRACE_VERSION, TraceWord};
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
    /// It goes on past a stop, or past a restore that no snapshot follows, where a replay cannot.
    pub is_cut_short: bool,
}

/// The lines about one call of the game's, which are known only once it has ended.
#[derive(Default)]
struct Call {
    answers: Vec<(Cue, Place)>,
    stimulus: Option<(Cue, Place)>,
    delivered: Vec<(String, Literal)>,
    states: BTreeMap<(String, String), Place>,
    /// What has changed. After a snapshot's first line, that is everything.
    data: Snapshot,
    has_timers: bool,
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
    /// It is from a later Sheaf.
    TooNew,
}

#[derive(Default)]
struct Reader {
    trace: GameTrace,
    call: Call,
    /// What is known so far of the next answer.
    given: Given,
    has_begun: bool,
    /// From a restore or a stop, all is passed over until the next snapshot.
    restored_at: Option<Place>,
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
                Some(Sequel::TooNew) => {
                    return Err(place.error("This trace is from the export of a newer Sheaf. Replay it with that."));
                }
                None if line.ends_with('\n') => {
                    return Err(place.error("This is not a line of a compiled NPC's trace."));
                }
                None => {}
            }
        }
        if let (Some(place), false) = (&reader.restored_at, reader.has_begun) {
            return Err(place
                .clone()
                .error("This trace begins with a restored NPC, and has no snapshot of it. Export again."));
        }
        reader.trace.is_cut_short = reader.restored_at.is_some();
        reader.finish_call();
        take(&mut reader.trace);
        Ok(reader.trace)
    }

    fn take_heading(&mut self, entry: Entry) -> Option<()> {
        self.project = entry.text(1)?;
        self.fingerprint = entry.number(2)? as u32;
        let mask = entry.text(3).unwrap_or_default();
        self.scenario.mask = if mask.is_empty() { None } else { Some(mask) };
        self.push(Cue::Recorded, entry.place);
        Some(())
    }

    fn push(&mut self, cue: Cue, place: Place) {
        self.scenario.steps.push(cue);
        self.places.push(place);
    }
}

impl Call {
    fn take_data(&mut self, kind: TraceWord, entry: &Entry, last: Literal) -> Option<()> {
        let data = &mut self.data;
        match kind {
            TraceWord::Remembers => data.remembered.push((entry.text(1)?, entry.text(2)?, entry.text(3)?)),
            TraceWord::Clock => data.clock = last,
            TraceWord::Dice => data.dice = last,
            TraceWord::Holds => data.held.push((entry.text(1)?, Holder::named(&entry.text(2)?)?, entry.text(3)?, last)),
            TraceWord::Timer => data.timers.push(Pending {
                instance: entry.text(1)?,
                event: entry.text(2)?,
                left: Time(entry.number(3)? as u64),
                id: Literal(entry.parts.get(4)?.clone()),
                payload: last,
                label: None,
            }),
            TraceWord::Label => data.timers.last_mut()?.label = Some((entry.number(1)? as usize, last)),
            _ => self.has_timers = true,
        }
        Some(())
    }

    /// A wait may change a variable more than once, and the last value counts.
    fn expectations_of_data(&self) -> Vec<Cue> {
        let mut values = BTreeMap::new();
        for (instance, _, name, value) in self.data.held.iter().filter(|(_, holder, ..)| *holder == Holder::Variable) {
            values.insert((instance, name), Cue::Equals(instance.clone(), name.clone(), value.0.clone()));
        }
        let mut cues = Vec::from_iter(values.into_values());
        if self.has_timers {
            let pending = self.data.timers.iter().map(|it| (it.instance.clone(), it.event.clone(), Left(it.left)));
            cues.push(Cue::Timers(pending.collect()));
        }
        cues
    }
}

impl Reader {
    /// `None` for a line that no compiled NPC writes.
    fn take(&mut self, entry: Entry) -> Option<Sequel> {
        let kind = TraceWord::named(&entry.text(0)?)?;
        let last = Literal(entry.parts.last()?.clone());
        if self.restored_at.is_some() && kind != TraceWord::Snapshot {
            return Some(Sequel::GoesOn);
        }
        match kind {
            TraceWord::Version if entry.number(1)? > TRACE_VERSION as f64 => return Some(Sequel::TooNew),
            TraceWord::Version => {}
            TraceWord::Restore => self.restored_at = Some(entry.place),
            TraceWord::Snapshot => {
                self.restored_at = None;
                self.begin_call(Cue::Resume(Box::default()), entry.place);
            }
            TraceWord::Remembers
            | TraceWord::Clock
            | TraceWord::Dice
            | TraceWord::Holds
            | TraceWord::Timers
            | TraceWord::Timer
            | TraceWord::Label => self.call.take_data(kind, &entry, last)?,
            TraceWord::Start => self.begin_call(Cue::Start, entry.place),
            TraceWord::Send => self.begin_call(Cue::send(&entry.text(1)?, last.0), entry.place),
            TraceWord::Wait => self.begin_call(Cue::Wait(Time(entry.number(1)? as u64)), entry.place),
            TraceWord::Npc => {
                self.finish_call();
                self.trace.take_heading(entry)?;
            }
            TraceWord::Parameter => {
                self.finish_call();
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
        }
        let ends_a_call = matches!(kind, TraceWord::Send | TraceWord::Wait);
        Some(if ends_a_call { Sequel::NewCall } else { Sequel::GoesOn })
    }

    fn begin_call(&mut self, stimulus: Cue, place: Place) {
        self.finish_call();
        self.has_begun = true;
        self.call.stimulus = Some((stimulus, place));
    }

    fn finish_call(&mut self) {
        let call = std::mem::take(&mut self.call);
        let of_data = call.expectations_of_data();
        let Some((stimulus, place)) = call.stimulus else { return };
        if matches!(stimulus, Cue::Resume(_)) {
            // A crash may have left half of one.
            if call.is_settled {
                let snapshot = Snapshot { states: call.states.into_keys().collect(), ..call.data };
                self.trace.push(Cue::Resume(Box::new(snapshot)), place);
            }
            return;
        }
        for (answer, answer_place) in call.answers {
            self.trace.push(answer, answer_place);
        }
        self.trace.push(stimulus, place.clone());
        if call.is_settled {
            self.trace.push(Cue::Delivered(call.delivered), place.clone());
            self.trace.push(Cue::CameTo(call.states.into_keys().collect()), place.clone());
            for cue in of_data {
                self.trace.push(cue, place.clone());
            }
            if call.has_stopped {
                self.trace.push(Cue::Stopped, place);
            }
        }
    }
}
