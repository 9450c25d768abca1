//! What to draw.

use std::ops::RangeInclusive;
use std::path::Path;

use gridtick_audit as audit;
use gridtick_core::grid::{AtEnd, Plan};
use gridtick_formats::Imported;

pub(super) fn title_of(path: &Path) -> String {
    let name = path.file_name().filter(|_| path.is_absolute());
    name.unwrap_or(path.as_os_str()).to_string_lossy().into_owned()
}

/// What to draw.
#[derive(Clone, Default)]
pub struct Options<'a> {
    /// Names the input. It is only ever shown as text.
    pub title: String,
    /// The part of the run to draw; its end may lie past the run's. `None` draws all of it.
    pub ticks: Option<RangeInclusive<u64>>,
    /// What counts as a finding. `None` is the audit's default, except that where robots leave at
    /// the end, as in a fleet's run, a swap is no fault.
    pub audit: Option<audit::Options<'a>>,
    pub(super) lacks_map: bool,
    absent: &'a [usize],
}

impl<'a> Options<'a> {
    /// Sets [`title`](Self::title).
    pub fn with_title(self, title: impl Into<String>) -> Self {
        Self { title: title.into(), ..self }
    }

    /// Takes the title from the input's path. Of an absolute path it keeps only the file's name,
    /// since a page gets passed around and should not tell where its maker keeps their files.
    pub fn with_input(self, path: impl AsRef<Path>) -> Self {
        self.with_title(title_of(path.as_ref()))
    }

    /// Sets [`ticks`](Self::ticks).
    pub fn with_ticks(self, ticks: impl Into<Option<RangeInclusive<u64>>>) -> Self {
        Self { ticks: ticks.into(), ..self }
    }

    /// Sets [`audit`](Self::audit).
    pub fn with_audit(self, audit: impl Into<Option<audit::Options<'a>>>) -> Self {
        Self { audit: audit.into(), ..self }
    }

    /// Takes what an imported plan lacks: a map, which the replay then says, or some robots'
    /// paths, which it leaves off the floor.
    pub fn with_import(self, imported: &'a Imported) -> Self {
        Self { lacks_map: !imported.has_map, absent: &imported.absent, ..self }
    }

    pub(super) fn rules_for(&self, plan: &Plan) -> audit::Options<'a> {
        let usual = audit::Options {
            allow_swap: plan.at_end == AtEnd::Leave,
            absent: self.absent,
            ..audit::Options::default()
        };
        audit::Options { progress: None, ..self.audit.unwrap_or(usual) }
    }
}
