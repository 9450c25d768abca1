//! The figures of one run.

use gridtick_core::layout::StationKind;
use gridtick_core::message;
use gridtick_core::message::{Message, counted};
use serde::{Deserialize, Serialize};

use crate::service::Service;
use crate::target::Target;
use crate::trends::Trends;
use crate::words::{percent, robots, time};

/// One run of one fleet.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Figures {
    /// The number of robots.
    pub robots: usize,
    /// What became of the orders.
    #[serde(flatten)]
    pub service: Service,
    /// The part of a finished trip in which its robot got no further, in traffic or in line.
    pub mean_held_s: Option<f64>,
    /// The share of the robots' time in which they had an order.
    pub robots_busy: f64,
    /// Where the robots' time went.
    pub time: TimeUse,
    /// How the batteries did, if there are any.
    pub battery: Option<BatteryUse>,
    /// Every station that is not for parking.
    pub stations: Vec<StationUse>,
    /// What seems to keep it from doing more.
    pub limit: Limit,
    /// Whether an order was open and none could make progress. The figures are then of the jam.
    pub jammed: bool,
    /// Who was in that jam, and when.
    pub jam: Option<Jam>,
}

/// Shares of the robots' time, which add up to 1.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize, Deserialize)]
pub struct TimeUse {
    /// Driving, turning, and passing doors and lifts.
    pub driving: f64,
    /// Picking and dropping.
    pub serving: f64,
    /// Waiting behind a robot that is being served or is charging.
    pub queueing: f64,
    /// Any other waiting for a robot.
    pub traffic: f64,
    /// On a charger.
    pub charging: f64,
    /// Late or broken down.
    pub disturbed: f64,
    /// With nothing to do.
    pub idle: f64,
}

/// How the batteries did.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct BatteryUse {
    /// The lowest that any fell, from 0 to 1.
    pub lowest: f64,
    /// Their mean at the end.
    pub at_end: f64,
    /// The visits to a charger.
    pub charges: u64,
}

/// How much a station was used.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct StationUse {
    /// What it is called.
    pub name: String,
    /// What it is for.
    pub kind: StationKind,
    /// The picks, drops or charges that were made there.
    pub served: u64,
    /// The share of the time in which a robot was being served. On a grid, arriving counts too, and so
    /// does the way in and out of a dead end.
    pub busy: f64,
    /// The time that robots waited for one that was being served there, for each visit. A grid has none.
    pub mean_queue_s: Option<f64>,
}

/// What seems to keep a site from doing more, by the figures of one run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Limit {
    /// What sort of thing it is.
    pub kind: LimitKind,
    /// The station's name, or the aisle's place.
    pub name: Option<String>,
    /// The same as a sentence.
    pub words: String,
}

/// What sort of thing a limit is.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum LimitKind {
    /// There are no more orders to do.
    Orders,
    /// The robots are all at work and move freely.
    Robots,
    /// A station serves as many as it can.
    Station,
    /// The chargers are always taken.
    Charger,
    /// Robots hold each other up.
    Aisle,
    /// The fleet jammed.
    Jam,
    /// The run ended too soon to tell.
    #[default]
    Unknown,
}

/// A state in which an order was open, and none could make progress.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
pub struct Jam {
    /// The robots that could not go on.
    pub robots: Vec<usize>,
    /// When the last progress was made.
    pub since_s: f64,
}

/// Why a run ended.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    /// Its time was up, its orders were finished, or it jammed.
    #[default]
    Whole,
    /// More orders were late than the target allows.
    GaveUp,
    /// It was told to stop.
    Interrupted,
}

/// All that a study keeps of one run.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Measured {
    /// Its figures.
    pub figures: Figures,
    /// How they were spread over time and over the site.
    pub trends: Trends,
    /// Why it ended.
    pub ending: Ending,
    /// Its report as a single run, if that has other keys than its figures.
    pub report: Option<serde_json::Value>,
    /// What the limit is if other runs show that it is not the robots, and the same as in its report.
    pub limit_if_full: Option<(Limit, serde_json::Value)>,
}

impl TimeUse {
    /// Each share, with what a report calls it.
    pub(crate) fn parts(&self) -> [(&'static str, f64); 7] {
        [
            ("driving", self.driving),
            ("picking and dropping", self.serving),
            ("in line", self.queueing),
            ("in traffic", self.traffic),
            ("charging", self.charging),
            ("late or broken", self.disturbed),
            ("idle", self.idle),
        ]
    }

    /// From shares in the order of [`parts`](Self::parts).
    pub(crate) fn from_parts(parts: [f64; 7]) -> Self {
        let [driving, serving, queueing, traffic, charging, disturbed, idle] = parts;
        Self { driving, serving, queueing, traffic, charging, disturbed, idle }
    }

    pub(crate) fn sentence(&self) -> String {
        let parts = self.parts().into_iter().filter(|part| part.1 >= 0.0005);
        let parts: Vec<_> = parts.map(|(name, part)| format!("{} {name}", percent(part))).collect();
        format!("The robots' time: {}.", parts.join(", "))
    }
}

impl Limit {
    /// Such as `station pack A`. A name never comes first, so no spreadsheet takes it for a formula.
    pub(crate) fn label(&self) -> String {
        let kind = format!("{:?}", self.kind).to_lowercase();
        self.name.as_ref().map_or_else(|| kind.clone(), |name| format!("{kind} {name}"))
    }
}

impl Figures {
    /// Whether enough of the list was on time, with no jam and no growing backlog.
    pub(crate) fn meets(&self, target: &Target) -> bool {
        let is_met = self.service.orders.as_ref().is_some_and(|book| {
            book.counts.listed - book.counts.on_time <= target.allowance(book.counts.listed)
        });
        is_met && !self.jammed && !self.service.falls_behind
    }

    /// The station for picks or drops that was in use the most.
    pub(crate) fn top_station(&self) -> Option<&StationUse> {
        let stations = self.stations.iter().filter(|station| station.kind.is_for_work());
        stations.max_by(|one, other| one.busy.total_cmp(&other.busy))
    }

    /// The run in words, on several lines.
    pub fn summary(&self) -> Message {
        let Service { tasks_per_hour, tasks_left, .. } = self.service;
        let (robots, took) = (robots(self.robots), time(self.service.simulated_s));
        let finished = counted(self.service.tasks_finished, "order");
        let steady = self.service.steady_per_hour;
        let steady =
            steady.map_or(String::new(), |rate| format!(", and {rate:.0} after the warm-up"));
        let mut lines = vec![message!(
            "{robots} finished {finished} in {took}: {tasks_per_hour:.0} an hour{steady}."
        )];
        if let Some((mean, longest)) = self.service.mean_wait_s.zip(self.service.longest_wait_s) {
            let ([mean, longest], left) = ([mean, longest].map(time), counted(tasks_left, "order"));
            lines.push(message!(
                "Orders waited {mean} for a robot on average, and {longest} at most; {left} unfinished."
            ));
        }
        if let Some((trip, held)) = self.service.mean_trip_s.zip(self.mean_held_s) {
            lines.push(message!(
                "Each trip took {trip:.0} s, with {held:.0} s in traffic or in line."
            ));
        }
        lines.extend(self.service.sentences());
        lines.push(self.time.sentence().into());
        if let Some(battery) = self.battery {
            let (lowest, charges) = (percent(battery.lowest), counted(battery.charges, "visit"));
            lines.push(message!("No battery fell below {lowest}, with {charges} to a charger."));
        }
        lines.push(Message::from(self.limit.words.as_str()).printable());
        Message::lines(lines)
    }
}
