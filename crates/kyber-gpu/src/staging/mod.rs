//! Copies items into a chunk's input records, and results out of its output records.
//!
//! A call has a [`Source`] and a [`Sink`]: those of `typed.rs` for iterators and vectors, or those of `flat.rs`
//! for byte buffers. Either way each byte is copied once, straight to or from the memory that the device transfers.

pub mod flat;
mod randomness;
pub mod typed;

use std::collections::BTreeMap;
use std::sync::{Mutex, PoisonError};

pub use self::randomness::Randomness;
use crate::records::{Job, Status};
use crate::threads::Threads;
use crate::{Error, GpuError};

/// Where a call's items come from.
pub trait Source {
    /// At least so many items are left.
    fn least_left(&self) -> usize;

    /// No more than so many items are left. It is zero only if there is none.
    fn most_left(&mut self) -> usize;

    /// Writes the next items, until `inputs` is full or they have run out.
    fn stage(&mut self, inputs: &mut Inputs<'_>);
}

/// Where a call's results go.
pub trait Sink {
    /// Takes the results of the next items.
    fn collect(&mut self, outputs: &Outputs<'_>, threads: Threads) -> Result<(), GpuError>;
}

/// What the host knows of a chunk's items.
#[derive(Default)]
pub struct Intake {
    pub count: usize,
    /// Those that it has refused, by index. Each keeps its place, and what the kernel makes of that is ignored.
    refusals: BTreeMap<usize, Error>,
}

impl Intake {
    fn status(&self, i: usize) -> Status {
        self.refusals.get(&i).map_or(Ok(()), |&error| Err(error))
    }
}

/// The input records of a chunk, as they are being written.
pub struct Inputs<'a> {
    pub records: &'a mut [u8],
    pub record_len: usize,
    /// The bytes at the start of each record that a source leaves for [`Randomness`] to fill.
    pub drawn_len: usize,
    pub intake: Intake,
    pub threads: Threads,
}

impl Inputs<'_> {
    /// How many items it holds when it is full.
    fn capacity(&self) -> usize {
        self.records.len() / self.record_len
    }

    /// Adds one item, on this thread.
    fn push(&mut self, write: impl FnOnce(&mut [u8]) -> Status) {
        let record = &mut self.records[self.intake.count * self.record_len..][..self.record_len];
        if let Err(error) = write(&mut record[self.drawn_len..]) {
            self.intake.refusals.insert(self.intake.count, error);
        }
        self.intake.count += 1;
    }

    /// Writes all `count` items of the chunk, on several threads. `write` gets each one's index.
    fn fill(&mut self, count: usize, write: &(dyn Fn(usize, &mut [u8]) -> Status + Sync)) {
        let Self { record_len, drawn_len, threads, .. } = *self;
        self.intake.count = count;
        if drawn_len == record_len {
            return;
        }
        let refusals = Mutex::new(&mut self.intake.refusals);
        let share = threads.share_of(count);
        let shares = self.records[..count * record_len].chunks_mut(share * record_len);
        threads.run((0..).step_by(share).zip(shares), |(first, records)| {
            for (i, record) in (first..).zip(records.chunks_mut(record_len)) {
                if let Err(error) = write(i, &mut record[drawn_len..]) {
                    refusals.lock().unwrap_or_else(PoisonError::into_inner).insert(i, error);
                }
            }
        });
    }
}

/// The output records of a chunk.
pub struct Outputs<'a> {
    pub job: Job<'a>,
    pub records: &'a [u8],
    pub record_len: usize,
    pub intake: Intake,
}

impl Outputs<'_> {
    fn len(&self) -> usize {
        self.intake.count
    }

    /// The record of item `i`, and whether the item passed the checks of the host and of the device.
    fn get(&self, i: usize) -> (&[u8], Status) {
        let record = &self.records[i * self.record_len..][..self.record_len];
        (record, self.intake.status(i).and_then(|()| self.job.status_in(record)))
    }
}
