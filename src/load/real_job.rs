//! A job on the real floor that is ready to plan, with the rooms that are asked for.

use gridtick_core::budget::Clock;
use gridtick_core::grid::{Floor, Plan};
use gridtick_core::{Error, Result, Search, message};
use gridtick_coverage::real::{self, Rooms};
use gridtick_coverage::tiles::Objective;

use crate::report::{self, RoomList};

/// Unless rooms are asked for, they are looked for in this share of the time, on a map of at most so many pixels.
const ROOMS_SHARE: f64 = 0.2;
const ROOMS_PIXELS: usize = 8_000_000;

#[derive(Debug, Clone)]
pub(super) struct RealJob {
    pub(super) job: real::Job,
    /// The free pixels, keep-outs too, so that those do not change the rooms' numbers.
    pub(super) whole: Floor,
    /// The rooms and their names, if any were asked for or named.
    pub(super) rooms: Option<(Rooms, Vec<Option<String>>)>,
    /// The floor that is left out as a laser's fans, in square metres.
    pub(super) fans_m2: f64,
}

impl RealJob {
    fn find_rooms(&self, clock: &Clock) -> Option<Rooms> {
        let real::Job { frame, starts, likely_starts, .. } = &self.job;
        Rooms::find(
            &self.whole,
            *frame,
            if starts.is_empty() { likely_starts } else { starts },
            clock,
        )
    }

    /// Gives rooms their `names`, and leaves only the `wanted` ones to clean, if there are any.
    pub(super) fn choose(&mut self, names: &[(String, [f64; 2])], wanted: &[String]) -> Result<()> {
        let rooms = self
            .find_rooms(&Clock::default())
            .ok_or_else(|| Error::new("the floor is too large to part into rooms"))?;
        let see = || message!("to see the rooms, plan with no "[room]" and save a "[room_map]);
        let mut named: Vec<Option<String>> = vec![None; rooms.count()];
        for (name, [x, y]) in names {
            let fault = |what: String| {
                Error::new(format!("the point {x},{y} of `{}` {what}", name.escape_debug()))
                    .about(message!([room_names]))
            };
            let number =
                rooms.at([*x, *y]).ok_or_else(|| fault("is in no room".into()).with_help(see()))?;
            if let Some(other) =
                named[number - 1].replace(name.clone()).filter(|other| other != name)
            {
                let error =
                    fault(format!("is in room {number}, as is that of `{}`", other.escape_debug()));
                return Err(error
                    .with_help(message!("leave one out; a "[zone_xy]" cleans a part of a room")));
            }
        }
        // Several rooms may share a name.
        let numbers = |word: &String| {
            let is_meant = |number: &usize| {
                word.parse() == Ok(*number)
                    || named[number - 1]
                        .as_ref()
                        .is_some_and(|name| name.to_lowercase() == word.to_lowercase())
            };
            let numbers: Vec<_> = (1..=rooms.count()).filter(is_meant).collect();
            if numbers.is_empty() {
                let (word, count) = (word.escape_debug(), rooms.count());
                let cause = message!([room]" {word} is no number from 1 to {count}, and no name in the "[room_names]);
                return Err(Error::new(cause).with_help(see()));
            }
            Ok(numbers)
        };
        let visits: Vec<_> = wanted.iter().map(numbers).collect::<Result<_>>()?;
        if !visits.is_empty() {
            let (all, job) = (rooms.floor_of(&visits.concat()), &mut self.job);
            job.zone = Some(all.within(job.zone.as_ref().unwrap_or(&job.pixels)));
            // A team shares its rooms in any order. One that comes twice is refused by the job's check.
            let repeats = (1..visits.len()).any(|visit| visits[..visit].contains(&visits[visit]));
            if job.team() == 1 || repeats {
                job.visits = visits.iter().map(|numbers| rooms.floor_of(numbers)).collect();
            }
        }
        self.rooms = Some((rooms, named));
        self.job.check()
    }

    pub(super) fn plan(
        &self,
        objective: &Objective,
        search: &Search,
    ) -> Result<(Option<Plan>, report::Coverage)> {
        let clock = search.clock();
        let clock = clock.less(clock.left().unwrap_or_default().mul_f64(1.0 - ROOMS_SHARE));
        let unnamed = || {
            Some((
                (self.whole.area() <= ROOMS_PIXELS).then(|| self.find_rooms(&clock))??,
                Vec::new(),
            ))
        };
        let rooms = self.rooms.clone().or_else(unnamed);
        let planned = real::plan(&self.job, objective, search)?;
        let mut report = report::Coverage::on_real_floor(&self.job, planned.as_ref());
        if let Some((real, planned)) = report.real.as_mut().zip(planned.as_ref()) {
            real.fans_m2 = (self.fans_m2 * 100.0).round() / 100.0;
            real.rooms = rooms
                .map(|(rooms, names)| RoomList::new(rooms, &names, &self.job, planned.routes()))
                .unwrap_or_default();
        }
        Ok((planned.map(|planned| planned.plan), report))
    }
}
