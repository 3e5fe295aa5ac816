//! Keys that are used many times, with the matrix and H(ek) computed once.

use core::fmt;

use rand_core::TryCryptoRng;
use zeroize::ZeroizeOnDrop;

use crate::backend::parts::{self, PreparedPublicParts};
use crate::backend::{Depth, EncodedPoly, NttPoly, Plain, Wiped, with_wiped_stack};
use crate::parameter_set::{Matrix, Vector};
use crate::scheme::kem::NewKey;
use crate::scheme::prepare::{Expansion, prepare};
use crate::scheme::{self, PublicKey};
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
    /// This fills the last 64 bytes. Padding would keep what the stack held there, perhaps a secret, and cannot be wiped.
    _filler: [u8; 32 - size_of::<Backend>()],
}

/// A [`DecapsulationKey`] that is ready for many decapsulations, on the backend that prepared it.
///
/// It takes 5, 9 or 14 KiB, and is wiped on drop. [`Kem::prepare_decapsulation_key`] and
/// [`Kem::generate_prepared_with_rng`] make one.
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
        self.prepare_in_place(ek, &mut key);
        key
    }

    pub(crate) fn prepare_in_place(
        &self,
        ek: &EncapsulationKey<P>,
        key: &mut PreparedEncapsulationKey<P>,
    ) {
        let (expansion, ek_hash) = key.expansion(&mut []);
        prepare(P::ALGORITHM, self.backend(), (ek.as_bytes(), &[]), expansion, Some(ek_hash));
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
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let mut key = PreparedDecapsulationKey::<P>::blank(self.backend());
                key.ek.0 = dk.ek.0;
                key.public.ek_hash = dk.ek_hash;
                *key.z = *dk.seed.z();
                let (expansion, _) = key.public.expansion(key.s_hat.as_mut());
                let encoded = (dk.ek.as_bytes(), dk.s_hat.as_ref());
                prepare(P::ALGORITHM, self.backend(), encoded, expansion, None);
                key
            },
        )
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
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || {
                let mut seed = Seed::<P>::BLANK;
                rng.try_fill_bytes(&mut *seed.0)?;
                let mut key = PreparedDecapsulationKey::<P>::blank(self.backend());
                *key.z = *seed.z();
                let mut dk_pke = Wiped::<Vector<P, EncodedPoly>>::ZERO;
                let (ek, dk_pke) = (key.ek.0.as_mut(), dk_pke.as_mut());
                let (expansion, ek_hash) = key.public.expansion(key.s_hat.as_mut());
                let parts = NewKey { ek, dk_pke, ek_hash, expansion: Some(expansion) };
                scheme::kem::generate(P::ALGORITHM, self.backend(), seed.d(), parts);
                Ok(key)
            },
        )
    }
}

impl<P: ParameterSet> PreparedEncapsulationKey<P> {
    /// Not inlined, or it is built beside the key that holds it, which takes another 10 KiB of stack.
    #[inline(never)]
    pub(crate) const fn blank(backend: Backend) -> Self {
        Self {
            a_hat_transposed: Plain::ZERO,
            t_hat: Plain::ZERO,
            ek_hash: [0; 32],
            backend,
            _filler: [0; _],
        }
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
        let key = PublicKey::Prepared(PreparedPublicParts::of(self));
        Kem::with_backend(self.backend).encapsulate_drawn(key, rng)
    }

    /// Encapsulates as [`Kem::encapsulate_deterministic`] does, and with the same danger.
    #[cfg(feature = "hazmat")]
    pub fn encapsulate_deterministic(
        &self,
        randomness: &[u8; 32],
    ) -> (Ciphertext<P>, SharedSecret) {
        parts::encapsulate_prepared(self.backend, self, randomness)
    }

    /// The parts that are to be filled, with the `s_hat` of a private key, and the place of H(ek).
    fn expansion<'a>(&'a mut self, s_hat: &'a mut [NttPoly]) -> (Expansion<'a>, &'a mut [u8; 32]) {
        let (a_hat_transposed, t_hat) = (self.a_hat_transposed.as_mut(), self.t_hat.as_mut());
        (Expansion { a_hat_transposed, t_hat, s_hat }, &mut self.ek_hash)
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
        parts::decapsulate_prepared(self.public.backend, self, ciphertext.as_bytes())
    }
}

impl<P: Clone + ParameterSet> Clone for PreparedDecapsulationKey<P> {
    // The type is spelled out, as the snapshot of the interface has it.
    fn clone(&self) -> PreparedDecapsulationKey<P> {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || Self {
                public: self.public.clone(),
                s_hat: self.s_hat.clone(),
                z: self.z.clone(),
                ek: self.ek.clone(),
            },
        )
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
