//! The traits of a public key.

use core::{fmt, marker::PhantomData};

use ::kem::{Ciphertext, InvalidKey, Key, KeyExport, KeySizeUser, SharedKey, TryKeyInit};
use rand_core::CryptoRng;

use super::{EncapsulationKey, Kem, SelectBackend, cache::Cache, handle};
use crate::backend::{Depth, Wiped, parts::PreparedPublicParts, with_wiped_stack};
use crate::parameter_set::sealed::{Arrays, Sealed};
use crate::scheme::{PublicKey, kem::encapsulate};
use crate::{ParameterSet, PreparedEncapsulationKey};

type Sent<P, S> = (Ciphertext<Kem<P, S>>, SharedKey<Kem<P, S>>);

/// A key with its cache, which has no part in comparing or showing it.
#[derive(Clone)]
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

    /// Calls `operation` with the encoded key the first time, and with the prepared key after that.
    pub(super) fn with_fastest_form<R>(&self, operation: impl FnOnce(PublicKey<'_>) -> R) -> R {
        let Cached { ek, cache } = &self.0;
        let mut prepared;
        operation(if cache.pays() {
            prepared = PreparedEncapsulationKey::blank(S::backend());
            cache.read(handle::<P, S>(), ek, &mut prepared);
            PublicKey::Prepared(PreparedPublicParts::of(&prepared))
        } else {
            PublicKey::Encoded(ek.as_bytes())
        })
    }
}

impl<P: ParameterSet, S> From<crate::EncapsulationKey<P>> for EncapsulationKey<P, S> {
    fn from(ek: crate::EncapsulationKey<P>) -> Self {
        Self(Cached { ek, cache: Cache::default() }, PhantomData)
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
