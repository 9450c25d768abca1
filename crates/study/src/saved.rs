//! A study's file: all that its page is made from but the replay.

use std::io::{self, Write};

use gridtick_core::{Error, Result, message};
use serde::{Deserialize, Serialize};

use crate::study::{Drawings, Study};

const FORMAT: &str = "gridtick-study";
const VERSION: u32 = 1;

#[derive(Deserialize)]
struct Header {
    format: String,
    version: u32,
}

#[derive(Serialize)]
struct Written<'a> {
    format: &'static str,
    version: u32,
    study: &'a Study,
    drawings: &'a Drawings,
}

#[derive(Deserialize)]
struct Read {
    study: Study,
    drawings: Drawings,
}

impl Study {
    /// Writes it for [`read`](Self::read).
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write(&self, mut out: impl Write) -> io::Result<()> {
        let file =
            Written { format: FORMAT, version: VERSION, study: self, drawings: &self.drawings };
        serde_json::to_writer(&mut out, &file)?;
        writeln!(out)
    }

    /// Reads a saved study.
    ///
    /// # Errors
    /// If `text` is none, is damaged, or is from a later gridtick.
    pub fn read(text: &str) -> Result<Self> {
        let damaged = |error| Error::new(format!("this study is damaged: {error}"));
        let header = match serde_json::from_str::<Header>(text) {
            Err(error) if text.contains(FORMAT) => return Err(damaged(error)),
            header => header.ok().filter(|header| header.format == FORMAT),
        };
        let Some(Header { version, .. }) = header else {
            let help = message!("make one with "[save_study]);
            return Err(Error::new("this is not a saved study").with_help(help));
        };
        if version > VERSION {
            let cause = format!(
                "this study has version {version}, and {VERSION} is the latest that is known"
            );
            return Err(Error::new(cause).with_help("upgrade gridtick"));
        }
        let Read { study, drawings } = serde_json::from_str(text).map_err(damaged)?;
        Ok(Self { drawings, ..study })
    }
}
