//! Vector instructions that move elements to other places. A *block* is 128 bits.
//!
//! An index may be unknown, since a table in a register is read in constant time.

use iced_x86::Mnemonic::*;

use super::Machine;
use super::operands::known;
use super::vector::Vector;
use crate::word::Sign::{self, Signed, Unsigned};
use crate::word::{Word, low_bits};

impl<W: Word> Machine<'_, W> {
    pub(super) fn run_shuffle(&mut self) -> bool {
        let immediate = u32::from(self.instruction.immediate8());
        let field = move |i: u32| immediate >> (2 * (i % 4)) & 3;
        match self.instruction.mnemonic() {
            Punpcklbw | Vpunpcklbw => self.interleave(8, 0),
            Punpckhbw | Vpunpckhbw => self.interleave(8, 1),
            Punpcklwd | Vpunpcklwd => self.interleave(16, 0),
            Punpckhwd | Vpunpckhwd => self.interleave(16, 1),
            Punpckldq | Vpunpckldq | Unpcklps | Vunpcklps => self.interleave(32, 0),
            Punpckhdq | Vpunpckhdq | Unpckhps | Vunpckhps => self.interleave(32, 1),
            Punpcklqdq | Vpunpcklqdq | Movlhps => self.interleave(64, 0),
            Punpckhqdq | Vpunpckhqdq => self.interleave(64, 1),

            Pshufd | Vpshufd => self.reorder(32, |i| i / 4 * 4 + field(i)),
            Vpermq if self.immediate().is_some() => self.reorder(64, |i| i / 4 * 4 + field(i)),
            Pshuflw | Vpshuflw => {
                self.reorder(16, |i| if i % 8 < 4 { i / 4 * 4 + field(i) } else { i })
            }
            Pshufhw | Vpshufhw => {
                self.reorder(16, |i| if i % 8 < 4 { i } else { i / 4 * 4 + field(i) })
            }
            Shufps | Vshufps => self.choose(32, 32, |i| (i % 4 >= 2, i / 4 * 4 + field(i))),
            Vshufi64x2 if self.width(0) == 512 => self.choose(128, 64, |i| (i >= 2, field(i))),
            // Bits 3 and 7 would zero a block.
            Vperm2i128 | Vperm2f128 if immediate & 0x88 == 0 => {
                self.choose(128, 64, |i| (field(2 * i) >= 2, field(2 * i) % 2));
            }
            Vpalignr if immediate <= 16 => {
                self.choose(8, 8, |i| {
                    (i % 16 + immediate < 16, i / 16 * 16 + (i + immediate) % 16)
                });
            }
            Vpblendw => self.choose(16, 16, |i| (immediate >> (i % 8) & 1 == 1, i)),
            Vpblendd | Vblendps => self.choose(32, 32, |i| (immediate >> i & 1 == 1, i)),
            Vpblendmw => self.blend_by_mask(16),
            Vpblendvb => {
                let [a, b, signs] = [1, 2, 3].map(|n| self.vector(n));
                let byte = |i| signs.element(8, i).top().select(b.element(8, i), a.element(8, i));
                self.set_register(&Vector::from_fn(a.width, 8, byte));
            }

            Pshufb | Vpshufb => self.look_up_in_blocks(),
            Vpermb => self.permute(8, 1, &[2]),
            Vpermw => self.permute(16, 1, &[2]),
            Vpermd => self.permute(32, 1, &[2]),
            Vpermq => self.permute(64, 1, &[2]),
            Vpermi2b => self.permute(8, 0, &[1, 2]),
            Vpermi2d => self.permute(32, 0, &[1, 2]),
            Vpermi2q => self.permute(64, 0, &[1, 2]),
            Vpermt2b => self.permute(8, 1, &[0, 2]),
            Vpermt2d => self.permute(32, 1, &[0, 2]),
            Vpermt2q => self.permute(64, 1, &[0, 2]),
            Vpmultishiftqb => self.select_bytes(),
            Vpcompressw if self.instruction.op0_register().is_vector_register() => {
                self.compress(16)
            }

            Packsswb | Vpacksswb => self.pack(8, Signed),
            Packuswb | Vpackuswb => self.pack(8, Unsigned),
            Packssdw | Vpackssdw => self.pack(16, Signed),
            _ => return false,
        }
        true
    }

    /// Element i is element `source(i)` of the one source.
    fn reorder(&mut self, size: u32, source: impl Fn(u32) -> u32) {
        let a = self.vector(1);
        self.set_vector(size, &Vector::gather(a.width, size, |i| (&a, source(i))));
    }

    /// `source(i)` says whether piece i comes from the second source, and which piece of it that is.
    fn choose(&mut self, piece: u32, size: u32, source: impl Fn(u32) -> (bool, u32)) {
        let (a, b) = self.sources();
        let piece = Vector::gather(a.width, piece, |i| match source(i) {
            (false, j) => (&a, j),
            (true, j) => (&b, j),
        });
        self.set_vector(size, &piece);
    }

    /// Interleaves the lower or the upper `half` of each block of the sources.
    fn interleave(&mut self, size: u32, half: u32) {
        let count = 128 / size;
        self.choose(size, size, |i| {
            (i % 2 == 1, i / count * count + (half * count + i % count) / 2)
        });
    }

    fn blend_by_mask(&mut self, size: u32) {
        let ((a, b), mask) = (self.sources(), self.mask().unwrap_or(W::constant(!0, 64)));
        let a = if self.instruction.zeroing_masking() { Vector::zero(a.width) } else { a };
        let element = |i| mask.bit(i).select(b.element(size, i), a.element(size, i));
        self.set_register(&Vector::from_fn(a.width, size, element));
    }

    fn look_up_in_blocks(&mut self) {
        let (tables, indices) = self.sources();
        let tables: Vec<W> = (0..tables.width / 8).map(|i| tables.element(8, i)).collect();
        let byte = |i: u32| {
            let (index, table) =
                (indices.element(8, i), &tables.as_chunks::<16>().0[i as usize / 16]);
            index.top().select(index.like(0), index.slice(0, 4).look_up(table))
        };
        self.set_vector(8, &Vector::from_fn(indices.width, 8, byte));
    }

    /// Operand `indices` numbers the elements of the operands `tables`, taken one after the other.
    fn permute(&mut self, size: u32, indices: u32, tables: &[u32]) {
        let indices = self.vector(indices);
        let elements =
            |table: Vector<W>| (0..table.width / size).map(move |i| table.element(size, i));
        let table: Vec<W> = tables.iter().flat_map(|&n| elements(self.vector(n))).collect();
        let element = |i| indices.element(size, i).slice(0, table.len().ilog2()).look_up(&table);
        self.set_vector(size, &Vector::from_fn(indices.width, size, element));
    }

    /// Each byte is any eight neighbouring bits of its 64-bit word.
    fn select_bytes(&mut self) {
        let (offsets, words) = self.sources();
        let byte = |i| {
            let offset = known(offsets.element(8, i).slice(0, 6), "a shift count");
            words.element(64, i / 8).rotate_left(64 - offset).slice(0, 8)
        };
        self.set_vector(8, &Vector::from_fn(offsets.width, 8, byte));
    }

    /// Moves the elements of the mask to the front.
    fn compress(&mut self, size: u32) {
        let (source, rest) = (self.vector(1), self.unselected());
        let chosen: Vec<u32> = self.accessed(source.width, size).collect();
        let element = |i: u32| chosen.get(i as usize).map_or((&rest, i), |&j| (&source, j));
        self.set_register(&Vector::gather(source.width, size, element));
    }

    /// Narrows the signed elements of a block of each source to `size` bits, with saturation.
    fn pack(&mut self, size: u32, sign: Sign) {
        let ((a, b), count) = (self.sources(), 64 / size);
        let highest = low_bits(size - u32::from(sign == Signed));
        let lowest = if sign == Signed { !highest } else { 0 };
        let element = |i: u32| {
            let source = if (i / count).is_multiple_of(2) { &a } else { &b };
            let wide = source.element(2 * size, i / (2 * count) * count + i % count);
            let narrow = wide.slice(0, size);
            let raised =
                wide.is_less(wide.like(lowest), Signed).select(narrow.like(lowest), narrow);
            wide.like(highest).is_less(wide, Signed).select(narrow.like(highest), raised)
        };
        self.set_vector(size, &Vector::from_fn(a.width, size, element));
    }
}
