//! Streams records through all cores, in order and in bounded memory.
//!
//! Every thread does the same: it reads a chunk under one lock, works on it under none, and hands
//! in the result under another. Whoever hands in the chunk that is due writes it, and any that were
//! waiting for it. So reading and writing overlap with computing, and no thread is set aside for
//! them.

use std::collections::BTreeMap;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, Scope};

use kyber_simd::backend::{Depth, with_wiped_stack};

use crate::output::Outputs;
use crate::progress::{Progress, Unit};
use crate::read::{Problem, Record, Result};

/// Chunks are multiples of the widest batch, so that only the last has idle lanes.
const LANES: usize = 32;
/// Longer chunks fall out of the second-level cache, and shorter ones take more system calls.
const MAX_CHUNK: usize = 128;
/// With many threads, chunks shrink so that about this many records are being worked on.
const IN_PROGRESS: usize = 1024;
/// The chunks of a GPU that are in memory at once: one being read, two on the device, and one being written.
pub const DEVICE_CHUNKS: usize = 4;
/// Each thread has queues on the device, and with more threads its launches would be too short to fill it.
const MAX_DEVICE_THREADS: usize = 16;
/// A GPU's chunk ends early if its records take more room than this on average, which ordinary ones do not.
const MAX_MEAN_RECORD: usize = 8 << 10;
/// Enough for an unoptimised build.
const STACK_SIZE: usize = 8 << 20;

/// The bytes that a chunk adds to each output, in the order of the outputs.
pub type Rendered = Vec<Vec<u8>>;

/// Turns chunks into bytes, on one thread.
pub type Worker<'a, T> = Box<dyn FnMut(&[T]) -> Result<Rendered> + 'a>;

pub struct Job<'a, T> {
    /// Gives the records in order, and then `None`.
    pub next: &'a mut (dyn FnMut() -> Result<Option<T>> + Send),
    pub new_worker: &'a (dyn Fn() -> Worker<'a, T> + Sync),
    /// The records in a chunk, where the workers want more than suits a CPU.
    pub chunk_len: Option<usize>,
    /// About how many records there are, for the progress bar.
    pub estimate: Option<u64>,
}

/// What a job reads at a time.
pub trait Item: Send {
    /// The room that it takes on the heap.
    fn stored_len(&self) -> usize;
}

impl Item for () {
    fn stored_len(&self) -> usize {
        0
    }
}

impl Item for Record {
    fn stored_len(&self) -> usize {
        self.body_len()
    }
}

impl Item for (Record, Record) {
    fn stored_len(&self) -> usize {
        self.0.body_len() + self.1.body_len()
    }
}

/// How the records are dealt out, which sets the bound on memory.
#[derive(Clone, Copy)]
struct Pace {
    threads: usize,
    chunk_len: usize,
    chunk_bytes: usize,
    /// How many chunks a thread may run ahead of the one that is due.
    max_lead: u64,
}

impl Pace {
    fn for_a_cpu(threads: usize) -> Self {
        let chunk_len = (IN_PROGRESS / threads / LANES * LANES).clamp(LANES, MAX_CHUNK);
        Self { threads, chunk_len, chunk_bytes: usize::MAX, max_lead: 2 * threads as u64 }
    }

    /// A chunk that fills the device is large. So no thread reads another until its last has been written, and
    /// further threads share the same number of records.
    fn for_a_device(threads: usize, full_len: usize) -> Self {
        let threads = threads.min(MAX_DEVICE_THREADS);
        let chunk_len = (DEVICE_CHUNKS * full_len / threads).clamp(1, full_len);
        Self { threads, chunk_len, chunk_bytes: chunk_len * MAX_MEAN_RECORD, max_lead: 0 }
    }
}

/// A source of `count` records that hold nothing.
pub fn repeat(count: u64) -> impl FnMut() -> Result<Option<()>> + Send {
    let mut numbers = 0..count;
    move || Ok(numbers.next().map(drop))
}

/// Runs `job` and commits the outputs. Of several faults, the one in the earliest chunk is reported,
/// and nothing of that chunk or a later one is written.
pub fn run<T: Item>(job: Job<'_, T>, threads: usize, mut outputs: Outputs) -> Result<()> {
    let pace = match job.chunk_len {
        Some(full_len) => Pace::for_a_device(threads, full_len),
        None => Pace::for_a_cpu(threads),
    };
    let feed = Feed { next: job.next, pace, index: 0, ended: false };
    let progress = Progress::new(Unit::Records, job.estimate, outputs.has_terminal());
    let drain =
        Drain { outputs: &mut outputs, progress, waiting: BTreeMap::new(), due: 0, result: Ok(()) };
    let shared = Shared {
        feed: Mutex::new(feed),
        drain: Mutex::new(drain),
        advanced: Condvar::new(),
        new_worker: job.new_worker,
        max_lead: pace.max_lead,
    };
    thread::scope(|scope| shared.work(scope, pace.threads - 1));
    let Drain { result, progress, .. } =
        shared.drain.into_inner().unwrap_or_else(PoisonError::into_inner);
    result?;
    let committed = outputs.commit();
    drop(progress);
    committed
}

/// glibc would return each chunk's buffers to the kernel, and take page faults for the next. It keeps
/// twice as much free memory as the largest block that has been freed.
fn keep_freed_memory() {
    drop(std::hint::black_box(Vec::<u8>::with_capacity(2 << 20)));
}

struct Chunk<T> {
    index: u64,
    records: Vec<T>,
    /// Whether another chunk may follow.
    is_full: bool,
    /// An error if the record after these could not be read.
    sequel: Result<()>,
}

struct Feed<'a, T> {
    next: &'a mut (dyn FnMut() -> Result<Option<T>> + Send),
    pace: Pace,
    index: u64,
    ended: bool,
}

impl<T: Item> Feed<'_, T> {
    fn take(&mut self) -> Option<Chunk<T>> {
        if self.ended {
            return None;
        }
        if self.index == 1 {
            keep_freed_memory();
        }
        let records = Vec::with_capacity(self.pace.chunk_len);
        let mut chunk = Chunk { index: self.index, records, is_full: false, sequel: Ok(()) };
        self.index += 1;
        let (Pace { chunk_len, chunk_bytes, .. }, mut bytes) = (self.pace, 0);
        while chunk.records.len() < chunk_len && bytes < chunk_bytes && !self.ended {
            match (self.next)() {
                Ok(Some(record)) => {
                    bytes += record.stored_len();
                    chunk.records.push(record);
                }
                end => (chunk.sequel, self.ended) = (end.map(drop), true),
            }
        }
        Some(Chunk { is_full: !self.ended, ..chunk })
    }
}

struct Drain<'a> {
    outputs: &'a mut Outputs,
    progress: Progress,
    /// Chunks that were finished before their turn, by index, each with its number of records.
    waiting: BTreeMap<u64, (usize, Result<Rendered>)>,
    due: u64,
    result: Result<()>,
}

impl Drain<'_> {
    fn write_due_chunks(&mut self) {
        while self.result.is_ok()
            && let Some((count, rendered)) = self.waiting.remove(&self.due)
        {
            self.result = rendered.and_then(|rendered| self.outputs.write(&rendered));
            self.progress.advance(count);
            self.due += 1;
        }
    }
}

struct Shared<'a, 'b, T> {
    feed: Mutex<Feed<'a, T>>,
    drain: Mutex<Drain<'b>>,
    advanced: Condvar,
    new_worker: &'a (dyn Fn() -> Worker<'a, T> + Sync),
    max_lead: u64,
}

impl<T: Item> Shared<'_, '_, T> {
    /// Each thread starts the next, up to `helpers` more, once it has a chunk and another may follow.
    /// So there are never more threads than there is work for.
    fn work<'scope>(&'scope self, scope: &'scope Scope<'scope, '_>, mut helpers: usize) {
        let _guard = StopOnPanic(self);
        let mut worker = None;
        loop {
            let Some(chunk) = lock(&self.feed).take() else { return };
            let Chunk { index, records, is_full, mut sequel } = chunk;
            if is_full && helpers > 0 {
                sequel = self.start_helper(scope, std::mem::take(&mut helpers) - 1);
            }
            let worker = worker.get_or_insert_with(self.new_worker);
            let rendered = worker(&records).and_then(|rendered| sequel.map(|()| rendered));
            let count = records.len();
            drop(records);

            let mut drain = lock(&self.drain);
            drain.waiting.insert(index, (count, rendered));
            drain.write_due_chunks();
            self.advanced.notify_all();
            while drain.result.is_ok() && index >= drain.due + self.max_lead {
                drain = self.advanced.wait(drain).unwrap_or_else(PoisonError::into_inner);
            }
            if drain.result.is_err() {
                return;
            }
        }
    }

    fn start_helper<'scope>(
        &'scope self,
        scope: &'scope Scope<'scope, '_>,
        helpers: usize,
    ) -> Result<()> {
        let work = move || with_wiped_stack(Depth::COMMAND, || self.work(scope, helpers));
        let started = thread::Builder::new().stack_size(STACK_SIZE).spawn_scoped(scope, work);
        started.map(drop).map_err(|error| {
            Problem::new(format!("cannot start a thread: {error}"))
                .remedy("ask for fewer with --threads")
        })
    }
}

/// Without it, the other threads would wait for ever for the chunk of one that panicked.
struct StopOnPanic<'s, 'a, 'b, T>(&'s Shared<'a, 'b, T>);

impl<T> Drop for StopOnPanic<'_, '_, '_, T> {
    fn drop(&mut self) {
        if thread::panicking() {
            lock(&self.0.drain).result = Err(Problem::new("a thread panicked"));
            self.0.advanced.notify_all();
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
