//! What a study is asked.

use serde::{Deserialize, Serialize};

use crate::target::Target;
use crate::trends::Sketch;
use crate::workload::Workload;

/// What a study is asked, and what is known before its first run.
#[derive(Debug, Clone, Default)]
pub struct Question {
    /// What to call the site.
    pub title: String,
    /// What a fleet is to do.
    pub target: Target,
    /// The list of orders. With none, they are endless.
    pub listed: Option<Listed>,
    /// The sizes of fleet to show whatever the search finds, the smallest first.
    pub sizes: Vec<usize>,
    /// How many runs judge a size.
    pub runs: usize,
    /// For the runs' random numbers.
    pub seed: u64,
    /// The largest fleet that may be run.
    pub most_robots: usize,
    /// Whether that is all that the site holds, and not only all that was given.
    pub holds_no_more: bool,
    /// Whether the robots are a grid's, which start and stop in no time and never charge.
    pub is_ideal: bool,
    /// Whether to try what would help most.
    pub experiments: bool,
    /// What the answer rests on.
    pub assumptions: Vec<Assumption>,
    /// What a reader must know with the answer, as sentences.
    pub caveats: Vec<String>,
    /// Each level of the site.
    pub sketches: Vec<Sketch>,
}

/// What is known of a list of orders.
#[derive(Debug, Clone, Default)]
pub struct Listed {
    /// How many there are.
    pub orders: u64,
    /// How many have a due time.
    pub with_due: u64,
    /// How many come in after the end of a run.
    pub after_end: u64,
    /// The work in them.
    pub workload: Workload,
    /// The size at which to start the search.
    pub first_guess: usize,
}

/// One thing that an answer rests on.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct Assumption {
    /// What it is about, such as `Vehicle`.
    pub about: String,
    /// What was taken to hold.
    pub words: String,
}

impl Assumption {
    /// That `words` hold of `about`.
    pub fn new(about: &str, words: impl Into<String>) -> Self {
        Self { about: about.to_owned(), words: words.into() }
    }
}

impl Question {
    /// How many of a size's runs may miss the target: one in ten.
    pub(crate) fn may_miss(&self) -> usize {
        self.runs / 10
    }

    /// The first runs of a size, which are enough to rule it out.
    pub(crate) fn screening_runs(&self) -> usize {
        (self.may_miss() + 1).max(2).min(self.runs)
    }
}
