//! Cuts any number of items into groups of one per lane, and keeps their results in order.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use kyber_simd::backend::wide::Upcoming;
use kyber_simd::backend::{in_wiped_frame, wipe_stack};
use kyber_simd::{Algorithm, Backend, Kem, ParameterSet};

use crate::job::Job;
use crate::pipeline::{self, Pipeline};
use crate::randomness::Source;
use crate::slot::Slot;

/// The stack that a group uses when optimised, with vectors of 64 bytes.
const GROUP_STACK_KIB: usize = 24;

/// All the memory of a batch.
pub struct Scratch {
    slots: Box<[Slot]>,
    /// `None` if the backend has no wide kernels. Then there is one slot, and every item runs alone.
    pipeline: Option<Box<dyn Pipeline>>,
}

impl Scratch {
    pub fn new(algorithm: Algorithm, backend: Backend) -> Self {
        let pipeline = pipeline::new(algorithm, backend);
        let lanes = pipeline.as_ref().map_or(1, |pipeline| pipeline.lanes());
        Self { slots: vec![Slot::EMPTY; lanes].into(), pipeline }
    }

    pub fn lanes(&self) -> usize {
        self.slots.len()
    }

    /// Runs `job` on each item that `stage` accepts into a slot, and gives `wrap` every item's outcome.
    pub fn run<P: ParameterSet, J: Job<P>, S: Source, I, E, O: Clone>(
        &mut self,
        kem: Kem<P>,
        job: J,
        source: &mut S,
        items: impl IntoIterator<Item = I>,
        stage: impl FnMut(&mut Slot, I) -> Result<(), E>,
        wrap: impl Fn(Result<J::Output, E>) -> O,
    ) -> Result<Vec<O>, S::Error> {
        let has_s_hat = job.work().has_distinct_private_keys();
        let mut call = Call { scratch: self, has_s_hat, used_slots: 0, ran_wide: false };
        // Items and results are moved a few times on their way.
        let moved = 6 * size_of::<I>() + 2 * size_of::<O>() + 512;
        in_wiped_frame(moved, || call.run(kem, job, source, items.into_iter(), stage, wrap))
    }
}

/// Wipes what one call has used, however it ends.
struct Call<'a> {
    scratch: &'a mut Scratch,
    has_s_hat: bool,
    used_slots: usize,
    ran_wide: bool,
}

impl Call<'_> {
    fn run<P: ParameterSet, J: Job<P>, S: Source, I, E, O: Clone>(
        &mut self,
        kem: Kem<P>,
        job: J,
        source: &mut S,
        items: impl Iterator<Item = I>,
        mut stage: impl FnMut(&mut Slot, I) -> Result<(), E>,
        wrap: impl Fn(Result<J::Output, E>) -> O,
    ) -> Result<Vec<O>, S::Error> {
        let Scratch { slots, pipeline } = &mut *self.scratch;
        let mut results = Vec::with_capacity(items.size_hint().0);
        let mut items = items.enumerate();
        // A refused item takes no lane. Its error waits here until the results before it are in.
        let mut refusals = Vec::new();
        loop {
            let mut len = 0;
            while len < slots.len()
                && let Some((position, item)) = items.next()
            {
                self.used_slots = self.used_slots.max(len + 1);
                match stage(&mut slots[len], item) {
                    Ok(()) => len += 1,
                    Err(error) => refusals.push((position, error)),
                }
            }
            reserve(&mut results, len + refusals.len());
            let is_last = len < slots.len();
            source.draw(&mut slots[..len], J::DRAW)?;

            let work = job.work();
            let pipeline = pipeline.as_mut().filter(|pipeline| len >= pipeline.break_even(&work));
            let is_wide = pipeline.is_some();
            if let Some(pipeline) = pipeline {
                // The idle lanes of a short group work on what their slots held before, to no effect.
                self.used_slots = slots.len();
                if !core::mem::replace(&mut self.ran_wide, true) {
                    pipeline.share_key(&work);
                }
                pipeline.run(&work, slots, Upcoming::new(&results.spare_capacity_mut()[..len]));
            }

            // Each refusal ends a run of results, and so does the group.
            let mut rest = &slots[..len];
            for refusal in refusals.drain(..).map(Some).chain([None]) {
                let run_len =
                    refusal.as_ref().map_or(rest.len(), |(position, _)| position - results.len());
                let run = rest.split_off(..run_len).expect("a refusal is within its group").iter();
                match is_wide {
                    true => results.extend(run.map(|slot| wrap(Ok(J::collect(slot))))),
                    false => results.extend(run.map(|slot| wrap(Ok(job.run_alone(kem, slot))))),
                }
                if let Some((_, error)) = refusal {
                    // The unused bytes of an error may be copied from the stack, and are never wiped.
                    wipe_stack::<4>();
                    push_refusal(&mut results, error, &wrap);
                }
            }
            if is_last {
                return Ok(results);
            }
        }
    }
}

impl Drop for Call<'_> {
    fn drop(&mut self) {
        let Scratch { slots, pipeline } = &mut *self.scratch;
        slots[..self.used_slots].iter_mut().for_each(|slot| slot.wipe(self.has_s_hat));
        if let Some(pipeline) = pipeline.as_mut().filter(|_| self.ran_wide) {
            pipeline.wipe();
            wipe_stack::<GROUP_STACK_KIB>();
        }
    }
}

#[cold]
#[inline(never)]
fn push_refusal<T, E, O>(results: &mut Vec<O>, error: E, wrap: impl Fn(Result<T, E>) -> O) {
    results.push(wrap(Err(error)));
}

/// Makes room without `Vec`'s reallocation, which would free a copy of every secret unwiped.
fn reserve<T: Clone>(results: &mut Vec<T>, additional: usize) {
    let needed = results.len() + additional;
    if needed > results.capacity() {
        let mut larger = Vec::with_capacity(needed.max(2 * results.len()));
        larger.extend_from_slice(results);
        *results = larger;
    }
}
