//! The interface.

use std::borrow::Borrow;
use std::marker::PhantomData;
use std::time::Duration;
use std::{fmt, iter};

use kyber_simd::backend::Parameters;
use kyber_simd::rand_core::TryCryptoRng;
use kyber_simd::{
    Ciphertext, DecapsulationKey, EncapsulationKey, Error, ParameterSet, PreparedDecapsulationKey,
    PreparedEncapsulationKey, Seed, SharedSecret,
};

use crate::jobs::{
    Decapsulate, DecapsulatePrepared, DecapsulatePreparedEncoded, Encapsulate, EncapsulateEncoded,
    EncapsulatePrepared, Generate, Sent,
};
use crate::pipeline::NO_DRAWS;
use crate::pipeline::Pipeline;
use crate::{Device, GpuError, Options, WithRngError, devices, program, self_test};
use kyber_simd::backend::draw_from;

/// The outcome of each item of a call whose items can be refused.
type Outcomes<T> = Vec<Result<T, Error>>;

/// Runs the algorithm `P` on many items at once, on an OpenCL device.
///
/// Making one compiles and tests the kernels, which takes seconds until the driver has cached them, so keep
/// it. Several may share a device, each on its own thread.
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
pub struct GpuBatch<P: ParameterSet> {
    pub(crate) pipeline: Pipeline,
    device: Device,
    set: PhantomData<P>,
}

impl<P: ParameterSet> GpuBatch<P> {
    /// A batch on the first GPU. Any other kind of device must be given to [`with_device`](Self::with_device).
    pub fn new() -> Result<Self, GpuError> {
        Self::with_device(devices()?.iter().find(|device| device.is_gpu()).ok_or(GpuError::NoGpu)?)
    }

    /// A batch on one of [`devices`].
    pub fn with_device(device: &Device) -> Result<Self, GpuError> {
        Self::with_options(device, Options::default())
    }

    /// The same, tuned.
    pub fn with_options(device: &Device, options: Options) -> Result<Self, GpuError> {
        let source = program::source(Parameters::of(P::ALGORITHM), options, device.is_gpu());
        Self::with_source(device, options, &source)
    }

    pub(crate) fn with_source(
        device: &Device,
        options: Options,
        source: &str,
    ) -> Result<Self, GpuError> {
        let mut pipeline = Pipeline::new(device, Parameters::of(P::ALGORITHM), source, options)?;
        self_test::run::<P>(&mut pipeline)?;
        pipeline.kernel_time = Duration::ZERO;
        Ok(Self { pipeline, device: device.clone(), set: PhantomData })
    }

    /// The device that does the work.
    pub fn device(&self) -> &Device {
        &self.device
    }

    /// The most items in one launch. A call of three times as many overlaps transfers with computing.
    pub fn chunk_len(&self) -> usize {
        self.pipeline.chunk_len
    }

    /// How long the last call's kernels ran, by the device's clock: no transfers, and no work of the host.
    pub fn kernel_time(&self) -> Duration {
        self.pipeline.kernel_time
    }

    /// Generates `count` key pairs.
    pub fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey<P>>, GpuError> {
        self.pipeline.run(
            Generate(self.set),
            Some(&mut draw_from_system),
            iter::repeat_n(None::<&Seed<P>>, count),
        )
    }

    /// Generates `count` key pairs from `rng`.
    pub fn generate_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        count: usize,
        rng: &mut R,
    ) -> Result<Vec<DecapsulationKey<P>>, WithRngError<R::Error>> {
        let no_seeds = iter::repeat_n(None::<&Seed<P>>, count);
        self.pipeline.run(
            Generate(self.set),
            Some(&mut draw_from(rng, WithRngError::Rng)),
            no_seeds,
        )
    }

    /// Derives the key pair of each seed.
    pub fn keys_from_seeds(
        &mut self,
        seeds: impl IntoIterator<Item = impl Borrow<Seed<P>>>,
    ) -> Result<Vec<DecapsulationKey<P>>, GpuError> {
        self.pipeline.run(Generate(self.set), NO_DRAWS, seeds.into_iter().map(Some))
    }

    /// Encapsulates once to each key.
    pub fn encapsulate(
        &mut self,
        keys: impl IntoIterator<Item = impl Borrow<EncapsulationKey<P>>>,
    ) -> Result<Vec<Sent<P>>, GpuError> {
        self.pipeline.run(Encapsulate(self.set), Some(&mut draw_from_system), keys)
    }

    /// Encapsulates once to each key, with randomness from `rng`.
    pub fn encapsulate_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        keys: impl IntoIterator<Item = impl Borrow<EncapsulationKey<P>>>,
        rng: &mut R,
    ) -> Result<Vec<Sent<P>>, WithRngError<R::Error>> {
        self.pipeline.run(Encapsulate(self.set), Some(&mut draw_from(rng, WithRngError::Rng)), keys)
    }

    /// Checks keys as they came off the wire, on the device, and encapsulates once to each good one.
    ///
    /// A bad key gets the error of [`EncapsulationKey::from_bytes`], and disturbs no other.
    pub fn encapsulate_encoded(
        &mut self,
        keys: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Outcomes<Sent<P>>, GpuError> {
        self.pipeline.run(
            EncapsulateEncoded { check_first_on: None, set: self.set },
            Some(&mut draw_from_system),
            keys,
        )
    }

    /// The same with randomness from `rng`. Since a bad key must draw none, the host checks the keys too.
    pub fn encapsulate_encoded_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        keys: impl IntoIterator<Item = impl AsRef<[u8]>>,
        rng: &mut R,
    ) -> Result<Outcomes<Sent<P>>, WithRngError<R::Error>> {
        let check_first_on = Some(kyber_simd::kem::<P>().backend());
        self.pipeline.run(
            EncapsulateEncoded { check_first_on, set: self.set },
            Some(&mut draw_from(rng, WithRngError::Rng)),
            keys,
        )
    }

    /// Encapsulates `count` times to one key, which any backend may have prepared.
    pub fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
    ) -> Result<Vec<Sent<P>>, GpuError> {
        self.pipeline.run(EncapsulatePrepared(key), Some(&mut draw_from_system), 0..count)
    }

    /// Encapsulates `count` times to one key, with randomness from `rng`.
    pub fn encapsulate_prepared_with_rng<R: TryCryptoRng + ?Sized>(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
        rng: &mut R,
    ) -> Result<Vec<Sent<P>>, WithRngError<R::Error>> {
        self.pipeline.run(
            EncapsulatePrepared(key),
            Some(&mut draw_from(rng, WithRngError::Rng)),
            0..count,
        )
    }

    /// Decapsulates each ciphertext with its own key. A wrong ciphertext gives an unrelated secret, not an error.
    pub fn decapsulate(
        &mut self,
        pairs: impl IntoIterator<Item = (impl Borrow<DecapsulationKey<P>>, impl Borrow<Ciphertext<P>>)>,
    ) -> Result<Vec<SharedSecret>, GpuError> {
        self.pipeline.run(Decapsulate(self.set), NO_DRAWS, pairs)
    }

    /// Decapsulates each ciphertext with one key.
    pub fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: impl IntoIterator<Item = impl Borrow<Ciphertext<P>>>,
    ) -> Result<Vec<SharedSecret>, GpuError> {
        self.pipeline.run(DecapsulatePrepared(key), NO_DRAWS, ciphertexts)
    }

    /// Decapsulates ciphertexts as they came off the wire, with one key.
    ///
    /// One of the wrong length gets [`Error::Length`], and disturbs no other.
    pub fn decapsulate_prepared_encoded(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: impl IntoIterator<Item = impl AsRef<[u8]>>,
    ) -> Result<Outcomes<SharedSecret>, GpuError> {
        self.pipeline.run(DecapsulatePreparedEncoded(key), NO_DRAWS, ciphertexts)
    }
}

impl<P: ParameterSet> fmt::Debug for GpuBatch<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "GpuBatch<{}>({})", P::ALGORITHM, self.device.name())
    }
}

/// Random bytes are always drawn on the host, and the operating system gets one call for many items.
fn draw_from_system(bytes: &mut [u8], _each: usize) -> Result<(), GpuError> {
    getrandom::fill(bytes).map_err(|_| GpuError::Randomness)
}
