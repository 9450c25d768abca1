//! Random plans, driven with random and worst-case delays past a plain collision checker.

use std::collections::{BTreeMap, BTreeSet};

use gridtick_audit::{self as audit, Kind};
use gridtick_core::Search;
use gridtick_core::grid::{AtEnd, Cell, Floor, Heading, Plan, Side, Track};
use gridtick_core::random::Rng;

use super::run::Run;
use super::*;
use crate::{Action, DependencyGraph};

/// Robots that wander on a small floor and never share a cell. They may swap or make rings.
fn wandering_plan(rng: &mut Rng) -> Plan {
    let (rows, cols) = (rng.between(1, 4), rng.between(2, 4));
    let floor = Floor::open(rows as u32, cols as u32).unwrap();
    let at_end = if rng.chance(0.5) { AtEnd::Stay } else { AtEnd::Leave };
    let (may_swap, mut tracks, mut present) = (rng.chance(0.1), Vec::<Track>::new(), Vec::new());
    for tick in 0..rng.between(1, 14) {
        present.retain(|_| at_end == AtEnd::Stay || rng.chance(0.9));
        let from: Vec<Cell> = present.iter().map(|&robot: &usize| tracks[robot].end()).collect();
        let mut to: Vec<Cell> =
            from.iter().map(|cell| cell.step(Heading::ALL[rng.index(4)])).collect();
        while let Some(one) = (0..to.len()).find(|&one| {
            let swaps =
                |other: usize| !may_swap && (to[one], to[other]) == (from[other], from[one]);
            let clashes = |other| other != one && (to[other] == to[one] || swaps(other));
            to[one] != from[one] && (!floor.contains(to[one]) || (0..to.len()).any(clashes))
        }) {
            to[one] = from[one];
        }
        present.iter().zip(&to).for_each(|(&robot, &cell)| tracks[robot].visit(cell));
        let chance = [0.6, if at_end == AtEnd::Leave { 0.1 } else { 0.0 }][usize::from(tick > 0)];
        for cell in (0..floor.area()).map(|index| floor.cell(index)) {
            if !to.contains(&cell) && (rng.chance(chance) || tracks.is_empty()) {
                present.push(tracks.len());
                tracks.push(Track::entering(cell, tick));
            }
        }
    }
    Plan::new(floor, at_end, tracks)
}

/// Plans that can be driven, each with its graph.
fn safe_plans(seed: u64, count: usize) -> impl Iterator<Item = (Plan, Graph)> {
    let mut rng = Rng::new(seed);
    let plans = std::iter::repeat_with(move || wandering_plan(&mut rng));
    plans.filter_map(|plan| Graph::new(&plan).ok().map(|graph| (plan, graph))).take(count)
}

/// Where each robot is in each tick, if it is on the floor.
fn positions(plan: &Plan) -> Vec<Vec<Option<Cell>>> {
    let ticks = plan.makespan() as usize + 1;
    let of_robot = |track: &Track| {
        let outside = |cell| (plan.at_end == AtEnd::Stay).then_some(cell);
        let mut cells = vec![outside(track.start()); track.enter() as usize];
        cells.extend(track.cells().map(Some));
        cells.resize(ticks, outside(track.end()));
        cells
    };
    plan.tracks.iter().map(of_robot).collect()
}

/// Whether two robots share a cell or swap, and whether one is on a cell in the tick after another.
fn collides_and_follows(plan: &Plan) -> (bool, bool) {
    let (positions, mut collides, mut follows) = (positions(plan), false, false);
    for (index, one) in positions.iter().enumerate() {
        for other in &positions[..index] {
            for tick in 0..one.len() {
                let meet = |a: Option<Cell>, b| a.is_some() && a == b;
                let before = tick.saturating_sub(1);
                let behind = [meet(one[tick], other[before]), meet(other[tick], one[before])];
                collides |= meet(one[tick], other[tick]) || behind == [true; 2];
                follows |= behind.contains(&true);
            }
        }
    }
    (collides, follows)
}

/// The robots that come to each cell, in order.
fn visitors(plan: &Plan) -> BTreeMap<Cell, Vec<usize>> {
    let (positions, mut visitors) = (positions(plan), BTreeMap::<_, Vec<_>>::new());
    for tick in 0..positions[0].len() {
        for (robot, cells) in positions.iter().enumerate() {
            if let Some(cell) = cells[tick].filter(|_| tick == 0 || cells[tick - 1] != cells[tick])
            {
                visitors.entry(cell).or_default().push(robot);
            }
        }
    }
    visitors
}

#[track_caller]
fn assert_safe(run: &Plan, plan: &Plan) {
    assert_eq!(collides_and_follows(run), (false, false), "{plan:?}");
    assert_eq!(visitors(run), visitors(plan), "{plan:?}");
}

#[test]
fn just_the_plans_with_a_ring_or_a_swap_deadlock() {
    let (mut rng, mut seen) = (Rng::new(1), BTreeSet::new());
    for _ in 0..1500 {
        let plan = wandering_plan(&mut rng);
        let counts = audit::audit(&plan, &audit::Options::default()).unwrap().counts;
        let has = [Kind::Ring, Kind::Swap].map(|kind| counts.of(kind) > 0);
        assert_eq!(Graph::of_audited(&plan).can_deadlock(), has.contains(&true), "{plan:?}");
        assert_eq!(Graph::new(&plan).is_err(), has.contains(&true));
        seen.insert(has);
    }
    assert!([[false, false], [true, false], [false, true]].iter().all(|has| seen.contains(has)));
}

#[test]
fn guarded_runs_never_collide_and_unguarded_ones_are_judged_rightly() {
    let (mut rng, mut unguarded) = (Rng::new(2), [0, 0]);
    for (plan, graph) in safe_plans(2, 100) {
        let mut run = Run::new(&graph, rng.below(3) as u32);
        let mut check = |run: &mut Run| {
            run.run_guarded();
            assert_safe(&run.to_plan(), &plan);
            assert!(audit::audit(&run.to_plan(), &audit::Options::default()).unwrap().ok);
            run.run_unguarded();
            let (collides, _) = collides_and_follows(&run.to_plan());
            assert_eq!(run.has_collision().unwrap(), collides, "{plan:?}");
            unguarded[usize::from(collides)] += 1;
        };
        for late in [0.0, 0.1, 0.8] {
            run.draw_delays(late, &mut rng);
            check(&mut run);
        }
        // The worst case: one robot stalls until the others have gone as far as they can.
        for robot in 0..graph.robots() {
            run.draw_delays(0.0, &mut rng);
            let moves = &mut run.arrivals[graph.nodes_on_floor(robot)][1..];
            if let Some(stalled) = moves.get_mut(rng.index(moves.len())) {
                stalled.delay = 100;
                check(&mut run);
            }
        }
    }
    assert!(unguarded.iter().all(|&runs| runs > 50), "{unguarded:?}");
}

/// Drives robots by the guard's word alone. A robot that has set out holds both its cells until it
/// reports, and `pick` chooses which of the robots that can act does so.
fn drive(graph: Graph, mut pick: impl FnMut(&[usize]) -> usize) {
    let (robots, mut guard) = (graph.robots(), Guard::new(graph));
    let start = |robot| guard.graph().cell(Visit { robot, number: 0 });
    let stays = guard.graph().at_end() == AtEnd::Stay;
    let mut cells: Vec<[Option<Cell>; 2]> =
        (0..robots).map(|robot| [start(robot).filter(|_| stays), None]).collect();
    let mut told: Vec<_> = (0..robots).map(|robot| guard.clearance(robot)).collect();
    let mut has_set_out = vec![false; robots];
    while !guard.is_finished() {
        let mut able = Vec::new();
        for (robot, &clearance) in told.iter().enumerate() {
            assert_eq!(clearance, guard.clearance(robot));
            let Some(next) = guard.next_visit(robot) else { continue };
            assert!(guard.report(Visit { number: next.number + 1, ..next }).is_err());
            if clearance.is_some_and(|furthest| next.number <= furthest.number) {
                able.push(robot);
            } else {
                assert!(guard.report(next).unwrap_err().cause().contains("not cleared"));
            }
        }
        assert!(!able.is_empty(), "a deadlock");
        let robot = pick(&able);
        let next = guard.next_visit(robot).unwrap();
        let cell = guard.graph().cell(next);
        has_set_out[robot] ^= true;
        if has_set_out[robot] {
            assert!(cell.is_none() || !cells.as_flattened().contains(&cell), "a collision");
            cells[robot][1] = cell;
        } else {
            cells[robot] = [cell, None];
            if let Some(cleared) = guard.report(next).unwrap() {
                told[cleared.robot] = Some(cleared);
            }
            assert!(guard.report(next).unwrap_err().cause().contains("begun already"));
        }
    }
    assert!((0..robots).all(|robot| guard.next_visit(robot).is_none()));
    assert!(guard.report(Visit { robot: robots, number: 0 }).is_err());
}

#[test]
fn the_guard_keeps_robots_apart_in_any_order_and_refuses_reports_out_of_it() {
    let mut rng = Rng::new(3);
    for (_, whole) in safe_plans(3, 100) {
        let mut reduced = whole.clone();
        reduced.drop_redundant_waits(&Options::default()).unwrap();
        for graph in [whole, reduced] {
            drive(graph.clone(), |able| able[rng.index(able.len())]);
            drive(graph.clone(), |able| able[0]);
            drive(graph, |able| able[able.len() - 1]);
        }
    }
}

#[test]
fn a_rolling_graph_finds_the_same_waits_and_deadlocks() {
    let mut rng = Rng::new(5);
    for _ in 0..500 {
        let plan = wandering_plan(&mut rng);
        let (graph, mut traffic) = (Graph::of_audited(&plan), DependencyGraph::new());
        (0..graph.robots() as u32).for_each(|robot| traffic.join(robot, []).unwrap());
        let mut by_tick: Vec<usize> = (0..graph.nodes.len()).collect();
        by_tick.sort_by_key(|&index| graph.nodes[index].tick);
        for visit in by_tick.into_iter().map(|index| graph.visit(index)) {
            let (robot, cell) = (visit.robot as u32, graph.cell(visit));
            let awaited = cell.and_then(|cell| traffic.free_after(cell));
            let of_another = awaited.filter(|awaited| awaited.robot != robot);
            assert_eq!(graph.waits_for(visit).map(Visit::action), of_another, "{plan:?}");
            traffic.extend(robot, Action::to(cell, ())).unwrap();
        }
        assert_eq!(traffic.circular_wait().is_some(), graph.can_deadlock(), "{plan:?}");
    }
}

/// Whether `earlier` must begin before `later` does, by a plain search backwards.
fn precedes(graph: &Graph, earlier: Visit, later: Visit) -> bool {
    let (mut pending, mut seen) = (vec![later], BTreeSet::new());
    while let Some(visit) = pending.pop() {
        if seen.insert((visit.robot, visit.number)) {
            pending.extend(visit.number.checked_sub(1).map(|number| Visit { number, ..visit }));
            pending.extend(graph.waits_for(visit));
        }
    }
    seen.contains(&(earlier.robot, earlier.number))
}

/// More robots than one pass follows, which shuttle along a row together.
fn convoy(robots: i32, laps: usize) -> Graph {
    let mut tracks: Vec<Track> = (0..robots).map(|col| Track::new(Cell::new(0, col))).collect();
    for (track, heading) in tracks.iter_mut().zip(std::iter::repeat(Heading::East)) {
        [heading, heading.back()].repeat(laps).into_iter().for_each(|way| track.go(way, 3));
    }
    Graph::new(&Plan::new(Floor::open(1, robots as u32 + 3).unwrap(), AtEnd::Stay, tracks)).unwrap()
}

#[test]
fn just_the_waits_that_others_imply_are_dropped() {
    let mut dropped = 0;
    for whole in safe_plans(4, 300).map(|(_, graph)| graph).chain([convoy(135, 1)]) {
        let mut reduced = whole.clone();
        dropped += reduced
            .drop_redundant_waits(
                &Options::default().with_search(Search::default().with_threads(2)),
            )
            .unwrap();
        for visit in (0..whole.robots()).flat_map(|robot| whole.visits(robot)) {
            let is_needed = |&awaited: &Visit| {
                let before = visit.number.checked_sub(1).map(|number| Visit { number, ..visit });
                !before.is_some_and(|before| precedes(&whole, awaited, before))
            };
            assert_eq!(reduced.waits_for(visit), whole.waits_for(visit).filter(is_needed));
        }
    }
    assert!(dropped > 20, "{dropped}");
    // Every wait of a pair that keeps in step is needed, past what a narrow count holds too.
    assert_eq!(convoy(2, 6000).drop_redundant_waits(&Options::default()).unwrap(), 0);
}

#[test]
fn turns_and_lateness_take_the_ticks_that_they_should() {
    let mut track = Track::new(Cell::new(0, 0)).with_facing(Heading::West);
    track.turn_by(Side::Left, 2);
    track.wait(7);
    track.go(Heading::East, 999);
    track.turn(Side::Right);
    track.go(Heading::South, 1);
    let graph =
        Graph::new(&Plan::new(Floor::open(2, 1000).unwrap(), AtEnd::Stay, vec![track])).unwrap();
    let makespan = |options: Options| {
        simulate(&graph, &Options { runs: 1, ..options }).unwrap().costs[0].makespan
    };
    let on_time = Options::default().with_late(0.0);
    let turning =
        [None, Some(0), Some(5)].map(|turn_ticks| makespan(Options { turn_ticks, ..on_time }));
    assert_eq!(turning, [1003, 1000, 1015]);
    // A move takes 1 / (1 - late) ticks on average.
    assert!((3700..4300).contains(&makespan(on_time.with_late(0.75))));
}

#[test]
fn a_seed_gives_the_same_runs_on_any_threads_and_each_can_be_recorded() {
    let graph = convoy(40, 2);
    let options = Options { late: 0.3, runs: 70, ..Options::default() };
    let outcome =
        simulate(&graph, &options.with_search(Search::default().with_threads(1))).unwrap();
    assert_eq!(
        simulate(&graph, &options.with_search(Search::default().with_threads(2))).unwrap(),
        outcome
    );
    assert_ne!(
        simulate(&graph, &options.with_search(Search::default().with_seed(1))).unwrap().costs,
        outcome.costs
    );
    assert_eq!(record(&graph, &options, 7).unwrap().sum_of_costs(), outcome.costs[7].sum_of_costs);
}
