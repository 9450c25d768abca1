//! A file that may hold a plan on a grid, or a run of vehicles on a layout.

use std::sync::Arc;

use gridtick_core::layout::Run;
use gridtick_core::{Error, Message, Result, message};
use gridtick_formats::{Files, is_run_file, read_run};

use super::{LoadedPlan, PlanSource};
use crate::check::check;

/// What `audit` and `view` take.
#[derive(Debug, Clone)]
pub enum Recorded {
    /// A plan from any solver.
    Plan(Box<LoadedPlan>),
    /// A run of vehicles, which holds its own site and orders.
    Run(LoadedRun),
}

/// A run of vehicles from a plan file.
#[derive(Debug, Clone)]
pub struct LoadedRun {
    /// The run.
    pub run: Arc<Run>,
    /// What to call it.
    pub title: String,
}

impl Recorded {
    /// What to call it.
    pub fn title(&self) -> &str {
        match self {
            Self::Plan(loaded) => &loaded.title,
            Self::Run(loaded) => &loaded.title,
        }
    }
}

impl PlanSource {
    /// As [`load`](Self::load), but the file may also hold a run of vehicles.
    ///
    /// # Errors
    /// As for that, or if such a run comes with an option that is for a grid.
    pub fn load_any(&self, files: &mut Files) -> Result<Recorded> {
        self.check()?;
        if self.held.is_some() {
            return Ok(Recorded::Plan(self.load(files)?.into()));
        }
        let text = files.text(&self.plan)?;
        if !is_run_file(&text) {
            return Ok(Recorded::Plan(self.load_text(&text, files)?.into()));
        }
        let Self { map, open_floor, scen, agents, routes, stops, problem, at_end, .. } = self;
        let Self { tool, robot_radius, margin, range, .. } = self;
        refuse_for_a_run([check!(@map), check!(@open_floor), check!(@scen), check!(@agents)])?;
        refuse_for_a_run([check!(@routes), check!(@stops), check!(@problem), check!(@at_end)])?;
        refuse_for_a_run([check!(@tool), check!(@robot_radius), check!(@margin), check!(@range)])?;
        Ok(Recorded::Run(LoadedRun { run: read_run(&text)?.into(), title: files.name(&self.plan) }))
    }
}

/// Refuses the first of `options` that is given, since it would go unused.
pub(crate) fn refuse_for_a_run(
    options: impl IntoIterator<Item = Option<&'static str>>,
) -> Result<()> {
    let Some(option) = options.into_iter().flatten().next() else { return Ok(()) };
    let cause = message!((Message::option(option)) " is for a plan on a grid, and this is a run of vehicles");
    Err(Error::new(cause)
        .with_help("leave it out; the run holds its own site, vehicles and orders"))
}
