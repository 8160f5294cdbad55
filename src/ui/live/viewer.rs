//! The place in the picked NPC's record that is shown.

use crate::engine::Time;
use crate::live::{Mark, NpcKey, Picked, Stretch};
use crate::simulate::{Run, Stride};

/// A scenario with no marked beginning goes so far back.
pub const USUAL_EXCERPT: Time = Time(10_000_000);
const MOST_EXCERPT_PAGES: u64 = 8;

#[derive(Default)]
pub struct Viewer {
    npc: Option<NpcKey>,
    pub stretch: Option<Stretch>,
    /// Otherwise it moves on with the game.
    pub is_rewound: bool,
    /// The NPC's age at the place.
    pub time: Time,
    /// Where the designer wants a scenario to begin.
    pub beginning: Option<(Mark, Time)>,
    /// A place to go to once its NPC is the picked one.
    wanted: Option<(NpcKey, Mark)>,
}

/// The last page that had begun by then.
fn page_at(picked: &Picked, time: Time) -> Option<u64> {
    let after = picked.pages.partition_point(|kept| kept.begins <= time);
    picked.pages.get(after.saturating_sub(1)).map(|kept| kept.number)
}

impl Viewer {
    pub fn follow(&mut self, picked: &Picked) {
        let key = picked.row.key;
        if self.npc != Some(key) {
            *self = Self { npc: Some(key), wanted: self.wanted, ..Self::default() };
        }
        if let Some((_, mark)) = self.wanted.take_if(|(npc, _)| *npc == key) {
            self.go_to(picked, mark);
        }
        if !self.is_rewound {
            self.time = picked.age;
            if let Some(stretch) = picked.pages.last().and_then(|last| self.reach(picked, last.number)) {
                stretch.session.go_to(usize::MAX);
                stretch.session.leave_empty_tick();
            }
        }
    }

    fn reach(&mut self, picked: &Picked, page: u64) -> Option<&mut Stretch> {
        if !self.stretch.as_mut().is_some_and(|stretch| stretch.grow_to(&picked.pages, page)) {
            self.stretch = Stretch::around(&picked.pages, page);
        }
        self.stretch.as_mut()
    }

    pub fn go_live(&mut self) {
        self.is_rewound = false;
    }

    pub fn stay_at_cursor(&mut self) {
        if let Some(stretch) = &self.stretch {
            self.is_rewound = true;
            self.time = stretch.session.step().time;
        }
    }

    pub fn go_to(&mut self, picked: &Picked, mark: Mark) {
        if let Some(stretch) = self.reach(picked, mark.page) {
            stretch.go_to(mark);
            self.stay_at_cursor();
        }
    }

    pub fn go_to_once_picked(&mut self, npc: NpcKey, mark: Mark) {
        self.wanted = Some((npc, mark));
    }

    pub fn go_to_time(&mut self, picked: &Picked, time: Time) {
        self.is_rewound = true;
        self.time = time;
        if let Some(stretch) = page_at(picked, time).and_then(|page| self.reach(picked, page)) {
            stretch.go_to_time(time);
        }
    }

    pub fn go_back(&mut self, picked: &Picked, stride: Stride) {
        let Some(stretch) = &mut self.stretch else { return };
        let page = stretch.mark().page;
        if stretch.session.cursor() > 0 {
            stretch.session.go_back(stride);
        } else if picked.pages.first().is_some_and(|oldest| oldest.number < page) {
            self.go_to(picked, Mark { page: page - 1, offset: usize::MAX, moment: 0 });
        }
        self.stay_at_cursor();
    }

    pub fn go_forward(&mut self, picked: &Picked, stride: Stride) {
        let Some(mark) = self.stretch.as_ref().map(Stretch::mark) else { return };
        // What has come since, on this page and on the next.
        for kept in picked.pages.iter().filter(|kept| kept.number >= mark.page).take(2) {
            let Some(stretch) = self.reach(picked, kept.number) else { return };
            stretch.go_to(mark);
            if stretch.mark() > mark {
                break;
            }
            if !stretch.session.is_at_end() {
                stretch.session.go_forward(stride);
                break;
            }
        }
        self.stay_at_cursor();
    }

    pub fn mark_beginning(&mut self) {
        self.beginning = self.stretch.as_ref().map(|stretch| (stretch.mark(), stretch.session.step().time));
    }

    /// From the marked beginning to the place, as far as that has no gap.
    pub fn excerpt(&self, picked: &Picked) -> Option<Run> {
        let here = self.stretch.as_ref()?.mark();
        let usual_time = Time(self.time.0.saturating_sub(USUAL_EXCERPT.0));
        let other_page = self.beginning.map(|(mark, _)| mark.page).or(page_at(picked, usual_time))?;
        let last = here.page.max(other_page);
        let first = here.page.min(other_page).max(last.saturating_sub(MOST_EXCERPT_PAGES));
        let mut stretch = Stretch::over(&picked.pages, first, last)?;
        stretch.go_to_time(usual_time);
        let beginning = self.beginning.map_or(stretch.mark(), |(mark, _)| mark);
        Some(stretch.excerpt(beginning, here))
    }
}
