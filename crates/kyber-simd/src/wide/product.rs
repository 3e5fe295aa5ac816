//! A matrix times a vector in T_q, for every lane.
//!
//! As in the single product, each coefficient of a pair is a dot product, which is summed over a row and
//! reduced once. A dot product takes two neighbouring lanes, so the even operations and the odd ones get
//! a vector each, and the reduction interleaves them again.
//!
//! All rows are done together, a pair of coefficients at a time. So the vector is read only once, and
//! the products can take its place in the cache.

use kyber_core::backend::field::{Factor, GAMMAS, INVERSE_128, MONTGOMERY_RADIX, Q};
use kyber_core::backend::{N, NttPoly, Wiped};

use super::poly::is_within;
use super::{PairedPoly, Wide, WideNttPoly};
use crate::bounds::{DECODED_BOUND, NTT_BOUND, PRODUCT_BOUND};
use crate::lanes::{Factors, Vector, kernel};
use crate::single::multiply::{Multiplicand, prepare_multiplicand};
use crate::unroll::unroll;

/// A constant by which a product is multiplied at no cost, to save a multiplication later.
#[derive(Clone, Copy)]
pub struct Scale {
    factor: Factor,
    /// The same times 2¹⁶, which Montgomery's reduction of the sums takes out again.
    with_radix: Factor,
}

impl Scale {
    /// The product itself.
    pub const ONE: Self = Self::new(Factor::ONE);

    /// Divides, so it is for compile time only.
    #[inline]
    pub const fn new(factor: Factor) -> Self {
        Self { factor, with_radix: factor.times(MONTGOMERY_RADIX) }
    }

    /// 2^d / 128, for a product that [`inverse_ntt`](super::inverse_ntt) and Compress_d follow. The
    /// transform leaves out its division by 128, and compression wants 2^d times its input.
    #[inline]
    pub fn for_compression(d: usize) -> Self {
        match d {
            1 => const { Self::new(Factor::new(1 << 1).times(INVERSE_128)) },
            10 => const { Self::new(Factor::new(1 << 10).times(INVERSE_128)) },
            11 => const { Self::new(Factor::new(1 << 11).times(INVERSE_128)) },
            _ => unreachable!("no product is compressed to {d} bits"),
        }
    }
}

/// A matrix of k columns over T_q, row by row, times a [`Scale`].
#[derive(Clone, Copy)]
pub enum Matrix<'a, L: Wide> {
    /// Each lane has its own.
    Distinct(&'a [PairedPoly<L>], Scale),
    /// All lanes have the same, whose entries [`share_entry`] has scaled.
    Shared(&'a [Multiplicand]),
}

/// `matrix` ∘ vector (FIPS 203, Algorithm 11), for the vector in the first `k` of `polys`. The products,
/// one for each row, are written over it and after it.
///
/// Input: |c| < [`NTT_BOUND`]. Output: |c| < [`PRODUCT_BOUND`], and |c| < q if the matrices are distinct.
#[inline(never)]
pub fn multiply<L: Wide>(lanes: L, k: usize, matrix: Matrix<'_, L>, polys: &mut [WideNttPoly<L>]) {
    debug_assert!(polys[..k].iter().all(|f_hat| is_within(lanes, &f_hat.c, NTT_BOUND)));
    let (entries, bound) = match matrix {
        Matrix::Distinct(matrix, Scale { with_radix, .. }) => {
            match k {
                2 => kernel!(lanes, each::<L, 2>(lanes, matrix, with_radix, polys)),
                3 => kernel!(lanes, each::<L, 3>(lanes, matrix, with_radix, polys)),
                4 => kernel!(lanes, each::<L, 4>(lanes, matrix, with_radix, polys)),
                _ => unreachable!("no parameter set has k = {k}"),
            }
            (matrix.len(), Q)
        }
        Matrix::Shared(matrix) => {
            match k {
                2 => kernel!(lanes, shared::<L, 2>(lanes, matrix, polys)),
                3 => kernel!(lanes, shared::<L, 3>(lanes, matrix, polys)),
                4 => kernel!(lanes, shared::<L, 4>(lanes, matrix, polys)),
                _ => unreachable!("no parameter set has k = {k}"),
            }
            (matrix.len(), PRODUCT_BOUND)
        }
    };
    let products = || polys.iter().enumerate().take_while(|(row, _)| row * k < entries);
    debug_assert!(products().all(|(_, product)| is_within(lanes, &product.c, bound)));
}

/// Prepares `scale` · `entry` as an entry of the matrix that all lanes share. Input: 0 ≤ c < 2¹².
#[inline(never)]
pub fn share_entry<L: Wide>(lanes: L, entry: &NttPoly, scale: Scale, shared: &mut Multiplicand) {
    debug_assert!(kyber_core::backend::is_within(&entry.0, DECODED_BOUND));
    let mut scaled = Wiped::<NttPoly>::ZERO;
    kernel!(lanes, {
        for (source, target) in
            entry.0.chunks_exact(L::WIDTH).zip(scaled.0.chunks_exact_mut(L::WIDTH))
        {
            lanes.multiply(lanes.load(source), lanes.splat_factor(scale.factor)).store(target);
        }
        prepare_multiplicand(lanes, &scaled.0, shared);
    });
}

#[inline(always)]
fn each<L: Wide, const K: usize>(
    lanes: L,
    matrix: &[PairedPoly<L>],
    scale: Factor,
    polys: &mut [WideNttPoly<L>],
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
fn shared<L: Wide, const K: usize>(
    lanes: L,
    matrix: &[Multiplicand],
    polys: &mut [WideNttPoly<L>],
) {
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
                            let a = lanes.splat_pair(&row[j][c].0.as_chunks().0[pair]);
                            (a, a)
                        },
                        &b,
                    );
                },
            );
        }
    }
}

/// Σ a(j) · b\[j\] · 2⁻¹⁶. Each term is two vectors: one for the even operations, and one for the odd.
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
