//! Vector instructions whose every element comes from the same element of the sources.

use iced_x86::Mnemonic::*;

use super::Machine;
use super::operands::known;
use super::vector::Vector;
use crate::word::Sign::{self, Signed, Unsigned};
use crate::word::{A, B, Word};

impl<W: Word> Machine<'_, W> {
    pub(super) fn run_lanewise(&mut self) -> bool {
        let left = |a: W, count| a.shift_left(count);
        let right = |a: W, count| a.shift_right(count, Unsigned);
        let right_signed = |a: W, count| a.shift_right(count, Signed);
        let rotate = |a: W, count| a.rotate_left(count);
        match self.instruction.mnemonic() {
            Paddb | Vpaddb => self.each(8, |a, b| a + b),
            Paddw | Vpaddw => self.each(16, |a, b| a + b),
            Paddd | Vpaddd => self.each(32, |a, b| a + b),
            Paddq | Vpaddq => self.each(64, |a, b| a + b),
            Psubw | Vpsubw => self.each(16, |a, b| a - b),
            Psubd | Vpsubd => self.each(32, |a, b| a - b),
            Pmullw | Vpmullw => self.each(16, |a, b| a * b),
            Pmulhw | Vpmulhw => self.each(16, |a, b| product(a, b, Signed).slice(16, 16)),
            Pmulhuw | Vpmulhuw => self.each(16, |a, b| product(a, b, Unsigned).slice(16, 16)),
            Pmulhrsw | Vpmulhrsw => {
                self.each(16, |a, b| {
                    (product(a, b, Signed) + W::constant(1 << 14, 32)).slice(15, 16)
                });
            }
            Pmuludq | Vpmuludq => {
                self.each(64, |a, b| product(a.slice(0, 32), b.slice(0, 32), Unsigned))
            }
            Pmaddwd | Vpmaddwd => self.each(32, |a, b| {
                let [low, high] = [0, 16].map(|i| product(a.slice(i, 16), b.slice(i, 16), Signed));
                low + high
            }),
            Pavgw | Vpavgw => self.each(16, |a, b| {
                (a.extend(17, Unsigned) + b.extend(17, Unsigned) + W::constant(1, 17)).slice(1, 16)
            }),
            Vpminuw => self.each(16, |a, b| a.is_less(b, Unsigned).select(a, b)),
            Vpmaxuw => self.each(16, |a, b| a.is_less(b, Unsigned).select(b, a)),
            Pminsw | Vpminsw => self.each(16, |a, b| a.is_less(b, Signed).select(a, b)),
            Pmaxsw | Vpmaxsw => self.each(16, |a, b| a.is_less(b, Signed).select(b, a)),

            Pand | Andps | Andpd | Vpand | Vpandq => self.bitwise(64, A & B),
            Vandps | Vpandd => self.bitwise(32, A & B),
            Pandn | Andnps | Vpandn | Vpandnq => self.bitwise(64, !A & B),
            Vandnps | Vpandnd => self.bitwise(32, !A & B),
            Por | Orps | Vpor | Vporq => self.bitwise(64, A | B),
            Vorps | Vpord => self.bitwise(32, A | B),
            Pxor | Xorps | Xorpd | Vpxor | Vpxorq => self.bitwise(64, A ^ B),
            Vxorps | Vpxord => self.bitwise(32, A ^ B),
            Vpternlogd => self.ternary(32),
            Vpternlogq => self.ternary(64),

            Psllw | Vpsllw => self.shift_all(16, left),
            Pslld | Vpslld => self.shift_all(32, left),
            Psllq | Vpsllq => self.shift_all(64, left),
            Psrlw | Vpsrlw => self.shift_all(16, right),
            Psrld | Vpsrld => self.shift_all(32, right),
            Psrlq | Vpsrlq => self.shift_all(64, right),
            Psraw | Vpsraw => self.shift_all(16, right_signed),
            Psrad | Vpsrad => self.shift_all(32, right_signed),
            Vprold => self.shift_all(32, rotate),
            Vprolq => self.shift_all(64, rotate),
            Vpsllvw => self.shift_each(16, left),
            Vpsllvd => self.shift_each(32, left),
            Vpsllvq => self.shift_each(64, left),
            Vpsrlvw => self.shift_each(16, right),
            Vpsrlvd => self.shift_each(32, right),
            Vpsrlvq => self.shift_each(64, right),
            Vprolvq => self.shift_each(64, rotate),
            Vpshldw => self.funnel(16),
            Vpshldd => self.funnel(32),
            _ => return false,
        }
        true
    }

    fn each(&mut self, size: u32, operation: impl Fn(W, W) -> W) {
        self.combine(size, self.sources(), operation);
    }

    fn combine(
        &mut self,
        size: u32,
        (a, b): (Vector<W>, Vector<W>),
        operation: impl Fn(W, W) -> W,
    ) {
        let element = |i| operation(a.element(size, i), b.element(size, i));
        self.set_vector(size, &Vector::from_fn(a.width, size, element));
    }

    fn bitwise(&mut self, size: u32, table: u8) {
        let sources = if table == A ^ B { self.sources_or_zeroes() } else { self.sources() };
        self.combine(size, sources, |a, b| a.binary(table, b));
    }

    fn ternary(&mut self, size: u32) {
        // Two operands that are one register have the same bits, even if those are unknown. So the table takes
        // both from the first of them.
        let first = |n: u32| (0..n).find(|&m| self.is_same_register(m, n)).unwrap_or(n);
        let actual_row =
            |row: u8| (0..3).fold(0, |higher, n| higher << 1 | row >> (2 - first(n)) & 1);
        let table =
            (0..8).map(|row| (self.instruction.immediate8() >> actual_row(row) & 1) << row).sum();
        let sources = [0, 1, 2].map(|n| self.vector(n));
        let element = |i| W::logic(table, sources.each_ref().map(|source| source.element(size, i)));
        self.set_vector(size, &Vector::from_fn(self.width(0), size, element));
    }

    /// By one count: an immediate, or the lowest 64 bits of the last operand.
    fn shift_all(&mut self, size: u32, shift: impl Fn(W, u64) -> W) {
        let last = self.instruction.op_count() - 1;
        let count = self
            .immediate()
            .unwrap_or_else(|| known(self.vector(last).element(64, 0), "a shift count"));
        let source = self.vector(last - 1);
        self.set_vector(
            size,
            &Vector::from_fn(source.width, size, |i| shift(source.element(size, i), count)),
        );
    }

    fn shift_each(&mut self, size: u32, shift: impl Fn(W, u64) -> W) {
        self.each(size, |a, count| shift(a, known(count, "a shift count")));
    }

    fn funnel(&mut self, size: u32) {
        let count = u32::from(self.instruction.immediate8()) % size;
        self.each(size, |a, b| a.funnel_left(b, count));
    }
}

/// The whole product, which has twice the width.
fn product<W: Word>(a: W, b: W, sign: Sign) -> W {
    a.extend(2 * a.width(), sign) * b.extend(2 * b.width(), sign)
}
