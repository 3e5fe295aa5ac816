//! The choice of backend, and the cryptography on one chunk of records.

use std::num::NonZero;
use std::thread;

use kyber_batch::Batch;
use kyber_simd::{
    Backend, Ciphertext, DecapsulationKey, EncapsulationKey, PreparedDecapsulationKey,
    PreparedEncapsulationKey, Seed, SharedSecret,
};

use crate::args::Compute;
use crate::gpu::{self, Gpu};
use crate::read::{Decoder, Kind, PrivateKey, Problem, Record, Result, Set};

/// The backends of all CPUs, to tell one that this CPU lacks from a misspelt name.
const BACKEND_NAMES: [&str; 7] =
    ["portable", "avx2", "avx512", "neon", "neon-sha3", "armv7-neon", "simd128"];

/// A device's chunks are long, and each thread holds one.
const THREADS_FOR_A_GPU: usize = 4;

/// Where the work runs.
#[derive(Clone, Copy)]
pub struct Machine {
    /// With a GPU, this still checks keys as they are read, and prepares a key that serves many records.
    pub backend: Backend,
    pub gpu: Option<Gpu>,
    pub threads: usize,
}

impl Machine {
    pub fn new(args: &Compute) -> Result<Self> {
        let machine = Self::named(args.backend.as_deref())?;
        let cores = || thread::available_parallelism().map_or(1, NonZero::get);
        let most = if machine.gpu.is_some() { THREADS_FOR_A_GPU } else { usize::MAX };
        Ok(Self { threads: args.threads.map_or_else(|| cores().min(most), usize::from), ..machine })
    }

    /// One thread on the backend called `name`, or else on the CPU's fastest.
    pub fn named(name: Option<&str>) -> Result<Self> {
        let gpu = name.map_or(Ok(None), gpu::find)?;
        Ok(Self { backend: find_backend(name.filter(|_| gpu.is_none()))?, gpu, threads: 1 })
    }

    /// For a GPU, this builds and tests the kernels.
    pub fn engines<P: Set>(self) -> Result<Engines<P>> {
        let Self { backend, gpu, .. } = self;
        match gpu {
            Some(gpu) => gpu.engines(),
            None => {
                let make = move || Box::new(Batch::<P>::with_backend(backend)) as _;
                Ok(Engines { chunk_len: None, make: Box::new(make) })
            }
        }
    }
}

/// The backend called `name`, or else the fastest.
fn find_backend(name: Option<&str>) -> Result<Backend> {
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

/// The source of each thread's engine.
pub struct Engines<P: Set> {
    /// The records that an engine wants at once, if that is more than a CPU takes.
    pub chunk_len: Option<usize>,
    pub make: Box<dyn Fn() -> Box<dyn Engine<P>> + Sync>,
}

/// One thread's means of computing. The commands reach the library's operations only through it.
pub trait Engine<P: Set> {
    fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey<P>>>;

    fn keys_from_seeds(&mut self, seeds: Vec<&Seed<P>>) -> Result<Vec<DecapsulationKey<P>>>;

    fn encapsulate(&mut self, keys: &[EncapsulationKey<P>]) -> Result<Encapsulations<P>>;

    fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
    ) -> Result<Encapsulations<P>>;

    fn decapsulate(
        &mut self,
        keys: &[DecapsulationKey<P>],
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>>;

    fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>>;
}

impl<P: Set> Engine<P> for Batch<P> {
    fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey<P>>> {
        Ok(self.generate(count)?)
    }

    fn keys_from_seeds(&mut self, seeds: Vec<&Seed<P>>) -> Result<Vec<DecapsulationKey<P>>> {
        Ok(self.keys_from_seeds(seeds))
    }

    fn encapsulate(&mut self, keys: &[EncapsulationKey<P>]) -> Result<Encapsulations<P>> {
        Ok(self.encapsulate(keys)?)
    }

    fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
    ) -> Result<Encapsulations<P>> {
        Ok(self.encapsulate_prepared(key, count)?)
    }

    fn decapsulate(
        &mut self,
        keys: &[DecapsulationKey<P>],
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>> {
        Ok(self.decapsulate(keys.iter().zip(ciphertexts)))
    }

    fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>> {
        Ok(self.decapsulate_prepared(key, ciphertexts))
    }
}

impl<P: Set> dyn Engine<P> + '_ {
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
        let expanded = self.keys_from_seeds(seeds.collect())?;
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
}

/// Allocates once. `collect` cannot know that no item fails, and would copy and wipe as it grows.
pub fn collect_exactly<T>(items: impl ExactSizeIterator<Item = Result<T>>) -> Result<Vec<T>> {
    let mut all = Vec::with_capacity(items.len());
    for item in items {
        all.push(item?);
    }
    Ok(all)
}
