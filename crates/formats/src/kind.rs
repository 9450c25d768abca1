//! Recognises a file that was given to the wrong reader.

use gridtick_core::{Error, FileKind, message};

use super::{Text, fleet, layout, movingai, site, snake, solvers, vacuum};

/// Larger texts are not parsed a second time just for a hint.
const LARGEST_GUESS: usize = 1 << 20;

/// Adds to a reader's `error` what the text seems to be instead.
pub(super) fn hint(text: &Text, error: Error) -> Error {
    match guess(text) {
        Some(kind) => error.for_file_like(kind),
        None if layout::is_layout(text) => error.with_help(message!(
            "this looks like a layout: give it with "[layout]", and a "[vehicle]
        )),
        None => error,
    }
}

fn guess(text: &Text) -> Option<FileKind> {
    let content = text.as_str();
    let head = &content[..content.floor_char_boundary(400)];
    let is_small = content.len() <= LARGEST_GUESS;
    if head.contains("gridtick-plan") {
        Some(FileKind::Plan)
    } else if solvers::recognise(text).is_some() {
        Some(FileKind::SolverPlan)
    } else if solvers::lmrp::is_input(text) {
        Some(FileKind::MapWithScenario)
    } else if movingai::is_map(text) || head.contains("resolution:") {
        Some(FileKind::Map)
    } else if head.trim_start().starts_with("version") {
        Some(FileKind::Scenario)
    } else if is_small && snake::parse(text).is_ok() {
        Some(FileKind::Snake)
    } else if is_small && vacuum::parse(text).is_ok() {
        Some(FileKind::Vacuum)
    } else if is_small && fleet::parse(text, None, 1).is_ok() {
        Some(FileKind::Fleet)
    } else {
        site::kind(text)
    }
}
