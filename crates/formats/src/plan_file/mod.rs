//! gridtick's own plan file, versions 1 to 4. docs/formats.md describes it.

mod cells;
mod frame;
mod header;
mod lists;
mod read;
mod routes;
mod run;
mod shift;
mod spans;
mod world;
mod write;

pub use header::recognises;
pub(super) use read::parse;
pub use run::{is_run_file, read_run, write_run};
pub use write::write_plan;
