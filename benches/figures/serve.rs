//! The server's rows that run in virtual time. Those that need a broker are in tests/live.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use anyhow::{Result, ensure};
use clap::Parser;
use gridtick::format::Files;
use gridtick::load::{LoadedSite, SiteSource};
use gridtick_core::Search;
use gridtick_roadmap::Roadmap;
use gridtick_server::{Outcome, Setup, Trial};
use gridtick_vehicles::{Demand, Scenario, simulate};

const EXAMPLE: &str =
    "--layout examples/site/layout.lif.json --vehicle examples/site/vehicle.yaml --robots 12";
/// In hours. Each seed runs for this long, so that a failure is soon repeated.
const SHIFT: f64 = 4.0;

#[derive(clap::Args)]
#[group(skip)]
#[expect(clippy::struct_field_names, reason = "each is a flag among those of other tables")]
pub(crate) struct Options {
    /// The simulated hours of `serve`'s faults, on each site
    #[arg(long, default_value_t = 1000.0)]
    serve_hours: f64,
    /// How many faults it has in an hour, with a crash for every five
    #[arg(long, default_value_t = 30.0)]
    serve_faults: f64,
    /// Its first seed
    #[arg(long, default_value_t = 1)]
    serve_seed: u64,
    /// A site for it, as the flags of a site and --robots; may be repeated
    #[arg(long, value_name = "FLAGS", default_value = EXAMPLE, allow_hyphen_values = true)]
    serve_site: Vec<String>,
}

#[derive(Parser)]
#[command(no_binary_name = true)]
struct Site {
    #[command(flatten)]
    source: SiteSource,
    #[arg(long)]
    robots: usize,
}

pub(crate) fn main(options: &Options, only: &str) -> Result<()> {
    for flags in &options.serve_site {
        let Site { source, robots } = Site::try_parse_from(flags.split_whitespace())?;
        let site = source.load_for_work(None, &mut Files::new())?;
        let setup = Setup::simulated(site.layout.clone(), site.vehicles.clone())?;
        println!("\n{}, {robots} vehicles", site.title);
        if "pace".contains(only) {
            pace(&site, &setup, robots, options)?;
        }
        if "faults".contains(only) {
            faults(&setup, robots, options)?;
        }
    }
    Ok(())
}

/// The orders that a study finishes in an hour, and that the server does, given the same orders at the same times.
fn pace(site: &LoadedSite, setup: &Setup, robots: usize, options: &Options) -> Result<()> {
    let roadmap = Arc::new(Roadmap::new(site.layout.clone(), site.vehicles.clone())?);
    let (hours, mut counts) = (options.serve_hours.min(SHIFT), [0; 2]);
    for seed in options.serve_seed..options.serve_seed + 3 {
        let search = Search::default().with_seed(seed);
        let endless = Scenario { robots, seconds: Some(hours * 3600.0), ..Scenario::default() };
        // Twice the work that fits, all there from the start, keeps both fleets busy.
        let drawn = simulate(
            &roadmap,
            &Scenario { seconds: Some(hours * 7200.0), ..endless.clone() },
            &search,
        )?
        .orders;
        let orders: Vec<_> = drawn
            .into_iter()
            .map(|log| gridtick_core::layout::Order { release: 0.0, ..log.order })
            .collect();
        let study = simulate(
            &roadmap,
            &Scenario { demand: Demand::Orders(orders.clone()), ..endless },
            &search,
        )?;
        let trial = Trial {
            vehicles: robots,
            seconds: hours * 3600.0,
            orders: Some(orders),
            ..Trial::default()
        };
        let live = trial.run(&setup.clone().with_seed(seed))?;
        ensure!(live.violations.is_empty(), "seed {seed}: {}", live.violations.join("\n"));
        counts[0] += study.orders.iter().filter(|log| log.finished().is_some()).count() as u64;
        counts[1] += live.finished;
    }
    let [study, live] = counts.map(|count| count as f64 / hours / 3.0);
    println!(
        "Orders an hour, over 3 runs of {hours} h: {study:.1} in the study, {live:.1} live ({:+.1}%)",
        (live / study - 1.0) * 100.0
    );
    Ok(())
}

fn faults(setup: &Setup, robots: usize, options: &Options) -> Result<()> {
    let shifts = (options.serve_hours / SHIFT).ceil();
    let seconds = options.serve_hours / shifts * 3600.0;
    let trial = Trial {
        vehicles: robots,
        seconds,
        loss: 0.1,
        faults_per_hour: options.serve_faults,
        crashes_per_hour: options.serve_faults / 5.0,
        ..Trial::default()
    };
    let next = AtomicU64::new(options.serve_seed);
    let work = || {
        let seeds = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed))
            .take_while(|&seed| seed < options.serve_seed + shifts as u64);
        seeds
            .map(|seed| Ok((seed, trial.run(&setup.clone().with_seed(seed))?)))
            .collect::<Vec<Result<(u64, Outcome)>>>()
    };
    let outcomes = std::thread::scope(|scope| {
        let threads: Vec<_> = (0..Search::default().threads()).map(|_| scope.spawn(work)).collect();
        threads
            .into_iter()
            .flat_map(|thread| thread.join().expect("a trial has panicked"))
            .collect::<Result<Vec<_>>>()
    })?;
    let total = |count: fn(&Outcome) -> u64| {
        outcomes.iter().map(|(_, outcome)| count(outcome)).sum::<u64>()
    };
    let (finished, messages) =
        (total(|outcome| outcome.finished), total(|outcome| outcome.messages));
    println!(
        "{} h with 10% of messages lost: {finished} orders finished, {messages} messages",
        options.serve_hours
    );
    for (title, counts) in [
        ("Mishaps", (|outcome| &outcome.mishaps) as fn(&Outcome) -> &BTreeMap<_, _>),
        ("Events", |outcome| &outcome.events),
    ] {
        let mut sums = BTreeMap::<_, u64>::new();
        for (&name, count) in outcomes.iter().flat_map(|(_, outcome)| counts(outcome)) {
            *sums.entry(name).or_default() += count;
        }
        println!(
            "{title}: {}",
            sums.iter()
                .map(|(name, count)| format!("{name} {count}"))
                .collect::<Vec<_>>()
                .join(", ")
        );
    }
    let failures = outcomes.iter().flat_map(|(seed, outcome)| {
        outcome.violations.iter().map(move |text| format!("--serve-seed {seed}, {text}"))
    });
    let failures: Vec<_> = failures.collect();
    ensure!(failures.is_empty(), "{}", failures.join("\n"));
    println!("No overlap, jam, flat battery, lost order or repeated stop");
    Ok(())
}
