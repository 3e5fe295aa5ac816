//! Little-endian AArch64, with and without the SHA3 instructions.

mod keccak;
mod lanes;
mod sha3;
#[cfg(feature = "unstable-backend")]
mod wide;

use kyber_core::Backend;
use kyber_core::backend::{from_kernels, wipe_stack};

use self::sha3::Sha3;
use crate::keccak::State;
use crate::single::sample::{self, CANDIDATES};
use crate::single::{Cpu, Vectorized};

/// NEON, which the target guarantees. The two backends differ only in Keccak, and share all other code.
#[derive(Clone, Copy)]
pub struct Neon {
    sha3: Option<Sha3>,
}

impl Neon {
    /// Without the SHA3 instructions.
    pub const PLAIN: Self = Self { sha3: None };

    /// With the SHA3 instructions. Asks the system, once.
    #[inline]
    pub fn detect_sha3() -> Option<Self> {
        Sha3::detect().map(|sha3| Self { sha3: Some(sha3) })
    }

    /// The backend `neon` or `neon-sha3`.
    #[inline]
    pub fn backend(self) -> Backend {
        from_kernels(match self.sha3 {
            Some(_) => &Vectorized::<_, 2>(Self { sha3: Some(Sha3(())) }),
            None => &Vectorized::<_, 2>(Self::PLAIN),
        })
    }
}

impl Cpu<2> for Neon {
    fn name(self) -> &'static str {
        if self.sha3.is_some() { "neon-sha3" } else { "neon" }
    }

    fn wipe_stack(self) {
        wipe_stack::<2>();
    }

    #[inline(never)]
    fn accept_candidates(self, xof: &State, accepted: &mut [i16; CANDIDATES]) -> usize {
        sample::accept_candidates(self, xof, accepted)
    }
}
