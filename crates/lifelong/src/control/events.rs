//! Applies a driver's events. Each is checked in full before anything changes.

use gridtick_core::grid::{Cell, Origin};
use gridtick_core::{Error, Result, limits};
use gridtick_search::Vertex;
use gridtick_traffic::RobotId;
use rustc_hash::{FxHashMap, FxHashSet};

use super::Controller;
use super::protocol::{Event, NewOrder, OrderId, Position};
use crate::moves::{PoseId, vertex_of};

impl Controller {
    /// Takes in an event. It releases nothing: [`release`](Self::release) and [`step`](Self::step) do.
    ///
    /// # Errors
    /// If the event names an unknown robot or a cell that is not floor, puts a robot where another may
    /// be, reports what was not released, adds an order that is known or out of reach, or would part a
    /// robot from an order that it has begun. The controller is then as it was.
    pub fn apply(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Joined(position) => self.join(position),
            Event::Moved { robot, number } => {
                self.are_closures_stale |= self.ledger.robots[self.ledger.index(robot)?].is_broken;
                self.precedence.finish(robot, number)
            }
            Event::Served { robot, order, errand } => self.serve(robot, order, errand),
            Event::Found(positions) => self.find(&positions),
            Event::BrokeDown { robot } => self.ledger.index(robot).map(|at| self.break_down(at)),
            Event::Repaired { robot } => {
                let index = self.ledger.index(robot)?;
                (self.ledger.robots[index].is_broken, self.are_closures_stale) = (false, true);
                Ok(())
            }
            Event::Left { robot } => self.leave(robot),
            Event::Ordered(order) => self.add_order(order),
            Event::Cancelled { order } => {
                self.check_known(order).map(|()| self.remove_order(order))
            }
            Event::Assigned { robot, order } => self.assign(robot, order),
            Event::Closed { cells } => self.set_closed(&cells, true),
            Event::Opened { cells } => self.set_closed(&cells, false),
        }
    }

    fn join(&mut self, position: Position) -> Result<()> {
        let Position { robot, .. } = position;
        if self.ledger.find(robot).is_some() {
            return Err(Error::new(format!("robot {robot} has joined already")));
        }
        let robots = self.ledger.robots.len() as u64 + 1;
        limits::check(robots, limits::WAREHOUSE_ROBOTS, "robots in a warehouse")?;
        let pose = self.free_pose(position, &FxHashSet::default())?;
        self.ledger.join(robot, pose);
        self.router.join();
        self.dispatcher.forget_confines();
        self.reach.admit(&self.tables.moves, vertex_of(pose));
        self.occupants.as_mut().map(|occupants| occupants.insert(vertex_of(pose), robot));
        self.precedence.place(robot, vertex_of(pose), &mut self.ledger)
    }

    fn find(&mut self, positions: &[Position]) -> Result<()> {
        let robots: FxHashSet<_> = positions.iter().map(|position| position.robot).collect();
        let cells: FxHashSet<_> = positions.iter().map(|position| position.cell).collect();
        if robots.len().min(cells.len()) < positions.len() {
            return Err(Error::new("a robot is found on two cells, or two robots on one"));
        }
        let check = |&position: &Position| {
            Ok((self.ledger.index(position.robot)?, self.free_pose(position, &robots)?))
        };
        let found: Vec<_> = positions.iter().map(check).collect::<Result<_>>()?;
        // One may stand where another of them was thought to be, so all go before any is placed.
        positions.iter().try_for_each(|position| self.precedence.remove(position.robot))?;
        for (position, (index, pose)) in positions.iter().zip(found) {
            let robot = &mut self.ledger.robots[index];
            if vertex_of(robot.pose) != vertex_of(pose) {
                robot.stood = 0;
            }
            (robot.pose, robot.is_serving) = (pose, false);
            self.are_closures_stale |= robot.is_broken;
            self.ledger.pass_on_order(index);
            self.reach.admit(&self.tables.moves, vertex_of(pose));
            self.precedence.place(position.robot, vertex_of(pose), &mut self.ledger)?;
        }
        self.dispatcher.forget_confines();
        self.occupants = None;
        Ok(())
    }

    /// The pose of `position`, unless a robot may be there that is not among the `gone`.
    fn free_pose(&mut self, position: Position, gone: &FxHashSet<RobotId>) -> Result<PoseId> {
        let Position { robot, cell, facing } = position;
        let vertex = self.vertex(cell)?;
        let other = if self.precedence.is_lockstep() {
            let robots = self.ledger.robots.iter().map(|robot| (vertex_of(robot.pose), robot.id));
            let occupants =
                self.occupants.get_or_insert_with(|| robots.collect::<FxHashMap<_, _>>());
            occupants.get(&vertex).copied().filter(|other| !gone.contains(other))
        } else {
            self.precedence.holders(vertex).find(|other| !gone.contains(other))
        };
        if let Some(other) = other {
            let place = Origin::Zero.label(cell);
            return Err(Error::new(format!(
                "robot {robot} is on {place}, where robot {other} may be"
            )));
        }
        Ok(self.tables.moves.pose(cell, facing))
    }

    fn vertex(&self, cell: Cell) -> Result<Vertex> {
        match self.site.floor().obstacle(cell) {
            Some(fault) => Err(Error::new(format!("{} {fault}", Origin::Zero.label(cell)))),
            None => Ok(self.tables.moves.graph.vertex(cell)),
        }
    }

    fn break_down(&mut self, index: usize) {
        let robot = self.ledger.robots[index].id;
        (self.ledger.robots[index].is_broken, self.are_closures_stale) = (true, true);
        self.ledger.pass_on_order(index);
        self.precedence.halt(robot, &mut self.ledger);
        for vertex in self.precedence.whereabouts(robot).collect::<Vec<_>>() {
            self.precedence.close(vertex, &mut self.ledger);
        }
    }

    fn leave(&mut self, robot: RobotId) -> Result<()> {
        let index = self.ledger.index(robot)?;
        let reserved = self.ledger.robots[index].queue.front().copied();
        if let Some(order) = self.ledger.binding_order(index).or(reserved) {
            return Err(must_finish(robot, order));
        }
        self.are_closures_stale |= self.ledger.robots[index].is_broken;
        self.ledger.leave(index);
        self.router.leave(index);
        self.dispatcher.forget_confines();
        self.occupants = None;
        self.precedence.remove(robot)
    }

    fn add_order(&mut self, new: NewOrder) -> Result<()> {
        let order = new.order;
        if self.ledger.orders.get(order).is_some() {
            return Err(Error::new(format!("there is an order {order} already")));
        }
        let known = self.ledger.orders.len() as u64 + 1;
        limits::check(known, limits::KNOWN_TASKS, "orders known at once")?;
        self.reach.check(&self.site, &new.errands, format_args!("order {order}'s stop"))?;
        let reserved_for = new.robot.map(|robot| self.ledger.index(robot)).transpose()?;
        if reserved_for.is_none() {
            self.dispatcher.estimate(order, &new.errands, &self.tables, &mut self.searches[0]);
        }
        let (urgency, tick) = ((new.priority, new.due), self.ledger.tick);
        self.ledger.orders.add(order, new.errands, urgency, new.robot, tick);
        if let Some(index) = reserved_for {
            self.ledger.robots[index].queue.push_back(order);
            self.ledger.pass_on_order(index);
        }
        Ok(())
    }

    fn check_known(&self, order: OrderId) -> Result<()> {
        let unknown = || Error::new(format!("there is no unfinished order {order}"));
        self.ledger.orders.get(order).map(|_| ()).ok_or_else(unknown)
    }

    fn remove_order(&mut self, order: OrderId) {
        if let Some(index) = self.holder(order) {
            self.router.restart(index);
        }
        self.dispatcher.forget(order);
        self.ledger.remove_order(order);
    }

    /// The index of the robot that holds a known order.
    fn holder(&self, order: OrderId) -> Option<usize> {
        let index = self.ledger.find(self.ledger.orders[order].robot?)?;
        (self.ledger.robots[index].order == Some(order)).then_some(index)
    }

    fn serve(&mut self, robot: RobotId, order: OrderId, errand: usize) -> Result<()> {
        let index = self.ledger.index(robot)?;
        let member = &self.ledger.robots[index];
        let Some(open) = self.ledger.orders.get(order).filter(|open| errand >= open.done) else {
            return Ok(());
        };
        let is_released = member.is_serving || self.precedence.is_lockstep();
        if member.order != Some(order) || errand != open.done || !is_released {
            let cause =
                format!("errand {errand} of order {order} is not released to robot {robot}");
            return Err(Error::new(cause));
        }
        self.ledger.hold(index, Some(order));
        if self.ledger.orders.serve(order) {
            self.remove_order(order);
        }
        Ok(())
    }

    fn assign(&mut self, robot: RobotId, order: Option<OrderId>) -> Result<()> {
        let index = self.ledger.index(robot)?;
        if self.ledger.robots[index].order == order {
            return Ok(());
        }
        if let Some(held) = self.ledger.binding_order(index) {
            return Err(must_finish(robot, held));
        }
        if let Some(order) = order {
            self.check_known(order)?;
            let is_binding = |other| self.ledger.binding_order(other).is_some();
            if let Some(other) = self.ledger.orders[order].robot
                && self.holder(order).is_none_or(is_binding)
            {
                return Err(must_finish(other, order));
            }
        }
        self.ledger.assign(index, order);
        Ok(())
    }

    fn set_closed(&mut self, cells: &[Cell], is_closed: bool) -> Result<()> {
        let vertices: Vec<_> =
            cells.iter().map(|&cell| self.vertex(cell)).collect::<Result<_>>()?;
        for vertex in vertices {
            if is_closed {
                self.ledger.closed.insert(vertex);
                self.precedence.close(vertex, &mut self.ledger);
            } else {
                self.ledger.closed.remove(&vertex);
            }
        }
        self.are_closures_stale = true;
        Ok(())
    }
}

fn must_finish(robot: RobotId, order: OrderId) -> Error {
    Error::new(format!(
        "robot {robot} has begun order {order}, or is the only one that may take it"
    ))
    .with_help("cancel the order first")
}
