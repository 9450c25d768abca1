//! Where a fleet starts, and how many vehicles a site holds.

use std::sync::Arc;

use gridtick_core::layout::{Placement, Vehicle};
use gridtick_core::{Error, Result, limits, message};
use gridtick_roadmap::{PoseId, Roadmap};

use crate::barriers::Barriers;
use crate::clearing::{Board, clear};
use crate::guide::Guide;
use crate::marks::Marks;
use crate::tuning;

/// The most poses that are searched to show that one size of fleet cannot jam. It takes about a second.
const WORK: u64 = 8_000_000;

/// The kind of each of `robots`, and where it starts: on the parking places, and then wherever it is
/// least in the way. A larger fleet begins as a smaller one.
///
/// # Errors
/// If so many do not fit, with the number that do.
pub fn starts(roadmap: &Arc<Roadmap>, robots: usize) -> Result<Vec<(usize, Placement)>> {
    limits::check(robots as u64, limits::VEHICLES, "vehicles")?;
    let mut guide = Guide::new(roadmap.clone());
    let poses = places(roadmap, &mut guide, robots);
    if poses.len() < robots {
        let (fit, most) = (poses.len(), most_robots(roadmap));
        let cause =
            format!("{robots} vehicles do not fit on this site, which has places for {fit}");
        return Err(Error::new(cause)
            .with_help(message!("it holds {most} with no jam, so give fewer "[robots])));
    }
    Ok(poses.into_iter().map(|pose| roadmap.pose(pose)).map(|pose| (pose.kind, pose.at)).collect())
}

fn work_stations(roadmap: &Roadmap, kind: usize) -> Vec<usize> {
    let stations = (0..).zip(&roadmap.layout().stations);
    let stations =
        stations.filter(|&(id, station)| station.kind.is_for_work() && roadmap.reaches(kind, id));
    stations.map(|(id, _)| id).collect()
}

/// The start of each of `robots`, or of as many as fit.
fn places(roadmap: &Roadmap, guide: &mut Guide, robots: usize) -> Vec<PoseId> {
    let by_cost = |kind: usize| {
        let table = work_stations(roadmap, kind).first().map(|&station| guide.table(kind, station));
        let poses =
            (0..).zip(roadmap.poses()).filter(|(_, pose)| pose.kind == kind && pose.is_restful);
        let mut poses: Vec<PoseId> = poses.map(|(id, _)| id).collect();
        // Of the poses on one place, the first faces the way out.
        poses.sort_by_key(|&id| {
            (guide.rest[id as usize], table.as_ref().map(|table| table[id as usize]))
        });
        poses.into_iter()
    };
    let mut candidates: Vec<_> = (0..roadmap.vehicles().len()).map(by_cost).collect();
    let mut taken = Marks::new(roadmap.shapes());
    let place = |kind: usize| {
        let pose = candidates[kind].find(|&pose| !taken.contains(roadmap.pose(pose).room))?;
        taken.extend(roadmap.conflicts(roadmap.pose(pose).room));
        Some(pose)
    };
    Vehicle::deal(roadmap.vehicles(), robots).into_iter().map_while(place).collect()
}

/// How many vehicles the site is shown to hold with no jam: each of so many can get to each station
/// that its kind reaches, however the others rest. A larger fleet may work too.
///
/// For each size that it tries, it finds the moves that take every vehicle to one station, and one
/// vehicle of each kind on to all the others.
pub fn most_robots(roadmap: &Arc<Roadmap>) -> usize {
    let mut guide = Guide::new(roadmap.clone());
    let places = places(roadmap, &mut guide, limits::VEHICLES as usize);
    let (mut works, mut fails) = (places.len().min(1), places.len() + 1);
    while works + 1 < fails {
        let size = usize::midpoint(works, fails).min(4 * works);
        *if can_work(roadmap, &mut guide, &places[..size]) { &mut works } else { &mut fails } =
            size;
    }
    works
}

fn can_work(roadmap: &Roadmap, guide: &mut Guide, places: &[PoseId]) -> bool {
    let (barriers, mut work) = (Barriers::default(), 0);
    (0..roadmap.vehicles().len()).all(|kind| {
        let stations = work_stations(roadmap, kind);
        let robots: Vec<usize> =
            (0..places.len()).filter(|&robot| roadmap.pose(places[robot]).kind == kind).collect();
        let mut visit = |at: &[PoseId], robot: usize, station: usize| {
            let table = guide.table(kind, station);
            let mut board =
                Board::new((roadmap, guide, &barriers), at.to_vec(), vec![false; at.len()]);
            let is_cleared =
                clear(&mut board, robot, Some(&table), tuning::CLEARING[0] * 4).is_ok();
            work += board.work + at.len() as u64;
            (is_cleared && work < WORK).then_some(board.at)
        };
        let (Some(&first), Some(&station)) = (robots.first(), stations.first()) else {
            return true;
        };
        let mut tour = stations.iter().chain([&station]);
        robots.iter().rev().all(|&robot| visit(places, robot, station).is_some())
            && tour.try_fold(places.to_vec(), |at, &station| visit(&at, first, station)).is_some()
    })
}
