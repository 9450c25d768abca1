//! Reads a source file, and tells its code from its comments and strings.

use std::fs::File;
use std::io::Read;
use std::ops::Range;
use std::path::Path;

use gridtick_core::message::Printable;
use gridtick_core::{Error, Result, limits};
use gridtick_formats as format;
use regex_lite::Regex;

use super::notebook;
use crate::outcome::shortened;

const SOURCE_BYTES: u64 = 4 << 20;
/// A notebook also holds its cells' outputs and pictures.
const NOTEBOOK_BYTES: u64 = 64 << 20;
const LINE_CHARS: usize = 200;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Comments {
    /// `//` and `/* */`.
    Slashes,
    /// `#`.
    Hash,
}

/// A solution's text, with the lines that its author knows.
#[derive(Clone)]
pub(super) struct Source {
    /// The file's name, without its folder.
    pub(super) name: String,
    /// It has `\n` between lines and plain spaces. Of a notebook, it is the code cells.
    pub(super) code: String,
    /// The first line that had a space which compilers refuse, as a web page's text has.
    pub(super) odd_space: Option<usize>,
    /// What the file has between its lines.
    pub(super) line_end: &'static str,
}

impl Source {
    pub(super) fn read(path: &Path) -> Result<Self> {
        let most = if notebook::is_one(path) { NOTEBOOK_BYTES } else { SOURCE_BYTES };
        let mut bytes = Vec::new();
        File::open(path)
            .and_then(|file| file.take(most + 1).read_to_end(&mut bytes))
            .map_err(|error| Error::io("cannot read it", error))
            .and_then(|size| limits::check(size as u64, most, "bytes or more of source"))
            .map_err(|error| error.in_file(path.display()))?;
        Self::new(path, &format::decode(bytes).map_err(|error| error.in_file(path.display()))?)
    }

    pub(super) fn new(path: &Path, text: &str) -> Result<Self> {
        let mut code =
            text.trim_start_matches('\u{feff}').replace("\r\n", "\n").replace('\r', "\n");
        if notebook::is_one(path) {
            code = notebook::code(&code).map_err(|error| error.in_file(path.display()))?;
        }
        let is_python = notebook::is_one(path)
            || path.extension().is_some_and(|ending| ending.eq_ignore_ascii_case("py"));
        let is_odd = |c: char| is_wide_space(c) || is_invisible(c);
        let mut odd_space = None;
        if code.contains(is_odd) {
            // In a comment or a string such a space does no harm to the build.
            let bare = mask(&code, if is_python { Comments::Hash } else { Comments::Slashes }).code;
            odd_space = bare.find(is_odd).map(|at| line_at(&code, at));
            code = code.replace(is_wide_space, " ").replace(is_invisible, "");
        }
        let name = path.file_name().unwrap_or_default().display().to_string();
        let has_returns = text.matches("\r\n").count() * 2 > text.matches('\n').count();
        let line_end = if has_returns && !notebook::is_one(path) { "\r\n" } else { "\n" };
        Ok(Self { name, code, odd_space, line_end })
    }

    /// The text of a line, counted from 1.
    pub(super) fn line(&self, number: usize) -> Option<&str> {
        self.code.lines().nth(number.checked_sub(1)?)
    }
}

fn is_wide_space(c: char) -> bool {
    matches!(c, '\u{a0}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}')
}

fn is_invisible(c: char) -> bool {
    matches!(c, '\u{200b}'..='\u{200d}' | '\u{2060}' | '\u{feff}')
}

/// The line, from 1, that the byte `at` is on.
pub(super) fn line_at(code: &str, at: usize) -> usize {
    code[..at].matches('\n').count() + 1
}

/// A line of a user's, made safe and short enough to show.
pub(crate) fn shown(line: &str) -> String {
    Printable(&shortened(line, LINE_CHARS)).to_string()
}

/// As [`shown`], for a line that may be copied back into a program, where a tab is no space.
pub(crate) fn shown_with_tabs(line: &str) -> String {
    let line = shortened(line, LINE_CHARS);
    line.split('\t').map(|part| Printable(part).to_string()).collect::<Vec<_>>().join("\t")
}

/// One of this module's own patterns, all of which the tests compile.
pub(crate) fn pattern(text: &str) -> Regex {
    Regex::new(&format!("(?m){text}")).expect("a pattern in the source is valid")
}

/// Source with its comments and the insides of its strings turned to spaces, byte for byte.
pub(super) struct Masked {
    pub(super) code: String,
    /// Where the strings are, without their quotes.
    pub(super) strings: Vec<Range<usize>>,
}

pub(super) fn mask(source: &str, comments: Comments) -> Masked {
    let comment = match comments {
        Comments::Slashes => r"//.*|/\*(?s:.*?)\*/",
        Comments::Hash => "#.*",
    };
    let long = r#""""((?s:.*?))"""|'''((?s:.*?))'''|`([^`]*)`"#;
    let short = r#""((?:[^"\\\n]|\\.)*)"|'((?:[^'\\\n]|\\.)*)'"#;
    let mut masked = Masked { code: source.to_owned(), strings: Vec::new() };
    for found in pattern(&format!("{comment}|{long}|{short}")).captures_iter(source) {
        let string = found.iter().skip(1).flatten().next().map(|inside| inside.range());
        let hidden = string.clone().or(found.get(0).map(|whole| whole.range())).unwrap_or_default();
        masked.code.replace_range(hidden.clone(), &" ".repeat(hidden.len()));
        masked.strings.extend(string);
    }
    masked
}
