use gridtick_core::grid::{AtEnd, Cell, Floor, Heading, Side, Track};
use gridtick_core::random::Rng;

use super::*;

const COLUMNS: &str = "x,y,yaw,tick,move,after_robot,after_move\n";

fn plan_of(at_end: AtEnd, tracks: Vec<Track>) -> Plan {
    Plan::new(Floor::open(1, 9).unwrap(), at_end, tracks)
}

fn csv(plan: &Plan, spacing: Option<f64>) -> String {
    let mut out = Vec::new();
    Waypoints::of(plan).unwrap().remove(0).with_spacing(spacing).write_csv(&mut out).unwrap();
    String::from_utf8(out).unwrap()
}

#[test]
fn a_robot_with_a_facing_has_a_pose_for_each_quarter_turn() {
    let mut track = Track::new(Cell::new(0, 1)).with_facing(Heading::East);
    track.wait(2);
    track.turn(Side::Left);
    track.turn(Side::Left);
    track.go(Heading::West, 1);
    track.turn(Side::Left);
    let rows = "1.5,0.5,0.0,0,0,,\n1.5,0.5,0.0,2,0,,\n1.5,0.5,1.570796,3,0,,\n\
        1.5,0.5,3.141593,4,0,,\n0.5,0.5,3.141593,5,1,,\n0.5,0.5,-1.570796,6,1,,\n";
    let rows = format!("{COLUMNS}{rows}");
    assert_eq!(csv(&plan_of(AtEnd::Stay, vec![track, Track::new(Cell::new(0, 8))]), None), rows);
}

#[test]
fn a_robot_that_enters_late_waits_on_its_start_only_if_robots_stay() {
    let mut track = Track::entering(Cell::new(0, 0), 4);
    track.go(Heading::East, 1);
    let tracks = vec![track, Track::new(Cell::new(0, 8))];
    let rows = |at_end| csv(&plan_of(at_end, tracks.clone()), Some(0.5));
    let moves = "0.5,0.5,0.0,4,0,,\n1.0,0.5,0.0,4.5,0,,\n1.5,0.5,0.0,5,1,,\n";
    assert_eq!(rows(AtEnd::Leave), format!("{COLUMNS}{moves}"));
    assert_eq!(rows(AtEnd::Stay), format!("{COLUMNS}0.5,0.5,0.0,0,0,,\n{moves}"));
}

#[test]
fn poses_keep_to_the_spacing_and_are_where_the_robot_is_at_their_time() {
    let mut rng = Rng::new(1);
    for _ in 0..100 {
        let mut track = Track::new(Cell::new(0, 0));
        for _ in 0..6 {
            track.wait(rng.below(2) as u32);
            track.go(Heading::ALL[rng.index(4)], rng.between(1, 9) as u32);
        }
        let frame =
            Frame { cell_size: 0.3, corner: [1.0, -2.0], yaw: rng.unit(), ..Frame::unscaled(5) };
        let centres: Vec<_> = track.cells().map(|cell| frame.position(cell)).collect();
        let (route, spacing) = (
            super::route::CellRoute::new(&track, AtEnd::Stay, frame, &[3, 4, 9].into()),
            0.02 + rng.unit(),
        );
        let poses: Vec<_> = route.poses(Some(spacing)).collect();
        let distance = |[x, y]: [f64; 2], [to_x, to_y]: [f64; 2]| (to_x - x).hypot(to_y - y);
        for pair in poses.windows(2) {
            let Waypoint { position, tick, part, .. } = pair[0];
            let [from, to] = [tick, tick + 1].map(|tick| centres[tick as usize]);
            let expected = [0, 1].map(|axis| from[axis] + part * (to[axis] - from[axis]));
            assert!(distance(position, expected) < 1e-9);
            assert!(distance(position, pair[1].position) < spacing + 1e-6);
        }
        let has = |corner: Waypoint| {
            poses.iter().any(|pose| (pose.tick, pose.part) == (corner.tick, 0.0))
        };
        assert!(route.poses(None).all(has));
    }
}

#[test]
fn no_goal_turns_back_or_comes_near_its_end_early() {
    let mut rng = Rng::new(2);
    for _ in 0..60 {
        let (mut path, mut yaw) = (vec![[0.0, 0.0]], 0.0_f64);
        for _ in 0..25 {
            yaw += [0.4, 0.9, std::f64::consts::PI, -1.6][rng.index(4)];
            for _ in 0..rng.between(1, 9) {
                let [x, y] = path[path.len() - 1];
                path.push([x + 0.05 * yaw.cos(), y + 0.05 * yaw.sin()]);
            }
        }
        let goals = goals::cut(&path, goals::NEAR_IN_A_MISSION);
        assert!(goals.windows(2).all(|pair| pair[0].end() == pair[1].start()));
        assert_eq!((*goals[0].start(), *goals[goals.len() - 1].end()), (0, path.len() - 1));
        let distance = |a: [f64; 2], b: [f64; 2]| (a[0] - b[0]).hypot(a[1] - b[1]);
        for goal in goals.into_iter().map(|goal| &path[goal]) {
            let away = goal.iter().map(|&pose| distance(pose, goal[goal.len() - 1]));
            assert!(away.skip_while(|&metres| metres > 0.09).all(|metres| metres < 0.1001));
            assert!(goal.windows(5).all(|poses| distance(poses[0], poses[4]) > 0.16));
        }
    }
}
