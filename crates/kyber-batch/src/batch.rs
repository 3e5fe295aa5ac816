//! The interface.

use alloc::vec::Vec;
use core::borrow::Borrow;
use core::convert::{Infallible, identity};
use core::fmt;

use kyber_simd::backend::{
    Draw, Parameters, check_length, draw_from, kernels_of, parts::KeyParts, wide::prefetch,
};
use kyber_simd::rand_core::TryCryptoRng;
use kyber_simd::{
    Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, Kem, ParameterSet,
    PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret,
};

use crate::ahead::one_ahead;
use crate::groups::Scratch;
use crate::job::{
    Decapsulate, DecapsulatePrepared, Encapsulate, EncapsulatePrepared, Generate, Job,
};
use crate::slot::Slot;

type Sent<P> = (Ciphertext<P>, SharedSecret);

/// For the jobs that need no randomness, or bring their own.
const NO_DRAWS: Option<Draw<'static, Infallible>> = None;

/// The operating system gets one call for a whole group, since a call takes a good part of an operation.
#[cfg(feature = "getrandom")]
fn draw_from_system(bytes: &mut [u8], _each: usize) -> Result<(), Error> {
    getrandom::fill(bytes).map_err(|_| Error::Randomness)
}

/// Runs the algorithm `P` on many items at once. Make one for each thread, and keep it.
///
/// Any number of items works, and the results are in their order. Items are taken [`lanes`](Self::lanes)
/// at a time; a last few that are faster one by one run that way. A prepared key may come from any backend.
///
/// A batch allocates its scratch once, less than 1 MiB, and wipes it at the end of every call, so calls
/// of a few hundred items are the fastest.
///
/// # Randomness
///
/// A key takes 64 bytes and an encapsulation 32, in the order of the items and each in one call to the
/// generator, exactly as with [`Kem`]. A refused item takes none. If the generator fails, the call returns
/// its error and no results. Methods without `_with_rng` draw from the operating system (feature
/// `getrandom`), and fail only with [`Error::Randomness`].
///
/// # Wiping
///
/// A `Vec` that is consumed by value frees its buffer with the secrets still in it. So pass `&seeds`, not
/// `seeds`, and iterate over `&results`: each secret then wipes itself when the `Vec` is dropped.
///
/// # Panics
///
/// The results are allocated at once, for the count or the iterator's least length. Bound a count that
/// comes from outside, as you would for `Vec::with_capacity`.
pub struct Batch<P: ParameterSet> {
    kem: Kem<P>,
    scratch: Scratch,
}

impl<P: ParameterSet> Batch<P> {
    /// A batch on the fastest backend of this CPU.
    pub fn new() -> Self {
        Self::with_backend(kyber_simd::kem::<P>().backend())
    }

    /// A batch on `backend`.
    pub fn with_backend(backend: Backend) -> Self {
        Self { kem: Kem::with_backend(backend), scratch: Scratch::new(P::ALGORITHM, backend) }
    }

    /// The backend that does the work.
    pub fn backend(&self) -> Backend {
        self.kem.backend()
    }

    /// How many operations run at once: 32, 16 or 8, or 1 on a backend that only loops.
    pub fn lanes(&self) -> usize {
        self.scratch.lanes()
    }

    /// Generates `count` key pairs.
    #[cfg(feature = "getrandom")]
    pub fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey<P>>, Error> {
        self.run(Generate, Some(&mut draw_from_system), 0..count, |_, _| {})
    }

    /// Generates `count` key pairs from `rng`.
    pub fn generate_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        count: usize,
        rng: &mut R,
    ) -> Result<Vec<DecapsulationKey<P>>, R::Error> {
        self.run(Generate, Some(&mut draw_from(rng, identity)), 0..count, |_, _| {})
    }

    /// Derives the key pair of each seed.
    pub fn keys_from_seeds(
        &mut self,
        seeds: impl IntoIterator<Item = impl Borrow<Seed<P>>>,
    ) -> Vec<DecapsulationKey<P>> {
        let Ok(keys) = self
            .run(Generate, NO_DRAWS, seeds, |slot, seed| slot.set_seed(seed.borrow().as_bytes()));
        keys
    }

    /// Encapsulates once to each key.
    #[cfg(feature = "getrandom")]
    pub fn encapsulate(
        &mut self,
        keys: impl IntoIterator<Item = impl Borrow<EncapsulationKey<P>>>,
    ) -> Result<Vec<Sent<P>>, Error> {
        self.encapsulate_from(&mut draw_from_system, keys)
    }

    /// Encapsulates once to each key, with randomness from `rng`.
    pub fn encapsulate_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        keys: impl IntoIterator<Item = impl Borrow<EncapsulationKey<P>>>,
        rng: &mut R,
    ) -> Result<Vec<Sent<P>>, R::Error> {
        self.encapsulate_from(&mut draw_from(rng, identity), keys)
    }

    /// Checks keys as they came off the wire, and encapsulates once to each good one.
    ///
    /// A bad key gets the error of [`EncapsulationKey::from_bytes`], and disturbs no other.
    ///
    /// ```
    /// use kyber_batch::{Batch, Error, MlKem768};
    ///
    /// let dk = kyber_batch::kem::<MlKem768>().generate()?;
    /// let shares = [dk.encapsulation_key().as_bytes(), b"too short"];
    /// let replies = Batch::<MlKem768>::new().encapsulate_encoded(shares)?;
    /// assert!(matches!(replies[..], [Ok(_), Err(Error::Length { found: 9, .. })]));
    /// # Ok::<(), Error>(())
    /// ```
    #[cfg(feature = "getrandom")]
    pub fn encapsulate_encoded(
        &mut self,
        keys: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Vec<Result<Sent<P>, Error>>, Error> {
        self.encapsulate_encoded_from(&mut draw_from_system, keys)
    }

    /// Checks keys as they came off the wire, and encapsulates once to each good one, with randomness
    /// from `rng`. A bad key gets the error of [`EncapsulationKey::from_bytes`].
    pub fn encapsulate_encoded_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        keys: impl IntoIterator<Item = impl AsRef<[u8]>>,
        rng: &mut R,
    ) -> Result<Vec<Result<Sent<P>, Error>>, R::Error> {
        self.encapsulate_encoded_from(&mut draw_from(rng, identity), keys)
    }

    /// Encapsulates `count` times to one key.
    #[cfg(feature = "getrandom")]
    pub fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
    ) -> Result<Vec<Sent<P>>, Error> {
        self.run(EncapsulatePrepared(key), Some(&mut draw_from_system), 0..count, |_, _| {})
    }

    /// Encapsulates `count` times to one key, with randomness from `rng`.
    pub fn encapsulate_prepared_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
        rng: &mut R,
    ) -> Result<Vec<Sent<P>>, R::Error> {
        self.run(EncapsulatePrepared(key), Some(&mut draw_from(rng, identity)), 0..count, |_, _| {})
    }

    /// Decapsulates each ciphertext with its own key. As [`Kem::decapsulate`], it cannot fail.
    pub fn decapsulate(
        &mut self,
        pairs: impl IntoIterator<Item = (impl Borrow<DecapsulationKey<P>>, impl Borrow<Ciphertext<P>>)>,
    ) -> Vec<SharedSecret> {
        let pairs = one_ahead(pairs, |(dk, c)| {
            prefetch::<DecapsulationKey<P>>(dk.borrow());
            prefetch::<Ciphertext<P>>(c.borrow());
        });
        let Ok(secrets) = self.run(Decapsulate, NO_DRAWS, pairs, |slot, (dk, c)| {
            slot.set_private_key(KeyParts::of(dk.borrow()));
            slot.set_ciphertext(c.borrow().as_bytes());
        });
        secrets
    }

    /// Decapsulates each ciphertext with one key.
    ///
    /// ```
    /// use kyber_batch::{Batch, MlKem768};
    ///
    /// let (kem, mut batch) = (kyber_batch::kem::<MlKem768>(), Batch::new());
    /// let dk = kem.generate_prepared()?;
    /// let ek = kem.prepare_encapsulation_key(dk.encapsulation_key());
    /// let sent = batch.encapsulate_prepared(&ek, 100)?;
    /// let received = batch.decapsulate_prepared(&dk, sent.iter().map(|(ciphertext, _)| ciphertext));
    /// assert!(sent.iter().map(|(_, secret)| secret).eq(&received));
    /// # Ok::<(), kyber_batch::Error>(())
    /// ```
    pub fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: impl IntoIterator<Item = impl Borrow<Ciphertext<P>>>,
    ) -> Vec<SharedSecret> {
        let ciphertexts = one_ahead(ciphertexts, |c| prefetch::<Ciphertext<P>>(c.borrow()));
        let Ok(secrets) = self.run(DecapsulatePrepared(key), NO_DRAWS, ciphertexts, |slot, c| {
            slot.set_ciphertext(c.borrow().as_bytes());
        });
        secrets
    }

    /// Decapsulates ciphertexts as they came off the wire, with one key.
    ///
    /// One of the wrong length gets [`Error::Length`], and disturbs no other.
    pub fn decapsulate_prepared_encoded(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Vec<Result<SharedSecret, Error>> {
        let job = DecapsulatePrepared(key);
        let ciphertexts = one_ahead(ciphertexts, |c| prefetch(c.as_ref()));
        let Ok(secrets) = self.run_checked(job, NO_DRAWS, ciphertexts, |slot, c| {
            let c = c.as_ref();
            check_length(c, Ciphertext::<P>::LEN)?;
            slot.set_ciphertext(c);
            Ok(())
        });
        secrets
    }

    fn encapsulate_from<R>(
        &mut self,
        draw: Draw<'_, R>,
        keys: impl IntoIterator<Item = impl Borrow<EncapsulationKey<P>>>,
    ) -> Result<Vec<Sent<P>>, R> {
        let keys = one_ahead(keys, |ek| prefetch::<EncapsulationKey<P>>(ek.borrow()));
        self.run(Encapsulate, Some(draw), keys, |slot, ek| slot.set_key(ek.borrow().as_bytes()))
    }

    fn encapsulate_encoded_from<R>(
        &mut self,
        draw: Draw<'_, R>,
        keys: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Vec<Result<Sent<P>, Error>>, R> {
        let kernels = kernels_of(self.backend());
        let keys = one_ahead(keys, |ek| prefetch(ek.as_ref()));
        self.run_checked(Encapsulate, Some(draw), keys, |slot, ek| {
            let ek = ek.as_ref();
            Parameters::of(P::ALGORITHM).check_encapsulation_key(kernels, ek)?;
            slot.set_key(ek);
            Ok(())
        })
    }

    /// For items that cannot be refused.
    fn run<J: Job<P>, I, R>(
        &mut self,
        job: J,
        draw: Option<Draw<'_, R>>,
        items: impl IntoIterator<Item = I>,
        mut stage: impl FnMut(&mut Slot, I),
    ) -> Result<Vec<J::Output>, R> {
        let accept = |slot: &mut Slot, item| {
            stage(slot, item);
            Ok::<(), Infallible>(())
        };
        self.scratch.run(self.kem, job, draw, items, accept, |Ok(output)| output)
    }

    /// For items that each get a result or an error.
    fn run_checked<J: Job<P>, I, R>(
        &mut self,
        job: J,
        draw: Option<Draw<'_, R>>,
        items: impl IntoIterator<Item = I>,
        stage: impl FnMut(&mut Slot, I) -> Result<(), Error>,
    ) -> Result<Vec<Result<J::Output, Error>>, R> {
        self.scratch.run(self.kem, job, draw, items, stage, identity)
    }
}

impl<P: ParameterSet> Default for Batch<P> {
    fn default() -> Self {
        Self::new()
    }
}

impl<P: ParameterSet> fmt::Debug for Batch<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Batch<{}>({})", P::ALGORITHM, self.backend())
    }
}
