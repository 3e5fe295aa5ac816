//! x86-64 with AVX-512 F, BW, VL, VBMI and VBMI2: Intel since Ice Lake, AMD since Zen 4.

mod bits;
mod keccak;
mod lanes;
mod lone_keccak;
mod sample;
#[cfg(feature = "unstable-backend")]
mod wide;

use core::arch::asm;

use kyber_core::Backend;
use kyber_core::backend::{Noise, from_kernels};

use self::keccak::U64x4;
use crate::keccak::{LaneSet, States};
use crate::single::ntt::{self, InverseScale};
use crate::single::sample::CANDIDATES;
use crate::single::vectors::{Coefficients, Room};
use crate::single::{Cpu, Vectorized};

// To the compiler, AVX-512 F implies AVX2, FMA and F16C.
cpufeatures::new!(
    features,
    "avx512f",
    "avx512bw",
    "avx512vl",
    "avx512vbmi",
    "avx512vbmi2",
    "avx2",
    "fma",
    "f16c",
    "bmi1",
    "bmi2",
    "popcnt"
);

/// Proof that the CPU has those features, and that the operating system saves their registers.
#[derive(Clone, Copy)]
pub struct Avx512(());

/// The backend `avx512`, if the CPU has what it needs. The CPU is asked only once.
#[inline]
pub fn detect() -> [Option<Backend>; 1] {
    [features::get().then_some(from_kernels(&Vectorized(Avx512(()))))]
}

impl Avx512 {
    /// Zeroes the vector registers. They can hold eight Keccak states, and since little other code
    /// uses the upper sixteen, those would stay until a signal or a core dump put them in memory.
    #[inline(always)]
    fn zero_registers(self) {
        // SAFETY: `self` proves AVX-512 VL, and the System V convention preserves no vector register.
        unsafe {
            asm!(
                "vzeroall",
                ".irp i, 16, 17, 18, 19, 20, 21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31",
                r"vpxord xmm\i, xmm\i, xmm\i",
                ".endr",
                clobber_abi("sysv64"),
                options(nostack, preserves_flags),
            );
        }
    }
}

/// A polynomial is only eight registers, so the transforms are inlined into each fused kernel.
impl Cpu for Avx512 {
    type Word = U64x4;

    const EXTRA_LANES: usize = 4;

    fn name(self) -> &'static str {
        "avx512"
    }

    #[inline(always)]
    fn permute_group(self, states: &mut States<U64x4>, _: LaneSet) {
        // SAFETY: `self` proves AVX-512 F and VL.
        unsafe {
            match keccak::prefers_plain_xor() {
                true => keccak::permute_four::<true>(states),
                false => keccak::permute_four::<false>(states),
            }
        }
    }

    #[inline(always)]
    fn permute_both(self, groups: &mut [States<U64x4>; 2]) {
        // SAFETY: `self` proves AVX-512 F.
        unsafe { keccak::permute_eight(groups) }
    }

    #[inline(always)]
    fn accept_candidates(
        self,
        xofs: &States<U64x4>,
        lane: usize,
        accepted: &mut [i16; CANDIDATES],
    ) -> usize {
        sample::accept_candidates(self, xofs, lane, accepted)
    }

    #[inline(always)]
    fn ntt(self, f: &mut Coefficients) {
        ntt::ntt(self, f);
    }

    #[inline(always)]
    fn noise_ntt<'a>(self, noise: &Noise, room: &'a mut Room) -> &'a mut Coefficients {
        ntt::noise_ntt(self, noise, room)
    }

    #[inline(always)]
    fn inverse_ntt(self, f: &mut Coefficients, scale: &InverseScale) {
        ntt::inverse_ntt(self, f, scale);
    }
}
