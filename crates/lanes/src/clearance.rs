//! The nearest wall to each corner of a pixel.
//!
//! This is the exact distance transform of Felzenszwalb and Huttenlocher (2012). The point of a square
//! that is nearest to a corner of the grid is itself a corner, so the distances are those to whole pixels.

use gridtick_core::grid::Bits;

/// The outside is wall, and no floor is twice this on its shorter side, so a nearer wall always wins.
const FAR: i16 = 20_000;

/// The steps across and down from each corner to its nearest wall. A row has `cols + 1` corners.
pub(crate) fn nearest_walls(free: &Bits, cols: usize, rows: usize) -> Vec<[i16; 2]> {
    let width = cols + 1;
    let mut nearest = vec![[0i16; 2]; width * (rows + 1)];
    for row in 1..rows {
        let above = (row - 1) * cols;
        for run in free.runs(row * cols..(row + 1) * cols) {
            for col in run.start - row * cols + 1..run.end - row * cols {
                if free.get(above + col - 1) && free.get(above + col) {
                    let at = row * width + col;
                    nearest[at][1] = (nearest[at - width][1] - 1).max(-FAR);
                }
            }
        }
    }
    for at in (0..width * rows).rev() {
        let below = nearest[at + width][1];
        if below >= 0 && below + 1 < -nearest[at][1] {
            nearest[at][1] = below + 1;
        }
    }
    let mut envelope = Vec::new();
    for row in nearest.chunks_mut(width) {
        spread(row, &mut envelope);
    }
    nearest
}

/// Turns the nearest wall in each corner's own column into the nearest in any.
///
/// `envelope` holds the columns that win somewhere: each one, its step down, and where it starts to win.
fn spread(row: &mut [[i16; 2]], envelope: &mut Vec<(usize, i16, f64)>) {
    let height = |col: usize, down: i16| (col * col) as f64 + f64::from(down) * f64::from(down);
    envelope.clear();
    for (col, &[_, down]) in row.iter().enumerate() {
        let mut start = f64::MIN;
        while let Some(&(last, last_down, last_start)) = envelope.last() {
            start = (height(col, down) - height(last, last_down)) / (2 * (col - last)) as f64;
            if start > last_start {
                break;
            }
            envelope.pop();
        }
        envelope.push((col, down, start));
    }
    let mut winner = 0;
    for (col, steps) in row.iter_mut().enumerate() {
        while envelope.get(winner + 1).is_some_and(|next| next.2 < col as f64) {
            winner += 1;
        }
        let (wall, down, _) = envelope[winner];
        *steps = [(wall as isize - col as isize) as i16, down];
    }
}
