//! The lifelong controller, through the public library.

mod driver;
mod events;
mod narrow;
mod passing;
mod reach;

use std::time::Duration;

use gridtick::warehouse::{
    Controller, Event, NewOrder, Options, Rules, Site, Station, StationKind, Timing,
};
use gridtick::{Cell, Floor, Forbid, Heading, Search};

use self::driver::{Dice, Driver};

fn controller(site: &Site, rules: Rules, robots: usize) -> Controller {
    let search = Search::default().with_iterations(200).with_threads(1);
    let options = Options::default().with_search(search).with_prepare(Duration::from_millis(2));
    Controller::new(site, rules, robots, &options).unwrap()
}

/// Aisles between shelves, with a one-way cell, and some stations. With none, goals share tables.
fn shelves(dice: &mut Dice, stations: usize) -> Site {
    let (rows, cols) = (7 + 3 * dice.below(2) as u32, 13 + 4 * dice.below(2) as u32);
    let is_floor = |cell: Cell| cell.row % 3 != 1 || cell.col % 4 == 0 || cell.col < 2;
    let mut site = Site::new(Floor::from_fn(rows, cols, is_floor).unwrap()).unwrap();
    site.set_one_way(Cell::new(1, 4), Heading::South);
    let cells: Vec<_> = site.floor().cells().collect();
    while site.stations().len() < stations {
        let station = Station::new("", dice.pick(&cells), StationKind::Any);
        _ = site.add_station(station.with_ticks(dice.below(4) as u32));
    }
    site
}

/// A fleet on which everything goes wrong.
struct Trial {
    driver: Driver,
    cells: Vec<Cell>,
    stops: Vec<Cell>,
    /// The names that have been used for robots and orders.
    names: u32,
    /// How many events of each kind of trouble the controller has taken.
    troubles: [usize; 7],
}

impl Trial {
    fn new(seed: u64) -> Self {
        let mut dice = Dice::new(seed);
        let site = shelves(&mut dice, if seed % 4 == 3 { 0 } else { 8 });
        let rules = Rules::default()
            .with_timing(Timing::Asynchronous { lookahead: 1 + dice.below(5) as u32 })
            .with_forbid(Forbid::default().with_following(seed.is_multiple_of(2)));
        let cells: Vec<_> = site.floor().cells().collect();
        let stations: Vec<_> = site.stations().iter().map(|station| station.cell).collect();
        let stops = if stations.is_empty() { cells.clone() } else { stations };
        let mut driver = Driver::new(&site, controller(&site, rules, 8), seed);
        driver.lateness = dice.pick(&[5, 20, 50]);
        let mut trial = Self { driver, cells, stops, names: 0, troubles: [0; 7] };
        while trial.driver.bodies.len() < 10 {
            trial.join();
        }
        trial
    }

    fn join(&mut self) -> bool {
        self.names += 1;
        let cell = self.driver.dice.pick(&self.cells);
        self.driver.put(1000 * self.names, cell)
    }

    fn tick(&mut self) {
        let robots: Vec<_> = self.driver.bodies.keys().copied().collect();
        let dice = &mut self.driver.dice;
        let (robot, cell) = (dice.pick(&robots), dice.pick(&self.cells));
        if self.driver.orders.len() < 15 {
            self.names += 1;
            let errands = (0..=dice.below(3)).map(|_| dice.pick(&self.stops)).collect();
            let mut order = NewOrder::new(self.names.into(), errands);
            order.priority = dice.percent(20).then(|| dice.below(3) as u32);
            order.due = dice.percent(20).then(|| dice.below(1000) as i64);
            order.robot = dice.percent(5).then_some(robot);
            self.driver.order(order);
        }
        let (kind, driver) = (self.driver.dice.below(50), &mut self.driver);
        let is_taken = match kind {
            0 if robots.len() < 14 => self.join(),
            1 if robots.len() > 6 => driver.remove(robot),
            2 => {
                // Half of them only go silent, and drive on.
                driver.bodies.get_mut(&robot).unwrap().is_frozen |= driver.dice.percent(50);
                driver.offer(Event::BrokeDown { robot })
            }
            3 => driver.put(robot, cell),
            4 => driver.closed.insert(cell) && driver.offer(Event::Closed { cells: vec![cell] }),
            5 => {
                let order = driver.dice.pick(&driver.orders.keys().copied().collect::<Vec<_>>());
                driver.orders.remove(&order);
                driver.offer(Event::Cancelled { order })
            }
            6 => {
                self.mend();
                true
            }
            _ => false,
        };
        if is_taken {
            self.troubles[kind] += 1;
        }
        self.driver.tick();
    }

    fn mend(&mut self) {
        let driver = &mut self.driver;
        let cells = std::mem::take(&mut driver.closed).into_iter().collect();
        driver.tell(Event::Opened { cells });
        for robot in driver.bodies.keys().copied().collect::<Vec<_>>() {
            driver.bodies.get_mut(&robot).unwrap().is_frozen = false;
            driver.tell(Event::Repaired { robot });
        }
    }
}

#[test]
fn no_trouble_causes_a_collision_or_loses_an_order() {
    let mut troubles = [0; 7];
    for seed in 0..24 {
        let mut trial = Trial::new(seed);
        (0..500).for_each(|_| trial.tick());
        trial.mend();
        let driver = &mut trial.driver;
        assert!(driver.finished.len() >= 15, "seed {seed}: {}", driver.finished.len());
        for _ in 0..2000 {
            if !driver.orders.is_empty() {
                driver.tick();
            }
        }
        assert!(driver.orders.is_empty(), "seed {seed}: {:?}", driver.orders);
        troubles.iter_mut().zip(trial.troubles).for_each(|(all, new)| *all += new);
    }
    assert!(troubles.iter().all(|&count| count > 30), "{troubles:?}");
}

#[test]
fn a_restored_controller_goes_on_as_the_original_does() {
    for seed in 0..4 {
        let mut trial = Trial::new(seed);
        // That is long enough for an update of the guidance to be under way.
        for tick in 0..1500 {
            trial.tick();
            if tick % 37 == 0 {
                let driver = &mut trial.driver;
                driver.twin =
                    Some(Controller::restore(&driver.site, &driver.controller.save()).unwrap());
            }
        }
    }
}

/// A snapshot holds all that a controller remembers. Its numbers are counted, since they grow longer.
#[test]
fn what_it_remembers_does_not_grow_with_time() {
    let (site, mut trial) = (Trial::new(1).driver.site, Trial::new(1));
    // Given guidance is never updated, so the controller keeps no list of the latest trips.
    let search = Search::default().with_iterations(20).with_threads(1);
    let mut options = Options::default().with_search(search);
    options.guidance = Some(trial.driver.controller.guidance().clone());
    trial.driver =
        Driver::new(&site, Controller::new(&site, Rules::default(), 8, &options).unwrap(), 1);
    while trial.driver.bodies.len() < 10 {
        trial.join();
    }
    let mut values = |ticks: usize| {
        (0..ticks).for_each(|_| trial.tick());
        let saved = trial.driver.controller.save();
        let stream = saved.splitn(2, |&byte| byte == b'\n').nth(1).unwrap();
        let json = miniz_oxide::inflate::decompress_to_vec_zlib(stream).unwrap();
        json.split(|&byte| byte == b',').count()
    };
    let early = (0..20).map(|_| values(50)).max().unwrap();
    let late = values(9000);
    assert!(late < early + 300, "{early} values, and then {late}");
    assert!(trial.driver.finished.len() > 900 && trial.troubles[0] > 50, "{:?}", trial.troubles);
}
