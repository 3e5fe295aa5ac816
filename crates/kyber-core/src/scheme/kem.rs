//! The internal algorithms of the KEM (FIPS 203, section 6).

use ctutils::CtEq;

use super::{PrivateKey, PublicKey, Scheme};
use crate::backend::{EncodedPoly, HashFunction, NttPoly, Wiped};

impl Scheme<'_> {
    /// ML-KEM.KeyGen_internal (Algorithm 16). z needs no processing.
    pub fn generate(
        &mut self,
        d: &[u8; 32],
        ek: &mut [u8],
        s_hat: &mut [EncodedPoly],
        ek_hash: &mut [u8; 32],
        a_hat_transposed: Option<&mut [NttPoly]>,
    ) {
        self.workspace.hasher.start_long_hash(HashFunction::H, ek.len());
        self.generate_pke_keys(d, ek, s_hat, a_hat_transposed);
        self.workspace.hasher.finish_long_hash(ek_hash);
    }

    /// Announces H(`bytes`).
    pub fn start_hash_of(&mut self, bytes: &[u8]) {
        self.workspace.hasher.start_long_hash(HashFunction::H, bytes.len());
        self.workspace.hasher.absorb(bytes);
    }

    /// Ends that hash.
    pub fn finish_hash(&mut self, digest: &mut [u8; 32]) {
        self.workspace.hasher.finish_long_hash(digest);
    }

    /// ML-KEM.Encaps_internal (Algorithm 17).
    pub fn encapsulate(
        &mut self,
        key: PublicKey<'_>,
        randomness: &[u8; 32],
        c: &mut [u8],
        secret: &mut [u8; 32],
    ) {
        let mut m = Wiped::<[u8; 32]>::ZERO;
        self.derive_message(randomness, &mut m);
        let mut k = Wiped::<[u8; 32]>::ZERO;
        self.encrypt_message(key, &m, c, &mut k);
        (self.declassify)(c);
        self.derive_sent_secret(&k, c, secret);
    }

    /// ML-KEM.Decaps_internal (Algorithm 18). `c_again` receives c′, which is secret.
    pub fn decapsulate(
        &mut self,
        key: PrivateKey<'_>,
        c: &[u8],
        c_again: &mut [u8],
        secret: &mut [u8; 32],
    ) {
        self.start_ciphertext_hash(key.z, c);
        let mut m = Wiped::<[u8; 32]>::ZERO;
        self.decrypt(key.s_hat, c, &mut m);
        let mut k = Wiped::<[u8; 32]>::ZERO;
        self.encrypt_message(key.public, &m, c_again, &mut k);
        let accepted = self.kernels.difference(c, c_again).ct_eq(&0);
        self.derive_received_secret(accepted, &k, key.z, secret);
    }

    /// (K, r) ← G(m ‖ H(ek)); c ← K-PKE.Encrypt(ek, m, r).
    fn encrypt_message(
        &mut self,
        key: PublicKey<'_>,
        m: &[u8; 32],
        c: &mut [u8],
        k: &mut [u8; 32],
    ) {
        let mut ek_hash = [0; 32];
        match key.hash {
            Some(hash) => ek_hash = *hash,
            None => self.finish_hash(&mut ek_hash),
        }
        let mut k_and_r = Wiped::<[[u8; 32]; 2]>::ZERO;
        self.workspace.hasher.short_hash(HashFunction::G, m, &ek_hash, k_and_r.as_flattened_mut());
        *k = k_and_r[0];
        self.encrypt(key, m, &k_and_r[1], c);
    }
}
