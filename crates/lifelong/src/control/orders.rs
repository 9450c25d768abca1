//! The unfinished orders, and which of them goes first.
//!
//! Orders go by priority, then by due time, and then by age. So that none starves, the oldest order
//! goes before all others each time that a few younger and more urgent ones have begun.

use std::collections::{BTreeMap, BTreeSet};
use std::ops::Index;

use gridtick_core::grid::Cell;
use gridtick_traffic::RobotId;
use rustc_hash::FxHashMap;
use serde::{Deserialize, Serialize};

use super::protocol::{NewOrder, OrderId};

/// The oldest order is promoted each time that this many have overtaken it. Fewer leaves less of the
/// fleet for urgent orders.
const MOST_OVERTAKING: u32 = 4;

/// An order's place in line. The least goes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(super) struct Rank {
    /// It is 0 for an order that was promoted.
    priority: u64,
    /// It is `i64::MAX` if there is none.
    due: i64,
    /// How many orders came before it.
    number: u64,
}

impl Rank {
    /// No robot takes an order of a higher class while it could take one of a lower.
    pub(super) fn class(self) -> (u64, bool) {
        (self.priority, self.due == i64::MAX)
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct OpenOrder {
    pub(super) errands: Vec<Cell>,
    /// How many errands are done.
    pub(super) done: usize,
    pub(super) robot: Option<RobotId>,
    /// Whether it is for that robot alone.
    pub(super) is_reserved: bool,
    pub(super) rank: Rank,
    /// How many times it has been given to a robot.
    pub(super) holders: u32,
    /// The tick at which it came.
    came: u64,
}

impl OpenOrder {
    pub(super) fn errands_left(&self) -> &[Cell] {
        &self.errands[self.done..]
    }

    /// Whether it could still go to any robot.
    pub(super) fn is_transferable(&self) -> bool {
        self.done == 0 && !self.is_reserved
    }

    /// The tick by which it is compared with others of its class: its due time, or else when it came.
    pub(super) fn turn(&self) -> i64 {
        if self.rank.due == i64::MAX { self.came as i64 } else { self.rank.due }
    }
}

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Orders {
    all: FxHashMap<OrderId, OpenOrder>,
    /// Those that have no robot.
    waiting: BTreeSet<(Rank, OrderId)>,
    /// Those that are transferable and not promoted, by number.
    by_age: BTreeMap<u64, OrderId>,
    /// How many orders have come, and how many have overtaken the oldest since the last promotion.
    count: u64,
    overtaking: u32,
}

impl Index<OrderId> for Orders {
    type Output = OpenOrder;

    fn index(&self, id: OrderId) -> &OpenOrder {
        &self.all[&id]
    }
}

impl Orders {
    pub(super) fn len(&self) -> usize {
        self.all.len()
    }

    pub(super) fn get(&self, id: OrderId) -> Option<&OpenOrder> {
        self.all.get(&id)
    }

    /// In no particular order.
    pub(super) fn iter(&self) -> impl Iterator<Item = (OrderId, &OpenOrder)> {
        self.all.iter().map(|(&id, order)| (id, order))
    }

    /// Those that have no robot, the first in line first.
    pub(super) fn waiting(&self) -> impl Iterator<Item = OrderId> {
        self.waiting.iter().map(|&(_, id)| id)
    }

    pub(super) fn add(&mut self, new: NewOrder, came: u64) {
        let NewOrder { order: id, errands, priority, due, robot } = new;
        let priority = priority.map_or(u64::MAX, |priority| u64::from(priority) + 1);
        let rank = Rank { priority, due: due.unwrap_or(i64::MAX), number: self.count };
        self.count += 1;
        if robot.is_none() {
            self.waiting.insert((rank, id));
            self.by_age.insert(rank.number, id);
        }
        let is_reserved = robot.is_some();
        self.all
            .insert(id, OpenOrder { errands, done: 0, robot, is_reserved, rank, holders: 0, came });
    }

    pub(super) fn remove(&mut self, id: OrderId) -> Option<OpenOrder> {
        let order = self.all.remove(&id)?;
        self.waiting.remove(&(order.rank, id));
        self.by_age.remove(&order.rank.number);
        Some(order)
    }

    /// Gives a transferable order to a robot, or puts it back in line.
    pub(super) fn set_robot(&mut self, id: OrderId, robot: Option<RobotId>) {
        let Some(order) = self.all.get_mut(&id) else { return };
        order.robot = robot;
        order.holders = order.holders.saturating_add(robot.is_some().into());
        match robot {
            Some(_) => self.waiting.remove(&(order.rank, id)),
            None => self.waiting.insert((order.rank, id)),
        };
    }

    /// Notes that an order's next errand is done, and returns whether that was its last.
    pub(super) fn serve(&mut self, id: OrderId) -> bool {
        let Some(order) = self.all.get_mut(&id) else { return false };
        order.done += 1;
        let (rank, is_finished) = (order.rank, order.errands_left().is_empty());
        if self.by_age.remove(&rank.number).is_some() {
            self.count_overtaking(rank);
        }
        is_finished
    }

    fn count_overtaking(&mut self, begun: Rank) {
        let Some(oldest) = self.by_age.first_entry() else { return };
        let Some(order) = self.all.get_mut(oldest.get()) else { return };
        self.overtaking += u32::from(order.rank.number < begun.number && begun < order.rank);
        if self.overtaking == MOST_OVERTAKING {
            let (id, promoted) =
                (oldest.remove(), Rank { priority: 0, due: i64::MAX, ..order.rank });
            if self.waiting.remove(&(order.rank, id)) {
                self.waiting.insert((promoted, id));
            }
            (order.rank, self.overtaking) = (promoted, 0);
        }
    }
}
