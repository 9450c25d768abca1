//! Names what keeps a warehouse from finishing more, from the figures of its run.

use std::cmp::Reverse;

use gridtick_core::grid::Cell;
use gridtick_core::message;
use gridtick_core::message::Message;
use gridtick_lifelong::State;
use serde::Serialize;

use super::place::Place;
use super::usage::Usage;
use super::{StationUse, share};

/// A station that is busier than this holds the site back, whatever the robots do.
const FULL_STATION: f64 = 0.9;
/// One that is busier than this does if robots are spare or held up.
const BUSY_STATION: f64 = 0.75;
/// Robots that get no further for more than this share of their work are held back by the floor.
const HELD_UP: f64 = 0.15;
/// A fleet that has work for less than this share of its time is larger than it need be.
const BUSY_FLEET: f64 = 0.85;

/// A plan keeps the waiting on this many cells, which are those with the most.
const KEPT_CELLS: usize = 2000;

/// What keeps a warehouse from finishing more.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
#[non_exhaustive]
pub enum Limit {
    /// There are no more orders to do.
    Orders,
    /// The robots are all at work and move freely.
    Robots,
    /// A station serves as many as it can.
    Station {
        /// What it is called.
        name: String,
        /// As [`StationUse::busy`].
        busy: f64,
    },
    /// Robots hold each other up, most of all here.
    Aisle(Place),
    /// The fleet jammed.
    Jam,
    /// The run was interrupted, or ended before any order was finished.
    Unknown,
}

impl Limit {
    /// The limit of a run in which more orders are waiting than it can catch up on, if `is_behind`.
    pub(super) fn of(
        state: &State,
        usage: &Usage,
        stations: &[StationUse],
        is_behind: bool,
    ) -> Self {
        let robots = state.robots().len() as u64;
        let is_held_up = share(usage.held, usage.busy) > HELD_UP;
        let has_spare = share(usage.busy, state.tick() * robots) < BUSY_FLEET;
        let is_kept_parked = usage.ticks_with_backlog > 0
            && share(usage.busy_with_backlog, usage.ticks_with_backlog * robots) < BUSY_FLEET;
        let least = if has_spare || is_held_up { BUSY_STATION } else { FULL_STATION };
        if usage.jam.is_some() {
            Self::Jam
        } else if state.tasks_finished() == 0 {
            Self::Unknown
        } else if let Some(station) = Self::station(stations, least) {
            station
        } else if has_spare && !is_behind && share(usage.ticks_with_backlog, state.tick()) < 0.5 {
            Self::Orders
        } else if is_held_up || is_kept_parked {
            Self::of_full_site(state, usage, stations)
        } else {
            Self::Robots
        }
    }

    /// The limit of a run that more robots would not help.
    pub(super) fn of_full_site(state: &State, usage: &Usage, stations: &[StationUse]) -> Self {
        let worst = usage.held_at.iter().max_by_key(|&(cell, ticks)| (ticks, cell));
        let aisle = || Some(Self::Aisle(Place::new(state.site(), *worst?.0)));
        Self::station(stations, BUSY_STATION).or_else(aisle).unwrap_or(Self::Robots)
    }

    /// The busiest station, if it is at least this busy.
    fn station(stations: &[StationUse], least: f64) -> Option<Self> {
        let top = stations.iter().max_by(|one, other| one.busy.total_cmp(&other.busy))?;
        (top.busy >= least).then(|| Self::Station { name: top.name.clone(), busy: top.busy })
    }

    /// The ticks from which it was found, by cell, for a heat map that points to it.
    pub(super) fn cells(
        &self,
        state: &State,
        usage: &Usage,
        stations: &[StationUse],
    ) -> Vec<(Cell, u32)> {
        let mut cells: Vec<_> = match self {
            Self::Station { .. } => {
                let all =
                    state.site().stations().iter().filter(|station| station.kind.is_for_work());
                let ticks = |used: &StationUse| (used.busy * state.tick() as f64).round() as u32;
                all.zip(stations).map(|(station, used)| (station.cell, ticks(used))).collect()
            }
            Self::Aisle(_) | Self::Jam => {
                usage.held_at.iter().map(|(&cell, &ticks)| (cell, ticks as u32)).collect()
            }
            Self::Orders | Self::Robots | Self::Unknown => Vec::new(),
        };
        cells.sort_unstable_by_key(|&(cell, ticks)| Reverse((ticks, cell)));
        cells.truncate(KEPT_CELLS);
        cells
    }

    pub(super) fn sentence(&self) -> Message {
        match self {
            Self::Orders => "The limit is the orders: the fleet keeps up with them.".into(),
            Self::Robots => "The limit is the robots: more of them would finish more.".into(),
            Self::Station { name, busy } => {
                let busy = 100.0 * busy;
                message!("The limit is station `{name}`, which is in use {busy:.0}% of the time.")
                    .printable()
            }
            Self::Aisle(place) => {
                message!("The limit is the traffic: robots wait most in the aisle at {place}.")
            }
            Self::Jam => "The fleet jammed.".into(),
            Self::Unknown => "The run ended too soon to show what the limit is.".into(),
        }
    }
}
