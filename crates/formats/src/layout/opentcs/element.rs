//! An element of XML, whose errors name its line.

use gridtick_core::{Error, Result};
use roxmltree::Document;

use crate::Text;
use crate::layout::lenient::{expected, flag, number};
use crate::layout::plane::Point;

pub(super) fn parse(text: &Text) -> Result<Document<'_>> {
    // A declaration must be the very first thing.
    let content = text.as_str().trim_start();
    Document::parse(content).map_err(|error| {
        let (at, cause) = (error.pos(), error.to_string());
        let cause = cause.replace(&format!(" at {at}"), "");
        if let roxmltree::Error::UnclosedRootNode | roxmltree::Error::UnexpectedEndOfStream = error
        {
            return text.error_at_end("the file ends early, before its XML is complete");
        }
        let line = text.line_of(text.offset_of(content)) + at.row as usize - 1;
        text.parser_error(line, at.col as usize, &cause)
    })
}

#[derive(Clone, Copy)]
pub(super) struct Element<'a> {
    node: roxmltree::Node<'a, 'a>,
    text: &'a Text,
}

impl<'a> Element<'a> {
    pub(super) fn new(node: roxmltree::Node<'a, 'a>, text: &'a Text) -> Self {
        Self { node, text }
    }

    pub(super) fn is(self, tag: &str) -> bool {
        self.node.tag_name().name() == tag
    }

    pub(super) fn children(self, tag: &'static str) -> impl Iterator<Item = Self> {
        self.node.children().map(move |node| Self { node, ..self }).filter(move |own| own.is(tag))
    }

    pub(super) fn get(self, key: &str) -> Option<&'a str> {
        self.node.attribute(key)
    }

    pub(super) fn needed(self, key: &str) -> Result<&'a str> {
        self.get(key).ok_or_else(|| self.fault("a value", key))
    }

    pub(super) fn name(self) -> Result<&'a str> {
        self.needed("name")
    }

    /// The value of its `<property>` with this name.
    pub(super) fn property(self, name: &str) -> Option<&'a str> {
        self.children("property").find(|own| own.get("name") == Some(name))?.get("value")
    }

    /// `NaN` stands for no number.
    pub(super) fn number(self, key: &str) -> Result<Option<f64>> {
        let word = self.get(key).filter(|&word| word != "NaN");
        word.map(|word| number(word).ok_or_else(|| self.fault("a number", key))).transpose()
    }

    /// A length that must be there.
    pub(super) fn metres(self, key: &str) -> Result<f64> {
        Ok(self.number(key)?.ok_or_else(|| self.fault("a number", key))? / 1000.0)
    }

    pub(super) fn flag(self, key: &str) -> Result<bool> {
        let parse = |word| flag(word).ok_or_else(|| self.fault("true or false", key));
        self.get(key).map_or(Ok(false), parse)
    }

    pub(super) fn is_locked(self) -> Result<bool> {
        self.flag("locked")
    }

    /// Its x and y, under the names of any version.
    pub(super) fn position(self) -> Result<Point> {
        let is_old = self.get("xPosition").is_some();
        let [x, y] = if is_old { ["xPosition", "yPosition"] } else { ["positionX", "positionY"] };
        Ok([self.metres(x)?, self.metres(y)?])
    }

    fn fault(self, what: &str, key: &str) -> Error {
        let found = self.get(key).unwrap_or_default();
        self.place(Error::new(expected(&format!("{what} for `{key}`"), found)))
    }

    /// Puts `error` on this element's line, unless it has one.
    pub(super) fn place(self, error: Error) -> Error {
        let start = self.text.offset_of(self.node.document().input_text());
        match error.line() {
            Some(_) => error,
            None => self.text.place(start + self.node.range().start, error),
        }
    }
}
