//! Cuts one path into a share for each robot, so that all take about as long.

use gridtick_core::budget::Clock;
use gridtick_core::random::Rng;

use super::line::Line;
use super::sorties::{self, Tether};
use super::{Trouble, Trouble::OutOfTime};
use crate::real::polyline::Polyline;
use crate::real::space::{Discs, Point, Roadmap, Tree};

/// How often the cuts are moved to even out the robots' driving.
const BALANCINGS: usize = 8;

/// Which try at the docks and the shares this is. The first makes the least driving. If its robots
/// cannot get past each other, the others put the docks in open floor and cut the path elsewhere.
#[derive(Clone, Copy)]
pub(super) struct Attempt(pub(super) u64);

impl Attempt {
    /// Whether a first dock that nobody asked for is chosen afresh too.
    pub(super) fn moves_first_dock(self) -> bool {
        self.0 > 2
    }

    /// By how much of a share each of `count` docks or cuts is moved, from -0.5 to 0.5.
    fn shifts(self, count: usize) -> Vec<f64> {
        let mut rng = Rng::new(self.0);
        (0..count).map(|_| if self.0 <= 1 { 0.0 } else { rng.unit() - 0.5 }).collect()
    }
}

/// Docks for `more` robots, each near the start of an equal share of `path` that no robot of `docks`
/// is nearer to, and clear of all `others`.
pub(super) fn place(
    map: &Roadmap,
    path: &Polyline,
    (docks, others): (&[Point], &[Point]),
    more: usize,
    attempt: Attempt,
) -> Result<Vec<Point>, Trouble> {
    let (line, count) = (Line::new(path), docks.len() + more);
    let mut starts: Vec<_> =
        (0..count).map(|share| line.length() * share as f64 / count as f64).collect();
    for dock in docks {
        let away = |share: usize| line.point(starts[share]).distance(*dock);
        starts.remove((0..starts.len()).min_by(|&a, &b| away(a).total_cmp(&away(b))).unwrap_or(0));
    }
    let (mut placed, radius) = (Vec::new(), map.space.radius);
    // Another robot can drive right round a dock that has the first of these to spare.
    let spares: &[f64] = if attempt.0 == 0 { &[0.0] } else { &[1.0, 0.5, 0.0] };
    for (start, shift) in starts.into_iter().zip(attempt.shifts(more)) {
        let start = start + line.length() * shift / count as f64;
        let tries = (0..=(line.length() / radius) as usize).map(|step| {
            line.point((start + step as f64 * radius).rem_euclid(line.length().max(radius)))
        });
        // A dock with room about it is in nobody's way, so that is tried first.
        let clear = |gap: f64, spare: f64| {
            tries.clone().find(|&point| {
                others.iter().chain(&placed).all(|other| other.distance(point) >= gap * radius)
                    && (spare == 0.0 || map.space.has_room(point, spare * map.space.spacing()))
            })
        };
        let roomy = spares.iter().find_map(|&spare| clear(4.5, spare));
        let dock = roomy.or_else(|| clear(2.1, 0.0)).ok_or(Trouble::NoRoom)?;
        placed.push(dock);
    }
    Ok(placed)
}

/// A path for each of `docks`. Together they drive all of `path`, and keep off `all_docks` where they can.
pub(super) fn deal(
    map: &Roadmap,
    path: &Polyline,
    (docks, all_docks): (&[Point], &[Point]),
    tether: Tether,
    attempt: Attempt,
    clock: &Clock,
) -> Result<Vec<Polyline>, Trouble> {
    if docks.len() == 1
        && tether
            .range
            .is_none_or(|range| path.length() <= range && path.0[0].point.is_at(docks[0]))
        && (!tether.returns || path.end().is_at(docks[0]))
    {
        return Ok(vec![path.clone()]);
    }
    let tree = |&dock: &Point| {
        let others = all_docks.iter().copied().filter(|&other| other != dock).collect();
        clock.check().map(|()| Tree::new(map, dock, Discs::new(map, others)))
    };
    let (trees, line) =
        (docks.iter().map(tree).collect::<Option<Vec<_>>>().ok_or(OutOfTime)?, Line::new(path));
    let mut lengths = vec![line.length() / docks.len() as f64; docks.len()];
    // Each share is to be this many times the mean.
    let weights: Vec<_> =
        attempt.shifts(docks.len()).iter().map(|shift| 1.0 + 0.6 * shift).collect();
    let robots = assign(map, &line, &trees);
    let mut best: Option<(f64, Vec<Polyline>)> = None;
    for _ in 0..if docks.len() == 1 { 1 } else { BALANCINGS } {
        let (mut paths, mut start) = (Vec::new(), 0.0);
        for (&robot, length) in robots.iter().zip(&lengths) {
            clock.check().ok_or(OutOfTime)?;
            let mut ends = [start, start + length];
            let [first, last] = ends
                .map(|place| line.point(place))
                .map(|point| trees[robot].distance(point, &map.access(point)));
            if last < first && !tether.returns {
                ends.reverse();
            }
            match sorties::path(map, &line, ends, &trees[robot], tether) {
                Ok(path) => paths.push(path),
                Err(range) => return best.map(|best| best.1).ok_or(Trouble::ShortRange(range)),
            }
            start += length;
        }
        let driven: Vec<_> =
            paths.iter().zip(&weights).map(|(path, weight)| path.length() / weight).collect();
        let (longest, mean) = (
            driven.iter().fold(0.0, |a, &b| f64::max(a, b)),
            driven.iter().sum::<f64>() / docks.len() as f64,
        );
        if best.as_ref().is_none_or(|best| longest < best.0) {
            let mut by_robot: Vec<_> = robots.iter().zip(paths).collect();
            by_robot.sort_by_key(|&(robot, _)| robot);
            best = Some((longest, by_robot.into_iter().map(|(_, path)| path).collect()));
        }
        lengths
            .iter_mut()
            .zip(driven)
            .for_each(|(length, driven)| *length = (*length + 0.7 * (mean - driven)).max(0.0));
        let scale = line.length() / lengths.iter().sum::<f64>().max(f64::MIN_POSITIVE);
        for length in &mut lengths {
            *length *= scale;
        }
    }
    best.map(|best| best.1).ok_or(OutOfTime)
}

/// The robot for each of as many equal shares. Robots exchange shares while that brings them nearer.
fn assign(map: &Roadmap, line: &Line, trees: &[Tree]) -> Vec<usize> {
    let count = trees.len();
    let cuts = (0..=count).map(|cut| line.point(line.length() * cut as f64 / count as f64));
    let away: Vec<Vec<f64>> = cuts
        .map(|point| {
            let access = map.access(point);
            trees.iter().map(|tree| tree.distance(point, &access)).collect()
        })
        .collect();
    // The start counts for more than the end, so that a robot placed on a share's start takes that share.
    let cost = |share: usize, robot: usize| {
        away[share][robot].min(away[share + 1][robot] + map.space.radius).sqrt()
    };
    let (mut robots, mut has_changed): (Vec<_>, _) = ((0..count).collect(), true);
    while std::mem::take(&mut has_changed) {
        for (a, b) in (0..count).flat_map(|a| (0..a).map(move |b| (a, b))) {
            if cost(a, robots[b]) + cost(b, robots[a])
                < cost(a, robots[a]) + cost(b, robots[b]) - 1e-9
            {
                robots.swap(a, b);
                has_changed = true;
            }
        }
    }
    robots
}
