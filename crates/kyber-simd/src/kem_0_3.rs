//! The traits of the RustCrypto `kem` crate, version 0.3, on the fastest backend of this CPU.
//!
//! ```
//! use kem::{Decapsulate, Encapsulate, Kem as _};
//! use kyber_simd::{MlKem768, kem_0_3::Kem, rand_core::CryptoRng};
//!
//! fn exchange(rng: &mut impl CryptoRng) {
//!     let (dk, ek) = Kem::<MlKem768>::generate_keypair_from_rng(rng);
//!     let (ciphertext, sent) = ek.encapsulate_with_rng(rng);
//!     assert_eq!(dk.decapsulate(&ciphertext), sent);
//! }
//! ```
//!
//! A key that is used again prepares itself, and is faster from then on. For that, each key has 3, 6 or 10 KiB more than
//! the library's own, except on microcontrollers (bare metal, ESP-IDF and NuttX), where keys are never prepared.
//!
//! The traits return secrets as plain arrays, which are not wiped on drop.

use kyber_core::kem_0_3 as generic;
pub use kyber_core::kem_0_3::{Portable, SelectBackend};

use crate::Backend;

/// Selects the first of [`backends`](crate::backends).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fastest;

impl SelectBackend for Fastest {
    fn backend() -> Backend {
        crate::fastest()
    }
}

/// The algorithm `P` as a `kem::Kem`.
pub type Kem<P, S = Fastest> = generic::Kem<P, S>;

/// An [`EncapsulationKey`](crate::EncapsulationKey) that implements `kem::Encapsulate`.
pub type EncapsulationKey<P, S = Fastest> = generic::EncapsulationKey<P, S>;

/// A [`DecapsulationKey`](crate::DecapsulationKey) that implements `kem::Decapsulate`.
pub type DecapsulationKey<P, S = Fastest> = generic::DecapsulationKey<P, S>;
