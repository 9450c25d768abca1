//! Which statements the failing and the passing cases run.

use std::time::Duration;

use gridtick_core::Result;

use super::change::Change;
use super::syntax::{Grammar, Node, Tree};
use super::trials::{Hurdle, Trials};
use super::{Example, Rig, probes};
use crate::outcome::Outcome;

/// The statements that a case may take before it is taken to hang, unless another has taken more.
const USUAL_FUEL: u64 = 100_000;
/// The same for a case that is known to end.
const ENDLESS_FUEL: u64 = 1 << 40;
/// A change gets this many times the steps that the program took, and at least `LEAST_FUEL`.
const FUEL_FACTOR: u64 = 3;
const LEAST_FUEL: u64 = 1500;
/// No more cases are run once they have taken this long together.
const MOST_TIME: Duration = Duration::from_secs(3);

/// One run of the program as it is.
pub(super) struct Sample {
    pub(super) example: Example,
    pub(super) has_passed: bool,
    /// The statements that it took, if it came to an end.
    pub(super) steps: Option<u64>,
    counts: Vec<u64>,
}

pub(super) struct Spectrum<'t> {
    statements: Vec<Node<'t>>,
    pub(super) samples: Vec<Sample>,
}

impl<'t> Spectrum<'t> {
    /// Runs `examples` in turn. `None` if the program does not build with probes in it.
    pub(super) fn measure<'a>(
        trials: &Trials,
        tree: &'t Tree<'t>,
        examples: impl Iterator<Item = &'a Example>,
        first_ends: bool,
    ) -> Result<Option<Self>> {
        let statements = probes::statements(tree);
        let code = probes::counting(tree).filter(|_| statements.len() < probes::MOST_PROBES);
        let Some(Ok(rig)) = code.map(|code| trials.rig(&code)).transpose()? else {
            return Ok(None);
        };
        let mut spectrum = Self { statements, samples: Vec::new() };
        let (mut fuel, start) =
            (if first_ends { ENDLESS_FUEL } else { USUAL_FUEL }, trials.spent());
        for example in examples {
            spectrum.samples.push(Self::sample(trials, &*rig, example, fuel)?);
            fuel = USUAL_FUEL.max(spectrum.most_steps().unwrap_or(0) * 20);
            if trials.spent().saturating_sub(start) > MOST_TIME {
                break;
            }
        }
        // A case that was taken to hang before any long run had been seen may only be long itself.
        let first_long =
            spectrum.samples.iter().position(|sample| sample.steps > Some(USUAL_FUEL / 4));
        for sample in spectrum.samples[..first_long.unwrap_or(0)]
            .iter_mut()
            .filter(|sample| sample.steps.is_none())
        {
            if trials.spent().saturating_sub(start) < MOST_TIME {
                *sample = Self::sample(trials, &*rig, &sample.example, fuel)?;
            }
        }
        Ok(Some(spectrum))
    }

    fn sample(trials: &Trials, rig: &dyn Rig, example: &Example, fuel: u64) -> Result<Sample> {
        let run = trials.run(rig, 0, example, fuel)?;
        Ok(Sample {
            example: example.clone(),
            has_passed: trials.is_right(example, &run.outcome),
            steps: (run.outcome != Outcome::OutOfTime).then(|| run.counts.iter().sum()),
            counts: run.counts,
        })
    }

    /// The samples as cases for a change: by turns one that the program fails and one that it passes.
    pub(super) fn hurdles(&self) -> Vec<Hurdle> {
        let mut steps: Vec<u64> = self.samples.iter().filter_map(|sample| sample.steps).collect();
        steps.sort_unstable();
        let usual = steps.get(steps.len() / 2).copied().unwrap_or(LEAST_FUEL * 3);
        let (passing, failing): (Vec<_>, Vec<_>) =
            self.samples.iter().partition(|sample| sample.has_passed);
        let in_turn = (0..self.samples.len())
            .flat_map(|turn| [failing.get(turn), passing.get(turn)])
            .flatten();
        let hurdle = |(place, sample): (usize, &&Sample)| {
            let fuel = LEAST_FUEL.max(sample.steps.unwrap_or(0).max(usual) * FUEL_FACTOR);
            // The further a change has come, the likelier it is right, and the rarer.
            let may_be_longer =
                !sample.has_passed && sample.steps.is_some_and(|steps| steps < usual);
            Hurdle {
                example: sample.example.clone(),
                fuel: fuel << (2 * place).min(6),
                may_be_longer,
            }
        };
        in_turn.enumerate().map(hurdle).collect()
    }

    fn most_steps(&self) -> Option<u64> {
        self.samples.iter().filter_map(|sample| sample.steps).max()
    }

    pub(super) fn statements(&self) -> &[Node<'t>] {
        &self.statements
    }

    /// How often `sample` ran the statement that `node` is in. `None` if it is in none.
    pub(super) fn count(&self, node: Node, sample: &Sample) -> Option<u64> {
        let statement = node.statement()?;
        let probe = self.statements.binary_search_by_key(&statement.id, |known| known.id).ok()?;
        Some(sample.counts.get(probe).copied().unwrap_or(0))
    }

    /// Ochiai's measure (Abreu, Zoeteweij and van Gemund, 2007): 1 if just the failing cases run `node`.
    pub(super) fn suspicion(&self, node: Node) -> f32 {
        let running = self.samples.iter().filter(|sample| self.count(node, sample) != Some(0));
        let failing = self.samples.iter().filter(|sample| !sample.has_passed).count();
        let (all, failed) = running.fold((0, 0), |(all, failed), sample| {
            (all + 1, failed + usize::from(!sample.has_passed))
        });
        failed as f32 / ((failing * all).max(1) as f32).sqrt()
    }

    /// From 0 to 1, how well it tells the failing cases from the passing that `node` runs at all, or
    /// that it runs more often than the statement round it, as in a loop's second round.
    pub(super) fn separation(&self, node: Node) -> f32 {
        let outer = node.parent().and_then(Node::statement);
        let floors: [&dyn Fn(&Sample) -> u64; 2] =
            [&|_| 0, &|sample| outer.and_then(|outer| self.count(outer, sample)).unwrap_or(1)];
        let separation = |floor: &dyn Fn(&Sample) -> u64| {
            let [failing, passing] = [false, true].map(|has_passed| {
                let samples = self.samples.iter().filter(|sample| sample.has_passed == has_passed);
                let above =
                    samples.clone().filter(|sample| self.count(node, sample) > Some(floor(sample)));
                above.count() as f32 / samples.count().max(1) as f32
            });
            failing.powi(4) * (1.0 - passing)
        };
        floors.into_iter().map(separation).fold(0.0, f32::max)
    }

    /// The suspicion of where `change` is, and whether every failing case gets there. `None` if the
    /// first does not.
    pub(super) fn suspicion_of(
        &self,
        change: &Change<'t>,
        tree: &'t Tree<'t>,
    ) -> Option<(f32, bool)> {
        let sites: Vec<_> = change.edits.iter().flat_map(|edit| edit.sites(tree)).collect();
        // A Python function's default values and a macro's loops have no probes of their own.
        let is_blind = tree.has_errors && tree.grammar != Grammar::Python;
        let reaches = |sample: &Sample| {
            is_blind || sites.iter().any(|site| self.count(*site, sample) != Some(0))
        };
        // A run that was killed has told of no probes.
        let mut failing =
            self.samples.iter().filter(|sample| !sample.has_passed && !sample.counts.is_empty());
        let suspicion = sites.iter().map(|site| self.suspicion(*site)).fold(0.0, f32::max);
        reaches(self.samples.first()?).then(|| (suspicion, failing.all(reaches)))
    }
}
