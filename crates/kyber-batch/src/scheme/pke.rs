//! K-PKE (FIPS 203, section 5) on every lane. The comments give the standard's lines.

use kyber_simd::backend::field::{Factor, INVERSE_128, MONTGOMERY_RADIX};
use kyber_simd::backend::wide::{MatrixSampler, Wide, multiply_each, multiply_shared, share_entry};
use kyber_simd::backend::{HashFunction, MatrixOrder, NttPoly, Parameters};

use super::buffers::{Buffers, POLY_WORDS};
use super::{Keys, Scheme};
use crate::kernels::encode::{compress_u, compress_v, decode, decompress, encode, recover_message};
use crate::kernels::noise::noise_ntt;
use crate::kernels::ntt::{inverse_ntt, ntt};

/// What a product is multiplied by, as each kind of key takes it.
#[derive(Clone, Copy)]
struct Scale {
    shared: Factor,
    /// With the 2¹⁶ that the reduction removes.
    distinct: Factor,
}

/// 2^d / 128, for a product that an inverse NTT and then Compress_d follow.
#[inline]
const fn scale_for(d: usize) -> Scale {
    let shared = Factor::new(1 << d).times(INVERSE_128);
    Scale { shared, distinct: shared.times(MONTGOMERY_RADIX) }
}

impl<L: Wide> Scheme<L> {
    /// K-PKE.KeyGen (Algorithm 13) from line 3: takes ρ in `ek` and σ, and fills `ek` and `encoded`.
    pub(super) fn generate_pke_keys(&mut self) {
        let (lanes, Parameters { k, eta1, .. }) = (self.lanes, self.parameters);
        self.sample_matrix(MatrixOrder::Plain);

        // ŝ ← NTT(SamplePolyCBD(PRF(σ, N))); dk ← ByteEncode₁₂(ŝ)
        self.sample_vector();
        let Buffers { matrix, polys, encoded, .. } = &mut self.buffers;
        for (i, s_hat) in polys[..k].iter().enumerate() {
            encode(lanes, s_hat, None, &mut encoded[i * POLY_WORDS..]);
        }

        // t̂ ← Â ∘ ŝ + NTT(e); ek ← ByteEncode₁₂(t̂) ‖ ρ
        multiply_each(lanes, k, &matrix[..k * k], MONTGOMERY_RADIX, polys);
        for i in 0..k {
            self.prf(eta1, k + i);
            let Buffers { noise, polys, ek, .. } = &mut self.buffers;
            noise_ntt(lanes, noise, &mut polys[k]);
            encode(lanes, &polys[i], Some(&polys[k]), &mut ek[i * POLY_WORDS..]); // |c| < 7q
        }
    }

    /// Lines 2 to 8 of Algorithm 14: t̂ and Âᵀ from `ek`.
    pub(super) fn open_public_keys(&mut self) {
        let k = self.parameters.k;
        self.sample_matrix(MatrixOrder::Transposed);
        let Buffers { ek, matrix, .. } = &mut self.buffers;
        for (words, t_hat) in ek.as_chunks::<POLY_WORDS>().0.iter().zip(&mut matrix[k * k..]) {
            decode(self.lanes, words, t_hat);
        }
    }

    /// Line 5 of Algorithm 15: ŝ from `encoded`.
    pub(super) fn open_private_keys(&mut self) {
        let Buffers { encoded, s_hat, holds_s_hat, .. } = &mut self.buffers;
        *holds_s_hat = true;
        for (words, s_hat) in encoded.as_chunks::<POLY_WORDS>().0.iter().zip(s_hat) {
            decode(self.lanes, words, s_hat);
        }
    }

    pub(super) fn share_matrix(&mut self, a_hat_transposed: &[NttPoly], t_hat: &[NttPoly]) {
        let scale = self.encryption_scale();
        for (entry, shared) in
            a_hat_transposed.iter().chain(t_hat).zip(&mut self.buffers.shared_matrix)
        {
            share_entry(self.lanes, entry, scale.shared, shared);
        }
    }

    pub(super) fn share_s_hat(&mut self, s_hat: &[NttPoly]) {
        self.buffers.holds_s_hat = true;
        for (entry, shared) in s_hat.iter().zip(&mut self.buffers.shared_s_hat) {
            share_entry(self.lanes, entry, const { scale_for(1).shared }, shared);
        }
    }

    /// K-PKE.Encrypt (Algorithm 14) from line 9: takes m and r, and leaves c in `encoded`.
    pub(super) fn encrypt(&mut self, keys: Keys) {
        let (lanes, Parameters { k, eta2, du, .. }) = (self.lanes, self.parameters);
        let scale = self.encryption_scale();

        // ŷ ← NTT(SamplePolyCBD(PRF(r, N))); then Âᵀ ∘ ŷ and t̂ᵀ ∘ ŷ
        self.sample_vector();
        let Buffers { matrix, shared_matrix, polys, .. } = &mut self.buffers;
        match keys {
            Keys::Distinct => multiply_each(lanes, k, matrix, scale.distinct, polys),
            Keys::Shared => multiply_shared(lanes, k, shared_matrix, polys),
        }

        // u ← NTT⁻¹(…) + e₁; v ← NTT⁻¹(…) + e₂ + μ; c ← ByteEncode(Compress(u)) ‖ ByteEncode(Compress(v))
        for i in 0..=k {
            self.prf(eta2, k + i);
            let Buffers { noise, polys, encoded, seeds, .. } = &mut self.buffers;
            let (f, c) = (&mut polys[i], &mut encoded[16 * du * i..]);
            inverse_ntt(lanes, f);
            match (i < k, du) {
                (true, 10) => compress_u::<L, 10>(lanes, f, noise, c),
                (true, _) => compress_u::<L, 11>(lanes, f, noise, c),
                (false, 10) => compress_v::<L, 10, 4>(lanes, f, noise, &seeds.m, c),
                (false, _) => compress_v::<L, 11, 5>(lanes, f, noise, &seeds.m, c),
            }
        }
    }

    /// K-PKE.Decrypt (Algorithm 15): takes `c`, and leaves m.
    pub(super) fn decrypt(&mut self, keys: Keys) {
        let (lanes, Parameters { k, du, dv, .. }) = (self.lanes, self.parameters);
        let Buffers { c, s_hat, shared_s_hat, polys, seeds, .. } = &mut self.buffers;

        // NTT(Decompress_du(ByteDecode_du(c₁)))
        for (i, u) in polys[..k].iter_mut().enumerate() {
            match du {
                10 => decompress::<L, 10>(lanes, &c[16 * du * i..], u),
                _ => decompress::<L, 11>(lanes, &c[16 * du * i..], u),
            }
            ntt(lanes, u);
        }

        // m ← ByteEncode₁(Compress₁(v′ − NTT⁻¹(ŝᵀ ∘ NTT(u′))))
        match keys {
            Keys::Distinct => {
                multiply_each(lanes, k, s_hat, const { scale_for(1).distinct }, polys)
            }
            Keys::Shared => multiply_shared(lanes, k, shared_s_hat, polys),
        }
        inverse_ntt(lanes, &mut polys[0]);
        match dv {
            4 => recover_message::<L, 4>(lanes, &c[16 * du * k..], &polys[0], &mut seeds.m),
            _ => recover_message::<L, 5>(lanes, &c[16 * du * k..], &polys[0], &mut seeds.m),
        }
    }

    fn encryption_scale(&self) -> Scale {
        if self.parameters.du == 10 { const { scale_for(10) } } else { const { scale_for(11) } }
    }

    /// The first k² entries of `matrix`, from the ρ in `ek`.
    fn sample_matrix(&mut self, order: MatrixOrder) {
        let k = self.parameters.k;
        let Buffers { ek, candidates, matrix, .. } = &mut self.buffers;
        let mut sampler = MatrixSampler { lanes: self.lanes, sponge: &mut self.sponge, candidates };
        for i in 0..k {
            for j in 0..k {
                sampler.sample(&ek[k * POLY_WORDS..], order.suffix(i, j), &mut matrix[i * k + j]);
            }
        }
    }

    /// Starts `polys` with ŝ or ŷ, from the first k outputs of the PRF.
    fn sample_vector(&mut self) {
        for i in 0..self.parameters.k {
            self.prf(self.parameters.eta1, i);
            noise_ntt(self.lanes, &self.buffers.noise, &mut self.buffers.polys[i]);
        }
    }

    /// Starts `noise` with PRF_η(σ or r, `n`).
    fn prf(&mut self, eta: usize, n: usize) {
        let Buffers { seeds, noise, .. } = &mut self.buffers;
        self.sponge.hash(HashFunction::J, &[&seeds.g[1]], &[n as u8], &mut noise[..32 * eta]);
    }
}
