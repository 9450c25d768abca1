//! The keys that a warehouse adds to a plan file.

use std::io::{self, Write};

use gridtick_core::Result;
use gridtick_core::grid::{
    Bottleneck, Cell, Heading, Origin, Plan, Shift, Station, StationKind, Task,
};
use serde::Deserialize;
use serde_json::json;

use super::cells::cell;
use super::lists::write_list;
use crate::Text;
use crate::json::{self, at_key};
use crate::number::{Pair, Real, Whole};

#[derive(Deserialize)]
struct Keys {
    ticks: Whole<u64>,
    seconds_per_tick: Real,
    #[serde(default)]
    stations: Vec<StationKeys>,
    #[serde(default)]
    tasks: Vec<TaskKeys>,
    /// A hexadecimal digit for each cell, whose bits from the lowest are north, east, south and west.
    #[serde(default)]
    lanes: Vec<String>,
    limit: Option<LimitKeys>,
}

#[derive(Deserialize)]
#[serde(expecting = "a limit: an object with `kind`, `words` and `cells`")]
struct LimitKeys {
    kind: String,
    words: String,
    cells: Vec<(Pair, Whole<u32>)>,
}

#[derive(Deserialize)]
#[serde(expecting = "a station: an object with `name`, `cell`, `kind` and `ticks`")]
struct StationKeys {
    name: String,
    cell: Pair,
    kind: StationKind,
    ticks: Whole<u32>,
}

#[derive(Deserialize)]
#[serde(expecting = "a task: an object with `errands`, `revealed`, `robot` and `done`")]
struct TaskKeys {
    id: Option<String>,
    errands: Vec<Pair>,
    revealed: Whole<u64>,
    robot: Option<Whole<u32>>,
    taken: Option<Whole<u64>>,
    done: Vec<Whole<u64>>,
}

pub(super) fn read(text: &Text, plan: &Plan) -> Result<Shift> {
    let (keys, origin): (Keys, _) = (json::read(text)?, plan.origin);
    let station = |keys: StationKeys| {
        Station::new(keys.name, cell(origin, keys.cell), keys.kind).with_ticks(keys.ticks.0)
    };
    let task = |keys: TaskKeys| Task {
        id: keys.id,
        errands: keys.errands.into_iter().map(|errand| cell(origin, errand)).collect(),
        revealed: keys.revealed.0,
        robot: keys.robot.map(|robot| (robot.0 as usize).wrapping_sub(origin as usize)),
        taken: keys.taken.map(|tick| tick.0),
        done: keys.done.into_iter().map(|tick| tick.0).collect(),
    };
    let mut lanes = Vec::new();
    for (line, row) in keys.lanes.iter().zip(0..) {
        for (digit, col) in line.chars().zip(0..) {
            let cell = Cell::new(row, col);
            let bits = digit.to_digit(16).filter(|_| plan.floor.contains(cell));
            let cause = "expected a hexadecimal digit for each cell in `lanes`";
            let bits = bits.ok_or_else(|| at_key(text, "lanes", cause))?;
            let headings = Heading::ALL.into_iter().filter(|&way| bits >> way as u32 & 1 == 1);
            lanes.extend(headings.map(|heading| (cell, heading)));
        }
    }
    let shift = Shift {
        ticks: keys.ticks.0,
        seconds_per_tick: keys.seconds_per_tick.0,
        stations: keys.stations.into_iter().map(station).collect(),
        tasks: keys.tasks.into_iter().map(task).collect(),
        lanes,
        limit: keys.limit.map(|LimitKeys { kind, words, cells }| {
            let cells = cells.into_iter().map(|(at, ticks)| (cell(origin, at), ticks.0)).collect();
            Bottleneck { kind, words, cells }
        }),
    };
    match shift.misfit(&plan.floor, plan.tracks.len()) {
        Some(misfit) => Err(at_key(text, "tasks", format!("the plan's {misfit}"))),
        None => Ok(shift),
    }
}

pub(super) fn write<W: Write>(shift: &Shift, origin: Origin, out: &mut W) -> io::Result<()> {
    let (ticks, seconds) = (shift.ticks, json!(shift.seconds_per_tick));
    write!(
        out,
        ",\n \"world\": \"warehouse\", \"ticks\": {ticks}, \"seconds_per_tick\": {seconds}"
    )?;
    write_list("stations", &shift.stations, out, |Station { name, cell, kind, ticks }, out| {
        write!(
            out,
            "{}",
            json!({"name": name, "cell": origin.cell(*cell), "kind": kind, "ticks": ticks})
        )
    })?;
    write_list(
        "tasks",
        &shift.tasks,
        out,
        |Task { id, errands, revealed, robot, taken, done }, out| {
            let errands: Vec<_> = errands.iter().map(|&errand| origin.cell(errand)).collect();
            let robot = robot.map(|robot| origin.robot(robot));
            let mut task = json!({"errands": errands, "revealed": revealed, "robot": robot, "taken": taken, "done": done});
            if let Some(id) = id {
                task["id"] = json!(id);
            }
            write!(out, "{task}")
        },
    )?;
    if let Some(Bottleneck { kind, words, cells }) = &shift.limit {
        let cells: Vec<_> = cells.iter().map(|&(cell, ticks)| (origin.cell(cell), ticks)).collect();
        write!(out, ",\n \"limit\": {}", json!({"kind": kind, "words": words, "cells": cells}))?;
    }
    write_list("lanes", shift.lane_rows(), out, |row, out| write!(out, "\"{row}\""))
}
