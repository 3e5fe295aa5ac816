//! What the scheme calls. A bound such as |c| < q holds for every coefficient c.
//!
//! A *fused* kernel is a line or two of K-PKE. [`Composed`](super::Composed) defines each as plain kernels in a row.

use core::any::Any;
use core::panic::RefUnwindSafe;

use super::{EncodedPoly, MatrixUse, Multiplicands, Noise, Ntt, NttPoly, Row, Workspace};

/// All that the scheme needs of a backend.
///
/// A kernel may leave secrets in its frame, since [`with_workspace`](Self::with_workspace) wipes the stack.
pub trait Kernels: Ntt + Any + Sync + RefUnwindSafe {
    /// What [`Backend::name`](crate::Backend::name) returns.
    fn name(&self) -> &'static str;

    /// Which form was chosen, if the backend has several for different cores.
    fn form(&self) -> &'static str {
        ""
    }

    /// H of `bytes`, where no other hashing could share its lanes. They are public, so nothing is wiped.
    fn hash_public(&self, bytes: &[u8]) -> [u8; 32];

    /// Calls `operation` once, with a workspace of rank `k` ≤ [`MAX_RANK`](super::MAX_RANK).
    ///
    /// Afterwards it wipes the workspace and the stack below, where the kernels that `operation`
    /// called have spilled registers.
    fn with_workspace(&self, k: usize, matrix: MatrixUse, operation: &mut dyn FnMut(Workspace<'_>));

    /// Makes `g_hat` entry `i` of `vector`, with the part of a product that depends on it alone. Input: |c| < 6q.
    fn prepare_multiplicand(&self, g_hat: &NttPoly, vector: &mut Multiplicands, i: usize);

    /// Sets `h_hat` to the sum of MultiplyNTTs(f̂ᵢ, ĝᵢ) (FIPS 203, Algorithm 11), for a `row` of 2 to 4 entries.
    ///
    /// Input `row`: 0 ≤ c < 2¹². Output: |c| < q.
    fn inner_product(&self, row: Row<'_>, vector: &Multiplicands, h_hat: &mut NttPoly);

    /// ByteDecode₁₂ (FIPS 203, section 4.2.1), which leaves its reduction to the product. Output: 0 ≤ c < 2¹².
    fn decode(&self, bytes: &EncodedPoly, f_hat: &mut NttPoly);

    /// Whether every 12-bit field is below q. The bytes are public.
    fn is_reduced(&self, bytes: &EncodedPoly) -> bool;

    /// Zero exactly if `a` equals `b`. They have the same length, a multiple of 32 and at least 64.
    fn difference(&self, a: &[u8], b: &[u8]) -> u32;

    /// Fused: makes NTT(SamplePolyCBD(`noise`)) entry `i` of `vector`, and encodes it if there is a place.
    fn prepare_noise(
        &self,
        noise: &Noise,
        vector: &mut Multiplicands,
        i: usize,
        encoded: Option<&mut EncodedPoly>,
    );

    /// Fused: makes NTT(Decompress_du(ByteDecode_du(`bytes`))) entry `i` of `vector`, for du = 10 or 11.
    fn prepare_compressed(&self, du: usize, bytes: &[u8], vector: &mut Multiplicands, i: usize);

    /// Fused: ByteEncode₁₂(`row` ∘ ŝ + NTT(SamplePolyCBD(`e`))), an entry of t̂.
    fn encode_product(
        &self,
        row: Row<'_>,
        s_hat: &Multiplicands,
        e: &Noise,
        bytes: &mut EncodedPoly,
    );

    /// Fused: ByteEncode_d(Compress_d(NTT⁻¹(`row` ∘ ŷ) + SamplePolyCBD₂(`e`) + μ)), for d = 4, 5, 10 or 11.
    ///
    /// For c₂, μ is Decompress₁(ByteDecode₁(`m`)). For an entry of c₁ there is no `m`, and μ is zero.
    fn compress_product(
        &self,
        row: Row<'_>,
        y_hat: &Multiplicands,
        e: &Noise,
        m: Option<&[u8; 32]>,
        d: usize,
        bytes: &mut [u8],
    );

    /// Fused: sets `m` to ByteEncode₁(Compress₁(v − NTT⁻¹(ŝᵀ ∘ û))), where v is
    /// Decompress_dv(ByteDecode_dv(`c2`)), for dv = 4 or 5.
    fn recover_message(
        &self,
        s_hat: Row<'_>,
        u_hat: &Multiplicands,
        dv: usize,
        c2: &[u8],
        m: &mut [u8; 32],
    );
}
