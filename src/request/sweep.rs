//! Planning a fleet for each scenario, size and seed.

use std::path::PathBuf;

use gridtick_core::{AtEnd, Error, Message, Result, message};
use gridtick_formats::{Files, PlanFormat, save};
use serde::{Deserialize, Serialize};

use super::PlanFleet;
use super::keys::serialisable;
use crate::check::check;
use crate::load::{FleetSource, LoadedFleet};
use crate::sweep::{Agenda, Sheet};

serialisable!(Sweep: "a sweep");

/// `plan fleet` with a record of its runs. The front end makes them with [`PlanFleet::plan`], in
/// any order and on any machines, and the [`Agenda`] tells it which are still missing.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::Args))]
#[serde(remote = "Self", default)]
#[expect(clippy::struct_excessive_bools, reason = "each is a flag")]
pub struct Sweep {
    /// The runs.
    #[cfg_attr(feature = "cli", command(flatten))]
    #[serde(flatten, with = "PlanFleet")]
    pub runs: PlanFleet,
    /// Write a row for each run, as it ends
    #[cfg_attr(feature = "cli", arg(long, value_name = "FILE"))]
    pub csv: Option<PathBuf>,
    /// Keep the rows that --csv has already, and make only the runs that are missing
    #[cfg_attr(feature = "cli", arg(long))]
    pub resume: bool,
    /// With --resume, also make those runs again whose rows are errors
    #[cfg_attr(feature = "cli", arg(long))]
    pub retry: bool,
    /// Start --csv again, and lose the rows that it has
    #[cfg_attr(feature = "cli", arg(long))]
    pub restart: bool,
    /// Save each run's plan in this folder
    #[cfg_attr(feature = "cli", arg(long, value_name = "FOLDER"))]
    pub plans: Option<PathBuf>,
    /// Pass over the sizes that a scenario has too few lines for
    #[cfg_attr(feature = "cli", arg(long))]
    pub skip_short: bool,
}

impl Sweep {
    /// Whether it may make any number of runs but one, and so is reported as a sweep.
    pub fn is_several(&self) -> bool {
        self.runs.source.is_sweep() || self.runs.seed.len() > 1 || self.resume || self.skip_short
    }

    /// Reads every fleet, so that a sweep which would fail at its last run fails now.
    ///
    /// # Errors
    /// If an option or an input is faulty.
    pub fn load(&self, files: &mut Files) -> Result<Vec<LoadedFleet>> {
        self.checked_source()?.load_sweep(self.runs.limits.threads.share(files))
    }

    /// The runs to make, and the warnings about earlier rows. `file` is `csv`, opened, and
    /// `format` is that of the plans.
    ///
    /// # Errors
    /// If an option is faulty, rows would be lost, or the plans could not be saved.
    pub fn open(
        &self,
        file: Option<save::File>,
        format: PlanFormat,
    ) -> Result<(Agenda, Vec<Message>)> {
        let (source, mut warnings) = (self.checked_source()?, Vec::new());
        let options = self.runs.options(source.at_end.unwrap_or(AtEnd::Stay));
        let limits = &self.runs.limits;
        let mut sheet =
            Sheet::new(&source, options, limits.first, limits.time(), limits.iterations);
        if let Some((path, file)) = self.csv.as_ref().zip(file) {
            let earlier = file.real_path().and_then(|real| real.metadata().ok());
            if self.resume {
                warnings = sheet.resume(path)?;
            } else if !self.restart && earlier.is_some_and(|file| file.len() > 0) {
                let cause =
                    format!("{} is there already, and its rows would be lost", path.display());
                let help = message!("add to it with "[resume]", or replace it with "[restart]);
                return Err(Error::new(cause).with_help(help));
            }
            sheet.save_in(file);
        }
        if let Some(folder) = &self.plans {
            sheet.keep_plans_in(folder, format)?;
        }
        Ok((Agenda::new(sheet, &source, &self.runs.seed, self.retry), warnings))
    }

    fn checked_source(&self) -> Result<FleetSource> {
        let Self { runs, csv, resume, retry, restart, skip_short, .. } = self;
        let agents = &runs.source.agents;
        check!(resume excludes restart);
        check!(resume, restart need csv);
        check!(retry need resume);
        check!(skip_short need agents);
        Ok(FleetSource { skip_short: *skip_short, ..runs.checked_source()? })
    }
}
