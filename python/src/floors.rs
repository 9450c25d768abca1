//! Reads maps and scenarios, and finds distances on a floor.

use gridtick::load::LoadedFleet;
use gridtick::request::{PlanFleet, Request, RunFleet};
use numpy::ndarray::Array2;
use numpy::{IntoPyArray, PyArray2};
use pyo3::prelude::*;

use crate::arguments::Arguments;
use crate::error::{Failure, Result};
use crate::inputs::Inputs;
use crate::map::NativeMap;
use crate::{arrays, job};

#[pyfunction]
pub(crate) fn read_map(arguments: Arguments) -> Result<NativeMap> {
    let mut inputs = Inputs::new(&arguments);
    // Any request that has a map would do.
    let RunFleet { map: mut source, .. } = inputs.request(&[])?;
    let mut files = inputs.files;
    source.held = inputs.map;
    let map = job::run(&arguments, move |job| job.load(&mut files, |files| source.load(files)))?;
    map.map(NativeMap).ok_or_else(|| Failure::Input("expected a map, found None".into()))
}

type Cells<'py> = Bound<'py, PyArray2<i32>>;

/// A scenario's map, starts and goals, and the map's name.
pub(crate) type ScenarioParts<'py> = (NativeMap, Cells<'py>, Cells<'py>, String);

#[pyfunction]
pub(crate) fn read_scenario(arguments: Arguments<'_>) -> Result<ScenarioParts<'_>> {
    arguments.any("scen").ok_or(Failure::Input("expected a scenario".into()))?;
    let mut inputs = Inputs::new(&arguments);
    let (mut request, mut files): (PlanFleet, _) = (inputs.request(&[])?, inputs.files);
    request.source.map.held = inputs.map;
    let loaded =
        job::run(&arguments, move |job| job.load(&mut files, |files| request.load(files)))?;
    Ok(scenario_parts(arguments.py(), &loaded))
}

pub(crate) fn scenario_parts<'py>(py: Python<'py>, loaded: &LoadedFleet) -> ScenarioParts<'py> {
    let ends = loaded.fleet.routes().map(|stops| (stops[0], stops[stops.len() - 1]));
    let (starts, goals): (Vec<_>, Vec<_>) = ends.unzip();
    let map = NativeMap::of(loaded.fleet.floor().clone(), loaded.frame);
    (map, arrays::of_cells(py, &starts), arrays::of_cells(py, &goals), loaded.map_name.clone())
}

#[pyfunction]
pub(crate) fn distances<'py>(
    map: &NativeMap,
    goal: &Bound<'py, PyAny>,
) -> Result<Bound<'py, PyArray2<i32>>> {
    let (py, floor, goal) = (goal.py(), &map.0.floor, arrays::cell("goal", goal)?);
    let distances = py.detach(|| gridtick_search::distances(floor, goal))?;
    let (rows, cols) = (floor.rows() as usize, floor.cols() as usize);
    let at = |(row, col): (usize, usize)| distances[row * cols + col].map_or(-1, |far| far as i32);
    Ok(Array2::from_shape_fn((rows, cols), at).into_pyarray(py))
}

#[pyfunction]
pub(crate) fn shortest_path<'py>(
    map: &NativeMap,
    start: &Bound<'py, PyAny>,
    goal: &Bound<'py, PyAny>,
) -> Result<Option<Cells<'py>>> {
    let (py, start, goal) =
        (start.py(), arrays::cell("start", start)?, arrays::cell("goal", goal)?);
    let path = py.detach(|| gridtick_search::shortest_path(&map.0.floor, start, goal))?;
    Ok(path.map(|cells| arrays::of_cells(py, &cells)))
}
