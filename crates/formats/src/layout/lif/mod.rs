//! The VDMA's Layout Interchange Format, 1.0. What it cannot hold is under keys named `gridtick`.

mod edges;
mod file;
mod read;
mod write;

use gridtick_core::layout::Turning;

pub(super) use self::read::read;
pub use self::write::{lif_caveat, write_lif};

const TURNINGS: [(&str, Turning); 4] = [
    ("BOTH", Turning::Both),
    ("CW", Turning::Clockwise),
    ("CCW", Turning::CounterClockwise),
    ("NONE", Turning::None),
];
const PICK: &str = "pick";
const DROP: &str = "drop";
const CHARGE: &str = "startCharging";
