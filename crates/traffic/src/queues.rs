//! For each resource, the actions that have asked for it, in order.

use std::collections::VecDeque;
use std::collections::hash_map::Entry;
use std::hash::Hash;

use rustc_hash::FxHashMap;

use super::action::{ActionId, RobotId};

/// One action's place in the queue for one resource.
#[derive(Debug, Clone, Copy)]
pub(super) struct Claim {
    pub(super) robot: RobotId,
    pub(super) number: u64,
    /// Whether the robot still holds the resource at the end of the action.
    pub(super) is_held: bool,
}

impl Claim {
    pub(super) fn action(self) -> ActionId {
        ActionId { robot: self.robot, number: self.number }
    }

    /// The action whose finishing frees the resource.
    pub(super) fn until(self) -> ActionId {
        ActionId { robot: self.robot, number: self.number + u64::from(self.is_held) }
    }
}

#[derive(Debug, Clone, Default)]
struct Queue {
    claims: VecDeque<Claim>,
    /// How many claims at the front are of one robot. Those are granted, and the rest wait.
    granted: usize,
}

impl Queue {
    fn grant(&mut self, mut on_grant: impl FnMut(ActionId)) {
        while let Some(claim) = self.claims.get(self.granted)
            && claim.robot == self.claims[0].robot
        {
            on_grant(claim.action());
            self.granted += 1;
        }
    }
}

#[derive(Debug, Clone, Copy)]
enum State {
    /// Its only claim, which is granted. Most resources have no more, and so need no queue.
    Granted(Claim),
    /// The index of its queue, which has two claims or more.
    Wanted(u32),
    FreedBy(RobotId, u64),
}

/// Few of a floor's resources are wanted at once, so they share their queues.
#[derive(Debug, Clone, Default)]
struct Pool {
    queues: Vec<Queue>,
    spare: Vec<u32>,
}

impl Pool {
    /// The queue of a resource, which gets one if it has none.
    fn open(&mut self, state: &mut State) -> &mut Queue {
        if let State::Wanted(index) = *state {
            return &mut self.queues[index as usize];
        }
        let index = self.spare.pop().unwrap_or_else(|| {
            self.queues.push(Queue::default());
            self.queues.len() as u32 - 1
        });
        let queue = &mut self.queues[index as usize];
        if let State::Granted(claim) = std::mem::replace(state, State::Wanted(index)) {
            queue.claims.push_back(claim);
        }
        queue.granted = queue.claims.len();
        queue
    }

    /// Drops the claim at `place` from the queue `index`, which has two or more.
    #[inline]
    fn remove(&mut self, index: u32, place: usize, on_grant: impl FnMut(ActionId)) -> State {
        let queue = &mut self.queues[index as usize];
        _ = if place == 0 { queue.claims.pop_front() } else { queue.claims.remove(place) };
        queue.granted -= usize::from(place < queue.granted);
        queue.grant(on_grant);
        if queue.claims.len() == 1
            && let Some(only) = queue.claims.pop_front()
        {
            self.spare.push(index);
            return State::Granted(only);
        }
        State::Wanted(index)
    }
}

#[derive(Debug, Clone)]
pub(super) struct Queues<R> {
    states: FxHashMap<R, State>,
    pool: Pool,
}

impl<R> Default for Queues<R> {
    fn default() -> Self {
        Self { states: FxHashMap::default(), pool: Pool::default() }
    }
}

impl<R: Copy + Eq + Hash> Queues<R> {
    /// The claims on `resource`, first to last.
    pub(super) fn of(&self, resource: R) -> impl DoubleEndedIterator<Item = Claim> {
        let (only, queue) = match self.states.get(&resource) {
            Some(State::Granted(claim)) => (Some(claim), None),
            Some(&State::Wanted(index)) => (None, Some(&self.pool.queues[index as usize].claims)),
            Some(State::FreedBy(..)) | None => (None, None),
        };
        only.into_iter().chain(queue.into_iter().flatten()).copied()
    }

    /// Each resource that has a claim, in no set order.
    pub(super) fn wanted(&self) -> impl Iterator<Item = R> {
        let wanted = self.states.iter().filter(|(_, state)| !matches!(state, State::FreedBy(..)));
        wanted.map(|(&resource, _)| resource)
    }

    #[inline]
    pub(super) fn free_after(&self, resource: R) -> Option<ActionId> {
        match *self.states.get(&resource)? {
            State::Granted(claim) => Some(claim.until()),
            State::Wanted(index) => Some(self.pool.queues[index as usize].claims.back()?.until()),
            State::FreedBy(robot, number) => Some(ActionId { robot, number }),
        }
    }

    /// The queue that `claim` must join. There is none if `resource` is free, and then it is granted.
    #[inline]
    fn queue_for(&mut self, resource: R, claim: Claim) -> Option<&mut Queue> {
        let state = self.states.entry(resource).or_insert(State::FreedBy(0, 0));
        if let State::FreedBy(..) = state {
            *state = State::Granted(claim);
            return None;
        }
        Some(self.pool.open(state))
    }

    /// Adds `claim` at the back, or right behind its robot's last one if it `keeps_place`. Returns
    /// whether it is granted.
    #[inline]
    pub(super) fn ask(&mut self, resource: R, claim: Claim, keeps_place: bool) -> bool {
        let Some(Queue { claims, granted }) = self.queue_for(resource, claim) else { return true };
        let own = keeps_place.then(|| claims.iter().rposition(|other| other.robot == claim.robot));
        let place = own.flatten().map_or(claims.len(), |own| own + 1);
        if place == claims.len() {
            claims.push_back(claim);
        } else {
            claims.insert(place, claim);
        }
        let is_granted = place <= *granted && claims[0].robot == claim.robot;
        *granted += usize::from(is_granted);
        is_granted
    }

    /// Puts a new robot's `claim` before all others, and takes back what was granted to them.
    pub(super) fn put_first(&mut self, resource: R, claim: Claim, on_loss: impl FnMut(ActionId)) {
        let Some(Queue { claims, granted }) = self.queue_for(resource, claim) else { return };
        claims.range(..*granted).map(|claim| claim.action()).for_each(on_loss);
        claims.push_front(claim);
        *granted = 1;
    }

    /// Drops the first claim, whose robot is done with `resource`.
    #[inline]
    pub(super) fn free(&mut self, resource: R, on_grant: impl FnMut(ActionId)) {
        let Some(state) = self.states.get_mut(&resource) else { return };
        match *state {
            State::Granted(claim) => *state = State::FreedBy(claim.robot, claim.until().number),
            State::Wanted(index) => *state = self.pool.remove(index, 0, on_grant),
            State::FreedBy(..) => {}
        }
    }

    /// Drops the last claim of `robot`, wherever it stands in the queue.
    pub(super) fn withdraw(&mut self, resource: R, robot: RobotId, on_grant: impl FnMut(ActionId)) {
        let Entry::Occupied(mut entry) = self.states.entry(resource) else { return };
        match *entry.get() {
            State::Granted(claim) if claim.robot == robot => _ = entry.remove(),
            State::Wanted(index) => {
                let claims = &self.pool.queues[index as usize].claims;
                if let Some(place) = claims.iter().rposition(|claim| claim.robot == robot) {
                    entry.insert(self.pool.remove(index, place, on_grant));
                }
            }
            State::Granted(_) | State::FreedBy(..) => {}
        }
    }

    /// Forgets the resources that have no claim, and gives back the spare queues.
    pub(super) fn prune(&mut self) {
        let mut old = std::mem::take(&mut self.pool).queues;
        self.states.retain(|_, state| {
            if let State::Wanted(index) = state {
                let mut queue = std::mem::take(&mut old[*index as usize]);
                queue.claims.shrink_to(2 * queue.claims.len());
                *index = self.pool.queues.len() as u32;
                self.pool.queues.push(queue);
            }
            !matches!(state, State::FreedBy(..))
        });
        self.states.shrink_to(2 * self.states.len());
    }
}
