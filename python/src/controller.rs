//! The lifelong controller, which Python drives. Events and releases cross as the library's own JSON.

use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use gridtick::warehouse::{self, Budget, Options, Rules, Timing};
use pyo3::prelude::*;
use serde_json::json;

use crate::arguments::Arguments;
use crate::error::{Failure, Result};
use crate::job;
use crate::outcome::json;
use crate::warehouse::request;

#[pyclass(frozen, module = "gridtick._native")]
pub(crate) struct Controller {
    controller: Mutex<warehouse::Controller>,
    options: Options<'static>,
}

impl Controller {
    /// Without the GIL, since another thread may hold the controller for a whole step.
    fn with<T: Send>(
        &self,
        py: Python,
        work: impl FnOnce(&mut warehouse::Controller) -> T + Send,
    ) -> T {
        py.detach(|| work(&mut self.controller.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[pymethods]
impl Controller {
    #[new]
    fn new(arguments: Arguments) -> Result<Self> {
        let (request, mut files) = request(&arguments)?;
        let saved: Option<Vec<u8>> = arguments.get("saved", "the bytes that `save` gave")?;
        let timing = match arguments.count("lookahead")? {
            _ if arguments.flag("lockstep")? => Timing::Lockstep,
            Some(actions) => {
                Timing::Asynchronous { lookahead: actions.try_into().unwrap_or(u32::MAX) }
            }
            None => Timing::default(),
        };
        Ok(job::run(&arguments, move |job| {
            let loaded = job.load(&mut files, |files| request.load_grid(files))?;
            let options = request.options(&loaded, &job.watch());
            let problem = &loaded.problems[0];
            let rules = Rules::default().with_timing(timing).with_forbid(problem.rules().forbid);
            let controller = match &saved {
                Some(saved) => warehouse::Controller::restore(problem.site(), saved),
                None => warehouse::Controller::new(
                    problem.site(),
                    rules,
                    problem.starts().len(),
                    &options,
                ),
            };
            Ok(Self { controller: controller?.into(), options: options.limits() })
        })?)
    }

    fn apply(&self, py: Python, event: &str) -> Result<()> {
        let event = serde_json::from_str(event).and_then(serde_json::from_value);
        let event = event.map_err(|error| Failure::Input(error.to_string()))?;
        Ok(self.with(py, |controller| controller.apply(event))?)
    }

    fn step(&self, py: Python, dispatches: bool) -> String {
        self.with(py, |controller| {
            let started = Instant::now();
            let spent = || started.elapsed().div_duration_f64(self.options.tick_time);
            let attempts = self.options.search.iterations;
            if dispatches {
                controller.dispatch();
            }
            controller.route(attempts.map_or(Budget::Until(&spent), Budget::Attempts));
            controller.end_tick();
            json(&controller.release())
        })
    }

    fn release(&self, py: Python) -> String {
        self.with(py, |controller| json(&controller.release()))
    }

    fn ticks(&self, py: Python) -> u64 {
        self.with(py, |controller| controller.tick())
    }

    /// Each robot's position at the end of its plan, its order, and whether it is broken.
    fn robots(&self, py: Python) -> String {
        self.with(py, |controller| {
            let robots =
                controller.robots().map(|at| json!([at.bound_for, at.order, at.is_broken]));
            json(&robots.collect::<Vec<_>>())
        })
    }

    /// An order's errands that are left and its robot, or null.
    fn order(&self, py: Python, order: u64) -> String {
        self.with(py, |controller| {
            json(&controller.order(order).map(|at| (at.errands_left, at.robot)))
        })
    }

    fn save(&self, py: Python) -> Vec<u8> {
        self.with(py, |controller| controller.save())
    }
}
