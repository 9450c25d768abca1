//! One connected floor, made ready for planning, and the search for one path that cleans it.

use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use gridtick_core::budget::Clock;
use gridtick_core::grid::Cell;
use gridtick_core::random::Rng;
use gridtick_core::{Search, Standing, threads};
use web_time::Instant;

use super::docks::Crew;
use super::polyline::{Polyline, Work};
use super::space::{Lattice, Point, Roadmap, Space, outlines};
use super::strokes::{self, Fields, Labels, Stroke};
use super::tour::Tour;
use super::{Dirt, Job, Prices, trim, tuning};

/// The roadmap's grid is this many tools wide.
const ROADMAP_SPACING: f64 = 1.3;
/// The price of dirt is raised by this factor after a round that leaves too much, at most so often.
const RAISE: f64 = 1.7;
const MOST_RAISES: i32 = 6;

pub(super) struct Workspace<'a> {
    pub(super) map: Roadmap<'a>,
    /// Each robot's number, and its dock.
    pub(super) docks: Vec<(usize, Point)>,
    /// Where each of those robots charges and ends, if that is not where it starts.
    pub(super) homes: Vec<Point>,
    /// Where the path starts and ends, if that is given.
    ends: [Option<Point>; 2],
    prices: Prices,
    /// The distance between lanes.
    pitch: f64,
    /// The floor before any cleaning, and after the pieces of the laps.
    dirt: [Dirt; 2],
    pieces: Vec<Stroke>,
    rooms: Labels,
    fields: Fields,
}

/// A path that cleans a workspace.
#[derive(Clone)]
pub(super) struct Draft {
    pub(super) path: Polyline,
    /// The share of the floor that it leaves dirty.
    missed: f64,
    cost: f64,
    /// How often the price of dirt was raised for it.
    raises: i32,
    /// What it took to lay its strokes, and to trim it.
    overheads: [Duration; 2],
}

impl Draft {
    fn excess(&self) -> f64 {
        (self.missed - tuning::MISSED).max(0.0)
    }

    fn beats(&self, other: &Self) -> bool {
        (self.excess(), self.cost) < (other.excess(), other.cost)
    }

    /// How often the next round should raise the price of dirt.
    fn raises_wanted(&self) -> i32 {
        (self.raises + i32::from(self.excess() > 0.0)).min(MOST_RAISES)
    }
}

impl<'a> Workspace<'a> {
    /// Prepares a floor for planning. With `returns`, the path ends on the first dock as well as starting there.
    pub(super) fn new(
        job: &Job,
        (space, lattice): (&'a Space, &Lattice),
        crew: Crew,
        (prices, returns): (Prices, bool),
        search: &Search,
    ) -> Option<Self> {
        let (reach, clock, tool) = ((lattice, &crew.reach), &search.clock(), prices.tool);
        let outlines = outlines(space, lattice, &crew.reach, clock)?;
        let mut before = Dirt::new(space, reach, &outlines, tool, clock)?;
        if job.zone.is_some() || tool / 2.0 > space.radius {
            let wanted = job
                .zone
                .as_ref()
                .map_or_else(|| job.pixels.clone(), |zone| zone.within(&job.pixels));
            before.retain(
                |Point { x, y }| x.min(y) >= 0.0 && wanted.is_floor(Cell::new(y as i32, x as i32)),
                clock,
            )?;
        }
        let laps = strokes::laps(space, &outlines, &before, prices, clock)?;

        let roadmap = || {
            let docks = crew.docks.iter().map(|&(_, dock)| dock).chain(crew.homes.iter().copied());
            let paths = laps.iter().cloned().chain(docks.map(|dock| vec![dock]));
            Roadmap::new(space, reach, paths, ROADMAP_SPACING * tool, clock)
        };
        let layout = || {
            let mut after = before.clone();
            let pieces = strokes::pieces(&laps, &mut after, prices);
            let rooms = strokes::rooms(
                reach,
                &laps,
                [tool, space.radius, job.frame.cell_size.recip()],
                clock,
            )?;
            // The pixels' y runs down, so their angles run the other way.
            let direction =
                job.angle.map(|degrees| Point::at_angle(job.frame.yaw - degrees.to_radians()));
            let fields = strokes::fields(&rooms, &laps, &after, (tool, direction), clock)?;
            Some((after, pieces, rooms, fields))
        };
        let (layout, map) = if search.threads() > 1 {
            threads::both(layout, roadmap)
        } else {
            (layout(), roadmap())
        };
        let ((after, pieces, rooms, fields), dock) = (layout?, crew.docks[0].1);
        let home = crew.homes.first().copied().unwrap_or(dock);
        // A robot with a battery goes home to charge before it carries on.
        let start = if job.promise().range.is_some() { home } else { dock };
        let (ends, pitch) =
            ([Some(start), returns.then_some(home)], tool - job.overlap / job.frame.cell_size);
        Some(Self {
            map: map?,
            docks: crew.docks,
            homes: crew.homes,
            ends,
            prices,
            pitch,
            dirt: [before, after],
            pieces,
            rooms,
            fields,
        })
    }

    /// The area to clean, in square pixels.
    pub(super) fn area(&self) -> f64 {
        self.dirt[0].area()
    }

    /// A quick path, which leaves little enough dirt if there is the time for that.
    pub(super) fn first_draft(&self, seed: u64, clock: &Clock) -> Option<Draft> {
        let mut rng = Rng::new(seed);
        let mut best = self.round((0, tuning::FIRST_EFFORT), None, &mut rng, clock)?;
        while best.raises_wanted() > best.raises {
            match self.round((best.raises_wanted(), tuning::FIRST_EFFORT), None, &mut rng, clock) {
                Some(draft) if draft.beats(&best) => best = draft,
                _ => break,
            }
        }
        Some(best)
    }

    /// The best of `first` and of longer and longer rounds, which each thread makes on its own.
    pub(super) fn improve(&self, first: &Draft, search: &Search, clock: &Clock) -> Draft {
        let (best, time) = (Mutex::new(first.clone()), clock.left());
        let efforts = std::iter::successors(Some(tuning::FIRST_EFFORT), |effort| {
            Some((4 * effort).min(tuning::MOST_EFFORT))
        })
        .skip(1);
        let rounds = search.iterations.unwrap_or(
            efforts.clone().take_while(|&effort| effort < tuning::MOST_EFFORT).count() as u64 + 4,
        );
        threads::each(search.threads(), |thread| {
            let (mut rng, mut last) =
                (Rng::new(search.seed.wrapping_add(1 + thread as u64)), first.clone());
            for (round, mut effort) in (0..rounds).zip(efforts.clone()) {
                // A round that the time hardly allows is better spent on the one before it.
                let overhead = last.overheads[0] + last.overheads[1];
                match clock.left() {
                    Some(left) if left < overhead => break,
                    Some(left) if left < 6 * overhead => effort = tuning::MOST_EFFORT,
                    _ => {}
                }
                let Some(draft) =
                    self.round((last.raises_wanted(), effort), Some(&last), &mut rng, clock)
                else {
                    break;
                };
                let mut best = best.lock().unwrap_or_else(PoisonError::into_inner);
                if draft.beats(&best) {
                    *best = draft.clone();
                }
                let by_clock = time
                    .zip(clock.left())
                    .map_or(0.0, |(time, left)| 1.0 - left.div_duration_f64(time));
                let [cost, lower_bound] = [best.path.length(), self.area() / self.prices.tool]
                    .map(|length| (length / self.prices.tool) as u64);
                search.report(Standing {
                    spent: by_clock.max((round + 1) as f64 / rounds as f64),
                    cost,
                    lower_bound,
                });
                last = draft;
            }
        });
        best.into_inner().unwrap_or_else(PoisonError::into_inner)
    }

    /// Lays lanes, orders the strokes and trims the path. `last` is the round before.
    fn round(
        &self,
        (raises, effort): (i32, u64),
        last: Option<&Draft>,
        rng: &mut Rng,
        clock: &Clock,
    ) -> Option<Draft> {
        let (space, started) = (self.map.space, Instant::now());
        let prices = Prices { dirt: self.prices.dirt * RAISE.powi(raises), ..self.prices };
        let mut dirt = self.dirt[1].clone();
        let lanes = strokes::lanes(
            space,
            &self.fields,
            &mut dirt,
            (prices, self.pitch),
            last.map(|_| &mut *rng),
            clock,
        )?;
        // A wide tool has dirt beyond a thin wall, where a lane may fit and yet be out of reach.
        let lanes = lanes
            .into_iter()
            .filter(|lane| lane.iter().all(|&end| !self.map.access(end).is_empty()));
        let lanes = lanes.map(|lane| Stroke { points: lane.to_vec(), work: Work::Lane });
        let strokes: Vec<_> = self.pieces.iter().cloned().chain(lanes).collect();
        let mut tour = Tour::new(&self.map, &self.rooms, &strokes, self.ends, prices, clock)?;
        let laying = started.elapsed();

        let to_trim = last.map_or(laying, |last| last.overheads[1].mul_f64(1.3));
        tour.improve(
            effort,
            tuning::TEMPERATURE * (prices.tool + prices.turn),
            rng,
            &clock.less(to_trim),
        );
        let started = Instant::now();
        dirt.clone_from(&self.dirt[0]);
        let path = trim::trim(space, &tour.path()?, &mut dirt, prices, clock);
        let cost = path.length() + prices.turn * path.turning() + self.prices.dirt * dirt.area();
        let missed = dirt.area() / self.area().max(f64::MIN_POSITIVE);
        dirt.clone_from(&self.dirt[0]);
        let path = trim::mark_travel(&path, &mut dirt, prices.tool);
        Some(Draft { path, missed, cost, raises, overheads: [laying, started.elapsed()] })
    }
}
