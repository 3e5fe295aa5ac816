//! One polynomial of every operation.

use kyber_core::backend::N;

use super::Wide;
use crate::lanes::kernel;

/// Vector i is coefficient i.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct WidePoly<L: Wide> {
    /// The coefficients.
    pub c: [L::Vector; N],
    /// Keeps the polynomials of a slice from falling into the same cache sets.
    padding: [L::Vector; 4],
}

impl<L: Wide> WidePoly<L> {
    /// The zero polynomials.
    pub fn zero(lanes: L) -> Self {
        let zero = kernel!(lanes, lanes.splat(0));
        Self { c: [zero; N], padding: [zero; 4] }
    }
}

/// An entry of a key's matrix, as dot products want it: vectors 2i and 2i + 1 are
/// [`pair_lanes`](Wide::pair_lanes) of coefficients 2i and 2i + 1. It has 0 ≤ c < 2¹².
#[derive(Clone, Copy)]
pub struct PairedPoly<L: Wide>(pub WidePoly<L>);
