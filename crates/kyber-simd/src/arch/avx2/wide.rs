//! Batches of sixteen.

use core::arch::x86_64::*;

use super::lanes::I16x16;
use super::{Avx2, sliced};
use crate::wide::{BreakEven, SecondState, Wide, WideState, WideWord};

impl Wide for Avx2 {
    const MERGES_FOUR_LAYERS: bool = false;

    /// Timed on Zen 3 and Zen 4.
    const BREAK_EVEN: BreakEven = BreakEven {
        generate: 11,
        encapsulate: 12,
        decapsulate: 13,
        encapsulate_prepared: 10,
        decapsulate_prepared: 8,
    };

    #[inline(always)]
    fn splat_pair(self, pair: &[i16; 2]) -> I16x16 {
        // SAFETY: `self` proves AVX2, and the pair is four bytes.
        I16x16(unsafe { _mm256_set1_epi32(pair.as_ptr().cast::<i32>().read_unaligned()) })
    }

    #[inline(always)]
    fn zip_lanes(self, I16x16(a): I16x16, I16x16(b): I16x16) -> (I16x16, I16x16) {
        // SAFETY: `self` proves AVX2.
        unsafe { (I16x16(_mm256_unpacklo_epi16(a, b)), I16x16(_mm256_unpackhi_epi16(a, b))) }
    }

    #[inline(always)]
    fn zip_halves(self, I16x16(a): I16x16, I16x16(b): I16x16) -> (I16x16, I16x16) {
        // SAFETY: `self` proves AVX2.
        unsafe { (I16x16(_mm256_unpacklo_epi64(a, b)), I16x16(_mm256_unpackhi_epi64(a, b))) }
    }

    #[inline(always)]
    fn pair_lanes(self, I16x16(a): I16x16, I16x16(b): I16x16) -> (I16x16, I16x16) {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let even = _mm256_blend_epi16::<0xaa>(a, _mm256_slli_epi32::<16>(b));
            let odd = _mm256_blend_epi16::<0xaa>(_mm256_srli_epi32::<16>(a), b);
            (I16x16(even), I16x16(odd))
        }
    }

    #[inline(always)]
    fn slice(self, word: WideWord<Self>) -> WideWord<Self> {
        sliced::slice(self, word)
    }

    #[inline(always)]
    fn unslice(self, word: WideWord<Self>) -> WideWord<Self> {
        sliced::unslice(self, word)
    }

    #[inline(always)]
    fn permute_wide(self, state: &mut WideState<Self>, second: &mut SecondState<Self>) {
        // SAFETY: `self` proves AVX2.
        unsafe { sliced::permute(self, state, second) }
    }
}
