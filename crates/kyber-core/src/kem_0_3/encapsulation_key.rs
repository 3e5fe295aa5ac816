//! The traits of a public key.

use core::{fmt, marker::PhantomData};

use ::kem::{Ciphertext, InvalidKey, Key, KeyExport, KeySizeUser, SharedKey, TryKeyInit};
use rand_core::CryptoRng;

use super::{EncapsulationKey, Kem, SelectBackend, cache::Cache, handle};
use crate::ParameterSet;
use crate::backend::{Depth, Wiped, with_wiped_stack};
use crate::parameter_set::sealed::{Arrays, Sealed};
use crate::scheme::{PublicKey, kem::encapsulate};

type Sent<P, S> = (Ciphertext<Kem<P, S>>, SharedKey<Kem<P, S>>);

/// A key with its cache, which has no part in comparing or showing it.
pub(super) struct Cached<P: ParameterSet> {
    ek: crate::EncapsulationKey<P>,
    cache: Cache<P>,
}

impl<P: ParameterSet> PartialEq for Cached<P> {
    fn eq(&self, other: &Self) -> bool {
        self.ek == other.ek
    }
}

impl<P: ParameterSet> Eq for Cached<P> {}

impl<P: ParameterSet> fmt::Debug for Cached<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.ek.fmt(f)
    }
}

impl<P: ParameterSet, S> EncapsulationKey<P, S> {
    /// This is not inlined, so that the key is built in its final place, and not in 12 KiB of the caller's stack.
    #[inline(never)]
    pub(super) fn of(ek: &crate::EncapsulationKey<P>) -> Self {
        let mut key = const {
            Self(Cached { ek: crate::EncapsulationKey::BLANK, cache: Cache::EMPTY }, PhantomData)
        };
        key.0.ek.0 = ek.0;
        key
    }
}

impl<P: Clone + ParameterSet, S: Clone> Clone for EncapsulationKey<P, S> {
    // The type is spelled out, as the snapshot of the interface has it.
    #[inline(never)]
    fn clone(&self) -> EncapsulationKey<P, S> {
        let clone = Self::of(&self.0.ek);
        clone.0.cache.copy_from(&self.0.cache);
        clone
    }
}

impl<P: ParameterSet, S: SelectBackend> EncapsulationKey<P, S> {
    /// Encapsulates as [`Kem::encapsulate_deterministic`](crate::Kem::encapsulate_deterministic) does, and with the same
    /// danger.
    #[cfg(feature = "hazmat")]
    pub fn encapsulate_deterministic(
        &self,
        randomness: &hybrid_array::ArrayN<u8, 32>,
    ) -> Sent<P, S> {
        self.encapsulate_drawn(|bytes| *bytes = randomness.0)
    }

    fn encapsulate_drawn(&self, draw: impl FnOnce(&mut [u8; 32])) -> Sent<P, S> {
        self.with_fastest_form(|ek| {
            with_wiped_stack(
                Depth::COPIES,
                #[inline(always)]
                || {
                    let mut randomness = Wiped::<[u8; 32]>::ZERO;
                    draw(&mut randomness);
                    let mut sent = Sent::<P, S>::default();
                    let (c, secret) = (&mut sent.0, &mut sent.1.0);
                    encapsulate(P::ALGORITHM, S::backend(), ek, &randomness, c, secret);
                    sent
                },
            )
        })
    }

    /// Calls `operation` with the key as it is the first time, and prepared after that.
    #[inline(always)]
    pub(super) fn with_fastest_form<R>(&self, operation: impl FnOnce(PublicKey<'_>) -> R) -> R {
        self.0.cache.with_key(handle::<P, S>(), &self.0.ek, operation)
    }
}

impl<P: ParameterSet, S> From<crate::EncapsulationKey<P>> for EncapsulationKey<P, S> {
    fn from(ek: crate::EncapsulationKey<P>) -> Self {
        Self::of(&ek)
    }
}

impl<P: ParameterSet, S> AsRef<crate::EncapsulationKey<P>> for EncapsulationKey<P, S> {
    fn as_ref(&self) -> &crate::EncapsulationKey<P> {
        &self.0.ek
    }
}

impl<P: ParameterSet, S> KeySizeUser for EncapsulationKey<P, S> {
    type KeySize = <<P as Sealed>::Arrays as Arrays>::EncapsulationKeySize;
}

impl<P: ParameterSet, S> TryKeyInit for EncapsulationKey<P, S> {
    fn new(bytes: &Key<Self>) -> Result<Self, InvalidKey> {
        crate::EncapsulationKey::from_bytes(bytes).map(Self::from).map_err(|_| InvalidKey)
    }
}

impl<P: ParameterSet, S> KeyExport for EncapsulationKey<P, S> {
    fn to_bytes(&self) -> Key<Self> {
        Key::<Self>::from_fn(|i| self.0.ek.as_bytes()[i])
    }
}

impl<P: ParameterSet, S: SelectBackend> ::kem::Encapsulate for EncapsulationKey<P, S> {
    type Kem = Kem<P, S>;

    fn encapsulate_with_rng<R: CryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> (::kem::Ciphertext<Self::Kem>, ::kem::SharedKey<Self::Kem>) {
        self.encapsulate_drawn(|bytes| rng.fill_bytes(bytes))
    }
}
