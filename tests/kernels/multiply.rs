//! Products in T_q.

use kyber_core::backend::{Kernels, NttPoly, Poly, Row};
use kyber_workspace::scope;
use proptest::collection::vec;

use crate::fused::operands;
use crate::harness::{JUNK, all_kernels, assert_congruent, below, every_value, for_random, polys};
use crate::model::{self, Coefficients, Q};

fn check(kernels: &dyn Kernels, pairs: &[(Coefficients, Coefficients)]) -> NttPoly {
    let (f_hat, g_hat) = operands(kernels, pairs);
    let mut h_hat = NttPoly(JUNK);
    kernels.inner_product(Row::Decoded(&f_hat), &g_hat, &mut h_hat);
    assert_congruent(kernels.name(), &h_hat.0, &model::inner_product(pairs), Q);
    h_hat
}

#[test]
fn random_vectors() {
    for_random(500, vec((polys(0..=4095), polys(below(6 * Q))), 2..=4), |kernels, pairs| {
        check(kernels, pairs);
    });
}

/// The sums are largest when all their terms are alike. Which ĝ gives the largest multiplicand
/// depends on the backend, so each is tried.
#[test]
fn equal_terms_with_every_multiplicand() {
    for g_hat in every_value(below(6 * Q), 2) {
        let twins = std::array::from_fn(|i| g_hat[i & !1]);
        for kernels in all_kernels() {
            for k in 2..=4 {
                check(kernels, &vec![([4095; 256], g_hat); k]);
                check(kernels, &vec![([4095; 256], twins); k]);
            }
        }
    }
}

/// The same for the other sum of Algorithm 12, whose terms are alike when b₀ = b₁γ.
#[test]
fn equal_terms_after_the_twist() {
    let inverse_gammas: [i16; 128] = std::array::from_fn(|i| model::power(model::gamma(i), 255));
    for b0 in scope::sweep(0..Q) {
        let g_hat = std::array::from_fn(|i| match i % 2 {
            0 => b0 + 5 * Q,
            _ => model::multiply(b0, inverse_gammas[i / 2]) + 5 * Q,
        });
        for kernels in all_kernels() {
            check(kernels, &[([4095; 256], g_hat); 4]);
        }
    }
}

/// The kernels together, against a model that knows nothing of the NTT.
#[test]
fn transforms_and_products_multiply_polynomials() {
    for_random(30, (polys(below(Q)), polys(below(Q))), |kernels, (f, g)| {
        let mut g_hat = NttPoly(JUNK);
        kernels.ntt(&Poly(*g), &mut g_hat);
        let h_hat = check(kernels, &[(model::ntt(f), g_hat.0), ([0; 256], g_hat.0)]);
        let mut h = Poly(JUNK);
        kernels.inverse_ntt(&h_hat, &mut h);
        assert_congruent(kernels.name(), &h.0, &model::product(f, g), Q);
    });
}
