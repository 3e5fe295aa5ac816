//! The portable backend: FIPS 203, section 4, in plain Rust. The traits state the bounds.

mod encode;
mod hasher;
mod multiply;
mod ntt;
mod sample;
mod workspace;

pub use self::encode::{compress, decompress, encode};
pub(super) use self::encode::{decode, difference, is_reduced};
pub(super) use self::hasher::hash_public;
pub(super) use self::multiply::{inner_product, prepare_multiplicand};
pub(super) use self::ntt::{inverse_ntt, ntt};
pub use self::sample::{accept_candidates, add_noise};
pub(super) use self::workspace::with_workspace;
use super::{Kernels, N, Ntt};

/// The backend that overrides no kernel.
pub struct Portable;

impl Kernels for Portable {
    fn name(&self) -> &'static str {
        "portable"
    }
}

impl Ntt for Portable {}

/// f ← f + g, in R_q or T_q alike. Nothing is reduced, so the bounds add up.
pub(super) fn add(f: &mut [i16; N], g: &[i16; N]) {
    f.iter_mut().zip(g).for_each(|(f, &g)| *f = f.wrapping_add(g));
}

/// f ← f − g, likewise.
pub(super) fn subtract(f: &mut [i16; N], g: &[i16; N]) {
    f.iter_mut().zip(g).for_each(|(f, &g)| *f = f.wrapping_sub(g));
}
