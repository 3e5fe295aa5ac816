//! The words on which the stand-in for WebAssembly runs the generic permutation.

use kyber_simd::backend::single::{Interleaved, Word};
use kyber_simd::backend::wide::{Block, Permute, State};

use crate::StandIn;

/// The same word of two states.
#[derive(Clone, Copy)]
#[repr(C, align(16))]
pub struct Pair([u64; 2]);

// SAFETY: it is two `u64`.
unsafe impl Interleaved for Pair {}

impl Word for Pair {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        Self([0, 1].map(|i| self.0[i] ^ other.0[i]))
    }

    #[inline(always)]
    fn xor_constant(self, constant: u64) -> Self {
        self.xor(Self([constant; 2]))
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        Self(self.0.map(|word| word.rotate_left(bits)))
    }

    #[inline(always)]
    fn chi(self, b: Self, c: Self) -> Self {
        Self([0, 1].map(|i| self.0[i] ^ (!b.0[i] & c.0[i])))
    }
}

impl<const IS_WASM: bool> Permute for StandIn<IS_WASM> {
    fn permute_one(self, _: &mut State, _: &[Block]) {
        panic!("each backend has its own, so nothing can stand in for it")
    }
}
