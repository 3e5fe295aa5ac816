//! A [`Hasher`] that leaves no Keccak lane idle.
//!
//! An operation has three kinds of hashing: long serial hashes, the matrix entries, and short hashes whose
//! results the scheme is waiting for. Each [`Scheduler::step`] gives every free lane a job and permutes
//! once. The long hashes go first, since nothing can shorten them. For ML-KEM-768 on four lanes that
//! makes, in encapsulation,
//!
//! ```text
//! H(ek)    H(ek) … H(ek)  G  y₀  e₁
//! Â₀₀ Â₀₀ Â₀₀  Â₁₀ …  Â₂₀     y₁  e₁
//! Â₀₁ Â₀₁ Â₀₁  Â₁₁ …  Â₂₁     y₂  e₂
//! Â₀₂ Â₀₂ Â₀₂  Â₁₂ …  Â₂₂     e₁
//! ```
//!
//! which is eleven four-way permutations and a lone one. Only lengths affect the plan.
//!
//! A second group of lanes costs more, and cannot shorten a long hash. So a CPU that has one uses it
//! only for work that would outlast the long hashes: above, for the last two columns at once.

mod long_hash;
mod matrix;
mod prfs;
mod sponges;

use kyber_core::backend::{HashFunction, Hasher, MatrixOrder, Noise, NttPoly, Plain, Row};

use self::long_hash::LongHash;
use self::matrix::Matrix;
use self::prfs::Prfs;
use self::sponges::Sponges;
use super::sample::BLOCKS_PER_ENTRY;
use super::{Cpu, Group};
use crate::keccak::{Block, LaneSet, Padding, State};
use crate::lanes::kernel;

/// The memory of a scheduler, but for the matrix.
pub struct Room<C: Cpu> {
    groups: [Group<C>; 2],
    long_hashes: [long_hash::Room; 2],
}

/// The hashing of one operation.
pub struct Scheduler<'a, C: Cpu> {
    cpu: C,
    sponges: Sponges<'a, C>,
    matrix: Matrix<'a>,
    /// Long hash number n is at n mod 2, and uses that lane.
    long_hashes: [LongHash<'a>; 2],
    started: usize,
    finished: usize,
}

impl<'a, C: Cpu> Scheduler<'a, C> {
    /// If a matrix will be announced, there must be k² + 1 `entries`. What they and `room` hold does not matter.
    #[inline(always)]
    pub fn new(cpu: C, k: usize, entries: &'a mut [NttPoly], room: &'a mut Room<C>) -> Self {
        let [first, second] = &mut room.long_hashes;
        Self {
            cpu,
            sponges: Sponges::new(&mut room.groups),
            matrix: Matrix::new(k, entries),
            long_hashes: [LongHash::idle(first, 0), LongHash::idle(second, 1)],
            started: 0,
            finished: 0,
        }
    }

    /// Zeroes the secrets in the [`Room`].
    #[inline(always)]
    pub fn wipe(&mut self) {
        self.sponges.wipe();
        self.long_hashes[0].wipe();
        self.long_hashes[1].wipe();
    }

    /// Advances every lane by one permutation, and again while the `prfs` are not finished. There must be work
    /// to do.
    #[inline(never)]
    fn step(&mut self, prfs: &mut Prfs<'_>) {
        kernel!(
            self.cpu,
            loop {
                for hash in &mut self.long_hashes {
                    hash.advance(&mut self.sponges);
                }
                if self.matrix.needs_wave() {
                    let lanes = self.lanes_for_wave(prfs);
                    self.matrix.start_wave(&mut self.sponges, lanes);
                }
                if prfs.waiting() > 0 {
                    let lanes = self.free_lanes(prfs, 0).lowest(prfs.waiting());
                    prfs.start(&mut self.sponges, lanes);
                }
                self.sponges.permute(self.cpu);
                self.matrix.sample(self.cpu, &mut self.sponges);
                prfs.squeeze(&mut self.sponges);
                if prfs.is_finished() {
                    break;
                }
            }
        );
    }

    /// Runs announced work alone.
    #[inline(always)]
    fn step_announced(&mut self) {
        self.step(&mut Prfs::new(&[0; 32], 0, &mut []));
    }

    #[inline(always)]
    fn await_row(&mut self, i: usize) -> &[NttPoly] {
        while !self.matrix.has_row(i) {
            self.step_announced();
        }
        self.matrix.row(i)
    }

    /// The lanes in which the next entries are to start.
    ///
    /// They go before the `prfs`, since jobs of one block pack best in the gaps. But in key generation the long
    /// hash is waiting for what is made of the noise and the first row, so the other rows come after. They
    /// leave it its lane if they can.
    #[inline(always)]
    fn lanes_for_wave(&self, prfs: &Prfs<'_>) -> LaneSet {
        let is_awaited = self.long_hashes[0].awaits_input();
        let count = match is_awaited && prfs.waiting() > 0 {
            true => self.matrix.waiting_in_first_row(),
            false => self.matrix.waiting(),
        };
        // A wave keeps the second group running for three steps, so there must be enough to fill those.
        let free = self.free_lanes(prfs, (BLOCKS_PER_ENTRY - 1) * C::EXTRA_LANES);
        let others = (free & Sponges::<C>::FIRST_GROUP) - LaneSet::only(0);
        if is_awaited && others.len() >= count { others } else { free }.lowest(count)
    }

    /// The lanes without a job. Those of the second group count only if more than `excess` blocks would not fit
    /// the first in the steps that must come anyway.
    #[inline(always)]
    fn free_lanes(&self, prfs: &Prfs<'_>, excess: usize) -> LaneSet {
        let [first, second] = &self.long_hashes;
        let (first, second) = (first.permutations(), second.permutations());
        let blocks = first + second + self.matrix.backlog() + prfs.waiting();
        let steps = first.max(second).max(self.matrix.fewest_steps()).max(1);
        let extra = if blocks > C::WAYS * steps + excess { C::EXTRA_LANES } else { 0 };
        LaneSet::first(self.cpu.lanes() + extra) - self.sponges.busy()
    }
}

impl<C: Cpu> Hasher for Scheduler<'_, C> {
    fn start_matrix(&mut self, rho: &[u8; 32], order: MatrixOrder) {
        self.matrix.announce(rho, order);
    }

    fn matrix_row(&mut self, i: usize) -> Row<'_> {
        Row::Decoded(self.await_row(i))
    }

    fn write_matrix_row(&mut self, i: usize, row: &mut [NttPoly]) {
        row.copy_from_slice(self.await_row(i));
    }

    fn start_long_hash(&mut self, function: HashFunction, len: usize) {
        assert!(self.started < self.finished + 2, "at most two long hashes run at a time");
        kernel!(self.cpu, self.long_hashes[self.started & 1].start(Padding::of(function), len));
        self.started += 1;
    }

    fn absorb(&mut self, bytes: &[u8]) {
        self.long_hashes[(self.started - 1) & 1].enqueue(bytes);
    }

    fn finish_long_hash(&mut self, digest: &mut [u8; 32]) {
        let oldest = self.finished & 1;
        while self.long_hashes[oldest].has_block()
            && (self.matrix.backlog() > 0 || self.long_hashes[oldest ^ 1].has_block())
        {
            self.step_announced();
        }
        kernel!(self.cpu, {
            self.long_hashes[oldest].leave_lane(&mut self.sponges);
            self.long_hashes[oldest].finish_alone(self.cpu, digest);
        });
        self.finished += 1;
    }

    fn short_hash(
        &mut self,
        function: HashFunction,
        seed: &[u8; 32],
        suffix: &[u8],
        digest: &mut [u8],
    ) {
        kernel!(self.cpu, {
            let mut state = State::ZERO;
            state.start(Padding::of(function), seed, suffix);
            if self.matrix.backlog() == 0 && !self.long_hashes.iter().any(LongHash::has_block) {
                self.cpu.permute_one(&mut state, &[]);
                return digest.copy_from_slice(&state.0[..digest.len()]);
            }
            // The lowest lane delays a long hash by a step, which is better than narrowing a wave for three.
            let lane = loop {
                let mut free = LaneSet::first(self.cpu.lanes()) - self.sponges.busy();
                match if self.matrix.needs_wave() { free.next() } else { free.last() } {
                    Some(lane) => break lane,
                    None => self.step_announced(),
                }
            };
            self.sponges.start_empty(lane);
            self.sponges.xor(
                lane,
                state.0.first_chunk::<{ size_of::<Block>() }>().expect("a block is less"),
            );
            self.step_announced();
            self.sponges.read(lane, digest);
            self.sponges.release(LaneSet::only(lane));
        });
    }

    fn prf(&mut self, seed: &[u8; 32], first: usize, noise: &mut [Noise]) {
        if !noise.is_empty() {
            self.step(&mut Prfs::new(seed, first, noise));
        }
    }
}
