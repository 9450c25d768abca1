//! Runs changed copies of a solution through a [`Host`](super::hosted::Host), which knows nothing of probes.
//!
//! So each copy defines its own, and tells of the probes that it passes in lines of a trace.

use std::path::Path;
use std::time::Duration;

use gridtick_core::Result;

use super::hosted::Hosted;
use super::source::Source;
use crate::executor::{Executor, Mode};
use crate::executor::{Grammar, Probed, Rig, Rigged, Workbench};
use crate::outcome::Outcome;

/// Printing is slow, so past this many steps only one in `STRIDE` is told, and it counts for all of them.
const TOLD_STEPS: u64 = 5000;
const STRIDE: u64 = 997;
const SPENT: &str = "gridtick: out of fuel";
const TRIAL_TIME: Duration = Duration::from_secs(1);

const PYTHON: &str = r#"def gridtick_step(probe, steps=[0], print=print):
    steps[0] += 1
    if steps[0] > {fuel}: raise SystemExit("{spent}")
    if steps[0] <= {told}: print("trace @", probe, 1)
    elif {told} and steps[0] % {stride} == 0: print("trace @", probe, {stride})
"#;
const JAVASCRIPT: &str = r#"let gridtick_steps = 0;
function gridtick_step(probe) {
  if (++gridtick_steps > {fuel}) throw new Error("{spent}");
  if (gridtick_steps <= {told}) console.log("trace @", probe, 1);
  else if ({told} && gridtick_steps % {stride} === 0) console.log("trace @", probe, {stride});
}
"#;

struct Changed<'a> {
    hosted: &'a Hosted<'a>,
    code: String,
}

impl Workbench for Hosted<'_> {
    fn code(&self) -> &str {
        &self.source.code
    }

    fn line_end(&self) -> &'static str {
        self.source.line_end
    }

    fn grammar(&self) -> Option<Grammar> {
        self.toolchain.grammar().filter(|grammar| !grammar.is_compiled())
    }

    fn rig(&self, code: &str, _: bool) -> Result<Rigged<'_>> {
        Ok(Rigged {
            rig: Ok(Box::new(Changed { hosted: self, code: code.to_owned() })),
            time: Duration::ZERO,
        })
    }

    fn plain(&self, code: &str) -> Result<Option<Box<dyn Executor + '_>>> {
        let source = Source::new(
            Path::new(&self.source.name).with_extension(self.toolchain.extensions[0]).as_path(),
            code,
        )?;
        Ok(Some(Box::new(Hosted { source, ..*self })))
    }
}

impl Rig for Changed<'_> {
    fn run(&self, _: usize, input: &str, fuel: u64) -> Result<Probed> {
        let is_python = self.hosted.grammar() == Some(Grammar::Python);
        // Where every probe has the number 0, they only burn fuel.
        let told = if self.code.contains("gridtick_step(1)") { TOLD_STEPS } else { 0 };
        let prelude = if is_python { PYTHON } else { JAVASCRIPT }
            .replace("{fuel}", &fuel.to_string())
            .replace("{told}", &told.to_string())
            .replace("{stride}", &STRIDE.to_string())
            .replace("{spent}", SPENT);
        let source = Source {
            name: String::new(),
            code: prelude
                + &self.code.replacen(
                    "#!",
                    if is_python { "#" } else { "//" },
                    usize::from(self.code.starts_with("#!")),
                ),
            odd_space: None,
            line_end: "\n",
        };
        let time = if fuel > u32::MAX.into() {
            self.hosted.allowed().time
        } else {
            TRIAL_TIME + Duration::from_micros(fuel)
        };
        let run = Hosted { source, ..*self.hosted }.run(
            input,
            time.min(self.hosted.allowed().time),
            Mode::Fresh,
        )?;
        let mut counts = Vec::new();
        for told in
            run.trace.lines().filter_map(|line| line.strip_prefix("trace @ ")?.split_once(' '))
        {
            if let (Ok(probe @ 0..4096), Ok(steps)) =
                (told.0.parse::<usize>(), told.1.parse::<u64>())
            {
                counts.resize(counts.len().max(probe + 1), 0);
                counts[probe] += steps;
            }
        }
        let is_spent = run.outcome.fault().is_some_and(|fault| fault.message.contains(SPENT));
        Ok(Probed {
            outcome: if is_spent { Outcome::OutOfTime } else { run.outcome },
            time: run.time,
            counts,
        })
    }
}
