//! The part of encapsulation and decapsulation that depends on the key alone.

use super::Scheme;
use super::pke::{decode_vector, split_key};
use crate::backend::{EncodedPoly, Kernels, MatrixUse, NttPoly};
use crate::{Algorithm, Backend};

/// Where the polynomials of a prepared key are written.
pub struct Expansion<'a> {
    /// Row by row.
    pub a_hat_transposed: &'a mut [NttPoly],
    pub t_hat: &'a mut [NttPoly],
    /// Empty for a public key.
    pub s_hat: &'a mut [NttPoly],
}

impl Expansion<'_> {
    pub(super) fn decode(&mut self, kernels: &dyn Kernels, ek: &[u8], dk_pke: &[EncodedPoly]) {
        decode_vector(kernels, split_key(ek).0, self.t_hat);
        decode_vector(kernels, dk_pke, self.s_hat);
    }
}

/// Lines 2 to 8 of Algorithm 14, line 5 of Algorithm 15, and H(ek) if there is an `ek_hash` to fill.
pub fn prepare(
    algorithm: Algorithm,
    backend: Backend,
    (ek, dk_pke): (&[u8], &[EncodedPoly]),
    mut expansion: Expansion<'_>,
    mut ek_hash: Option<&mut [u8; 32]>,
) {
    Scheme::run(algorithm, backend, MatrixUse::Sampled, |scheme| {
        if ek_hash.is_some() {
            scheme.announce_hash_of(ek);
        }
        scheme.announce_matrix_of(ek);
        expansion.decode(scheme.kernels, ek, dk_pke);
        let (k, hasher) = (scheme.parameters.k, &mut scheme.workspace.hasher);
        for i in 0..k {
            hasher.write_matrix_row(i, &mut expansion.a_hat_transposed[i * k..][..k]);
        }
        if let Some(ek_hash) = &mut ek_hash {
            hasher.finish_long_hash(ek_hash);
        }
    });
}
