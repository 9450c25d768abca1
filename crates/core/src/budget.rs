//! What every long job takes: its limits, seed and stop flag, and the clock that ends it.

use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use web_time::Instant;

/// The limits, seed and stop flag of a long job. Each job says which limits it heeds, and what it
/// does when there is none.
#[derive(Clone, Copy, Default)]
pub struct Search<'a> {
    /// Stop at the first valid plan.
    pub first: bool,
    /// Return by this time.
    pub deadline: Option<Instant>,
    /// Stop after this many rounds of improving. With one thread and no deadline, the result then
    /// repeats exactly.
    pub iterations: Option<u64>,
    /// For the search's random choices.
    pub seed: u64,
    /// How many threads may share the work; 0 means one for each core.
    pub threads: usize,
    /// Once this is set, the job ends with what it has so far.
    pub interrupt: Option<&'a AtomicBool>,
    /// Told now and then how the search stands.
    pub progress: Option<&'a (dyn Fn(Standing) + Sync)>,
}

/// How a search stands.
#[derive(Debug, Clone, Copy, Default)]
pub struct Standing {
    /// The share of its time or iterations that is spent, from 0 to 1.
    pub spent: f64,
    /// The best plan's cost: by its objective for a fleet, and its makespan for coverage.
    pub cost: u64,
    /// No plan costs less.
    pub lower_bound: u64,
}

impl<'a> Search<'a> {
    /// Sets [`first`](Self::first).
    pub fn with_first(self, first: bool) -> Self {
        Self { first, ..self }
    }

    /// Sets the deadline to `limit` from now, or to none if that is past the clock's range.
    pub fn with_time_limit(self, limit: Duration) -> Self {
        Self { deadline: Instant::now().checked_add(limit), ..self }
    }

    /// Sets [`iterations`](Self::iterations).
    pub fn with_iterations(self, iterations: u64) -> Self {
        Self { iterations: Some(iterations), ..self }
    }

    /// Sets [`seed`](Self::seed).
    pub fn with_seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Sets [`threads`](field@Self::threads).
    pub fn with_threads(self, threads: usize) -> Self {
        Self { threads, ..self }
    }

    /// Sets [`interrupt`](Self::interrupt).
    pub fn with_interrupt(self, interrupt: &'a AtomicBool) -> Self {
        Self { interrupt: Some(interrupt), ..self }
    }

    /// Sets [`progress`](Self::progress).
    pub fn with_progress(self, progress: &'a (dyn Fn(Standing) + Sync)) -> Self {
        Self { progress: Some(progress), ..self }
    }

    /// The limits, seed and threads alone, which borrow nothing and so can be kept.
    pub fn limits(&self) -> Search<'static> {
        let Self { first, deadline, iterations, seed, threads, .. } = *self;
        Search { first, deadline, iterations, seed, threads, interrupt: None, progress: None }
    }

    /// The clock that ends this search.
    pub fn clock(&self) -> Clock<'a> {
        Clock { deadline: self.deadline, interrupt: self.interrupt }
    }

    /// Whether a fleet's first plan is to be improved: that takes a limit to stop at.
    pub fn improves(&self) -> bool {
        !self.first && (self.deadline.is_some() || self.iterations.is_some())
    }

    /// How many threads may share the work, with 0 worked out.
    pub fn threads(&self) -> usize {
        crate::threads::count(self.threads)
    }

    /// Tells whoever follows the search how it stands.
    pub fn report(&self, standing: Standing) {
        if let Some(progress) = self.progress {
            progress(standing);
        }
    }
}

/// When a search must end. By default, never.
#[derive(Clone, Copy, Default)]
pub struct Clock<'a> {
    deadline: Option<Instant>,
    interrupt: Option<&'a AtomicBool>,
}

impl<'a> Clock<'a> {
    /// Whether it is time to stop.
    pub fn is_up(&self) -> bool {
        if let Some(is_up) = countdown::read() {
            return is_up;
        }
        self.interrupt.is_some_and(|flag| flag.load(Ordering::Relaxed))
            || self.left() == Some(Duration::ZERO)
    }

    /// `None` if it is time to stop.
    pub fn check(&self) -> Option<()> {
        (!self.is_up()).then_some(())
    }

    /// `items`, cut short soon after time is up. Follow the loop with [`check`](Self::check). Each
    /// item should be quick, since the clock is read only once in thousands.
    pub fn heed<I: IntoIterator>(&self, items: I) -> impl Iterator<Item = I::Item> + use<'a, I> {
        let mut meter = self.meter();
        items.into_iter().take_while(move |_| meter.count(1).is_some())
    }

    /// For a loop whose turns differ in size, or that must stop at once when time is up.
    pub fn meter(&self) -> Meter<'a> {
        let period = if countdown::is_set() { 0 } else { Meter::PERIOD };
        Meter { clock: *self, work: 0, period }
    }

    /// The time until the deadline, if there is one.
    pub fn left(&self) -> Option<Duration> {
        self.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()))
    }

    /// A clock that ends after this share of the time that is left.
    pub fn share(self, share: f64) -> Self {
        self.less(self.left().unwrap_or_default().mul_f64(1.0 - share))
    }

    /// This clock, or if it has no deadline, one that ends after `limit`.
    pub fn or_within(self, limit: Duration) -> Self {
        Self { deadline: self.deadline.or_else(|| Some(Instant::now() + limit)), ..self }
    }

    /// A clock that ends `margin` sooner.
    pub fn less(self, margin: Duration) -> Self {
        Self {
            deadline: self.left().map(|left| Instant::now() + left.saturating_sub(margin)),
            ..self
        }
    }
}

/// Counts work, and reads the clock only when enough has been done to hide the cost of reading it.
pub struct Meter<'a> {
    clock: Clock<'a>,
    work: usize,
    period: usize,
}

impl Meter<'_> {
    /// The work between two readings. A unit is about one vertex visited.
    pub const PERIOD: usize = 1 << 14;

    /// Adds `work`, and returns `None` if it is time to stop.
    #[inline]
    pub fn count(&mut self, work: usize) -> Option<()> {
        self.work += work;
        if self.work >= self.period {
            self.clock.check()?;
            self.work = 0;
        }
        Some(())
    }
}

/// Lets a test stop a search at any point, with no timing: time runs out after some readings of the clock.
#[doc(hidden)]
pub mod countdown {
    use std::cell::Cell;

    thread_local!(static LEFT: Cell<Option<i64>> = const { Cell::new(None) });

    /// Runs `work` on this thread, with every clock up after `readings`, and every meter reading
    /// its clock at each count. Returns its result, and the readings that it made in all.
    pub fn stop_after<T>(readings: i64, work: impl FnOnce() -> T) -> (T, i64) {
        LEFT.set(Some(readings));
        let result = work();
        (result, readings - LEFT.take().unwrap_or(readings))
    }

    pub(super) fn is_set() -> bool {
        LEFT.get().is_some()
    }

    pub(super) fn read() -> Option<bool> {
        let left = LEFT.get()?;
        LEFT.set(Some(left - 1));
        Some(left <= 0)
    }
}
