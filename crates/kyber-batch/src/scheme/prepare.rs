//! A prepared key, laid out for all lanes to share. Its polynomials are never transposed: the product
//! copies each coefficient to every lane as it loads it.

use alloc::boxed::Box;
use alloc::vec;

use kyber_simd::backend::parts::{PreparedPrivateParts, PreparedPublicParts};
use kyber_simd::backend::wide::{
    Multiplicand, Scale, Wide, WideSeed, share_entry, splat_seed, wipe_vectors, zero_vector,
};
use kyber_simd::backend::{Parameters, Plain};

pub struct SharedKey<L: Wide> {
    /// The k rows of Âᵀ, and then t̂.
    pub(super) a_hat_transposed_and_t_hat: Box<[Multiplicand]>,
    pub(super) ek_hash: WideSeed<L>,
    pub(super) s_hat: Box<[Multiplicand]>,
    pub(super) z: WideSeed<L>,
}

impl<L: Wide> SharedKey<L> {
    pub fn new(lanes: L, &Parameters { k, .. }: &Parameters) -> Self {
        let seed = [zero_vector(lanes); 16];
        let entries = |count| vec![Multiplicand::ZERO; count].into();
        Self {
            a_hat_transposed_and_t_hat: entries((k + 1) * k),
            ek_hash: seed,
            s_hat: entries(k),
            z: seed,
        }
    }

    pub fn set_public(&mut self, lanes: L, parameters: &Parameters, ek: PreparedPublicParts<'_>) {
        let entries = ek.a_hat_transposed.iter().chain(ek.t_hat);
        for (entry, shared) in entries.zip(&mut self.a_hat_transposed_and_t_hat) {
            share_entry(lanes, entry, Scale::for_compression(parameters.du), shared);
        }
        splat_seed(lanes, ek.ek_hash, &mut self.ek_hash);
    }

    pub fn set_private(&mut self, lanes: L, parameters: &Parameters, dk: PreparedPrivateParts<'_>) {
        self.set_public(lanes, parameters, dk.public);
        for (entry, shared) in dk.s_hat.iter().zip(&mut self.s_hat) {
            share_entry(lanes, entry, Scale::for_compression(1), shared);
        }
        splat_seed(lanes, dk.z, &mut self.z);
    }

    /// Zeroes the private half.
    pub fn wipe(&mut self, lanes: L) {
        self.s_hat.iter_mut().for_each(Plain::wipe);
        wipe_vectors(lanes, &mut self.z);
    }
}
