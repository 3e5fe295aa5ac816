//! One chunk on its way through the device.

use std::ops::Range;
use std::ptr;
use std::sync::Arc;

use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::event::Event;
use opencl3::types::cl_mem;

use super::memory::Twin;
use crate::error::{Attempt, GpuError};

/// A queue that runs an upload, a kernel and a download in order, with the buffers that they use.
/// The commands of different streams overlap.
pub struct Stream {
    pub queue: Arc<CommandQueue>,
    input: Option<Twin>,
    output: Option<Twin>,
    /// Set from the first command until all are known to have ended. Meanwhile the host keeps off the buffers.
    is_busy: bool,
    /// Those of the upload, the kernel and the download.
    events: Vec<Event>,
}

/// A kernel and its extent.
pub struct Launch<'a> {
    pub kernel: &'a opencl3::kernel::Kernel,
    pub count: u32,
    pub group_size: usize,
    pub input_len: usize,
    pub output_len: usize,
    pub key: Option<cl_mem>,
}

impl Stream {
    pub fn new(context: &Context) -> Result<Self, GpuError> {
        let queue = CommandQueue::create_default(context, CL_QUEUE_PROFILING_ENABLE);
        let queue = Arc::new(queue.to("create a queue")?);
        Ok(Self { queue, input: None, output: None, is_busy: false, events: Vec::new() })
    }

    /// The host's side of an input and an output buffer of these lengths. Their contents stay unless they grow.
    pub fn buffers(
        &mut self,
        context: &Context,
        input_len: usize,
        output_len: usize,
    ) -> Result<(&mut [u8], &mut [u8]), GpuError> {
        self.finish()?;
        let input = reserve(&mut self.input, context, &self.queue, input_len)?;
        let output = reserve(&mut self.output, context, &self.queue, output_len)?;
        // SAFETY: the stream has finished, and stays borrowed.
        Ok(unsafe { (input.on_host(input_len), output.on_host(output_len)) })
    }

    /// Starts the three commands.
    ///
    /// # Safety
    ///
    /// The kernel's arguments are the input, the output, the count, and the key if there is one. It touches
    /// only the given lengths of the first two, and the key stays as it is until the stream has finished.
    pub unsafe fn start(&mut self, launch: Launch<'_>) -> Result<(), GpuError> {
        self.finish()?;
        let (Some(input), Some(output)) = (&mut self.input, &mut self.output) else {
            unreachable!("the input was written first");
        };
        let Launch { kernel, count, group_size, input_len, output_len, key } = launch;
        let work_items = (count as usize).next_multiple_of(group_size);
        self.is_busy = true;
        // SAFETY: the stream had finished, and `is_busy` now guards the buffers. The caller vouches for the kernel.
        unsafe {
            kernel.set_arg(0, &input.on_device(input_len)).to("set an argument")?;
            kernel.set_arg(1, &output.on_device(output_len)).to("set an argument")?;
            kernel.set_arg(2, &count).to("set an argument")?;
            key.map_or(Ok(()), |key| kernel.set_arg(3, &key)).to("set an argument")?;

            self.events.push(input.upload(input_len)?);
            let (queue, offset) = (&self.queue, ptr::null());
            let launched = queue.enqueue_nd_range_kernel(
                kernel.get(),
                1,
                offset,
                &work_items,
                &group_size,
                &[],
            );
            self.events.push(launched.to("launch a kernel")?);
            self.events.push(output.download(output_len)?);
        }
        self.queue.flush().to("start its queue")
    }

    /// Waits for the commands that `start` gave. Returns when the kernel ran, in nanoseconds on the device's clock.
    pub fn wait(&mut self) -> Result<Range<u64>, GpuError> {
        // Unlike finishing the queue, this reports a command that failed.
        self.events.iter().try_for_each(Event::wait).to("run a kernel")?;
        let kernel = &self.events[1];
        let start = kernel.profiling_command_start().to("time a kernel")?;
        let end = kernel.profiling_command_end().to("time a kernel")?;
        self.finish()?;
        Ok(start..end)
    }

    pub fn finish(&mut self) -> Result<(), GpuError> {
        if self.is_busy {
            self.queue.finish().to("finish its queue")?;
            self.is_busy = false;
            self.events.clear();
        }
        Ok(())
    }

    pub fn twins(&mut self) -> impl Iterator<Item = &mut Twin> {
        self.input.iter_mut().chain(&mut self.output)
    }
}

fn reserve<'a>(
    place: &'a mut Option<Twin>,
    context: &Context,
    queue: &Arc<CommandQueue>,
    len: usize,
) -> Result<&'a mut Twin, GpuError> {
    if let Some(short) = place.as_mut().filter(|twin| twin.len() < len) {
        short.wipe()?;
        *place = None;
    }
    match place {
        Some(twin) => Ok(twin),
        None => Ok(place.insert(Twin::new(context, queue, len)?)),
    }
}
