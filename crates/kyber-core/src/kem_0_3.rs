//! The traits of the RustCrypto `kem` crate, version 0.3, for code that is generic over them.
//!
//! Those traits make keys from nothing but bytes, so the backend has to be part of the type.
//! `kyber_simd::kem_0_3` has aliases that choose the fastest one.
//!
//! ```
//! use kem::{Decapsulate, Encapsulate, Kem as _};
//! use kyber_core::{MlKem768, kem_0_3::{Kem, Portable}, rand_core::CryptoRng};
//!
//! fn exchange(rng: &mut impl CryptoRng) {
//!     let (dk, ek) = Kem::<MlKem768, Portable>::generate_keypair_from_rng(rng);
//!     let (ciphertext, sent) = ek.encapsulate_with_rng(rng);
//!     assert_eq!(dk.decapsulate(&ciphertext), sent);
//! }
//! ```
//!
//! The traits return secrets as plain arrays, which are not wiped on drop.

use core::{fmt::Debug, marker::PhantomData};

use ::kem::consts::{U32, U64};
use ::kem::{Generate, InvalidKey, Key, KeyExport, KeyInit, KeySizeUser, TryKeyInit};
use rand_core::{CryptoRng, TryCryptoRng};
use zeroize::ZeroizeOnDrop;

use crate::backend::{Depth, with_wiped_stack};
use crate::parameter_set::sealed::{Arrays, Sealed};
use crate::{Backend, Ciphertext, ParameterSet, Seed};

/// A type that stands for a backend.
pub trait SelectBackend: Copy + Debug + Default + Ord + Send + Sync + 'static {
    /// The backend. It is asked for in every operation.
    fn backend() -> Backend;
}

/// Selects [`Backend::PORTABLE`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Portable;

impl SelectBackend for Portable {
    fn backend() -> Backend {
        Backend::PORTABLE
    }
}

/// The algorithm `P` on the backend that `S` selects, as a `kem::Kem`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Kem<P, S>(PhantomData<(P, S)>);

/// An [`EncapsulationKey`](crate::EncapsulationKey) that implements `kem::Encapsulate`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct EncapsulationKey<P: ParameterSet, S>(crate::EncapsulationKey<P>, PhantomData<S>);

/// A [`DecapsulationKey`](crate::DecapsulationKey) that implements `kem::Decapsulate`.
///
/// Its `KeyInit` takes the 64-byte seed.
#[derive(Clone, Debug)]
pub struct DecapsulationKey<P: ParameterSet, S> {
    dk: crate::DecapsulationKey<P>,
    /// The traits lend out a wrapped key, so one has to be stored.
    ek: EncapsulationKey<P, S>,
}

fn handle<P: ParameterSet, S: SelectBackend>() -> crate::Kem<P> {
    crate::Kem::with_backend(S::backend())
}

impl<P: ParameterSet, S: SelectBackend> ::kem::Kem for Kem<P, S> {
    type DecapsulationKey = DecapsulationKey<P, S>;
    type EncapsulationKey = EncapsulationKey<P, S>;
    type SharedKeySize = U32;
    type CiphertextSize = <<P as Sealed>::Arrays as Arrays>::CiphertextSize;
}

impl<P: ParameterSet, S> From<crate::EncapsulationKey<P>> for EncapsulationKey<P, S> {
    fn from(ek: crate::EncapsulationKey<P>) -> Self {
        Self(ek, PhantomData)
    }
}

impl<P: ParameterSet, S> AsRef<crate::EncapsulationKey<P>> for EncapsulationKey<P, S> {
    fn as_ref(&self) -> &crate::EncapsulationKey<P> {
        &self.0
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
        Key::<Self>::from_fn(|i| self.0.as_bytes()[i])
    }
}

impl<P: ParameterSet, S: SelectBackend> ::kem::Encapsulate for EncapsulationKey<P, S> {
    type Kem = Kem<P, S>;

    fn encapsulate_with_rng<R: CryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> (::kem::Ciphertext<Self::Kem>, ::kem::SharedKey<Self::Kem>) {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let Ok((c, secret)) = handle::<P, S>().encapsulate_with_rng(&self.0, rng);
                let c = ::kem::Ciphertext::<Self::Kem>::from_fn(|i| c.as_bytes()[i]);
                (c, (*secret.as_bytes()).into())
            },
        )
    }
}

impl<P: ParameterSet, S> From<crate::DecapsulationKey<P>> for DecapsulationKey<P, S> {
    fn from(dk: crate::DecapsulationKey<P>) -> Self {
        Self { ek: dk.encapsulation_key().clone().into(), dk }
    }
}

impl<P: ParameterSet, S> AsRef<crate::DecapsulationKey<P>> for DecapsulationKey<P, S> {
    fn as_ref(&self) -> &crate::DecapsulationKey<P> {
        &self.dk
    }
}

impl<P: ParameterSet, S> KeySizeUser for DecapsulationKey<P, S> {
    type KeySize = U64;
}

impl<P: ParameterSet, S: SelectBackend> KeyInit for DecapsulationKey<P, S> {
    fn new(bytes: &Key<Self>) -> Self {
        let mut seed = Seed::BLANK;
        seed.0.copy_from_slice(bytes);
        with_wiped_stack(
            Depth::moving::<Self>(),
            #[inline(always)]
            || handle::<P, S>().key_from_seed(&seed).into(),
        )
    }
}

impl<P: ParameterSet, S: SelectBackend> Generate for DecapsulationKey<P, S> {
    fn try_generate_from_rng<R: TryCryptoRng + ?Sized>(rng: &mut R) -> Result<Self, R::Error> {
        with_wiped_stack(
            Depth::moving::<Self>(),
            #[inline(always)]
            || handle::<P, S>().generate_with_rng(rng).map(Self::from),
        )
    }
}

impl<P: ParameterSet, S: SelectBackend> ::kem::Decapsulator for DecapsulationKey<P, S> {
    type Kem = Kem<P, S>;

    fn encapsulation_key(&self) -> &EncapsulationKey<P, S> {
        &self.ek
    }
}

impl<P: ParameterSet, S: SelectBackend> ::kem::Decapsulate for DecapsulationKey<P, S> {
    fn decapsulate(&self, bytes: &::kem::Ciphertext<Self::Kem>) -> ::kem::SharedKey<Self::Kem> {
        let mut c = Ciphertext::<P>::BLANK;
        c.0.as_mut().copy_from_slice(bytes);
        (*handle::<P, S>().decapsulate(&self.dk, &c).as_bytes()).into()
    }
}

impl<P: ParameterSet, S> ZeroizeOnDrop for DecapsulationKey<P, S> {}
