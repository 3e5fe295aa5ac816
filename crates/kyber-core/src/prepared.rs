//! Keys that are used many times, with the matrix and H(ek) computed once.

use core::fmt;

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use crate::backend::{EncodedPoly, MatrixUse, NttPoly, Plain, Wiped, in_wiped_frame};
use crate::parameter_set::{CiphertextBytes, Matrix, Vector};
use crate::scheme::{PrivateKey, PublicKey, Scheme};
use crate::types::debug_redacted;
use crate::{
    Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Kem, ParameterSet, Seed, SharedSecret,
};
#[cfg(feature = "getrandom")]
use crate::{Error, system::System};

/// An [`EncapsulationKey`] that is ready for many encapsulations, on the backend that prepared it.
///
/// It takes 3, 6 or 10 KiB. [`Kem::prepare_encapsulation_key`] makes one.
#[derive(Clone)]
pub struct PreparedEncapsulationKey<P: ParameterSet> {
    pub(crate) a_hat_transposed: Matrix<P>,
    pub(crate) t_hat: Vector<P, NttPoly>,
    pub(crate) ek_hash: [u8; 32],
    pub(crate) backend: Backend,
}

/// A [`DecapsulationKey`] that is ready for many decapsulations, on the backend that prepared it.
///
/// It takes 5, 9 or 14 KiB, and is wiped on drop. [`Kem::prepare_decapsulation_key`] and
/// [`Kem::generate_prepared_with_rng`] make one.
#[derive(Clone)]
pub struct PreparedDecapsulationKey<P: ParameterSet> {
    pub(crate) public: PreparedEncapsulationKey<P>,
    pub(crate) s_hat: Wiped<Vector<P, NttPoly>>,
    pub(crate) z: Wiped<[u8; 32]>,
    ek: EncapsulationKey<P>,
}

impl<P: ParameterSet> Kem<P> {
    /// Does once the work that every encapsulation to `ek` would repeat.
    pub fn prepare_encapsulation_key(
        &self,
        ek: &EncapsulationKey<P>,
    ) -> PreparedEncapsulationKey<P> {
        let mut key = PreparedEncapsulationKey::<P>::blank(self.backend());
        Scheme::run(P::ALGORITHM, self.backend(), MatrixUse::Sampled, &mut |scheme| {
            scheme.start_hash_of(ek.as_bytes());
            scheme.open_key(ek.as_bytes(), key.t_hat.as_mut());
            scheme.store_matrix(key.a_hat_transposed.as_mut());
            scheme.finish_hash(&mut key.ek_hash);
        });
        key
    }

    /// Does once the work that every decapsulation with `dk` would repeat.
    ///
    /// ```
    /// # use kyber_core::{Backend, Ciphertext, Kem, MlKem768, Seed};
    /// # let kem = Kem::<MlKem768>::with_backend(Backend::PORTABLE);
    /// # let dk = kem.key_from_seed(&Seed::from_bytes(&[7; 64])?);
    /// # let requests = [[1; 1088], [2; 1088]];
    /// let prepared = kem.prepare_decapsulation_key(&dk);
    /// for bytes in &requests {
    ///     let ciphertext = Ciphertext::from_bytes(bytes)?;
    ///     assert_eq!(prepared.decapsulate(&ciphertext), kem.decapsulate(&dk, &ciphertext));
    /// }
    /// # Ok::<(), kyber_core::Error>(())
    /// ```
    pub fn prepare_decapsulation_key(
        &self,
        dk: &DecapsulationKey<P>,
    ) -> PreparedDecapsulationKey<P> {
        in_wiped_frame(0, || {
            let mut key = PreparedDecapsulationKey::<P>::blank(self.backend());
            key.ek.clone_from(&dk.ek);
            key.public.ek_hash = dk.ek_hash;
            *key.z = *dk.seed.z();
            Scheme::run(P::ALGORITHM, self.backend(), MatrixUse::Sampled, &mut |scheme| {
                scheme.open_key(dk.ek.as_bytes(), key.public.t_hat.as_mut());
                scheme.store_matrix(key.public.a_hat_transposed.as_mut());
                scheme.decode_vector(dk.s_hat.as_ref(), key.s_hat.as_mut());
            });
            key
        })
    }

    /// Generates a key pair and keeps its matrix: the fastest way to an ephemeral key.
    ///
    /// The private key cannot be exported. To store one, [`generate`](Self::generate) and prepare it.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn generate_prepared(&self) -> Result<PreparedDecapsulationKey<P>, Error> {
        self.generate_prepared_with_rng(&mut System)
    }

    /// Generates the pair that [`generate_with_rng`](Self::generate_with_rng) would, already prepared.
    ///
    /// # Errors
    ///
    /// Those of `rng`.
    pub fn generate_prepared_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<PreparedDecapsulationKey<P>, R::Error> {
        in_wiped_frame(Self::VECTOR_LEN, || {
            let mut seed = Seed::<P>::BLANK;
            rng.try_fill_bytes(&mut *seed.0)?;
            let mut key = PreparedDecapsulationKey::<P>::blank(self.backend());
            *key.z = *seed.z();
            let mut s_hat = Wiped::<Vector<P, EncodedPoly>>::ZERO;
            Scheme::run(P::ALGORITHM, self.backend(), MatrixUse::Sampled, &mut |scheme| {
                let (ek, public) = (key.ek.0.as_mut(), &mut key.public);
                let matrix = Some(public.a_hat_transposed.as_mut());
                scheme.generate(seed.d(), ek, s_hat.as_mut(), &mut public.ek_hash, matrix);
                scheme.decode_vector(ek.as_chunks().0, public.t_hat.as_mut());
                scheme.decode_vector(s_hat.as_ref(), key.s_hat.as_mut());
            });
            Ok(key)
        })
    }
}

impl<P: ParameterSet> PreparedEncapsulationKey<P> {
    /// Not inlined, or it is built beside the key that holds it, which takes another 10 KiB of stack.
    #[inline(never)]
    const fn blank(backend: Backend) -> Self {
        Self { a_hat_transposed: Plain::ZERO, t_hat: Plain::ZERO, ek_hash: [0; 32], backend }
    }

    /// Makes a fresh secret and its ciphertext, as [`Kem::encapsulate`] does.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    #[cfg(feature = "getrandom")]
    pub fn encapsulate(&self) -> Result<(Ciphertext<P>, SharedSecret), Error> {
        self.encapsulate_with_rng(&mut System)
    }

    /// Encapsulates with 32 bytes of `rng`.
    ///
    /// # Errors
    ///
    /// Those of `rng`.
    pub fn encapsulate_with_rng<R: TryCryptoRng + ?Sized>(
        &self,
        rng: &mut R,
    ) -> Result<(Ciphertext<P>, SharedSecret), R::Error> {
        in_wiped_frame(0, || {
            let mut randomness = Wiped::<[u8; 32]>::ZERO;
            rng.try_fill_bytes(&mut *randomness)?;
            Ok(self.encapsulate_on(self.backend, &randomness))
        })
    }

    /// Encapsulates as [`Kem::encapsulate_deterministic`] does, and with the same danger.
    #[cfg(feature = "hazmat")]
    pub fn encapsulate_deterministic(
        &self,
        randomness: &[u8; 32],
    ) -> (Ciphertext<P>, SharedSecret) {
        crate::backend::parts::encapsulate_prepared(self.backend, self, randomness)
    }

    #[inline(always)]
    pub(crate) fn encapsulate_on(
        &self,
        backend: Backend,
        randomness: &[u8; 32],
    ) -> (Ciphertext<P>, SharedSecret) {
        let (mut c, mut secret) = (Ciphertext::<P>::BLANK, SharedSecret::BLANK);
        Scheme::run(P::ALGORITHM, backend, MatrixUse::NotSampled, &mut |scheme| {
            scheme.encapsulate(self.parts(), randomness, c.0.as_mut(), &mut secret.0);
        });
        (c, secret)
    }

    fn parts(&self) -> PublicKey<'_> {
        PublicKey {
            t_hat: self.t_hat.as_ref(),
            a_hat_transposed: Some(self.a_hat_transposed.as_ref()),
            hash: Some(&self.ek_hash),
        }
    }
}

impl<P: ParameterSet> PreparedDecapsulationKey<P> {
    #[inline(never)]
    const fn blank(backend: Backend) -> Self {
        Self {
            public: PreparedEncapsulationKey::blank(backend),
            s_hat: Wiped::ZERO,
            z: Wiped::ZERO,
            ek: EncapsulationKey::BLANK,
        }
    }

    /// The public half of the pair.
    pub fn encapsulation_key(&self) -> &EncapsulationKey<P> {
        &self.ek
    }

    /// Recovers the secret that `ciphertext` carries. As [`Kem::decapsulate`], it cannot fail.
    pub fn decapsulate(&self, ciphertext: &Ciphertext<P>) -> SharedSecret {
        self.decapsulate_on(self.public.backend, ciphertext.as_bytes())
    }

    pub(crate) fn decapsulate_on(&self, backend: Backend, c: &[u8]) -> SharedSecret {
        in_wiped_frame(Ciphertext::<P>::LEN, || {
            let mut secret = SharedSecret::BLANK;
            let mut c_again = Wiped::<CiphertextBytes<P>>::ZERO;
            let key =
                PrivateKey { s_hat: self.s_hat.as_ref(), z: &self.z, public: self.public.parts() };
            Scheme::run(P::ALGORITHM, backend, MatrixUse::NotSampled, &mut |scheme| {
                scheme.decapsulate(key, c, c_again.as_mut(), &mut secret.0);
            });
            secret
        })
    }
}

impl<P: ParameterSet> ZeroizeOnDrop for PreparedDecapsulationKey<P> {}

impl<P: ParameterSet> fmt::Debug for PreparedEncapsulationKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_redacted::<P>(f, "PreparedEncapsulationKey")
    }
}

impl<P: ParameterSet> fmt::Debug for PreparedDecapsulationKey<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        debug_redacted::<P>(f, "PreparedDecapsulationKey")
    }
}
