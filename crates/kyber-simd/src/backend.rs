//! What `kyber-batch` builds on. **Unstable: any release may change this module.**
//!
//! It has all of [`kyber_core::backend`], the lane traits, and the kernels of [`wide`].

pub use kyber_core::backend::*;

pub use crate::butterflies::{first_layers_of_small, forward_layer, inverse_layer};
pub use crate::lanes::{Factors, Lanes, MAX_WIDTH, Vector};
pub use crate::unroll::unroll;

/// Kernels in which each lane is an operation of its own.
pub mod wide {
    pub use crate::keccak::{Block, Padding, PermuteOne, SHAKE128, State};
    pub use crate::wide::*;
}
