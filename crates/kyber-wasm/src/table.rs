//! The memory that JavaScript writes and reads. `js/table.ts` is the other side, and wipes it.

use alloc::vec::Vec;
use core::ops::Range;

use wasm_bindgen::prelude::wasm_bindgen;

/// The rows that run at a time, so that their typed keys and results stay few and in the cache.
const PIECE: usize = 64;

/// The inputs and outputs of one call: a row for each item, stored column after column.
#[wasm_bindgen]
#[derive(Default)]
pub struct Table(Vec<u8>);

#[wasm_bindgen]
impl Table {
    /// A table without room.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Self {
        Self::default()
    }

    /// Replaces the table by `len` zeros and returns their address, unless memory is short.
    pub fn allocate(&mut self, len: usize) -> Option<usize> {
        self.0 = Vec::new();
        self.0.try_reserve_exact(len).ok()?;
        self.0.resize(len, 0);
        Some(self.0.as_mut_ptr().expose_provenance())
    }
}

impl Table {
    /// The rows `range`, of `count` in all.
    pub(crate) fn rows(&mut self, count: usize, range: Range<usize>) -> Rows<'_> {
        Rows { columns: &mut self.0, count, range }
    }

    pub(crate) fn first_row(&mut self) -> Rows<'_> {
        self.rows(1, 0..1)
    }
}

/// Cuts `count` rows into pieces.
pub fn pieces(count: usize) -> impl Iterator<Item = Range<usize>> {
    (0..count).step_by(PIECE).map(move |start| start..count.min(start + PIECE))
}

/// Some rows of a table, from which the columns are taken in order.
pub struct Rows<'a> {
    columns: &'a mut [u8],
    count: usize,
    pub range: Range<usize>,
}

impl<'a> Rows<'a> {
    /// These rows' cells in the next column, each of `width` bytes.
    #[inline(never)]
    pub fn column(&mut self, width: usize) -> &'a mut [u8] {
        let column = self.columns.split_off_mut(..self.count * width).expect("room was allocated");
        &mut column[self.range.start * width..self.range.end * width]
    }
}
