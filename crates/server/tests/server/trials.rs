//! The whole server in virtual time.

use gridtick_core::Search;
use gridtick_core::layout::Order;
use gridtick_core::random::Rng;
use gridtick_server::{Setup, Trial};
use gridtick_vehicles::{Demand, Scenario, simulate};

use crate::site;

fn setup(seed: u64) -> Setup {
    Setup::simulated(site::layout(), site::vehicles()).unwrap().with_seed(seed)
}

fn rough(seconds: f64) -> Trial {
    Trial {
        vehicles: 4,
        seconds,
        loss: 0.1,
        faults_per_hour: 120.0,
        crashes_per_hour: 30.0,
        ..Trial::default()
    }
}

#[test]
fn nothing_is_lost_repeated_or_touched_whatever_goes_wrong() {
    let outcomes = [1, 2].map(|seed| rough(1500.0).run(&setup(seed)).unwrap());
    for outcome in &outcomes {
        assert!(outcome.violations.is_empty() && outcome.finished >= 5, "{outcome:#?}");
    }
    for event in
        ["silent", "rebooted", "rejected", "action_failed", "manual", "malformed", "broker_lost"]
    {
        assert!(
            outcomes.iter().any(|outcome| outcome.events.contains_key(event)),
            "no {event} in {outcomes:#?}"
        );
    }
}

#[test]
fn a_trial_repeats_from_its_seed() {
    let [first, again, other] = [3, 3, 4].map(|seed| rough(200.0).run(&setup(seed)).unwrap());
    assert!(first == again && first != other);
}

#[test]
fn on_a_sound_network_nothing_goes_wrong_and_the_work_is_the_study_s() {
    let mut rng = Rng::new(5);
    let order = |number: usize| Order {
        id: number.to_string(),
        stops: vec![1 + rng.index(2), 3 * rng.index(2)],
        ..Order::default()
    };
    let (orders, setup): (Vec<_>, _) = ((0..100).map(order).collect(), setup(5));
    let scenario = Scenario {
        robots: 3,
        demand: Demand::Orders(orders.clone()),
        seconds: Some(1200.0),
        ..Scenario::default()
    };
    let study = simulate(setup.roadmap(), &scenario, &Search::default())
        .unwrap()
        .orders
        .iter()
        .filter(|log| log.finished().is_some())
        .count();
    let live = Trial { vehicles: 3, seconds: 1200.0, orders: Some(orders), ..Trial::default() }
        .run(&setup)
        .unwrap();
    let usual = [
        "accounted",
        "broker_connected",
        "order_added",
        "order_finished",
        "order_queued",
        "order_running",
        "picked",
        "vehicle_found",
        "vehicle_ready",
    ];
    assert!(
        live.violations.is_empty() && live.events.keys().all(|kind| usual.contains(kind)),
        "{live:#?}"
    );
    assert!(
        study > 30 && live.finished as f64 >= 0.9 * study as f64,
        "{} against {study}",
        live.finished
    );
}
