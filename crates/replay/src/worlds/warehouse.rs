//! A warehouse: its stations and lanes, who carries a load, what is finished, and where robots wait.

use gridtick_audit as audit;
use gridtick_core::grid::{Cell, Plan, Shift, StationKind};
use gridtick_core::{Language, Result};
use rustc_hash::{FxHashMap, FxHashSet};
use serde_json::{Value, json};

use super::robots;
use crate::attempt::Attempt;
use crate::depiction::{Depiction, Wording};
use crate::findings;
use crate::image::{Canvas, Ground, Legend, Look, Painter, Swatch, Trail, colours};
use crate::packed_track::Move;
use crate::record::Record;
use crate::terminal::{Ink, Tile, Tiles};

pub(super) struct Warehouse {
    shift: Shift,
    /// For each robot, the times at which it takes up a load and puts it down, by turns.
    loads: Vec<Vec<u32>>,
    /// The time at which each task is finished, in order.
    finishes: Vec<u32>,
    /// The ticks that robots with a task wait on each cell that is not a station.
    waiting: FxHashMap<Cell, u32>,
}

impl Warehouse {
    pub(super) fn new(shift: Shift) -> Self {
        Self { shift, loads: Vec::new(), finishes: Vec::new(), waiting: FxHashMap::default() }
    }

    fn record_tasks(&mut self, record: &mut Record) {
        let clock = record.clock;
        let time =
            |tick: u64| tick.saturating_sub(clock.base).min(u64::from(clock.last) + 1) as u32;
        let stations: FxHashSet<_> =
            self.shift.stations.iter().map(|station| station.cell).collect();
        let mut trips = vec![Vec::new(); record.paths.len()];
        self.loads = vec![Vec::new(); record.paths.len()];
        for task in &self.shift.tasks {
            let Some(robot) = task.robot else { continue };
            let end = time(task.finished().unwrap_or(u64::MAX));
            trips[robot].extend(task.taken.map(|taken| (time(taken), end)));
            let start = task.done.first().map_or(end, |&tick| time(tick));
            self.loads[robot].extend([start, end].into_iter().filter(|_| start < end));
            let path = &mut record.paths[robot];
            // A robot that finishes a task by waiting after its last move has no step for that.
            match path.index(end).or(path.steps.len().checked_sub(1)).filter(|_| end <= clock.last)
            {
                Some(_) if end == 0 => record.tally += 1,
                Some(index) => path.steps[index].set_gain(),
                None => {}
            }
            self.finishes.extend((clock.first + 1..=clock.last).contains(&end).then_some(end));
        }
        self.finishes.sort_unstable();
        self.loads.iter_mut().for_each(|loads| loads.sort_unstable());
        for (path, mut trips) in record.paths.iter().zip(trips) {
            trips.sort_unstable();
            let mut trips = trips.into_iter().peekable();
            for ((step, cell), time) in path.moves_from(0).zip(path.enter..) {
                while trips.next_if(|&(_, end)| end < time).is_some() {}
                let is_working =
                    time > clock.first && trips.peek().is_some_and(|&(start, _)| start <= time);
                if is_working
                    && !step.changes_cell()
                    && step.turn().is_none()
                    && !stations.contains(&cell)
                {
                    *self.waiting.entry(cell).or_default() += 1;
                }
            }
        }
    }

    fn paint_stations(&self, painter: &mut Painter) {
        for station in &self.shift.stations {
            let (centre, size) =
                (painter.sheet.centre(station.cell), painter.sheet.size().max(4.0));
            let mut frame = painter.figure(centre, gridtick_core::Heading::North, size);
            let corners =
                [[-0.42, -0.42], [-0.42, 0.42], [0.42, 0.42], [0.42, -0.42], [-0.42, -0.42]];
            for side in corners.windows(2) {
                frame.line(side[0], side[1], 0.14, station_colour(station.kind));
            }
        }
    }
}

fn station_colour(kind: StationKind) -> u32 {
    match kind {
        StationKind::Pick => colours::SNAKE,
        StationKind::Drop | StationKind::Any => colours::BACK,
        StationKind::Park | StationKind::Charger => colours::SHELF,
    }
}

impl Depiction for Warehouse {
    fn name(&self) -> &'static str {
        "warehouse"
    }

    fn last_tick(&self, plan: &Plan) -> u64 {
        plan.last_tick().max(self.shift.ticks)
    }

    fn record(&mut self, record: &mut Record, rules: &audit::Options) -> Result<()> {
        self.record_tasks(record);
        findings::record(record, rules)
    }

    fn of_attempt(&self, _: &Plan, _: &Attempt) -> Box<dyn Depiction> {
        Box::new(Self::new(Shift { tasks: Vec::new(), ..self.shift.clone() }))
    }

    fn extras(&self) -> Value {
        let stations = self.shift.stations.iter();
        let stations = stations.map(
            |at| json!({"name": at.name, "kind": at.kind, "row": at.cell.row, "col": at.cell.col}),
        );
        let mut waiting: Vec<_> =
            self.waiting.iter().map(|(cell, ticks)| (cell.row, cell.col, ticks)).collect();
        waiting.sort_unstable();
        json!({
            "stations": stations.collect::<Vec<_>>(),
            "lanes": self.shift.lane_rows(),
            "loads": self.loads,
            "finishes": self.finishes,
            "waiting": waiting,
            "secondsPerTick": self.shift.seconds_per_tick,
        })
    }

    fn wording(&self) -> Wording {
        Wording {
            outcome: "summary.warehouse",
            score: "tally.warehouse",
            crowd: "fleet.calm",
            parked: Some("robot.parked"),
            is_about_risks: false,
        }
    }

    fn phrases(&self, record: &Record, step: Move) -> [Option<&'static str>; 2] {
        let [what, then] = robots::phrases(record, step, |_| "robot.move");
        [what, if step.gains() { Some("warehouse.finish") } else { then }]
    }

    fn ending(&self, _: &Record, _: Language) -> Option<String> {
        None
    }

    fn tile(&self, record: &Record, robot: usize, pose: Move) -> Tile {
        Tile::robot(record, robot, pose)
    }

    fn lay_tiles(&self, _: &Record, _: u32, _: Option<usize>, tiles: &mut Tiles) {
        tiles.extend(
            self.shift.stations.iter().map(|station| (station.cell, Tile::new('+', Ink::Route))),
        );
    }

    fn look(&self) -> Look {
        Look { wall: colours::SHELF, ..Look::new(|colour, _| Trail::Line(colour)) }
    }

    fn paint_moment(&self, painter: &mut Painter, time: u32, phase: f32) {
        self.paint_stations(painter);
        for (robot, loads) in self.loads.iter().enumerate() {
            let is_loaded = loads.partition_point(|&change| change < time + phase as u32) % 2 == 1;
            painter.robot_in(
                robot,
                time,
                phase,
                if is_loaded { colours::NAMED } else { colours::ACCENT },
            );
        }
        painter.findings(time, phase);
    }

    fn paint_still(&self, mut ground: Ground) -> Canvas {
        let mut legend = Legend::default();
        let most = ground.paint_heat(self.waiting.iter().map(|(&cell, &ticks)| (cell, ticks)));
        legend.add(Swatch::Heat, "legend.waiting", &most);
        self.paint_stations(&mut ground.painter());
        for (kind, key) in [(StationKind::Pick, "legend.pick"), (StationKind::Drop, "legend.drop")]
        {
            if self.shift.stations.iter().any(|at| station_colour(at.kind) == station_colour(kind))
            {
                legend.add(Swatch::Ring(station_colour(kind)), key, &"");
            }
        }
        legend.under(ground.canvas)
    }
}
