//! Seeded random floors.

use std::f64::consts::PI;

use gridtick_core::random::Rng;

use super::*;
use crate::clearance::nearest_walls;

/// Rooms at any angle, with doors of any width, furniture and specks, on a frame that is turned too.
fn random_case(rng: &mut Rng) -> Case {
    let mut between = |low: f64, high: f64| low + (high - low) * rng.unit();
    let (size, (sin, cos)) =
        ([between(7.0, 13.0), between(6.0, 10.0)], between(-PI, PI).max(0.0).sin_cos());
    let (wall, door) = (between(-2.0, 2.0), [between(-2.0, 2.0), between(0.3, 0.8)]);
    let things: Vec<_> = (0..8)
        .map(|thing| {
            let most = if thing < 4 { 1.2 } else { 0.06 };
            [between(-6.0, 6.0), between(-5.0, 5.0), between(0.03, most), between(0.03, most)]
        })
        .collect();
    let mut case = Case::new(size, |[x, y]| {
        let (x, y) = (x - size[0] / 2.0, y - size[1] / 2.0);
        let (x, y) = (x * cos + y * sin, y * cos - x * sin);
        ((x - wall).abs() > 0.08 || (y - door[0]).abs() < door[1])
            && things
                .iter()
                .all(|thing| (x - thing[0]).abs() > thing[2] || (y - thing[1]).abs() > thing[3])
    });
    (case.frame.corner, case.frame.yaw) =
        ([between(-30.0, 30.0), between(-30.0, 30.0)], between(-PI, PI).max(0.0));
    let (oblong, round) = (
        Body::Rectangle { length: between(0.4, 1.2), width: between(0.35, 0.7) },
        Body::Disc { radius: between(0.2, 0.4) },
    );
    let bodies = [&[oblong][..], &[oblong], &[round], &[oblong, round]][rng.index(4)].to_vec();
    let reverse_speed = rng.chance(0.3).then_some(0.5);
    case.vehicles = bodies
        .into_iter()
        .map(|body| Vehicle { reverse_speed, ..Vehicle::new(body, 1.2) })
        .collect();
    for number in 0..rng.index(7) {
        let cells =
            [case.pixels.cols(), case.pixels.rows()].map(|side| rng.unit() * f64::from(side));
        let facing = rng.chance(0.3).then(|| rng.unit() * 6.0 - 3.0);
        let kind = [StationKind::Pick, StationKind::Drop, StationKind::Charger][rng.index(3)];
        case.stations.push(Wanted {
            kind,
            facing,
            ..station(&format!("S{number}"), case.frame.in_metres(cells))
        });
    }
    case
}

#[test]
fn the_body_fits_everywhere_and_each_remedy_works() {
    let (mut moved, mut kept) = (0, 0);
    for seed in (0..18).chain([31, 114]) {
        let mut case = random_case(&mut Rng::new(seed));
        if let Err(error) = case.lay() {
            let help = error.help().unwrap().to_string();
            for station in &mut case.stations {
                let Some((_, remedy)) = help.split_once(&format!("`{}` is ", station.name)) else {
                    continue;
                };
                assert!(error.cause().contains(&format!("station `{}`", station.name)));
                let mut numbers = remedy.split(", ").map(|number| number.parse().unwrap());
                station.position = [(); 2].map(|()| numbers.next().unwrap());
                moved += 1;
            }
            case.lay().unwrap_or_else(|again| panic!("seed {seed}: {error}\n{again}"));
        }
        kept += case.stations.len();
    }
    assert!(moved > 5 && kept > moved + 15, "{moved} of {kept} stations were moved");
}

#[test]
fn the_nearest_wall_is_that_of_a_search_of_all_pixels() {
    let mut rng = Rng::new(1);
    for _ in 0..60 {
        let (rows, cols, walls) =
            (rng.between(1, 24) as i32, rng.between(1, 24) as i32, rng.unit().powi(4));
        let pixels = Floor::from_fn(rows as u32, cols as u32, |_| !rng.chance(walls)).unwrap();
        let all = (-1..=rows).flat_map(|row| (-1..=cols).map(move |col| Cell::new(row, col)));
        let blocked: Vec<_> = all.filter(|&cell| !pixels.is_floor(cell)).collect();
        let nearest = nearest_walls(&pixels.free_bits(), cols as usize, rows as usize);
        for (index, steps) in (0..).zip(nearest) {
            let (x, y, [across, down]) =
                (index % (cols + 1), index / (cols + 1), steps.map(i32::from));
            let squared = |x: i32, y: i32| {
                let to = |wall: &Cell| {
                    (x.clamp(wall.col, wall.col + 1) - x).pow(2)
                        + (y.clamp(wall.row, wall.row + 1) - y).pow(2)
                };
                blocked.iter().map(to).min().unwrap()
            };
            assert_eq!(
                (squared(x, y), squared(x + across, y + down)),
                (across * across + down * down, 0)
            );
        }
    }
}
