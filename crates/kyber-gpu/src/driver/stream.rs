//! One chunk on its way through the device.

use std::sync::Arc;

use kyber_simd::backend::Parameters;
use opencl3::command_queue::{CL_QUEUE_PROFILING_ENABLE, CommandQueue};
use opencl3::context::Context;
use opencl3::event::Event;
use opencl3::types::cl_mem;

use super::kernels::{Direction, Kernels, Operands};
use super::memory::{BufferSet, OnDevice, Pinned};
use crate::error::{Attempt, GpuError};
use crate::pipeline::Finished;
use crate::records::{Job, TILE};
use crate::threads::Threads;

/// A queue that runs an upload, three kernels and a download in order, with the buffers that they use.
/// The commands of different streams overlap.
pub struct Stream {
    pub queue: Arc<CommandQueue>,
    buffers: Option<Buffers>,
    /// Set from the first command until all are known to have ended. Meanwhile the host keeps off the buffers.
    is_busy: bool,
    /// Those of the five commands.
    events: Vec<Event>,
    /// How much the last download brings.
    output_len: usize,
}

struct Buffers {
    input: Pinned,
    output: Pinned,
    /// Each kernel reads one of these, and writes the other.
    on_device: [OnDevice; 2],
}

/// The bytes that some records of a job take.
#[derive(Clone, Copy)]
pub struct Extent {
    count: usize,
    input_record: usize,
    output_record: usize,
}

impl Extent {
    pub fn of(job: Job<'_>, parameters: Parameters, count: usize) -> Self {
        let (input_record, output_record) = (job.input_len(parameters), job.output_len(parameters));
        Self { count, input_record, output_record }
    }

    fn input(self) -> usize {
        self.count * self.input_record
    }

    fn output(self) -> usize {
        self.count * self.output_record
    }

    fn on_device(self) -> usize {
        self.count.next_multiple_of(TILE) * self.input_record.max(self.output_record)
    }
}

impl Stream {
    pub fn new(context: &Context) -> Result<Self, GpuError> {
        let queue = CommandQueue::create_default(context, CL_QUEUE_PROFILING_ENABLE);
        let queue = Arc::new(queue.to("create a queue")?);
        Ok(Self { queue, buffers: None, is_busy: false, events: Vec::new(), output_len: 0 })
    }

    /// Makes all the buffers long enough for `extent`, and returns the input records.
    pub fn input(&mut self, context: &Context, extent: Extent) -> Result<&mut [u8], GpuError> {
        self.finish()?;
        let have = self.buffers.as_ref().map_or([0; 3], |Buffers { input, output, on_device }| {
            [input.len(), output.len(), on_device[0].len()]
        });
        let need = [extent.input(), extent.output(), extent.on_device()];
        let lens: [usize; 3] = std::array::from_fn(|i| have[i].max(need[i]));
        if lens != have {
            let mut short = BufferSet::default();
            self.add_buffers_to(&mut short);
            // SAFETY: the stream has finished.
            unsafe { short.wipe(Threads::ONE) }?;
            self.buffers = None;
        }
        let buffers = match &mut self.buffers {
            Some(buffers) => buffers,
            none => {
                let ([input, output, on_device], queue) = (lens, &self.queue);
                let on_device = || OnDevice::new(context, queue, on_device);
                none.insert(Buffers {
                    on_device: [on_device()?, on_device()?],
                    input: Pinned::new(context, queue, input)?,
                    output: Pinned::new(context, queue, output)?,
                })
            }
        };
        // SAFETY: the stream has finished, and stays borrowed.
        Ok(unsafe { buffers.input.bytes(extent.input()) })
    }

    /// Starts the five commands.
    ///
    /// # Safety
    ///
    /// `extent` is that of `job`. If the job has a prepared key, that stays in `key` until the stream has finished.
    pub unsafe fn start(
        &mut self,
        kernels: &mut Kernels,
        job: Job<'_>,
        extent: Extent,
        key: cl_mem,
    ) -> Result<(), GpuError> {
        self.finish()?;
        let Buffers { input, output, on_device: [first, second] } =
            self.buffers.as_mut().expect("the input was written first");
        let Extent { count, input_record, output_record } = extent;
        let (a, b) = (first.lend(extent.on_device()), second.lend(extent.on_device()));
        let (forth, back) =
            (Operands { input: a, output: b, count }, Operands { input: b, output: a, count });
        let (queue, events) = (&self.queue, &mut self.events);
        (self.is_busy, self.output_len) = (true, extent.output());
        // SAFETY: the stream had finished, and `is_busy` now guards the pinned memory. `lend` has checked the
        // lengths on the device, and the caller vouches for the key.
        unsafe {
            events.push(first.upload(input.bytes(extent.input()))?);
            events.push(kernels.transpose(queue, Direction::ToTiles, forth, input_record)?);
            events.push(kernels.compute(queue, job, back, key)?);
            events.push(kernels.transpose(queue, Direction::ToRecords, forth, output_record)?);
            events.push(second.download(output.bytes(extent.output()))?);
        }
        queue.flush().to("start its queue")
    }

    /// Waits for the commands that `start` gave.
    pub fn wait(&mut self) -> Result<Finished<'_>, GpuError> {
        // Unlike finishing the queue, this reports a command that failed.
        self.events.iter().try_for_each(Event::wait).to("run a kernel")?;
        // The results are right even if the driver cannot tell how long they took.
        let start = self.events[1].profiling_command_start().ok();
        let ran =
            start.zip(self.events[3].profiling_command_end().ok()).map(|(start, end)| start..end);
        self.finish()?;
        let output = &mut self.buffers.as_mut().expect("the stream was started").output;
        // SAFETY: the stream has finished, and stays borrowed.
        Ok(Finished { records: unsafe { output.bytes(self.output_len) }, ran })
    }

    pub fn finish(&mut self) -> Result<(), GpuError> {
        if self.is_busy {
            self.queue.finish().to("finish its queue")?;
            self.is_busy = false;
            self.events.clear();
        }
        Ok(())
    }

    pub fn add_buffers_to<'a>(&'a mut self, set: &mut BufferSet<'a>) {
        if let Some(Buffers { input, output, on_device }) = &mut self.buffers {
            set.on_device.extend(on_device);
            set.pinned.extend([input, output]);
        }
    }
}
