//! Keccak on one state with BMI, and on four with AVX2.

use core::arch::x86_64::*;

use super::Avx2;
use crate::keccak::{Block, Interleaved, Permute, State, States, Word, permute};
use crate::lanes::{align_frame, kernel};

/// The same word of four states. Only [`Avx2`] makes one.
#[derive(Clone, Copy)]
#[repr(transparent)]
pub struct U64x4(__m256i);

impl Permute for Avx2 {
    #[inline(always)]
    fn permute_one(self, state: &mut State, more_blocks: &[Block]) {
        kernel!(self, state.permute_scalar(more_blocks));
    }
}

#[inline(never)]
#[target_feature(enable = "avx2")]
pub(super) fn permute_four(states: &mut States<U64x4>) {
    align_frame::<__m256i>();
    permute(&mut states.0);
}

// SAFETY: it is a transparent vector of four 64-bit lanes.
unsafe impl Interleaved for U64x4 {}

impl Word for U64x4 {
    #[inline(always)]
    fn xor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe { _mm256_xor_si256(self.0, other.0) })
    }

    #[inline(always)]
    fn xor_constant(self, constant: u64) -> Self {
        // SAFETY: `self` proves AVX2.
        self.xor(Self(unsafe { _mm256_set1_epi64x(constant as i64) }))
    }

    #[inline(always)]
    fn rotate(self, bits: u32) -> Self {
        // SAFETY: `self` proves AVX2.
        Self(unsafe {
            let left = _mm256_sll_epi64(self.0, _mm_cvtsi32_si128(bits as i32));
            let right = _mm256_srl_epi64(self.0, _mm_cvtsi32_si128(64 - bits as i32));
            _mm256_or_si256(left, right)
        })
    }

    #[inline(always)]
    fn chi(self, b: Self, c: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        self.xor(Self(unsafe { _mm256_andnot_si256(b.0, c.0) }))
    }
}
