//! Any plan, alone and with a map and a task. One that passes is improved. The seeds decide which reader is tried.
#![no_main]

use std::sync::LazyLock;

use gridtick::fleet::Motion;
use gridtick::fleet::{self, Fleet, PlanOptions};
use gridtick::format::{self, Labels, PlanFormat, Scenario, Setting, Text};
use gridtick::{ErrorKind, Search};
use gridtick_fuzz::{SMALL, YARD, accepted, check_plan, is_small, project_file, text, written};

static TASK: LazyLock<Scenario> = LazyLock::new(|| {
    Scenario::read(Text::open(project_file("tests/data/solvers/yard-random-1.scen")).unwrap())
        .unwrap()
});

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let Some(text) = text(bytes) else { return };
    if let Some(run) = accepted(format::read_run(&text)) {
        gridtick::audit::audit_run(&run).unwrap();
        format::read_run(&written(|out| format::write_run(&run, out))).unwrap();
    }
    let mut on_yard = Setting::default();
    (on_yard.map, on_yard.scenario, on_yard.agents) = (Some(&*YARD), Some(&*TASK), Some(3));
    for setting in [Setting::default(), on_yard] {
        let Some(imported) = accepted(format::import_plan(&text, &setting)) else { continue };
        let plan = imported.plan;
        if check_plan(&plan).is_some_and(|report| report.ok && report.sum_of_costs < SMALL / 10) {
            if let Ok(fleet) = Fleet::new(plan.floor.clone(), plan.stops.clone())
                && is_small(&plan.floor)
            {
                let mut options = PlanOptions::from(Motion::new(plan.at_end));
                options.from = Some(&plan);
                let search = Search::default().with_iterations(2).with_threads(1);
                match fleet::plan(&fleet, options, &search) {
                    Ok(planned) => assert!(
                        planned.solution.unwrap().plan.sum_of_costs() <= plan.sum_of_costs()
                    ),
                    Err(error) => assert_ne!(error.kind(), ErrorKind::Internal, "{error}"),
                }
            }
            let labels = Labels::default();
            if PlanFormat::Lacam.check(&plan, &labels).is_err() {
                continue;
            }
            let lacam = written(|out| PlanFormat::Lacam.write(&plan, &labels, out));
            let again = format::import_plan(&lacam, &Setting::default()).unwrap().plan;
            assert!(
                again
                    .tracks
                    .iter()
                    .map(gridtick::Track::end)
                    .eq(plan.tracks.iter().map(gridtick::Track::end))
            );
        }
    }
});
