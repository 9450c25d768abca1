//! A row's fields as words, numbers, lengths and times.

use std::ops::Range;

use gridtick_core::{Error, Result};

use super::Sheet;
use super::heading::{Holds, Unit, key};
use super::moment::{First, Moment};
use super::numbers::{decimal_mark, readings, small_number};
use crate::text::quote;

#[derive(Clone)]
pub(crate) struct Row<'a> {
    pub(super) sheet: &'a Sheet<'a>,
    pub(super) offset: usize,
    pub(super) fields: Range<usize>,
}

impl<'a> Row<'a> {
    /// The field in `column`, unless it is empty.
    pub(crate) fn get(&self, column: impl Into<Option<usize>>) -> Option<&'a str> {
        let at = self.fields.clone().nth(column.into()?)?;
        self.sheet.fields.get(at).filter(|field| !field.is_empty())
    }

    /// What the word in `column` stands for. Each choice has its words, with spaces between.
    pub(crate) fn choice<T: Copy>(
        &self,
        column: Option<usize>,
        choices: &[(&str, T)],
        what: &str,
    ) -> Result<Option<T>> {
        let (Some(field), Some(column)) = (self.get(column), column) else { return Ok(None) };
        let word = key(field);
        let chosen = choices.iter().find(|(words, _)| words.split(' ').any(|other| other == word));
        chosen.map(|&(_, choice)| Some(choice)).ok_or_else(|| self.unexpected(column, what))
    }

    /// A number that must be there, that `is_fit`, and that is too small to have thousands.
    pub(crate) fn small(
        &self,
        column: usize,
        what: &str,
        is_fit: impl Fn(f64) -> bool,
    ) -> Result<f64> {
        let number = self.get(column).and_then(small_number).filter(|&number| is_fit(number));
        number.ok_or_else(|| self.unexpected(column, what))
    }

    pub(crate) fn whole(&self, column: usize) -> Result<i32> {
        let number = self.number(column, self.get(column).unwrap_or_default())?;
        let number = number.filter(|number| number.fract() == 0.0 && number.abs() < 2e9);
        number.map(|number| number as i32).ok_or_else(|| self.unexpected(column, "a whole number"))
    }

    pub(crate) fn metres(&self, column: usize) -> Result<f64> {
        let metres = self.measured(column, Holds::Length).and_then(|(number, unit)| match unit {
            Some(Unit::Metres(scale)) => Some(small_number(number)? * scale),
            _ => small_number(number),
        });
        metres.ok_or_else(|| self.unexpected(column, "metres"))
    }

    /// An angle in radians. With no unit it is degrees, unless the whole column could be radians.
    pub(crate) fn radians(&self, column: usize) -> Result<f64> {
        let (number, unit) = self.measured(column, Holds::Angle).unwrap_or_default();
        let number = small_number(number.trim_end_matches('°'));
        let number = number.ok_or_else(|| self.unexpected(column, "degrees"))?;
        let is_small = |value| small_number(value).is_some_and(|value| value.abs() < 6.3);
        match unit {
            Some(Unit::Radians(scale)) => Ok(number * scale),
            _ if number != 0.0 && self.sheet.values(column).all(is_small) => {
                let cause = format!("{} may be degrees or radians", self.sheet.quoted(column));
                Err(self.error(cause).with_help("put `(deg)` or `(rad)` after the heading"))
            }
            _ => Ok(number.to_radians()),
        }
    }

    /// A length of time in seconds, where a tick has `tick` of them. An empty field is 0.
    pub(super) fn duration(&self, column: usize, tick: f64) -> Result<f64> {
        let Some(field) = self.get(column) else { return Ok(0.0) };
        let is_in_hours = self.sheet.unit(column) == Some(Unit::Seconds(3600.0));
        match self.moment(column, tick)? {
            Some(Moment::Clock(_)) if field.matches(':').count() == 1 && !is_in_hours => {
                let cause =
                    format!("{} may be hours and minutes, or minutes and seconds", quote(field));
                let help = "write H:MM:SS, or put `(mm:ss)` or `(h)` after the heading";
                Err(self.place(Error::new(cause).with_help(help)))
            }
            Some(Moment::Seconds(seconds) | Moment::Clock(seconds)) => Ok(seconds),
            _ => Err(self.unexpected(column, "seconds, from 0,")),
        }
    }

    pub(super) fn moment(&self, column: usize, tick: f64) -> Result<Option<Moment>> {
        let Some(field) = self.get(column) else { return Ok(None) };
        let unit = self.sheet.unit(column);
        let is_in_minutes =
            [Some(Unit::MinutesAndSeconds), Some(Unit::Seconds(60.0))].contains(&unit);
        let is_a_count = matches!(unit, Some(Unit::Seconds(_) | Unit::Ticks));
        match Moment::parse(field) {
            Some(Moment::Clock(clock)) if is_in_minutes && field.matches(':').count() == 1 => {
                return Ok(Some(Moment::Seconds(clock / 60.0)));
            }
            Some(Moment::Date(mut date)) if !is_a_count => {
                if let Some(Unit::Dates(order)) = unit {
                    date.days = First::ALL.map(|_| date.days[order as usize]);
                }
                return Ok(Some(Moment::Date(date)));
            }
            Some(clock @ Moment::Clock(_)) => return Ok(Some(clock)),
            _ => {}
        }
        let (number, unit) = self.measured(column, Holds::Time).unwrap_or_default();
        let number = self.number(column, number)?.filter(|&number| number >= 0.0);
        let what = "seconds from 0, a clock time or a date";
        let number = number.ok_or_else(|| self.unexpected(column, what))?;
        Ok(Some(Moment::Seconds(match unit {
            Some(Unit::Seconds(scale)) => number * scale,
            Some(Unit::Ticks) => number * tick,
            // Unix time in milliseconds. As seconds, it would be thousands of years.
            _ if number >= 1e11 => number / 1000.0,
            _ => number,
        })))
    }

    /// The field's number, and its own unit or else the heading's.
    fn measured(&self, column: usize, holds: Holds) -> Option<(&'a str, Option<Unit>)> {
        let field = self.get(column)?;
        let number = field.trim_end_matches(char::is_alphabetic);
        let unit = match &field[number.len()..] {
            "" => self.sheet.unit(column),
            word => Some(Unit::parse(&key(word), holds)?),
        };
        Some((number.trim_end(), unit))
    }

    /// Refuses `1.000` unless the workbook, the column or the delimiter shows what its point is.
    fn number(&self, column: usize, written: &str) -> Result<Option<f64>> {
        let both = match readings(written) {
            [Some(one), Some(other)] if one.total_cmp(&other).is_ne() => [one, other],
            [one, other] => return Ok(one.or(other)),
        };
        let sheet = self.sheet;
        let shown = sheet.headings[column].mark.get_or_init(|| decimal_mark(sheet.values(column)));
        let is_point = sheet.table.delimiter == b',' && !written.ends_with(".000");
        let mark = if is_point && sheet.table.text.is_worksheet() { Some(0) } else { *shown };
        let mark = mark.or(is_point.then_some(0)).ok_or_else(|| {
            let (least, most) = (both[0].min(both[1]), both[0].max(both[1]));
            let (found, heading) = (quote(written), sheet.quoted(column));
            let error = Error::new(format!("{found} in {heading} may mean {least} or {most}"));
            self.place(error.with_help("write the one that it means, or save the sheet as .xlsx"))
        })?;
        Ok(Some(both[mark]))
    }

    pub(crate) fn unexpected(&self, column: usize, what: &str) -> Error {
        let (found, heading) =
            (self.get(column).map_or("nothing".to_owned(), quote), self.sheet.quoted(column));
        self.error(format!("expected {what} for {heading}, found {found}"))
    }

    pub(crate) fn error(&self, cause: String) -> Error {
        self.place(Error::new(cause))
    }

    /// Gives `error` this row's file and line.
    pub(crate) fn place(&self, error: Error) -> Error {
        self.sheet.table.text.place(self.offset, error)
    }
}
