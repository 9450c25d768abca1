//! Whose turn it is at a station or in a dead end, and how far off the others wait.

use gridtick_search::{NONE, Vertex};
use rustc_hash::{FxHashMap, FxHashSet};

use crate::control::costs::TICK;
use crate::moves::MoveGraph;

/// A robot that is near an errand where robots take turns.
pub(super) struct Claim {
    pub(super) robot: usize,
    pub(super) at: Vertex,
    pub(super) goal: Vertex,
    /// The tick at which it came near.
    pub(super) since: u64,
    /// The cost of the rest of its way.
    pub(super) left: i32,
}

/// A robot whose turn it is not.
pub(super) struct Waiting {
    pub(super) robot: usize,
    /// The cost from its goal at which to wait.
    pub(super) gap: i32,
    /// Whether it is first in line, and waits only for a dead end to clear.
    pub(super) is_first: bool,
}

/// The claims that must wait, and the mouths of the dead ends that are claimed.
pub(super) fn take_turns(
    moves: &MoveGraph,
    claims: Vec<Claim>,
    occupied: &FxHashSet<Vertex>,
) -> (Vec<Waiting>, FxHashSet<Vertex>) {
    let dead_end = |vertex: Vertex| moves.dead_ends[vertex as usize];
    let mut lines: FxHashMap<Vertex, Vec<Claim>> = FxHashMap::default();
    for claim in claims {
        let mouth = dead_end(claim.goal).mouth;
        lines.entry(if mouth == NONE { claim.goal } else { mouth }).or_default().push(claim);
    }
    let (mut waiting, mut claimed) = (Vec::new(), FxHashSet::default());
    for (place, mut line) in lines {
        let is_dead_end = dead_end(place).mouth != NONE;
        let is_inside = |claim: &Claim| is_dead_end && dead_end(claim.at).mouth == place;
        let is_clear = |claim: &Claim| !is_dead_end || is_way_clear(moves, claim, occupied);
        // The nearest goes first, but each tick of waiting counts as a step nearer.
        line.sort_by_cached_key(|claim| {
            let is_in = claim.at == claim.goal || is_inside(claim) && is_clear(claim);
            (!is_in, i64::from(claim.left) + i64::from(TICK) * claim.since as i64 / 4, claim.robot)
        });
        // In the open, the next robot comes right up, so that the station loses no tick.
        let admitted = if is_dead_end { usize::from(is_clear(&line[0])) } else { 2 };
        for (rank, claim) in line.iter().skip(admitted).enumerate() {
            let gap = dead_end(claim.goal).depth as usize + 3 + rank.min(8);
            let is_first = admitted + rank == 0;
            waiting.push(Waiting { robot: claim.robot, gap: TICK * gap as i32, is_first });
        }
        claimed.extend(is_dead_end.then_some(place));
    }
    (waiting, claimed)
}

/// Whether no robot stands in the dead end between a claim's robot and its goal.
fn is_way_clear(moves: &MoveGraph, claim: &Claim, occupied: &FxHashSet<Vertex>) -> bool {
    let dead_end = |vertex: Vertex| moves.dead_ends[vertex as usize];
    let (mut near, mut far) = (claim.at, claim.goal);
    if dead_end(near).mouth != dead_end(far).mouth {
        near = dead_end(dead_end(far).mouth).outward;
    }
    // Both ends go outward, the deeper first, until they meet.
    while near != far {
        let end = if dead_end(far).depth >= dead_end(near).depth { &mut far } else { &mut near };
        if *end != claim.at && occupied.contains(end) {
            return false;
        }
        *end = dead_end(*end).outward;
    }
    near == claim.at || dead_end(near).depth == 0 || !occupied.contains(&near)
}
