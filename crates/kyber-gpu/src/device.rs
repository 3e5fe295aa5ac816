//! Finding devices, and putting the best first.

use std::cmp::Reverse;
use std::fmt;
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU, Device as Handle};
use opencl3::error_codes::{CL_PLATFORM_NOT_FOUND_KHR, ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::{Platform, get_platforms};

use crate::driver::MIN_LOCAL_MEMORY;
use crate::error::{Attempt, GpuError};

/// An OpenCL device that can run the kernels. [`devices`] lists them.
///
/// Two values are equal if they are the same device, so two cards of one model differ.
#[derive(Clone, Debug)]
pub struct Device {
    pub(crate) handle: Handle,
    name: String,
    driver: String,
    is_gpu: bool,
    /// Whether it shares the host's memory.
    is_integrated: bool,
    megahertz: u32,
    pub(crate) compute_units: usize,
    pub(crate) memory: u64,
    pub(crate) local_memory: usize,
    pub(crate) max_buffer_len: u64,
}

/// The usable devices of all drivers: at least one, and the best first.
///
/// GPUs come first, discrete ones before integrated ones, and then those with more compute units times clock rate.
/// Equals stay in the drivers' order.
///
/// A device is usable if it is available and little-endian, and has OpenCL 1.2, a compiler, 64-bit integers and
/// 13 KiB of local memory. One faulty driver or device does not hide another.
///
/// # Errors
///
/// [`GpuError::NoDriver`], [`GpuError::NoDevice`], or the fault that left no device to list.
pub fn devices() -> Result<Vec<Device>, GpuError> {
    let survey = Survey::take()?;
    if survey.usable.is_empty() { Err(survey.why_no_gpu()) } else { Ok(survey.usable) }
}

/// Returns what `open` makes of the best GPU on which it succeeds.
pub(crate) fn open_best_gpu<T>(
    mut open: impl FnMut(&Device) -> Result<T, GpuError>,
) -> Result<T, GpuError> {
    let survey = Survey::take()?;
    let mut causes = Vec::new();
    for gpu in survey.usable.iter().filter(|device| device.is_gpu) {
        match open(gpu) {
            Ok(opened) => return Ok(opened),
            Err(error) => causes.push((gpu.to_string(), error)),
        }
    }
    match (causes.len(), survey.unsupported_gpus.len()) {
        (0, 0) => Err(survey.why_no_gpu()),
        // The error of a machine's only GPU is not wrapped, so that a caller can match on it.
        (1, 0) if survey.faults.is_empty() => Err(causes.remove(0).1),
        _ => {
            causes.extend(survey.unsupported_gpus.into_iter().chain(survey.faults));
            Err(GpuError::NoWorkingGpu { causes })
        }
    }
}

/// All that the drivers offer.
#[derive(Default)]
struct Survey {
    usable: Vec<Device>,
    unsupported_gpus: Vec<(String, GpuError)>,
    /// The drivers that did not answer a question about their devices.
    faults: Vec<(String, GpuError)>,
}

impl Survey {
    fn take() -> Result<Self, GpuError> {
        // Drivers start up in their first query, and not all of them can do so on two threads at once.
        static LISTING: Mutex<()> = Mutex::new(());
        let _alone = LISTING.lock().unwrap_or_else(PoisonError::into_inner);

        let platforms = match get_platforms() {
            Err(ClError(DLOPEN_RUNTIME_LOAD_FAILED | CL_PLATFORM_NOT_FOUND_KHR)) => Vec::new(),
            other => other.to("list its platforms")?,
        };
        if platforms.is_empty() {
            return Err(GpuError::NoDriver);
        }
        let mut survey = Self::default();
        platforms.into_iter().for_each(|platform| survey.add_devices_of(platform));
        survey.usable.sort_by_key(|device| {
            let speed = device.compute_units as u64 * u64::from(device.megahertz);
            (!device.is_gpu, device.is_integrated, Reverse(speed))
        });
        Ok(survey)
    }

    fn add_devices_of(&mut self, platform: Platform) {
        let name = platform.name().unwrap_or_else(|_| "a driver without a name".into());
        let outcomes = match platform.get_devices(CL_DEVICE_TYPE_ALL) {
            Ok(ids) => ids.into_iter().map(|id| self.add(name.trim(), Handle::new(id))).collect(),
            Err(error) => vec![Err(error)],
        };
        let errors =
            outcomes.into_iter().filter_map(|outcome| outcome.to("list its devices").err());
        self.faults.extend(errors.map(|error| (name.trim().to_owned(), error)));
    }

    fn add(&mut self, platform: &str, handle: Handle) -> Result<(), ClError> {
        let device = Device {
            handle,
            name: handle.name()?.trim().to_owned(),
            driver: format!("{platform} {}", handle.driver_version()?.trim()),
            is_gpu: handle.dev_type()? & CL_DEVICE_TYPE_GPU != 0,
            // These two only rank the devices, and OpenCL 2.0 has deprecated the first question.
            is_integrated: handle.host_unified_memory().unwrap_or(false),
            megahertz: handle.max_clock_frequency().unwrap_or(0),
            compute_units: handle.max_compute_units()? as usize,
            memory: handle.global_mem_size()?,
            local_memory: handle.local_mem_size()?.try_into().unwrap_or(usize::MAX),
            max_buffer_len: handle.max_mem_alloc_size()?,
        };
        match device.shortcoming()? {
            None => self.usable.push(device),
            Some(reason) if device.is_gpu => {
                self.unsupported_gpus.push((device.to_string(), GpuError::Unsupported { reason }));
            }
            Some(_) => {}
        }
        Ok(())
    }

    fn why_no_gpu(mut self) -> GpuError {
        match self.usable.is_empty() {
            true => self.faults.pop().map_or(GpuError::NoDevice, |(_, fault)| fault),
            false => GpuError::NoGpu,
        }
    }
}

/// Whether a text such as "OpenCL 3.0 CUDA" or "OpenCL C 1.1" names version 1.2 or a later one.
fn is_recent(text: &str) -> bool {
    let version = text.split_whitespace().find_map(|word| {
        let mut numbers = word.split('.').map(str::parse::<u32>);
        Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
    });
    version >= Some((1, 2))
}

impl Device {
    /// The vendor's name for it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The name and version of its driver.
    pub fn driver(&self) -> &str {
        &self.driver
    }

    /// False for a CPU behind a driver such as PoCL, and for other accelerators.
    pub fn is_gpu(&self) -> bool {
        self.is_gpu
    }

    /// Its memory, in bytes.
    pub fn memory(&self) -> u64 {
        self.memory
    }

    /// Why it cannot run the kernels, if so.
    fn shortcoming(&self) -> Result<Option<String>, ClError> {
        let handle = self.handle;
        // OpenCL 1.0 cannot be asked for its language's version, so the device's own comes first.
        for version in [Handle::version, Handle::opencl_c_version] {
            let version = version(&handle)?;
            if !is_recent(&version) {
                return Ok(Some(format!("it has {}, and the kernels need 1.2", version.trim())));
            }
        }
        let has_64_bits = handle.profile()? == "FULL_PROFILE"
            || handle.extensions()?.split_whitespace().any(|name| name == "cles_khr_int64");
        let needs = [
            (handle.available()?, "it is not available"),
            (handle.compiler_available()?, "it has no compiler"),
            (handle.endian_little()?, "it is not little-endian"),
            (has_64_bits, "it has no 64-bit integers"),
            (self.local_memory >= MIN_LOCAL_MEMORY, "it has too little local memory"),
        ];
        Ok(needs.into_iter().find(|(is_met, _)| !is_met).map(|(_, reason)| reason.to_owned()))
    }

    /// The time that `ticks` of its clock stand for, in a call that took `whole_call`.
    ///
    /// OpenCL counts nanoseconds, but the GPUs of Apple silicon are reported to count at 24 MHz. Where that would
    /// make the kernels outlast their call, the driver has evidently been mended.
    pub(crate) fn duration_of(&self, ticks: u64, whole_call: Duration) -> Duration {
        let at_24_megahertz = Duration::from_nanos(ticks.saturating_mul(125) / 3);
        let is_apple_silicon = self.is_gpu && self.name.starts_with("Apple M");
        match is_apple_silicon && at_24_megahertz <= whole_call {
            true => at_24_megahertz,
            false => Duration::from_nanos(ticks),
        }
    }

    /// For arithmetic on the limits. It cannot be opened.
    #[cfg(any(test, feature = "bench"))]
    pub(crate) fn with_limits(compute_units: usize, memory: u64, max_buffer_len: u64) -> Self {
        Self {
            handle: Handle::new(std::ptr::null_mut()),
            name: "no device".into(),
            driver: "no driver".into(),
            is_gpu: true,
            is_integrated: false,
            megahertz: 0,
            compute_units,
            memory,
            local_memory: MIN_LOCAL_MEMORY,
            max_buffer_len,
        }
    }
}

impl PartialEq for Device {
    fn eq(&self, other: &Self) -> bool {
        self.handle.id() == other.handle.id()
    }
}

impl Eq for Device {}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark = if self.is_gpu { "" } else { "; not a GPU" };
        write!(f, "{} ({}{remark})", self.name, self.driver)
    }
}
