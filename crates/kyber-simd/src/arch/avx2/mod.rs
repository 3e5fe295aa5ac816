//! x86-64 with AVX2, BMI1, BMI2 and POPCNT: Intel since Haswell, AMD since Excavator.

mod keccak;
mod lanes;
#[cfg(feature = "unstable-backend")]
mod sliced;
#[cfg(feature = "unstable-backend")]
mod wide;

use core::arch::asm;

use kyber_core::Backend;
use kyber_core::backend::from_kernels;

pub(crate) use self::keccak::transpose;
use crate::keccak::State;
use crate::lanes::kernel;
use crate::single::sample::{self, CANDIDATES};
use crate::single::{Cpu, Vectorized};

cpufeatures::new!(features, "avx2", "bmi1", "bmi2", "popcnt");

/// Proof that the CPU has those features.
#[derive(Clone, Copy)]
pub struct Avx2(());

/// The backend `avx2`, if the CPU has what it needs. The CPU is asked only once.
#[inline]
pub fn detect() -> [Option<Backend>; 1] {
    [features::get().then_some(from_kernels(&Vectorized::<_, 4>(Avx2(()))))]
}

impl Avx2 {
    #[inline(always)]
    fn zero_registers(self) {
        // SAFETY: `self` proves AVX, and the System V convention preserves no vector register.
        unsafe { asm!("vzeroall", clobber_abi("sysv64"), options(nostack, preserves_flags)) }
    }
}

impl Cpu<4> for Avx2 {
    fn name(self) -> &'static str {
        "avx2"
    }

    #[inline(always)]
    fn permute_all(self, states: [&mut State; 4]) {
        // SAFETY: `self` proves AVX2.
        unsafe { keccak::permute_four(states) }
    }

    #[inline(never)]
    fn accept_candidates(self, xof: &State, accepted: &mut [i16; CANDIDATES]) -> usize {
        kernel!(self, sample::accept_candidates(self, xof, accepted))
    }
}
