//! Keccak on two states. In V8 on x86-64 that is as fast as one in 64-bit integers, so it serves for one too.

use core::arch::wasm32::*;
use core::{array, ptr};

use super::Simd128;
use crate::keccak::{Block, Interleaved, Permute, State, States, Word, permute};

/// The same word of two states.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct U64x2(pub v128);

impl Permute for Simd128 {
    #[inline(never)]
    fn permute_one(self, state: &mut State, more_blocks: &[Block]) {
        let state = state.0.as_chunks_mut().0;
        let mut words = array::from_fn(|i| U64x2(u64x2_splat(u64::from_le_bytes(state[i]))));
        permute_words(&mut words);
        for block in more_blocks {
            for (word, bytes) in words.iter_mut().zip(block.as_chunks().0) {
                *word = word.xor_constant(u64::from_le_bytes(*bytes));
            }
            permute_words(&mut words);
        }
        for (word, bytes) in words.iter().zip(state) {
            *bytes = u64x2_extract_lane::<0>(word.0).to_le_bytes();
        }
    }
}

#[inline(never)]
pub(super) fn permute_words(words: &mut [U64x2; 25]) {
    permute(words);
}

// SAFETY: it is a transparent vector of two 64-bit lanes.
unsafe impl Interleaved for U64x2 {}

impl Word for U64x2 {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self(v128_xor(self.0, other.0))
    }

    #[inline(always)]
    fn xor_constant(self, constant: u64) -> Self {
        self.xor(Self(u64x2_splat(constant)))
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        Self(v128_or(u64x2_shl(self.0, bits), u64x2_shr(self.0, 64 - bits)))
    }

    #[inline(always)]
    fn chi(self, b: Self, c: Self) -> Self {
        self.xor(Self(v128_andnot(c.0, b.0)))
    }

    /// The access is volatile to keep the state in memory. Otherwise it becomes 50 locals, which V8
    /// spills so badly that the permutation takes twice as long.
    #[inline(always)]
    fn read(slot: &Self) -> Self {
        // SAFETY: a reference is valid for reads.
        unsafe { ptr::read_volatile(slot) }
    }

    #[inline(always)]
    fn write(self, slot: &mut Self) {
        // SAFETY: a mutable reference is valid for writes.
        unsafe { ptr::write_volatile(slot, self) }
    }
}
