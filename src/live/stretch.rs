//! A part of an NPC's record, run again so that the debugger can show each of its moments.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::design::Design;
use super::followed::KeptPage;
use super::shadow::Mark;
use crate::engine::Time;
use crate::record::{PassageKind, Reader};
use crate::simulate::{Cue, Names, Run, Session, Snapshot};

/// A stretch that follows the game is begun anew when it has more.
const MOST_PAGES: u64 = 3;
const MOST_CUES: usize = 500_000;

pub struct Stretch {
    pub session: Session,
    pub design: Arc<Design>,
    reader: Reader,
    first_page: u64,
    /// The page that was read last, and how much of it.
    read: (u64, usize),
    /// Each entry that has led to moments, with the first of them.
    entries: Vec<(Mark, usize)>,
}

/// Whether one run can go from a page on into the next.
fn follows(earlier: &KeptPage, later: &KeptPage) -> bool {
    !later.page.is_after_gap && earlier.page.cast == later.page.cast
}

impl Stretch {
    /// With the page before it, so that what led up to its first moments can be seen.
    pub fn around(pages: &[Arc<KeptPage>], number: u64) -> Option<Self> {
        Self::over(pages, number.saturating_sub(1), number)
    }

    /// It begins later than at `first` where there is a gap. `None` where the charts are unknown.
    pub fn over(pages: &[Arc<KeptPage>], first: u64, last: u64) -> Option<Self> {
        let end = pages.iter().position(|kept| kept.number == last)?;
        let mut start = end;
        while start > 0 && pages[start].number > first && follows(&pages[start - 1], &pages[start]) {
            start -= 1;
        }
        let design = pages[end].design.clone()?;
        let mut stretch = Self {
            session: Session::new(design.machine.clone(), Names::default()),
            reader: Reader::new(pages[end].page.cast.clone()),
            design,
            first_page: pages[start].number,
            read: (pages[start].number, 0),
            entries: Vec::new(),
        };
        for kept in &pages[start..=end] {
            stretch.read(kept);
        }
        if stretch.entries.is_empty() { None } else { Some(stretch) }
    }

    /// Reads on to the end of that page. Returns false if it should be made anew instead.
    pub fn grow_to(&mut self, pages: &[Arc<KeptPage>], number: u64) -> bool {
        let (last_read, _) = self.read;
        let Some(start) = pages.iter().position(|kept| kept.number == last_read) else { return false };
        let wanted = &pages[start..start.max(pages.partition_point(|kept| kept.number <= number))];
        let is_within = (self.first_page..self.first_page + MOST_PAGES).contains(&number);
        let is_current = pages[start].design.as_ref().is_some_and(|design| Arc::ptr_eq(design, &self.design));
        if !is_within || !is_current || !wanted.windows(2).all(|pair| follows(&pair[0], &pair[1])) {
            return false;
        }
        for kept in wanted {
            self.read(kept);
        }
        true
    }

    fn read(&mut self, kept: &KeptPage) {
        let (last_read, length) = self.read;
        let first = if kept.number == last_read { length } else { 0 };
        let Self { session, entries, design, .. } = self;
        // The hub has kept only what can be read.
        let _ = self.reader.read(&kept.page.bytes, first, |passage| {
            let mut moments_before = session.run.moments.len();
            match passage.kind {
                PassageKind::Beginning(age) if entries.is_empty() => {
                    let run = Run::from_age(design.machine.clone(), age, passage.cues);
                    *session = Session::of_run(run, Names::default());
                    moments_before = 0;
                }
                _ if session.run.cues.len() > MOST_CUES => {}
                kind => {
                    if let PassageKind::Beginning(age) = kind {
                        session.run.skip_to(age);
                    }
                    for cue in passage.cues {
                        session.run.push(cue);
                    }
                }
            }
            if session.run.moments.len() > moments_before {
                entries.push((Mark { page: kept.number, offset: passage.offset, moment: 0 }, moments_before));
            }
        });
        self.read = (kept.number, kept.page.bytes.len());
    }

    /// Of the moment that is shown.
    pub fn mark(&self) -> Mark {
        let cursor = self.session.cursor();
        let (entry, first) = self.entries[self.entries.partition_point(|(_, first)| *first <= cursor) - 1];
        Mark { moment: cursor - first, ..entry }
    }

    /// The moment itself, or else the last before it.
    fn moment_at(&self, mark: Mark) -> usize {
        let after = self.entries.partition_point(|(entry, _)| *entry <= mark);
        let Some(&(entry, first)) = self.entries[..after].last() else { return 0 };
        let end = self.entries.get(after).map_or(self.session.run.moments.len(), |(_, next)| *next);
        let is_own = entry == Mark { moment: 0, ..mark };
        if is_own { (end - 1).min(first + mark.moment) } else { end - 1 }
    }

    pub fn go_to(&mut self, mark: Mark) {
        self.session.go_to(self.moment_at(mark));
    }

    /// To where the NPC had settled by then.
    pub fn go_to_time(&mut self, time: Time) {
        let steps = &self.session.run.steps;
        let step = &steps[steps.partition_point(|step| step.time <= time).saturating_sub(1)];
        self.session.go_to(step.moments.end - 1);
    }

    /// The game's calls that the two moments lie in, and those between, as a run of its own that needs no game.
    /// It sets only the parameters that are not the project's, so that it follows when the others are tuned.
    pub fn excerpt(&self, from: Mark, to: Mark) -> Run {
        let run = &self.session.run;
        let cue_of = |mark| run.steps[run.moments[self.moment_at(mark)].step].cue;
        let steps_before = run.steps.partition_point(|step| step.cue < cue_of(from.min(to)));
        let before = run.steps[..steps_before].last();
        let first = before.and_then(|step| step.cue).map_or(0, |cue| cue + 1);
        let end = cue_of(from.max(to)).map_or(0, |cue| cue + 1);

        let mut values = self.design.edition.parameters(self.design.program.mask.as_deref());
        let mut cues = vec![Cue::Recorded];
        let mut earlier = BTreeMap::new();
        for cue in &run.cues[..first] {
            if let Cue::Parameter(instance, name, _) = cue {
                earlier.insert((instance, name), cue.clone());
            }
        }
        let snapshot = before.map(|step| Cue::Resume(Box::new(Snapshot::of(&run.machine, &run.end_of(step).npc))));
        for cue in earlier.into_values().chain(snapshot).chain(run.cues[first..end].iter().cloned()) {
            let is_needed = match &cue {
                Cue::Parameter(instance, name, value) => {
                    values.insert((instance.clone(), name.clone()), value.clone()).as_ref() != Some(value)
                }
                other => !matches!(other, Cue::Recorded | Cue::Matches(_)),
            };
            if is_needed {
                cues.push(cue);
            }
        }
        Run::new(run.machine.clone(), cues)
    }
}
