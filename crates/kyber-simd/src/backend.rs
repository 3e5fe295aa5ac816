//! What `kyber-batch` and the proofs build on. **Unstable: any release may change this module.**
//!
//! It has all of [`kyber_core::backend`], the lane traits, and the kernels of [`single`] and [`wide`].

pub use kyber_core::backend::*;

pub use crate::lanes::{Factors, Lanes, MAX_WIDTH, Vector};

/// What makes a backend of an instruction set, for one operation at a time.
pub mod single {
    pub use crate::keccak::{Interleaved, LaneSet, States, Word, permute};
    pub use crate::single::ntt::InverseScale;
    pub use crate::single::sample::CANDIDATES;
    pub use crate::single::vectors::{Coefficients, Room};
    pub use crate::single::{Cpu, Vectorized, looped_ntt};
}

/// Kernels in which each lane is an operation of its own.
pub mod wide {
    pub use crate::arch::with_wide;
    pub use crate::bounds::{INVERSE_BOUND, NTT_BOUND, PRODUCT_BOUND};
    pub use crate::keccak::{Block, Padding, Permute, SHAKE128, State};
    pub use crate::wide::*;
}
