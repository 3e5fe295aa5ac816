//! WebAssembly with 128-bit SIMD.
//!
//! An engine rejects a whole module for one instruction that it lacks, so there is no detection:
//! `-C target-feature=+simd128` selects this backend.

mod keccak;
mod kernels;
mod lanes;
mod noise;
mod ntt;
#[cfg(feature = "unstable-backend")]
mod wide;

use kyber_core::Backend;
use kyber_core::backend::{from_kernels, wipe_stack};

use crate::keccak::State;
use crate::single::Cpu;
use crate::single::sample::{self, CANDIDATES};

/// The instructions of `simd128`, which the target guarantees.
#[derive(Clone, Copy)]
pub struct Simd128;

impl Simd128 {
    /// The backend `simd128`.
    #[inline]
    pub fn backend(self) -> Backend {
        from_kernels(&kernels::Looped)
    }
}

impl Cpu<2> for Simd128 {
    fn name(self) -> &'static str {
        "simd128"
    }

    /// This reaches the stack in linear memory. What the engine spills, no module can reach.
    fn wipe_stack(self) {
        wipe_stack::<2>();
    }

    #[inline(never)]
    fn accept_candidates(self, xof: &State, accepted: &mut [i16; CANDIDATES]) -> usize {
        sample::accept_candidates(self, xof, accepted)
    }
}
