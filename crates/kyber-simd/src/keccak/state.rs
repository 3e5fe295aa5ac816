//! One sponge state, as bytes.

use kyber_core::backend::{HashFunction, Padding, Plain, Wiped};

use super::permute;

/// The 200 bytes of a state.
#[derive(Clone, Copy)]
#[repr(align(32))]
pub struct State(pub [u8; 200]);

/// A block of input to H or J, which have the same rate.
pub type Block = [u8; Padding::of(HashFunction::H).rate];

impl State {
    /// Starts again from `seed` ‖ `suffix`, a message of less than one block.
    #[inline(always)]
    pub fn start(&mut self, padding: Padding, seed: &[u8; 32], suffix: &[u8]) {
        *self = Self::ZERO;
        self.0[..32].copy_from_slice(seed);
        self.0[32..][..suffix.len()].copy_from_slice(suffix);
        self.0[32 + suffix.len()] = padding.delimiter;
        self.0[padding.rate - 1] = 0x80;
    }

    /// Adds a block of input.
    #[inline(always)]
    pub fn xor(&mut self, block: &Block) {
        for (byte, input) in self.0.iter_mut().zip(block) {
            *byte ^= input;
        }
    }

    /// Adds the last `bytes` of the input, less than a block, and the padding.
    #[inline(always)]
    pub fn xor_last(&mut self, bytes: &[u8], delimiter: u8) {
        let mut block = Wiped::<Block>::ZERO;
        block[..bytes.len()].copy_from_slice(bytes);
        block[bytes.len()] = delimiter;
        block[size_of::<Block>() - 1] |= 0x80;
        self.xor(&block);
    }

    /// [`Permute::permute_one`](super::Permute::permute_one) in general-purpose registers.
    #[inline(always)]
    pub fn permute_scalar(&mut self, more_blocks: &[Block]) {
        let bytes = self.0.as_chunks_mut().0;
        let mut words = [0; 25];
        for (word, bytes) in words.iter_mut().zip(&*bytes) {
            *word = u64::from_le_bytes(*bytes);
        }
        let mut more_blocks = more_blocks.iter();
        loop {
            permute(&mut words);
            let Some(block) = more_blocks.next() else { break };
            for (word, bytes) in words.iter_mut().zip(block.as_chunks().0) {
                *word ^= u64::from_le_bytes(*bytes);
            }
        }
        for (word, bytes) in words.iter().zip(bytes) {
            *bytes = word.to_le_bytes();
        }
    }
}

impl Plain for State {
    const ZERO: Self = Self(Plain::ZERO);
}
