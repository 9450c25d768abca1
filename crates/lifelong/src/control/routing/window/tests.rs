//! The repair, held to what it promises.

use gridtick_core::random::Rng;

use super::repair::repair;
use super::reservations::WindowPath;
use crate::control::routing::agent::Hold;
use crate::moves::{MoveGraph, PoseId, turned};
use crate::tests::random_site;

const WINDOW: usize = 10;

fn collide(one: &WindowPath, other: &WindowPath, headway: usize) -> bool {
    let enters = |a: &WindowPath, b: &WindowPath, tick: usize| a.vertex(tick + 1) == b.vertex(tick);
    (0..WINDOW).any(|tick| {
        let follows = [enters(one, other, tick), enters(other, one, tick)];
        one.vertex(tick + 1) == other.vertex(tick + 1)
            || follows == [true; 2]
            || headway == 1 && follows.contains(&true)
    })
}

/// Random walks, less those that collide with an earlier one.
fn random_paths(moves: &MoveGraph, headway: usize, rng: &mut Rng) -> Vec<WindowPath> {
    let mut paths: Vec<WindowPath> = Vec::new();
    for _ in 0..200 {
        let mut path = WindowPath::still(rng.index(moves.ahead.len()) as PoseId);
        for tick in 0..WINDOW {
            let (pose, ahead) = (path.poses[tick], moves.ahead[path.poses[tick] as usize]);
            let goes = ahead != gridtick_search::NONE && rng.chance(0.7);
            path.poses[tick + 1] = if goes { ahead } else { turned(pose, [0, 1, 3][rng.index(3)]) };
        }
        let is_clear = |other: &WindowPath| {
            other.vertex(0) != path.vertex(0) && !collide(&path, other, headway)
        };
        paths.extend(paths.iter().all(is_clear).then_some(path));
    }
    paths
}

#[test]
fn a_repair_is_legal_and_changes_only_the_paths_that_meet_a_changed_one() {
    let (mut kept, mut delayed) = (0, 0);
    for seed in 0..300 {
        let (mut rng, headway) = (Rng::new(seed), seed as usize % 2);
        let site = random_site(&mut rng, 9, 0.1);
        let old = random_paths(&MoveGraph::new(&site, [].into()), headway, &mut rng);
        let closed = old[0].vertex(WINDOW);
        let moves = MoveGraph::new(&site, [closed].into());
        let mut poses: Vec<_> = old.iter().map(|path| path.poses[0]).collect();
        let [turned_one, late] = [(); 2].map(|()| rng.index(old.len()));
        poses[turned_one] = turned(poses[turned_one], 1);
        let holds =
            (0..old.len()).map(|robot| if robot == late { Hold::ThisTick } else { Hold::Free });
        let mut new = old.clone();
        repair(&mut new, &poses, holds, (&moves, &moves.ahead), (WINDOW, headway));

        let is_changed = |robot: usize| new[robot].poses[..=WINDOW] != old[robot].poses[..=WINDOW];
        let visits =
            |robot: usize, vertex| (0..=WINDOW).any(|tick| old[robot].vertex(tick) == vertex);
        assert_eq!(new[late].poses[1], poses[late], "seed {seed}");
        for (robot, path) in new.iter().enumerate() {
            assert_eq!(path.poses[0], poses[robot]);
            assert!(new[..robot].iter().all(|other| !collide(path, other, headway)), "seed {seed}");
            let is_action = |pair: &[PoseId]| {
                [pair[0], turned(pair[0], 1), turned(pair[0], 3), moves.ahead[pair[0] as usize]]
                    .contains(&pair[1])
            };
            assert!(path.poses[..=WINDOW].windows(2).all(is_action), "seed {seed}");
            if !is_changed(robot) {
                kept += 1;
            } else if ![turned_one, late].contains(&robot) && !visits(robot, closed) {
                let meets = |other| (0..=WINDOW).any(|tick| visits(other, old[robot].vertex(tick)));
                assert!(
                    (0..old.len()).any(|other| other != robot && is_changed(other) && meets(other))
                );
                delayed += 1;
            }
        }
    }
    assert!(kept > 1000 && delayed > 300, "{kept} kept, {delayed} delayed");
}
