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
use crate::progress::Progress;
use crate::read::{Problem, Result};

/// Chunks are multiples of the widest batch, so that only the last has idle lanes.
const LANES: usize = 32;
/// Longer chunks fall out of the second-level cache, and shorter ones take more system calls.
const MAX_CHUNK: usize = 128;
/// With many threads, chunks shrink so that about this many records are being worked on.
const IN_PROGRESS: usize = 1024;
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

/// A source of `count` records that hold nothing.
pub fn repeat(count: u64) -> impl FnMut() -> Result<Option<()>> + Send {
    let mut numbers = 0..count;
    move || Ok(numbers.next().map(drop))
}

/// Runs `job` and commits the outputs. Of several faults, the one in the earliest chunk is reported,
/// and nothing of that chunk or a later one is written.
pub fn run<T: Send>(job: Job<'_, T>, threads: usize, mut outputs: Outputs) -> Result<()> {
    let for_a_cpu = (IN_PROGRESS / threads / LANES * LANES).clamp(LANES, MAX_CHUNK);
    let chunk_len = job.chunk_len.unwrap_or(for_a_cpu);
    let feed = Feed { next: job.next, chunk_len, index: 0, ended: false };
    let progress = Progress::new(job.estimate, outputs.has_terminal());
    let drain =
        Drain { outputs: &mut outputs, progress, waiting: BTreeMap::new(), due: 0, result: Ok(()) };
    let shared = Shared {
        feed: Mutex::new(feed),
        drain: Mutex::new(drain),
        advanced: Condvar::new(),
        new_worker: job.new_worker,
        max_lead: 2 * threads as u64,
    };
    thread::scope(|scope| shared.work(scope, threads - 1));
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
    chunk_len: usize,
    index: u64,
    ended: bool,
}

impl<T> Feed<'_, T> {
    fn take(&mut self) -> Option<Chunk<T>> {
        if self.ended {
            return None;
        }
        if self.index == 1 {
            keep_freed_memory();
        }
        let records = Vec::with_capacity(self.chunk_len);
        let mut chunk = Chunk { index: self.index, records, is_full: false, sequel: Ok(()) };
        self.index += 1;
        while chunk.records.len() < self.chunk_len && !self.ended {
            match (self.next)() {
                Ok(Some(record)) => chunk.records.push(record),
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
    /// How many chunks a thread may run ahead of the one that is due. This bounds the memory.
    max_lead: u64,
}

impl<T: Send> Shared<'_, '_, T> {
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
