//! Making delayed itineraries better, by a large neighbourhood search (Li et al. 2021).
//!
//! A vehicle is planned again before a few of those that it meets on its best way. The change is kept
//! only if they are all better off together.

use gridtick_roadmap::Step;

use super::Controller;
use super::routing::station_of;
use crate::guide::time_of;
use crate::timetable::{Momentum, NEVER, Slot, Time, stay};
use crate::tuning;

/// An itinerary's place of rest counts for this much less than its time, since most are never reached.
const FAR_OFF: Time = 16;

impl Controller {
    /// Looks again at the vehicles whose turn it is. Lateness changes who had best go first.
    pub(super) fn review(&mut self) {
        let mut quota = self.quota;
        for index in 0..self.robots.len() {
            let (robot, itinerary) = (&self.robots[index], &self.timetable.itineraries[index]);
            if robot.review_at > self.now || robot.stale_since.is_some() || itinerary.is_halted {
                continue;
            }
            let end = itinerary.last().motion.to as usize;
            let is_parked = itinerary.unreleased().is_empty()
                && self.guide.rest[end] <= self.guide.to_rest[end];
            if !is_parked && (self.is_behind || quota == 0) {
                self.is_behind = true;
                return;
            }
            self.robots[index].review_at = self.next_review(index);
            if is_parked {
                continue;
            }
            quota -= 1;
            self.retime();
            match self.last_stop(index).map(|slot| slot.end) {
                None => drop(self.park(index)),
                Some(end)
                    if (end - self.robots[index].forecast).abs() > 2 * tuning::WORTH
                        || self.rng.chance(0.25) =>
                {
                    self.improve(index);
                }
                Some(_) => {}
            }
        }
    }

    pub(super) fn last_stop(&self, index: usize) -> Option<&Slot> {
        self.timetable.itineraries[index].unreleased().iter().rfind(|slot| slot.is_stop())
    }

    pub(super) fn improve(&mut self, index: usize) {
        let mut tried: Vec<Vec<usize>> = Vec::new();
        for attempt in 0..self.attempts.saturating_add(1) {
            let (delay, mut rivals) = self.rivals(index);
            if delay < 2 * tuning::WORTH || tried.len() > 1 << rivals.len().min(6) {
                break;
            }
            if attempt > 1 {
                self.rng.shuffle(&mut rivals);
            }
            rivals.truncate(if attempt < 2 { attempt as usize } else { 1 + self.rng.index(3) });
            if !tried.contains(&rivals) && self.go_first(index, &rivals) {
                tried.clear();
            }
            tried.push(rivals);
        }
        self.robots[index].forecast = self.last_stop(index).map_or(NEVER, |slot| slot.end);
    }

    /// How much later the vehicle's last stop ends than it would alone, and whom it would meet if it
    /// went as if alone, in that order.
    fn rivals(&mut self, index: usize) -> (Time, Vec<usize>) {
        let frontier = *self.timetable.itineraries[index].frontier();
        let (mut pose, mut time, mut rivals) = (frontier.motion.to, frontier.end, Vec::new());
        let mut momentum = Momentum::after(&frontier.motion);
        for stop in self.planned_stops(index) {
            let Some(station) = station_of(stop) else { continue };
            let table = self.guide.table(self.robots[index].kind, station);
            let mut motions: Vec<_> =
                self.guide.way(&table, pose).map(|(_, motion)| *motion).collect();
            pose = motions.last().map_or(pose, |motion| motion.to);
            motions.push(stay(&self.roadmap, pose, stop, self.dwell(stop)));
            for motion in &motions {
                let (start, headway) = (time, self.timetable.headway);
                time += momentum.duration(motion, 0);
                momentum = Momentum::after(motion);
                for (other, [comes, goes]) in self.timetable.users(motion.shape, index) {
                    let can_change = comes > -NEVER
                        || goes
                            > self.timetable.itineraries[other].frontier().end + tuning::LONG_WAIT;
                    let may_change =
                        self.robots[other].given_way < tuning::PATIENCE && !self.is_pinned(other);
                    if comes < time + headway
                        && start < goes + headway
                        && can_change
                        && may_change
                        && !rivals.contains(&other)
                    {
                        rivals.push(other);
                    }
                }
            }
        }
        (self.last_stop(index).map_or(0, |slot| slot.end - time), rivals)
    }

    /// When its last stop ends, and what its moves and its place of rest cost.
    fn cost(&self, index: usize) -> [Time; 2] {
        let itinerary = &self.timetable.itineraries[index];
        let last = itinerary.unreleased().iter().rposition(Slot::is_stop);
        let (working, after) = itinerary.unreleased().split_at(last.map_or(0, |last| last + 1));
        let tolls = |slots: &[Slot]| -> Time {
            slots
                .iter()
                .filter_map(|slot| slot.id)
                .map(|id| Time::from(self.guide.tolls[id as usize]))
                .sum()
        };
        let rest = time_of(self.guide.rest[itinerary.last().motion.to as usize]) / FAR_OFF;
        [working.last().map_or(0, |slot| slot.end), tolls(working) + tolls(after) / 4 + rest]
    }

    /// Plans the vehicle again, and then `rivals`. Returns whether that was better, and so is kept.
    fn go_first(&mut self, index: usize, rivals: &[usize]) -> bool {
        let group = [&[index], rivals].concat();
        let before: Vec<[Time; 2]> = group.iter().map(|&robot| self.cost(robot)).collect();
        let stops: Vec<Vec<Step>> = group.iter().map(|&robot| self.planned_stops(robot)).collect();
        let mut old = vec![self.timetable.itineraries[index].unreleased().to_vec()];
        for &rival in rivals {
            let frontier = *self.timetable.itineraries[rival].frontier();
            let pause =
                stay(&self.roadmap, frontier.motion.to, Step::Turn { angle: 0.0 }, tuning::GRACE);
            let pause =
                Slot::new(pause, None, frontier.end, frontier.end + Time::from(tuning::GRACE));
            old.push(self.timetable.replace(rival, &[pause], false));
        }
        let mut gain = 0;
        let is_better = group.iter().zip(&stops).zip(&before).all(|((&robot, stops), before)| {
            let Some(slots) = self.search(robot, stops, self.timetable.headway) else {
                return false;
            };
            self.timetable.replace(robot, &slots, true);
            gain += before.iter().sum::<Time>() - self.cost(robot).iter().sum::<Time>();
            gain >= tuning::WORTH
        });
        for ((&robot, old), [end, _]) in group.iter().zip(&old).zip(before) {
            if is_better {
                self.robots[robot].given_way += (self.cost(robot)[0] - end).max(0);
            } else {
                self.timetable.replace(robot, old, true);
            }
        }
        is_better
    }
}
