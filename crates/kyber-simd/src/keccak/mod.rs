//! Keccak-f\[1600\] (FIPS 202), written once for scalars and for vectors of 64-bit words.

mod round;
mod state;

#[allow(unused_imports, reason = "only some backends write a round of their own")]
pub use self::round::{MOD_5, ROUND_CONSTANTS, SOURCES, Source};
pub use self::round::{Word, permute, permute_in_registers};
pub use self::state::{Block, Padding, SHAKE128, State};

/// The permutation on one state, and on `WAYS` at once.
pub trait Permute<const WAYS: usize>: Copy {
    /// A number of states that is cheaper to permute than `WAYS`, if there is one.
    const FEW: usize = WAYS;

    /// Permutes one state, and then absorbs each of `more_blocks` with a further permutation.
    fn permute_one(self, state: &mut State, more_blocks: &[Block]);

    /// Permutes every state. It must beat two calls of [`permute_one`](Self::permute_one).
    fn permute_all(self, states: [&mut State; WAYS]);

    /// Permutes at least the first [`FEW`](Self::FEW) states.
    #[inline(always)]
    fn permute_few(self, states: [&mut State; WAYS]) {
        self.permute_all(states);
    }
}
