//! The hash functions, on as many states as there are lanes.

use kyber_core::backend::HashFunction;

use super::transpose::shuffle;
use super::{Upcoming, Wide, wipe_vectors, zero_vector};
use crate::keccak::Padding;
use crate::lanes::{Lanes, kernel};

/// The same 64-bit word of every state.
pub type WideWord<L> = [<L as Lanes>::Vector; 4];

/// Every state.
pub type WideState<L> = [WideWord<L>; 25];

/// Working memory for a permutation whose states do not fit the registers.
///
/// The sampler uses it between permutations, which keeps the two within the first-level cache.
pub struct SecondState<L: Wide> {
    /// The rounds go back and forth between the first state and this one.
    pub state: WideState<L>,
    /// What θ adds to each of the five columns, in this round and in the next.
    pub columns: [[WideWord<L>; 5]; 2],
}

/// Hashes transposed words.
pub struct Sponge<L: Wide> {
    lanes: L,
    pub(super) state: WideState<L>,
    /// Between permutations, the sampler has a block of SHAKE128 here.
    pub(super) second: SecondState<L>,
    /// Memory to fetch while the permutations run, which need none.
    pub upcoming: Upcoming,
}

impl<L: Wide> Sponge<L> {
    /// A sponge that holds nothing.
    #[inline(always)]
    pub fn new(lanes: L) -> Self {
        let zero = [zero_vector(lanes); 4];
        let second = SecondState { state: [zero; 25], columns: [[zero; 5]; 2] };
        Self { lanes, state: [zero; 25], second, upcoming: Upcoming::default() }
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
            // If the compiler saw the zero, it would call `memset`, which takes twice as long.
            *state = [[core::hint::black_box(zero); 4]; 25];
            let mut position = 0;
            for part in parts {
                for &input in part.as_chunks().0 {
                    add(lanes, &mut state[position], input);
                    position += 1;
                    if position == rate {
                        lanes.permute_wide(state, &mut self.second);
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
        // A core can wait for about 20 cache lines at once. They are asked for twice, because the shortest
        // job has only eight permutations in which to fetch all the memory of its results.
        self.upcoming.fetch(20);
        self.lanes.permute_wide(&mut self.state, &mut self.second);
        self.upcoming.fetch(20);
    }

    /// Zeroes the states.
    pub fn wipe(&mut self) {
        let (lanes, SecondState { state, columns }) = (self.lanes, &mut self.second);
        for words in [&mut self.state, state, columns.as_flattened_mut()] {
            wipe_vectors(lanes, words.as_flattened_mut());
        }
    }
}

/// XORs four transposed words into a word of the state.
#[inline(always)]
fn add<L: Wide>(lanes: L, word: &mut WideWord<L>, transposed: [L::Vector; 4]) {
    // The four vectors hold 32 lanes in each 128-bit block, and a shuffle rotates the five bits of a
    // lane's position by one. Two shuffles bring the four pieces of each state's word side by side.
    let [a, b, c, d] = lanes.slice(shuffle(lanes, shuffle(lanes, transposed)));
    *word = [word[0] ^ a, word[1] ^ b, word[2] ^ c, word[3] ^ d];
}

/// From the plain layout to four transposed words. Five shuffles change nothing, so three undo the two
/// of [`add`].
#[inline(always)]
pub(super) fn to_transposed<L: Wide>(lanes: L, plain: WideWord<L>) -> [L::Vector; 4] {
    shuffle(lanes, shuffle(lanes, shuffle(lanes, plain)))
}
