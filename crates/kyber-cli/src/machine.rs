//! The choice of backend, and of the number of threads.

use std::num::NonZero;
use std::thread;

use kyber_simd::Backend;

use crate::args::Compute;
use crate::gpu::{self, Gpu};
use crate::pipeline::DEVICE_CHUNKS;
use crate::quoting;
use crate::read::{Problem, Result};

/// The backends of all CPUs, to tell one that this CPU lacks from a misspelt name.
const BACKEND_NAMES: [&str; 7] =
    ["portable", "avx2", "avx512", "neon", "neon-sha3", "armv7-neon", "simd128"];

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
        // A thread that drives a device waits for much of its time, so their number does not follow the cores.
        let default = || if machine.gpu.is_some() { DEVICE_CHUNKS } else { cores() };
        Ok(Self { threads: args.threads.map_or_else(default, usize::from), ..machine })
    }

    /// One thread on the backend called `name`, or else on the CPU's fastest.
    pub fn named(name: Option<&str>) -> Result<Self> {
        if name.is_some_and(|name| quoting::may_be_secret(name.as_ref())) {
            return Err(Problem::usage(
                "the name of the backend may be a key, and so is not shown",
            )
            .remedy("keys are read only from files"));
        }
        let gpu = name.map_or(Ok(None), gpu::find)?;
        Ok(Self { backend: find_backend(name.filter(|_| gpu.is_none()))?, gpu, threads: 1 })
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
