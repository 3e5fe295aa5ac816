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
//! A key that is used again prepares itself, and is faster from then on. For that, each key has 3, 6 or 10 KiB more than
//! the library's own, except on microcontrollers (bare metal, ESP-IDF and NuttX), where keys are never prepared.
//!
//! The traits return secrets as plain arrays, which are not wiped on drop.

#[cfg_attr(
    any(
        target_os = "none",
        target_os = "espidf",
        target_os = "nuttx",
        not(target_has_atomic = "ptr")
    ),
    path = "no_cache.rs"
)]
mod cache;
mod decapsulation_key;
mod encapsulation_key;

use core::{fmt::Debug, marker::PhantomData};

use ::kem::consts::U32;

use self::encapsulation_key::Cached;
use crate::parameter_set::sealed::{Arrays, Sealed};
use crate::{Backend, ParameterSet};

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
#[derive(Debug, PartialEq, Eq)]
pub struct EncapsulationKey<P: ParameterSet, S>(Cached<P>, PhantomData<S>);

/// A [`DecapsulationKey`](crate::DecapsulationKey) that implements `kem::Decapsulate`.
///
/// Its `KeyInit` takes the 64-byte seed, and its `KeyExport` gives it. `==` takes constant time.
#[derive(Debug)]
pub struct DecapsulationKey<P: ParameterSet, S> {
    dk: crate::DecapsulationKey<P>,
    /// The traits lend out a wrapped key, so one has to be stored. Decapsulation shares its cache.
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
