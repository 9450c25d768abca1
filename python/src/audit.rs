//! Reading anyone's plan, and auditing it.

use gridtick::AtEnd;
use gridtick::format::Imported;
use gridtick::load::{PlanSource, Recorded};
use gridtick::request::Audit;
use pyo3::prelude::*;

use crate::arguments::Arguments;
use crate::error::{Failure, Result};
use crate::inputs::{Inputs, is_file};
use crate::outcome::json;
use crate::plan::NativePlan;
use crate::vehicle_run::NativeRun;
use crate::{arrays, job, planners};

/// The arguments that [`fill`] reads.
pub(crate) const BESIDE: &[&str] = &["plan", "starts", "goals", "stops"];

/// Gives `source` its plan, and the map and the task that are in memory.
pub(crate) fn fill(source: &mut PlanSource, inputs: &mut Inputs) -> Result<()> {
    let plan = inputs.arguments.any("plan").ok_or(Failure::Input("expected a plan".into()))?;
    if is_file(&plan)? {
        source.plan = inputs.file_of("plan", &plan)?;
    } else if let Some(NativePlan { imported, title, .. }) = NativePlan::inside(&plan)? {
        (source.held, source.plan) = (Some(imported), title.into());
    } else {
        let (tracks, is_padded) = arrays::tracks("paths", &plan)?;
        let at_end = if is_padded { AtEnd::Leave } else { AtEnd::Stay };
        (source.held, source.plan) =
            (Some(Imported::of_tracks(tracks, at_end)?.into()), "paths".into());
    }
    (source.map.held, source.stops) = (inputs.map.take(), planners::stops(inputs.arguments)?);
    Ok(())
}

fn request(inputs: &mut Inputs) -> Result<Audit> {
    let mut request: Audit = inputs.request(BESIDE)?;
    fill(&mut request.source, inputs).map(|()| request)
}

#[pyfunction]
pub(crate) fn read_plan(arguments: Arguments) -> Result<NativePlan> {
    let mut inputs = Inputs::new(&arguments);
    let (source, mut files) = (request(&mut inputs)?.source, inputs.files);
    Ok(job::run(&arguments, move |job| job.load(&mut files, |files| source.load(files)))?.into())
}

#[derive(IntoPyObject)]
pub(crate) enum Audited {
    Plan(NativePlan),
    Run(NativeRun),
}

/// The report as JSON and in words, and what it is about.
#[pyfunction]
#[pyo3(name = "audit")]
pub(crate) fn audit_plan(arguments: Arguments) -> Result<(String, String, Audited)> {
    let mut inputs = Inputs::new(&arguments);
    let request = request(&mut inputs)?;
    inputs.serve(request, |_, loaded, report| {
        if let Err(refusal) = report.verdict() {
            return Err(Failure::Input(format!("{refusal}\n{}", report.summary())));
        }
        let audited = match loaded {
            Recorded::Plan(loaded) => Audited::Plan((*loaded).into()),
            Recorded::Run(loaded) => Audited::Run(NativeRun::new(loaded.run, loaded.title)),
        };
        Ok((json(&report), report.summary().to_string(), audited))
    })
}
