//! Layers of the NTT between whole vectors, shared by the single and the batched transforms.

use crate::lanes::{Factors, Lanes};
use crate::unroll::unroll;

/// Lines 8 to 10 of Algorithm 9 on vectors `distance` apart, in groups that share `zeta(group)`.
///
/// The bound B becomes B + q · (1/2 + B/2¹⁶).
#[inline(always)]
pub fn forward_layer<L: Lanes>(
    lanes: L,
    v: &mut [L::Vector],
    distance: usize,
    zeta: impl Fn(usize) -> Factors<L::Vector>,
) {
    unroll(
        v.len() >> 1,
        #[inline(always)]
        |butterfly| {
            let (group, a, b) = locate(butterfly, distance);
            let t = lanes.multiply(v[b], zeta(group));
            (v[a], v[b]) = (v[a] + t, v[a] - t);
        },
    );
}

/// Lines 8 to 10 of Algorithm 10, likewise.
///
/// The bound of each butterfly's first vector doubles, and its second has |c| < q.
#[inline(always)]
pub fn inverse_layer<L: Lanes>(
    lanes: L,
    v: &mut [L::Vector],
    distance: usize,
    zeta: impl Fn(usize) -> Factors<L::Vector>,
) {
    unroll(
        v.len() >> 1,
        #[inline(always)]
        |butterfly| {
            let (group, a, b) = locate(butterfly, distance);
            (v[a], v[b]) = (v[a] + v[b], lanes.multiply(v[b] - v[a], zeta(group)));
        },
    );
}

/// The group of a butterfly, and the indices of its two vectors. `distance` is a power of two.
#[inline(always)]
const fn locate(butterfly: usize, distance: usize) -> (usize, usize, usize) {
    let group = butterfly >> distance.trailing_zeros();
    let first = butterfly + group * distance;
    (group, first, first + distance)
}
