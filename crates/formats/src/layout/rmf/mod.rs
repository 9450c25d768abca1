//! Open-RMF's building, as its traffic editor saves it, and the nav graph that is made from one.
//! Both become [`Floor`]s in metres, which are then read alike.

mod building;
mod globe;
mod graph;
mod nav_graph;

use gridtick_core::{Error, Result};

use super::builder::Builder;
use super::lenient::{Entries, expected, flag, number};
use super::plane::Point;

/// One level.
struct Floor {
    name: String,
    vertices: Vec<Vertex>,
    lanes: Vec<Lane>,
    walls: Vec<Vec<Point>>,
}

struct Vertex {
    position: Point,
    name: String,
    params: Params,
    /// The lift in whose cabin it is.
    lift: Option<String>,
}

struct Lane {
    ends: [usize; 2],
    params: Params,
    is_two_way: bool,
    /// Its graph's number, in a building.
    graph: Option<String>,
    doors: Vec<String>,
}

/// A vertex's or a lane's parameters, as words.
#[derive(Default)]
struct Params(Entries<String>);

impl Params {
    fn word(&self, key: &str) -> Option<&str> {
        self.0.get(key).map(String::as_str).filter(|word| !["", "~", "null"].contains(word))
    }

    fn is(&self, key: &str) -> Result<bool> {
        self.parsed(key, "true or false", flag).map(Option::unwrap_or_default)
    }

    fn number(&self, key: &str) -> Result<Option<f64>> {
        self.parsed(key, "a number", number)
    }

    fn parsed<T>(&self, key: &str, what: &str, parse: fn(&str) -> Option<T>) -> Result<Option<T>> {
        let fault = |word| Error::new(expected(&format!("{what} for `{key}`"), word));
        self.word(key).map(|word| parse(word).ok_or_else(|| fault(word))).transpose()
    }
}

pub(super) fn read(builder: &mut Builder) -> Result<()> {
    let floors = if nav_graph::recognises(builder.text) {
        nav_graph::read(builder)
    } else {
        building::read(builder)
    }?;
    graph::add(builder, floors)
}

/// Says which part of which level `error` is about.
fn about(error: &Error, level: &str, part: &str, index: usize) -> Error {
    let cause = format!("{part} {index} of level {}: {}", crate::text::quote(level), error.cause());
    Error::new(cause).with_kind(error.kind())
}

/// Refuses `ends` unless they are among so many `vertices`.
fn check_ends(ends: [usize; 2], vertices: usize) -> Result<[usize; 2]> {
    match ends.into_iter().find(|&end| end >= vertices) {
        Some(end) => Err(Error::new(format!("there is no vertex {end}"))),
        None => Ok(ends),
    }
}
