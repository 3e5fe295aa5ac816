//! The prepared form of a public key, which is kept from the key's second use on.
//!
//! The traits parse a key where no backend is known, and a key that is used only once would lose time by being prepared.
//! So that happens behind a shared reference, in atomic words. There is no lock: threads that race write the same values.

use core::array::from_fn;
use core::panic::{RefUnwindSafe, UnwindSafe};
use core::sync::atomic::Ordering::{Acquire, Relaxed, Release};
use core::sync::atomic::{AtomicBool, AtomicU8, AtomicUsize};

use crate::backend::{N, NttPoly};
use crate::parameter_set::sealed::{Arrays, Sealed};
use crate::{Backend, EncapsulationKey, Kem, ParameterSet, PreparedEncapsulationKey};

/// A microcontroller has no memory to spare for it.
const IS_ENABLED: bool = !cfg!(target_os = "none");

/// How many polynomials a cache of rank `k` holds.
pub const fn cached_polys(k: usize) -> usize {
    if IS_ENABLED { k * k + k } else { 0 }
}

#[derive(Default)]
pub struct Cache<P: ParameterSet> {
    was_used: AtomicBool,
    is_filled: AtomicBool,
    /// Âᵀ and then t̂.
    polys: <<P as Sealed>::Arrays as Arrays>::CachedPolys,
    ek_hash: [AtomicU8; 32],
}

impl<P: ParameterSet> Cache<P> {
    /// Notes a use of the key, and tells whether this one should [`read`](Self::read) the cache.
    #[inline]
    pub fn pays(&self) -> bool {
        if !IS_ENABLED {
            return false;
        }
        // A `swap` would make the threads that share a key contend. A race only leaves one more use unprepared.
        let was_used = self.was_used.load(Relaxed);
        if !was_used {
            self.was_used.store(true, Relaxed);
        }
        was_used
    }

    /// Sets `key` to the prepared form of `ek`, which must be the same in every call.
    pub fn read(
        &self,
        kem: Kem<P>,
        ek: &EncapsulationKey<P>,
        key: &mut PreparedEncapsulationKey<P>,
    ) {
        if self.is_filled.load(Acquire) {
            self.load(key);
        } else {
            kem.prepare_in_place(ek, key);
            self.fill(key);
        }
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
        self.ek_hash.iter().zip(key.ek_hash).for_each(|(to, from)| to.store(from, Relaxed));
        self.is_filled.store(true, Release);
    }
}

/// The coefficients in a word.
const PER_WORD: usize = usize::BITS.div_ceil(16) as usize;

/// A polynomial whose words can be written through a shared reference.
pub struct AtomicPoly([AtomicUsize; N.div_ceil(PER_WORD)]);

/// An array of them, with the auto traits that a key promises for every parameter set.
pub trait AtomicPolys:
    AsRef<[AtomicPoly]> + Default + Send + Sync + Unpin + UnwindSafe + RefUnwindSafe
{
}

impl<const LEN: usize> AtomicPolys for [AtomicPoly; LEN] where Self: Default {}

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

impl Default for AtomicPoly {
    fn default() -> Self {
        Self([const { AtomicUsize::new(0) }; _])
    }
}

/// A key's clone is as fast as the key.
impl<P: ParameterSet> Clone for Cache<P> {
    fn clone(&self) -> Self {
        let clone = Self::default();
        if self.is_filled.load(Acquire) {
            let mut key = PreparedEncapsulationKey::blank(Backend::PORTABLE);
            self.load(&mut key);
            clone.fill(&key);
            clone.was_used.store(true, Relaxed);
        }
        clone
    }
}
