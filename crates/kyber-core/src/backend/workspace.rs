//! The memory of one operation. The backend owns it, and knows best how to clear it.

use super::{Hasher, Multiplicand, Noise, NttPoly, Poly};

/// Whether an operation samples the matrix and decodes its key, and so needs room for that.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MatrixUse {
    /// The operation calls [`Hasher::start_matrix`].
    Sampled,
    /// It has a prepared key, or no use for the matrix.
    NotSampled,
}

/// What a backend lends to an operation of rank k.
pub struct Workspace<'a> {
    /// Does all of its hashing.
    pub hasher: &'a mut dyn Hasher,
    /// 2k + 1 outputs of the PRF.
    pub noise: &'a mut [Noise],
    /// The k entries of the vector by which every row is multiplied: ŝ, ŷ or the transformed u.
    pub multiplicands: &'a mut [Multiplicand],
    /// With [`MatrixUse::Sampled`], room for the k entries of ŝ or t̂ once they are decoded.
    pub decoded: &'a mut [NttPoly],
    /// Polynomials on their way from one kernel to the next.
    pub polys: &'a mut [Poly; 2],
    /// Likewise, in the NTT domain.
    pub ntt_poly: &'a mut NttPoly,
}
