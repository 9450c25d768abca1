//! The likeliest lines, where no one change mends the program.
//!
//! A change that mends failing cases and breaks no passing one is likely to be at the fault, even if it
//! does not mend them all (Papadakis and Le Traon, 2015). That is weighed together with the spectrum, a
//! crash's line, and the line where a watched run leaves the right one.

use std::collections::{BTreeMap, BTreeSet};

use gridtick_core::Result;

use super::RepairJob;
use super::change::Change;
use super::spectrum::Spectrum;
use super::trials::{Runner, Trials};

const MOST_SUSPECTS: usize = 3;
/// This many changes are run on every sample, and no more than `MOST_ON_A_LINE` of one line's.
const MOST_PARTIALS: usize = 80;
const MOST_ON_A_LINE: usize = 6;
/// How much of a change's worth goes for each unit of its cost.
const COST_WORTH: f32 = 0.04;
/// What each kind of evidence adds to a line's score at its strongest.
const MUTATION_WORTH: f32 = 2.0;
const CLUE_WORTH: f32 = 1.0;
const SPECTRUM_WORTH: f32 = 0.6;
const PARTING_WORTH: f32 = 0.3;
/// A line with more in it has more that can be wrong. This is added for each doubling of its length.
const LENGTH_WORTH: f32 = 0.04;

/// A change that mends some cases.
pub(super) struct Partial<'c, 't> {
    pub(super) change: &'c Change<'t>,
    /// For each failing sample, whether it mends that.
    mends: Vec<bool>,
    /// The share of the passing samples that it breaks.
    broken: f32,
}

fn share(flags: &[bool]) -> f32 {
    flags.iter().filter(|flag| **flag).count() as f32 / flags.len().max(1) as f32
}

impl Partial<'_, '_> {
    fn worth(&self) -> f32 {
        share(&self.mends) - 2.0 * self.broken - COST_WORTH * self.change.cost
    }

    /// Whether it may be the whole fix for one of two slips. The other may show in a case that passed by luck.
    pub(super) fn is_progress(&self) -> bool {
        share(&self.mends) >= 0.2 && self.broken <= 0.1
    }
}

/// The runners that came furthest, the best first.
pub(super) fn partials<'c, 't>(
    trials: &Trials,
    spectrum: &Spectrum,
    runners: &[Runner<'_, 'c, 't>],
) -> Result<Vec<Partial<'c, 't>>> {
    let mut runners: Vec<_> = runners.iter().collect();
    let promise = |runner: &Runner| runner.change.cost - 2.0 * (runner.cleared as f32).ln();
    runners.sort_by(|one, other| promise(one).total_cmp(&promise(other)));
    let mut taken = BTreeMap::<usize, usize>::new();
    runners.retain(|runner| {
        let count = taken.entry(runner.change.line).or_default();
        *count += 1;
        *count <= MOST_ON_A_LINE
    });
    runners.truncate(MOST_PARTIALS);
    let hurdles = spectrum.hurdles();
    let had_passed = |input: &str| {
        spectrum.samples.iter().any(|sample| sample.has_passed && sample.example.input == input)
    };
    let partials = trials.each(&runners, |runner| {
        // For the failing samples and the passing: whether each now goes the other way.
        let mut turned = [Vec::new(), Vec::new()];
        for hurdle in &hurdles {
            if trials.spent() > trials.task.time {
                return Ok(None);
            }
            let had_passed = had_passed(&hurdle.example.input);
            turned[usize::from(had_passed)]
                .push(trials.clears(&runner.mutant, hurdle)? != had_passed);
        }
        let [mends, breaks] = turned;
        Ok(Some(Partial { change: runner.change, mends, broken: share(&breaks) }))
    })?;
    let mut partials: Vec<_> = partials.into_iter().flatten().collect();
    partials.sort_by(|one, other| other.worth().total_cmp(&one.worth()));
    Ok(partials)
}

/// For each line, from 0 to 1, how near its best change comes to a fix.
///
/// A case that changes on many lines mend, such as one whose answer is 0, says little of any of them.
fn by_mutation(partials: &[Partial]) -> BTreeMap<usize, f32> {
    let weight = |case: usize| {
        let menders = partials.iter().filter(|partial| partial.mends[case]);
        let lines: BTreeSet<_> = menders.map(|partial| partial.change.line).collect();
        1.0 / lines.len().max(1) as f32
    };
    let weights: Vec<_> =
        (0..partials.first().map_or(0, |first| first.mends.len())).map(weight).collect();
    let mut lines = BTreeMap::<usize, f32>::new();
    for partial in partials {
        let mended = weights
            .iter()
            .zip(&partial.mends)
            .filter(|(_, mends)| **mends)
            .map(|(weight, _)| weight);
        let mended = mended.sum::<f32>() / weights.iter().sum::<f32>();
        let score =
            mended * (1.0 - partial.broken).powi(4) * (1.0 - COST_WORTH * partial.change.cost);
        let best = lines.entry(partial.change.line).or_default();
        *best = best.max(score);
    }
    lines
}

pub(super) fn suspects(partials: &[Partial], task: &RepairJob, spectrum: &Spectrum) -> Vec<usize> {
    let mut scores = BTreeMap::<usize, f32>::new();
    for &node in spectrum
        .statements()
        .iter()
        .filter(|node| spectrum.count(**node, &spectrum.samples[0]) != Some(0))
    {
        let head = node.tree.line_round(node.start()).end;
        let length = node.leaves().take_while(|leaf| leaf.start() < head).count().max(1);
        let score =
            SPECTRUM_WORTH * spectrum.separation(node) + LENGTH_WORTH * (length as f32).log2();
        let best = scores.entry(node.line()).or_default();
        *best = best.max(score);
    }
    let mutated =
        by_mutation(partials).into_iter().map(|(line, score)| (line, MUTATION_WORTH * score));
    let clues = task
        .clues
        .iter()
        .zip(1_u8..)
        .map(|(&line, rank)| (line, CLUE_WORTH * (1.0 + 0.5 / f32::from(rank))));
    for (line, score) in mutated.chain(clues).chain(task.parting.map(|line| (line, PARTING_WORTH)))
    {
        *scores.entry(line).or_default() += score;
    }
    let mut scores: Vec<_> = scores.into_iter().collect();
    scores.sort_by(|one, other| other.1.total_cmp(&one.1));
    first_few(scores.into_iter().map(|(line, _)| line))
}

/// The first few different `lines`.
pub(super) fn first_few(lines: impl Iterator<Item = usize>) -> Vec<usize> {
    let mut kept = Vec::new();
    for line in lines {
        if kept.len() < MOST_SUSPECTS && !kept.contains(&line) {
            kept.push(line);
        }
    }
    kept
}
