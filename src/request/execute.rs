//! Running a plan with late robots.

use gridtick_core::{Plan, Result};
use gridtick_formats::Files;
use gridtick_traffic::execute::{Graph, Options};
use gridtick_traffic::routes::RouteGraph;
use serde::{Deserialize, Serialize};

use super::keys::serialisable;
use super::{Request, Threads, Watch};
use crate::check::COUNT;
#[cfg(feature = "cli")]
use crate::load::parse;
use crate::load::{LoadedPlan, PlanSource};
use crate::report::Execution;

serialisable!(Execute: "execute");

/// `execute`.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(remote = "Self", default)]
pub struct Execute {
    /// The plan, its floor and its task.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub source: PlanSource,
    /// The chance that a move takes a tick more, and then another; such as 0.1 or 10%
    #[cfg_attr(feature = "cli", arg(long, value_name = "CHANCE", value_parser = parse::chance, default_value_t = Self::default().late))]
    pub late: f64,
    /// The ticks that a quarter turn takes [default: 1 if the plan has facings, else 0]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N"))]
    pub turn_ticks: Option<u32>,
    /// How many runs to make
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = parse::whole, default_value_t = Self::default().runs))]
    pub runs: usize,
    /// Seed for which moves are late
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", default_value_t))]
    pub seed: u64,
    /// How many threads share the runs.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub threads: Threads,
}

impl Default for Execute {
    fn default() -> Self {
        let (source, threads, Options { late, turn_ticks, runs, search }) = Default::default();
        Self { source, late, turn_ticks, runs, seed: search.seed, threads }
    }
}

/// What comes of the runs.
#[non_exhaustive]
pub struct Executed {
    /// The figures.
    pub report: Execution,
    /// The plan's waits, if it is safe to drive.
    pub graph: Option<Graph>,
    /// Those of a plan on the real floor.
    pub routes: Option<RouteGraph>,
    /// The median run, if runs finish and the [`Watch`] records.
    pub median: Option<Plan>,
}

impl Request for Execute {
    type Loaded = LoadedPlan;
    type Output = Executed;

    fn load(&self, files: &mut Files) -> Result<LoadedPlan> {
        COUNT.check("runs", self.runs as f64)?;
        self.threads.check()?;
        self.options(&Watch::default()).check()?;
        self.source.load(files)
    }

    fn work(&self, loaded: &LoadedPlan, watch: &Watch) -> Result<Executed> {
        let options = self.options(watch);
        if loaded.imported.plan.real_coverage().is_some() {
            let (report, routes) = Execution::run_routes(&loaded.imported, &options)?;
            let median = routes.as_ref().zip(report.median_run).filter(|_| watch.records);
            let median = median.map(|(graph, run)| graph.record(&options, run)).transpose()?;
            return Ok(Executed { report, graph: None, routes, median });
        }
        let (report, graph) = Execution::run(&loaded.imported, &options)?;
        let median = graph.as_ref().zip(report.median_run).filter(|_| watch.records);
        let median = median
            .map(|(graph, run)| gridtick_traffic::execute::record(graph, &options, run))
            .transpose()?;
        Ok(Executed { report, graph, routes: None, median })
    }
}

impl Execute {
    /// The simulator's options.
    pub fn options<'a>(&self, watch: &Watch<'a>) -> Options<'a> {
        let Self { late, turn_ticks, runs, seed, threads, .. } = *self;
        Options { late, turn_ticks, runs, search: watch.search(seed, threads) }
    }
}
