//! A matrix times a vector in T_q, for every lane.
//!
//! As in the single product, both coefficients of a pair are dot products, summed over a row and reduced
//! once. Pairing the even lanes apart from the odd makes that reduction put the lanes back in order.
//! All rows are done together, a pair at a time, so that the vector is read and paired only once, and
//! the products can take its place in the cache.

use kyber_core::backend::field::{Factor, GAMMAS};
use kyber_core::backend::{Multiplicand, N, NttPoly, Wiped};

use super::{PairedPoly, Wide, WidePoly};
use crate::lanes::{Factors, Vector, kernel};
use crate::single::multiply::prepare_multiplicand;
use crate::unroll::unroll;

/// |c| < this in every product.
///
/// With a shared key, eight products of 0.53q and 6q reduce to 4292 + q/2. With distinct keys the vector
/// is reduced first, and |c| < q.
pub const PRODUCT_BOUND: i16 = 6000;

/// Replaces the vector in the first `k` of `polys` by 2⁻¹⁶ · `scale` · `matrix` ∘ vector, one product for
/// each row. Each lane has its own matrix.
///
/// Input: |c| < 6q. Output: |c| < q.
#[inline(never)]
pub fn multiply_each<L: Wide>(
    lanes: L,
    k: usize,
    matrix: &[PairedPoly<L>],
    scale: Factor,
    polys: &mut [WidePoly<L>],
) {
    match k {
        2 => kernel!(lanes, each::<L, 2>(lanes, matrix, scale, polys)),
        3 => kernel!(lanes, each::<L, 3>(lanes, matrix, scale, polys)),
        4 => kernel!(lanes, each::<L, 4>(lanes, matrix, scale, polys)),
        _ => unreachable!("no parameter set has k = {k}"),
    }
}

/// Prepares `scale` · `entry` as an entry of the matrix that all lanes share. Input: 0 ≤ c < 2¹².
#[inline(never)]
pub fn share_entry<L: Wide>(lanes: L, entry: &NttPoly, scale: Factor, shared: &mut Multiplicand) {
    let mut scaled = Wiped::<NttPoly>::ZERO;
    kernel!(lanes, {
        for (source, target) in
            entry.0.chunks_exact(L::WIDTH).zip(scaled.0.chunks_exact_mut(L::WIDTH))
        {
            lanes.multiply(lanes.load(source), lanes.splat_factor(scale)).store(target); // |c| < 0.57q
        }
        prepare_multiplicand(lanes, &scaled, shared); // |c| < 0.53q
    });
}

/// Likewise `matrix` ∘ vector, for one matrix of [`share_entry`]'s.
///
/// Input: |c| < 6q. Output: |c| < [`PRODUCT_BOUND`].
#[inline(never)]
pub fn multiply_shared<L: Wide>(
    lanes: L,
    k: usize,
    matrix: &[Multiplicand],
    polys: &mut [WidePoly<L>],
) {
    match k {
        2 => kernel!(lanes, shared::<L, 2>(lanes, matrix, polys)),
        3 => kernel!(lanes, shared::<L, 3>(lanes, matrix, polys)),
        4 => kernel!(lanes, shared::<L, 4>(lanes, matrix, polys)),
        _ => unreachable!("no parameter set has k = {k}"),
    }
}

#[inline(always)]
fn each<L: Wide, const K: usize>(
    lanes: L,
    matrix: &[PairedPoly<L>],
    scale: Factor,
    polys: &mut [WidePoly<L>],
) {
    let zero = lanes.splat(0);
    let scale = lanes.splat_factor(scale);
    for (pair, &gamma) in GAMMAS.iter().enumerate() {
        let gamma: Factors<_> = lanes.splat_factor(gamma);
        let (mut for_c0, mut for_c1) = ([(zero, zero); K], [(zero, zero); K]);
        unroll(
            K,
            #[inline(always)]
            |j| {
                let b0 = lanes.multiply(polys[j].c[2 * pair], scale);
                let b1 = lanes.multiply(polys[j].c[2 * pair + 1], scale);
                for_c0[j] = lanes.pair_lanes(b0, lanes.multiply(b1, gamma));
                for_c1[j] = lanes.pair_lanes(b1, b0);
            },
        );
        for (row, product) in matrix.as_chunks::<K>().0.iter().zip(&mut *polys) {
            let a = |j: usize| (row[j].0.c[2 * pair], row[j].0.c[2 * pair + 1]);
            let c0 = sum_of_dots(lanes, a, &for_c0);
            let c1 = sum_of_dots(lanes, a, &for_c1);
            (product.c[2 * pair], product.c[2 * pair + 1]) = (c0, c1);
        }
    }
}

#[inline(always)]
fn shared<L: Wide, const K: usize>(lanes: L, matrix: &[Multiplicand], polys: &mut [WidePoly<L>]) {
    let zero = lanes.splat(0);
    for pair in 0..N >> 1 {
        let mut b = [(zero, zero); K];
        unroll(
            K,
            #[inline(always)]
            |j| b[j] = lanes.pair_lanes(polys[j].c[2 * pair], polys[j].c[2 * pair + 1]),
        );
        for (row, product) in matrix.as_chunks::<K>().0.iter().zip(&mut *polys) {
            unroll(
                2,
                #[inline(always)]
                |c| {
                    product.c[2 * pair + c] = sum_of_dots(
                        lanes,
                        #[inline(always)]
                        |j| {
                            let a = lanes.splat_pair(&row[j].0[c].as_chunks().0[pair]);
                            (a, a)
                        },
                        &b,
                    );
                },
            );
        }
    }
}

/// Σ a(j) · b\[j\] · 2⁻¹⁶, where each is the pairs of the even lanes and those of the odd.
#[inline(always)]
fn sum_of_dots<L: Wide, const K: usize>(
    lanes: L,
    a: impl Fn(usize) -> (L::Vector, L::Vector),
    b: &[(L::Vector, L::Vector); K],
) -> L::Vector {
    let (mut even, mut odd) = (lanes.dot(a(0).0, b[0].0), lanes.dot(a(0).1, b[0].1));
    unroll(
        K - 1,
        #[inline(always)]
        |j| {
            let (a, b) = (a(j + 1), b[j + 1]);
            (even, odd) = (lanes.add_dot(even, a.0, b.0), lanes.add_dot(odd, a.1, b.1));
        },
    );
    lanes.reduce_sums(even, odd)
}
