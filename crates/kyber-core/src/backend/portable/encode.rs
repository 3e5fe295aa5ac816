//! Encoding and compression. Eight coefficients of d bits are d bytes, and fit one integer.

use core::hint::black_box;

use crate::backend::field::{self, Q};
use crate::backend::{EncodedPoly, N, NttPoly, Poly, is_within};

pub fn encode(f_hat: &NttPoly, bytes: &mut EncodedPoly) {
    byte_encode::<12>(&f_hat.0, bytes, field::canonical);
}

pub fn decode(bytes: &EncodedPoly, f_hat: &mut NttPoly) {
    byte_decode::<12>(bytes, &mut f_hat.0, |c, bits| *c = bits as i16);
}

/// Six bytes hold four fields. Adding 2¹² − q to each carries out of the lowest one that is q or more,
/// and out of none if there is no such.
pub fn is_reduced(bytes: &EncodedPoly) -> bool {
    const FIELDS: u64 = 1 | 1 << 12 | 1 << 24 | 1 << 36;
    const ADDEND: u64 = ((1 << 12) - Q as u64) * FIELDS;
    let carries = |word: u64| word.wrapping_add(ADDEND) ^ word ^ ADDEND;
    let mut all = 0;
    for group in bytes.as_chunks::<24>().0 {
        // Whole words are cheaper to load than six bytes, and no carry depends on what lies above.
        let word = |start: usize| u64::from_le_bytes(group[start..].as_chunks().0[0]);
        all |= carries(word(0)) | carries(word(6)) | carries(word(12)) | carries(word(16) >> 16);
    }
    all & FIELDS << 12 == 0
}

pub fn compress(d: usize, f: &Poly, bytes: &mut [u8]) {
    fn to_bits<const D: usize>(f: &Poly, bytes: &mut [u8]) {
        byte_encode::<D>(&f.0, bytes, |c| field::compress(D, c));
    }
    debug_assert!(is_within(&f.0, 2 * Q));
    match d {
        1 => to_bits::<1>(f, bytes),
        4 => to_bits::<4>(f, bytes),
        5 => to_bits::<5>(f, bytes),
        10 => to_bits::<10>(f, bytes),
        11 => to_bits::<11>(f, bytes),
        _ => unreachable!("no parameter set has d = {d}"),
    }
}

pub fn decompress(d: usize, bytes: &[u8], f: &mut Poly) {
    fn from_bits<const D: usize>(bytes: &[u8], f: &mut Poly) {
        byte_decode::<D>(bytes, &mut f.0, |c, bits| *c = field::decompress(D, bits));
    }
    match d {
        1 => from_bits::<1>(bytes, f),
        4 => from_bits::<4>(bytes, f),
        5 => from_bits::<5>(bytes, f),
        10 => from_bits::<10>(bytes, f),
        11 => from_bits::<11>(bytes, f),
        _ => unreachable!("no parameter set has d = {d}"),
    }
}

pub fn difference(a: &[u8], b: &[u8]) -> u32 {
    debug_assert_eq!(a.len(), b.len());
    let words = a.as_chunks().0.iter().zip(b.as_chunks().0);
    words.fold(0, |bits, (&a, &b)| bits | (u32::from_ne_bytes(a) ^ u32::from_ne_bytes(b)))
}

/// Algorithm 5, on the `D` bits that `to_bits` makes of each coefficient.
fn byte_encode<const D: usize>(f: &[i16; N], bytes: &mut [u8], to_bits: impl Fn(i16) -> u16) {
    debug_assert_eq!(bytes.len(), 32 * D);
    for (group, bytes) in f.as_chunks::<8>().0.iter().zip(bytes.as_chunks_mut::<D>().0) {
        let mut packed = 0_u128;
        for (i, &c) in group.iter().enumerate() {
            packed |= u128::from(to_bits(c)) << (i * D);
        }
        bytes.copy_from_slice(&packed.to_le_bytes()[..D]);
    }
}

/// Algorithm 6, which hands `update` each coefficient and its `D` bits.
pub(super) fn byte_decode<const D: usize>(
    bytes: &[u8],
    f: &mut [i16; N],
    update: impl Fn(&mut i16, u16),
) {
    debug_assert_eq!(bytes.len(), 32 * D);
    // A compiler that sees a message bit to be 0 or 1 may turn multiplying by it into a branch.
    let mask: u16 = black_box((1 << D) - 1);
    for (group, bytes) in f.as_chunks_mut::<8>().0.iter_mut().zip(bytes.as_chunks::<D>().0) {
        let mut padded = [0; 16];
        padded[..D].copy_from_slice(bytes);
        let packed = u128::from_le_bytes(padded);
        for (i, c) in group.iter_mut().enumerate() {
            update(c, (packed >> (i * D)) as u16 & mask);
        }
    }
}
