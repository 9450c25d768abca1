//! Cleaning all the reachable floor.

use gridtick_core::Result;
use gridtick_coverage::tiles::Objective;
use gridtick_formats::Files;
use serde::{Deserialize, Serialize};

use super::keys::serialisable;
use super::{Limits, Outcome, Passing, Request, Watch};
use crate::check::FROM_ZERO;
#[cfg(feature = "cli")]
use crate::load::parse;
use crate::load::{CoverageSource, LoadedCoverage};
use crate::report::Coverage;

serialisable!(PlanVacuum: "plan vacuum");

/// `plan vacuum`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(remote = "Self", default)]
pub struct PlanVacuum {
    /// What to clean, and with which robots.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub source: CoverageSource,
    /// What a quarter turn costs, in moves [default: 0.5, or with --tool the time that it takes]
    #[cfg_attr(feature = "cli", arg(long, value_name = "X", value_parser = parse::number))]
    pub turn_cost: Option<f64>,
    /// End where each robot started; with --resume, on its dock
    #[cfg_attr(feature = "cli", arg(long = "return"))]
    #[serde(rename = "return")]
    pub returns: bool,
    /// How closely robots pass.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub passing: Passing,
    /// How long to search.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub limits: Limits,
    /// Seed for the planner's random choices
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t))]
    pub seed: u64,
}

impl Default for PlanVacuum {
    fn default() -> Self {
        let (source, passing, limits, Objective { returns, .. }) = Default::default();
        Self { source, turn_cost: None, returns, passing, limits, seed: 0 }
    }
}

impl Request for PlanVacuum {
    type Loaded = LoadedCoverage;
    type Output = Outcome<Coverage>;

    fn load(&self, files: &mut Files) -> Result<LoadedCoverage> {
        self.turn_cost.map_or(Ok(()), |cost| FROM_ZERO.check("turn_cost", cost))?;
        self.passing.check()?;
        self.limits.check()?;
        CoverageSource { allow_ring: self.passing.allow.is_some(), ..self.source.clone() }
            .load(files)
    }

    fn work(&self, loaded: &LoadedCoverage, watch: &Watch) -> Result<Self::Output> {
        let mut objective = Objective::default().with_forbid(self.passing.forbid());
        (objective.turn_cost, objective.returns) =
            (self.turn_cost.unwrap_or_else(|| loaded.turn_cost()), self.returns);
        let (plan, report) = loaded.plan(&objective, &self.limits.search(self.seed, watch))?;
        let report = report.with_time(watch.started.elapsed());
        Ok(Outcome::new(report, Coverage::summary, plan, loaded.title()))
    }
}
