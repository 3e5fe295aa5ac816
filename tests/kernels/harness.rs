//! Inputs, and the ways in which results are compared.

use std::fmt::Debug;
use std::ops::RangeInclusive;

use kyber_core::backend::{Kernels, kernels_of};
use kyber_workspace::scope;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::model::{Coefficients, reduce};

/// What an output holds beforehand, so that a coefficient which is not written shows.
pub const JUNK: Coefficients = [0x7abc; 256];

pub fn all_kernels() -> Vec<&'static dyn Kernels> {
    scope::backends().into_iter().map(kernels_of).collect()
}

/// Runs `test` on each backend with the same `cases` values on every run, and shrinks a failure.
pub fn for_random<T: Debug>(
    cases: usize,
    values: impl Strategy<Value = T>,
    test: impl Fn(&dyn Kernels, &T),
) {
    let config = Config {
        cases: scope::cases(cases) as u32,
        failure_persistence: None,
        max_shrink_iters: 200,
        ..Config::default()
    };
    let all_kernels = all_kernels();
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::XorShift));
    let outcome = runner.run(&values, |value| {
        all_kernels.iter().for_each(|&kernels| test(kernels, &value));
        Ok(())
    });
    if let Err(failure) = outcome {
        panic!("{failure}");
    }
}

/// The values with |c| < `bound`.
pub fn below(bound: i16) -> RangeInclusive<i16> {
    1 - bound..=bound - 1
}

/// Polynomials within `range`: uniform, or with every coefficient at or next to one of its ends.
pub fn polys(range: RangeInclusive<i16>) -> impl Strategy<Value = Coefficients> + Clone {
    let (low, high) = (*range.start(), *range.end());
    let near_ends = vec![low, low + 1, low + 2, high - 2, high - 1, high];
    let to_array = |f: Vec<i16>| Coefficients::try_from(f).unwrap();
    prop_oneof![
        2 => vec(range, 256),
        1 => vec(prop::sample::select(vec![low, high]), 256),
        1 => vec(prop::sample::select(near_ends), 256),
    ]
    .prop_map(to_array)
}

/// Polynomials that between them have every value of `range` at each position modulo `period`, an
/// exact divisor of 256. Neighbours differ, so a mix-up of positions shows too.
pub fn every_value(
    range: RangeInclusive<i16>,
    period: usize,
) -> impl Iterator<Item = Coefficients> {
    let (low, len) = (i64::from(*range.start()), range.count() as i64);
    let rows = 256 / period;
    let poly = move |first: i64| {
        std::array::from_fn(|i| {
            (low + (first + (i / period + 1237 * (i % period)) as i64) % len) as i16
        })
    };
    scope::sweep((0..len).step_by(rows)).map(poly)
}

/// `found` is congruent to `expected`, and has |c| < `bound`.
#[track_caller]
pub fn assert_congruent(name: &str, found: &Coefficients, expected: &Coefficients, bound: i16) {
    for (i, (&found, &expected)) in found.iter().zip(expected).enumerate() {
        assert_eq!(reduce(found), reduce(expected), "{name}: coefficient {i} is {found}");
        assert!(below(bound).contains(&found), "{name}: coefficient {i} is {found}, bound {bound}");
    }
}

/// The `len` bytes that `write` produces, at an odd address and without touching those around them.
#[track_caller]
pub fn written_by(len: usize, write: impl FnOnce(&mut [u8])) -> Vec<u8> {
    const MARGIN: usize = 65;
    let mut buffer = vec![0xa5; MARGIN + len + MARGIN];
    write(&mut buffer[MARGIN..][..len]);
    let written = buffer.drain(MARGIN..MARGIN + len).collect();
    assert_eq!(buffer, [0xa5; 2 * MARGIN], "a write outside the output");
    written
}

/// Lends `read` a copy of `bytes` at an odd address, between bytes that must not matter.
pub fn misaligned<T>(bytes: &[u8], read: impl FnOnce(&[u8]) -> T) -> T {
    read(&[&[0xff], bytes, &[0xff; 64]].concat()[1..][..bytes.len()])
}
