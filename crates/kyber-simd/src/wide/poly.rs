//! One polynomial of every operation, with a type for each domain. Vector i is coefficient i.

use kyber_core::backend::N;

use super::Wide;
use crate::lanes::{Vector, kernel};

/// Elements of T_q, the NTT domain.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WideNttPoly<L: Wide> {
    /// The coefficients.
    pub c: [L::Vector; N],
    /// Keeps the polynomials of a slice from falling into the same cache sets.
    padding: [L::Vector; 4],
}

impl<L: Wide> WideNttPoly<L> {
    /// The polynomials whose every coefficient is `vector`.
    #[inline(always)]
    pub fn filled(vector: L::Vector) -> Self {
        Self { c: [vector; N], padding: [vector; 4] }
    }
}

/// Elements of R_q. The transforms work in place, so this borrows the memory of a [`WideNttPoly`], which
/// cannot be used meanwhile.
pub struct WidePoly<'a, L: Wide> {
    /// The coefficients.
    pub c: &'a mut [L::Vector; N],
}

/// An entry of each lane's own matrix, in T_q, as dot products want it: vectors 2i and 2i + 1 are
/// [`pair_lanes`](Wide::pair_lanes) of coefficients 2i and 2i + 1. It has 0 ≤ c < 2¹².
#[derive(Clone, Copy)]
pub struct PairedPoly<L: Wide>(pub WideNttPoly<L>);

/// Whether |c| < `bound` in every lane. A caller branches on it, so it is for debug assertions only.
pub(super) fn is_within<L: Wide>(lanes: L, coefficients: &[L::Vector; N], bound: i16) -> bool {
    kernel!(lanes, {
        let (highest, lowest) = (lanes.splat(bound - 1), lanes.splat(1 - bound));
        let mut outside = lanes.splat(0);
        for &c in coefficients {
            outside = outside | c.greater_than(highest) | lowest.greater_than(c);
        }
        outside.mask_bits() == 0
    })
}
