//! The internal algorithms of the KEM (FIPS 203, section 6), from slots to slots.

use kyber_simd::backend::HashFunction::{G, H};
use kyber_simd::backend::parts::{PreparedPrivateParts, PreparedPublicParts};
use kyber_simd::backend::wide::{Wide, transpose_in, transpose_out};
use kyber_simd::backend::{Vector, declassify};

use super::buffers::{Buffers, POLY_WORDS, SeedWords};
use super::{Keys, Scheme};
use crate::kernels::kernel;
use crate::slot::Slot;

impl<L: Wide> Scheme<L> {
    /// ML-KEM.KeyGen_internal (Algorithm 16).
    pub(super) fn generate(&mut self, slots: &mut [Slot]) {
        let (lanes, vector_words) = (self.lanes, self.parameters.k * POLY_WORDS);
        transpose_in(lanes, slots, |slot| &slot.seed[0], &mut self.buffers.seeds.m);
        self.expand_key_seed();

        // ρ passes through the slots, where it is bytes that can be marked as public.
        transpose_out(lanes, &self.buffers.seeds.g[0], slots, |slot| &mut slot.rho);
        slots.iter().for_each(|slot| declassify(self.backend, &slot.rho));
        transpose_in(lanes, slots, |slot| &slot.rho, &mut self.buffers.ek[vector_words..]);

        self.generate_pke_keys();
        let Buffers { ek, ek_hash, encoded, .. } = &mut self.buffers;
        self.sponge.hash(H, &[ek], &[], ek_hash);
        transpose_out(lanes, ek, slots, |slot| &mut slot.ek);
        transpose_out(lanes, ek_hash, slots, |slot| &mut slot.ek_hash);
        transpose_out(lanes, &encoded[..vector_words], slots, |slot| &mut slot.s_hat);
        slots.iter().for_each(|slot| declassify(self.backend, &slot.ek));
    }

    /// ML-KEM.Encaps_internal (Algorithm 17).
    pub(super) fn encapsulate(&mut self, keys: Keys, slots: &mut [Slot]) {
        let lanes = self.lanes;
        if keys == Keys::Distinct {
            self.read_public_keys(slots);
            self.sponge.hash(H, &[&self.buffers.ek], &[], &mut self.buffers.ek_hash);
        }
        transpose_in(lanes, slots, |slot| &slot.seed[0], &mut self.buffers.seeds.m);
        self.derive_message();
        self.encrypt_message(keys);
        self.derive_sent_secret();

        let Buffers { c, encoded, seeds, .. } = &self.buffers;
        transpose_out(lanes, &encoded[..c.len()], slots, |slot| &mut slot.c);
        transpose_out(lanes, &seeds.secret, slots, |slot| &mut slot.secret);
        slots.iter().for_each(|slot| declassify(self.backend, &slot.c));
    }

    /// ML-KEM.Decaps_internal (Algorithm 18).
    pub(super) fn decapsulate(&mut self, keys: Keys, slots: &mut [Slot]) {
        let (lanes, vector_words) = (self.lanes, self.parameters.k * POLY_WORDS);
        if keys == Keys::Distinct {
            self.read_public_keys(slots);
            let Buffers { ek_hash, encoded, seeds, .. } = &mut self.buffers;
            transpose_in(lanes, slots, |slot| &slot.ek_hash, ek_hash);
            transpose_in(lanes, slots, |slot| &slot.seed[1], &mut seeds.z);
            transpose_in(lanes, slots, |slot| &slot.s_hat, &mut encoded[..vector_words]);
            self.open_private_keys();
        }
        transpose_in(lanes, slots, |slot| &slot.c, &mut self.buffers.c);
        self.decrypt(keys);
        self.encrypt_message(keys);
        let rejected = mask_of_differences(lanes, &self.buffers.c, &self.buffers.encoded);
        self.derive_received_secret(rejected);
        transpose_out(lanes, &self.buffers.seeds.secret, slots, |slot| &mut slot.secret);
    }

    pub(super) fn share_public_key(&mut self, key: PreparedPublicParts<'_>) {
        self.share_matrix(key.a_hat_transposed, key.t_hat);
        splat_words(self.lanes, key.ek_hash, &mut self.buffers.ek_hash);
    }

    pub(super) fn share_private_key(&mut self, key: PreparedPrivateParts<'_>) {
        self.share_public_key(key.public);
        self.share_s_hat(key.s_hat);
        splat_words(self.lanes, key.z, &mut self.buffers.seeds.z);
    }

    fn read_public_keys(&mut self, slots: &[Slot]) {
        transpose_in(self.lanes, slots, |slot| &slot.ek, &mut self.buffers.ek);
        self.open_public_keys();
    }

    /// (K, r) ← G(m ‖ H(ek)); c ← K-PKE.Encrypt(ek, m, r).
    fn encrypt_message(&mut self, keys: Keys) {
        let Buffers { ek_hash, seeds, .. } = &mut self.buffers;
        self.sponge.hash(G, &[&seeds.m, ek_hash], &[], seeds.g.as_flattened_mut());
        self.encrypt(keys);
    }
}

/// −1 in each lane where `c` differs from the start of `c_again`, and 0 elsewhere.
fn mask_of_differences<L: Wide>(lanes: L, c: &[L::Vector], c_again: &[L::Vector]) -> L::Vector {
    kernel!(lanes, {
        let zero = lanes.splat(0);
        let mut bits = zero;
        for (&a, &b) in c.iter().zip(&c_again[..c.len()]) {
            bits = bits | (a ^ b);
        }
        bits.greater_than(zero) | zero.greater_than(bits)
    })
}

/// Puts the same bytes in every lane.
fn splat_words<L: Wide>(lanes: L, bytes: &[u8; 32], words: &mut SeedWords<L>) {
    kernel!(
        lanes,
        for (word, &bytes) in words.iter_mut().zip(bytes.as_chunks().0) {
            *word = lanes.splat(i16::from_le_bytes(bytes));
        }
    );
}
