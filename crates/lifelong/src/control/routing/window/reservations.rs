//! The reservation table: every robot's path through the window, and who is on each vertex in each tick.

use gridtick_search::Vertex;
use serde::{Deserialize, Serialize};

use crate::moves::{PoseId, quarters_between, turned, vertex_of};

/// The most ticks that a window looks ahead.
const LONGEST: usize = 22;

/// A robot's index. Half the usual width keeps a vertex's whole window in one cache line.
pub(super) type AgentId = u16;

pub(super) const NOBODY: AgentId = AgentId::MAX;

/// A robot's poses, from the present one to the window's end.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub(super) struct WindowPath {
    pub(super) poses: [PoseId; LONGEST + 1],
    /// What it costs beyond the least that the robot's goal allows.
    pub(super) delay: i32,
}

impl WindowPath {
    pub(super) fn still(pose: PoseId) -> Self {
        Self { poses: [pose; LONGEST + 1], delay: 0 }
    }

    #[inline]
    pub(super) fn vertex(&self, tick: usize) -> Vertex {
        vertex_of(self.poses[tick])
    }

    /// If it starts with a turn, leaves it only the turns that its next move needs.
    ///
    /// A turn costs a robot that must wait nothing, so searches turn it to and fro.
    pub(super) fn spare_turns(&mut self, window: usize) {
        let pose = self.poses[0];
        if self.poses[1] == pose || self.vertex(1) != vertex_of(pose) {
            return;
        }
        let leaves = (1..window).find(|&tick| self.vertex(tick + 1) != vertex_of(pose));
        let last = leaves.unwrap_or(window);
        let (end, needed) = (self.poses[last], quarters_between(pose, self.poses[last]) as usize);
        if needed < last {
            // With no move in sight, it does not know yet which way it will have to face.
            self.poses[1..last].fill(if leaves.is_some() { end } else { pose });
            if needed == 2 {
                self.poses[if leaves.is_some() { 1 } else { last - 1 }] = turned(pose, 1);
            }
        }
    }
}

#[derive(Clone, Default)]
pub(super) struct Reservations {
    pub(super) window: usize,
    pub(super) paths: Vec<WindowPath>,
    /// By vertex, then tick. The tick after the window's end is always empty.
    owners: Vec<AgentId>,
    pub(super) forbids_following: bool,
}

impl Reservations {
    /// Replaces all the paths by some that do not collide.
    pub(super) fn set(
        &mut self,
        paths: &[WindowPath],
        vertices: usize,
        window: usize,
        forbids_following: bool,
    ) {
        (self.window, self.forbids_following) = (window, forbids_following);
        self.owners.clear();
        self.owners.resize(vertices * (window + 2), NOBODY);
        self.paths.clear();
        self.paths.extend(paths);
        (0..paths.len()).for_each(|robot| self.mark(robot as AgentId, 0, robot as AgentId));
    }

    #[inline]
    fn owner(&self, vertex: Vertex, tick: usize) -> AgentId {
        self.owners[vertex as usize * (self.window + 2) + tick]
    }

    #[inline]
    fn mark(&mut self, robot: AgentId, first: usize, owner: AgentId) {
        let path = &self.paths[usize::from(robot)];
        for tick in first..=self.window {
            self.owners[path.vertex(tick) as usize * (self.window + 2) + tick] = owner;
        }
    }

    /// Frees what a robot holds after tick `kept`.
    #[inline]
    pub(super) fn lift(&mut self, robot: AgentId, kept: usize) {
        self.mark(robot, kept + 1, NOBODY);
    }

    /// Gives a robot that was lifted after tick `kept` a path that is free from then on.
    #[inline]
    pub(super) fn place(&mut self, robot: AgentId, path: &WindowPath, kept: usize) {
        self.paths[usize::from(robot)] = *path;
        self.mark(robot, kept + 1, robot);
    }

    /// The robots that a lifted robot would meet if it went from one vertex at `tick` to another or
    /// the same. Any of them may be `NOBODY`, and one may be named twice.
    #[inline]
    pub(super) fn met(&self, from: Vertex, to: Vertex, tick: usize) -> [AgentId; 3] {
        let there = self.owner(to, tick + 1);
        let before = if from == to { NOBODY } else { self.owner(to, tick) };
        if self.forbids_following {
            return [there, before, self.owner(to, tick + 2)];
        }
        let is_swap = before != NOBODY && self.owner(from, tick + 1) == before;
        [there, if is_swap { before } else { NOBODY }, NOBODY]
    }

    /// Whether a lifted robot could take `path`.
    pub(super) fn is_free(&self, path: &WindowPath) -> bool {
        let is_clear =
            |tick| self.met(path.vertex(tick), path.vertex(tick + 1), tick) == [NOBODY; 3];
        (0..self.window).all(is_clear)
    }

    /// Whether a placed robot moves in a closed loop with others that are placed.
    pub(super) fn is_in_ring(&self, robot: AgentId) -> bool {
        (0..self.window).any(|tick| {
            let leader = |&robot: &AgentId| {
                let to = self.paths[usize::from(robot)].vertex(tick + 1);
                let leader = self.owner(to, tick);
                (leader != NOBODY && leader != robot && self.owner(to, tick + 1) == robot)
                    .then_some(leader)
            };
            std::iter::successors(leader(&robot), leader).any(|other| other == robot)
        })
    }
}
