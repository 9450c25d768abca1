//! Sets the search to work on a failure in one of our own three problems.

use gridtick_core::Result;

use super::change::Slip;
use super::spectrum::Spectrum;
use super::syntax::Tree;
use super::trials::Trials;
use super::{Example, RepairJob, Workbench, rule, search};
use crate::case::Case;
use crate::lab::{Lab, Trial};
use crate::options::Options;
use crate::outcome::Outcome;
use crate::report::Failure;
use crate::study::STUDY_TIME;
use crate::suite::{self, Pool};

/// A change that survives is tried on this many cases of the pool before it is built plainly.
const POOL_CASES: usize = 300;
/// A fix must also pass this many cases from another seed than the test's, as a plain program.
const FRESH_CASES: usize = 30;
/// Of the cases that the solution has failed, the search is told of this many, the shortest.
const FAILING_CASES: usize = 12;
/// A line's rule is told from this many cases.
const RULE_CASES: usize = 40;

/// Adds to `failure` the likeliest lines, and a fix if one is found.
///
/// `shown` is the failing trial that the report shows.
pub(crate) fn explain<C: Case>(
    failure: &mut Failure,
    lab: &Lab<C>,
    shown: &Trial<C>,
    pool: &Pool<C>,
    options: &Options,
) -> Result<()> {
    let array = failure.array.as_ref().and_then(|array| array.line);
    let mut clues: Vec<usize> =
        array.into_iter().chain(failure.fault.as_ref().and_then(|fault| fault.line)).collect();
    clues.dedup();
    let workbench = lab.executor.workbench().filter(|workbench| workbench.grammar().is_some());
    let Some(workbench) = workbench.filter(|_| !options.skips_search) else {
        failure.suspects = clues;
        return Ok(());
    };

    let mut failed: Vec<_> = lab
        .trials()
        .iter()
        .filter(|trial| trial.has_failed() && trial.text != shown.text)
        .collect();
    failed.sort_by_key(|trial| trial.text.len());
    let failing = [shown].into_iter().chain(failed).take(FAILING_CASES).map(|trial| &trial.case);
    let [fresh_light, fresh_large] =
        suite::seeded::<C>(!options.search.seed, FRESH_CASES, |_| true);
    let given = options.inputs.iter().map(C::read).collect::<Result<Vec<_>>>()?;
    let extremes = [C::extremes(), Vec::from_iter(C::heaviest())].concat();
    // The random cases that a test of the mended program would draw.
    let total = options.cases.unwrap_or(0).max(lab.executor.allowed().cases);
    let count = total.saturating_sub(pool.witnesses.len() + extremes.len());
    let is_new = |case: &C| !pool.witnesses.iter().any(|known| known.text() == case.text());
    let [light, large] = suite::seeded(options.search.seed, count, is_new);
    let heavy = [given, extremes, large, fresh_large].concat();
    let plain = examples(pool.witnesses.iter().chain(&light).chain(&fresh_light), true)?;
    let task = RepairJob {
        failing: examples(failing, false)?,
        light: examples(
            pool.witnesses.iter().chain(pool.cases().take(POOL_CASES)).chain(&light),
            true,
        )?,
        // A change that has come this far fails on a heavy case, if on any.
        proof: [examples(&heavy, false)?, plain].concat(),
        clues,
        parting: failure.watch.as_ref().map(|watch| watch.line),
        hangs: matches!(
            shown.outcome,
            Outcome::OutOfTime | Outcome::OutOfMemory | Outcome::Flooded(_)
        ),
        is_noisy: shown.has_failed()
            && lab.trials().iter().any(|trial| trial.outcome.flaw().is_some()),
        time: options.study_time.unwrap_or(STUDY_TIME),
    };
    failure.shows_fix = options.shows_fix;
    let mut found = search(workbench, &task, options)?;
    let only_prints = failure.diagnosis.iter().any(|named| named.id == "extra-output");
    if only_prints && found.slip.is_some_and(|slip| slip != Slip::Surplus) {
        // The print belongs nowhere, so a change that only hides it is no fix.
        (found.slip, found.mended) = (Some(Slip::Surplus), None);
    }
    // A mistake that has a name has its rule too, which a guessed line's must not contradict.
    let wants_rule = !only_prints && (found.slip.is_some() || failure.diagnosis.is_empty());
    let code = found.mended.as_deref().unwrap_or(workbench.code());
    let key = match found
        .line_in(code, workbench.code())
        .filter(|_| wants_rule && !task.time.is_zero())
    {
        Some(line) => rule_of::<C>(workbench, &task, code, line, pool, options)?,
        None => None,
    };
    let rule = key.map(|key| options.words().plain(&format!("where.{}-{key}", C::PROBLEM.name())));
    found.record(failure, workbench, rule, options.words());
    Ok(())
}

fn examples<'a, C: Case>(
    cases: impl IntoIterator<Item = &'a C>,
    is_light: bool,
) -> Result<Vec<Example>> {
    let example = |case: &C| {
        let input = case.text();
        // A case that was cut down to a few lines is light, wherever it came from.
        let is_light =
            is_light || input.len() < 100 && case.motion(C::Slip::default()).ticks() < 200;
        Ok(Example { input, expected: case.answer()?.to_string(), is_light })
    };
    cases.into_iter().map(example).collect()
}

fn rule_of<C: Case>(
    workbench: &dyn Workbench,
    task: &RepairJob,
    code: &str,
    line: usize,
    pool: &Pool<C>,
    options: &Options,
) -> Result<Option<&'static str>> {
    let Some(tree) = workbench.grammar().and_then(|grammar| Tree::parse(code, grammar)) else {
        return Ok(None);
    };
    let cases: Vec<_> = pool.cases().take(RULE_CASES).collect();
    let examples = examples(cases.iter().copied(), true)?;
    let spectrum =
        Spectrum::measure(&Trials::new(workbench, task, options), &tree, examples.iter(), false)?;
    let tallies: Vec<_> = cases.into_iter().map(rule::tally).collect();
    Ok(spectrum.and_then(|spectrum| rule::of_line(&spectrum, &tallies, line)))
}
