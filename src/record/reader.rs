//! Reads an NPC's pages as cues. The game recorded only what went in, and the simulator works out the rest again.

use super::bytes::{Cursor, named};
use super::holdings::Holdings;
use super::legend::VariableMeaning;
use super::pages::Cast;
use super::protocol::{Entry, SORTS, Sort};
use super::values::Objects;
use crate::engine::Time;
use crate::expr::Value;
use crate::simulate::{Asked, Cue, Given, Holder, Literal, Snapshot};
use crate::text::{Result, refuse};

/// Some thirty years, so that no sum of times overflows.
const MAX_AGE: Time = Time(Time::MAX_MILLISECONDS as u64 * 1000);
/// A few bytes can stand for long names, and for a whole snapshot.
const MAX_PAGE_WEIGHT: usize = 1 << 30;
const MAX_CALL_WEIGHT: usize = 32 << 20;

/// The cues of one entry, with the game's answers in it.
#[derive(Debug)]
pub struct Passage {
    /// Of its entry, on the page.
    pub offset: usize,
    pub kind: PassageKind,
    pub cues: Vec<Cue>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum PassageKind {
    /// It needs nothing that came before. The NPC has this age then.
    Beginning(Time),
    Sequel,
    /// The game has stopped the NPC, or is restoring it.
    Stop,
}

pub struct Reader {
    pub cast: Cast,
    pub holdings: Holdings,
    /// After the last entry.
    pub age: Time,
    /// Nothing has been missed since a head. Otherwise entries are passed over until the next.
    is_following: bool,
    objects: Objects,
    last_idle: Time,
    /// A call of the game's, whose answers are still coming. Its last cue is the stimulus.
    open: Option<Passage>,
    /// What the game has sent during the call from a chart that is answered next.
    sends: Vec<(String, Literal)>,
    passages: Vec<Passage>,
    /// About how many bytes of cues the page, and the open call, have come to.
    page_weight: usize,
    call_weight: usize,
}

impl Reader {
    pub fn new(cast: Cast) -> Self {
        Self {
            holdings: Holdings::blank(&cast.legend),
            cast,
            age: Time(0),
            is_following: false,
            objects: Objects::default(),
            last_idle: Time(0),
            open: None,
            sends: Vec::new(),
            passages: Vec::new(),
            page_weight: 0,
            call_weight: 0,
        }
    }

    pub fn is_following(&self) -> bool {
        self.is_following
    }

    /// The next head is then a beginning.
    pub fn lose_track(&mut self) {
        self.is_following = false;
    }

    /// Reads a page from an entry on. It must end with a whole call.
    pub fn read(&mut self, page: &[u8], first: usize, mut take: impl FnMut(Passage)) -> Result<()> {
        let mut cursor = Cursor::new(page);
        cursor.at = first;
        self.page_weight = 0;
        while !cursor.is_at_end() {
            self.read_entry(&mut cursor)?;
            if self.page_weight > MAX_PAGE_WEIGHT || self.call_weight > MAX_CALL_WEIGHT {
                refuse!("It has a page with far more checks or answers than any game writes.");
            }
            if cursor.is_at_end() {
                self.close_call();
            }
            for passage in self.passages.drain(..) {
                take(passage);
            }
        }
        Ok(())
    }

    fn snapshot(&mut self) -> Box<Snapshot> {
        self.page_weight += self.cast.legend.weight;
        Box::new(self.holdings.snapshot(&self.cast))
    }

    fn read_entry(&mut self, cursor: &mut Cursor) -> Result<()> {
        let offset = cursor.at;
        let code = cursor.count()?;
        let number = usize::try_from(code / SORTS).unwrap_or(usize::MAX);
        match (Sort::try_from(code % SORTS), Entry::try_from(code / SORTS)) {
            (Ok(sort @ (Sort::Event | Sort::EventWithPayload)), _) => {
                let payload = self.value_if(sort == Sort::EventWithPayload, cursor)?;
                let event = named(&self.cast.legend.events, number, "an event")?;
                self.page_weight += event.len();
                self.open_call(offset, Cue::send(event, payload));
            }
            (Ok(sort @ (Sort::Call | Sort::Answer)), _) => {
                let answer = self.value_if(sort == Sort::Answer, cursor)?;
                let (instance, name) = named(&self.cast.legend.questions, number, "a call")?.clone();
                self.add_answer(instance, Asked::from(name), answer)?;
            }
            (Ok(Sort::Entry), Ok(entry)) => self.read_other(entry, offset, cursor)?,
            _ => refuse!("It has an entry of an unknown kind."),
        }
        Ok(())
    }

    fn read_other(&mut self, entry: Entry, offset: usize, cursor: &mut Cursor) -> Result<()> {
        match entry {
            Entry::Start | Entry::Turn | Entry::Resume => self.read_head(entry, offset, cursor)?,
            Entry::Check | Entry::Parameters => {
                let mut cues = self.holdings.read_parameters(cursor, &self.cast, &mut self.objects)?;
                if entry == Entry::Check {
                    self.holdings.read_changes(cursor, &self.cast.legend, &mut self.objects)?;
                    cues.push(Cue::Matches(self.snapshot()));
                }
                self.add(offset, PassageKind::Sequel, cues);
            }
            Entry::Tick => {
                let length = self.grow(Time(cursor.count()?))?;
                self.open_call(offset, Cue::Wait(length));
            }
            Entry::Idle | Entry::IdleAgain => {
                let length = if entry == Entry::Idle { Time(cursor.count()?) } else { self.last_idle };
                self.last_idle = self.grow(length)?;
                self.add(offset, PassageKind::Sequel, vec![Cue::Idle(length)]);
            }
            Entry::NamedEvent => {
                let name = cursor.text()?;
                let cue = Cue::send(&name, self.objects.value(cursor)?);
                self.open_call(offset, cue);
            }
            Entry::Sent => self.sends.push((cursor.text()?, Literal(self.objects.value(cursor)?))),
            Entry::Member => {
                let instance = cursor.index()?;
                let asked = Asked::Member(cursor.text()?);
                let answer = self.objects.value(cursor)?;
                self.add_answer(instance, asked, answer)?;
            }
            Entry::Seed | Entry::Destroyed => {
                let value = self.objects.value(cursor)?;
                let cue = if entry == Entry::Seed { seed_cue(&value) } else { Cue::Gone(value) };
                self.add(offset, PassageKind::Sequel, vec![cue]);
            }
            Entry::Assign => {
                let cue = self.assignment(cursor)?;
                self.open_call(offset, cue);
            }
            Entry::Stop => {
                self.add(offset, PassageKind::Stop, Vec::new());
                self.is_following = false;
            }
        }
        Ok(())
    }

    fn read_head(&mut self, entry: Entry, offset: usize, cursor: &mut Cursor) -> Result<()> {
        self.close_call();
        self.age = Time(0);
        self.grow(Time(cursor.count()?))?;
        self.holdings = Holdings::blank(&self.cast.legend);
        let mut cues = self.holdings.read_parameters(cursor, &self.cast, &mut self.objects)?;
        self.holdings.read_changes(cursor, &self.cast.legend, &mut self.objects)?;
        let snapshot = self.snapshot();
        let was_following = std::mem::replace(&mut self.is_following, true);
        let beginning = PassageKind::Beginning(self.age);
        if entry == Entry::Start {
            cues.extend([seed_cue(&snapshot.dice.0), Cue::Start]);
            self.open = Some(Passage { offset, kind: beginning, cues });
        } else if entry == Entry::Turn && was_following {
            cues.push(Cue::Matches(snapshot));
            self.add(offset, PassageKind::Sequel, cues);
        } else {
            cues.push(Cue::Resume(snapshot));
            self.add(offset, beginning, cues);
        }
        Ok(())
    }

    fn assignment(&mut self, cursor: &mut Cursor) -> Result<Cue> {
        let legend = &self.cast.legend;
        let meaning = named(&legend.variables, cursor.index()?, "a variable")?;
        let VariableMeaning::Held(instance, Holder::Variable, name) = meaning else {
            refuse!("It assigns a variable that is the engine's own.");
        };
        let (owner, _) = &legend.instances[*instance];
        Ok(Cue::Assign(owner.clone(), name.clone(), self.objects.value(cursor)?))
    }

    fn value_if(&mut self, is_there: bool, cursor: &mut Cursor) -> Result<Value> {
        if is_there { self.objects.value(cursor) } else { Ok(Value::Null) }
    }

    /// Returns the length.
    fn grow(&mut self, length: Time) -> Result<Time> {
        if length.0 > MAX_AGE.0 - self.age.0 {
            refuse!("It has an NPC that is more than thirty years old, which is the limit.");
        }
        self.age.0 += length.0;
        Ok(length)
    }

    fn add_answer(&mut self, instance: usize, asked: Asked, answer: Value) -> Result<()> {
        let (owner, _) = named(&self.cast.legend.instances, instance, "an instance")?;
        let weight = size_of::<Cue>() + owner.len() + asked.to_string().len();
        self.call_weight += weight;
        self.page_weight += weight;
        let given = Given { arguments: Vec::new(), value: Literal(answer), sends: std::mem::take(&mut self.sends) };
        if let Some(Passage { cues, .. }) = &mut self.open {
            cues.insert(cues.len() - 1, Cue::Gave(owner.clone(), asked, given));
        }
        Ok(())
    }

    fn open_call(&mut self, offset: usize, stimulus: Cue) {
        self.close_call();
        if self.is_following {
            self.open = Some(Passage { offset, kind: PassageKind::Sequel, cues: vec![stimulus] });
        }
    }

    fn close_call(&mut self) {
        self.sends.clear();
        self.call_weight = 0;
        self.passages.extend(self.open.take());
    }

    fn add(&mut self, offset: usize, kind: PassageKind, cues: Vec<Cue>) {
        self.close_call();
        if self.is_following {
            self.passages.push(Passage { offset, kind, cues });
        }
    }
}

fn seed_cue(value: &Value) -> Cue {
    Cue::Seed(if let Value::Number(seed) = value { *seed as u32 } else { 0 })
}
