//! Puts the changes in order: by their kind, how natural they are, and where the failing cases go.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::BuildHasher;
use std::ops::Range;

use rustc_hash::{FxBuildHasher, FxHashSet};

use super::change::{Change, Edit};
use super::naturalness::Model;
use super::scope::{Scopes, variable_words};
use super::spectrum::Spectrum;
use super::syntax::{Kind, Node, Tree};
use super::{RepairJob, operators};

/// No search has time for more.
const MOST_CHANGES: usize = 25_000;
/// What it costs a change to be where only passing cases go, and what a clue to its line is worth.
const SUSPICION_WORTH: f32 = 1.5;
const CLUE_WORTH: f32 = 0.7;
/// A wrong size nearly always leaves a clue, and each change to one takes a build.
const IDLE_SIZE_COST: f32 = 2.5;
/// A change that some failing case never reaches can only be for one of two slips.
const OFF_PATH_COST: f32 = 1.5;
/// Two changes on a line are tried together if each costs less than this. A pair costs both, and more.
const PAIRED_COST: f32 = 2.6;
const PAIR_COST: f32 = 1.6;
const LEAST_PAIR_COST: f32 = 4.4;
const MOST_PAIRS: usize = 1200;

/// The changes that could matter, the cheapest first, each giving another program.
pub(super) fn changes<'t>(
    task: &RepairJob,
    tree: &'t Tree<'t>,
    scopes: &Scopes<'t>,
    spectrum: &Spectrum<'t>,
    clues: &[usize],
) -> Vec<Change<'t>> {
    let model = Model::of(tree, scopes);
    // A crash on `board[r][c]` is a clue to the size of `board` too.
    let blamed: Vec<_> = clues
        .iter()
        .filter_map(|line| tree.code.lines().nth(line - 1))
        .flat_map(variable_words)
        .collect();
    let judged = |mut change: Change<'t>| {
        let (suspicion, is_on_every_path) = spectrum.suspicion_of(&change, tree)?;
        let changed = change.applied(tree.code).filter(|changed| changed != tree.code)?;
        change.cost += model.surprise(&change, &changed) + (1.0 - suspicion) * SUSPICION_WORTH;
        change.cost += if is_on_every_path { 0.0 } else { OFF_PATH_COST };
        let sites = change.edits.iter().flat_map(|edit| edit.sites(tree));
        let sized: Vec<_> = sites.flat_map(|site| arrays_sized_by(site, scopes)).collect();
        if clues.contains(&change.line) || sized.iter().any(|array| blamed.contains(array)) {
            change.cost -= CLUE_WORTH;
        } else if !sized.is_empty() {
            change.cost += IDLE_SIZE_COST;
        }
        Some((change, FxBuildHasher.hash_one(changed)))
    };
    let mut proposed = operators::propose(tree, scopes, &letters(task));
    proposed.sort_by(|one, other| one.cost.total_cmp(&other.cost));
    let pairs = pairs(&proposed);
    let mut changes: Vec<_> =
        proposed.into_iter().take(MOST_CHANGES).chain(pairs).filter_map(judged).collect();
    changes.sort_by(|(one, _), (other, _)| one.cost.total_cmp(&other.cost));
    let mut seen = FxHashSet::default();
    changes.into_iter().filter(|(_, text)| seen.insert(*text)).map(|(change, _)| change).collect()
}

/// The cheapest pairs of changes on one line, since one wrong thought may spoil two of its words.
fn pairs<'t>(changes: &[Change<'t>]) -> Vec<Change<'t>> {
    let mut lines = BTreeMap::<usize, Vec<(&Change, Range<usize>)>>::new();
    for change in
        changes.iter().filter(|change| change.cost < PAIRED_COST && change.stand_in.is_none())
    {
        if let [Edit::Replace(range, _)] = &change.edits[..] {
            lines.entry(change.line).or_default().push((change, range.clone()));
        }
    }
    let mut pairs = Vec::new();
    for line in lines.values() {
        let line = &line[..line.len().min(60)];
        for (one, own) in line {
            let later = line.iter().filter(|(_, range)| own.end <= range.start);
            pairs.extend(later.map(|(other, _)| (one.cost + other.cost + PAIR_COST, *one, *other)));
        }
    }
    pairs.sort_by(|one, other| one.0.total_cmp(&other.0));
    let joined = |(cost, one, other): (f32, &Change<'t>, &Change<'t>)| Change {
        edits: [one.edits.clone(), other.edits.clone()].concat(),
        cost: cost.max(LEAST_PAIR_COST),
        ..one.clone()
    };
    pairs.into_iter().take(MOST_PAIRS).map(joined).collect()
}

/// A few of the inputs' shortest words, which the program may compare with.
fn letters(task: &RepairJob) -> Vec<String> {
    let words = task.light.iter().flat_map(|example| example.input.split_whitespace());
    let is_letter = |word: &&str| word.len() <= 2 && word.chars().all(char::is_alphabetic);
    words
        .filter(is_letter)
        .collect::<BTreeSet<_>>()
        .into_iter()
        .take(8)
        .map(str::to_owned)
        .collect()
}

/// The names of the arrays whose length `node` gives, itself or as the value of a constant.
fn arrays_sized_by<'t>(node: Node<'t>, scopes: &Scopes<'t>) -> Vec<&'t str> {
    let constants = scopes
        .variables
        .iter()
        .filter(|known| known.first_value == Some(node) && known.is_constant());
    let sizes = constants
        .flat_map(|known| known.uses.iter().copied())
        .chain([node])
        .filter(|size| size.is_size());
    let is_array = |outer: &Node| {
        matches!(outer.kind(), Kind::Declarator | Kind::Assignment)
            || outer.is_in(Kind::Declaration)
    };
    sizes.filter_map(|size| size.lineage().find(is_array)?.names().next()).map(Node::text).collect()
}
