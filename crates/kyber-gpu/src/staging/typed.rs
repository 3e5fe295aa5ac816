//! Items from the caller's iterator, and results in a vector.

use std::iter::{Fuse, Peekable};
use std::mem::needs_drop;

use super::{Inputs, Outputs, Sink, Source};
use crate::GpuError;
use crate::driver::results;
use crate::records::Status;
use crate::threads::Threads;

/// The items of an iterator, each of which lends out one or two values.
///
/// Neither the iterator nor its items can go to another thread, but those values can.
pub struct Items<'a, I: Iterator, A: ?Sized, B> {
    items: Peekable<Fuse<I>>,
    lend: fn(&I::Item) -> (&A, &B),
    write: Write<'a, A, B>,
}

type Write<'a, A, B> = &'a (dyn Fn(&A, &B, &mut [u8]) -> Status + Sync);

impl<'a, I: Iterator, A: ?Sized, B> Items<'a, I, A, B> {
    /// Whether an item is no more than a pair of references, so that a chunk of them can be held at no cost.
    /// Holding a value would copy it twice, and holding a lock's guard could keep the next item from being made.
    const ARE_REFERENCES: bool =
        !needs_drop::<I::Item>() && size_of::<I::Item>() <= size_of::<(&u8, &u8)>();

    pub fn new(
        items: impl IntoIterator<IntoIter = I>,
        lend: fn(&I::Item) -> (&A, &B),
        write: Write<'a, A, B>,
    ) -> Self {
        Self { items: items.into_iter().fuse().peekable(), lend, write }
    }
}

impl<I: Iterator, A: ?Sized + Sync, B: Sync> Source for Items<'_, I, A, B> {
    fn least_left(&self) -> usize {
        self.items.size_hint().0
    }

    fn most_left(&mut self) -> usize {
        match self.items.peek() {
            Some(_) => self.items.size_hint().1.unwrap_or(usize::MAX),
            None => 0,
        }
    }

    fn stage(&mut self, inputs: &mut Inputs<'_>) {
        let (items, write) = (self.items.by_ref().take(inputs.capacity()), self.write);
        if Self::ARE_REFERENCES {
            let held: Vec<_> = items.collect();
            let lent: Vec<_> = held.iter().map(self.lend).collect();
            inputs.fill(lent.len(), &|i, record| write(lent[i].0, lent[i].1, record));
        } else {
            for item in items {
                let (a, b) = (self.lend)(&item);
                inputs.push(|record| write(a, b, record));
            }
        }
    }
}

/// Makes a value of each output record and its status.
pub struct Values<T, F> {
    pub values: Vec<T>,
    make: F,
}

impl<T: Clone, F: Fn(&[u8], Status) -> T> Values<T, F> {
    pub fn new(expected: usize, make: F) -> Result<Self, GpuError> {
        let mut values = Vec::new();
        results::reserve(&mut values, expected)?;
        Ok(Self { values, make })
    }
}

impl<T: Clone + Send, F: Fn(&[u8], Status) -> T + Sync> Sink for Values<T, F> {
    fn collect(&mut self, outputs: &Outputs<'_>, threads: Threads) -> Result<(), GpuError> {
        let make = &self.make;
        results::extend(&mut self.values, outputs.len(), threads, |i| {
            let (record, status) = outputs.get(i);
            make(record, status)
        })
    }
}
