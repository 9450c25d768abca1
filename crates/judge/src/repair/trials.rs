//! Builds changes and runs them on cases, on all cores, and counts the processor time that this takes.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use gridtick_core::{Result, threads};

use super::change::Change;
use super::schema::{self, Branch, Schema};
use super::scope::Scopes;
use super::syntax::{Grammar, Tree};
use super::{CompileError, Example, Probed, RepairJob, Rig, Workbench, probes};
use crate::options::Options;
use crate::outcome::Outcome;

/// A Java method holds 64 KB of code, and a change's code is shorter than its text.
const JAVA_SCHEMA_BYTES: usize = 60_000;
/// A compiler may tell of one kind of error at a time, and C's tells of a missing name only once.
const MOST_REBUILDS: usize = 40;
/// A change that runs out of fuel on one case, but not on the next, gets this many times as much.
const SPARE_FUEL: u64 = 64;
/// What a trial costs besides the program's own time.
const TRIAL_TIME: Duration = Duration::from_micros(150);

pub(super) struct Trials<'a> {
    pub(super) workbench: &'a dyn Workbench,
    pub(super) task: &'a RepairJob,
    pub(super) options: &'a Options<'a>,
    pub(super) checks_bounds: AtomicBool,
    spent_micros: AtomicU64,
}

/// A changed program that is ready to run.
#[derive(Clone)]
pub(super) struct Mutant<'a> {
    rig: Arc<dyn Rig + 'a>,
    switch: usize,
}

/// A case, and the fuel that a changed program gets for it.
#[derive(Clone)]
pub(super) struct Hurdle {
    pub(super) example: Example,
    pub(super) fuel: u64,
    /// Whether the program ended too soon on it, perhaps, so that a right one may need far more fuel.
    pub(super) may_be_longer: bool,
}

impl<'a> Trials<'a> {
    pub(super) fn new(
        workbench: &'a dyn Workbench,
        task: &'a RepairJob,
        options: &'a Options<'a>,
    ) -> Self {
        let (checks_bounds, spent_micros) = Default::default();
        Self { workbench, task, options, checks_bounds, spent_micros }
    }

    pub(super) fn spent(&self) -> Duration {
        Duration::from_micros(self.spent_micros.load(Ordering::Relaxed))
    }

    pub(super) fn spend(&self, time: Duration) {
        self.spent_micros.fetch_add(time.as_micros() as u64, Ordering::Relaxed);
    }

    /// Tells the caller what is being done.
    pub(super) fn tell(&self, key: &str, share: f64) {
        if let Some(progress) = self.options.progress {
            progress(self.options.words().word(key), share.min(1.0));
        }
    }

    pub(super) fn is_right(&self, example: &Example, outcome: &Outcome) -> bool {
        if self.task.is_noisy { example.tolerates(outcome) } else { example.accepts(outcome) }
    }

    /// Does `work` on each of `items`, on all cores, and returns the results in order.
    pub(super) fn each<I: Sync, T: Send>(
        &self,
        items: &[I],
        work: impl Fn(&I) -> Result<T> + Sync,
    ) -> Result<Vec<T>> {
        let mut threads =
            vec![(); threads::count(self.options.search.threads).min(items.len().max(1))];
        threads::map_with(&mut threads, items.len(), |(), place| work(&items[place]))
            .into_iter()
            .collect()
    }

    pub(super) fn rig(&self, code: &str) -> Result<Result<Box<dyn Rig + 'a>, Vec<CompileError>>> {
        let rigged = self.workbench.rig(code, self.checks_bounds.load(Ordering::Relaxed))?;
        self.spend(rigged.time);
        Ok(rigged.rig)
    }

    pub(super) fn run(
        &self,
        rig: &dyn Rig,
        switch: usize,
        example: &Example,
        fuel: u64,
    ) -> Result<Probed> {
        self.options.check_interrupt()?;
        let run = rig.run(switch, &example.input, fuel)?;
        self.spend(run.time + TRIAL_TIME);
        Ok(run)
    }

    pub(super) fn clears(&self, mutant: &Mutant, hurdle: &Hurdle) -> Result<bool> {
        let run = self.run(&*mutant.rig, mutant.switch, &hurdle.example, hurdle.fuel)?;
        Ok(self.is_right(&hurdle.example, &run.outcome))
    }

    /// How many of `hurdles` it clears before one stops it.
    pub(super) fn race(&self, mutant: &Mutant, hurdles: &[Hurdle]) -> Result<usize> {
        for (place, hurdle) in hurdles.iter().enumerate() {
            let run = self.run(&*mutant.rig, mutant.switch, &hurdle.example, hurdle.fuel)?;
            let next = hurdles
                .get(place + 1)
                .filter(|_| hurdle.may_be_longer && run.outcome == Outcome::OutOfTime);
            let is_clear = match next {
                Some(next) if self.clears(mutant, next)? => self
                    .clears(mutant, &Hurdle { fuel: hurdle.fuel * SPARE_FUEL, ..hurdle.clone() })?,
                _ => self.is_right(&hurdle.example, &run.outcome),
            };
            if !is_clear {
                return Ok(place);
            }
        }
        Ok(hurdles.len())
    }

    /// Builds `change` alone. `None` if it does not compile.
    pub(super) fn build_alone(&self, tree: &Tree, change: &Change) -> Result<Option<Mutant<'a>>> {
        let code = change.applied(tree.code).and_then(|code| probes::fuelled(&code, tree.grammar));
        let rig = code.map(|code| self.rig(&code)).transpose()?.and_then(Result::ok);
        Ok(rig.map(|rig| Mutant { rig: rig.into(), switch: 0 }))
    }

    /// Builds `changes` in as few schemata as will do. Those that do not compile are left out, and so is
    /// a schema that clears `failing` with no change turned on, which can tell nothing.
    pub(super) fn build_together<'t>(
        &self,
        tree: &'t Tree<'t>,
        scopes: &Scopes<'t>,
        changes: &[&Change<'t>],
        failing: &Hurdle,
        until: Duration,
    ) -> Result<Vec<Option<Mutant<'a>>>> {
        let branches: Vec<Vec<Branch>> = changes
            .iter()
            .map(|change| schema::branches(change, tree, scopes).unwrap_or_default())
            .collect();
        let size = |switch: usize| branches[switch - 1].iter().map(Branch::size).sum::<usize>();
        let most = if tree.grammar == Grammar::Java { JAVA_SCHEMA_BYTES } else { usize::MAX };
        let (mut groups, mut bytes) = (vec![Vec::new()], 0);
        for switch in 1..=changes.len() {
            bytes += size(switch);
            if bytes > most {
                groups.push(Vec::new());
                bytes = size(switch);
            }
            groups.last_mut().into_iter().for_each(|group| group.push(switch));
        }
        let mut mutants = vec![None; changes.len()];
        while let Some(mut group) = groups.pop().filter(|_| self.spent() < until) {
            for _ in (0..MOST_REBUILDS).take_while(|_| self.spent() < until) {
                let schema = Schema::new(
                    tree,
                    group.iter().map(|&switch| (switch, &branches[switch - 1][..])),
                );
                let Some(code) =
                    probes::fuelled(&schema.code, tree.grammar).filter(|_| !group.is_empty())
                else {
                    break;
                };
                match self.rig(&code)? {
                    Ok(rig) => {
                        let rig: Arc<dyn Rig> = rig.into();
                        if self.clears(&Mutant { rig: Arc::clone(&rig), switch: 0 }, failing)? {
                            break;
                        }
                        for &switch in &group {
                            mutants[switch - 1] = Some(Mutant { rig: Arc::clone(&rig), switch });
                        }
                        break;
                    }
                    Err(errors) => {
                        let blamed = schema.blamed(&errors);
                        group.retain(|switch| !blamed.contains(switch));
                        // An error on the program's own lines blames no change, so the group is halved.
                        if blamed.is_empty() {
                            if group.len() > changes.len() / 8 {
                                groups.extend([group.split_off(group.len() / 2), group]);
                            }
                            break;
                        }
                    }
                }
            }
        }
        Ok(mutants)
    }
}

/// A change that has mended the first case.
pub(super) struct Runner<'a, 'c, 't> {
    pub(super) change: &'c Change<'t>,
    pub(super) mutant: Mutant<'a>,
    /// How many hurdles it cleared before one stopped it.
    pub(super) cleared: usize,
}
