//! What would help most: each remedy is tried with the same random numbers as the site without it.

use serde::{Deserialize, Serialize};

use crate::estimate::Estimate;
use crate::figures::{Figures, Measured};

/// A change to a layout.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Change {
    /// This node gets a charger.
    Charger(usize),
    /// This station takes less time.
    FasterStation(usize),
    /// A lane is laid beside these edges, which follow each other in a line.
    SecondWay(Vec<usize>),
}

/// What sort of thing might help.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Remedy {
    /// One more vehicle.
    Vehicle,
    /// One more charger.
    Charger,
    /// A faster station.
    Station,
    /// A second way.
    Way,
}

/// Something that might help.
#[derive(Debug, Clone, PartialEq)]
pub struct Proposal {
    /// What sort of thing it is.
    pub remedy: Remedy,
    /// What exactly, such as `one more robot`.
    pub words: String,
    /// The change to the layout, if there is any; or why it is not tried.
    pub change: Result<Option<Change>, String>,
}

/// A remedy, and what it gained over the same runs without it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Experiment {
    /// What sort of thing it is.
    pub remedy: Remedy,
    /// What exactly.
    pub words: String,
    /// Why it was not tried, if it was not.
    pub not_tried: Option<String>,
    /// With a list of orders, the seconds taken off their mean lead time. With endless ones, the orders an
    /// hour added.
    pub gain: Option<Estimate>,
    /// What it added to the share on time.
    pub share_gain: Option<Estimate>,
}

impl Experiment {
    pub(crate) fn new(proposal: Proposal, without: &[&Measured], with: &[&Measured]) -> Self {
        let gain = |figure: fn(&Figures) -> Option<f64>| {
            let pairs = without.iter().zip(with);
            Estimate::of(pairs.filter_map(|(a, b)| Some(figure(&b.figures)? - figure(&a.figures)?)))
        };
        // A jammed run ends early, so its times are no measure.
        let jam = with.iter().any(|run| run.figures.jammed).then(|| "the fleet jammed".to_owned());
        let not_tried = proposal.change.err().or(jam);
        let merit = |run: &Figures| {
            run.service.steady_per_hour.or(run.service.lead_s.map(|lead| -lead.mean))
        };
        Self {
            remedy: proposal.remedy,
            words: proposal.words,
            gain: gain(merit).filter(|_| not_tried.is_none()),
            share_gain: gain(|run| run.service.share_on_time).filter(|_| not_tried.is_none()),
            not_tried,
        }
    }

    pub(crate) fn mean_gain(&self) -> f64 {
        self.gain.map_or(f64::MIN, |gain| gain.mean)
    }
}
