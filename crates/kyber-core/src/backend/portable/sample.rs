//! The two samplers.

use super::encode::byte_decode;
use crate::backend::field::Q;
use crate::backend::{N, Noise, NttPoly, Poly, SHAKE128};

/// Lines 4 to 16 of Algorithm 7: appends the candidates of `stream` that are below q to the `count`
/// coefficients that `a_hat` has, until it is full, and returns the new count.
///
/// The stream is public, and its length a multiple of 3.
pub fn accept_candidates(stream: &[u8], a_hat: &mut NttPoly, mut count: usize) -> usize {
    for bytes in stream.as_chunks().0 {
        let [c0, c1, c2] = bytes.map(i16::from);
        for candidate in [c0 | (c1 & 0xf) << 8, c1 >> 4 | c2 << 4] {
            if count == N {
                return count;
            }
            // The next candidate overwrites a rejected one, which saves an unpredictable branch.
            a_hat.0[count] = candidate;
            count += usize::from(candidate < Q);
        }
    }
    count
}

/// The same on the words of a state.
pub fn accept_block(xof: &[u64; 25], a_hat: &mut NttPoly, count: usize) -> usize {
    let mut block = [0; SHAKE128.rate];
    for (bytes, word) in block.as_chunks_mut().0.iter_mut().zip(xof) {
        *bytes = word.to_le_bytes();
    }
    accept_candidates(&block, a_hat, count)
}

/// Algorithm 8, added to `f`.
pub fn add_noise(noise: &Noise, f: &mut Poly) {
    match noise.eta {
        2 => byte_decode::<4>(noise.bytes(), &mut f.0, add_binomial::<2>),
        3 => byte_decode::<6>(noise.bytes(), &mut f.0, add_binomial::<3>),
        eta => unreachable!("no parameter set has η = {eta}"),
    }
}

/// Adds the first η bits to `c` and subtracts the next η.
fn add_binomial<const ETA: usize>(c: &mut i16, bits: u16) {
    // Both sums at once, in bits 0.. and η.. of one word.
    let sums = (0..ETA).fold(0_u16, |sums, j| sums.wrapping_add(bits >> j & (1 << ETA | 1)));
    let (x, y) = (sums & ((1 << ETA) - 1), sums >> ETA);
    *c = c.wrapping_add_unsigned(x).wrapping_sub_unsigned(y);
}
