//! Checking a site for its vehicles.

use std::sync::Arc;

use gridtick_core::Result;
use gridtick_core::layout::Run;
use gridtick_formats::Files;
use gridtick_roadmap::Roadmap;
use serde::{Deserialize, Serialize};

use super::keys::serialisable;
use super::{Request, Watch};
use crate::load::{LoadedSite, SiteSource};
use crate::report::SiteCheck;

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
        let roadmap = Roadmap::new(layout.clone(), vehicles.clone());
        let roadmap = Arc::new(roadmap.map_err(|error| error.in_file(title))?);
        let report = SiteCheck::new(&roadmap, gridtick_vehicles::most_robots(&roadmap), defaults);
        let (robots, orders, closures) = Default::default();
        let site = Run { layout, vehicles, robots, orders, closures, seconds: 0.0, jam: None };
        Ok(Checked { report, site })
    }
}
