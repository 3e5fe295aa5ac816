//! The arithmetic. Each lane of a vector gets other inputs, and the CPU is trusted to treat all lanes alike.

use kyber_simd::backend::field::{Factor, Q_INVERSE};
use kyber_simd::backend::{Lanes, Vector};

use crate::{expect, vector};

const Q: i32 = 3329;

pub fn check<L: Lanes>(lanes: L, step: usize) {
    operators(lanes);
    for constant in 0..Q {
        multiplication(lanes, Factor::new(constant));
    }
    reductions(lanes);
    compression::<L, 1>(lanes);
    compression::<L, 4>(lanes);
    compression::<L, 5>(lanes);
    compression::<L, 10>(lanes);
    compression::<L, 11>(lanes);
    noise::<L, 4>(lanes);
    noise::<L, 6>(lanes);
    for high in (-(1 << 14)..1 << 14).step_by(step).chain([1 << 14]) {
        sums(lanes, high);
    }
}

/// Checks `found` on every 16-bit input for which there is a `wanted`.
#[inline(always)]
fn for_every<L: Lanes>(
    lanes: L,
    primitive: &str,
    found: impl Fn(L::Vector) -> L::Vector,
    wanted: impl Fn(i32) -> Option<i32>,
) {
    let inputs = (-(1 << 15)..1 << 15).step_by(L::WIDTH);
    lanes.run(
        #[inline(always)]
        || {
            for first in inputs {
                let input =
                    |i: usize| Some(first + i as i32).filter(|&a| wanted(a).is_some()).unwrap_or(0);
                let result = found(vector(lanes, |i| input(i) as i16));
                expect::<L>(primitive, result, |i| {
                    wanted(input(i)).expect("0 is always allowed") as i16
                });
            }
        },
    );
}

fn round(numerator: i32, denominator: i32) -> i32 {
    (2 * numerator + denominator).div_euclid(2 * denominator)
}

/// Each is one instruction, and is tried on every first operand with some second ones. A shift takes every count.
fn operators<L: Lanes>(lanes: L) {
    for b in [i16::MIN, -3329, -1, 0, 1, 16, 3329, 0x5555, 20_159, i16::MAX] {
        let (v, b) = (move || lanes.splat(b), i32::from(b));
        for_every(lanes, "+", |a| a + v(), |a| Some(a + b));
        for_every(lanes, "-", |a| a - v(), |a| Some(a - b));
        for_every(lanes, "*", |a| a * v(), |a| Some(a * b));
        for_every(lanes, "&", |a| a & v(), |a| Some(a & b));
        for_every(lanes, "|", |a| a | v(), |a| Some(a | b));
        for_every(lanes, "^", |a| a ^ v(), |a| Some(a ^ b));
        for_every(lanes, "greater_than", |a| a.greater_than(v()), |a| Some(-i32::from(a > b)));
        if b != i16::MIN.into() {
            for_every(
                lanes,
                "mul_rounded",
                |a| a.mul_rounded(v()),
                |a| Some((a * b + (1 << 14)) >> 15),
            );
        }
    }
    for bits in 0..16 {
        for_every(lanes, "<<", |a| a << bits, |a| Some(a << bits));
        for_every(lanes, ">>", |a| a >> bits, |a| Some((a & 0xffff) >> bits));
    }
}

/// Barrett's method, which is congruent to the product whatever the estimate is.
#[inline(always)]
fn barrett(a: i32, Factor { value, quotient }: Factor) -> i32 {
    a * i32::from(value) - ((a * i32::from(quotient) + (1 << 14)) >> 15) * Q
}

fn multiplication<L: Lanes>(lanes: L, factor: Factor) {
    for_every(
        lanes,
        "multiply",
        #[inline(always)]
        |a| lanes.multiply(a, lanes.splat_factor(factor)),
        |a| Some(barrett(a, factor)),
    );
    // The estimate is off by at most 1/2, and by a/2¹⁵ times the error of the stored quotient.
    let error = i32::from(factor.quotient) * Q - (i32::from(factor.value) << 15);
    assert!(2 * error.abs() <= Q, "multiply exceeds q · (1/2 + |a|/2¹⁶)");
}

fn reductions<L: Lanes>(lanes: L) {
    let reduced = |a: i32| {
        Some(barrett(a, Factor::ONE))
            .inspect(|c| assert!(3 * c.abs() < 2 * Q, "reduce exceeds 2q/3"))
    };
    for_every(lanes, "reduce", |a| lanes.reduce(a), reduced);
    for_every(lanes, "lift", |a| lanes.lift(a), |a| (a.abs() < Q).then_some(a.rem_euclid(Q)));
}

/// FIPS 203, equations 4.7 and 4.8.
fn compression<L: Lanes, const D: usize>(lanes: L) {
    let halve = |x: i32, _| (x * ((Q + 1) / 2)).rem_euclid(Q);
    let compressed =
        |x: i32| (x != -(1 << 15)).then(|| round((0..D).fold(x, halve) << D, Q) % (1 << D));
    for_every(lanes, "compress_scaled", |x| lanes.compress_scaled::<D>(x), compressed);
    let decompressed = |y: i32| (0..1 << D).contains(&y).then(|| round(y * Q, 1 << D));
    for_every(lanes, "decompress", |y| lanes.decompress::<D>(y), decompressed);
}

/// FIPS 203, Algorithm 8.
fn noise<L: Lanes, const BITS: usize>(lanes: L) {
    let ones = |bits: i32| (bits % (1 << (BITS / 2))).count_ones() as i32;
    let wanted = |b: i32| (0..1 << BITS).contains(&b).then(|| ones(b) - ones(b >> (BITS / 2)));
    for_every(lanes, "binomial", |b| lanes.binomial::<BITS>(b), wanted);
}

/// `dot`, `add_dot` and `reduce_sums`, on the sums 2¹⁶ · `high` + low for every signed low half.
fn sums<L: Lanes>(lanes: L, high: i32) {
    let montgomery = |s: i32| (s - i32::from((s as i16).wrapping_mul(Q_INVERSE)) * Q) >> 16;
    for_every(
        lanes,
        "reduce_sums",
        #[inline(always)]
        |lows| {
            // A pair's two products make the high half, and one more product adds its even or its odd lane.
            let highs = lanes.dot(lanes.splat(-high as i16), lanes.splat(i16::MIN));
            let [even, odd] = [0, 1].map(|parity| vector(lanes, |i| (i % 2 == parity).into()));
            lanes.reduce_sums(lanes.add_dot(highs, lows, even), lanes.add_dot(highs, lows, odd))
        },
        |low| Some(montgomery((high << 16) + low)),
    );
}
