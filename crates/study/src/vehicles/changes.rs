//! The changes to a layout that a study tries: where each would go, and the layout with it.

use std::collections::BTreeMap;

use gridtick_core::layout::{
    Edge, Layout, SMOOTH_BEND, Station, StationKind, bearing, distance, wrap,
};

use super::{Vehicles, lacks_charger};
use crate::estimate::mean;
use crate::experiment::{Change, Proposal, Remedy};
use crate::figures::Measured;
use crate::size::stations;
use crate::words::{percent, time};

/// A faster station takes this share of its time.
const QUICKER: f64 = 0.75;
/// A remedy is not tried for what takes less than this share of the vehicles' time.
const WORTH_TRYING: f64 = 0.005;
/// The least length of a second way, and the length that is sought, as multiples of its distance from the first.
const WAY: [f64; 2] = [3.0, 8.0];
/// A second way is sought beside so many of the edges that hold robots up the most.
const CANDIDATES: usize = 30;
/// It is tried only beside a stretch that causes this share of the waiting for lanes.
const WORTH_DOUBLING: f64 = 0.05;
/// The points in each of its two bends. They keep it smooth enough to drive without stopping.
const BEND_POINTS: u32 = 24;
/// Chargers that a study adds are in use for about this share of the time.
const CHARGER_USE: f64 = 0.7;

fn proposal(remedy: Remedy, usual: &str, found: Result<(String, Change), &str>) -> Proposal {
    match found {
        Ok((words, change)) => Proposal { remedy, words, change: Ok(Some(change)) },
        Err(reason) => Proposal { remedy, words: usual.to_owned(), change: Err(reason.to_owned()) },
    }
}

fn point([x, y]: [f64; 2]) -> String {
    format!("({}, {})", x.round() + 0.0, y.round() + 0.0)
}

impl Vehicles {
    pub(super) fn changed(&self, change: &Change) -> Layout {
        let mut layout = self.model.layout.clone();
        match change {
            Change::Charger(node) => add_charger(&mut layout, *node),
            Change::FasterStation(station) => layout.stations[*station].seconds *= QUICKER,
            Change::SecondWay(edges) => add_way(&mut layout, edges, self.passing_room()),
        }
        layout
    }

    /// If a battery might not last a run and has no charger, the same with as many chargers as `robots` need,
    /// and a sentence that says so. Those that it has no place for are left out.
    ///
    /// # Errors
    /// As for [`new`](Self::new).
    pub fn with_chargers(self, robots: usize) -> gridtick_core::Result<(Self, Option<String>)> {
        let kinds =
            (0..self.model.vehicles.len()).filter(|&kind| lacks_charger(&self.roadmap, kind));
        let batteries = kinds.filter_map(|kind| self.model.vehicles[kind].battery);
        // A fleet that is too small works on after the day.
        let short = batteries.filter(|it| 3600.0 * it.hours < 2.0 * self.model.day());
        let Some(duty) =
            short.map(|it| it.charge_hours / (it.hours + it.charge_hours)).reduce(f64::max)
        else {
            return Ok((self, None));
        };
        let mut places = self.charger_places();
        places.truncate((robots as f64 * duty / CHARGER_USE).ceil() as usize);
        if places.is_empty() {
            return Ok((self, None));
        }
        let mut model = self.model;
        for &node in &places {
            add_charger(&mut model.layout, node);
        }
        let points: Vec<_> =
            places.iter().map(|&node| point(model.layout.nodes[node].position)).collect();
        let chargers = gridtick_core::message::counted(places.len() as u64, "charger");
        let words = format!(
            "The site has no charger, and a battery may not last a run. So the study has added {chargers}, at {} in metres, and the answer holds only with them.",
            points.join(" and ")
        );
        Ok((Self::new(model)?, Some(words)))
    }

    /// The nodes on which a vehicle could charge in nobody's way: parking places, and then dead ends. Those
    /// that are nearer to the chargers, or with none to the stations, come first.
    fn charger_places(&self) -> Vec<usize> {
        let (layout, roadmap) = (&self.model.layout, &self.roadmap);
        let mut neighbours = vec![Vec::new(); layout.nodes.len()];
        for edge in &layout.edges {
            neighbours[edge.from].push(edge.to);
            neighbours[edge.to].push(edge.from);
        }
        let mut uses = vec![None; layout.nodes.len()];
        for station in &layout.stations {
            for &node in &station.nodes {
                uses[node] =
                    uses[node].filter(|&kind| kind != StationKind::Park).or(Some(station.kind));
            }
        }
        let rests = |kind: usize, node: usize| {
            self.model.vehicles[kind].battery.is_none()
                || roadmap.poses_at(kind, node).iter().any(|&pose| roadmap.pose(pose).is_restful)
        };
        let is_free = |&node: &usize| {
            let is_end = neighbours[node].iter().all(|&other| other == neighbours[node][0]);
            uses[node].map_or(is_end, |kind| kind == StationKind::Park)
                && (0..self.model.vehicles.len()).all(|kind| rests(kind, node))
        };
        let has_charger = uses.contains(&Some(StationKind::Charger));
        let draws = |it: &&Station| {
            if has_charger { it.kind == StationKind::Charger } else { it.kind.is_for_work() }
        };
        let mut places: Vec<_> = (0..layout.nodes.len()).filter(is_free).collect();
        places.sort_by_cached_key(|&node| {
            let far = |it: &Station| {
                distance(layout.nodes[it.nodes[0]].position, layout.nodes[node].position)
            };
            (
                uses[node].is_none(),
                mean(layout.stations.iter().filter(draws).map(far)).map(f64::to_bits),
            )
        });
        places
    }

    pub(super) fn another_charger(&self, runs: &[&Measured]) -> Proposal {
        let found = || {
            if self.model.vehicles.iter().all(|vehicle| vehicle.battery.is_none()) {
                return Err("the vehicles have no battery");
            }
            if runs.iter().all(|run| run.figures.time.charging < WORTH_TRYING) {
                return Err("the robots hardly charge");
            }
            let node = *self
                .charger_places()
                .first()
                .ok_or("no parking place or dead end is free for one")?;
            let place = point(self.model.layout.nodes[node].position);
            Ok((format!("one more charger, at {place}"), Change::Charger(node)))
        };
        proposal(Remedy::Charger, "one more charger", found())
    }

    pub(super) fn faster_station(&self, runs: &[&Measured]) -> Proposal {
        let layout = &self.model.layout;
        let busiest = stations(runs).into_iter().find(|it| it.kind.is_for_work() && it.busy > 0.0);
        let found = busiest.and_then(|it| layout.station_named(&it.name)).map(|at| {
            let Station { name, seconds, .. } = &layout.stations[at];
            let words = format!(
                "a faster station {name}, at {} in place of {}",
                time(QUICKER * seconds),
                time(*seconds)
            );
            (words, Change::FasterStation(at))
        });
        proposal(Remedy::Station, "a faster station", found.ok_or("no station takes any time"))
    }

    pub(super) fn second_way(&self, runs: &[&Measured]) -> Proposal {
        let traffic = mean(runs.iter().map(|run| run.figures.time.traffic)).unwrap_or(0.0);
        if traffic < WORTH_TRYING {
            let reason = format!("traffic takes {} of the robots' time", percent(traffic));
            return proposal(Remedy::Way, "a second way", Err(&reason));
        }
        let (layout, room, mut waits) = (&self.model.layout, self.passing_room(), BTreeMap::new());
        for &(edge, seconds) in runs.iter().flat_map(|run| &run.trends.edge_waits) {
            *waits.entry(edge).or_insert(0.0) += seconds;
        }
        let mut worst: Vec<(usize, f64)> =
            waits.iter().map(|(&edge, &seconds)| (edge, seconds)).collect();
        worst.sort_by(|one, other| other.1.total_cmp(&one.1));
        let waits_for = |edges: &[usize]| {
            let nodes: Vec<_> =
                edges.iter().flat_map(|&it| [layout.edges[it].from, layout.edges[it].to]).collect();
            let is_on_it = |edge: &Edge| nodes.contains(&edge.from) && nodes.contains(&edge.to);
            worst.iter().filter(|it| is_on_it(&layout.edges[it.0])).map(|it| it.1).sum::<f64>()
        };
        let stretches = worst
            .iter()
            .take(CANDIDATES)
            .filter_map(|it| straight_through(layout, it.0, WAY[1] * room));
        let mut stretches: Vec<_> = stretches.map(|edges| (waits_for(&edges), edges)).collect();
        stretches.retain(|it| it.0 >= WORTH_DOUBLING * waits.values().sum::<f64>());
        stretches.sort_by(|one, other| other.0.total_cmp(&one.0));
        let found = stretches.into_iter().find_map(|(_, edges)| {
            let [from, to] = ends(layout, &edges).map(|node| layout.nodes[node].position);
            let words =
                format!("a second way from {} to {}, walls allowing", point(from), point(to));
            let change =
                (distance(from, to) >= WAY[0] * room).then_some(Change::SecondWay(edges))?;
            self.changed(&change).check().is_ok().then_some((words, change))
        });
        proposal(
            Remedy::Way,
            "a second way",
            found.ok_or("no long, straight lane causes much of the waiting"),
        )
    }

    /// How far apart two lanes must be for any vehicle to turn on one while another passes.
    fn passing_room(&self) -> f64 {
        let radii = self.model.vehicles.iter().map(|vehicle| vehicle.outline().turning_radius());
        2.05 * radii.fold(0.0, f64::max)
    }
}

fn unused(is_taken: impl Fn(&str) -> bool, stem: &str) -> String {
    let mut name = stem.to_owned();
    for number in 2.. {
        if !is_taken(&name) {
            break;
        }
        name = format!("{stem} {number}");
    }
    name
}

/// Stations keep their places in the list, since orders name them by those.
fn add_charger(layout: &mut Layout, node: usize) {
    let name = unused(|name| layout.station_named(name).is_some(), "added charger");
    let charger = Station { name, nodes: vec![node], kind: StationKind::Charger, seconds: 0.0 };
    match layout.stations.iter_mut().find(|station| station.nodes.contains(&node)) {
        Some(park) if park.nodes.len() == 1 => *park = charger,
        park => {
            if let Some(park) = park {
                park.nodes.retain(|&other| other != node);
            }
            layout.stations.push(charger);
        }
    }
}

fn ends(layout: &Layout, edges: &[usize]) -> [usize; 2] {
    [layout.edges[edges[0]].from, layout.edges[edges[edges.len() - 1]].to]
}

/// The edges that are in line with `first`, on to the end of its corridor and for at least `length` if there
/// are so many. `None` if it is a curve or a ride.
fn straight_through(layout: &Layout, first: usize, length: f64) -> Option<Vec<usize>> {
    let heading =
        |edge: &Edge| bearing(layout.nodes[edge.from].position, layout.nodes[edge.to].position);
    let own = heading(&layout.edges[first]);
    let is_in_line = |edge: &Edge| {
        !edge.is_ride && edge.via.is_empty() && wrap(heading(edge) - own).abs() < SMOOTH_BEND / 2.0
    };
    let is_corridor =
        |node: usize| layout.edges.iter().filter(|edge| edge.from == node).count() <= 2;
    let mut edges = is_in_line(&layout.edges[first]).then(|| vec![first])?;
    loop {
        let [start, end] = ends(layout, &edges);
        let is_short = distance(layout.nodes[start].position, layout.nodes[end].position) < length;
        let after = layout.edges.iter().position(|edge| edge.from == end && is_in_line(edge));
        let before = layout.edges.iter().position(|edge| edge.to == start && is_in_line(edge));
        match (
            after.filter(|_| is_short || is_corridor(end)),
            before.filter(|_| is_short || is_corridor(start)),
        ) {
            (Some(after), _) => edges.push(after),
            (None, Some(before)) => edges.insert(0, before),
            (None, None) => return Some(edges),
        }
    }
}

/// Lays a lane `room` to the side of `edges`, with their speed limit and their doors' time. It goes both ways
/// if they do, and is on the side that has the fewer nodes in its way.
fn add_way(layout: &mut Layout, edges: &[usize], room: f64) {
    let [from, to] = ends(layout, edges);
    let [start, end] = [from, to].map(|node| layout.nodes[node].position);
    let (length, (sin, cos)) = (distance(start, end), bearing(start, end).sin_cos());
    let in_the_way = |side: f64| {
        let nodes = layout.nodes.iter().filter(|node| node.level == layout.nodes[from].level);
        let offsets = nodes.map(|node| [node.position[0] - start[0], node.position[1] - start[1]]);
        let is_near = |[x, y]: &[f64; 2]| {
            (0.0..=length).contains(&(x * cos + y * sin))
                && (side * (y * cos - x * sin) - room).abs() < 0.9 * room
        };
        offsets.filter(is_near).count()
    };
    let (aside, bend) =
        (if in_the_way(1.0) < in_the_way(-1.0) { room } else { -room }, length / 3.0);
    let bend = bend.min(1.5 * room);
    let shares = (1..=BEND_POINTS).map(|at| f64::from(at) / f64::from(BEND_POINTS));
    let out = shares.map(|share| (share * bend, aside * share * share * (3.0 - 2.0 * share)));
    let back = out.clone().rev().map(|(along, aside)| (length - along, aside));
    let place = |(along, aside): (f64, f64)| {
        [start[0] + along * cos - aside * sin, start[1] + along * sin + aside * cos]
    };
    let via: Vec<_> = out.chain(back).map(place).collect();
    let (all, first) = (|| edges.iter().map(|&edge| &layout.edges[edge]), &layout.edges[edges[0]]);
    let way = Edge {
        speed_limit: all().filter_map(|edge| edge.speed_limit).reduce(f64::min),
        seconds: all().map(|edge| edge.seconds).sum(),
        users: first.users.clone(),
        ..Edge::default()
    };
    let is_two_way = layout.edges.iter().any(|edge| (edge.from, edge.to) == (first.to, first.from));
    let ways = [(from, to, via.clone()), (to, from, via.into_iter().rev().collect())];
    for (from, to, via) in ways.into_iter().take(1 + usize::from(is_two_way)) {
        let id = unused(|id| layout.edges.iter().any(|edge| edge.id == id), "second way");
        layout.edges.push(Edge { id, from, to, via, ..way.clone() });
    }
}
