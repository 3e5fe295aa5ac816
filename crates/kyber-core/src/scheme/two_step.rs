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
    [m, rho, ek_hash]: &[[u8; 32]; 3],
    c1: &mut [u8],
    secret: &mut [u8; 32],
) {
    Scheme::run(algorithm, backend, MatrixUse::Sampled, |scheme| {
        scheme.announce_matrix_of(rho);

        // (K, r) ← G(m ‖ H(ek))
        let mut k_and_r = Wiped::<[[u8; 32]; 2]>::ZERO;
        scheme.workspace.hasher.short_hash(G, m, ek_hash, k_and_r.as_flattened_mut());
        let [k, r] = &*k_and_r;

        scheme.encrypt(PublicKey::Encoded(rho), m, r, Parts::First, Output::Written(c1));
        (scheme.declassify)(c1);
        *secret = *k;
    });
}

/// Writes c₂. The caller has checked `ek` against the hash: under another t̂, c₂ could reveal m.
///
/// It derives r and ŷ again, so that only m has to be kept secret between the steps.
pub fn finish(
    algorithm: Algorithm,
    backend: Backend,
    [m, _, ek_hash]: &[[u8; 32]; 3],
    ek: &[u8],
    c2: &mut [u8],
) {
    // No matrix is sampled, but this kind of workspace has the room to decode t̂.
    Scheme::run(algorithm, backend, MatrixUse::Sampled, |scheme| {
        let mut k_and_r = Wiped::<[[u8; 32]; 2]>::ZERO;
        scheme.workspace.hasher.short_hash(G, m, ek_hash, k_and_r.as_flattened_mut());
        let [_, r] = &*k_and_r;

        scheme.encrypt(PublicKey::Encoded(ek), m, r, Parts::Second, Output::Written(c2));
        (scheme.declassify)(c2);
    });
}
