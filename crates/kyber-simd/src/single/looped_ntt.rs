//! The NTT of one polynomial, in three loops: two layers, two more, and the three within pairs of vectors.
//!
//! It is for the eight lanes of WebAssembly. `ntt.rs` unrolls all of it, which there is 6 KiB more to download
//! and slower in V8.

use core::array;

use kyber_core::backend::field::{Q, ZETAS};
use kyber_core::backend::is_within;

use super::ntt::Direction::{Forward, Inverse};
use super::ntt::{InverseScale, lane_zetas};
use super::vectors::Coefficients;
use crate::butterflies::{forward_layer, inverse_layer};
use crate::lanes::{FactorTable, Factors, Lanes, Vector};

/// Input: |c| < q. Output: |c| < 6q.
#[inline(never)]
pub fn ntt<L: Lanes>(lanes: L, f: &mut Coefficients) {
    debug_assert!(is_within(f, Q));
    for i in 0..8 {
        let mut v = load(lanes, f, i, 8);
        forward_two(lanes, &mut v, 1);
        store(v, f, i, 8);
    }
    last_five_layers(lanes, f);
}

/// The NTT of noise. Input: |c| ≤ 3. Output: |c| < 6q.
#[cfg(any(target_family = "wasm", feature = "unstable-backend"))]
#[inline(always)]
pub fn ntt_of_small<L: Lanes>(lanes: L, f: &mut Coefficients) {
    use crate::butterflies::first_layers_of_small;

    for i in 0..8 {
        let v: [_; 4] = load(lanes, f, i, 8);
        store(first_layers_of_small(|j, factor| v[j] * lanes.splat(factor)), f, i, 8);
    }
    last_five_layers(lanes, f);
}

/// Input: |c| < 2.2q.
#[inline(never)]
fn last_five_layers<L: Lanes>(lanes: L, f: &mut Coefficients) {
    for (group, f) in f.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        for i in 0..2 {
            let mut v = load(lanes, f, i, 2);
            forward_two(lanes, &mut v, 4 + group);
            store(v, f, i, 2);
        }
    }
    for (pair, f) in f.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let mut v: [_; 2] = load(lanes, f, 0, 1);
        for zetas in &FORWARD_ZETAS {
            forward_layer(lanes, &mut v, 1, |_| zetas.load(lanes, pair));
            v = v[0].zip_pairs(v[1]).into();
        }
        store(v, f, 0, 1); // |c| < 5.6q
    }
    debug_assert!(is_within(f, 6 * Q));
}

/// Input: |c| < q. Output: |c| < q.
///
/// Only sums grow, and 16 bits hold 9.8q, so the first two loops each reduce their largest.
#[inline(never)]
pub fn inverse_ntt<L: Lanes>(lanes: L, f: &mut Coefficients, scale: &InverseScale) {
    debug_assert!(is_within(f, Q));
    for pair in 0..16 {
        let mut v: [_; 2] = load(lanes, f, 2 * pair, 1);
        for zetas in &INVERSE_ZETAS {
            v = v[0].unzip_pairs(v[1]).into();
            inverse_layer(lanes, &mut v, 1, |_| zetas.load(lanes, pair));
        }
        store([lanes.reduce(v[0]), v[1]], f, 2 * pair, 1); // |c| < q
    }
    for (group, f) in f.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        for i in 0..2 {
            let mut v: [_; 4] = load(lanes, f, i, 2);
            inverse_layer(lanes, &mut v, 1, |half| zeta(lanes, 15 - 2 * group - half));
            inverse_layer(lanes, &mut v, 2, |_| zeta(lanes, 7 - group));
            v[0] = lanes.reduce(v[0]);
            store(v, f, i, 2); // |c| < 2q
        }
    }
    let scaled_zeta = lanes.splat_factor(scale.differences);
    let scale = lanes.splat_factor(scale.sums);
    for i in 0..8 {
        let mut v: [_; 4] = load(lanes, f, i, 8);
        inverse_layer(lanes, &mut v, 1, |half| zeta(lanes, 3 - half));
        inverse_layer(lanes, &mut v, 2, |_| scaled_zeta); // |c| < 8q
        (v[0], v[1]) = (lanes.multiply(v[0], scale), lanes.multiply(v[1], scale));
        store(v, f, i, 8);
    }
}

/// Two layers of Algorithm 9, the first of which takes ζ number `k`.
#[inline(always)]
fn forward_two<L: Lanes>(lanes: L, v: &mut [L::Vector; 4], k: usize) {
    forward_layer(lanes, v, 2, |_| zeta(lanes, k));
    forward_layer(lanes, v, 1, |half| zeta(lanes, 2 * k + half));
}

#[inline(always)]
fn zeta<L: Lanes>(lanes: L, k: usize) -> Factors<L::Vector> {
    lanes.splat_factor(ZETAS[k])
}

static FORWARD_ZETAS: [FactorTable<128>; 3] =
    [lane_zetas(8, 8, Forward), lane_zetas(8, 4, Forward), lane_zetas(8, 2, Forward)];

static INVERSE_ZETAS: [FactorTable<128>; 3] =
    [lane_zetas(8, 2, Inverse), lane_zetas(8, 4, Inverse), lane_zetas(8, 8, Inverse)];

/// Vectors `first`, `first + stride`, … of `f`.
#[inline(always)]
fn load<L: Lanes, const COUNT: usize>(
    lanes: L,
    f: &[i16],
    first: usize,
    stride: usize,
) -> [L::Vector; COUNT] {
    // Every backend names these transforms, but only one that keeps its loops calls them.
    const { assert!(L::WIDTH == 8 || !L::KEEPS_LOOPS) };
    array::from_fn(|j| lanes.load(&f[8 * (first + j * stride)..]))
}

#[inline(always)]
fn store<V: Vector, const COUNT: usize>(v: [V; COUNT], f: &mut [i16], first: usize, stride: usize) {
    for (j, vector) in v.into_iter().enumerate() {
        vector.store(&mut f[8 * (first + j * stride)..]);
    }
}
