//! An OpenCL device as an engine.

use std::sync::{Arc, LazyLock, Mutex, MutexGuard, PoisonError};

use kyber_gpu::{
    Ciphertext, DecapsulationKey, Device, EncapsulationKey, GpuBatch, GpuError,
    PreparedDecapsulationKey, PreparedEncapsulationKey, Seed, SharedSecret,
};

use crate::engine::{Encapsulations, Engine, Engines};
use crate::read::{Problem, Result, Set};

/// A large card would take more, but each thread holds its chunk's records, keys and results.
const MAX_CHUNK: usize = 16_384;

/// The drivers are not loaded until a device is asked for.
static DEVICES: LazyLock<std::result::Result<Vec<Device>, GpuError>> =
    LazyLock::new(kyber_gpu::devices);

#[derive(Clone, Copy)]
pub struct Gpu {
    number: usize,
    device: &'static Device,
}

impl Gpu {
    /// Every device. If there is none, a note says why.
    pub fn all() -> Vec<Self> {
        let devices = DEVICES.as_deref().inspect_err(|error| crate::tell("note", error));
        let numbered = devices.unwrap_or_default().iter().enumerate();
        numbered.map(|(number, device)| Self { number, device }).collect()
    }

    /// The first GPU, or failing that, and with a warning, some other device.
    pub fn first() -> Result<Self> {
        let first = Self::numbered(0)?;
        if !first.device.is_gpu() {
            crate::tell("warning", format_args!("no GPU was found; using {}", first.device));
        }
        Ok(first)
    }

    pub fn numbered(number: usize) -> Result<Self> {
        let devices = DEVICES.as_ref().map_err(GpuError::clone)?;
        let device = devices.get(number).ok_or_else(|| {
            Problem::new(format!("there is no device gpu:{number}"))
                .remedy("`kyber backends` lists the devices")
        })?;
        Ok(Self { number, device })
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

    pub fn engines<P: Set>(self) -> Result<Engines<P>> {
        let batch = GpuBatch::<P>::with_device(self.device)?;
        let chunk_len = Some(batch.chunk_len().min(MAX_CHUNK));
        let shared = Shared(Arc::new(Mutex::new(batch)));
        Ok(Engines { chunk_len, make: Box::new(move || Box::new(shared.clone())) })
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

/// The threads take turns on one batch, and read and format their chunks in between.
#[derive(Clone)]
struct Shared<P: Set>(Arc<Mutex<GpuBatch<P>>>);

impl<P: Set> Shared<P> {
    fn batch(&self) -> MutexGuard<'_, GpuBatch<P>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl<P: Set> Engine<P> for Shared<P> {
    fn generate(&mut self, count: usize) -> Result<Vec<DecapsulationKey<P>>> {
        Ok(self.batch().generate(count)?)
    }

    fn keys_from_seeds(&mut self, seeds: Vec<&Seed<P>>) -> Result<Vec<DecapsulationKey<P>>> {
        Ok(self.batch().keys_from_seeds(seeds)?)
    }

    fn encapsulate(&mut self, keys: &[EncapsulationKey<P>]) -> Result<Encapsulations<P>> {
        Ok(self.batch().encapsulate(keys)?)
    }

    fn encapsulate_prepared(
        &mut self,
        key: &PreparedEncapsulationKey<P>,
        count: usize,
    ) -> Result<Encapsulations<P>> {
        Ok(self.batch().encapsulate_prepared(key, count)?)
    }

    fn decapsulate(
        &mut self,
        keys: &[DecapsulationKey<P>],
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>> {
        Ok(self.batch().decapsulate(keys.iter().zip(ciphertexts))?)
    }

    fn decapsulate_prepared(
        &mut self,
        key: &PreparedDecapsulationKey<P>,
        ciphertexts: &[Ciphertext<P>],
    ) -> Result<Vec<SharedSecret>> {
        Ok(self.batch().decapsulate_prepared(key, ciphertexts)?)
    }
}
