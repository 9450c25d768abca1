//! What passes between a controller and its driver: events in, and releases out.

use gridtick_core::grid::{Cell, Heading};
use gridtick_traffic::RobotId;
pub use gridtick_traffic::orders::OrderId;
use serde::{Deserialize, Serialize};

use crate::moves::Action;

/// Where a robot stands.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The robot.
    pub robot: RobotId,
    /// Its cell.
    pub cell: Cell,
    /// The way that it faces.
    pub facing: Heading,
}

/// An order, as a controller takes it.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct NewOrder {
    /// Its name.
    pub order: OrderId,
    /// The cells to visit, in order.
    pub errands: Vec<Cell>,
    /// How urgent it is. 1 goes before 2, and any number goes before none.
    pub priority: Option<u32>,
    /// The tick by which it should be finished. Within a priority, the earliest goes first.
    pub due: Option<i64>,
    /// The only robot that may take it. That robot does such orders before any other, oldest first.
    pub robot: Option<RobotId>,
}

impl NewOrder {
    /// An order for any robot, with no priority and no due time.
    pub fn new(order: OrderId, errands: Vec<Cell>) -> Self {
        Self { order, errands, priority: None, due: None, robot: None }
    }
}

/// Something that a driver has seen, or wants done.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each field is explained with its event")]
pub enum Event {
    /// A robot joins the fleet, where it stands.
    Joined(Position),
    /// A robot has finished its [`Release::Move`] of this `number`, and all before it. A report that is
    /// repeated or overtaken does no harm, and in lockstep none is needed.
    Moved { robot: RobotId, number: u64 },
    /// A robot has done an order's `errand`, which counts from 0. A report that is repeated, or is of a
    /// cancelled order, does no harm.
    Served { robot: RobotId, order: OrderId, errand: usize },
    /// These robots stand where they were not sent, and have dropped all that was released to them. They
    /// keep the orders that they have begun.
    Found(Vec<Position>),
    /// A robot has failed or gone silent. It may be anywhere on what was released to it, so the others
    /// go round all of that. An order that it has not begun passes to another robot.
    BrokeDown { robot: RobotId },
    /// A robot that broke down goes on with what was released to it.
    Repaired { robot: RobotId },
    /// A robot is off the floor. An order that it has not begun passes to another robot.
    Left { robot: RobotId },
    /// There is a new order.
    Ordered(NewOrder),
    /// An order is dropped, begun or not.
    Cancelled { order: OrderId },
    /// A robot is to hold this `order`, or none. This is for a driver that does its own dispatching,
    /// since the controller's may pass on any order that is not begun.
    Assigned { robot: RobotId, order: Option<OrderId> },
    /// No move into these `cells` is released from now on. Orders that need them wait.
    Closed { cells: Vec<Cell> },
    /// These `cells` may be entered again.
    Opened { cells: Vec<Cell> },
}

/// Something that a robot may now do, once it has done all that was released to it before. A release is
/// never taken back.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs, reason = "each field is explained with its release")]
pub enum Release {
    /// A move or a turn, after which the robot is on `cell` with this `facing`. It is reported by
    /// [`Event::Moved`]. A robot's numbers rise, even if it leaves and joins again.
    Move { robot: RobotId, number: u64, action: Action, cell: Cell, facing: Heading },
    /// The work of an order's `errand`, such as a pick. The robot gets nothing more for that order until
    /// it is reported by [`Event::Served`].
    Serve { robot: RobotId, order: OrderId, errand: usize },
}

/// What a controller knows of a robot.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct RobotStatus {
    /// Where it will stand once it has done all that is planned for it.
    pub bound_for: Position,
    /// The order that it holds.
    pub order: Option<OrderId>,
    /// Whether it has broken down.
    pub is_broken: bool,
}

/// What a controller knows of an order that is neither finished nor cancelled.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub struct OrderStatus<'a> {
    /// The cells that are still to visit.
    pub errands_left: &'a [Cell],
    /// The robot that holds it, or that it is for.
    pub robot: Option<RobotId>,
}
