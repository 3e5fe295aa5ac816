//! Operands of up to 512 bits, and the masks of AVX-512.

use iced_x86::{EncodingKind, Mnemonic, OpKind, Register};

use super::Machine;
use super::operands::known;
use crate::refusal::refuse;
use crate::word::Word;

#[derive(Clone, Copy)]
pub struct Vector<W: Word> {
    bytes: [W::Byte; 64],
    /// In bits, as every width here is.
    pub width: u32,
}

impl<W: Word> Vector<W> {
    pub fn zero(width: u32) -> Self {
        Self { bytes: [W::constant_byte(0); 64], width }
    }

    /// The vector of this `width` whose element i of `size` bits is `element(i)`.
    pub fn from_fn(width: u32, size: u32, element: impl Fn(u32) -> W) -> Self {
        let mut vector = Self::zero(width);
        for i in 0..width / size {
            let element = element(i);
            assert_eq!(element.width(), size, "an element has its vector's size");
            element.write_bytes(vector.part_mut(size, i));
        }
        vector
    }

    /// The same, where `source(i)` names a vector and the number of an element in it.
    pub fn gather<'a>(width: u32, size: u32, source: impl Fn(u32) -> (&'a Self, u32)) -> Self
    where
        W: 'a,
    {
        let mut vector = Self::zero(width);
        for i in 0..width / size {
            let (source, j) = source(i);
            vector.part_mut(size, i).copy_from_slice(source.part(size, j));
        }
        vector
    }

    pub fn element(&self, size: u32, i: u32) -> W {
        W::from_bytes(self.part(size, i))
    }

    pub fn part(&self, size: u32, i: u32) -> &[W::Byte] {
        &self.bytes[..self.width as usize / 8][(size * i / 8) as usize..][..size as usize / 8]
    }

    pub fn part_mut(&mut self, size: u32, i: u32) -> &mut [W::Byte] {
        &mut self.bytes[..self.width as usize / 8][(size * i / 8) as usize..][..size as usize / 8]
    }
}

impl<W: Word> Machine<'_, W> {
    /// Operand `n`, which may be a general register too.
    pub(super) fn vector(&self, n: u32) -> Vector<W> {
        let (register, width) = (self.instruction.op_register(n), self.width(n));
        if register.is_vector_register() {
            return Vector { bytes: self.registers.vectors[register.number()], width };
        }
        if self.instruction.op_kind(n) != OpKind::Memory {
            return Vector::from_fn(width, width, |_| self.word(n));
        }
        // The CPU need not read the elements that a mask leaves out, so any mask decides addresses.
        if let Some(mask) = self.mask() {
            known(mask, "an address");
        }
        let mut vector = Vector::zero(width);
        self.memory.read(self.vector_address(), vector.part_mut(width, 0));
        match self.instruction.is_broadcast() {
            true => Vector::gather(self.width(n - 1), width, |_| (&vector, 0)),
            false => vector,
        }
    }

    /// The address of a vector in memory. It is refused where the CPU would fault on its alignment.
    pub(super) fn vector_address(&self) -> u64 {
        use Mnemonic::*;
        let (address, len) = (self.address(), self.instruction.memory_size().size() as u64);
        let must_be_aligned = match self.instruction.mnemonic() {
            Vmovaps | Vmovdqa | Vmovdqa32 | Vmovdqa64 => true,
            Movups | Movupd | Movdqu => false,
            // Every other instruction of SSE needs a whole vector to be aligned.
            _ => self.instruction.encoding() == EncodingKind::Legacy && len == 16,
        };
        if must_be_aligned && !address.is_multiple_of(len) {
            refuse("an address is not aligned as the instruction requires");
        }
        address
    }

    /// The number of the last operand that is no immediate.
    pub(super) fn last_source(&self) -> u32 {
        self.instruction.op_count() - 1 - u32::from(self.immediate().is_some())
    }

    /// The last two operands. SSE's first source is also its destination, so this serves every encoding.
    pub(super) fn sources(&self) -> (Vector<W>, Vector<W>) {
        (self.vector(self.last_source() - 1), self.vector(self.last_source()))
    }

    /// The same for an instruction that gives the same whatever two equal sources hold, as XOR does.
    pub(super) fn sources_or_zeroes(&self) -> (Vector<W>, Vector<W>) {
        let last = self.last_source();
        match self.is_same_register(last - 1, last) {
            true => (Vector::zero(self.width(last)), Vector::zero(self.width(last))),
            false => self.sources(),
        }
    }

    pub(super) fn mask(&self) -> Option<W> {
        let register = self.instruction.op_mask();
        (register != Register::None).then(|| self.registers.get(register))
    }

    /// The elements of `size` bits that an access to memory reaches. They decide its addresses, so they must be known.
    pub(super) fn accessed(&self, width: u32, size: u32) -> impl Iterator<Item = u32> + use<W> {
        let mask = self.mask().map_or(!0, |mask| known(mask.slice(0, width / size), "an address"));
        (0..width / size).filter(move |i| mask >> i & 1 == 1)
    }

    /// Writes the first operand, under a mask that has a bit for each element of `size` bits.
    pub(super) fn set_vector(&mut self, size: u32, result: &Vector<W>) {
        assert_eq!(result.width, self.width(0), "a result has the width of its operand");
        if self.instruction.op0_kind() == OpKind::Memory {
            let address = self.vector_address();
            for i in self.accessed(result.width, size) {
                self.memory.write(address + u64::from(i * size / 8), result.part(size, i));
            }
        } else if let Some(mask) = self.mask() {
            let old = self.unselected();
            let element = |i| mask.bit(i).select(result.element(size, i), old.element(size, i));
            self.set_register(&Vector::from_fn(result.width, size, element));
        } else {
            self.set_register(result);
        }
    }

    /// What the first operand gets where its mask is clear.
    pub(super) fn unselected(&self) -> Vector<W> {
        if self.instruction.zeroing_masking() {
            Vector::zero(self.width(0))
        } else {
            self.vector(0)
        }
    }

    /// Writes the first operand, whatever the mask. Only SSE keeps the rest of the register.
    pub(super) fn set_register(&mut self, result: &Vector<W>) {
        let register = self.instruction.op0_register();
        assert!(
            register.is_vector_register() && result.width == self.width(0),
            "a whole vector register"
        );
        let (written, rest) =
            self.registers.vectors[register.number()].split_at_mut(register.size());
        written.copy_from_slice(result.part(result.width, 0));
        if self.instruction.encoding() != EncodingKind::Legacy {
            rest.fill(W::constant_byte(0));
        }
    }
}
