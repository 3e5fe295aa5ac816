//! The interface: making a batch is here, and its calls are in `typed.rs` and `flat.rs`.

mod flat;
mod typed;

use std::fmt;
use std::marker::PhantomData;
use std::num::NonZero;
use std::time::Duration;

use kyber_simd::backend::{Parameters, check_length, kernels_of};
use kyber_simd::{Backend, ParameterSet};

use crate::device::open_best_gpu;
use crate::driver::Driver;
use crate::pipeline::Pipeline;
use crate::records::Status;
use crate::threads::Threads;
use crate::{Device, GpuError, Options, program, self_test};

/// Runs the algorithm `P` on many items at once, on an OpenCL device.
///
/// Making one compiles and tests the kernels, which takes seconds until the driver has cached them, so keep
/// it. Several may share a device, each on its own thread: see [`try_clone`](Self::try_clone).
///
/// Any number of items works, and the results are in their order. Items are sent
/// [`chunk_len`](Self::chunk_len) at a time, and every one runs on the device, however few there are. Buffers
/// grow as calls need them, and are wiped at the end of every call.
///
/// # Errors
///
/// Every call can fail with a [`GpuError`], and then gives no results. It never falls back to the CPU.
///
/// # Randomness
///
/// A key takes 64 bytes and an encapsulation 32, in the order of the items and each in one call to the
/// generator, exactly as with [`Kem`](crate::Kem). A refused item takes none. Methods without `_with_rng` draw
/// from the operating system.
///
/// # Flat calls
///
/// The methods with `_flat` in their names read and write byte buffers, in which the items lie one after another.
/// They make the same checks and give the same results as the others, and allocate nothing for the results.
///
/// | item | its bytes |
/// |---|---|
/// | seed | [`Seed::LEN`](crate::Seed::LEN), as in [`Seed::as_bytes`](crate::Seed::as_bytes) |
/// | public key | [`EncapsulationKey::LEN`](crate::EncapsulationKey::LEN) |
/// | private key | [`ExpandedKey::LEN`](crate::ExpandedKey::LEN), in the expanded form of FIPS 203 |
/// | ciphertext | [`Ciphertext::LEN`](crate::Ciphertext::LEN) |
/// | shared secret | 32 |
///
/// The first buffer gives the number of items. If any length does not fit it, the call returns
/// [`GpuError::BufferLength`] before it draws, sends or writes anything. After any other error, the output bytes
/// are zero and the statuses mean nothing. **The buffers are yours to wipe**, for example with `Zeroizing`.
///
/// ```no_run
/// use kyber_gpu::{Ciphertext, EncapsulationKey, GpuBatch, MlKem768};
///
/// # let received_keys: Vec<u8> = Vec::new();
/// let mut batch = GpuBatch::<MlKem768>::new()?;
/// let count = received_keys.len() / EncapsulationKey::<MlKem768>::LEN;
/// let mut ciphertexts = vec![0; count * Ciphertext::<MlKem768>::LEN];
/// let mut secrets = zeroize::Zeroizing::new(vec![0; count * 32]);
/// let mut statuses = vec![Ok(()); count];
/// batch.encapsulate_flat(&received_keys, &mut ciphertexts, &mut secrets, &mut statuses)?;
/// for (status, secret) in statuses.iter().zip(secrets.chunks(32)) {
///     match status {
///         Ok(()) => { /* use the secret */ }
///         Err(error) => eprintln!("a key was refused: {error}"),
///     }
/// }
/// # Ok::<(), kyber_gpu::GpuError>(())
/// ```
pub struct GpuBatch<P: ParameterSet> {
    pub(crate) pipeline: Pipeline,
    set: PhantomData<P>,
}

impl<P: ParameterSet> GpuBatch<P> {
    const PARAMETERS: Parameters = Parameters::of(P::ALGORITHM);

    /// A batch on the best GPU that works. Any other kind of device must be given to
    /// [`with_device`](Self::with_device).
    ///
    /// It tries the GPUs in the order of [`devices`](crate::devices), and goes on to the next if one fails to build
    /// the kernels or to pass their self-test.
    ///
    /// # Errors
    ///
    /// [`GpuError::NoWorkingGpu`] gives the cause for each GPU. If there is only one, and it was tried, the error
    /// is that cause itself.
    pub fn new() -> Result<Self, GpuError> {
        open_best_gpu(Self::with_device)
    }

    /// A batch on one of [`devices`](crate::devices).
    pub fn with_device(device: &Device) -> Result<Self, GpuError> {
        Self::with_options(device, Options::default())
    }

    /// The same, tuned.
    pub fn with_options(device: &Device, options: Options) -> Result<Self, GpuError> {
        let source = program::source(Self::PARAMETERS, options, device.is_gpu());
        Self::with_source(device, options, &source)
    }

    pub(crate) fn with_source(
        device: &Device,
        options: Options,
        source: &str,
    ) -> Result<Self, GpuError> {
        let mut batch = Self::on(Pipeline::new(device, Self::PARAMETERS, options, || {
            Ok(Box::new(Driver::new(device, Self::PARAMETERS, source, options.group_size)?))
        })?);
        self_test::run(&mut batch)?;
        batch.pipeline.kernel_time = Duration::ZERO;
        Ok(batch)
    }

    pub(crate) fn on(pipeline: Pipeline) -> Self {
        Self { pipeline, set: PhantomData }
    }

    /// Another batch with the same device, options and compiled kernels, and with buffers of its own.
    ///
    /// It is made at once. Give one to each thread: the device then overlaps their transfers and their kernels.
    pub fn try_clone(&self) -> Result<Self, GpuError> {
        self.pipeline.try_clone().map(Self::on)
    }

    /// Sets the most host threads that copy a call's items in and out, the calling one included.
    ///
    /// The default is one to each core, up to 8. They last only as long as the call, and a short call starts none.
    pub fn set_threads(&mut self, threads: NonZero<usize>) {
        self.pipeline.threads = Threads::new(threads);
    }

    /// The device that does the work.
    pub fn device(&self) -> &Device {
        &self.pipeline.device
    }

    /// The most items in one launch. A call of three times as many overlaps transfers with computing.
    pub fn chunk_len(&self) -> usize {
        self.pipeline.chunk_len
    }

    /// How long the last call's kernels ran, by the device's clock: no transfers, and no work of the host.
    ///
    /// It is zero if the driver cannot tell, and means nothing after a call that failed.
    pub fn kernel_time(&self) -> Duration {
        self.pipeline.kernel_time
    }

    /// Copies an encoded public key into its record. The kernel makes the modulus check on every key. Where a
    /// refused key must be known before anything is drawn for it, `check_first_on` makes it on the host too.
    fn stage_public_key(ek: &[u8], record: &mut [u8], check_first_on: Option<Backend>) -> Status {
        if let Some(backend) = check_first_on {
            Self::PARAMETERS.check_encapsulation_key(kernels_of(backend), ek)?;
        }
        stage_bytes(ek, record)
    }
}

/// Copies an item that should be as long as its record.
fn stage_bytes(bytes: &[u8], record: &mut [u8]) -> Status {
    check_length(bytes, record.len()).map(|()| record.copy_from_slice(bytes))
}

impl<P: ParameterSet> fmt::Debug for GpuBatch<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GpuBatch<{}>({})", P::ALGORITHM, self.device().name())
    }
}
