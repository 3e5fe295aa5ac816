//! The five operations, as typed calls and as flat ones, on inputs that are made once.

use std::time::{Duration, Instant};

use kyber_gpu::{
    Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, GpuBatch, GpuError,
    ParameterSet, PreparedDecapsulationKey, PreparedEncapsulationKey, Seed,
};

#[derive(Clone, Copy)]
pub enum Operation {
    Keygen,
    Encaps,
    Decaps,
    PreparedEncaps,
    PreparedDecaps,
}

pub const OPERATIONS: [(Operation, &str); 5] = [
    (Operation::Keygen, "keygen"),
    (Operation::Encaps, "encaps"),
    (Operation::Decaps, "decaps"),
    (Operation::PreparedEncaps, "prepared-encaps"),
    (Operation::PreparedDecaps, "prepared-decaps"),
];

/// Distinct keys, and a ciphertext for each, in both forms.
pub struct Workload<P: ParameterSet> {
    keys: Vec<DecapsulationKey<P>>,
    ciphertexts: Vec<Ciphertext<P>>,
    public: PreparedEncapsulationKey<P>,
    private: PreparedDecapsulationKey<P>,
    flat: Flat,
}

struct Flat {
    seeds: Vec<u8>,
    public_keys: Vec<u8>,
    private_keys: Vec<u8>,
    ciphertexts: Vec<u8>,
    secrets: Vec<u8>,
    statuses: Vec<Result<(), Error>>,
}

impl<P: ParameterSet> Workload<P> {
    pub fn new(batch: &mut GpuBatch<P>, count: usize) -> Result<Self, GpuError> {
        let keys = batch.generate(count)?;
        let sent = batch.encapsulate(keys.iter().map(DecapsulationKey::encapsulation_key))?;
        let ciphertexts = sent.into_iter().map(|(c, _)| c).collect();
        let public = kyber_gpu::kem().prepare_encapsulation_key(keys[0].encapsulation_key());
        let private = kyber_gpu::kem().prepare_decapsulation_key(&keys[0]);
        let flat = Flat {
            seeds: vec![0; count * Seed::<P>::LEN],
            public_keys: vec![0; count * EncapsulationKey::<P>::LEN],
            private_keys: vec![0; count * ExpandedKey::<P>::LEN],
            ciphertexts: vec![0; count * Ciphertext::<P>::LEN],
            secrets: vec![0; count * 32],
            statuses: vec![Ok(()); count],
        };
        let mut workload = Self { keys, ciphertexts, public, private, flat };
        workload.time_flat(batch, Operation::Keygen)?;
        workload.time_flat(batch, Operation::Encaps)?;
        Ok(workload)
    }

    pub fn len(&self) -> usize {
        self.keys.len()
    }

    pub fn time_typed(
        &self,
        batch: &mut GpuBatch<P>,
        operation: Operation,
    ) -> Result<Duration, GpuError> {
        let Self { keys, ciphertexts, public, private, .. } = self;
        let public_keys = keys.iter().map(DecapsulationKey::encapsulation_key);
        match operation {
            Operation::Keygen => time(|| batch.generate(keys.len())),
            Operation::Encaps => time(|| batch.encapsulate(public_keys)),
            Operation::Decaps => time(|| batch.decapsulate(keys.iter().zip(ciphertexts))),
            Operation::PreparedEncaps => time(|| batch.encapsulate_prepared(public, keys.len())),
            Operation::PreparedDecaps => time(|| batch.decapsulate_prepared(private, ciphertexts)),
        }
    }

    pub fn time_flat(
        &mut self,
        batch: &mut GpuBatch<P>,
        operation: Operation,
    ) -> Result<Duration, GpuError> {
        let Flat { seeds, public_keys, private_keys, ciphertexts, secrets, statuses } =
            &mut self.flat;
        time(|| match operation {
            Operation::Keygen => batch.generate_flat(seeds, public_keys, private_keys),
            Operation::Encaps => {
                batch.encapsulate_flat(public_keys, ciphertexts, secrets, statuses)
            }
            Operation::Decaps => {
                batch.decapsulate_flat(private_keys, ciphertexts, secrets, statuses)
            }
            Operation::PreparedEncaps => {
                batch.encapsulate_prepared_flat(&self.public, ciphertexts, secrets)
            }
            Operation::PreparedDecaps => {
                batch.decapsulate_prepared_flat(&self.private, ciphertexts, secrets)
            }
        })
    }

    /// The buffers that the flat call reads, and those that it writes. The public keys of key generation are left
    /// out, because the private keys contain them.
    pub fn buffers(&mut self, operation: Operation) -> (Vec<&[u8]>, Vec<&mut [u8]>) {
        let Flat { seeds, public_keys, private_keys, ciphertexts, secrets, .. } = &mut self.flat;
        match operation {
            Operation::Keygen => (vec![], vec![seeds, private_keys]),
            Operation::Encaps => (vec![public_keys], vec![ciphertexts, secrets]),
            Operation::Decaps => (vec![private_keys, ciphertexts], vec![secrets]),
            Operation::PreparedEncaps => (vec![], vec![ciphertexts, secrets]),
            Operation::PreparedDecaps => (vec![ciphertexts], vec![secrets]),
        }
    }
}

/// The time of a call, without that of dropping its results.
fn time<T>(call: impl FnOnce() -> Result<T, GpuError>) -> Result<Duration, GpuError> {
    let start = Instant::now();
    call().map(|_results| start.elapsed())
}

/// The rate at which each of the times in a round gets through `count` items, in the median round.
///
/// The figures that are compared share their rounds, so that whatever disturbs one disturbs the others.
pub fn median_rates<const N: usize>(
    count: usize,
    least_time: Duration,
    mut round: impl FnMut() -> Result<[Duration; N], GpuError>,
) -> Result<[f64; N], GpuError> {
    // The first round allocates the buffers, and raises the device's clock.
    round()?;
    let (start, mut rounds) = (Instant::now(), Vec::new());
    while rounds.len() < 3 || start.elapsed() < least_time * N as u32 {
        rounds.push(round()?);
    }
    Ok(std::array::from_fn(|i| {
        rounds.sort_unstable_by_key(|times| times[i]);
        count as f64 / rounds[rounds.len() / 2][i].as_secs_f64()
    }))
}
