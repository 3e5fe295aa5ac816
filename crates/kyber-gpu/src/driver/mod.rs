//! The OpenCL calls, behind a safe [`Transport`]: build the kernels, fill a stream, start it, and wait for it.

mod kernels;
mod memory;
pub mod results;
mod stream;

use std::mem::ManuallyDrop;
use std::sync::Arc;

use kyber_simd::backend::Parameters;

use self::kernels::Kernels;
pub use self::kernels::MIN_LOCAL_MEMORY;
use self::memory::{BufferSet, OnDevice, Pinned};
use self::stream::{Extent, Stream};
use crate::Device;
use crate::error::{Attempt, GpuError};
use crate::pipeline::{Finished, STREAMS, Transport};
use crate::records::{Job, MAX_PREPARED_LEN};
use crate::threads::Threads;

pub struct Driver {
    parameters: Parameters,
    objects: ManuallyDrop<Objects>,
}

struct Objects {
    /// The prepared key of the current call, on the device and on its way there.
    key: OnDevice,
    pinned_key: Pinned,
    streams: Vec<Stream>,
    kernels: Kernels,
}

// SAFETY: a shared reference reaches only plain numbers and the compiled program, which is `Sync`.
unsafe impl Sync for Driver {}

impl Driver {
    /// `source` is this crate's program for `parameters`: its kernels keep within the records of each [`Job`].
    pub fn new(
        device: &Device,
        parameters: Parameters,
        source: &str,
        group_size: usize,
    ) -> Result<Self, GpuError> {
        Self::with_kernels(Kernels::build(device, source, group_size)?, parameters)
    }

    fn with_kernels(kernels: Kernels, parameters: Parameters) -> Result<Self, GpuError> {
        let context = &kernels.compiled.context;
        let streams: Vec<_> =
            (0..STREAMS).map(|_| Stream::new(context)).collect::<Result<_, _>>()?;
        let key = OnDevice::new(context, &streams[0].queue, MAX_PREPARED_LEN)?;
        let pinned_key = Pinned::new(context, &streams[0].queue, MAX_PREPARED_LEN)?;
        let objects = ManuallyDrop::new(Objects { key, pinned_key, streams, kernels });
        Ok(Self { parameters, objects })
    }

    fn buffers(&mut self) -> BufferSet<'_> {
        let Objects { key, pinned_key, streams, .. } = &mut *self.objects;
        let mut set = BufferSet { on_device: vec![key], pinned: vec![pinned_key] };
        streams.iter_mut().for_each(|stream| stream.add_buffers_to(&mut set));
        set
    }
}

impl Transport for Driver {
    fn share_key(&mut self, job: Job<'_>) -> Result<(), GpuError> {
        let Objects { key, pinned_key, streams, .. } = &mut *self.objects;
        streams.iter_mut().try_for_each(Stream::finish)?;
        // SAFETY: this is the key's only transfer, and it ends here. No kernel is running.
        unsafe {
            let bytes = pinned_key.bytes(MAX_PREPARED_LEN);
            job.write_prepared_key(bytes);
            key.upload(bytes)?.wait().to("copy to the device")
        }
    }

    fn input(&mut self, stream: usize, job: Job<'_>, count: usize) -> Result<&mut [u8], GpuError> {
        let Objects { streams, kernels, .. } = &mut *self.objects;
        streams[stream].input(&kernels.compiled.context, Extent::of(job, self.parameters, count))
    }

    fn start(&mut self, stream: usize, job: Job<'_>, count: usize) -> Result<(), GpuError> {
        let Objects { streams, kernels, key, .. } = &mut *self.objects;
        let extent = Extent::of(job, self.parameters, count);
        // SAFETY: the extent is the job's, and the key changes only after all streams have finished.
        unsafe { streams[stream].start(kernels, job, extent, key.lend(0)) }
    }

    fn wait(&mut self, stream: usize) -> Result<Finished<'_>, GpuError> {
        self.objects.streams[stream].wait()
    }

    fn wipe(&mut self, threads: Threads) -> Result<(), GpuError> {
        let finished =
            self.objects.streams.iter_mut().map(Stream::finish).fold(Ok(()), Result::and);
        // SAFETY: every queue has just been waited for.
        finished.and(unsafe { self.buffers().wipe(threads) })
    }

    fn try_clone(&self) -> Result<Box<dyn Transport>, GpuError> {
        let Kernels { compiled, group_size, .. } = &self.objects.kernels;
        let kernels = Kernels::of(Arc::clone(compiled), *group_size)?;
        Ok(Box::new(Self::with_kernels(kernels, self.parameters)?))
    }

    #[cfg(feature = "bench")]
    fn group_size(&self) -> usize {
        self.objects.kernels.group_size
    }

    #[cfg(test)]
    fn is_blank(&mut self) -> bool {
        let BufferSet { on_device, pinned } = self.buffers();
        on_device.into_iter().all(OnDevice::is_blank) && pinned.into_iter().all(Pinned::is_blank)
    }
}

impl Drop for Driver {
    fn drop(&mut self) {
        // The objects of a device that has failed are leaked. A transfer might still be writing to them, and
        // `opencl3` panics if the driver refuses to release one.
        if self.wipe(Threads::ONE).is_ok() {
            // SAFETY: they are not used again.
            unsafe { ManuallyDrop::drop(&mut self.objects) }
        }
    }
}
