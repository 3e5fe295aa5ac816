//! All that separates round-3 Kyber from ML-KEM (FIPS 203, Appendix C).
//!
//! | step | ML-KEM | Kyber |
//! |---|---|---|
//! | (ρ, σ) | G(d ‖ k) | G(d) |
//! | message | the random bytes | H(the random bytes) |
//! | secret, if c is valid | K | J(K ‖ H(c)) |
//! | secret, if it is not | J(z ‖ c) | J(z ‖ H(c)) |

use ctutils::{Choice, CtAssign};

use super::Scheme;
use crate::backend::Family::{Kyber, MlKem};
use crate::backend::HashFunction::{G, H, J};
use crate::backend::Wiped;

impl Scheme<'_> {
    pub(super) fn expand_key_seed(&mut self, d: &[u8; 32], rho_and_sigma: &mut [[u8; 32]; 2]) {
        let suffix: &[u8] = match self.parameters.family {
            MlKem => &[self.parameters.k as u8],
            Kyber => &[],
        };
        self.workspace.hasher.short_hash(G, d, suffix, rho_and_sigma.as_flattened_mut());
    }

    pub(super) fn derive_message(&mut self, randomness: &[u8; 32], m: &mut [u8; 32]) {
        match self.parameters.family {
            MlKem => *m = *randomness,
            Kyber => self.workspace.hasher.short_hash(H, randomness, &[], m),
        }
    }

    pub(super) fn derive_sent_secret(&mut self, k: &[u8; 32], c: &[u8], secret: &mut [u8; 32]) {
        match self.parameters.family {
            MlKem => *secret = *k,
            Kyber => {
                self.announce_hash_of(c);
                self.bind_to_ciphertext(k, secret);
            }
        }
    }

    /// Announces the hash that [`Self::derive_received_secret`] ends.
    pub(super) fn announce_ciphertext_hash(&mut self, z: &[u8; 32], c: &[u8]) {
        match self.parameters.family {
            MlKem => {
                self.workspace.hasher.start_long_hash(J, z.len() + c.len());
                self.workspace.hasher.absorb(z);
                self.workspace.hasher.absorb(c);
            }
            Kyber => self.announce_hash_of(c),
        }
    }

    /// Implicit rejection. Whether the ciphertext was `accepted` is secret.
    pub(super) fn derive_received_secret(
        &mut self,
        accepted: Choice,
        k: &[u8; 32],
        z: &[u8; 32],
        secret: &mut [u8; 32],
    ) {
        match self.parameters.family {
            MlKem => {
                self.workspace.hasher.finish_long_hash(secret);
                secret.ct_assign(k, accepted);
            }
            Kyber => {
                let mut chosen = Wiped::<[u8; 32]>::ZERO;
                *chosen = *z;
                chosen.ct_assign(k, accepted);
                self.bind_to_ciphertext(&chosen, secret);
            }
        }
    }

    /// J(`key` ‖ H(c)), where H(c) is the long hash.
    fn bind_to_ciphertext(&mut self, key: &[u8; 32], secret: &mut [u8; 32]) {
        let mut c_hash = [0; 32];
        self.workspace.hasher.finish_long_hash(&mut c_hash);
        self.workspace.hasher.short_hash(J, key, &c_hash, secret);
    }
}
