//! H or J of a key or ciphertext, a block at a time as lanes and input allow.

use kyber_core::backend::{MAX_LONG_INPUT, Plain};

use super::sponges::Sponges;
use crate::keccak::{Block, LaneSet, Padding, Permute, State};
use crate::single::Cpu;

const RATE: usize = size_of::<Block>();

/// ⌊`len` / 136⌋, exact below 2,000. The length is public, but the scan for divisions could not tell.
#[inline(always)]
const fn whole_blocks(len: usize) -> usize {
    (len * const { (1_usize << 16).div_ceil(RATE) }) >> 16
}

/// The memory of a long hash.
pub struct Room {
    /// The state is here whenever it is not in a lane, so that waiting for input takes no lane.
    state: State,
    /// The message so far, and its padding once it is whole.
    message: [Block; (MAX_LONG_INPUT + 1).div_ceil(RATE)],
}

pub struct LongHash<'a> {
    room: &'a mut Room,
    /// The one lane that it may use, and whether its state is there.
    lane: usize,
    is_in_lane: bool,
    delimiter: u8,
    /// The bytes that the message will have, and that it has so far.
    len: usize,
    queued: usize,
    /// The blocks of the padded message: all of them, those that are whole, and those that are absorbed.
    blocks: usize,
    ready: usize,
    absorbed: usize,
}

impl<'a> LongHash<'a> {
    /// A hash of no blocks, which asks for no lane. What `room` holds does not matter.
    #[inline(always)]
    pub fn idle(room: &'a mut Room, lane: usize) -> Self {
        Self {
            room,
            lane,
            is_in_lane: false,
            delimiter: 0,
            len: 0,
            queued: 0,
            blocks: 0,
            ready: 0,
            absorbed: 0,
        }
    }

    #[inline(always)]
    pub fn start(&mut self, padding: Padding, len: usize) {
        assert!(padding.rate == RATE && len <= MAX_LONG_INPUT && self.backlog() == 0);
        self.room.state = State::ZERO;
        (self.delimiter, self.len, self.queued) = (padding.delimiter, len, 0);
        (self.blocks, self.ready, self.absorbed) = (whole_blocks(len) + 1, 0, 0);
        self.room.message[self.blocks - 1] = [0; RATE];
        self.enqueue(&[]);
    }

    #[inline(always)]
    pub fn enqueue(&mut self, bytes: &[u8]) {
        let message = self.room.message.as_flattened_mut();
        message[self.queued..self.len][..bytes.len()].copy_from_slice(bytes);
        self.queued += bytes.len();
        self.ready = whole_blocks(self.queued);
        if self.queued == self.len {
            message[self.len] = self.delimiter;
            message[RATE * self.blocks - 1] |= 0x80;
            self.ready = self.blocks;
        }
    }

    /// Adds the next block to the state, if there is a block and no other job has the lane. The caller then
    /// owes a permutation. Without a block, the hash gives its lane up.
    #[inline(always)]
    pub fn advance<C: Cpu>(&mut self, sponges: &mut Sponges<'_, C>) {
        if !self.has_block() {
            return self.leave_lane(sponges);
        }
        if !self.is_in_lane {
            if sponges.busy().has(self.lane) {
                return;
            }
            self.is_in_lane = true;
            sponges.start_empty(self.lane);
            if self.absorbed > 0 {
                sponges.xor(self.lane, &self.room.state.0);
            }
        }
        sponges.xor(self.lane, &self.room.message[self.absorbed]);
        self.absorbed += 1;
    }

    #[inline(always)]
    pub fn leave_lane<C: Cpu>(&mut self, sponges: &mut Sponges<'_, C>) {
        if core::mem::take(&mut self.is_in_lane) {
            // Of a finished hash, only the digest is needed.
            match self.backlog() {
                0 => sponges.read(self.lane, &mut self.room.state.0[..32]),
                _ => sponges.read(self.lane, &mut self.room.state.0),
            }
            sponges.release(LaneSet::only(self.lane));
        }
    }

    /// Absorbs the rest of the message, which is whole, and gives the digest. The hash has left its lane.
    #[inline(always)]
    pub fn finish_alone(&mut self, cpu: impl Permute, digest: &mut [u8; 32]) {
        assert!(!self.awaits_input(), "a result was asked for before its input was given");
        let Room { state, message } = &mut *self.room;
        cpu.absorb_blocks(state, &message[self.absorbed..self.blocks]);
        self.absorbed = self.blocks;
        digest.copy_from_slice(&state.0[..32]);
    }

    /// The permutations that are still to come after [`advance`](Self::advance), with the one that is owed.
    #[inline(always)]
    pub fn permutations(&self) -> usize {
        self.backlog() + usize::from(self.is_in_lane)
    }

    /// The blocks that are still to be absorbed.
    #[inline(always)]
    fn backlog(&self) -> usize {
        self.blocks - self.absorbed
    }

    #[inline(always)]
    pub fn has_block(&self) -> bool {
        self.absorbed < self.ready
    }

    #[inline(always)]
    pub fn awaits_input(&self) -> bool {
        self.ready < self.blocks
    }

    /// Only the first 32 bytes of the message may be secret.
    #[inline(always)]
    pub fn wipe(&mut self) {
        if self.blocks > 0 {
            self.room.state.wipe();
            self.room.message[0].wipe();
        }
    }
}
