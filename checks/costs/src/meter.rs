//! Brackets a job for both kinds of emulator: Bochs has a clock, and QEMU a trace.

use std::hint::black_box;
use std::num::NonZeroU32;
use std::time::{Duration, Instant};

/// Real time is noisy, so the best of this many rounds counts.
const TIMED_ROUNDS: usize = 15;

/// Prints a line of `job nanoseconds items` for each job.
pub struct Meter {
    /// How often a job is called in a round.
    pub calls: NonZeroU32,
}

impl Meter {
    /// Prints the cost of `job`, whose name has no space.
    pub fn measure(&self, name: &str, mut job: impl FnMut()) {
        self.measure_each(name, 1, &mut job);
    }

    /// Prints the cost of one of the `items` that `job` processes.
    pub fn measure_each(&self, name: &str, items: u32, job: &mut dyn FnMut()) {
        let calls = self.calls.get();
        let rounds = if calls == 1 { 1 } else { TIMED_ROUNDS };
        let best = (0..rounds).map(|_| time(calls, job)).min().unwrap_or_default();
        println!("{name} {} {items}", (best / calls).as_nanos());
    }
}

/// Every job goes through this one copy, so all have the overhead of the empty job.
#[inline(never)]
fn time(calls: u32, job: &mut dyn FnMut()) -> Duration {
    let start = Instant::now();
    mark();
    for _ in 0..calls {
        black_box(&mut *job)();
    }
    mark();
    start.elapsed()
}

// SAFETY: no other symbol has this name, which the scripts look for in QEMU's trace.
#[unsafe(export_name = "kyber_costs_mark")]
#[inline(never)]
extern "C" fn mark() {
    black_box(());
}
