//! The kernels. A bound such as |c| < q holds for every coefficient c.

use core::any::Any;
use core::panic::RefUnwindSafe;

use super::{
    EncodedPoly, MatrixUse, Multiplicand, N, Noise, NttPoly, Poly, Wiped, Workspace, portable,
};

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

/// All that the scheme needs of a backend. Each method but the first defaults to the portable code.
pub trait Kernels: Ntt + Any + Sync + RefUnwindSafe {
    /// What [`Backend::name`](crate::Backend::name) returns.
    fn name(&self) -> &'static str;

    /// H of `bytes`, where no other hashing could share its lanes. They are public, so nothing is wiped.
    fn hash_public(&self, bytes: &[u8]) -> [u8; 32] {
        portable::hash_public(bytes)
    }

    /// Calls `operation` once, with a workspace of rank `k` ≤ [`MAX_RANK`](super::MAX_RANK). Overriding
    /// this is how a backend brings its own [`Hasher`](super::Hasher).
    ///
    /// Afterwards it wipes the workspace and the stack below, where the kernels that `operation`
    /// called have spilled registers.
    fn with_workspace(
        &self,
        k: usize,
        matrix: MatrixUse,
        operation: &mut dyn FnMut(Workspace<'_>),
    ) {
        let _ = matrix;
        portable::with_workspace(k, operation);
    }

    /// The NTT of SamplePolyCBD(`noise`) (FIPS 203, Algorithm 8). Output: |c| < 6q.
    fn noise_ntt(&self, noise: &Noise, f_hat: &mut NttPoly) {
        let mut f = Wiped::<Poly>::ZERO;
        self.add_noise(noise, &mut f);
        self.ntt(&f, f_hat);
    }

    /// Adds SamplePolyCBD(`noise`) to `f`, whose bound grows by η.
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

    /// Does the part of a product that depends on `g_hat` alone. Input: |c| < 6q.
    ///
    /// A backend overrides both this and [`inner_product`](Self::inner_product), or neither.
    fn prepare_multiplicand(&self, g_hat: &NttPoly, multiplicand: &mut Multiplicand) {
        portable::prepare_multiplicand(g_hat, multiplicand);
    }

    /// Sets `h_hat` to the sum of MultiplyNTTs(f̂ᵢ, ĝᵢ) (FIPS 203, Algorithm 11), for two vectors of
    /// the same length, 2 to 4.
    ///
    /// Input `f_hat`: 0 ≤ c < 2¹². Output: |c| < q.
    fn inner_product(&self, f_hat: &[NttPoly], g_hat: &[Multiplicand], h_hat: &mut NttPoly) {
        portable::inner_product(f_hat, g_hat, h_hat);
    }

    /// ByteEncode₁₂ (FIPS 203, section 4.2.1) of the representatives in 0..q. Input: any.
    fn encode(&self, f_hat: &NttPoly, bytes: &mut EncodedPoly) {
        portable::encode(f_hat, bytes);
    }

    /// ByteDecode₁₂, which leaves its reduction to the product. Output: 0 ≤ c < 2¹².
    fn decode(&self, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
        portable::decode(bytes, f_hat);
    }

    /// Whether every 12-bit field is below q. The bytes are public.
    fn is_reduced(&self, bytes: &EncodedPoly) -> bool {
        portable::is_reduced(bytes)
    }

    /// ByteEncode_d(Compress_d(f)) into 32d bytes, for d = 1, 4, 5, 10 or 11. Input: |c| < 2q.
    fn compress(&self, d: usize, f: &Poly, bytes: &mut [u8]) {
        portable::compress(d, f, bytes);
    }

    /// Decompress_d(ByteDecode_d(bytes)) of 32d bytes, for the same d. Output: 0 ≤ c < q.
    fn decompress(&self, d: usize, bytes: &[u8], f: &mut Poly) {
        portable::decompress(d, bytes, f);
    }

    /// Zero exactly if `a` equals `b`. They have the same length, a multiple of 32 and at least 64.
    fn difference(&self, a: &[u8], b: &[u8]) -> u32 {
        portable::difference(a, b)
    }
}
