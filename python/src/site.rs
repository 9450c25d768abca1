//! Checking a site.

use gridtick::request::{Check, Checked};
use pyo3::prelude::*;

use crate::arguments::Arguments;
use crate::error::Result;
use crate::inputs::Inputs;
use crate::outcome::json;
use crate::vehicle_run::{Mark, NativeRun};

/// The report as JSON and in words, the site as a run with no robots, and the places to mark on it.
#[pyfunction]
pub(crate) fn check(arguments: Arguments) -> Result<(String, String, NativeRun, Vec<Mark>)> {
    let mut inputs = Inputs::new(&arguments);
    let mut request: Check = inputs.request(&[])?;
    request.site.map.held = inputs.map.take();
    inputs.serve(request, |_, loaded, Checked { report, site, .. }| {
        let drawing = report.drawing(&site.layout);
        let marks = drawing.marks.into_iter().map(|own| (own.level, own.position, own.text));
        let mut site = NativeRun::new(site, loaded.title);
        site.caption = drawing.caption;
        Ok((json(&report), report.summary().to_string(), site, marks.collect()))
    })
}
