//! Checking a plan from any solver, or a run of vehicles.

use gridtick_audit::Options;
use gridtick_core::{Message, Result};
use gridtick_formats::Files;
use serde::{Deserialize, Serialize};

use super::keys::serialisable;
use super::{Forbidden, Request, Watch};
use crate::check::check;
use crate::load::{PlanSource, Recorded, refuse_for_a_run};
use crate::report;

/// In metres.
const USUAL_NOISE: f64 = 0.02;

serialisable!(Audit: "audit");

/// `audit`.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(remote = "Self", default)]
pub struct Audit {
    /// The plan, its floor and its task.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten)]
    pub source: PlanSource,
    /// Pass a plan that has this
    #[cfg_attr(feature = "cli", arg(long, value_name = "FINDING"))]
    pub allow: Option<Tolerated>,
    /// Fail a plan that has this; repeat it to forbid both
    #[cfg_attr(feature = "cli", arg(long, value_name = "FINDING", value_delimiter = ','))]
    pub forbid: Vec<Forbidden>,
    /// On the real floor, drive the plan's mission with a simulated path follower too
    #[cfg_attr(feature = "cli", arg(long))]
    pub follow: bool,
    /// The error in that follower's position [default: 0.02]
    #[cfg_attr(feature = "cli", arg(long, value_name = "METRES", value_parser = crate::load::parse::number))]
    pub noise: Option<f64>,
}

/// What an audit's `allow` takes.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "lowercase")]
pub enum Tolerated {
    /// Two robots exchange cells
    Swap,
}

/// The verdict on what was [recorded](Recorded).
#[derive(Debug, Clone, Serialize)]
#[serde(untagged)]
pub enum Audited {
    /// On a plan.
    Plan(Box<report::Audit>),
    /// On a run of vehicles.
    Run(Box<report::RunAudit>),
}

impl Audited {
    /// Whether it passes.
    ///
    /// # Errors
    /// If nothing was found in a plan that lacks its floor.
    pub fn verdict(&self) -> Result<bool> {
        match self {
            Self::Plan(report) => report.check_floor().map(|()| report.ok),
            Self::Run(report) => Ok(report.ok),
        }
    }

    /// The report in words, on several lines.
    pub fn summary(&self) -> Message {
        match self {
            Self::Plan(report) => report.summary(),
            Self::Run(report) => report.summary(),
        }
    }

    /// Writes the options that its notes name as a front end does.
    pub fn spell_notes(&mut self, spell: impl Fn(&Message) -> String) {
        if let Self::Plan(report) = self {
            report.notes.iter_mut().for_each(|note| *note = spell(note).into());
        }
    }
}

impl Request for Audit {
    type Loaded = Recorded;
    type Output = Audited;

    fn load(&self, files: &mut Files) -> Result<Recorded> {
        let Self { follow, noise, .. } = self;
        check!(noise need follow);
        let (Self { allow, forbid, .. }, recorded) = (self, self.source.load_any(files)?);
        if matches!(recorded, Recorded::Run(_)) {
            refuse_for_a_run([check!(@allow), check!(@forbid), check!(@follow)])?;
        }
        Ok(recorded)
    }

    fn work(&self, recorded: &Recorded, watch: &Watch) -> Result<Audited> {
        Ok(match recorded {
            Recorded::Plan(loaded) => {
                let (imported, progress) = (&loaded.imported, |share| watch.report_share(share));
                let rules = self.rules().with_absent(&imported.absent).with_progress(&progress);
                let mut report = report::Audit::run(imported, &rules)?;
                if self.follow {
                    report.follow(&imported.plan, self.noise.unwrap_or(USUAL_NOISE))?;
                }
                Audited::Plan(report.into())
            }
            Recorded::Run(loaded) => Audited::Run(report::RunAudit::run(&loaded.run)?.into()),
        })
    }
}

impl Audit {
    /// What the plan is held to. A replay under these marks the same findings.
    pub fn rules(&self) -> Options<'static> {
        Options {
            allow_swap: self.allow.is_some(),
            forbid_following: self.forbid.contains(&Forbidden::Following),
            forbid_ring: self.forbid.contains(&Forbidden::Ring),
            ..Options::default()
        }
    }
}
