//! X-Wing, the hybrid of ML-KEM-768 and X25519, and HPKE to seal a message to a key.
//!
//! A hybrid stays secure while either half does. X-Wing is also called MLKEM768-X25519, and this follows
//! [draft-connolly-cfrg-xwing-kem-10].
//!
//! ```
//! use kyber_hybrid::{EncapsulationKey, XWing, hpke};
//!
//! let x_wing = XWing::new();
//! let dk = x_wing.generate()?;
//! let ek = EncapsulationKey::from_bytes(dk.encapsulation_key().as_bytes())?;
//!
//! // Agree on a secret,
//! let (ciphertext, sent) = x_wing.encapsulate(&ek)?;
//! assert_eq!(x_wing.decapsulate(&dk, &ciphertext)?, sent);
//!
//! // or send a message.
//! let sealed = hpke::seal(&ek, b"my application", b"", b"hello")?;
//! assert_eq!(*hpke::open(&dk, b"my application", b"", &sealed)?, b"hello");
//! # Ok::<(), kyber_hybrid::Error>(())
//! ```
//!
//! The draft accepts any X25519 point. This crate refuses those of low order, in keys and in ciphertexts, as age does: with
//! one, the X25519 secret is zero, and only ML-KEM would protect the exchange. No honest party makes one.
//!
//! # Features
//!
//! | feature | adds |
//! |---|---|
//! | `getrandom` (default) | Methods that draw from the operating system, beside their `…_with_rng` twins |
//! | `hpke` (default) | The module `hpke`: sealing and opening in one call; needs an allocator |
//! | `hpke-0_15` | The module `hpke_0_15`: our KEMs for the `hpke` crate's other suites and modes |
//! | `hazmat` | `encapsulate_deterministic`, for known-answer tests |
//! | `pkix` | The draft's SPKI and PKCS#8 key files, in DER and PEM; needs an allocator |
//!
//! # Reading the source
//!
//! 1. `types.rs` has the keys and ciphertexts, and `scheme.rs` the draft's algorithms.
//! 2. `x_wing.rs` and `prepared.rs` are the entry points, and `pkix.rs` the key files.
//! 3. `hpke/` fits X-Wing and ML-KEM to the `hpke` crate, which does all the rest of HPKE.
//!
//! [draft-connolly-cfrg-xwing-kem-10]: https://datatracker.ietf.org/doc/draft-connolly-cfrg-xwing-kem/10/

#![no_std]
#![forbid(unsafe_code)]
// Division takes a time that depends on its operands on many CPUs.
#![deny(clippy::integer_division_remainder_used)]

#[cfg(any(feature = "hpke", feature = "pkix"))]
extern crate alloc;

#[cfg(feature = "pkix")]
mod pkix;
mod prepared;
mod scheme;
mod types;
mod x_wing;

#[cfg(feature = "hpke")]
pub mod hpke;

/// X-Wing and ML-KEM as KEMs of the [`hpke`](::hpke) 0.15 crate, for any of its suites in the base and PSK modes.
///
/// Depend on that crate with `default-features = false`, or it brings an ML-KEM of its own. Keys cross over as bytes, and a
/// private key's bytes are its seed. The crate moves secrets about, so the stack is not wiped after it.
///
/// ```
/// use hpke::{Deserializable, OpModeR, aead::ChaCha20Poly1305, kdf::HkdfSha512};
/// use kyber_hybrid::hpke_0_15::{EncappedKey, Kem, PrivateKey};
/// use kyber_hybrid::XWing;
///
/// # let (seed, enc) = ([1; 32], [2; 1120]);
/// let (key, enc) = (PrivateKey::from_bytes(&seed)?, EncappedKey::from_bytes(&enc)?);
/// let context = hpke::setup_receiver::<ChaCha20Poly1305, HkdfSha512, Kem<XWing>>(&OpModeR::Base, &key, &enc, b"")?;
/// context.export(b"a purpose", &mut [0; 32])?;
/// # Ok::<(), hpke::HpkeError>(())
/// ```
#[cfg(feature = "hpke-0_15")]
pub mod hpke_0_15 {
    pub use crate::hpke::adapter::{EncappedKey, Kem, PrivateKey, PublicKey};
}

pub use kyber_simd::{Backend, Error, SharedSecret, rand_core};

pub use self::prepared::{PreparedDecapsulationKey, PreparedEncapsulationKey};
pub use self::types::{Ciphertext, DecapsulationKey, EncapsulationKey, Seed};
pub use self::x_wing::XWing;
