//! Each file of a warehouse in turn, among the sound files of the examples.
#![no_main]

use std::time::Duration;

use gridtick::format::{self, Files};
use gridtick::load::{MapSource, PlanSource, WarehouseSource};
use gridtick::warehouse::{Options, Warehouse};
use gridtick_fuzz::{accepted, text};

const LEAGUE: [(&str, &str); 4] = [
    ("problem.json", include_str!("../../examples/league/problem.json")),
    ("../warehouse.map", include_str!("../../examples/warehouse.map")),
    ("robots.agents", include_str!("../../examples/league/robots.agents")),
    ("errands.tasks", include_str!("../../examples/league/errands.tasks")),
];
const SITE: [(&str, &str); 3] = [
    ("stations.csv", include_str!("../../examples/stations.csv")),
    ("orders.csv", include_str!("../../examples/orders.csv")),
    ("one-way.csv", include_str!("../../examples/one-way.csv")),
];

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let sound = LEAGUE.iter().chain(&SITE);
    let sound = sound.fold(Files::new(), |files, &(name, content)| files.with_file(name, content));
    let (mut league, mut site) = (WarehouseSource::default(), WarehouseSource::default());
    league.problem = Some(LEAGUE[0].0.into());
    site.site.map = MapSource::new(LEAGUE[1].0);
    [site.site.stations, site.orders, site.site.one_way] = SITE.map(|(name, _)| Some(name.into()));
    site.robots = vec![3];

    let search = gridtick::Search::default().with_iterations(1).with_threads(1);
    let options = Options::default().with_search(search).with_prepare(Duration::ZERO);
    for (source, names) in [(&league, &LEAGUE[..]), (&site, &SITE[..])] {
        for (name, _) in names {
            if let Some(loaded) = accepted(source.load(&mut sound.clone().with_file(name, bytes))) {
                let mut warehouse = Warehouse::new(&loaded.problems[0], &options).unwrap();
                (0..3).for_each(|_| assert_eq!(warehouse.tick().faults, []));
                warehouse.to_plan().unwrap();
            }
        }
    }
    let mut run = PlanSource::new("run.json");
    run.problem = league.problem;
    accepted(run.load(&mut sound.with_file("run.json", bytes)));
    text(bytes).and_then(|text| accepted(format::read_guidance(&text, &mut Files::new())));
});
