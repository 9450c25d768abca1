//! What a warehouse's tracks do not tell: its stations, and the tasks of one run.

use serde::{Deserialize, Serialize};

use super::{Cell, Floor, Heading};

/// A named cell of a warehouse.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Station {
    /// What orders and reports call it.
    pub name: String,
    /// Where a robot stands to use it.
    pub cell: Cell,
    /// What it is for.
    pub kind: StationKind,
    /// The ticks that a robot stands there, after the tick in which it arrives.
    pub ticks: u32,
}

impl Station {
    /// A station at which a robot need not stand.
    pub fn new(name: impl Into<String>, cell: Cell, kind: StationKind) -> Self {
        Self { name: name.into(), cell, kind, ticks: 0 }
    }

    /// Sets [`ticks`](Self::ticks).
    pub fn with_ticks(self, ticks: u32) -> Self {
        Self { ticks, ..self }
    }
}

/// What a station is for. An order may name a station of any kind.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum StationKind {
    /// Endless orders start here.
    Pick,
    /// Endless orders end here.
    Drop,
    /// Endless orders start and end here.
    Any,
    /// Idle robots wait here.
    Park,
    /// Vehicles charge here. A robot on a grid has no battery, and parks here.
    Charger,
}

impl StationKind {
    /// Whether it is for picks or drops.
    pub fn is_for_work(self) -> bool {
        !matches!(self, Self::Park | Self::Charger)
    }
}

/// One job for one robot: an order on a site, or a task of the League.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Task {
    /// What the owner of its order calls that.
    pub id: Option<String>,
    /// The cells to visit, in order.
    pub errands: Vec<Cell>,
    /// The tick at which it became known.
    pub revealed: u64,
    /// The robot that holds it, or that finished it.
    pub robot: Option<usize>,
    /// The first tick in which that robot held it.
    pub taken: Option<u64>,
    /// The tick at which each errand so far was done.
    pub done: Vec<u64>,
}

impl Task {
    /// A task that nobody holds yet.
    pub fn new(errands: Vec<Cell>, revealed: u64) -> Self {
        Self { id: None, errands, revealed, robot: None, taken: None, done: Vec::new() }
    }

    /// The errands that are still to do.
    pub fn errands_left(&self) -> &[Cell] {
        self.errands.get(self.done.len()..).unwrap_or_default()
    }

    /// Whether its first errand is done, so that it must stay with its robot.
    pub fn is_open(&self) -> bool {
        !self.done.is_empty()
    }

    /// The tick at which its last errand was done.
    pub fn finished(&self) -> Option<u64> {
        self.done.last().copied().filter(|_| self.errands_left().is_empty())
    }
}

/// What kept a run from finishing more, as its report found.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Bottleneck {
    /// Its `kind` in the report, such as `station` or `aisle`.
    pub kind: String,
    /// The report's sentence.
    pub words: String,
    /// The ticks for which each station was in use, if the limit is one of them, or else for which
    /// robots were held up on each cell. The limit has the most. It is empty if the limit is no place.
    pub cells: Vec<(Cell, u32)>,
}

/// One run of a warehouse.
#[derive(Debug, Clone, PartialEq)]
pub struct Shift {
    /// How long it lasted.
    pub ticks: u64,
    /// How long a tick is.
    pub seconds_per_tick: f64,
    /// The site's stations.
    pub stations: Vec<Station>,
    /// Every task that was revealed, in order.
    pub tasks: Vec<Task>,
    /// The moves that the guidance favours over their opposites, in reading order.
    pub lanes: Vec<(Cell, Heading)>,
    /// What held it back, if it has been reported on.
    pub limit: Option<Bottleneck>,
}

impl Shift {
    /// The lanes as text: a hexadecimal digit a cell, with a bit for each heading from north. Zeros
    /// at the end of a row are left out.
    pub fn lane_rows(&self) -> Vec<String> {
        let mut rows: Vec<Vec<u32>> = Vec::new();
        for &(cell, heading) in &self.lanes {
            let (row, col) = (cell.row as usize, cell.col as usize);
            rows.resize(rows.len().max(row + 1), Vec::new());
            let digits = &mut rows[row];
            digits.resize(digits.len().max(col + 1), 0);
            digits[col] |= 1 << heading as u32;
        }
        let text = |row: Vec<u32>| row.into_iter().filter_map(|bits| char::from_digit(bits, 16));
        rows.into_iter().map(|row| text(row).collect()).collect()
    }

    /// What does not fit a plan of `robots` on `floor`, to follow "the plan's" in a message.
    pub fn misfit(&self, floor: &Floor, robots: usize) -> Option<&'static str> {
        let stations = self.stations.iter().map(|station| station.cell);
        if !stations.chain(self.lanes.iter().map(|lane| lane.0)).all(|cell| floor.contains(cell)) {
            return Some("stations or lanes are off its floor");
        }
        if !self.limit.iter().flat_map(|limit| &limit.cells).all(|&(cell, _)| floor.contains(cell))
        {
            return Some("limit is off its floor");
        }
        let fits = |task: &Task| {
            (task.done.len().max(1)..).contains(&task.errands.len())
                && task.robot.map_or(!task.is_open(), |robot| robot < robots)
                && [task.revealed].iter().chain(&task.done).chain([&self.ticks]).is_sorted()
        };
        if !(self.seconds_per_tick.is_finite() && self.seconds_per_tick > 0.0) {
            return Some("tick is not a time above 0");
        }
        (!self.tasks.iter().all(fits)).then_some("tasks do not fit its robots and its ticks")
    }
}
