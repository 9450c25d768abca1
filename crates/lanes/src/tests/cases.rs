//! Floors on which it is plain what should be laid.

use std::f64::consts::{FRAC_PI_2, PI};

use super::*;

/// Two halls with a corridor of `width` between them, from x = 6 to x = 18 along y = 4.
fn halls(width: f64) -> Case {
    Case::new([24.0, 8.0], |[x, y]| !(6.0..18.0).contains(&x) || (y - 4.0).abs() < width / 2.0)
        .with(&[[2.0, 6.5], [22.0, 1.5]])
}

/// Racks from x = 5 to x = 19, with three aisles of 3 m between them.
fn racks() -> Case {
    Case::new([24.0, 11.0], |[x, y]| !(5.0..19.0).contains(&x) || y % 4.0 < 3.0)
        .with(&[[1.0, 5.5], [23.0, 5.5]])
}

#[test]
fn a_wide_corridor_has_a_lane_each_way_on_the_right() {
    let lanes = crossings(&halls(2.0).lay().unwrap(), 12.0);
    let [east, west] =
        [true, false].map(|is_east| lanes.iter().find(|lane| lane.1 == is_east).unwrap().0);
    assert_eq!(lanes.len(), 2);
    assert!(west - east > cart().outline().turning_radius() + 0.35, "{lanes:?}");
}

#[test]
fn a_corridor_too_narrow_to_turn_in_has_one_lane() {
    let layout = halls(0.8).lay().unwrap();
    let lanes = crossings(&layout, 12.0);
    assert!(
        lanes.len() == 2 && lanes[0].1 != lanes[1].1 && (lanes[0].0 - lanes[1].0).abs() < 1e-9,
        "{lanes:?}"
    );
}

#[test]
fn a_slanting_door_with_centimetres_to_spare_is_passed() {
    for (degrees, middle) in [(0.0, 0.013), (17.0, 0.4), (45.0, -0.77), (71.0, 1.21)] {
        let (sin, cos) = f64::to_radians(degrees).sin_cos();
        let case = Case::new([10.0, 10.0], |[x, y]| {
            let (x, y) = (x - 5.0, y - 5.0);
            (x * cos + y * sin).abs() > 0.1 || (y * cos - x * sin - middle).abs() < 0.41
        });
        case.with(&[[1.5, 1.5], [8.5, 8.5]]).lay().unwrap();
    }
}

#[test]
fn a_station_that_cannot_be_used_is_refused_with_the_reason() {
    let places = [
        ([-3.0, 4.0], "is off the map"),
        ([12.0, 7.0], "is on a wall"),
        ([0.2, 4.0], "is too near to a wall"),
        ([22.0, 4.0], "has no way to the rest of the site"),
    ];
    for (position, reason) in places {
        let error = halls(0.6).with(&[[2.0, 2.0], [2.0, 6.0], position]).lay().unwrap_err();
        assert!(
            error.cause().starts_with("station `S2` at") && error.cause().contains(reason),
            "{error}"
        );
        assert!(
            error.to_string().contains("the nearest place that would do for `S2` is"),
            "{error}"
        );
    }
    let error = Case::new([1.0, 9.0], |_| true).lay().unwrap_err();
    assert!(error.cause().contains("no room for a lane"), "{error}");
}

#[test]
fn a_slot_is_only_for_a_vehicle_that_reverses() {
    let mut case = Case::new([12.0, 8.0], |[x, y]| y < 6.0 || (x - 5.0).abs() < 0.4)
        .with(&[[1.5, 1.5], [5.0, 7.3]]);
    assert!(case.lay().unwrap_err().cause().contains("does not reverse"));
    case.vehicles[0].reverse_speed = Some(0.5);
    for facing in [None, Some(FRAC_PI_2), Some(-FRAC_PI_2)] {
        case.stations[1].facing = facing;
        case.lay().unwrap();
    }
}

#[test]
fn stations_by_a_rack_are_reached_with_no_room_to_turn() {
    let mut case = racks().with(&[[1.0, 5.5], [8.0, 4.5], [12.0, 4.37], [16.0, 6.55]]);
    case.stations[3].facing = Some(PI);
    let layout = case.lay().unwrap();
    assert!(
        layout.stations[1..4]
            .iter()
            .all(|station| layout.nodes[station.nodes[0]].turning == Turning::None)
    );
}

#[test]
fn stations_in_a_narrow_aisle_lie_on_one_straight_lane() {
    let layout = halls(1.5)
        .with(&[[2.0, 6.5], [22.0, 1.5], [8.0, 4.0], [12.0, 4.0], [16.0, 4.0]])
        .lay()
        .unwrap();
    for x in [9.0, 11.0, 13.0, 15.0] {
        let lanes = crossings(&layout, x);
        assert!(
            lanes.len() == 2 && lanes.iter().all(|lane| (lane.0 - 4.0).abs() < 1e-9),
            "{lanes:?}"
        );
    }
}

#[test]
fn a_vehicle_at_work_on_open_floor_blocks_no_lane() {
    let places = [[4.0, 3.0], [10.0, 3.0], [16.0, 3.0], [4.0, 9.0], [10.0, 8.0], [16.0, 9.0]];
    let case = Case::new([20.0, 12.0], |_| true).with(&places);
    let layout = case.lay().unwrap();
    assert!(layout.stations.len() >= places.len() + 4 && layout.nodes.len() < 150);
    for edge in &layout.edges {
        let ends = [edge.from, edge.to].map(|node| layout.nodes[node].position);
        for metres in
            (0..(10.0 * layout.length(edge)) as u32).map(|tenths| f64::from(tenths) / 10.0)
        {
            let at = layout.along(edge, metres, false).position;
            assert!(
                places.iter().all(|&place| ends.contains(&place) || distance(at, place) > 0.7),
                "{at:?}"
            );
        }
    }
}

#[test]
fn nothing_runs_against_a_one_way_aisle() {
    for corners in [[[5.0, 4.0], [19.0, 7.0]], [[5.0, 5.0], [19.0, 5.0]]] {
        let mut case = racks();
        case.one_way.push(Aisle { corners, direction: PI });
        let layout = case.lay().unwrap();
        for x in [5.5, 12.0, 18.5] {
            let mut inside = crossings(&layout, x)
                .into_iter()
                .filter(|lane| (4.0..7.0).contains(&lane.0))
                .peekable();
            assert!(inside.peek().is_some() && inside.all(|(_, is_east)| !is_east));
        }
    }
}

#[test]
fn one_way_aisles_that_cannot_be_kept_are_refused() {
    let aisle = |y: f64, direction: f64| Aisle { corners: [[8.0, y], [16.0, y]], direction };
    let faults = [
        (vec![aisle(4.0, 0.0)], "keeps to the one-way aisles"),
        (vec![aisle(7.0, 0.0)], "one-way aisle 1 is on no floor"),
        (vec![aisle(4.0, 0.0), aisle(4.2, PI)], "aisles 1 and 2 run opposite ways"),
    ];
    for (one_way, cause) in faults {
        let error = Case { one_way, ..halls(2.0) }.lay().unwrap_err();
        assert!(error.cause().contains(cause), "{error}");
    }
}

#[test]
fn walls_are_drawn_with_few_points() {
    let layout = racks().lay().unwrap();
    let walls = &layout.levels[0].walls;
    assert!(walls.len() == 3 && walls.iter().all(|wall| wall.len() == 5), "{walls:?}");
    assert!(walls.iter().flatten().any(|&corner| distance(corner, [19.0, 7.0]) < 1e-9));
}
