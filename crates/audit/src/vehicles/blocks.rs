//! A block holds one vehicle at a time.

use gridtick_core::layout::{Layout, Run};

use super::ways::Place;
use super::{Findings, ROUNDING, RunFault};

/// Who was in each block, and when.
pub(super) struct Visits {
    /// The blocks that each node is in, and each edge.
    of_node: Vec<Vec<usize>>,
    of_edge: Vec<Vec<usize>>,
    by_block: Vec<Vec<Visit>>,
}

#[derive(Clone, Copy)]
struct Visit {
    robot: usize,
    from: f64,
    until: f64,
}

impl Visits {
    pub(super) fn new(layout: &Layout) -> Self {
        let mut of_node = vec![Vec::new(); layout.nodes.len()];
        let mut of_edge = vec![Vec::new(); layout.edges.len()];
        for (index, block) in layout.blocks.iter().enumerate() {
            block.nodes.iter().for_each(|&node| of_node[node].push(index));
            block.edges.iter().for_each(|&edge| of_edge[edge].push(index));
        }
        Self { of_node, of_edge, by_block: vec![Vec::new(); layout.blocks.len()] }
    }

    /// One robot's times come in order, and before the next robot's.
    pub(super) fn add(&mut self, robot: usize, place: Option<Place>, [from, until]: [f64; 2]) {
        let blocks = match place {
            Some(Place::Node(node)) => &self.of_node[node],
            Some(Place::Edge(edge)) => &self.of_edge[edge],
            None => return,
        };
        for &block in blocks {
            match self.by_block[block].last_mut() {
                Some(last) if last.robot == robot && from <= last.until + ROUNDING => {
                    last.until = last.until.max(until);
                }
                _ => self.by_block[block].push(Visit { robot, from, until }),
            }
        }
    }

    pub(super) fn check(self, run: &Run, findings: &mut Findings) {
        for (block, mut visits) in run.layout.blocks.iter().zip(self.by_block) {
            visits.sort_by(|a, b| a.from.total_cmp(&b.from).then(a.until.total_cmp(&b.until)));
            let Some((&(mut holder), rest)) = visits.split_first() else { continue };
            for &visit in rest {
                if visit.from + ROUNDING < holder.until {
                    let span = run.robots[visit.robot].span_at(visit.from);
                    let at = (visit.from, span.placement(&run.layout, visit.from));
                    let detail = format!("both are in `{}`", block.name);
                    findings.add(RunFault::Block, &[visit.robot, holder.robot], at, detail);
                }
                if visit.until > holder.until {
                    holder = visit;
                }
            }
        }
    }
}
