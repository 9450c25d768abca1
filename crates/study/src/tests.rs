//! The search against a plain scan, and the statistics against known values, on made-up runs.

use std::convert::Infallible;

use gridtick_core::random::Rng;
use gridtick_core::{Result, Search};

use crate::search::{Found, Standing, fastest, smallest};
use crate::{
    Estimate, Figures, Inquiry, Listed, Measured, OrderTimes, Question, Service, Simulator, Study,
    Target, Trial, Verdict, grow,
};

#[test]
fn the_search_finds_what_a_scan_finds_from_any_guess() {
    let mut rng = Rng::new(1);
    for _ in 0..2000 {
        // Service rises to a top and falls again, and only the sizes near the top pass, if any do.
        let (most, top) = (1 + rng.index(60), 1 + rng.index(60));
        let (reach, guess) = (rng.index(12) as f64 - 1.5, 1 + rng.index(top));
        let score = |size: usize| -(size.abs_diff(top) as f64);
        let judge = |size| {
            Ok::<_, Infallible>(Standing { passes: -score(size) < reach, score: score(size) })
        };
        let scanned = (1..=most).find(|&size| judge(size).unwrap().passes);
        let wanted = scanned.map_or(Found::Nearest(top.min(most)), Found::Smallest);
        assert_eq!(
            smallest([1, guess, most], judge).unwrap(),
            wanted,
            "{most} {top} {reach} {guess}"
        );
    }
    let far = smallest([1, 40, 99], |size| {
        Ok::<_, Infallible>(Standing { passes: size > 2, score: 0.0 })
    });
    assert_eq!(far.unwrap(), Found::Smallest(3));
}

#[test]
fn the_most_is_found_where_the_rate_levels_off() {
    let rate = |knee: usize| move |size: usize| Ok::<_, Infallible>(size.min(knee) as f64);
    assert_eq!(fastest(100, rate(11)).unwrap(), (16, true));
    assert_eq!(fastest(10, rate(11)).unwrap(), (10, false));
}

#[test]
fn an_interval_is_students() {
    let estimate = Estimate::of([1.0, 2.0, 3.0, 4.0, 5.0]).unwrap();
    // The tables give 2.7764 for four degrees of freedom, and the standard error is the root of a half.
    assert_eq!(estimate, Estimate { mean: 3.0, interval: Some([1.0368, 4.9632]) });
    assert_eq!(Estimate::of([7.0]).unwrap().interval, None);
    assert_eq!(Estimate::of([1.0; 10]).unwrap().as_share(300).interval, Some([0.99, 1.0]));
}

/// An order each 10 s, for `robots` that each take `trip`, first come first served.
fn queue(robots: usize, trip: f64, orders: u32) -> Vec<OrderTimes<'static>> {
    let mut free = vec![0.0; robots];
    let serve = |order: u32| {
        let (release, robot) = (10.0 * f64::from(order), &mut free[order as usize % robots]);
        let taken = release.max(*robot);
        *robot = taken + trip;
        OrderTimes { release, taken: Some(taken), finished: Some(*robot), ..OrderTimes::default() }
    };
    (0..orders).map(serve).collect()
}

#[test]
fn a_fleet_that_falls_behind_is_seen_even_if_its_orders_are_on_time() {
    let lax = Target { within_s: Some(1e6), ..Target::default() };
    let service = |robots| Service::of(&queue(robots, 52.0, 1000), Some(&lax), robots, 1e5);
    assert_eq!((service(5).share_on_time, service(5).falls_behind), (Some(1.0), true));
    assert!(!service(6).falls_behind);

    // A lull lets this fleet catch up early in the last quarter, but it is at work nearly all day.
    let mut lull = queue(5, 52.0, 1000);
    let order = lull[760].clone();
    lull[700..760].iter_mut().for_each(|it| it.release = it.taken.unwrap().min(order.release));
    lull[760..800].iter_mut().for_each(|it| it.release = it.taken.unwrap());
    lull[800..].iter_mut().for_each(|it| it.release = it.release.max(order.release + 720.0));
    assert!(Service::of(&lull, Some(&lax), 5, 1e5).falls_behind);

    let mut batch = queue(1, 52.0, 1000);
    batch.iter_mut().take(990).for_each(|order| order.release = 0.0);
    assert!(!Service::of(&batch, Some(&lax), 1, 1e5).falls_behind);
}

#[test]
fn a_site_that_works_like_clockwork_gives_its_exact_rate_however_short_the_run() {
    for (orders, seconds) in [(12, 165.0), (500, 5045.0)] {
        let service = Service::of(&queue(9, 52.0, orders), None, 9, seconds);
        assert_eq!(service.steady_per_hour, Some(360.0));
    }
}

#[test]
fn an_unfinished_order_is_late() {
    let mut orders = queue(9, 52.0, 4);
    orders[3].finished = None;
    let service = Service::of(&orders, Some(&Target::default()), 9, 80.0);
    assert_eq!((service.share_on_time, service.tasks_left), (Some(0.75), 1));
}

/// Orders take 52 s in most runs, and 62 s in the first `slow` ones.
struct Queue {
    slow: u64,
}

impl Simulator for Queue {
    fn measure(&self, trial: &Trial, _: &Search) -> Result<Measured> {
        let orders = queue(trial.robots, if trial.run < self.slow { 62.0 } else { 52.0 }, 500);
        let service = Service::of(&orders, Some(&Target::default()), trial.robots, 1e5);
        let figures = Figures { robots: trial.robots, service, ..Figures::default() };
        Ok(Measured { figures, ..Measured::default() })
    }
}

fn study(slow: u64, sizes: &[usize], first_guess: usize, most_robots: usize) -> Study {
    let listed = Some(Listed { orders: 500, first_guess, ..Listed::default() });
    let question = Question {
        listed,
        sizes: sizes.into(),
        runs: 10,
        most_robots,
        experiments: true,
        ..Question::default()
    };
    let mut inquiry = Inquiry::new(question);
    inquiry.complete(&Queue { slow }, &Search::default()).unwrap();
    inquiry.study(&Queue { slow })
}

#[test]
fn a_fleet_may_miss_in_one_run_of_ten_whatever_sizes_are_listed() {
    for (sizes, guess) in [(&[][..], 1), (&[5, 10, 20], 6), (&[4, 8, 12], 15)] {
        let enough = [0, 1, 2].map(|slow| study(slow, sizes, guess, 30).enough_robots);
        assert_eq!(enough, [Some(6), Some(6), Some(7)]);
    }
    let small = study(0, &[], 3, 4);
    assert_eq!(
        (small.verdict, small.enough_robots, small.robots),
        (Verdict::Unreachable, None, Some(4))
    );
}

#[test]
fn a_study_that_lacks_runs_draws_no_conclusion() {
    let listed = Some(Listed { orders: 500, first_guess: 6, ..Listed::default() });
    let mut inquiry =
        Inquiry::new(Question { listed, runs: 2, most_robots: 9, ..Question::default() });
    let simulator = Queue { slow: 0 };
    for trial in inquiry.wanted(&simulator) {
        let measured = simulator.measure(&trial, &Search::default()).unwrap();
        inquiry.record(trial, measured);
    }
    let study = inquiry.study(&simulator);
    assert_eq!((study.enough_robots, study.interrupted, study.sizes.len()), (None, true, 1));
}

#[test]
fn growth_keeps_the_rhythm_of_the_day() {
    // The second hour is three times as busy as the first.
    let releases: Vec<_> = (0..400)
        .map(|at| if at < 100 { 36.0 * f64::from(at) } else { 2400.0 + 12.0 * f64::from(at) })
        .collect();
    for factor in [0.5, 1.0, 1.3, 2.75] {
        let grown = grow(&releases, factor, 3).unwrap();
        let early = grown.iter().filter(|order| order.release < 3600.0).count() as f64;
        assert_eq!(grown.len(), (400.0 * factor).round() as usize);
        assert!((early - 100.0 * factor).abs() <= 5.0, "{factor}: {early}");
    }
    assert!(grow(&releases, 1e9, 0).is_err());
}
