use std::collections::{BTreeSet, HashSet, VecDeque};
use std::sync::atomic::AtomicBool;

use gridtick_core::budget::{Clock, countdown};
use gridtick_core::grid::{Cell, Heading};
use gridtick_core::random::Rng;

use super::*;

/// Open rooms, rubble with islands, combs of dead ends, corridors, and single cells.
fn random_floor(rng: &mut Rng, side: u64) -> Floor {
    loop {
        let (rows, cols) = (rng.between(1, side) as u32, rng.between(1, side) as u32);
        let (kind, walls) = (rng.below(4), rng.unit() * 0.45);
        let floor = Floor::from_fn(rows, cols, |Cell { row, col }| match kind {
            0 => (row == 0 || col % 2 == 0) && !rng.chance(walls / 8.0),
            1 => row % 2 + col % 2 == 0 || (row % 2 != col % 2 && !rng.chance(walls)),
            _ => !rng.chance(walls),
        });
        if let Some(floor) = floor.ok().filter(|floor| floor.count() > 0) {
            return floor;
        }
    }
}

/// Docks are scattered or side by side; half the jobs clean only some cells.
fn random_job(rng: &mut Rng, side: u64, most_robots: u64) -> Job {
    let floor = random_floor(rng, side);
    let mut cells: Vec<Cell> = floor.cells().collect();
    rng.shuffle(&mut cells);
    let (first, share) = (cells[0], rng.unit());
    if rng.chance(0.5) {
        cells.sort_by_key(|cell| cell.manhattan(first));
    }
    cells.truncate(rng.between(1, most_robots) as usize);
    let job = Job::new(floor, cells).unwrap();
    match rng.below(4) {
        0 => job.within(|_| rng.chance(share)),
        1 => job.within(|cell| f64::from(cell.col) >= share * side as f64),
        _ => job,
    }
}

type Options = (Objective, Search<'static>);

fn random_options(rng: &mut Rng) -> Options {
    let turn_cost = [0.0, 0.0, 0.5, 3.0][rng.index(4)];
    let objective = Objective { turn_cost, returns: rng.chance(0.5), forbid: Forbid::default() };
    let search = Search {
        iterations: Some([0, 5, 40][rng.index(3)]),
        seed: rng.bits(),
        threads: 1 + usize::from(rng.chance(0.1)),
        ..Search::default()
    };
    (objective, search)
}

fn wanted(job: &Job) -> Vec<Cell> {
    let reachable = job.floor.reachable_from(&job.starts);
    let is_wanted = |&cell: &Cell| job.target.as_ref().is_none_or(|target| target.is_floor(cell));
    reachable.cells().filter(is_wanted).collect()
}

fn homes(job: &Job, plan: &Plan) -> Vec<Cell> {
    let home =
        |(robot, track): (usize, &Track)| job.docks.get(robot).copied().unwrap_or(track.start());
    plan.tracks.iter().enumerate().map(home).collect()
}

/// Plans `job`, and checks the result.
fn checked(job: &Job, (objective, search): &Options) -> (Plan, Planned) {
    let mut planned = plan(job, objective, search).unwrap();
    let plan = planned.plan.take().unwrap_or_else(|| panic!("no plan for {job:?}"));
    check(job, objective, &plan, &planned);
    (plan, planned)
}

/// Checks a plan and its figures tick by tick.
fn check(job: &Job, objective: &Objective, plan: &Plan, planned: &Planned) {
    let paths: Vec<Vec<Cell>> = plan.tracks.iter().map(|track| track.cells().collect()).collect();
    let at = |tick: usize| -> Vec<Cell> {
        paths.iter().map(|path| path[tick.min(path.len() - 1)]).collect()
    };
    assert_eq!((paths.len(), &at(0)[..job.starts.len()]), (job.robots, &job.starts[..]));
    let mut rings = 0;
    for tick in 0..=plan.makespan() as usize {
        let (now, next) = (at(tick), at(tick + 1));
        let leader = |&robot: &usize| {
            now.iter().position(|&cell| cell == next[robot]).filter(|&other| other != robot)
        };
        for robot in 0..now.len() {
            assert!(!objective.forbid.following || leader(&robot).is_none(), "{job:?}");
            // A ring is counted at its lowest robot.
            let mut ahead = std::iter::successors(leader(&robot), leader).take(now.len());
            rings += u64::from(ahead.find(|&other| other <= robot) == Some(robot));
        }
        for one in 0..now.len() {
            assert!(job.floor.is_floor(now[one]) && now[one].manhattan(next[one]) <= 1, "{job:?}");
            for other in 0..one {
                assert_ne!(now[one], now[other], "{job:?}");
                assert_ne!((now[one], next[one]), (next[other], now[other]), "{job:?}");
            }
        }
    }
    assert!(rings == planned.rings && (rings == 0 || objective.forbid.allows_rings()), "{job:?}");
    let visited: BTreeSet<_> = paths.iter().flatten().collect();
    assert!(wanted(job).iter().all(|cell| visited.contains(cell)), "{job:?}");
    assert!(!objective.returns || at(usize::MAX) == homes(job, plan), "{job:?}");
    assert!(planned.lower_bound <= plan.makespan(), "{job:?}");

    let (mut moves, mut turns) = (0, 0);
    for path in &paths {
        let steps: Vec<_> =
            path.windows(2).filter_map(|pair| pair[0].heading_to(pair[1])).collect();
        moves += steps.len() as u64;
        for pair in steps.windows(2) {
            turns += u64::from(pair[0] != pair[1]) + u64::from(pair[0] == pair[1].back());
        }
    }
    assert_eq!((planned.moves, planned.turns), (moves, turns));
    assert_eq!(planned.reachable, wanted(job).len() as u64);
}

/// The least makespan if robots could share cells, by trying every move of every robot.
fn exhaustive(job: &Job, homes: Option<&[Cell]>) -> u64 {
    let wanted = wanted(job);
    let cleaned = |robots: &[Cell]| -> u32 {
        wanted.iter().enumerate().map(|(bit, cell)| u32::from(robots.contains(cell)) << bit).sum()
    };
    let first = (job.starts.clone(), cleaned(&job.starts));
    let (mut seen, mut queue) = (HashSet::from([first.clone()]), VecDeque::from([(first, 0)]));
    loop {
        let ((robots, clean), ticks) = queue.pop_front().unwrap();
        if clean.count_ones() as usize == wanted.len() && homes.is_none_or(|homes| homes == robots)
        {
            return ticks;
        }
        for choice in 0..5usize.pow(robots.len() as u32) {
            let step = |(robot, &cell): (usize, &Cell)| {
                let heading = Heading::ALL.get(choice / 5usize.pow(robot as u32) % 5);
                heading.map_or(cell, |&heading| cell.step(heading))
            };
            let next: Vec<Cell> = robots.iter().enumerate().map(step).collect();
            let state = (next.clone(), clean | cleaned(&next));
            if next.iter().all(|&cell| job.floor.is_floor(cell)) && seen.insert(state.clone()) {
                queue.push_back((state, ticks + 1));
            }
        }
    }
}

#[test]
fn one_robot_covers_any_floor() {
    let mut rng = Rng::new(1);
    for _ in 0..500 {
        checked(&random_job(&mut rng, 20, 1), &random_options(&mut rng));
    }
}

#[test]
fn a_team_covers_any_floor_with_no_collision() {
    let mut rng = Rng::new(2);
    for round in 0..500 {
        let job = random_job(&mut rng, if round % 2 == 0 { 5 } else { 16 }, 7);
        let larger = job.clone().with_robots(job.robots + rng.index(2) * rng.index(5));
        checked(&larger.unwrap_or(job), &random_options(&mut rng));
    }
}

fn random_forbid(rng: &mut Rng) -> Forbid {
    let which = rng.between(1, 3);
    Forbid::default().with_ring(which & 1 == 1).with_following(which & 2 == 2)
}

#[test]
fn a_team_keeps_to_what_is_forbidden() {
    let mut rng = Rng::new(8);
    for round in 0..150 {
        let job = random_job(&mut rng, if round % 2 == 0 { 4 } else { 10 }, 8);
        let (objective, search) = random_options(&mut rng);
        checked(&job, &(objective.with_forbid(random_forbid(&mut rng)), search));
    }
}

#[test]
fn a_ring_of_walks_is_driven_only_if_rings_are_allowed() {
    let floor = Floor::open(2, 3).unwrap();
    let bounds = grid_graph::bounds(&floor).unwrap();
    let graph = GridGraph::new(&floor, bounds, &floor, &Clock::default()).unwrap();
    let walk = |cells: &[(i32, i32)]| {
        cells.iter().map(|&(row, col)| graph.vertex(Cell::new(row, col))).collect()
    };
    let walks: [Walk; 4] = [
        walk(&[(0, 0), (0, 1), (0, 2)]),
        walk(&[(0, 1), (1, 1), (1, 2)]),
        walk(&[(1, 1), (1, 0)]),
        walk(&[(1, 0), (0, 0)]),
    ];
    let job =
        Job::new(floor.clone(), walks.iter().map(|walk| graph.cell(walk[0])).collect()).unwrap();
    let team = Team::new(&graph, &job, &floor, false);
    for (ring, following, rings) in [(false, false, 1), (true, false, 0), (false, true, 0)] {
        let objective = Objective::default().with_forbid(Forbid { ring, following });
        let mut scheduler = Scheduler::new(&graph, &floor, &team, &objective);
        scheduler.offer(&walks, Score::of(&graph, &walks, 0), &Clock::default());
        let plan = plan_of(&scheduler.best.unwrap().1, &job, floor.clone(), &graph, &team);
        let report = audit::audit(&plan, &audit::Options::default()).unwrap();
        assert_eq!((report.ok, report.counts.of(audit::Kind::Ring)), (true, rings));
    }
}

/// Any plan with no ring can be played backwards with no following either, so there is always a way.
#[test]
fn a_team_gets_to_its_docks_when_it_cannot_retrace_its_steps() {
    let mut rng = Rng::new(9);
    for _ in 0..100 {
        let (job, (objective, search)) = (random_job(&mut rng, 7, 4), random_options(&mut rng));
        let objective = objective.with_forbid(Forbid::default().with_ring(true));
        let (before, _) = checked(&job, &(objective, search));
        let mut rest = Job::resume(&before, rng.below(before.makespan() + 1)).unwrap();
        if rng.chance(0.5) {
            rest.trails.clear();
        }
        checked(
            &rest,
            &(Objective { returns: true, forbid: random_forbid(&mut rng), ..objective }, search),
        );
    }
}

#[test]
fn a_floor_of_many_pieces_is_covered_by_many_threads() {
    let mut rng = Rng::new(3);
    let floor = Floor::from_fn(130, 130, |_| !rng.chance(0.15)).unwrap();
    let job = Job::new(floor.clone(), vec![floor.default_start().unwrap()]).unwrap();
    for (robots, returns) in [(1, false), (1, true), (2, true), (9, false)] {
        let job = job.clone().with_robots(robots).unwrap();
        let first = Search { first: true, threads: 5, ..Search::default() };
        let cost = |search| {
            let (plan, planned) =
                checked(&job, &(Objective { returns, ..Objective::default() }, search));
            2 * plan.makespan() * robots as u64 + planned.turns
        };
        assert!(cost(Search { first: false, iterations: Some(300), ..first }) < cost(first));
    }
}

#[test]
fn a_resumed_plan_cleans_just_what_was_left() {
    let mut rng = Rng::new(4);
    for _ in 0..200 {
        let (job, options) = (random_job(&mut rng, 9, 4), random_options(&mut rng));
        let (before, _) = checked(&job, &options);
        let tick = rng.below(before.makespan() + 2);
        let done = before.tracks.iter().flat_map(|track| track.cells().take(tick as usize + 1));
        let done: BTreeSet<Cell> = done.collect();
        let rest = Job::resume(&before, tick).unwrap();
        let mut left = wanted(&job);
        left.retain(|cell| !done.contains(cell));
        assert_eq!(wanted(&rest), left);
        let (after, _) = checked(&rest, &options);
        assert!(!options.0.returns || after.tracks.iter().map(Track::end).eq(job.starts));
    }
}

#[test]
fn the_bound_never_passes_the_optimum_and_one_robot_nearly_always_finds_it() {
    let mut rng = Rng::new(5);
    let (mut alone, mut tight, mut optimal) = (0, 0, 0);
    for round in 0..900 {
        let mut job = random_job(&mut rng, 5, if round % 3 == 0 { 2 } else { 1 });
        if wanted(&job).len() > [13, 8][job.robots - 1] {
            continue;
        }
        let mut options = random_options(&mut rng);
        (options.0.turn_cost, options.1.iterations) = (0.0, Some(60));
        if rng.chance(0.2) {
            job = Job::resume(&checked(&job, &options).0, rng.below(5)).unwrap();
        }
        let (plan, planned) = checked(&job, &options);
        let optimum = exhaustive(&job, options.0.returns.then_some(&homes(&job, &plan)));
        assert!(planned.lower_bound <= optimum, "{job:?}");
        if job.robots == 1 {
            alone += 1;
            tight += u32::from(planned.lower_bound == optimum);
            optimal += u32::from(plan.makespan() == optimum);
        }
    }
    assert!(
        tight * 10 >= alone * 8 && optimal * 100 >= alone * 99,
        "{tight}, {optimal} of {alone}"
    );
}

#[test]
fn robots_side_by_side_in_a_corridor_leave_the_work_to_the_outer_two() {
    let job = Job::new(Floor::open(1, 21).unwrap(), (9..12).map(|col| Cell::new(0, col)).collect());
    for (returns, makespan) in [(false, 9), (true, 18)] {
        let options = (Objective { returns, ..Objective::default() }, Search::default());
        assert_eq!(checked(job.as_ref().unwrap(), &options).0.makespan(), makespan);
    }
}

#[test]
fn a_search_by_iterations_repeats_exactly() {
    let mut rng = Rng::new(6);
    for _ in 0..20 {
        let job = random_job(&mut rng, 25, 3);
        let (objective, search) = random_options(&mut rng);
        let planned = || plan(&job, &objective, &Search { threads: 1, ..search }).unwrap();
        assert_eq!(planned(), planned());
    }
}

#[test]
fn a_stop_before_the_first_plan_gives_none() {
    let job = Job::new(Floor::open(9, 9).unwrap(), vec![Cell::new(0, 0)]).unwrap();
    let stop = AtomicBool::new(true);
    let search = Search { interrupt: Some(&stop), ..Search::default() };
    let planned = plan(&job, &Objective::default(), &search).unwrap();
    assert_eq!((planned.plan, planned.reachable), (None, 81));
}

#[test]
fn a_stop_at_any_point_gives_a_valid_plan_or_none_and_little_more_work() {
    let (mut rng, mut outcomes) = (Rng::new(7), [0; 2]);
    for _ in 0..150 {
        let job = random_job(&mut rng, 12, 3);
        let (objective, search) = random_options(&mut rng);
        let search = Search { threads: 1, iterations: Some(8), ..search };
        let run =
            |readings| countdown::stop_after(readings, || plan(&job, &objective, &search).unwrap());
        let (whole, readings) = run(i64::MAX);
        for _ in 0..6 {
            let stop = rng.below(readings as u64) as i64;
            let (mut planned, readings) = run(stop);
            // Each loop that is under way reads the clock once more, at most for each of its cells.
            assert!(readings - stop <= 40 + 2 * job.floor.count() as i64, "{job:?}");
            assert!(planned.lower_bound <= whole.plan.as_ref().unwrap().makespan(), "{job:?}");
            outcomes[usize::from(planned.plan.is_some())] += 1;
            if let Some(plan) = planned.plan.take() {
                check(&job, &objective, &plan, &planned);
            }
        }
    }
    assert!(outcomes.iter().all(|&count| count > 50), "{outcomes:?}");
}

#[test]
fn each_pass_over_a_large_floor_heeds_a_stop() {
    let floor = Floor::open(130, 130).unwrap();
    let (bounds, stop) = (grid_graph::bounds(&floor).unwrap(), AtomicBool::new(true));
    let stopped = Search::default().with_interrupt(&stop).clock();
    assert!(GridGraph::new(&floor, bounds, &floor, &stopped).is_none());
    let graph = GridGraph::new(&floor, bounds, &floor, &Clock::default()).unwrap();
    let start = graph.vertex(Cell::new(0, 0));
    assert!(labels::distances(&graph, &[start], &stopped).is_none());
    assert!(labels::nearest(&graph, graph.vertices(), &stopped).is_none());
    assert!(matching::edges(&graph, &stopped, |_, _, _| true).is_none());
    assert!(
        router::Router::new(&graph, &stopped)
            .nearest(start, |at| at == graph.vertex(bounds[1]))
            .is_none()
    );
    let team = Team::new(&graph, &Job::new(floor.clone(), vec![bounds[0]]).unwrap(), &floor, false);
    assert_eq!(bound::lower_bound(&graph, &team, &stopped), 130 * 130 - 1);
}
