//! SamplePolyCBD. SampleNTT belongs to the hasher.

use kyber_core::backend::{Kernels, Noise, Plain, PlainKernels, Poly, portable::Portable};
use kyber_workspace::scope;
use proptest::collection::vec;
use proptest::prelude::any;

use crate::fused::check_prepare_noise;
use crate::harness::{all_kernels, below, every_value, for_random, polys};
use crate::model::{self, Coefficients, Q};

pub fn noise_of(eta: usize, bytes: &[u8]) -> Noise {
    // With η = 2 the end of the buffer is stale, and must not matter.
    let mut noise = Noise::ZERO;
    noise.eta = 3;
    noise.bytes_mut().fill(0x1d);
    noise.eta = eta;
    noise.bytes_mut().copy_from_slice(bytes);
    noise
}

fn check(kernels: &dyn Kernels, eta: usize, bytes: &[u8], addend: &Coefficients) {
    let noise = noise_of(eta, bytes);
    let expected = model::sample_cbd(eta, bytes);

    check_prepare_noise(kernels, &noise, &expected);

    let mut sum = Poly(*addend);
    Portable.add_noise(&noise, &mut sum);
    let expected: Coefficients = std::array::from_fn(|i| addend[i] + expected[i]);
    assert_eq!(sum.0, expected, "η = {eta}");
}

#[test]
fn every_bit_pattern_at_every_position() {
    for eta in [2, 3] {
        for patterns in every_value(0..=(1 << (2 * eta)) - 1, 256) {
            for kernels in all_kernels() {
                check(kernels, eta, &model::byte_encode(2 * eta, &patterns), &[Q - 1; 256]);
            }
        }
    }
}

/// The sums of neighbouring coefficients share a word, and must not carry or borrow.
#[test]
fn every_pair_of_neighbours() {
    for eta in [2, 3] {
        let patterns: i16 = 1 << (2 * eta);
        for pair in scope::sweep(0..patterns * patterns) {
            let f = std::array::from_fn(|i| [pair / patterns, pair % patterns][i % 2]);
            for kernels in all_kernels() {
                check(kernels, eta, &model::byte_encode(2 * eta, &f), &[1 - Q; 256]);
            }
        }
    }
}

#[test]
fn random_bytes() {
    let inputs = (2..=3_usize, vec(any::<u8>(), 64 * 3), polys(below(i16::MAX - 2)));
    for_random(500, inputs, |kernels, (eta, bytes, addend)| {
        check(kernels, *eta, &bytes[..64 * eta], addend);
    });
}
