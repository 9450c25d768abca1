//! Tries changes, the likeliest first, until one passes every case.

use std::collections::BTreeMap;
use std::sync::atomic::Ordering;
use std::time::Duration;

use gridtick_core::Result;

use super::change::{Change, Slip};
use super::proof::{Proof, prove};
use super::scope::Scopes;
use super::spectrum::Spectrum;
use super::syntax::{Grammar, Tree};
use super::trials::{Hurdle, Mutant, Runner, Trials};
use super::{Example, RepairJob, Workbench, guess, ranking, schema};
use crate::options::Options;
use crate::program::pattern;

/// A longer program is not searched: it has too many changes to try in time.
const MOST_BYTES: usize = 64 << 10;
const MOST_NODES: usize = 8000;
/// The program as it is runs this many of the cases that it fails, and of the other light ones.
const FAILING_SAMPLES: usize = 8;
const LIGHT_SAMPLES: usize = 40;
/// One that has come through the samples gets this much more, for cases that may be longer.
const SURVIVOR_FUEL: u64 = 2_000_000;
/// The search for one change leaves a quarter of the time to a search for a second.
const FIRST_SHARE: f64 = 0.75;
/// A change has come far once it has cleared this many hurdles. Others on its line then go sooner, by
/// `FOCUS_WORTH` for each factor of e in that number.
const FAR: usize = 3;
const FOCUS_WORTH: f32 = 0.35;

/// What a search found.
#[derive(Debug, Default)]
pub(crate) struct Found {
    /// The likeliest line first.
    pub(crate) suspects: Vec<usize>,
    /// What is wrong with the first of them, if a change there has made every answer right.
    pub(crate) slip: Option<Slip>,
    /// Whether it took a second change, on the second of `suspects`.
    pub(crate) has_second: bool,
    /// The whole program, mended. It has passed every case.
    pub(crate) mended: Option<String>,
}

/// Searches the solution on `workbench`. One that cannot be searched gets only the task's clues.
pub(crate) fn search(
    workbench: &dyn Workbench,
    task: &RepairJob,
    options: &Options,
) -> Result<Found> {
    let (code, trials) = (workbench.code(), Trials::new(workbench, task, options));
    let grammar = workbench.grammar().filter(|_| is_safe_to_change(code) && !task.time.is_zero());
    let found = grammar.map(|grammar| search_in(&trials, code, grammar, true)).transpose()?;
    Ok(found.flatten().unwrap_or(Found { suspects: task.clues.clone(), ..Found::default() }))
}

/// A program that removes files or starts others might do harm once it is changed.
fn is_safe_to_change(code: &str) -> bool {
    let calls = r#"\b(?:shutil|subprocess|child_process|ProcessBuilder|popen|unlink\w*|rmdir\w*|rm\w*Sync|os\.(?:remove|rename|kill)\w*|Files\.(?:delete|move)\w*|remove_all)\b|\bsystem\s*\(\s*(?:[^"\s]|"[^pPc])"#;
    code.len() <= MOST_BYTES && !pattern(calls).is_match(code)
}

/// `None` if `code` cannot be run with probes in it. `is_own` is false once it has one change already.
fn search_in(trials: &Trials, code: &str, grammar: Grammar, is_own: bool) -> Result<Option<Found>> {
    let Some(tree) = Tree::parse(code, grammar).filter(|tree| tree.nodes().count() <= MOST_NODES)
    else {
        return Ok(None);
    };
    let (task, scopes) = (trials.task, Scopes::of(&tree));
    trials.tell("task.searching", trials.spent().div_duration_f64(task.time));
    let Some(spectrum) = measure(trials, &tree, is_own)? else { return Ok(None) };
    let changes =
        ranking::changes(task, &tree, &scopes, &spectrum, if is_own { &task.clues } else { &[] });
    let until = task.time.mul_f64(if is_own { FIRST_SHARE } else { 1.0 });
    let hurdles = spectrum.hurdles();
    let mut search = Search {
        trials,
        tree: &tree,
        scopes: &scopes,
        changes: &changes,
        hurdles,
        until,
        runners: Vec::new(),
    };
    if let Some(found) = search.through()? {
        return Ok(Some(found));
    }
    if !is_own {
        return Ok(None);
    }
    let partials = guess::partials(trials, &spectrum, &search.runners)?;
    let mut suspects = guess::suspects(&partials, task, &spectrum);
    for partial in partials.iter().filter(|partial| partial.is_progress()).take(2) {
        let half = partial.change.applied(code).filter(|_| trials.spent() < task.time);
        let Some(half) = half else { break };
        if let Some(rest) = search_in(trials, &half, grammar, false)? {
            // The second line is counted in the text that has the first change.
            let added = half.lines().count() as isize - code.lines().count() as isize;
            let second = rest.suspects[0];
            let second = if second > partial.change.line {
                second.saturating_add_signed(-added)
            } else {
                second
            };
            let has_second = second != partial.change.line;
            suspects = vec![partial.change.line];
            suspects.extend(has_second.then_some(second));
            return Ok(Some(Found {
                suspects,
                slip: Some(partial.change.slip),
                has_second,
                mended: rest.mended,
            }));
        }
    }
    Ok(Some(Found { suspects, ..Found::default() }))
}

/// Runs the program as it is. The first sample is one that it fails. `None` if there is none.
fn measure<'t>(trials: &Trials, tree: &'t Tree<'t>, is_own: bool) -> Result<Option<Spectrum<'t>>> {
    let task = trials.task;
    let failing = &task.failing[..task.failing.len().min(FAILING_SAMPLES)];
    let light = task.light.iter().filter(|example| !failing.contains(example)).take(LIGHT_SAMPLES);
    let run = || {
        Spectrum::measure(trials, tree, failing.iter().chain(light.clone()), is_own && !task.hangs)
    };
    // What a bad index does in C differs from build to build, so it has to end the run.
    let is_c = matches!(tree.grammar, Grammar::C | Grammar::Cpp);
    trials.checks_bounds.fetch_or(is_c && !task.clues.is_empty(), Ordering::Relaxed);
    let mut spectrum = run()?;
    let is_hidden = spectrum.as_ref().is_some_and(|spectrum| spectrum.samples[0].has_passed);
    if is_hidden && is_own && is_c && !trials.checks_bounds.swap(true, Ordering::Relaxed) {
        spectrum = run()?;
    }
    Ok(spectrum.and_then(|mut spectrum| {
        let first = spectrum.samples.iter().position(|sample| !sample.has_passed)?;
        spectrum.samples[..=first].rotate_right(1);
        Some(spectrum)
    }))
}

struct Search<'a, 's, 'c, 't> {
    trials: &'s Trials<'a>,
    tree: &'t Tree<'t>,
    scopes: &'s Scopes<'t>,
    changes: &'c [Change<'t>],
    hurdles: Vec<Hurdle>,
    until: Duration,
    runners: Vec<Runner<'a, 'c, 't>>,
}

impl<'a, 'c, 't> Search<'a, '_, 'c, 't> {
    fn is_late(&self) -> bool {
        self.trials.spent() >= self.until
    }

    fn through(&mut self) -> Result<Option<Found>> {
        // How many changes go into the first round, and how many of a round may be built alone.
        let (mut size, alone) = match self.tree.grammar {
            Grammar::Python | Grammar::JavaScript => (150, 0),
            Grammar::Java => (500, 20),
            Grammar::C => (600, 30),
            Grammar::Cpp => (1000, 4),
        };
        let needs_build = |change: &&Change<'t>| {
            alone > 0 && schema::branches(change, self.tree, self.scopes).is_none()
        };
        let (lone, mut shared): (Vec<_>, Vec<_>) = self.changes.iter().partition(needs_build);
        let mut lone = &lone[..];
        while !(self.is_late() || lone.is_empty() && shared.is_empty()) {
            self.focus(&mut shared);
            let round: Vec<_> = shared.drain(..size.min(shared.len())).collect();
            size = if alone > 0 { size * 2 } else { size };
            let mut survivors = self.race(&round, alone > 0)?;
            // A change that needs a build of its own is tried only if it might come first.
            let dearest = survivors
                .first()
                .map(|best| best.change.cost)
                .or(shared.first().map(|next| next.cost));
            let count = lone
                .iter()
                .take(alone)
                .take_while(|change| dearest.is_none_or(|cost| change.cost < cost))
                .count();
            survivors.extend(self.race(&lone[..count], false)?);
            lone = &lone[count..];
            survivors.sort_by(|one, other| one.change.cost.total_cmp(&other.change.cost));
            if let Some(found) = self.choose(survivors)? {
                return Ok(Some(found));
            }
        }
        Ok(None)
    }

    /// Brings forward the changes on lines where others have come far, since a near miss is near the slip.
    fn focus(&self, changes: &mut [&Change]) {
        let mut lines = BTreeMap::<usize, f32>::new();
        for runner in self.runners.iter().filter(|runner| runner.cleared >= FAR) {
            let gain = lines.entry(runner.change.line).or_default();
            *gain = gain.max(FOCUS_WORTH * (runner.cleared as f32).ln());
        }
        let cost = |change: &Change| change.cost - lines.get(&change.line).unwrap_or(&0.0);
        changes.sort_by(|one, other| cost(one).total_cmp(&cost(other)));
    }

    /// The line to blame for `change`. A statement that was left out may do as well one place higher or
    /// lower, and then the line between the two likeliest places is the nearest to either.
    fn line_of(&mut self, change: &Change<'t>) -> Result<usize> {
        let Some((gap, text)) = change.insertion().filter(|(gap, _)| gap.line() == change.line)
        else {
            return Ok(change.line);
        };
        let is_above = |other: &Change| {
            other.insertion().is_some_and(|(place, _)| {
                gap.before.is_some_and(|before| before.is_simple() && place.after == Some(before))
            })
        };
        let is_beside = |other: &&Change| {
            other.insertion().is_some_and(|(place, its_text)| {
                its_text == text
                    && (is_above(other)
                        || gap.after.is_some()
                            && place.before == gap.after
                            && place.beside().is_simple())
            })
        };
        let rivals: Vec<_> = self.changes.iter().filter(is_beside).collect();
        if !rivals.iter().any(|other| is_above(other)) {
            return Ok(change.line);
        }
        let passing = self.race(&rivals, self.tree.grammar.is_compiled())?;
        Ok(if passing.first().is_some_and(|best| is_above(best.change)) {
            gap.line_before()
        } else {
            change.line
        })
    }

    /// The changes that clear every hurdle, in their order. Those that clear some are kept as runners.
    fn race(
        &mut self,
        changes: &[&'c Change<'t>],
        is_together: bool,
    ) -> Result<Vec<Runner<'a, 'c, 't>>> {
        let (trials, tree) = (self.trials, self.tree);
        let built = if is_together {
            trials.build_together(tree, self.scopes, changes, &self.hurdles[0], self.until)?
        } else {
            vec![None; changes.len()]
        };
        let entries: Vec<_> = changes.iter().copied().zip(built).collect();
        let runners = trials.each(&entries, |(change, built)| {
            trials.tell("task.searching", trials.spent().div_duration_f64(trials.task.time));
            let mutant = match built {
                _ if self.is_late() => None,
                None if !is_together => trials.build_alone(tree, change)?,
                built => built.clone(),
            };
            let Some(mutant) = mutant else { return Ok(None) };
            let cleared = trials.race(&mutant, &self.hurdles)?;
            Ok((cleared > 0).then_some(Runner { change, mutant, cleared }))
        })?;
        let (survivors, rest): (Vec<_>, Vec<_>) =
            runners.into_iter().flatten().partition(|runner| runner.cleared == self.hurdles.len());
        self.runners.extend(rest);
        Ok(survivors)
    }

    /// The first of `survivors` that passes every case. A case that stops one becomes a hurdle for the rest.
    fn choose(&mut self, survivors: Vec<Runner<'a, 'c, 't>>) -> Result<Option<Found>> {
        let (trials, known) = (self.trials, self.hurdles.len());
        let fuel = SURVIVOR_FUEL + self.hurdles.iter().map(|hurdle| hurdle.fuel).max().unwrap_or(0);
        let mut lines: Vec<usize> = survivors.iter().map(|runner| runner.change.line).collect();
        for runner in survivors {
            lines.remove(0);
            if trials.spent() >= trials.task.time
                || trials.race(&runner.mutant, &self.hurdles[known..])? + known < self.hurdles.len()
            {
                self.runners.push(runner);
                continue;
            }
            let Some(code) = runner.change.applied(self.tree.code) else { continue };
            let proof = match self.screen(&runner.mutant, fuel)? {
                Some(example) => Proof::Failed(Some(example)),
                None => prove(trials, &code)?,
            };
            let mended = match proof {
                Proof::Passed => Some(code),
                Proof::Noisy => None,
                Proof::Failed(example) => {
                    let fuel = |is_light| if is_light { fuel } else { u64::from(u32::MAX) };
                    self.hurdles.extend(example.map(|example| Hurdle {
                        fuel: fuel(example.is_light),
                        example,
                        may_be_longer: false,
                    }));
                    self.runners.push(runner);
                    continue;
                }
            };
            let suspects =
                guess::first_few([self.line_of(runner.change)?].into_iter().chain(lines));
            return Ok(Some(Found {
                suspects,
                slip: Some(runner.change.slip),
                has_second: false,
                mended,
            }));
        }
        Ok(None)
    }

    /// A light case that `mutant` fails, if there is one.
    fn screen(&self, mutant: &Mutant, fuel: u64) -> Result<Option<Example>> {
        for examples in self.trials.task.light.chunks(64) {
            let hurdles: Vec<_> = examples
                .iter()
                .map(|example| Hurdle { example: example.clone(), fuel, may_be_longer: false })
                .collect();
            let cleared =
                self.trials.each(&hurdles, |hurdle| self.trials.clears(mutant, hurdle))?;
            if let Some(place) = cleared.iter().position(|is_clear| !is_clear) {
                return Ok(Some(examples[place].clone()));
            }
        }
        Ok(None)
    }
}
