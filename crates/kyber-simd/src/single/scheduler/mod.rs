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

mod long_hash;
mod matrix;
mod short_hashes;

use core::mem::MaybeUninit;

use kyber_core::backend::{HashFunction, Hasher, MatrixOrder, Noise, NttPoly, Plain, Wiped};

use self::long_hash::LongHash;
use self::matrix::Matrix;
use self::short_hashes::{Digest, Prf, ShortHashes};
use super::Cpu;
use crate::keccak::{Padding, State};
use crate::lanes::kernel;

pub fn with_hasher<C: Cpu<WAYS>, const WAYS: usize>(
    cpu: C,
    k: usize,
    operation: &mut dyn FnMut(&mut dyn Hasher),
) {
    match k {
        0 => with_entries::<C, WAYS, 0>(cpu, k, operation),
        2 => with_entries::<C, WAYS, 4>(cpu, k, operation),
        3 => with_entries::<C, WAYS, 9>(cpu, k, operation),
        4 => with_entries::<C, WAYS, 16>(cpu, k, operation),
        _ => unreachable!("no parameter set has k = {k}"),
    }
}

/// Not inlined, so that each rank takes only the stack that it needs.
#[inline(never)]
fn with_entries<C: Cpu<WAYS>, const WAYS: usize, const ENTRIES: usize>(
    cpu: C,
    k: usize,
    operation: &mut dyn FnMut(&mut dyn Hasher),
) {
    let mut entries = [const { MaybeUninit::uninit() }; ENTRIES];
    let mut states = Wiped::<[State; WAYS]>::ZERO;
    let mut long_hash = LongHash::IDLE;
    operation(&mut Scheduler {
        cpu,
        states: &mut states,
        jobs: [Job::None; WAYS],
        matrix: Matrix::new(k, kernel!(cpu, zeroed(&mut entries))),
        long_hash: &mut long_hash,
    });
    cpu.wipe_stack();
}

/// One polynomial at a time, which stays vector stores where all at once would be a slower `memset`.
#[inline(always)]
fn zeroed(entries: &mut [MaybeUninit<NttPoly>]) -> &mut [NttPoly] {
    for entry in &mut *entries {
        zeroize::optimization_barrier(entry.write(NttPoly::ZERO));
    }
    // SAFETY: every entry has just been written.
    unsafe { entries.assume_init_mut() }
}

struct Scheduler<'a, C, const WAYS: usize> {
    cpu: C,
    states: &'a mut [State; WAYS],
    jobs: [Job; WAYS],
    matrix: Matrix<'a>,
    /// Has a state of its own, so that it needs no lane while it waits for input.
    long_hash: &'a mut LongHash,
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

impl<C: Cpu<WAYS>, const WAYS: usize> Scheduler<'_, C, WAYS> {
    /// Advances every lane by one permutation. There must be work to do.
    #[inline(always)]
    fn step(&mut self, shorts: &mut impl ShortHashes, shorts_first: bool) {
        let mut long_hash_lane = None;
        let (mut busy_lanes, mut busy_lane) = (0, 0);
        for (lane, (job, state)) in self.jobs.iter_mut().zip(&mut *self.states).enumerate() {
            if *job == Job::None {
                if long_hash_lane.is_none() && self.long_hash.absorb_block() {
                    long_hash_lane = Some(lane);
                } else if (shorts_first || !self.matrix.has_waiting_entry())
                    && let Some(index) = shorts.start_next(state)
                {
                    *job = Job::Short { index, written: 0 };
                } else if let Some(index) = self.matrix.start_next(state) {
                    *job = Job::Entry { index, count: 0 };
                } else {
                    continue;
                }
            }
            (busy_lanes, busy_lane) = (busy_lanes + 1, lane);
        }

        let mut states = self.states.each_mut();
        if let Some(lane) = long_hash_lane {
            states[lane] = self.long_hash.state();
        }
        match busy_lanes {
            0 => panic!("a result was asked for before its input was given"),
            1 => self.cpu.permute_one(states[busy_lane]),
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

    /// Runs announced work alone.
    fn step_announced(&mut self) {
        kernel!(self.cpu, self.step(&mut Prf::new(&[0; 32], &mut []), false));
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
                self.step(&mut hash, true);
            }
        );
    }

    fn prf(&mut self, seed: &[u8; 32], noise: &mut [Noise]) {
        // One-block jobs pack best when they come last, in the gaps between three-block entries.
        // But in key generation the long hash is waiting for what is made of the noise.
        let urgent = self.long_hash.awaits_input();
        let mut hashes = Prf::new(seed, noise);
        kernel!(
            self.cpu,
            while !hashes.is_finished() {
                self.step(&mut hashes, urgent);
            }
        );
    }
}
