//! The typed entry points for keys that are used once or a few times.

use core::{fmt, marker::PhantomData};

use rand_core::TryCryptoRng;

use crate::backend::parts::{self, KeyParts};
use crate::backend::{Depth, EncodedPoly, Parameters, Wiped, check_length, with_wiped_stack};
use crate::parameter_set::{Vector, sealed::Array};
use crate::scheme::kem::NewKey;
use crate::scheme::{self, PrivateKey, PublicKey};
#[cfg(feature = "getrandom")]
use crate::system::System;
use crate::{
    Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, ParameterSet,
    Seed, SharedSecret,
};

/// The algorithm `P` on one [`Backend`]: a small handle that does the work.
///
/// # Randomness
///
/// A key takes 64 bytes, d and then z, and an encapsulation takes 32, each in one call to the
/// generator. Methods without `_with_rng` draw from the operating system (feature `getrandom`).
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Kem<P: ParameterSet> {
    backend: Backend,
    parameter_set: PhantomData<P>,
}

impl<P: ParameterSet> Kem<P> {
    /// `P` on `backend`. `kyber_simd::kem` picks the fastest one.
    pub const fn with_backend(backend: Backend) -> Self {
        Self { backend, parameter_set: PhantomData }
    }

    /// The backend that does the work.
    pub const fn backend(&self) -> Backend {
        self.backend
    }

    /// Generates a key pair (FIPS 203, Algorithm 19).
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn generate(&self) -> Result<DecapsulationKey<P>, Error> {
        self.generate_with_rng(&mut System)
    }

    /// Generates a key pair from 64 bytes of `rng`.
    ///
    /// # Errors
    ///
    /// Those of `rng`.
    pub fn generate_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<DecapsulationKey<P>, R::Error> {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let mut seed = Seed::BLANK;
                rng.try_fill_bytes(&mut *seed.0)?;
                Ok(self.generate_internal(&seed))
            },
        )
    }

    /// Derives the key pair of `seed` (FIPS 203, Algorithm 16). This is how a stored key comes back:
    ///
    /// ```
    /// # use kyber_core::{Backend, Kem, MlKem768, Seed};
    /// # let kem = Kem::<MlKem768>::with_backend(Backend::PORTABLE);
    /// # let dk = kem.key_from_seed(&Seed::from_bytes(&[7; 64])?);
    /// let stored: &[u8; 64] = dk.seed().expect("a generated key has its seed").as_bytes();
    ///
    /// let restored = kem.key_from_seed(&Seed::from_bytes(stored)?);
    /// assert_eq!(restored.encapsulation_key(), dk.encapsulation_key());
    /// # Ok::<(), kyber_core::Error>(())
    /// ```
    pub fn key_from_seed(&self, seed: &Seed<P>) -> DecapsulationKey<P> {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || self.generate_internal(seed),
        )
    }

    #[inline(always)]
    fn generate_internal(&self, seed: &Seed<P>) -> DecapsulationKey<P> {
        let mut dk = DecapsulationKey::<P> {
            s_hat: Wiped::ZERO,
            ek: EncapsulationKey::BLANK,
            ek_hash: [0; 32],
            seed: Seed::BLANK,
            has_seed: true,
        };
        *dk.seed.0 = *seed.0;
        let (ek, dk_pke) = (dk.ek.0.as_mut(), dk.s_hat.as_mut());
        let key = NewKey { ek, dk_pke, ek_hash: &mut dk.ek_hash, expansion: None };
        scheme::kem::generate(P::ALGORITHM, self.backend, seed.d(), key);
        dk
    }

    /// Imports a key in [expanded form](crate::ExpandedKey), with the checks of FIPS 203, sections
    /// 7.2 and 7.3.
    ///
    /// Those checks do not cover the secret vector. If the bytes may be damaged, also check that the
    /// key decapsulates what is encapsulated to it.
    ///
    /// ```
    /// # use kyber_core::{Backend, Kem, MlKem768, Seed};
    /// # let kem = Kem::<MlKem768>::with_backend(Backend::PORTABLE);
    /// # let dk = kem.key_from_seed(&Seed::from_bytes(&[7; 64])?);
    /// let imported = kem.key_from_expanded_bytes(dk.to_expanded_bytes().as_bytes())?;
    /// assert_eq!(imported.encapsulation_key(), dk.encapsulation_key());
    /// assert!(imported.seed().is_none());
    /// # Ok::<(), kyber_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::InconsistentKey`] or [`Error::UnreducedKey`].
    pub fn key_from_expanded_bytes(&self, bytes: &[u8]) -> Result<DecapsulationKey<P>, Error> {
        check_length(bytes, ExpandedKey::<P>::LEN)?;
        let (s_hat, rest) = bytes.split_at(size_of::<Vector<P, EncodedPoly>>());
        let (ek, rest) = rest.split_at(EncapsulationKey::<P>::LEN);
        let [ek_hash, z] = Array::from_slice(rest.as_chunks().0);
        if self.backend.kernels.hash_public(ek) != *ek_hash {
            return Err(Error::InconsistentKey);
        }
        Parameters::of(P::ALGORITHM).check_encapsulation_key(self.backend.kernels, ek)?;
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || Ok(KeyParts { s_hat, ek, ek_hash, d: None, z }.assemble()),
        )
    }

    /// Makes a fresh secret, and the ciphertext that carries it to the owner of `ek` (FIPS 203,
    /// Algorithm 20).
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn encapsulate(
        &self,
        ek: &EncapsulationKey<P>,
    ) -> Result<(Ciphertext<P>, SharedSecret), Error> {
        self.encapsulate_with_rng(ek, &mut System)
    }

    /// Encapsulates to `ek` with 32 bytes of `rng`.
    ///
    /// # Errors
    ///
    /// Those of `rng`.
    pub fn encapsulate_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        ek: &EncapsulationKey<P>,
        rng: &mut R,
    ) -> Result<(Ciphertext<P>, SharedSecret), R::Error> {
        self.encapsulate_drawn(PublicKey::Encoded(ek.as_bytes()), rng)
    }

    /// Encapsulates with the given bytes in place of random ones (FIPS 203, Algorithm 17). Round-3
    /// Kyber hashes them first, as it does its random bytes.
    ///
    /// **Whoever knows or can guess `randomness` knows the secret.** Never use a value twice.
    #[cfg(feature = "hazmat")]
    pub fn encapsulate_deterministic(
        &self,
        ek: &EncapsulationKey<P>,
        randomness: &[u8; 32],
    ) -> (Ciphertext<P>, SharedSecret) {
        parts::encapsulate(*self, ek.as_bytes(), randomness)
    }

    #[inline(always)]
    pub(crate) fn encapsulate_drawn<R: TryCryptoRng + ?Sized>(
        &self,
        ek: PublicKey<'_>,
        rng: &mut R,
    ) -> Result<(Ciphertext<P>, SharedSecret), R::Error> {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let mut randomness = Wiped::<[u8; 32]>::ZERO;
                rng.try_fill_bytes(&mut *randomness)?;
                Ok(self.encapsulate_internal(ek, &randomness))
            },
        )
    }

    #[inline(always)]
    pub(crate) fn encapsulate_internal(
        &self,
        ek: PublicKey<'_>,
        randomness: &[u8; 32],
    ) -> (Ciphertext<P>, SharedSecret) {
        let (mut c, mut secret) = (Ciphertext::<P>::BLANK, SharedSecret::BLANK);
        scheme::kem::encapsulate(
            P::ALGORITHM,
            self.backend,
            ek,
            randomness,
            c.0.as_mut(),
            &mut secret.0,
        );
        (c, secret)
    }

    /// Recovers the secret that `ciphertext` carries (FIPS 203, Algorithm 21).
    ///
    /// This cannot fail. A ciphertext that was altered, or made for another key, gives an unrelated
    /// secret in the same time, and the protocol finds out when the two sides' keys disagree.
    pub fn decapsulate(
        &self,
        dk: &DecapsulationKey<P>,
        ciphertext: &Ciphertext<P>,
    ) -> SharedSecret {
        parts::decapsulate(*self, KeyParts::of(dk), ciphertext.as_bytes())
    }

    #[inline(always)]
    pub(crate) fn decapsulate_internal(&self, dk: PrivateKey<'_>, c: &[u8]) -> SharedSecret {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let mut secret = SharedSecret::BLANK;
                scheme::kem::decapsulate(P::ALGORITHM, self.backend, dk, c, &mut secret.0);
                secret
            },
        )
    }
}

impl<P: ParameterSet> fmt::Debug for Kem<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kem<{}>({})", P::ALGORITHM, self.backend)
    }
}
