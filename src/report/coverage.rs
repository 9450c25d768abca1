//! What came of planning to clean a floor.

use std::time::Duration;

use gridtick_audit::Areas;
use gridtick_core::grid::{Cell, Frame, Origin, Plan, Track};
use gridtick_core::message;
use gridtick_core::message::{Message, counted};
use gridtick_coverage::tiles::{Job, Planned};
use gridtick_formats::metres;
use serde::Serialize;

use super::real_routes::{LISTED_ROBOTS, RealRoutes};

const OUT_OF_TIME: &str = "time-limit";

/// The figures of a coverage plan, or of a job for which there was no time to find one.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Coverage {
    /// Whether there is a plan.
    pub solved: bool,
    /// The size of the team.
    pub robots: usize,
    /// The cells to clean that a robot can reach.
    pub reachable: u64,
    /// The cells to clean that the plan visits.
    pub covered: u64,
    /// The moves of all the robots, not counting waits.
    pub moves: Option<u64>,
    /// The quarter turns of all the robots.
    pub turns: Option<u64>,
    /// The tick of the last move.
    pub makespan: Option<u64>,
    /// No plan has a smaller makespan.
    pub lower_bound: u64,
    /// The cells to clean that no robot can reach.
    pub unreachable: u64,
    /// The cells that the plain rule cleans from the first start, if the job is all of its floor.
    pub rule_cleans: Option<u64>,
    /// The time taken.
    pub seconds: f64,
    /// Each robot's start, if there is a plan.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub starts: Vec<[i64; 2]>,
    /// Why there is no plan: `time-limit`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<&'static str>,
    /// How far all the robots drive, if the map has a scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub metres: Option<f64>,
    /// The area that is covered, if the map has a scale.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub square_metres: Option<f64>,
    /// How many times three or more robots follow each other round a closed loop, if there is a plan.
    pub rings: Option<u64>,
    /// The real floor and what is swept of it, if the map's pixels are known and have a scale.
    #[serde(flatten)]
    pub areas: Option<Areas>,
    /// What a plan on the real floor adds. Its cells are the map's pixels, and a move is the tool's width.
    #[serde(flatten)]
    pub real: Option<RealRoutes>,
    #[serde(skip)]
    pub(super) frame: Option<Frame>,
    /// Each robot's start, and the tick of its last move.
    #[serde(skip)]
    pub(super) routes: Vec<(Cell, u64)>,
    #[serde(skip)]
    pub(super) opening: Option<Opening>,
}

/// A smaller tile that would let the robots into a room that is out of reach.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Opening {
    /// In metres.
    pub(crate) tile: f64,
    /// The room's size, in the job's cells.
    pub(crate) cells: u64,
}

impl Coverage {
    pub(crate) fn new(
        job: &Job,
        frame: Option<Frame>,
        planned: &Planned,
        opening: Option<Opening>,
    ) -> Self {
        let plan = planned.plan.as_ref();
        let tracks: &[Track] = plan.map_or(&[], |plan| &plan.tracks);
        let covered = plan.map_or(0, |_| planned.reachable);
        Self {
            solved: plan.is_some(),
            robots: job.robots(),
            reachable: planned.reachable,
            covered,
            moves: plan.map(|_| planned.moves),
            turns: plan.map(|_| planned.turns),
            makespan: plan.map(Plan::makespan),
            lower_bound: planned.lower_bound,
            unreachable: job.cells() - planned.reachable,
            rule_cleans: None,
            rings: plan.map(|_| planned.rings),
            seconds: 0.0,
            starts: tracks.iter().map(|track| Origin::Zero.cell(track.start())).collect(),
            reason: plan.is_none().then_some(OUT_OF_TIME),
            metres: frame.map(|frame| rounded(planned.moves as f64 * frame.cell_size)),
            square_metres: frame.map(|frame| rounded(covered as f64 * frame.cell_size.powi(2))),
            frame,
            routes: tracks.iter().map(|track| (track.start(), track.cost())).collect(),
            opening,
            areas: None,
            real: None,
        }
    }

    /// A job that has no figures, since the time ran out.
    pub(super) fn unsolved(robots: usize) -> Self {
        Self { robots, reason: Some(OUT_OF_TIME), ..Self::default() }
    }

    /// Sets [`seconds`](Self::seconds), for a caller that counts reading and saving too.
    pub(crate) fn with_time(self, time: Duration) -> Self {
        Self { seconds: rounded(time.as_secs_f64()), ..self }
    }

    /// The map's rooms as an SVG drawing.
    ///
    /// # Errors
    /// If there is no plan on the real floor, or there was no time to find its rooms.
    pub fn room_map(&self) -> gridtick_core::Result<String> {
        self.real.as_ref().and_then(|real| real.rooms.drawing()).ok_or_else(|| {
            gridtick_core::Error::new("found no rooms to draw").with_help(
                message!("plan with a "[tool]", and a longer "[time_limit]" or a "[room]),
            )
        })
    }

    /// Whether there is a plan that passes its audit. One on the real floor may sweep too little.
    pub fn passes(&self) -> bool {
        self.solved && (self.real.is_none() || self.areas.is_some_and(|areas| areas.is_swept()))
    }

    /// The report in words.
    pub fn summary(&self) -> Message {
        let (Some(moves), Some(turns), Some(makespan)) = (self.moves, self.turns, self.makespan)
        else {
            return message!("Found no plan in the time. Give a longer "[time_limit]".");
        };
        if let (Some(real), Some(areas)) = (&self.real, &self.areas) {
            return real.summary(areas, turns, makespan);
        }
        let mut lines = self.routes_in_words(moves, turns, makespan);
        let unit = if self.robots == 1 { "move" } else { "tick" };
        if makespan == self.lower_bound {
            lines.push(message!("No plan has fewer {unit}s."));
        } else if self.lower_bound > 0 {
            let excess = 100.0 * (makespan as f64 / self.lower_bound as f64 - 1.0);
            let least = counted(self.lower_bound, unit);
            lines.push(message!("That is {excess:.1}% over the lower bound of {least}."));
        }
        match self.rings.filter(|_| self.robots > 1) {
            None => {}
            Some(0) => lines.push("The plan has no rings.".into()),
            Some(rings) => lines.push(message!("The plan has " (counted(rings, "ring")) ", where robots that wait for each other would deadlock. " [forbid] " ring avoids them.")),
        }
        if let Some(cleaned) = self.rule_cleans {
            let (cells, share) =
                (self.cells(cleaned), 100.0 * cleaned as f64 / self.reachable as f64);
            lines.push(message!("The plain rule would clean {cells}, which is {share:.1}%."));
        }
        if self.unreachable > 0 {
            lines.push(format!("Out of reach: {}.", self.cells(self.unreachable)).into());
        }
        if let Some(Opening { tile, cells }) = self.opening {
            let (tile, cells) = (metres(tile), self.cells(cells));
            lines.push(message!([tile]" {tile} would open the largest room of that, {cells}, to a robot that narrow."));
        }
        if let Some(areas) = self.areas {
            lines.push(areas.in_words().into());
            lines.extend((!areas.is_swept()).then(
                || message!("To sweep along the walls too, give "[tool]" and "[robot_radius]"."),
            ));
        }
        Message::lines(lines)
    }

    fn routes_in_words(&self, moves: u64, turns: u64, makespan: u64) -> Vec<Message> {
        let (cells, robots) = (self.cells(self.reachable), self.robots);
        let effort = format!(
            "{} and {}",
            self.measure(moves, "move", 1, "m"),
            counted(turns, "quarter turn")
        );
        if let [(start, _)] = self.routes[..] {
            return vec![format!("Cleans {cells} from {} in {effort}.", self.place(start)).into()];
        }
        let ticks = counted(makespan, "tick");
        let mut lines = vec![message!("{robots} robots clean {cells} in {ticks}, with {effort}.")];
        if robots <= LISTED_ROBOTS {
            lines.extend(self.routes.iter().enumerate().map(|(robot, &(start, ticks))| {
                let (start, ticks) = (self.place(start), counted(ticks, "tick"));
                message!("  Robot {robot} starts on {start} and takes {ticks}.")
            }));
        }
        lines
    }

    fn cells(&self, count: u64) -> String {
        self.measure(count, "cell", 2, "m²")
    }

    /// A count of cells or moves, and on a map with a scale what that is in `unit`.
    fn measure(&self, count: u64, noun: &str, power: i32, unit: &str) -> String {
        let scaled = self.frame.map(|frame| count as f64 * frame.cell_size.powi(power));
        counted(count, noun)
            + &scaled.map(|amount| format!(" ({amount:.1} {unit})")).unwrap_or_default()
    }

    fn place(&self, cell: Cell) -> String {
        let position = self.frame.and_then(|frame| Some(frame.settled().ok()?.position(cell)));
        let position = position.map(|[x, y]| format!(" at x {x:.2}, y {y:.2}"));
        Origin::Zero.label(cell) + &position.unwrap_or_default()
    }
}

/// A planning job whose time ran out before its input was read, so that it has no figures.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct Unread {
    /// Always false.
    pub solved: bool,
    /// Always `time-limit`.
    pub reason: &'static str,
    /// The time taken.
    pub seconds: f64,
}

impl Unread {
    /// The report of a job that was given up after `time`.
    pub fn new(time: Duration) -> Self {
        Self { solved: false, reason: OUT_OF_TIME, seconds: rounded(time.as_secs_f64()) }
    }

    /// The report in words.
    pub fn summary(&self) -> Message {
        message!("The time ran out while the input was read. Give a longer "[time_limit]".")
    }
}

pub(super) fn rounded(number: f64) -> f64 {
    (number * 1000.0).round() / 1000.0
}
