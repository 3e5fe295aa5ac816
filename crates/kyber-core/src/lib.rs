//! ML-KEM ([FIPS 203]) and round-3 Kyber, without `std`, an allocator or `unsafe`.
//!
//! Most programs should depend on `kyber-simd`, which re-exports this crate and picks the fastest
//! backend of the CPU. Here the only backend is the portable one, and it has to be named:
//!
//! ```
//! use kyber_core::{Backend, Kem, MlKem768, rand_core::TryCryptoRng};
//!
//! fn exchange<R: TryCryptoRng>(rng: &mut R) -> Result<(), R::Error> {
//!     let kem = Kem::<MlKem768>::with_backend(Backend::PORTABLE);
//!     let dk = kem.generate_with_rng(rng)?;
//!     let (ciphertext, sent) = kem.encapsulate_with_rng(dk.encapsulation_key(), rng)?;
//!     assert_eq!(kem.decapsulate(&dk, &ciphertext), sent);
//!     Ok(())
//! }
//! ```
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | `getrandom` | Methods that draw from the operating system, beside their `…_with_rng` twins |
//! | `hazmat` | `encapsulate_deterministic`, for known-answer tests and protocols that derive the message, and the module `two_step` |
//! | `kem-0_3` | The module `kem_0_3`: the RustCrypto `kem` 0.3 traits |
//! | `pkcs8-0_11` | `pkix`, and the traits of `pkcs8` 0.11 and `spki` 0.8 on ML-KEM's keys |
//! | `pkix` | The module `pkix`: SPKI and PKCS#8 key files for ML-KEM. Needs `alloc` |
//! | `serde` | `Serialize` and `Deserialize` for public keys and ciphertexts, and for a [`Seed`] on request |
//! | `unstable-backend` | The module `backend`, which is outside SemVer |
//!
//! # Reading the source
//!
//! 1. `types/` has one file per key, ciphertext and secret. They are plain data.
//! 2. `kem.rs`, `prepared.rs` and `two_step.rs` are the typed entry points.
//! 3. `scheme/` is FIPS 203, sections 5 and 6, compiled once for all six algorithms.
//! 4. `backend/` has the kernels that the scheme calls. `backend/portable/` is section 4, and
//!    `backend/composed/` builds those kernels from it.
//!
//! [FIPS 203]: https://doi.org/10.6028/NIST.FIPS.203

#![no_std]
#![forbid(unsafe_code)]
// Division takes a time that depends on its operands on many CPUs.
#![deny(clippy::integer_division_remainder_used)]

#[cfg(feature = "pkix")]
extern crate alloc;

mod algorithm;
mod error;
mod kem;
mod parameter_set;
mod prepared;
mod scheme;
#[cfg(feature = "getrandom")]
mod system;
mod types;

#[cfg(feature = "unstable-backend")]
pub mod backend;
#[cfg(not(feature = "unstable-backend"))]
#[allow(dead_code, unused_imports, reason = "parts serve other backends only")]
mod backend;

#[cfg(feature = "kem-0_3")]
pub mod kem_0_3;
#[cfg(feature = "pkix")]
pub mod pkix;
#[cfg(feature = "hazmat")]
pub mod two_step;

pub use rand_core;

pub use self::algorithm::Algorithm;
pub use self::backend::handle::Backend;
pub use self::error::Error;
pub use self::kem::Kem;
pub use self::parameter_set::{
    Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024, ParameterSet,
};
pub use self::prepared::{PreparedDecapsulationKey, PreparedEncapsulationKey};
pub use self::types::{
    Ciphertext, DecapsulationKey, EncapsulationKey, ExpandedKey, Seed, SharedSecret,
};
