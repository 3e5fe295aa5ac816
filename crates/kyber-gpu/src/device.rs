//! Finding devices.

use std::fmt;
use std::sync::{Mutex, PoisonError};

use opencl3::device::{CL_DEVICE_TYPE_ALL, CL_DEVICE_TYPE_GPU};
use opencl3::error_codes::{CL_PLATFORM_NOT_FOUND_KHR, ClError, DLOPEN_RUNTIME_LOAD_FAILED};
use opencl3::platform::{Platform, get_platforms};

use crate::error::{Attempt, GpuError};

/// An OpenCL device that can run the kernels. [`devices`] lists them.
#[derive(Clone, Debug)]
pub struct Device {
    pub(crate) handle: opencl3::device::Device,
    name: String,
    driver: String,
    is_gpu: bool,
    pub(crate) compute_units: usize,
    pub(crate) memory: u64,
    pub(crate) max_buffer_len: u64,
}

/// The usable devices of all drivers: at least one, GPUs first, and otherwise in the drivers' order.
///
/// A device is usable if it is available, little-endian, and of OpenCL's full profile, which has a compiler
/// and 64-bit integers. One faulty driver does not hide the devices of another.
///
/// # Errors
///
/// [`GpuError::NoDriver`], [`GpuError::NoDevice`], or the fault that left no device to list.
pub fn devices() -> Result<Vec<Device>, GpuError> {
    // Drivers start up in their first query, and not all of them can do so on two threads at once.
    static LISTING: Mutex<()> = Mutex::new(());
    let _alone = LISTING.lock().unwrap_or_else(PoisonError::into_inner);

    let platforms = match get_platforms() {
        Err(ClError(DLOPEN_RUNTIME_LOAD_FAILED | CL_PLATFORM_NOT_FOUND_KHR)) => Vec::new(),
        other => other.to("list its platforms")?,
    };
    let mut why_none = if platforms.is_empty() { GpuError::NoDriver } else { GpuError::NoDevice };
    let mut devices = Vec::new();
    for platform in platforms {
        match devices_of(platform).to("list its devices") {
            Ok(found) => devices.extend(found),
            Err(error) => why_none = error,
        }
    }
    devices.sort_by_key(|device| !device.is_gpu);
    if devices.is_empty() { Err(why_none) } else { Ok(devices) }
}

fn devices_of(platform: Platform) -> Result<Vec<Device>, ClError> {
    let mut devices = Vec::new();
    for id in platform.get_devices(CL_DEVICE_TYPE_ALL)? {
        let handle = opencl3::device::Device::new(id);
        if handle.available()? && handle.endian_little()? && handle.profile()? == "FULL_PROFILE" {
            devices.push(Device {
                handle,
                name: handle.name()?.trim().to_owned(),
                driver: format!("{} {}", platform.name()?.trim(), handle.driver_version()?.trim()),
                is_gpu: handle.dev_type()? & CL_DEVICE_TYPE_GPU != 0,
                compute_units: handle.max_compute_units()? as usize,
                memory: handle.global_mem_size()?,
                max_buffer_len: handle.max_mem_alloc_size()?,
            });
        }
    }
    Ok(devices)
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
}

#[cfg(test)]
impl Device {
    /// For arithmetic on the limits. It cannot be opened.
    pub(crate) fn with_limits(compute_units: usize, memory: u64, max_buffer_len: u64) -> Self {
        let handle = opencl3::device::Device::new(std::ptr::null_mut());
        let (name, driver) = (String::new(), String::new());
        Self { handle, name, driver, is_gpu: true, compute_units, memory, max_buffer_len }
    }
}

impl fmt::Display for Device {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let remark = if self.is_gpu { "" } else { "; not a GPU" };
        write!(f, "{} ({}{remark})", self.name, self.driver)
    }
}
