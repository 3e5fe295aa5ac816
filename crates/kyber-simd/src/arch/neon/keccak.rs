//! Keccak on one state in general-purpose registers, and on two with NEON.
//!
//! By llvm-mca, two states at once take 1.6 times as long as one on Neoverse N1, and 1.3 times on
//! Cortex-A72. A third, scalar state woven in between gains nothing on either.

use core::arch::aarch64::*;

use super::Neon;
use crate::keccak::{Block, Interleaved, Permute, State, States, Word, permute};

/// The same word of two states.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct U64x2(pub uint64x2_t);

impl Permute for Neon {
    #[inline(never)]
    fn permute_one(self, state: &mut State, more_blocks: &[Block]) {
        state.permute_scalar(more_blocks);
    }
}

#[inline(never)]
pub(super) fn permute_two(states: &mut States<U64x2>) {
    permute(&mut states.0);
}

// SAFETY: it is a transparent vector of two 64-bit lanes.
unsafe impl Interleaved for U64x2 {}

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
