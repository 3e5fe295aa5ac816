//! Layers of the NTT between whole vectors, shared by the single and the batched transforms.

use kyber_core::backend::field::ZETAS;

use crate::lanes::{Factors, Lanes};

/// Lines 8 to 10 of Algorithm 9. The bound B becomes B + q · (1/2 + B/2¹⁶).
#[inline(always)]
pub fn forward<L: Lanes>(
    lanes: L,
    (a, b): (L::Vector, L::Vector),
    zeta: Factors<L::Vector>,
) -> (L::Vector, L::Vector) {
    let t = lanes.multiply(b, zeta);
    (a + t, a - t)
}

/// Lines 8 to 10 of Algorithm 10. The bound of the first doubles; the second has |c| < q.
#[inline(always)]
pub fn inverse<L: Lanes>(
    lanes: L,
    (a, b): (L::Vector, L::Vector),
    zeta: Factors<L::Vector>,
) -> (L::Vector, L::Vector) {
    (a + b, lanes.multiply(b - a, zeta))
}

/// One layer of [`forward`] butterflies on vectors `distance` apart, in groups that share `zeta(group)`.
#[inline(always)]
pub fn forward_layer<L: Lanes, const COUNT: usize>(
    lanes: L,
    v: &mut [L::Vector; COUNT],
    distance: usize,
    zeta: impl Fn(usize) -> Factors<L::Vector>,
) {
    for butterfly in 0..COUNT >> 1 {
        let (group, i) = locate(butterfly, distance);
        (v[i], v[i + distance]) = forward(lanes, (v[i], v[i + distance]), zeta(group));
    }
}

/// One layer of [`inverse`] butterflies, likewise.
#[inline(always)]
pub fn inverse_layer<L: Lanes, const COUNT: usize>(
    lanes: L,
    v: &mut [L::Vector; COUNT],
    distance: usize,
    zeta: impl Fn(usize) -> Factors<L::Vector>,
) {
    for butterfly in 0..COUNT >> 1 {
        let (group, i) = locate(butterfly, distance);
        (v[i], v[i + distance]) = inverse(lanes, (v[i], v[i + distance]), zeta(group));
    }
}

/// Gives each group of a layer the entry `index(group)` of [`ZETAS`], in every lane.
#[inline(always)]
pub fn splat_zetas<L: Lanes>(
    lanes: L,
    index: impl Fn(usize) -> usize,
) -> impl Fn(usize) -> Factors<L::Vector> {
    #[inline(always)]
    move |group| lanes.splat_factor(ZETAS[index(group)])
}

/// The group of a butterfly, and the index of its first vector. `distance` is a power of two.
#[inline(always)]
const fn locate(butterfly: usize, distance: usize) -> (usize, usize) {
    let group = butterfly >> distance.trailing_zeros();
    (group, butterfly + group * distance)
}
