//! Every vehicle's itinerary, and who has each shape when.
//!
//! No two vehicles have conflicting shapes at one time, so the times put all conflicting steps in one
//! order with no cycle. That order is the action dependency graph of Hönig et al. (2019), and it is
//! all that safety rests on. The times themselves are only forecasts. Unlike a queue, a timetable
//! lets a new itinerary go between the steps of the others.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::sync::Arc;

use gridtick_roadmap::{Move, MoveId, PoseId, Roadmap, ShapeId, Step};

use crate::marks::Marks;

/// In milliseconds.
pub(crate) type Time = i64;

pub(crate) const NEVER: Time = Time::MAX / 4;

/// A step with its times. The vehicle has the step's shape from `start` to `end`, and then the shape
/// of its pose until its next step.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Slot {
    pub(crate) motion: Move,
    /// Its number on the roadmap, if it is one of the roadmap's moves.
    pub(crate) id: Option<MoveId>,
    pub(crate) start: Time,
    pub(crate) end: Time,
    /// It is not released for a start before this, since the vehicle had better wait where it is.
    pub(crate) not_before: Time,
}

impl Slot {
    pub(crate) fn new(motion: Move, id: Option<MoveId>, start: Time, end: Time) -> Self {
        Self { motion, id, start, end, not_before: -NEVER }
    }

    pub(crate) fn is_stop(&self) -> bool {
        matches!(self.motion.step, Step::Serve { .. } | Step::Charge { .. })
    }
}

/// A step in which the vehicle stays on `pose`.
pub(crate) fn stay(roadmap: &Roadmap, pose: PoseId, step: Step, millis: u32) -> Move {
    let (shape, millis) = (roadmap.pose(pose).shape, millis.max(1));
    Move { from: pose, to: pose, shape, step, millis, losses: [0; 2] }
}

/// How a vehicle comes out of a step.
#[derive(Debug, Clone, Copy, Default)]
pub(crate) struct Momentum {
    /// Whether it rolls backwards, if it rolls.
    gear: Option<bool>,
    stop_loss: u32,
}

impl Momentum {
    pub(crate) fn after(motion: &Move) -> Self {
        let gear = match motion.step {
            Step::Drive { is_backwards, .. } => Some(is_backwards),
            _ => None,
        };
        Self { gear, stop_loss: motion.losses[1] }
    }

    /// How long `next` takes after a wait, with what braking and starting cost.
    #[inline]
    pub(crate) fn duration(self, next: &Move, waited: Time) -> Time {
        let start_loss = Time::from(next.losses[0]);
        let loss = if self.gear.is_some() && self.gear == Self::after(next).gear {
            start_loss.min(waited)
        } else {
            start_loss + (Time::from(self.stop_loss) - waited).max(0)
        };
        Time::from(next.millis) + loss
    }
}

/// What one vehicle has just done, may do, and is to do.
#[derive(Debug, Clone)]
pub(crate) struct Itinerary {
    /// The first is always finished, so that there is one.
    pub(crate) slots: Vec<Slot>,
    /// How many slots are finished, and how many are released.
    pub(crate) done: usize,
    pub(crate) released: usize,
    /// The number of the first slot's step.
    pub(crate) base: u64,
    /// When the first unfinished step began.
    pub(crate) since: Time,
    /// Whether it may never finish what is released.
    pub(crate) is_halted: bool,
    /// Whether it keeps its last pose. It does not only while others are planned before it.
    stays: bool,
    claimed: Vec<ShapeId>,
}

impl Itinerary {
    /// The last step that is released.
    pub(crate) fn frontier(&self) -> &Slot {
        &self.slots[self.released - 1]
    }

    pub(crate) fn last(&self) -> &Slot {
        &self.slots[self.slots.len() - 1]
    }

    pub(crate) fn unreleased(&self) -> &[Slot] {
        &self.slots[self.released..]
    }

    /// All that the vehicle may cover, if it is released no more.
    pub(crate) fn released_shapes<'a>(
        &'a self,
        roadmap: &Roadmap,
    ) -> impl Iterator<Item = ShapeId> + 'a {
        let ahead = self.slots[self.done..self.released].iter().map(|slot| slot.motion.shape);
        ahead.chain([roadmap.pose(self.frontier().motion.to).shape])
    }
}

/// A vehicle is in the way of a shape from the start of one slot to the end of another.
#[derive(Debug, Clone, Copy)]
struct Claim {
    robot: u32,
    first: u32,
    /// It is `u32::MAX` if the vehicle stays there.
    last: u32,
    /// Those two times, which are read far more often than they change.
    times: [Time; 2],
}

impl Claim {
    fn note_times(&mut self, slots: &[Slot]) {
        let goes = slots.get(self.last as usize).map_or(NEVER, |slot| slot.end);
        self.times = [slots[self.first as usize].start, goes];
    }
}

pub(crate) struct Timetable {
    roadmap: Arc<Roadmap>,
    pub(crate) itineraries: Vec<Itinerary>,
    /// By shape. A step is written under every shape that it conflicts with, since far more is read.
    claims: Vec<Vec<Claim>>,
    /// By shape, how many vehicles' last poses have a room in its way.
    crowding: Vec<u16>,
    standing: Marks,
    /// The gap that is planned between two vehicles.
    pub(crate) headway: Time,
    /// When the times were last brought up to date.
    pub(crate) now: Time,
}

impl Timetable {
    pub(crate) fn new(roadmap: Arc<Roadmap>, headway: Time) -> Self {
        let shapes = roadmap.shapes();
        let (claims, crowding) = (vec![Vec::new(); shapes], vec![0; shapes]);
        let (itineraries, standing) = (Vec::new(), Marks::new(shapes));
        Self { roadmap, itineraries, claims, crowding, standing, headway, now: -NEVER }
    }

    /// Adds a vehicle on `pose`, to which `motions` are released.
    pub(crate) fn join(&mut self, pose: PoseId, motions: &[Move], now: Time) {
        let still = stay(&self.roadmap, pose, Step::Turn { angle: 0.0 }, 1);
        let slots = [still].into_iter().chain(motions.iter().copied());
        let slots: Vec<Slot> = slots.map(|motion| Slot::new(motion, None, now, now)).collect();
        let (released, claimed) = (slots.len(), Vec::new());
        self.itineraries.push(Itinerary {
            slots,
            done: 1,
            released,
            base: 0,
            since: now,
            is_halted: false,
            stays: true,
            claimed,
        });
        self.claim(self.itineraries.len() - 1);
    }

    /// Takes out a vehicle. The last one gets its place.
    pub(crate) fn leave(&mut self, robot: usize) {
        let last = self.itineraries.len() - 1;
        self.unclaim(last);
        if robot < last {
            self.unclaim(robot);
        }
        self.itineraries.swap_remove(robot);
        if robot < last {
            self.claim(robot);
        }
    }

    /// Puts `slots` in place of the vehicle's unreleased steps, and returns those. If it `stays`, it
    /// keeps its last pose for ever.
    pub(crate) fn replace(&mut self, robot: usize, slots: &[Slot], stays: bool) -> Vec<Slot> {
        self.unclaim(robot);
        let itinerary = &mut self.itineraries[robot];
        let old = itinerary.slots.split_off(itinerary.released);
        let forgotten = itinerary.done - 1;
        itinerary.slots.drain(..forgotten);
        itinerary.slots.extend(slots);
        itinerary.base += forgotten as u64;
        (itinerary.done, itinerary.stays) = (1, stays);
        itinerary.released -= forgotten;
        self.claim(robot);
        old
    }

    pub(crate) fn append(&mut self, robot: usize, slots: &[Slot]) {
        let all = [self.itineraries[robot].unreleased(), slots].concat();
        self.replace(robot, &all, true);
    }

    fn unclaim(&mut self, robot: usize) {
        self.crowd(robot, -1);
        for shape in self.itineraries[robot].claimed.drain(..) {
            self.claims[shape as usize].retain(|claim| claim.robot as usize != robot);
        }
    }

    fn crowd(&mut self, robot: usize, change: i16) {
        let itinerary = &self.itineraries[robot];
        for room in
            self.roadmap.pose(itinerary.last().motion.to).rooms().filter(|_| itinerary.stays)
        {
            for &shape in self.roadmap.conflicts(room) {
                let count = &mut self.crowding[shape as usize];
                *count = count.wrapping_add_signed(change);
            }
        }
    }

    fn claim(&mut self, robot: usize) {
        self.crowd(robot, 1);
        let Self { roadmap, itineraries, claims, standing, .. } = self;
        let Itinerary { slots, claimed, stays, .. } = &mut itineraries[robot];
        let robot = robot as u32;
        let mut add = |shape: ShapeId, index: u32, last: u32, goes_on: bool| {
            let claims = &mut claims[shape as usize];
            match claims.last_mut().filter(|claim| claim.robot == robot) {
                Some(own) if goes_on => own.last = last,
                own => {
                    claimed.extend(own.is_none().then_some(shape));
                    claims.push(Claim { robot, first: index, last, times: [0; 2] });
                }
            }
            if let Some(own) = claims.last_mut() {
                own.note_times(slots);
            }
        };
        standing.clear();
        for (index, slot) in (0..).zip(&*slots) {
            for &shape in roadmap.conflicts(slot.motion.shape) {
                add(shape, index, index, standing.contains(shape));
            }
            standing.clear();
            standing.extend(roadmap.conflicts(roadmap.pose(slot.motion.to).shape));
        }
        if let Some(last) = slots.last().filter(|_| *stays) {
            for &shape in roadmap.conflicts(roadmap.pose(last.motion.to).shape) {
                add(shape, slots.len() as u32 - 1, u32::MAX, true);
            }
        }
    }

    /// The other vehicles that are in the way of `shape`, each with when it comes and when it has gone.
    /// A step that is released has always come.
    #[inline]
    pub(crate) fn users(
        &self,
        shape: ShapeId,
        but: usize,
    ) -> impl Iterator<Item = (usize, [Time; 2])> {
        self.claims[shape as usize].iter().filter_map(move |claim| {
            let (robot, first, last) =
                (claim.robot as usize, claim.first as usize, claim.last as usize);
            let other = &self.itineraries[robot];
            if robot == but || last < other.done {
                return None;
            }
            let comes = if first < other.released { -NEVER } else { claim.times[0] };
            let goes = if other.is_halted { NEVER } else { claim.times[1] };
            Some((robot, [comes, goes]))
        })
    }

    /// Whether a vehicle that stayed on `pose` would be too near another's last pose for both to get away.
    pub(crate) fn is_crowded(&self, pose: PoseId, robot: usize) -> bool {
        let (room, own) = (self.roadmap.pose(pose).room, &self.itineraries[robot]);
        let own_rooms = self.roadmap.pose(own.last().motion.to).rooms().filter(|_| own.stays);
        let (count, near) =
            (usize::from(self.crowding[room as usize]), self.roadmap.conflicts(room));
        count > 0 && count > own_rooms.filter(|own| near.contains(own)).count()
    }

    /// A vehicle that must go first, before this one's next step is released.
    pub(crate) fn blocker(&self, robot: usize, next: &Slot) -> Option<usize> {
        let before =
            self.users(next.motion.shape, robot).filter(|(_, [comes, _])| *comes < next.start);
        before.max_by_key(|(_, [_, goes])| *goes).map(|(other, _)| other)
    }

    /// Has each of these slots of these vehicles start no earlier than `time`, and retimes all.
    pub(crate) fn set_gates(&mut self, gates: &[(usize, usize)], time: Time) {
        for &(robot, slot) in gates {
            self.itineraries[robot].slots[slot].not_before = time;
        }
        self.retime(self.now);
    }

    /// The times of all the unreleased slots.
    pub(crate) fn times(&self) -> Vec<[Time; 3]> {
        let slots = self.itineraries.iter().flat_map(Itinerary::unreleased);
        slots.map(|slot| [slot.start, slot.end, slot.not_before]).collect()
    }

    /// Puts back the [`times`](Self::times) of the same slots.
    pub(crate) fn restore(&mut self, times: &[[Time; 3]]) {
        let slots = self.itineraries.iter_mut().flat_map(|own| &mut own.slots[own.released..]);
        for (slot, &[start, end, not_before]) in slots.zip(times) {
            (slot.start, slot.end, slot.not_before) = (start, end, not_before);
        }
        self.note_times();
    }

    /// Works out all times again from where the vehicles are, and keeps who goes first.
    pub(crate) fn retime(&mut self, now: Time) {
        self.now = now;
        let (mut next, mut heap) = (Vec::with_capacity(self.itineraries.len()), BinaryHeap::new());
        for (robot, itinerary) in self.itineraries.iter_mut().enumerate() {
            let Itinerary { slots, done, released, since, .. } = itinerary;
            slots[*done - 1].end = if done == released { now } else { (*since).min(now) };
            for index in *done..*released {
                let (before, slot) = (slots[index - 1], &mut slots[index]);
                let duration = Momentum::after(&before.motion).duration(&slot.motion, 0);
                (slot.start, slot.end) = (before.end, (before.end + duration).max(now));
            }
            next.push(*released);
            heap.extend(slots.get(*released).map(|slot| Reverse((slot.start, robot))));
        }
        while let Some(Reverse((_, robot))) = heap.pop() {
            let (index, itinerary) = (next[robot], &self.itineraries[robot]);
            let (before, slot) = (&itinerary.slots[index - 1], &itinerary.slots[index]);
            // The claims that have their new times are those that come first.
            let earlier = self.claims[slot.motion.shape as usize].iter().filter_map(|claim| {
                let (other, last) = (claim.robot as usize, claim.last as usize);
                let theirs = &self.itineraries[other];
                (other != robot && (theirs.done..next[other]).contains(&last))
                    .then(|| theirs.slots[last].end + self.headway)
            });
            let start = earlier.fold(before.end.max(slot.not_before), Time::max);
            let momentum = if index == itinerary.done {
                Momentum::default()
            } else {
                Momentum::after(&before.motion)
            };
            let end = start + momentum.duration(&slot.motion, start - before.end);
            let slots = &mut self.itineraries[robot].slots;
            (slots[index].start, slots[index].end) = (start, end);
            next[robot] += 1;
            heap.extend(slots.get(index + 1).map(|slot| Reverse((slot.start, robot))));
        }
        self.note_times();
    }

    /// Copies the slots' times to their claims, and drops the claims that are over.
    fn note_times(&mut self) {
        for claims in &mut self.claims {
            claims.retain_mut(|claim| {
                let itinerary = &self.itineraries[claim.robot as usize];
                claim.note_times(&itinerary.slots);
                claim.last as usize >= itinerary.done
            });
        }
    }
}
