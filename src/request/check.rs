//! Checking a site for its vehicles.

use std::sync::Arc;

use gridtick_core::Result;
use gridtick_core::layout::{Layout, Run, Station, StationKind};
use gridtick_formats::Files;
use gridtick_roadmap::Roadmap;
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::keys::serialisable;
use super::{Request, Watch};
use crate::load::{LoadedSite, SiteSource};
use crate::report::SiteCheck;

/// The most stations that are made up on dead ends, and again on other nodes.
const TRIAL_STATIONS: usize = 12;

serialisable!(Check: "check");

/// `check`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(remote = "Self", default)]
pub struct Check {
    /// The site and its vehicles.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub site: SiteSource,
}

/// What comes of checking a site.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Checked {
    /// What was found.
    pub report: SiteCheck,
    /// The site, as a run with no robots, to draw or to write as LIF.
    pub site: Run,
}

impl Request for Check {
    type Loaded = LoadedSite;
    type Output = Checked;

    fn load(&self, files: &mut Files) -> Result<LoadedSite> {
        self.site.load(files)
    }

    fn work(&self, loaded: &LoadedSite, _: &Watch) -> Result<Checked> {
        let LoadedSite { layout, vehicles, title, defaults, .. } = loaded.clone();
        let cut = |layout| {
            let roadmap = Roadmap::new(layout, vehicles.clone());
            roadmap.map(Arc::new).map_err(|error| error.in_file(&title))
        };
        let roadmap = cut(layout.clone())?;
        let tried = with_trial_stations(&layout).map_or_else(|| Ok(Arc::clone(&roadmap)), cut)?;
        let report = SiteCheck::new(&roadmap, gridtick_vehicles::most_robots(&tried), defaults);
        let (robots, orders, closures) = Default::default();
        let site = Run { layout, vehicles, robots, orders, closures, seconds: 0.0, jam: None };
        Ok(Checked { report, site })
    }
}

/// With no work to do, no fleet could jam. So a layout that has no station for it is tried with some
/// on its dead ends, and on others of its nodes.
fn with_trial_stations(layout: &Layout) -> Option<Layout> {
    if layout.stations.iter().any(|station| station.kind.is_for_work()) {
        return None;
    }
    let mut neighbours = vec![FxHashSet::default(); layout.nodes.len()];
    for edge in &layout.edges {
        neighbours[edge.from].insert(edge.to);
        neighbours[edge.to].insert(edge.from);
    }
    let nodes = (0..layout.nodes.len()).filter(|&node| !layout.nodes[node].keeps_clear);
    let (ends, others): (Vec<_>, Vec<_>) = nodes.partition(|&node| neighbours[node].len() == 1);
    let spread = |nodes: Vec<usize>| {
        let every = nodes.len().div_ceil(TRIAL_STATIONS).max(1);
        nodes.into_iter().step_by(every)
    };
    let mut layout = layout.clone();
    for node in spread(ends).chain(spread(others)) {
        let (name, kind) = (format!("\0{node}"), StationKind::Any);
        layout.stations.push(Station { name, nodes: vec![node], kind, seconds: 0.0 });
    }
    Some(layout)
}
