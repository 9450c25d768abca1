//! The options that say what a fleet must do, and how that is studied.

use std::path::PathBuf;

use gridtick_core::{Error, Result, message};
use gridtick_study::Target;
use serde::{Deserialize, Serialize};

use crate::check::{ABOVE_ZERO, check};
#[cfg(feature = "cli")]
use crate::load::parse;
use crate::request::Time;

/// The target, and how it is studied.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct Sizing {
    /// An order is on time if it is finished this soon after its release [default: by its due time, or
    /// with none, 10m]
    #[cfg_attr(feature = "cli", arg(long, value_name = "TIME"))]
    pub within: Option<Time>,
    /// The percentage of orders that must be on time; with endless orders, of the most that the site
    /// can do [default: 95]
    #[cfg_attr(feature = "cli", arg(long, value_name = "PERCENT", value_parser = parse::percent))]
    pub share: Option<f64>,
    /// How many runs a study makes of each size of fleet [default: 10; on a grid, 1]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = parse::whole))]
    pub runs: Option<usize>,
    /// Do not try what would help most, which takes about half of a study's time
    #[cfg_attr(feature = "cli", arg(long))]
    pub no_experiments: bool,
    /// Set this saved study beside the new one
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub beside: Option<PathBuf>,
    /// Report on this saved study, in place of running a site
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub study: Option<PathBuf>,
    /// Whether to make a study even of one size, as a report needs.
    #[cfg_attr(feature = "cli", arg(skip))]
    pub as_study: bool,
}

impl Sizing {
    pub(super) fn check(&self) -> Result<()> {
        let Self { within, share, runs, study, no_experiments, .. } = self;
        check!(study excludes within, share, runs, no_experiments);
        check!(runs in RUNS);
        within.map_or(Ok(()), |time| ABOVE_ZERO.check("within", time.seconds(1.0)))?;
        // A share of 1 or less was surely meant as a fraction.
        match share.filter(|&share| share <= 1.0 || share > 100.0) {
            Some(share) => {
                let cause = format!(
                    "expected a percentage above 1 and up to 100, such as 95, found {share}"
                );
                Err(Error::new(cause).about(message!([share])))
            }
            None => Ok(()),
        }
    }

    /// A bare time counts steps of `tick` seconds.
    pub(super) fn target(&self, tick: f64) -> Target {
        Target {
            share: self.share.map_or(Target::default().share, |percent| percent / 100.0),
            within_s: self.within.map(|time| time.seconds(tick)),
        }
    }
}
