//! The kernels of one operation: those of `single/`, but for the NTT.

use kyber_core::backend::{
    Add, Encode, EncodedPoly, Kernels, Lend, MatrixUse, Multiplicand, Multiply, N, Noise, Ntt,
    NttPoly, Poly, Sample, Workspace,
};

use super::{Simd128, ntt};
use crate::single::Vectorized;

const SINGLE: Vectorized<Simd128, 2> = Vectorized(Simd128);

/// The backend's kernels.
pub struct Looped;

impl Ntt for Looped {
    fn ntt(&self, f: &Poly, f_hat: &mut NttPoly) {
        ntt::ntt(f, f_hat);
    }

    fn inverse_ntt(&self, f_hat: &NttPoly, f: &mut Poly) {
        ntt::inverse_ntt(f_hat, f);
    }
}

impl Sample for Looped {
    fn noise_ntt(&self, noise: &Noise, f_hat: &mut NttPoly) {
        ntt::noise_ntt(noise, f_hat);
    }

    fn add_noise(&self, noise: &Noise, f: &mut Poly) {
        SINGLE.add_noise(noise, f);
    }
}

impl Kernels for Looped {
    fn name(&self) -> &'static str {
        SINGLE.name()
    }
}

impl Lend for Looped {
    fn with_workspace(
        &self,
        k: usize,
        matrix: MatrixUse,
        operation: &mut dyn FnMut(Workspace<'_>),
    ) {
        SINGLE.with_workspace(k, matrix, operation);
    }
}

impl Add for Looped {
    fn add(&self, f: &mut [i16; N], g: &[i16; N]) {
        SINGLE.add(f, g);
    }

    fn subtract(&self, f: &mut [i16; N], g: &[i16; N]) {
        SINGLE.subtract(f, g);
    }
}

impl Multiply for Looped {
    fn prepare_multiplicand(&self, g_hat: &NttPoly, multiplicand: &mut Multiplicand) {
        SINGLE.prepare_multiplicand(g_hat, multiplicand);
    }

    fn inner_product(&self, f_hat: &[NttPoly], g_hat: &[Multiplicand], h_hat: &mut NttPoly) {
        SINGLE.inner_product(f_hat, g_hat, h_hat);
    }
}

impl Encode for Looped {
    fn encode(&self, f_hat: &NttPoly, bytes: &mut EncodedPoly) {
        SINGLE.encode(f_hat, bytes);
    }

    fn decode(&self, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
        SINGLE.decode(bytes, f_hat);
    }

    fn is_reduced(&self, bytes: &EncodedPoly) -> bool {
        SINGLE.is_reduced(bytes)
    }

    fn compress(&self, d: usize, f: &Poly, bytes: &mut [u8]) {
        SINGLE.compress(d, f, bytes);
    }

    fn decompress(&self, d: usize, bytes: &[u8], f: &mut Poly) {
        SINGLE.decompress(d, bytes, f);
    }

    fn difference(&self, a: &[u8], b: &[u8]) -> u32 {
        SINGLE.difference(a, b)
    }
}
