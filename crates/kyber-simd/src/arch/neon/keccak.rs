//! The forms of Keccak, and the words that they share.

use core::arch::aarch64::*;

use super::sha3::Sha3;
use super::{Neon, woven};
use crate::keccak::{Block, Interleaved, Permute, State, Word};

/// How many states a core permutes best at once.
#[derive(Clone, Copy)]
pub enum Form {
    /// One in general-purpose registers, on a core that has no pipes to spare.
    One,
    /// Two in NEON, where every vector pipe runs the SHA3 instructions. Scalar code would hold those up.
    Two(Sha3),
    /// Two in NEON with some SHA3 instructions, and one in general-purpose registers.
    Three(Sha3),
    /// Two in plain NEON, which is slow enough for two more to take turns in general-purpose registers.
    Four,
}

/// The same word of two states.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct U64x2(pub uint64x2_t);

/// The words of `COUNT` pairs of states.
pub type Pairs<const COUNT: usize> = [[U64x2; COUNT]; 25];

impl Permute for Neon {
    #[inline(never)]
    fn permute_one(self, state: &mut State, more_blocks: &[Block]) {
        let permute = |state: &mut State| match self.0 {
            Form::Two(sha3) => sha3.permute_one(state),
            Form::One | Form::Three(_) | Form::Four => woven::permute_one(state),
        };
        permute(state);
        for block in more_blocks {
            state.xor(block);
            permute(state);
        }
    }
}

// SAFETY: it is two transparent vectors of two 64-bit lanes.
unsafe impl Interleaved for [U64x2; 2] {}

impl Word for [U64x2; 2] {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        [self[0].xor(other[0]), self[1].xor(other[1])]
    }

    #[inline(always)]
    fn xor_constant(self, constant: u64) -> Self {
        [self[0].xor_constant(constant), self[1].xor_constant(constant)]
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        [self[0].rotate(bits), self[1].rotate(bits)]
    }

    #[inline(always)]
    fn chi(self, b: Self, c: Self) -> Self {
        [self[0].chi(b[0], c[0]), self[1].chi(b[1], c[1])]
    }
}

impl Word for U64x2 {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { veorq_u64(self.0, other.0) })
    }

    #[inline(always)]
    fn xor_constant(self, constant: u64) -> Self {
        // SAFETY: the target has NEON.
        self.xor(Self(unsafe { vdupq_n_u64(constant) }))
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe {
            let left = vshlq_u64(self.0, vdupq_n_s64(i64::from(bits)));
            let right = vshlq_u64(self.0, vdupq_n_s64(i64::from(bits) - 64));
            vorrq_u64(left, right)
        })
    }

    #[inline(always)]
    fn chi(self, b: Self, c: Self) -> Self {
        // SAFETY: the target has NEON.
        self.xor(Self(unsafe { vbicq_u64(c.0, b.0) }))
    }
}
