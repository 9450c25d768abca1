//! What a column's heading says: which column it is, and in what unit.

use super::moment::{First, Moment};
use super::numbers::is_number;

/// Headings that exports often have, and that stand for nothing that gridtick reads.
const BYSTANDERS: &str = "note notes comment comments remark remarks description desc sku item itemid \
    article product qty quantity units line lineno linenumber lineid orderline weight volume customer \
    carrier status zone area aisle colour color index unnamed0 z 비고 메모 설명 수량 품목";

/// What a column holds.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Holds {
    Name,
    Word,
    Number,
    Length,
    Time,
    Angle,
}

impl Holds {
    /// Whether such a column could hold `value`.
    pub(super) fn fits(self, value: &str) -> bool {
        match self {
            Self::Name => true,
            Self::Word => !is_number(value),
            Self::Number | Self::Length | Self::Angle => is_number(value),
            Self::Time => {
                is_number(value.trim_end_matches(char::is_alphabetic).trim_end())
                    || Moment::parse(value).is_some()
            }
        }
    }
}

/// A column that a sheet may have. Names are compared by their [`key`].
pub(crate) struct Column {
    pub(crate) name: &'static str,
    pub(super) holds: Holds,
    /// Its usual other names, with spaces between.
    others: &'static str,
    /// Names that stand for it only where no clearer one does.
    vague: &'static str,
    /// Whether a sheet may have many, each with a number after its name.
    pub(super) repeats: bool,
}

impl Column {
    pub(crate) const fn new(name: &'static str, holds: Holds, others: &'static str) -> Self {
        Self { name, holds, others, vague: "", repeats: false }
    }

    pub(crate) const fn or_else(self, vague: &'static str) -> Self {
        Self { vague, ..self }
    }

    pub(crate) const fn repeated(self) -> Self {
        Self { repeats: true, ..self }
    }

    /// How clearly `name` means this column. 0 is the clearest.
    fn rank(&self, name: &str) -> Option<usize> {
        let name = name.trim_end_matches(|c: char| self.repeats && c.is_ascii_digit());
        let is_among = |names: &str| names.split_whitespace().any(|other| other == name);
        [&key(self.name), self.others, self.vague].into_iter().position(is_among)
    }
}

/// The unit of a column's values, or the way in which they are written.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Unit {
    Metres(f64),
    Seconds(f64),
    Ticks,
    Radians(f64),
    MinutesAndSeconds,
    Dates(First),
    /// A remark that changes nothing, such as `optional`.
    Plain,
}

impl Unit {
    /// `word` is a [`key`].
    pub(super) fn parse(word: &str, holds: Holds) -> Option<Self> {
        let starts = |starts: &[&str]| starts.iter().any(|start| word.starts_with(start));
        Some(match (holds, word) {
            (Holds::Length, "m" | "metre" | "metres" | "meter" | "meters") => Self::Metres(1.0),
            (Holds::Length, "cm") => Self::Metres(0.01),
            (Holds::Length, "mm") => Self::Metres(0.001),
            (Holds::Length, "ft" | "feet") => Self::Metres(0.3048),
            (Holds::Length, "in" | "inch" | "inches") => Self::Metres(0.0254),
            (Holds::Angle, "deg" | "degree" | "degrees") => Self::Radians(1f64.to_radians()),
            (Holds::Angle, "rad" | "radian" | "radians") => Self::Radians(1.0),
            (Holds::Time, "ms" | "milliseconds") => Self::Seconds(0.001),
            (Holds::Time, "s" | "sec" | "secs" | "second" | "seconds" | "초") => {
                Self::Seconds(1.0)
            }
            (Holds::Time, "m" | "min" | "mins" | "minute" | "minutes" | "분") => {
                Self::Seconds(60.0)
            }
            (Holds::Time, "h" | "hr" | "hrs" | "hour" | "hours") => Self::Seconds(3600.0),
            (Holds::Time, "d" | "days") => Self::Seconds(86_400.0),
            (Holds::Time, "tick" | "ticks") => Self::Ticks,
            (Holds::Time, "mmss" | "mss") => Self::MinutesAndSeconds,
            (Holds::Time, _) if starts(&["dayfirst", "ddmm"]) => Self::Dates(First::Day),
            (Holds::Time, _) if starts(&["monthfirst", "mmdd"]) => Self::Dates(First::Month),
            (Holds::Time, _) if starts(&["yearfirst", "yy"]) => Self::Dates(First::Year),
            (Holds::Time, _) if starts(&["hhmm", "hmm", "utc", "local", "iso"]) => Self::Plain,
            (Holds::Number, "cell" | "cells" | "from0" | "0based")
            | (_, "optional" | "required") => Self::Plain,
            _ => return None,
        })
    }
}

/// A heading that was recognised.
#[derive(Clone, Copy)]
pub(super) struct Meaning {
    pub(super) column: &'static Column,
    pub(super) rank: usize,
    pub(super) unit: Option<Unit>,
    /// Whether its brackets hold something that may be a unit, but is none that is known.
    pub(super) has_odd_unit: bool,
}

impl Meaning {
    /// The unit may be in brackets, or be the last word, as in `service_minutes`.
    pub(super) fn of(heading: &str, columns: &'static [Column]) -> Option<Self> {
        let (name, brackets) = heading.split_once(['(', '[']).unwrap_or((heading, ""));
        let (name, brackets) = (name.trim_matches(|c: char| !c.is_alphanumeric()), key(brackets));
        let is_break = |&(_, c): &(usize, char)| !c.is_alphanumeric() || c.is_uppercase();
        let last_word = [
            name.rfind(|c: char| !c.is_alphanumeric()).unwrap_or(0),
            name.char_indices().rfind(is_break).map_or(0, |(at, _)| at),
        ];
        let whole = key(name);
        let by_name = |column: &'static Column| {
            Some((column, column.rank(&whole)?, Unit::parse(&whole, column.holds)))
        };
        let with_unit = |column: &'static Column| {
            last_word.into_iter().find_map(|at| {
                let (stem, unit) =
                    (key(&name[..at]), Unit::parse(&key(&name[at..]), column.holds)?);
                let rank = column.rank(&stem).or_else(|| column.rank(stem.strip_suffix("in")?))?;
                Some((column, rank, Some(unit)))
            })
        };
        let (column, rank, unit) =
            columns.iter().find_map(by_name).or_else(|| columns.iter().find_map(with_unit))?;
        let stated = Unit::parse(&brackets, column.holds);
        let is_measured = !matches!(column.holds, Holds::Name | Holds::Word);
        let has_odd_unit = is_measured && stated.is_none() && !brackets.is_empty();
        let unit = stated.filter(|&stated| stated != Unit::Plain).or(unit);
        Some(Self { column, rank, unit, has_odd_unit })
    }
}

/// Only the letters and digits of a heading, in lower case, so that `Order No.` is `order_no`.
pub(crate) fn key(heading: &str) -> String {
    heading.chars().filter(|c| c.is_alphanumeric()).flat_map(char::to_lowercase).collect()
}

pub(super) fn is_bystander(heading: &str) -> bool {
    let name = key(heading.split(['(', '[']).next().unwrap_or_default());
    BYSTANDERS.split_whitespace().any(|other| other == name)
}

/// How `value`, in a column that is not read, changes what its row means, and what to do about it.
pub(super) fn effect_on_row(heading: &str, value: &str) -> Option<(&'static str, &'static str)> {
    const VOID: &str = "cancelled canceled void voided deleted rejected inactive disabled \
        outofservice outoforder offline 취소";
    let is_among = |words: &str, text: &str| words.split_whitespace().any(|word| word == key(text));
    let is_unit = |holds| Unit::parse(&key(value), holds).is_some_and(|unit| unit != Unit::Plain);
    if key(heading).ends_with("status") || is_among("state 상태", heading) {
        is_among(VOID, value).then_some(("voids this row", "delete such rows"))
    } else if is_among("active enabled", heading) {
        is_among("no n false 0", value).then_some(("voids this row", "delete such rows"))
    } else if is_among("trips moves runs repeat repeats repetitions frequency", heading) {
        (key(value) != "1").then_some(("repeats this row", "give each trip a row of its own"))
    } else if is_among("unit units", heading) && (is_unit(Holds::Time) || is_unit(Holds::Length)) {
        Some(("is a unit", "put the unit after the value or its heading"))
    } else {
        None
    }
}
