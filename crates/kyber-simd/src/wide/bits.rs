//! ByteEncode and ByteDecode (FIPS 203, Algorithms 5 and 6). Sixteen fields of D bits are D words.

use crate::lanes::Lanes;
use crate::unroll::unroll;

/// Field `i` of `words`.
#[inline(always)]
pub fn field<L: Lanes, const D: usize>(lanes: L, words: &[L::Vector], i: usize) -> L::Vector {
    let (word, offset) = ((i * D) >> 4, (i * D) & 15);
    let mut bits = words[word] >> offset;
    if offset + D > 16 {
        bits = bits | words[word + 1] << (16 - offset);
    }
    bits & lanes.splat((1 << D) - 1)
}

/// Sets `words` to the sixteen fields `value(i)`, each below 2^`D`.
#[inline(always)]
pub fn pack<L: Lanes, const D: usize>(
    lanes: L,
    words: &mut [L::Vector; D],
    value: impl Fn(usize) -> L::Vector,
) {
    let mut pending = lanes.splat(0);
    unroll(
        16,
        #[inline(always)]
        |i| {
            let (word, offset, value) = ((i * D) >> 4, (i * D) & 15, value(i));
            pending = pending | value << offset;
            if offset + D >= 16 {
                words[word] = pending;
                pending = if offset + D > 16 { value >> (16 - offset) } else { lanes.splat(0) };
            }
        },
    );
}
