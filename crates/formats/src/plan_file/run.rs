//! Version 4 of the plan file, which holds a run of vehicles on a layout.

use std::io::{self, Write};

use gridtick_core::layout::{Closure, Jam, Journey, Layout, OrderLog, Run, Vehicle};
use gridtick_core::{Error, Result, limits};
use serde::{Deserialize, Serialize};
use serde_json::ser::Formatter;

use super::header::{FORMAT, Version, recognises};
use super::lists::write_list;
use super::spans::{self, Row};
use crate::json::{self, at_key};
use crate::{Text, kind};

/// About what each list in the file takes in memory, as a row and then as a span.
const BYTES_A_LIST: f64 = 300.0;

#[derive(Deserialize)]
struct File {
    seconds: f64,
    jam: Option<Jam>,
    layout: Layout,
    vehicles: Vec<Vehicle>,
    #[serde(default)]
    closures: Vec<Closure>,
    #[serde(default)]
    orders: Vec<OrderLog>,
    robots: Vec<Robot>,
}

#[derive(Deserialize)]
#[serde(expecting = "a robot: an object with `name`, `kind` and `spans`")]
struct Robot {
    name: String,
    kind: usize,
    spans: Vec<Row>,
}

/// Whether `text` is a plan file that holds a run of vehicles, for [`read_run`].
pub fn is_run_file(text: &Text) -> bool {
    // Most plan files are on a grid, and this spares them a pass of the parser.
    let has_spans = || memchr::memmem::find(text.as_str().as_bytes(), b"\"vehicles\"").is_some();
    recognises(text) && has_spans() && Version::read(text).is_ok_and(|read| read == Version::Four)
}

/// Reads a run of vehicles from a plan file. Keys that it does not know are ignored.
///
/// # Errors
/// If the text is no such file, its parts do not fit each other, or it is past a limit.
pub fn read_run(text: &Text) -> Result<Run> {
    let hint = |error| if recognises(text) { error } else { kind::hint(text, error) };
    if Version::read(text).map_err(hint)? != Version::Four {
        return Err(text.error("it holds a plan on a grid, and this needs a run of vehicles"));
    }
    let in_file = |error: Error| error.in_file(text.name());
    let lists = memchr::memchr_iter(b'[', text.as_str().as_bytes()).count();
    limits::check_memory(lists as f64 * BYTES_A_LIST, "read it", "record a shorter run")
        .map_err(in_file)?;
    let File { seconds, jam, layout, vehicles, closures, orders, robots } = json::read(text)?;
    layout.check().map_err(in_file)?;
    let journey = |Robot { name, kind, spans }| match spans::read(&layout, &spans) {
        Ok(spans) => Ok(Journey { name, kind, spans }),
        Err(cause) => Err(at_key(text, "spans", format!("robot `{name}`: {cause}"))),
    };
    let robots = robots.into_iter().map(journey).collect::<Result<_>>()?;
    let run = Run { layout, vehicles, robots, orders, closures, seconds, jam };
    run.check().map_err(in_file)?;
    Ok(run)
}

/// Writes `run` as a plan file that stands alone, with its spans to nine decimal places.
///
/// # Errors
/// If `out` fails, or the run's parts do not fit each other.
pub fn write_run(run: &Run, mut out: impl Write) -> io::Result<()> {
    run.check().map_err(io::Error::other)?;
    let (out, Layout { name, levels, nodes, edges, stations, blocks }) = (&mut out, &run.layout);
    write!(out, r#"{{"format": "{FORMAT}", "version": {}, "seconds": "#, Version::Four as u8)?;
    write_value(&run.seconds, out)?;
    write!(out, r#", "jam": "#)?;
    write_value(&run.jam, out)?;
    write_list("vehicles", &run.vehicles, out, write_value)?;
    write!(out, ",\n \"layout\": {{\"name\": ")?;
    write_value(name, out)?;
    write_list("levels", levels, out, write_value)?;
    write_list("nodes", nodes, out, write_value)?;
    write_list("edges", edges, out, write_value)?;
    write_list("stations", stations, out, write_value)?;
    write_list("blocks", blocks, out, write_value)?;
    write!(out, "}}")?;
    write_list("closures", &run.closures, out, write_value)?;
    write_list("orders", &run.orders, out, write_value)?;
    write_list("robots", &run.robots, out, |robot, out| {
        write!(out, r#"{{"name": "#)?;
        write_value(&robot.name, out)?;
        write!(out, r#", "kind": {}, "spans": ["#, robot.kind)?;
        for (index, row) in spans::rows(&run.layout, &robot.spans).enumerate() {
            write!(out, "{}\n{row}", if index == 0 { "" } else { "," })?;
        }
        write!(out, "]}}")
    })?;
    writeln!(out, "}}")
}

fn write_value(value: &impl Serialize, out: &mut impl Write) -> io::Result<()> {
    Ok(value.serialize(&mut serde_json::Serializer::with_formatter(out, Ascii))?)
}

/// Escapes all but ASCII, since a [`Text`] tidies such characters as the brackets in `棚（1）`.
struct Ascii;

impl Formatter for Ascii {
    fn write_string_fragment<W: Write + ?Sized>(
        &mut self,
        out: &mut W,
        part: &str,
    ) -> io::Result<()> {
        part.encode_utf16().try_for_each(|unit| match u8::try_from(unit) {
            Ok(byte) if byte < 0x7f => out.write_all(&[byte]),
            _ => write!(out, "\\u{unit:04x}"),
        })
    }
}
