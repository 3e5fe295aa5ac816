//! Shares the host's copying between threads, since one core moves fewer bytes than a card's bus does.

use std::num::NonZero;
use std::sync::{Mutex, PoisonError};
use std::thread;

use kyber_simd::backend::{Depth, with_wiped_stack};

/// Further threads would mostly wait for memory.
const MAX_BY_DEFAULT: usize = 8;
/// A thread that copied fewer items, or wiped fewer bytes, would not repay its start.
const MIN_ITEMS: usize = 512;
const MIN_BYTES: usize = 1 << 20;
/// Work is cut finer than one share a thread, so that a thread which is held up leaves its part to the others.
const SHARES_PER_THREAD: usize = 32;

/// The most threads that work at once, the caller's included.
#[derive(Clone, Copy)]
pub struct Threads(usize);

type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

impl Threads {
    pub const ONE: Self = Self(1);

    pub fn new(count: NonZero<usize>) -> Self {
        Self(count.get())
    }

    pub fn one_to_a_core() -> Self {
        Self(thread::available_parallelism().map_or(1, NonZero::get).min(MAX_BY_DEFAULT))
    }

    /// How many of `count` items a thread should take at a time. It is never zero.
    pub fn share_of(self, count: usize) -> usize {
        count
            .div_ceil((count / MIN_ITEMS).clamp(1, SHARES_PER_THREAD.saturating_mul(self.0)))
            .max(1)
    }

    /// Calls `work` on each share, and returns when all are done.
    pub fn run<T: Send>(self, shares: impl Iterator<Item = T>, work: impl Fn(T) + Sync) {
        let work = &work;
        self.run_tasks(shares.map(|share| Box::new(move || work(share)) as Task<'_>).collect());
    }

    fn run_tasks(self, tasks: Vec<Task<'_>>) {
        let helpers = tasks.len().min(self.0).saturating_sub(1);
        let tasks = Mutex::new(tasks.into_iter());
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let work = || std::iter::from_fn(next).for_each(|task| task());
        thread::scope(|scope| {
            for _ in 0..helpers {
                // If a thread cannot be started, the others do its share.
                let helper = || with_wiped_stack(Depth::GPU_CALL, work);
                let _ = thread::Builder::new().spawn_scoped(scope, helper);
            }
            work();
        });
    }

    /// Zeroes the buffers in a way that the compiler does not remove.
    pub fn wipe(self, buffers: Vec<&mut [u8]>) {
        let total: usize = buffers.iter().map(|buffer| buffer.len()).sum();
        let threads = Self((total / MIN_BYTES).clamp(1, self.0));
        // Shares are as long as they can be, because `memset` is several times faster on more than the cache holds.
        let shares = buffers
            .into_iter()
            .flat_map(|buffer| buffer.chunks_mut(buffer.len().div_ceil(threads.0).max(MIN_BYTES)));
        threads.run(shares, |share| {
            share.fill(0);
            zeroize::optimization_barrier(share);
        });
    }
}
