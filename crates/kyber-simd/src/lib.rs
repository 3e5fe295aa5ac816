//! Fast ML-KEM ([FIPS 203]) and round-3 Kyber. This is the crate to depend on.
//!
//! It finds the CPU's vector instructions at run time, so it needs no compiler flags, and it needs
//! neither `std` nor an allocator.
//!
//! ```
//! use kyber_simd::{EncapsulationKey, MlKem768};
//!
//! let kem = kyber_simd::kem::<MlKem768>();
//! let dk = kem.generate()?;
//!
//! // The sender parses the public key, and sends the ciphertext back.
//! let ek = EncapsulationKey::from_bytes(dk.encapsulation_key().as_bytes())?;
//! let (ciphertext, sent) = kem.encapsulate(&ek)?;
//!
//! assert_eq!(kem.decapsulate(&dk, &ciphertext), sent);
//! # Ok::<(), kyber_simd::Error>(())
//! ```
//!
//! A key that is used many times is faster [prepared](Kem::prepare_encapsulation_key), and many
//! operations at once are faster with `kyber-batch`.
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | `getrandom` (default) | Methods that draw from the operating system, beside their `…_with_rng` twins |
//! | `hazmat` | `encapsulate_deterministic`, for known-answer tests and protocols that derive the message, and the module `two_step` |
//! | `kem-0_3` | The module `kem_0_3`: the RustCrypto `kem` 0.3 traits |
//! | `pkcs8-0_11` | `pkix`, and the traits of `pkcs8` 0.11 and `spki` 0.8 on ML-KEM's keys |
//! | `pkix` | SPKI and PKCS#8 key files, in DER and PEM; needs an allocator |
//! | `serde` | `Serialize` and `Deserialize` for public keys and ciphertexts, and for a [`Seed`] on request |
//! | `unstable-backend` | The module `backend`, which is outside SemVer |
//!
//! # Choosing the algorithm at run time
//!
//! Write the code once over a [`ParameterSet`], and match on an [`Algorithm`] in one place.
//!
//! ```
//! use kyber_simd::{Algorithm, EncapsulationKey, Error, MlKem768, MlKem1024, ParameterSet, SharedSecret};
//!
//! fn respond<P: ParameterSet>(key: &[u8]) -> Result<(Vec<u8>, SharedSecret), Error> {
//!     let (ciphertext, secret) = kyber_simd::kem::<P>().encapsulate(&EncapsulationKey::from_bytes(key)?)?;
//!     Ok((ciphertext.as_bytes().to_vec(), secret))
//! }
//!
//! # let dk = kyber_simd::kem::<MlKem1024>().generate()?;
//! # let key = dk.encapsulation_key().as_bytes();
//! let (ciphertext, secret) = match "ML-KEM-1024".parse()? {
//!     Algorithm::MlKem768 => respond::<MlKem768>(key)?,
//!     Algorithm::MlKem1024 => respond::<MlKem1024>(key)?,
//!     _ => return Err(Error::UnknownAlgorithm),
//! };
//! # assert_eq!(ciphertext.len(), 1568);
//! # Ok::<(), Error>(())
//! ```
//!
//! # Another source of randomness
//!
//! The `…_with_rng` methods take a generator of [`rand_core`] 0.10, and call only `try_fill_bytes`. This
//! adapts a closure, and so a hardware source or a generator of an older `rand_core`:
//! `FromFn(|bytes: &mut [u8]| old_rng.try_fill_bytes(bytes))`.
//!
//! ```
//! use kyber_simd::rand_core::{TryCryptoRng, TryRng, utils};
//!
//! struct FromFn<F>(F);
//!
//! impl<E: core::error::Error, F: FnMut(&mut [u8]) -> Result<(), E>> TryRng for FromFn<F> {
//!     type Error = E;
//!
//!     fn try_fill_bytes(&mut self, bytes: &mut [u8]) -> Result<(), E> {
//!         self.0(bytes)
//!     }
//!
//!     fn try_next_u32(&mut self) -> Result<u32, E> {
//!         utils::next_word_via_fill(self)
//!     }
//!
//!     fn try_next_u64(&mut self) -> Result<u64, E> {
//!         utils::next_word_via_fill(self)
//!     }
//! }
//!
//! // This is your promise that the bytes are unpredictable.
//! impl<E: core::error::Error, F: FnMut(&mut [u8]) -> Result<(), E>> TryCryptoRng for FromFn<F> {}
//!
//! # fn read_entropy(_: &mut [u8]) -> std::io::Result<()> { Ok(()) }
//! let dk = kyber_simd::kem::<kyber_simd::MlKem768>().generate_with_rng(&mut FromFn(read_entropy))?;
//! # Ok::<(), std::io::Error>(())
//! ```
//!
//! # Reading the source
//!
//! 1. `lanes.rs` is all that the arithmetic knows of a CPU, and `keccak/` the permutation over any word.
//! 2. `single/` has the kernels of one operation, and `single/scheduler/` keeps the Keccak lanes full.
//! 3. `wide/` has all the arithmetic of a batch, and `bounds.rs` the bounds that keep it from overflowing.
//! 4. `arch/mod.rs` lists the backends. Each one's folder supplies instructions and detection, and
//!    has nearly all of the `unsafe`.
//!
//! docs/arithmetic.md has a glossary, the layouts and the scale factors.
//!
//! [FIPS 203]: https://doi.org/10.6028/NIST.FIPS.203

#![no_std]
#![cfg_attr(
    not(all(target_arch = "x86_64", target_feature = "sse2")),
    allow(
        dead_code,
        unused_imports,
        unused_macros,
        reason = "most targets use only part of the generic code"
    )
)]

mod arch;
#[cfg(feature = "unstable-backend")]
mod bounds;
mod butterflies;
mod keccak;
mod lanes;
mod single;
mod unroll;
#[cfg(feature = "unstable-backend")]
mod wide;

#[cfg(feature = "unstable-backend")]
pub mod backend;
#[cfg(feature = "kem-0_3")]
pub mod kem_0_3;

#[cfg(feature = "pkix")]
pub use kyber_core::pkix;
#[cfg(feature = "hazmat")]
pub use kyber_core::two_step;
pub use kyber_core::{
    Algorithm, Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, Kem,
    Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024, ParameterSet,
    PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret, rand_core,
};

/// The algorithm `P` on the fastest backend of this CPU. Detection is cached, so this is cheap.
pub fn kem<P: ParameterSet>() -> Kem<P> {
    Kem::with_backend(fastest())
}

/// The backends that this CPU can run, fastest first. The last is always [`Backend::PORTABLE`].
pub fn backends() -> impl Iterator<Item = Backend> + Clone {
    arch::detect().chain([Backend::PORTABLE])
}

fn fastest() -> Backend {
    backends().next().unwrap_or(Backend::PORTABLE)
}
