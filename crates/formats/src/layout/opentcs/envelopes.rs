//! Envelopes: the areas that a vehicle holds while it is on a point or a path. No two vehicles may
//! hold areas that meet, so each such pair of parts is a block.

use gridtick_core::layout::BlockKind;
use gridtick_core::{Result, limits};

use super::Members;
use super::element::Element;
use crate::layout::builder::Builder;
use crate::layout::plane::{Point, contains, gap_to_polygon, sides};

/// The most pairs of sides that are tried against each other.
const TRIALS: u64 = 100_000_000;

struct Envelope<'a> {
    owner: &'a str,
    members: &'a Members,
    corners: Vec<Point>,
    /// The least and the most of its x, and of its y.
    bounds: [[f64; 2]; 2],
}

pub(super) fn add(builder: &mut Builder, parts: &[(Element, Members)]) -> Result<()> {
    let mut all = Vec::new();
    for (part, members) in parts.iter().filter(|(_, own)| own.nodes.len() + own.edges.len() > 0) {
        for envelope in part.children("vehicleEnvelope") {
            let corner = |at: Element| Ok([at.metres("x")?, at.metres("y")?]);
            let corners = envelope.children("vertex").map(corner).collect::<Result<Vec<_>>>()?;
            let bounds = [0, 1].map(|axis| {
                let parts = || corners.iter().map(|corner| corner[axis]);
                [parts().fold(f64::MAX, f64::min), parts().fold(f64::MIN, f64::max)]
            });
            if corners.len() < 3 {
                let (cause, remedy) = ("has fewer than three corners", "draw it whole");
                let waived = builder.refuse("vehicleEnvelope", part.name()?, cause, remedy);
                waived.map_err(|error| envelope.place(error))?;
            } else {
                all.push(Envelope { owner: part.name()?, members, corners, bounds });
            }
        }
    }
    all.sort_by(|one, other| one.bounds[0][0].total_cmp(&other.bounds[0][0]));
    let mut trials = 0;
    for (index, one) in all.iter().enumerate() {
        let [[_, right], [bottom, top]] = one.bounds;
        for other in all[index + 1..].iter().take_while(|other| other.bounds[0][0] <= right) {
            let is_near = other.bounds[1][0] <= top && bottom <= other.bounds[1][1];
            trials += if is_near { (one.corners.len() * other.corners.len()) as u64 } else { 1 };
            limits::check(trials, TRIALS, "or more comparisons of envelopes")?;
            if is_near && one.owner != other.owner && meet(&one.corners, &other.corners) {
                let name = format!("envelopes of {} and {}", one.owner, other.owner);
                for Members { nodes, edges } in [one.members, other.members] {
                    builder.block(BlockKind::Exclusive, &name, nodes.clone(), edges.clone());
                }
                let blocks = builder.layout.blocks.len() as u64;
                limits::check(blocks, limits::LAYOUT_EDGES, "or more pairs of envelopes")?;
            }
        }
    }
    Ok(())
}

fn meet(one: &[Point], other: &[Point]) -> bool {
    contains(one, other[0]) || sides(one).any(|side| gap_to_polygon(side, other) < 1e-9)
}
