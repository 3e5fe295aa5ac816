//! Loads, stores, broadcasts, insertions and extractions.

use iced_x86::Mnemonic::*;
use iced_x86::OpKind;

use super::Machine;
use super::vector::Vector;
use crate::word::Sign::{self, Signed, Unsigned};
use crate::word::Word;

impl<W: Word> Machine<'_, W> {
    pub(super) fn run_move(&mut self) -> bool {
        match self.instruction.mnemonic() {
            Vmovdqu8 => self.move_whole(8),
            Vmovdqu16 => self.move_whole(16),
            Movaps | Movups | Vmovaps | Vmovups | Vmovdqa32 | Vmovdqu32 => self.move_whole(32),
            Movapd | Movupd | Movdqa | Movdqu | Vmovdqa | Vmovdqu | Vmovdqa64 | Vmovdqu64 => {
                self.move_whole(64)
            }
            Movd | Vmovd => self.move_low(32),
            Movq | Vmovq => self.move_low(64),
            // The string instruction has the same name as the second.
            Movss if !self.instruction.is_string_instruction() => self.move_scalar(32),
            Movsd if !self.instruction.is_string_instruction() => self.move_scalar(64),
            Movlps if self.instruction.op0_kind() == OpKind::Memory => self.move_low(64),
            Kmovb => self.move_mask(8),
            Kmovw => self.move_mask(16),
            Kmovd => self.move_mask(32),
            Kmovq => self.move_mask(64),

            Vpbroadcastb => self.broadcast(8, 8),
            Vpbroadcastw => self.broadcast(16, 16),
            Vpbroadcastd | Vbroadcastss => self.broadcast(32, 32),
            Vpbroadcastq | Vbroadcastsd => self.broadcast(64, 64),
            Vbroadcasti128 | Vbroadcastf128 | Vbroadcasti32x4 => self.broadcast(128, 32),
            Vbroadcasti64x4 => self.broadcast(256, 64),

            Pinsrw | Vpinsrw => self.insert(16, 16),
            Vpinsrd => self.insert(32, 32),
            Vpinsrq => self.insert(64, 64),
            Vinserti128 | Vinsertf128 | Vinserti32x4 => self.insert(128, 32),
            Vinserti64x4 | Vinsertf64x4 => self.insert(256, 64),
            Pextrw | Vpextrw => self.extract_word(16),
            Vpextrd => self.extract_word(32),
            Vpextrq => self.extract_word(64),
            Vextracti128 | Vextractf128 | Vextracti32x4 => self.extract(32),
            Vextracti64x4 | Vextractf64x4 => self.extract(64),

            Vpmovzxbw => self.widen(8, 16, Unsigned),
            Vpmovsxbw => self.widen(8, 16, Signed),
            Vpmovzxwq => self.widen(16, 64, Unsigned),
            Vzeroupper => self.zero_from(16),
            Vzeroall => self.zero_from(0),
            _ => return false,
        }
        true
    }

    fn move_whole(&mut self, size: u32) {
        if self.instruction.op1_kind() != OpKind::Memory || self.mask().is_none() {
            return self.set_vector(size, &self.vector(1));
        }
        // A masked load does not touch the other elements, which may lie beyond the buffer.
        let (address, mut loaded) = (self.vector_address(), self.unselected());
        for i in self.accessed(loaded.width, size) {
            self.memory.read(address + u64::from(i * size / 8), loaded.part_mut(size, i));
        }
        self.set_register(&loaded);
    }

    /// The lowest element, and zeroes above it in a register.
    fn move_low(&mut self, size: u32) {
        let low = self.vector(1).element(size, 0);
        match self.instruction.op0_register().is_vector_register() {
            true => self.set_register(&Vector::from_fn(128, size, |i| {
                if i == 0 { low } else { low.like(0) }
            })),
            false => self.set_word(0, low),
        }
    }

    /// Between two registers, the other elements stay.
    fn move_scalar(&mut self, size: u32) {
        if self.width(0) != self.width(1) {
            return self.move_low(size);
        }
        let (old, new) = self.sources();
        self.set_register(&Vector::gather(128, size, |i| (if i == 0 { &new } else { &old }, i)));
    }

    fn move_mask(&mut self, size: u32) {
        self.set_word(0, self.word(1).slice(0, size).extend(self.width(0), Unsigned));
    }

    /// Repeats the lowest `piece` bits. The mask has a bit for each `size` bits.
    fn broadcast(&mut self, piece: u32, size: u32) {
        let source = self.vector(1);
        self.set_vector(size, &Vector::gather(self.width(0), piece, |_| (&source, 0)));
    }

    fn insert(&mut self, piece: u32, size: u32) {
        let (old, new) = self.sources();
        let place = self.place(old.width, piece);
        self.set_vector(
            size,
            &Vector::gather(old.width, piece, |i| if i == place { (&new, 0) } else { (&old, i) }),
        );
    }

    fn extract(&mut self, size: u32) {
        let (source, piece) = (self.vector(1), self.width(0));
        self.set_vector(
            size,
            &Vector::gather(piece, piece, |_| (&source, self.place(source.width, piece))),
        );
    }

    fn extract_word(&mut self, size: u32) {
        let element = self.vector(1).element(size, self.place(128, size));
        self.set_word(0, element.extend(self.width(0), Unsigned));
    }

    /// The piece of a vector that the immediate numbers.
    fn place(&self, width: u32, piece: u32) -> u32 {
        u32::from(self.instruction.immediate8()) % (width / piece)
    }

    fn widen(&mut self, from: u32, to: u32, sign: Sign) {
        let source = self.vector(1);
        self.set_vector(
            to,
            &Vector::from_fn(self.width(0), to, |i| source.element(from, i).extend(to, sign)),
        );
    }

    fn zero_from(&mut self, byte: usize) {
        for register in &mut self.registers.vectors[..16] {
            register[byte..].fill(W::constant_byte(0));
        }
    }
}
