//! The entry points for keys that are used once or a few times.

use core::fmt;

#[cfg(feature = "getrandom")]
use kyber_simd::backend::System;
use kyber_simd::backend::parts::{self, KeyParts};
use kyber_simd::backend::{Depth, Wiped, with_wiped_stack};
use kyber_simd::rand_core::TryCryptoRng;
use kyber_simd::{Backend, Error, Kem, MlKem768, SharedSecret};

use crate::types::halves;
use crate::{Ciphertext, DecapsulationKey, EncapsulationKey, Seed, scheme};

/// X-Wing, with its ML-KEM on one [`Backend`]: a small handle that does the work.
///
/// # Randomness
///
/// A key takes 32 bytes, and an encapsulation 64, each in one call to the generator. Methods without
/// `_with_rng` draw from the operating system (feature `getrandom`).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct XWing(pub(crate) Kem<MlKem768>);

impl XWing {
    /// X-Wing on the fastest backend of this CPU. Detection is cached, so this is cheap.
    pub fn new() -> Self {
        Self(kyber_simd::kem())
    }

    /// X-Wing on `backend`.
    pub const fn with_backend(backend: Backend) -> Self {
        Self(Kem::with_backend(backend))
    }

    /// Generates a key pair.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn generate(&self) -> Result<DecapsulationKey, Error> {
        self.generate_with_rng(&mut System)
    }

    /// Generates a key pair from 32 bytes of `rng`.
    ///
    /// # Errors
    ///
    /// Those of `rng`.
    pub fn generate_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<DecapsulationKey, R::Error> {
        with_wiped_stack(
            Depth::HYBRID,
            #[inline(always)]
            || {
                let mut seed = Seed(Wiped::ZERO);
                rng.try_fill_bytes(&mut *seed.0)?;
                Ok(scheme::expand(self.0, &seed))
            },
        )
    }

    /// Derives the key pair of `seed`. This is how a stored key comes back.
    pub fn key_from_seed(&self, seed: &Seed) -> DecapsulationKey {
        with_wiped_stack(
            Depth::HYBRID,
            #[inline(always)]
            || scheme::expand(self.0, seed),
        )
    }

    /// Makes a fresh secret, and the ciphertext that carries it to the owner of `ek`.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn encapsulate(&self, ek: &EncapsulationKey) -> Result<(Ciphertext, SharedSecret), Error> {
        self.encapsulate_with_rng(ek, &mut System)
    }

    /// Encapsulates to `ek` with 64 bytes of `rng`.
    ///
    /// # Errors
    ///
    /// Those of `rng`.
    pub fn encapsulate_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        ek: &EncapsulationKey,
        rng: &mut R,
    ) -> Result<(Ciphertext, SharedSecret), R::Error> {
        let (pk_m, pk_x) = halves(&ek.0);
        scheme::encapsulate(|m| parts::encapsulate(self.0, pk_m, m), pk_x, rng)
    }

    /// Encapsulates with the given bytes in place of random ones.
    ///
    /// **Whoever knows or can guess `randomness` knows the secret.** Never use a value twice.
    #[cfg(feature = "hazmat")]
    pub fn encapsulate_deterministic(
        &self,
        ek: &EncapsulationKey,
        randomness: &[u8; 64],
    ) -> (Ciphertext, SharedSecret) {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let Ok(sent) =
                    self.encapsulate_with_rng(ek, &mut kyber_simd::backend::Drawn(randomness));
                sent
            },
        )
    }

    /// Recovers the secret that `ciphertext` carries.
    ///
    /// A ciphertext that was altered, or made for another key, gives an unrelated secret and no error. The protocol finds
    /// out when the two sides' keys disagree.
    ///
    /// # Errors
    ///
    /// [`Error::LowOrderPoint`], which depends on the ciphertext alone.
    pub fn decapsulate(
        &self,
        dk: &DecapsulationKey,
        ciphertext: &Ciphertext,
    ) -> Result<SharedSecret, Error> {
        let ml_kem = |ct_m: &[u8]| parts::decapsulate(self.0, KeyParts::of(&dk.sk_m), ct_m);
        scheme::decapsulate(ml_kem, &dk.sk_x, &dk.ek, ciphertext)
    }
}

impl Default for XWing {
    fn default() -> Self {
        Self::new()
    }
}

impl fmt::Debug for XWing {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "XWing({})", self.0.backend())
    }
}
