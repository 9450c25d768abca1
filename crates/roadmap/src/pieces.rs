//! Where an edge is cut, and how fast each piece may be driven.

use gridtick_core::layout::{Edge, Layout, Vehicle, bearing, distance, wrap};

/// In metres. Shorter pieces would only slow the searches.
const SHORTEST_PIECE: f64 = 0.4;
/// In metres. A bend counts as spread over half of each line beside it, but no farther than this.
const SPREAD: f64 = 0.25;
/// In metres. A tight spot is not cut off from the rest of its piece for the sake of less.
const SLIVER: f64 = 0.05;

/// A vehicle that waits one piece short of a node leaves another the room to turn on it.
pub(crate) fn piece_length(vehicle: &Vehicle) -> f64 {
    let outline = vehicle.outline();
    (outline.turning_radius() + outline.sides()[0] / 2.0 + 0.01).max(SHORTEST_PIECE)
}

/// The metres at which each piece starts and ends, and its speed. On a curve a vehicle turns no faster
/// than it can on the spot. A tight spot is a piece of its own, so that it slows nothing else.
pub(crate) fn pieces(
    layout: &Layout,
    edge: &Edge,
    vehicle: &Vehicle,
    top_speed: f64,
) -> Vec<([f64; 2], f64)> {
    let (mut bends, mut passed) = (Vec::new(), 0.0);
    for (before, after) in layout.segments(edge).zip(layout.segments(edge).skip(1)) {
        let [back, ahead] =
            [before, after].map(|[from, to]| (distance(from, to) / 2.0).min(SPREAD));
        let angle = wrap(bearing(after[0], after[1]) - bearing(before[0], before[1])).abs();
        passed += distance(before[0], before[1]);
        bends.push((
            [passed - back, passed + ahead],
            (vehicle.turn_rate * (back + ahead) / angle).min(top_speed),
        ));
    }
    let within = |[from, to]: [f64; 2]| {
        let first = bends.partition_point(|([_, end], _)| *end <= from + 1e-9);
        bends[first..].iter().take_while(move |([start, _], _)| *start < to - 1e-9)
    };
    let speed = |metres| within(metres).map(|&(_, speed)| speed).fold(top_speed, f64::min);
    let length = layout.length(edge);
    let count = ((length / piece_length(vehicle)) as u32).max(1);
    let mut cuts = vec![0.0];
    for piece in 1..=count {
        let [from, to] = [piece - 1, piece].map(|cut| length * (f64::from(cut) / f64::from(count)));
        let slowest = speed([from, to]);
        let tight = || {
            within([from, to])
                .filter(|(_, speed)| *speed < 2.0 * slowest && 2.0 * slowest < top_speed)
        };
        let ends =
            tight().next().zip(tight().last()).map(|((first, _), (last, _))| [first[0], last[1]]);
        cuts.extend(
            ends.into_iter().flatten().filter(|cut| (from + SLIVER..to - SLIVER).contains(cut)),
        );
        cuts.push(to);
    }
    cuts.windows(2).map(|ends| [ends[0], ends[1]]).map(|metres| (metres, speed(metres))).collect()
}
