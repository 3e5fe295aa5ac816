//! An OpenCL device as an engine.

use std::num::NonZero;
use std::sync::LazyLock;

use kyber_gpu::{
    Ciphertext, DecapsulationKey, Device, EncapsulationKey, GpuBatch, GpuError, MlKem768,
    PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret,
};

use crate::engine::{Encapsulations, Engine, Engines};
use crate::read::{Lattice, Problem, Result};

/// Enough to fill 160 compute units in one launch, and an H100 has 132. It bounds the memory on any larger card.
const MAX_CHUNK: usize = 160 * 512;

/// The drivers are not loaded until a device is asked for.
static DEVICES: LazyLock<std::result::Result<Vec<Device>, GpuError>> =
    LazyLock::new(kyber_gpu::devices);

#[derive(Clone, Copy)]
pub struct Gpu {
    number: usize,
    device: &'static Device,
    /// Whether the next GPU takes its place if it fails to start.
    has_fallback: bool,
}

impl Gpu {
    /// Every device. If there is none, a note says why.
    pub fn all() -> Vec<Self> {
        let devices = DEVICES.as_deref().inspect_err(|error| crate::tell("note", error));
        let numbered = devices.unwrap_or_default().iter().enumerate();
        numbered.map(|(number, device)| Self { number, device, has_fallback: false }).collect()
    }

    /// The best GPU or, with a warning, another kind of device if the drivers know of no GPU at all.
    pub fn best() -> Result<Self> {
        let first = Self::numbered(0);
        if let Ok(first) = first
            && first.device.is_gpu()
        {
            return Ok(Self { has_fallback: true, ..first });
        }
        // No GPU is usable, so this builds nothing. It tells a machine without one from one whose GPU is unfit.
        if let Err(error @ GpuError::NoWorkingGpu { .. }) = GpuBatch::<MlKem768>::new() {
            return Err(error.into());
        }
        first.inspect(|first| {
            crate::tell("warning", format_args!("no GPU was found; using {}", first.device));
        })
    }

    pub fn numbered(number: usize) -> Result<Self> {
        let devices = DEVICES.as_ref().map_err(GpuError::clone)?;
        let device = devices.get(number).ok_or_else(|| {
            Problem::new(format!("there is no device gpu:{number}"))
                .remedy("`kyber backends` lists the devices")
        })?;
        Ok(Self { number, device, has_fallback: false })
    }

    pub fn name(self) -> String {
        format!("gpu:{}", self.number)
    }

    pub fn description(self) -> String {
        self.device.to_string()
    }

    pub fn to_json(self) -> String {
        let (name, is_gpu) = (self.name(), self.device.is_gpu());
        let device = serde_json::Value::from(self.device.name());
        format!(r#"{{"name":"{name}","default":false,"device":{device},"is_gpu":{is_gpu}}}"#)
    }

    /// The device that will do the work, which takes building the kernels if there is a choice.
    pub fn settled<P: Lattice>(self) -> Result<Self> {
        if !self.has_fallback {
            return Ok(self);
        }
        let batch = self.open::<P>()?;
        Ok(Self::all().into_iter().find(|gpu| gpu.device == batch.device()).unwrap_or(self))
    }

    /// Each thread gets a clone of one batch, with queues and buffers of its own, so none waits for another.
    pub fn engines<P: Lattice>(self) -> Result<Engines<P>> {
        let mut batch = self.open::<P>()?;
        // The command's own threads already share the copying.
        batch.set_threads(NonZero::<usize>::MIN);
        let chunk_len = Some(batch.chunk_len().min(MAX_CHUNK));
        Ok(Engines { chunk_len, make: Box::new(move || Box::new(OnDevice(batch.try_clone()))) })
    }

    fn open<P: Lattice>(self) -> Result<GpuBatch<P>> {
        if !self.has_fallback {
            return Ok(GpuBatch::with_device(self.device)?);
        }
        let batch = GpuBatch::new()?;
        if batch.device() != self.device {
            let (name, other) = (self.name(), batch.device());
            let why = format!("--backend {name} shows why");
            crate::tell("warning", format_args!("{name} failed to start ({why}); using {other}"));
        }
        Ok(batch)
    }
}

impl From<GpuError> for Problem {
    fn from(error: GpuError) -> Self {
        let problem = Self::new(error.to_string());
        match error {
            GpuError::Randomness => problem,
            GpuError::NoDriver | GpuError::NoDevice => problem.remedy(
                "install the OpenCL driver of the card, or leave out --backend to use the CPU",
            ),
            _ => problem.remedy("leave out --backend to use the CPU"),
        }
    }
}

/// A thread's batch. If it could not be made, the first chunk reports why.
struct OnDevice<P: Lattice>(std::result::Result<GpuBatch<P>, GpuError>);

impl<P: Lattice> OnDevice<P> {
    fn batch(&mut self) -> Result<&mut GpuBatch<P>> {
        self.0.as_mut().map_err(|error| error.clone().into())
    }
}

impl<P: Lattice> Engine<P> for OnDevice<P> {
    fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey<P>>> {
        Ok(self.batch()?.generate(count)?)
    }

    fn keys_from_seeds(&mut self, seeds: Vec<&Seed<P>>) -> Result<Vec<DecapsulationKey<P>>> {
        Ok(self.batch()?.keys_from_seeds(seeds)?)
    }

    fn encapsulate(&mut self, keys: &[EncapsulationKey<P>]) -> Result<Encapsulations<P>> {
        Ok(self.batch()?.encapsulate(keys)?)
    }

    fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
    ) -> Result<Encapsulations<P>> {
        Ok(self.batch()?.encapsulate_prepared(key, count)?)
    }

    fn decapsulate(
        &mut self,
        keys: &[DecapsulationKey<P>],
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>> {
        Ok(self.batch()?.decapsulate(keys.iter().zip(ciphertexts))?)
    }

    fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>> {
        Ok(self.batch()?.decapsulate_prepared(key, ciphertexts)?)
    }
}
