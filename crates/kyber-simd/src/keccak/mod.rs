//! Keccak-f\[1600\] (FIPS 202), written once for scalars and for vectors of 64-bit words.

mod round;
mod state;

pub use self::round::{MOD_5, ROUND_CONSTANTS, SOURCES, Source, Word, permute};
pub use self::state::{Block, Padding, SHAKE128, State};

/// The permutation on one state, and on `WAYS` at once.
pub trait Permute<const WAYS: usize>: Copy {
    /// Permutes one state, and then absorbs each of `more_blocks` with a further permutation.
    fn permute_one(self, state: &mut State, more_blocks: &[Block]);

    /// Permutes every state. It must beat two calls of [`permute_one`](Self::permute_one).
    fn permute_all(self, states: [&mut State; WAYS]);
}
