//! Layers of the NTT between whole vectors, shared by the single and the batched transforms.

use kyber_core::backend::field::ZETAS;

use crate::lanes::{Factors, Lanes, Vector};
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

/// The first two layers of Algorithm 9 on coefficients i, i + 64, i + 128 and i + 192.
///
/// Noise is so small that plain products do. With ζ₁ζ₂ = ζ₃ and ζ₁ζ₃ = −ζ₂, each output is a sum of the
/// inputs times ±1, ±1600, ±749 and ±40. `times(j, factor)` gives input j times such a factor.
///
/// Input: |c| ≤ 3. Output: |c| ≤ 3 · 2390 < 2.2q.
#[inline(always)]
pub fn first_layers_of_small<V: Vector>(times: impl Fn(usize, i16) -> V) -> [V; 4] {
    let (zeta1, zeta2, zeta3) = const { (ZETAS[1].value, ZETAS[2].value, ZETAS[3].value) };
    let (a, t) = (times(0, 1), times(2, zeta1));
    let (low, high) = (a + t, a - t);
    let (t_low, t_high) = (times(1, zeta2) + times(3, zeta3), times(1, zeta3) + times(3, zeta2));
    [low + t_low, low - t_low, high + t_high, high - t_high]
}

/// The group of a butterfly, and the indices of its two vectors. `distance` is a power of two.
#[inline(always)]
const fn locate(butterfly: usize, distance: usize) -> (usize, usize, usize) {
    let group = butterfly >> distance.trailing_zeros();
    let first = butterfly + group * distance;
    (group, first, first + distance)
}
