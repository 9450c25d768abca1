//! Where the robots' time goes, as a bar for each size of fleet.

use std::io::{self, Write};

use crate::size::Size;
use crate::words::robots;

const WIDTH: f64 = 760.0;
const LABELS: f64 = 76.0;
const ROW: f64 = 28.0;
/// A fill, and the ink of a number on it, for each part of the time.
const FILLS: [(&str, &str); 7] = [
    ("#0072b2", "#fff"),
    ("#8fcdf0", "#000"),
    ("#e69f00", "#000"),
    ("#b84a00", "#fff"),
    ("#007a59", "#fff"),
    ("#cc79a7", "#000"),
    ("#e3e6ea", "#000"),
];

pub(super) fn write(sizes: &[Size], out: &mut impl Write) -> io::Result<()> {
    let height = ROW * (sizes.len() + 1) as f64;
    writeln!(
        out,
        r#"<svg class="wide" role="img" aria-label="Shares of the robots' time" viewBox="0 0 {WIDTH} {height}" font-size="12">"#
    )?;
    let mut key = LABELS;
    for (at, (fill, _)) in FILLS.into_iter().enumerate() {
        let Some((name, _)) =
            sizes.iter().map(|size| size.time.parts()[at]).find(|part| part.1 > 0.0)
        else {
            continue;
        };
        writeln!(
            out,
            r#"<rect x="{key}" y="5" width="12" height="12" fill="{fill}"/><text x="{key}" dx="16" y="15">{name}</text>"#
        )?;
        key += 30.0 + 6.2 * name.len() as f64;
    }
    for (size, row) in sizes.iter().zip(1..) {
        let (mut left, top) = (LABELS, ROW * f64::from(row));
        writeln!(
            out,
            r#"<text x="{LABELS}" dx="-8" y="{top}" dy="16" text-anchor="end">{}</text>"#,
            robots(size.robots)
        )?;
        for ((name, share), (fill, ink)) in size.time.parts().into_iter().zip(FILLS) {
            let (width, percent) = (share.max(0.0) * (WIDTH - LABELS), 100.0 * share);
            writeln!(
                out,
                r#"<rect x="{left:.1}" y="{top}" width="{width:.1}" height="23" fill="{fill}"><title>{name}: {percent:.1}%</title></rect>"#
            )?;
            if percent >= 3.0 {
                let middle = left + width / 2.0;
                writeln!(
                    out,
                    r#"<text x="{middle:.1}" y="{top}" dy="16" text-anchor="middle" fill="{ink}">{percent:.0}%</text>"#
                )?;
            }
            left += width;
        }
    }
    writeln!(out, "</svg>")
}
