//! Several sponge states, interleaved as the permutation wants them.
//!
//! They stay that way from one permutation to the next. A lane is changed by masking whole words, since a
//! store to one lane would hold up the next load of its word.

use core::slice;

use super::{LaneSet, Padding, Word};
use crate::unroll::unroll;

/// A [`Word`] whose bytes are those of its lanes.
///
/// # Safety
///
/// It must have the layout of two or four `u64`, and be valid with any values in them.
pub unsafe trait Interleaved: Word {}

/// Word i of every state.
#[repr(C, align(64))]
pub struct States<W>(pub [W; 25]);

impl<W: Interleaved> States<W> {
    /// How many states there are.
    pub const WAYS: usize = size_of::<W>() >> 3;

    /// Starts each of the `lanes` again, from `seed` and the next word that `ending` gives. That word is the rest
    /// of the message and the delimiter.
    #[inline(always)]
    pub fn restart(
        &mut self,
        lanes: LaneSet,
        padding: Padding,
        seed: &[u8; 32],
        mut ending: impl FnMut() -> u64,
    ) {
        self.clear(lanes);
        self.xor(lanes, seed);
        self.xor_word(lanes, (padding.rate >> 3) - 1, 1 << 63);
        for lane in lanes {
            self.xor_word(LaneSet::only(lane), 4, ending());
        }
    }

    /// Zeroes the `lanes`.
    #[inline(always)]
    pub fn clear(&mut self, lanes: LaneSet) {
        let others = self.mask_of_others(lanes);
        unroll(
            25,
            #[inline(always)]
            |i| self.0[i] = self.0[i].chi(others, self.0[i]),
        );
    }

    /// Adds `bytes`, which are whole words, to the start of each of the `lanes`.
    #[inline(always)]
    pub fn xor<const LEN: usize>(&mut self, lanes: LaneSet, bytes: &[u8; LEN]) {
        unroll(
            LEN >> 3,
            #[inline(always)]
            |i| self.xor_word(lanes, i, u64::from_le_bytes(bytes.as_chunks().0[i])),
        );
    }

    /// Fills `bytes`, which are whole words, from the start of a lane.
    #[inline(always)]
    pub fn read(&self, lane: usize, bytes: &mut [u8]) {
        for (i, bytes) in bytes.as_chunks_mut().0.iter_mut().enumerate() {
            *bytes = self.word(lane, i).to_le_bytes();
        }
    }

    /// Word `i` of a lane.
    #[inline(always)]
    pub fn word(&self, lane: usize, i: usize) -> u64 {
        // SAFETY: that is the layout of an `Interleaved`.
        let lanes = unsafe { slice::from_raw_parts((&raw const self.0[i]).cast(), Self::WAYS) };
        lanes[lane & (Self::WAYS - 1)]
    }

    /// Zeroes every lane in a way that the compiler does not remove.
    #[inline(always)]
    pub fn wipe(&mut self) {
        self.0 = [self.zero(); 25];
        zeroize::optimization_barrier(self);
    }

    /// χ is a ⊕ (¬b ∧ c), so it also adds c wherever a mask b is zero.
    #[inline(always)]
    fn xor_word(&mut self, lanes: LaneSet, i: usize, word: u64) {
        self.0[i] = self.0[i].chi(self.mask_of_others(lanes), self.zero().xor_constant(word));
    }

    #[inline(always)]
    fn zero(&self) -> W {
        self.0[0].xor(self.0[0])
    }

    /// Zero in the `lanes`, and all ones in the others.
    #[inline(always)]
    fn mask_of_others(&self, lanes: LaneSet) -> W {
        #[repr(align(32))]
        struct Masks([[u64; 4]; 16]);
        const MASKS: &Masks = &{
            let mut masks = [[0; 4]; 16];
            let mut i = 0;
            while i < 4 * 16 {
                masks[i / 4][i % 4] = u64::MAX * (!(i / 4) as u64 >> (i % 4) & 1);
                i += 1;
            }
            Masks(masks)
        };
        // SAFETY: an `Interleaved` is at most four `u64`, and `self` proves that the CPU may have one.
        unsafe { MASKS.0[lanes.bits() & 15].as_ptr().cast::<W>().read() }
    }
}
