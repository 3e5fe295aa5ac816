//! The typed entry points for keys that are used once or a few times.

use core::{fmt, marker::PhantomData};

use rand_core::TryCryptoRng;

use crate::backend::parts::KeyParts;
use crate::backend::{
    EncodedPoly, MatrixUse, NttPoly, Parameters, Plain, Wiped, check_length, in_wiped_frame,
};
use crate::parameter_set::{CiphertextBytes, EncapsulationKeyBytes, Vector, sealed::Array};
use crate::scheme::{PrivateKey, PublicKey, Scheme};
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
    /// The bytes of a decoded t̂ or ŝ.
    pub(crate) const VECTOR_LEN: usize = size_of::<Vector<P, NttPoly>>();

    /// What [`Self::encapsulate_internal`] keeps in its caller's frame: t̂.
    pub(crate) const ENCAPSULATION_LOCALS: usize = Self::VECTOR_LEN;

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
        in_wiped_frame(0, || {
            let mut seed = Seed::BLANK;
            rng.try_fill_bytes(&mut *seed.0)?;
            Ok(self.generate_internal(&seed))
        })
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
        in_wiped_frame(0, || self.generate_internal(seed))
    }

    #[inline(always)]
    fn generate_internal(&self, seed: &Seed<P>) -> DecapsulationKey<P> {
        let mut s_hat = Wiped::<Vector<P, EncodedPoly>>::ZERO;
        let (mut ek, mut ek_hash) = (EncapsulationKeyBytes::<P>::ZERO, [0; 32]);
        Scheme::run(P::ALGORITHM, self.backend, MatrixUse::Sampled, &mut |scheme| {
            scheme.generate(seed.d(), ek.as_mut(), s_hat.as_mut(), &mut ek_hash, None);
        });
        let (s_hat, ek) = (s_hat.as_ref().as_flattened(), ek.as_ref());
        KeyParts { s_hat, ek, ek_hash: &ek_hash, d: Some(seed.d()), z: seed.z() }.assemble()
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
        in_wiped_frame(0, || Ok(KeyParts { s_hat, ek, ek_hash, d: None, z }.assemble()))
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
        in_wiped_frame(Self::ENCAPSULATION_LOCALS, || {
            let mut randomness = Wiped::<[u8; 32]>::ZERO;
            rng.try_fill_bytes(&mut *randomness)?;
            Ok(self.encapsulate_internal(ek.as_bytes(), &randomness))
        })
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
        crate::backend::parts::encapsulate(*self, ek.as_bytes(), randomness)
    }

    #[inline(always)]
    pub(crate) fn encapsulate_internal(
        &self,
        ek: &[u8],
        randomness: &[u8; 32],
    ) -> (Ciphertext<P>, SharedSecret) {
        let (mut c, mut secret) = (Ciphertext::<P>::BLANK, SharedSecret::BLANK);
        let mut t_hat = Vector::<P, NttPoly>::ZERO;
        Scheme::run(P::ALGORITHM, self.backend, MatrixUse::Sampled, &mut |scheme| {
            scheme.start_hash_of(ek);
            scheme.open_key(ek, t_hat.as_mut());
            let key = PublicKey { t_hat: t_hat.as_ref(), a_hat_transposed: None, hash: None };
            scheme.encapsulate(key, randomness, c.0.as_mut(), &mut secret.0);
        });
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
        self.decapsulate_internal(KeyParts::of(dk), ciphertext.as_bytes())
    }

    pub(crate) fn decapsulate_internal(&self, dk: KeyParts<'_>, c: &[u8]) -> SharedSecret {
        in_wiped_frame(2 * Self::VECTOR_LEN + Ciphertext::<P>::LEN, || {
            let mut secret = SharedSecret::BLANK;
            let mut t_hat = Vector::<P, NttPoly>::ZERO;
            let mut s_hat = Wiped::<Vector<P, NttPoly>>::ZERO;
            let mut c_again = Wiped::<CiphertextBytes<P>>::ZERO;
            Scheme::run(P::ALGORITHM, self.backend, MatrixUse::Sampled, &mut |scheme| {
                scheme.open_key(dk.ek, t_hat.as_mut());
                scheme.decode_vector(dk.s_hat.as_chunks().0, s_hat.as_mut());
                let public = PublicKey {
                    t_hat: t_hat.as_ref(),
                    a_hat_transposed: None,
                    hash: Some(dk.ek_hash),
                };
                let key = PrivateKey { s_hat: s_hat.as_ref(), z: dk.z, public };
                scheme.decapsulate(key, c, c_again.as_mut(), &mut secret.0);
            });
            secret
        })
    }
}

impl<P: ParameterSet> fmt::Debug for Kem<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Kem<{}>({})", P::ALGORITHM, self.backend)
    }
}
