//! The NTT of one polynomial, in three loops: two layers, two more, and the three within pairs of vectors.
//!
//! `single/ntt.rs` unrolls all of it, which here is 6 KiB more to download and slower in V8.

use core::array;

use kyber_core::backend::field::{Q, ZETAS};
use kyber_core::backend::{Noise, is_within};

use super::lanes::I16x8;
use super::{Simd128, sample};
use crate::butterflies::{first_layers_of_small, forward_layer, inverse_layer};
use crate::lanes::{FactorTable, Factors, Lanes, Vector};
use crate::single::ntt::Direction::{Forward, Inverse};
use crate::single::ntt::{InverseScale, lane_zetas};
use crate::single::vectors::{Coefficients, Room};

/// Input: |c| < q. Output: |c| < 6q.
#[inline(never)]
pub fn ntt(f: &mut Coefficients) {
    debug_assert!(is_within(f, Q));
    for i in 0..8 {
        let mut v = load(f, i, 8);
        forward_two(&mut v, 1);
        store(v, f, i, 8);
    }
    last_five_layers(f);
}

/// The NTT of the polynomial of `noise`. Output: |c| < 6q.
#[inline(never)]
pub fn noise_ntt<'a>(noise: &Noise, room: &'a mut Room) -> &'a mut Coefficients {
    let f = sample::sample_noise(noise, room);
    for i in 0..8 {
        let v: [_; 4] = load(f, i, 8);
        store(first_layers_of_small(|j, factor| v[j] * Simd128.splat(factor)), f, i, 8);
    }
    last_five_layers(f);
    f
}

/// Input: |c| < 2.2q.
#[inline(never)]
fn last_five_layers(f: &mut Coefficients) {
    for (group, f) in f.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        for i in 0..2 {
            let mut v = load(f, i, 2);
            forward_two(&mut v, 4 + group);
            store(v, f, i, 2);
        }
    }
    for (pair, f) in f.as_chunks_mut::<16>().0.iter_mut().enumerate() {
        let mut v: [_; 2] = load(f, 0, 1);
        for zetas in &FORWARD_ZETAS {
            forward_layer(Simd128, &mut v, 1, |_| zetas.load(Simd128, pair));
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
pub fn inverse_ntt(f: &mut Coefficients, scale: &InverseScale) {
    debug_assert!(is_within(f, Q));
    for pair in 0..16 {
        let mut v: [_; 2] = load(f, 2 * pair, 1);
        for zetas in &INVERSE_ZETAS {
            v = v[0].unzip_pairs(v[1]).into();
            inverse_layer(Simd128, &mut v, 1, |_| zetas.load(Simd128, pair));
        }
        store([Simd128.reduce(v[0]), v[1]], f, 2 * pair, 1); // |c| < q
    }
    for (group, f) in f.as_chunks_mut::<64>().0.iter_mut().enumerate() {
        for i in 0..2 {
            let mut v: [_; 4] = load(f, i, 2);
            inverse_layer(Simd128, &mut v, 1, |half| zeta(15 - 2 * group - half));
            inverse_layer(Simd128, &mut v, 2, |_| zeta(7 - group));
            v[0] = Simd128.reduce(v[0]);
            store(v, f, i, 2); // |c| < 2q
        }
    }
    let scaled_zeta = Simd128.splat_factor(scale.differences);
    let scale = Simd128.splat_factor(scale.sums);
    for i in 0..8 {
        let mut v: [_; 4] = load(f, i, 8);
        inverse_layer(Simd128, &mut v, 1, |half| zeta(3 - half));
        inverse_layer(Simd128, &mut v, 2, |_| scaled_zeta); // |c| < 8q
        (v[0], v[1]) = (Simd128.multiply(v[0], scale), Simd128.multiply(v[1], scale));
        store(v, f, i, 8);
    }
}

/// Two layers of Algorithm 9, the first of which takes ζ number `k`.
#[inline(always)]
fn forward_two(v: &mut [I16x8; 4], k: usize) {
    forward_layer(Simd128, v, 2, |_| zeta(k));
    forward_layer(Simd128, v, 1, |half| zeta(2 * k + half));
}

#[inline(always)]
fn zeta(k: usize) -> Factors<I16x8> {
    Simd128.splat_factor(ZETAS[k])
}

static FORWARD_ZETAS: [FactorTable<128>; 3] =
    [lane_zetas(8, 8, Forward), lane_zetas(8, 4, Forward), lane_zetas(8, 2, Forward)];

static INVERSE_ZETAS: [FactorTable<128>; 3] =
    [lane_zetas(8, 2, Inverse), lane_zetas(8, 4, Inverse), lane_zetas(8, 8, Inverse)];

/// Vectors `first`, `first + stride`, … of `f`.
#[inline(always)]
fn load<const COUNT: usize>(f: &[i16], first: usize, stride: usize) -> [I16x8; COUNT] {
    array::from_fn(|j| Simd128.load(&f[8 * (first + j * stride)..]))
}

#[inline(always)]
fn store<const COUNT: usize>(v: [I16x8; COUNT], f: &mut [i16], first: usize, stride: usize) {
    for (j, vector) in v.into_iter().enumerate() {
        vector.store(&mut f[8 * (first + j * stride)..]);
    }
}
