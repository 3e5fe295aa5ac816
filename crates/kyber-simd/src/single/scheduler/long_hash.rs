//! H or J of a key or ciphertext, a block at a time as lanes and input allow.

use kyber_core::backend::{HashFunction, MAX_LONG_INPUT, Plain, Wiped};

use crate::keccak::{Padding, State};

/// The rate of both H and J.
const RATE: usize = Padding::of(HashFunction::H).rate;
const MAX_BLOCKS: usize = MAX_LONG_INPUT / RATE + 1;

pub struct LongHash {
    state: Wiped<State>,
    /// The padded message. It is left out until needed, which saves zeroing and wiping it.
    blocks: Option<Wiped<[[u8; RATE]; MAX_BLOCKS]>>,
    /// The bytes of the message, and how many of them have been given.
    len: usize,
    queued: usize,
    /// The blocks that have been absorbed. The last is the first that the message does not fill.
    absorbed: usize,
}

impl LongHash {
    pub const IDLE: Self =
        Self { state: Wiped::ZERO, blocks: None, len: 0, queued: 0, absorbed: 1 };

    #[inline]
    pub fn start(&mut self, padding: Padding, len: usize) {
        assert!(padding.rate == RATE && len <= MAX_LONG_INPUT);
        *self.state = State::ZERO;
        let blocks = self.blocks.insert(Wiped::ZERO);
        blocks.as_flattened_mut()[len] = padding.delimiter;
        (self.len, self.queued, self.absorbed) = (len, 0, 0);
    }

    #[inline]
    pub fn enqueue(&mut self, bytes: &[u8]) {
        let blocks = self.blocks.as_mut().expect("a long hash was started");
        let message = &mut blocks.as_flattened_mut()[..self.len];
        message[self.queued..][..bytes.len()].copy_from_slice(bytes);
        self.queued += bytes.len();
    }

    /// Adds the next block to the state, if it is all there. The caller then owes a permutation.
    #[inline(always)]
    pub fn absorb_block(&mut self) -> bool {
        let end = (self.absorbed + 1) * RATE;
        let Some(blocks) = &self.blocks else { return false };
        if self.is_finished() || self.queued < end.min(self.len) {
            return false;
        }
        for (byte, input) in self.state.0.iter_mut().zip(&blocks[self.absorbed]) {
            *byte ^= input;
        }
        if end > self.len {
            self.state.0[RATE - 1] ^= 0x80;
        }
        self.absorbed += 1;
        true
    }

    #[inline]
    pub fn awaits_input(&self) -> bool {
        self.queued < self.len
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        self.absorbed * RATE > self.len
    }

    #[inline]
    pub fn state(&mut self) -> &mut State {
        &mut self.state
    }
}
