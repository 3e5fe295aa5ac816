//! The outputs of the PRF, which Algorithms 13 and 14 number with their counter N.

use crate::backend::{Hasher, Noise};

/// PRF(`seed`, N) for N = 0, 1, … in turn. They are computed as many at a time as the workspace has room for.
pub struct Prf<'a> {
    seed: &'a [u8; 32],
    /// The η of each output.
    etas: &'a [usize],
    room: &'a mut [Noise],
    /// The room holds the outputs from `first` up to `end`.
    first: usize,
    end: usize,
    n: usize,
}

impl<'a> Prf<'a> {
    pub fn new(seed: &'a [u8; 32], etas: &'a [usize], room: &'a mut [Noise]) -> Self {
        Self { seed, etas, room, first: 0, end: 0, n: 0 }
    }

    #[inline]
    pub fn next(&mut self, hasher: &mut dyn Hasher) -> &Noise {
        if self.n == self.end {
            self.refill(hasher);
        }
        self.n += 1;
        &self.room[self.n - 1 - self.first]
    }

    #[inline]
    fn refill(&mut self, hasher: &mut dyn Hasher) {
        let etas = &self.etas[self.n..];
        let count = etas.len().min(self.room.len());
        self.room.iter_mut().zip(etas).for_each(|(noise, &eta)| noise.eta = eta);
        hasher.prf(self.seed, self.n, &mut self.room[..count]);
        (self.first, self.end) = (self.n, self.n + count);
    }
}
