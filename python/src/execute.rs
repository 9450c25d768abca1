//! Running a plan with late robots, and guarding real ones.

use std::path::PathBuf;

use gridtick::execute::{self, Graph, Visit};
use gridtick::format::Imported;
use gridtick::request::{Execute, Executed};
use gridtick::{Cell, ErrorKind};
use gridtick_formats::save;
use numpy::PyArray2;
use pyo3::prelude::*;

use crate::arguments::Arguments;
use crate::error::{Failure, Result};
use crate::inputs::Inputs;
use crate::outcome::Outcome;
use crate::plan::NativePlan;
use crate::{arrays, audit, job};

/// The report with its median run, and the plan that was run.
#[pyfunction]
#[pyo3(name = "execute")]
pub(crate) fn execute_plan(arguments: Arguments) -> Result<(Outcome, NativePlan)> {
    let mut inputs = Inputs::new(&arguments);
    let mut request: Execute = inputs.request(audit::BESIDE)?;
    audit::fill(&mut request.source, &mut inputs)?;
    inputs.serve(request, |_, loaded, Executed { report, median, .. }| {
        let plan = NativePlan::from(loaded);
        let mut shown = plan.clone();
        if let Some(mut run) = median.map(Imported::from) {
            (run.has_map, run.lacks_floor) = (plan.imported.has_map, plan.imported.lacks_floor);
            shown.imported = run.into();
        }
        Ok((Outcome::new(&report, &report.summary()).with_plan(Some(shown)), plan))
    })
}

#[pyfunction]
pub(crate) fn save_graph(plan: &NativePlan, path: PathBuf, arguments: Arguments) -> Result<()> {
    plan.imported.check_floor()?;
    let (plan, file) = (plan.clone(), save::File::new(path)?);
    Ok(job::run(&arguments, move |job| {
        gridtick_formats::check_graph_file(plan.plan())?;
        if plan.plan().real_coverage().is_some() {
            let graph = execute::RouteGraph::new(plan.plan())?;
            return Ok(file.write(|out| gridtick_formats::write_route_graph(&graph, out))?);
        }
        let mut graph = Graph::new(plan.plan())?;
        let options = execute::Options::default()
            .with_search(gridtick::Search::default().with_interrupt(&job.stop));
        if let Err(error) = graph.drop_redundant_waits(&options) {
            if error.kind() == ErrorKind::Interrupted {
                return Err(error.into());
            }
            job.warn([format!("the graph keeps its redundant waits: {}", error.cause())]);
        }
        Ok(file.write(|out| gridtick_formats::write_graph(&graph, out))?)
    })?)
}

#[pyclass(module = "gridtick._native")]
pub(crate) struct Guard(execute::Guard);

#[pymethods]
impl Guard {
    #[new]
    fn new(py: Python, plan: &NativePlan) -> Result<Self> {
        plan.imported.check_floor()?;
        Ok(Self(py.detach(|| Graph::new(plan.plan()).map(execute::Guard::new))?))
    }

    fn cells<'py>(&self, py: Python<'py>, robot: i64) -> Result<Bound<'py, PyArray2<i32>>> {
        let graph = self.0.graph();
        let cell = |visit| graph.cell(visit).unwrap_or(arrays::ABSENT);
        let cells: Vec<Cell> = graph.visits(self.robot(robot)?).map(cell).collect();
        Ok(arrays::of_cells(py, &cells))
    }

    fn clearance(&self, robot: i64) -> Result<Option<usize>> {
        Ok(self.0.clearance(self.robot(robot)?).map(|visit| visit.number))
    }

    fn next_visit(&self, robot: i64) -> Result<Option<usize>> {
        Ok(self.0.next_visit(self.robot(robot)?).map(|visit| visit.number))
    }

    fn is_finished(&self) -> bool {
        self.0.is_finished()
    }

    fn dwell(&self, robot: i64, visit: i64) -> Result<u64> {
        Ok(self.0.graph().dwell(self.visit(robot, visit)?))
    }

    fn not_before(&self, robot: i64, visit: i64) -> Result<u64> {
        Ok(self.0.graph().not_before(self.visit(robot, visit)?))
    }

    fn report(&mut self, robot: i64, visit: i64) -> Result<Option<(usize, usize)>> {
        let cleared = self.0.report(self.visit(robot, visit)?)?;
        Ok(cleared.map(|visit| (visit.robot, visit.number)))
    }
}

impl Guard {
    fn visit(&self, robot: i64, visit: i64) -> Result<Visit> {
        let number = usize::try_from(visit).map_err(|_| {
            Failure::Input(format!("visit: expected a number from 0, found {visit}"))
        })?;
        Ok(Visit { robot: self.robot(robot)?, number })
    }

    fn robot(&self, robot: i64) -> Result<usize> {
        let robots = self.0.graph().robots();
        usize::try_from(robot).ok().filter(|&robot| robot < robots).ok_or_else(|| {
            Failure::Input(format!(
                "there is no robot {robot}; there are {robots}, numbered from 0"
            ))
        })
    }
}
