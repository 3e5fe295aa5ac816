//! The entries of the matrix, sampled in *waves*: some entries start together, each in a lane, and take three
//! blocks. The 0.8% that need more finish alone.

use kyber_core::backend::{MatrixOrder, N, NttPoly, Plain};

use super::sponges::{MAX_LANES, Sponges};
use crate::keccak::{LaneSet, SHAKE128, State};
use crate::single::Cpu;
use crate::single::sample::{BLOCKS_PER_ENTRY, CANDIDATES, finish_entry};

/// How far the last block may run on into the next entry, in whole vectors.
const OVERRUN: usize = (BLOCKS_PER_ENTRY * CANDIDATES - N).next_multiple_of(32);

pub struct Matrix<'a> {
    k: usize,
    /// The entries row by row, and one to spare.
    entries: &'a mut [NttPoly],
    rho: [u8; 32],
    order: MatrixOrder,
    /// How many entries have not started, and the row and column of the first of them.
    waiting: usize,
    next: (usize, usize),
    /// How many entries are complete. Those of the wave follow them.
    complete: usize,
    /// The lanes of the wave, the blocks that it still takes, and the coefficients that each lane has given.
    wave: LaneSet,
    blocks_left: usize,
    counts: [u8; MAX_LANES],
}

impl<'a> Matrix<'a> {
    /// What `entries` hold does not matter.
    #[inline(always)]
    pub fn new(k: usize, entries: &'a mut [NttPoly]) -> Self {
        Self {
            k,
            entries,
            rho: [0; 32],
            order: MatrixOrder::Plain,
            waiting: 0,
            next: (0, 0),
            complete: 0,
            wave: LaneSet::EMPTY,
            blocks_left: 0,
            counts: [0; MAX_LANES],
        }
    }

    #[inline]
    pub fn announce(&mut self, rho: &[u8; 32], order: MatrixOrder) {
        (self.rho, self.order, self.waiting) = (*rho, order, self.k * self.k);
    }

    /// How many entries have not started.
    #[inline(always)]
    pub fn waiting(&self) -> usize {
        self.waiting
    }

    /// How many of those are in the first row.
    #[inline(always)]
    pub fn waiting_in_first_row(&self) -> usize {
        self.waiting.saturating_sub(self.k * (self.k - 1))
    }

    #[inline(always)]
    pub fn needs_wave(&self) -> bool {
        self.blocks_left == 0 && self.waiting > 0
    }

    /// The blocks that are still to come.
    #[inline(always)]
    pub fn backlog(&self) -> usize {
        BLOCKS_PER_ENTRY * self.waiting + self.blocks_left * self.wave.len()
    }

    /// The fewest steps that they can take.
    #[inline(always)]
    pub fn fewest_steps(&self) -> usize {
        self.blocks_left + if self.waiting > 0 { BLOCKS_PER_ENTRY } else { 0 }
    }

    /// Starts the XOFs of the next entries in the `lanes`, if there are any.
    #[inline(always)]
    pub fn start_wave<C: Cpu>(&mut self, sponges: &mut Sponges<'_, C>, lanes: LaneSet) {
        if lanes.is_empty() {
            return;
        }
        (self.wave, self.blocks_left, self.counts) = (lanes, BLOCKS_PER_ENTRY, [0; MAX_LANES]);
        self.waiting -= lanes.len();
        let (k, order, mut next) = (self.k, self.order, self.next);
        sponges.start(
            lanes,
            SHAKE128,
            &self.rho,
            #[inline(always)]
            || {
                let (i, j) = next;
                next = if j + 1 < k { (i, j + 1) } else { (i + 1, 0) };
                u64::from(u16::from_le_bytes(order.suffix(i, j)))
                    | u64::from(SHAKE128.delimiter) << 16
            },
        );
        self.next = next;
    }

    /// Adds the block of each lane of the wave to its entry. After the last, it releases the lanes.
    #[inline(always)]
    pub fn sample<C: Cpu>(&mut self, cpu: C, sponges: &mut Sponges<'_, C>) {
        if self.blocks_left == 0 {
            return;
        }
        self.blocks_left -= 1;
        let (lanes, mut entries) = (self.wave, &mut self.entries[self.complete..]);
        if self.blocks_left > 0 {
            for (lane, entry) in lanes.zip(entries) {
                let ((xofs, xof), count) = (sponges.locate(lane), &mut self.counts[lane]);
                *count +=
                    cpu.accept_candidates(xofs, xof, room_at(&mut entry.0, (*count).into())) as u8;
            }
            return;
        }
        for lane in lanes {
            let ((xofs, xof), mut count) = (sponges.locate(lane), self.counts[lane].into());
            let two = flatten(entries.first_chunk_mut().expect("there is an entry to spare"));
            // The block runs on into the next entry, whose start is put back afterwards.
            let overrun: [i16; OVERRUN] = *room_at(two, N);
            count += cpu.accept_candidates(xofs, xof, room_at(two, count));
            *room_at(two, N) = overrun;
            if count < N {
                let mut state = State::ZERO;
                xofs.read(xof, &mut state.0);
                finish_entry(cpu, &mut state, &mut entries[0], count);
            }
            entries = &mut entries[1..];
        }
        self.complete += lanes.len();
        sponges.release(lanes);
    }

    #[inline]
    pub fn has_row(&self, i: usize) -> bool {
        self.complete >= (i + 1) * self.k
    }

    #[inline]
    pub fn row(&self, i: usize) -> &[NttPoly] {
        &self.entries[i * self.k..][..self.k]
    }
}

#[inline(always)]
fn flatten(entries: &mut [NttPoly; 2]) -> &mut [i16; 2 * N] {
    // SAFETY: an `NttPoly` is N coefficients with C's layout, and they leave no room for padding.
    unsafe { &mut *entries.as_mut_ptr().cast() }
}

#[inline(always)]
fn room_at<const LEN: usize>(coefficients: &mut [i16], start: usize) -> &mut [i16; LEN] {
    (&mut coefficients[start..start + LEN]).try_into().expect("the lengths are equal")
}
