//! Vector comparisons, and the masks that they make.

use iced_x86::Mnemonic::*;

use super::Machine;
use super::flags::Flags;
use super::vector::Vector;
use crate::word::Sign::{self, Signed, Unsigned};
use crate::word::{A, B, Word};

impl<W: Word> Machine<'_, W> {
    pub(super) fn run_comparison(&mut self) -> bool {
        // These are the numbers that `vpcmpw` gives them.
        const EQUAL: u8 = 0;
        const GREATER: u8 = 6;
        match self.instruction.mnemonic() {
            Pcmpeqb | Vpcmpeqb => self.compare(8, EQUAL, Signed),
            Pcmpeqw | Vpcmpeqw => self.compare(16, EQUAL, Signed),
            Pcmpeqd | Vpcmpeqd => self.compare(32, EQUAL, Signed),
            Pcmpgtb | Vpcmpgtb => self.compare(8, GREATER, Signed),
            Pcmpgtw | Vpcmpgtw => self.compare(16, GREATER, Signed),
            Vpcmpw => self.compare(16, self.instruction.immediate8(), Signed),
            Vpcmpuw => self.compare(16, self.instruction.immediate8(), Unsigned),
            Vptestmw => self.test(16, self.sources(), |a, b| a.binary(A & B, b).is_zero().not()),
            Vptestnmw => self.test(16, self.sources(), |a, b| a.binary(A & B, b).is_zero()),
            Pmovmskb | Vpmovmskb => self.take_signs(8),
            Vpmovw2m => self.take_signs(16),
            Vpmovm2w => {
                let mask = self.word(1);
                self.set_register(&Vector::from_fn(self.width(0), 16, |i| mask.bit(i).repeat(16)));
            }
            Kortestd => {
                let either = self.word(0).binary(A | B, self.word(1)).slice(0, 32);
                // The zero bit on top clears the sign.
                self.set_flags(
                    Flags::of_result(either.extend(33, Unsigned))
                        .with_carry(either.not().is_zero()),
                );
            }
            _ => return false,
        }
        true
    }

    fn compare(&mut self, size: u32, predicate: u8, sign: Sign) {
        self.test(size, self.sources_or_zeroes(), |a, b| {
            let holds = match predicate & 3 {
                0 => a.binary(A ^ B, b).is_zero(),
                1 => a.is_less(b, sign),
                2 => b.is_less(a, sign).not(),
                _ => W::constant(0, 1),
            };
            if predicate & 4 == 0 { holds } else { holds.not() }
        });
    }

    /// Gives a bit of a mask register for each element, or fills the element of a vector with it.
    fn test(&mut self, size: u32, (a, b): (Vector<W>, Vector<W>), holds: impl Fn(W, W) -> W) {
        let holds = |i| holds(a.element(size, i), b.element(size, i));
        if !self.instruction.op0_register().is_k() {
            return self.set_register(&Vector::from_fn(a.width, size, |i| holds(i).repeat(size)));
        }
        let bits = join((0..a.width / size).map(holds));
        self.set_word(
            0,
            self.mask().map_or(bits, |mask| bits.binary(A & B, mask.slice(0, bits.width()))),
        );
    }

    fn take_signs(&mut self, size: u32) {
        let source = self.vector(1);
        let signs = join((0..source.width / size).map(|i| source.element(size, i).top()));
        self.set_word(0, signs.extend(self.width(0), Unsigned));
    }
}

fn join<W: Word>(bits: impl Iterator<Item = W>) -> W {
    bits.fold(W::constant(0, 0), |lower, bit| lower.concat(bit))
}
