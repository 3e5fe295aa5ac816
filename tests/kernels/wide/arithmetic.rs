//! The transforms and products, at their bounds. Random inputs stay far from an overflow.

use std::array;

use kyber_batch::backend::field::Factor;
use kyber_batch::backend::wide::{
    INVERSE_BOUND, Matrix, NTT_BOUND, PRODUCT_BOUND, Scale, Wide, WidePoly, inverse_ntt, multiply,
    noise_ntt, ntt, share_entry,
};
use kyber_batch::backend::{NttPoly, Plain, wide::Multiplicand};
use kyber_workspace::{Stream, scope};

use super::{blank, groups, poly_of, test_wide, to_paired, to_wide, to_words};
use crate::harness::{assert_congruent, below};
use crate::model::{self, Coefficients, Q};
use crate::ntt::sign_patterns;

test_wide!(forward, inverse, noise, products);

fn random(stream: &mut Stream, bound: i16) -> Coefficients {
    array::from_fn(|_| i16::from_le_bytes(stream.array()) % bound)
}

/// Extreme sign patterns, every constant, and random polynomials, all with |c| < `bound`.
fn inputs(bound: i16) -> impl Iterator<Item = Coefficients> {
    let mut stream = Stream::new("wide");
    let constants = scope::sweep(below(bound)).map(|c| [c; 256]);
    sign_patterns(bound - 1)
        .chain(constants)
        .chain((0..scope::cases(128)).map(move |_| random(&mut stream, bound)))
}

fn forward<L: Wide>(lanes: L) {
    for group in groups::<L, _>(inputs(Q)) {
        let mut f = to_wide(lanes, &group);
        ntt(lanes, WidePoly { c: &mut f.c });
        for (lane, input) in group.iter().enumerate() {
            assert_congruent("forward", &poly_of(&f, lane), &model::ntt(input), NTT_BOUND);
        }
    }
}

/// Sums grow again after each reduction, so the extremes are also made to appear between layers.
fn inverse<L: Wide>(lanes: L) {
    let between_layers = (1..=6).flat_map(|layers| {
        let patterns = sign_patterns(model::multiply(Q / 2, model::power((Q + 1) / 2, layers)));
        patterns.map(move |pattern| model::ntt_from(1 << layers, &pattern))
    });
    for group in groups::<L, _>(inputs(PRODUCT_BOUND).chain(between_layers)) {
        let mut f = to_wide(lanes, &group);
        inverse_ntt(lanes, &mut f);
        for (lane, input) in group.iter().enumerate() {
            let expected = model::inverse_ntt(input).map(|c| model::multiply(c, 128));
            assert_congruent("inverse", &poly_of(&f, lane), &expected, INVERSE_BOUND);
        }
    }
}

fn noise<L: Wide>(lanes: L) {
    let mut stream = Stream::new("noise");
    for eta in [2, 3] {
        let largest = (1 << eta) - 1;
        let extreme =
            |signs: Coefficients| signs.map(|sign| if sign > 0 { largest } else { largest << eta });
        let extremes = sign_patterns(1).map(|signs| model::byte_encode(2 * eta, &extreme(signs)));
        for group in
            groups::<L, _>(extremes.chain((0..scope::cases(128)).map(|_| stream.bytes(64 * eta))))
        {
            let mut f_hat = blank(lanes);
            noise_ntt(lanes, &to_words(lanes, &group), &mut f_hat);
            for (lane, bytes) in group.iter().enumerate() {
                let expected = model::ntt(&model::sample_cbd(eta, bytes));
                assert_congruent("noise", &poly_of(&f_hat, lane), &expected, NTT_BOUND);
            }
        }
    }
}

/// Equal entries, and a vector at its bound, make all 2k products of a sum agree in sign.
fn products<L: Wide>(lanes: L) {
    let mut stream = Stream::new("products");
    for (k, round) in (2..=4).flat_map(|k| scope::sweep(0..12).map(move |round| (k, round))) {
        let scale = [1, 8, 16, 1665][round % 4];
        let mut polys =
            |count: usize, bound: i16, shape: &dyn Fn(i16) -> i16| -> Vec<Vec<Coefficients>> {
                let mut entry = || {
                    (0..L::WIDTH).map(|_| random(&mut stream, bound).map(shape)).collect::<Vec<_>>()
                };
                if round < 8 { vec![entry(); count] } else { (0..count).map(|_| entry()).collect() }
            };
        let matrix = polys(2 * k, 4096, &|c| if round % 8 < 2 { 4095 } else { c.abs() });
        let vector = polys(k, 6 * Q, &|c| if round < 8 { c.signum() * (6 * Q - 1) } else { c });
        let expected = |row: usize, key_lane: usize, lane: usize| {
            let pairs: Vec<_> =
                (0..k).map(|j| (matrix[row * k + j][key_lane], vector[j][lane])).collect();
            model::inner_product(&pairs).map(|c| model::multiply(c, scale))
        };

        let wide_vector: Vec<_> = vector.iter().map(|entry| to_wide(lanes, entry)).collect();
        let distinct: Vec<_> = matrix.iter().map(|entry| to_paired(lanes, entry)).collect();
        let mut shared = vec![Multiplicand::ZERO; 2 * k];
        for (entry, shared) in matrix.iter().zip(&mut shared) {
            share_entry(lanes, &NttPoly(entry[0]), Scale::new(Factor::new(scale.into())), shared);
        }
        let [mut of_each, mut of_shared] = [wide_vector.clone(), wide_vector];
        multiply(
            lanes,
            k,
            Matrix::Distinct(&distinct, Scale::new(Factor::new(scale.into()))),
            &mut of_each,
        );
        multiply(lanes, k, Matrix::Shared(&shared), &mut of_shared);
        for (row, lane) in (0..2).flat_map(|row| (0..L::WIDTH).map(move |lane| (row, lane))) {
            assert_congruent("each", &poly_of(&of_each[row], lane), &expected(row, lane, lane), Q);
            assert_congruent(
                "shared",
                &poly_of(&of_shared[row], lane),
                &expected(row, 0, lane),
                PRODUCT_BOUND,
            );
        }
    }
}
