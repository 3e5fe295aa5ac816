//! The portable backend: FIPS 203, section 4, in plain Rust. The traits state the bounds.

mod encode;
mod multiply;
mod ntt;
mod sample;

pub(super) use self::encode::{compress, decode, decompress, difference, encode, is_reduced};
pub(super) use self::multiply::{add_product, scale_multiplicand};
pub(super) use self::ntt::{inverse_ntt, ntt};
pub use self::sample::accept_candidates;
pub(super) use self::sample::{accept_block, add_noise};
use super::{Ntt, PlainKernels};

/// The backend that overrides no kernel.
pub struct Portable;

impl PlainKernels for Portable {
    const NAME: &str = "portable";
}

impl Ntt for Portable {}

pub(super) fn permute(state: &mut [u64; 25]) {
    keccak::Keccak::new().with_f1600(|f1600| f1600(state));
}
