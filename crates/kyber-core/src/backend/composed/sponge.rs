//! The sponge of FIPS 202, on a backend's permutation.

use crate::backend::{Padding, Plain, PlainKernels};

/// One hash in progress.
#[derive(Clone, Copy)]
pub struct Sponge {
    pub state: [u64; 25],
    padding: Padding,
    /// The bytes of the current block that have been absorbed.
    position: usize,
}

impl Sponge {
    #[inline(always)]
    pub const fn new(padding: Padding) -> Self {
        Self { state: [0; 25], padding, position: 0 }
    }

    /// Adds `bytes` to the message, in whole words where it can.
    #[inline(never)]
    pub fn absorb(&mut self, kernels: &impl PlainKernels, mut bytes: &[u8]) {
        while !bytes.is_empty() {
            let words = &mut self.state[self.position >> 3..self.padding.rate >> 3];
            let mut taken = bytes.len().min(8 * words.len()) & !7;
            if self.position & 7 == 0 && taken > 0 {
                for (word, bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
                    *word ^= u64::from_le_bytes(*bytes);
                }
            } else {
                self.xor_byte(self.position, bytes[0]);
                taken = 1;
            }
            (self.position, bytes) = (self.position + taken, &bytes[taken..]);
            if self.position == self.padding.rate {
                kernels.permute(&mut self.state);
                self.position = 0;
            }
        }
    }

    /// Ends the message. Each permutation then gives a block of output.
    pub fn pad(&mut self) {
        self.xor_byte(self.position, self.padding.delimiter);
        self.xor_byte(self.padding.rate - 1, 0x80);
    }

    /// Ends the message, and fills `output`, which is whole words.
    #[inline(never)]
    pub fn squeeze(&mut self, kernels: &impl PlainKernels, output: &mut [u8]) {
        self.pad();
        let mut output = output.as_chunks_mut().0.iter_mut();
        while output.len() > 0 {
            kernels.permute(&mut self.state);
            for (word, bytes) in self.state[..self.padding.rate >> 3].iter().zip(&mut output) {
                *bytes = word.to_le_bytes();
            }
        }
    }

    fn xor_byte(&mut self, position: usize, byte: u8) {
        self.state[position >> 3] ^= u64::from(byte) << (8 * (position & 7));
    }
}

impl Plain for Sponge {
    const ZERO: Self = Self::new(Padding { rate: 0, delimiter: 0 });
}
