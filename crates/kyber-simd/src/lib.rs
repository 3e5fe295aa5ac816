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

mod butterflies;
mod keccak;
mod lanes;
mod single;
mod unroll;
#[cfg(feature = "unstable-backend")]
mod wide;

// Kernel and firmware targets turn SSE2 off, since they may not touch vector registers.
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx2;
#[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
mod avx512;
// Soft-float targets turn NEON off likewise, and the lanes assume little-endian bytes.
#[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
mod neon;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;

// Elsewhere there is no `getauxval` to detect NEON with.
#[cfg(all(
    target_arch = "arm",
    target_endian = "little",
    any(target_os = "linux", target_os = "android")
))]
mod armv7;

#[cfg(feature = "unstable-backend")]
pub mod backend;
#[cfg(feature = "kem-0_3")]
pub mod kem_0_3;

#[cfg(feature = "pkix")]
pub use kyber_core::pkix;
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
    let candidates = [
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        avx512::Avx512::detect().map(avx512::Avx512::backend),
        #[cfg(all(target_arch = "x86_64", target_feature = "sse2"))]
        avx2::Avx2::detect().map(avx2::Avx2::backend),
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        neon::Neon::detect_sha3().map(neon::Neon::backend),
        #[cfg(all(target_arch = "aarch64", target_feature = "neon", target_endian = "little"))]
        Some(neon::Neon::PLAIN.backend()),
        #[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
        Some(wasm::Simd128.backend()),
        #[cfg(all(
            target_arch = "arm",
            target_endian = "little",
            any(target_os = "linux", target_os = "android")
        ))]
        armv7::Armv7Neon::detect().map(armv7::Armv7Neon::backend),
        Some(Backend::PORTABLE),
    ];
    candidates.into_iter().flatten()
}

fn fastest() -> Backend {
    backends().next().unwrap_or(Backend::PORTABLE)
}
