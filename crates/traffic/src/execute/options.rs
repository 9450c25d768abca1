//! How late the simulated robots are, and how often they are run.

use gridtick_core::{Error, Result, Search, limits, message};

/// A robot that is always late never arrives.
const LATEST: f64 = 0.999;
const TURN_TICKS: u64 = 10_000;
const RUNS: u64 = 1_000_000;

/// How late the simulated robots are, and how often they are run.
#[derive(Clone, Copy)]
pub struct Options<'a> {
    /// The chance, from 0 to 0.999, that a move takes a tick more. It may then take another, with
    /// the same chance, and so on. The default is 0.05.
    pub late: f64,
    /// The ticks that a quarter turn takes. The default is 1 if the plan has facings, and else 0.
    pub turn_ticks: Option<u32>,
    /// How many runs to make. The default is 100.
    pub runs: usize,
    /// The seed chooses which moves are late, alike on any number of threads. No run is begun after
    /// the deadline or the stop flag.
    pub search: Search<'a>,
}

impl Default for Options<'_> {
    fn default() -> Self {
        Self { late: 0.05, turn_ticks: None, runs: 100, search: Search::default() }
    }
}

impl<'a> Options<'a> {
    /// Sets [`late`](Self::late).
    pub fn with_late(self, late: f64) -> Self {
        Self { late, ..self }
    }

    /// Sets [`search`](Self::search).
    pub fn with_search(self, search: Search<'a>) -> Self {
        Self { search, ..self }
    }

    pub(super) fn is_interrupted(&self) -> bool {
        self.search.clock().is_up()
    }

    /// How long a quarter turn takes.
    pub fn ticks_a_turn(&self, has_facings: bool) -> u32 {
        self.turn_ticks.unwrap_or(has_facings.into())
    }

    /// Refuses options that are out of range.
    ///
    /// # Errors
    /// If one is, with its name.
    pub fn check(&self) -> Result<()> {
        if !(0.0..=LATEST).contains(&self.late) {
            let cause = format!("expected a chance from 0 to {LATEST}, found {}", self.late);
            let help = "0.05 makes one move in twenty late; at 1, no robot would ever arrive";
            return Err(Error::new(cause).about(message!([late])).with_help(help));
        }
        if self.runs == 0 {
            return Err(Error::new("expected at least one run").about(message!([runs])));
        }
        limits::check(self.runs as u64, RUNS, "runs")
            .map_err(|error| error.about(message!([runs])))?;
        limits::check(self.turn_ticks.unwrap_or(0).into(), TURN_TICKS, "ticks a turn")
            .map_err(|error| error.about(message!([turn_ticks])))
    }
}
