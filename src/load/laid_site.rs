//! A site that has only a map, on which lanes are laid for its vehicles.

use std::path::Path;

use gridtick_core::layout::{Layout, Vehicle};
use gridtick_core::{Error, Message, Result, message};
use gridtick_formats::sheet::Renames;
use gridtick_formats::{self as format, Files, StationRow};
use gridtick_lanes::{Aisle, Wanted};

use super::area::BaseMap;
use super::{AreaSource, MapSource, SiteSource};

impl SiteSource {
    pub(super) fn lay_lanes(
        &self,
        path: &Path,
        vehicles: &[Vehicle],
        renames: &Renames,
        files: &mut Files,
    ) -> Result<Layout> {
        self.check_no_cells()?;
        let (map, name) = (self.map.read(path, files)?, files.name(path));
        // The width of a cell is nothing to a vehicle.
        let is_about_cells =
            |warning: &Message| warning.spelled(|option| format!("\0{option}")).contains("\0tile");
        for warning in files.take_warnings().into_iter().filter(|own| !is_about_cells(own)) {
            files.warn(warning);
        }
        let (raster, frame) = map.pixels(message!([vehicle])).map_err(|e| e.in_file(&name))?;
        let frame = frame.settled().map_err(|error| error.in_file(&name))?;
        if raster.pixels.count() == 0 {
            return Err(map.no_floor().in_file(&name));
        }
        let base =
            BaseMap { floor: &raster.pixels, frame: Some(frame), options: &self.map.options() };
        let pixels = base.outside(&[&self.keep_out[..], &self.keep_out_xy].concat(), files)?;
        let (mut stations, mut aisles) = (Vec::new(), Vec::new());
        if let Some(path) = &self.stations {
            let rows = format::read_map_stations(&files.text(path)?, renames, &frame, files)?;
            let wanted = |StationRow { name, position, kind, seconds, facing }| Wanted {
                name,
                position,
                kind,
                seconds,
                facing,
            };
            stations.extend(rows.into_iter().map(wanted));
        }
        if let Some(path) = &self.one_way {
            let rows = format::read_aisles(&files.text(path)?, renames, &frame, files)?;
            aisles
                .extend(rows.into_iter().map(|(corners, direction)| Aisle { corners, direction }));
        }
        gridtick_lanes::lay(&pixels, &frame, vehicles, &stations, &aisles)
            .map_err(|error| error.in_file(name))
    }

    /// Refuses the options that count in cells.
    fn check_no_cells(&self) -> Result<()> {
        let MapSource { tile, clearance, .. } = self.map;
        let is_in_cells =
            |area: &AreaSource| matches!(area, AreaSource::Cells(..) | AreaSource::CellPolygon(_));
        let (option, help) = if tile.or(clearance).is_some() {
            let option = if tile.is_some() { message!([tile]) } else { message!([clearance]) };
            (option, message!("leave it out: the vehicle's size and `margin` decide where it fits"))
        } else if self.keep_out.iter().any(is_in_cells) {
            (message!([keep_out]), message!("give a mask, or metres with "[keep_out_xy]))
        } else {
            return Ok(());
        };
        Err(Error::new(message!((option)" counts in cells, and a "[vehicle]" does not"))
            .with_help(help))
    }
}
