//! Matrices with entries that three SHAKE128 blocks do not fill, as 0.8% of entries are. They upset
//! a schedule: a lane stays busy while its neighbours move on.

use kyber_core::backend::HashFunction::{G, H, J};
use kyber_core::backend::MatrixOrder::{Plain, Transposed};
use kyber_core::backend::{ENCODED_POLY_LEN, MAX_LONG_INPUT};
use kyber_workspace::scope;

use super::checked::with_checked;
use crate::harness::all_kernels;
use crate::model;

const CANDIDATES_IN_THREE_BLOCKS: usize = 3 * 112;

// Each seed is a little-endian counter, the first that a search found to have the stated property.
// `the_seeds_are_as_described` checks that they have it.

/// For each two-byte suffix, a seed that needs a fourth block there.
const AT_EACH_ENTRY: [[u32; 4]; 4] =
    [[7, 13, 8, 223], [52, 108, 168, 189], [16, 211, 111, 3], [34, 157, 81, 111]];

/// A rank, a number of entries of that matrix that need a fourth block, and the seed.
const SEVERAL_ENTRIES: [(u8, usize, u32); 4] =
    [(2, 2, 165), (3, 2, 165), (3, 3, 2762), (4, 3, 2762)];

/// The number of candidates that entry (0, 0) reads, and the seed.
const NEAR_THE_BOUNDARY: [(usize, u32); 6] =
    [(288, 8359), (335, 12), (336, 954), (337, 967), (338, 165), (353, 116063)];

fn seed(counter: u32) -> [u8; 32] {
    let mut rho = [0; 32];
    rho[..4].copy_from_slice(&counter.to_le_bytes());
    rho
}

pub fn seeds() -> Vec<[u8; 32]> {
    let near = NEAR_THE_BOUNDARY.map(|(_, counter)| counter);
    let several = SEVERAL_ENTRIES.map(|(.., counter)| counter);
    [AT_EACH_ENTRY.as_flattened(), &near, &several].concat().into_iter().map(seed).collect()
}

#[test]
fn the_seeds_are_as_described() {
    let candidates = |counter, suffix| model::sample_ntt(&seed(counter), suffix).1;
    let is_unlucky = |counter, suffix| candidates(counter, suffix) > CANDIDATES_IN_THREE_BLOCKS;
    let suffixes = |k: u8| (0..k * k).map(move |index| [index / k, index % k]);
    for (&counter, suffix) in AT_EACH_ENTRY.as_flattened().iter().zip(suffixes(4)) {
        assert!(is_unlucky(counter, suffix), "{counter}");
    }
    for (k, count, counter) in SEVERAL_ENTRIES {
        assert_eq!(suffixes(k).filter(|&suffix| is_unlucky(counter, suffix)).count(), count);
    }
    for (count, counter) in NEAR_THE_BOUNDARY {
        assert_eq!(candidates(counter, [0, 0]), count);
    }
}

#[test]
fn in_the_order_of_each_operation() {
    let matrices = seeds().into_iter().flat_map(|rho| [2, 3, 4].map(|k| (rho, k)));
    for (rho, k) in scope::sweep(matrices) {
        let ek_len = ENCODED_POLY_LEN * k + 32;
        for kernels in all_kernels() {
            for order in [Plain, Transposed] {
                // The matrix alone.
                with_checked(kernels, k, |hasher| {
                    hasher.start_matrix(&rho, order);
                    hasher.finish_all();
                });
                // Key generation.
                with_checked(kernels, k, |hasher| {
                    hasher.start_long_hash(H, ek_len);
                    hasher.short_hash(G, 1);
                    hasher.start_matrix(&rho, order);
                    hasher.prf(&vec![if k == 2 { 3 } else { 2 }; 2 * k]);
                    for i in 0..k {
                        hasher.matrix_row(i);
                        hasher.absorb(ENCODED_POLY_LEN);
                    }
                    hasher.finish_long_hash();
                });
                // Encapsulation.
                with_checked(kernels, k, |hasher| {
                    hasher.start_long_hash(H, ek_len);
                    hasher.absorb(ek_len);
                    hasher.start_matrix(&rho, order);
                    hasher.finish_long_hash();
                    hasher.short_hash(G, 32);
                    hasher.prf(&vec![2; 2 * k + 1]);
                    hasher.finish_all();
                });
                // Decapsulation.
                with_checked(kernels, k, |hasher| {
                    hasher.start_matrix(&rho, order);
                    hasher.start_long_hash(J, MAX_LONG_INPUT * k / 4);
                    hasher.absorb(MAX_LONG_INPUT);
                    hasher.short_hash(G, 32);
                    hasher.prf(&vec![2; 2 * k + 1]);
                    (0..k).for_each(|i| hasher.matrix_row(i));
                    hasher.finish_long_hash();
                });
            }
        }
    }
}
