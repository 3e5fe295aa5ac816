//! ML-KEM.Encaps_internal (Algorithm 17), cut where it first needs t̂.

use super::pke::{Output, Parts};
use super::{PublicKey, Scheme};
use crate::backend::HashFunction::G;
use crate::backend::{MatrixUse, Wiped};
use crate::{Algorithm, Backend};

/// Writes c₁ and the secret, which need only ρ and H(ek) of the key.
pub fn begin(
    algorithm: Algorithm,
    backend: Backend,
    state @ [_, rho, _]: &[[u8; 32]; 3],
    c1: &mut [u8],
    secret: &mut [u8; 32],
) {
    Scheme::run(algorithm, backend, MatrixUse::Sampled, |scheme| {
        scheme.announce_matrix_of(rho);
        scheme.encapsulate_part(state, rho, Parts::First, c1, secret);
    });
}

/// Writes c₂. The caller has checked `ek` against the hash: under another t̂, c₂ could reveal m.
///
/// It derives r and ŷ again, so that only m has to be kept secret between the steps.
pub fn finish(
    algorithm: Algorithm,
    backend: Backend,
    state: &[[u8; 32]; 3],
    ek: &[u8],
    c2: &mut [u8],
) {
    // No matrix is sampled, but this kind of workspace has the room to decode t̂.
    Scheme::run(algorithm, backend, MatrixUse::Sampled, |scheme| {
        let mut secret = Wiped::<[u8; 32]>::ZERO;
        scheme.encapsulate_part(state, ek, Parts::Second, c2, &mut secret);
    });
}

impl Scheme<'_> {
    fn encapsulate_part(
        &mut self,
        [m, _, ek_hash]: &[[u8; 32]; 3],
        ek: &[u8],
        part: Parts,
        c: &mut [u8],
        secret: &mut [u8; 32],
    ) {
        // (K, r) ← G(m ‖ H(ek))
        let mut k_and_r = Wiped::<[[u8; 32]; 2]>::ZERO;
        self.workspace.hasher.short_hash(G, m, ek_hash, k_and_r.as_flattened_mut());
        let [k, r] = &*k_and_r;

        // c₁ or c₂ of K-PKE.Encrypt(ek, m, r)
        self.encrypt(PublicKey::Encoded(ek), m, r, part, Output::Written(c));
        (self.declassify)(c);
        *secret = *k;
    }
}
