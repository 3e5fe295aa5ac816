//! The hash functions, on as many states as there are lanes.

use kyber_core::backend::HashFunction;

use super::transpose::shuffle;
use super::{Upcoming, Wide};
use crate::keccak::Padding;
use crate::lanes::{Lanes, kernel};

/// The same 64-bit word of every state.
pub type WideWord<L> = [<L as Lanes>::Vector; 4];

/// Every state.
pub type WideState<L> = [WideWord<L>; 25];

/// Room for a permutation that does not fit the registers.
///
/// The sampler uses it between permutations, which keeps the two within the first-level cache.
pub struct Spare<L: Wide> {
    /// A second state.
    pub state: WideState<L>,
    /// Two sets of one word for each column.
    pub columns: [[WideWord<L>; 5]; 2],
}

/// Hashes transposed words.
pub struct Sponge<L: Wide> {
    lanes: L,
    pub(super) state: WideState<L>,
    /// Between permutations, the sampler has a block of SHAKE128 here.
    pub(super) spare: Spare<L>,
    /// Memory to fetch while the permutations run, which need none.
    pub upcoming: Upcoming,
}

impl<L: Wide> Sponge<L> {
    /// A sponge that holds nothing.
    pub fn new(lanes: L) -> Self {
        let zero = kernel!(lanes, [lanes.splat(0); 4]);
        let spare = Spare { state: [zero; 25], columns: [[zero; 5]; 2] };
        Self { lanes, state: [zero; 25], spare, upcoming: Upcoming::default() }
    }

    /// Hashes each lane of the `parts`, followed by the same `suffix` in all, into `output`.
    ///
    /// Parts and output are whole 64-bit words, and the suffix is at most two bytes.
    #[inline(never)]
    pub fn hash(
        &mut self,
        function: HashFunction,
        parts: &[&[L::Vector]],
        suffix: &[u8],
        output: &mut [L::Vector],
    ) {
        let (lanes, padding) = (self.lanes, Padding::of(function));
        self.absorb(padding, parts, suffix);
        for block in output.as_chunks_mut::<4>().0.chunks_mut(padding.rate >> 3) {
            self.permute();
            kernel!(
                lanes,
                for (output, &word) in block.iter_mut().zip(&self.state) {
                    *output = to_transposed(lanes, lanes.unslice(word));
                }
            );
        }
    }

    /// Starts again, and takes all of the input and its padding. The last permutation is still to come.
    #[inline(never)]
    pub fn absorb(&mut self, padding: Padding, parts: &[&[L::Vector]], suffix: &[u8]) {
        let (lanes, state, rate) = (self.lanes, &mut self.state, padding.rate >> 3);
        let mut ending = [0; 4];
        ending[..suffix.len()].copy_from_slice(suffix);
        ending[suffix.len()] = padding.delimiter;
        let [first, second] = [0, 2].map(|i| i16::from_le_bytes([ending[i], ending[i + 1]]));

        kernel!(lanes, {
            let zero = lanes.splat(0);
            // Hidden, or this becomes a `memset` that takes twice as long.
            *state = [[core::hint::black_box(zero); 4]; 25];
            let mut position = 0;
            for part in parts {
                for &input in part.as_chunks().0 {
                    add(lanes, &mut state[position], input);
                    position += 1;
                    if position == rate {
                        lanes.permute_wide(state, &mut self.spare);
                        position = 0;
                    }
                }
            }
            add(lanes, &mut state[position], [lanes.splat(first), lanes.splat(second), zero, zero]);
            add(lanes, &mut state[rate - 1], [zero, zero, zero, lanes.splat(i16::MIN)]);
        });
    }

    #[inline]
    pub(super) fn permute(&mut self) {
        // About as many lines as a core can wait for at once. Twice, since the shortest job has only eight
        // permutations in which to fetch 35 lines for every two lanes.
        self.upcoming.fetch(20);
        self.lanes.permute_wide(&mut self.state, &mut self.spare);
        self.upcoming.fetch(20);
    }

    /// Zeroes the states.
    pub fn wipe(&mut self) {
        let (lanes, Spare { state: second, columns }) = (self.lanes, &mut self.spare);
        for words in [&mut self.state, second, columns.as_flattened_mut()] {
            kernel!(lanes, words.fill([lanes.splat(0); 4]));
            zeroize::optimization_barrier(words);
        }
    }
}

/// XORs four transposed words into a word of the state.
#[inline(always)]
fn add<L: Wide>(lanes: L, word: &mut WideWord<L>, transposed: [L::Vector; 4]) {
    // Of the five bits that number a 16-bit piece in these blocks, each shuffle moves one to the end.
    let [a, b, c, d] = lanes.slice(shuffle(lanes, shuffle(lanes, transposed)));
    *word = [word[0] ^ a, word[1] ^ b, word[2] ^ c, word[3] ^ d];
}

/// From the plain layout to four transposed words: the three shuffles that complete the five.
#[inline(always)]
pub(super) fn to_transposed<L: Wide>(lanes: L, plain: WideWord<L>) -> [L::Vector; 4] {
    shuffle(lanes, shuffle(lanes, shuffle(lanes, plain)))
}
