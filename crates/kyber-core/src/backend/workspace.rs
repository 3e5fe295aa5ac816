//! The memory of one operation. The backend owns it, and knows best how to clear it.

use super::{Hasher, Multiplicand, Noise, NttPoly, Poly, portable};

/// Whether an operation samples the matrix, and so needs room for it.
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
    /// Polynomials on their way from one kernel to the next.
    pub polys: &'a mut [Poly; 2],
    /// Likewise, in the NTT domain.
    pub ntt_poly: &'a mut NttPoly,
}

/// Lends the scheme a [`Workspace`]. Overriding this is how a backend brings its own [`Hasher`].
pub trait Lend {
    /// Calls `operation` once, with a workspace of rank `k` ≤ [`MAX_RANK`](super::MAX_RANK).
    ///
    /// Afterwards it wipes the workspace and the stack below, where the kernels that `operation`
    /// called have spilled registers.
    fn with_workspace(
        &self,
        k: usize,
        matrix: MatrixUse,
        operation: &mut dyn FnMut(Workspace<'_>),
    ) {
        let _ = matrix;
        portable::with_workspace(k, operation);
    }
}
