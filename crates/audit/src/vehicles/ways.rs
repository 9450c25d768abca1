//! One robot keeps to the layout's graph: its edges, turning rules, doors and lifts.

use gridtick_core::layout::{Activity, Edge, Facing, Layout, Run, Span, Turning, Vehicle};

use super::blocks::Visits;
use super::pieces::Marks;
use super::{Findings, ROUNDING, RunFault, SAME_PLACE, is_on_node};

/// Where a robot is on the graph. Two nodes may share a spot, so its position does not tell.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Place {
    Node(usize),
    /// Between the ends of an edge.
    Edge(usize),
}

struct Way<'a> {
    run: &'a Run,
    robot: usize,
    vehicle: &'a Vehicle,
    findings: &'a mut Findings,
    /// `None` until a robot that starts on a lane has moved.
    place: Option<Place>,
    /// The edge that brought it to its node.
    came_by: Option<&'a Edge>,
    /// The turns that it has made there.
    turns: Vec<f64>,
    /// The edge that it has stood at the start of, and for how long.
    stood: Option<(usize, f64)>,
}

pub(super) fn check(
    run: &Run,
    robot: usize,
    marks: &Marks,
    visits: &mut Visits,
    findings: &mut Findings,
) {
    let (journey, layout) = (&run.robots[robot], &run.layout);
    let mut way = Way {
        run,
        robot,
        vehicle: &run.vehicles[journey.kind],
        findings,
        place: first_place(layout, &journey.spans, marks),
        came_by: None,
        turns: Vec::new(),
        stood: None,
    };
    for span in &journey.spans {
        let stays_on = match span.activity {
            Activity::Drive { edge, metres, is_backwards, .. } => {
                way.drive(span, edge, metres, marks.length(edge), is_backwards)
            }
            Activity::Transit { edge } => way.transit(span, edge),
            Activity::Turn { angle } => way.turn(span, angle),
            _ => way.place,
        };
        visits.add(robot, stays_on, [span.start, span.end]);
        visits.add(robot, way.place, [span.end; 2]);
    }
}

/// Its first motion says where it stood. If it has none, its position must do.
fn first_place(layout: &Layout, spans: &[Span], marks: &Marks) -> Option<Place> {
    let moved = spans.iter().find_map(|span| match span.activity {
        Activity::Drive { edge, metres, .. } => {
            Some(place_on(layout, edge, metres[0], marks.length(edge)))
        }
        Activity::Transit { edge } => Some(Place::Node(layout.edges[edge].from)),
        _ => None,
    });
    let node = || (0..layout.nodes.len()).find(|&node| is_on_node(layout, node, spans[0].from));
    moved.or_else(|| node().map(Place::Node))
}

fn place_on(layout: &Layout, edge: usize, metres: f64, length: f64) -> Place {
    if metres <= ROUNDING {
        Place::Node(layout.edges[edge].from)
    } else if metres >= length - ROUNDING {
        Place::Node(layout.edges[edge].to)
    } else {
        Place::Edge(edge)
    }
}

/// Each of these moves the robot on, and returns where it is while the span lasts.
impl<'a> Way<'a> {
    fn add(&mut self, kind: RunFault, span: &Span, detail: String) {
        self.findings.add(kind, &[self.robot], (span.start, span.from), detail);
    }

    fn drive(
        &mut self,
        span: &Span,
        index: usize,
        metres: [f64; 2],
        length: f64,
        is_backwards: bool,
    ) -> Option<Place> {
        let layout = &self.run.layout;
        let edge = &layout.edges[index];
        let [from, to] = metres.map(|metres| place_on(layout, index, metres, length));
        // On a two-way lane, a robot that goes back changes to the other edge.
        let is_on_twin = matches!((self.place, from), (Some(Place::Edge(other)), Place::Edge(_))
            if (layout.edges[other].from, layout.edges[other].to) == (edge.to, edge.from));
        let fault = if edge.is_ride {
            Some("which is a ride")
        } else if metres[1] > length + SAME_PLACE {
            Some("past its end")
        } else if self.place != Some(from) && !is_on_twin {
            Some("which does not lead on from where it is")
        } else if layout.top_speed(edge, self.vehicle, is_backwards).is_none() {
            Some(why_barred(edge, self.vehicle, is_backwards))
        } else {
            None
        };
        if let Some(fault) = fault {
            self.add(RunFault::Lane, span, format!("it drives on `{}`, {fault}", edge.id));
        }
        let has_left = metres[1] > ROUNDING;
        if metres[0] <= ROUNDING && has_left {
            self.enter(span, index);
        }
        if has_left {
            self.arrive(to, edge);
        }
        if metres[1] > metres[0] && has_left { Some(Place::Edge(index)) } else { self.place }
    }

    fn transit(&mut self, span: &Span, index: usize) -> Option<Place> {
        let layout = &self.run.layout;
        let (edge, here) = (&layout.edges[index], self.place);
        let may_use = |back| layout.top_speed(edge, self.vehicle, back).is_some();
        if here != Some(Place::Node(edge.from)) || !is_on_node(layout, edge.from, span.from) {
            self.add(RunFault::Lane, span, format!("it is not at the start of `{}`", edge.id));
        } else if !may_use(false) && !may_use(true) {
            self.add(RunFault::Lane, span, format!("`{}` is not for its kind", edge.id));
        }
        let before = self.stood.filter(|&(at, _)| at == index).map_or(0.0, |(_, stood)| stood);
        self.stood = Some((index, before + span.end - span.start));
        if !edge.is_ride {
            return here;
        }
        let is_cut = span.end >= self.run.seconds - ROUNDING;
        if !is_cut {
            self.enter(span, index);
            self.arrive(Place::Node(edge.to), edge);
        }
        Some(Place::Edge(index))
    }

    fn turn(&mut self, span: &Span, angle: f64) -> Option<Place> {
        if let Some(Place::Node(node)) = self.place
            && angle.abs() > ROUNDING
        {
            let node = &self.run.layout.nodes[node];
            let off_edge = self.came_by.map_or(Turning::Both, |edge| edge.turning[1]);
            if !node.turning.allows(angle) || !off_edge.allows(angle) {
                let detail = format!("it turns {} on `{}`, and may not", sense(angle), node.id);
                self.add(RunFault::Turn, span, detail);
            }
            self.turns.push(angle);
        }
        self.place
    }

    /// It leaves a node by an edge.
    fn enter(&mut self, span: &Span, index: usize) {
        let edge = &self.run.layout.edges[index];
        if let Some(&angle) = self.turns.iter().find(|&&angle| !edge.turning[0].allows(angle)) {
            let detail = format!("it has turned {} onto `{}`, and may not", sense(angle), edge.id);
            self.add(RunFault::Turn, span, detail);
        }
        let stood = self.stood.filter(|&(at, _)| at == index).map_or(0.0, |(_, stood)| stood);
        if stood + ROUNDING < edge.seconds {
            let (id, seconds) = (&edge.id, edge.seconds);
            let detail = format!("it stands {stood:.2} s for `{id}`, which takes {seconds} s");
            self.add(RunFault::Transit, span, detail);
        }
    }

    fn arrive(&mut self, place: Place, by: &'a Edge) {
        (self.place, self.came_by, self.stood) = (Some(place), Some(by), None);
        self.turns.clear();
    }
}

fn why_barred(edge: &Edge, vehicle: &Vehicle, is_backwards: bool) -> &'static str {
    match (is_backwards, edge.facing) {
        (true, _) if vehicle.reverse_speed.is_none() => "backwards, and cannot reverse",
        (true, Facing::Forwards) => "backwards, where it must face forwards",
        (false, Facing::Backwards) => "forwards, where it must reverse",
        _ => "which is not for its kind",
    }
}

fn sense(angle: f64) -> &'static str {
    if angle > 0.0 { "counter-clockwise" } else { "clockwise" }
}
