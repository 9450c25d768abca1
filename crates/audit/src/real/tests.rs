use gridtick_core::grid::{Action, Cell, Floor, Frame, Plan, Pose, RealCoverage};

use crate::{Kind, Options, Report, audit};

/// Robots of radius 0.15 m with a tool of 0.3 m, at full speed, on 2 by 1 m with a post at x 1.0, y 0.5.
fn report(routes: &[&[[f64; 2]]], change: impl FnOnce(&mut RealCoverage)) -> Report {
    let route = |corners: &&[[f64; 2]]| {
        let mut route: Vec<_> =
            corners.iter().map(|&corner| Pose::new(corner, 0.0, Action::Clean)).collect();
        (1..route.len()).for_each(|at| {
            route[at].tick = route[at - 1].tick + route[at - 1].distance(&route[at]) / 0.3
        });
        route
    };
    let pixels = Floor::from_fn(20, 40, |cell| cell != Cell::new(9, 20)).unwrap();
    let frame = Frame::new(&pixels, 0.05, [0.0; 2], 0.0).unwrap();
    let mut coverage = RealCoverage::new(0.3, 0.15, routes.iter().map(route).collect());
    coverage.margin = 0.0;
    change(&mut coverage);
    audit(&Plan::on_real_floor(pixels, frame, coverage).unwrap(), &Options::default()).unwrap()
}

#[test]
fn a_robot_may_touch_a_pixel_and_not_overlap_it() {
    let walls = |route: &[[f64; 2]]| report(&[route], |_| {}).counts.of(Kind::Wall);
    assert_eq!([0.35, 0.3501, 0.15, 0.1499].map(|y| walls(&[[0.2, y], [1.8, y]])), [0, 1, 0, 1]);
    // A slanted leg passes the post's corner at 0.149 m, or at 0.151 m.
    let past = |gap: f64| {
        [-0.2, 0.2].map(|along| [1.0 - 0.6 * gap + 0.8 * along, 0.5 - 0.8 * gap - 0.6 * along])
    };
    assert_eq!([0.149, 0.151].map(|gap| walls(&past(gap))), [1, 0]);
    assert_eq!(walls(&[[1.02, 0.52]]), 1);
}

#[test]
fn areas_are_those_of_the_shapes() {
    let report = report(&[&[[0.2, 0.2], [1.7, 0.2]]], |_| {});
    let (areas, disc) = (report.areas.unwrap(), std::f64::consts::PI * 0.15 * 0.15);
    assert!((areas.free_m2 - 1.9975).abs() < 1e-9);
    // The tool does not reach into the four corners.
    assert!((areas.reachable_m2 - (1.9975 - (0.09 - disc))).abs() < 2e-3, "{areas:?}");
    assert!((areas.swept_m2 - (1.5 * 0.3 + disc)).abs() < 2e-3, "{areas:?}");
    assert_eq!((report.ok, report.counts.of(Kind::Uncovered), report.makespan), (false, 1, 5));
}

#[test]
fn robots_that_pass_between_their_poses_are_found() {
    let meetings = |y: f64| {
        report(&[&[[0.2, 0.15], [0.8, 0.15]], &[[0.8, y], [0.2, y]]], |_| {})
            .counts
            .of(Kind::Vertex)
    };
    assert_eq!([0.45, 0.449].map(meetings), [0, 1]);
}

#[test]
fn speed_and_range_are_held_to() {
    let there_and_back = [[0.2, 0.2], [0.7, 0.2], [0.2, 0.2], [0.2, 0.7], [0.2, 0.2]];
    let stops = |range: f64, charges: bool| {
        let change = |coverage: &mut RealCoverage| {
            coverage.range = Some(range);
            coverage.routes[0][2].action = if charges { Action::Charge } else { Action::Clean };
        };
        report(&[&there_and_back], change).counts.of(Kind::Stop)
    };
    assert_eq!(
        [stops(2.0, false), stops(1.9, false), stops(1.0, true), stops(0.99, true)],
        [0, 1, 0, 1]
    );
    assert_eq!(
        report(&[&there_and_back[..2]], |coverage| coverage.range = Some(9.0))
            .counts
            .of(Kind::Stop),
        1
    );
    assert_eq!(
        report(&[&there_and_back], |coverage| coverage.routes[0][1].tick = 1.0)
            .counts
            .of(Kind::Jump),
        1
    );
}

#[test]
fn the_margin_is_kept_from_pixels_and_between_robots() {
    let count = |routes: &[&[[f64; 2]]], kind| {
        report(routes, |coverage| coverage.margin = 0.05).counts.of(kind)
    };
    let walls = |y| count(&[&[[0.3, y], [1.7, y]]], Kind::Wall);
    assert_eq!([0.3, 0.3001, 0.2, 0.1999].map(walls), [0, 1, 0, 1]);
    let meetings = |x| count(&[&[[0.3, 0.3]], &[[x, 0.3]]], Kind::Vertex);
    assert_eq!([0.65, 0.649].map(meetings), [0, 1]);
}

#[test]
fn a_wide_tool_may_pass_over_a_wall_but_not_over_a_keep_out() {
    let walls = |y: f64, is_keep_out: bool| {
        let change = |coverage: &mut RealCoverage| {
            let post = Floor::from_fn(20, 40, |cell| cell == Cell::new(9, 20)).unwrap();
            (coverage.tool, coverage.keep_out) = (0.6, is_keep_out.then_some(post));
        };
        report(&[&[[0.2, y], [1.8, y]]], change).counts.of(Kind::Wall)
    };
    assert_eq!([walls(0.3, false), walls(0.201, true), walls(0.2, true)], [0, 1, 0]);
}

#[test]
fn a_post_casts_a_shadow_on_what_a_standing_robot_sweeps() {
    let change = |coverage: &mut RealCoverage| coverage.tool = 0.9;
    let swept = report(&[&[[0.8, 0.525]]], change).areas.unwrap().swept_m2;
    // The post's near side is 0.05 m wide and 0.2 m away, and the wedge behind it is lost.
    let (half_angle, disc) = (0.125_f64.atan(), std::f64::consts::PI * 0.45 * 0.45);
    let shadow = half_angle * 0.45 * 0.45 - 0.025 * 0.2;
    assert!((swept - (disc - shadow)).abs() < 6e-3, "{swept}");
}

/// Follows one goal along `corners` in an empty room, of which only a strip about y 1 is to be cleaned.
fn followed(corners: &[[f64; 2]], noise: f64) -> crate::Followed {
    let pixels = Floor::open(40, 120).unwrap();
    let frame = Frame::new(&pixels, 0.05, [0.0; 2], 0.0).unwrap();
    let mut coverage =
        RealCoverage::new(0.3, 0.15, vec![vec![Pose::new(corners[0], 0.0, Action::Wait)]]);
    let strip = |cell: Cell| (17..23).contains(&cell.row) && (10..110).contains(&cell.col);
    coverage.zone = Some(Floor::from_fn(40, 120, strip).unwrap());
    let poses = corners.windows(2).flat_map(|leg| {
        let parts = (super::body::distance(leg[0], leg[1]) / 0.05).ceil();
        (0..=parts as u32)
            .map(move |part| super::body::between(leg[0], leg[1], f64::from(part) / parts))
    });
    let plan = Plan::on_real_floor(pixels, frame, coverage).unwrap();
    crate::follow(&plan, &[vec![poses.collect()]], noise, 1).unwrap()
}

#[test]
fn a_follower_holds_a_lane_and_strays_with_its_noise() {
    let lane = [[0.3, 1.0], [5.7, 1.0]];
    let sure = followed(&lane, 0.0);
    assert!(sure.is_safe() && sure.swept_share > 0.999, "{sure:?}");
    assert!((0.29..0.32).contains(&sure.minutes), "{sure:?}");
    assert!((0.7..0.99).contains(&followed(&lane, 0.05).swept_share));
}

#[test]
fn a_follower_ends_a_goal_early_and_touches_walls_as_a_real_one_would() {
    assert!(followed(&[[0.3, 1.0], [5.7, 1.0], [1.0, 1.0]], 0.0).swept_share < 0.2);
    assert_eq!(followed(&[[0.3, 0.3], [2.0, 0.1], [4.0, 0.3]], 0.0).touches, 1);
}
