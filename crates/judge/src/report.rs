//! What a test found.

use std::time::Duration;

use gridtick_core::grid::Plan;
use serde::Serialize;

use super::executor::Allowed;
use super::motion::Motion;
use super::verdict::{Diagnosis, Fault, Verdict};
use super::words::Words;

/// The result of a test. It serialises to the JSON that the command prints.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// How the solution did.
    pub verdict: Verdict,
    /// How many cases were tried, up to the first that failed.
    pub cases: usize,
    /// The failing case, unless the solution passed or did not compile.
    pub failure: Option<Failure>,
    /// What a solution that passed has taken.
    pub usage: Option<Usage>,
    /// The sizes that a solution to an [`OwnProblem`](crate::OwnProblem) has passed.
    pub reach: Option<Reach>,
    /// What the compiler said, after a compile error.
    pub compiler_output: Option<String>,
    /// What a judge would not have put up with, and what this test left out.
    pub warnings: Vec<String>,
    pub(super) words: Words,
    /// Whether a failing input is one that shrinking found, and not the one that was given.
    pub(super) is_shrunk: bool,
}

impl Report {
    pub(super) fn new(verdict: Verdict, cases: usize, words: Words) -> Self {
        Self {
            verdict,
            cases,
            failure: None,
            usage: None,
            reach: None,
            compiler_output: None,
            warnings: Vec::new(),
            words,
            is_shrunk: true,
        }
    }

    /// A pass of `cases` cases, each of whose `runs` took some time and no more than some bytes.
    pub(super) fn pass(
        cases: usize,
        runs: impl Iterator<Item = (Duration, u64)> + Clone,
        allowed: Allowed,
        words: Words,
    ) -> Self {
        // A bound past the limit is this process's own memory, and says nothing of the solution's.
        let most = runs.clone().map(|(_, memory)| memory).max();
        let usage = Usage {
            time: runs.map(|(time, _)| time).max().unwrap_or_default(),
            memory: most.filter(|most| (1..=allowed.memory).contains(most)),
            time_limit: allowed.time,
            memory_limit: allowed.memory,
        };
        Self { usage: Some(usage), ..Self::new(Verdict::Pass, cases, words) }
    }

    pub(super) fn compile_error(messages: String, words: Words) -> Self {
        Self { compiler_output: Some(messages), ..Self::new(Verdict::CompileError, 0, words) }
    }
}

/// The most that any case took, beside the limits.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Usage {
    /// The slowest case's processor time.
    pub time: Duration,
    /// No case held more bytes than this. `None` where that cannot be measured, as in a browser.
    ///
    /// Linux starts a process's count at what its parent held, so a small solution may take less.
    pub memory: Option<u64>,
    /// The time that a case may take.
    pub time_limit: Duration,
    /// The bytes that a case may hold.
    pub memory_limit: u64,
}

/// How large the generated inputs became.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Reach {
    /// The largest size that the solution was run on.
    pub size: u64,
    /// The largest at which its answer was compared with the reference's.
    pub answered_size: u64,
    /// Whether the reference was too slow for the sizes after that.
    pub outgrew_reference: bool,
}

/// What a generator was given.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct Draw {
    /// Its first argument.
    pub seed: u64,
    /// Its second.
    pub size: u64,
}

/// The smallest failing case that was found.
#[derive(Debug, Clone)]
#[non_exhaustive]
#[expect(clippy::struct_excessive_bools, reason = "each is a fact of its own about the failure")]
pub struct Failure {
    /// The case as the judge would write it; for the fleet, compact JSON.
    pub input: String,
    /// The right answer, as it is printed.
    pub expected: String,
    /// Whether `expected` is known. It is not for an input that is too large for a reference.
    pub is_answered: bool,
    /// What made the input, if the user's own generator did.
    pub draw: Option<Draw>,
    /// The start of what the solution printed or returned, after a wrong answer.
    pub got: Option<String>,
    /// The known mistakes that predict the solution on every case that was run, the best first.
    pub diagnosis: Vec<Diagnosis>,
    /// What the runtime or a sanitizer said, or the array that may have filled the memory.
    pub fault: Option<Fault>,
    /// Further clues, a sentence each, such as the size at which the failure starts.
    pub notes: Vec<String>,
    /// The array that is too small, if that is the mistake.
    pub array: Option<ShortArray>,
    /// The first tick in which the solution's own run, watched or traced, leaves the right one.
    pub parts_at: Option<u64>,
    /// Its variables in that tick, if it was watched.
    pub watch: Option<Watch>,
    /// The statement that would print a trace, if a trace would help and there is none.
    pub trace_line: Option<&'static str>,
    /// What its own run shows, or else how to add a trace.
    pub trace_note: Option<String>,
    /// Whether every input that was tried fails in this way, so that `input` is only an example.
    pub on_any_input: bool,
    /// Whether the study ran out of time. The notes say what was left undone.
    pub cut_short: bool,
    /// The lines that are likely to be wrong, from 1, the likeliest first.
    pub suspects: Vec<usize>,
    /// What to look for in the first of them.
    pub hint: Option<Hint>,
    /// A small change with which the solution passes every case.
    pub fix: Option<Fix>,
    /// Whether the summary shows the fix, and not only the hint.
    pub(super) shows_fix: bool,
    /// Whether the input may be larger than the problem allows, since its largest size was not given.
    pub(super) may_outgrow: bool,
    /// Whether an empty diagnosis means that every known mistake was ruled out.
    pub(super) has_tried_all_mistakes: bool,
    pub(super) runs: Runs,
}

impl Failure {
    pub(super) fn new(input: String, expected: String) -> Self {
        Self {
            input,
            expected,
            is_answered: true,
            draw: None,
            got: None,
            diagnosis: Vec::new(),
            fault: None,
            notes: Vec::new(),
            array: None,
            parts_at: None,
            watch: None,
            trace_line: None,
            trace_note: None,
            on_any_input: false,
            cut_short: false,
            suspects: Vec::new(),
            hint: None,
            fix: None,
            shows_fix: false,
            may_outgrow: false,
            has_tried_all_mistakes: false,
            runs: Runs::default(),
        }
    }
}

/// What a replay of the failure shows.
#[derive(Debug, Clone, Default)]
pub(super) struct Runs {
    /// `None` for a problem whose rules are not known.
    pub(super) right: Option<Plan>,
    /// The watched run, or else the named mistake's, or else the traced one.
    pub(super) theirs: Option<Motion>,
    /// Where they part.
    pub(super) tick: Option<u64>,
    pub(super) agent: Option<usize>,
    /// What the rule does there, and what the trace shows.
    pub(super) traced_difference: Option<String>,
    /// Sentences on what the watched variables held there.
    pub(super) values: Vec<String>,
}

/// An array that is too small for the problem's limits.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct ShortArray {
    /// The line that declares it, or else the one that overruns it.
    pub line: Option<usize>,
    /// The text of its declaration.
    pub code: Option<String>,
    /// The length that it is declared with.
    pub length: Option<u64>,
    /// The lasting name of what it is indexed by, such as `time`.
    pub indexed_by: &'static str,
    /// The length that the problem's limits need.
    pub needed: u64,
}

/// The likeliest line, and what to look for in it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Hint {
    /// From 1.
    pub line: usize,
    /// That line's text.
    pub code: String,
    /// Whether no change was found there that makes every answer right.
    pub is_guess: bool,
    /// Sentences that say what kind of slip it is, if that is known.
    pub slip: Option<String>,
    /// What the problem's rules say of that part of the program.
    pub rule: Option<String>,
}

/// A small change that passes every case, and fresh ones. The solution's own file is never changed.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Fix {
    /// The line that was wrong, from 1. With two slips, it is the one that the failing input shows.
    pub line: usize,
    /// The whole mended program, with the line ends of its file.
    pub source: String,
    /// The change, as a unified diff.
    pub diff: String,
}

/// The solution's own variables, where its run leaves the right one.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Watch {
    /// Those that hold the row and the column, such as `r` and `c`, or `head[0]` and `head[1]`.
    pub variables: [String; 2],
    /// What they held in that tick, or else last, counted as the program counts.
    pub values: [i32; 2],
    /// The line after which they held that, from 1.
    pub line: usize,
    /// That line's text.
    pub code: String,
    /// In a fleet, the robot that parts, from 1.
    pub robot: Option<usize>,
}
