//! What no vehicle can pass for now: closed edges, obstacles, and vehicles that have broken down.

use std::collections::{BTreeMap, BTreeSet};

use gridtick_roadmap::{MoveId, PoseId, Roadmap, ShapeId, Step};

use crate::marks::Marks;
use crate::timetable::Timetable;

#[derive(Default)]
pub(crate) struct Barriers {
    pub(crate) closed: BTreeSet<usize>,
    /// The shapes that each obstacle overlaps.
    pub(crate) obstacles: BTreeMap<u32, Vec<ShapeId>>,
    /// By move, or empty if none is barred.
    barred: Vec<bool>,
}

impl Barriers {
    /// Works out which moves are barred, after any change.
    pub(crate) fn update(&mut self, roadmap: &Roadmap, timetable: &Timetable) {
        let mut blocked = Marks::new(roadmap.shapes());
        self.obstacles.values().for_each(|shapes| blocked.extend(shapes));
        for itinerary in timetable.itineraries.iter().filter(|itinerary| itinerary.is_halted) {
            itinerary
                .released_shapes(roadmap)
                .for_each(|shape| blocked.extend(roadmap.conflicts(shape)));
        }
        let barred = roadmap.moves().iter().map(|motion| match motion.step {
            _ if blocked.contains(motion.shape) => true,
            Step::Drive { edge, .. } | Step::Transit { edge } => {
                self.closed.contains(&edge) && roadmap.pose(motion.from).node.is_some()
            }
            _ => false,
        });
        self.barred = barred.collect();
        if !self.barred.contains(&true) {
            self.barred.clear();
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.barred.is_empty()
    }

    #[inline]
    pub(crate) fn bars(&self, id: MoveId) -> bool {
        self.barred.get(id as usize).is_some_and(|&is_barred| is_barred)
    }

    /// Whether a vehicle on `from` could get to each of `stations` in turn, if no other were in its way.
    pub(crate) fn allow(
        &self,
        roadmap: &Roadmap,
        from: PoseId,
        stations: &[usize],
        seen: &mut Marks,
    ) -> bool {
        let (kind, mut stack) = (roadmap.pose(from).kind, vec![from]);
        if self.is_empty() && roadmap.pose(from).is_main {
            return stations.iter().all(|&station| roadmap.reaches(kind, station));
        }
        stations.iter().all(|&station| {
            seen.clear();
            while let Some(pose) = stack.pop() {
                if seen.insert(pose) {
                    let open = roadmap.leaving(pose).filter(|&(id, _)| !self.bars(id));
                    stack.extend(open.map(|(_, next)| next.to));
                }
            }
            let docks = roadmap.docks(kind, station);
            stack.extend(docks.filter(|&dock| seen.contains(dock) && roadmap.pose(dock).is_main));
            !stack.is_empty()
        })
    }
}
