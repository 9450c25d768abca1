//! `gridtick execute`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cli::progress::Progress;
use crate::cli::replay::ReplayArgs;
use crate::cli::{Verdict, args, interrupt, output};
use crate::execute::{self, Graph};
use crate::load::LoadedPlan;
use crate::replay;
use crate::report::Execution;
use crate::request::{Execute, Executed, Request, Watch};

#[derive(clap::Args)]
#[command(
    after_help = "Robots enter each cell in the plan's order, and each only when the one before \
it has moved on. Ctrl-C keeps the runs so far. --replay shows the median run, or else what keeps the plan from finishing.

Exits 0 if every run finishes with no collision, 1 if the plan deadlocks or fails its audit, and 2 if \
it cannot be read.

Examples:
  gridtick plan fleet --scen examples/warehouse.scen --first --forbid ring --out plan.json
  gridtick execute plan.json --late 0.1 --turn-ticks 2 --replay late.html
  gridtick execute plan.json --runs 1 --out graph.json"
)]
pub(crate) struct Args {
    #[command(flatten)]
    request: Execute,
    /// Print one JSON object, and nothing else, on standard output
    #[arg(long)]
    json: bool,
    /// Save each robot's moves, and whose move each must wait for, as JSON
    #[arg(long, value_name = "FILE")]
    out: Option<PathBuf>,
    #[command(flatten)]
    replay: ReplayArgs,
}

pub(crate) fn main(args: &Args) -> Result<Verdict> {
    args.out.as_deref().map_or(Ok(()), output::check_writable)?;
    args.replay.check()?;
    let loaded = args::load(|files| args.request.load(files))?;
    let LoadedPlan { imported, title } = &loaded;
    if args.out.is_some() {
        gridtick_formats::check_graph_file(&imported.plan).with_context(|| title.clone())?;
    }

    let watch = Watch { records: args.replay.is_wanted(), ..interrupt::watch() };
    let run = |watch: &Watch| args.request.work(&loaded, watch).with_context(|| title.clone());
    let Executed { mut report, graph, routes, median } =
        Progress::during("Running", |_| String::new(), watch, run)?;

    let drawn = replay::Options::default().with_input(title).with_import(imported);
    let rules = Execution::rules().with_absent(&imported.absent);
    args.replay.save_with(median.as_ref().unwrap_or(&imported.plan), drawn.with_audit(rules));
    if let Some(path) = &args.out
        && output::go_on(imported.check_floor().with_context(|| title.clone())).is_some()
    {
        if let Some(routes) = routes {
            output::write_file(path, |out| gridtick_formats::write_route_graph(&routes, out));
        } else {
            save_graph(graph, path, &args.request.options(&watch));
        }
    }
    if args.json {
        report.notes.iter_mut().for_each(|note| *note = output::spell(note).into());
        output::print(serde_json::to_string(&report)?)?;
    } else {
        output::print(output::spell(&report.summary()))?;
    }
    Ok(if report.ok { Verdict::Good } else { Verdict::Bad })
}

fn save_graph(graph: Option<Graph>, path: &Path, options: &execute::Options) {
    let name = path.display();
    let Some(mut graph) = graph else {
        output::warning(format_args!("{name} is not saved, since the plan is not safe to drive"));
        return;
    };
    if let Err(error) = graph.drop_redundant_waits(options) {
        output::warning(format_args!("{name} keeps its redundant waits: {}", error.cause()));
    }
    output::write_file(path, |out| gridtick_formats::write_graph(&graph, out))
}
