//! Cuts any number of items into groups of one per lane, and keeps their results in order.

use alloc::boxed::Box;
use alloc::vec;
use alloc::vec::Vec;

use kyber_simd::backend::wide::Upcoming;
use kyber_simd::backend::{Depth, Draw, Plain, wipe_stack, with_wiped_stack};
use kyber_simd::{Algorithm, Backend, Kem, ParameterSet};

use crate::job::Job;
use crate::pipeline::{self, Pipeline, Work};
use crate::slot::Slot;

/// All the memory of a batch.
pub struct Scratch {
    slots: Box<[Slot]>,
    /// The random bytes of a group, which are drawn at once and then dealt out to the slots.
    drawn: Box<[[u8; 64]]>,
    /// `None` if the backend has no wide kernels. Then there is one slot, and every item runs alone.
    pipeline: Option<Box<dyn Pipeline>>,
}

impl Scratch {
    pub fn new(algorithm: Algorithm, backend: Backend) -> Self {
        let pipeline = pipeline::new(algorithm, backend);
        let lanes = pipeline.as_ref().map_or(1, |pipeline| pipeline.lanes());
        Self { slots: Slot::empty(lanes), drawn: vec![[0; 64]; lanes].into(), pipeline }
    }

    pub fn lanes(&self) -> usize {
        self.slots.len()
    }

    /// Runs `job` on each item that `stage` accepts into a slot, and gives `wrap` every item's outcome.
    /// There is no `draw` for a job that needs no randomness, or brings its own.
    pub fn run<P: ParameterSet, J: Job<P>, I, E, O: Clone, R>(
        &mut self,
        kem: Kem<P>,
        job: J,
        draw: Option<Draw<'_, R>>,
        items: impl IntoIterator<Item = I>,
        stage: impl FnMut(&mut Slot, I) -> Result<(), E>,
        wrap: impl Fn(Result<J::Output, E>) -> O,
    ) -> Result<Vec<O>, R> {
        with_wiped_stack(
            Depth::moving::<(I, O)>(),
            #[inline(always)]
            || {
                let mut call =
                    Call { scratch: self, work: job.work(), used_slots: 0, ran_wide: false };
                call.run(kem, &job, draw, items.into_iter(), stage, wrap)
            },
        )
    }
}

/// One call in progress. It wipes what it has used, however it ends.
struct Call<'a> {
    scratch: &'a mut Scratch,
    work: Work<'a>,
    used_slots: usize,
    ran_wide: bool,
}

impl Call<'_> {
    #[inline(always)]
    fn run<P: ParameterSet, J: Job<P>, I, E, O: Clone, R>(
        &mut self,
        kem: Kem<P>,
        job: &J,
        mut draw: Option<Draw<'_, R>>,
        items: impl Iterator<Item = I>,
        mut stage: impl FnMut(&mut Slot, I) -> Result<(), E>,
        wrap: impl Fn(Result<J::Output, E>) -> O,
    ) -> Result<Vec<O>, R> {
        let lanes = self.scratch.lanes();
        let mut results = Vec::with_capacity(items.size_hint().0);
        let mut items = items.enumerate();
        // A refused item takes no lane. Its error waits here until the results before it are in.
        let mut refusals = Vec::new();
        loop {
            let mut len = 0;
            while len < lanes
                && let Some((position, item)) = items.next()
            {
                self.used_slots = self.used_slots.max(len + 1);
                match stage(&mut self.scratch.slots[len], item) {
                    Ok(()) => len += 1,
                    Err(error) => refusals.push((position, error)),
                }
            }
            reserve(&mut results, len + refusals.len());
            if let Some(draw) = draw.as_mut().filter(|_| len > 0) {
                draw(&mut self.scratch.drawn.as_flattened_mut()[..len * J::DRAW], J::DRAW)?;
                self.deal(len, J::DRAW);
            }
            let is_wide = self.run_wide(len, Upcoming::new(&results.spare_capacity_mut()[..len]));

            // Each refusal ends a run of results, and so does the group.
            let mut rest = &self.scratch.slots[..len];
            for refusal in refusals.drain(..).map(Some).chain([None]) {
                let run_len =
                    refusal.as_ref().map_or(rest.len(), |(position, _)| position - results.len());
                let run = rest.split_off(..run_len).expect("a refusal is within its group").iter();
                match is_wide {
                    true => results.extend(run.map(|slot| wrap(Ok(J::collect(slot))))),
                    false => results.extend(run.map(|slot| wrap(Ok(job.run_alone(kem, slot))))),
                }
                if let Some((_, error)) = refusal {
                    // An error is smaller than a result. The rest of its place may be copied from the
                    // stack, and is never wiped, so the stack must hold no secret now.
                    wipe_stack(Depth::moving::<O>());
                    push_refusal(&mut results, error, &wrap);
                }
            }
            if len < lanes {
                return Ok(results);
            }
        }
    }

    /// Gives `each` of the drawn bytes to each of the first `len` slots.
    fn deal(&mut self, len: usize, each: usize) {
        let Scratch { slots, drawn, .. } = self.scratch;
        for (i, slot) in slots[..len].iter_mut().enumerate() {
            slot.seed.as_flattened_mut()[..each]
                .copy_from_slice(&drawn.as_flattened()[i * each..][..each]);
        }
    }

    /// Runs the first `len` slots as a group, and says so, unless they are faster one by one.
    fn run_wide(&mut self, len: usize, results: Upcoming) -> bool {
        let (Scratch { slots, pipeline, .. }, work) = (&mut *self.scratch, &self.work);
        let Some(pipeline) = pipeline.as_mut().filter(|pipeline| len >= pipeline.break_even(work))
        else {
            return false;
        };
        // The idle lanes of a short group work on what their slots held before, to no effect.
        self.used_slots = slots.len();
        if !core::mem::replace(&mut self.ran_wide, true) {
            pipeline.share_key(work);
        }
        pipeline.run(work, slots, results);
        true
    }

    fn wipe_scratch(&mut self) {
        let Scratch { slots, drawn, pipeline } = &mut *self.scratch;
        let has_s_hat = self.work.has_distinct_private_keys();
        slots[..self.used_slots].iter_mut().for_each(|slot| slot.wipe(has_s_hat));
        drawn[..self.used_slots].iter_mut().for_each(Plain::wipe);
        if let Some(pipeline) = pipeline.as_mut().filter(|_| self.ran_wide) {
            pipeline.wipe(&self.work);
        }
    }
}

impl Drop for Call<'_> {
    /// This is inlined, so that it wipes the stack from the frame that called the pipeline.
    #[inline(always)]
    fn drop(&mut self) {
        self.wipe_scratch();
        if self.ran_wide {
            wipe_stack(Depth::GROUP);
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
