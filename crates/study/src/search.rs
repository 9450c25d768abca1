//! The search for a size of fleet. It knows sizes only by asking about them, and any answer may be `Err`
//! for "not known yet". The search then ends, and is begun again once that is known.

/// Once a fleet is twice the first guess, this many larger ones in a row that do no better end the search.
const PATIENCE: usize = 2;
/// With endless orders, twice the robots must finish this many times as much for more to be tried.
const STILL_RISING: f64 = 1.05;

/// How a size did.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Standing {
    pub(crate) passes: bool,
    /// Higher is better. It only tells sizes that fail apart.
    pub(crate) score: f64,
}

/// What a search found.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Found {
    /// This size passes, and one fewer does not.
    Smallest(usize),
    /// None that was tried passes, and this came nearest.
    Nearest(usize),
}

/// The smallest size from `least` to `most` that passes. It steps away from `guess` by 1, 2, 4 and so on,
/// and then halves the gap.
pub(crate) fn smallest<E>(
    [least, guess, most]: [usize; 3],
    mut judge: impl FnMut(usize) -> Result<Standing, E>,
) -> Result<Found, E> {
    let (mut size, mut step) = (guess.clamp(least, most), 1);
    let mut failed: Vec<(usize, f64)> = Vec::new();
    let mut passing = loop {
        let standing = judge(size)?;
        if standing.passes {
            break size;
        }
        failed.insert(failed.partition_point(|tried| tried.0 < size), (size, standing.score));
        let best = (0..failed.len()).rev().max_by(|&a, &b| failed[a].1.total_cmp(&failed[b].1));
        let (best, largest) = (best.unwrap_or(0), failed[failed.len() - 1].0);
        let is_stalled = failed.len() - best > PATIENCE && largest >= 2 * guess;
        if largest < most && !is_stalled {
            (size, step) = ((largest + step).min(most), 2 * step);
            continue;
        }
        // The steps may have passed over the few sizes that are neither too small nor too crowded.
        let around = &failed[best.saturating_sub(1)..failed.len().min(best + 2)];
        match around.windows(2).find(|pair| pair[1].0 - pair[0].0 > 1) {
            Some(pair) => size = pair[0].0.midpoint(pair[1].0),
            None => return Ok(Found::Nearest(failed[best].0)),
        }
    };
    let mut failing = failed.iter().map(|tried| tried.0).rfind(|&size| size < passing);
    step = 1;
    while passing > failing.map_or(least, |failing| failing + 1) {
        let below = passing.saturating_sub(step).max(least);
        let size = failing.map_or(below, |failing| failing.midpoint(passing));
        if judge(size)?.passes {
            (passing, step) = (size, 2 * step);
        } else {
            failing = Some(size);
        }
    }
    Ok(Found::Smallest(passing))
}

/// The size that finishes the most, of 1, 2, 4 and so on up to `most`, and whether more robots had stopped
/// paying by then.
pub(crate) fn fastest<E>(
    most: usize,
    mut rate: impl FnMut(usize) -> Result<f64, E>,
) -> Result<(usize, bool), E> {
    let mut best = (1, rate(1)?);
    while best.0 < most {
        let size = most.min(2 * best.0);
        let found = (size, rate(size)?);
        // A short last step has less to gain.
        let rise = STILL_RISING.powf((size as f64 / best.0 as f64).log2());
        if found.1 > rise * best.1 {
            best = found;
            continue;
        }
        // The top may be on either side of the best so far.
        let mut tried = vec![best, found];
        if found.1 < best.1 {
            for size in [best.0 - best.0 / 4, best.0.midpoint(size)] {
                tried.push((size, rate(size)?));
            }
        }
        let top = tried.into_iter().reduce(|top, next| if next.1 > top.1 { next } else { top });
        return Ok((top.unwrap_or(best).0, true));
    }
    Ok((best.0, false))
}
