//! Columns of numbers as bytes, which bytes.js reads back.

use gridtick_core::grid::Cell;
use miniz_oxide::deflate::core::{
    CompressionStrategy, CompressorOxide, TDEFLFlush, compress_to_output,
    create_comp_flags_from_zip_params,
};

#[derive(Default)]
pub(crate) struct Column(pub(crate) Vec<u8>);

impl Column {
    /// Seven bits a byte, the lowest first.
    pub(crate) fn number(&mut self, mut number: u64) {
        while number >= 128 {
            self.0.push(number as u8 | 128);
            number >>= 7;
        }
        self.0.push(number as u8);
    }

    /// With its sign in the lowest bit, so that a small number of either sign is short.
    pub(crate) fn signed(&mut self, number: i64) {
        self.number((number << 1 ^ number >> 63) as u64);
    }

    /// `cell` as its offset from `last`, which it then replaces.
    pub(crate) fn cell(&mut self, cell: Cell, last: &mut Cell) {
        for (now, before) in [(cell.row, last.row), (cell.col, last.col)] {
            self.signed(i64::from(now) - i64::from(before));
        }
        *last = cell;
    }

    pub(crate) fn of_cells(cells: impl Iterator<Item = Cell>) -> Self {
        let (mut column, mut last) = (Self::default(), Cell::default());
        cells.for_each(|cell| column.cell(cell, &mut last));
        column
    }

    pub(crate) fn of_numbers(numbers: impl Iterator<Item = u64>) -> Self {
        let mut column = Self::default();
        numbers.for_each(|number| column.number(number));
        column
    }

    pub(crate) fn of_bits(bits: impl Iterator<Item = bool>) -> Self {
        let (mut bytes, mut byte, mut filled) = (Vec::new(), 0, 0);
        bits.for_each(|bit| {
            byte |= u8::from(bit) << filled;
            filled += 1;
            if filled == 8 {
                bytes.push(byte);
                (byte, filled) = (0, 0);
            }
        });
        bytes.extend((filled > 0).then_some(byte));
        Self(bytes)
    }
}

/// Every column, deflated, after its deflated length.
pub(crate) fn join(columns: impl IntoIterator<Item = Column>) -> Vec<u8> {
    let mut packed = Column::default();
    for Column(bytes) in columns {
        let deflated = if bytes.is_empty() { bytes } else { deflate(&bytes) };
        packed.number(deflated.len() as u64);
        packed.0.extend(deflated);
    }
    packed.0
}

/// Deflates with matches or, where that is shorter, without: chance matches in noisy steps cost
/// more than they save.
fn deflate(bytes: &[u8]) -> Vec<u8> {
    let with = |strategy: CompressionStrategy| {
        let flags = create_comp_flags_from_zip_params(2, 15, strategy as i32);
        let mut deflated = Vec::new();
        compress_to_output(&mut CompressorOxide::new(flags), bytes, TDEFLFlush::Finish, |piece| {
            deflated.extend_from_slice(piece);
            true
        });
        deflated
    };
    let matched = with(CompressionStrategy::Default);
    // Without matches a byte takes a bit at least, so it could save little on this.
    if matched.len() * 4 < bytes.len() {
        return matched;
    }
    std::cmp::min_by_key(matched, with(CompressionStrategy::HuffmanOnly), Vec::len)
}
