//! `gridtick check`.

use std::path::PathBuf;

use anyhow::{Result, bail};
use gridtick_formats::{lif_caveat, write_lif};

use crate::cli::replay::ReplayArgs;
use crate::cli::{Verdict, args, output};
use crate::request::{Check, Checked, Request, Watch};

#[derive(clap::Args)]
#[command(
    after_help = "Says what the vehicles cannot reach, where they cannot pass or turn, and how many of \
them the site holds with no jam. --replay draws the site, with those places marked.

Exits 0 if every station is in reach, 1 if one is not, and 2 if the site cannot be read.

Examples:
  gridtick check --layout examples/site/layout.lif.json --vehicle examples/site/vehicle.yaml \\
    --replay site.html
  gridtick check --map examples/site/map.yaml --stations examples/site/stations.csv \\
    --vehicle examples/site/vehicle.yaml --out lanes.lif.json"
)]
pub(crate) struct Args {
    #[command(flatten)]
    request: Check,
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// Save the site as LIF, with its stations; - is standard output
    #[arg(long, value_name = "FILE.lif.json")]
    out: Option<PathBuf>,
    #[command(flatten)]
    replay: ReplayArgs,
}

pub(crate) fn main(args: &Args) -> Result<Verdict> {
    if let Some(path) = &args.out {
        let is_other =
            |ending: &&str| path.extension().is_some_and(|own| own.eq_ignore_ascii_case(ending));
        if let Some(ending) =
            ["xml", "yaml", "yml", "geojson", "html", "png"].into_iter().find(is_other)
        {
            bail!(
                "--out writes LIF, which is not .{ending}\n  help: end its name with .lif.json, and draw the site with --replay"
            );
        }
        output::check_writable(path)?;
    }
    args.replay.check()?;
    let loaded = args::load(|files| args.request.load(files))?;
    let Checked { mut report, site } = args.request.work(&loaded, &Watch::default())?;
    if let Some(path) = &args.out {
        output::write_file(path, |out| write_lif(&site.layout, &site.vehicles, out));
        if let Some(caveat) = lif_caveat(&site.layout) {
            output::warning(format_args!("{}: {caveat}", path.display()));
        }
    }
    args.replay.save_run(&site, report.drawing(&site.layout).with_input(&loaded.title));
    if args.json {
        report.defaults.iter_mut().for_each(|own| *own = output::spell(own).into());
        output::print(serde_json::to_string(&report)?)?;
    } else {
        output::print(output::spell(&report.summary()))?;
    }
    Ok(if report.ok { Verdict::Good } else { Verdict::Bad })
}
