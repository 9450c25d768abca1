//! What the search needs of a solution. It knows nothing of processes or compilers.

use std::time::Duration;

use gridtick_core::Result;

use super::outcome::Outcome;
use super::verdict::Fault;

/// A solution that is ready to run.
pub(super) trait Executor: Sync {
    /// Runs it on `input`, for no more than `time`.
    fn run(&self, input: &str, time: Duration, mode: Mode) -> Result<Run>;

    fn allowed(&self) -> Allowed;

    /// Readies [`Mode::Sanitized`], in no more than `time`.
    fn sanitize(&self, _time: Duration) -> Result<Sanitizers> {
        Ok(Sanitizers::Needless)
    }

    /// Refuses to give a verdict if this machine may be to blame for `fault`, and not the solution.
    fn check_blame(&self, _fault: &Fault) -> Result<()> {
        Ok(())
    }

    /// The arrays of a fixed size that its source declares.
    fn arrays(&self) -> Vec<Declaration> {
        Vec::new()
    }

    /// The statement that prints a line of a trace in its language.
    fn trace_line(&self) -> Option<&'static str> {
        None
    }

    /// What builds and runs changed copies of it, if its source is at hand.
    fn workbench(&self) -> Option<&dyn Workbench> {
        None
    }
}

/// How a case is run.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Mode {
    /// In a process of its own, as on a judge.
    Fresh,
    /// In a runtime that other cases share, where that is quicker.
    Shared,
    /// In a build that stops at undefined behaviour.
    Sanitized,
}

/// Whether there is a build with sanitizers.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Sanitizers {
    Ready,
    /// The language checks itself, or is not known.
    Needless,
    OutOfTime,
    /// The compiler could not make one.
    Missing,
}

/// What a solution may take on a case, and how much a test spends on it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Allowed {
    pub(super) time: Duration,
    /// In bytes.
    pub(super) memory: u64,
    pub(super) has_long_output: bool,
    /// How many cases to try unless told.
    pub(super) cases: usize,
    /// A solution that would take more processor time than this on the random cases gets fewer.
    pub(super) effort: Duration,
}

/// What came of running one case.
#[derive(Debug, Clone)]
pub(super) struct Run {
    pub(super) outcome: Outcome,
    /// Processor time, or time asleep.
    pub(super) time: Duration,
    /// It never held more than this many bytes. 0 if that is not known.
    pub(super) memory: u64,
    /// The lines of its trace.
    pub(super) trace: String,
    /// Whether it ran in a runtime that other cases share.
    pub(super) was_shared: bool,
}

impl Run {
    pub(super) fn new(outcome: Outcome, time: Duration, trace: String) -> Self {
        Self { outcome, time, memory: 0, trace, was_shared: false }
    }
}

/// One dimension of an array, as the source declares it.
#[derive(Debug, Clone, PartialEq, Eq)]
pub(super) struct Declaration {
    pub(super) size: u64,
    /// The product of all the array's dimensions that are constants.
    pub(super) items: u64,
    /// From 1.
    pub(super) line: usize,
    pub(super) code: String,
}

/// Builds and runs changed copies of one solution.
pub(super) trait Workbench: Sync {
    /// The solution's own text.
    fn code(&self) -> &str;

    /// What its file has where [`Self::code`] has a line feed.
    fn line_end(&self) -> &'static str;

    /// `None` for a language that cannot be searched.
    fn grammar(&self) -> Option<Grammar>;

    /// Readies `code` for many quick trials. It calls the probes and switches that the repair has put in.
    ///
    /// With `checks_bounds`, a bad index in C or C++ ends a trial.
    fn rig(&self, code: &str, checks_bounds: bool) -> Result<Rigged<'_>>;

    /// Builds `code` just as the solution was built. `None` if it does not compile.
    fn plain(&self, code: &str) -> Result<Option<Box<dyn Executor + '_>>>;
}

/// What came of [`Workbench::rig`].
pub(super) struct Rigged<'a> {
    pub(super) rig: Result<Box<dyn Rig + 'a>, Vec<CompileError>>,
    pub(super) time: Duration,
}

/// A line that the compiler refused.
pub(super) struct CompileError {
    pub(super) line: usize,
    pub(super) cause: String,
}

/// A program that is ready for many quick trials.
pub(super) trait Rig: Send + Sync {
    /// Runs `input` with the change numbered `switch` turned on, or with none if that is 0.
    ///
    /// The run is out of time once it has passed `fuel` probes.
    fn run(&self, switch: usize, input: &str, fuel: u64) -> Result<Probed>;
}

/// What came of one trial.
pub(super) struct Probed {
    pub(super) outcome: Outcome,
    pub(super) time: Duration,
    /// How often each probe was passed. Zeros at the end may be left out.
    pub(super) counts: Vec<u64>,
}

/// A language whose programs can be searched.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Grammar {
    C,
    Cpp,
    Java,
    Python,
    JavaScript,
}

impl Grammar {
    /// Whether a build takes so long that many changes must share one.
    pub(super) fn is_compiled(self) -> bool {
        matches!(self, Self::C | Self::Cpp | Self::Java)
    }
}
