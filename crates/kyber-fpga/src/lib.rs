//! A driver for `kyber_accel`, an FPGA core for ML-KEM and round-3 Kyber.
//!
//! An [`Accelerator`] turns calls with the library's key types into the core's packets. A [`Transport`] carries them:
//! your own, over a DMA engine, or the `Simulator`. The core holds one key at a time, and needs nothing from its host
//! but randomness.
//!
//! ```
//! use kyber_fpga::rand_core::CryptoRng;
//! use kyber_fpga::{Accelerator, FpgaError, MlKem768, Transport};
//!
//! fn exchange<T: Transport>(transport: T, rng: &mut impl CryptoRng) -> Result<(), FpgaError<T::Error>> {
//!     let mut core = Accelerator::new(transport);
//!     let ek = core.generate_with_rng::<MlKem768, _>(rng)?; // The private key stays in the core.
//!     let Ok((ciphertext, sent)) = kyber_simd::kem().encapsulate_with_rng(&ek, rng);
//!     assert_eq!(core.decapsulate(&ciphertext)?, sent);
//!     core.zeroize()
//! }
//! ```
//!
//! Without its default feature `simulator`, the crate needs neither std nor an allocator.
//!
//! # Reading the source
//!
//! `packet.rs` is the core's protocol, and `accelerator.rs` has a method for each of its commands.

#![no_std]
#![forbid(unsafe_code)]

#[cfg(feature = "simulator")]
extern crate std;

mod accelerator;
mod error;
mod packet;
#[cfg(feature = "simulator")]
mod simulator;

pub use kyber_core::{
    Ciphertext, DecapsulationKey, EncapsulationKey, Kyber512, Kyber768, Kyber1024, MlKem512,
    MlKem768, MlKem1024, ParameterSet, Seed, SharedSecret, rand_core,
};

pub use self::accelerator::Accelerator;
pub use self::error::FpgaError;
pub use self::packet::Transport;
#[cfg(feature = "simulator")]
pub use self::simulator::Simulator;

/// The README's example is a test.
#[cfg(all(doctest, feature = "simulator"))]
#[doc = include_str!("../README.md")]
struct Readme;
