//! The `Hasher` contract. A vector backend decides at run time what shares a permutation, so each
//! result is checked with the other jobs at every stage.

mod checked;
mod orders;
pub mod unlucky;

use kyber_core::backend::HashFunction::{G, H, J};
use kyber_core::backend::MatrixOrder::{Plain, Transposed};
use kyber_core::backend::{MAX_LONG_INPUT, MAX_RANK};
use kyber_workspace::{Stream, scope};
use sha3::{Digest, Sha3_256};

use self::checked::with_checked;
use crate::harness::all_kernels;

/// The bytes that H and J absorb per permutation.
const RATE: usize = 136;

/// Rank 0 has no matrix.
const RANKS: [usize; 4] = [0, 2, 3, 4];

/// The most noise that one operation needs: y, e₁ and e₂.
const MAX_NOISE: usize = 2 * MAX_RANK + 1;

/// The lengths at which padding or the number of blocks changes, and the greatest.
fn boundary_lengths() -> Vec<usize> {
    let around = |len: usize| len.saturating_sub(2)..=len + 2;
    (0..MAX_LONG_INPUT).step_by(RATE).flat_map(around).chain([MAX_LONG_INPUT]).collect()
}

#[test]
fn short_hashes_of_every_length() {
    for kernels in all_kernels() {
        with_checked(kernels, 0, |hasher| {
            for suffix_len in 0..=32 {
                [G, H, J].into_iter().for_each(|function| hasher.short_hash(function, suffix_len));
            }
        });
    }
}

#[test]
fn prf_with_every_count_and_mix_of_widths() {
    let mixes = (0..=MAX_NOISE).flat_map(|count| (0..1 << count).map(move |mix| (count, mix)));
    for (count, mix) in scope::sweep(mixes) {
        let etas: Vec<usize> = (0..count).map(|n| 2 + (mix >> n & 1)).collect();
        for kernels in all_kernels() {
            with_checked(kernels, 0, |hasher| hasher.prf(&etas));
            // Again, with other work waiting for the idle lanes.
            with_checked(kernels, 2 + mix % 3, |hasher| {
                hasher.start_matrix(&[mix as u8; 32], Plain);
                hasher.start_long_hash(H, 3 * RATE + 7);
                hasher.absorb(3 * RATE + 7);
                hasher.prf(&etas);
                hasher.finish_all();
            });
        }
    }
}

#[test]
fn long_hashes_of_every_length() {
    for len in scope::sweep(0..=MAX_LONG_INPUT) {
        for kernels in all_kernels() {
            with_checked(kernels, 0, |hasher| {
                for function in [H, J] {
                    hasher.start_long_hash(function, len);
                    hasher.finish_long_hash();
                }
            });
        }
    }
}

#[test]
fn public_hashes_at_block_boundaries() {
    for len in scope::sweep(boundary_lengths()) {
        let bytes = Stream::new("public").bytes(len);
        for kernels in all_kernels() {
            let expected = Sha3_256::digest(&bytes);
            assert_eq!(kernels.hash_public(&bytes), *expected, "{}: {len}", kernels.name());
        }
    }
}

#[test]
fn long_hashes_at_block_boundaries_beside_each_matrix() {
    let cases = boundary_lengths().into_iter().flat_map(|len| [2, 3, 4].map(|k| (len, k)));
    for (len, k) in scope::sweep(cases) {
        for kernels in all_kernels() {
            for (function, order) in [(H, Plain), (J, Transposed)] {
                for hash_ends_first in [false, true] {
                    with_checked(kernels, k, |hasher| {
                        hasher.start_long_hash(function, len);
                        hasher.absorb(len);
                        hasher.start_matrix(&[len as u8; 32], order);
                        if !hash_ends_first {
                            (0..k).for_each(|i| hasher.matrix_row(i));
                        }
                        hasher.finish_all();
                    });
                }
            }
        }
    }
}

/// A short hash between the pieces gives the backend a permutation to absorb in, too early or not.
#[test]
fn long_hashes_split_at_every_point() {
    for len in [2 * RATE - 1, 2 * RATE, 2 * RATE + 1] {
        for first in scope::sweep(0..=len) {
            for kernels in all_kernels() {
                with_checked(kernels, 2, |hasher| {
                    hasher.start_matrix(&[first as u8; 32], Plain);
                    hasher.start_long_hash(H, len);
                    hasher.absorb(first);
                    hasher.short_hash(G, 1);
                    hasher.matrix_row(0);
                    hasher.absorb(len - first);
                    hasher.prf(&[2]);
                    hasher.finish_all();
                });
            }
        }
    }
}

#[test]
fn long_hashes_in_equal_pieces() {
    for piece in [1, 7, 8, 32, RATE - 1, RATE, RATE + 1, 384] {
        for kernels in all_kernels() {
            with_checked(kernels, 0, |hasher| {
                hasher.start_long_hash(J, MAX_LONG_INPUT);
                (0..MAX_LONG_INPUT.div_ceil(piece)).for_each(|_| hasher.absorb(piece));
                hasher.finish_long_hash();
            });
        }
    }
}
