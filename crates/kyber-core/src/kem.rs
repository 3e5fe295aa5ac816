//! The typed entry points for keys that are used once or a few times.

use core::{fmt, marker::PhantomData};

use rand_core::TryCryptoRng;

use crate::backend::parts::{self, KeyParts};
use crate::backend::{Depth, Parameters, Wiped, check_length, with_wiped_stack};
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
        let parts = KeyParts::of_expanded::<P>(bytes);
        parts.check(P::ALGORITHM, self.backend)?;
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || Ok(parts.assemble()),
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

    /// Checks a key as it came off the wire, and encapsulates to it. This is faster than
    /// [`EncapsulationKey::from_bytes`] and then [`encapsulate`](Self::encapsulate).
    ///
    /// ```
    /// # use kyber_core::{Backend, Error, Kem, MlKem768};
    /// # let kem = Kem::<MlKem768>::with_backend(Backend::PORTABLE);
    /// # let dk = kem.generate()?;
    /// # let key_share = dk.encapsulation_key().as_bytes();
    /// let (ciphertext, sent) = kem.encapsulate_encoded(key_share)?;
    /// assert_eq!(kem.decapsulate(&dk, &ciphertext), sent);
    /// assert!(matches!(kem.encapsulate_encoded(b"too short"), Err(Error::Length { found: 9, .. })));
    /// # Ok::<(), Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::UnreducedKey`] or [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn encapsulate_encoded(&self, ek: &[u8]) -> Result<(Ciphertext<P>, SharedSecret), Error> {
        self.check_encapsulation_key(ek)?;
        self.encapsulate_drawn(PublicKey::Encoded(ek), &mut System)
    }

    /// Checks a key as it came off the wire, and encapsulates to it with 32 bytes of `rng`. A refused
    /// key takes none.
    ///
    /// # Errors
    ///
    /// The outer error is that of `rng`. The inner one is [`Error::Length`] or [`Error::UnreducedKey`].
    #[allow(clippy::type_complexity, reason = "an alias would hide the two kinds of error")]
    pub fn encapsulate_encoded_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        ek: &[u8],
        rng: &mut R,
    ) -> Result<Result<(Ciphertext<P>, SharedSecret), Error>, R::Error> {
        if let Err(error) = self.check_encapsulation_key(ek) {
            return Ok(Err(error));
        }
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let mut randomness = Wiped::<[u8; 32]>::ZERO;
                rng.try_fill_bytes(&mut *randomness)?;
                Ok(Ok(self.encapsulate_internal(PublicKey::Encoded(ek), &randomness)))
            },
        )
    }

    pub(crate) fn check_encapsulation_key(&self, ek: &[u8]) -> Result<(), Error> {
        Parameters::of(P::ALGORITHM).check_encapsulation_key(self.backend.kernels, ek)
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
        let mut sent = (Ciphertext::<P>::BLANK, SharedSecret::BLANK);
        let (c, secret) = (sent.0.0.as_mut(), &mut sent.1.0);
        scheme::kem::encapsulate(P::ALGORITHM, self.backend, ek, randomness, c, secret);
        sent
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

    /// Checks a key in [expanded form](crate::ExpandedKey), and decapsulates with it. This is faster than
    /// [`key_from_expanded_bytes`](Self::key_from_expanded_bytes) and then
    /// [`decapsulate`](Self::decapsulate), and makes no copy of the key.
    ///
    /// ```
    /// # use kyber_core::{Backend, Ciphertext, Kem, MlKem768, Seed};
    /// # let kem = Kem::<MlKem768>::with_backend(Backend::PORTABLE);
    /// # let dk = kem.key_from_seed(&Seed::from_bytes(&[7; 64])?);
    /// # let ciphertext = Ciphertext::from_bytes(&[1; 1088])?;
    /// let stored = dk.to_expanded_bytes();
    /// let secret = kem.decapsulate_expanded(stored.as_bytes(), &ciphertext)?;
    /// assert_eq!(secret, kem.decapsulate(&dk, &ciphertext));
    /// # Ok::<(), kyber_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Length`], [`Error::InconsistentKey`] or [`Error::UnreducedKey`]. They are all about the
    /// key: no ciphertext is an error.
    pub fn decapsulate_expanded(
        &self,
        dk: &[u8],
        ciphertext: &Ciphertext<P>,
    ) -> Result<SharedSecret, Error> {
        check_length(dk, ExpandedKey::<P>::LEN)?;
        let parts = KeyParts::of_expanded::<P>(dk);
        if self.check_encapsulation_key(parts.ek).is_err() {
            // A key that fails both checks gets the error of the hash check, as it does on import.
            parts.check(P::ALGORITHM, self.backend)?;
        }
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let (dk, c) = (PrivateKey::Encoded(parts), ciphertext.as_bytes());
                let (mut secret, mut ek_hash) = (SharedSecret::BLANK, [0; 32]);
                scheme::kem::decapsulate(
                    P::ALGORITHM,
                    self.backend,
                    dk,
                    c,
                    &mut secret.0,
                    Some(&mut ek_hash),
                );
                if ek_hash == *parts.ek_hash { Ok(secret) } else { Err(Error::InconsistentKey) }
            },
        )
    }

    #[inline(always)]
    pub(crate) fn decapsulate_internal(&self, dk: PrivateKey<'_>, c: &[u8]) -> SharedSecret {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let mut secret = SharedSecret::BLANK;
                scheme::kem::decapsulate(P::ALGORITHM, self.backend, dk, c, &mut secret.0, None);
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
