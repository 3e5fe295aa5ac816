//! WebAssembly with 128-bit SIMD.
//!
//! An engine rejects a whole module for one instruction that it lacks, so there is no detection:
//! `-C target-feature=+simd128` selects this backend.

mod keccak;
mod lanes;
mod sample;
#[cfg(feature = "unstable-backend")]
mod wide;

use core::arch::wasm32::u64x2;

use kyber_core::Backend;
use kyber_core::backend::{Noise, from_kernels};

use self::keccak::U64x2;
use self::lanes::I16x8;
use crate::keccak::{LaneSet, States};
use crate::single::sample::{CANDIDATES, accept_candidates, window_start};
use crate::single::vectors::{Coefficients, Room};
use crate::single::{Cpu, Vectorized, looped_ntt};

/// The instructions of `simd128`, which the target guarantees.
#[derive(Clone, Copy)]
pub struct Simd128;

/// The backend `simd128`.
#[inline]
pub fn detect() -> [Option<Backend>; 1] {
    [Some(from_kernels(&Vectorized(Simd128)))]
}

impl Cpu for Simd128 {
    type Word = U64x2;

    fn name(self) -> &'static str {
        "simd128"
    }

    #[inline(always)]
    fn permute_group(self, states: &mut States<U64x2>, _: LaneSet) {
        keccak::permute_words(&mut states.0);
    }

    #[inline(never)]
    fn accept_candidates(
        self,
        xofs: &States<U64x2>,
        lane: usize,
        accepted: &mut [i16; CANDIDATES],
    ) -> usize {
        let word = |i: usize| xofs.word(lane, i);
        accept_candidates(
            self,
            |i| I16x8(u64x2(word(window_start(i)), word(window_start(i) + 1))),
            accepted,
        )
    }

    #[inline(never)]
    fn noise_ntt<'a>(self, noise: &Noise, room: &'a mut Room) -> &'a mut Coefficients {
        let f = sample::sample_noise(noise, room);
        looped_ntt::ntt_of_small(self, f);
        f
    }
}
