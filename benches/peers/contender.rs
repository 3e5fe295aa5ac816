//! One crate's way of doing one job. The code that is checked is the code that is timed.

use std::hint::black_box;
use std::time::{Duration, Instant};

use crate::workload::{Case, Workload};

type Round = dyn FnMut(&[Case], &mut Output) -> Duration;

pub struct Contender {
    pub name: &'static str,
    /// Why the contender is shown, but not counted as the fastest peer.
    pub unranked: Option<&'static str>,
    round: Box<Round>,
}

impl Contender {
    /// Times `run` on a whole group of cases, after `set_up`, which is not timed.
    pub fn of_group<S>(
        name: &'static str,
        set_up: impl Fn(&[Case]) -> S + 'static,
        mut run: impl FnMut(&S, &[Case], &mut Output) + 'static,
    ) -> Self {
        let round = move |cases: &[Case], output: &mut Output| {
            let state = set_up(cases);
            let start = Instant::now();
            run(black_box(&state), black_box(cases), output);
            start.elapsed()
        };
        Self { name, unranked: None, round: Box::new(round) }
    }

    /// Times `operation` on the bytes of each case.
    pub fn from_bytes(
        name: &'static str,
        operation: impl Fn(&Case, &mut Output) + 'static,
    ) -> Self {
        Self::with_one_key(name, |_| (), move |(), case, output| operation(case, output))
    }

    /// Times `operation` on each case, with that case's key parsed beforehand.
    pub fn with_each_key<K>(
        name: &'static str,
        parse: impl Fn(&Case) -> K + 'static,
        operation: impl Fn(&K, &Case, &mut Output) + 'static,
    ) -> Self {
        let set_up = move |cases: &[Case]| cases.iter().map(&parse).collect::<Vec<K>>();
        Self::of_group(name, set_up, move |keys, cases, output| {
            keys.iter().zip(cases).for_each(|(key, case)| operation(key, case, output));
        })
    }

    /// Times `operation` on each case, with the key that they share prepared beforehand.
    pub fn with_one_key<K>(
        name: &'static str,
        prepare: impl Fn(&Case) -> K + 'static,
        operation: impl Fn(&K, &Case, &mut Output) + 'static,
    ) -> Self {
        let set_up = move |cases: &[Case]| prepare(&cases[0]);
        Self::of_group(name, set_up, move |key, cases, output| {
            cases.iter().for_each(|case| operation(key, case, output));
        })
    }

    /// Keeps the contender out of the ranking, for `reason`, if `condition` holds.
    pub fn unranked_if(self, condition: bool, reason: &'static str) -> Self {
        Self { unranked: self.unranked.or(condition.then_some(reason)), ..self }
    }

    /// Panics unless every byte of every output is the expected one.
    pub fn check(&mut self, workload: &Workload) {
        for cases in &workload.groups {
            let mut output = Output(Some(Vec::new()));
            (self.round)(cases, &mut output);
            let expected = cases.iter().flat_map(|case| case.expected(workload.job)).collect();
            assert!(output.0 == Some(expected), "{} is wrong in {:?}", self.name, workload.job);
        }
    }

    pub fn time(&mut self, cases: &[Case]) -> Duration {
        (self.round)(cases, &mut Output(None))
    }
}

/// Keeps results during the check, and otherwise only stops them from being optimised away.
pub struct Output(Option<Vec<u8>>);

impl Output {
    #[inline]
    pub fn emit(&mut self, bytes: &[u8]) {
        black_box(bytes);
        if let Some(kept) = &mut self.0 {
            kept.extend_from_slice(bytes);
        }
    }

    /// Emits a private key, whose encoding is checked but not timed.
    #[inline]
    pub fn emit_key<K>(&mut self, key: &K, encode: impl FnOnce(&K) -> Vec<u8>) {
        black_box(key);
        if let Some(kept) = &mut self.0 {
            kept.extend(encode(key));
        }
    }
}
