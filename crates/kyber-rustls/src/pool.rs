//! Ephemeral keys, made in batches ahead of the handshakes.

use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, Weak};
use std::thread::{self, JoinHandle, Thread};
use std::{fmt, io, mem};

use kyber_batch::backend::{Depth, with_wiped_stack};
use kyber_batch::{Backend, Batch, DecapsulationKey, Error, ParameterSet};

use crate::process::Process;

/// A multiple of every backend's lanes. More are no faster, and reach the handshakes later.
const KEYS_PER_CALL: usize = 32;

/// A bounded stock of ephemeral keys for a TLS client, which [`Groups`](crate::Groups) draws on.
///
/// Each key goes to one handshake, oldest first. A handshake that finds the pool empty or locked
/// generates its own key, and so never waits. Dropping the pool stops its thread and wipes its keys, and
/// the groups go on without it.
///
/// In a forked child the pool is empty and stays so: make one in each process.
#[must_use = "the groups use a pool only until it is dropped"]
pub struct KeyPool<P: ParameterSet> {
    store: Arc<Store<P>>,
    filler: Option<JoinHandle<()>>,
}

/// What a pool holds, and how it has served. The counts wrap around.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct PoolStats {
    /// The keys in the pool now.
    pub ready: usize,
    /// The key shares that got a key from the pool.
    pub hits: usize,
    /// The key shares that had to generate their own.
    pub misses: usize,
}

impl<P: ParameterSet> KeyPool<P> {
    /// An empty pool for at most `capacity` keys, on the fastest backend of this CPU.
    pub fn new(capacity: usize) -> Self {
        Self::with_backend(capacity, kyber_batch::kem::<P>().backend())
    }

    /// An empty pool for at most `capacity` keys, which it generates on `backend`.
    pub fn with_backend(capacity: usize, backend: Backend) -> Self {
        let store = Store {
            owner: Process::current(),
            capacity,
            keys: Mutex::default(),
            batch: Mutex::new(Batch::with_backend(backend)),
            filler: OnceLock::new(),
            is_closed: AtomicBool::new(false),
            hits: AtomicUsize::new(0),
            misses: AtomicUsize::new(0),
        };
        Self { store: Arc::new(store), filler: None }
    }

    /// Starts a thread that fills the pool now, and again whenever half of it is gone.
    ///
    /// # Errors
    ///
    /// Those of starting a thread.
    pub fn fill_in_background(mut self) -> io::Result<Self> {
        if self.filler.is_none() {
            let store = Arc::clone(&self.store);
            let builder = thread::Builder::new().name("kyber-key-pool".into());
            self.filler = Some(builder.spawn(move || store.keep_filled())?);
        }
        Ok(self)
    }

    /// Makes as many keys as the pool now has room for, on this thread. Handshakes go on meanwhile.
    ///
    /// # Errors
    ///
    /// [`Error::Randomness`].
    pub fn fill(&self) -> Result<(), Error> {
        self.store.fill()
    }

    /// The counts, for choosing a capacity.
    pub fn stats(&self) -> PoolStats {
        let store = &self.store;
        PoolStats {
            ready: if store.disown_if_forked() { 0 } else { lock(&store.keys).len() },
            hits: store.hits.load(Relaxed),
            misses: store.misses.load(Relaxed),
        }
    }

    pub(crate) fn store(&self) -> Weak<Store<P>> {
        Arc::downgrade(&self.store)
    }
}

impl<P: ParameterSet> Drop for KeyPool<P> {
    fn drop(&mut self) {
        let filler = self.filler.take();
        if self.store.disown_if_forked() {
            // The thread exists only in the parent, so it can be neither joined nor detached.
            mem::forget(filler);
            return;
        }
        self.store.is_closed.store(true, Relaxed);
        if let Some(filler) = filler {
            filler.thread().unpark();
            let _ = filler.join();
        }
        // A handshake may keep the store alive for a moment longer.
        lock(&self.store.keys).clear();
    }
}

impl<P: ParameterSet> fmt::Debug for KeyPool<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "KeyPool<{}>({}, {:?})", P::ALGORITHM, self.store.capacity, self.stats())
    }
}

/// What a pool shares with its thread and its groups.
pub struct Store<P: ParameterSet> {
    owner: Process,
    capacity: usize,
    /// Boxed, so that only pointers move and each key is wiped where it lies.
    keys: Mutex<VecDeque<Box<DecapsulationKey<P>>>>,
    /// Only its holder adds keys, so the room that it has counted cannot shrink.
    batch: Mutex<Batch<P>>,
    filler: OnceLock<Thread>,
    is_closed: AtomicBool,
    hits: AtomicUsize,
    misses: AtomicUsize,
}

impl<P: ParameterSet> Store<P> {
    /// The oldest key, if it can be had at once.
    pub fn take(&self) -> Option<Box<DecapsulationKey<P>>> {
        let key = if self.disown_if_forked() { None } else { self.pop() };
        if key.is_some() { &self.hits } else { &self.misses }.fetch_add(1, Relaxed);
        key
    }

    fn pop(&self) -> Option<Box<DecapsulationKey<P>>> {
        let mut keys = self.keys.try_lock().ok()?;
        let (key, is_low) = (keys.pop_front(), self.is_low(keys.len()));
        drop(keys);
        if is_low && let Some(filler) = self.filler.get() {
            filler.unpark();
        }
        key
    }

    fn fill(&self) -> Result<(), Error> {
        if self.disown_if_forked() {
            return Ok(());
        }
        let mut batch = lock(&self.batch);
        let mut room = self.capacity - lock(&self.keys).len();
        while room > 0 && !self.is_closed.load(Relaxed) {
            let made = batch.generate(room.min(KEYS_PER_CALL))?;
            // Cloned, since keys that were moved out of the vector would not be wiped there.
            let depth = Depth::moving::<DecapsulationKey<P>>();
            let in_box = |key| {
                with_wiped_stack(
                    depth,
                    #[inline(always)]
                    || Box::new(Clone::clone(key)),
                )
            };
            let boxed: Vec<_> = made.iter().map(in_box).collect();
            lock(&self.keys).extend(boxed);
            room -= made.len();
        }
        Ok(())
    }

    fn keep_filled(&self) {
        self.filler.get_or_init(thread::current);
        // After a failure the handshakes generate their own keys, and so report it themselves.
        let _ = self.fill();
        while !self.is_closed.load(Relaxed) {
            // Handshakes also ring during a filling. Topping up a few keys for that would waste lanes.
            if self.is_low(lock(&self.keys).len()) {
                let _ = self.fill();
            }
            thread::park();
        }
    }

    fn is_low(&self, ready: usize) -> bool {
        ready <= self.capacity / 2
    }

    /// Whether this is a forked child, which then wipes its copies of the parent's keys. It must never
    /// wait for a lock, whose holder may not have been forked with it.
    fn disown_if_forked(&self) -> bool {
        let is_forked = !self.owner.is_current();
        if is_forked && let Ok(mut keys) = self.keys.try_lock() {
            keys.clear();
        }
        is_forked
    }
}

/// A panic leaves the queue and the batch valid.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
