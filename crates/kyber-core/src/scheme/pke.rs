//! K-PKE (FIPS 203, section 5). The comments give the standard's lines.

use super::noise::Prf;
use super::{PrivateKey, PublicKey, Scheme};
use crate::backend::{
    ENCODED_POLY_LEN, EncodedPoly, Kernels, MAX_RANK, MatrixOrder, NttPoly, Parameters, Row, Wiped,
    Workspace,
};

/// Which parts of the ciphertext c₁ ‖ c₂ are made.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Parts {
    Both,
    /// c₁ does not depend on t̂, so the encoded key may be ρ alone.
    First,
    /// c₂ does not depend on the matrix, so that need not be announced.
    Second,
}

/// What becomes of the ciphertext, one compressed polynomial at a time.
pub(super) enum Output<'a> {
    Written(&'a mut [u8]),
    /// It stays secret, and passes through `room` to be compared with `c`. If they differ, `difference` becomes nonzero.
    Compared {
        c: &'a [u8],
        room: &'a mut EncodedPoly,
        difference: &'a mut u32,
    },
}

impl Output<'_> {
    /// Takes the next 32`d` bytes from `produce`.
    #[inline(always)]
    fn put(&mut self, kernels: &dyn Kernels, d: usize, produce: impl FnOnce(&mut [u8])) {
        match self {
            Self::Written(c) => produce(c.split_off_mut(..32 * d).expect("room for c")),
            Self::Compared { c, room, difference } => {
                let piece = &mut room[..32 * d];
                produce(piece);
                **difference |= kernels.difference(c.split_off(..32 * d).expect("all of c"), piece);
            }
        }
    }
}

/// Splits an encapsulation key into the encoded t̂ and ρ.
pub(crate) fn split_key(ek: &[u8]) -> (&[EncodedPoly], &[u8; 32]) {
    let (t_hat, rho) = ek.split_last_chunk().expect("a key ends in ρ");
    (t_hat.as_chunks().0, rho)
}

/// ByteDecode₁₂ of t̂ or ŝ, into `room`. Without room, it is left to the product.
pub(super) fn decode_vector<'a>(
    kernels: &dyn Kernels,
    encoded: &'a [EncodedPoly],
    room: &'a mut [NttPoly],
) -> Row<'a> {
    if room.is_empty() {
        return Row::Encoded(encoded);
    }
    for (bytes, f_hat) in encoded.iter().zip(&mut *room) {
        kernels.decode(bytes, f_hat);
    }
    Row::Decoded(room)
}

/// Transposes a matrix of rank `k`.
fn transpose(matrix: &mut [NttPoly], k: usize) {
    for i in 1..k {
        let (above, row) = matrix.split_at_mut(i * k);
        (0..i).for_each(|j| core::mem::swap(&mut row[j], &mut above[j * k + i]));
    }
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
        let Workspace { hasher, noise, multiplicands: s_hat, .. } = &mut self.workspace;
        hasher.start_matrix(rho, MatrixOrder::Plain);

        // s ← SamplePolyCBD(PRF(σ, N)); ŝ ← NTT(s); dk ← ByteEncode₁₂(ŝ)
        let etas = [eta1; 2 * MAX_RANK];
        let mut prf = Prf::new(sigma, &etas[..2 * k], noise);
        for (i, dk) in dk.iter_mut().enumerate() {
            kernels.prepare_noise(prf.next(*hasher), s_hat, i, Some(dk));
        }

        // e ← SamplePolyCBD(PRF(σ, N)); t̂ ← Â ∘ ŝ + NTT(e); ek ← ByteEncode₁₂(t̂) ‖ ρ
        let (encoded_t_hat, ek_rho) = ek.as_chunks_mut::<ENCODED_POLY_LEN>();
        for i in 0..k {
            let e = prf.next(*hasher);
            let row = match &mut a_hat_transposed {
                None => hasher.matrix_row(i),
                Some(a_hat) => {
                    let row = &mut a_hat[i * k..][..k];
                    hasher.write_matrix_row(i, row);
                    Row::Decoded(row)
                }
            };
            kernels.encode_product(row, s_hat, e, &mut encoded_t_hat[i]);
            (self.declassify)(&encoded_t_hat[i]);
            hasher.absorb(&encoded_t_hat[i]);
        }
        ek_rho.copy_from_slice(rho);
        hasher.absorb(rho);
        if let Some(a_hat) = a_hat_transposed {
            transpose(a_hat, k);
        }
    }

    /// Lines 3 to 8 of Algorithm 14, which the hasher carries out when it has lanes to spare.
    pub(super) fn announce_matrix_of(&mut self, ek: &[u8]) {
        let (_, rho) = split_key(ek);
        self.workspace.hasher.start_matrix(rho, MatrixOrder::Transposed);
    }

    /// K-PKE.Encrypt (Algorithm 14). The matrix of an encoded key must have been announced.
    pub(super) fn encrypt(
        &mut self,
        ek: PublicKey<'_>,
        m: &[u8; 32],
        r: &[u8; 32],
        parts: Parts,
        mut c: Output<'_>,
    ) {
        let Parameters { k, eta1, eta2, du, dv, .. } = self.parameters;
        let kernels = self.kernels;
        let Workspace { hasher, noise, multiplicands: y_hat, decoded } = &mut self.workspace;

        // t̂ ← ByteDecode₁₂(ek)
        let t_hat = match ek {
            PublicKey::Encoded(ek) => decode_vector(kernels, split_key(ek).0, decoded),
            PublicKey::Prepared(ek) => Row::Decoded(ek.t_hat),
        };

        // y ← SamplePolyCBD(PRF(r, N)); ŷ ← NTT(y)
        let etas: [_; 2 * MAX_RANK + 1] = core::array::from_fn(|n| if n < k { eta1 } else { eta2 });
        let mut prf = Prf::new(r, &etas[..2 * k + 1], noise);
        for i in 0..k {
            kernels.prepare_noise(prf.next(*hasher), y_hat, i, None);
        }

        // e₁ ← SamplePolyCBD(PRF(r, N)); u ← NTT⁻¹(Âᵀ ∘ ŷ) + e₁; c₁ ← ByteEncode_du(Compress_du(u))
        for i in 0..k {
            let e1 = prf.next(*hasher);
            if parts == Parts::Second {
                continue;
            }
            c.put(kernels, du, |c1| match ek {
                PublicKey::Encoded(_) => {
                    kernels.compress_product(hasher.matrix_row(i), y_hat, e1, None, du, c1);
                }
                PublicKey::Prepared(ek) => {
                    let row = &ek.a_hat_transposed[i * k..][..k];
                    kernels.compress_product(Row::Decoded(row), y_hat, e1, None, du, c1);
                }
            });
        }
        if parts == Parts::First {
            return;
        }

        // e₂ ← SamplePolyCBD(PRF(r, N))
        let e2 = prf.next(*hasher);

        // μ ← Decompress₁(ByteDecode₁(m)); v ← NTT⁻¹(t̂ᵀ ∘ ŷ) + e₂ + μ; c₂ ← ByteEncode_dv(Compress_dv(v))
        c.put(kernels, dv, |c2| kernels.compress_product(t_hat, y_hat, e2, Some(m), dv, c2));
    }

    /// K-PKE.Decrypt (Algorithm 15).
    pub(super) fn decrypt(&mut self, dk: PrivateKey<'_>, c: &[u8], m: &mut [u8; 32]) {
        let Parameters { k, du, dv, .. } = self.parameters;
        let kernels = self.kernels;
        let Workspace { multiplicands: u_hat, decoded, .. } = &mut self.workspace;
        let (c1, c2) = c.split_at(32 * du * k);

        // û ← NTT(Decompress_du(ByteDecode_du(c₁)))
        for i in 0..k {
            kernels.prepare_compressed(du, &c1[32 * du * i..][..32 * du], u_hat, i);
        }

        // ŝ ← ByteDecode₁₂(dk)
        let s_hat = match dk {
            PrivateKey::Encoded(dk) => decode_vector(kernels, dk.s_hat.as_chunks().0, decoded),
            PrivateKey::Prepared(dk) => Row::Decoded(dk.s_hat),
        };

        // w ← Decompress_dv(ByteDecode_dv(c₂)) − NTT⁻¹(ŝᵀ ∘ û); m ← ByteEncode₁(Compress₁(w))
        kernels.recover_message(s_hat, u_hat, dv, c2, m);
    }
}
