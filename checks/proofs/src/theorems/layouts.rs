//! The layouts of a batch, in which each lane of a vector belongs to an operation of its own.

use crate::domains::wires::Wire;

/// Vector i has bits 16i to 16i + 15 of every operation's string.
pub fn transposed<Bit: Copy>(strings: &[Vec<Bit>]) -> Vec<Bit> {
    let vector = |i: usize| strings.iter().flat_map(move |string| &string[16 * i..][..16]);
    (0..strings[0].len() / 16).flat_map(vector).copied().collect()
}

/// The string of one of `width` operations.
pub fn string_of<Bit: Copy>(vectors: &[Bit], width: usize, operation: usize) -> Vec<Bit> {
    vectors.chunks(16).skip(operation).step_by(width).flatten().copied().collect()
}

/// The vectors of a `WideNttPoly`, whose last four hold nothing.
pub const POLY_VECTORS: usize = 256 + 4;

/// A `WideNttPoly` of each operation's 256 lanes.
pub fn padded<Bit: Wire>(polys: &[Vec<Bit>]) -> Vec<Bit> {
    let mut vectors = transposed(polys);
    vectors.resize(16 * polys.len() * POLY_VECTORS, Bit::UNDEFINED);
    vectors
}

/// From a `WideNttPoly` to a `PairedPoly`, or back. The lowest bits of the vector's number and the lane's change places.
pub fn paired<Bit: Copy>(vectors: &[Bit], width: usize) -> Vec<Bit> {
    let source =
        |vector: usize, lane: usize| (vector & !1 | lane & 1) * width + (lane & !1 | vector & 1);
    let lanes =
        (0..vectors.len() / 16).flat_map(|i| &vectors[16 * source(i / width, i % width)..][..16]);
    lanes.copied().collect()
}
