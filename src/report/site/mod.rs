//! What `check` says of a site.

mod findings;

use gridtick_core::Message;
use gridtick_core::layout::{Edge, Layout, StationKind};
use gridtick_core::message::counted;
use gridtick_replay::{RunOptions, SiteMark};
use gridtick_roadmap::Roadmap;
use serde::Serialize;

pub use self::findings::{SiteFault, SiteFinding};

/// The summary tells this many findings of each sort.
const TOLD: usize = 5;
/// A drawing marks this many of each sort.
const MARKED: usize = 12;

/// How fit a site is for its vehicles.
#[derive(Debug, Clone, Serialize)]
#[non_exhaustive]
pub struct SiteCheck {
    /// Whether some kind of vehicle can get to each station, and away again.
    pub ok: bool,
    /// The layout's name.
    pub name: String,
    /// Its levels.
    pub levels: usize,
    /// Its nodes that are on an edge.
    pub nodes: usize,
    /// Its edges. A two-way lane is two.
    pub edges: usize,
    /// The length of its lanes, of which a two-way one counts once.
    pub metres: f64,
    /// Its stations of every kind.
    pub stations: usize,
    /// Those that are chargers.
    pub chargers: usize,
    /// Those that are parking places.
    pub parking: usize,
    /// The names of those that no vehicle can use.
    pub out_of_reach: Vec<String>,
    /// How many vehicles it is shown to hold with no jam.
    pub most_robots: usize,
    /// How many vehicles its chargers can keep at work all day. It is `None` if none has a battery.
    pub robots_charged: Option<usize>,
    /// All that was found, the gravest sort first.
    pub findings: Vec<SiteFinding>,
    /// Each value that a file left out, with what was used.
    pub defaults: Vec<Message>,
}

impl SiteCheck {
    pub(crate) fn new(roadmap: &Roadmap, most_robots: usize, defaults: Vec<Message>) -> Self {
        let layout = roadmap.layout();
        let surveys: Vec<_> =
            (0..roadmap.vehicles().len()).map(|own| roadmap.survey(own)).collect();
        let is_lost = |&station: &usize| surveys.iter().all(|own| own.barriers[station].is_some());
        let lost = (0..layout.stations.len()).filter(is_lost);
        let out_of_reach: Vec<_> = lost.map(|own| layout.stations[own].name.clone()).collect();
        let mut is_on_edge = vec![false; layout.nodes.len()];
        layout.edges.iter().flat_map(|own| [own.from, own.to]).for_each(|at| is_on_edge[at] = true);
        let count = |kind| layout.stations.iter().filter(|station| station.kind == kind).count();
        let robots_charged = findings::robots_charged(roadmap, &surveys);
        let short = robots_charged.filter(|&charged| charged < most_robots.max(1));
        Self {
            ok: out_of_reach.is_empty(),
            name: layout.name.clone(),
            levels: layout.levels.len(),
            nodes: is_on_edge.iter().filter(|&&is_on| is_on).count(),
            edges: layout.edges.len(),
            metres: (lane_metres(layout) * 100.0).round() / 100.0,
            stations: layout.stations.len(),
            chargers: count(StationKind::Charger),
            parking: count(StationKind::Park),
            out_of_reach,
            most_robots,
            robots_charged,
            findings: findings::all(roadmap, &surveys, &is_on_edge, short),
            defaults,
        }
    }

    /// The same in words.
    pub fn summary(&self) -> Message {
        let some = |count: usize, noun| counted(count as u64, noun);
        let levels =
            if self.levels > 1 { format!(" on {} levels", self.levels) } else { String::new() };
        let mut lines = vec![
            format!(
                "{}: {}, {} and {:.0} m of lanes{levels}.",
                self.name,
                some(self.nodes, "node"),
                some(self.edges, "edge"),
                self.metres,
            ),
            format!(
                "{}: {} for picks and drops, {} and {}.",
                some(self.stations, "station"),
                self.stations - self.chargers - self.parking,
                some(self.chargers, "charger"),
                some(self.parking, "parking place"),
            ),
            self.verdict(),
        ];
        if let Some(charged) = self.robots_charged.filter(|&own| own >= self.most_robots.max(1)) {
            let vehicles = some(charged, "vehicle");
            lines.push(format!("Its chargers can keep up to {vehicles} at work all day."));
        }
        for sort in self.findings.chunk_by(|one, next| one.kind == next.kind) {
            lines.extend([String::new(), format!("{}:", sort[0].kind.heading())]);
            lines.extend(sort.iter().take(TOLD).map(|finding| format!("  {}", finding.text)));
            lines.extend((sort.len() > TOLD).then(|| format!("  and {} more", sort.len() - TOLD)));
        }
        let mut lines: Vec<_> =
            lines.into_iter().map(|own| Message::from(own).printable()).collect();
        if !self.defaults.is_empty() {
            lines.push("\nDefaults:".into());
            lines.extend(self.defaults.iter().map(|own| Message::from("  ").then(own.clone())));
        }
        Message::lines(lines)
    }

    /// Whether all is in reach, and how many vehicles the site holds.
    fn verdict(&self) -> String {
        let reach = match self.out_of_reach.len() {
            0 if self.stations == 0 => String::new(),
            0 => "Every station is in reach. ".to_owned(),
            1 => "1 station is out of reach. ".to_owned(),
            lost => format!("{lost} stations are out of reach. "),
        };
        format!(
            "{reach}The site holds {} with no jam.",
            counted(self.most_robots as u64, "vehicle")
        )
    }

    /// How to draw `layout`, with the gravest findings of each sort marked.
    pub fn drawing(&self, layout: &Layout) -> RunOptions {
        let mark = |finding: &SiteFinding| {
            let level =
                layout.levels.iter().position(|own| Some(&own.name) == finding.map.as_ref());
            Some(SiteMark { level: level?, position: finding.xy?, text: finding.text.clone() })
        };
        let sorts = self.findings.chunk_by(|one, next| one.kind == next.kind);
        let marks = sorts.flat_map(|sort| sort.iter().take(MARKED)).filter_map(mark).collect();
        RunOptions { caption: Some(self.verdict()), marks, ..RunOptions::default() }
    }
}

fn lane_metres(layout: &Layout) -> f64 {
    let mut seen = rustc_hash::FxHashSet::default();
    let is_new = |edge: &&Edge| {
        let millimetres = (layout.length(edge) * 1000.0).round() as u64;
        seen.insert((edge.from.min(edge.to), edge.from.max(edge.to), millimetres))
    };
    layout.edges.iter().filter(is_new).map(|edge| layout.length(edge)).sum()
}
