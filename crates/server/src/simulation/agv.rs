//! One of our own vehicles. It judges orders by the standard's rules, and moves on a [`Chassis`]. Like a
//! line-guided vehicle, it has the layout aboard, and finds its way by each edge's id.

use std::collections::VecDeque;
use std::sync::Arc;

use gridtick_core::layout::{Activity, Placement, Span, StationKind, distance, wrap};
use gridtick_roadmap::{Roadmap, Step};
use gridtick_vehicles::Chassis;
use serde_json::{Value, json};

use super::messages::{
    Action, ActionState, Battery, Edge, EdgeState, InstantActions, Known, Load, Node, NodeState,
    Order, Percent, Position, Safety, State, Stop, Versioned,
};
use crate::Packet;
use crate::vda::{Address, timestamp};

/// In seconds, between states while it moves, and while it stands.
const STATE_INTERVALS: [f64; 2] = [0.5, 5.0];

/// What it has yet to do, under the number that its chassis knows it by.
enum Job {
    Node { id: String, sequence: u32, edge: String, position: [f64; 2] },
    Action(Action),
}

#[expect(clippy::struct_excessive_bools, reason = "a vehicle's switches are apart from each other")]
pub(crate) struct Agv {
    pub address: Address,
    pub kind: usize,
    roadmap: Arc<Roadmap>,
    chassis: Chassis,
    jobs: VecDeque<(u64, Job)>,
    last_job: u64,
    /// Its order's id and update.
    order: (String, u32),
    /// The last node that it passed, and the end of its base, with where that is.
    last_node: (String, u32),
    base_end: (String, u32, Placement),
    actions: Vec<ActionState>,
    errors: Vec<Value>,
    header: u32,
    /// When it next sends a state, unless something happens first.
    next_state: f64,
    is_cancelling: bool,
    is_charging: bool,
    is_paused: bool,
    pub loads: usize,
    pub tells_loads: bool,
    pub is_manual: bool,
    /// Whether it has been pushed off its path, and cannot drive its order.
    pub is_stuck: bool,
    pub rejects_next: bool,
    pub fails_next: bool,
    /// The `loadId` of each pick and drop that it has made, and its spans, until they are taken.
    pub handled: Vec<String>,
    spans: Vec<Span>,
}

impl Agv {
    pub(crate) fn new(
        roadmap: Arc<Roadmap>,
        address: Address,
        kind: usize,
        at: Placement,
        battery: f64,
        now: f64,
    ) -> Self {
        let (jobs, order, last_node, base_end, actions, errors, handled, spans) =
            Default::default();
        Self {
            address,
            kind,
            chassis: Chassis::new(roadmap.clone(), kind, at, battery, now),
            roadmap,
            jobs,
            last_job: 0,
            order,
            last_node,
            base_end,
            actions,
            errors,
            header: 0,
            next_state: now,
            is_cancelling: false,
            is_charging: false,
            is_paused: false,
            loads: 0,
            tells_loads: true,
            is_manual: false,
            is_stuck: false,
            rejects_next: false,
            fails_next: false,
            handled,
            spans,
        }
    }

    pub(crate) fn at(&self, now: f64) -> Placement {
        self.chassis.placement(now)
    }

    /// Where it is, and the nodes of its base.
    pub(super) fn path(&self, now: f64) -> impl Iterator<Item = [f64; 2]> {
        let nodes = self.jobs.iter().filter_map(|(_, job)| {
            if let Job::Node { position, .. } = job { Some(*position) } else { None }
        });
        [self.at(now).position].into_iter().chain(nodes)
    }

    pub(crate) fn take_spans(&mut self, now: f64) -> Vec<Span> {
        self.advance(now);
        let mut spans = std::mem::take(&mut self.spans);
        spans.append(&mut self.chassis.take_spans(now));
        spans
    }

    pub(super) fn is_handling(&self) -> bool {
        matches!(self.chassis.activity(), Activity::Serve { .. })
    }

    /// Runs it until `now`, and gives its state if one is due.
    pub(crate) fn poll(&mut self, now: f64) -> Option<Packet> {
        self.advance(now);
        (now >= self.next_state).then(|| self.state(now))
    }

    pub(super) fn announce(&mut self, now: f64) {
        self.next_state = now;
    }

    pub(crate) fn connection(&self, is_online: bool) -> Packet {
        let broken = if self.is_third() { "CONNECTION_BROKEN" } else { "CONNECTIONBROKEN" };
        let payload = json!({"version": self.version(), "connectionState": if is_online { "ONLINE" } else { broken }});
        Packet {
            topic: self.address.topic("connection"),
            payload: payload.to_string().into_bytes(),
        }
    }

    fn is_third(&self) -> bool {
        self.address.prefix.ends_with('3')
    }

    fn version(&self) -> &'static str {
        if self.is_third() { "3.0.0" } else { "2.1.0" }
    }

    fn advance(&mut self, now: f64) {
        while let Some(number) = self.chassis.advance(now) {
            self.next_state = now;
            match self.jobs.pop_front_if(|(own, _)| *own == number).map(|(_, job)| job) {
                Some(Job::Node { id, sequence, .. }) => self.last_node = (id, sequence),
                Some(Job::Action(action)) => self.end_action(&action),
                None => {}
            }
            if let Some((_, Job::Action(action))) = self.jobs.front() {
                self.set_status(&action.id.clone(), "RUNNING");
            }
        }
        if self.is_cancelling && self.jobs.is_empty() {
            (self.is_cancelling, self.next_state) = (false, now);
            self.end_open_actions("FINISHED");
        }
    }

    fn end_action(&mut self, action: &Action) {
        let is_handling = ["pick", "drop"].contains(&action.kind.as_str());
        if is_handling
            && (std::mem::take(&mut self.fails_next) || action.kind == "drop" && self.loads == 0)
        {
            return self.set_status(&action.id, "FAILED");
        }
        if is_handling {
            self.loads = if action.kind == "pick" { self.loads + 1 } else { 0 };
            self.handled.push(action.text("loadId").into());
        }
        self.is_charging |= action.kind == "startCharging";
        self.set_status(&action.id, "FINISHED");
    }

    fn set_status(&mut self, id: &str, status: &'static str) {
        if let Some(action) = self.actions.iter_mut().find(|action| action.id == id) {
            action.status = status;
        }
    }

    /// Fails what is left of the order's actions, and gives a cancel this status.
    fn end_open_actions(&mut self, cancel: &'static str) {
        for action in
            self.actions.iter_mut().filter(|action| ["WAITING", "RUNNING"].contains(&action.status))
        {
            action.status = if action.kind == "cancelOrder" { cancel } else { "FAILED" };
        }
    }

    /// Stops it dead at `at`. An action that is under way is made if `is_made`.
    pub(super) fn put(&mut self, at: Placement, is_made: bool, now: f64) {
        self.spans = self.take_spans(now);
        if is_made
            && self.is_handling()
            && let Some((_, Job::Action(action))) = self.jobs.pop_front()
        {
            self.end_action(&action);
        }
        self.chassis =
            Chassis::new(self.roadmap.clone(), self.kind, at, self.chassis.battery(now), now);
        (self.is_charging, self.next_state) = (false, now);
        if self.is_paused {
            self.chassis.hold(now, Activity::Late, f64::INFINITY);
        }
    }

    /// Drops its order, as a change of mode does. It must stand.
    pub(super) fn clear_order(&mut self) {
        self.jobs.clear();
        self.end_open_actions("FAILED");
        (self.is_cancelling, self.is_stuck, self.base_end) = (false, false, Default::default());
    }

    /// Forgets all but its place and its load. It must stand.
    pub(super) fn reboot(&mut self, now: f64) {
        self.clear_order();
        (self.order, self.last_node, self.actions, self.errors, self.header) = Default::default();
        self.is_paused = false;
        self.chassis.resume(now);
    }

    pub(crate) fn receive(&mut self, packet: &Packet, now: f64) {
        self.advance(now);
        self.next_state = now;
        let outcome = if packet.topic.ends_with("/order") {
            serde_json::from_slice(&packet.payload).map(|order| self.judge(order, now))
        } else {
            serde_json::from_slice(&packet.payload).map(|InstantActions { actions }| {
                for action in actions {
                    self.obey(action, now);
                }
            })
        };
        if outcome.is_err() {
            self.complain(json!({"errorType": "validationError", "errorLevel": "WARNING"}));
        }
    }

    fn complain(&mut self, error: Value) {
        self.errors.truncate(3);
        self.errors.insert(0, error);
    }

    fn obey(&mut self, action: Action, now: f64) {
        match action.kind.as_str() {
            "startPause" if !self.is_paused => {
                self.is_paused = true;
                self.chassis.hold(now, Activity::Late, f64::INFINITY);
            }
            "stopPause" if self.is_paused => {
                self.is_paused = false;
                self.chassis.resume(now);
            }
            "stopCharging" => self.is_charging = false,
            "cancelOrder" if !self.jobs.is_empty() && !self.is_cancelling => {
                let kept = self.chassis.cancel(now);
                self.jobs.retain(|&(number, _)| kept.is_some_and(|last| number <= last));
                (self.is_cancelling, self.is_stuck, self.base_end) =
                    (true, false, Default::default());
                self.actions.push(ActionState {
                    id: action.id,
                    kind: action.kind,
                    status: "RUNNING",
                });
            }
            _ => {}
        }
    }

    fn judge(&mut self, order: Order, now: f64) {
        let is_update = order.order_id == self.order.0;
        if is_update && order.order_update_id == self.order.1 {
            return;
        }
        let fault = match self.fault_of(&order, is_update, now) {
            None if std::mem::take(&mut self.rejects_next) => Some("orderError"),
            fault => fault,
        };
        let start = if is_update { self.base_end.2 } else { self.at(now) };
        let steps = fault.map_or_else(|| self.steps(&order, start).ok_or("noRouteError"), Err);
        match steps {
            Ok((steps, end)) => self.accept(order, steps, end, now),
            Err(kind) => {
                let references = [
                    ("orderId", order.order_id),
                    ("orderUpdateId", order.order_update_id.to_string()),
                ];
                let references = references
                    .map(|(key, value)| json!({"referenceKey": key, "referenceValue": value}));
                self.complain(json!({"errorType": kind, "errorLevel": "WARNING", "errorReferences": references}));
            }
        }
    }

    fn fault_of(&self, order: &Order, is_update: bool, now: f64) -> Option<&'static str> {
        let Some(first) =
            order.nodes.first().filter(|_| order.edges.len() + 1 == order.nodes.len())
        else {
            return Some("validationError");
        };
        let is_in_turn = |(edge, nodes): (&Edge, &[Node])| {
            nodes[0].sequence_id + 1 == edge.sequence_id
                && edge.sequence_id + 1 == nodes[1].sequence_id
        };
        let reach =
            first.at.deviation.as_f64().or(first.at.deviation["a"].as_f64()).unwrap_or_default();
        // It knows no horizon, and takes actions on a first node for a fault of the master control.
        if !order.edges.iter().zip(order.nodes.windows(2)).all(is_in_turn)
            || !order.nodes.iter().all(|node| node.released)
            || !first.actions.is_empty()
        {
            Some("validationError")
        } else if self.is_manual
            || self.is_cancelling
            || self.is_charging
            || !is_update && !self.jobs.is_empty()
        {
            Some("orderError")
        } else if is_update {
            let is_stitched =
                (&first.node_id, first.sequence_id) == (&self.base_end.0, self.base_end.1);
            (order.order_update_id < self.order.1 || !is_stitched).then_some("orderUpdateError")
        } else {
            (distance(self.at(now).position, [first.at.x, first.at.y]) > reach)
                .then_some("noRouteError")
        }
    }

    /// A step for each edge, and where the last ends. There are none if an edge is not of the layout.
    fn steps(&self, order: &Order, mut at: Placement) -> Option<(Vec<Step>, Placement)> {
        let (layout, mut steps) = (self.roadmap.layout(), Vec::new());
        for (edge, node) in order.edges.iter().zip(&order.nodes[1..]) {
            let named = |id: &str| layout.edges.iter().position(|edge| edge.id == id);
            let Some(speed) = edge.max_speed else {
                let yaw = node.at.theta.unwrap_or(at.yaw);
                steps.push(Step::Turn { angle: wrap(yaw - at.yaw) });
                at.yaw = yaw;
                continue;
            };
            let piece = || {
                let (id, metres) = edge.edge_id.rsplit_once('@')?;
                let (from, to) = metres.split_once('-')?;
                Some((named(id)?, [from.parse().ok()?, to.parse().ok()?]))
            };
            let (lane, near) =
                piece().or_else(|| named(&edge.edge_id).map(|lane| (lane, [0.0, f64::MAX])))?;
            let (way, is_backwards) =
                (&layout.edges[lane], edge.orientation.is_some_and(|angle| angle.abs() > 1.0));
            // An id has its metres to the millimetre, and the positions give the rest.
            let exact = |metres: f64, point: [f64; 2]| {
                let (metres, length) = (metres.min(layout.length(way)), layout.length(way));
                let Placement { position: [x, y], yaw, .. } = layout.along(way, metres, false);
                (metres + (point[0] - x) * yaw.cos() + (point[1] - y) * yaw.sin())
                    .clamp(0.0, length)
            };
            let metres = [exact(near[0], at.position), exact(near[1], [node.at.x, node.at.y])];
            steps.push(Step::Drive {
                edge: lane,
                metres: [metres[0].min(metres[1]), metres[1]],
                speed,
                is_backwards,
            });
            at = layout.along(way, metres[1], is_backwards);
        }
        Some((steps, at))
    }

    fn accept(&mut self, order: Order, steps: Vec<Step>, end: Placement, now: f64) {
        let mut nodes = order.nodes.into_iter();
        let Some(first) = nodes.next() else { return };
        if order.order_id != self.order.0 {
            self.actions.clear();
            self.last_node = (first.node_id.clone(), first.sequence_id);
        }
        self.errors.clear();
        (self.order, self.base_end) =
            ((order.order_id, order.order_update_id), (first.node_id, first.sequence_id, end));
        for ((edge, node), step) in order.edges.into_iter().zip(nodes).zip(steps) {
            self.base_end = (node.node_id.clone(), node.sequence_id, end);
            let position = [node.at.x, node.at.y];
            self.push(
                Job::Node {
                    id: node.node_id,
                    sequence: node.sequence_id,
                    edge: edge.edge_id,
                    position,
                },
                step,
                0.0,
                now,
            );
            for action in node.actions {
                let layout = self.roadmap.layout();
                let is_here =
                    |&node: &usize| distance(layout.nodes[node].position, position) < 0.01;
                let charger = || {
                    layout.stations.iter().position(|station| {
                        station.kind == StationKind::Charger && station.nodes.iter().any(is_here)
                    })
                };
                let (step, seconds) = match (
                    action.kind.as_str(),
                    layout.station_named(action.text("stationName")),
                ) {
                    ("pick" | "drop", Some(station)) => (
                        Step::Serve { order: 0, stop: 0, station },
                        layout.stations[station].seconds,
                    ),
                    ("startCharging", _) => {
                        (Step::Charge { station: charger().unwrap_or_default() }, 0.0)
                    }
                    _ => (Step::Turn { angle: 0.0 }, 0.0),
                };
                self.actions.push(ActionState {
                    id: action.id.clone(),
                    kind: action.kind.clone(),
                    status: "WAITING",
                });
                self.push(Job::Action(action), step, seconds, now);
            }
        }
    }

    fn push(&mut self, job: Job, step: Step, seconds: f64, now: f64) {
        self.last_job += 1;
        self.jobs.push_back((self.last_job, job));
        if !self.is_stuck {
            self.chassis.push(now, self.last_job, step, seconds);
        }
    }

    fn state(&mut self, now: f64) -> Packet {
        let driving =
            matches!(self.chassis.activity(), Activity::Drive { .. } | Activity::Turn { .. });
        (self.header, self.next_state) =
            (self.header + 1, now + STATE_INTERVALS[usize::from(!driving && !self.is_manual)]);
        let (at, percent, is_third) =
            (self.at(now), self.chassis.battery(now) * 100.0, self.is_third());
        let (known, percent, stop) = if is_third {
            (
                Known::Localized(true),
                Percent::StateOfCharge(percent),
                Stop::ActiveEmergencyStop("NONE"),
            )
        } else {
            (Known::PositionInitialized(true), Percent::BatteryCharge(percent), Stop::EStop("NONE"))
        };
        let map_id = &self.roadmap.layout().levels[at.level].name;
        let position =
            Position { x: at.position[0], y: at.position[1], theta: at.yaw, map_id, known };
        let (battery, safety_state) = (
            Battery { percent, charging: self.is_charging },
            Safety { stop, field_violation: false },
        );
        let nodes = self.jobs.iter().filter_map(|(_, job)| match job {
            Job::Node { id, sequence, edge, .. } => Some((
                NodeState { node_id: id, sequence_id: *sequence, released: true },
                EdgeState { edge_id: edge, sequence_id: sequence - 1, released: true },
            )),
            Job::Action(_) => None,
        });
        let (node_states, edge_states) = nodes.unzip();
        let state = State {
            header_id: self.header,
            timestamp: timestamp(now),
            version: self.version(),
            manufacturer: &self.address.maker,
            serial_number: &self.address.serial,
            order_id: &self.order.0,
            order_update_id: self.order.1,
            last_node_id: &self.last_node.0,
            last_node_sequence_id: self.last_node.1,
            node_states,
            edge_states,
            action_states: &self.actions,
            driving,
            paused: self.is_paused,
            operating_mode: if self.is_manual { "MANUAL" } else { "AUTOMATIC" },
            loads: self.tells_loads.then(|| vec![Load { load_type: "box" }; self.loads]),
            errors: &self.errors,
            rest: if is_third {
                Versioned::Third {
                    mobile_robot_position: position,
                    power_supply: battery,
                    safety_state,
                    instant_action_states: [],
                }
            } else {
                Versioned::Second { agv_position: position, battery_state: battery, safety_state }
            },
        };
        Packet {
            topic: self.address.topic("state"),
            payload: serde_json::to_vec(&state).unwrap_or_default(),
        }
    }
}
