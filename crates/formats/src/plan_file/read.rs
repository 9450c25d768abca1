//! Reads a plan file.

use gridtick_core::grid::{AtEnd, Floor, Heading, Origin, Plan, Track};
use gridtick_core::{Result, limits};
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::cells::{cell, read_grid};
use super::header::Version;
use super::{frame, routes, world};
use crate::json::{self, Placed, at_key, place_at_key};
use crate::number::{Pair, Whole};
use crate::{Text, moves};

/// The fewest bytes that a robot and a stop take. A shorter text cannot hold too many of them.
const ROBOT_BYTES: u64 = r#"{"start":[0,0],"moves":""}"#.len() as u64;
const STOP_BYTES: u64 = "[0,0],".len() as u64;

#[derive(Deserialize)]
struct File<'a> {
    origin: Whole<u32>,
    rows: Whole<u32>,
    cols: Whole<u32>,
    at_end: AtEnd,
    #[serde(borrow)]
    robots: Vec<Robot<'a>>,
    #[serde(borrow)]
    floor: Option<Vec<Placed<'a>>>,
    /// Another writer may use these two for something else, so each is tried apart.
    frame: Option<IgnoredAny>,
    world: Option<IgnoredAny>,
}

#[derive(Deserialize)]
struct WithWorld {
    world: String,
}

#[derive(Deserialize)]
#[serde(expecting = "a robot: an object with `start` and `moves`")]
struct Robot<'a> {
    start: Pair,
    enter: Option<Whole<u64>>,
    #[serde(borrow)]
    moves: Placed<'a>,
    stops: Option<Vec<Pair>>,
}

/// Version 1 ignores a robot's `facing`, whatever it holds, so the facings are read apart.
#[derive(Deserialize)]
struct WithFacings {
    robots: Vec<Facing>,
}

#[derive(Deserialize)]
struct Facing {
    facing: Option<Heading>,
}

pub(crate) fn parse(text: &Text) -> Result<Plan> {
    let version = Version::read(text)?;
    if version == Version::Four {
        let cause = "it holds a run of vehicles on a layout, and this needs a plan on a grid";
        return Err(text.error(cause).with_help("such a run can be audited and viewed"));
    }
    check_counts(text)?;
    let file: File = json::read(text)?;
    let origin = match file.origin.0 {
        0 => Origin::Zero,
        1 => Origin::One,
        other => {
            return Err(at_key(
                text,
                "origin",
                format!("expected an origin of 0 or 1, found {other}"),
            ));
        }
    };
    let open =
        Floor::open(file.rows.0, file.cols.0).map_err(|error| place_at_key(text, "rows", error))?;
    let mut plan = Plan::new(open, file.at_end, Vec::with_capacity(file.robots.len()));
    plan.origin = origin;
    let (alphabet, facings) = match version {
        Version::One => (&moves::COMPASS, Vec::new()),
        Version::Two | Version::Three | Version::Four => {
            (&moves::WITH_TURNS, json::read::<WithFacings>(text)?.robots)
        }
    };
    for (index, robot) in file.robots.iter().enumerate() {
        let facing = facings.get(index).and_then(|robot| robot.facing);
        plan.tracks.push(robot.track(origin, facing, alphabet).map_err(|(at, cause)| {
            robot.moves.error(text, at, format!("robot {}: {cause}", origin.robot(index)))
        })?);
    }
    let world = file.world.and_then(|_| json::read::<WithWorld>(text).ok()).map(|keys| keys.world);
    if let Some(world) = &world {
        plan.world = world::read(text, world, &plan)?;
    }
    if let Some(lines) = &file.floor {
        plan.floor = read_grid(text, "floor", lines, &plan.floor)?;
    }
    if file.frame.is_some() {
        plan.frame = frame::read(text, &plan.floor)?;
    }
    if version >= Version::Two && world.as_deref() == Some(routes::WORLD) {
        return routes::read(text, version, plan);
    }
    if file.robots.iter().any(|robot| robot.stops.as_ref().is_some_and(|stops| !stops.is_empty())) {
        let cells = |stops: Vec<_>| stops.into_iter().map(|stop| cell(origin, stop)).collect();
        plan.stops =
            file.robots.into_iter().map(|robot| cells(robot.stops.unwrap_or_default())).collect();
    }
    Ok(plan)
}

/// Counts robots and stops before any is stored: a list of `IgnoredAny` takes no memory.
fn check_counts(text: &Text) -> Result<()> {
    #[derive(Deserialize)]
    struct Robots<T> {
        robots: Vec<T>,
    }
    #[derive(Deserialize)]
    #[serde(expecting = "a robot: an object with `start` and `moves`")]
    struct Stops {
        stops: Option<Vec<IgnoredAny>>,
    }
    let bytes = text.as_str().len() as u64;
    let check = |count: usize, limit, key| {
        limits::check(count as u64, limit, key).map_err(|error| place_at_key(text, key, error))
    };
    if bytes > limits::ROBOTS * ROBOT_BYTES {
        check(json::read::<Robots<IgnoredAny>>(text)?.robots.len(), limits::ROBOTS, "robots")?;
    }
    if bytes > limits::STOPS * STOP_BYTES {
        let robots = json::read::<Robots<Stops>>(text)?.robots;
        check(
            robots.iter().flat_map(|robot| &robot.stops).map(Vec::len).sum(),
            limits::STOPS,
            "stops",
        )?;
    }
    Ok(())
}

impl Robot<'_> {
    fn track(
        &self,
        origin: Origin,
        facing: Option<Heading>,
        alphabet: &moves::Alphabet,
    ) -> Result<Track, (usize, String)> {
        let enter = self.enter.unwrap_or_default().0;
        limits::check(enter, limits::TICK, "as the tick to enter")
            .map_err(|error| (0, error.to_string()))?;
        let mut track = Track::entering(cell(origin, self.start), enter);
        if let Some(facing) = facing {
            track = track.with_facing(facing);
        }
        moves::read(&self.moves.0, alphabet, &mut track)
            .map_err(|(at, cause)| (at, format!("in its moves, {cause}")))?;
        Ok(track)
    }
}
