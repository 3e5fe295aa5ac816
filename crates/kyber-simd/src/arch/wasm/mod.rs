//! WebAssembly with 128-bit SIMD.
//!
//! An engine rejects a whole module for one instruction that it lacks, so there is no detection:
//! `-C target-feature=+simd128` selects this backend.

mod keccak;
mod lanes;
mod ntt;
mod sample;
#[cfg(feature = "unstable-backend")]
mod wide;

use kyber_core::Backend;
use kyber_core::backend::{Noise, NttPoly, Poly, from_kernels};

use crate::keccak::State;
use crate::single::sample::{CANDIDATES, accept_candidates};
use crate::single::{Cpu, Vectorized};

/// The instructions of `simd128`, which the target guarantees.
#[derive(Clone, Copy)]
pub struct Simd128;

/// The backend `simd128`.
#[inline]
pub fn detect() -> [Option<Backend>; 1] {
    [Some(from_kernels(&Vectorized::<_, 2>(Simd128)))]
}

impl Cpu<2> for Simd128 {
    fn name(self) -> &'static str {
        "simd128"
    }

    #[inline(always)]
    fn permute_all(self, states: [&mut State; 2]) {
        keccak::permute_two(states);
    }

    #[inline(never)]
    fn accept_candidates(self, xof: &State, accepted: &mut [i16; CANDIDATES]) -> usize {
        accept_candidates(self, xof, accepted)
    }

    fn ntt(self, f: &Poly, f_hat: &mut NttPoly) {
        ntt::ntt(f, f_hat);
    }

    fn inverse_ntt(self, f_hat: &NttPoly, f: &mut Poly) {
        ntt::inverse_ntt(f_hat, f);
    }

    fn noise_ntt(self, noise: &Noise, f_hat: &mut NttPoly) {
        ntt::noise_ntt(noise, f_hat);
    }
}
