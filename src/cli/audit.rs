//! `gridtick audit`.

use std::path::PathBuf;

use anyhow::{Context, Result, bail};

use crate::cli::progress::Progress;
use crate::cli::replay::ReplayArgs;
use crate::cli::{Verdict, args, claims, output};
use crate::format::{self, PlanFormat};
use crate::load::{LoadedPlan, LoadedRun, Recorded, parse};
use crate::replay;
use crate::request::{Audit, Request, Watch};

#[derive(clap::Args)]
#[command(
    after_help = "Exits 0 if the plan passes, 1 if it fails, and 2 if it cannot be read, or has no fault \
but comes with no floor.

Examples:
  gridtick run fleet examples/fleet.json --out run.json
  gridtick audit run.json --allow swap --replay run.html
  gridtick plan fleet --scen examples/warehouse.scen --first --format lacam --out plan.txt
  gridtick audit plan.txt --map examples/warehouse.map --scen examples/warehouse.scen --json
  gridtick audit plan.txt --scen examples/warehouse.scen --out plan.json"
)]
pub(crate) struct Args {
    #[command(flatten)]
    request: Audit,
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// Save the plan again, whatever the verdict, with its floor and stops
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    /// The form that --out takes
    #[arg(long, value_parser = parse::plan_format(), default_value = "gridtick", requires = "out")]
    format: PlanFormat,
    /// Of a run of vehicles, save every robot's pose and battery every 0.1 s
    #[arg(long, value_name = "FILE.csv")]
    poses: Option<PathBuf>,
    /// Of a run of vehicles, save who took each order, and when
    #[arg(long, value_name = "FILE.csv")]
    order_log: Option<PathBuf>,
    #[command(flatten)]
    replay: ReplayArgs,
}

pub(crate) fn main(args: &Args) -> Result<Verdict> {
    for path in [&args.out, &args.poses, &args.order_log].into_iter().flatten() {
        output::check_writable(path)?;
    }
    args.replay.check()?;
    claims::allow_update(&args.request.source.plan, args.out.as_deref());
    let recorded = args::load(|files| args.request.load(files))?;
    args.check_for(&recorded)?;
    let title = || recorded.title().to_owned();
    let audit = |watch: &Watch| args.request.work(&recorded, watch).with_context(title);
    let mut report = Progress::during("Auditing", |_| String::new(), Watch::default(), audit)?;

    let verdict = report.verdict().with_context(title);
    match &recorded {
        Recorded::Plan(loaded) => args.save_plan(loaded, verdict.is_ok()),
        Recorded::Run(loaded) => args.save_run(loaded),
    }
    if args.json {
        report.spell_notes(output::spell);
        output::print(serde_json::to_string(&report)?)?;
    } else {
        output::print(output::spell(&report.summary()))?;
    }
    verdict.map(|passes| if passes { Verdict::Good } else { Verdict::Bad })
}

impl Args {
    fn check_for(&self, recorded: &Recorded) -> Result<()> {
        match recorded {
            Recorded::Plan(_) if self.poses.is_some() || self.order_log.is_some() => {
                bail!("--poses and --order-log are for a run of vehicles, not a plan on a grid")
            }
            Recorded::Run(_) if self.format != PlanFormat::Gridtick => {
                bail!("--format: only gridtick's own plan file holds a run of vehicles")
            }
            _ => Ok(()),
        }
    }

    fn save_plan(&self, LoadedPlan { imported, title }: &LoadedPlan, has_floor: bool) {
        if let Some(path) = self.out.as_ref().filter(|_| has_floor) {
            args::save_as(self.format, &imported.plan, &imported.labels(), path);
        }
        let drawn = replay::Options::default().with_input(title).with_import(imported);
        let rules = self.request.rules().with_absent(&imported.absent);
        self.replay.save_with(&imported.plan, drawn.with_audit(rules));
    }

    fn save_run(&self, LoadedRun { run, title }: &LoadedRun) {
        if let Some(path) = &self.out {
            output::write_file(path, |out| format::write_run(run, out));
        }
        if let Some(path) = &self.poses {
            output::write_file(path, |out| format::write_poses(run, out));
        }
        if let Some(path) = &self.order_log {
            output::write_file(path, |out| format::write_order_log(run, out));
        }
        self.replay.save_run(run, replay::RunOptions::default().with_input(title));
    }
}
