//! The calls that take iterators and return vectors, as those of `kyber_batch::Batch` do.

use std::borrow::Borrow;

use kyber_simd::backend::draw_from;
use kyber_simd::backend::parts::{self, KeyParts, PreparedPrivateParts, PreparedPublicParts};
use kyber_simd::rand_core::TryCryptoRng;
use kyber_simd::{
    Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, ParameterSet,
    PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret,
};

use super::{GpuBatch, stage_bytes};
use crate::records::{GeneratedRecord, Job, SentRecord, Status};
use crate::staging::flat::Numbered;
use crate::staging::typed::{Items, Values};
use crate::staging::{Randomness, Source};
use crate::{GpuError, WithRngError};

type Sent<P> = (Ciphertext<P>, SharedSecret);

/// The outcome of each item of a call whose items can be refused.
type Outcomes<T> = Vec<Result<T, Error>>;

impl<P: ParameterSet> GpuBatch<P> {
    /// Generates `count` key pairs.
    pub fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey<P>>, GpuError> {
        self.collect(Job::Generate, Randomness::System, Numbered::drawn(count), Self::key)
    }

    /// Generates `count` key pairs from `rng`.
    pub fn generate_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        count: usize,
        rng: &mut R,
    ) -> Result<Vec<DecapsulationKey<P>>, WithRngError<R::Error>> {
        let randomness = Randomness::Caller(&mut draw_from(rng, WithRngError::Rng));
        self.collect(Job::Generate, randomness, Numbered::drawn(count), Self::key)
    }

    /// Derives the key pair of each seed.
    pub fn keys_from_seeds(
        &mut self,
        seeds: impl IntoIterator<Item = impl Borrow<Seed<P>>>,
    ) -> Result<Vec<DecapsulationKey<P>>, GpuError> {
        let seeds = as_bytes(seeds, |seed| (&seed.borrow().as_bytes()[..], &()));
        self.collect(Job::Generate, Randomness::None, seeds, Self::key)
    }

    /// Encapsulates once to each key.
    pub fn encapsulate(
        &mut self,
        keys: impl IntoIterator<Item = impl Borrow<EncapsulationKey<P>>>,
    ) -> Result<Vec<Sent<P>>, GpuError> {
        let keys = as_bytes(keys, |key| (key.borrow().as_bytes(), &()));
        self.collect(Job::Encapsulate, Randomness::System, keys, Self::sent)
    }

    /// Encapsulates once to each key, with randomness from `rng`.
    pub fn encapsulate_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        keys: impl IntoIterator<Item = impl Borrow<EncapsulationKey<P>>>,
        rng: &mut R,
    ) -> Result<Vec<Sent<P>>, WithRngError<R::Error>> {
        let randomness = Randomness::Caller(&mut draw_from(rng, WithRngError::Rng));
        let keys = as_bytes(keys, |key| (key.borrow().as_bytes(), &()));
        self.collect(Job::Encapsulate, randomness, keys, Self::sent)
    }

    /// Checks keys as they came off the wire, on the device, and encapsulates once to each good one.
    ///
    /// A bad key gets the error of [`EncapsulationKey::from_bytes`], and disturbs no other.
    pub fn encapsulate_encoded(
        &mut self,
        keys: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Outcomes<Sent<P>>, GpuError> {
        self.check_and_encapsulate(keys, Randomness::System, None)
    }

    /// The same with randomness from `rng`. Since a bad key must draw none, the host checks the keys too.
    pub fn encapsulate_encoded_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        keys: impl IntoIterator<Item = impl AsRef<[u8]>>,
        rng: &mut R,
    ) -> Result<Outcomes<Sent<P>>, WithRngError<R::Error>> {
        let randomness = Randomness::Caller(&mut draw_from(rng, WithRngError::Rng));
        self.check_and_encapsulate(keys, randomness, Some(kyber_simd::kem::<P>().backend()))
    }

    /// Encapsulates `count` times to one key, which any backend may have prepared.
    pub fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
    ) -> Result<Vec<Sent<P>>, GpuError> {
        let job = Job::EncapsulatePrepared(PreparedPublicParts::of(key));
        self.collect(job, Randomness::System, Numbered::drawn(count), Self::sent)
    }

    /// Encapsulates `count` times to one key, with randomness from `rng`.
    pub fn encapsulate_prepared_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
        rng: &mut R,
    ) -> Result<Vec<Sent<P>>, WithRngError<R::Error>> {
        let job = Job::EncapsulatePrepared(PreparedPublicParts::of(key));
        let randomness = Randomness::Caller(&mut draw_from(rng, WithRngError::Rng));
        self.collect(job, randomness, Numbered::drawn(count), Self::sent)
    }

    /// Decapsulates each ciphertext with its own key. A wrong ciphertext gives an unrelated secret, not an error.
    pub fn decapsulate(
        &mut self,
        pairs: impl IntoIterator<Item = (impl Borrow<DecapsulationKey<P>>, impl Borrow<Ciphertext<P>>)>,
    ) -> Result<Vec<SharedSecret>, GpuError> {
        let write = |dk: &DecapsulationKey<P>, c: &Ciphertext<P>, record: &mut [u8]| {
            KeyParts::of(dk).write_expanded(record);
            stage_bytes(c.as_bytes(), &mut record[ExpandedKey::<P>::LEN..])
        };
        let pairs = Items::new(pairs, |(dk, c)| (dk.borrow(), c.borrow()), &write);
        self.collect(Job::Decapsulate { checks_hash: false }, Randomness::None, pairs, received)
    }

    /// Decapsulates each ciphertext with one key.
    pub fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: impl IntoIterator<Item = impl Borrow<Ciphertext<P>>>,
    ) -> Result<Vec<SharedSecret>, GpuError> {
        let job = Job::DecapsulatePrepared(PreparedPrivateParts::of(key));
        let ciphertexts = as_bytes(ciphertexts, |c| (c.borrow().as_bytes(), &()));
        self.collect(job, Randomness::None, ciphertexts, received)
    }

    /// Decapsulates ciphertexts as they came off the wire, with one key.
    ///
    /// One of the wrong length gets [`Error::Length`], and disturbs no other.
    pub fn decapsulate_prepared_encoded(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Outcomes<SharedSecret>, GpuError> {
        let job = Job::DecapsulatePrepared(PreparedPrivateParts::of(key));
        let ciphertexts = as_bytes(ciphertexts, |c| (c.as_ref(), &()));
        self.collect_outcomes(job, Randomness::None, ciphertexts, received)
    }

    fn check_and_encapsulate<E: From<GpuError>>(
        &mut self,
        keys: impl IntoIterator<Item = impl AsRef<[u8]>>,
        randomness: Randomness<'_, E>,
        check_first_on: Option<Backend>,
    ) -> Result<Outcomes<Sent<P>>, E> {
        let write = |ek: &[u8], _: &(), record: &mut [u8]| {
            Self::stage_public_key(ek, record, check_first_on)
        };
        let keys = Items::new(keys, |key| (key.as_ref(), &()), &write);
        self.collect_outcomes(Job::Encapsulate, randomness, keys, Self::sent)
    }

    /// For items whose types say that they have passed their checks.
    fn collect<T: Clone + Send, E: From<GpuError>>(
        &mut self,
        job: Job<'_>,
        randomness: Randomness<'_, E>,
        mut source: impl Source,
        read: impl Fn(&[u8]) -> T + Sync,
    ) -> Result<Vec<T>, E> {
        let mut sink = Values::new(source.least_left(), |record, _| read(record))?;
        self.pipeline.run(job, randomness, &mut source, &mut sink).map(|()| sink.values)
    }

    fn collect_outcomes<T: Clone + Send, E: From<GpuError>>(
        &mut self,
        job: Job<'_>,
        randomness: Randomness<'_, E>,
        mut source: impl Source,
        read: impl Fn(&[u8]) -> T + Sync,
    ) -> Result<Outcomes<T>, E> {
        let outcome = |record: &[u8], status: Status| status.map(|()| read(record));
        let mut sink = Values::new(source.least_left(), outcome)?;
        self.pipeline.run(job, randomness, &mut source, &mut sink).map(|()| sink.values)
    }

    #[inline(always)]
    fn key(record: &[u8]) -> DecapsulationKey<P> {
        let GeneratedRecord { seed, dk, ek } = GeneratedRecord::of(Self::PARAMETERS);
        KeyParts {
            s_hat: &record[dk.start..ek.start],
            ek_hash: first_32(&record[ek.end..]),
            ek: &record[ek],
            d: Some(first_32(&record[seed.start..])),
            z: first_32(&record[seed.start + 32..]),
        }
        .assemble()
    }

    #[inline(always)]
    fn sent(record: &[u8]) -> Sent<P> {
        let SentRecord { c, secret } = SentRecord::of(Self::PARAMETERS);
        (parts::ciphertext(&record[c]), parts::shared_secret(first_32(&record[secret])))
    }
}

#[inline(always)]
fn received(record: &[u8]) -> SharedSecret {
    parts::shared_secret(first_32(record))
}

#[inline(always)]
fn first_32(bytes: &[u8]) -> &[u8; 32] {
    &bytes.as_chunks().0[0]
}

/// Items whose record is the bytes that they lend.
fn as_bytes<I: IntoIterator>(items: I, lend: fn(&I::Item) -> (&[u8], &())) -> impl Source {
    Items::new(items, lend, &|bytes, (), record| stage_bytes(bytes, record))
}
