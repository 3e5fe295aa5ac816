//! Little-endian AArch64, with and without the SHA3 instructions.

mod keccak;
mod lanes;
mod sha3;
#[cfg(feature = "unstable-backend")]
mod wide;

use kyber_core::Backend;
use kyber_core::backend::from_kernels;

use self::sha3::Sha3;
use crate::keccak::State;
use crate::single::sample::{self, CANDIDATES};
use crate::single::{Cpu, Vectorized};

/// NEON, which the target guarantees. The two backends differ only in Keccak, and share all other code.
#[derive(Clone, Copy)]
pub struct Neon {
    sha3: Option<Sha3>,
}

/// The backend `neon-sha3`, if the CPU has those instructions, and `neon`. The system is asked once.
#[inline]
pub fn detect() -> [Option<Backend>; 2] {
    let with_sha3 = from_kernels(&Vectorized::<_, 2>(Neon { sha3: Some(Sha3(())) }));
    [
        Sha3::detect().map(|_| with_sha3),
        Some(from_kernels(&Vectorized::<_, 2>(Neon { sha3: None }))),
    ]
}

impl Cpu<2> for Neon {
    fn name(self) -> &'static str {
        if self.sha3.is_some() { "neon-sha3" } else { "neon" }
    }

    #[inline(always)]
    fn permute_all(self, states: [&mut State; 2]) {
        match self.sha3 {
            Some(sha3) => sha3.permute_two(states),
            None => keccak::permute_two(states),
        }
    }

    #[inline(never)]
    fn accept_candidates(self, xof: &State, accepted: &mut [i16; CANDIDATES]) -> usize {
        sample::accept_candidates(self, xof, accepted)
    }
}
