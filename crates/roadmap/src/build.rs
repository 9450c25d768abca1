//! Cutting a layout into poses and moves.

use std::f64::consts::TAU;

use gridtick_core::layout::{
    Edge, Layout, Placement, SMOOTH_BEND, Turning, Vehicle, bearing, distance, wrap,
};
use gridtick_core::{Error, Result, limits};

use crate::geometry::{Convex, SLICE, sweep};
use crate::lists::Lists;
use crate::pieces::{piece_length, pieces};
use crate::shapes::{MOST_SHAPES, Shapes};
use crate::{Move, Pose, PoseId, Roadmap, ShapeId, Step, components};

pub(crate) fn is_same(yaw: f64, other: f64) -> bool {
    wrap(yaw - other).abs() < 1e-7
}

/// A bend of just 10° counts as sharp, so that no rounding can make it more.
fn is_smooth(yaw: f64, other: f64) -> bool {
    wrap(yaw - other).abs() < SMOOTH_BEND - 1e-6
}

/// A way that a vehicle may face on a node.
#[derive(Clone)]
struct Heading {
    yaw: f64,
    pose: PoseId,
    /// What the edges that end with it say of turning from it.
    off: Vec<Turning>,
    /// What the edges that start with it say of turning to it.
    onto: Vec<Turning>,
}

struct Builder<'a> {
    layout: &'a Layout,
    /// The blocks that each node is in, and each edge.
    blocks: [Lists; 2],
    shapes: Shapes,
    poses: Vec<Pose>,
    moves: Vec<Move>,
    circles: Vec<Option<ShapeId>>,
    // The rest is of the kind at hand.
    kind: usize,
    vehicle: &'a Vehicle,
    headings: Vec<Vec<Heading>>,
}

pub(crate) fn build(layout: Layout, vehicles: Vec<Vehicle>) -> Result<Roadmap> {
    layout.check()?;
    limits::check(vehicles.len() as u64, limits::VEHICLE_KINDS, "kinds of vehicle")?;
    vehicles.iter().try_for_each(Vehicle::check)?;
    let vehicle = vehicles.first().ok_or_else(|| Error::new("expected a vehicle"))?;
    let metres: f64 = layout.edges.iter().map(|edge| layout.length(edge)).sum();
    let pieces: f64 = vehicles.iter().map(|vehicle| metres / piece_length(vehicle)).sum();
    limits::check(pieces as u64, MOST_SHAPES / 2, "pieces of lane, each as long as a vehicle,")?;
    let members = |count: usize, of: fn(&gridtick_core::layout::Block) -> &Vec<usize>| {
        let blocks = (0..).zip(&layout.blocks);
        Lists::new(
            count,
            blocks.flat_map(|(id, block)| of(block).iter().map(move |&n| (n as u32, id))),
        )
    };
    let blocks = [
        members(layout.nodes.len(), |block| &block.nodes),
        members(layout.edges.len(), |block| &block.edges),
    ];
    let (shapes, poses, moves, circles, headings) = Default::default();
    let mut builder = Builder {
        layout: &layout,
        blocks,
        shapes,
        poses,
        moves,
        circles,
        kind: 0,
        vehicle,
        headings,
    };
    for (kind, vehicle) in vehicles.iter().enumerate() {
        (builder.kind, builder.vehicle) = (kind, vehicle);
        builder.add_kind()?;
    }
    let Builder { shapes, poses, moves, circles, .. } = builder;
    let conflicts =
        shapes.conflicts(2.0 * vehicles.iter().map(piece_length).fold(0.0, f64::max))?;
    let ends = |end: fn(&Move) -> PoseId| Lists::new(poses.len(), moves.iter().map(end).zip(0..));
    let (leaving, entering) = (ends(|step| step.from), ends(|step| step.to));
    let on_node = |(id, pose): (PoseId, &Pose)| {
        Some(((pose.kind * layout.nodes.len() + pose.node?) as u32, id))
    };
    let at_nodes = Lists::new(circles.len(), (0..).zip(&poses).filter_map(on_node));
    let shapes = shapes.all;
    let mut roadmap = Roadmap {
        layout,
        vehicles,
        poses,
        moves,
        shapes,
        conflicts,
        leaving,
        entering,
        at_nodes,
        circles,
    };
    components::mark(&mut roadmap);
    Ok(roadmap)
}

fn millis(seconds: f64) -> u32 {
    (seconds * 1000.0).round() as u32
}

impl Builder<'_> {
    fn add_kind(&mut self) -> Result<()> {
        let (layout, first_move) = (self.layout, self.moves.len());
        self.find_headings();
        for node in 0..layout.nodes.len() {
            self.add_node(node);
            limits::check(self.moves.len() as u64, 4 * MOST_SHAPES, "turns")?;
        }
        for (id, edge) in layout.edges.iter().enumerate() {
            let mut gears = self.gears(edge).into_iter().flatten();
            if !edge.is_ride {
                gears.for_each(|(is_backwards, speed)| self.add_lane(id, is_backwards, speed));
            } else if gears.next().is_some() {
                self.add_ride(id);
            }
        }
        if self.moves.len() == first_move {
            let cause = format!("vehicle `{}` can use no edge of the layout", self.vehicle.name);
            return Err(Error::new(cause).with_help("check its `lanes`, and whether it `reverses`"));
        }
        Ok(())
    }

    /// Whether it faces away, and its top speed, for each way that the vehicle may take `edge`.
    fn gears(&self, edge: &Edge) -> [Option<(bool, f64)>; 2] {
        [false, true].map(|away| Some((away, self.layout.top_speed(edge, self.vehicle, away)?)))
    }

    fn heading(&mut self, node: usize, yaw: f64) -> &mut Heading {
        let known = &mut self.headings[node];
        let index =
            known.iter().position(|heading| is_same(heading.yaw, yaw)).unwrap_or_else(|| {
                known.push(Heading { yaw: wrap(yaw), pose: 0, off: Vec::new(), onto: Vec::new() });
                known.len() - 1
            });
        &mut known[index]
    }

    fn find_headings(&mut self) {
        let layout = self.layout;
        self.headings = vec![Vec::new(); layout.nodes.len()];
        let mut rides = Vec::new();
        for edge in &layout.edges {
            for (is_backwards, _) in self.gears(edge).into_iter().flatten() {
                if edge.is_ride {
                    rides.push(edge);
                    continue;
                }
                let [first, last] =
                    [0.0, f64::MAX].map(|at| layout.along(edge, at, is_backwards).yaw);
                self.heading(edge.from, first).onto.push(edge.turning[0]);
                self.heading(edge.to, last).off.push(edge.turning[1]);
            }
        }
        for (id, node) in layout.nodes.iter().enumerate() {
            if let Some(facing) = node.facing {
                self.heading(id, facing).onto.push(Turning::Both);
            }
        }
        // A ride keeps the vehicle's heading, and one ride may follow another.
        let count = |builder: &Self| builder.headings.iter().map(Vec::len).sum::<usize>();
        let mut before = 0;
        while std::mem::replace(&mut before, count(self)) != before {
            for ride in &rides {
                for heading in self.headings[ride.from].clone() {
                    self.heading(ride.to, heading.yaw);
                }
            }
        }
    }

    fn swept(&self, levels: &[usize], way: &[Placement]) -> Vec<Convex> {
        levels.iter().flat_map(|&level| sweep(self.vehicle.outline(), level, way)).collect()
    }

    fn add_pose(&mut self, at: Placement, node: Option<usize>, shape: ShapeId) -> PoseId {
        let (kind, is_main, is_restful) = (self.kind, false, false);
        self.poses.push(Pose {
            kind,
            at,
            node,
            shape,
            room: shape,
            way_out: None,
            is_main,
            is_restful,
        });
        self.poses.len() as PoseId - 1
    }

    fn add_move(&mut self, [from, to]: [PoseId; 2], step: Step, seconds: f64, parts: Vec<Convex>) {
        let ends =
            [from, to].map(|pose| &self.shapes.all[self.poses[pose as usize].shape as usize]);
        let mut blocks = [&ends[0].blocks[..], &ends[1].blocks].concat();
        if let Step::Drive { edge, .. } | Step::Transit { edge } = step {
            blocks.extend(self.blocks[1].of(edge as u32));
        }
        let losses = match step {
            Step::Drive { speed, .. } => [self.vehicle.acceleration, self.vehicle.braking]
                .map(|rate| millis(speed / rate / 2.0)),
            _ => [0; 2],
        };
        let shape = self.shapes.add(parts, blocks);
        self.moves.push(Move { from, to, shape, step, millis: millis(seconds).max(1), losses });
    }

    /// Adds a node's poses, and the turns between them.
    fn add_node(&mut self, id: usize) {
        let (node, blocks) = (&self.layout.nodes[id], self.blocks[0].of(id as u32).to_vec());
        let at = |yaw: f64| Placement { level: node.level, position: node.position, yaw };
        let mut headings = std::mem::take(&mut self.headings[id]);
        for heading in &mut headings {
            let shape =
                self.shapes.add(self.swept(&[node.level], &[at(heading.yaw)]), blocks.clone());
            heading.pose = self.add_pose(at(heading.yaw), Some(id), shape);
        }
        let radius = self.vehicle.outline().turning_radius();
        let circle = (node.turning != Turning::None && !headings.is_empty()).then(|| {
            self.shapes.add(vec![Convex::new(node.level, vec![node.position], radius)], blocks)
        });
        let first_move = self.moves.len();
        for from in &headings {
            for to in headings.iter().filter(|to| to.pose != from.pose && !to.onto.is_empty()) {
                let is_for_work = node.facing.is_some_and(|facing| is_same(facing, to.yaw));
                let rules = || from.off.iter().chain(&to.onto).chain([&node.turning]);
                let short = wrap(to.yaw - from.yaw);
                let allowed = [short, short - TAU.copysign(short)]
                    .into_iter()
                    .find(|&angle| rules().all(|rule| rule.allows(angle)));
                if let Some(angle) = allowed.filter(|_| is_for_work || !is_smooth(from.yaw, to.yaw))
                {
                    let slices = (angle.abs() / SLICE - 1e-9).ceil().max(1.0) as u32;
                    let yaw = |slice: u32| from.yaw + angle * f64::from(slice) / f64::from(slices);
                    let way: Vec<_> = (0..=slices).map(yaw).map(at).collect();
                    let (seconds, parts) =
                        (self.vehicle.turn_seconds(angle), self.swept(&[node.level], &way));
                    self.add_move([from.pose, to.pose], Step::Turn { angle }, seconds, parts);
                }
            }
        }
        if let Some(circle) = circle.filter(|_| self.moves.len() > first_move) {
            for heading in &headings {
                self.poses[heading.pose as usize].room = circle;
            }
        }
        self.circles.push(circle);
        self.headings[id] = headings;
    }

    fn add_ride(&mut self, id: usize) {
        let edge = &self.layout.edges[id];
        for heading in self.headings[edge.from].clone() {
            let ends = [heading.pose, self.heading(edge.to, heading.yaw).pose];
            let places = ends.map(|pose| self.poses[pose as usize].at);
            let parts = places.iter().flat_map(|at| self.swept(&[at.level], &[*at])).collect();
            self.add_move(ends, Step::Transit { edge: id }, edge.seconds, parts);
        }
    }

    fn add_lane(&mut self, id: usize, is_backwards: bool, top_speed: f64) {
        let (layout, blocks) = (self.layout, self.blocks[1].of(id as u32).to_vec());
        let edge = &layout.edges[id];
        let mut levels = [edge.from, edge.to].map(|node| layout.nodes[node].level).to_vec();
        levels.dedup();
        let pieces = pieces(layout, edge, self.vehicle, top_speed);
        let first_yaw = layout.along(edge, 0.0, is_backwards).yaw;
        let starts =
            self.headings[edge.from].iter().filter(|start| is_smooth(start.yaw, first_yaw));
        let mut starts: Vec<PoseId> = starts.map(|start| start.pose).collect();
        if edge.seconds > 0.0 {
            for start in &mut starts {
                let at = self.poses[*start as usize].at;
                let held = [&blocks[..], self.blocks[0].of(edge.from as u32)].concat();
                let parts = self.swept(&[at.level], &[at]);
                let shape = self.shapes.add(parts.clone(), held);
                let opened = self.add_pose(at, None, shape);
                self.add_move([*start, opened], Step::Transit { edge: id }, edge.seconds, parts);
                *start = opened;
            }
        }
        for (piece, &(metres, speed)) in (1..).zip(&pieces) {
            let at = layout.along(edge, metres[1], is_backwards);
            let end = if piece == pieces.len() {
                self.heading(edge.to, at.yaw).pose
            } else {
                let shape = self.shapes.add(self.swept(&levels, &[at]), blocks.clone());
                self.add_pose(at, None, shape)
            };
            let inner = stretch(layout, edge, metres, is_backwards);
            let step = Step::Drive { edge: id, metres, speed, is_backwards };
            for start in std::mem::replace(&mut starts, vec![end]) {
                let [first, last] = [start, end].map(|pose| [self.poses[pose as usize].at]);
                let parts = self.swept(&levels, &[&first[..], &inner, &last].concat());
                self.add_move([start, end], step, (metres[1] - metres[0]) / speed, parts);
            }
        }
    }
}

/// A vehicle at both ends of each straight line of `edge` between these `metres`.
fn stretch(layout: &Layout, edge: &Edge, metres: [f64; 2], is_backwards: bool) -> Vec<Placement> {
    let (mut way, mut passed) = (Vec::new(), 0.0);
    for [from, to] in layout.segments(edge) {
        let length = distance(from, to);
        let shares = metres.map(|metres| ((metres - passed) / length).clamp(0.0, 1.0));
        passed += length;
        if shares[0] < shares[1] {
            let yaw = if is_backwards { bearing(to, from) } else { bearing(from, to) };
            way.extend(shares.map(|share| {
                let position = [0, 1].map(|axis| from[axis] + (to[axis] - from[axis]) * share);
                Placement { level: 0, position, yaw }
            }));
        }
    }
    way
}
