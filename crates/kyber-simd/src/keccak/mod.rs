//! Keccak-f\[1600\] (FIPS 202), written once for scalars and for vectors of 64-bit words.

mod lane_set;
mod round;
mod state;
mod states;

pub use kyber_core::backend::{Padding, SHAKE128};

pub use self::lane_set::LaneSet;
#[allow(unused_imports, reason = "only some backends write a round of their own")]
pub use self::round::{MOD_5, ROUND_CONSTANTS, SOURCES, Source};
pub use self::round::{Word, permute, permute_in_registers};
pub use self::state::{Block, State};
pub use self::states::{Interleaved, States};

/// The permutation on one state.
pub trait Permute: Copy {
    /// Permutes `state`, and then absorbs each of `more_blocks` with a further permutation.
    fn permute_one(self, state: &mut State, more_blocks: &[Block]);

    /// Absorbs `blocks`, between which the state stays in registers.
    #[inline(always)]
    fn absorb_blocks(self, state: &mut State, blocks: &[Block]) {
        if let Some((first, rest)) = blocks.split_first() {
            state.xor(first);
            self.permute_one(state, rest);
        }
    }
}
