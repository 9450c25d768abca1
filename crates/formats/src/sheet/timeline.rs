//! Puts a sheet's times of release and due times on one line, which starts at the first release.

use gridtick_core::{Error, Result, message};

use super::Sheet;
use super::heading::{Holds, Unit, key};
use super::moment::{Date, Moment};
use super::numbers::small_number;
use crate::Files;
use crate::text::quote;

const DAY: f64 = 86_400.0;
const YEAR: f64 = 366.0 * DAY;

/// The columns that give one time. A sheet may have its date in a column of its own.
#[derive(Clone, Copy)]
pub(crate) struct When {
    pub(crate) date: Option<usize>,
    pub(crate) time: Option<usize>,
}

/// A row's release and its due time, in seconds after the first release.
pub(crate) type Times = (f64, Option<f64>);

struct Timeline<'a> {
    sheet: &'a Sheet<'a>,
    /// The columns that errors name: the release's, and the due time's.
    columns: [usize; 2],
    moments: [Vec<Option<Moment>>; 2],
}

impl Sheet<'_> {
    /// Each row's times, where a tick has `tick` seconds.
    pub(crate) fn times(
        &self,
        when: [When; 2],
        tick: f64,
        files: &mut Files,
    ) -> Result<Vec<Times>> {
        let mut line = Timeline {
            sheet: self,
            columns: when.map(|when| when.time.or(when.date).unwrap_or(0)),
            moments: [self.moments(when[0], tick)?, self.moments(when[1], tick)?],
        };
        line.check_kinds()?;
        line.pass_midnight(files)?;
        if line.first(|moment| !matches!(moment, Moment::Seconds(_)), 0).is_some()
            && let Some(row) = line.moments[0].iter().position(Option::is_none)
        {
            return Err(self
                .row(row)
                .unexpected(line.columns[0], "a release, as the other rows have,"));
        }
        line.settle_dates()
    }

    /// Each row's length of time in seconds, or 0 if it has none.
    pub(crate) fn durations(&self, column: Option<usize>, tick: f64) -> Result<Vec<f64>> {
        let Some(column) = column else { return Ok(vec![0.0; self.rows.len()]) };
        self.check_counts(column, 0.05)?;
        self.rows().map(|row| row.duration(column, tick)).collect()
    }

    /// Refuses a time in ticks, for a site that has none.
    pub(crate) fn check_no_ticks(&self) -> Result<()> {
        let is_in_ticks = |value: &str| key(value).trim_end_matches('s').ends_with("tick");
        for (column, heading) in self.headings.iter().enumerate() {
            let Some(own) = heading.meaning.filter(|_| heading.is_taken) else { continue };
            if own.column.holds == Holds::Time
                && (own.unit == Some(Unit::Ticks) || self.values(column).any(is_in_ticks))
            {
                let cause =
                    format!("{} is in ticks, which vehicles do not have", self.quoted(column));
                return Err(self.error(cause).with_help("give its times in seconds"));
            }
        }
        Ok(())
    }

    fn moments(&self, when: When, tick: f64) -> Result<Vec<Option<Moment>>> {
        [when.date, when.time]
            .into_iter()
            .flatten()
            .try_for_each(|at| self.check_counts(at, 1.0))?;
        let read =
            |row: super::Row| {
                let [date, time] =
                    [when.date, when.time].map(|at| at.map_or(Ok(None), |at| row.moment(at, tick)));
                match (date?, time?) {
                    (Some(Moment::Date(date)), Some(Moment::Clock(clock))) => {
                        Ok(Some(Moment::Date(Date { clock: Some(clock), ..date })))
                    }
                    (Some(Moment::Date(_)), Some(Moment::Seconds(_))) => Err(row
                        .unexpected(when.time.unwrap_or(0), "a clock time, to go with the date,")),
                    (Some(Moment::Seconds(_) | Moment::Clock(_)), Some(_)) => {
                        Err(row.unexpected(when.date.unwrap_or(0), "a date"))
                    }
                    (date, time) => Ok(time.or(date)),
                }
            };
        self.rows().map(read).collect()
    }

    /// Refuses bare numbers that look like clock times or dates which have lost their format.
    /// Seconds that are all `below` some number are more likely parts of a day.
    fn check_counts(&self, column: usize, below: f64) -> Result<()> {
        let numbers = || self.values(column).filter_map(small_number);
        let (least, most) = (numbers().fold(f64::MAX, f64::min), numbers().fold(0.0, f64::max));
        let is_fine =
            |value: &str| value.split_once(['.', ',']).is_some_and(|(_, end)| end.len() > 4);
        let is_days = most > 0.0 && most < below
            || most > 0.0 && most < 7.0 * below && self.values(column).any(is_fine)
            // A spreadsheet counts days from 1900, so these are the years from 2009 to 2064.
            || (40_000.0..60_000.0).contains(&least) && most - least < 366.0;
        let is_clock = |value: &str| {
            value.starts_with('0') && matches!(value.len(), 4 | 6) && value.parse::<u32>().is_ok()
        };
        // Seconds from the start of a run begin near 0, and some end in 60 to 99.
        let could_be_clock = |value: &str| {
            value.parse::<u32>().is_ok_and(|number| {
                let hours_and_minutes = if most > 2400.0 { number / 100 } else { number };
                number % 100 < 60
                    && hours_and_minutes % 100 < 60
                    && (500..2400).contains(&hours_and_minutes)
            })
        };
        let are_clocks =
            below >= 1.0 && numbers().nth(2).is_some() && self.values(column).all(could_be_clock);
        let (heading, own) = (self.quoted(column), &self.headings[column].written);
        let name = self.headings[column].meaning.map_or("", |meaning| meaning.column.name);
        let (other, help) = match self.unit(column) {
            None if is_days => (
                "days, as a spreadsheet keeps its times",
                message!(
                    "save the sheet as .xlsx with these cells as times, or give "[column]" \"{own}={name} (days)\" or \"{own}={name} (s)\""
                ),
            ),
            None if are_clocks || self.values(column).any(is_clock) => (
                "clock times with no colons",
                message!(
                    "write them as HH:MM:SS, or give "[column]" \"{own}={name} (s)\""
                ),
            ),
            _ => return Ok(()),
        };
        let cause = format!("the numbers in {heading} may be seconds, or {other}");
        Err(self.table.error(cause).with_help(help))
    }
}

impl Timeline<'_> {
    /// The first row whose release (`which` is 0) or due time (1) passes `test`.
    fn first(&self, test: impl Fn(Moment) -> bool, which: usize) -> Option<usize> {
        self.moments[which].iter().position(|moment| moment.is_some_and(&test))
    }

    fn error(&self, which: usize, row: usize, cause: &str) -> Error {
        let (row, column) = (self.sheet.row(row), self.columns[which]);
        let (found, heading) =
            (quote(row.get(column).unwrap_or_default()), self.sheet.quoted(column));
        row.error(format!("{found} in {heading} {cause}"))
    }

    /// Refuses times that cannot be compared with the first release.
    fn check_kinds(&self) -> Result<()> {
        let first = self.moments[0].iter().flatten().next().copied();
        let has_counts = self.first(|moment| matches!(moment, Moment::Seconds(_)), 0).is_some();
        for which in [0, 1] {
            let is_odd = |moment| match (first, moment) {
                (Some(Moment::Date(first)), Moment::Date(date)) => {
                    first.zone.is_some() != date.zone.is_some()
                }
                (Some(Moment::Date(first)), Moment::Clock(_)) => which == 0 || first.zone.is_some(),
                (Some(Moment::Date(_)), _) | (_, Moment::Date(_)) | (None, Moment::Clock(_)) => {
                    true
                }
                (Some(Moment::Clock(_)), Moment::Seconds(_)) => !has_counts,
                _ => false,
            };
            if let Some(row) = self.first(is_odd, which) {
                let cause = match first {
                    Some(_) => "is not written as the first release is, so they cannot be compared",
                    None => "cannot be placed, since no order has a release",
                };
                let help = "write every release and due time alike: as seconds, as clock times, or as dates with or without a time zone";
                return Err(self.error(which, row, cause).with_help(help));
            }
        }
        Ok(())
    }

    /// Clock times that are in order but for steps back of over half a day have passed midnight.
    fn pass_midnight(&mut self, files: &mut Files) -> Result<()> {
        let clock = |moment: &Moment| match *moment {
            Moment::Clock(clock) if clock < DAY => Some(clock),
            _ => None,
        };
        let clocks: Option<Vec<_>> = self.moments[0].iter().flatten().map(clock).collect();
        let Some(mut clocks) = clocks.filter(|clocks| clocks.len() > 1) else { return Ok(()) };
        let is_next_day = |before: f64, after: f64| before - after > DAY / 2.0;
        if !clocks.is_sorted()
            && clocks.is_sorted_by(|&one, &next| {
                one <= next && !is_next_day(next, one) || is_next_day(one, next)
            })
        {
            let (mut before, mut days) = (0.0, 0.0);
            for moment in self.moments[0].iter_mut().flatten() {
                let now = clock(moment).unwrap_or(before);
                days += f64::from(is_next_day(before, now));
                (*moment, before) = (Moment::Clock(now + DAY * days), now);
            }
            self.sheet
                .say(files, "the clock times pass midnight, so those after it are of the next day");
            return Ok(());
        }
        clocks.sort_by(f64::total_cmp);
        let lull = clocks.windows(2).map(|pair| pair[1] - pair[0]).fold(0.0, f64::max);
        if lull > DAY / 2.0 && clocks[0] + DAY - clocks[clocks.len() - 1] < DAY / 6.0 {
            let heading = self.sheet.quoted(self.columns[0]);
            let cause =
                format!("the clock times in {heading} may be of one day, or of a night shift");
            return Err(self.sheet.table.error(cause).with_help("write each with its date"));
        }
        Ok(())
    }

    /// Tries each order of day and month that fits every date. They must agree.
    fn settle_dates(&self) -> Result<Vec<Times>> {
        let mut orders = vec![0, 1, 2];
        for (which, moments) in self.moments.iter().enumerate() {
            for (row, moment) in moments.iter().enumerate() {
                let Some(Moment::Date(date)) = moment else { continue };
                orders.retain(|&order| date.days[order].is_some());
                if orders.is_empty() {
                    let cause = "has its day and month in another order than the other dates";
                    return Err(self
                        .error(which, row, cause)
                        .with_help("write dates as 2027-01-31"));
                }
            }
        }
        let times = self.in_order(orders[0]);
        for &order in &orders[1..] {
            let other = self.in_order(order);
            if let Some(row) = times.iter().zip(&other).position(|(one, other)| one != other) {
                let which = usize::from(times[row].0.total_cmp(&other[row].0).is_eq());
                let heading = &self.sheet.headings[self.columns[which]];
                let (own, name) =
                    (&heading.written, heading.meaning.map_or("", |meaning| meaning.column.name));
                return Err(self.error(which, row, "may have its day or its month first").with_help(
                    message!("give "[column]" \"{own}={name} (day first)\", or `month first` or `year first`"),
                ));
            }
        }
        let next = times.iter().map(|times| times.0).filter(|&at| at > 0.0).reduce(f64::min);
        if let Some(row) = times.iter().position(|times| times.0 == 0.0 && next > Some(YEAR)) {
            let error = self.error(0, row, "is over a year before every other release");
            return Err(error.with_help("give the row its true release, or delete it"));
        }
        let is_early = |(row, &(release, due)): (usize, &Times)| {
            matches!(self.moments[1][row], Some(Moment::Seconds(_))) && due < Some(release)
        };
        match times.iter().enumerate().position(is_early) {
            Some(row) => Err(self
                .error(1, row, "is before the order's release")
                .with_help("count due times from the same moment as releases")),
            None => Ok(times),
        }
    }

    fn in_order(&self, order: usize) -> Vec<Times> {
        let day_of = |moment: &Moment| match moment {
            Moment::Date(date) => date.days[order],
            _ => None,
        };
        // Days count from one of the sheet's own, so that every order rounds alike.
        let base = self.moments[0].iter().flatten().find_map(day_of).unwrap_or(0);
        let seconds = |moment: Moment| match moment {
            Moment::Seconds(seconds) | Moment::Clock(seconds) => seconds,
            Moment::Date(date) => {
                let day = DAY * f64::from(day_of(&moment).unwrap_or(base) - base);
                day + date.clock.unwrap_or(0.0) - f64::from(date.zone.unwrap_or(0))
            }
        };
        let [releases, dues] = &self.moments;
        let is_counted = releases.iter().flatten().all(|at| matches!(at, Moment::Seconds(_)));
        let release = |at: &Option<Moment>| at.map(seconds).or(is_counted.then_some(0.0));
        let start = releases.iter().filter_map(release).fold(f64::MAX, f64::min);
        let has_hours = |moment| !matches!(moment, Moment::Date(Date { clock: None, .. }));
        let is_by_the_day = self.first(has_hours, 1).is_none();
        let times = |(at, due): (&Option<Moment>, &Option<Moment>)| {
            let release = release(at).unwrap_or(start);
            let due = due.map(|due| match due {
                // The clock time is on the day of the release, or else on the next.
                Moment::Clock(clock) if clock < DAY => {
                    let due = (release / DAY).floor() * DAY + clock;
                    due + DAY * f64::from(release - due > DAY / 2.0)
                }
                _ => seconds(due) + DAY * f64::from(is_by_the_day),
            });
            (release - start, due.map(|due| due - start))
        };
        releases.iter().zip(dues).map(times).collect()
    }
}
