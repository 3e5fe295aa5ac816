//! Keccak on one state in general-purpose registers, and on two with NEON.
//!
//! By llvm-mca, two states at once take 1.6 times as long as one on Neoverse N1, and 1.3 times on
//! Cortex-A72. A third, scalar state woven in between gains nothing on either.

use core::arch::aarch64::*;

use super::Neon;
use crate::keccak::{Block, Permute, State, Word, permute};

/// The same word of two states.
#[derive(Clone, Copy)]
pub(super) struct U64x2(pub uint64x2_t);

impl Permute for Neon {
    #[inline(never)]
    fn permute_one(self, state: &mut State, more_blocks: &[Block]) {
        state.permute_scalar(more_blocks);
    }
}

#[inline(never)]
pub(super) fn permute_two(states: [&mut State; 2]) {
    let mut words = interleave(&states);
    permute(&mut words);
    deinterleave(&words, states);
}

#[inline(always)]
pub(super) fn interleave(states: &[&mut State; 2]) -> [U64x2; 25] {
    // SAFETY: the target has NEON.
    let mut words = [U64x2(unsafe { vdupq_n_u64(0) }); 25];
    for i in (0..25).step_by(2) {
        let two_words = |state: usize| states[state].0[8 * i..][..16].as_ptr().cast();
        // SAFETY: the target has NEON, and each pointer is to 16 aligned bytes.
        unsafe {
            let (a, b) = (vld1q_u64(two_words(0)), vld1q_u64(two_words(1)));
            words[i] = U64x2(vzip1q_u64(a, b));
            if i < 24 {
                words[i + 1] = U64x2(vzip2q_u64(a, b));
            }
        }
    }
    words
}

#[inline(always)]
pub(super) fn deinterleave(words: &[U64x2; 25], [a, b]: [&mut State; 2]) {
    for i in (0..25).step_by(2) {
        let (even, odd) = (words[i].0, words[(i + 1).min(24)].0);
        // SAFETY: the target has NEON, and each slice is 16 aligned bytes.
        unsafe {
            vst1q_u64(a.0[8 * i..][..16].as_mut_ptr().cast(), vzip1q_u64(even, odd));
            vst1q_u64(b.0[8 * i..][..16].as_mut_ptr().cast(), vzip2q_u64(even, odd));
        }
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
