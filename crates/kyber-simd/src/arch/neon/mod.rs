//! Little-endian AArch64, with and without the SHA3 instructions.

mod keccak;
mod lanes;
mod sha3;
#[cfg(feature = "unstable-backend")]
mod wide;

use core::arch::aarch64::*;

use kyber_core::Backend;
use kyber_core::backend::from_kernels;

use self::keccak::U64x2;
use self::lanes::I16x8;
use self::sha3::Sha3;
use crate::keccak::States;
use crate::single::sample::{self, CANDIDATES, window_start};
use crate::single::{Cpu, Vectorized};

/// NEON, which the target guarantees. The two backends differ only in Keccak, and share all other code.
#[derive(Clone, Copy)]
pub struct Neon {
    sha3: Option<Sha3>,
}

/// The backend `neon-sha3`, if the CPU has those instructions, and `neon`. The system is asked once.
#[inline]
pub fn detect() -> [Option<Backend>; 2] {
    let with_sha3 = from_kernels(&Vectorized(Neon { sha3: Some(Sha3(())) }));
    [Sha3::detect().map(|_| with_sha3), Some(from_kernels(&Vectorized(Neon { sha3: None })))]
}

impl Cpu for Neon {
    type Word = U64x2;

    fn name(self) -> &'static str {
        if self.sha3.is_some() { "neon-sha3" } else { "neon" }
    }

    #[inline(always)]
    fn permute_group(self, states: &mut States<U64x2>) {
        match self.sha3 {
            Some(sha3) => sha3.permute_two(states),
            None => keccak::permute_two(states),
        }
    }

    #[inline(never)]
    fn accept_candidates(
        self,
        xofs: &States<U64x2>,
        lane: usize,
        accepted: &mut [i16; CANDIDATES],
    ) -> usize {
        sample::accept_candidates(
            self,
            #[inline(always)]
            |i| {
                let [low, high] = [0, 1].map(|j| xofs.word(lane, window_start(i) + j));
                // SAFETY: the target has NEON.
                I16x8(unsafe { vcombine_s16(vcreate_s16(low), vcreate_s16(high)) })
            },
            accepted,
        )
    }
}
