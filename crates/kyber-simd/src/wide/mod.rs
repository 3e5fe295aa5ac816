//! The kernels of a batch, in which each lane of a vector belongs to an operation of its own.
//!
//! Bytes are *transposed words*: vector i holds bytes 2i and 2i + 1 of every operation. Each kernel is
//! then the scalar algorithm on vectors, and needs no shuffle. The kernels are written once, over what
//! a backend supplies in [`Wide`]. `poly.rs` has a type for each domain.

mod bits;
mod encode;
mod matrix;
mod noise;
mod ntt;
mod poly;
mod prefetch;
mod product;
mod reductions;
mod sponge;
mod transpose;
mod words;

pub use self::encode::{compress_u, compress_v, decode, decompress, encode, recover_message};
pub use self::matrix::{Candidates, MatrixSampler};
pub use self::noise::noise_ntt;
pub use self::ntt::{inverse_ntt, ntt};
pub use self::poly::{PairedPoly, WideNttPoly, WidePoly};
pub use self::prefetch::{Upcoming, prefetch};
pub use self::product::{Matrix, Scale, multiply, share_entry};
pub use self::sponge::{SecondState, Sponge, WideState, WideWord};
pub use self::transpose::{transpose_in, transpose_out};
pub use self::words::{
    WideSeed, declassify_seed, differing_lanes, select_lanes, splat_seed, wipe_vectors, zero_vector,
};
use crate::single::Cpu;
pub use crate::single::multiply::Multiplicand;

/// An instruction set that runs batches.
///
/// A batch has one Keccak state for each of the [`WIDTH`](crate::lanes::Lanes::WIDTH) lanes, so the same 64-bit word of
/// all the states fills four vectors. In the *plain* layout, the 128-bit block j of vector r holds that
/// word of the states 8j + 2r and 8j + 2r + 1. A backend may permute in another layout, provided that
/// XOR works on it.
pub trait Wide: Cpu {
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
    fn permute_wide(self, state: &mut WideState<Self>, second: &mut SecondState<Self>);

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
