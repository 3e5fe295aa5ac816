//! Runs single kernels, for the demonstration page to time. The package does not export this.

use core::hint::black_box;

use kyber_batch::backend::{NttPoly, Plain, Poly, Row, kernels_of};
use kyber_batch::{MlKem768, kem};
use wasm_bindgen::prelude::wasm_bindgen;

/// The three steps of a product of polynomials.
#[wasm_bindgen]
#[derive(Clone, Copy)]
pub enum Kernel {
    Ntt,
    /// A row of ML-KEM-768's matrix times a vector: the sum of three pointwise products.
    InnerProduct,
    InverseNtt,
}

/// Runs `kernel` `count` times. Its time does not depend on the coefficients, so they are zero.
#[wasm_bindgen]
pub fn repeat_kernel(kernel: Kernel, count: usize) {
    let kernels = black_box(kernels_of(kem::<MlKem768>().backend()));
    let (row, vector) = ([NttPoly::ZERO; 3], [NttPoly::ZERO; 2 * 3]);
    let (mut f, mut f_hat) = (Poly::ZERO, NttPoly::ZERO);
    for _ in 0..count {
        match kernel {
            Kernel::Ntt => kernels.ntt(&f, &mut f_hat),
            Kernel::InnerProduct => kernels.inner_product(Row::Decoded(&row), &vector, &mut f_hat),
            Kernel::InverseNtt => kernels.inverse_ntt(&f_hat, &mut f),
        }
    }
}
