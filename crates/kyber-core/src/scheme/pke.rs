//! K-PKE (FIPS 203, section 5). The comments give the standard's lines.

use super::{PrivateKey, PublicKey, Scheme};
use crate::backend::{
    ENCODED_POLY_LEN, EncodedPoly, Kernels, MatrixOrder, NttPoly, Parameters, Wiped, Workspace,
};

/// Splits an encapsulation key into the encoded t̂ and ρ.
pub(super) fn split_key(ek: &[u8]) -> (&[EncodedPoly], &[u8; 32]) {
    let (t_hat, rho) = ek.split_last_chunk().expect("a key ends in ρ");
    (t_hat.as_chunks().0, rho)
}

/// ByteDecode₁₂ of t̂ or ŝ, into `room`.
pub(super) fn decode_vector<'a>(
    kernels: &dyn Kernels,
    encoded: &[EncodedPoly],
    room: &'a mut [NttPoly],
) -> &'a [NttPoly] {
    for (bytes, f_hat) in encoded.iter().zip(&mut *room) {
        kernels.decode(bytes, f_hat);
    }
    room
}

impl Scheme<'_> {
    /// K-PKE.KeyGen (Algorithm 13), which hands each piece of `ek` to the long hash as it appears.
    ///
    /// A prepared key passes `a_hat_transposed`, to keep the matrix.
    pub(super) fn generate_pke_keys(
        &mut self,
        d: &[u8; 32],
        ek: &mut [u8],
        dk: &mut [EncodedPoly],
        mut a_hat_transposed: Option<&mut [NttPoly]>,
    ) {
        let Parameters { k, eta1, .. } = self.parameters;
        let kernels = self.kernels;

        // (ρ, σ) ← G(d ‖ k)
        let mut seeds = Wiped::<[[u8; 32]; 2]>::ZERO;
        self.expand_key_seed(d, &mut seeds);
        let [rho, sigma] = &*seeds;
        (self.declassify)(rho);
        let Workspace { hasher, noise, multiplicands, ntt_poly: f_hat, .. } = &mut self.workspace;
        hasher.start_matrix(rho, MatrixOrder::Plain);

        // s and e ← SamplePolyCBD(PRF(σ, N))
        let noise = &mut noise[..2 * k];
        noise.iter_mut().for_each(|noise| noise.eta = eta1);
        hasher.prf(sigma, noise);
        let (s, e) = noise.split_at(k);

        // ŝ ← NTT(s); dk ← ByteEncode₁₂(ŝ)
        for i in 0..k {
            kernels.noise_ntt(&s[i], f_hat);
            kernels.prepare_multiplicand(f_hat, &mut multiplicands[i]);
            kernels.encode(f_hat, &mut dk[i]);
        }

        // t̂ ← Â ∘ ŝ + NTT(e); ek ← ByteEncode₁₂(t̂) ‖ ρ
        let (encoded_t_hat, ek_rho) = ek.as_chunks_mut::<ENCODED_POLY_LEN>();
        let mut t_hat = Wiped::<NttPoly>::ZERO;
        for i in 0..k {
            let row = hasher.matrix_row(i);
            if let Some(transposed) = &mut a_hat_transposed {
                (0..k).for_each(|j| transposed[j * k + i] = row[j]);
            }
            kernels.inner_product(row, multiplicands, &mut t_hat);
            kernels.noise_ntt(&e[i], f_hat);
            kernels.add(&mut t_hat.0, &f_hat.0); // |c| < 7q
            kernels.encode(&t_hat, &mut encoded_t_hat[i]);
            (self.declassify)(&encoded_t_hat[i]);
            hasher.absorb(&encoded_t_hat[i]);
        }
        ek_rho.copy_from_slice(rho);
        hasher.absorb(rho);
    }

    /// Lines 3 to 8 of Algorithm 14, which the hasher carries out when it has lanes to spare.
    pub(super) fn announce_matrix_of(&mut self, ek: &[u8]) {
        let (_, rho) = split_key(ek);
        self.workspace.hasher.start_matrix(rho, MatrixOrder::Transposed);
    }

    /// K-PKE.Encrypt (Algorithm 14). The matrix of an encoded key must have been announced.
    pub(super) fn encrypt(&mut self, ek: PublicKey<'_>, m: &[u8; 32], r: &[u8; 32], c: &mut [u8]) {
        let Parameters { k, eta1, eta2, du, dv, .. } = self.parameters;
        let kernels = self.kernels;
        let Workspace { hasher, noise, multiplicands, decoded, polys: [f, mu], ntt_poly: f_hat } =
            &mut self.workspace;
        let (c1, c2) = c.split_at_mut(32 * du * k);

        // t̂ ← ByteDecode₁₂(ek)
        let t_hat = match ek {
            PublicKey::Encoded(ek) => decode_vector(kernels, split_key(ek).0, decoded),
            PublicKey::Prepared(ek) => ek.t_hat,
        };

        // y, e₁ and e₂ ← SamplePolyCBD(PRF(r, N))
        for (n, noise) in noise.iter_mut().enumerate() {
            noise.eta = if n < k { eta1 } else { eta2 };
        }
        hasher.prf(r, noise);
        let (y, e1, e2) = (&noise[..k], &noise[k..2 * k], &noise[2 * k]);

        // ŷ ← NTT(y)
        for (y, y_hat) in y.iter().zip(multiplicands.iter_mut()) {
            kernels.noise_ntt(y, f_hat);
            kernels.prepare_multiplicand(f_hat, y_hat);
        }

        // u ← NTT⁻¹(Âᵀ ∘ ŷ) + e₁; c₁ ← ByteEncode_du(Compress_du(u))
        for i in 0..k {
            let row = match ek {
                PublicKey::Encoded(_) => hasher.matrix_row(i),
                PublicKey::Prepared(ek) => &ek.a_hat_transposed[i * k..][..k],
            };
            kernels.inner_product(row, multiplicands, f_hat);
            kernels.inverse_ntt(f_hat, f);
            kernels.add_noise(&e1[i], f); // |c| < q + 2
            kernels.compress(du, f, &mut c1[32 * du * i..][..32 * du]);
        }

        // μ ← Decompress₁(ByteDecode₁(m)); v ← NTT⁻¹(t̂ᵀ ∘ ŷ) + e₂ + μ; c₂ ← ByteEncode_dv(Compress_dv(v))
        kernels.decompress(1, m, mu);
        kernels.inner_product(t_hat, multiplicands, f_hat);
        kernels.inverse_ntt(f_hat, f);
        kernels.add_noise(e2, f);
        kernels.add(&mut f.0, &mu.0); // |c| < 1.5q + 3
        kernels.compress(dv, f, c2);
    }

    /// K-PKE.Decrypt (Algorithm 15).
    pub(super) fn decrypt(&mut self, dk: PrivateKey<'_>, c: &[u8], m: &mut [u8; 32]) {
        let Parameters { k, du, dv, .. } = self.parameters;
        let kernels = self.kernels;
        let Workspace { multiplicands, decoded, polys: [f, w], ntt_poly: f_hat, .. } =
            &mut self.workspace;
        let (c1, c2) = c.split_at(32 * du * k);

        // u′ ← Decompress_du(ByteDecode_du(c₁))
        for (i, u_hat) in multiplicands.iter_mut().enumerate() {
            kernels.decompress(du, &c1[32 * du * i..][..32 * du], f);
            kernels.ntt(f, f_hat);
            kernels.prepare_multiplicand(f_hat, u_hat);
        }

        // ŝ ← ByteDecode₁₂(dk)
        let s_hat = match dk {
            PrivateKey::Encoded(dk) => decode_vector(kernels, dk.s_hat.as_chunks().0, decoded),
            PrivateKey::Prepared(dk) => dk.s_hat,
        };

        // w ← v′ − NTT⁻¹(ŝᵀ ∘ NTT(u′)); m ← ByteEncode₁(Compress₁(w))
        kernels.decompress(dv, c2, w);
        kernels.inner_product(s_hat, multiplicands, f_hat);
        kernels.inverse_ntt(f_hat, f);
        kernels.subtract(&mut w.0, &f.0); // |c| < 2q
        kernels.compress(1, w, m);
    }
}
