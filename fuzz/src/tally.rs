//! Counts the outcomes that a target reaches, since one that only ever rejects proves little.

use std::sync::atomic::{AtomicU64, Ordering};

pub struct Tally<const N: usize> {
    outcomes: [&'static str; N],
    counts: [AtomicU64; N],
}

impl<const N: usize> Tally<N> {
    pub const fn new(outcomes: [&'static str; N]) -> Self {
        Self { outcomes, counts: [const { AtomicU64::new(0) }; N] }
    }

    /// Names every outcome, so that `fuzz/run` can tell which were never reached.
    pub fn announce(&self) {
        self.outcomes.iter().for_each(|outcome| eprintln!("outcome: {outcome}: 0"));
    }

    /// libFuzzer has no hook for the end of a run, so a count is printed whenever it has doubled.
    pub fn count(&self, outcome: &str) {
        let index =
            self.outcomes.iter().position(|&name| name == outcome).expect("a known outcome");
        let count = self.counts[index].fetch_add(1, Ordering::Relaxed) + 1;
        if count.is_power_of_two() {
            eprintln!("outcome: {outcome}: {count}");
        }
    }
}
