//! Items in byte buffers, where each has a fixed length.

use std::ops::Range;

use super::{Inputs, Outputs, Sink, Source};
use crate::GpuError;
use crate::records::Status;
use crate::threads::Threads;

/// Items that any thread can write, given their number in the call.
pub struct Numbered<'a> {
    pub left: Range<usize>,
    pub write: &'a (dyn Fn(usize, &mut [u8]) -> Status + Sync),
}

impl Numbered<'_> {
    /// Items that are nothing but random bytes.
    pub fn drawn(count: usize) -> Self {
        Self { left: 0..count, write: &|_, _| Ok(()) }
    }
}

impl Source for Numbered<'_> {
    fn least_left(&self) -> usize {
        self.left.len()
    }

    fn most_left(&mut self) -> usize {
        self.left.len()
    }

    fn stage(&mut self, inputs: &mut Inputs<'_>) {
        let (first, count) = (self.left.start, self.left.len().min(inputs.capacity()));
        inputs.fill(count, &|i, record| (self.write)(first + i, record));
        self.left.start += count;
    }
}

/// A buffer that gets the same part of every output record.
pub struct Column<'a> {
    pub buffer: &'a mut [u8],
    pub part: Range<usize>,
}

impl Column<'_> {
    pub fn reborrow(&mut self) -> Column<'_> {
        Column { buffer: self.buffer, part: self.part.clone() }
    }
}

/// The caller's buffers, from the next item on. A refused item gets zeroes.
pub struct Buffers<'a> {
    pub columns: Vec<Column<'a>>,
    /// `None` where no item can be refused.
    pub statuses: Option<&'a mut [Status]>,
}

impl<'a> Buffers<'a> {
    /// Takes the room for the next `count` items.
    fn split_off(&mut self, count: usize) -> Self {
        const CHECKED: &str = "the lengths were checked first";
        let split = |Column { buffer, part }: &mut Column<'a>| Column {
            buffer: buffer.split_off_mut(..count * part.len()).expect(CHECKED),
            part: part.clone(),
        };
        Self {
            columns: self.columns.iter_mut().map(split).collect(),
            statuses: self.statuses.as_mut().map(|all| all.split_off_mut(..count).expect(CHECKED)),
        }
    }

    fn set(&mut self, i: usize, (record, status): (&[u8], Status)) {
        for Column { buffer, part } in &mut self.columns {
            let target = &mut buffer[i * part.len()..][..part.len()];
            match status {
                Ok(()) => target.copy_from_slice(&record[part.clone()]),
                Err(_) => target.fill(0),
            }
        }
        if let Some(statuses) = &mut self.statuses {
            statuses[i] = status;
        }
    }
}

impl Sink for Buffers<'_> {
    fn collect(&mut self, outputs: &Outputs<'_>, threads: Threads) -> Result<(), GpuError> {
        let share = threads.share_of(outputs.len());
        let shares = (0..outputs.len()).step_by(share).map(|first| {
            let count = share.min(outputs.len() - first);
            (first, count, self.split_off(count))
        });
        threads.run(shares, |(first, count, mut buffers)| {
            (0..count).for_each(|i| buffers.set(i, outputs.get(first + i)));
        });
        Ok(())
    }
}
