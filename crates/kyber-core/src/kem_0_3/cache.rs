//! The prepared form of a public key, which is computed at the key's second use and then kept.
//!
//! The traits parse a key where no backend is known, and a key that is used only once would lose time by being prepared.
//! So a key is prepared in a call that has only `&self`, and the result is kept in atomic words. There is no lock:
//! threads that race write the same values.

#![allow(
    clippy::declare_interior_mutable_const,
    reason = "each use of them is meant to be a new value"
)]

use core::array::from_fn;
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};

use crate::backend::{N, NttPoly, parts::PreparedPublicParts};
use crate::parameter_set::sealed::{Arrays, Sealed, Shareable};
use crate::scheme::PublicKey;
use crate::{EncapsulationKey, Kem, ParameterSet, PreparedEncapsulationKey};

pub struct Cache<P: ParameterSet> {
    was_used: AtomicBool,
    is_filled: AtomicBool,
    /// Âᵀ and then t̂.
    polys: <<P as Sealed>::Arrays as Arrays>::MatrixAndVector<AtomicPoly>,
    ek_hash: [AtomicU8; 32],
}

impl<P: ParameterSet> Cache<P> {
    pub const EMPTY: Self = Self {
        was_used: AtomicBool::new(false),
        is_filled: AtomicBool::new(false),
        polys: Shareable::ZERO,
        ek_hash: [const { AtomicU8::new(0) }; _],
    };

    /// Calls `operation` with `ek` as it is the first time, and prepared after that. It must always be the same key.
    pub fn with_key<R>(
        &self,
        kem: Kem<P>,
        ek: &EncapsulationKey<P>,
        operation: impl FnOnce(PublicKey<'_>) -> R,
    ) -> R {
        let mut prepared;
        // A `swap` would make the threads that share a key contend. A race only leaves one more use unprepared.
        operation(if self.was_used.load(Relaxed) {
            prepared = PreparedEncapsulationKey::blank(kem.backend());
            if self.is_filled.load(Acquire) {
                self.load(&mut prepared);
            } else {
                kem.prepare_in_place(ek, &mut prepared);
                self.fill(&prepared);
            }
            PublicKey::Prepared(PreparedPublicParts::of(&prepared))
        } else {
            self.was_used.store(true, Relaxed);
            PublicKey::Encoded(ek.as_bytes())
        })
    }

    fn load(&self, key: &mut PreparedEncapsulationKey<P>) {
        let (matrix, t_hat) = self.polys.as_ref().split_at(key.a_hat_transposed.as_ref().len());
        matrix.iter().zip(key.a_hat_transposed.as_mut()).for_each(|(from, to)| from.load(to));
        t_hat.iter().zip(key.t_hat.as_mut()).for_each(|(from, to)| from.load(to));
        key.ek_hash = from_fn(|i| self.ek_hash[i].load(Relaxed));
    }

    fn fill(&self, key: &PreparedEncapsulationKey<P>) {
        let polys = key.a_hat_transposed.as_ref().iter().chain(key.t_hat.as_ref());
        self.polys.as_ref().iter().zip(polys).for_each(|(to, from)| to.store(from));
        self.finish_filling(key.ek_hash);
    }

    /// Takes over what `other` has computed for the same key.
    pub fn copy_from(&self, other: &Self) {
        if other.is_filled.load(Acquire) {
            for (to, from) in self.polys.as_ref().iter().zip(other.polys.as_ref()) {
                to.0.iter()
                    .zip(&from.0)
                    .for_each(|(to, from)| to.store(from.load(Relaxed), Relaxed));
            }
            self.finish_filling(from_fn(|i| other.ek_hash[i].load(Relaxed)));
            self.was_used.store(true, Relaxed);
        }
    }

    fn finish_filling(&self, ek_hash: [u8; 32]) {
        self.ek_hash.iter().zip(ek_hash).for_each(|(to, from)| to.store(from, Relaxed));
        self.is_filled.store(true, Release);
    }
}

/// The coefficients in a word.
const PER_WORD: usize = usize::BITS.div_ceil(16) as usize;

/// A polynomial that can be written through a shared reference.
struct AtomicPoly([AtomicUsize; N.div_ceil(PER_WORD)]);

impl AtomicPoly {
    fn load(&self, f_hat: &mut NttPoly) {
        for (word, coefficients) in self.0.iter().zip(f_hat.0.as_chunks_mut::<PER_WORD>().0) {
            let word = word.load(Relaxed);
            *coefficients = from_fn(|i| (word >> (16 * i)) as i16);
        }
    }

    fn store(&self, f_hat: &NttPoly) {
        for (word, coefficients) in self.0.iter().zip(f_hat.0.as_chunks::<PER_WORD>().0) {
            let placed = (0..PER_WORD).map(|i| usize::from(coefficients[i] as u16) << (16 * i));
            word.store(placed.sum(), Relaxed);
        }
    }
}

impl Shareable for AtomicPoly {
    const ZERO: Self = Self([const { AtomicUsize::new(0) }; _]);
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Backend, MlKem512, Seed};

    #[test]
    fn a_key_is_prepared_at_its_second_use() {
        let kem = Kem::<MlKem512>::with_backend(Backend::PORTABLE);
        let dk = kem.key_from_seed(&Seed::from(&[7; 64]));
        let use_is_prepared = |cache: &Cache<MlKem512>| {
            cache.with_key(kem, dk.encapsulation_key(), |ek| matches!(ek, PublicKey::Prepared(_)))
        };
        let cache = Cache::EMPTY;
        assert!(!use_is_prepared(&cache) && !cache.is_filled.load(Relaxed));
        assert!(use_is_prepared(&cache) && cache.is_filled.load(Relaxed));
        let clone = Cache::EMPTY;
        clone.copy_from(&cache);
        assert!(clone.is_filled.load(Relaxed) && use_is_prepared(&clone));
    }
}
