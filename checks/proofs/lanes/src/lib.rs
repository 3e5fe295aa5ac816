//! Stand-ins for NEON and WebAssembly, whose machine code the interpreter cannot read.
//!
//! Those backends are the generic kernels on eight lanes. A stand-in is the same kernels on eight lanes of SSE. A proof
//! carries over to the real backend if their primitives agree, so the program of this crate checks both against the same
//! definitions.

#![cfg(target_arch = "x86_64")]

mod keccak;
mod sse;

use kyber_simd::backend::portable::Portable;
use kyber_simd::backend::single::{
    CANDIDATES, Coefficients, Cpu, LaneSet, Room, States, looped_ntt, permute,
};
use kyber_simd::backend::{Noise, Plain, PlainKernels, Poly};

use self::keccak::Pair;

/// The token of a stand-in. It needs SSSE3.
#[derive(Clone, Copy)]
pub struct StandIn<const IS_WASM: bool>;

/// Unrolls single operations, and merges four layers in a batch.
pub const NEON: StandIn<false> = StandIn;

/// Keeps their loops, and merges three layers at most.
pub const SIMD128: StandIn<true> = StandIn;

impl Cpu for StandIn<false> {
    type Word = Pair;

    fn name(self) -> &'static str {
        "the stand-in for neon"
    }

    fn permute_group(self, _: &mut States<Pair>, _: LaneSet) {
        panic!("NEON's Keccak is its own, so nothing can stand in for it")
    }

    fn accept_candidates(self, _: &States<Pair>, _: usize, _: &mut [i16; CANDIDATES]) -> usize {
        panic!("rejection sampling is not proved")
    }
}

impl Cpu for StandIn<true> {
    type Word = Pair;

    fn name(self) -> &'static str {
        "the stand-in for simd128"
    }

    #[inline(never)]
    fn permute_group(self, states: &mut States<Pair>, _: LaneSet) {
        permute(&mut states.0);
    }

    fn accept_candidates(self, _: &States<Pair>, _: usize, _: &mut [i16; CANDIDATES]) -> usize {
        panic!("rejection sampling is not proved")
    }

    /// WebAssembly unpacks the noise with shuffles of its own, so only the transform is the same here.
    fn noise_ntt<'a>(self, noise: &Noise, room: &'a mut Room) -> &'a mut Coefficients {
        let f = room.write(Poly::ZERO);
        Portable.add_noise(noise, f);
        looped_ntt::ntt_of_small(self, &mut f.0);
        &mut f.0
    }
}
