//! A sheet of stations.

use gridtick_core::grid::{Origin, Station, StationKind};
use gridtick_core::message::counted;
use gridtick_core::{Result, message};
use gridtick_lifelong::Site;
use rustc_hash::FxHashMap;

use super::place::Place;
use super::snap::snap;
use super::{station_key, ticks};
use crate::sheet::{Column, Holds, Layout, Renames, Sheet};
use crate::text::quote;
use crate::{Files, Map, Text};

pub(super) const NAME: Column =
    Column::new("name", Holds::Name, "station stationname stationid locationname locationid 이름")
        .or_else("id label code location");
pub(super) const X: Column =
    Column::new("x", Holds::Length, "posx xpos positionx xposition xcoord xcoordinate");
pub(super) const Y: Column =
    Column::new("y", Holds::Length, "posy ypos positiony yposition ycoord ycoordinate");
pub(super) const KIND: Column =
    Column::new("kind", Holds::Word, "type stationtype stationkind role 종류");
pub(super) const SECONDS: Column = Column::new(
    "seconds",
    Holds::Time,
    "sec secs minutes mins ticks duration service servicetime dwell dwelltime handling \
     handlingtime processing processingtime processtime cycletime",
)
.or_else("time");

pub(super) const STATIONS: Layout = Layout {
    noun: "stations",
    columns: &[
        NAME,
        Column::new("row", Holds::Number, "gridrow 행").or_else("r"),
        Column::new("col", Holds::Number, "column gridcol gridcolumn 열").or_else("c"),
        X,
        Y,
        KIND,
        SECONDS,
    ],
    expected: "`name`, and `row` and `col` or `x` and `y`",
    can_rename: true,
};

pub(super) const KINDS: [(&str, StationKind); 5] = [
    ("pick pickup picking", StationKind::Pick),
    ("drop dropoff delivery", StationKind::Drop),
    ("park parking", StationKind::Park),
    ("charger charge charging", StationKind::Charger),
    ("any both", StationKind::Any),
];

/// Adds the stations to `site`, whose floor is that of `map` without its keep-outs.
///
/// # Errors
/// If the sheet is faulty or may mean two things, or a station has no free cell.
pub fn read_stations(
    text: &Text,
    renames: &Renames,
    map: &Map,
    site: &mut Site,
    files: &mut Files,
) -> Result<()> {
    let mut sheet = Sheet::read(text, &STATIONS, renames)?;
    let (name_column, place) = (sheet.needed("name")?, Place::take(&mut sheet, "", site)?);
    let (kind_column, seconds) = (sheet.optional("kind")?, sheet.optional("seconds")?);
    sheet.settle(files)?;
    let tick = site.seconds_per_tick();
    let (mut names, mut rounded, mut chargers) = (FxHashMap::default(), 0, 0);
    for (row, seconds) in sheet.rows().zip(sheet.durations(seconds, tick)?) {
        let name = row.get(name_column).ok_or_else(|| row.unexpected(name_column, "a name"))?;
        if let Some(other) = names.insert(station_key(name), name) {
            return Err(row.error(format!("there is a station {} already", quote(other))));
        }
        let mut kind = row.choice(kind_column, &KINDS, "pick, drop or park")?;
        if kind == Some(StationKind::Charger) {
            (kind, chargers) = (Some(StationKind::Park), chargers + 1);
        }
        let (mut cell, point) = place.read(&row)?;
        if let (Some(point), Some(frame)) = (point, site.frame()) {
            let name = quote(name);
            let near = snap(point, frame, site, map).map_err(|fault| {
                row.error(format!("station {name} {fault}")).with_help(message!(
                    "put it where a robot stands to serve it, or give a smaller "[tile]
                ))
            })?;
            if std::mem::replace(&mut cell, near) != near {
                let ([x, y], to) = (frame.position(near), Origin::Zero.label(near));
                let metres = (x - point[0]).hypot(y - point[1]);
                sheet.say(files, format!("station {name} is not on a free cell, so it is moved to {to}, {metres:.1} m away"));
            }
        }
        let ticks = ticks(seconds, tick);
        rounded += u64::from(ticks as f64 - seconds / tick > 1e-6);
        let station = Station::new(name, cell, kind.unwrap_or(StationKind::Any));
        site.add_station(station.with_ticks(ticks.try_into().unwrap_or(u32::MAX)))
            .map_err(|error| row.place(error))?;
    }
    if rounded > 0 {
        let stations = counted(rounded, "station");
        sheet.say(
            files,
            format!("the seconds of {stations} are rounded up to whole ticks of {tick:.3} s"),
        );
    }
    if chargers > 0 {
        let chargers = counted(chargers, "charger");
        sheet.say(
            files,
            format!("batteries are not modelled, so robots only park on the {chargers}"),
        );
    }
    if site.stations().is_empty() {
        Err(sheet.error("expected a station below the header"))
    } else {
        Ok(())
    }
}
