//! What each event does.

use gridtick_core::layout::Placement;
use gridtick_core::{Error, Result, limits};
use gridtick_roadmap::{Approach, Move, PoseId, Step};

use super::{Controller, Robot, millis};
use crate::timetable::NEVER;
use crate::{Event, OrderId, RobotId};

impl Controller {
    /// Takes note of an event. Nothing is released until the next `step` or `release`.
    ///
    /// # Errors
    /// If it names what is not there, or cannot be honoured. It then changes nothing.
    pub fn apply(&mut self, event: Event) -> Result<()> {
        match event {
            Event::Joined { robot, kind, at, battery, unfinished } => {
                return self.join(robot, kind, at, level(battery)?, &unfinished);
            }
            Event::Finished { robot, number } => return self.finish(self.index(robot)?, number),
            Event::Ordered { order, stops, priority, due, robot } => {
                return self.add_order(order, stops, (priority, due), robot);
            }
            Event::Cancelled { order } => return self.cancel(order),
            Event::Battery { robot, level: battery } => {
                let index = self.index(robot)?;
                self.robots[index].battery = level(battery)?;
                return Ok(());
            }
            Event::OffDuty { robot } | Event::OnDuty { robot } => {
                let index = self.index(robot)?;
                self.robots[index].is_on_duty = matches!(event, Event::OnDuty { .. });
                if !self.robots[index].is_on_duty {
                    self.give_up_orders(index);
                }
                self.dispatch_at = -NEVER;
                return Ok(());
            }
            Event::BrokeDown { robot } => self.halt(self.index(robot)?),
            Event::Repaired { robot } => {
                let index = self.index(robot)?;
                self.timetable.itineraries[index].is_halted = false;
                self.robots[index].has_progressed = true;
                self.note_change(index);
            }
            Event::Left { robot } => self.leave(self.index(robot)?)?,
            Event::Closed { edge } => drop(self.barriers.closed.insert(self.edge(edge)?)),
            Event::Opened { edge } => drop(self.barriers.closed.remove(&self.edge(edge)?)),
            Event::Obstacle { id, at, radius } => {
                if !(at.position.iter().all(|part| part.is_finite())
                    && radius.is_finite()
                    && radius > 0.0)
                {
                    return Err(Error::new(
                        "expected an obstacle with a place, and a radius above 0",
                    ));
                }
                let shapes = self.roadmap.shapes_near(at, radius);
                if self.barriers.obstacles.get(&id) == Some(&shapes) {
                    return Ok(());
                }
                self.barriers.obstacles.insert(id, shapes);
            }
            Event::Cleared { id } => drop(self.barriers.obstacles.remove(&id)),
        }
        self.have_barriers_changed = true;
        Ok(())
    }

    fn index(&self, robot: RobotId) -> Result<usize> {
        self.indices
            .get(&robot)
            .copied()
            .ok_or_else(|| Error::new(format!("there is no robot {robot}")))
    }

    fn edge(&self, edge: usize) -> Result<usize> {
        let is_there = edge < self.roadmap.layout().edges.len();
        is_there.then_some(edge).ok_or_else(|| Error::new(format!("there is no edge {edge}")))
    }

    fn join(
        &mut self,
        id: RobotId,
        kind: usize,
        at: Placement,
        battery: f64,
        unfinished: &[Step],
    ) -> Result<()> {
        limits::check(self.robots.len() as u64 + 1, limits::VEHICLES, "vehicles")?;
        if self.indices.contains_key(&id) {
            return Err(Error::new(format!("robot {id} has joined already")));
        }
        if kind >= self.roadmap.vehicles().len() {
            return Err(Error::new(format!("there is no kind of vehicle {kind}")));
        }
        let mut approaches = self.roadmap.locate(kind, at).into_iter();
        let Some((pose, motions)) =
            approaches.find_map(|approach| self.follow(approach, unfinished))
        else {
            let [x, y] = at.position;
            let error =
                Error::new(format!("robot {id} is on no lane that it may use, at {x:.2}, {y:.2}"));
            return Err(error.with_help("put it on a node, or along a lane"));
        };
        let (index, stand) = (self.robots.len(), self.roadmap.pose(pose).shape);
        let shapes = motions.iter().map(|motion| motion.shape).chain([stand]);
        let users: Vec<_> = shapes.flat_map(|shape| self.timetable.users(shape, index)).collect();
        if let Some((other, _)) = users.iter().find(|(_, [comes, _])| *comes == -NEVER) {
            let other = self.robots[*other].id;
            return Err(Error::new(format!("robot {id} cannot join where robot {other} may be")));
        }
        self.timetable.join(pose, &motions, self.now);
        if unfinished.is_empty() {
            // Its way onto the roadmap is its own already, but it has yet to be told.
            self.untold.extend(motions.first().map(|&motion| (id, motion)));
        }
        self.indices.insert(id, index);
        self.cut_off.clear();
        self.robots.push(Robot {
            id,
            kind,
            battery,
            is_on_duty: true,
            orders: Vec::new(),
            charging: None,
            needs: None,
            waits_for: None,
            stopped_by: None,
            waiters: Vec::new(),
            has_progressed: true,
            stale_since: Some(self.now),
            review_at: self.now,
            forecast: NEVER,
            failures: 0,
            given_way: 0,
            shuns: None,
        });
        self.cut(users.into_iter().map(|(other, _)| other).collect());
        (self.dispatch_at, self.timetable.now) = (-NEVER, -NEVER);
        Ok(())
    }

    /// The pose that an approach starts on, and its moves through `steps`, if those follow from it.
    fn follow(&self, approach: Approach, steps: &[Step]) -> Option<(PoseId, Vec<Move>)> {
        let (start, mut motions) = match approach {
            Approach::On(pose) => (pose, Vec::new()),
            Approach::Within(motion) => (motion.to, vec![motion]),
        };
        if !motions.iter().zip(steps).all(|(motion, &step)| is_like(motion.step, step)) {
            return None;
        }
        for &step in steps.iter().skip(motions.len()) {
            let mut next = self.roadmap.leaving(motions.last().map_or(start, |motion| motion.to));
            motions.push(*next.find(|(_, next)| is_like(next.step, step))?.1);
        }
        Some((start, motions))
    }

    fn finish(&mut self, index: usize, number: u64) -> Result<()> {
        let itinerary = &mut self.timetable.itineraries[index];
        if number >= itinerary.base + itinerary.released as u64 {
            let robot = self.robots[index].id;
            return Err(Error::new(format!("robot {robot}'s step {number} is not released")));
        }
        let done = (number + 1).saturating_sub(itinerary.base) as usize;
        if done <= itinerary.done {
            return Ok(());
        }
        itinerary.done = done;
        self.have_barriers_changed |= itinerary.is_halted;
        let robot = &mut self.robots[index];
        // Nothing is released after a stop, so only the last step can be one.
        if let Step::Serve { order, stop, .. } = itinerary.slots[done - 1].motion.step
            && self
                .orders
                .get(order)
                .is_some_and(|open| open.robot == Some(robot.id) && open.done == stop)
            && self.orders.serve(order)
        {
            self.orders.remove(order);
            robot.orders.retain(|&own| own != order);
            self.dispatch_at = -NEVER;
        }
        robot.has_progressed = true;
        self.woken.push(index);
        self.woken.append(&mut robot.waiters);
        Ok(())
    }

    fn halt(&mut self, index: usize) {
        self.timetable.replace(index, &[], true);
        self.timetable.itineraries[index].is_halted = true;
        self.give_up_orders(index);
        let robot = &mut self.robots[index];
        robot.charging = robot.charging.filter(|charging| charging.is_begun);
    }

    /// Puts back in line those of the vehicle's orders that could go to another.
    pub(super) fn give_up_orders(&mut self, index: usize) {
        for order in self.robots[index].orders.clone() {
            if self.orders[order].is_transferable() && self.stops_released(index, order) == 0 {
                self.orders.set_robot(order, None);
                self.robots[index].orders.retain(|&own| own != order);
                self.dispatch_at = -NEVER;
            }
        }
        self.note_change(index);
    }

    fn leave(&mut self, index: usize) -> Result<()> {
        let id = self.robots[index].id;
        let is_bound = |&&order: &&OrderId| {
            !self.orders[order].is_transferable() || self.stops_released(index, order) > 0
        };
        if let Some(order) = self.robots[index].orders.iter().find(is_bound) {
            let error = Error::new(format!("robot {id} cannot leave with order {order}"));
            return Err(error.with_help("cancel the order first"));
        }
        self.give_up_orders(index);
        self.timetable.leave(index);
        self.robots.swap_remove(index);
        self.untold.retain(|&(robot, _)| robot != id);
        self.indices = self.robots.iter().map(|robot| robot.id).zip(0..).collect();
        self.woken = (0..self.robots.len()).collect();
        for robot in &mut self.robots {
            (robot.waits_for, robot.waiters) = (None, Vec::new());
        }
        Ok(())
    }

    fn add_order(
        &mut self,
        order: OrderId,
        stops: Vec<usize>,
        (priority, due): (Option<u32>, Option<f64>),
        robot: Option<RobotId>,
    ) -> Result<()> {
        limits::check(self.orders.len() as u64 + 1, limits::KNOWN_TASKS, "unfinished orders")?;
        if self.orders.get(order).is_some() {
            return Err(Error::new(format!("order {order} is known already")));
        }
        let index = robot.map(|robot| self.index(robot)).transpose()?;
        self.check_order(&stops, index.map(|index| self.robots[index].kind))?;
        self.orders.add(order, stops, (priority, due.map(millis)), robot, self.now as u64);
        if let Some(index) = index {
            self.give_up_orders(index);
            self.assign(index, order);
        } else {
            self.let_overtake(order);
        }
        self.dispatch_at = -NEVER;
        Ok(())
    }

    /// Refuses stops that no vehicle of this kind could ever do, or with none, of any kind.
    ///
    /// # Errors
    /// If there are none or too many, one is out of reach, or they take more than a battery.
    pub fn check_order(&mut self, stops: &[usize], kind: Option<usize>) -> Result<()> {
        limits::check(stops.len() as u64, limits::ERRANDS, "stops in one order")?;
        let roadmap = self.roadmap.clone();
        let stations = &roadmap.layout().stations;
        if stops.is_empty() || stops.iter().any(|&stop| stop >= stations.len()) {
            return Err(Error::new("expected an order to have stops, and each to be a station"));
        }
        let kinds =
            (0..roadmap.vehicles().len()).filter(|&own| kind.is_none_or(|kind| kind == own));
        let able =
            kinds.clone().filter(|&kind| stops.iter().all(|&stop| roadmap.reaches(kind, stop)));
        if able.clone().next().is_none() {
            let lost =
                stops.iter().find(|&&stop| !kinds.clone().any(|kind| roadmap.reaches(kind, stop)));
            let cause =
                lost.map_or("no one kind of vehicle can reach all of its stops".into(), |&stop| {
                    format!(
                        "no vehicle can get to station `{}` and away again",
                        stations[stop].name
                    )
                });
            return Err(Error::new(cause).with_help("`gridtick check` says why"));
        }
        if able.into_iter().any(|kind| self.fits_battery(kind, stops)) {
            return Ok(());
        }
        Err(Error::new("its trip, from a charger and back, takes more than a full battery"))
    }

    fn cancel(&mut self, order: OrderId) -> Result<()> {
        let open = self
            .orders
            .remove(order)
            .ok_or_else(|| Error::new(format!("there is no order {order}")))?;
        self.cut_off.remove(&order);
        if let Some(&index) = open.robot.and_then(|robot| self.indices.get(&robot)) {
            self.robots[index].orders.retain(|&own| own != order);
            self.note_change(index);
        }
        self.dispatch_at = -NEVER;
        Ok(())
    }
}

fn level(battery: f64) -> Result<f64> {
    let fault = || Error::new(format!("expected a battery from 0 to 1, found {battery}"));
    (0.0..=1.0).contains(&battery).then_some(battery).ok_or_else(fault)
}

/// Whether two steps are the same motion, though one has been stored and read again.
fn is_like(own: Step, other: Step) -> bool {
    match (own, other) {
        (
            Step::Drive { edge, metres: [_, end], is_backwards, .. },
            Step::Drive { edge: lane, metres: [_, metres], is_backwards: is_away, .. },
        ) => (edge, is_backwards) == (lane, is_away) && (end - metres).abs() < 1e-6,
        (Step::Turn { angle }, Step::Turn { angle: other }) => (angle - other).abs() < 1e-6,
        _ => own == other,
    }
}
