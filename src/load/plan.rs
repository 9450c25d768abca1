//! A plan from any solver, with its map and its task.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use gridtick_core::grid::{AtEnd, Cell, Frame, Plan, RealCoverage, World, route_of};
use gridtick_core::{Error, Result, message};
use gridtick_formats::{self as format, Files, Imported, Map, Scenario, Setting, Text};
use serde::{Deserialize, Serialize};

use super::{MapSource, league};
use crate::check::check;
#[cfg(feature = "cli")]
use crate::load::parse;

/// Where a plan, its floor and its task come from.
///
/// ```
/// use gridtick::format::Files;
/// use gridtick::load::PlanSource;
/// use gridtick::{audit, report};
///
/// let mut files = Files::new().with_file("paths.txt", "Agent 0:(0,0)->(0,1)->");
/// let loaded = PlanSource::new("paths.txt").load(&mut files)?;
/// let report = report::Audit::run(&loaded.imported, &audit::Options::default())?;
/// assert!(!report.ok && report.check_floor().is_err());
/// assert_eq!(report.unchecked, ["walls", "task"]);
/// # Ok::<(), gridtick::Error>(())
/// ```
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(default)]
#[non_exhaustive]
pub struct PlanSource {
    /// A plan from gridtick, LaCAM, MAPF-LNS2, EECBS, PIBT, RHCR, libMultiRobotPlanning, the MAPF Tracker or
    /// the League of Robot Runners, or with --tool waypoints as CSV; - reads standard input
    pub plan: PathBuf,
    /// The plan itself, if it is in memory. `plan` then only names it.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub held: Option<Arc<Imported>>,
    /// The floor. The default is the map that the scenario or the plan names, from beside it.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub map: MapSource,
    /// The plan is for a floor with no walls; with neither this nor a map, another solver's plan
    /// can fail but never pass
    #[cfg_attr(feature = "cli", arg(long))]
    pub open_floor: bool,
    /// The task, as a MovingAI scenario or libMultiRobotPlanning's input
    #[cfg_attr(feature = "cli", arg(long, value_name = "SCEN"))]
    pub scen: Option<PathBuf>,
    /// The task is the scenario's first N lines [default: as many as the plan has robots]
    #[cfg_attr(feature = "cli", arg(long, value_name = "N", value_parser = parse::whole))]
    pub agents: Option<usize>,
    /// The task, as points and routes
    #[cfg_attr(feature = "cli", arg(long, value_name = "INPUT"))]
    pub routes: Option<PathBuf>,
    /// The task, as each robot's stops with its start first.
    #[cfg_attr(feature = "cli", arg(skip))]
    #[serde(skip)]
    pub stops: Option<Vec<Vec<Cell>>>,
    /// The League of Robot Runners' problem that it is a run of; its tasks are counted again
    #[cfg_attr(feature = "cli", arg(long, value_name = "PROBLEM.json"))]
    pub problem: Option<PathBuf>,
    /// What a robot does after its last move [default: as the plan says; else leave for --routes,
    /// and stay otherwise]
    #[cfg_attr(feature = "cli", arg(long, value_parser = parse::at_end()))]
    pub at_end: Option<AtEnd>,
    /// Work on the real floor, the pixels of a ROS map, with a round tool this wide
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRES", value_parser = parse::number))]
    pub tool: Option<f64>,
    /// The radius of a round robot [default with --tool: half of it]
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRES", value_parser = parse::number))]
    pub robot_radius: Option<f64>,
    /// What that robot keeps from walls and keep-outs [default: 0.05, or a saved plan's own]
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRES", value_parser = parse::number))]
    pub margin: Option<f64>,
    /// How far a robot on the real floor can drive before it must be back on its dock to charge
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRES", value_parser = parse::number))]
    pub range: Option<f64>,
}

/// A plan, with all that is known of its floor, frame and stops.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct LoadedPlan {
    /// The plan, and how it was read.
    pub imported: Imported,
    /// What to call it.
    pub title: String,
}

impl PlanSource {
    /// The plan at `path`, with no other file.
    pub fn new(path: impl Into<PathBuf>) -> Self {
        Self { plan: path.into(), ..Self::default() }
    }

    /// Reads the plan, its map and its task.
    ///
    /// # Errors
    /// If a file is faulty, or they do not fit each other. A plan with collisions is no error.
    pub fn load(&self, files: &mut Files) -> Result<LoadedPlan> {
        self.check()?;
        if let Some(held) = &self.held {
            let (mut imported, name) = (Imported::clone(held), files.name(&self.plan));
            return self.load_with(
                |setting| imported.set_in(setting, &name, None).map(|()| imported),
                files,
            );
        }
        let text = files.text(&self.plan)?;
        self.load_text(&text, files)
    }

    pub(super) fn load_text(&self, text: &Text, files: &mut Files) -> Result<LoadedPlan> {
        if let Some(problem) = &self.problem {
            let imported = league::load_run(text, problem, files)?;
            return Ok(LoadedPlan { imported, title: files.name(&self.plan) });
        }
        let tool = self.tool.filter(|_| !format::is_plan_file(text));
        let route = tool.map(|tool| format::read_route(text, tool, files)).transpose()?;
        let import = |setting: &Setting| match tool.zip(route) {
            Some((tool, route)) => {
                let coverage = RealCoverage::new(tool, tool / 2.0, vec![route]);
                Ok(Imported::whole(on_pixels(setting.map, None, coverage)?, "waypoints"))
            }
            None => format::import_plan(text, setting),
        };
        self.load_with(import, files)
    }

    pub(super) fn check(&self) -> Result<()> {
        let Self { map, open_floor, scen, agents, routes, stops, problem, at_end, .. } = self;
        let Self { tool, robot_radius, margin, range, .. } = self;
        check!(problem excludes map, open_floor, scen, agents, routes, at_end);
        check!(open_floor excludes map);
        check!(routes excludes scen, agents, stops);
        check!(scen excludes stops);
        check!(agents in COUNT);
        check!(tool, robot_radius, range in ABOVE_ZERO);
        check!(margin in FROM_ZERO);
        if problem.is_some() && self.held.is_some() {
            return Err(Error::new(
                message!([problem] " recounts a run's file, so save the plan first"),
            ));
        }
        map.check(scen.is_some())
    }

    fn load_with(
        &self,
        import: impl FnOnce(&Setting) -> Result<Imported>,
        files: &mut Files,
    ) -> Result<LoadedPlan> {
        let title = files.name(&self.plan);
        let routes = self.routes.as_deref().map(|path| files.text(path)).transpose()?;
        let (scenario, agents) = self.read_scenario(routes.as_ref(), files)?.unzip();
        let map_path = self.map.path.clone().or_else(|| {
            let path = self.scen.as_ref().or(self.routes.as_ref())?;
            files.beside(path, scenario.as_ref()?.map_name())
        });
        let map = map_path.as_deref().map(|path| self.map.read(path, files)).transpose()?;
        let floor = map.as_ref().map(|map| &map.floor);
        let routes = routes.filter(|_| scenario.is_none());
        let fleet = routes.map(|text| format::read_fleet(&text, floor)).transpose()?;

        let setting = Setting {
            map: map.as_ref(),
            scenario: scenario.as_ref(),
            agents: agents.flatten(),
            routes: fleet.as_ref(),
        };
        let mut imported = import(&setting)?;
        if self.tool.or(self.robot_radius).or(self.margin).or(self.range).is_some() {
            imported.plan = self.with_sizes(imported.plan, map.as_ref())?;
        }
        if let Some(path) = map_path {
            imported.map_name = Some(path.display().to_string());
        } else if let Some(path) = imported
            .map_name
            .as_ref()
            .filter(|_| !imported.has_map)
            .and_then(|name| files.beside(&self.plan, name))
        {
            imported.put_on(&self.map.read(&path, files)?, &title)?;
            imported.note("Took the map that the plan names, from beside it.");
        }
        if self.open_floor {
            (imported.has_map, imported.lacks_floor) = (true, false);
        }
        if let Some((scenario, path)) = scenario.as_ref().zip(self.scen.as_ref()) {
            let is_on_map =
                map.is_some_and(|map| self.map.is_named_by(scenario, path, &map, files));
            imported.is_other_floor |= !is_on_map;
        }
        if let Some(at_end) = self.at_end {
            match imported.plan.world {
                World::Fleet | World::Vacuum { .. } | World::Coverage(_) | World::Warehouse(_) => {
                    imported.plan.at_end = at_end;
                }
                World::RealFloor(_) => {
                    return Err(Error::new(
                        message!([at_end] " is for cells, and {title} is on the real floor"),
                    ));
                }
                World::Snake(_) => {
                    let cause = message!([at_end] " is for robots, and {title} is a snake's game");
                    return Err(Error::new(cause));
                }
            }
        }
        if let Some(stops) = &self.stops {
            imported.plan.stops.clone_from(stops);
        }
        imported.warnings.iter().for_each(|warning| files.warn(warning.as_str()));
        Ok(LoadedPlan { imported, title })
    }

    /// `plan` on the real floor, with the sizes that are given. One on tiles goes through their centres.
    fn with_sizes(&self, plan: Plan, map: Option<&Map>) -> Result<Plan> {
        let resized = |mut coverage: RealCoverage| {
            // A tick is the time to drive the tool's width, and the robots keep their speed.
            let (tool, was) = (self.tool.unwrap_or(coverage.tool), coverage.tool);
            coverage.routes.iter_mut().flatten().for_each(|pose| pose.tick *= was / tool);
            let robot_radius = self.robot_radius.unwrap_or(coverage.robot_radius);
            let margin = self.margin.unwrap_or(coverage.margin);
            RealCoverage {
                tool,
                robot_radius,
                margin,
                range: self.range.or(coverage.range),
                ..coverage
            }
        };
        let frame = plan.frame.ok_or_else(|| Map::no_pixels(message!([tool])))?;
        if let Some(coverage) = plan.real_coverage().cloned() {
            return Plan::on_real_floor(plan.floor, frame, resized(coverage));
        }
        let routes = plan.tracks.iter().map(|track| route_of(track, &frame)).collect();
        let radius = self.tool.unwrap_or(frame.cell_size) / 2.0;
        let coverage = RealCoverage::new(frame.cell_size, radius, routes);
        on_pixels(map, Some(frame), resized(RealCoverage { margin: 0.0, ..coverage }))
    }

    /// The scenario, and how many of its lines are the task if that is known.
    fn read_scenario(
        &self,
        routes: Option<&Text>,
        files: &mut Files,
    ) -> Result<Option<(Scenario, Option<usize>)>> {
        let text = match (&self.scen, routes, self.map.path.as_deref()) {
            (Some(path), ..) => Some(files.text(path)?),
            (_, Some(text), _) => Some(text.clone()),
            (.., Some(path)) => map_as_text(path, files),
            _ => None,
        };
        // libMultiRobotPlanning's input is one task, not a list to take the first lines of.
        if let Some(whole) = text.clone().map(Scenario::in_map).transpose()?.flatten() {
            let agents = self.agents.unwrap_or(whole.robots());
            return Ok(Some((whole, Some(agents))));
        }
        match text.filter(|_| self.scen.is_some()) {
            Some(text) => Ok(Some((Scenario::read(text)?, self.agents))),
            None if self.agents.is_some() => {
                let error = Error::new(message!([agents] " counts a scenario's lines"));
                Err(error.with_help(message!("give the scenario with "[scen])))
            }
            None => Ok(None),
        }
    }
}

impl MapSource {
    /// Whether `map`, which this source gave, is the one that the scenario at `path` names: by its
    /// cells if that is beside the scenario, and else by its name.
    pub(super) fn is_named_by(
        &self,
        scenario: &Scenario,
        path: &Path,
        map: &Map,
        files: &Files,
    ) -> bool {
        let name = scenario.map_name();
        let is_whole = self.options().clearance.or(self.options().robot_radius).is_none();
        is_whole
            && match (&self.path, files.beside(path, name)) {
                (Some(given), Some(named)) if *given != named => {
                    format::read_map(&named, &self.options(), &mut files.clone())
                        .is_ok_and(|named| named.floor == map.floor)
                }
                (Some(given), None) => given.file_name() == Path::new(name).file_name(),
                _ => true,
            }
    }
}

/// `own` is the frame that the routes were made in, if they have one.
fn on_pixels(map: Option<&Map>, own: Option<Frame>, coverage: RealCoverage) -> Result<Plan> {
    let (raster, frame) =
        map.ok_or_else(|| Map::no_pixels(message!([tool])))?.pixels(message!([tool]))?;
    Plan::on_real_floor(raster.pixels.clone(), frame.settled_as(own).settled()?, coverage)
}

/// An image is no text, and a pipe must be left for the map's own reader.
fn map_as_text(path: &Path, files: &mut Files) -> Option<Text> {
    if files.is_file(path) { files.text(path).ok() } else { None }
}
