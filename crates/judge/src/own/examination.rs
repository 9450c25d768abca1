//! Runs a solution on the cases of its own problem, and studies the first that it fails.

use std::time::Duration;

use gridtick_core::Result;

use super::USUAL_CASES;
use super::cases::{Case, Made, batch};
use super::helpers::Helpers;
use super::sizes::{self, SMALL, Seeds, USUAL_LARGEST};
use crate::executor::{Executor, Mode, Run, Sanitizers};
use crate::options::Options;
use crate::outcome::{Outcome, is_same_word, shortened};
use crate::program::shown;
use crate::repair::{self, Example, RepairJob};
use crate::report::{Failure, Reach, Report};
use crate::study::STUDY_TIME;
use crate::symptom;
use crate::verdict::{Fault, Verdict};
use crate::words::Words;

/// A light case that takes longer than this is set aside, to be run alone.
const LIGHT_CASE_TIME: Duration = Duration::from_millis(1500);
/// It takes this many draws that all give one input to say that the generator ignores its seed.
const ENOUGH_ALIKE: usize = 8;
/// While sizes are bisected, each is tried with this many seeds.
const SEEDS_A_SIZE: usize = 4;
/// Then this many small inputs are drawn, of which only the shorter ones are run.
const SMALL_DRAWS: usize = 80;
/// A fix must also pass this many cases that the test did not have.
const FRESH_CASES: usize = 60;
const WORD_CHARS: usize = 40;

/// A case that the solution has failed.
#[derive(Clone)]
struct Failed {
    case: Case,
    outcome: Outcome,
}

pub(super) struct Examination<'a> {
    solution: &'a dyn Executor,
    helpers: &'a Helpers<'a>,
    options: &'a Options<'a>,
    seeds: Seeds,
    made: Made,
}

impl<'a> Examination<'a> {
    /// Makes the cases. So a fault in the generator or the reference shows whatever the solution does.
    pub(super) fn new(
        solution: &'a dyn Executor,
        helpers: &'a Helpers<'a>,
        options: &'a Options<'a>,
    ) -> Result<Self> {
        let given = options.each(options.inputs, |text| {
            helpers.case(text.as_str().to_owned(), None)?.map_err(|setback| setback.error)
        })?;
        let usual = solution.allowed().cases.min(USUAL_CASES);
        let count = options.cases.map_or(usual, |cases| cases.saturating_sub(given.len()));
        let mut seeds = Seeds::new(options.search.seed);
        let draws = seeds.draws(sizes::schedule(count, helpers.largest.unwrap_or(USUAL_LARGEST)));
        let mut made = helpers.make(&draws, options)?;
        if draws.len() >= ENOUGH_ALIKE {
            if made.cases.len() < 2 {
                return Err(helpers.monotony());
            } else if made
                .cases
                .iter()
                .filter_map(|case| case.answer.as_ref())
                .all(String::is_empty)
            {
                return Err(helpers.silence());
            }
        }
        made.cases.splice(0..0, given);
        Ok(Self { solution, helpers, options, seeds, made })
    }

    /// A middling input.
    pub(super) fn sample(&self) -> &str {
        let cases = &self.made.cases;
        cases.get(cases.len() / 2).map_or("", |case| &case.input)
    }

    pub(super) fn run(&mut self) -> Result<Report> {
        let (words, mut runs) = (self.options.words(), Vec::new());
        let mut report = match self.first_failure(&mut runs)? {
            Some(Failed { outcome: Outcome::Unstartable(why), .. }) => {
                Report::compile_error(why, words)
            }
            Some(failed) => self.report_on(failed, runs.len() + 1)?,
            None => {
                if let Some(error) = self.made.refusal(self.helpers.largest.is_some()) {
                    return Err(error);
                }
                let pass =
                    Report::pass(runs.len(), runs.iter().copied(), self.solution.allowed(), words);
                Report { reach: Some(self.reach()), ..pass }
            }
        };
        let setback = self.made.setback.as_ref().map(|setback| setback.error.cause());
        report.warnings.extend(setback.map(|cause| cause.replace(char::is_control, " ")));
        Ok(report)
    }

    fn reach(&self) -> Reach {
        let cases = || self.made.cases.iter();
        Reach {
            size: cases().map(Case::size).max().unwrap_or(0),
            answered_size: cases()
                .filter(|case| case.answer.is_some())
                .map(Case::size)
                .max()
                .unwrap_or(0),
            outgrew_reference: self.made.outgrew_reference,
        }
    }

    /// Runs a case beside others, and so perhaps with less than the whole time limit.
    fn hurry(&self, case: &Case) -> Result<Run> {
        let limit = self.solution.allowed().time;
        let (time, mode) = if case.is_light() {
            (LIGHT_CASE_TIME.min(limit), Mode::Shared)
        } else {
            (limit, Mode::Fresh)
        };
        self.solution.run(&case.input, time, mode).inspect(|run| self.helpers.spend(run.time))
    }

    /// Runs the case again as a judge would, if `run` is a failure that may come of how it was run.
    fn settle(&self, case: &Case, run: Run) -> Result<Run> {
        if !case.accepts(&run.outcome) && (run.was_shared || run.outcome == Outcome::OutOfTime) {
            self.options.tell("task.confirming", 0.0);
            return self.solution.run(&case.input, self.solution.allowed().time, Mode::Fresh);
        }
        Ok(run)
    }

    /// Adds to `runs` the time and memory of each case before it.
    fn first_failure(&self, runs: &mut Vec<(Duration, u64)>) -> Result<Option<Failed>> {
        let cases = &self.made.cases;
        while let Some(first) = cases.get(runs.len()) {
            self.options.tell("task.trying", runs.len() as f64 / cases.len() as f64);
            let end = cases.len().min(runs.len() + batch(first.size(), self.options));
            let round = &cases[runs.len()..end];
            for (case, run) in round.iter().zip(self.options.each(round, |case| self.hurry(case))?)
            {
                let run = self.settle(case, run)?;
                if !case.accepts(&run.outcome) {
                    return Ok(Some(Failed { case: case.clone(), outcome: run.outcome }));
                }
                runs.push((run.time, run.memory));
            }
        }
        Ok(None)
    }

    fn study_time(&self) -> Duration {
        self.options.study_time.unwrap_or(STUDY_TIME)
    }

    fn report_on(&mut self, mut failed: Failed, cases: usize) -> Result<Report> {
        let (words, budget) =
            (self.options.words(), self.helpers.spent().saturating_add(self.study_time()));
        // Sizes rise, so a timeout is near its least size already, and each other try takes the whole limit.
        if failed.case.answer.is_some()
            && failed.case.draw.is_some()
            && failed.outcome != Outcome::OutOfTime
        {
            self.shrink(&mut failed, budget)?;
        }
        let (Failed { case, outcome }, cut_short) = (&failed, self.helpers.spent() >= budget);
        let mut failure = Failure {
            got: outcome.shown(),
            fault: outcome.fault().cloned(),
            draw: case.draw,
            is_answered: case.answer.is_some(),
            cut_short,
            shows_fix: self.options.shows_fix,
            ..Failure::new(case.input.clone(), case.answer.clone().unwrap_or_default())
        };
        if let (Some(got), Some(answer)) = (outcome.answer(), &case.answer) {
            self.helpers.check_answer(&case.input, case.draw, answer, self.study_time())?;
            failure.notes.extend(first_difference(answer, got.whole(), words));
        }
        if outcome.answer().is_some() || outcome.fault().is_some() {
            failure.fault = self.sanitized(case)?.or(failure.fault);
        }
        failure.fault.iter().try_for_each(|fault| self.solution.check_blame(fault))?;
        symptom::note(&mut failure, outcome, self.solution, words);
        failure.notes.extend(cut_short.then(|| words.plain("note.shrinking-cut-short")));
        self.find_line(&mut failure, &failed)?;
        let verdict = outcome.failure().unwrap_or(Verdict::Wrong);
        let may_outgrow = self.helpers.largest.is_none() && case.size() > SMALL;
        Ok(Report {
            failure: Some(Failure { may_outgrow, ..failure }),
            is_shrunk: case.draw.is_some(),
            ..Report::new(verdict, cases, words)
        })
    }

    /// What a sanitizer finds in the solution's own lines.
    fn sanitized(&self, case: &Case) -> Result<Option<Fault>> {
        if self.solution.sanitize(self.study_time())? != Sanitizers::Ready {
            return Ok(None);
        }
        let time = self.solution.allowed().time.saturating_mul(4);
        let run = self.solution.run(&case.input, time, Mode::Sanitized)?;
        Ok(run.outcome.fault().filter(|fault| fault.line.is_some()).cloned())
    }

    /// Bisects the size, and then looks for a shorter input among many small ones.
    fn shrink(&mut self, best: &mut Failed, budget: Duration) -> Result<()> {
        let (mut passing, mut failing) = (0, best.case.size());
        while failing > SMALL && failing - passing > 1 && self.helpers.spent() < budget {
            self.options.tell("task.shrinking", passing as f64 / failing as f64);
            let middle = passing.midpoint(failing);
            if self.try_sizes([middle; SEEDS_A_SIZE], best, usize::MAX)? {
                failing = middle;
            } else {
                passing = middle;
            }
        }
        let small: Vec<u64> = sizes::evenly(SMALL_DRAWS, failing.min(SMALL)).collect();
        for round in small.chunks(SEEDS_A_SIZE * 2) {
            if self.helpers.spent() < budget {
                self.options.tell("task.shrinking", round[0] as f64 / SMALL as f64);
                self.try_sizes(round.iter().copied(), best, best.case.input.len())?;
            }
        }
        Ok(())
    }

    /// Whether an input of one of `sizes`, with fewer than `bytes`, fails as `best` does. Keeps the shortest.
    fn try_sizes(
        &mut self,
        sizes: impl IntoIterator<Item = u64>,
        best: &mut Failed,
        bytes: usize,
    ) -> Result<bool> {
        let draws = self.seeds.draws(sizes);
        let runs = self.options.each(&draws, |&draw| {
            let input = self.helpers.input(draw)?.map_err(|setback| setback.error)?.text;
            if input.len() >= bytes {
                return Ok(None);
            }
            let case = self.helpers.case(input, Some(draw))?.map_err(|setback| setback.error)?;
            Ok(Some((self.hurry(&case)?, case)))
        })?;
        let mut has_failed = false;
        for (run, case) in runs.into_iter().flatten() {
            let is_alike =
                |run: &Run| !case.accepts(&run.outcome) && run.outcome.is_like(&best.outcome);
            if !is_alike(&run) {
                continue;
            }
            has_failed = true;
            if case.input.len() < best.case.input.len() {
                let run = self.settle(&case, run)?;
                if is_alike(&run) {
                    *best = Failed { case, outcome: run.outcome };
                }
            }
        }
        Ok(has_failed)
    }

    fn find_line(
        &mut self,
        failure: &mut Failure,
        Failed { case, outcome }: &Failed,
    ) -> Result<()> {
        let clues = Vec::from_iter(failure.fault.as_ref().and_then(|fault| fault.line));
        let hangs = outcome.answer().is_none() && outcome.fault().is_none();
        let workbench = self.solution.workbench().filter(|workbench| workbench.grammar().is_some());
        // No small change makes a slow method quick.
        let is_worth =
            !self.options.skips_search && case.answer.is_some() && (case.is_light() || !hangs);
        let Some(workbench) = workbench.filter(|_| is_worth) else {
            failure.suspects = clues;
            return Ok(());
        };
        let draws = self
            .seeds
            .draws(sizes::evenly(FRESH_CASES, self.reach().answered_size.clamp(1, SMALL)));
        let fresh = self.helpers.make(&draws, self.options)?.cases;
        let example = |case: &Case| {
            let (input, is_light) = (case.input.clone(), case.is_light());
            Some(Example { input, expected: case.answer.clone()?, is_light })
        };
        // The larger of the light cases tell the most, and a change that comes far fails on a heavy one.
        let proof: Vec<_> =
            self.made.cases.iter().rev().chain(&fresh).filter_map(example).collect();
        let task = RepairJob {
            failing: Vec::from_iter(example(case)),
            light: proof.iter().filter(|example| example.is_light).cloned().collect(),
            proof,
            clues,
            parting: None,
            hangs,
            is_noisy: false,
            time: self.study_time(),
        };
        let found = repair::search(workbench, &task, self.options)?;
        found.record(failure, workbench, None, self.options.words());
        Ok(())
    }
}

/// Where two answers first differ, unless each is one word, which the summary shows whole.
fn first_difference(expected: &str, got: &str, words: Words) -> Option<String> {
    let right = expected.lines().zip(1..);
    let mut right =
        right.flat_map(|(text, line)| text.split_whitespace().map(move |word| (word, line)));
    let mut theirs = got.split_whitespace();
    if right.clone().count().max(theirs.clone().count()) < 2 {
        return None;
    }
    let show = |word| shown(&shortened(word, WORD_CHARS));
    loop {
        let (key, (wanted, line), own) = match (right.next(), theirs.next()) {
            (None, None) => return None,
            (Some((wanted, _)), Some(own)) if is_same_word(wanted, own) => continue,
            (Some(wanted), Some(own)) => ("own.differs", wanted, own),
            (Some(wanted), None) => ("own.ends-early", wanted, ""),
            (None, Some(own)) => ("own.goes-on", ("", 0), own),
        };
        return Some(
            words.say(key, &[("line", &line), ("expected", &show(wanted)), ("got", &show(own))]),
        );
    }
}
