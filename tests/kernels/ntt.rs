//! The NTT and its inverse. Random inputs stay far from an overflow, so most tests here aim at one.

use std::array;

use kyber_core::backend::{Kernels, NttPoly, Poly};
use kyber_workspace::{Stream, scope};

use crate::harness::{JUNK, all_kernels, assert_congruent, below, for_random, polys};
use crate::model::{self, Coefficients, Q};

fn check_forward(kernels: &dyn Kernels, f: &Coefficients) -> Coefficients {
    let mut f_hat = NttPoly(JUNK);
    kernels.ntt(&Poly(*f), &mut f_hat);
    assert_congruent(kernels.name(), &f_hat.0, &model::ntt(f), 6 * Q);
    f_hat.0
}

fn check_inverse(kernels: &dyn Kernels, f_hat: &Coefficients) {
    let mut f = Poly(JUNK);
    kernels.inverse_ntt(&NttPoly(*f_hat), &mut f);
    assert_congruent(kernels.name(), &f.0, &model::inverse_ntt(f_hat), Q);
}

/// ±`magnitude` in each of the 256 patterns whose terms all add up in one sum or difference of the
/// butterflies: the rows of a Hadamard matrix over the coefficient pairs, and their negatives.
pub fn sign_patterns(magnitude: i16) -> impl Iterator<Item = Coefficients> {
    scope::sweep(0..256_usize).map(move |mask| {
        array::from_fn(
            |i| if ((i | 1) & mask).count_ones() % 2 == 0 { magnitude } else { -magnitude },
        )
    })
}

#[test]
fn random_polynomials() {
    for_random(1000, polys(below(Q)), |kernels, f| {
        check_forward(kernels, f);
        check_inverse(kernels, f);
    });
}

#[test]
fn each_coefficient_alone() {
    for kernels in all_kernels() {
        for i in scope::sweep(0..256) {
            for value in [0, 1, Q - 1, 1 - Q] {
                let f = array::from_fn(|j| if j == i { value } else { 0 });
                check_forward(kernels, &f);
                check_inverse(kernels, &f);
            }
        }
    }
}

#[test]
fn extreme_inputs_in_every_sign_pattern() {
    for kernels in all_kernels() {
        for f in [Q - 1, Q / 2, Q / 2 + 1].into_iter().flat_map(sign_patterns) {
            check_forward(kernels, &f);
            check_inverse(kernels, &f);
        }
    }
}

/// A lazy reduction leaves its largest result on some sum that is not the largest, and a constant
/// input then adds that result to itself in every later layer.
#[test]
fn every_constant_input() {
    for kernels in all_kernels() {
        for c in scope::sweep(below(Q)) {
            check_forward(kernels, &[c; 256]);
            check_inverse(kernels, &[c; 256]);
        }
    }
}

/// Sums grow again after each reduction, so the patterns are also made to appear between layers.
#[test]
fn inverse_with_extremes_after_each_layer() {
    for kernels in all_kernels() {
        for layers in 1..=7 {
            // The forward layers undo the inverse ones, but for a factor of 2 each. The kernel may
            // also have applied its 1/128 by then.
            let unscaled = model::power((Q + 1) / 2, layers);
            for scale in [unscaled, model::multiply(unscaled, 128)] {
                for pattern in sign_patterns(model::multiply(Q / 2, scale)) {
                    let f_hat = model::ntt_from(1 << layers, &pattern);
                    check_inverse(kernels, &f_hat);
                    check_inverse(kernels, &f_hat.map(model::centre));
                }
            }
        }
    }
}

/// Output j is input 0 plus one product from each layer, and inputs 2, 4, … 128 steer one product
/// each. Which values make it largest depends on the kernel's reductions, so this searches.
#[test]
fn forward_with_the_greatest_growth_found() {
    let mut stream = Stream::new("growth");
    for kernels in all_kernels() {
        let mut greatest = 0;
        for j in scope::sweep(0..256) {
            let sign = if stream.array::<1>()[0] < 128 { 1 } else { -1 };
            let mut random = || i16::from_le_bytes(stream.array()) % Q;
            let height = |f: &Coefficients| {
                let mut f_hat = NttPoly(JUNK);
                kernels.ntt(&Poly(*f), &mut f_hat);
                assert!(
                    f_hat.0.iter().all(|c| below(6 * Q).contains(c)),
                    "{}: {f:?}",
                    kernels.name()
                );
                sign * f_hat.0[j]
            };
            let mut f: Coefficients = array::from_fn(|_| random());
            f[j % 2] = sign * (Q - 1);
            let mut best = height(&f);
            for i in [128, 64, 32, 16, 8, 4, 2].map(|i| i + j % 2) {
                for _ in 0..64 {
                    let mut candidate = f;
                    candidate[i] = random();
                    let height = height(&candidate);
                    if height > best {
                        (f, best) = (candidate, height);
                    }
                }
            }
            greatest = greatest.max(sign * check_forward(kernels, &f)[j]);
        }
        println!("{}: the NTT's output reached {greatest} of {}", kernels.name(), 6 * Q);
    }
}
