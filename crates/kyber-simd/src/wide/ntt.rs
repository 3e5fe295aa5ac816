//! The NTT and its inverse, in place, a few layers to a pass over the polynomial.
//!
//! Layers are numbered as Algorithm 9 takes them: layer l has len = 128 / 2^l.

use kyber_core::backend::N;
use kyber_core::backend::field::{Q, ZETAS};

use super::poly::is_within;
use super::reductions::{Reductions, plan};
use super::{Wide, WideNttPoly, WidePoly};
use crate::bounds::{INVERSE_BOUND, NTT_BOUND, PRODUCT_BOUND};
use crate::butterflies::{forward_layer, inverse_layer};
use crate::lanes::{Factors, kernel};
use crate::unroll::unroll;

/// NTT (FIPS 203, Algorithm 9). The result is in the [`WideNttPoly`] that `f` borrows from.
///
/// Input: |c| < q. Output: |c| < [`NTT_BOUND`].
#[inline(never)]
pub fn ntt<L: Wide>(lanes: L, WidePoly { c: f }: WidePoly<'_, L>) {
    debug_assert!(is_within(lanes, f, Q));
    if L::MERGES_FOUR_LAYERS {
        kernel!(lanes, forward_pass::<L, 0, 4>(lanes, f));
        kernel!(lanes, forward_pass::<L, 4, 3>(lanes, f));
    } else {
        kernel!(lanes, forward_pass::<L, 0, 2>(lanes, f)); // |c| < 2.2q
        last_five_layers(lanes, f);
    }
    debug_assert!(is_within(lanes, f, NTT_BOUND));
}

/// Input: |c| < 2.2q. Output: |c| < 6q.
#[inline(never)]
pub(super) fn last_five_layers<L: Wide>(lanes: L, f: &mut [L::Vector; N]) {
    kernel!(lanes, {
        forward_pass::<L, 2, 2>(lanes, f); // |c| < 3.5q
        forward_pass::<L, 4, 3>(lanes, f); // |c| < 5.7q
    });
}

/// NTT⁻¹ (FIPS 203, Algorithm 10) without its last line, the division by 128. The product that
/// comes before it has done that, through its [`Scale`](super::Scale).
///
/// Input: |c| < [`PRODUCT_BOUND`]. Output: |c| < [`INVERSE_BOUND`].
#[inline(never)]
pub fn inverse_ntt<L: Wide>(lanes: L, f_hat: &mut WideNttPoly<L>) -> WidePoly<'_, L> {
    let f = &mut f_hat.c;
    debug_assert!(is_within(lanes, f, PRODUCT_BOUND));
    const INPUT: i32 = PRODUCT_BOUND as i32;
    const OUTPUT: i32 = INVERSE_BOUND as i32 - 1;
    // The most that a pass may hand to the next. A sum of two products is below it, and longer sums
    // are reduced.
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
    debug_assert!(is_within(lanes, f, INVERSE_BOUND));
    WidePoly { c: f }
}

/// Layers `FIRST` to `FIRST + LAYERS − 1`.
#[inline(always)]
fn forward_pass<L: Wide, const FIRST: usize, const LAYERS: usize>(
    lanes: L,
    f: &mut [L::Vector; N],
) {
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
    f: &mut [L::Vector; N],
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
    f: &mut [L::Vector; N],
    layers: impl Fn(usize, &mut [L::Vector]),
) {
    let stride = N >> (FIRST + LAYERS);
    for block in 0..1 << FIRST {
        for offset in 0..stride {
            let start = block * (N >> FIRST) + offset;
            // Slicing one array would be a call at `opt-level` z, which would hide the length.
            let v: &mut [L::Vector] = match LAYERS {
                2 => &mut [lanes.splat(0); 4],
                3 => &mut [lanes.splat(0); 8],
                _ => &mut [lanes.splat(0); 16],
            };
            unroll(
                v.len(),
                #[inline(always)]
                |i| v[i] = f[start + i * stride],
            );
            layers(block, v);
            unroll(
                v.len(),
                #[inline(always)]
                |i| f[start + i * stride] = v[i],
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

/// Entry `i` of [`ZETAS`]. The table has each number twice, because a CPU can copy 32 bits to all
/// lanes as it loads them, but needs a shuffle for 16.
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
