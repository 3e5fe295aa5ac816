//! PRF(seed, n) for each n, which the scheme is waiting for.

use core::mem::take;

use kyber_core::backend::{HashFunction, Noise};

use super::sponges::{MAX_LANES, Sponges};
use crate::keccak::{LaneSet, Padding};
use crate::single::Cpu;

const PADDING: Padding = Padding::of(HashFunction::J);

pub struct Prfs<'a> {
    seed: &'a [u8; 32],
    /// The n of the first `noise`.
    first: usize,
    noise: &'a mut [Noise],
    started: usize,
    /// The lanes that are at their first block. They have the PRFs that started last, in order.
    fresh: LaneSet,
    /// The lanes that are at the second block, which η = 3 needs, and the `noise` of each.
    continued: LaneSet,
    numbers: [u8; MAX_LANES],
}

impl<'a> Prfs<'a> {
    #[inline(always)]
    pub fn new(seed: &'a [u8; 32], first: usize, noise: &'a mut [Noise]) -> Self {
        let none = LaneSet::EMPTY;
        Self {
            seed,
            first,
            noise,
            started: 0,
            fresh: none,
            continued: none,
            numbers: [0; MAX_LANES],
        }
    }

    /// How many have not started.
    #[inline(always)]
    pub fn waiting(&self) -> usize {
        self.noise.len() - self.started
    }

    #[inline(always)]
    pub fn is_finished(&self) -> bool {
        self.waiting() == 0 && self.continued.is_empty()
    }

    /// Starts the next PRFs in the `lanes`.
    #[inline(always)]
    pub fn start<C: Cpu>(&mut self, sponges: &mut Sponges<'_, C>, lanes: LaneSet) {
        let mut n = (self.first + self.started) as u64;
        (self.fresh, self.started) = (lanes, self.started + lanes.len());
        sponges.start(
            lanes,
            PADDING,
            self.seed,
            #[inline(always)]
            || {
                n += 1;
                (n - 1) | u64::from(PADDING.delimiter) << 8
            },
        );
    }

    /// Takes the block of each lane, and releases the lanes that have given all of their bytes.
    #[inline(always)]
    pub fn squeeze<C: Cpu>(&mut self, sponges: &mut Sponges<'_, C>) {
        let (fresh, continued) = (take(&mut self.fresh), take(&mut self.continued));
        for lane in continued {
            let noise = &mut self.noise[usize::from(self.numbers[lane])];
            sponges.read(lane, &mut noise.bytes_mut()[PADDING.rate..64 * 3]);
        }
        for (lane, n) in fresh.zip(self.started - fresh.len()..) {
            let noise = &mut self.noise[n];
            if noise.eta == 2 {
                sponges.read(lane, noise.bytes_mut());
            } else {
                sponges.read(lane, &mut noise.bytes_mut()[..PADDING.rate]);
                (self.continued, self.numbers[lane]) =
                    (self.continued | LaneSet::only(lane), n as u8);
            }
        }
        sponges.release((fresh | continued) - self.continued);
    }
}
