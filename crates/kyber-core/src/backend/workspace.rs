//! The memory of one operation. The backend owns it, and knows best how to clear it.

use super::{Hasher, Multiplicands, Noise, NttPoly};

/// Whether an operation samples the matrix and decodes its key, and so needs room for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixUse {
    /// The operation may call [`Hasher::start_matrix`], and may decode a vector.
    Sampled,
    /// It has a prepared key, or no use for the matrix.
    NotSampled,
}

/// What a backend lends to an operation of rank k. Until they are written, the slices hold any values.
pub struct Workspace<'a> {
    /// Does all of its hashing.
    pub hasher: &'a mut dyn Hasher,
    /// Room for outputs of the PRF: from one to all 2k + 1.
    pub noise: &'a mut [Noise],
    /// The k entries of the vector by which every row is multiplied: ŝ, ŷ or the transformed u.
    pub multiplicands: &'a mut Multiplicands,
    /// With [`MatrixUse::Sampled`], room for the k entries of ŝ or t̂ once they are decoded, or none.
    /// It need not be wiped, since decapsulation overwrites ŝ with the public t̂.
    pub decoded: &'a mut [NttPoly],
}
