//! A sweep's agenda, whose runs `gridtick.sweeps` makes on any executor.

use std::path::PathBuf;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use gridtick::format::Files;
use gridtick::request::Sweep;
use gridtick::sweep::{self, MissingRun, Run};
use gridtick_formats::save;
use pyo3::prelude::*;

use crate::arguments::Arguments;
use crate::error::{Failure, Result};
use crate::floors::{self, ScenarioParts};
use crate::inputs::Inputs;
use crate::outcome::json;
use crate::{job, plan};

/// The arguments of `sweep` that do not pass into its request as they are.
const BESIDE: &[&str] =
    &["scen", "csv", "plans", "format", "resume", "retry", "skip_short", "executor", "workers"];

/// It is shared, since fleets are read on a thread of their own.
#[pyclass(frozen, module = "gridtick._native")]
pub(crate) struct Agenda(Arc<Mutex<(sweep::Agenda, Files)>>);

/// A scenario, a number of robots and a seed.
type Key = (String, usize, u64);

/// What a run is to plan, or why that could not be read.
#[derive(IntoPyObject)]
#[expect(clippy::large_enum_variant, reason = "each goes to Python at once")]
enum Task<'py> {
    Read(ScenarioParts<'py>),
    Unread(String),
}

fn run((scenario, robots, seed): Key) -> Run {
    Run { scenario, robots, seed }
}

fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

#[pymethods]
impl Agenda {
    /// Checks every option that the runs share, so that a slip is an error and not a row for each.
    #[new]
    fn new(arguments: Arguments, scenarios: Vec<PathBuf>) -> Result<Self> {
        let mut inputs = Inputs::new(&arguments);
        let mut sweep: Sweep = inputs.request(BESIDE)?;
        (sweep.runs.source.scen, sweep.runs.source.map.held) = (scenarios, inputs.map);
        (sweep.csv, sweep.plans) = (arguments.path("csv")?, arguments.path("plans")?);
        sweep.skip_short = arguments.flag("skip_short")? && arguments.any("agents").is_some();
        if sweep.csv.is_some() {
            sweep.resume = arguments.flag("resume")?;
            sweep.restart = !sweep.resume;
            sweep.retry = sweep.resume && arguments.flag("retry")?;
        }
        let file = sweep.csv.as_ref().map(save::File::new).transpose()?;
        let (format, files) = (plan::plan_format(&arguments)?, inputs.files);
        Ok(job::run(&arguments, move |job| {
            let (agenda, warnings) = sweep.open(file, format)?;
            job.warn(warnings);
            Ok(Self(Arc::new(Mutex::new((agenda, files)))))
        })?)
    }

    /// The next run to make: which it is, its task, and where its plan goes.
    fn next_run<'py>(
        &self,
        arguments: Arguments<'py>,
    ) -> Result<Option<(Key, Task<'py>, Option<PathBuf>)>> {
        let shared = Arc::clone(&self.0);
        let next = job::run(&arguments, move |job| {
            let (agenda, files) = &mut *lock(&shared);
            job.load(files, |files| agenda.next_run(files))
        })?;
        Ok(next.map(|MissingRun { run, fleet, plan_path, .. }| {
            let read = |loaded: Arc<_>| Task::Read(floors::scenario_parts(arguments.py(), &loaded));
            ((run.scenario, run.robots, run.seed), fleet.map_or_else(Task::Unread, read), plan_path)
        }))
    }

    fn finish(&self, py: Python, key: Key, report: &str) -> Result<()> {
        let report: serde_json::Value =
            report.parse().map_err(|_| Failure::Input("expected JSON".into()))?;
        Ok(py.detach(|| lock(&self.0).0.finish(&run(key), &report))?)
    }

    fn fail(&self, py: Python, key: Key, cause: &str) -> Result<()> {
        Ok(py.detach(|| lock(&self.0).0.fail(&run(key), cause))?)
    }

    fn progress(&self) -> (usize, usize) {
        lock(&self.0).0.progress()
    }

    /// The rows, as JSON.
    fn rows(&self) -> String {
        json(&lock(&self.0).0.rows())
    }
}
