//! The kernels of a batch, in which each lane of a vector belongs to an operation of its own.
//!
//! Bytes are *transposed words*: vector i holds bytes 2i and 2i + 1 of every operation. Polynomials are
//! [`WidePoly`]s. The kernels are written once, over what a backend supplies in [`Wide`].

mod matrix;
mod poly;
mod prefetch;
mod product;
mod sponge;
mod transpose;

use kyber_core::Backend;

pub use self::matrix::{Candidates, MatrixSampler};
pub use self::poly::{PairedPoly, WidePoly};
pub use self::prefetch::{Upcoming, prefetch};
pub use self::product::{PRODUCT_BOUND, multiply_each, multiply_shared, share_entry};
pub use self::sponge::{Spare, Sponge, WideState, WideWord};
pub use self::transpose::{transpose_in, transpose_out};
use crate::keccak::PermuteOne;
use crate::lanes::Lanes;

/// An instruction set that runs batches.
///
/// A 64-bit word of all [`WIDTH`](Lanes::WIDTH) Keccak states is four vectors. In the *plain* layout,
/// block j of vector r has that word of states 8j + 2r and 8j + 2r + 1. A backend may permute in another
/// layout, provided that XOR works on it.
pub trait Wide: Lanes + PermuteOne {
    /// Whether 16 vectors and their twiddles fit the registers, for the NTT's 4 + 3 layer merging.
    const MERGES_FOUR_LAYERS: bool;

    /// From how many operations a group is faster than a loop.
    const BREAK_EVEN: BreakEven;

    /// `pair` in every pair of lanes.
    fn splat_pair(self, pair: &[i16; 2]) -> Self::Vector;

    /// Within each block, interleaves lanes: a₀…a₇, b₀…b₇ → a₀b₀…a₃b₃, a₄b₄…a₇b₇.
    fn zip_lanes(self, a: Self::Vector, b: Self::Vector) -> (Self::Vector, Self::Vector);

    /// Within each block, interleaves 64-bit halves: a₀a₁, b₀b₁ → a₀b₀, a₁b₁.
    fn zip_halves(self, a: Self::Vector, b: Self::Vector) -> (Self::Vector, Self::Vector);

    /// Pairs up the even lanes and the odd: a₀a₁…, b₀b₁… → a₀b₀a₂b₂…, a₁b₁a₃b₃….
    fn pair_lanes(self, a: Self::Vector, b: Self::Vector) -> (Self::Vector, Self::Vector);

    /// From the plain layout to that of [`permute_wide`](Self::permute_wide).
    #[inline(always)]
    fn slice(self, word: WideWord<Self>) -> WideWord<Self> {
        word
    }

    /// The inverse of [`slice`](Self::slice).
    #[inline(always)]
    fn unslice(self, word: WideWord<Self>) -> WideWord<Self> {
        word
    }

    /// Keccak-f\[1600\] on every state. It is a kernel of its own, and is not inlined.
    fn permute_wide(self, state: &mut WideState<Self>, spare: &mut Spare<Self>);

    /// Zeroes the registers in which secrets would otherwise outlast the batch.
    #[inline(always)]
    fn wipe_registers(self) {}

    /// Appends to each state's `candidates` those of its SHAKE128 block that are below q.
    /// `block` is in the plain layout.
    #[inline(always)]
    fn accept_wide(self, block: &[WideWord<Self>; 21], candidates: &mut [Candidates]) {
        matrix::accept_by_lookup(self, block, candidates);
    }
}

/// The fewest operations for which one group beats the single-operation code, for every algorithm.
/// A number above the width means never.
#[derive(Clone, Copy, Debug)]
pub struct BreakEven {
    /// In key generation.
    pub generate: usize,
    /// In encapsulation to distinct keys.
    pub encapsulate: usize,
    /// In decapsulation with distinct keys.
    pub decapsulate: usize,
    /// In encapsulation to one prepared key.
    pub encapsulate_prepared: usize,
    /// In decapsulation with one prepared key.
    pub decapsulate_prepared: usize,
}

/// Something to do with the [`Wide`] token of a backend, whose type is known only at run time.
pub trait WithWide {
    /// The result.
    type Output;

    /// Does it.
    fn call<L: Wide>(self, lanes: L) -> Self::Output;
}

/// Calls `action` with the token of `backend`, unless that has no wide kernels.
#[allow(unused_variables, reason = "some targets have no wide backend")]
pub fn with_wide<A: WithWide>(backend: Backend, action: A) -> Option<A::Output> {
    match backend.name() {
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        "avx512" => Some(action.call(crate::avx512::Avx512::detect()?)),
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        "avx2" => Some(action.call(crate::avx2::Avx2::detect()?)),
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        "neon-sha3" => Some(action.call(crate::neon::Neon::detect_sha3()?)),
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        "neon" => Some(action.call(crate::neon::Neon::PLAIN)),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        "simd128" => Some(action.call(crate::wasm::Simd128)),
        _ => None,
    }
}
