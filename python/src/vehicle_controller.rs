//! The controller of vehicles, which Python drives. Events and releases cross as the library's own JSON.

use std::sync::{Arc, Mutex, PoisonError};

use gridtick::Search;
use gridtick::request::Check;
use gridtick::vehicles::{self, Controller, Roadmap};
use pyo3::prelude::*;
use serde_json::json;

use crate::arguments::Arguments;
use crate::error::{Failure, Result};
use crate::inputs::Inputs;
use crate::job;
use crate::outcome::json;

#[pyclass(frozen, module = "gridtick._native")]
pub(crate) struct VehicleController(Mutex<Controller>);

impl VehicleController {
    /// Without the GIL, since another thread may hold the controller for a whole step.
    fn with<T: Send>(&self, py: Python, work: impl FnOnce(&mut Controller) -> T + Send) -> T {
        py.detach(|| work(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner)))
    }
}

#[pymethods]
impl VehicleController {
    #[new]
    fn new(arguments: Arguments) -> Result<Self> {
        let mut inputs = Inputs::new(&arguments);
        let Check { mut site } = inputs.request(&["iterations", "seed"])?;
        site.map.held = inputs.map.take();
        let (iterations, seed) = (arguments.whole("iterations")?, arguments.whole("seed")?);
        let mut files = inputs.files;
        Ok(job::run(&arguments, move |job| {
            let site = job.load(&mut files, |files| site.load(files))?;
            let roadmap = Arc::new(Roadmap::new(site.layout, site.vehicles)?);
            let search = Search { iterations, seed: seed.unwrap_or(0), ..Search::default() };
            Ok(Self(Controller::new(roadmap, &search).into()))
        })?)
    }

    /// The names of the kinds of vehicle, the levels, the stations and the edges.
    fn names(&self, py: Python) -> [Vec<String>; 4] {
        let roadmap = self.with(py, |controller| controller.roadmap().clone());
        let layout = roadmap.layout();
        [
            roadmap.vehicles().iter().map(|vehicle| vehicle.name.clone()).collect(),
            layout.levels.iter().map(|level| level.name.clone()).collect(),
            layout.stations.iter().map(|station| station.name.clone()).collect(),
            layout.edges.iter().map(|edge| edge.id.clone()).collect(),
        ]
    }

    fn starts(&self, py: Python, robots: usize) -> Result<String> {
        Ok(json(&self.with(py, |controller| vehicles::starts(controller.roadmap(), robots))?))
    }

    fn apply(&self, py: Python, event: &str) -> Result<()> {
        let event = serde_json::from_str(event).and_then(serde_json::from_value);
        let event = event.map_err(|error| Failure::Input(error.to_string()))?;
        Ok(self.with(py, |controller| controller.apply(event))?)
    }

    fn step(&self, py: Python, now: f64) -> String {
        json(&self.with(py, |controller| controller.step(now)))
    }

    fn release(&self, py: Python, now: f64) -> String {
        json(&self.with(py, |controller| controller.release(now)))
    }

    fn robot(&self, py: Python, robot: u32) -> String {
        let status = self.with(py, |controller| controller.robot(robot));
        json(&status.map(|own| json!([own.at, own.order, own.waits_for, own.is_blocked])))
    }

    fn order(&self, py: Python, order: u64) -> Option<(Option<u32>, usize)> {
        self.with(py, |controller| controller.order(order)).map(|own| (own.robot, own.done))
    }
}
