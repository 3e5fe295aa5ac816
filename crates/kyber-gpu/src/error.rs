//! What can go wrong between the host and a device.

use std::convert::Infallible;
use std::{error, fmt};

use opencl3::error_codes::{
    CL_INVALID_BUFFER_SIZE, CL_MEM_OBJECT_ALLOCATION_FAILURE, CL_OUT_OF_HOST_MEMORY,
    CL_OUT_OF_RESOURCES, ClError,
};

/// Why a device could not be used, or a whole call failed. A single bad item gets an [`Error`](crate::Error).
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum GpuError {
    /// The OpenCL library is not installed, or no vendor's driver is registered with it.
    NoDriver,
    /// The drivers offer no device that can run the kernels.
    NoDevice,
    /// There are OpenCL devices, but [`GpuBatch::new`](crate::GpuBatch::new) takes only a GPU.
    NoGpu,
    /// One of the [`Options`](crate::Options) is zero, or more than the device allows.
    #[non_exhaustive]
    InvalidOption {
        /// The name of the field.
        name: &'static str,
        /// Its largest valid value.
        max: usize,
    },
    /// The driver did not compile the kernels.
    #[non_exhaustive]
    Build {
        /// What its compiler said.
        log: String,
    },
    /// A kernel gave a wrong answer at start-up.
    #[non_exhaustive]
    SelfTest {
        /// Its name.
        kernel: &'static str,
    },
    /// The host or the device has too little memory.
    OutOfMemory,
    /// The operating system gave no randomness.
    Randomness,
    /// The driver reported some other failure.
    #[non_exhaustive]
    Driver {
        /// What it had been asked to do.
        action: &'static str,
        /// OpenCL's error code.
        code: i32,
    },
    /// A buffer of a flat call has the wrong length. Nothing was done.
    #[non_exhaustive]
    BufferLength {
        /// The name of the argument.
        name: &'static str,
        /// The number of items, which the call's first buffer gives. Part of an item counts as one.
        items: usize,
        /// The length that so many items take.
        expected: usize,
        /// The length of the buffer.
        found: usize,
    },
    /// A device lacks something that the kernels need. This is one of the causes in [`Self::NoWorkingGpu`].
    #[non_exhaustive]
    Unsupported {
        /// What it lacks, as a sentence.
        reason: String,
    },
    /// [`GpuBatch::new`](crate::GpuBatch::new) passed over or tried every GPU in vain.
    #[non_exhaustive]
    NoWorkingGpu {
        /// The description of each device or driver, and why it was not used.
        causes: Vec<(String, GpuError)>,
    },
}

impl fmt::Display for GpuError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoDriver => f.write_str("no OpenCL driver is installed"),
            Self::NoDevice => f.write_str("the OpenCL drivers offer no usable device"),
            Self::NoGpu => f.write_str(
                "no OpenCL device is a GPU; another kind runs only if it is chosen explicitly",
            ),
            Self::InvalidOption { name, max } => write!(f, "{name} must be from 1 to {max}"),
            Self::Build { log } => {
                write!(f, "the OpenCL driver did not compile the kernels:\n{log}")
            }
            Self::SelfTest { kernel } => write!(
                f,
                "the kernel `{kernel}` failed its self-test: the OpenCL driver or the device is faulty"
            ),
            Self::OutOfMemory => f.write_str("out of memory on the host or the OpenCL device"),
            Self::Randomness => crate::Error::Randomness.fmt(f),
            Self::Driver { action, code } => {
                write!(f, "the OpenCL driver failed to {action}: {} ({code})", ClError(*code))
            }
            Self::BufferLength { name, items, expected, found } => write!(
                f,
                "`{name}` has a length of {found}, but needs {expected} for a count of {items}"
            ),
            Self::Unsupported { reason } => f.write_str(reason),
            Self::NoWorkingGpu { causes } => {
                f.write_str("no GPU can run the kernels")?;
                // A compiler's log has several lines, which stay under their device.
                causes.iter().try_for_each(|(device, cause)| {
                    write!(f, "\n- {device}: {}", cause.to_string().replace('\n', "\n  "))
                })
            }
        }
    }
}

impl error::Error for GpuError {}

/// Names the action of an OpenCL call, for its error.
pub(crate) trait Attempt<T> {
    fn to(self, action: &'static str) -> Result<T, GpuError>;

    /// Elsewhere, NVIDIA's driver also says "out of resources" of a kernel that faulted.
    fn to_allocate(self) -> Result<T, GpuError>;
}

impl<T> Attempt<T> for Result<T, ClError> {
    fn to(self, action: &'static str) -> Result<T, GpuError> {
        self.map_err(|ClError(code)| match code {
            CL_MEM_OBJECT_ALLOCATION_FAILURE | CL_OUT_OF_HOST_MEMORY => GpuError::OutOfMemory,
            code => GpuError::Driver { action, code },
        })
    }

    fn to_allocate(self) -> Result<T, GpuError> {
        match self {
            Err(ClError(CL_OUT_OF_RESOURCES | CL_INVALID_BUFFER_SIZE)) => {
                Err(GpuError::OutOfMemory)
            }
            other => other.to("allocate a buffer"),
        }
    }
}

/// The error of a `…_with_rng` method. If the generator cannot fail, `?` turns it into a [`GpuError`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum WithRngError<E> {
    /// The device failed.
    Gpu(GpuError),
    /// The generator failed.
    Rng(E),
}

impl<E> From<GpuError> for WithRngError<E> {
    fn from(error: GpuError) -> Self {
        Self::Gpu(error)
    }
}

impl From<WithRngError<Infallible>> for GpuError {
    fn from(WithRngError::Gpu(error): WithRngError<Infallible>) -> Self {
        error
    }
}

impl<E: fmt::Display> fmt::Display for WithRngError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Gpu(error) => error.fmt(f),
            Self::Rng(error) => write!(f, "the random generator failed: {error}"),
        }
    }
}

impl<E: error::Error> error::Error for WithRngError<E> {}
