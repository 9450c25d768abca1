//! The controller, held to exhaustive search on tiny sites.

use std::collections::HashSet;
use std::sync::Arc;

use gridtick_core::Search;
use gridtick_core::random::Rng;
use gridtick_roadmap::{PoseId, Roadmap};

use super::{narrow_site, random_vehicles};
use crate::{Controller, Event, starts};

/// Whether the first vehicle can get to `station` by any moves of any of them, and they can all come
/// to rest afterwards.
fn can_reach(roadmap: &Roadmap, start: Vec<PoseId>, station: usize) -> bool {
    let (mut known, mut open) = (HashSet::new(), vec![(start, false)]);
    while let Some((at, has_come)) = open.pop() {
        let has_come =
            has_come || roadmap.docks(roadmap.pose(at[0]).kind, station).any(|dock| dock == at[0]);
        let rests = |robot: usize| {
            let near = roadmap.conflicts(roadmap.pose(at[robot]).room);
            roadmap.pose(at[robot]).is_restful
                && at[..robot].iter().all(|&other| !near.contains(&roadmap.pose(other).room))
        };
        if has_come && (0..at.len()).all(rests) {
            return true;
        }
        for robot in 0..at.len() {
            for (_, motion) in roadmap.leaving(at[robot]) {
                let is_hit = |other: usize| {
                    other != robot
                        && roadmap.conflicts(motion.shape).contains(&roadmap.pose(at[other]).shape)
                };
                let mut next = at.clone();
                next[robot] = motion.to;
                next[1..].sort_unstable();
                if !(0..at.len()).any(is_hit) && known.insert((next.clone(), has_come)) {
                    open.push((next, has_come));
                }
            }
        }
    }
    false
}

#[test]
fn a_stop_that_any_moves_can_reach_is_reached() {
    let (sites, mut counts) =
        (std::env::var("GRIDTICK_SITES").map_or(60, |sites| sites.parse().unwrap()), [0; 2]);
    for seed in 0..sites {
        let mut rng = Rng::new(seed);
        let (nodes, robots) = (4 + rng.index(3), 2 + rng.index(2));
        let roadmap = Arc::new(
            Roadmap::new(narrow_site(&mut rng, nodes), random_vehicles(&mut rng)).unwrap(),
        );
        let Ok(starts) = starts(&roadmap, robots) else { continue };
        let mut controller =
            Controller::new(roadmap.clone(), &Search::default().with_iterations(rng.below(3)));
        let mut poses = Vec::new();
        for (robot, (kind, at)) in (0..).zip(starts) {
            controller
                .apply(Event::Joined { robot, kind, at, battery: 1.0, unfinished: Vec::new() })
                .unwrap();
            poses.extend(
                (0..)
                    .zip(roadmap.poses())
                    .find(|(_, pose)| (pose.kind, pose.at) == (kind, at))
                    .map(|(id, _)| id),
            );
        }
        let stops = vec![rng.index(roadmap.layout().stations.len())];
        let expected = can_reach(&roadmap, poses, stops[0]);
        controller
            .apply(Event::Ordered { order: 1, stops, priority: None, due: None, robot: Some(0) })
            .unwrap();
        for second in 0..if expected { 400 } else { 10 } {
            for release in controller.step(f64::from(second)) {
                controller
                    .apply(Event::Finished { robot: release.robot, number: release.number })
                    .unwrap();
            }
        }
        assert_eq!(controller.order(1).is_none(), expected, "seed {seed}");
        counts[usize::from(expected)] += 1;
    }
    assert!(counts.iter().all(|&count| count >= 5), "{counts:?}");
}
