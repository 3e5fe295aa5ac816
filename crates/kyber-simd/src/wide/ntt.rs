//! The NTT and its inverse, in place, a few layers to a pass over the polynomial.
//!
//! Layers are numbered as Algorithm 9 takes them: layer l has len = 128 / 2^l.

use kyber_simd::backend::field::ZETAS;
use kyber_simd::backend::wide::{PRODUCT_BOUND, Wide, WidePoly};
use kyber_simd::backend::{Factors, N, forward_layer, inverse_layer, unroll};

use super::bounds::{Reductions, plan};
use super::kernel;

/// |c| ≤ this after [`inverse_ntt`], which leaves room to add scaled noise and a message.
pub const INVERSE_BOUND: i16 = 24_000;

/// NTT (FIPS 203, Algorithm 9). Input: |c| < q. Output: |c| < 6q.
#[inline(never)]
pub fn ntt<L: Wide>(lanes: L, f: &mut WidePoly<L>) {
    if L::MERGES_FOUR_LAYERS {
        kernel!(lanes, forward_pass::<L, 0, 4>(lanes, f));
        kernel!(lanes, forward_pass::<L, 4, 3>(lanes, f));
    } else {
        kernel!(lanes, forward_pass::<L, 0, 2>(lanes, f)); // |c| < 2.2q
        last_five_layers(lanes, f);
    }
}

/// Input: |c| < 2.2q. Output: |c| < 6q.
#[inline(never)]
pub(super) fn last_five_layers<L: Wide>(lanes: L, f: &mut WidePoly<L>) {
    kernel!(lanes, {
        forward_pass::<L, 2, 2>(lanes, f); // |c| < 3.5q
        forward_pass::<L, 4, 3>(lanes, f); // |c| < 5.7q
    });
}

/// 128 times NTT⁻¹ (FIPS 203, Algorithm 10): the product before it has divided already.
///
/// Input: |c| < [`PRODUCT_BOUND`]. Output: |c| ≤ [`INVERSE_BOUND`].
#[inline(never)]
pub fn inverse_ntt<L: Wide>(lanes: L, f: &mut WidePoly<L>) {
    const INPUT: i32 = PRODUCT_BOUND as i32;
    const OUTPUT: i32 = INVERSE_BOUND as i32;
    // What a pass may hand to the next: sums of two products pass, and longer sums are reduced.
    const BETWEEN: i32 = 5000;
    kernel!(
        lanes,
        if L::MERGES_FOUR_LAYERS {
            const FIRST: Reductions = plan(3, INPUT, BETWEEN);
            inverse_pass::<L, 4, 3>(lanes, f, &FIRST);
            inverse_pass::<L, 0, 4>(lanes, f, &const { plan(4, FIRST.bound, OUTPUT) });
        } else {
            const FIRST: Reductions = plan(2, INPUT, BETWEEN);
            const SECOND: Reductions = plan(2, FIRST.bound, BETWEEN);
            inverse_pass::<L, 5, 2>(lanes, f, &FIRST);
            inverse_pass::<L, 3, 2>(lanes, f, &SECOND);
            inverse_pass::<L, 0, 3>(lanes, f, &const { plan(3, SECOND.bound, OUTPUT) });
        }
    );
}

/// Layers `FIRST` to `FIRST + LAYERS − 1`.
#[inline(always)]
fn forward_pass<L: Wide, const FIRST: usize, const LAYERS: usize>(lanes: L, f: &mut WidePoly<L>) {
    for_each_set::<L, FIRST, LAYERS>(
        lanes,
        f,
        #[inline(always)]
        |block, v| {
            unroll(
                LAYERS,
                #[inline(always)]
                |layer| {
                    let first_zeta = ((1 << FIRST) + block) << layer;
                    let distance = 1 << (LAYERS - 1 - layer);
                    forward_layer(
                        lanes,
                        v,
                        distance,
                        #[inline(always)]
                        |group| zeta(lanes, first_zeta + group),
                    );
                },
            );
        },
    );
}

/// The same layers undone, last first.
#[inline(always)]
fn inverse_pass<L: Wide, const FIRST: usize, const LAYERS: usize>(
    lanes: L,
    f: &mut WidePoly<L>,
    reductions: &Reductions,
) {
    for_each_set::<L, FIRST, LAYERS>(
        lanes,
        f,
        #[inline(always)]
        |block, v| {
            unroll(
                LAYERS,
                #[inline(always)]
                |step| {
                    reduce(lanes, v, reductions.before_layer[step]);
                    let last_zeta = (((2 << FIRST) - block) << (LAYERS - 1 - step)) - 1;
                    inverse_layer(
                        lanes,
                        v,
                        1 << step,
                        #[inline(always)]
                        |group| zeta(lanes, last_zeta - group),
                    );
                },
            );
            reduce(lanes, v, reductions.at_end);
        },
    );
}

/// Calls `layers` on each set of 2^`LAYERS` vectors that those layers mix, with the number of its block.
#[inline(always)]
fn for_each_set<L: Wide, const FIRST: usize, const LAYERS: usize>(
    lanes: L,
    f: &mut WidePoly<L>,
    layers: impl Fn(usize, &mut [L::Vector]),
) {
    let stride = N >> (FIRST + LAYERS);
    for block in 0..1 << FIRST {
        for offset in 0..stride {
            let start = block * (N >> FIRST) + offset;
            let v = &mut [lanes.splat(0); 16][..1 << LAYERS];
            unroll(
                v.len(),
                #[inline(always)]
                |i| v[i] = f.c[start + i * stride],
            );
            layers(block, v);
            unroll(
                v.len(),
                #[inline(always)]
                |i| f.c[start + i * stride] = v[i],
            );
        }
    }
}

#[inline(always)]
fn reduce<L: Wide>(lanes: L, v: &mut [L::Vector], set: u32) {
    unroll(
        v.len(),
        #[inline(always)]
        |i| {
            if set >> i & 1 == 1 {
                v[i] = lanes.reduce(v[i]);
            }
        },
    );
}

/// Entry `i` of [`ZETAS`]. Each half is stored twice, since spreading 32 bits is a plain load.
#[inline(always)]
fn zeta<L: Wide>(lanes: L, i: usize) -> Factors<L::Vector> {
    const PAIRS: &[[[i16; 2]; 2]; 128] = &{
        let mut pairs = [[[0; 2]; 2]; 128];
        let mut i = 0;
        while i < 128 {
            pairs[i] = [[ZETAS[i].value; 2], [ZETAS[i].quotient; 2]];
            i += 1;
        }
        pairs
    };
    Factors { value: lanes.splat_pair(&PAIRS[i][0]), quotient: lanes.splat_pair(&PAIRS[i][1]) }
}
