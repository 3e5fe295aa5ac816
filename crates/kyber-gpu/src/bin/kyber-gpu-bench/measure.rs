//! Times the five operations of one batch.

use std::fmt;
use std::time::{Duration, Instant};

use kyber_gpu::{Ciphertext, DecapsulationKey, GpuBatch, GpuError, ParameterSet};

pub const OPERATIONS: [&str; 5] =
    ["keygen", "encaps", "decaps", "prepared-encaps", "prepared-decaps"];

/// Operations per second.
pub struct Rate {
    /// By the device's clock, while a kernel runs.
    in_kernels: f64,
    /// Of the whole call: the system's randomness, copies, transfers, kernels and wiping.
    end_to_end: f64,
}

impl fmt::Display for Rate {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:.1} / {:.1}", self.in_kernels / 1e3, self.end_to_end / 1e3)
    }
}

/// Distinct keys, and a valid ciphertext for each.
pub struct Workload<P: ParameterSet> {
    keys: Vec<DecapsulationKey<P>>,
    ciphertexts: Vec<Ciphertext<P>>,
}

impl<P: ParameterSet> Workload<P> {
    pub fn new(batch: &mut GpuBatch<P>, count: usize) -> Result<Self, GpuError> {
        let keys = batch.generate(count)?;
        let sent = batch.encapsulate(keys.iter().map(DecapsulationKey::encapsulation_key))?;
        Ok(Self { keys, ciphertexts: sent.into_iter().map(|(c, _)| c).collect() })
    }

    /// In the order of [`OPERATIONS`].
    pub fn rates(&self, batch: &mut GpuBatch<P>, time: Duration) -> Result<[Rate; 5], GpuError> {
        let Self { keys, ciphertexts } = self;
        let eks = || keys.iter().map(DecapsulationKey::encapsulation_key);
        let public = kyber_gpu::kem().prepare_encapsulation_key(keys[0].encapsulation_key());
        let private = kyber_gpu::kem().prepare_decapsulation_key(&keys[0]);
        Ok([
            rate(batch, time, |batch| batch.generate(keys.len()))?,
            rate(batch, time, |batch| batch.encapsulate(eks()))?,
            rate(batch, time, |batch| batch.decapsulate(keys.iter().zip(ciphertexts)))?,
            rate(batch, time, |batch| batch.encapsulate_prepared(&public, keys.len()))?,
            rate(batch, time, |batch| batch.decapsulate_prepared(&private, ciphertexts))?,
        ])
    }
}

fn rate<P: ParameterSet, T>(
    batch: &mut GpuBatch<P>,
    time: Duration,
    call: impl Fn(&mut GpuBatch<P>) -> Result<Vec<T>, GpuError>,
) -> Result<Rate, GpuError> {
    // The first call allocates the buffers, and raises the device's clock.
    let count = call(batch)?.len();
    let (start, mut kernel_times, mut call_times) = (Instant::now(), Vec::new(), Vec::new());
    while call_times.len() < 3 || start.elapsed() < time {
        let call_start = Instant::now();
        let results = call(batch)?;
        call_times.push(call_start.elapsed());
        kernel_times.push(batch.kernel_time());
        drop(results);
    }
    let [in_kernels, end_to_end] = [kernel_times, call_times].map(|mut times| {
        times.sort_unstable();
        count as f64 / times[times.len() / 2].as_secs_f64()
    });
    Ok(Rate { in_kernels, end_to_end })
}
