//! Builds changed copies of a real solution, and runs many of them in each process.
//!
//! A start takes from a millisecond to a tenth of a second, and a trial far less. So each core has a
//! runner that stays: one of the wrappers named `trials`. It is asked `BUILD:PROBES SWITCH FUEL`, runs the
//! file `standard-input` into `standard-output`, and replies `ENDING MICROSECONDS COUNT…`. The ending is
//! `done`, `failed`, or `spent` if the fuel ran out. Java's is also asked `build FOLDER FILE`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock, PoisonError};
use std::time::Duration;

use gridtick_core::Result;
use tempfile::TempDir;

use super::build::{Project, succeeded, unwritable};
use super::draft::Draft;
use super::launch::{ANSWER_FILE, read_start};
use super::process::{End, Limits, Resident};
use super::{Built, Program};
use crate::executor::Executor;
use crate::executor::{CompileError, Grammar, Probed, Rig, Rigged, Workbench};
use crate::options::interrupted;
use crate::outcome::Outcome;
use crate::trace;
use crate::verdict::Fault;

/// The processor time that one runner may take in all.
const LIFETIME: Duration = Duration::from_mins(10);
/// A trial gets this long, and `STEP_TIME` for each step of its fuel. That ends a hang that has no probe in it.
const TRIAL_TIME: Duration = Duration::from_millis(600);
const STEP_TIME: Duration = Duration::from_micros(2);
/// A runner holds a compiler or thousands of classes, besides what a solution may take.
const RUNNER_MEMORY: u64 = 512 << 20;
/// What ends a trial at a bad index, with no sanitizer's library to load.
const BOUNDS_FLAGS: &str =
    "-fsanitize=bounds -fsanitize-undefined-trap-on-error -D_GLIBCXX_ASSERTIONS";

/// The runners that are not running a trial.
#[derive(Default)]
pub(super) struct Runners {
    idle: Mutex<Vec<Runner>>,
    builds: AtomicUsize,
    /// Whether the runner's own files are there, and compiled if they need to be.
    is_laid_out: OnceLock<bool>,
}

struct Runner {
    resident: Resident,
    /// The build that it last ran, and the input that is in its folder.
    build: usize,
    input: String,
    folder: TempDir,
}

/// One changed copy.
struct Build<'a> {
    program: &'a Program<'a>,
    project: Project<'a>,
    grammar: Grammar,
    number: usize,
    /// One more than the highest number of a probe in it.
    probes: usize,
}

impl Workbench for Program<'_> {
    fn code(&self) -> &str {
        self.project().map_or("", |project| &project.source.code)
    }

    fn line_end(&self) -> &'static str {
        self.project().map_or("\n", |project| project.source.line_end)
    }

    fn grammar(&self) -> Option<Grammar> {
        self.project()?.toolchain.grammar()
    }

    fn rig(&self, code: &str, checks_bounds: bool) -> Result<Rigged<'_>> {
        let refused = Rigged { rig: Err(Vec::new()), time: Duration::ZERO };
        let Some((project, grammar)) = self.project().zip(self.grammar()) else {
            return Ok(refused);
        };
        let numbers = code
            .split("step(")
            .skip(1)
            .filter_map(|rest| rest.split(')').next()?.parse::<usize>().ok());
        let mut build = Build {
            program: self,
            project: project.with_code(code),
            grammar,
            number: self.runners.builds.fetch_add(1, Ordering::Relaxed) + 1,
            probes: numbers.max().map_or(1, |highest| highest.min(4095) + 1),
        };
        let (time, errors) = match grammar {
            Grammar::Python | Grammar::JavaScript => (Duration::ZERO, None),
            Grammar::C | Grammar::Cpp => build.compile_c(checks_bounds)?,
            Grammar::Java => build.compile_java()?,
        };
        let rig = match errors {
            Some(said) => Err(compile_errors(&said, &build.project.draft.file)),
            None => Ok(Box::new(build) as Box<dyn Rig>),
        };
        Ok(Rigged { rig, time })
    }

    fn plain(&self, code: &str) -> Result<Option<Box<dyn Executor + '_>>> {
        let Some(project) = self.project() else { return Ok(None) };
        Ok(match self.sibling(project.with_code(code))? {
            Built::Ready(program) => Some(program),
            Built::Rejected(_) => None,
        })
    }
}

/// The errors of a compiler that starts each with `FILE:LINE:`.
fn compile_errors(said: &str, file: &str) -> Vec<CompileError> {
    let error = |text: &str| {
        let (line, rest) = text.split_once(':')?;
        let cause =
            rest.trim_start_matches(|c: char| c.is_ascii_digit()).split([';', '\n']).next()?;
        Some(CompileError { line: line.parse().ok()?, cause: cause.trim().to_owned() })
    };
    said.split(&format!("{file}:")).skip(1).filter_map(error).collect()
}

impl Build<'_> {
    fn folder(&self) -> PathBuf {
        self.program.path(&self.number.to_string())
    }

    /// The time that it took, and the compiler's errors if there were any.
    fn compile_c(&mut self, checks_bounds: bool) -> Result<(Duration, Option<String>)> {
        let (folder, draft) = (self.folder(), &mut self.project.draft);
        draft.code.insert_str(0, include_str!("wrappers/trials.h"));
        draft.companion = Some(("gridtick.c", include_str!("wrappers/trials.c")));
        let bounds = if checks_bounds { BOUNDS_FLAGS } else { "" };
        let finished = self.project.compile(
            &folder,
            &format!("-O0 gridtick.c {bounds}"),
            self.project.build_time(),
        )?;
        // A note names the place of a declaration, which is not at fault.
        let is_error = |line: &&str| {
            ["error", "from here", "in expansion of"].iter().any(|sign| line.contains(sign))
        };
        let errors = || finished.stderr.lines().filter(is_error).collect::<Vec<_>>().join("\n");
        Ok((finished.time, (!succeeded(&finished)).then(errors)))
    }

    fn compile_java(&mut self) -> Result<(Duration, Option<String>)> {
        let (folder, draft) = (self.folder(), &mut self.project.draft);
        draft.code = draft.code.replace("System.exit(", "Gridtick.exit(");
        draft.appended += include_str!("wrappers/Gridtick.java");
        fs::create_dir_all(&folder)
            .and_then(|()| self.project.lay_out(&folder))
            .map_err(unwritable)?;
        let request = format!("build ../{} {}", self.number, self.project.draft.file);
        let (reply, time) = self.ask(&request, self.project.build_time(), |_| Ok(()), |_| ())?;
        Ok((
            time,
            reply.map_or(Some(String::new()), |(reply, ())| {
                (!reply.starts_with("done")).then_some(reply)
            }),
        ))
    }

    /// Puts `request` to a runner, between `prepare` and `collect`. Also returns the time that it took.
    fn ask<T>(
        &self,
        request: &str,
        time: Duration,
        prepare: impl FnOnce(&mut Runner) -> std::io::Result<()>,
        collect: impl FnOnce(&Path) -> T,
    ) -> Result<(Option<(String, T)>, Duration)> {
        let (program, is_native) =
            (self.program, matches!(self.grammar, Grammar::C | Grammar::Cpp));
        let memory = program.allowed.memory + RUNNER_MEMORY;
        let limits = Limits { time, memory, ..program.setting(time).limits };
        let idle = || program.runners.idle.lock().unwrap_or_else(PoisonError::into_inner);
        let kept = {
            let mut idle = idle();
            let same = idle.iter().position(|runner| runner.build == self.number);
            // Java's compiler is quick only in a runner that has used it, and the oldest has.
            let place = same.or((!idle.is_empty()).then_some(0));
            place.map(|place| idle.remove(place)).filter(|_| same.is_some() || !is_native)
        };
        let Some(mut runner) = kept.map_or_else(
            || self.start(Limits { time: LIFETIME, ..limits }),
            |kept| Ok(Some(kept)),
        )?
        else {
            return Ok((None, time));
        };
        prepare(&mut runner).map_err(unwritable)?;
        match runner.resident.ask_within(request, limits) {
            Ok(reply) => {
                let micros = reply.split(' ').nth(1).and_then(|micros| micros.parse().ok());
                let collected = collect(runner.folder.path());
                if !(cfg!(windows) && is_native) {
                    let mut idle = idle();
                    let place = if request.starts_with("build") { 0 } else { idle.len() };
                    idle.insert(place, runner);
                }
                Ok((Some((reply, collected)), Duration::from_micros(micros.unwrap_or(0))))
            }
            Err(Some(End::Interrupted)) => Err(interrupted()),
            Err(Some(_)) => Ok((None, time)),
            Err(None) => Ok((None, TRIAL_TIME / 10)),
        }
    }

    /// `None` if no runner can be had.
    fn start(&self, limits: Limits) -> Result<Option<Runner>> {
        let (program, project) = (self.program, &self.project);
        let folder = TempDir::new_in(&program.folder).map_err(unwritable)?;
        let form = if program.is_function() { "function" } else { "program" };
        let script = |name: &str, text: &str| {
            fs::write(folder.path().join(name), text).map_err(unwritable)?;
            Ok((project.toolchain.run.replace("{entry}", &format!("{name} {form}")), self.folder()))
        };
        let (line, built): (String, PathBuf) = match self.grammar {
            Grammar::Python => script("gridtick_trials.py", include_str!("wrappers/trials.py")),
            Grammar::JavaScript => {
                script("gridtick_trials.cjs", include_str!("wrappers/trials.cjs"))
            }
            Grammar::C | Grammar::Cpp => Ok((project.toolchain.run.to_owned(), self.folder())),
            Grammar::Java if !self.has_java_runner() => return Ok(None),
            Grammar::Java => {
                // Each class is run once or twice, so checking it would take longer than running it.
                let start = "-XX:+IgnoreUnrecognizedVMOptions -XX:+UnlockDiagnosticVMOptions \
                             -XX:-BytecodeVerificationRemote GridtickTrials {entry}";
                Result::Ok((
                    project.toolchain.run.replace("{entry}", start),
                    program.path("runner"),
                ))
            }
        }?;
        let mut command: Command = project.command(&line, &built, limits.memory);
        // Otherwise each fork would look up the C++ library's functions again.
        command.current_dir(folder.path()).env("ONLINE_JUDGE", "1").env("LD_BIND_NOW", "1");
        let resident = Resident::start(&mut command, limits).ok();
        Ok(resident.map(|resident| Runner { resident, build: 0, input: String::new(), folder }))
    }

    fn has_java_runner(&self) -> bool {
        *self.program.runners.is_laid_out.get_or_init(|| {
            let mut project = self.project.clone();
            let code = include_str!("wrappers/GridtickTrials.java").to_owned();
            project.draft =
                Draft::new(String::new(), project.toolchain.comments, "GridtickTrials.java", None);
            project.draft.code = code;
            let finished = project.compile(&self.program.path("runner"), "", project.build_time());
            finished.is_ok_and(|finished| succeeded(&finished))
        })
    }
}

impl Rig for Build<'_> {
    fn run(&self, switch: usize, input: &str, fuel: u64) -> Result<Probed> {
        let (program, draft) = (self.program, &self.project.draft);
        let prepare = |runner: &mut Runner| {
            let folder = runner.folder.path();
            if runner.build != self.number && !self.grammar.is_compiled() {
                let name =
                    if self.grammar == Grammar::Python { "solution.py" } else { "solution.js" };
                fs::write(folder.join(name), draft.text())?;
            }
            if runner.input != input || runner.build == 0 {
                fs::write(folder.join("standard-input"), input)?;
                for path in draft.inputs.iter().chain(&draft.outputs).map(|name| folder.join(name))
                {
                    _ = path.parent().map(fs::create_dir_all);
                }
                draft
                    .inputs
                    .iter()
                    .for_each(|name| _ = fs::write(folder.join(name), draft.as_file(input)));
                input.clone_into(&mut runner.input);
            }
            runner.build = self.number;
            Ok(())
        };
        let collect = |folder: &Path| {
            // Each is taken away, so that a later trial which writes nothing does not find it.
            let take = |name: &str| {
                let text = read_start(&folder.join(name));
                _ = fs::remove_file(folder.join(name));
                text.filter(|text| !text.is_empty())
            };
            let printed = take("standard-output")
                .or_else(|| draft.outputs.iter().find_map(|name| take(name)));
            let (_, printed) = trace::split(&printed.unwrap_or_default());
            if draft.is_function {
                Outcome::returned(&take(ANSWER_FILE).unwrap_or_default(), &printed)
            } else {
                Outcome::printed(&printed)
            }
        };
        let limit =
            TRIAL_TIME.saturating_add(STEP_TIME.saturating_mul(fuel.min(u32::MAX.into()) as u32));
        let request = format!("{}:{} {switch} {fuel}", self.number, self.probes);
        let (reply, time) =
            self.ask(&request, limit.min(program.allowed.time * 3), prepare, collect)?;
        let Some((reply, answered)) = reply else {
            return Ok(Probed { outcome: Outcome::OutOfTime, time, counts: Vec::new() });
        };
        let mut words = reply.split(' ');
        let outcome = match words.next() {
            Some("done") => answered,
            Some("spent") => Outcome::OutOfTime,
            _ => Outcome::Crashed(Fault::new("")),
        };
        Ok(Probed {
            outcome,
            time,
            counts: words.skip(1).filter_map(|count| count.parse().ok()).collect(),
        })
    }
}
