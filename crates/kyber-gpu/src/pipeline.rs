//! Cuts any number of items into chunks, and keeps several of them under way.
//!
//! The streams take turns. While the host fills or empties one, the others upload, compute and download.

use std::collections::VecDeque;
use std::iter::Peekable;
use std::time::Duration;

use kyber_simd::backend::{Depth, Draw, Parameters, Wiped, with_wiped_stack};

use crate::driver::{Driver, STREAMS};
use crate::records::{Kernel, Layout, MAX_OUTPUT_LEN, TILE, Writer};
use crate::{Device, GpuError, Options};

/// Sixteen warps, which the registers of an NVIDIA multiprocessor hold with room to spare.
const ITEMS_PER_COMPUTE_UNIT: usize = 512;
/// The items that share one call for randomness.
const ITEMS_PER_DRAW: usize = 64;
/// The most random bytes that an item takes.
const MAX_DRAW: usize = 64;

/// For the jobs that need no randomness, or bring their own.
pub const NO_DRAWS: Option<Draw<'static, GpuError>> = None;

/// What a call does with each item.
pub trait Job<I> {
    /// Why an item is refused on the host.
    type Refusal;
    type Output: Clone;

    const KERNEL: Kernel;
    /// The random bytes at the start of the input record.
    const DRAW: usize = 0;

    /// Writes the `prepared_key` of `kernels/records.cl`, for a kernel that takes one.
    fn write_key(&self, _key: &mut [u8]) {}

    /// Writes the input record, from after any bytes that are to be drawn.
    fn stage(&self, item: I, record: &mut Writer<'_>) -> Result<(), Self::Refusal>;

    fn collect(&self, outcome: Result<Finished<'_>, Self::Refusal>) -> Self::Output;
}

/// An item that has come back.
pub struct Finished<'a> {
    /// The first [`Job::DRAW`] bytes of its input record.
    pub randomness: &'a [u8],
    pub output: &'a [u8],
}

pub struct Pipeline {
    pub driver: Driver,
    parameters: Parameters,
    pub chunk_len: usize,
    pub kernel_time: Duration,
}

impl Pipeline {
    pub fn new(
        device: &Device,
        parameters: Parameters,
        source: &str,
        options: Options,
    ) -> Result<Self, GpuError> {
        let chunk_len = chunk_len(device, parameters, options.chunk_len)?;
        let driver = Driver::new(device, parameters, source, options.group_size)?;
        Ok(Self { driver, parameters, chunk_len, kernel_time: Duration::ZERO })
    }

    /// Runs `job` on every item, and leaves no secret in a buffer, however it ends.
    pub fn run<I, J: Job<I>, E: From<GpuError>>(
        &mut self,
        job: J,
        source: Option<Draw<'_, E>>,
        items: impl IntoIterator<Item = I>,
    ) -> Result<Vec<J::Output>, E> {
        self.kernel_time = Duration::ZERO;
        let mut call = Call { pipeline: self, busy_until: 0 };
        let run = || call.run(&job, source, items.into_iter().fuse().peekable());
        let results = with_wiped_stack(Depth::GPU_CALL, run)?;
        call.pipeline.driver.wipe()?;
        Ok(results)
    }
}

/// The most items in a launch: as many as are wanted, if all streams then fit in half of the device's memory.
pub fn chunk_len(
    device: &Device,
    parameters: Parameters,
    wanted: Option<usize>,
) -> Result<usize, GpuError> {
    // Buffers are kept between calls, so a stream may have the longest input and the longest output.
    let input = Kernel::Decapsulate.layouts(parameters).0.record_len as u64;
    let output = Kernel::Generate.layouts(parameters).1.record_len as u64;
    // Where the device shares the host's memory, the pinned twins count too.
    let per_item = 2 * STREAMS as u64 * (input + output);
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
struct Chunk<R> {
    stream: usize,
    /// One for each item. A refused item keeps its place, and what the kernel makes of that is ignored.
    verdicts: Vec<Result<(), R>>,
}

/// Wipes when it is dropped, so also after an error, or a panic in the caller's iterator or generator.
struct Call<'a> {
    pipeline: &'a mut Pipeline,
    /// When the last kernel ended, on the device's clock.
    busy_until: u64,
}

impl Call<'_> {
    fn run<I, J: Job<I>, E: From<GpuError>>(
        &mut self,
        job: &J,
        mut source: Option<Draw<'_, E>>,
        mut items: Peekable<impl Iterator<Item = I>>,
    ) -> Result<Vec<J::Output>, E> {
        let mut results = Vec::new();
        reserve(&mut results, items.size_hint().0)?;
        if J::KERNEL.takes_prepared_key() && items.peek().is_some() {
            self.pipeline.driver.share_key(|key| job.write_key(key))?;
        }
        let mut under_way = VecDeque::with_capacity(STREAMS);
        for stream in (0..STREAMS).cycle() {
            if items.peek().is_none() {
                break;
            }
            // Once every stream is busy, the oldest chunk is the one on this stream.
            if under_way.len() == STREAMS
                && let Some(chunk) = under_way.pop_front()
            {
                self.collect(job, chunk, &mut results)?;
            }
            under_way.push_back(self.start(job, stream, &mut source, &mut items)?);
        }
        for chunk in under_way {
            self.collect(job, chunk, &mut results)?;
        }
        Ok(results)
    }

    /// Takes at least one item.
    fn start<I, J: Job<I>, E: From<GpuError>>(
        &mut self,
        job: &J,
        stream: usize,
        source: &mut Option<Draw<'_, E>>,
        items: &mut impl Iterator<Item = I>,
    ) -> Result<Chunk<J::Refusal>, E> {
        let Pipeline { driver, parameters, chunk_len, .. } = self.pipeline;
        let (layout, _) = J::KERNEL.layouts(*parameters);
        // A short call allocates short buffers.
        let room = items.size_hint().1.unwrap_or(usize::MAX).clamp(1, *chunk_len);
        let (input, _) = driver.buffers(stream, J::KERNEL, room)?;

        let drawn = if source.is_some() { J::DRAW } else { 0 };
        let stage = |(i, item)| job.stage(item, &mut layout.writer(input, i, drawn));
        let verdicts: Vec<_> = items.take(room).enumerate().map(stage).collect();
        if let Some(source) = source {
            let accepted: Vec<_> = (0..verdicts.len()).filter(|&i| verdicts[i].is_ok()).collect();
            draw(*source, drawn, &accepted, layout, input)?;
        }
        driver.start(stream, J::KERNEL, verdicts.len())?;
        Ok(Chunk { stream, verdicts })
    }

    fn collect<I, J: Job<I>>(
        &mut self,
        job: &J,
        Chunk { stream, verdicts }: Chunk<J::Refusal>,
        results: &mut Vec<J::Output>,
    ) -> Result<(), GpuError> {
        let Pipeline { driver, parameters, kernel_time, .. } = self.pipeline;
        reserve(results, verdicts.len())?;
        let ran = driver.wait(stream)?;
        // Kernels of different streams may overlap, and that time counts once.
        *kernel_time +=
            Duration::from_nanos(ran.end.saturating_sub(ran.start.max(self.busy_until)));
        self.busy_until = self.busy_until.max(ran.end);

        let (input_layout, output_layout) = J::KERNEL.layouts(*parameters);
        let (inputs, outputs) = driver.buffers(stream, J::KERNEL, verdicts.len())?;
        let mut randomness = Wiped::<[u8; MAX_DRAW]>::ZERO;
        let mut output = Wiped::<[u8; MAX_OUTPUT_LEN]>::ZERO;
        let (randomness, output) =
            (&mut randomness[..J::DRAW], &mut output[..output_layout.record_len]);
        for (i, verdict) in verdicts.into_iter().enumerate() {
            input_layout.read(inputs, i, randomness);
            output_layout.read(outputs, i, output);
            results.push(job.collect(verdict.map(|()| Finished { randomness, output })));
        }
        Ok(())
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        // A call that succeeded has wiped already, and one that failed has an error to report.
        let _ = self.pipeline.driver.wipe();
    }
}

/// Puts `len` random bytes at the start of the record of each of `items`, in order.
fn draw<E>(
    source: Draw<'_, E>,
    len: usize,
    items: &[usize],
    layout: Layout,
    input: &mut [u8],
) -> Result<(), E> {
    let mut bytes = Wiped::<[u8; MAX_DRAW * ITEMS_PER_DRAW]>::ZERO;
    for items in items.chunks(ITEMS_PER_DRAW) {
        source(&mut bytes[..len * items.len()], len)?;
        for (&item, bytes) in items.iter().zip(bytes.chunks(len)) {
            layout.writer(input, item, 0).push(bytes);
        }
    }
    Ok(())
}

/// Makes room without `Vec`'s reallocation, which would free a copy of every secret unwiped.
fn reserve<T: Clone>(results: &mut Vec<T>, additional: usize) -> Result<(), GpuError> {
    let needed = results.len().saturating_add(additional);
    if needed > results.capacity() {
        let mut larger = Vec::new();
        larger.try_reserve_exact(needed.max(2 * results.len())).or(Err(GpuError::OutOfMemory))?;
        larger.extend_from_slice(results);
        *results = larger;
    }
    Ok(())
}
