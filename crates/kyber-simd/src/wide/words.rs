//! What the KEM does with transposed words besides hashing them: comparing, choosing and wiping.

use core::hint::black_box;

use kyber_core::Backend;
use kyber_core::backend::declassify;

use super::Wide;
use crate::lanes::{Lanes, MAX_WIDTH, Vector, kernel};

/// 32 bytes of every operation: a seed, a message, a digest or a shared secret.
pub type WideSeed<L> = [<L as Lanes>::Vector; 16];

/// A vector of zeroes, for code that runs outside a kernel.
pub fn zero_vector<L: Wide>(lanes: L) -> L::Vector {
    kernel!(lanes, lanes.splat(0))
}

/// The same `bytes` in every lane.
pub fn splat_seed<L: Wide>(lanes: L, bytes: &[u8; 32], seed: &mut WideSeed<L>) {
    kernel!(
        lanes,
        for (word, &bytes) in seed.iter_mut().zip(bytes.as_chunks().0) {
            *word = lanes.splat(i16::from_le_bytes(bytes));
        }
    );
}

/// A mask: −1 in each lane where `a` differs from `b`, and 0 in the others.
pub fn differing_lanes<L: Wide>(lanes: L, a: &[L::Vector], b: &[L::Vector]) -> L::Vector {
    assert_eq!(a.len(), b.len());
    kernel!(lanes, {
        let zero = lanes.splat(0);
        let mut bits = zero;
        for (&a, &b) in a.iter().zip(b) {
            bits = bits | (a ^ b);
        }
        bits.greater_than(zero) | zero.greater_than(bits)
    })
}

/// `if_set` in the lanes of the secret `mask`, and `otherwise` in the others.
pub fn select_lanes<L: Wide>(
    lanes: L,
    mask: L::Vector,
    if_set: &WideSeed<L>,
    otherwise: &WideSeed<L>,
) -> WideSeed<L> {
    let mut chosen = *otherwise;
    kernel!(
        lanes,
        for (word, &other) in chosen.iter_mut().zip(if_set) {
            *word = *word ^ ((*word ^ other) & mask);
        }
    );
    chosen
}

/// Marks `seed` as public. [`declassify`] takes bytes, so each vector is stored, marked and loaded again.
pub fn declassify_seed<L: Wide>(lanes: L, backend: Backend, seed: &mut WideSeed<L>) {
    kernel!(
        lanes,
        for word in seed {
            let mut blocks = [[0; 16]; MAX_WIDTH / 8];
            for (j, block) in blocks[..L::WIDTH >> 3].iter_mut().enumerate() {
                word.store_block_bytes(j, block);
            }
            declassify(backend, blocks.as_flattened());
            *word = lanes.load_bytes(black_box(blocks.as_flattened()));
        }
    );
}

/// Zeroes `vectors` in a way that the compiler does not remove.
pub fn wipe_vectors<L: Wide>(lanes: L, vectors: &mut [L::Vector]) {
    // If the compiler saw the zero, it would call `memset`, which may use a slow string instruction.
    kernel!(lanes, vectors.fill(black_box(lanes.splat(0))));
    zeroize::optimization_barrier(vectors);
}
