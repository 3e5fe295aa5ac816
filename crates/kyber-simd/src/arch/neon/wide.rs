//! Batches of eight, whose Keccak is four pairs in turn.
//!
//! Slicing would save the shifts, but by llvm-mca its loads and stores cost more on Neoverse N1 and Cortex-A72.

use core::arch::aarch64::*;
use core::array;

use super::keccak::U64x2;
use super::lanes::I16x8;
use super::{Neon, sha3};
use crate::keccak::permute;
use crate::wide::{BreakEven, SecondState, Wide, WideState};

impl Wide for Neon {
    const MERGES_FOUR_LAYERS: bool = true;

    /// Nobody has timed these, so they are cautious: only a nearly full group runs wide.
    const BREAK_EVEN: BreakEven = BreakEven {
        generate: 8,
        encapsulate: 8,
        decapsulate: 8,
        encapsulate_prepared: 7,
        decapsulate_prepared: 7,
    };

    #[inline(always)]
    fn splat_pair(self, pair: &[i16; 2]) -> I16x8 {
        // SAFETY: the target has NEON, and the pair is four bytes.
        I16x8::from_pairs(unsafe { vdupq_n_s32(pair.as_ptr().cast::<i32>().read_unaligned()) })
    }

    #[inline(always)]
    fn zip_lanes(self, I16x8(a): I16x8, I16x8(b): I16x8) -> (I16x8, I16x8) {
        // SAFETY: the target has NEON.
        unsafe { (I16x8(vzip1q_s16(a, b)), I16x8(vzip2q_s16(a, b))) }
    }

    #[inline(always)]
    fn zip_halves(self, a: I16x8, b: I16x8) -> (I16x8, I16x8) {
        let (a, b) = (a.halves(), b.halves());
        // SAFETY: the target has NEON.
        unsafe { (I16x8::from_halves(vzip1q_u64(a, b)), I16x8::from_halves(vzip2q_u64(a, b))) }
    }

    #[inline(always)]
    fn pair_lanes(self, I16x8(a): I16x8, I16x8(b): I16x8) -> (I16x8, I16x8) {
        // SAFETY: the target has NEON.
        unsafe { (I16x8(vtrn1q_s16(a, b)), I16x8(vtrn2q_s16(a, b))) }
    }

    #[inline(always)]
    fn permute_wide(self, state: &mut WideState<Self>, _second: &mut SecondState<Self>) {
        match self.sha3 {
            // SAFETY: the token proves SHA3.
            Some(_) => unsafe { permute_with_sha3(state) },
            None => permute_without_sha3(state),
        }
    }
}

#[inline(never)]
#[target_feature(enable = "sha3")]
fn permute_with_sha3(state: &mut WideState<Neon>) {
    for_each_pair(state, |words| sha3::permute(words));
}

#[inline(never)]
fn permute_without_sha3(state: &mut WideState<Neon>) {
    for_each_pair(state, permute);
}

#[inline(always)]
fn for_each_pair(state: &mut WideState<Neon>, permute: impl Fn(&mut [U64x2; 25])) {
    for pair in 0..4 {
        let mut words = array::from_fn(|i| U64x2(state[i][pair].halves()));
        permute(&mut words);
        for (target, word) in state.iter_mut().zip(words) {
            target[pair] = I16x8::from_halves(word.0);
        }
    }
}

impl I16x8 {
    #[inline(always)]
    fn halves(self) -> uint64x2_t {
        // SAFETY: the target has NEON.
        unsafe { vreinterpretq_u64_s16(self.0) }
    }

    #[inline(always)]
    fn from_halves(halves: uint64x2_t) -> Self {
        // SAFETY: the target has NEON.
        Self(unsafe { vreinterpretq_s16_u64(halves) })
    }
}
