//! A study under way: which runs it wants next, and what follows from those that it has.
//!
//! The reasoning is written as if every run were known. Where one is not, it ends with the runs that it
//! lacks, and is gone through again when they are in. So who makes the runs, and in what order, changes
//! nothing.

use std::collections::BTreeSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use gridtick_core::{Result, Search, threads};
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use crate::estimate::mean;
use crate::experiment::{Change, Experiment, Proposal, Remedy};
use crate::figures::{Ending, Measured};
use crate::question::{Listed, Question};
use crate::search::{self, Found, Standing};
use crate::size::{Screened, Size};
use crate::study::{Findings, Study, Verdict};

/// With endless orders on a grid, fleets of up to this size are tried whatever sizes were listed.
const ALWAYS_TRIED: usize = 128;

/// One run that a study wants.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Trial {
    /// The size of the fleet.
    pub robots: usize,
    /// Which of that size's runs it is. The same number has the same random numbers in every size.
    pub run: u64,
    /// A change to the site.
    pub change: Option<Change>,
    /// Whether to stop as soon as more orders are late than the target allows.
    pub gives_up: bool,
}

impl Trial {
    /// The first run of a fleet, which is the one that is replayed.
    pub fn first(robots: usize) -> Self {
        Self { robots, run: 0, change: None, gives_up: false }
    }

    /// The seed of this run in a study with `seed`. Studies whose seeds are near share no run.
    pub fn seed(&self, seed: u64) -> u64 {
        seed.wrapping_add(self.run.wrapping_mul(0x9e37_79b9_7f4a_7c15))
    }
}

/// What makes a study's runs.
pub trait Simulator: Sync {
    /// Makes one run on this thread, and audits it. Only the stop flag of `search` is for it.
    ///
    /// # Errors
    /// If the run is past a limit, or fails its audit.
    fn measure(&self, trial: &Trial, search: &Search) -> Result<Measured>;

    /// The changes to the site that might help these `runs`.
    fn proposals(&self, _runs: &[&Measured]) -> Vec<Proposal> {
        Vec::new()
    }
}

/// How near runs come to a target: by their share on time, in steps of 1%, and then by their mean lead
/// time, in steps of 10%. Sizes that differ by less count as equal, and the smallest of those is shown.
fn service_score(runs: &[&Measured]) -> f64 {
    let services = || runs.iter().map(|run| &run.figures.service);
    let share = mean(services().filter_map(|service| service.share_on_time)).unwrap_or(0.0);
    let lead = mean(services().filter_map(|service| Some(service.lead_s?.mean))).unwrap_or(0.0);
    1000.0 * (100.0 * share).round() - lead.max(1.0).log(1.1).round()
}

/// A result, or the runs that must be made to have it.
type Known<T> = std::result::Result<T, Vec<Trial>>;

/// A study under way.
#[derive(Debug, Clone)]
pub struct Inquiry {
    question: Question,
    known: FxHashMap<Trial, Measured>,
}

impl Inquiry {
    /// With no run made.
    pub fn new(question: Question) -> Self {
        Self { question, known: FxHashMap::default() }
    }

    /// The runs to make next, in any order. There are none once the study is whole.
    pub fn wanted(&self, simulator: &dyn Simulator) -> Vec<Trial> {
        self.reason(simulator).err().unwrap_or_default()
    }

    /// Takes what came of a run. One that was interrupted is still wanted.
    pub fn record(&mut self, trial: Trial, measured: Measured) {
        if measured.ending != Ending::Interrupted {
            self.known.insert(trial, measured);
        }
    }

    /// About how much of the study is done, from 0 to 1, once `more` runs are in.
    pub fn progress(&self, more: usize) -> f64 {
        let Question { runs, sizes, experiments, .. } = &self.question;
        let expected = (3 + sizes.len() + 2 * usize::from(*experiments)) * runs + 8;
        let done = self.known.len() + more;
        done as f64 / expected.max(done + runs) as f64
    }

    /// Makes every run on the threads of `search`, until the study is whole or is told to stop. The
    /// cost in its progress is the number of runs so far.
    ///
    /// # Errors
    /// As for [`Simulator::measure`].
    pub fn complete(&mut self, simulator: &dyn Simulator, search: &Search) -> Result<()> {
        loop {
            let (wanted, done) = (self.wanted(simulator), AtomicUsize::new(0));
            if wanted.is_empty() || search.clock().is_up() {
                return Ok(());
            }
            let report = |more: usize| {
                let cost = (self.known.len() + more) as u64;
                search.report(gridtick_core::Standing {
                    spent: self.progress(more),
                    cost,
                    lower_bound: 0,
                });
            };
            // A page hears its stop button only while it is told of progress.
            let pulse = |_| report(done.load(Ordering::Relaxed));
            let alone = Search { threads: 1, progress: Some(&pulse), ..*search };
            let mut workers = vec![(); search.threads().min(wanted.len())];
            let made = threads::map_with(&mut workers, wanted.len(), |(), at| {
                let measured =
                    search.clock().check().map(|()| simulator.measure(&wanted[at], &alone));
                report(done.fetch_add(1, Ordering::Relaxed) + 1);
                measured
            });
            for (trial, measured) in wanted.into_iter().zip(made) {
                measured.transpose()?.into_iter().for_each(|it| self.record(trial.clone(), it));
            }
        }
    }

    /// The study. If runs are still wanted, it has the sizes that are whole, and draws no conclusion.
    pub fn study(&self, simulator: &dyn Simulator) -> Study {
        let findings = self.reason(simulator).unwrap_or_else(|_| {
            let tried = self.tried().into_iter();
            let sizes: BTreeSet<_> = tried.filter(|&size| self.runs_of(size).is_ok()).collect();
            Findings::new(Verdict::Interrupted, sizes.last().copied(), sizes)
        });
        let runs = findings.sizes.iter().filter_map(|&size| self.runs_of(size).ok());
        let passed_by = self.tried().into_iter().filter(|size| !findings.sizes.contains(size));
        let screened =
            passed_by.filter_map(|size| self.first_runs(size).or_else(|_| self.screen(size)).ok());
        let screened = screened.map(|runs| Screened::of(&runs, &self.question)).collect();
        Study::new(&self.question, &runs.collect::<Vec<_>>(), screened, findings)
    }

    fn tried(&self) -> BTreeSet<usize> {
        self.known.keys().map(|trial| trial.robots).collect()
    }

    fn look_up(&self, trials: impl Iterator<Item = Trial>) -> Known<Vec<&Measured>> {
        let (mut found, mut lacking) = (Vec::new(), Vec::new());
        for trial in trials {
            let unstopped = || {
                let run = self.known.get(&Trial { gives_up: true, ..trial.clone() });
                run.filter(|run| run.ending == Ending::Whole)
            };
            match self.known.get(&trial).or_else(unstopped) {
                Some(run) => found.push(run),
                None => lacking.push(trial),
            }
        }
        if lacking.is_empty() { Ok(found) } else { Err(lacking) }
    }

    fn trials(&self, robots: usize, change: Option<Change>) -> impl Iterator<Item = Trial> + use<> {
        let runs = 0..self.question.runs as u64;
        runs.map(move |run| Trial { robots, run, change: change.clone(), gives_up: false })
    }

    fn runs_of(&self, robots: usize) -> Known<Vec<&Measured>> {
        self.look_up(self.trials(robots, None))
    }

    fn first_runs(&self, robots: usize) -> Known<Vec<&Measured>> {
        self.look_up(self.trials(robots, None).take(self.question.screening_runs()))
    }

    fn screen(&self, robots: usize) -> Known<Vec<&Measured>> {
        let trials = self.trials(robots, None).take(self.question.screening_runs());
        self.look_up(
            trials.map(|trial| Trial { gives_up: self.question.listed.is_some(), ..trial }),
        )
    }

    fn reason(&self, simulator: &dyn Simulator) -> Known<Findings> {
        let question = &self.question;
        let mut findings = match &question.listed {
            Some(listed) => self.size_for(listed)?,
            None => self.size_for_the_most()?,
        };
        findings.sizes.extend(&question.sizes);
        if question.listed.is_some() && findings.verdict != Verdict::CutShort {
            // By chance, a size below one that failed may pass. The table must not belie the answer.
            for &size in &findings.sizes.clone() {
                let is_smaller = findings.enough.is_none_or(|enough| size < enough);
                if is_smaller && Size::of(&self.runs_of(size)?, question).meets == Some(true) {
                    (findings.enough, findings.shown) = (Some(size), Some(size));
                    findings.verdict = Verdict::Enough;
                }
            }
        }
        if let [only] = question.sizes[..] {
            findings.shown = Some(only);
        }
        findings.shown = findings.shown.or(findings.sizes.last().copied());
        let mut wanted: Vec<_> =
            findings.sizes.iter().flat_map(|&size| self.trials(size, None)).collect();
        let Some(shown) = findings.shown.filter(|_| question.experiments) else {
            return self.look_up(wanted.into_iter()).map(|_| findings);
        };
        let without = self.runs_of(shown)?;
        let is_full = shown >= question.most_robots;
        let vehicle = Proposal {
            remedy: Remedy::Vehicle,
            words: "one more robot".to_owned(),
            change: if is_full { Err("the site holds no more".to_owned()) } else { Ok(None) },
        };
        let mut proposals = [vec![vehicle], simulator.proposals(&without)].concat();
        if without.iter().any(|run| run.figures.jammed) {
            proposals.clear();
        }
        let trials = |proposal: &Proposal| {
            let robots = shown + usize::from(proposal.remedy == Remedy::Vehicle);
            let change = proposal.change.clone().ok();
            change.map(|change| self.trials(robots, change)).into_iter().flatten()
        };
        // Asking for all at once keeps every core busy.
        let more: Vec<_> =
            proposals.iter().flat_map(trials).filter(|it| !wanted.contains(it)).collect();
        wanted.extend(more);
        self.look_up(wanted.into_iter())?;
        for proposal in proposals {
            let with = self.look_up(trials(&proposal))?;
            findings.experiments.push(Experiment::new(proposal, &without, &with));
        }
        findings.experiments.sort_by(|one, other| other.mean_gain().total_cmp(&one.mean_gain()));
        Ok(findings)
    }

    /// The smallest fleet that meets the target. A size's first runs alone can rule it out, but only all of
    /// them rule it in.
    fn size_for(&self, listed: &Listed) -> Known<Findings> {
        let question = &self.question;
        let (target, most) = (&question.target, question.most_robots);
        if listed.after_end > target.allowance(listed.orders) {
            return Ok(Findings::new(Verdict::CutShort, None, BTreeSet::new()));
        }
        let judge = |runs: Vec<&Measured>| {
            let missed = runs.iter().filter(|run| !run.figures.meets(target)).count();
            Standing { passes: missed <= question.may_miss(), score: service_score(&runs) }
        };
        let promising = |size| self.screen(size).map(judge);
        let unstopped = |size| self.first_runs(size).map(judge);
        let meets = |size| -> Known<_> {
            let passes = promising(size)?.passes
                && Size::of(&self.runs_of(size)?, question).meets == Some(true);
            Ok(Standing { passes, ..unstopped(size)? })
        };
        let bounds = [1, listed.first_guess, most];
        let mut found = search::smallest(bounds, promising)?;
        if let Found::Nearest(_) = found {
            // A run that was given up says little of how near it came, so it cannot show that more robots do not help.
            found = search::smallest(bounds, unstopped)?;
        }
        if let Found::Smallest(least) = found {
            found = search::smallest([least, least, most], meets)?;
        }
        let (verdict, size) = match found {
            Found::Smallest(size) => (Verdict::Enough, size),
            Found::Nearest(size) => (Verdict::Unreachable, size),
        };
        let sizes = (size.max(2) - 1..=most.min(size + 1)).collect();
        let enough = (verdict == Verdict::Enough).then_some(size);
        Ok(Findings { enough, ..Findings::new(verdict, Some(size), sizes) })
    }

    /// The most that the site does with endless orders, and the smallest fleet that does the target's share
    /// of it.
    fn size_for_the_most(&self) -> Known<Findings> {
        let question = &self.question;
        let rate = |runs: Vec<&Measured>| {
            let unjammed = runs.iter().filter(|run| !run.figures.jammed);
            unjammed.map(|run| run.figures.service.rate()).sum::<f64>() / runs.len() as f64
        };
        // Whoever lists small fleets on a vast grid does not want to wait for the vast ones.
        let largest = question.sizes.last().filter(|_| question.is_ideal);
        let asked =
            largest.map_or(usize::MAX, |&size| ALWAYS_TRIED.max(2 * size.next_power_of_two()));
        let most = question.most_robots.min(asked);
        let (best, has_levelled) = search::fastest(most, |size| self.screen(size).map(rate))?;
        if !(has_levelled || question.holds_no_more && best == question.most_robots) {
            return Ok(Findings::new(Verdict::StillRising, None, BTreeSet::new()));
        }
        let first = rate(self.screen(best)?);
        if first <= 0.0 {
            return Ok(Findings::new(Verdict::CutShort, None, [best].into()));
        }
        let against = |top: f64, own: f64| Standing {
            passes: own >= question.target.share * top,
            score: own,
        };
        let promising = |size| self.screen(size).map(|runs| against(first, rate(runs)));
        // The sizes that have been run already cost nothing to ask about.
        let mut least = 1;
        while 2 * least <= best && !promising(least)?.passes {
            least *= 2;
        }
        let bounds = [least / 2 + 1, least - least / 4, best];
        let (Found::Smallest(guess) | Found::Nearest(guess)) = search::smallest(bounds, promising)?;
        let top = rate(self.runs_of(best)?);
        let whole = |size| self.runs_of(size).map(|runs| against(top, rate(runs)));
        let size = match search::smallest([1, guess, best], whole)? {
            Found::Smallest(size) => size,
            Found::Nearest(_) => best,
        };
        let sizes = [size.max(2) - 1, size, best].into();
        Ok(Findings { enough: Some(size), ..Findings::new(Verdict::Enough, Some(size), sizes) })
    }
}
