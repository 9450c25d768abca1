//! Random narrow floors on which the robots can take any arrangement. The benchmark runs them too.
//!
//! That they can is decided here by a rule that the controller does not use. Two robots can change
//! places at a fork, if there are the empty cells to clear any corridor that has no way round, and to
//! step aside at its end. One-way aisles change nothing while each cell can be reached from each other,
//! since a lap of a loop undoes any move.

use std::collections::BTreeSet;

use gridtick_core::Forbid;
use gridtick_core::grid::{Cell, Floor, Heading};
use gridtick_core::random::Rng;
use gridtick_lifelong::{Order, Problem, Site, Station, StationKind, Supply};

pub(crate) const KINDS: [&str; 4] = ["mazes", "trees", "corridors with bays", "one-way loops"];
pub(crate) const ORDERS: u64 = 12;

type Cells = BTreeSet<Cell>;

fn neighbours(cells: &Cells, cell: Cell) -> Vec<Cell> {
    Heading::ALL.iter().map(|&way| cell.step(way)).filter(|next| cells.contains(next)).collect()
}

/// Passages between cells two apart, with up to two walls knocked through.
fn maze(rng: &mut Rng) -> Cells {
    let (rows, cols) = (5 + 2 * rng.index(4) as i32, 5 + 2 * rng.index(5) as i32);
    let is_inside = |cell: Cell| (0..rows).contains(&cell.row) && (0..cols).contains(&cell.col);
    let (mut cells, mut stack) = (Cells::from([Cell::new(0, 0)]), vec![Cell::new(0, 0)]);
    while let Some(&at) = stack.last() {
        let mut ways = Heading::ALL;
        rng.shuffle(&mut ways);
        let mut passages = ways.iter().map(|&way| [at.step(way), at.step(way).step(way)]);
        match passages.find(|[_, to]| is_inside(*to) && !cells.contains(to)) {
            Some(passage) => {
                cells.extend(passage);
                stack.push(passage[1]);
            }
            None => _ = stack.pop(),
        }
    }
    for _ in 0..rng.index(3) {
        let row = rng.index(rows as usize) as i32;
        cells.insert(Cell::new(row, 2 * rng.index(cols as usize / 2) as i32 + (row + 1) % 2));
    }
    cells
}

/// Adds up to `count` cells that each touch just one other.
fn grow(cells: &mut Cells, count: usize, rng: &mut Rng) {
    let wanted = cells.len() + count;
    for _ in 0..20 * count {
        let all: Vec<_> = cells.iter().copied().collect();
        let cell = all[rng.index(all.len())].step(Heading::ALL[rng.index(4)]);
        if cells.len() < wanted && cell.row.min(cell.col) >= 0 && neighbours(cells, cell).len() == 1
        {
            cells.insert(cell);
        }
    }
}

/// The floor of one of the [`KINDS`], and its one-way cells.
fn floor(kind: usize, rng: &mut Rng) -> (Cells, Vec<(Cell, Heading)>) {
    let (mut cells, mut one_way) = (Cells::new(), Vec::new());
    let added = match kind {
        0 => return (maze(rng), one_way),
        1 => {
            cells.insert(Cell::new(5, 5));
            8 + rng.index(40)
        }
        2 => {
            cells.extend((0..7 + rng.index(24) as i32).map(|col| Cell::new(1, col)));
            1 + rng.index(6)
        }
        _ => {
            let (bottom, right) = (4 + rng.index(5) as i32, 6 + rng.index(10) as i32);
            one_way.extend((3..right).map(|col| (Cell::new(2, col), Heading::East)));
            one_way.extend((3..right).map(|col| (Cell::new(bottom, col), Heading::West)));
            for col in (2..=right)
                .filter(|&col| col == 2 || col == right || col % 4 == 0 && col + 1 < right)
            {
                if col == 2 || col == right || rng.chance(0.4) {
                    cells.extend((2..=bottom).map(|row| Cell::new(row, col)));
                    let way = if rng.chance(0.5) { Heading::North } else { Heading::South };
                    one_way.extend((col != 2 && col != right).then_some((Cell::new(3, col), way)));
                }
            }
            cells.extend(one_way.iter().map(|&(cell, _)| cell));
            1 + rng.index(8)
        }
    };
    grow(&mut cells, added, rng);
    (cells, one_way)
}

/// Whether a way leads from one cell to its neighbour without the step between them.
fn has_way_round(cells: &Cells, from: Cell, to: Cell) -> bool {
    let (mut seen, mut stack) = (Cells::from([from]), vec![from]);
    while let Some(at) = stack.pop() {
        let next = neighbours(cells, at).into_iter();
        stack.extend(next.filter(|&next| (at, next) != (from, to) && seen.insert(next)));
    }
    seen.contains(&to)
}

/// The empty cells with which robots can take any arrangement, or `None` if the floor has no fork.
fn holes_needed(cells: &Cells) -> Option<usize> {
    let forks = cells.iter().copied().filter(|&cell| neighbours(cells, cell).len() > 2);
    let corridor = |fork: Cell, first: Cell| {
        let (mut before, mut at, mut length) = (fork, first, 1);
        while let [one, other] = neighbours(cells, at)[..] {
            (before, at, length) = (at, if one == before { other } else { one }, length + 1);
        }
        length + if neighbours(cells, at).len() == 1 { 1 } else { 2 }
    };
    let needs =
        |fork, first| if has_way_round(cells, fork, first) { 2 } else { corridor(fork, first) };
    forks
        .flat_map(|fork| neighbours(cells, fork).into_iter().map(move |first| needs(fork, first)))
        .max()
}

/// The problem of this seed, whose kind is the seed's remainder. One in four is as full as it can be.
pub(crate) fn problem(seed: u64) -> Problem {
    let mut rng = Rng::new(seed);
    let (cells, one_way, most) = loop {
        let (cells, one_way) = floor(seed as usize % KINDS.len(), &mut rng);
        if let Some(holes) = holes_needed(&cells).filter(|holes| holes + 2 <= cells.len()) {
            let most = cells.len() - holes;
            break (cells, one_way, most);
        }
    };
    let (rows, cols) =
        cells.iter().fold((0, 0), |(rows, cols), at| (at.row.max(rows), at.col.max(cols)));
    let floor = Floor::from_fn(rows as u32 + 1, cols as u32 + 1, |cell| cells.contains(&cell));
    let mut site = Site::new(floor.unwrap()).unwrap();
    for (cell, way) in one_way {
        site.set_one_way(cell, way);
    }
    let mut cells: Vec<_> = cells.into_iter().collect();
    rng.shuffle(&mut cells);
    let stops = cells[..2 + rng.index(4)].to_vec();
    for &cell in &stops {
        let station = Station::new("", cell, StationKind::Any).with_ticks(rng.index(7) as u32);
        site.add_station(station).unwrap();
    }
    let robots = match seed / 4 % 4 {
        0 => 2,
        1 => (3 + rng.index(4)).min(most),
        2 => 2 + rng.index(most - 1),
        _ => most,
    };
    let order = |_| {
        let from = rng.index(stops.len());
        let to = (from + 1 + rng.index(stops.len() - 1)) % stops.len();
        Order::new(vec![stops[from], stops[to]]).with_release(rng.below(60))
    };
    let orders = Supply::Orders((0..ORDERS).map(order).collect());
    rng.shuffle(&mut cells);
    let forbid = Forbid::default().with_ring(true).with_following(rng.chance(0.25));
    Problem::new(site, cells[..robots].to_vec(), orders).unwrap().with_forbid(forbid)
}
