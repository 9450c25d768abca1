//! A site's sheets, as warehouse systems and spreadsheets write them.

use std::path::{Path, PathBuf};

use assert_cmd::Command;
use gridtick::format::{Files, MapOptions, read_map};
use gridtick::load::{MapSource, WarehouseSource};
use gridtick::warehouse::{Order, Problem, StationKind, Supply};
use gridtick::{Cell, Heading};
use serde_json::json;

use crate::common::{Scratch, assert_refused, gridtick, json, stdout};

const SHELVES: [Cell; 3] = [Cell::new(4, 7), Cell::new(8, 16), Cell::new(12, 25)];
const PACK: Cell = Cell::new(3, 0);

fn project(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path)
}

/// The example site with some of its sheets replaced.
struct Site {
    source: WarehouseSource,
    files: Files,
}

impl Site {
    fn new() -> Self {
        let mut source = WarehouseSource::default();
        source.site.map = MapSource::new(project("examples/warehouse.map"));
        (source.site.stations, source.robots) = (Some(project("examples/stations.csv")), vec![1]);
        Self { source, files: Files::new() }
    }

    /// `sheet` is a file in tests/data/sheets, or else the text of one.
    fn hold(&mut self, name: &str, sheet: &str) -> PathBuf {
        if !sheet.contains('\n') {
            return project("tests/data/sheets").join(sheet);
        }
        self.files = self.files.clone().with_file(name, sheet);
        name.into()
    }

    fn stations(mut self, sheet: &str) -> Self {
        self.source.site.stations = Some(self.hold("stations", sheet));
        self.source.starts_empty = true;
        self
    }

    fn orders(mut self, sheet: &str) -> Self {
        self.source.orders = Some(self.hold("orders", sheet));
        self
    }

    fn one_way(mut self, sheet: &str) -> Self {
        self.source.site.one_way = Some(self.hold("one-way", sheet));
        self
    }

    fn column(mut self, rule: &str) -> Self {
        self.source.site.column.push(rule.into());
        self
    }

    fn on(mut self, map: PathBuf, tile: f64) -> Self {
        (self.source.site.map.path, self.source.site.map.tile) = (Some(map), Some(tile));
        self
    }

    /// The problem, and all the warnings.
    fn load(mut self) -> (Problem, String) {
        let mut loaded =
            self.source.load(&mut self.files).unwrap_or_else(|error| panic!("{error}"));
        let warnings = self.files.take_warnings().into_iter().map(|warning| warning.to_string());
        (loaded.problems.remove(0), warnings.collect::<Vec<_>>().join("\n"))
    }

    fn list(self) -> Vec<Order> {
        let (problem, _) = self.load();
        let Supply::Orders(orders) = problem.supply() else { panic!("the orders are endless") };
        orders.clone()
    }

    fn releases(self) -> Vec<u64> {
        self.list().iter().map(|order| order.release).collect()
    }

    fn ticks(self) -> Vec<u32> {
        self.load().0.site().stations().iter().map(|station| station.ticks).collect()
    }

    #[track_caller]
    fn assert_refused(mut self, parts: &[&str]) {
        let error = self.source.load(&mut self.files).unwrap_err().to_string();
        assert!(parts.iter().all(|part| error.contains(part)), "{error}");
    }
}

fn orders(sheet: &str) -> Site {
    Site::new().orders(sheet)
}

fn stations(sheet: &str) -> Site {
    Site::new().stations(sheet)
}

/// An order for each row of `values`, which are under `headings`. Semicolons part the fields.
fn timed(headings: &str, values: &[&str]) -> Site {
    let rows: Vec<_> = values.iter().map(|value| format!("shelf 1;pack A;{value}\n")).collect();
    orders(&format!("from;to;{headings}\n{}", rows.concat()))
}

fn plan(flags: &str) -> Command {
    let mut command = gridtick();
    command.args("plan warehouse --iterations 10 --threads 1 --prepare 0.005".split(' '));
    command.args(flags.split(' '));
    command
}

#[test]
fn a_column_is_known_by_its_usual_other_names_and_its_unit_holds() {
    assert_eq!(stations("service-seconds.csv").ticks(), [30, 60]);
    assert_eq!(stations("minutes.csv").ticks(), [120, 30]);
    assert_eq!(stations("name,row,col,dwell\n,-,-,[min]\nA,4,7,2\n").ticks(), [120]);
    for (heading, value) in [
        ("Dwell Time [min]", "1.5"),
        ("serviceMinutes", "1.5"),
        ("minutes", "1:30"),
        ("handling time in ms", "90000"),
        ("duration (mm:ss)", "1:30"),
        ("seconds", "1.5 min"),
    ] {
        assert_eq!(
            stations(&format!("name,row,col,{heading}\nA,4,7,{value}\n")).ticks(),
            [90],
            "{heading}"
        );
    }
    stations("name,row,col,seconds\nA,4,7,1:30\n").assert_refused(&["stations:2", "(mm:ss)"]);
    stations("name,row,col,time (shifts)\nA,4,7,1\n").assert_refused(&["no unit", "`column`"]);
    stations("name,row,col,dwell,service\nA,4,7,1,2\n").assert_refused(&["may each be `seconds`"]);
    let (problem, _) = Site::new().one_way("one-way-dir.csv").load();
    let allows = |heading| problem.site().allows(Cell::new(0, 9), heading);
    assert!(allows(Heading::West) && !allows(Heading::East));
    assert_eq!(orders("release-min.csv").releases(), [0]);
    assert_eq!(timed("release (min)", &["2", "5"]).releases(), [0, 180]);
}

#[test]
fn an_unknown_column_is_refused_while_one_that_it_may_be_is_missing() {
    let sheet = "name,row,col,kind,Verweilzeit\nA,4,7,pick,2\n";
    stations(sheet).assert_refused(&["`Verweilzeit`", "may be `seconds`", "Verweilzeit=ignore"]);
    assert_eq!(stations(sheet).column("verweilzeit=seconds (min)").ticks(), [120]);
    assert_eq!(stations(sheet).column("stations:Verweilzeit=ignore").ticks(), [0]);
    stations("minutes.csv")
        .column("dwel=seconds")
        .assert_refused(&["no sheet has a column `dwel`"]);
    let (_, warnings) =
        stations("name,row,col,kind,seconds,height,notes\nA,4,7,pick,2,3,new\n").load();
    assert_eq!(warnings, "stations: not read: `height`, `notes`");
    stations("name,row,col\nA,4,7,5\n").assert_refused(&["stations:2", "more fields"]);

    let sheet = "Auftrag,von,über,nach\n1,shelf 1,shelf 2,pack A\n";
    let named = || orders(sheet).column("Auftrag=order").column("von=from").column("nach=to");
    named().assert_refused(&["`über`", "may be `stop`"]);
    assert_eq!(named().column("über=stop").list()[0].errands, [SHELVES[0], SHELVES[1], PACK]);
    let aisle = "from_row,from_col,to_row,to_col,Richtung\n0,4,0,37,west\n";
    Site::new().one_way(aisle).assert_refused(&["may be `direction`"]);
}

#[test]
fn the_run_starts_at_the_first_release_however_it_is_written() {
    assert_eq!(orders("clock.csv").releases(), [0, 60]);
    for name in ["epoch.csv", "datetime.csv", "ampm.csv"] {
        assert_eq!(orders(name).releases(), [0], "{name}");
    }
    for pair in [
        ["1798877700", "1798877820"],
        ["1798877700000", "1798877820000"],
        ["8:15", "08:17:00"],
        ["11:59:00 AM", "12:01:00 pm"],
        ["23:59", "0:01"],
        ["2027-01-02 23:59:00", "2027-01-03T00:01"],
        ["2027-01-02T08:15:00.5+09:00", "2027-01-01T23:17:00.5Z"],
        ["1/2/2027 8:15", "1/2/2027 8:17"],
        ["1/12/27 11:59 PM", "1/13/27 12:01 AM"],
        ["12/1/2027 23:59", "13/1/2027 00:01"],
        ["02.01.2027 23:59", "03.01.2027 00:01"],
        ["2-Jan-27 23:59", "Sunday, January 3, 2027 00:01"],
        ["2027. 1. 2. 오전 11:59:00", "2027년 1월 2일 오후 12:01"],
        ["20270102235900", "20270103000100"],
    ] {
        assert_eq!(timed("release", &pair).releases(), [0, 120], "{pair:?}");
    }
    assert_eq!(
        timed("date;time", &["2027-01-02;08:00", "2027-01-03;08:00"]).releases(),
        [0, 86_400]
    );
}

#[test]
fn a_time_that_may_mean_two_things_is_refused_until_it_is_settled() {
    let days = || timed("release", &["1/2/2027 8:15", "1/3/2027 8:15"]);
    days().assert_refused(&["orders:3", "day or its month first", "(day first)"]);
    assert_eq!(days().column("release=release (month first)").releases(), [0, 86_400]);
    assert_eq!(days().column("release=release (day first)").releases(), [0, 28 * 86_400]);
    orders("serial.csv").assert_refused(&["may be seconds, or days", ".xlsx"]);
    assert_eq!(orders("serial.csv").column("release=release (days)").releases(), [0, 13_500]);
    assert_eq!(orders("serial.xlsx").releases(), [0, 13_500]);
    orders("thousand.csv").assert_refused(&["thousand.csv:2", "1 or 1000"]);
    assert_eq!(timed("release", &["0", "1.000", "2,5"]).releases(), [0, 1000, 3]);
    assert_eq!(timed("release", &["0", "1.000", "2.5"]).releases(), [0, 1, 3]);
    for (values, cause) in [
        (["46389,5", "46389,6"], "or days"),
        (["0815", "0900"], "no colons"),
        (["0:10", "23:50"], "night shift"),
        (["13/1/2027", "1/13/2027"], "another order"),
        (["2027-01-02 08:00", "08:15"], "cannot be compared"),
        (["2027-01-02 08:00", "2027-01-02 08:15Z"], "cannot be compared"),
        (["2027-02-30", "0"], "a clock time or a date"),
    ] {
        timed("release", &values).assert_refused(&[cause]);
    }
}

#[test]
fn rows_that_share_an_id_are_one_order_with_a_priority_and_a_due_time() {
    let [order] = &orders("lines.csv").list()[..] else { panic!("expected one order") };
    assert_eq!((order.id.as_deref(), order.lines), (Some("SO1"), 3));
    assert_eq!(order.errands, [&SHELVES[..], &[PACK]].concat());
    let facts = |site: Site| {
        site.list().iter().map(|order| (order.priority, order.due)).collect::<Vec<_>>()
    };
    let shift = timed("release;due;priority", &["23:50;0:20;high", "23:55;23:40;"]);
    assert_eq!(facts(shift), [(Some(2), Some(1800)), (Some(3), Some(-600))]);
    let day = timed("release;due date;priority", &["2027-01-02 23:00;2027-01-02;7"]);
    assert_eq!(facts(day), [(Some(7), Some(3600))]);
    timed("order", &["1", ""]).assert_refused(&["orders:3", "an order's id"]);
    timed("order", &["#N/A", "#N/A"]).assert_refused(&["orders:2", "an order's id"]);
    timed("order", &["1,23E+11", "1,23E+11"]).assert_refused(&["lost its last digits"]);
}

#[test]
fn totals_are_left_out_and_said_but_no_row_is_swallowed() {
    assert!(orders("total.csv").load().1.ends_with("not read: the totals on line 3"));
    assert_eq!(orders("total.csv").list().len(), 1);
    assert_eq!(stations("name,row,col\nA,0,1\nB,1,2\nTotal,1,3\n").ticks().len(), 2);
    assert_eq!(stations("name,row,col\nA,0,1\nB,1,2\nTotal,0,9\n").ticks().len(), 3);
    orders("open-quote.csv").assert_refused(&["open-quote.csv:4", "quotation mark"]);
    orders("notes,from,to\n\"a,shelf 1,pack A\n6\",shelf 2,pack A\n").assert_refused(&["orders:2"]);
    assert_eq!(
        orders("notes,from,to\n\"two\nlines\",shelf 1,pack A\n6\" pipe,shelf 2,pack A\n")
            .list()
            .len(),
        2
    );
}

#[test]
fn a_workbook_is_read_from_the_worksheet_that_fits() {
    assert_eq!(stations("stations.xlsx").load().0.site().stations()[0].cell, SHELVES[0]);
    let site = || stations("site.xlsx").orders("site.xlsx");
    assert_eq!(site().ticks(), [2, 30, 120]);
    assert_eq!(site().load().0.site().stations()[1].kind, StationKind::Pick);
    let times: Vec<_> = site().list().iter().map(|order| (order.release, order.due)).collect();
    assert_eq!(times, [(0, Some(1800)), (60, Some(2400))]);
    orders("formula.xlsx").assert_refused(&["formula.xlsx:3", "`=2*30`"]);
    stations("PK\x03\x04 cut short\n").assert_refused(&["save it as .xlsx"]);
}

#[test]
fn aisles_that_cannot_both_hold_are_refused() {
    let aisles = |rows| Site::new().one_way(&format!("from_row,from_col,to_row,to_col\n{rows}"));
    aisles("0,4,0,20\n0,30,0,20\n").assert_refused(&["one-way:3", "the other way"]);
    aisles("2,4,2,8\n").assert_refused(&["one-way:2", "no cell of this aisle is floor"]);
}

#[test]
fn a_station_never_moves_through_a_wall() {
    let walled = |sheet| stations(sheet).on(project("tests/data/sheets/wallst.yaml"), 1.2);
    let (problem, warnings) = walled("wallst.csv").load();
    let site = problem.site();
    assert!(site.frame().unwrap().position(site.stations()[0].cell)[0] > 6.8, "{warnings}");
    walled("name,x,y\nshelf,6.05,11\n").assert_refused(&["stations:2", "floor on both sides"]);
}

#[test]
fn the_size_of_a_robot_and_of_a_tick_are_never_assumed() {
    let flags = "--map tests/data/sheets/wallst.yaml --stations tests/data/sheets/wallst.csv --robots 1 --duration 1";
    assert_refused(&mut plan(flags), &["wallst.yaml", "--tile"]);
    let map = read_map(
        &project("tests/data/sheets/wallst.yaml"),
        &MapOptions::default(),
        &mut Files::new(),
    )
    .unwrap();
    let mut site = stations("wallst.csv");
    site.source.site.map.held = Some(map.into());
    site.assert_refused(&["`tile`"]);
    let flags =
        "--map examples/warehouse.map --stations examples/stations.csv --robots 1 --duration 1";
    assert_refused(plan(flags).args(["--speed", "2"]), &["no scale", "--seconds-per-tick"]);
    let mut site = stations("service-seconds.csv");
    site.source.seconds_per_tick = Some(0.5);
    assert_eq!(site.ticks(), [60, 120]);
}

#[test]
fn the_report_counts_orders_that_were_late_or_came_after_the_end() {
    let scratch = Scratch::new();
    let rows = "a,shelf 1,pack A,8:00,9:00,1\na,shelf 2,pack A,8:00,9:00,1\n\
        b,shelf 3,pack A,8:00,8:00:05,2\nc,shelf 1,pack A,9:00,9:30,2\n";
    let orders = scratch.file("o.csv", format!("order,from,to,release,Termin,priority\n{rows}"));
    let run = || {
        let mut command =
            plan("--map examples/warehouse.map --stations examples/stations.csv --robots 3");
        command.args(["--duration", "300", "--column", "Termin=due", "--orders"]).arg(&orders);
        command
    };
    let report = json(&mut run(), 0);
    let counts = ["listed", "lines", "finished", "after_end", "on_time", "late"]
        .map(|key| &report["orders"][key]);
    assert_eq!(json!(counts), json!([3, 4, 2, 1, 1, 1]));
    assert_eq!(
        (&report["orders"]["late_ids"], &report["share_on_time"]),
        (&json!(["b"]), &json!(0.5))
    );
    let summary = stdout(&mut run(), 0);
    assert!(
        summary.contains("due times: 1 of 2 orders (50%), and 1 of 1 with priority 1."),
        "{summary}"
    );
    assert!(summary.contains("before the release of 1 of the 3 orders"), "{summary}");
}

#[test]
fn a_days_export_is_read_as_it_is() {
    let scratch = Scratch::new();
    scratch.file("hall.pgm", format!("P2 30 30 255 {}", "254 ".repeat(900)));
    let map = scratch.file("hall.yaml", "image: hall.pgm\nresolution: 1\norigin: [-15, -25, 0]\n");
    let orders = stations("day-stations.csv").orders("day-orders.csv").on(map, 1.0).list();
    assert_eq!((orders.len(), orders.iter().map(|order| order.lines).sum()), (1239, 2716));
    assert!(orders.iter().all(|order| order.errands.len() == order.lines + 1));
    assert!(orders.iter().all(|order| order.due == Some(order.release as i64 + 1800)));
    assert_eq!((orders[6].priority, orders[1238].release), (Some(1), 8 * 3600 + 1));
}

#[test]
fn waypoints_are_read_in_their_unit_and_are_of_one_robot() {
    let scratch = Scratch::new();
    let audit = |sheet: &str| {
        let mut command = gridtick();
        command.args("audit --map tests/data/sheets/wallst.yaml --tool 0.3".split(' '));
        command.arg(scratch.file("route.csv", sheet));
        command
    };
    let clean = stdout(&mut audit("x,y\n1,1\n2.5,1\n"), 1);
    assert_eq!(stdout(&mut audit("X (mm);Y (mm)\n1000;1000\n2500;1000\n"), 1), clean);
    assert_refused(
        &mut audit("robot,x,y\n0,1,1\n1,2,1\n"),
        &["route.csv:3", "more than one robot"],
    );
}

#[test]
fn what_would_change_the_orders_unseen_is_refused() {
    let sheet = |column: &str, values: &[&str]| {
        let rows = values.iter().map(|value| format!("shelf 1,pack A,{value}\n"));
        format!("from,to,{column}\n{}", rows.collect::<String>())
    };
    for (column, values, cause) in [
        ("release", &["105950", "110000", "110100"][..], "no colons"),
        ("release", &["1059", "1100", "1101"], "no colons"),
        ("release", &["23:58", "00:01", "23:59", "00:02"], "night shift"),
        ("release", &["1900-01-01", "2027-01-31 08:00"], "over a year before"),
        ("release", &["08:00", ""], "a release, as the other rows have"),
        ("order,release", &["1,2027-01-30 08:00", "1,2027-01-31 08:00"], "over an hour apart"),
        ("via", &["shelf 2"], "to the right of `to`"),
        ("status", &["Open", "Cancelled"], "voids this row"),
        ("release,due,priority,order,trips", &["0,9,1,a,40"], "repeats this row"),
    ] {
        orders(&sheet(column, values)).assert_refused(&[cause]);
    }
    assert_eq!(orders(&sheet("release", &["0", "1100", "1130"])).releases(), [0, 1100, 1130]);
    assert_eq!(orders(&sheet("status", &["Cancelled"])).column("status=ignore").releases(), [0]);
    for workbook in ["cont.xlsx", "page.xlsx"] {
        orders(workbook).assert_refused(&["more of the orders"]);
    }
    let stations = "name,row,col,dwell,units\na,4,7,1,min\n";
    Site::new().stations(stations).assert_refused(&["is a unit"]);
}
