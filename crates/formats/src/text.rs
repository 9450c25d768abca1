//! Turns a file, however it was saved, into clean text, and offsets in it into places for errors.

use std::io::Read;
use std::path::Path;

use gridtick_core::{Error, Message, Result};

use super::decode::decode;
use super::file::{read_file, read_rest};
use super::tidy::{self, tidy};
#[cfg(feature = "workbooks")]
use super::workbook::worksheets;

/// Of a longer line, an error shows only this many characters about the place.
const EXCERPT_CHARS: usize = 72;
const LONGEST_CAUSE: usize = 300;
const HEAD_LINES: usize = 32;
/// So much of a text is also kept as it was written. Names stand near the top of large files.
const WRITTEN_BYTES: usize = 1 << 20;

/// A named input, decoded and tidied: UTF-8, `\n` between lines, and plain spaces.
#[derive(Debug, Clone)]
pub struct Text {
    name: String,
    content: String,
    /// The start of the text with its own characters, if tidying may have changed them.
    written: Option<Box<Self>>,
    is_written_whole: bool,
    /// If this is a worksheet, those after it in its workbook.
    later_worksheets: Option<Vec<Self>>,
    /// How many threads may share the reading of it.
    pub(crate) threads: usize,
}

impl Text {
    /// Text from memory. Errors call it `name`.
    pub fn new(name: impl Into<String>, content: impl Into<String>) -> Self {
        let (name, content): (String, String) = (name.into(), content.into());
        let start = &content[..content.floor_char_boundary(WRITTEN_BYTES)];
        let written = (!start.is_ascii()).then(|| {
            let (name, content) = (name.clone(), tidy::lines_only(start.to_owned()));
            Box::new(Self {
                name,
                content,
                written: None,
                is_written_whole: false,
                later_worksheets: None,
                threads: 1,
            })
        });
        let is_written_whole = start.len() == content.len();
        Self {
            name,
            content: tidy(content),
            written,
            is_written_whole,
            later_worksheets: None,
            threads: 1,
        }
    }

    /// Reads a text file in any usual encoding, or an .xlsx workbook as CSV.
    ///
    /// # Errors
    /// If it cannot be read, is not text, or is over 1 GiB.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        let path = path.as_ref();
        Self::decode(path.display().to_string(), read_file(path, 1)?)
    }

    /// Reads a stream to its end. Errors call it `name`.
    ///
    /// # Errors
    /// As for [`open`](Self::open).
    pub fn read(name: impl Into<String>, source: impl Read) -> Result<Self> {
        let name = name.into();
        let bytes = read_rest(source, Vec::new()).map_err(|error| error.in_file(&name))?;
        Self::decode(name, bytes)
    }

    pub(crate) fn decode(name: String, bytes: Vec<u8>) -> Result<Self> {
        if is_workbook(&bytes) {
            return Self::of_workbook(&name, &bytes).map_err(|error| error.in_file(&name));
        }
        let content = decode(bytes).map_err(|error| error.in_file(&name))?;
        Ok(Self::new(name, content))
    }

    /// The first worksheet, which holds the others. Each of several has its title in its name.
    fn of_workbook(name: &str, bytes: &[u8]) -> Result<Self> {
        let worksheets = worksheets(bytes)?;
        let is_alone = worksheets.len() == 1;
        let mut texts = worksheets.into_iter().map(|(title, csv)| {
            let name = if is_alone { name.to_owned() } else { format!("{name}[{title}]") };
            Self { later_worksheets: Some(Vec::new()), ..Self::new(name, csv) }
        });
        let first = texts.next().ok_or_else(|| Error::new("this workbook is empty"))?;
        Ok(Self { later_worksheets: Some(texts.collect()), ..first })
    }

    /// Whether it came from a workbook.
    pub fn is_worksheet(&self) -> bool {
        self.later_worksheets.is_some()
    }

    /// This text, and any further worksheets of its workbook.
    pub(super) fn worksheets(&self) -> impl Iterator<Item = &Self> {
        std::iter::once(self).chain(self.later_worksheets.iter().flatten())
    }

    /// What errors call this text.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The tidied text.
    pub fn as_str(&self) -> &str {
        &self.content
    }

    /// The text with each character as its author wrote it, for a value that is a name.
    ///
    /// Tidying makes `room（1）.pgm` into `room(1).pgm`, which is another file. A text that is too
    /// large to hold twice is returned as it is.
    #[cfg_attr(not(any(unix, windows)), allow(dead_code, reason = "a browser makes no sweeps"))]
    pub fn as_written(&self) -> &Self {
        self.written.as_deref().filter(|_| self.is_written_whole).unwrap_or(self)
    }

    /// `part`, which is a slice of one line of this text, as its author wrote it.
    pub(crate) fn spelling<'a>(&'a self, part: &'a str) -> &'a str {
        let find = |written: &'a Self| {
            let offset = self.offset_of(part);
            let before = self.content.get(..offset)?.rsplit('\n').next()?.chars().count();
            let line = written.content.split('\n').nth(self.line_of(offset) - 1)?;
            let kept = line.char_indices().filter(|&(_, c)| tidy::keeps(c));
            let mut kept = kept.skip(before).take(part.chars().count()).peekable();
            let (start, _) = *kept.peek()?;
            let (last, c) = kept.last()?;
            Some(&line[start..last + c.len_utf8()])
        };
        let found = self.written.as_deref().and_then(find);
        found.filter(|&found| tidy(found.to_owned()) == part).unwrap_or(part)
    }

    /// The lines that are not blank, trimmed. Each is a slice of this text, for `error_on`.
    pub fn lines(&self) -> impl Iterator<Item = &str> + Clone {
        self.content.lines().map(str::trim_ascii).filter(|line| !line.is_empty())
    }

    /// The first few of those lines, in which a format shows itself below any title.
    pub(crate) fn head(&self) -> impl Iterator<Item = &str> + Clone {
        self.lines().take(HEAD_LINES)
    }

    /// An error about the whole text.
    pub fn error(&self, cause: impl Into<Message>) -> Error {
        Error::new(cause).in_file(&self.name)
    }

    /// An error about `part`, which is a slice of this text.
    pub(crate) fn error_on(&self, part: &str, cause: impl Into<Message>) -> Error {
        self.place_on(part, Error::new(cause))
    }

    /// Gives `error` this text's name and the line of `part`, which is a slice of this text.
    pub(crate) fn place_on(&self, part: &str, error: Error) -> Error {
        self.place(self.offset_of(part), error)
    }

    /// An error about something that the text should have gone on to say.
    pub(crate) fn error_at_end(&self, cause: impl Into<Message>) -> Error {
        match self.content.trim_ascii_end().len() {
            0 => self.error(cause),
            end => self.place(end, Error::new(cause)),
        }
    }

    /// An error at a line and byte column that another parser counted, both from 1.
    pub fn error_at_line(&self, line: usize, column: usize, cause: impl Into<Message>) -> Error {
        match self.content.split('\n').nth(line.saturating_sub(1)) {
            Some(found) if !found.trim_ascii().is_empty() => self.place(
                self.offset_of(found) + column.saturating_sub(1).min(found.len()),
                Error::new(cause),
            ),
            _ => self.error_at_end(cause),
        }
    }

    /// The error of another parser, whose `cause` may quote a value of any length.
    pub(crate) fn parser_error(&self, line: usize, column: usize, cause: &str) -> Error {
        self.error_at_line(line, column, &cause[..cause.floor_char_boundary(LONGEST_CAUSE)])
    }

    pub(crate) fn offset_of(&self, part: &str) -> usize {
        part.as_ptr().addr().wrapping_sub(self.content.as_ptr().addr())
    }

    /// The number, from 1, of the line that holds a byte offset.
    pub(crate) fn line_of(&self, offset: usize) -> usize {
        1 + memchr::memchr_iter(b'\n', &self.content.as_bytes()[..offset.min(self.content.len())])
            .count()
    }

    /// Gives `error` this text's name and the line that holds a byte offset.
    pub fn place(&self, offset: usize, error: Error) -> Error {
        let (before, after) = self.content.split_at(self.content.floor_char_boundary(offset));
        let before = before.rsplit('\n').next().unwrap_or_default();
        let after = after.split('\n').next().unwrap_or_default();
        let (line, error) = (self.line_of(offset), error.in_file(&self.name));
        if before.chars().chain(after.chars()).nth(EXCERPT_CHARS).is_none() {
            return error.on_line(line, None, format!("{before}{after}"));
        }
        let half = EXCERPT_CHARS / 2;
        let from = before.char_indices().nth_back(half).map_or(0, |(at, _)| at);
        let to = after.char_indices().nth(half).map_or(after.len(), |(at, _)| at);
        let mark = |is_cut| if is_cut { "…" } else { "" };
        let excerpt =
            [mark(from > 0), &before[from..], &after[..to], mark(to < after.len())].concat();
        error.on_line(line, Some(before.chars().count() + 1), excerpt)
    }
}

/// A user's word in backticks, cut short if it is long.
pub(crate) fn quote(word: &str) -> String {
    match word.char_indices().nth(24) {
        Some((end, _)) => format!("`{}…`", &word[..end]),
        None => format!("`{word}`"),
    }
}

/// Whether the bytes are a zip archive, as .xlsx is, or a compound file, as .xls is.
fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04") || bytes.starts_with(b"\xd0\xcf\x11\xe0")
}

#[cfg(not(feature = "workbooks"))]
fn worksheets(_: &[u8]) -> Result<Vec<(String, String)>> {
    Err(Error::new("this is not a text file, and this build reads no workbook").with_help(
        "save it as CSV, or build gridtick with its feature `workbooks`, as `cargo run` does",
    ))
}
