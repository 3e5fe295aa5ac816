//! The cryptography on one chunk of records.

mod lattice;
mod x_wing;

use kyber_simd::{Backend, SharedSecret};

use crate::machine::Machine;
use crate::read::{Decoder, Kind, PrivateKey, Record, Result, Set};

/// An algorithm, with the means to run it.
pub trait Scheme: Set {
    type PreparedPublic: Sync;
    type PreparedPrivate: Sync;

    /// For a GPU, this builds and tests the kernels.
    fn engines(machine: Machine) -> Result<Engines<Self>>;

    fn prepare_public(backend: Backend, key: &Self::Public) -> Self::PreparedPublic;

    fn prepare_private(backend: Backend, key: &Self::Private) -> Self::PreparedPrivate;

    /// Tells the user of anything in a valid key that other programs would refuse.
    fn note_oddities(_: &Self::Private) {}
}

pub type Encapsulations<P> = Vec<(<P as Set>::Ciphertext, SharedSecret)>;

/// The source of each thread's engine.
pub struct Engines<P: Scheme> {
    /// The records that an engine wants at once, if that is more than a CPU takes.
    pub chunk_len: Option<usize>,
    pub make: Box<dyn Fn() -> Box<dyn Engine<P>> + Sync>,
}

/// One thread's means of running batches, on a CPU or a GPU.
pub trait Engine<P: Scheme> {
    fn generate(&mut self, count: usize) -> Result<Vec<P::Private>>;

    fn keys_from_seeds(&mut self, seeds: Vec<&P::Seed>) -> Result<Vec<P::Private>>;

    fn encapsulate(&mut self, keys: &[P::Public]) -> Result<Encapsulations<P>>;

    fn encapsulate_prepared(
        &mut self,
        key: &P::PreparedPublic,
        count: usize,
    ) -> Result<Encapsulations<P>>;

    /// This and the next stop before a ciphertext that they refuse, so that the caller can name its record.
    fn decapsulate(
        &mut self,
        keys: &[P::Private],
        ciphertexts: &[P::Ciphertext],
    ) -> Result<Vec<SharedSecret>>;

    fn decapsulate_prepared(
        &mut self,
        key: &P::PreparedPrivate,
        ciphertexts: &[P::Ciphertext],
    ) -> Result<Vec<SharedSecret>>;
}

impl<P: Scheme> dyn Engine<P> + '_ {
    pub fn private_keys<'a>(
        &mut self,
        decoder: &Decoder<P>,
        records: impl ExactSizeIterator<Item = &'a Record>,
    ) -> Result<Vec<P::Private>> {
        let keys = collect_exactly(records.map(|record| decoder.private_key_or_seed(record)))?;
        let seeds = keys.iter().filter_map(|key| match key {
            PrivateKey::Seed(seed) => Some(seed),
            PrivateKey::Whole(_) => None,
        });
        // A vector tells the batch its length, so that the results are allocated once.
        let expanded = self.keys_from_seeds(seeds.collect())?;
        if expanded.len() == keys.len() {
            return Ok(expanded);
        }
        let mut expanded = expanded.into_iter();
        let in_order = keys.into_iter().map(|key| match key {
            PrivateKey::Seed(_) => expanded.next().expect("each seed gave a key"),
            PrivateKey::Whole(key) => {
                P::note_oddities(&key);
                *key
            }
        });
        Ok(in_order.collect())
    }

    /// The public key of each record, be it of a public or a private key.
    pub fn public_halves(
        &mut self,
        decoder: &Decoder<P>,
        records: &[Record],
    ) -> Result<Vec<P::Public>> {
        if records.iter().all(|record| record.kind == Kind::PrivateKey) {
            let keys = self.private_keys(decoder, records.iter())?;
            return Ok(keys.iter().map(|key| P::public_half(key).clone()).collect());
        }
        collect_exactly(records.iter().map(|record| decoder.public_half(record)))
    }
}

/// Allocates once. `collect` cannot know that no item fails, and would copy and wipe as it grows.
pub fn collect_exactly<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut all = Vec::with_capacity(items.len());
    for item in items {
        all.push(item?);
    }
    Ok(all)
}
