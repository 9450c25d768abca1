//! The fans that a laser draws through windows: floor on the map, where no robot can go.
//!
//! A room is closed by walls that the laser hit. A fan is bounded by space that it never saw.

use gridtick_core::grid::{Bits, Cell, Floor};

/// A pixel is in a fan if the view from it ends in unseen space in this many of eight directions.
const LEAST_OPEN: u8 = 6;
/// A fan spreads over the pixels next to it for which that is so in this many.
const HALF_OPEN: u8 = 4;
/// In square metres. A smaller patch is a shadow's edge.
const SMALLEST: f64 = 0.5;
/// If more than this share of the floor looks like fans, the map does not mark its walls.
const MOST_SHARE: f64 = 0.25;

/// The fans among the free `pixels` of a map, whose `occupied` pixels are floor in a grid of their own.
/// `pixel` is the side of one in metres.
pub fn fans(pixels: &Floor, occupied: &Floor, pixel: f64) -> Floor {
    let (rows, cols) = (pixels.rows() as i32, pixels.cols() as i32);
    let mut votes = vec![0u8; pixels.area()];
    for (down, right) in [(0, 1), (1, 0), (1, 1), (1, -1)] {
        let along =
            |cell: Cell, steps: i32| Cell::new(cell.row + steps * down, cell.col + steps * right);
        // A wall may lie a pixel behind the last free one. The image's border counts as a wall.
        let is_open = |end: Cell, way: i32| {
            [1, 2].map(|steps| along(end, steps * way)).iter().all(|&cell| {
                (0..rows).contains(&cell.row)
                    && (0..cols).contains(&cell.col)
                    && !occupied.is_floor(cell)
            })
        };
        for first in pixels.cells().filter(|&cell| !pixels.is_floor(along(cell, -1))) {
            let run = (0..rows + cols)
                .map(|steps| along(first, steps))
                .take_while(|&cell| pixels.is_floor(cell));
            let open = u8::from(is_open(first, -1))
                + u8::from(is_open(run.clone().last().unwrap_or(first), 1));
            if open > 0 {
                run.for_each(|cell| votes[pixels.index(cell)] += open);
            }
        }
    }
    let open = |least: u8| pixels.with_free(votes.iter().map(|&votes| votes >= least).collect());
    let smallest = SMALLEST / (pixel * pixel);
    let seeds: Vec<_> = patches(&open(LEAST_OPEN), smallest).cells().collect();
    // A speck of other floor within a fan would draw the robot there.
    let fans = pixels
        .without(&patches(&pixels.without(&open(HALF_OPEN)), smallest))
        .reachable_from(&seeds);
    if fans.count() as f64 > MOST_SHARE * pixels.count() as f64 {
        fans.without(&fans)
    } else {
        fans
    }
}

/// The connected parts of `floor` that have at least so many `cells`.
pub(super) fn patches(floor: &Floor, cells: f64) -> Floor {
    let (mut rest, mut kept, mut runs) = (floor.free_bits(), Bits::zeros(floor.area()), Vec::new());
    let mut from = 0;
    while let Some(first) = rest.first(from..floor.area(), true) {
        floor.flood(&mut rest, first, |run| runs.push(run));
        let is_large = runs.iter().map(ExactSizeIterator::len).sum::<usize>() as f64 >= cells;
        runs.drain(..).for_each(|run| kept.fill(run, is_large));
        from = first;
    }
    floor.with_free(kept)
}
