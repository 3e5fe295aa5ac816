//! The internal algorithms of the KEM (FIPS 203, section 6).
//!
//! Each *announces* its long hash and its matrix as soon as it has their inputs, so that a backend can
//! compute them in Keccak lanes that would be idle. An announcement changes no result.

use ctutils::CtEq;

use super::pke::{Output, Parts};
use super::prepare::Expansion;
use super::{PrivateKey, PublicKey, Scheme};
use crate::backend::HashFunction::{G, H};
use crate::backend::{ENCODED_POLY_LEN, EncodedPoly, MatrixUse, Wiped};
use crate::{Algorithm, Backend};

/// Where key generation writes a pair. The caller adds z, which needs no processing.
pub struct NewKey<'a> {
    pub ek: &'a mut [u8],
    pub dk_pke: &'a mut [EncodedPoly],
    pub ek_hash: &'a mut [u8; 32],
    /// For a key that is to be prepared as well.
    pub expansion: Option<Expansion<'a>>,
}

/// ML-KEM.KeyGen_internal (Algorithm 16).
pub fn generate(algorithm: Algorithm, backend: Backend, d: &[u8; 32], key: NewKey<'_>) {
    let NewKey { ek, dk_pke, ek_hash, mut expansion } = key;
    Scheme::run(algorithm, backend, MatrixUse::Sampled, |scheme| {
        // (ek, dk_PKE) ← K-PKE.KeyGen(d), which feeds H(ek) as it goes
        scheme.workspace.hasher.start_long_hash(H, ek.len());
        let matrix = expansion.as_mut().map(|expansion| &mut *expansion.a_hat_transposed);
        scheme.generate_pke_keys(d, ek, dk_pke, matrix);
        scheme.workspace.hasher.finish_long_hash(ek_hash);

        if let Some(expansion) = &mut expansion {
            expansion.decode(scheme.kernels, ek, dk_pke);
        }
    });
}

/// ML-KEM.Encaps_internal (Algorithm 17).
pub fn encapsulate(
    algorithm: Algorithm,
    backend: Backend,
    ek: PublicKey<'_>,
    randomness: &[u8; 32],
    c: &mut [u8],
    secret: &mut [u8; 32],
) {
    Scheme::run(algorithm, backend, ek.matrix_use(), |scheme| {
        if let PublicKey::Encoded(ek) = ek {
            scheme.announce_hash_of(ek);
            scheme.announce_matrix_of(ek);
        }
        let mut m = Wiped::<[u8; 32]>::ZERO;
        scheme.derive_message(randomness, &mut m);

        // (K, r) ← G(m ‖ H(ek))
        let mut ek_hash = [0; 32];
        match ek {
            PublicKey::Encoded(_) => scheme.workspace.hasher.finish_long_hash(&mut ek_hash),
            PublicKey::Prepared(ek) => ek_hash = *ek.ek_hash,
        }
        let mut k_and_r = Wiped::<[[u8; 32]; 2]>::ZERO;
        scheme.workspace.hasher.short_hash(G, &m, &ek_hash, k_and_r.as_flattened_mut());
        let [k, r] = &*k_and_r;

        // c ← K-PKE.Encrypt(ek, m, r)
        scheme.encrypt(ek, &m, r, Parts::Both, Output::Written(c));
        (scheme.declassify)(c);
        scheme.derive_sent_secret(k, c, secret);
    });
}

/// ML-KEM.Decaps_internal (Algorithm 18).
///
/// With a place for `ek_hash`, it also computes H(ek) for the hash check of section 7.3, in Keccak lanes
/// beside the rest. The caller must then release the secret only if that equals the key's h.
pub fn decapsulate(
    algorithm: Algorithm,
    backend: Backend,
    dk: PrivateKey<'_>,
    c: &[u8],
    secret: &mut [u8; 32],
    mut ek_hash: Option<&mut [u8; 32]>,
) {
    let (ek, h, z) = match dk {
        PrivateKey::Encoded(dk) => (PublicKey::Encoded(dk.ek), dk.ek_hash, dk.z),
        PrivateKey::Prepared(dk) => (PublicKey::Prepared(dk.public), dk.public.ek_hash, dk.z),
    };
    Scheme::run(algorithm, backend, ek.matrix_use(), |scheme| {
        if let PublicKey::Encoded(ek) = ek {
            scheme.announce_matrix_of(ek);
            if ek_hash.is_some() {
                scheme.announce_hash_of(ek);
            }
        }
        scheme.announce_ciphertext_hash(z, c);

        // m′ ← K-PKE.Decrypt(dk_PKE, c)
        let mut m = Wiped::<[u8; 32]>::ZERO;
        scheme.decrypt(dk, c, &mut m);

        // (K′, r′) ← G(m′ ‖ h)
        let mut k_and_r = Wiped::<[[u8; 32]; 2]>::ZERO;
        scheme.workspace.hasher.short_hash(G, &m, h, k_and_r.as_flattened_mut());
        let [k, r] = &*k_and_r;

        // c′ ← K-PKE.Encrypt(ek_PKE, m′, r′)
        let (mut difference, room) = (0, &mut [0; ENCODED_POLY_LEN]);
        scheme.encrypt(
            ek,
            &m,
            r,
            Parts::Both,
            Output::Compared { c, room, difference: &mut difference },
        );
        if let Some(ek_hash) = &mut ek_hash {
            scheme.workspace.hasher.finish_long_hash(ek_hash);
        }

        // if c ≠ c′, then K′ ← J(z ‖ c)
        scheme.derive_received_secret(difference.ct_eq(&0), k, z, secret);
    });
}

impl Scheme<'_> {
    /// Announces H(`bytes`) as a long hash.
    pub(super) fn announce_hash_of(&mut self, bytes: &[u8]) {
        self.workspace.hasher.start_long_hash(H, bytes.len());
        self.workspace.hasher.absorb(bytes);
    }
}
