//! What a vehicle has been released, and how much of that it has been sent. This is stored before it is sent.

use std::collections::VecDeque;

use gridtick_core::layout::{Placement, distance};
use gridtick_roadmap::Step;
use serde::{Deserialize, Serialize};

use crate::vda::read::State;
use crate::vda::write::{Node, Order};

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Route {
    /// Where the last finished step ended.
    pub at: Placement,
    /// The unfinished steps. Those that are sent come first.
    pub legs: VecDeque<Leg>,
    /// The order of VDA 5050 that the next steps are stitched to.
    pub current: Option<Current>,
    /// The one message that the vehicle has yet to echo.
    pub in_flight: Option<Order>,
    /// The order and the update that it reported when that was first sent.
    pub echoed: (String, u32),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Current {
    pub id: String,
    pub update: u32,
    /// The end of the base.
    pub last: Node,
    /// Whether the vehicle has ever echoed it.
    pub is_taken: bool,
    /// The last node of the order before, which a vehicle goes on reporting for a while.
    pub stale: (String, u32),
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Leg {
    /// The controller's number for it. A stop from before a restart has none.
    #[serde(skip)]
    pub number: Option<u64>,
    /// A `Serve` has the order's number in the store, and the stop's place in the whole order.
    pub step: Step,
    pub ends_at: Placement,
    /// A curve's points.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub via: Vec<[f64; 2]>,
    /// The `sequenceId` of the node that it ends on, once it is sent.
    pub sequence: Option<u32>,
    /// A stop's action, from when it is sent until its outcome is known.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub handling: Option<Handling>,
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub(super) struct Handling {
    /// Its `actionId`.
    pub id: String,
    /// How many loads the vehicle had before, if it says.
    pub loads: Option<usize>,
    pub has_begun: bool,
    pub has_failed: bool,
    /// Whether the only message that held it was rejected.
    pub is_rejected: bool,
}

impl Leg {
    fn points(&self) -> impl Iterator<Item = [f64; 2]> {
        self.via.iter().copied().chain([self.ends_at.position])
    }

    pub(super) fn is_motion(&self) -> bool {
        matches!(self.step, Step::Drive { .. } | Step::Turn { .. })
    }
}

impl Route {
    pub(super) fn new(at: Placement) -> Self {
        Self {
            at,
            legs: VecDeque::new(),
            current: None,
            in_flight: None,
            echoed: Default::default(),
        }
    }

    pub(super) fn sent(&self) -> impl Iterator<Item = &Leg> {
        self.legs.iter().take_while(|leg| leg.sequence.is_some())
    }

    /// The order and the stop of a pick or a drop that is sent, and whose outcome is not known.
    pub(super) fn handling(&self) -> Option<(u64, usize, &Handling)> {
        self.legs.iter().find_map(|leg| match leg.step {
            Step::Serve { order, stop, .. } => Some((order, stop, leg.handling.as_ref()?)),
            _ => None,
        })
    }

    /// Where the vehicle may be, once it has passed so many legs.
    pub(super) fn path(&self, passed: usize) -> impl Iterator<Item = [f64; 2]> {
        let start = passed.checked_sub(1).map_or(self.at, |last| self.legs[last].ends_at);
        [start.position].into_iter().chain(self.sent().skip(passed).flat_map(Leg::points))
    }

    /// How far `point` is from that.
    pub(super) fn distance(&self, passed: usize, point: [f64; 2]) -> f64 {
        off_path(self.path(passed), point)
    }

    /// How far `point` is from all that is released, sent or not.
    pub(super) fn clearance(&self, point: [f64; 2]) -> f64 {
        off_path(
            [self.at.position].into_iter().chain(self.legs.iter().flat_map(Leg::points)),
            point,
        )
    }

    /// Whether `state` is of the current order. Some vehicles drop an order's id as they end it.
    pub(super) fn is_followed_in(&self, state: &State) -> bool {
        self.current.as_ref().is_some_and(|current| {
            let is_at_end = state.last_node_sequence_id == current.last.sequence
                && state.last_node_id == current.last.id;
            let has_ended = state.order_id.is_empty()
                && state.node_states.is_empty()
                && is_at_end
                && current.is_taken;
            state.order_id == current.id || has_ended
        })
    }

    /// How many motions `state`, which is of the current order, says are done.
    pub(super) fn passed(&self, state: &State) -> usize {
        let Some(current) = &self.current else { return 0 };
        let (id, sequence) = (&state.last_node_id, state.last_node_sequence_id);
        let next = state.node_states.iter().map(|node| node.sequence_id).min();
        let is_stale = *id == current.stale.0 && sequence == current.stale.1;
        // A node counts only when it is both reported and no longer listed as to come.
        if next.is_some_and(|next| is_stale || next < sequence) || sequence > current.last.sequence
        {
            return 0;
        }
        let is_passed = |own: u32| own <= sequence && next.is_none_or(|next| own < next);
        self.legs
            .iter()
            .take_while(|leg| leg.is_motion() && leg.sequence.is_some_and(is_passed))
            .count()
    }
}

/// How far `point` is from a polyline.
pub(crate) fn off_path(path: impl Iterator<Item = [f64; 2]>, point: [f64; 2]) -> f64 {
    let mut last = None;
    path.map(|to| off_segment(last.replace(to).unwrap_or(to), to, point)).fold(f64::MAX, f64::min)
}

pub(super) fn off_segment(from: [f64; 2], to: [f64; 2], point: [f64; 2]) -> f64 {
    let way = [to[0] - from[0], to[1] - from[1]];
    let squared = way[0] * way[0] + way[1] * way[1];
    let along = (point[0] - from[0]) * way[0] + (point[1] - from[1]) * way[1];
    let share = if squared > 0.0 { (along / squared).clamp(0.0, 1.0) } else { 0.0 };
    distance([from[0] + way[0] * share, from[1] + way[1] * share], point)
}
