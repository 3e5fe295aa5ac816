//! All that separates round-3 Kyber from ML-KEM. `kyber-core`'s file of this name has the table.

use kyber_simd::backend::Family::{Kyber, MlKem};
use kyber_simd::backend::HashFunction::{G, H, J};
use kyber_simd::backend::wide::Wide;

use super::Scheme;
use super::buffers::{Buffers, SeedWords, Seeds};
use crate::kernels::kernel;

impl<L: Wide> Scheme<L> {
    /// From d to (ρ, σ).
    pub(super) fn expand_key_seed(&mut self) {
        let suffix: &[u8] = match self.parameters.family {
            MlKem => &[self.parameters.k as u8],
            Kyber => &[],
        };
        let Seeds { m: d, g, .. } = &mut self.buffers.seeds;
        self.sponge.hash(G, &[d], suffix, g.as_flattened_mut());
    }

    /// From the random bytes to the message, in their place.
    pub(super) fn derive_message(&mut self) {
        if self.parameters.family == Kyber {
            let Seeds { m, secret: hashed, .. } = &mut self.buffers.seeds;
            self.sponge.hash(H, &[m], &[], hashed);
            *m = *hashed;
        }
    }

    /// From K and the ciphertext in `encoded`.
    pub(super) fn derive_sent_secret(&mut self) {
        let Buffers { c, encoded, seeds: Seeds { m: c_hash, g: [k, _], secret, .. }, .. } =
            &mut self.buffers;
        match self.parameters.family {
            MlKem => *secret = *k,
            Kyber => {
                self.sponge.hash(H, &[&encoded[..c.len()]], &[], c_hash);
                self.sponge.hash(J, &[k, c_hash], &[], secret);
            }
        }
    }

    /// Implicit rejection in the lanes of the secret mask `rejected`.
    pub(super) fn derive_received_secret(&mut self, rejected: L::Vector) {
        let Buffers { c, seeds: Seeds { m: digest, g: [k, _], z, secret }, .. } = &mut self.buffers;
        match self.parameters.family {
            MlKem => {
                self.sponge.hash(J, &[z, c], &[], digest);
                replace_lanes(self.lanes, k, digest, rejected);
                *secret = *k;
            }
            Kyber => {
                self.sponge.hash(H, &[c], &[], digest);
                replace_lanes(self.lanes, k, z, rejected);
                self.sponge.hash(J, &[k, digest], &[], secret);
            }
        }
    }
}

/// Copies `other` into `words` in the lanes of `mask`.
fn replace_lanes<L: Wide>(
    lanes: L,
    words: &mut SeedWords<L>,
    other: &SeedWords<L>,
    mask: L::Vector,
) {
    kernel!(
        lanes,
        for (word, &other) in words.iter_mut().zip(other) {
            *word = *word ^ ((*word ^ other) & mask);
        }
    );
}
