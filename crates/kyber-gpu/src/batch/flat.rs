//! The calls over byte buffers that the caller reuses.

use std::ops::Range;

use kyber_simd::backend::draw_from;
use kyber_simd::backend::parts::{PreparedPrivateParts, PreparedPublicParts};
use kyber_simd::rand_core::TryCryptoRng;
use kyber_simd::{
    Backend, Ciphertext, EncapsulationKey, Error, ExpandedKey, ParameterSet,
    PreparedDecapsulationKey, PreparedEncapsulationKey,
};

use super::{GpuBatch, stage_bytes};
use crate::records::{GeneratedRecord, Job, SECRET_LEN, SEED_LEN, SentRecord, Status, append};
use crate::staging::Randomness;
use crate::staging::flat::{Buffers, Column, Numbered};
use crate::{GpuError, WithRngError};

/// The [flat calls](#flat-calls).
impl<P: ParameterSet> GpuBatch<P> {
    /// Fills the buffers with fresh key pairs. A seed and its private key are two forms of the same secret.
    pub fn generate_flat(
        &mut self,
        seeds: &mut [u8],
        public_keys: &mut [u8],
        private_keys: &mut [u8],
    ) -> Result<(), GpuError> {
        self.generate_flat_from(seeds, public_keys, private_keys, Randomness::System)
    }

    /// Fills the buffers with key pairs from `rng`.
    pub fn generate_flat_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        seeds: &mut [u8],
        public_keys: &mut [u8],
        private_keys: &mut [u8],
        rng: &mut R,
    ) -> Result<(), WithRngError<R::Error>> {
        let randomness = Randomness::Caller(&mut draw_from(rng, WithRngError::Rng));
        self.generate_flat_from(seeds, public_keys, private_keys, randomness)
    }

    /// Derives the key pair of each seed.
    pub fn keys_from_seeds_flat(
        &mut self,
        seeds: &[u8],
        public_keys: &mut [u8],
        private_keys: &mut [u8],
    ) -> Result<(), GpuError> {
        let count = Count::of("seeds", seeds, SEED_LEN)?;
        let columns = Self::key_columns(count, public_keys, private_keys)?;
        let write = |i, record: &mut [u8]| stage_bytes(item(seeds, SEED_LEN, i), record);
        self.fill(Job::Generate, Randomness::None, count.items(&write), columns, None)
    }

    /// Checks each key, on the device, and encapsulates once to each good one.
    ///
    /// A bad key gets the error of [`EncapsulationKey::from_bytes`] as its status, and disturbs no other. Its
    /// ciphertext and its secret are zeroes, which **must not be used**.
    pub fn encapsulate_flat(
        &mut self,
        public_keys: &[u8],
        ciphertexts: &mut [u8],
        secrets: &mut [u8],
        statuses: &mut [Result<(), Error>],
    ) -> Result<(), GpuError> {
        let randomness = Randomness::System;
        self.encapsulate_flat_from(public_keys, ciphertexts, secrets, statuses, randomness, None)
    }

    /// The same with randomness from `rng`. Since a bad key must draw none, the host checks the keys too.
    pub fn encapsulate_flat_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        public_keys: &[u8],
        ciphertexts: &mut [u8],
        secrets: &mut [u8],
        statuses: &mut [Result<(), Error>],
        rng: &mut R,
    ) -> Result<(), WithRngError<R::Error>> {
        let randomness = Randomness::Caller(&mut draw_from(rng, WithRngError::Rng));
        let host = Some(kyber_simd::kem::<P>().backend());
        self.encapsulate_flat_from(public_keys, ciphertexts, secrets, statuses, randomness, host)
    }

    /// Fills the buffers with encapsulations to one key.
    pub fn encapsulate_prepared_flat(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        ciphertexts: &mut [u8],
        secrets: &mut [u8],
    ) -> Result<(), GpuError> {
        self.encapsulate_prepared_flat_from(key, ciphertexts, secrets, Randomness::System)
    }

    /// The same with randomness from `rng`.
    pub fn encapsulate_prepared_flat_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        ciphertexts: &mut [u8],
        secrets: &mut [u8],
        rng: &mut R,
    ) -> Result<(), WithRngError<R::Error>> {
        let randomness = Randomness::Caller(&mut draw_from(rng, WithRngError::Rng));
        self.encapsulate_prepared_flat_from(key, ciphertexts, secrets, randomness)
    }

    /// Checks each private key, on the device, and decapsulates the ciphertext in the same place with it.
    ///
    /// A bad key gets the error of [`Kem::key_from_expanded_bytes`](crate::Kem::key_from_expanded_bytes) as its
    /// status, and disturbs no other. Its secret is zeroes, which **must not be used**. A wrong ciphertext gives
    /// an unrelated secret, not an error.
    pub fn decapsulate_flat(
        &mut self,
        private_keys: &[u8],
        ciphertexts: &[u8],
        secrets: &mut [u8],
        statuses: &mut [Result<(), Error>],
    ) -> Result<(), GpuError> {
        let count = Count::of("private_keys", private_keys, ExpandedKey::<P>::LEN)?;
        count.check("ciphertexts", ciphertexts, Ciphertext::<P>::LEN)?;
        let columns = vec![count.column("secrets", secrets, 0..SECRET_LEN)?];
        count.check("statuses", statuses, 1)?;
        let write = |i, mut record: &mut [u8]| {
            append(&mut record, item(private_keys, ExpandedKey::<P>::LEN, i));
            stage_bytes(item(ciphertexts, Ciphertext::<P>::LEN, i), record)
        };
        let job = Job::Decapsulate { checks_hash: true };
        self.fill(job, Randomness::None, count.items(&write), columns, Some(statuses))
    }

    /// Decapsulates each ciphertext with one key. Any bytes are a ciphertext, so no item can be refused.
    pub fn decapsulate_prepared_flat(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: &[u8],
        secrets: &mut [u8],
    ) -> Result<(), GpuError> {
        let count = Count::of("ciphertexts", ciphertexts, Ciphertext::<P>::LEN)?;
        let columns = vec![count.column("secrets", secrets, 0..SECRET_LEN)?];
        let write =
            |i, record: &mut [u8]| stage_bytes(item(ciphertexts, Ciphertext::<P>::LEN, i), record);
        let job = Job::DecapsulatePrepared(PreparedPrivateParts::of(key));
        self.fill(job, Randomness::None, count.items(&write), columns, None)
    }

    fn generate_flat_from<E: From<GpuError>>(
        &mut self,
        seeds: &mut [u8],
        public_keys: &mut [u8],
        private_keys: &mut [u8],
        randomness: Randomness<'_, E>,
    ) -> Result<(), E> {
        let count = Count::of("seeds", seeds, SEED_LEN)?;
        let mut columns = Self::key_columns(count, public_keys, private_keys)?;
        columns.push(Column { buffer: seeds, part: GeneratedRecord::of(Self::PARAMETERS).seed });
        self.fill(Job::Generate, randomness, Numbered::drawn(count.0), columns, None)
    }

    pub(crate) fn encapsulate_flat_from<E: From<GpuError>>(
        &mut self,
        public_keys: &[u8],
        ciphertexts: &mut [u8],
        secrets: &mut [u8],
        statuses: &mut [Status],
        randomness: Randomness<'_, E>,
        check_first_on: Option<Backend>,
    ) -> Result<(), E> {
        let count = Count::of("public_keys", public_keys, EncapsulationKey::<P>::LEN)?;
        let columns = Self::sent_columns(count, ciphertexts, secrets)?;
        count.check("statuses", statuses, 1)?;
        let write = |i, record: &mut [u8]| {
            Self::stage_public_key(
                item(public_keys, EncapsulationKey::<P>::LEN, i),
                record,
                check_first_on,
            )
        };
        self.fill(Job::Encapsulate, randomness, count.items(&write), columns, Some(statuses))
    }

    pub(crate) fn encapsulate_prepared_flat_from<E: From<GpuError>>(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        ciphertexts: &mut [u8],
        secrets: &mut [u8],
        randomness: Randomness<'_, E>,
    ) -> Result<(), E> {
        let count = Count::of("ciphertexts", ciphertexts, Ciphertext::<P>::LEN)?;
        let columns = Self::sent_columns(count, ciphertexts, secrets)?;
        let job = Job::EncapsulatePrepared(PreparedPublicParts::of(key));
        self.fill(job, randomness, Numbered::drawn(count.0), columns, None)
    }

    fn key_columns<'a>(
        count: Count,
        public_keys: &'a mut [u8],
        private_keys: &'a mut [u8],
    ) -> Result<Vec<Column<'a>>, GpuError> {
        let GeneratedRecord { dk, ek, .. } = GeneratedRecord::of(Self::PARAMETERS);
        let public = count.column("public_keys", public_keys, ek)?;
        Ok(vec![count.column("private_keys", private_keys, dk)?, public])
    }

    fn sent_columns<'a>(
        count: Count,
        ciphertexts: &'a mut [u8],
        secrets: &'a mut [u8],
    ) -> Result<Vec<Column<'a>>, GpuError> {
        let SentRecord { c, secret } = SentRecord::of(Self::PARAMETERS);
        Ok(vec![
            count.column("ciphertexts", ciphertexts, c)?,
            count.column("secrets", secrets, secret)?,
        ])
    }

    /// Runs `job` into `columns`. A call that fails takes back the results that it has given.
    fn fill<E: From<GpuError>>(
        &mut self,
        job: Job<'_>,
        randomness: Randomness<'_, E>,
        mut source: Numbered<'_>,
        mut columns: Vec<Column<'_>>,
        statuses: Option<&mut [Status]>,
    ) -> Result<(), E> {
        let mut sink =
            Buffers { columns: columns.iter_mut().map(Column::reborrow).collect(), statuses };
        self.pipeline.run(job, randomness, &mut source, &mut sink).inspect_err(|_| {
            self.pipeline.threads.wipe(columns.into_iter().map(|column| column.buffer).collect());
        })
    }
}

/// The number of items in a call, against which the length of every buffer is checked.
#[derive(Clone, Copy)]
struct Count(usize);

impl Count {
    /// From the call's first buffer, whose items have `each` bytes.
    fn of(name: &'static str, buffer: &[u8], each: usize) -> Result<Self, GpuError> {
        let count = Self(buffer.len().div_ceil(each));
        count.check(name, buffer, each).map(|()| count)
    }

    fn check<T>(self, name: &'static str, buffer: &[T], each: usize) -> Result<(), GpuError> {
        let (items, expected, found) = (self.0, self.0.saturating_mul(each), buffer.len());
        match found == expected {
            true => Ok(()),
            false => Err(GpuError::BufferLength { name, items, expected, found }),
        }
    }

    fn column<'a>(
        self,
        name: &'static str,
        buffer: &'a mut [u8],
        part: Range<usize>,
    ) -> Result<Column<'a>, GpuError> {
        self.check(name, buffer, part.len()).map(|()| Column { buffer, part })
    }

    fn items(self, write: &(dyn Fn(usize, &mut [u8]) -> Status + Sync)) -> Numbered<'_> {
        Numbered { left: 0..self.0, write }
    }
}

/// Item `i` of a buffer whose items have `each` bytes.
fn item(buffer: &[u8], each: usize, i: usize) -> &[u8] {
    &buffer[i * each..][..each]
}
