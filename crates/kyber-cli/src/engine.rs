//! The choice of backend, and the cryptography on one chunk of records.

use std::num::NonZero;
use std::thread;

use kyber_batch::Batch;
use kyber_simd::{
    Backend, Ciphertext, DecapsulationKey, EncapsulationKey, PreparedDecapsulationKey,
    PreparedEncapsulationKey, SharedSecret,
};

use crate::args::Compute;
use crate::read::{Decoder, Kind, PrivateKey, Problem, Record, Result, Set};

/// The backends of all CPUs, to tell one that this CPU lacks from a misspelt name.
const BACKEND_NAMES: [&str; 7] =
    ["portable", "avx2", "avx512", "neon", "neon-sha3", "armv7-neon", "simd128"];

/// Where the work runs.
#[derive(Clone, Copy)]
pub struct Machine {
    pub backend: Backend,
    pub threads: usize,
}

impl Machine {
    pub fn new(args: &Compute) -> Result<Self> {
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let backend = find_backend(args.backend.as_deref())?;
        Ok(Self { backend, threads: args.threads.map_or_else(cores, usize::from) })
    }
}

/// The backend called `name`, or else the fastest.
pub fn find_backend(name: Option<&str>) -> Result<Backend> {
    let is_named = |other: &str| name.is_none_or(|name| name.eq_ignore_ascii_case(other));
    kyber_simd::backends().find(|backend| is_named(backend.name())).ok_or_else(|| {
        let name = name.unwrap_or_default();
        let usable: Vec<&str> = kyber_simd::backends().map(|backend| backend.name()).collect();
        let usable = usable.join(", ");
        let problem = if BACKEND_NAMES.into_iter().any(is_named) {
            Problem::new(format!("this CPU cannot run the backend {name}; it has {usable}"))
        } else {
            Problem::usage(format!("there is no backend {name:?}; this CPU has {usable}"))
        };
        problem.remedy("leave out --backend to use the fastest")
    })
}

pub type Encapsulations<P> = Vec<(Ciphertext<P>, SharedSecret)>;

/// One thread's means of computing. The commands reach the library's operations only through it.
pub struct Engine<P: Set> {
    batch: Batch<P>,
}

impl<P: Set> Engine<P> {
    pub fn new(machine: Machine) -> Self {
        Self { batch: Batch::with_backend(machine.backend) }
    }

    pub fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey<P>>> {
        Ok(self.batch.generate(count)?)
    }

    pub fn private_keys<'a>(
        &mut self,
        decoder: &Decoder<P>,
        records: impl ExactSizeIterator<Item = &'a Record>,
    ) -> Result<Vec<DecapsulationKey<P>>> {
        let keys = collect_exactly(records.map(|record| decoder.private_key_or_seed(record)))?;
        let seeds = keys.iter().filter_map(|key| match key {
            PrivateKey::Seed(seed) => Some(seed),
            PrivateKey::Whole(_) => None,
        });
        // A vector tells the batch its length, so that the results are allocated once.
        let expanded = self.batch.keys_from_seeds(seeds.collect::<Vec<_>>());
        if expanded.len() == keys.len() {
            return Ok(expanded);
        }
        let mut expanded = expanded.into_iter();
        let in_order = keys.into_iter().map(|key| match key {
            PrivateKey::Seed(_) => expanded.next().expect("each seed gave a key"),
            PrivateKey::Whole(key) => *key,
        });
        Ok(in_order.collect())
    }

    /// The public key of each record, be it of a public or a private key.
    pub fn public_halves(
        &mut self,
        decoder: &Decoder<P>,
        records: &[Record],
    ) -> Result<Vec<EncapsulationKey<P>>> {
        if records.iter().all(|record| record.kind == Kind::PrivateKey) {
            let keys = self.private_keys(decoder, records.iter())?;
            return Ok(keys.iter().map(|key| key.encapsulation_key().clone()).collect());
        }
        collect_exactly(records.iter().map(|record| decoder.public_half(record)))
    }

    pub fn encapsulate(&mut self, keys: &[EncapsulationKey<P>]) -> Result<Encapsulations<P>> {
        Ok(self.batch.encapsulate(keys)?)
    }

    pub fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
    ) -> Result<Encapsulations<P>> {
        Ok(self.batch.encapsulate_prepared(key, count)?)
    }

    pub fn decapsulate(
        &mut self,
        keys: &[DecapsulationKey<P>],
        ciphertexts: &[Ciphertext<P>],
    ) -> Vec<SharedSecret> {
        self.batch.decapsulate(keys.iter().zip(ciphertexts))
    }

    pub fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: &[Ciphertext<P>],
    ) -> Vec<SharedSecret> {
        self.batch.decapsulate_prepared(key, ciphertexts)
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
