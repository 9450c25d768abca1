//! Turns each worksheet of an .xlsx workbook into CSV, so that one reader serves both.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::io::Cursor;

use calamine::{DataRef, ExcelDateTime, Reader, SheetType, SheetVisible, Xlsx};
use gridtick_core::{Error, Result, limits};

/// Of the unpacked workbook, and again of its cells as text.
const WORKBOOK_BYTES: u64 = 1 << 28;
/// What a cell is taken to cost beside its text, and what an empty one before it does.
const CELL_BYTES: u64 = 24;

type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;
/// Each row that has a value, by its number from 0.
type Rows = BTreeMap<u32, Vec<String>>;

/// The name and the CSV of each worksheet that is not hidden or empty.
pub(crate) fn worksheets(bytes: &[u8]) -> Result<Vec<(String, String)>> {
    let archive = zip::ZipArchive::new(Cursor::new(bytes)).map_err(unreadable)?;
    let size = archive.decompressed_size().unwrap_or(0).try_into().unwrap_or(u64::MAX);
    limits::check(size, WORKBOOK_BYTES, "bytes in the unpacked workbook")?;
    let mut workbook = Xlsx::new(Cursor::new(bytes)).map_err(unreadable)?;
    let (mut found, mut size) = (Vec::new(), 0);
    for sheet in workbook.sheets_metadata().to_vec() {
        if sheet.visible == SheetVisible::Visible && sheet.typ == SheetType::WorkSheet {
            let rows = read_rows(&mut workbook, &sheet.name, &mut size)?;
            found.extend((!rows.is_empty()).then(|| (sheet.name, to_csv(&rows))));
        }
    }
    Ok(found)
}

fn unreadable(error: impl Display) -> Error {
    Error::new(format!("this is not a text file, nor an .xlsx workbook that can be read: {error}"))
        .with_help("save it as .xlsx with no password, or as plain text or CSV")
}

fn read_rows(workbook: &mut Workbook, name: &str, size: &mut u64) -> Result<Rows> {
    let mut set = |row: &mut Vec<String>, column: u32, value: String| {
        let added = (u64::from(column) + 1).saturating_sub(row.len() as u64);
        *size += value.len() as u64 + CELL_BYTES * added.max(1);
        limits::check(*size, WORKBOOK_BYTES, "bytes of cells in a workbook")?;
        row.resize(row.len() + added as usize, String::new());
        row[column as usize] = value;
        Ok(())
    };
    let mut rows = Rows::new();
    let merged = workbook.merge_cells_by_sheet_name(name).map_err(unreadable)?;
    let mut cells = workbook.worksheet_cells_reader(name).map_err(unreadable)?;
    while let Some(cell) = cells.next_cell_with_formula().map_err(unreadable)? {
        let value = match (cell.value, cell.formula) {
            // A program that writes a formula may leave its value for the spreadsheet to work out.
            (DataRef::Empty, Some(formula)) => format!("={formula}"),
            (value, _) => written(value),
        };
        if !value.is_empty() {
            limits::check(cell.pos.0.into(), 1 << 20, "rows in a worksheet")?;
            set(rows.entry(cell.pos.0).or_default(), cell.pos.1, value)?;
        }
    }
    // A cell that is merged down over several rows holds its value for each.
    for area in merged.iter().filter(|area| area.start.0 < area.end.0) {
        let (top, column) = area.start;
        let value = rows.get(&top).and_then(|row| row.get(column as usize)).cloned();
        for (_, row) in rows.range_mut(top + 1..=area.end.0) {
            set(row, column, value.clone().unwrap_or_default())?;
        }
    }
    Ok(rows)
}

fn written(value: DataRef) -> String {
    match value {
        DataRef::Int(number) => number.to_string(),
        DataRef::Float(number) => number.to_string(),
        DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text,
        DataRef::SharedString(text) => text.to_owned(),
        DataRef::Bool(value) => value.to_string(),
        DataRef::DateTime(time) => written_time(&time),
        DataRef::Error(error) => error.to_string(),
        DataRef::Empty => String::new(),
    }
}

fn written_time(time: &ExcelDateTime) -> String {
    let clock = |days: f64| {
        let (sign, all) =
            (if days < 0.0 { "-" } else { "" }, (days.abs() * 86_400e3).round() as u64);
        let (hours, minutes, seconds) = (all / 3_600_000, all / 60_000 % 60, all % 60_000);
        format!("{sign}{hours}:{minutes:02}:{:02}.{:03}", seconds / 1000, seconds % 1000)
    };
    let days = time.as_f64();
    // A time with no date is kept as one in the first days of 1900.
    if time.is_duration() || !(366.0..3e6).contains(&days) {
        return clock(days);
    }
    let (year, month, day, hour, minute, second, milli) = time.to_ymd_hms_milli();
    let date = format!("{year}-{month:02}-{day:02}");
    if days.fract() == 0.0 {
        date
    } else {
        format!("{date} {hour:02}:{minute:02}:{second:02}.{milli:03}")
    }
}

/// Blank lines stand for the empty rows, so that an error's line is the worksheet's row.
fn to_csv(rows: &Rows) -> String {
    let (mut csv, mut lines) = (String::new(), 0);
    for (&number, row) in rows {
        csv.push_str(&"\n".repeat((number as usize).saturating_sub(lines)));
        let field = |value: &String| {
            let is_plain = value.chars().all(|c| c.is_ascii() && !",\"\r\n".contains(c));
            if is_plain { value.clone() } else { format!("\"{}\"", value.replace('"', "\"\"")) }
        };
        let record = row.iter().map(field).collect::<Vec<_>>().join(",") + "\n";
        lines = lines.max(number as usize) + record.matches('\n').count();
        csv.push_str(&record);
    }
    csv
}
