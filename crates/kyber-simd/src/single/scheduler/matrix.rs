//! The entries of the matrix, started in order and each sampled as its blocks appear.

use kyber_core::backend::{MatrixOrder, N, NttPoly};

use crate::keccak::{SHAKE128, State};
use crate::single::Cpu;
use crate::single::sample::CANDIDATES;

pub struct Matrix<'a> {
    k: usize,
    entries: &'a mut [NttPoly],
    rho: [u8; 32],
    order: MatrixOrder,
    /// The row and column of the next entry to start. The row is k if there is none.
    next: (usize, usize),
    /// A bit for each entry that is complete.
    complete: u32,
    /// Takes a block's candidates when the entry has no room for them all.
    overflow: [i16; CANDIDATES],
}

impl<'a> Matrix<'a> {
    #[inline]
    pub fn new(k: usize, entries: &'a mut [NttPoly]) -> Self {
        Self {
            k,
            entries,
            rho: [0; 32],
            order: MatrixOrder::Plain,
            next: (k, 0),
            complete: 0,
            overflow: [0; CANDIDATES],
        }
    }

    #[inline]
    pub fn announce(&mut self, rho: &[u8; 32], order: MatrixOrder) {
        (self.rho, self.order, self.next) = (*rho, order, (0, 0));
    }

    #[inline]
    pub fn has_waiting_entry(&self) -> bool {
        self.next.0 < self.k
    }

    /// Whether no entry of the first `count` rows is waiting.
    #[inline]
    pub fn has_started_rows(&self, count: usize) -> bool {
        self.next.0 >= count.min(self.k)
    }

    #[inline]
    pub fn waiting_entries(&self) -> usize {
        (self.k - self.next.0) * self.k - self.next.1
    }

    /// Starts the XOF of the next entry in `state`, and returns the entry's index.
    #[inline(always)]
    pub fn start_next(&mut self, state: &mut State) -> Option<usize> {
        if !self.has_waiting_entry() {
            return None;
        }
        let (i, j) = self.next;
        state.start(SHAKE128, &self.rho, &self.order.suffix(i, j));
        self.next = if j + 1 < self.k { (i, j + 1) } else { (i + 1, 0) };
        Some(i * self.k + j)
    }

    /// Adds a block to an entry that has `count` coefficients, and says whether it is now complete.
    #[inline(always)]
    pub fn sample<const WAYS: usize>(
        &mut self,
        cpu: impl Cpu<WAYS>,
        xof: &State,
        index: usize,
        count: &mut usize,
    ) -> bool {
        let rest = &mut self.entries[index].0[*count..];
        *count += if let Some(room) = rest.first_chunk_mut() {
            cpu.accept_candidates(xof, room)
        } else {
            // Whatever follows the accepted candidates, the next block overwrites.
            let accepted = cpu.accept_candidates(xof, &mut self.overflow);
            rest.copy_from_slice(&self.overflow[..rest.len()]);
            accepted
        };
        self.complete |= u32::from(*count >= N) << index;
        *count >= N
    }

    #[inline]
    pub fn has_row(&self, i: usize) -> bool {
        let row = ((1 << self.k) - 1) << (i * self.k);
        self.complete & row == row
    }

    #[inline]
    pub fn row(&self, i: usize) -> &[NttPoly] {
        &self.entries[i * self.k..][..self.k]
    }
}
