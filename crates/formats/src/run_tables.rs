//! A run of vehicles as tables: every robot's poses, and what came of each order.

use std::io::{self, Write};

use gridtick_core::layout::Run;

use crate::spreadsheet::as_text;

const POSES_A_SECOND: f64 = 10.0;
const MILLION: u64 = 1_000_000;

/// The times at which poses are given: every 0.1 s, from 0 to the run's end.
pub fn pose_times(run: &Run) -> impl ExactSizeIterator<Item = f64> + use<> {
    let steps = (run.seconds * POSES_A_SECOND + 1e-6) as usize;
    let count = if run.robots.is_empty() { 0 } else { steps.saturating_add(1) };
    (0..count).map(|step| step as f64 / POSES_A_SECOND)
}

/// Writes a CSV of every robot's pose and battery every 0.1 s, in order of time, a row at a time.
///
/// # Errors
/// If `out` fails, or the run's parts do not fit each other.
pub fn write_poses(run: &Run, out: impl Write) -> io::Result<()> {
    run.check().map_err(io::Error::other)?;
    let (mut table, layout) = (Table::new(out), &run.layout);
    let robots: Vec<_> = run.robots.iter().map(|robot| as_text(&robot.name)).collect();
    let levels: Vec<_> = layout.levels.iter().map(|level| as_text(&level.name)).collect();
    table.head(&["time", "robot", "map", "x", "y", "yaw", "battery"])?;
    for time in pose_times(run) {
        for (robot, name) in run.robots.iter().zip(&robots) {
            let span = robot.span_at(time);
            let at = span.placement(layout, time);
            table.number(Some(time));
            table.text(name);
            table.text(&levels[at.level]);
            for number in at.position.into_iter().chain([at.yaw, span.battery_at(time)]) {
                table.number(Some(number));
            }
            table.end_row()?;
        }
    }
    table.writer.flush()
}

/// Writes a CSV of the orders, with who took each and when. What has not happened is left empty.
///
/// # Errors
/// If `out` fails, or the run's parts do not fit each other.
pub fn write_order_log(run: &Run, out: impl Write) -> io::Result<()> {
    run.check().map_err(io::Error::other)?;
    let mut table = Table::new(out);
    table.head(&["order", "robot", "released", "taken", "finished"])?;
    for log in &run.orders {
        table.text(&as_text(&log.order.id));
        table.text(&as_text(log.robot.map_or("", |robot| &run.robots[robot].name)));
        for time in [Some(log.order.release), log.taken, log.finished()] {
            table.number(time);
        }
        table.end_row()?;
    }
    table.writer.flush()
}

struct Table<W: Write> {
    writer: csv::Writer<W>,
    row: csv::ByteRecord,
    digits: Vec<u8>,
}

impl<W: Write> Table<W> {
    fn new(out: W) -> Self {
        Self {
            writer: csv::Writer::from_writer(out),
            row: csv::ByteRecord::new(),
            digits: Vec::new(),
        }
    }

    fn head(&mut self, names: &[&str]) -> io::Result<()> {
        for name in names {
            self.text(name);
        }
        self.end_row()
    }

    fn text(&mut self, text: &str) {
        self.row.push_field(text.as_bytes());
    }

    /// To six decimal places. A day's poses are millions of rows, which `{:.6}` is slow to write.
    fn number(&mut self, number: Option<f64>) {
        self.digits.clear();
        if let Some(number) = number {
            let (parts, mut itoa) =
                ((number.abs() * MILLION as f64).round() as u64, itoa::Buffer::new());
            self.digits.extend((number < 0.0 && parts > 0).then_some(b'-'));
            self.digits.extend(itoa.format(parts / MILLION).bytes());
            self.digits.push(b'.');
            let decimals = &itoa.format(MILLION + parts % MILLION)[1..];
            self.digits.extend(decimals[..decimals.trim_end_matches('0').len().max(1)].bytes());
        }
        self.row.push_field(&self.digits);
    }

    fn end_row(&mut self) -> io::Result<()> {
        // The kind of the error tells a closed pipe from a full disk.
        self.writer.write_byte_record(&self.row).map_err(|error| match error.kind() {
            csv::ErrorKind::Io(source) => io::Error::new(source.kind(), error),
            _ => error.into(),
        })?;
        self.row.clear();
        Ok(())
    }
}
