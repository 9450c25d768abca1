//! The shapes of a roadmap, each kept once, and which of them conflict.

use gridtick_core::{Result, limits};
use rustc_hash::FxHashMap;

use crate::ShapeId;
use crate::geometry::Convex;
use crate::lists::Lists;

/// The most pairs of shapes in conflict. Each takes 16 bytes while they are found.
const MOST_CONFLICTS: u64 = 30_000_000;
/// The most shapes, of which each takes about 500 bytes.
pub(crate) const MOST_SHAPES: u64 = 2_000_000;

#[derive(Debug)]
pub(crate) struct Shape {
    pub(crate) parts: Vec<Convex>,
    pub(crate) blocks: Vec<u32>,
}

impl Shape {
    pub(crate) fn overlaps(&self, other: &Convex) -> bool {
        self.parts.iter().any(|part| part.overlaps(other))
    }
}

#[derive(Default)]
pub(crate) struct Shapes {
    pub(crate) all: Vec<Shape>,
    known: FxHashMap<Vec<u64>, ShapeId>,
}

impl Shapes {
    /// The two ways along a lane have one shape, and so do all the poses of a disc on a node.
    pub(crate) fn add(&mut self, parts: Vec<Convex>, mut blocks: Vec<u32>) -> ShapeId {
        blocks.sort_unstable();
        blocks.dedup();
        let mut keys: Vec<Vec<u64>> = parts.iter().map(key_of).collect();
        keys.sort_unstable();
        keys.dedup();
        keys.push(blocks.iter().copied().map(u64::from).collect());
        *self.known.entry(keys.join(&u64::MAX)).or_insert_with(|| {
            self.all.push(Shape { parts, blocks });
            self.all.len() as ShapeId - 1
        })
    }

    /// For each shape, those that it conflicts with, itself among them. Shapes are compared only
    /// where they share a square of side `cell`.
    pub(crate) fn conflicts(&self, cell: f64) -> Result<Lists> {
        let mut squares: FxHashMap<(usize, i64, i64), Vec<ShapeId>> = FxHashMap::default();
        let mut blocks: FxHashMap<u32, Vec<ShapeId>> = FxHashMap::default();
        let (mut pairs, mut compared) = (Vec::new(), vec![ShapeId::MAX; self.all.len()]);
        for (id, shape) in (0..).zip(&self.all) {
            compared[id as usize] = id;
            let mut meet = |others: &mut Vec<ShapeId>, is_in_block: bool| {
                for &other in &*others {
                    if std::mem::replace(&mut compared[other as usize], id) != id
                        && (is_in_block
                            || self.all[other as usize]
                                .parts
                                .iter()
                                .any(|part| shape.overlaps(part)))
                    {
                        pairs.push((other, id));
                    }
                }
                if others.last() != Some(&id) {
                    others.push(id);
                }
            };
            shape.blocks.iter().for_each(|&block| meet(blocks.entry(block).or_default(), true));
            for part in &shape.parts {
                let [low, high] =
                    part.bounds.map(|corner| corner.map(|n| (n / cell).floor() as i64));
                for x in low[0]..=high[0] {
                    for y in low[1]..=high[1] {
                        meet(squares.entry((part.level, x, y)).or_default(), false);
                    }
                }
            }
            if pairs.len() as u64 > MOST_CONFLICTS {
                limits::check(pairs.len() as u64, MOST_CONFLICTS, "pairs of moves in conflict")?;
            }
        }
        let own = (0..self.all.len() as ShapeId).map(|id| (id, id));
        let both_ways = pairs.iter().flat_map(|&(a, b)| [(a, b), (b, a)]);
        Ok(Lists::new(self.all.len(), own.chain(both_ways)))
    }
}

fn key_of(part: &Convex) -> Vec<u64> {
    let points = part.points.iter().flatten().map(|number| number.to_bits());
    points.chain([part.level as u64, (part.radius * 1e8).round() as u64]).collect()
}
