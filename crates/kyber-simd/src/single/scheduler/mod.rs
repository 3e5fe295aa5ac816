//! A [`Hasher`] that leaves no Keccak lane idle.
//!
//! An operation has three kinds of hashing: one long serial hash, the matrix entries, and short
//! hashes whose results the scheme is waiting for. Each [`Scheduler::step`] gives every free lane a
//! job and permutes once. The long hash goes first, since nothing can shorten it. For ML-KEM-768 on
//! four lanes that makes, in encapsulation,
//!
//! ```text
//! H(ek)    H(ek) … H(ek)  G  y₀  e₁
//! Â₀₀ Â₀₀ Â₀₀  Â₁₀ …  Â₂₀     y₁  e₁
//! Â₀₁ Â₀₁ Â₀₁  Â₁₁ …  Â₂₁     y₂  e₂
//! Â₀₂ Â₀₂ Â₀₂  Â₁₂ …  Â₂₂     e₁
//! ```
//!
//! which is eleven four-way permutations and a scalar one. An entry that needs a fourth block just
//! keeps its lane. Only lengths and the public matrix affect the schedule.
//!
//! Eight lanes cost more than four and cannot shorten the long hash, so a CPU that has both uses
//! the eight only when the other work would outlast it.

mod long_hash;
mod matrix;
mod short_hashes;

use kyber_core::backend::{HashFunction, Hasher, MAX_RANK, MatrixOrder, Noise, NttPoly, Wiped};

use self::long_hash::LongHash;
use self::matrix::Matrix;
use self::short_hashes::{Digest, Prf, ShortHashes};
use super::Cpu;
use crate::keccak::{Block, Padding, State};
use crate::lanes::kernel;

pub struct Scheduler<'a, C, const WAYS: usize> {
    cpu: C,
    states: Wiped<[State; WAYS]>,
    jobs: [Job; WAYS],
    matrix: Matrix<'a>,
    /// Has a state of its own, so that it needs no lane while it waits for input.
    long_hash: LongHash,
}

/// What the state of a lane is for.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Job {
    None,
    /// A matrix entry, and the coefficients that it has so far.
    Entry {
        index: usize,
        count: usize,
    },
    /// A short hash, and the bytes that it has given so far.
    Short {
        index: usize,
        written: usize,
    },
}

impl<'a, C: Cpu<WAYS>, const WAYS: usize> Scheduler<'a, C, WAYS> {
    /// `entries` has room for the matrix of rank `k`, if one will be announced.
    #[inline(always)]
    pub fn new(cpu: C, k: usize, entries: &'a mut [NttPoly]) -> Self {
        Self {
            cpu,
            states: Wiped::ZERO,
            jobs: [Job::None; WAYS],
            matrix: Matrix::new(k, entries),
            long_hash: LongHash::idle(),
        }
    }

    /// Advances every lane by one permutation. There must be work to do.
    ///
    /// The first `rows_ahead` rows of the matrix start before the short hashes, and the rest after.
    #[inline(always)]
    fn step(&mut self, shorts: &mut impl ShortHashes, rows_ahead: usize) {
        let mut long_hash_lane = None;
        let (mut busy_lanes, mut busy_lane) = (0, 0);
        let mut to_start = WAYS;
        if C::FEW < WAYS && self.few_lanes_keep_up(shorts) {
            to_start =
                C::FEW.saturating_sub(self.jobs.iter().filter(|&&job| job != Job::None).count());
        }
        for (lane, (job, state)) in self.jobs.iter_mut().zip(&mut *self.states).enumerate() {
            if *job == Job::None {
                if long_hash_lane.is_none() && self.long_hash.absorb_block() {
                    long_hash_lane = Some(lane);
                } else if C::FEW < WAYS && to_start == 0 {
                    continue;
                } else if self.matrix.has_started_rows(rows_ahead)
                    && let Some(index) = shorts.start_next(state)
                {
                    *job = Job::Short { index, written: 0 };
                } else if let Some(index) = self.matrix.start_next(state) {
                    *job = Job::Entry { index, count: 0 };
                } else {
                    continue;
                }
                to_start = to_start.saturating_sub(1);
            }
            (busy_lanes, busy_lane) = (busy_lanes + 1, lane);
        }

        let mut states = self.states.each_mut();
        if let Some(lane) = long_hash_lane {
            states[lane] = self.long_hash.state();
        }
        match busy_lanes {
            0 => panic!("a result was asked for before its input was given"),
            1 => self.cpu.permute_one(states[busy_lane], &[]),
            _ if C::FEW < WAYS && busy_lanes <= C::FEW => {
                let is_busy =
                    |&lane: &usize| self.jobs[lane] != Job::None || long_hash_lane == Some(lane);
                for (front, lane) in (0..=busy_lane).filter(is_busy).enumerate() {
                    states.swap(front, lane);
                }
                self.cpu.permute_few(states);
            }
            _ => self.cpu.permute_all(states),
        }

        for (job, state) in self.jobs.iter_mut().zip(&*self.states) {
            let done = match job {
                Job::None => continue,
                Job::Entry { index, count } => self.matrix.sample(self.cpu, state, *index, count),
                Job::Short { index, written } => shorts.squeeze(state, *index, written),
            };
            if done {
                *job = Job::None;
            }
        }
    }

    /// Whether the work that waits fits beside the long hash in the cheaper, narrower permutation.
    #[inline(always)]
    fn few_lanes_keep_up(&self, shorts: &impl ShortHashes) -> bool {
        let blocks = 3 * self.matrix.waiting_entries() + shorts.waiting();
        blocks * size_of::<Block>() <= (C::FEW - 1) * self.long_hash.backlog()
    }

    /// Runs announced work alone.
    fn step_announced(&mut self) {
        kernel!(self.cpu, self.step(&mut Prf::new(&[0; 32], &mut []), MAX_RANK));
    }
}

impl<C: Cpu<WAYS>, const WAYS: usize> Hasher for Scheduler<'_, C, WAYS> {
    fn start_matrix(&mut self, rho: &[u8; 32], order: MatrixOrder) {
        self.matrix.announce(rho, order);
    }

    fn matrix_row(&mut self, i: usize) -> &[NttPoly] {
        while !self.matrix.has_row(i) {
            self.step_announced();
        }
        self.matrix.row(i)
    }

    fn start_long_hash(&mut self, function: HashFunction, len: usize) {
        self.long_hash.start(Padding::of(function), len);
    }

    fn absorb(&mut self, bytes: &[u8]) {
        self.long_hash.enqueue(bytes);
    }

    fn finish_long_hash(&mut self, digest: &mut [u8; 32]) {
        while !self.long_hash.is_finished() {
            if self.jobs == [Job::None; WAYS] && !self.matrix.has_waiting_entry() {
                self.long_hash.absorb_alone(self.cpu);
            }
            self.step_announced();
        }
        digest.copy_from_slice(&self.long_hash.state().0[..32]);
    }

    fn short_hash(
        &mut self,
        function: HashFunction,
        seed: &[u8; 32],
        suffix: &[u8],
        digest: &mut [u8],
    ) {
        let mut hash = Digest::new(Padding::of(function), seed, suffix, digest);
        kernel!(
            self.cpu,
            while !hash.is_finished() {
                self.step(&mut hash, 0);
            }
        );
    }

    fn prf(&mut self, seed: &[u8; 32], noise: &mut [Noise]) {
        // One-block jobs pack best when they come last, in the gaps between three-block entries.
        // But in key generation the long hash is waiting for what is made of the noise and the first row.
        let rows_ahead = if self.long_hash.awaits_input() { 1 } else { MAX_RANK };
        let mut hashes = Prf::new(seed, noise);
        kernel!(
            self.cpu,
            while !hashes.is_finished() {
                self.step(&mut hashes, rows_ahead);
            }
        );
    }
}
