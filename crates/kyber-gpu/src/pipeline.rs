//! Cuts any number of items into chunks, and keeps several of them under way.
//!
//! The streams take turns. While the host fills or empties one, the others upload, compute and download.

use std::collections::VecDeque;
use std::ops::Range;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::time::{Duration, Instant};

use kyber_simd::backend::{Depth, Parameters, with_wiped_stack};

use crate::records::{Job, TILE};
use crate::staging::{Inputs, Intake, Outputs, Randomness, Sink, Source};
use crate::threads::Threads;
use crate::{Device, GpuError, Options};

/// One chunk is being uploaded or filled, one computed, and one downloaded or emptied.
pub const STREAMS: usize = 3;

/// Sixteen warps, which the registers and the local memory of an H100's multiprocessor hold at once.
const ITEMS_PER_COMPUTE_UNIT: usize = 512;

/// Takes chunks of records to a device and back, on [`STREAMS`] streams.
pub trait Transport: Send + Sync + UnwindSafe + RefUnwindSafe {
    /// Sends the job's prepared key to the device.
    fn share_key(&mut self, job: Job<'_>) -> Result<(), GpuError>;

    /// Room for `count` input records, which stay until the stream is started.
    fn input(&mut self, stream: usize, job: Job<'_>, count: usize) -> Result<&mut [u8], GpuError>;

    /// Starts the job on the first `count` input records.
    fn start(&mut self, stream: usize, job: Job<'_>, count: usize) -> Result<(), GpuError>;

    /// Waits for a stream that was started.
    fn wait(&mut self, stream: usize) -> Result<Finished<'_>, GpuError>;

    /// Waits for all streams, and zeroes all buffers. It goes on after a failure, and returns the first.
    fn wipe(&mut self, threads: Threads) -> Result<(), GpuError>;

    /// The same kernels, with streams and buffers of their own.
    fn try_clone(&self) -> Result<Box<dyn Transport>, GpuError>;

    /// The work-items in a work-group, after any lowering.
    #[cfg(feature = "bench")]
    fn group_size(&self) -> usize;

    /// Whether every buffer on the host and on the device is all zeroes.
    #[cfg(test)]
    fn is_blank(&mut self) -> bool;
}

/// A chunk that has come back.
pub struct Finished<'a> {
    pub records: &'a [u8],
    /// When its kernels ran, on the device's clock, if the driver can tell.
    pub ran: Option<Range<u64>>,
}

pub struct Pipeline {
    pub transport: Box<dyn Transport>,
    pub device: Device,
    pub parameters: Parameters,
    pub threads: Threads,
    pub chunk_len: usize,
    pub kernel_time: Duration,
}

impl Pipeline {
    /// Checks the options, and only then calls `open`, which may take seconds.
    pub fn new(
        device: &Device,
        parameters: Parameters,
        options: Options,
        open: impl FnOnce() -> Result<Box<dyn Transport>, GpuError>,
    ) -> Result<Self, GpuError> {
        let chunk_len = chunk_len(device, parameters, options.chunk_len)?;
        let threads = Threads::one_to_a_core();
        let (transport, device) = (open()?, device.clone());
        Ok(Self { transport, device, parameters, threads, chunk_len, kernel_time: Duration::ZERO })
    }

    pub fn try_clone(&self) -> Result<Self, GpuError> {
        let (transport, device) = (self.transport.try_clone()?, self.device.clone());
        Ok(Self { transport, device, kernel_time: Duration::ZERO, ..*self })
    }

    /// Runs `job` on every item, and leaves no secret in a buffer, however it ends.
    pub fn run<E: From<GpuError>>(
        &mut self,
        job: Job<'_>,
        randomness: Randomness<'_, E>,
        source: &mut dyn Source,
        sink: &mut dyn Sink,
    ) -> Result<(), E> {
        self.kernel_time = Duration::ZERO;
        let started = Instant::now();
        let mut call = Call { pipeline: self, job, busy_ticks: 0, busy_until: 0 };
        with_wiped_stack(Depth::GPU_CALL, || call.run(randomness, source, sink))?;
        let pipeline = &mut *call.pipeline;
        pipeline.transport.wipe(pipeline.threads)?;
        pipeline.kernel_time = pipeline.device.duration_of(call.busy_ticks, started.elapsed());
        Ok(())
    }
}

/// The most items in a launch: as many as are wanted, if all streams then fit in half of the device's memory.
pub fn chunk_len(
    device: &Device,
    parameters: Parameters,
    wanted: Option<usize>,
) -> Result<usize, GpuError> {
    // Buffers are kept between calls, so a stream may have the longest input and the longest output.
    let input = Job::Decapsulate { checks_hash: true }.input_len(parameters) as u64;
    let output = Job::Generate.output_len(parameters) as u64;
    // The device has two buffers for the longer of those. Where it shares the host's memory, the pinned ones count too.
    let per_item = STREAMS as u64 * (2 * input + input + output);
    let fitting = (device.memory / 2 / per_item).min(device.max_buffer_len / input);
    // The cap keeps lengths and the device's indexes within 32 bits.
    let max = fitting.min(i32::MAX as u64 / input) as usize / TILE * TILE;
    match wanted.unwrap_or(ITEMS_PER_COMPUTE_UNIT * device.compute_units.max(1)) {
        _ if max == 0 => Err(GpuError::OutOfMemory),
        0 => Err(GpuError::InvalidOption { name: "chunk_len", max }),
        wanted => Ok(wanted.min(max)),
    }
}

/// A chunk that is under way.
struct Chunk {
    stream: usize,
    intake: Intake,
}

/// Wipes when it is dropped, so also after an error, or a panic in the caller's iterator or generator.
struct Call<'a> {
    pipeline: &'a mut Pipeline,
    job: Job<'a>,
    /// How long kernels have run, and when the last one ended, on the device's clock.
    busy_ticks: u64,
    busy_until: u64,
}

impl Call<'_> {
    fn run<E: From<GpuError>>(
        &mut self,
        mut randomness: Randomness<'_, E>,
        source: &mut dyn Source,
        sink: &mut dyn Sink,
    ) -> Result<(), E> {
        if self.job.has_prepared_key() && source.most_left() > 0 {
            self.pipeline.transport.share_key(self.job)?;
        }
        let mut under_way = VecDeque::with_capacity(STREAMS);
        for stream in (0..STREAMS).cycle() {
            // A short call allocates short buffers.
            let room = source.most_left().min(self.pipeline.chunk_len);
            if room == 0 {
                break;
            }
            // Once every stream is busy, the oldest chunk is the one on this stream.
            if under_way.len() == STREAMS
                && let Some(chunk) = under_way.pop_front()
            {
                self.collect(chunk, sink)?;
            }
            under_way.push_back(self.start(stream, room, &mut randomness, source)?);
        }
        Ok(under_way.into_iter().try_for_each(|chunk| self.collect(chunk, sink))?)
    }

    fn start<E: From<GpuError>>(
        &mut self,
        stream: usize,
        room: usize,
        randomness: &mut Randomness<'_, E>,
        source: &mut dyn Source,
    ) -> Result<Chunk, E> {
        let Pipeline { transport, parameters, threads, .. } = self.pipeline;
        let mut inputs = Inputs {
            records: transport.input(stream, self.job, room)?,
            record_len: self.job.input_len(*parameters),
            drawn_len: if let Randomness::None = randomness { 0 } else { self.job.random_len() },
            intake: Intake::default(),
            threads: *threads,
        };
        source.stage(&mut inputs);
        randomness.draw_into(&mut inputs)?;
        let intake = inputs.intake;
        transport.start(stream, self.job, intake.count)?;
        Ok(Chunk { stream, intake })
    }

    fn collect(&mut self, chunk: Chunk, sink: &mut dyn Sink) -> Result<(), GpuError> {
        let Pipeline { transport, parameters, threads, .. } = self.pipeline;
        let Finished { records, ran } = transport.wait(chunk.stream)?;
        if let Some(ran) = ran {
            // Kernels of different streams may overlap, and that time counts once.
            self.busy_ticks += ran.end.saturating_sub(ran.start.max(self.busy_until));
            self.busy_until = self.busy_until.max(ran.end);
        }
        let (job, record_len) = (self.job, self.job.output_len(*parameters));
        sink.collect(&Outputs { job, records, record_len, intake: chunk.intake }, *threads)
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        // A call that succeeded has wiped already, and one that failed has an error to report.
        let _ = self.pipeline.transport.wipe(self.pipeline.threads);
    }
}
