//! Keccak on one state with BMI, and on four with AVX2.

use core::arch::x86_64::*;

use super::Avx2;
use crate::keccak::{Block, Permute, State, Word, permute};
use crate::lanes::{align_frame, kernel};

/// The same word of four states. Only [`Avx2`] makes one.
#[derive(Clone, Copy)]
struct U64x4(__m256i);

impl Permute for Avx2 {
    #[inline(always)]
    fn permute_one(self, state: &mut State, more_blocks: &[Block]) {
        kernel!(self, state.permute_scalar(more_blocks));
    }
}

#[target_feature(enable = "avx2")]
pub(super) fn permute_four(mut states: [&mut State; 4]) {
    align_frame::<__m256i>();
    let mut words = [U64x4(_mm256_setzero_si256()); 25];
    for i in (0..25).step_by(2) {
        let two_words = |state: usize| states[state].0[8 * i..][..16].as_ptr().cast();
        // SAFETY: each pointer is to 16 bytes.
        let (even, odd) = unsafe {
            (
                _mm256_loadu2_m128i(two_words(2), two_words(0)),
                _mm256_loadu2_m128i(two_words(3), two_words(1)),
            )
        };
        words[i] = U64x4(_mm256_unpacklo_epi64(even, odd));
        if i < 24 {
            words[i + 1] = U64x4(_mm256_unpackhi_epi64(even, odd));
        }
    }
    permute(&mut words);
    for i in (0..25).step_by(4) {
        let word = |j: usize| words[(i + j).min(24)].0;
        let rows = transpose([word(0), word(1), word(2), word(3)]);
        for (state, row) in states.iter_mut().zip(rows) {
            // SAFETY: the slice is 32 bytes.
            unsafe { _mm256_storeu_si256(state.0[8 * i..][..32].as_mut_ptr().cast(), row) }
        }
    }
}

#[inline]
#[target_feature(enable = "avx2")]
pub fn transpose([a, b, c, d]: [__m256i; 4]) -> [__m256i; 4] {
    let (ab_even, ab_odd) = (_mm256_unpacklo_epi64(a, b), _mm256_unpackhi_epi64(a, b));
    let (cd_even, cd_odd) = (_mm256_unpacklo_epi64(c, d), _mm256_unpackhi_epi64(c, d));
    [
        _mm256_permute2x128_si256::<0x20>(ab_even, cd_even),
        _mm256_permute2x128_si256::<0x20>(ab_odd, cd_odd),
        _mm256_permute2x128_si256::<0x31>(ab_even, cd_even),
        _mm256_permute2x128_si256::<0x31>(ab_odd, cd_odd),
    ]
}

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
