//! The plain kernels: the functions of FIPS 203, section 4. A bound such as |c| < q holds for every coefficient c.

use core::any::Any;
use core::panic::RefUnwindSafe;

use super::{Depth, EncodedPoly, N, Noise, NttPoly, Poly, portable};

/// The number-theoretic transform.
pub trait Ntt {
    /// NTT (FIPS 203, Algorithm 9). Input: |c| < q. Output: |c| < 6q.
    fn ntt(&self, f: &Poly, f_hat: &mut NttPoly) {
        portable::ntt(f, f_hat);
    }

    /// NTT⁻¹ (FIPS 203, Algorithm 10). Input: |c| < q. Output: |c| < q.
    fn inverse_ntt(&self, f_hat: &NttPoly, f: &mut Poly) {
        portable::inverse_ntt(f_hat, f);
    }
}

/// The parts of which [`Composed`](super::Composed) makes a backend. Each defaults to the portable code.
pub trait PlainKernels: Ntt + Any + Sync + RefUnwindSafe {
    /// The name of the backend.
    const NAME: &str;

    /// How far the stack is wiped after an operation on these kernels.
    const DEPTH: Depth = Depth::PORTABLE_KERNELS;

    /// Keccak-f\[1600\] (FIPS 202, section 3).
    fn permute(&self, state: &mut [u64; 25]) {
        portable::permute(state);
    }

    /// Lines 4 to 16 of Algorithm 7: appends the candidates below q in the SHAKE128 block of `xof` to the `count`
    /// coefficients that `a_hat` has, until it is full, and returns the new count. The block is public.
    fn accept_candidates(&self, xof: &[u64; 25], a_hat: &mut NttPoly, count: usize) -> usize {
        portable::accept_block(xof, a_hat, count)
    }

    /// Adds SamplePolyCBD(`noise`) (Algorithm 8) to `f`, whose bound grows by η.
    fn add_noise(&self, noise: &Noise, f: &mut Poly) {
        portable::add_noise(noise, f);
    }

    /// f ← f + g, in R_q or T_q alike. Nothing is reduced, so the bounds add up.
    fn add(&self, f: &mut [i16; N], g: &[i16; N]) {
        f.iter_mut().zip(g).for_each(|(f, &g)| *f = f.wrapping_add(g));
    }

    /// f ← f − g, likewise.
    fn subtract(&self, f: &mut [i16; N], g: &[i16; N]) {
        f.iter_mut().zip(g).for_each(|(f, &g)| *f = f.wrapping_sub(g));
    }

    /// Multiplies by the 2¹⁶ that a product's reduction will remove. Input: |c| < 6q. Output: |c| < 0.81q.
    fn scale_multiplicand(&self, g_hat: &mut NttPoly) {
        portable::scale_multiplicand(g_hat);
    }

    /// Adds MultiplyNTTs(f̂, ĝ) (Algorithm 11) to `sum`, for a `g_hat` that has been scaled.
    ///
    /// Input `f_hat`: 0 ≤ c < 2¹². Input and output `sum`: |c| < q.
    fn add_product(&self, f_hat: &NttPoly, g_hat: &NttPoly, sum: &mut NttPoly) {
        portable::add_product(f_hat, g_hat, sum);
    }

    /// ByteEncode₁₂ (section 4.2.1) of the representatives in 0..q. Input: any.
    fn encode(&self, f_hat: &NttPoly, bytes: &mut EncodedPoly) {
        portable::encode(f_hat, bytes);
    }

    /// ByteDecode₁₂, which leaves its reduction to the product. Output: 0 ≤ c < 2¹².
    fn decode(&self, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
        portable::decode(bytes, f_hat);
    }

    /// ByteEncode_d(Compress_d(f)) into 32d bytes, for d = 1, 4, 5, 10 or 11. Input: |c| < 2q.
    fn compress(&self, d: usize, f: &Poly, bytes: &mut [u8]) {
        portable::compress(d, f, bytes);
    }

    /// Decompress_d(ByteDecode_d(bytes)) of 32d bytes, for the same d. Output: 0 ≤ c < q.
    fn decompress(&self, d: usize, bytes: &[u8], f: &mut Poly) {
        portable::decompress(d, bytes, f);
    }
}
