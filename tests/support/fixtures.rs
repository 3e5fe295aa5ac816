//! Inputs and comparisons that several tests use.

use std::fmt::{Arguments, Debug};

use kyber_simd::{Algorithm, DecapsulationKey, Kem, ParameterSet};

use crate::Stream;
use crate::subject::{KeyPair, reference};

/// Enough items to fill the widest batch and leave a tail.
pub const MANY: usize = 32 + 5;

/// `count` pseudorandom arrays.
pub fn arrays<const N: usize>(label: &str, count: usize) -> Vec<[u8; N]> {
    let mut stream = Stream::new(label);
    (0..count).map(|_| stream.array()).collect()
}

/// The same `count` key pairs on every call.
pub fn key_pairs(algorithm: Algorithm, count: usize) -> Vec<KeyPair> {
    reference(algorithm).keys_from_seeds(&arrays("seeds", count))
}

/// The first of [`key_pairs`].
pub fn key_pair(algorithm: Algorithm) -> KeyPair {
    key_pairs(algorithm, 1).remove(0)
}

/// The key of `label`.
pub fn typed_key<P: ParameterSet>(kem: Kem<P>, label: &str) -> DecapsulationKey<P> {
    let Ok(dk) = kem.generate_with_rng(&mut Stream::new(label));
    dk
}

/// The public half of each pair.
pub fn public_keys(pairs: &[KeyPair]) -> Vec<&[u8]> {
    pairs.iter().map(|pair| &pair.ek[..]).collect()
}

/// Borrows each item.
pub fn slices(items: &[Vec<u8>]) -> Vec<&[u8]> {
    items.iter().map(Vec::as_slice).collect()
}

/// Sets coefficient `index` of a vector that ByteEncode₁₂ made.
pub fn set_coefficient(encoded: &mut [u8], index: usize, value: u16) {
    for bit in 0..12 {
        let (byte, shift) = ((12 * index + bit) / 8, (12 * index + bit) % 8);
        encoded[byte] = encoded[byte] & !(1 << shift) | ((value >> bit & 1) as u8) << shift;
    }
}

/// As `assert_eq!`, but shows only the first item that differs.
#[track_caller]
pub fn assert_items<T: PartialEq + Debug>(found: &[T], expected: &[T], context: Arguments<'_>) {
    assert_eq!(found.len(), expected.len(), "{context}: the number of results");
    for (i, (found, expected)) in found.iter().zip(expected).enumerate() {
        assert_eq!(found, expected, "{context}: item {i}");
    }
}
