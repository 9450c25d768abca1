//! Packs a run for the page, which site/site.js and site/journeys.js read back in the same order.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use gridtick_core::layout::{Activity, Body, Span};
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

use super::{RunReplay, Tally, spans};
use crate::page::column::{Column, join};
use crate::words::LANGUAGES;

/// Seconds, metres, radians and batteries are all packed as whole numbers of these parts.
const PARTS: f64 = 1000.0;

fn parts(value: f64) -> i64 {
    (value * PARTS).round() as i64
}

fn short(value: f64) -> f64 {
    (value * PARTS).round() / PARTS
}

fn points(points: &[[f64; 2]]) -> Vec<f64> {
    points.iter().flatten().copied().map(short).collect()
}

impl RunReplay<'_> {
    /// What the page's viewer needs to show the run, as JSON for its `mount` function. It has no `<`,
    /// so it may stand in a script element. The form is private to the viewer of the same version.
    pub fn page_record(&self) -> String {
        let places: FxHashMap<_, _> =
            self.orders().enumerate().map(|(place, (order, _))| (order, place)).collect();
        let mut columns = SpanColumns::default();
        for robot in &self.run.robots {
            columns.add_robot(spans(robot, self.part), &places);
        }
        let SpanColumns { activities, times, batteries, subjects, metres, speeds, stands } =
            columns;
        let header = Column(self.header().to_string().into_bytes());
        let packed = join([header, activities, times, batteries, subjects, metres, speeds, stands]);
        format!(r#"{{"site":"{}"}}"#, BASE64.encode(packed))
    }

    /// The `Header` of site/site.js.
    fn header(&self) -> Value {
        let (run, layout, tally) = (self.run, &self.run.layout, Tally::of(self));
        let levels = layout.levels.iter().zip(&tally.bounds).map(|(level, bounds)| {
            let walls: Vec<_> = level.walls.iter().map(|wall| points(wall)).collect();
            json!({"name": level.name, "walls": walls, "bounds": points(bounds)})
        });
        let nodes = layout.nodes.iter().map(
            |node| json!({"id": node.id, "level": node.level, "position": node.position.map(short)}),
        );
        let edges = layout.edges.iter().enumerate().map(|(index, edge)| {
            json!({
                "id": edge.id, "from": edge.from, "to": edge.to, "via": points(&edge.via),
                "limit": edge.speed_limit.map(short), "isRide": edge.is_ride, "isDoor": edge.seconds > 0.0,
                "isOneWay": tally.is_one_way[index], "passes": tally.passes[index],
            })
        });
        let vehicles = run.vehicles.iter().map(|vehicle| {
            json!({
                "sides": vehicle.body.sides(), "isRound": matches!(vehicle.body, Body::Disc { .. }),
                "margin": vehicle.margin, "hasBattery": vehicle.battery.is_some(),
            })
        });
        let robots = run.robots.iter().map(|robot| {
            json!({"name": robot.name, "kind": robot.kind, "spans": spans(robot, self.part).len()})
        });
        let orders = self.orders().map(|(_, log)| {
            let (order, done) = (&log.order, log.done.iter().copied().map(short));
            json!({
                "id": order.id, "stops": order.stops, "release": short(order.release),
                "due": order.due.map(short), "robot": log.robot, "taken": log.taken.map(short),
                "done": done.collect::<Value>(),
            })
        });
        let marks = (self.options.marks.iter())
            .map(|mark| json!({"level": mark.level, "position": mark.position, "text": mark.text}));
        let findings = self.findings.iter().map(|finding| {
            json!({
                "level": finding.level, "position": finding.position, "text": finding.detail,
                "kind": finding.kind.name(), "time": short(finding.time), "robots": finding.robots,
            })
        });
        json!({
            "title": self.options.title,
            "caption": self.options.caption,
            "summary": LANGUAGES.map(|language| self.summary(language)),
            "first": short(self.part[0]),
            "last": short(self.part[1]),
            "levels": levels.collect::<Value>(),
            "nodes": nodes.collect::<Value>(),
            "edges": edges.collect::<Value>(),
            "stations": layout.stations,
            "blocks": layout.blocks,
            "closures": run.closures,
            "vehicles": vehicles.collect::<Value>(),
            "robots": robots.collect::<Value>(),
            "orders": orders.collect::<Value>(),
            "findings": marks.chain(findings).collect::<Value>(),
            "waiting": tally.waiting,
            "jam": run.jam,
        })
    }
}

/// Each value is packed as its change from the one that it most often equals.
#[derive(Default)]
struct SpanColumns {
    activities: Column,
    times: Column,
    batteries: Column,
    /// An edge, an order and its stop, a station or a robot.
    subjects: Column,
    metres: Column,
    speeds: Column,
    /// Where each span that is no drive starts.
    stands: Column,
}

impl SpanColumns {
    fn add_robot(&mut self, spans: &[Span], orders: &FxHashMap<usize, usize>) {
        let (mut time, mut battery, mut speed, mut reached) = (0, 0, 0, (usize::MAX, 0));
        let chain = |column: &mut Column, last: &mut i64, values: [f64; 2]| {
            for value in values.map(parts) {
                column.signed(value - std::mem::replace(last, value));
            }
        };
        for span in spans {
            chain(&mut self.times, &mut time, [span.start, span.end]);
            chain(&mut self.batteries, &mut battery, span.battery);
            let mut subjects = |numbers: &[usize]| {
                for &number in numbers {
                    self.subjects.number(number as u64);
                }
            };
            // In the order of `ACTIVITIES` in journeys.js.
            let activity = match span.activity {
                Activity::Drive { edge, metres, speeds, is_backwards } => {
                    subjects(&[edge]);
                    reached = (edge, if reached.0 == edge { reached.1 } else { 0 });
                    chain(&mut self.metres, &mut reached.1, metres);
                    chain(&mut self.speeds, &mut speed, speeds);
                    self.activities.number(is_backwards.into());
                    continue;
                }
                Activity::Turn { angle } => {
                    self.stands.signed(parts(angle));
                    2
                }
                Activity::Transit { edge } => {
                    subjects(&[edge]);
                    3
                }
                Activity::Serve { order, stop } => {
                    subjects(&[orders.get(&order).map_or(0, |place| place + 1), stop]);
                    4
                }
                Activity::Charge { station } => {
                    subjects(&[station + 1]);
                    5
                }
                Activity::Wait { on } => {
                    subjects(&[on.map_or(0, |robot| robot + 1)]);
                    6
                }
                Activity::Late => 7,
                Activity::Broken => 8,
                Activity::Idle => 9,
            };
            self.activities.number(activity);
            self.stands.number(span.from.level as u64);
            let [x, y] = span.from.position;
            for value in [x, y, span.from.yaw] {
                self.stands.signed(parts(value));
            }
        }
    }
}
