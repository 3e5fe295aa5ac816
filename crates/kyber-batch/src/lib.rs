//! ML-KEM and round-3 Kyber, many operations at a time.
//!
//! A [`Batch`] gives each lane of a vector register an operation of its own: 16 on AVX2, 32 on AVX-512
//! and 8 on 128-bit CPUs. No arithmetic then needs a shuffle, and every hash runs with all lanes full.
//! The results are those of a loop over [`Kem`] on the same random bytes.
//!
//! ```
//! use kyber_batch::{Batch, MlKem768};
//!
//! let mut batch = Batch::<MlKem768>::new();
//! let keys = batch.generate(100)?;
//! let sent = batch.encapsulate(keys.iter().map(|dk| dk.encapsulation_key()))?;
//! let received = batch.decapsulate(keys.iter().zip(sent.iter().map(|(ciphertext, _)| ciphertext)));
//! assert!(sent.iter().map(|(_, secret)| secret).eq(&received));
//! # Ok::<(), kyber_batch::Error>(())
//! ```
//!
//! The crate needs an allocator but not `std`. It re-exports `kyber-simd`, and has the same features.
//!
//! # Reading the source
//!
//! 1. `batch.rs` is the interface, and `job.rs` says what each of its five jobs reads and gives.
//! 2. `groups.rs` cuts any number of items into groups, in the `slot.rs` of each lane.
//! 3. `pipeline.rs` transposes one group, and `scheme/` is FIPS 203 on it, file for file like
//!    `kyber-core`'s. The arithmetic is in `kyber-simd`'s `wide/`.

#![no_std]
#![forbid(unsafe_code)]
// Division takes a time that depends on its operands on many CPUs.
#![deny(clippy::integer_division_remainder_used)]

extern crate alloc;

mod ahead;
mod batch;
mod groups;
mod heap;
mod job;
mod pipeline;
mod scheme;
mod slot;

/// `kyber-simd`'s module of this name. **Unstable: any release may change it.**
#[cfg(feature = "unstable-backend")]
pub mod backend {
    pub use kyber_simd::backend::*;
}

#[cfg(feature = "kem-0_3")]
pub use kyber_simd::kem_0_3;
#[cfg(feature = "pkix")]
pub use kyber_simd::pkix;
#[cfg(feature = "hazmat")]
pub use kyber_simd::two_step;
pub use kyber_simd::{
    Algorithm, Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, Kem,
    Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024, ParameterSet,
    PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret, backends, kem,
    rand_core,
};

pub use self::batch::Batch;
