//! A robot's spans as the rows of a plan file.
//!
//! A row says only how its span ends, since it starts as the one before ended. Where that is not so,
//! as at the start, an `at` row comes first. So a faulty run is still faulty when it is read again.

use std::fmt;

use gridtick_core::layout::{Activity, Layout, Placement, Span, wrap};
use serde::Deserialize;
use serde::de::{Deserializer, Error, SeqAccess, Visitor};

/// Numbers are rounded to one part in this many.
const PARTS: f64 = 1e9;
/// A start that is this near to what the row before implies is not written.
const IMPLIED: f64 = 4.0 / PARTS;
const MOST_NUMBERS: usize = 8;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Word {
    At,
    Drive,
    Reverse,
    Turn,
    Transit,
    Serve,
    Charge,
    Wait,
    Late,
    Broken,
    Idle,
}

impl Word {
    /// Its name, and those of the numbers after it.
    fn form(self) -> (&'static str, &'static str) {
        match self {
            Self::At => ("at", "time, battery, level, x, y, yaw, metres, speed"),
            Self::Drive => ("drive", "end, battery, edge, metres, speed"),
            Self::Reverse => ("reverse", "end, battery, edge, metres, speed"),
            Self::Turn => ("turn", "end, battery, angle"),
            Self::Transit => ("transit", "end, battery, edge"),
            Self::Serve => ("serve", "end, battery, order, stop"),
            Self::Charge => ("charge", "end, battery, station"),
            Self::Wait => ("wait", "end, battery, and perhaps a robot"),
            Self::Late => ("late", "end, battery"),
            Self::Broken => ("broken", "end, battery"),
            Self::Idle => ("idle", "end, battery"),
        }
    }
}

/// A word, and then numbers.
#[derive(Debug, Clone, Copy)]
pub(super) struct Row {
    word: Word,
    count: u8,
    numbers: [f64; MOST_NUMBERS],
}

impl Row {
    fn new(word: Word, given: impl IntoIterator<Item = f64>) -> Self {
        let mut row = Self { word, count: 0, numbers: [0.0; MOST_NUMBERS] };
        for (slot, number) in row.numbers.iter_mut().zip(given) {
            // Adding 0 takes the sign off -0.
            *slot = (number * PARTS).round() / PARTS + 0.0;
            row.count += 1;
        }
        row
    }

    fn numbers(&self) -> &[f64] {
        &self.numbers[..self.count.into()]
    }

    fn of(span: &Span) -> Self {
        let row = |word, rest: &[f64]| {
            Self::new(word, [span.end, span.battery[1]].into_iter().chain(rest.iter().copied()))
        };
        match span.activity {
            Activity::Drive { edge, metres, speeds, is_backwards } => {
                let word = if is_backwards { Word::Reverse } else { Word::Drive };
                row(word, &[edge as f64, metres[1], speeds[1]])
            }
            Activity::Turn { angle } => row(Word::Turn, &[angle]),
            Activity::Transit { edge } => row(Word::Transit, &[edge as f64]),
            Activity::Serve { order, stop } => row(Word::Serve, &[order as f64, stop as f64]),
            Activity::Charge { station } => row(Word::Charge, &[station as f64]),
            Activity::Wait { on } => row(Word::Wait, on.map(|robot| robot as f64).as_slice()),
            Activity::Late => row(Word::Late, &[]),
            Activity::Broken => row(Word::Broken, &[]),
            Activity::Idle => row(Word::Idle, &[]),
        }
    }
}

impl fmt::Display for Row {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "[\"{}\"", self.word.form().0)?;
        self.numbers().iter().try_for_each(|number| write!(f, ",{number}"))?;
        f.write_str("]")
    }
}

impl<'de> Deserialize<'de> for Row {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_seq(RowVisitor)
    }
}

struct RowVisitor;

impl<'de> Visitor<'de> for RowVisitor {
    type Value = Row;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a span: a list of a word, such as \"drive\", and then numbers")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<Row, A::Error> {
        let word: Word = list.next_element()?.ok_or_else(|| Error::invalid_length(0, &self))?;
        let mut row = Row::new(word, []);
        let misfit = || {
            let (name, form) = word.form();
            Error::custom(format!("expected \"{name}\" and then {form}"))
        };
        while let Some(number) = list.next_element()? {
            *row.numbers.get_mut(usize::from(row.count)).ok_or_else(misfit)? = number;
            row.count += 1;
        }
        // Its form is tried here, where the parser still knows the line.
        let fits = Start::of(&row).is_some() || activity(&row, 0.0, 0.0).is_some();
        if fits { Ok(row) } else { Err(misfit()) }
    }
}

fn index(number: f64) -> Option<usize> {
    (number >= 0.0 && number.fract() <= 0.0).then_some(number as usize)
}

/// `metres` and `speed` are those at its start, if it is a drive.
fn activity(row: &Row, metres: f64, speed: f64) -> Option<Activity> {
    Some(match (row.word, row.numbers().get(2..)?) {
        (Word::Drive | Word::Reverse, &[edge, to, last]) => Activity::Drive {
            edge: index(edge)?,
            metres: [metres, to],
            speeds: [speed, last],
            is_backwards: row.word == Word::Reverse,
        },
        (Word::Turn, &[angle]) => Activity::Turn { angle },
        (Word::Transit, &[edge]) => Activity::Transit { edge: index(edge)? },
        (Word::Serve, &[order, stop]) => {
            Activity::Serve { order: index(order)?, stop: index(stop)? }
        }
        (Word::Charge, &[station]) => Activity::Charge { station: index(station)? },
        (Word::Wait, &[robot]) => Activity::Wait { on: Some(index(robot)?) },
        (Word::Wait, []) => Activity::Wait { on: None },
        (Word::Late, []) => Activity::Late,
        (Word::Broken, []) => Activity::Broken,
        (Word::Idle, []) => Activity::Idle,
        _ => return None,
    })
}

/// How the next span starts.
#[derive(Clone, Copy)]
struct Start {
    time: f64,
    battery: f64,
    at: Placement,
    metres: f64,
    speed: f64,
    /// The edge that `metres` is on, once the robot has driven.
    edge: Option<usize>,
    /// Whether an `at` row gave it, so that a drive takes its place and its metres as they are.
    is_given: bool,
}

impl Start {
    fn of(row: &Row) -> Option<Self> {
        let (Word::At, &[time, battery, level, x, y, yaw, metres, speed]) =
            (row.word, row.numbers())
        else {
            return None;
        };
        let at = Placement { level: index(level)?, position: [x, y], yaw };
        Some(Self { time, battery, at, metres, speed, edge: None, is_given: true })
    }

    /// The span that `row` makes from here. `None` if the layout lacks its edge.
    fn span(&self, layout: &Layout, row: &Row) -> Option<Span> {
        let (mut activity, mut from) = (activity(row, self.metres, self.speed)?, self.at);
        match &mut activity {
            Activity::Drive { edge, metres, is_backwards, .. } => {
                let lane = layout.edges.get(*edge)?;
                if !self.is_given {
                    metres[0] = if self.edge == Some(*edge) { self.metres } else { 0.0 };
                    from = layout.along(lane, metres[0], *is_backwards);
                }
            }
            Activity::Transit { edge } if *edge >= layout.edges.len() => return None,
            _ => {}
        }
        let [end, battery, ..] = row.numbers;
        Some(Span { start: self.time, end, from, battery: [self.battery, battery], activity })
    }

    fn after(self, layout: &Layout, span: &Span) -> Self {
        let (edge, metres, speed) = match span.activity {
            Activity::Drive { edge, metres, speeds, .. } => (Some(edge), metres[1], speeds[1]),
            _ => (self.edge, self.metres, 0.0),
        };
        let (time, battery, at) = (span.end, span.battery[1], span.ends_at(layout));
        Self { time, battery, at, metres, speed, edge, is_given: false }
    }
}

/// The numbers of the `at` row that would start `span`.
fn opening(span: &Span) -> [f64; MOST_NUMBERS] {
    let (metres, speed) = match span.activity {
        Activity::Drive { metres, speeds, .. } => (metres[0], speeds[0]),
        _ => (0.0, 0.0),
    };
    let Placement { level, position: [x, y], yaw } = span.from;
    [span.start, span.battery[0], level as f64, x, y, yaw, metres, speed]
}

fn starts_alike(read: &Span, span: &Span) -> bool {
    // A yaw of -π is that of π.
    let yaw = span.from.yaw + wrap(read.from.yaw - span.from.yaw);
    let read = Span { from: Placement { yaw, ..read.from }, ..*read };
    opening(&read).into_iter().zip(opening(span)).all(|(a, b)| (a - b).abs() <= IMPLIED)
}

/// The rows of `spans`. Each is read back as it is made, so that rounding never adds up.
pub(super) fn rows<'a>(layout: &'a Layout, spans: &'a [Span]) -> impl Iterator<Item = Row> + 'a {
    let mut start: Option<Start> = None;
    spans.iter().flat_map(move |span| {
        let row = Row::of(span);
        let read = |start: Option<Start>| Some((start?, start?.span(layout, &row)?));
        let implied = read(start).filter(|(_, read)| starts_alike(read, span));
        let at = implied.is_none().then(|| Row::new(Word::At, opening(span)));
        let made = implied.or_else(|| read(Start::of(&at?)));
        start = made.map(|(start, read)| start.after(layout, &read));
        at.into_iter().chain([row])
    })
}

pub(super) fn read(layout: &Layout, rows: &[Row]) -> Result<Vec<Span>, String> {
    let (mut spans, mut start) = (Vec::with_capacity(rows.len()), None);
    for row in rows {
        if let Some(given) = Start::of(row) {
            start = Some(given);
            continue;
        }
        let from = start.ok_or("its spans must begin with an \"at\"")?;
        let span = from.span(layout, row);
        let span =
            span.ok_or_else(|| format!("{row} is on an edge that the layout does not have"))?;
        start = Some(from.after(layout, &span));
        spans.push(span);
    }
    Ok(spans)
}
