//! The arithmetic kernels, each on one polynomial and through the dynamic call that the scheme makes.

use std::hint::black_box;

use criterion::Criterion;
use kyber_core::backend::{
    ENCODED_POLY_LEN, Kernels, Multiplicand, Noise, NttPoly, Plain, Poly, kernels_of,
};

use crate::compare;

/// These kernels take constant time, so zeroes serve as inputs, and are within every bound.
pub fn bench(criterion: &mut Criterion) {
    let mut kernel = |name: &str, call: &mut dyn FnMut(&dyn Kernels)| {
        compare(criterion, &format!("kernel/{name}"), |bencher, backend| {
            bencher.iter(|| call(black_box(kernels_of(backend))));
        });
    };
    let (f, f_hat, g_hat) = (Poly::ZERO, [NttPoly::ZERO; 4], [Multiplicand::ZERO; 4]);
    let (mut h, mut h_hat, mut multiplicand) = (Poly::ZERO, NttPoly::ZERO, Multiplicand::ZERO);
    let (input, mut output) = ([0; ENCODED_POLY_LEN], [0; ENCODED_POLY_LEN]);

    kernel("ntt", &mut |kernels| kernels.ntt(&f, &mut h_hat));
    kernel("inverse_ntt", &mut |kernels| kernels.inverse_ntt(&f_hat[0], &mut h));
    kernel("prepare_multiplicand", &mut |kernels| {
        kernels.prepare_multiplicand(&f_hat[0], &mut multiplicand);
    });
    for k in 2..=4 {
        kernel(&format!("inner_product/k={k}"), &mut |kernels| {
            kernels.inner_product(&f_hat[..k], &g_hat[..k], &mut h_hat);
        });
    }
    let mut noise = Noise::ZERO;
    for eta in [3, 2] {
        noise.eta = eta;
        kernel(&format!("noise_ntt/eta={eta}"), &mut |kernels| {
            kernels.noise_ntt(&noise, &mut h_hat)
        });
    }
    kernel("add_noise/eta=2", &mut |kernels| kernels.add_noise(&noise, &mut h));
    kernel("encode", &mut |kernels| kernels.encode(&f_hat[0], &mut output));
    kernel("decode", &mut |kernels| kernels.decode(&input, &mut h_hat));
    for d in [1, 4, 5, 10, 11] {
        kernel(&format!("compress/d={d}"), &mut |kernels| {
            kernels.compress(d, &f, &mut output[..32 * d]);
        });
        kernel(&format!("decompress/d={d}"), &mut |kernels| {
            kernels.decompress(d, &input[..32 * d], &mut h);
        });
    }
    let (a, b) = ([0; 1088], [1; 1088]);
    kernel("difference/1088", &mut |kernels| {
        black_box(kernels.difference(&a, &b));
    });
}
