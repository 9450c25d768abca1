//! The conflicts of a roadmap, held to plain sampling.

use gridtick_core::layout::{Body, Edge, Layout, Level, Node, Placement, Vehicle, distance};
use gridtick_core::random::Rng;

use crate::{Move, Roadmap, Step};

fn random_roadmap(rng: &mut Rng) -> Roadmap {
    let mut layout = Layout { levels: vec![Level::default()], ..Layout::default() };
    for id in 0..5 {
        let position = [rng.unit() * 6.0, rng.unit() * 6.0];
        layout.nodes.push(Node { id: id.to_string(), position, ..Node::default() });
    }
    for id in 0..7 {
        let (from, to) = (id % 5, (id % 5 + 1 + rng.index(4)) % 5);
        let [[x, y], [to_x, to_y]] = [from, to].map(|node| layout.nodes[node].position);
        let bulge = if rng.chance(0.4) { rng.unit() - 0.5 } else { 0.0 };
        let via = (1..16).filter(|_| bulge != 0.0).map(|point| {
            let along = f64::from(point) / 16.0;
            let aside = bulge * along * (1.0 - along);
            [
                x + (to_x - x) * along - (to_y - y) * aside,
                y + (to_y - y) * along + (to_x - x) * aside,
            ]
        });
        layout.edges.push(Edge {
            id: id.to_string(),
            from,
            to,
            via: via.collect(),
            ..Edge::default()
        });
    }
    let oblong = Body::Rectangle { length: 0.5 + rng.unit(), width: 0.3 + 0.5 * rng.unit() };
    let oblong =
        Vehicle { reverse_speed: rng.chance(0.5).then_some(1.0), ..Vehicle::new(oblong, 1.0) };
    let round = Vehicle::new(Body::Disc { radius: 0.2 + 0.3 * rng.unit() }, 1.0);
    Roadmap::new(layout, vec![oblong, round]).unwrap()
}

/// The vehicle at many moments of a move.
fn samples(roadmap: &Roadmap, motion: &Move) -> Vec<Placement> {
    let (layout, from) = (roadmap.layout(), roadmap.pose(motion.from).at);
    let at = |share: f64| match motion.step {
        Step::Drive { edge, metres: [start, end], is_backwards, .. } => {
            layout.along(&layout.edges[edge], start + (end - start) * share, is_backwards)
        }
        Step::Turn { angle } => Placement { yaw: from.yaw + angle * share, ..from },
        _ => from,
    };
    (0..=24).map(|sample| at(f64::from(sample) / 24.0)).chain([from]).collect()
}

/// How far a point is outside a body. It is 0 or less inside.
fn gap(body: Body, at: Placement, [x, y]: [f64; 2]) -> f64 {
    let ((sin, cos), [x, y]) = (at.yaw.sin_cos(), [x - at.position[0], y - at.position[1]]);
    match body {
        Body::Disc { radius } => x.hypot(y) - radius,
        Body::Rectangle { length, width } => {
            let [ahead, aside] =
                [(x * cos + y * sin).abs() - length / 2.0, (y * cos - x * sin).abs() - width / 2.0];
            ahead.max(0.0).hypot(aside.max(0.0)) + ahead.max(aside).min(0.0)
        }
    }
}

/// The least gap between one body and points all over another.
fn least_gap([own, other]: [Body; 2], [here, there]: [Placement; 2]) -> f64 {
    let ((sin, cos), [x, y]) = (there.yaw.sin_cos(), there.position);
    let Body::Rectangle { length, width } = other else {
        return gap(own, here, there.position) - other.turning_radius();
    };
    let shares =
        (0..49).map(|point| [point / 7, point % 7].map(|index| f64::from(index) / 6.0 - 0.5));
    let points = shares.map(|[ahead, left]| [ahead * length, left * width]);
    let points =
        points.map(|[ahead, left]| [x + ahead * cos - left * sin, y + ahead * sin + left * cos]);
    points.map(|point| gap(own, here, point)).fold(f64::MAX, f64::min)
}

#[test]
fn moves_conflict_just_where_sampled_bodies_meet() {
    let (mut rng, mut counts) = (Rng::new(1), [0; 2]);
    for _ in 0..12 {
        let roadmap = random_roadmap(&mut rng);
        for _ in 0..80 {
            let motions = [(); 2].map(|()| &roadmap.moves()[rng.index(roadmap.moves().len())]);
            let bodies =
                motions.map(|motion| roadmap.vehicles()[roadmap.pose(motion.to).kind].outline());
            let [own, others] = motions.map(|motion| samples(&roadmap, motion));
            let pairs = own.iter().flat_map(|&here| others.iter().map(move |&there| [here, there]));
            let near = pairs.filter(|[here, there]| distance(here.position, there.position) < 2.2);
            let least = near.map(|pair| least_gap(bodies, pair)).fold(f64::MAX, f64::min);
            let conflicts = roadmap.conflicts(motions[0].shape).contains(&motions[1].shape);
            assert!(
                if conflicts { least < 0.2 } else { least > -1e-6 },
                "{motions:?} are {least} m apart"
            );
            counts[usize::from(conflicts)] += 1;
        }
    }
    assert!(counts.iter().all(|&count| count > 100), "{counts:?}");
}

#[test]
fn a_move_conflicts_with_all_that_its_ends_do() {
    let mut rng = Rng::new(2);
    for _ in 0..20 {
        let roadmap = random_roadmap(&mut rng);
        for motion in roadmap.moves() {
            let ends =
                [motion.from, motion.to].map(|pose| roadmap.conflicts(roadmap.pose(pose).shape));
            assert!(
                ends.concat().iter().all(|shape| roadmap.conflicts(motion.shape).contains(shape))
            );
        }
    }
}

#[test]
fn a_vehicle_is_found_wherever_it_is_on_a_move() {
    let mut rng = Rng::new(3);
    let roadmap = random_roadmap(&mut rng);
    for motion in roadmap.moves() {
        let (kind, at) = (roadmap.pose(motion.to).kind, samples(&roadmap, motion)[rng.index(25)]);
        assert!(!roadmap.locate(kind, at).is_empty(), "{motion:?} at {at:?}");
        assert!(roadmap.locate(kind, Placement { position: [20.0, 20.0], ..at }).is_empty());
    }
}

#[test]
fn a_tight_spot_on_a_long_edge_is_driven_slowly_and_alone() {
    let mut layout = Layout { levels: vec![Level::default()], ..Layout::default() };
    for position in [[-3.3, 0.0], [0.03, 3.0]] {
        layout.nodes.push(Node { id: format!("{position:?}"), position, ..Node::default() });
    }
    let angles = (0..=18).map(|step| (5.0 * f64::from(step)).to_radians());
    let via = angles.map(|angle| [0.03 * angle.sin(), 0.03 - 0.03 * angle.cos()]).collect();
    layout.edges.push(Edge { to: 1, via, ..Edge::default() });
    let roadmap =
        Roadmap::new(layout, vec![Vehicle::new(Body::Disc { radius: 0.5 }, 1.0)]).unwrap();
    let seconds: f64 = roadmap.moves().iter().map(|motion| f64::from(motion.millis) / 1000.0).sum();
    // The straight parts take 6.3 s, and a quarter turn at 45° a second takes 2 s.
    assert!((8.0..10.5).contains(&seconds), "{seconds}");
}
