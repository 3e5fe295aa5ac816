//! The fused kernels. Each is compared with the plain kernels in a row, and with the model on inputs that
//! steer every value through each of its stages.

use std::array;

use kyber_core::backend::{ENCODED_POLY_LEN, Kernels, Noise, NttPoly, Row, kernels_of};
use kyber_simd::Backend;
use kyber_workspace::Stream;
use proptest::collection::vec;
use proptest::prelude::any;
use proptest::sample::select;

use crate::harness::{
    JUNK, all_kernels, below, every_value, for_random, misaligned, polys, written_by,
};
use crate::model::{self, Coefficients, Q};
use crate::sample::noise_of;

/// The entries of a row, each with the entry of the vector by which it is multiplied.
type Terms = [(Coefficients, Coefficients)];

/// Each fused kernel of the portable backend is the plain ones in a row.
fn composed() -> &'static dyn Kernels {
    kernels_of(Backend::PORTABLE)
}

/// The NTT of the polynomial 1.
fn one() -> Coefficients {
    array::from_fn(|i| i16::from(i % 2 == 0))
}

/// Terms whose sum is `f_hat`.
fn terms_of(f_hat: Coefficients) -> [(Coefficients, Coefficients); 2] {
    [(f_hat, one()), ([0; 256], one())]
}

/// Room for the multiplicands of any backend.
fn junk_vector(k: usize) -> Vec<NttPoly> {
    vec![NttPoly(JUNK); 2 * k]
}

/// The row and the vector.
pub fn operands(kernels: &dyn Kernels, terms: &Terms) -> (Vec<NttPoly>, Vec<NttPoly>) {
    let mut vector = junk_vector(terms.len());
    for (i, (_, g_hat)) in terms.iter().enumerate() {
        kernels.prepare_multiplicand(&NttPoly(*g_hat), &mut vector, i);
    }
    (terms.iter().map(|(f_hat, _)| NttPoly(*f_hat)).collect(), vector)
}

/// The products of entry 1 of `vector` with 1 and with X, which between them read all of it.
fn products_of(kernels: &dyn Kernels, vector: &[NttPoly]) -> [Coefficients; 2] {
    [one(), one().map(|c| 1 - c)].map(|f_hat| {
        let mut h_hat = NttPoly(JUNK);
        kernels.inner_product(Row::Decoded(&[[0; 256], f_hat].map(NttPoly)), vector, &mut h_hat);
        h_hat.0.map(model::reduce)
    })
}

fn expected_products_of(g_hat: Coefficients) -> [Coefficients; 2] {
    [one(), one().map(|c| 1 - c)].map(|f_hat| model::inner_product(&[(f_hat, g_hat)]))
}

fn prepare_noise(kernels: &dyn Kernels, noise: &Noise) -> ([Coefficients; 2], Vec<u8>) {
    let (mut alone, mut with_bytes) = (junk_vector(2), junk_vector(2));
    kernels.prepare_noise(noise, &mut alone, 1, None);
    let bytes = written_by(ENCODED_POLY_LEN, |bytes| {
        kernels.prepare_noise(noise, &mut with_bytes, 1, Some(bytes.try_into().unwrap()));
    });
    assert!(alone.iter().zip(&with_bytes).all(|(a, b)| a.0 == b.0), "{}", kernels.name());
    (products_of(kernels, &alone), bytes)
}

/// Checks that `noise` is sampled as `f`.
pub fn check_prepare_noise(kernels: &dyn Kernels, noise: &Noise, f: &Coefficients) {
    let f_hat = model::ntt(f);
    let expected = (expected_products_of(f_hat), model::byte_encode(12, &f_hat));
    assert_eq!(prepare_noise(kernels, noise), expected, "{}: η = {}", kernels.name(), noise.eta);
}

fn prepare_compressed(kernels: &dyn Kernels, du: usize, bytes: &[u8]) -> [Coefficients; 2] {
    let mut vector = junk_vector(2);
    misaligned(bytes, |bytes| kernels.prepare_compressed(du, bytes, &mut vector, 1));
    products_of(kernels, &vector)
}

fn encode_product(kernels: &dyn Kernels, terms: &Terms, e: &Noise) -> Vec<u8> {
    let (row, s_hat) = operands(kernels, terms);
    written_by(ENCODED_POLY_LEN, |bytes| {
        kernels.encode_product(Row::Decoded(&row), &s_hat, e, bytes.try_into().unwrap());
    })
}

fn compress_product(
    kernels: &dyn Kernels,
    terms: &Terms,
    e: &Noise,
    m: Option<&[u8; 32]>,
    d: usize,
) -> Vec<u8> {
    let (row, y_hat) = operands(kernels, terms);
    written_by(32 * d, |bytes| kernels.compress_product(Row::Decoded(&row), &y_hat, e, m, d, bytes))
}

fn recover_message(kernels: &dyn Kernels, terms: &Terms, dv: usize, c2: &[u8]) -> Vec<u8> {
    let (s_hat, u_hat) = operands(kernels, terms);
    written_by(32, |m| {
        misaligned(c2, |c2| {
            kernels.recover_message(Row::Decoded(&s_hat), &u_hat, dv, c2, m.try_into().unwrap())
        });
    })
}

#[test]
fn each_equals_its_composition() {
    let terms = vec((polys(0..=4095), polys(below(6 * Q))), 2..=4);
    let widths = (2..=3_usize, select(&[10, 11][..]), select(&[4, 5][..]));
    let inputs = (terms, widths, vec(any::<u8>(), 32 * 11), any::<[u8; 32]>());
    for_random(300, inputs, |kernels, &(ref terms, (eta, du, dv), ref bytes, ref m)| {
        let (secret, e) = (noise_of(eta, &bytes[..64 * eta]), noise_of(2, &bytes[..128]));
        let run = |kernels| {
            (
                prepare_noise(kernels, &secret),
                prepare_compressed(kernels, du, &bytes[..32 * du]),
                encode_product(kernels, terms, &secret),
                compress_product(kernels, terms, &e, None, du),
                compress_product(kernels, terms, &e, Some(m), dv),
                recover_message(kernels, terms, dv, &bytes[..32 * dv]),
            )
        };
        assert_eq!(run(kernels), run(composed()), "{}", kernels.name());
    });
}

#[test]
fn decompression_of_every_value() {
    for du in [10, 11] {
        for u in every_value(0..=(1 << du) - 1, 32) {
            let expected = expected_products_of(model::ntt(&u.map(|y| model::decompress(du, y))));
            for kernels in all_kernels() {
                let found = prepare_compressed(kernels, du, &model::byte_encode(du, &u));
                assert_eq!(found, expected, "{}: du = {du}", kernels.name());
            }
        }
    }
}

#[test]
fn encoding_of_every_sum() {
    let mut stream = Stream::new("encoded sums");
    for sum in every_value(0..=Q - 1, 32) {
        let e = stream.bytes(64 * 3);
        let e_hat = model::ntt(&model::sample_cbd(3, &e));
        let terms = terms_of(array::from_fn(|i| model::add(sum[i], -e_hat[i])));
        for kernels in all_kernels() {
            let found = encode_product(kernels, &terms, &noise_of(3, &e));
            assert_eq!(model::byte_decode(12, &found), sum, "{}", kernels.name());
        }
    }
}

/// Each sum is made up of the least noise, of the greatest, and of random noise.
#[test]
fn compression_of_every_sum() {
    let mut stream = Stream::new("compressed sums");
    for sum in every_value(0..=Q - 1, 32) {
        for e in [vec![0xcc; 128], vec![0x33; 128], stream.bytes(128)] {
            for (m, widths) in [(None, [10, 11]), (Some(stream.array::<32>()), [4, 5])] {
                let mu = model::byte_decode(1, &m.unwrap_or_default()).map(|bit| bit * (Q + 1) / 2);
                let noise = model::sample_cbd(2, &e);
                let terms = terms_of(model::ntt(&array::from_fn(|i| sum[i] - noise[i] - mu[i])));
                for d in widths {
                    let expected = model::byte_encode(d, &sum.map(|c| model::compress(d, c)));
                    for kernels in all_kernels() {
                        let found =
                            compress_product(kernels, &terms, &noise_of(2, &e), m.as_ref(), d);
                        assert_eq!(found, expected, "{}: d = {d}, {sum:?}", kernels.name());
                    }
                }
            }
        }
    }
}

#[test]
fn the_message_of_every_product_and_every_v() {
    for product in every_value(0..=Q - 1, 1) {
        let terms = terms_of(model::ntt(&product));
        for dv in [4, 5] {
            for compressed in every_value(0..=(1 << dv) - 1, 256) {
                let w = array::from_fn(|i| model::decompress(dv, compressed[i]) - product[i]);
                let expected = model::byte_encode(1, &w.map(|c| model::compress(1, c)));
                let c2 = model::byte_encode(dv, &compressed);
                for kernels in all_kernels() {
                    let found = recover_message(kernels, &terms, dv, &c2);
                    assert_eq!(found, expected, "{}: dv = {dv}, {w:?}", kernels.name());
                }
            }
        }
    }
}
