//! The arithmetic. Every operand differs from lane to lane, so a primitive that mixes up its lanes fails. Each input is
//! tried in one lane only, and the CPU is trusted to compute alike in all of them.

use std::array;

use kyber_simd::backend::field::{Factor, Q_INVERSE};
use kyber_simd::backend::{Factors, Lanes, MAX_WIDTH, Vector};

use crate::{expect, vector};

const Q: i32 = 3329;

pub fn check<L: Lanes>(lanes: L, step: usize) {
    operators(lanes);
    let factors: Vec<Factor> = (0..Q).map(Factor::new).collect();
    rotations(&factors).for_each(|factors| multiplication(lanes, factors));
    reductions(lanes);
    compression::<L, 1>(lanes);
    compression::<L, 4>(lanes);
    compression::<L, 5>(lanes);
    compression::<L, 10>(lanes);
    compression::<L, 11>(lanes);
    noise::<L, 4>(lanes);
    noise::<L, 6>(lanes);
    let highs: Vec<i16> = (-(1 << 14)..1 << 14).step_by(step).chain([1 << 14]).collect();
    rotations(&highs).for_each(|highs| sums(lanes, highs));
    dot_products(lanes);
}

/// Gives every lane each of the `values` in turn, while the next lane has the next value.
fn rotations<T: Copy>(values: &[T]) -> impl Iterator<Item = [T; MAX_WIDTH]> {
    (0..values.len()).map(|first| array::from_fn(|i| values[(first + i) % values.len()]))
}

/// A value with |c| < 2¹⁴. The modulus is prime, so no value comes twice among 32,749 numbers in a row.
fn scattered(n: usize) -> i16 {
    (n * 12_345 % 32_749) as i16 - 16_374
}

/// Checks `found` on every 16-bit input for which there is a `wanted`.
#[inline(always)]
fn for_every<L: Lanes>(
    lanes: L,
    primitive: &str,
    found: impl Fn(L::Vector) -> L::Vector,
    wanted: impl Fn(i32) -> Option<i32>,
) {
    for_every_by_lane(
        lanes,
        primitive,
        found,
        #[inline(always)]
        |a, _| wanted(a),
    );
}

/// The same, where `wanted` also gets the number of the input's lane.
#[inline(always)]
fn for_every_by_lane<L: Lanes>(
    lanes: L,
    primitive: &str,
    found: impl Fn(L::Vector) -> L::Vector,
    wanted: impl Fn(i32, usize) -> Option<i32>,
) {
    let inputs = (-(1 << 15)..1 << 15).step_by(L::WIDTH);
    lanes.run(
        #[inline(always)]
        || {
            for first in inputs {
                let input = |i: usize| {
                    Some(first + i as i32).filter(|&a| wanted(a, i).is_some()).unwrap_or(0)
                };
                let result = found(vector(lanes, |i| input(i) as i16));
                expect::<L>(primitive, result, |i| {
                    wanted(input(i), i).expect("0 is always allowed") as i16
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
    let corners = [i16::MIN, -3329, -1, 0, 1, 16, 3329, 0x5555, 20_159, i16::MAX];
    let seconds: Vec<i16> =
        corners.into_iter().chain((0..).map(scattered)).take(MAX_WIDTH).collect();
    for seconds in rotations(&seconds) {
        let (v, b) = (|| lanes.load(&seconds), |i: usize| i32::from(seconds[i]));
        for_every_by_lane(lanes, "+", |a| a + v(), |a, i| Some(a + b(i)));
        for_every_by_lane(lanes, "-", |a| a - v(), |a, i| Some(a - b(i)));
        for_every_by_lane(lanes, "*", |a| a * v(), |a, i| Some(a * b(i)));
        for_every_by_lane(lanes, "&", |a| a & v(), |a, i| Some(a & b(i)));
        for_every_by_lane(lanes, "|", |a| a | v(), |a, i| Some(a | b(i)));
        for_every_by_lane(lanes, "^", |a| a ^ v(), |a, i| Some(a ^ b(i)));
        let is_greater = |a, i| Some(-i32::from(a > b(i)));
        for_every_by_lane(lanes, "greater_than", |a| a.greater_than(v()), is_greater);

        // Instruction sets disagree about (−2¹⁵)², so `mul_rounded` does not take it.
        let seconds = seconds.map(|b| b.max(-i16::MAX));
        let rounded = |a, i: usize| Some((a * i32::from(seconds[i]) + (1 << 14)) >> 15);
        for_every_by_lane(lanes, "mul_rounded", |a| a.mul_rounded(lanes.load(&seconds)), rounded);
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

fn multiplication<L: Lanes>(lanes: L, factors: [Factor; MAX_WIDTH]) {
    let (values, quotients) =
        (factors.map(|factor| factor.value), factors.map(|factor| factor.quotient));
    for_every_by_lane(
        lanes,
        "multiply",
        #[inline(always)]
        |a| {
            lanes.multiply(
                a,
                Factors { value: lanes.load(&values), quotient: lanes.load(&quotients) },
            )
        },
        |a, i| Some(barrett(a, Factor { value: values[i], quotient: quotients[i] })),
    );
    // The estimate is off by at most 1/2, and by a/2¹⁵ times the error of the stored quotient.
    let error = i32::from(quotients[0]) * Q - (i32::from(values[0]) << 15);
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

#[inline(always)]
fn montgomery(s: i32) -> i32 {
    (s - i32::from((s as i16).wrapping_mul(Q_INVERSE)) * Q) >> 16
}

/// `reduce_sums`, on the sums 2¹⁶ · `highs[i]` + low in lane i, for every signed low half.
fn sums<L: Lanes>(lanes: L, highs: [i16; MAX_WIDTH]) {
    // A pair's two products make the high half, and one more product adds its even or its odd lane.
    let operands = |parity: usize| -> [[i16; MAX_WIDTH]; 2] {
        [
            array::from_fn(|i| -highs[i / 2 * 2 + parity]),
            array::from_fn(|i| (i % 2 == parity).into()),
        ]
    };
    let ([even_highs, even_lanes], [odd_highs, odd_lanes]) = (operands(0), operands(1));
    for_every_by_lane(
        lanes,
        "reduce_sums",
        #[inline(always)]
        |lows| {
            let even = lanes.dot(lanes.load(&even_highs), lanes.splat(i16::MIN));
            let odd = lanes.dot(lanes.load(&odd_highs), lanes.splat(i16::MIN));
            lanes.reduce_sums(
                lanes.add_dot(even, lows, lanes.load(&even_lanes)),
                lanes.add_dot(odd, lows, lanes.load(&odd_lanes)),
            )
        },
        |low, i| Some(montgomery((i32::from(highs[i]) << 16) + low)),
    );
}

/// `dot` and `add_dot`, on operands in which no two lanes are equal. Only `reduce_sums` can show their results.
fn dot_products<L: Lanes>(lanes: L) {
    for first in 0..1 << 12 {
        let lane = |operand: usize, i: usize| scattered(first + MAX_WIDTH * operand + i);
        // The even lanes get a · b + c · d of operands 0 to 3, and the odd lanes that of operands 4 to 7.
        let sum = |a: usize| {
            let v = |operand| vector(lanes, |i| lane(operand, i));
            lanes.add_dot(lanes.dot(v(a), v(a + 1)), v(a + 2), v(a + 3))
        };
        expect::<L>("dot or add_dot", lanes.reduce_sums(sum(0), sum(4)), |i| {
            let product = |a, j| i32::from(lane(a, j)) * i32::from(lane(a + 1, j));
            let (a, dot) = (4 * (i % 2), |a| product(a, i & !1) + product(a, i | 1));
            montgomery(dot(a) + dot(a + 2)) as i16
        });
    }
}
