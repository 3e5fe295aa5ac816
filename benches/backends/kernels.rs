//! The arithmetic kernels, each on one polynomial and through the dynamic call that the scheme makes.

use std::hint::black_box;

use criterion::Criterion;
use kyber_core::backend::{
    ENCODED_POLY_LEN, Kernels, Noise, NttPoly, Plain, Poly, Row, kernels_of,
};

use crate::compare;

/// These kernels take constant time, so zeroes serve as inputs, and are within every bound.
pub fn bench(criterion: &mut Criterion) {
    let mut kernel = |name: &str, call: &mut dyn FnMut(&dyn Kernels)| {
        compare(criterion, &format!("kernel/{name}"), |bencher, backend| {
            bencher.iter(|| call(black_box(kernels_of(backend))));
        });
    };
    let (f, f_hat, g_hat) = (Poly::ZERO, [NttPoly::ZERO; 4], [NttPoly::ZERO; 2 * 4]);
    let (mut h, mut h_hat, mut entry) = (Poly::ZERO, NttPoly::ZERO, [NttPoly::ZERO; 2]);
    let (input, mut output) = ([0; ENCODED_POLY_LEN], [0; ENCODED_POLY_LEN]);

    kernel("ntt", &mut |kernels| kernels.ntt(&f, &mut h_hat));
    kernel("inverse_ntt", &mut |kernels| kernels.inverse_ntt(&f_hat[0], &mut h));
    kernel("prepare_multiplicand", &mut |kernels| {
        kernels.prepare_multiplicand(&f_hat[0], &mut entry, 0);
    });
    for k in 2..=4 {
        kernel(&format!("inner_product/k={k}"), &mut |kernels| {
            kernels.inner_product(Row::Decoded(&f_hat[..k]), &g_hat, &mut h_hat);
        });
    }
    let (row, vector, mut noise) = (Row::Decoded(&f_hat[..3]), &g_hat, Noise::ZERO);
    for eta in [3, 2] {
        noise.eta = eta;
        kernel(&format!("prepare_noise/eta={eta}"), &mut |kernels| {
            kernels.prepare_noise(&noise, &mut entry, 0, None);
        });
    }

    // The rest have the parameters of ML-KEM-768.
    kernel("prepare_compressed", &mut |kernels| {
        kernels.prepare_compressed(10, &input[..32 * 10], &mut entry, 0);
    });
    kernel("encode_product", &mut |kernels| {
        kernels.encode_product(row, vector, &noise, &mut output)
    });
    for (d, m) in [(10, None), (4, Some(&[0; 32]))] {
        kernel(&format!("compress_product/d={d}"), &mut |kernels| {
            kernels.compress_product(row, vector, &noise, m, d, &mut output[..32 * d]);
        });
    }
    kernel("recover_message", &mut |kernels| {
        kernels.recover_message(row, vector, 4, &input[..32 * 4], &mut [0; 32]);
    });
    kernel("decode", &mut |kernels| kernels.decode(&input, &mut h_hat));
}
