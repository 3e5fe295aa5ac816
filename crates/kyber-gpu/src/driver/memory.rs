//! Buffers on the device and on the host. Each knows how much of it may hold a secret.

use std::sync::Arc;
use std::{mem, ptr, slice};

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::event::Event;
use opencl3::memory::{
    Buffer, CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE, ClMem,
};
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING, cl_mem, cl_mem_flags};

use crate::error::{Attempt, GpuError};
use crate::threads::Threads;

/// A buffer, with the queue on which its commands run. All lengths are multiples of 8.
struct Allocation {
    queue: Arc<CommandQueue>,
    buffer: Buffer<u8>,
    len: usize,
    /// It is zero from here on.
    used: usize,
}

impl Allocation {
    fn new(
        context: &Context,
        queue: &Arc<CommandQueue>,
        flags: cl_mem_flags,
        len: usize,
    ) -> Result<Self, GpuError> {
        // SAFETY: no host pointer is given.
        let buffer = unsafe { Buffer::create(context, flags, len, ptr::null_mut()) };
        Ok(Self { queue: Arc::clone(queue), buffer: buffer.to_allocate()?, len, used: 0 })
    }

    fn mark_used(&mut self, len: usize) {
        assert!(len <= self.len, "the buffer was reserved first");
        self.used = self.used.max(len);
    }
}

/// The device's own memory.
pub struct OnDevice(Allocation);

impl OnDevice {
    pub fn new(context: &Context, queue: &Arc<CommandQueue>, len: usize) -> Result<Self, GpuError> {
        let mut memory = Self(Allocation::new(context, queue, CL_MEM_READ_WRITE, len)?);
        // This also makes a driver that allocates lazily fail now, before it holds a secret.
        memory.fill(len).and_then(|filled| filled.wait()).to_allocate()?;
        Ok(memory)
    }

    pub fn len(&self) -> usize {
        self.0.len
    }

    /// The first `len` bytes, as the argument of a kernel.
    pub fn lend(&mut self, len: usize) -> cl_mem {
        self.0.mark_used(len);
        self.0.buffer.get()
    }

    /// Starts to copy `bytes` to the device.
    ///
    /// # Safety
    ///
    /// `bytes` stay alive and unchanged until the transfer has ended.
    pub unsafe fn upload(&mut self, bytes: &[u8]) -> Result<Event, GpuError> {
        self.0.mark_used(bytes.len());
        let Allocation { queue, buffer, .. } = &mut self.0;
        // SAFETY: the buffer is long enough, and the caller keeps `bytes`.
        unsafe { queue.enqueue_write_buffer(buffer, CL_NON_BLOCKING, 0, bytes, &[]) }
            .to("copy to the device")
    }

    /// Starts to fill `bytes` from the device, once the queue's earlier commands have ended.
    ///
    /// # Safety
    ///
    /// `bytes` stay alive and untouched until the transfer has ended.
    pub unsafe fn download(&mut self, bytes: &mut [u8]) -> Result<Event, GpuError> {
        self.0.mark_used(bytes.len());
        // SAFETY: as in `upload`.
        unsafe { self.0.queue.enqueue_read_buffer(&self.0.buffer, CL_NON_BLOCKING, 0, bytes, &[]) }
            .to("copy from the device")
    }

    /// Starts to zero what has been used. Meanwhile the host can do the same with its own memory.
    fn start_wipe(&mut self) -> Wiping<'_> {
        let filling = (self.0.used > 0).then(|| self.fill(self.0.used));
        Wiping { used: &mut self.0.used, filling }
    }

    fn fill(&mut self, len: usize) -> opencl3::Result<Event> {
        let Allocation { queue, buffer, .. } = &mut self.0;
        // SAFETY: the range is within the buffer, and the driver copies the pattern at once.
        let filling = unsafe { queue.enqueue_fill_buffer(buffer, &[0; 8], 0, len, &[]) }?;
        queue.flush().map(|()| filling)
    }

    /// Whether it is all zeroes. The queue is idle.
    #[cfg(test)]
    pub fn is_blank(&mut self) -> bool {
        let mut bytes = vec![1; self.0.len];
        // SAFETY: the read is blocking, and both sides have `len` bytes.
        unsafe {
            self.0.queue.enqueue_read_buffer(&self.0.buffer, CL_BLOCKING, 0, &mut bytes, &[])
        }
        .unwrap();
        bytes.iter().all(|&byte| byte == 0)
    }
}

/// A buffer that the device is zeroing. It counts as used until that is known to have succeeded.
#[must_use]
struct Wiping<'a> {
    used: &'a mut usize,
    filling: Option<opencl3::Result<Event>>,
}

impl Wiping<'_> {
    fn wait(self) -> Result<(), GpuError> {
        self.filling.map_or(Ok(()), |filling| filling?.wait()).to("wipe a buffer")?;
        *self.used = 0;
        Ok(())
    }
}

/// Host memory that the driver has pinned. From any other, a transfer would go through a buffer of the driver's
/// own, which we cannot wipe, and would not overlap with anything.
pub struct Pinned {
    allocation: Allocation,
    /// The mapping of the allocation, whose bytes are all initialised.
    host: *mut u8,
}

// SAFETY: `host` belongs to this value as a box would, and OpenCL objects may be used from any thread.
unsafe impl Send for Pinned {}

impl Pinned {
    pub fn new(context: &Context, queue: &Arc<CommandQueue>, len: usize) -> Result<Self, GpuError> {
        let flags = CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR;
        let allocation = Allocation::new(context, queue, flags, len)?;
        let (buffer, access) = (&allocation.buffer, CL_MAP_READ | CL_MAP_WRITE);
        let mut host = ptr::null_mut();
        // SAFETY: the range is the whole buffer, and `drop` unmaps it.
        unsafe { queue.enqueue_map_buffer(buffer, CL_BLOCKING, access, 0, len, &mut host, &[]) }
            .to_allocate()?;
        let host = host.cast::<u8>();
        // SAFETY: so many bytes have just been mapped.
        unsafe { host.write_bytes(0, len) };
        Ok(Self { allocation, host })
    }

    pub fn len(&self) -> usize {
        self.allocation.len
    }

    /// The first `len` bytes.
    ///
    /// # Safety
    ///
    /// No transfer to or from this memory is under way.
    pub unsafe fn bytes(&mut self, len: usize) -> &mut [u8] {
        self.allocation.mark_used(len);
        // SAFETY: the range is mapped and initialised, and the driver is not using it.
        unsafe { slice::from_raw_parts_mut(self.host, len) }
    }

    /// All that has been used, which the caller must now zero.
    ///
    /// # Safety
    ///
    /// The queue has been waited for. If that failed, the device may still write here, so the bytes are not read.
    unsafe fn take_used(&mut self) -> &mut [u8] {
        // SAFETY: the range is mapped, and `&mut self` rules out any other reference into it.
        unsafe { slice::from_raw_parts_mut(self.host, mem::take(&mut self.allocation.used)) }
    }

    /// Whether it is all zeroes. The queue is idle.
    #[cfg(test)]
    pub fn is_blank(&mut self) -> bool {
        // SAFETY: the whole allocation is mapped.
        unsafe { slice::from_raw_parts(self.host, self.len()) }.iter().all(|&byte| byte == 0)
    }
}

impl Drop for Pinned {
    fn drop(&mut self) {
        let Allocation { queue, buffer, .. } = &self.allocation;
        // SAFETY: this is the mapping of `buffer`, and nothing uses it again.
        let unmapped =
            unsafe { queue.enqueue_unmap_mem_object(buffer.get(), self.host.cast(), &[]) };
        // The buffer is released either way.
        let _ = unmapped.and_then(|event| event.wait());
    }
}

/// Buffers that are wiped together.
#[derive(Default)]
pub struct BufferSet<'a> {
    pub on_device: Vec<&'a mut OnDevice>,
    pub pinned: Vec<&'a mut Pinned>,
}

impl BufferSet<'_> {
    /// Zeroes both sides at once. The host's is zeroed even if the device fails.
    ///
    /// # Safety
    ///
    /// The buffers' queues have been waited for.
    pub unsafe fn wipe(self, threads: Threads) -> Result<(), GpuError> {
        let wiping: Vec<_> = self.on_device.into_iter().map(OnDevice::start_wipe).collect();
        // SAFETY: the caller has waited, and these bytes are only zeroed.
        threads.wipe(self.pinned.into_iter().map(|pinned| unsafe { pinned.take_used() }).collect());
        wiping.into_iter().map(Wiping::wait).fold(Ok(()), Result::and)
    }
}
