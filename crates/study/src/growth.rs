//! More or fewer orders, with the same rhythm through the day.

use gridtick_core::random::Rng;
use gridtick_core::{Result, limits};

/// A copy comes in among this many orders on each side of its original, and so not in the same instant.
const NEIGHBOURS: usize = 5;

/// An order of a grown list.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Copied {
    /// The order whose stops, priority and allowed time it has.
    pub of: usize,
    /// 0 for that order itself, and from 1 for its copies.
    pub copy: u64,
    /// When it comes in.
    pub release: f64,
}

impl Copied {
    /// Its id, if its original's is `id`.
    pub fn id(&self, id: &str) -> String {
        if self.copy == 0 { id.to_owned() } else { format!("{id}+{}", self.copy) }
    }
}

/// `factor` times as many orders as have these `releases`, in order of time. Those that are copied or
/// left out are spread over the whole list, so every hour grows alike.
///
/// # Errors
/// If that is too many orders.
pub fn grow(releases: &[f64], factor: f64, seed: u64) -> Result<Vec<Copied>> {
    limits::check((releases.len() as f64 * factor) as u64, limits::KNOWN_TASKS, "orders")?;
    let mut sorted: Vec<_> = (0..releases.len()).collect();
    sorted.sort_by(|&one, &other| releases[one].total_cmp(&releases[other]));
    let (mut rng, mut grown) = (Rng::new(seed), Vec::new());
    let (whole, mut extras) = (factor as u64, 0);
    for (block, orders) in sorted.chunks(2 * NEIGHBOURS).enumerate() {
        // Drawing within each block keeps a pattern in the list from deciding who is copied.
        let first = block * 2 * NEIGHBOURS;
        let due = ((first + orders.len()) as f64 * factor.fract()).round() as u64;
        let chosen = rng.distinct(due - extras, orders.len() as u64);
        extras += chosen.len() as u64;
        for (at, &of) in orders.iter().enumerate() {
            for copy in 0..whole + u64::from(chosen.contains(&(at as u64))) {
                let low = (first + at).saturating_sub(NEIGHBOURS);
                let high = (first + at + NEIGHBOURS).min(sorted.len() - 1);
                let gap = low + rng.index(high - low);
                let [from, to] = [gap, high.min(gap + 1)].map(|at| releases[sorted[at]]);
                let near = from + (to - from) * rng.unit();
                grown.push(Copied {
                    of,
                    copy,
                    release: if copy == 0 { releases[of] } else { near },
                });
            }
        }
    }
    grown.sort_by(|one, other| one.release.total_cmp(&other.release));
    Ok(grown)
}
