//! All that separates round-3 Kyber from ML-KEM. `kyber-core`'s file of this name has the table.

use kyber_simd::backend::Family::{Kyber, MlKem};
use kyber_simd::backend::wide::{Wide, WideSeed, select_lanes};

use super::{Scheme, Words};

impl<L: Wide> Scheme<L> {
    /// Gives ρ and σ.
    pub(super) fn expand_key_seed(&mut self, d: &WideSeed<L>) -> [WideSeed<L>; 2] {
        match self.parameters.family {
            MlKem => self.hasher.g(&[d], &[self.parameters.k as u8]),
            Kyber => self.hasher.g(&[d], &[]),
        }
    }

    pub(super) fn derive_message(&mut self, randomness: &WideSeed<L>) -> WideSeed<L> {
        match self.parameters.family {
            MlKem => *randomness,
            Kyber => self.hasher.h(&[randomness]),
        }
    }

    pub(super) fn derive_sent_secret(&mut self, k: &WideSeed<L>, c: &Words<L>) -> WideSeed<L> {
        match self.parameters.family {
            MlKem => *k,
            Kyber => self.bind_to_ciphertext(k, c),
        }
    }

    /// Implicit rejection. The mask of the lanes whose ciphertexts were `rejected` is secret.
    pub(super) fn derive_received_secret(
        &mut self,
        rejected: L::Vector,
        k: &WideSeed<L>,
        z: &WideSeed<L>,
        c: &Words<L>,
    ) -> WideSeed<L> {
        match self.parameters.family {
            MlKem => select_lanes(self.lanes, rejected, &self.hasher.j(&[z, c]), k),
            Kyber => self.bind_to_ciphertext(&select_lanes(self.lanes, rejected, z, k), c),
        }
    }

    /// J(`key` ‖ H(c)).
    fn bind_to_ciphertext(&mut self, key: &WideSeed<L>, c: &Words<L>) -> WideSeed<L> {
        let c_hash = self.hasher.h(&[c]);
        self.hasher.j(&[key, &c_hash])
    }
}
