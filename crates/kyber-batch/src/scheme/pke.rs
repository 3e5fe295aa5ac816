//! K-PKE (FIPS 203, section 5). The comments give the standard's lines.
//!
//! A product that is to be compressed to d bits is scaled by 2^d, and by the 1/128 of the inverse NTT.
//! The compression kernels expect that, so the results are the standard's.

use kyber_simd::backend::wide::{
    Matrix, MatrixSampler, PairedPoly, Scale, Wide, WideSeed, compress_u, compress_v,
    declassify_seed, decode, decompress, encode, inverse_ntt, multiply, noise_ntt, ntt,
    recover_message,
};
use kyber_simd::backend::{MatrixOrder, Parameters};

use super::{POLY_WORDS, PrivateKey, PublicKey, Scheme, Words};

/// ByteDecode₁₂ of t̂ or ŝ, into `room`.
fn decode_vector<L: Wide>(lanes: L, encoded: &Words<L>, room: &mut [PairedPoly<L>]) {
    for (words, entry) in encoded.as_chunks::<POLY_WORDS>().0.iter().zip(room) {
        decode(lanes, words, entry);
    }
}

impl<L: Wide> Scheme<L> {
    /// K-PKE.KeyGen (Algorithm 13).
    pub(super) fn generate_pke_keys(
        &mut self,
        d: &WideSeed<L>,
        ek: &mut Words<L>,
        dk: &mut Words<L>,
    ) {
        let (lanes, Parameters { k, eta1, .. }) = (self.lanes, self.parameters);

        // (ρ, σ) ← G(d ‖ k); Â ← SampleNTT(ρ ‖ j ‖ i)
        let [rho, sigma] = &mut self.expand_key_seed(d);
        declassify_seed(lanes, self.backend, rho);
        self.sample_matrix(rho, MatrixOrder::Plain);
        let Self { hasher, matrix, polys, .. } = self;

        // ŝ ← NTT(SamplePolyCBD(PRF(σ, N))); dk ← ByteEncode₁₂(ŝ)
        for (i, s_hat) in polys[..k].iter_mut().enumerate() {
            noise_ntt(lanes, hasher.prf(eta1, sigma, i), s_hat);
        }
        for (i, s_hat) in polys[..k].iter().enumerate() {
            encode(lanes, s_hat, None, &mut dk[i * POLY_WORDS..][..POLY_WORDS]);
        }

        // t̂ ← Â ∘ ŝ + NTT(SamplePolyCBD(PRF(σ, N))); ek ← ByteEncode₁₂(t̂) ‖ ρ
        multiply(lanes, k, Matrix::Distinct(&matrix[..k * k], Scale::ONE), polys);
        let (e_hat, products) = polys.split_last_mut().expect("there are k + 1");
        for (i, product) in products.iter().enumerate() {
            noise_ntt(lanes, hasher.prf(eta1, sigma, k + i), e_hat);
            encode(lanes, product, Some(e_hat), &mut ek[i * POLY_WORDS..][..POLY_WORDS]);
        }
        ek[k * POLY_WORDS..].copy_from_slice(rho);
    }

    /// K-PKE.Encrypt (Algorithm 14).
    pub(super) fn encrypt(
        &mut self,
        ek: PublicKey<'_, L>,
        m: &WideSeed<L>,
        r: &WideSeed<L>,
        c: &mut Words<L>,
    ) {
        let (lanes, Parameters { k, eta1, eta2, du, dv, .. }) = (self.lanes, self.parameters);
        let (c1, c2) = c.split_at_mut(16 * du * k);

        // t̂ ← ByteDecode₁₂(ek); Â ← SampleNTT(ρ ‖ j ‖ i). Here t̂ᵀ is one more row under Âᵀ.
        let matrix = match ek {
            PublicKey::Encoded(ek) => {
                let (encoded_t_hat, rho) = ek.split_at(k * POLY_WORDS);
                self.sample_matrix(rho, MatrixOrder::Transposed);
                decode_vector(lanes, encoded_t_hat, &mut self.matrix[k * k..]);
                Matrix::Distinct(&self.matrix, Scale::for_compression(du))
            }
            PublicKey::Prepared(ek) => Matrix::Shared(&ek.a_hat_transposed_and_t_hat),
        };
        let (hasher, polys) = (&mut self.hasher, &mut self.polys);

        // ŷ ← NTT(SamplePolyCBD(PRF(r, N)))
        for (i, y_hat) in polys[..k].iter_mut().enumerate() {
            noise_ntt(lanes, hasher.prf(eta1, r, i), y_hat);
        }

        // û ← Âᵀ ∘ ŷ; v̂ ← t̂ᵀ ∘ ŷ
        multiply(lanes, k, matrix, polys);
        let (v_hat, u_hat) = polys.split_last_mut().expect("there are k + 1");

        // u ← NTT⁻¹(û) + e₁; c₁ ← ByteEncode_du(Compress_du(u))
        for (i, u_hat) in u_hat.iter_mut().enumerate() {
            let e1 = hasher.prf(eta2, r, k + i);
            compress_u(
                lanes,
                du,
                &inverse_ntt(lanes, u_hat),
                e1,
                &mut c1[16 * du * i..][..16 * du],
            );
        }

        // v ← NTT⁻¹(v̂) + e₂ + Decompress₁(ByteDecode₁(m)); c₂ ← ByteEncode_dv(Compress_dv(v))
        let e2 = hasher.prf(eta2, r, 2 * k);
        compress_v(lanes, (du, dv), &inverse_ntt(lanes, v_hat), e2, m, c2);
    }

    /// K-PKE.Decrypt (Algorithm 15). It returns m.
    pub(super) fn decrypt(&mut self, dk: PrivateKey<'_, L>, c: &Words<L>) -> WideSeed<L> {
        let (lanes, Parameters { k, du, dv, .. }) = (self.lanes, self.parameters);
        let (c1, c2) = c.split_at(16 * du * k);

        // ŝ ← ByteDecode₁₂(dk)
        let s_hat = match dk {
            PrivateKey::Encoded { dk_pke, .. } => {
                decode_vector(lanes, dk_pke, &mut self.s_hat);
                Matrix::Distinct(&self.s_hat, Scale::for_compression(1))
            }
            PrivateKey::Prepared(dk) => Matrix::Shared(&dk.s_hat),
        };

        // û ← NTT(Decompress_du(ByteDecode_du(c₁)))
        for (i, u_hat) in self.polys[..k].iter_mut().enumerate() {
            ntt(lanes, decompress(lanes, du, &c1[16 * du * i..][..16 * du], u_hat));
        }

        // w ← Decompress_dv(ByteDecode_dv(c₂)) − NTT⁻¹(ŝᵀ ∘ û); m ← ByteEncode₁(Compress₁(w))
        multiply(lanes, k, s_hat, &mut self.polys);
        let mut m = self.hasher.blank_seed();
        recover_message(lanes, dv, c2, &inverse_ntt(lanes, &mut self.polys[0]), &mut m);
        m
    }

    /// Fills the first k rows of `matrix` by SampleNTT (Algorithm 7).
    fn sample_matrix(&mut self, rho: &Words<L>, order: MatrixOrder) {
        let Self { lanes, parameters: Parameters { k, .. }, hasher, candidates, matrix, .. } = self;
        let mut sampler = MatrixSampler { lanes: *lanes, sponge: &mut hasher.sponge, candidates };
        for i in 0..*k {
            for j in 0..*k {
                sampler.sample(rho, order.suffix(i, j), &mut matrix[i * *k + j]);
            }
        }
    }
}
