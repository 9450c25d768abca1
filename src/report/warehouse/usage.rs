//! Adds up how a run's robots and stations spent their time.

use gridtick_core::grid::Cell;
use gridtick_lifelong::{Action, State, Warehouse};
use rustc_hash::FxHashMap;

use super::jam::{Jam, Watch};
use super::journey::Journey;

#[derive(Default)]
pub(super) struct Usage {
    /// The ticks in which a robot had a task, added up over the robots.
    pub(super) busy: u64,
    /// Those in which it was not served and got no further, in all and by cell.
    pub(super) held: u64,
    pub(super) held_at: FxHashMap<Cell, u64>,
    /// Those that fell within the trips that were finished.
    pub(super) held_in_finished: u64,
    /// For each station, the errands done there, and the ticks of arriving and being served.
    pub(super) served: Vec<u64>,
    pub(super) serving: Vec<u64>,
    /// The ticks in which a task had no robot, and the part of `busy` that fell in them.
    pub(super) ticks_with_backlog: u64,
    pub(super) busy_with_backlog: u64,
    pub(super) jam: Option<Jam>,
}

impl Usage {
    pub(super) fn of(warehouse: &Warehouse) -> Self {
        let (simulation, history) = (warehouse.simulation(), warehouse.history().ticks());
        let (state, site) = (simulation.state(), simulation.state().site());
        let none = vec![0; site.stations().len()];
        let mut usage = Self { served: none.clone(), serving: none, ..Self::default() };
        let starts = simulation.problem().starts();
        let mut robots: Vec<_> = starts.iter().map(|&cell| Journey::new(cell)).collect();
        let mut watch = Watch::new(state);
        let mut dealt = dealt(state).into_iter().peekable();
        let mut finished = 0;
        for (tick, at) in history.iter().zip(1..) {
            while let Some((_, robot, task)) = dealt.next_if(|next| next.0 <= at) {
                robots[robot].take(Some(task), at - 1);
            }
            tick.assigned.iter().for_each(|&(robot, task)| robots[robot].take(task, at - 1));
            let before = usage.busy;
            for (index, (robot, &action)) in robots.iter_mut().zip(&tick.actions).enumerate() {
                (robot.cell, robot.facing) = action.apply(robot.cell, robot.facing);
                usage.add(state, robot, action, at);
                watch.see(index, robot, action, at);
            }
            let known = state.tasks().partition_point(|task| task.revealed < at) as u64;
            if known > finished + usage.busy - before {
                usage.ticks_with_backlog += 1;
                usage.busy_with_backlog += usage.busy - before;
            }
            finished += tick.finished.len() as u64;
        }
        usage.jam = watch.verdict(warehouse, &robots);
        usage
    }

    fn add(&mut self, state: &State, robot: &mut Journey, action: Action, tick: u64) {
        let Some(task) = robot.task.map(|task| &state.tasks()[task]) else { return };
        let next = task.done.partition_point(|&done| done < tick);
        let errand = task.errands[next];
        self.busy += 1;
        if !robot.is_useful(action, errand, tick) {
            robot.held += 1;
            self.held += 1;
            *self.held_at.entry(robot.cell).or_default() += 1;
        }
        if robot.cell != errand {
            return;
        }
        let is_done = task.done.get(next) == Some(&tick);
        if let Some(station) = state.site().station_at(errand) {
            self.serving[station] += 1;
            self.served[station] += u64::from(is_done);
        }
        if task.finished() == Some(tick) {
            self.held_in_finished += robot.held;
            robot.take(None, tick);
        } else if is_done {
            robot.set_out(tick);
        }
    }
}

/// Dealt tasks are in no schedule. Each is the tick in which it is taken, its robot and its index.
fn dealt(state: &State) -> Vec<(u64, usize, usize)> {
    let tasks = state.tasks().iter().enumerate().filter(|_| state.has_queues());
    let mut dealt: Vec<_> =
        tasks.filter_map(|(index, task)| Some((task.taken?, task.robot?, index))).collect();
    dealt.sort_unstable();
    dealt
}
