//! The values that kernels take and give.

use super::{MatrixOrder, Plain};

/// The number of coefficients in a polynomial.
pub const N: usize = 256;

/// The bytes that a polynomial takes at 12 bits a coefficient.
pub const ENCODED_POLY_LEN: usize = 32 * 12;

/// A polynomial after ByteEncode₁₂.
pub type EncodedPoly = [u8; ENCODED_POLY_LEN];

/// An element of R_q. Coefficients are any representatives modulo q within a stated bound.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct Poly(pub [i16; N]);

/// An element of T_q, the NTT domain, in the standard's order.
#[derive(Clone, Copy)]
#[repr(C, align(64))]
pub struct NttPoly(pub [i16; N]);

/// The vector by which every row is multiplied, with whatever a backend precomputes for that.
///
/// An entry takes one polynomial or two. Only the backend that filled it can read it.
pub type Multiplicands = [NttPoly];

/// The k entries of a row of the matrix, of t̂ or of ŝ.
///
/// A backend gets the last two forms only if its own [`Workspace`](super::Workspace) has no room for the first.
#[derive(Clone, Copy)]
pub enum Row<'a> {
    /// The polynomials, with 0 ≤ c < 2¹².
    Decoded(&'a [NttPoly]),
    /// Their ByteEncode₁₂.
    Encoded(&'a [EncodedPoly]),
    /// Row `i` of a matrix of rank `k`, of which only the seed is held.
    #[allow(missing_docs, reason = "the variant names its fields")]
    Unsampled { rho: &'a [u8; 32], order: MatrixOrder, i: usize, k: usize },
}

impl Row<'_> {
    /// The number of entries.
    #[inline]
    pub fn rank(self) -> usize {
        match self {
            Self::Decoded(entries) => entries.len(),
            Self::Encoded(entries) => entries.len(),
            Self::Unsampled { k, .. } => k,
        }
    }
}

/// The 64η bytes of PRF output that SamplePolyCBD turns into a polynomial.
///
/// Noise waits in this form, which is less to hold and to wipe than the polynomial.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Noise {
    buffer: [u8; 64 * 3],
    /// The parameter η of the distribution: 2 or 3.
    pub eta: usize,
}

impl Noise {
    /// The 64η bytes.
    #[inline]
    pub fn bytes(&self) -> &[u8] {
        &self.buffer[..64 * self.eta]
    }

    /// The 64η bytes, to be filled.
    #[inline]
    pub fn bytes_mut(&mut self) -> &mut [u8] {
        &mut self.buffer[..64 * self.eta]
    }
}

/// Whether |c| < `bound` for every coefficient. It branches, so it is for debug assertions only.
pub fn is_within(coefficients: &[i16], bound: i16) -> bool {
    coefficients.iter().all(|&c| -bound < c && c < bound)
}

impl Plain for Poly {
    const ZERO: Self = Self(Plain::ZERO);
}

impl Plain for NttPoly {
    const ZERO: Self = Self(Plain::ZERO);
}

impl Plain for Noise {
    const ZERO: Self = Self { eta: 0, buffer: Plain::ZERO };
}
