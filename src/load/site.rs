//! A site for real vehicles: a layout, or a map on which lanes are laid, with its stations.

use std::path::{Path, PathBuf};

use gridtick_core::layout::{Layout, Order, Vehicle};
use gridtick_core::message::counted;
use gridtick_core::{Error, Message, Result, limits, message};
use gridtick_formats::sheet::Renames;
use gridtick_formats::{self as format, Files, LayoutFile, LayoutOptions};
use serde::{Deserialize, Serialize};

use super::{AreaSource, MapSource};
use crate::check::check;
#[cfg(feature = "cli")]
use crate::load::parse;

/// Where a site and its vehicles come from.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct SiteSource {
    /// The lanes: LIF, Open-RMF's building or nav graph, openTCS's model, or Nav2's route graph
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub layout: Option<PathBuf>,
    /// The site's floor, in place of a layout.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub map: MapSource,
    /// The vehicles: gridtick's YAML, Open-RMF's fleet file, or a VDA 5050 factsheet; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub vehicle: Vec<PathBuf>,
    /// Never enter here: ROW,COL,ROW,COL for two corners, more for a polygon, or a Nav2 mask's
    /// YAML; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "AREA", value_parser = parse::area()))]
    pub keep_out: Vec<AreaSource>,
    /// A keep-out in metres: two corners, or more for a polygon; corners in one line are a virtual wall
    #[cfg_attr(feature = "cli", arg(long, value_name = "X,Y,X,Y", value_parser = parse::area_in_metres, allow_hyphen_values = true))]
    pub keep_out_xy: Vec<AreaSource>,
    /// The stations, as CSV or .xlsx: name; row and col, x and y, or node; and optionally kind and seconds
    #[cfg_attr(feature = "cli", arg(long, value_name = "SHEET"))]
    pub stations: Option<PathBuf>,
    /// A map's one-way aisles, each from one place to another, in cells or in metres
    #[cfg_attr(feature = "cli", arg(long, value_name = "SHEET"))]
    pub one_way: Option<PathBuf>,
    /// What a column of a sheet is, such as "wait=seconds (min)" or notes=ignore; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "HEADING=NAME"))]
    pub column: Vec<String>,
    /// How long a vehicle waits for a layout's door [default: 5]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECONDS", value_parser = parse::number))]
    pub door_seconds: Option<f64>,
    /// How long a ride in a layout's lift takes, with the wait for it [default: 30]
    #[cfg_attr(feature = "cli", arg(long, value_name = "SECONDS", value_parser = parse::number))]
    pub lift_seconds: Option<f64>,
    /// Read a layout without a rule that it is refused for, such as loadRestriction; may be repeated
    #[cfg_attr(feature = "cli", arg(long, value_name = "RULE"))]
    pub ignore_rule: Vec<String>,
}

/// A site that has been read and checked.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LoadedSite {
    /// Its lanes and stations.
    pub layout: Layout,
    /// The kinds of vehicle.
    pub vehicles: Vec<Vehicle>,
    /// What to call it.
    pub title: String,
    /// Each value that a file left out, with what was used.
    pub defaults: Vec<Message>,
    /// The orders by their release, if a sheet of them was named.
    pub orders: Option<Vec<Order>>,
    /// How many lines those orders have.
    pub order_lines: usize,
}

impl SiteSource {
    /// Whether it has an option that only real vehicles have, and a grid's robots do not.
    pub fn is_for_vehicles(&self) -> bool {
        self.layout.is_some()
            || !self.vehicle.is_empty()
            || self.door_seconds.or(self.lift_seconds).is_some()
            || !self.ignore_rule.is_empty()
    }

    /// Reads the site and its vehicles.
    ///
    /// # Errors
    /// If a file is missing or faulty, or the layout has a rule that cannot be kept.
    pub fn load(&self, files: &mut Files) -> Result<LoadedSite> {
        self.read(None, files)
    }

    /// As [`load`](Self::load), with a sheet of `orders` if there is one.
    ///
    /// # Errors
    /// Also if the site has no station for work.
    pub fn load_for_work(&self, orders: Option<&Path>, files: &mut Files) -> Result<LoadedSite> {
        let site = self.read(orders, files)?;
        if orders.is_some() || site.layout.stations.iter().any(|own| own.kind.is_for_work()) {
            return Ok(site);
        }
        let error = Error::new("the site has no station for picks or drops").in_file(&site.title);
        Err(error.with_help(message!(
            "list them in a sheet, by `name` and by `x` and `y` or a layout's `node`, and give it with "[stations]
        )))
    }

    fn check(&self) -> Result<()> {
        let Self { layout, map, keep_out, one_way, .. } = self;
        let Self { door_seconds, lift_seconds, ignore_rule, .. } = self;
        check!(layout excludes map, keep_out, one_way);
        check!(door_seconds, lift_seconds, ignore_rule need layout);
        check!(door_seconds, lift_seconds in FROM_ZERO);
        map.check(false)
    }

    fn read(&self, orders: Option<&Path>, files: &mut Files) -> Result<LoadedSite> {
        self.check()?;
        let path = self.layout.as_ref().or(self.map.path.as_ref());
        let path = path.ok_or_else(|| Error::new(message!("expected a "[layout]" or a "[map])))?;
        let (mut vehicles, renames) = (self.vehicles(files)?, Renames::parse(&self.column)?);
        let (mut layout, mut defaults) = if self.layout.is_some() {
            self.read_layout(path, &mut vehicles, &renames, files)?
        } else {
            (self.lay_lanes(path, &vehicles, &renames, files)?, Vec::new())
        };
        if layout.name.is_empty() {
            layout.name = path.file_stem().unwrap_or_default().display().to_string();
        }
        let read =
            |path| format::read_layout_orders(&files.text(path)?, &renames, &mut layout, files);
        let (orders, lines) = orders.map(read).transpose()?.unzip();
        renames.check_used()?;
        let work = || layout.stations.iter().filter(|station| station.kind.is_for_work());
        if work().count() > 0 && work().all(|station| station.seconds == 0.0) {
            defaults.push(
                message!("a pick or a drop takes 0 s (`seconds` in the sheet of "[stations]")"),
            );
        }
        for Vehicle { name, defaults: own, .. } in
            vehicles.iter().filter(|own| !own.defaults.is_empty())
        {
            defaults.push(format!("`{name}` has {}", own.join(", ")).into());
        }
        let defaults = defaults.into_iter().map(Message::printable).collect();
        let (title, order_lines) = (files.name(path), lines.unwrap_or(0));
        Ok(LoadedSite { layout, vehicles, title, defaults, orders, order_lines })
    }

    fn vehicles(&self, files: &mut Files) -> Result<Vec<Vehicle>> {
        let mut all = Vec::<Vehicle>::new();
        for path in &self.vehicle {
            for vehicle in format::read_vehicles(path, files)? {
                if all.iter().any(|other| other.name == vehicle.name) {
                    let cause = format!("two kinds of vehicle are named `{}`", vehicle.name);
                    let error = Error::new(cause).in_file(files.name(path));
                    return Err(error.with_help("give each a `name` of its own"));
                }
                all.push(vehicle);
            }
            limits::check(all.len() as u64, limits::VEHICLE_KINDS, "kinds of vehicle")?;
        }
        if all.is_empty() {
            let help = "the least is a file of YAML with a size and a speed, such as `{radius: 0.4, speed: 1.5}`";
            return Err(Error::new(message!("expected a "[vehicle])).with_help(help));
        }
        Ok(all)
    }

    fn read_layout(
        &self,
        path: &Path,
        vehicles: &mut [Vehicle],
        renames: &Renames,
        files: &mut Files,
    ) -> Result<(Layout, Vec<Message>)> {
        let Self { door_seconds, lift_seconds, .. } = *self;
        let ignored_rules = self.ignore_rule.clone();
        let options = LayoutOptions { door_seconds, lift_seconds, ignored_rules };
        let LayoutFile { mut layout, defaults, .. } =
            format::read_layout(&files.text(path)?, vehicles, &options, files)?;
        if let Some(path) = &self.stations {
            format::read_layout_stations(
                &files.text(path)?,
                renames,
                &mut layout,
                vehicles,
                files,
            )?;
        }
        for (number, area) in (1..).zip(&self.keep_out_xy) {
            let refuse = |cause: String| Error::new(cause).about(message!([keep_out_xy]));
            let corners = match area {
                &AreaSource::Metres([x, y], [u, v]) => vec![[x, y], [u, y], [u, v], [x, v]],
                AreaSource::Polygon(corners) => corners.clone(),
                _ => Vec::new(),
            };
            if corners.len() < 2 || !corners.as_flattened().iter().all(|part| part.is_finite()) {
                return Err(refuse("expected corners in metres".into()));
            }
            if layout.levels.len() > 1 {
                let levels = counted(layout.levels.len() as u64, "level");
                let error = refuse(format!("it does not say which of the {levels} it is on"));
                return Err(error.with_help("delete its lanes from the layout"));
            }
            if format::keep_out_of_lanes(&mut layout, vehicles, &corners) == 0 {
                files.warn(message!([keep_out_xy]" number {number} is on no lane"));
            }
        }
        Ok((layout, defaults))
    }
}
