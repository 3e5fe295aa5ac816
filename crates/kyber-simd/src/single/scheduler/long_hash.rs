//! H or J of a key or ciphertext, a block at a time as lanes and input allow.

use core::mem::MaybeUninit;

use kyber_core::backend::{MAX_LONG_INPUT, Plain, Wiped};

use crate::keccak::{Block, Padding, Permute, State};

const RATE: usize = size_of::<Block>();

pub struct LongHash {
    state: Wiped<State>,
    delimiter: u8,
    /// The first `queued` bytes are those of the message, which will have `len`.
    message: [MaybeUninit<u8>; MAX_LONG_INPUT],
    queued: usize,
    len: usize,
    /// The bytes absorbed. It passes `len` with the block that has the padding.
    absorbed: usize,
}

impl LongHash {
    /// A hash that is finished, so that it asks for no lane.
    #[inline(always)]
    pub fn idle() -> Self {
        let message = [MaybeUninit::uninit(); MAX_LONG_INPUT];
        Self { state: Wiped::ZERO, delimiter: 0, message, queued: 0, len: 0, absorbed: RATE }
    }

    #[inline]
    pub fn start(&mut self, padding: Padding, len: usize) {
        assert!(padding.rate == RATE && len <= MAX_LONG_INPUT);
        *self.state = State::ZERO;
        (self.delimiter, self.queued, self.len, self.absorbed) = (padding.delimiter, 0, len, 0);
    }

    #[inline]
    pub fn enqueue(&mut self, bytes: &[u8]) {
        let room = &mut self.message[self.queued..self.len][..bytes.len()];
        // SAFETY: `room` has the length of `bytes`, and being borrowed mutably it cannot overlap them.
        unsafe {
            room.as_mut_ptr().cast::<u8>().copy_from_nonoverlapping(bytes.as_ptr(), bytes.len())
        };
        self.queued += bytes.len();
    }

    /// Adds the next block to the state, if it is all there. The caller then owes a permutation.
    #[inline(always)]
    pub fn absorb_block(&mut self) -> bool {
        if self.is_finished() {
            return false;
        }
        // SAFETY: `enqueue` has written the first `queued` bytes.
        let pending = unsafe { written(&self.message[self.absorbed..self.queued]) };
        if let Some(block) = pending.first_chunk::<RATE>() {
            self.state.xor(block);
        } else if self.awaits_input() {
            return false;
        } else {
            self.state.xor_last(pending, self.delimiter);
        }
        self.absorbed += RATE;
        true
    }

    /// Absorbs all the whole blocks that are there, without a lane.
    #[inline(always)]
    pub fn absorb_alone(&mut self, cpu: impl Permute) {
        let pending = self.message.get(self.absorbed..self.queued).unwrap_or_default();
        // SAFETY: `enqueue` has written the first `queued` bytes.
        let blocks = unsafe { written(pending) }.as_chunks().0;
        cpu.absorb_blocks(&mut self.state, blocks);
        self.absorbed += RATE * blocks.len();
    }

    /// The bytes left to absorb, and a block for the padding.
    #[inline]
    pub fn backlog(&self) -> usize {
        (self.len + RATE).saturating_sub(self.absorbed)
    }

    #[inline]
    pub fn awaits_input(&self) -> bool {
        self.queued < self.len
    }

    #[inline]
    pub fn is_finished(&self) -> bool {
        self.absorbed > self.len
    }

    #[inline]
    pub fn state(&mut self) -> &mut State {
        &mut self.state
    }
}

impl Drop for LongHash {
    /// Only the first 32 bytes of a long hash may be secret.
    #[inline]
    fn drop(&mut self) {
        self.message[..32].copy_from_slice(&[MaybeUninit::new(0); 32]);
        zeroize::optimization_barrier(&self.message[..32]);
    }
}

/// # Safety
///
/// Every one of the `bytes` must have been written.
#[inline(always)]
unsafe fn written(bytes: &[MaybeUninit<u8>]) -> &[u8] {
    // SAFETY: the two types have one layout, and the caller vouches for the values.
    unsafe { core::slice::from_raw_parts(bytes.as_ptr().cast(), bytes.len()) }
}
