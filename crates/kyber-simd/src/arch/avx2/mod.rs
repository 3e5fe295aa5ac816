//! x86-64 with AVX2, BMI1, BMI2 and POPCNT: Intel since Haswell, AMD since Excavator.

mod keccak;
mod lanes;
#[cfg(feature = "unstable-backend")]
mod sliced;
#[cfg(feature = "unstable-backend")]
mod wide;

use core::arch::asm;
use core::arch::x86_64::*;

use kyber_core::Backend;
use kyber_core::backend::from_kernels;

use self::keccak::U64x4;
use self::lanes::I16x16;
use crate::keccak::{LaneSet, States};
use crate::single::sample::{self, CANDIDATES};
use crate::single::{Cpu, Vectorized};

cpufeatures::new!(features, "avx2", "bmi1", "bmi2", "popcnt");

/// Proof that the CPU has those features.
#[derive(Clone, Copy)]
pub struct Avx2(());

/// The backend `avx2`, if the CPU has what it needs. The CPU is asked only once.
#[inline]
pub fn detect() -> [Option<Backend>; 1] {
    [features::get().then_some(from_kernels(&Vectorized(Avx2(()))))]
}

impl Avx2 {
    #[inline(always)]
    fn zero_registers(self) {
        // SAFETY: `self` proves AVX, and the System V convention preserves no vector register.
        unsafe { asm!("vzeroall", clobber_abi("sysv64"), options(nostack, preserves_flags)) }
    }
}

impl Cpu for Avx2 {
    type Word = U64x4;

    fn name(self) -> &'static str {
        "avx2"
    }

    #[inline(always)]
    fn permute_group(self, states: &mut States<U64x4>, _: LaneSet) {
        // SAFETY: `self` proves AVX2.
        unsafe { keccak::permute_four(states) }
    }

    #[inline(always)]
    fn accept_candidates(
        self,
        xofs: &States<U64x4>,
        lane: usize,
        accepted: &mut [i16; CANDIDATES],
    ) -> usize {
        sample::accept_candidates(
            self,
            // SAFETY: `self` proves AVX2.
            #[inline(always)]
            |i| unsafe { windows(xofs, lane, 3 * i) },
            accepted,
        )
    }
}

/// Words 0, 1, 1 and 2 of a lane, counted from `first`. A broadcast from memory needs no shuffle, and nor does
/// a blend, but the compiler would choose shuffles if it saw where the words come from.
#[inline]
#[target_feature(enable = "avx2")]
fn windows(xofs: &States<U64x4>, lane: usize, first: usize) -> I16x16 {
    let word = |i: usize| hide(I16x16(_mm256_set1_epi64x(xofs.word(lane, first + i) as i64))).0;
    I16x16(_mm256_blend_epi32::<0xc0>(_mm256_blend_epi32::<0x3c>(word(0), word(1)), word(2)))
}

/// Keeps the compiler from knowing anything about `v`.
#[inline]
#[target_feature(enable = "avx2")]
fn hide(mut v: I16x16) -> I16x16 {
    // SAFETY: the assembly is a comment.
    unsafe {
        asm!("/* {0} */", inout(ymm_reg) v.0, options(pure, nomem, nostack, preserves_flags))
    };
    v
}
