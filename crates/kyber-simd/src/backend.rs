//! What `kyber-batch` builds on. **Unstable: any release may change this module.**
//!
//! It has all of [`kyber_core::backend`], the lane traits, and the kernels of [`wide`].

pub use kyber_core::backend::*;

pub use crate::lanes::{Factors, Lanes, MAX_WIDTH, Vector};

/// Kernels in which each lane is an operation of its own.
pub mod wide {
    pub use crate::arch::with_wide;
    pub use crate::bounds::{INVERSE_BOUND, NTT_BOUND, PRODUCT_BOUND};
    pub use crate::keccak::{Block, Padding, Permute, SHAKE128, State};
    pub use crate::wide::*;
}
