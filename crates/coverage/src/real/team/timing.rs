//! Waits and side steps that keep robots two radii apart.
//!
//! Each path is cut into short steps, and two steps conflict if they come too near. Robots take turns
//! to plan ahead over the times at which their steps are free, as in SIPP, with the others standing for
//! ever where their own plans end so far. A robot stops only where no other has still to pass, so it
//! holds nobody up (after Čáp et al. 2015, revised prioritized planning). Time is measured as a length.

use gridtick_core::budget::Clock;

use super::Trouble;
use crate::real::polyline::{Polyline, Stop, Work};
use crate::real::space::{Buckets, Discs, Point, Roadmap, Wayfinder, gap_between, steps};

/// How many steps of the others a stop must be clear of: all, or in a crowd only the next few.
const HORIZONS: [usize; 3] = [usize::MAX / 2, 64, 16];
const SIDE_STEPS_A_ROBOT: usize = 40;

#[derive(Clone)]
pub(super) struct Timed {
    /// The end of each step. The first step and the last have no length.
    pub(super) stops: Vec<Stop>,
    /// When the robot enters each step that has been planned. It waits at the end of a step.
    pub(super) entries: Vec<f64>,
    /// How long a charge takes.
    charge: f64,
}

impl Timed {
    fn segment(&self, step: usize) -> [Point; 2] {
        [self.stops[step.saturating_sub(1)].point, self.stops[step].point]
    }

    /// How long a step takes.
    pub(super) fn length(&self, step: usize) -> f64 {
        if self.stops[step].work == Work::Charge {
            return self.charge;
        }
        self.segment(step)[0].distance(self.stops[step].point)
    }

    /// The step on which its plan ends so far.
    fn parked(&self) -> usize {
        self.entries.len() - 1
    }
}

struct Timetable<'a> {
    maps: &'a [&'a Roadmap<'a>],
    robots: Vec<Timed>,
    /// The robot and the number of each step, filed by where it ends.
    all_steps: Vec<(usize, usize)>,
    buckets: Buckets,
    spacing: f64,
    /// Whether each robot must end where its path does.
    returns: bool,
}

/// A time at which a step can be entered, within a stretch of time in which it is free.
#[derive(Clone, Copy)]
struct Label {
    entry: f64,
    free_until: f64,
    /// The label of the step before.
    before: usize,
}

/// Times `paths`, each of which is on the roadmap of the same place in `maps`. A `charge` takes so long.
pub(super) fn time(
    paths: &[Polyline],
    maps: &[&Roadmap],
    (returns, charge): (bool, f64),
    clock: &Clock,
) -> Result<Vec<Timed>, Trouble> {
    let spacing = maps[0].space.spacing();
    let new = |path: &Polyline| {
        // A lone robot never waits, and short steps would take most of the memory on a large floor.
        let mut stops =
            if paths.len() == 1 { path.0.clone() } else { in_steps(&path.0, spacing / 4.0) };
        stops.push(Stop { point: path.end(), work: Work::Travel });
        Timed { stops, entries: vec![0.0], charge }
    };
    let mut table = Timetable {
        maps,
        robots: paths.iter().map(new).collect(),
        all_steps: Vec::new(),
        buckets: Buckets::new(1.0, []),
        spacing,
        returns,
    };
    table.file_steps();
    let (count, mut side_steps) = (paths.len(), 0);
    while table.robots.iter().any(|robot| robot.entries.len() < robot.stops.len()) {
        let mut advances = |horizon| {
            (0..count).filter(|&robot| !clock.is_up() && table.advance(robot, horizon)).count() > 0
        };
        if HORIZONS.into_iter().any(&mut advances) {
            continue;
        }
        clock.check().ok_or(Trouble::OutOfTime)?;
        side_steps += 1;
        let mut tries = HORIZONS.into_iter().flat_map(|horizon| {
            (0..count).map(move |robot| ((robot + side_steps) % count, horizon))
        });
        if side_steps > SIDE_STEPS_A_ROBOT * count
            || !tries.any(|(robot, horizon)| !clock.is_up() && table.step_aside(robot, horizon))
        {
            return Err(if clock.is_up() { Trouble::OutOfTime } else { Trouble::Deadlock });
        }
    }
    Ok(table.robots)
}

/// `stops` with more between them, no farther apart than `most`.
fn in_steps(stops: &[Stop], most: f64) -> Vec<Stop> {
    let cut = |leg: &[Stop]| {
        let work = leg[1].work;
        steps(leg[0].point, leg[1].point, most).map(move |point| Stop { point, work })
    };
    [stops[0]].into_iter().chain(stops.windows(2).flat_map(cut)).collect()
}

impl Timetable<'_> {
    fn file_steps(&mut self) {
        let of_robot =
            |(robot, timed): (usize, &Timed)| (0..timed.stops.len()).map(move |step| (robot, step));
        self.all_steps = self.robots.iter().enumerate().flat_map(of_robot).collect();
        let ends = self.all_steps.iter().map(|&(robot, step)| self.robots[robot].stops[step].point);
        self.buckets = Buckets::new(1.5 * self.spacing, ends);
    }

    /// The other robots and their steps that come too near to a segment that is at most a step long.
    fn conflicts(
        &self,
        robot: usize,
        segment: [Point; 2],
    ) -> impl Iterator<Item = (&Timed, usize)> {
        let near = self.buckets.near(segment[1]).map(|index| self.all_steps[index]);
        let others = near
            .filter(move |&(other, _)| other != robot)
            .map(|(other, step)| (&self.robots[other], step));
        others
            .filter(move |(other, step)| gap_between(segment, other.segment(*step)) < self.spacing)
    }

    /// Whether another robot has yet to pass `segment`, within `horizon` steps.
    fn is_in_the_way(&self, robot: usize, segment: [Point; 2], horizon: usize) -> bool {
        self.conflicts(robot, segment)
            .any(|(other, step)| (other.parked() + 1..other.parked() + 1 + horizon).contains(&step))
    }

    /// Plans as far ahead as a step on which the robot can stay, out of the way. Returns whether it moved.
    fn advance(&mut self, robot: usize, horizon: usize) -> bool {
        let last = self.robots[robot].stops.len() - 1;
        self.advance_to(robot, last, |table, step| {
            !table.is_in_the_way(robot, table.robots[robot].segment(step), horizon)
        })
    }

    /// Plans to the farthest step, up to `last`, that `may_stay` and that stays free for ever.
    fn advance_to(
        &mut self,
        robot: usize,
        last: usize,
        may_stay: impl Fn(&Self, usize) -> bool,
    ) -> bool {
        let (timed, parked) = (&self.robots[robot], self.robots[robot].parked());
        let mut labels = vec![vec![Label {
            entry: timed.entries[parked],
            free_until: f64::INFINITY,
            before: 0,
        }]];
        for step in parked + 1..=last {
            let (known, [before, length]) =
                (&labels[labels.len() - 1], [step - 1, step].map(|step| timed.length(step)));
            let earliest = |(free_from, free_until): (f64, f64)| {
                let entries = known
                    .iter()
                    .enumerate()
                    .map(|(index, label)| (index, (label.entry + before).max(free_from)));
                let mut entries = entries.filter(|&(index, entry)| {
                    entry <= known[index].free_until && entry + length <= free_until
                });
                entries.next().map(|(before, entry)| Label { entry, free_until, before })
            };
            let next: Vec<_> =
                self.free_times(robot, step).into_iter().filter_map(earliest).collect();
            if next.is_empty() {
                break;
            }
            labels.push(next);
        }
        let is_for_ever =
            |ahead: usize| labels[ahead].last().is_some_and(|label| label.free_until.is_infinite());
        let Some(ahead) = (1..labels.len())
            .rev()
            .find(|&ahead| is_for_ever(ahead) && may_stay(self, parked + ahead))
        else {
            return false;
        };
        let (mut entries, mut index) = (Vec::new(), labels[ahead].len() - 1);
        for labels in labels[1..=ahead].iter().rev() {
            entries.push(labels[index].entry);
            index = labels[index].before;
        }
        self.robots[robot].entries.extend(entries.into_iter().rev());
        true
    }

    /// The stretches of time in which no other robot is too near to a step, in order.
    fn free_times(&self, robot: usize, step: usize) -> Vec<(f64, f64)> {
        let taken = self.conflicts(robot, self.robots[robot].segment(step));
        let taken = taken.filter_map(|(other, step)| {
            Some((
                *other.entries.get(step)?,
                other.entries.get(step + 1).copied().unwrap_or(f64::INFINITY),
            ))
        });
        let mut taken: Vec<_> = taken.collect();
        taken.sort_by(|a, b| a.0.total_cmp(&b.0));
        let (mut free, mut from) = (Vec::new(), 0.0);
        for (start, end) in taken {
            free.extend((start > from).then_some((from, start)));
            from = end.max(from);
        }
        free.extend(from.is_finite().then_some((from, f64::INFINITY)));
        free
    }

    /// Takes a robot as far as it can go and then out of the others' way, from where it will come back if
    /// it has more to do. Returns whether it could.
    fn step_aside(&mut self, robot: usize, horizon: usize) -> bool {
        let (map, unchanged) = (self.maps[robot], self.robots[robot].clone());
        self.advance_to(robot, unchanged.stops.len() - 1, |_, _| true);
        let parked = self.robots[robot].parked();
        let (here, others) = (
            self.robots[robot].segment(parked),
            self.robots.iter().enumerate().filter(|&(other, _)| other != robot),
        );
        let discs =
            Discs::new(map, others.flat_map(|(_, other)| other.segment(other.parked())).collect());
        let is_refuge = |_, point| {
            !discs.block(point, point) && !self.is_in_the_way(robot, [point; 2], horizon)
        };
        let way = self
            .is_in_the_way(robot, here, horizon)
            .then(|| Wayfinder::new(map).nearest(here[1], Some(&discs), is_refuge));
        if let Some((_, way)) = way.flatten() {
            let way: Vec<_> =
                way.into_iter().map(|point| Stop { point, work: Work::Travel }).collect();
            let out = in_steps(&way, self.spacing / 4.0);
            let (next, refuge) = (parked + 1, parked + out.len());
            let stops = &mut self.robots[robot].stops;
            if !self.returns && next + 1 >= stops.len() {
                stops.splice(next.., out[1..].iter().chain(out.last()).copied());
            } else {
                stops.splice(next..next, out[1..].iter().chain(out.iter().rev()).copied());
            }
            if self.advance_to(robot, refuge, |_, step| step == refuge) {
                self.file_steps();
                return true;
            }
        }
        self.robots[robot] = unchanged;
        false
    }
}
