//! A sheet of one-way aisles.

use gridtick_core::grid::{Cell, Frame, Heading, Origin};
use gridtick_core::layout::bearing;
use gridtick_core::{Result, limits};
use gridtick_lifelong::Site;
use rustc_hash::FxHashSet;

use super::place::Place;
use crate::sheet::{Column, Holds, Layout, Renames, Row, Sheet};
use crate::{Files, Text};

pub(super) const ONE_WAY: Layout = Layout {
    noun: "one_way",
    columns: &[
        Column::new("from_row", Holds::Number, "startrow rowfrom rowstart row1"),
        Column::new(
            "from_col",
            Holds::Number,
            "fromcolumn startcol startcolumn colfrom colstart col1",
        ),
        Column::new("to_row", Holds::Number, "endrow rowto rowend row2"),
        Column::new("to_col", Holds::Number, "tocolumn endcol endcolumn colto colend col2"),
        Column::new("from_x", Holds::Length, "startx xfrom xstart x1"),
        Column::new("from_y", Holds::Length, "starty yfrom ystart y1"),
        Column::new("to_x", Holds::Length, "endx xto xend x2"),
        Column::new("to_y", Holds::Length, "endy yto yend y2"),
        Column::new("direction", Holds::Name, "dir heading way flow travel 방향"),
        Column::new("name", Holds::Name, "id label"),
    ],
    expected: "`from_row`, `from_col`, `to_row` and `to_col`, or the same with x and y",
    can_rename: true,
};

pub(super) const DIRECTIONS: [(&str, Heading); 4] = [
    ("north n up northbound", Heading::North),
    ("east e right eastbound", Heading::East),
    ("south s down southbound", Heading::South),
    ("west w left westbound", Heading::West),
];

/// Each row is a rectangle. One that is a single row or column needs no `direction`.
///
/// # Errors
/// If the sheet is faulty, or an aisle has no floor or runs against another.
pub fn read_one_way(
    text: &Text,
    renames: &Renames,
    site: &mut Site,
    files: &mut Files,
) -> Result<()> {
    let mut sheet = Sheet::read(text, &ONE_WAY, renames)?;
    let ends = [Place::take(&mut sheet, "from_", site)?, Place::take(&mut sheet, "to_", site)?];
    let direction = sheet.optional("direction")?;
    sheet.settle(files)?;
    let (mut painted, mut ways) = (0, FxHashSet::default());
    for row in sheet.rows() {
        let (from, to) = (ends[0].read(&row)?.0, ends[1].read(&row)?.0);
        if let Some(off) = [from, to].into_iter().find(|&end| !site.floor().contains(end)) {
            return Err(row.error(format!("{} is off the map", Origin::Zero.label(off))));
        }
        let along = from.heading_to(to).filter(|_| from.row == to.row || from.col == to.col);
        let heading = row.choice(direction, &DIRECTIONS, "north, east, south or west")?.or(along);
        let cause = "this aisle is not one row or column, so it needs a `direction`";
        let heading = heading.ok_or_else(|| row.error(cause.to_owned()))?;
        let (rows, cols) = (
            from.row.min(to.row)..=from.row.max(to.row),
            from.col.min(to.col)..=from.col.max(to.col),
        );
        painted += rows.clone().count() as u64 * cols.clone().count() as u64;
        limits::check(painted, 10 * limits::WAREHOUSE_CELLS, "one-way cells")
            .map_err(|error| row.place(error))?;
        let cells = rows.flat_map(|down| cols.clone().map(move |across| Cell::new(down, across)));
        let cells: Vec<_> = cells.filter(|&cell| site.floor().is_floor(cell)).collect();
        if cells.is_empty() {
            return Err(row.error("no cell of this aisle is floor".to_owned()));
        }
        for cell in cells {
            if ways.contains(&(cell, heading.back() as u8)) {
                let place = Origin::Zero.label(cell);
                return Err(row.error(format!("an aisle above runs the other way through {place}")));
            }
            ways.insert((cell, heading as u8));
            site.set_one_way(cell, heading);
        }
    }
    Ok(())
}

/// The aisles of a map for vehicles, which lies in `frame`. Each is two opposite corners in metres,
/// and a direction in radians.
///
/// # Errors
/// If the sheet is faulty, or an aisle has no direction.
pub fn read_aisles(
    text: &Text,
    renames: &Renames,
    frame: &Frame,
    files: &mut Files,
) -> Result<Vec<([[f64; 2]; 2], f64)>> {
    let mut sheet = Sheet::read(text, &ONE_WAY, renames)?;
    let mut take = |[x, y]: [&str; 2]| -> Result<_> { Ok([sheet.needed(x)?, sheet.needed(y)?]) };
    let ends = [take(["from_x", "from_y"])?, take(["to_x", "to_y"])?];
    let direction = sheet.optional("direction")?;
    sheet.settle(files)?;
    let aisle = |row: Row| {
        let point = |[x, y]: [usize; 2]| -> Result<_> { Ok([row.metres(x)?, row.metres(y)?]) };
        let (from, to) = (point(ends[0])?, point(ends[1])?);
        let [across, up] = [0, 1].map(|axis| (to[axis] - from[axis]).abs());
        let along = (across.min(up) < across.max(up) / 20.0).then(|| bearing(from, to));
        let heading = row.choice(direction, &DIRECTIONS, "north, east, south or west")?;
        let given = heading.map(|heading| frame.yaw + angle(heading));
        let cause = "this aisle does not run along x or y, so it needs a `direction`";
        Ok(([from, to], given.or(along).ok_or_else(|| row.error(cause.to_owned()))?))
    };
    sheet.rows().map(aisle).collect()
}

/// Counter-clockwise from east, in radians.
pub(super) fn angle(heading: Heading) -> f64 {
    f64::to_radians(match heading {
        Heading::East => 0.0,
        Heading::North => 90.0,
        Heading::West => 180.0,
        Heading::South => -90.0,
    })
}
