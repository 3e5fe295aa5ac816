//! The kernels. A bound such as |c| < q holds for every coefficient c.
//!
//! The *plain* kernels are the functions of FIPS 203, section 4. The scheme calls the *fused* ones, each of
//! which is a line or two of K-PKE and defaults to the plain kernels in a row. Plain kernels that nothing else
//! calls are functions of [`portable`] and not methods, so a backend that fuses them links none of their code.

use core::any::Any;
use core::panic::RefUnwindSafe;

use super::{
    EncodedPoly, MatrixUse, Multiplicand, Noise, NttPoly, Plain, Poly, Workspace, portable,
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

/// All that the scheme needs of a backend. Each method but the first has a default.
///
/// A kernel may leave secrets in its frame, since [`with_workspace`](Self::with_workspace) wipes the stack.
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

    /// ByteDecode₁₂ (FIPS 203, section 4.2.1), which leaves its reduction to the product. Output: 0 ≤ c < 2¹².
    fn decode(&self, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
        portable::decode(bytes, f_hat);
    }

    /// Whether every 12-bit field is below q. The bytes are public.
    fn is_reduced(&self, bytes: &EncodedPoly) -> bool {
        portable::is_reduced(bytes)
    }

    /// Zero exactly if `a` equals `b`. They have the same length, a multiple of 32 and at least 64.
    fn difference(&self, a: &[u8], b: &[u8]) -> u32 {
        portable::difference(a, b)
    }

    /// Fused: prepares NTT(SamplePolyCBD(`noise`)) as a multiplicand, and encodes it if there is a place.
    fn prepare_noise(
        &self,
        noise: &Noise,
        multiplicand: &mut Multiplicand,
        encoded: Option<&mut EncodedPoly>,
    ) {
        let (mut f, mut f_hat) = (Poly::ZERO, NttPoly::ZERO);
        portable::add_noise(noise, &mut f);
        self.ntt(&f, &mut f_hat);
        self.prepare_multiplicand(&f_hat, multiplicand);
        if let Some(bytes) = encoded {
            portable::encode(&f_hat, bytes);
        }
    }

    /// Fused: prepares NTT(Decompress_du(ByteDecode_du(`bytes`))) as a multiplicand, for du = 10 or 11.
    fn prepare_compressed(&self, du: usize, bytes: &[u8], multiplicand: &mut Multiplicand) {
        let (mut u, mut u_hat) = (Poly::ZERO, NttPoly::ZERO);
        portable::decompress(du, bytes, &mut u);
        self.ntt(&u, &mut u_hat);
        self.prepare_multiplicand(&u_hat, multiplicand);
    }

    /// Fused: ByteEncode₁₂(`row` ∘ ŝ + NTT(SamplePolyCBD(`e`))), an entry of t̂.
    fn encode_product(
        &self,
        row: &[NttPoly],
        s_hat: &[Multiplicand],
        e: &Noise,
        bytes: &mut EncodedPoly,
    ) {
        let (mut t_hat, mut f, mut e_hat) = (NttPoly::ZERO, Poly::ZERO, NttPoly::ZERO);
        self.inner_product(row, s_hat, &mut t_hat);
        portable::add_noise(e, &mut f);
        self.ntt(&f, &mut e_hat);
        portable::add(&mut t_hat.0, &e_hat.0); // |c| < 7q
        portable::encode(&t_hat, bytes);
    }

    /// Fused: ByteEncode_d(Compress_d(NTT⁻¹(`row` ∘ ŷ) + SamplePolyCBD₂(`e`) + μ)), for d = 4, 5, 10 or 11.
    ///
    /// For c₂, μ is Decompress₁(ByteDecode₁(`m`)). For an entry of c₁ there is no `m`, and μ is zero.
    fn compress_product(
        &self,
        row: &[NttPoly],
        y_hat: &[Multiplicand],
        e: &Noise,
        m: Option<&[u8; 32]>,
        d: usize,
        bytes: &mut [u8],
    ) {
        let (mut f_hat, mut f) = (NttPoly::ZERO, Poly::ZERO);
        self.inner_product(row, y_hat, &mut f_hat);
        self.inverse_ntt(&f_hat, &mut f);
        portable::add_noise(e, &mut f); // |c| < q + 2
        if let Some(m) = m {
            let mut mu = Poly::ZERO;
            portable::decompress(1, m, &mut mu);
            portable::add(&mut f.0, &mu.0); // |c| < 1.5q + 3
        }
        portable::compress(d, &f, bytes);
    }

    /// Fused: sets `m` to ByteEncode₁(Compress₁(v − NTT⁻¹(ŝᵀ ∘ û))), where v is
    /// Decompress_dv(ByteDecode_dv(`c2`)), for dv = 4 or 5.
    fn recover_message(
        &self,
        s_hat: &[NttPoly],
        u_hat: &[Multiplicand],
        dv: usize,
        c2: &[u8],
        m: &mut [u8; 32],
    ) {
        let (mut f_hat, mut f, mut w) = (NttPoly::ZERO, Poly::ZERO, Poly::ZERO);
        self.inner_product(s_hat, u_hat, &mut f_hat);
        self.inverse_ntt(&f_hat, &mut f);
        portable::decompress(dv, c2, &mut w);
        portable::subtract(&mut w.0, &f.0); // |c| < 2q
        portable::compress(1, &w, m);
    }
}
