//! Batches of eight, whose Keccak takes as many states at a time as suit the core.
//!
//! Slicing would save the shifts, but by llvm-mca its loads and stores cost more on Neoverse N1 and Cortex-A72.

use core::arch::aarch64::*;

use super::keccak::{Form, Pairs};
use super::lanes::I16x8;
use super::{Neon, woven};
use crate::wide::{BreakEven, SecondState, Wide, WideState};

impl Wide for Neon {
    const MERGES_FOUR_LAYERS: bool = true;

    /// By the model of `checks/cycles`, a group gains so little that it must be nearly full.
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
        // SAFETY: both are 25 times four transparent vectors of 128 bits.
        let words = unsafe { &mut *core::ptr::from_mut(state).cast::<Pairs<4>>() };
        match self.0 {
            Form::One => woven::permute_eight_in_turn(words),
            Form::Two(sha3) => (0..4).for_each(|pair| sha3.permute_pair(words, pair)),
            Form::Three(sha3) => woven::permute_eight(Some(sha3), words),
            Form::Four => woven::permute_eight(None, words),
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
