//! Batches of eight, whose Keccak is four pairs in turn. In V8, slicing it is no faster.

use core::arch::wasm32::*;
use core::array;

use super::Simd128;
use super::keccak::{U64x2, permute_words};
use super::lanes::I16x8;
use crate::wide::{BreakEven, SecondState, Wide, WideState};

impl Wide for Simd128 {
    const MERGES_FOUR_LAYERS: bool = false;

    const BREAK_EVEN: BreakEven = BreakEven {
        generate: 7,
        encapsulate: 7,
        decapsulate: 7,
        encapsulate_prepared: 5,
        decapsulate_prepared: 5,
    };

    #[inline(always)]
    fn splat_pair(self, pair: &[i16; 2]) -> I16x8 {
        // SAFETY: the pair is four bytes, and the load needs no alignment.
        I16x8(unsafe { v128_load32_splat(pair.as_ptr().cast()) })
    }

    #[inline(always)]
    fn zip_lanes(self, I16x8(a): I16x8, I16x8(b): I16x8) -> (I16x8, I16x8) {
        (
            I16x8(i16x8_shuffle::<0, 8, 1, 9, 2, 10, 3, 11>(a, b)),
            I16x8(i16x8_shuffle::<4, 12, 5, 13, 6, 14, 7, 15>(a, b)),
        )
    }

    #[inline(always)]
    fn zip_halves(self, I16x8(a): I16x8, I16x8(b): I16x8) -> (I16x8, I16x8) {
        (I16x8(i64x2_shuffle::<0, 2>(a, b)), I16x8(i64x2_shuffle::<1, 3>(a, b)))
    }

    /// Each result takes a shift and a blend, since an engine on x86 has no one instruction for it.
    #[inline(always)]
    fn pair_lanes(self, I16x8(a): I16x8, I16x8(b): I16x8) -> (I16x8, I16x8) {
        let blend = |even, odd| I16x8(i16x8_shuffle::<0, 9, 2, 11, 4, 13, 6, 15>(even, odd));
        (blend(a, u32x4_shl(b, 16)), blend(u32x4_shr(a, 16), b))
    }

    #[inline(never)]
    fn permute_wide(self, state: &mut WideState<Self>, _second: &mut SecondState<Self>) {
        for pair in 0..4 {
            let mut words = array::from_fn(|i| U64x2(state[i][pair].0));
            permute_words(&mut words);
            for (target, word) in state.iter_mut().zip(&words) {
                target[pair] = I16x8(word.0);
            }
        }
    }
}
