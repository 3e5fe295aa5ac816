//! The portable backend: FIPS 203, section 4, in plain Rust. The traits state the bounds.

mod encode;
mod hasher;
mod multiply;
mod ntt;
mod sample;
mod workspace;

pub(super) use self::encode::{compress, decode, decompress, difference, encode, is_reduced};
pub(super) use self::hasher::hash_public;
pub(super) use self::multiply::{inner_product, prepare_multiplicand};
pub(super) use self::ntt::{inverse_ntt, ntt};
pub use self::sample::accept_candidates;
pub(super) use self::sample::add_noise;
pub(super) use self::workspace::with_workspace;
use super::{Kernels, Ntt};

/// The backend that overrides no kernel.
pub struct Portable;

impl Kernels for Portable {
    fn name(&self) -> &'static str {
        "portable"
    }
}

impl Ntt for Portable {}
