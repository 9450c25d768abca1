//! The run as an animation, and as a still.

mod animation;
mod canvas;
pub(super) mod colours;
mod ground;
mod legend;
mod look;
mod painter;
mod pair;
mod real_floor;
mod sheet;
mod site;

use std::io::{self, Write};

use self::animation::Reel;
pub(super) use self::canvas::{Canvas, mix};
pub(super) use self::colours::MOST_TOLD_APART;
pub(super) use self::ground::Ground;
pub(super) use self::legend::{Legend, Swatch};
pub(super) use self::look::{Look, Trail};
pub(super) use self::painter::Painter;
pub(super) use self::pair::Pair;
use self::sheet::Sheet;
use super::Replay;
use gridtick_core::Language;

impl Replay<'_> {
    /// Writes one picture of the whole run: the paths, the floor cleaned and missed, or for a
    /// large fleet a heat map of its traffic with its risks.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_png(&self, out: impl Write) -> io::Result<()> {
        let sheet = Sheet::new(self.record.focus, [1400, 1000], 48);
        let still = self.world.paint_still(Ground::new(&self.record, self.world.look(), sheet));
        self.caveat_legend().under(still).write_png(out)
    }

    /// Writes the run as a looping animation of at most 200 frames.
    ///
    /// # Errors
    /// If `out` fails.
    pub fn write_gif(&self, out: impl Write) -> io::Result<()> {
        let mut reel = Reel::new(self, Sheet::new(self.record.focus, [720, 480], 32));
        let (caveat, glides) = (self.caveat_legend(), self.world.look().glides);
        animation::write_gif(self.record.clock, glides, out, |tick, phase| {
            caveat.under(reel.frame(tick, phase, self.record.cleaning.is_some()))
        })
    }

    fn caveat_legend(&self) -> Legend {
        Legend::of_text(self.caveat(Language::English).unwrap_or_default())
    }
}
