//! A study's tables, each of which is printed, put in the page, and saved as CSV.

use std::io::{self, Write};

use gridtick_formats::spreadsheet::as_text;

use crate::estimate::{Estimate, Percentiles};
use crate::size::Size;
use crate::study::Study;
use crate::words::{Unit, robots, round};

pub(crate) enum Field {
    Text(String),
    Value(Option<Estimate>),
}

impl From<Option<Estimate>> for Field {
    fn from(value: Option<Estimate>) -> Self {
        Self::Value(value)
    }
}

impl From<Option<f64>> for Field {
    fn from(value: Option<f64>) -> Self {
        Self::Value(value.map(|mean| Estimate { mean, interval: None }))
    }
}

impl From<f64> for Field {
    fn from(value: f64) -> Self {
        Some(value).into()
    }
}

impl From<String> for Field {
    fn from(text: String) -> Self {
        Self::Text(text)
    }
}

impl Field {
    fn interval(&self) -> Option<[f64; 2]> {
        if let Self::Value(Some(value)) = self { value.interval } else { None }
    }
}

/// A column's heading, its name in CSV, and its unit.
pub(crate) type Column = (&'static str, &'static str, Unit);

pub(crate) struct Table {
    /// The name of its file.
    pub(crate) name: &'static str,
    pub(crate) columns: Vec<Column>,
    pub(crate) rows: Vec<Vec<Field>>,
    /// The row that holds the answer.
    pub(crate) marked: Option<usize>,
}

/// How to fill in a column from an item.
type Filled<'a, T> = (Column, &'a dyn Fn(&T) -> Field);

impl Table {
    /// A row for each of `items`, without the columns in which none has a value.
    fn of<T>(name: &'static str, items: &[T], columns: &[Filled<T>]) -> Self {
        let is_empty = |field| match field {
            Field::Text(text) => text.is_empty(),
            Field::Value(value) => value.is_none(),
        };
        let used: Vec<_> =
            columns.iter().filter(|(_, fill)| !items.iter().map(fill).all(is_empty)).collect();
        let rows = items.iter().map(|item| used.iter().map(|(_, fill)| fill(item)).collect());
        Self {
            name,
            rows: rows.collect(),
            columns: used.iter().map(|it| it.0).collect(),
            marked: None,
        }
    }

    /// A cell's text or mean, and its interval. A column's times all have the unit of its middle one.
    pub(crate) fn cell(&self, row: usize, column: usize) -> (String, Option<String>) {
        let value = match &self.rows[row][column] {
            Field::Text(text) => return (text.clone(), None),
            Field::Value(None) => return ("-".to_owned(), None),
            Field::Value(Some(value)) => value,
        };
        let mean = |row: &Vec<Field>| {
            if let Field::Value(value) = row[column] { value.map(|it| it.mean) } else { None }
        };
        let like = Percentiles::of(self.rows.iter().filter_map(mean)).map_or(0.0, |all| all.p50);
        let unit = self.columns[column].2;
        (unit.spell(value.mean, like), value.interval.map(|ends| unit.range(ends, like)))
    }

    /// For a terminal, which has room for the intervals of only the first column that has any.
    pub(crate) fn lines(&self) -> Vec<String> {
        let main = (0..self.columns.len()).find(|&at| self.has_ends(at));
        let cell = |row, column| match self.cell(row, column) {
            (mean, Some(ends)) if Some(column) == main => format!("{mean} ({ends})"),
            (text, _) => text,
        };
        let mut rows: Vec<Vec<_>> =
            vec![self.columns.iter().map(|it| it.0.to_lowercase()).collect()];
        rows.extend(
            (0..self.rows.len())
                .map(|row| (0..self.columns.len()).map(|at| cell(row, at)).collect()),
        );
        let width = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
        let widths: Vec<_> = (0..self.columns.len()).map(width).collect();
        let line = |row: &Vec<String>| {
            let cells =
                row.iter().zip(&widths).zip(&self.columns).map(|((text, &width), column)| {
                    if column.2 == Unit::Text {
                        format!("{text:<width$}")
                    } else {
                        format!("{text:>width$}")
                    }
                });
            cells.collect::<Vec<_>>().join("  ").trim_end().to_owned()
        };
        rows.iter().map(line).collect()
    }

    fn has_ends(&self, column: usize) -> bool {
        self.rows.iter().any(|row| row[column].interval().is_some())
    }

    /// A column that has intervals is followed by their ends.
    pub(crate) fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let has_ends = |at: usize| self.has_ends(at);
        let mut table = csv::Writer::from_writer(out);
        table.write_record(self.columns.iter().enumerate().flat_map(|(at, column)| {
            let endings = ["", "_low", "_high"].into_iter().take(if has_ends(at) { 3 } else { 1 });
            endings.map(|ending| format!("{}{ending}", column.1))
        }))?;
        let number = |value: Option<f64>| value.map_or(String::new(), |it| round(it).to_string());
        for row in &self.rows {
            table.write_record(row.iter().enumerate().flat_map(|(at, field)| {
                let own = match field {
                    Field::Text(text) => as_text(text),
                    Field::Value(value) => number(value.map(|value| value.mean)),
                };
                let ends = [0, 1].map(|end| number(field.interval().map(|ends| ends[end])));
                [own].into_iter().chain(ends.into_iter().filter(move |_| has_ends(at)))
            }))?;
        }
        table.flush()
    }
}

const ROBOTS: Column = ("Robots", "robots", Unit::Number);
const ON_TIME: Column = ("On time", "share_on_time", Unit::Share);
const MEAN_LEAD: Column = ("Mean lead time", "mean_lead_s", Unit::Seconds);
const P95_LEAD: Column = ("95% within", "p95_lead_s", Unit::Seconds);
const BUSY: Column = ("Robots busy", "robots_busy", Unit::Share);
const TOP_STATION: Column = ("Top station", "top_station_busy", Unit::Share);

fn standing(size: &Size) -> String {
    let words = match size.meets {
        _ if size.runs_jammed > 0 => "jams",
        Some(true) => "yes",
        Some(false) if 2 * size.runs_behind > size.runs => "falls behind",
        Some(false) => "no",
        None => return String::new(),
    };
    words.to_owned()
}

fn met(size: &Size) -> String {
    let has_runs = size.runs > 1 && size.meets.is_some();
    if has_runs { format!("{} of {}", size.runs_met, size.runs) } else { String::new() }
}

pub(crate) fn sizes(study: &Study) -> Table {
    let rate = if study.is_endless() { "steady_per_hour" } else { "tasks_per_hour" };
    let table = Table::of::<Size>(
        "sizes",
        &study.sizes,
        &[
            (ROBOTS, &|size| (size.robots as f64).into()),
            (("Meets the target", "meets", Unit::Text), &|size| standing(size).into()),
            (("Runs that do", "runs_met", Unit::Text), &|size| met(size).into()),
            (ON_TIME, &|size| size.share_on_time.into()),
            (MEAN_LEAD, &|size| size.mean_lead_s.into()),
            (P95_LEAD, &|size| size.p95_lead_s.into()),
            (("Orders an hour", rate, Unit::Number), &|size| Some(size.tasks_per_hour).into()),
            (("Trip", "mean_trip_s", Unit::Seconds), &|size| {
                size.mean_trip_s.filter(|_| study.is_endless()).into()
            }),
            (BUSY, &|size| size.robots_busy.into()),
            (TOP_STATION, &|size| size.top_station_busy.into()),
        ],
    );
    let marked = study.sizes.iter().position(|size| Some(size.robots) == study.enough_robots);
    Table { marked, ..table }
}

pub(crate) fn experiments(study: &Study) -> Table {
    let gain = if study.is_endless() {
        ("More orders an hour", "gain_per_hour", Unit::Number)
    } else {
        ("Lead time saved", "gain_s", Unit::Seconds)
    };
    let moves_share = study
        .experiments
        .iter()
        .filter_map(|it| it.share_gain)
        .any(|gain| gain.mean.abs() >= 0.0005);
    Table::of(
        "experiments",
        &study.experiments,
        &[
            (("What if there were", "what_if", Unit::Text), &|it| it.words.clone().into()),
            (gain, &|it| it.gain.into()),
            (("Points more on time", "share_gain", Unit::Points), &|it| {
                it.share_gain.filter(|_| moves_share).into()
            }),
            (("Not tried, since", "not_tried", Unit::Text), &|it| {
                it.not_tried.clone().unwrap_or_default().into()
            }),
        ],
    )
}

pub(crate) fn stations(study: &Study) -> Table {
    Table::of(
        "stations",
        &study.stations,
        &[
            (("Station", "name", Unit::Text), &|it| it.name.clone().into()),
            (("Kind", "kind", Unit::Text), &|it| format!("{:?}", it.kind).to_lowercase().into()),
            (("Visits", "served", Unit::Number), &|it| (it.served as f64).into()),
            (("In use", "busy", Unit::Share), &|it| it.busy.into()),
            (("In line, each visit", "mean_queue_s", Unit::Seconds), &|it| it.mean_queue_s.into()),
        ],
    )
}

pub(crate) fn priorities(study: &Study) -> Table {
    let runs = study.shown().map_or(1, |size| size.runs.max(1)) as f64;
    Table::of(
        "priorities",
        &study.priorities,
        &[
            (("Priority", "priority", Unit::Text), &|it| {
                it.priority.map_or("none".to_owned(), |it| it.to_string()).into()
            }),
            (("Orders", "orders", Unit::Number), &|it| (it.counts.listed as f64 / runs).into()),
            (ON_TIME, &|it| {
                (it.counts.on_time as f64
                    / (it.counts.on_time as f64 + it.counts.late as f64).max(1.0))
                .into()
            }),
            (MEAN_LEAD, &|it| it.lead_s.map(|lead| lead.mean).into()),
            (P95_LEAD, &|it| it.lead_s.map(|lead| lead.p95).into()),
            (("Longest", "longest_lead_s", Unit::Seconds), &|it| {
                it.lead_s.map(|lead| lead.longest).into()
            }),
        ],
    )
}

pub(crate) fn day(study: &Study) -> Table {
    let trends = &study.drawings.trends;
    let stretches: Vec<_> = (0..trends.finished.len()).collect();
    let at = |series: &[f64], at: &usize| Field::from(series.get(*at).copied());
    Table::of(
        "day",
        &stretches,
        &[
            (("Until", "until_s", Unit::Seconds), &|n| ((n + 1) as f64 * trends.step_s).into()),
            (("Coming in, an hour", "released_per_hour", Unit::Number), &|n| {
                at(&trends.released, n)
            }),
            (("Finished, an hour", "finished_per_hour", Unit::Number), &|n| {
                at(&trends.finished, n)
            }),
            (("Open", "open", Unit::Number), &|n| at(&trends.open, n)),
            (("With no robot", "waiting", Unit::Number), &|n| at(&trends.waiting, n)),
            (("Mean battery", "mean_battery", Unit::Share), &|n| at(&trends.battery, n)),
            (("Lowest battery", "lowest_battery", Unit::Share), &|n| at(&trends.lowest_battery, n)),
        ],
    )
}

pub(crate) fn time_use(study: &Study) -> Table {
    let share = |share: f64| Field::from(share);
    Table::of::<Size>(
        "time",
        &study.sizes,
        &[
            (ROBOTS, &|size| (size.robots as f64).into()),
            (("Driving", "driving", Unit::Share), &|size| share(size.time.driving)),
            (("Picking and dropping", "serving", Unit::Share), &|size| share(size.time.serving)),
            (("In line", "queueing", Unit::Share), &|size| share(size.time.queueing)),
            (("In traffic", "traffic", Unit::Share), &|size| share(size.time.traffic)),
            (("Charging", "charging", Unit::Share), &|size| share(size.time.charging)),
            (("Late or broken", "disturbed", Unit::Share), &|size| share(size.time.disturbed)),
            (("Idle", "idle", Unit::Share), &|size| share(size.time.idle)),
        ],
    )
}

/// Two studies' answers, their figures with one fleet if both have run it,, and the assumptions that differ.
pub(crate) fn comparison(own: &Study, other: &Study) -> Table {
    let both = |what: String, words: &dyn Fn(&Study) -> Option<String>| {
        let [own, other] = [own, other].map(|study| words(study).unwrap_or_else(|| "-".to_owned()));
        [what, own, other]
    };
    let mut rows = vec![
        both("Study".into(), &|study| Some(study.title.clone())),
        both("Robots that are enough".into(), &|study| {
            study.enough_robots.map(|it| it.to_string())
        }),
        both("Robots shown".into(), &|study| {
            study.robots.filter(|_| study.robots != study.enough_robots).map(|it| it.to_string())
        }),
        both("Most orders an hour".into(), &|study| {
            study.most_per_hour.map(|it| format!("{it:.0}"))
        }),
    ];
    let mut add = |with: &str, size: &dyn Fn(&Study) -> Option<&Size>| {
        let mut row = |what: &str, unit: Unit, figure: fn(&Size) -> Option<Estimate>| {
            let words = |study: &Study| Some(figure(size(study)?)?.words(unit));
            rows.push(both(format!("{what} with {with}"), &words));
        };
        row("On time", Unit::Share, |size| size.share_on_time);
        row("Mean lead time", Unit::Seconds, |size| size.mean_lead_s);
        row("Orders an hour", Unit::Number, |size| Some(size.tasks_per_hour));
    };
    let mut fleets = [own.robots, other.robots].into_iter().flatten();
    match fleets.find(|&fleet| own.size(fleet).and(other.size(fleet)).is_some()) {
        Some(fleet) => add(&robots(fleet), &|study| study.size(fleet)),
        None => add("its own fleet", &Study::shown),
    }
    rows.retain(|[_, own, other]| own != "-" || other != "-");
    for about in own.assumptions.iter().chain(&other.assumptions).map(|it| &it.about) {
        let row = both(about.clone(), &|study| {
            Some(study.assumptions.iter().find(|it| it.about == *about)?.words.clone())
        });
        if row[1] != row[2] && !rows.contains(&row) {
            rows.push(row);
        }
    }
    let table = Table::of(
        "comparison",
        &rows,
        &[
            (("", "what", Unit::Text), &|row| row[0].clone().into()),
            (("This study", "this_study", Unit::Text), &|row| row[1].clone().into()),
            (("The saved study", "saved_study", Unit::Text), &|row| row[2].clone().into()),
        ],
    );
    Table { marked: rows.iter().position(|row| row[0].ends_with("enough")), ..table }
}

impl Study {
    /// Writes a row for each size that had all its runs.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_csv(&self, out: impl Write) -> io::Result<()> {
        let column = |name| ("", name, Unit::Number);
        let filled: [Filled<Size>; 17] = [
            (ROBOTS, &|size| (size.robots as f64).into()),
            (column("simulated_s"), &|size| size.simulated_s.into()),
            (column("tasks_finished"), &|size| size.tasks_finished.into()),
            (column("tasks_per_hour"), &|size| Some(size.tasks_per_hour).into()),
            (column("mean_wait_s"), &|size| size.mean_wait_s.into()),
            (column("longest_wait_s"), &|size| size.longest_wait_s.into()),
            (column("mean_trip_s"), &|size| size.mean_trip_s.into()),
            (column("mean_held_s"), &|size| size.mean_held_s.into()),
            (BUSY, &|size| size.robots_busy.into()),
            (TOP_STATION, &|size| size.top_station_busy.into()),
            (column("runs"), &|size| (size.runs as f64).into()),
            (column("runs_met"), &|size| size.meets.map(|_| size.runs_met as f64).into()),
            (ON_TIME, &|size| size.share_on_time.into()),
            (MEAN_LEAD, &|size| size.mean_lead_s.into()),
            (column("p50_lead_s"), &|size| size.p50_lead_s.into()),
            (P95_LEAD, &|size| size.p95_lead_s.into()),
            (column("limit"), &|size| size.limit.label().into()),
        ];
        let rows = self.sizes.iter().map(|size| filled.iter().map(|it| it.1(size)).collect());
        let columns = filled.iter().map(|it| it.0).collect();
        Table { name: "sizes", columns, rows: rows.collect(), marked: None }.write_csv(out)
    }
}
