//! A buffer on the device, and its twin on the host.

use std::sync::Arc;
use std::{ptr, slice};

use opencl3::command_queue::CommandQueue;
use opencl3::context::Context;
use opencl3::event::Event;
use opencl3::memory::{
    Buffer, CL_MAP_READ, CL_MAP_WRITE, CL_MEM_ALLOC_HOST_PTR, CL_MEM_READ_WRITE, ClMem,
};
use opencl3::types::{CL_BLOCKING, CL_NON_BLOCKING, cl_mem};

use crate::error::{Attempt, GpuError};

/// The host's side is memory that the driver has pinned, without which a transfer would go through a
/// buffer of the driver's own, which we cannot wipe, and would not overlap with anything.
pub struct Twin {
    queue: Arc<CommandQueue>,
    device: Buffer<u8>,
    pinned: Buffer<u8>,
    /// The mapping of `pinned`: `len` initialised bytes.
    host: *mut u8,
    len: usize,
    /// Both sides are zero from here on.
    used: usize,
}

// SAFETY: `host` belongs to this value as a box would, and OpenCL objects may be used from any thread.
unsafe impl Send for Twin {}

impl Twin {
    /// `len` is a multiple of 8, as are all the lengths below.
    pub fn new(context: &Context, queue: &Arc<CommandQueue>, len: usize) -> Result<Self, GpuError> {
        // SAFETY: no host pointer is given.
        let create = |flags| unsafe { Buffer::create(context, flags, len, ptr::null_mut()) };
        let device = create(CL_MEM_READ_WRITE).to_allocate()?;
        let pinned = create(CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR).to_allocate()?;
        let (mut host, access) = (ptr::null_mut(), CL_MAP_READ | CL_MAP_WRITE);
        // SAFETY: the range is the whole buffer, and `drop` unmaps it.
        unsafe { queue.enqueue_map_buffer(&pinned, CL_BLOCKING, access, 0, len, &mut host, &[]) }
            .to_allocate()?;
        let queue = Arc::clone(queue);
        let mut twin = Self { queue, device, pinned, host: host.cast(), len, used: len };
        // This also makes a driver that allocates lazily fail now, before it holds a secret.
        twin.wipe_host();
        twin.fill_device().to_allocate()?;
        twin.used = 0;
        Ok(twin)
    }

    pub fn len(&self) -> usize {
        self.len
    }

    /// The first `len` bytes on the device, for a kernel.
    pub fn on_device(&mut self, len: usize) -> cl_mem {
        self.mark_used(len);
        self.device.get()
    }

    /// The first `len` bytes on the host.
    ///
    /// # Safety
    ///
    /// No transfer of this twin is under way.
    pub unsafe fn on_host(&mut self, len: usize) -> &mut [u8] {
        self.mark_used(len);
        // SAFETY: the range is mapped and initialised, and the driver is not using it.
        unsafe { slice::from_raw_parts_mut(self.host, len) }
    }

    /// Starts to copy `len` bytes to the device.
    ///
    /// # Safety
    ///
    /// As for `on_host`; and the twin lives until the transfer has ended.
    pub unsafe fn upload(&mut self, len: usize) -> Result<Event, GpuError> {
        self.mark_used(len);
        // SAFETY: both sides have `len` bytes, and the caller keeps them for the transfer.
        let started = unsafe {
            let host = slice::from_raw_parts(self.host, len);
            self.queue.enqueue_write_buffer(&mut self.device, CL_NON_BLOCKING, 0, host, &[])
        };
        started.to("copy to the device")
    }

    /// Starts to copy `len` bytes to the host, once the queue's earlier commands have ended.
    ///
    /// # Safety
    ///
    /// As for `upload`.
    pub unsafe fn download(&mut self, len: usize) -> Result<Event, GpuError> {
        self.mark_used(len);
        // SAFETY: as in `upload`.
        let started = unsafe {
            let host = slice::from_raw_parts_mut(self.host, len);
            self.queue.enqueue_read_buffer(&self.device, CL_NON_BLOCKING, 0, host, &[])
        };
        started.to("copy from the device")
    }

    /// Zeroes both sides. The host's is last, after any download that the queue still held, and is zeroed
    /// even if the device fails.
    pub fn wipe(&mut self) -> Result<(), GpuError> {
        if self.used > 0 {
            let filled = self.fill_device();
            self.wipe_host();
            filled.to("wipe a buffer")?;
            self.used = 0;
        }
        Ok(())
    }

    fn wipe_host(&mut self) {
        // SAFETY: the range is mapped, and `&mut self` rules out any reference into it. Only a failed device
        // can still be writing there, and its call gives no results.
        unsafe { self.host.write_bytes(0, self.used) };
        zeroize::optimization_barrier(&self.host);
    }

    fn fill_device(&mut self) -> opencl3::Result<()> {
        // SAFETY: the range is within the buffer, and the driver copies the pattern at once.
        unsafe { self.queue.enqueue_fill_buffer(&mut self.device, &[0; 8], 0, self.used, &[]) }?
            .wait()
    }

    fn mark_used(&mut self, len: usize) {
        assert!(len <= self.len, "the buffer was reserved first");
        self.used = self.used.max(len);
    }

    /// Whether both sides are all zeroes. The queue is idle.
    #[cfg(test)]
    pub fn is_blank(&self) -> bool {
        let mut device = vec![1; self.len];
        // SAFETY: the read is blocking, and both sides have `len` bytes.
        let host = unsafe {
            self.queue.enqueue_read_buffer(&self.device, CL_BLOCKING, 0, &mut device, &[]).unwrap();
            slice::from_raw_parts(self.host, self.len)
        };
        host.iter().chain(&device).all(|&byte| byte == 0)
    }
}

impl Drop for Twin {
    fn drop(&mut self) {
        // SAFETY: this is the mapping of `pinned`, and nothing uses it again.
        let unmapped = unsafe {
            self.queue.enqueue_unmap_mem_object(self.pinned.get(), self.host.cast(), &[])
        };
        // The buffer is released either way.
        let _ = unmapped.and_then(|event| event.wait());
    }
}
