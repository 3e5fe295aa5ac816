//! The OpenCL calls, behind a safe interface: build the kernels, fill a stream, start it, and wait for it.

mod memory;
mod stream;

use std::mem::ManuallyDrop;
use std::ops::Range;

use kyber_simd::backend::Parameters;
use opencl3::context::Context;
use opencl3::error_codes::{CL_BUILD_PROGRAM_FAILURE, ClError};
use opencl3::program::Program;

use self::memory::Twin;
use self::stream::{Launch, Stream};
use crate::Device;
use crate::error::{Attempt, GpuError};
use crate::records::{Kernel, MAX_PREPARED_LEN};

/// One chunk is being uploaded or filled, one computed, and one downloaded or emptied.
pub const STREAMS: usize = 3;

pub struct Driver {
    parameters: Parameters,
    group_size: usize,
    objects: ManuallyDrop<Objects>,
}

struct Objects {
    /// The prepared key of the current call.
    key: Twin,
    streams: Vec<Stream>,
    /// In the order of [`Kernel::ALL`].
    kernels: Vec<opencl3::kernel::Kernel>,
    context: Context,
}

// SAFETY: every method takes `&mut self`, so a shared reference gives access to nothing.
unsafe impl Sync for Driver {}

impl Driver {
    /// `source` is this crate's program for `parameters`: its kernels keep within [`Kernel::layouts`].
    pub fn new(
        device: &Device,
        parameters: Parameters,
        source: &str,
        group_size: usize,
    ) -> Result<Self, GpuError> {
        let context = Context::from_device(&device.handle).to("open the device")?;
        let kernels = build(&context, source)?;
        let mut max = usize::MAX;
        for kernel in &kernels {
            max = max.min(kernel.get_work_group_size(device.handle.id()).to("describe a kernel")?);
        }
        if !(1..=max).contains(&group_size) {
            return Err(GpuError::InvalidOption { name: "group_size", max });
        }
        let streams: Vec<_> =
            (0..STREAMS).map(|_| Stream::new(&context)).collect::<Result<_, _>>()?;
        let key = Twin::new(&context, &streams[0].queue, MAX_PREPARED_LEN)?;
        let objects = ManuallyDrop::new(Objects { key, streams, kernels, context });
        Ok(Self { parameters, group_size, objects })
    }

    /// Has `write` fill in the prepared key, and sends it to the device.
    pub fn share_key(&mut self, write: impl FnOnce(&mut [u8])) -> Result<(), GpuError> {
        self.objects.streams.iter_mut().try_for_each(Stream::finish)?;
        let key = &mut self.objects.key;
        // SAFETY: this is the key's only transfer, and it ends here. No kernel is running.
        unsafe {
            write(key.on_host(MAX_PREPARED_LEN));
            key.upload(MAX_PREPARED_LEN)?.wait().to("copy to the device")
        }
    }

    /// The input and the output of `stream`, for `count` items of `kernel`.
    pub fn buffers(
        &mut self,
        stream: usize,
        kernel: Kernel,
        count: usize,
    ) -> Result<(&mut [u8], &mut [u8]), GpuError> {
        let (input, output) = kernel.layouts(self.parameters);
        let Objects { streams, context, .. } = &mut *self.objects;
        streams[stream].buffers(context, input.buffer_len(count), output.buffer_len(count))
    }

    /// Starts `kernel` on the first `count` items in the input of `stream`.
    pub fn start(&mut self, stream: usize, kernel: Kernel, count: usize) -> Result<(), GpuError> {
        let (input, output) = kernel.layouts(self.parameters);
        let Objects { streams, kernels, key, .. } = &mut *self.objects;
        let launch = Launch {
            kernel: &kernels[kernel as usize],
            count: count.try_into().expect("a chunk is limited to 32 bits"),
            group_size: self.group_size,
            input_len: input.buffer_len(count),
            output_len: output.buffer_len(count),
            key: kernel.takes_prepared_key().then(|| key.on_device(MAX_PREPARED_LEN)),
        };
        // SAFETY: these are the arguments in kem.cl and the lengths in records.cl. The key changes only after
        // all streams have finished.
        unsafe { streams[stream].start(launch) }
    }

    /// Waits for a stream that was started. Returns when its kernel ran, in nanoseconds on the device's clock.
    pub fn wait(&mut self, stream: usize) -> Result<Range<u64>, GpuError> {
        self.objects.streams[stream].wait()
    }

    /// Waits for all streams, and zeroes all buffers. It goes on after a failure, and returns the first.
    pub fn wipe(&mut self) -> Result<(), GpuError> {
        let finished =
            self.objects.streams.iter_mut().map(Stream::finish).fold(Ok(()), Result::and);
        self.twins().map(Twin::wipe).fold(finished, Result::and)
    }

    fn twins(&mut self) -> impl Iterator<Item = &mut Twin> {
        let Objects { streams, key, .. } = &mut *self.objects;
        streams.iter_mut().flat_map(Stream::twins).chain([key])
    }

    #[cfg(test)]
    pub fn is_blank(&mut self) -> bool {
        self.twins().all(|twin| twin.is_blank())
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // The objects of a device that has failed are leaked. A transfer might still be writing to them, and
        // `opencl3` panics if the driver refuses to release one.
        if self.wipe().is_ok() {
            // SAFETY: they are not used again.
            unsafe { ManuallyDrop::drop(&mut self.objects) }
        }
    }
}

fn build(context: &Context, source: &str) -> Result<Vec<opencl3::kernel::Kernel>, GpuError> {
    let mut program = Program::create_from_source(context, source).to("take the source")?;
    // Some drivers print warnings on the process's standard error. CI checks for them with clang.
    match program.build(context.devices(), "-cl-std=CL1.2 -w") {
        Err(ClError(CL_BUILD_PROGRAM_FAILURE)) => {
            let log = program.get_build_log(context.default_device()).to("give its build log")?;
            return Err(GpuError::Build { log: log.trim().to_owned() });
        }
        other => other.to("compile the kernels")?,
    }
    let create = |kernel: Kernel| opencl3::kernel::Kernel::create(&program, kernel.name());
    Kernel::ALL.into_iter().map(|kernel| create(kernel).to("create a kernel")).collect()
}
