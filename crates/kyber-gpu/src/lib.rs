//! ML-KEM and round-3 Kyber in very large batches on a GPU, through OpenCL.
//!
//! A [`GpuBatch`] has the methods of `kyber_batch::Batch`, the same key types, and the same results on the
//! same random bytes. Each operation runs whole in one work-item, hashing and sampling included.
//!
//! ```no_run
//! use kyber_gpu::{GpuBatch, MlKem768};
//!
//! let mut batch = GpuBatch::<MlKem768>::new()?;
//! let keys = batch.generate(100_000)?;
//! let sent = batch.encapsulate(keys.iter().map(|dk| dk.encapsulation_key()))?;
//! let received = batch.decapsulate(keys.iter().zip(sent.iter().map(|(ciphertext, _)| ciphertext)))?;
//! assert!(sent.iter().map(|(_, secret)| secret).eq(&received));
//! # Ok::<(), kyber_gpu::GpuError>(())
//! ```
//!
//! The [flat calls](GpuBatch#flat-calls) do the same jobs on byte buffers that you reuse, and cost the host least.
//!
//! The OpenCL driver is loaded at run time, so building needs no SDK. The kernels have been run on PoCL and
//! compiled for NVIDIA's sm_90, but have not yet run on a real GPU.
//!
//! # Secrets on a GPU
//!
//! Keys and secrets pass through the driver, the bus and the device's memory, and you trust all three.
//! Buffers are wiped at the end of every call, but registers, caches and the driver's own copies are out of
//! reach. Do not use a device that is shared with someone whom you do not trust.
//!
//! # Reading the source
//!
//! 1. `kernels/program.cl` lists the device's code in order, from the field to the KEM.
//! 2. `batch/` is the interface: making a batch on the best `device.rs`, the typed calls, and the flat calls.
//! 3. `pipeline.rs` cuts any number of items into chunks, and keeps three of them under way.
//! 4. `staging/` copies items into and out of the `records.rs` that the kernels use, on several `threads.rs`.
//! 5. `driver/` makes the OpenCL calls, and has all the `unsafe`.

#![deny(unsafe_code)]

mod batch;
mod device;
#[expect(unsafe_code, reason = "the OpenCL interface, and memory that is not initialised")]
mod driver;
mod error;
#[cfg(feature = "bench")]
mod host_only;
mod options;
mod pipeline;
mod program;
mod records;
mod self_test;
mod staging;
#[cfg(test)]
mod tests;
mod threads;

pub use kyber_simd::{
    Algorithm, Backend, Ciphertext, DecapsulationKey, EncapsulationKey, Error, ExpandedKey, Kem,
    Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024, ParameterSet,
    PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret, backends, kem,
    rand_core,
};

pub use self::batch::GpuBatch;
pub use self::device::{Device, devices};
pub use self::error::{GpuError, WithRngError};
pub use self::options::{NttSchedule, Options, Reduction};

/// The README's example is a test.
#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;
