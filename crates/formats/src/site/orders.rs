//! A sheet of orders. Rows that share an id are the lines of one order.

use gridtick_core::grid::Cell;
use gridtick_core::layout::{self, StationKind};
use gridtick_core::message::counted;
use gridtick_core::{Result, limits, message};
use gridtick_lifelong::{Order, Site};
use rustc_hash::FxHashMap;

use super::{Directory, station_key, ticks};
use crate::sheet::{Column, Holds, Layout, Renames, Row, Sheet, Times, When, key, small_number};
use crate::text::quote;
use crate::tokens::whole;
use crate::{Files, Text};

pub(super) const ORDERS: Layout = Layout {
    noun: "orders",
    columns: &[
        Column::new(
            "order",
            Holds::Name,
            "orderid orderno ordernr ordernumber orderref 주문 주문번호",
        )
        .or_else("id no number name ref reference task taskid job jobid"),
        Column::new(
            "from",
            Holds::Name,
            "source src origin pick pickup picklocation pickuplocation pickstation fromstation \
             fromlocation sourcelocation 출발 출발지",
        )
        .or_else("location bin slot shelf"),
        Column::new(
            "to",
            Holds::Name,
            "destination dest dst target drop dropoff droplocation dropstation packstation \
             tostation tolocation destinationlocation 도착 도착지",
        )
        .or_else("station delivery"),
        Column::new("stop", Holds::Name, "via then to pick drop").repeated(),
        Column::new("date", Holds::Time, "orderdate releasedate createddate creationdate 날짜"),
        Column::new(
            "release",
            Holds::Time,
            "released releasetime releasedat releaseat created createdat createdon createdtime \
             ordertime orderedat arrival arrivaltime received receivedat 주문시각",
        )
        .or_else("time timestamp datetime starttime 시각"),
        Column::new("due_date", Holds::Time, "납기일"),
        Column::new("due", Holds::Time, "duetime dueat dueby deadline cutoff shipby 마감"),
        Column::new("priority", Holds::Name, "prio urgency 우선순위"),
    ],
    expected: "`order`, `from` and `to`",
    can_rename: true,
};

/// In seconds. Rows that are further apart more likely reuse an id than are lines of one order.
const LINES_APART: f64 = 3600.0;
const NORMAL: u32 = 3;
const PRIORITIES: [(&str, u32); 4] = [
    ("urgent rush express critical", 1),
    ("high", 2),
    ("normal standard medium", NORMAL),
    ("low", 4),
];

/// The orders, in the order of their first lines. The first release is at tick 0.
///
/// # Errors
/// If the sheet is faulty or may mean two things, or names a station that the site lacks.
pub fn read_orders(
    text: &Text,
    renames: &Renames,
    site: &Site,
    files: &mut Files,
) -> Result<Vec<Order>> {
    let cells: FxHashMap<_, _> =
        site.stations().iter().map(|at| (station_key(&at.name), at.cell)).collect();
    let find = |name: &str| cells.get(&station_key(name)).copied();
    let order = |listed: Listed<Cell>| {
        let mut order = Order::new(listed.stops).with_release(listed.release as u64);
        (order.id, order.lines, order.priority) = (listed.id, listed.lines, listed.priority);
        order.due = listed.due.map(|due| due as i64);
        order
    };
    let listed = read(text, renames, Some(site.seconds_per_tick()), &find, files)?;
    Ok(listed.into_iter().map(order).collect())
}

/// The orders for vehicles by their release, the first at 0 s, and how many lines they have. A node
/// that an order names gains a station, if it has none for work.
///
/// # Errors
/// If the sheet is faulty or may mean two things, or names what is neither a station nor a node.
pub fn read_layout_orders(
    text: &Text,
    renames: &Renames,
    site: &mut layout::Layout,
    files: &mut Files,
) -> Result<(Vec<layout::Order>, usize)> {
    let stations = Directory::new(site.stations.iter().map(|station| &station.name));
    let nodes = Directory::new(site.nodes.iter().map(|node| &node.id));
    let mut on_nodes = FxHashMap::default();
    for (index, station) in site.stations.iter().enumerate().rev() {
        if let ([node], true) = (&station.nodes[..], station.kind.is_for_work()) {
            on_nodes.insert(*node, index);
        }
    }
    let find = |name: &str| {
        let station = stations.find(name).map(Stop::Station);
        station.or_else(|| nodes.find(name).map(Stop::Node))
    };
    let listed = read(text, renames, None, &find, files)?;
    let mut station = |stop| match stop {
        Stop::Station(station) => station,
        Stop::Node(node) => *on_nodes.entry(node).or_insert_with(|| {
            let (name, kind) = (site.nodes[node].id.clone(), StationKind::Any);
            site.stations.push(layout::Station { name, nodes: vec![node], kind, seconds: 0.0 });
            site.stations.len() - 1
        }),
    };
    let lines = listed.iter().map(|order| order.lines).sum();
    let order = |(number, listed): (usize, Listed<Stop>)| layout::Order {
        id: listed.id.unwrap_or_else(|| number.to_string()),
        stops: listed.stops.into_iter().map(&mut station).collect(),
        release: listed.release,
        due: listed.due,
        priority: listed.priority,
    };
    let mut orders: Vec<_> = (1..).zip(listed).map(order).collect();
    orders.sort_by(|one, other| one.release.total_cmp(&other.release));
    Ok((orders, lines))
}

/// What an order on a layout names.
#[derive(Clone, Copy, PartialEq)]
enum Stop {
    Station(usize),
    Node(usize),
}

/// An order as its sheet has it. Its times are whole ticks on a grid, and else seconds.
struct Listed<S> {
    id: Option<String>,
    stops: Vec<S>,
    release: f64,
    due: Option<f64>,
    priority: Option<u32>,
    lines: usize,
}

/// Reads the orders of a site whose tick has `tick` seconds, if it has ticks.
fn read<S: Copy + PartialEq>(
    text: &Text,
    renames: &Renames,
    tick: Option<f64>,
    find: &dyn Fn(&str) -> Option<S>,
    files: &mut Files,
) -> Result<Vec<Listed<S>>> {
    let mut sheet = Sheet::read(text, &ORDERS, renames)?;
    let stops = take_stops(&mut sheet)?;
    let when =
        [take_time(&mut sheet, "date", "release")?, take_time(&mut sheet, "due_date", "due")?];
    let (id_column, priority) = (sheet.optional("order")?, sheet.optional("priority")?);
    sheet.check_none_is("stop", |value| find(value).is_some())?;
    sheet.settle(files)?;
    let id_column = id_column.filter(|&column| sheet.values(column).next().is_some());
    if tick.is_none() {
        sheet.check_no_ticks()?;
    }
    let unit = tick.unwrap_or(1.0);
    let (times, priorities) = (sheet.times(when, unit, files)?, priorities(&sheet, priority)?);

    let (mut drafts, mut by_id) = (Vec::<Draft<S>>::new(), FxHashMap::default());
    for ((row, times), priority) in sheet.rows().zip(times).zip(priorities) {
        let id = id_column.map(|column| read_id(&row, column)).transpose()?;
        let index = id.map_or(drafts.len(), |id| *by_id.entry(id).or_insert(drafts.len()));
        let line = line(id, times, priority, tick);
        match drafts.get_mut(index) {
            Some(draft) if (draft.order.release - line.release).abs() * unit > LINES_APART => {
                let cause =
                    "this row has the id of an order that was released over an hour apart from it";
                return Err(row.error(cause.to_owned()).with_help(
                    "give each order an id of its own, and the lines of one order the same release",
                ));
            }
            Some(draft) => draft.merge(&line),
            None => drafts.push(Draft {
                order: line,
                drops: Vec::new(),
                is_mixed: false,
                row: row.clone(),
            }),
        }
        drafts[index].add_stops(&row, &stops, find)?;
        limits::check(drafts.len() as u64, limits::KNOWN_TASKS, "orders")
            .map_err(|error| row.place(error))?;
    }
    let mixed = drafts.iter().filter(|draft| draft.is_mixed).count() as u64;
    if mixed > 0 {
        let orders = counted(mixed, "order");
        sheet.say(files, format!(
            "the lines of {orders} differ, so each has its last release, its first due time and its highest priority"
        ));
    }
    if drafts.is_empty() {
        return Err(sheet.error("expected an order below the header"));
    }
    // An order of several lines is released with its last, so the first release may be later now.
    let start = drafts.iter().map(|draft| draft.order.release).fold(f64::MAX, f64::min);
    drafts.into_iter().map(|draft| draft.finish(start, stops[1])).collect()
}

/// The columns of the stops: `from`, and then the others from left to right. There are two or more.
fn take_stops(sheet: &mut Sheet) -> Result<Vec<usize>> {
    let mut take = |name| {
        if sheet.has(name) || !sheet.has("stop") { sheet.needed(name).map(Some) } else { Ok(None) }
    };
    let (from, to) = (take("from")?, take("to")?);
    let mut stops = sheet.every("stop", to);
    if to.is_some_and(|to| stops.iter().any(|&at| at > to && sheet.is_called(at, "via"))) {
        let error =
            sheet.error("`via` is to the right of `to`, and stops are visited from left to right");
        return Err(
            error.with_help("move it to the left of `to`, or call it `then` if it comes last")
        );
    }
    stops.extend(to);
    stops.sort_unstable();
    stops.splice(..0, from);
    if stops.len() < 2 { Err(sheet.lacks("the columns `from` and `to`", "to")) } else { Ok(stops) }
}

fn take_time(sheet: &mut Sheet, date: &str, time: &str) -> Result<When> {
    let date = if sheet.has(date) { sheet.optional(date)? } else { None };
    Ok(When { date, time: sheet.optional(time)? })
}

/// Refuses an id that several orders may have come to share, since they would become one.
fn read_id<'a>(row: &Row<'a>, column: usize) -> Result<&'a str> {
    let help = message!("write each line's id in full, or make each row an order with "[column]" \"HEADING=ignore\"");
    let is_placeholder =
        |id: &str| ["", "na", "nan", "null", "none", "ref", "value"].contains(&key(id).as_str());
    let id = row.get(column).filter(|id| !is_placeholder(id));
    let id = id.ok_or_else(|| row.unexpected(column, "an order's id").with_help(help.clone()))?;
    let is_rounded = id.to_lowercase().split_once("e+").is_some_and(|(digits, power)| {
        small_number(digits).is_some()
            && power.parse().is_ok_and(|power: usize| key(digits).len() <= power)
    });
    if is_rounded {
        return Err(row
            .error(format!("the id {} has lost its last digits", quote(id)))
            .with_help(help));
    }
    Ok(whole(id))
}

/// Each row's priority. Among words, an empty field is `normal`.
fn priorities(sheet: &Sheet, column: Option<usize>) -> Result<Vec<Option<u32>>> {
    let first = column.and_then(|column| sheet.values(column).next());
    let has_words = first.is_some_and(|first| first.starts_with(char::is_alphabetic));
    let read = |row: Row| match column.filter(|&column| row.get(column).is_some()) {
        _ if has_words => {
            Ok(row.choice(column, &PRIORITIES, "urgent, high, normal or low")?.or(Some(NORMAL)))
        }
        Some(column) => {
            let rank = u32::try_from(row.whole(column)?);
            rank.map(Some).map_err(|_| row.unexpected(column, "a whole number from 0"))
        }
        None => Ok(None),
    };
    sheet.rows().map(read).collect()
}

/// An order of one line, as yet with no stops.
fn line<S>(id: Option<&str>, times: Times, priority: Option<u32>, tick: Option<f64>) -> Listed<S> {
    let (release, due) = tick.map_or(times, |tick| {
        (ticks(times.0, tick) as f64, times.1.map(|due| (due / tick + 1e-6).floor()))
    });
    Listed { id: id.map(str::to_owned), stops: Vec::new(), release, due, priority, lines: 1 }
}

/// An order whose lines are still being read. Its stops are the picks so far.
struct Draft<'a, S> {
    order: Listed<S>,
    drops: Vec<S>,
    /// Whether its lines differ in their release, due time or priority.
    is_mixed: bool,
    /// Its first line.
    row: Row<'a>,
}

impl<S: Copy + PartialEq> Draft<'_, S> {
    fn merge(&mut self, line: &Listed<S>) {
        let order = &mut self.order;
        self.is_mixed |=
            (order.release, order.due, order.priority) != (line.release, line.due, line.priority);
        order.release = order.release.max(line.release);
        order.due = order.due.into_iter().chain(line.due).reduce(f64::min);
        order.priority = order.priority.into_iter().chain(line.priority).min();
        order.lines += 1;
    }

    /// A line's last stop is its drop, unless it has only one.
    fn add_stops(
        &mut self,
        row: &Row,
        columns: &[usize],
        find: &dyn Fn(&str) -> Option<S>,
    ) -> Result<()> {
        row.get(columns[0]).ok_or_else(|| row.unexpected(columns[0], "a station"))?;
        let find = |name: &str| {
            find(name).ok_or_else(|| row.error(format!("there is no station {}", quote(name))))
        };
        let mut stops: Vec<_> =
            columns.iter().filter_map(|&at| row.get(at)).map(find).collect::<Result<_>>()?;
        let drop = if stops.len() > 1 { stops.pop() } else { None };
        self.drops.extend(drop.filter(|drop| !self.drops.contains(drop)));
        self.order.stops.extend(stops);
        let stops = self.order.stops.len() + self.drops.len();
        limits::check(stops as u64, limits::ERRANDS, "stops in an order")
            .map_err(|error| row.place(error))
    }

    /// The order, with its times counted from `start`.
    fn finish(mut self, start: f64, to: usize) -> Result<Listed<S>> {
        if self.drops.is_empty() {
            return Err(self.row.unexpected(to, "a station"));
        }
        self.order.stops.append(&mut self.drops);
        self.order.release -= start;
        self.order.due = self.order.due.map(|due| due - start);
        Ok(self.order)
    }
}
