//! Limits on a verification. What runs into one is unknown, and never a proof.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

pub const DEFAULT_SECONDS: u64 = 60;
pub const DEFAULT_MEGABYTES: usize = 1000;

#[derive(Clone)]
pub struct Budget<'a> {
    /// As the user gave it.
    time: Duration,
    /// How long after it began this work must end.
    allowed: Duration,
    began: Instant,
    pub bytes: usize,
    /// Is told the fraction that is done, and says whether to go on.
    report: &'a (dyn Fn(f32) -> bool + Sync),
    done: Arc<AtomicUsize>,
    planned: Arc<AtomicUsize>,
    /// What the automata take.
    table_bytes: Arc<AtomicUsize>,
    lane: Option<Lane>,
}

/// One of two ways to an answer. The one with less work wins, not the quicker, so that every run gives the same trace.
#[derive(Clone)]
struct Lane {
    work: Arc<AtomicUsize>,
    /// That of the other, once it has an answer.
    to_beat: Arc<AtomicUsize>,
}

impl Lane {
    fn is_beaten(&self) -> bool {
        self.work.load(Ordering::Relaxed) > self.to_beat.load(Ordering::Relaxed)
    }
}

/// Why there is no verdict, as a sentence.
#[derive(Clone, Debug, PartialEq)]
pub struct Undecided(pub String);

pub type Decided<T> = Result<T, Undecided>;

impl Undecided {
    pub(super) fn unreplayable() -> Self {
        Self("The verifier found a run that the engine does not repeat, and could not rule it out.".to_owned())
    }

    pub(super) fn outworked() -> Self {
        Self("It was put off, and not taken up again.".to_owned())
    }
}

impl<'a> Budget<'a> {
    pub fn new(time: Duration, megabytes: usize, report: &'a (dyn Fn(f32) -> bool + Sync)) -> Self {
        let bytes = megabytes.saturating_mul(1_000_000);
        Self {
            time,
            allowed: time,
            began: Instant::now(),
            bytes,
            report,
            done: Arc::default(),
            planned: Arc::default(),
            table_bytes: Arc::default(),
            lane: None,
        }
    }

    /// The same limits with the clock started again, so that one hard question does not starve the next.
    pub fn renewed(&self) -> Self {
        Self { began: Instant::now(), allowed: self.time, ..self.clone() }
    }

    pub(super) fn time_spent(&self) -> Duration {
        self.began.elapsed()
    }

    pub(super) fn less(&self, spent: Duration) -> Self {
        Self { allowed: self.allowed.saturating_sub(spent), ..self.clone() }
    }

    /// With this share of the time that is left.
    pub(super) fn share(&self, share: f64) -> Self {
        self.less(self.allowed.saturating_sub(self.time_spent()).mul_f64(1.0 - share))
    }

    /// A budget of its own, with this share of the time that is left.
    pub(super) fn part(&self, share: f64) -> Self {
        let time =
            self.allowed.saturating_sub(self.time_spent()).min(Duration::from_secs(u32::MAX.into())).mul_f64(share);
        Self { time, ..self.clone() }.renewed()
    }

    /// With a moment left in any case, so that what is quickly found is still told.
    pub(super) fn with_grace(&self) -> Self {
        const GRACE: Duration = Duration::from_millis(200);
        Self { allowed: self.allowed.max(self.time_spent() + GRACE.min(self.time)), ..self.clone() }
    }

    /// The same limits, and one on the work too. Running into that gives [`Undecided::outworked`].
    pub(super) fn with_quota(&self, work: usize) -> Self {
        let lane = Lane { work: Arc::default(), to_beat: Arc::new(work.into()) };
        Self { lane: Some(lane), ..self.clone() }
    }

    /// Tries two ways side by side, each with half the memory. `attempt` is told whether it is the second.
    pub(super) fn race<T: Send>(&self, attempt: impl Fn(bool, &Budget) -> Decided<T> + Sync) -> Decided<T> {
        let to_beat = Arc::new(AtomicUsize::new(usize::MAX));
        let run = |is_second: bool| {
            let lane = Lane { work: Arc::default(), to_beat: to_beat.clone() };
            let answer = attempt(is_second, &Self { lane: Some(lane.clone()), ..self.clone() });
            let work = if answer.is_ok() { lane.work.load(Ordering::Relaxed) } else { usize::MAX };
            to_beat.fetch_min(work, Ordering::Relaxed);
            (work, answer)
        };
        std::thread::scope(|scope| {
            let second = scope.spawn(|| run(true));
            let (first_work, first_answer) = run(false);
            let (second_work, second_answer) = second.join().expect("no worker panics");
            if second_work < first_work { second_answer } else { first_answer }
        })
    }

    pub(super) fn charge(&self, work: usize) {
        if let Some(lane) = &self.lane {
            lane.work.fetch_add(work, Ordering::Relaxed);
        }
    }

    /// For a model that takes the place of an earlier one.
    pub(super) fn for_new_tables(&self) -> Self {
        Self { table_bytes: Arc::default(), ..self.clone() }
    }

    /// Whether the automata still fit with this much more.
    pub(super) fn keeps_tables(&self, more: usize) -> bool {
        self.table_bytes.fetch_add(more, Ordering::Relaxed) + more <= self.bytes / 2
    }

    pub(super) fn plan(&self, questions: usize) {
        self.planned.fetch_add(questions, Ordering::Relaxed);
    }

    pub(super) fn advance(&self) {
        self.done.fetch_add(1, Ordering::Relaxed);
    }

    pub(super) fn check(&self) -> Decided<()> {
        let done = self.done.load(Ordering::Relaxed) as f32;
        let planned = self.planned.load(Ordering::Relaxed) as f32;
        if self.lane.as_ref().is_some_and(Lane::is_beaten) {
            return Err(Undecided::outworked());
        }
        if !(self.report)(done / (planned + 1.0)) {
            return Err(Undecided("It was cancelled.".to_owned()));
        }
        if self.time_spent() >= self.allowed {
            return Err(Undecided(format!("The time budget of {} s was spent.", self.time.as_secs_f64())));
        }
        Ok(())
    }

    pub(super) fn out_of_memory(&self) -> Undecided {
        Undecided(format!("The memory budget of {} MB was spent.", self.bytes / 1_000_000))
    }
}

impl Default for Budget<'_> {
    fn default() -> Self {
        Self::new(Duration::from_secs(DEFAULT_SECONDS), DEFAULT_MEGABYTES, &|_| true)
    }
}
