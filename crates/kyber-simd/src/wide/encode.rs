//! Encoding and compression (FIPS 203, section 4.2.1).
//!
//! Compressing to d bits is cheapest from 2^d times the coefficient, in any 16-bit form. So the products
//! are scaled by 2^d, which is free, and these kernels scale whatever they add.

use kyber_core::backend::field::{Factor, Q};

use super::bits::{field, pack};
use super::poly::is_within;
use super::{PairedPoly, Wide, WideNttPoly, WidePoly, WideSeed};
use crate::bounds::{INVERSE_BOUND, NTT_BOUND};
use crate::lanes::{Vector, kernel};
use crate::unroll::unroll;

/// ByteEncode₁₂ of `f_hat`, plus `addend` if there is one, into 192 words.
///
/// Input: |c| < [`NTT_BOUND`] for the addend, and for `f_hat` too if it is alone. Otherwise |c| < q.
#[inline(never)]
pub fn encode<L: Wide>(
    lanes: L,
    f_hat: &WideNttPoly<L>,
    addend: Option<&WideNttPoly<L>>,
    words: &mut [L::Vector],
) {
    debug_assert!(is_within(lanes, &f_hat.c, if addend.is_some() { Q } else { NTT_BOUND }));
    debug_assert!(addend.is_none_or(|addend| is_within(lanes, &addend.c, NTT_BOUND)));
    match addend {
        None => kernel!(
            lanes,
            encode_each(
                lanes,
                #[inline(always)]
                |i| f_hat.c[i],
                words
            )
        ),
        Some(addend) => kernel!(
            lanes,
            encode_each(
                lanes,
                #[inline(always)]
                |i| f_hat.c[i] + addend.c[i],
                words
            )
        ),
    }
}

#[inline(always)]
fn encode_each<L: Wide>(
    lanes: L,
    coefficient: impl Fn(usize) -> L::Vector,
    words: &mut [L::Vector],
) {
    for (group, words) in (0..16).zip(words.as_chunks_mut().0) {
        pack::<L, 12>(
            lanes,
            words,
            #[inline(always)]
            |i| lanes.lift(lanes.reduce(coefficient(16 * group + i))),
        );
    }
}

/// ByteDecode₁₂ of 192 words, as an entry of a matrix. Output: 0 ≤ c < 2¹².
#[inline(never)]
pub fn decode<L: Wide>(lanes: L, words: &[L::Vector], entry: &mut PairedPoly<L>) {
    kernel!(
        lanes,
        for (words, c) in words.as_chunks::<3>().0.iter().zip(entry.0.c.as_chunks_mut::<4>().0) {
            (c[0], c[1]) =
                lanes.pair_lanes(field::<L, 12>(lanes, words, 0), field::<L, 12>(lanes, words, 1));
            (c[2], c[3]) =
                lanes.pair_lanes(field::<L, 12>(lanes, words, 2), field::<L, 12>(lanes, words, 3));
        }
    );
}

/// ByteEncode_du(Compress_du(u + SamplePolyCBD₂(`noise`))), an entry of c₁. `scaled_u` is 2^du · u.
///
/// Input: |c| < [`INVERSE_BOUND`].
#[inline(never)]
pub fn compress_u<L: Wide>(
    lanes: L,
    du: usize,
    scaled_u: &WidePoly<'_, L>,
    noise: &[L::Vector],
    words: &mut [L::Vector],
) {
    debug_assert!(is_within(lanes, scaled_u.c, INVERSE_BOUND));
    match du {
        10 => compress_u_to::<L, 10>(lanes, scaled_u, noise, words),
        11 => compress_u_to::<L, 11>(lanes, scaled_u, noise, words),
        _ => unreachable!("no parameter set has du = {du}"),
    }
}

#[inline(always)]
fn compress_u_to<L: Wide, const DU: usize>(
    lanes: L,
    scaled_u: &WidePoly<'_, L>,
    noise: &[L::Vector],
    words: &mut [L::Vector],
) {
    let groups = scaled_u.c.as_chunks::<16>().0.iter().zip(noise.as_chunks::<4>().0);
    kernel!(
        lanes,
        for ((u, noise), words) in groups.zip(words.as_chunks_mut().0) {
            pack::<L, DU>(
                lanes,
                words,
                #[inline(always)]
                |i| lanes.compress_scaled::<DU>(u[i] + scaled_noise::<L, DU>(lanes, noise, i)),
            );
        }
    );
}

/// ByteEncode_dv(Compress_dv(v + SamplePolyCBD₂(`noise`) + μ)), which is c₂, where μ is the decompressed
/// `message`. `scaled_v` is 2^du · v, since one product gives both u and v.
///
/// Input: |c| < [`INVERSE_BOUND`].
#[inline(never)]
pub fn compress_v<L: Wide>(
    lanes: L,
    (du, dv): (usize, usize),
    scaled_v: &WidePoly<'_, L>,
    noise: &[L::Vector],
    message: &WideSeed<L>,
    words: &mut [L::Vector],
) {
    debug_assert!(is_within(lanes, scaled_v.c, INVERSE_BOUND));
    match (du, dv) {
        (10, 4) => compress_v_to::<L, 10, 4>(lanes, scaled_v, noise, message, words),
        (11, 5) => compress_v_to::<L, 11, 5>(lanes, scaled_v, noise, message, words),
        _ => unreachable!("no parameter set has du = {du} and dv = {dv}"),
    }
}

#[inline(always)]
fn compress_v_to<L: Wide, const DU: usize, const DV: usize>(
    lanes: L,
    scaled_v: &WidePoly<'_, L>,
    noise: &[L::Vector],
    message: &WideSeed<L>,
    words: &mut [L::Vector],
) {
    const HALF: Factor = Factor::new((Q as i32 + 1) >> 1);
    let scaled_half = const { Factor::new(1 << DU).times(HALF).value };
    let rescale = const { HALF.pow((DU - DV) as u32) };
    let groups = scaled_v.c.as_chunks::<16>().0.iter().zip(noise.as_chunks::<4>().0).zip(message);
    kernel!(
        lanes,
        for (((v, noise), &message), words) in groups.zip(words.as_chunks_mut().0) {
            pack::<L, DV>(
                lanes,
                words,
                #[inline(always)]
                |i| {
                    let mu =
                        lanes.splat(0).greater_than(message << (15 - i)) & lanes.splat(scaled_half);
                    let sum = v[i] + scaled_noise::<L, DU>(lanes, noise, i) + mu;
                    lanes.compress_scaled::<DV>(lanes.multiply(sum, lanes.splat_factor(rescale)))
                },
            );
        }
    );
}

/// Decompress_du(ByteDecode_du(`words`)), in the memory of `room`. Output: 0 ≤ c < q.
#[inline(never)]
pub fn decompress<'a, L: Wide>(
    lanes: L,
    du: usize,
    words: &[L::Vector],
    room: &'a mut WideNttPoly<L>,
) -> WidePoly<'a, L> {
    let mut f = WidePoly { c: &mut room.c };
    match du {
        10 => decompress_from::<L, 10>(lanes, words, &mut f),
        11 => decompress_from::<L, 11>(lanes, words, &mut f),
        _ => unreachable!("no parameter set has du = {du}"),
    }
    f
}

#[inline(always)]
fn decompress_from<L: Wide, const D: usize>(
    lanes: L,
    words: &[L::Vector],
    f: &mut WidePoly<'_, L>,
) {
    kernel!(
        lanes,
        for (words, c) in words.as_chunks::<D>().0.iter().zip(f.c.as_chunks_mut::<16>().0) {
            unroll(
                16,
                #[inline(always)]
                |i| c[i] = lanes.decompress::<D>(field::<L, D>(lanes, words, i)),
            );
        }
    );
}

/// ByteEncode₁(Compress₁(v − w)), where v is decompressed from `c2`, and `doubled_w` is 2w.
///
/// Input: |c| < [`INVERSE_BOUND`].
#[inline(never)]
pub fn recover_message<L: Wide>(
    lanes: L,
    dv: usize,
    c2: &[L::Vector],
    doubled_w: &WidePoly<'_, L>,
    message: &mut WideSeed<L>,
) {
    debug_assert!(is_within(lanes, doubled_w.c, INVERSE_BOUND));
    match dv {
        4 => recover_message_from::<L, 4>(lanes, c2, doubled_w, message),
        5 => recover_message_from::<L, 5>(lanes, c2, doubled_w, message),
        _ => unreachable!("no parameter set has dv = {dv}"),
    }
}

#[inline(always)]
fn recover_message_from<L: Wide, const DV: usize>(
    lanes: L,
    v_words: &[L::Vector],
    doubled_w: &WidePoly<'_, L>,
    message: &mut WideSeed<L>,
) {
    let groups = v_words.as_chunks::<DV>().0.iter().zip(doubled_w.c.as_chunks::<16>().0);
    kernel!(
        lanes,
        for ((v_words, w), message) in groups.zip(message.as_chunks_mut().0) {
            pack::<L, 1>(
                lanes,
                message,
                #[inline(always)]
                |i| {
                    let v = lanes.decompress::<DV>(field::<L, DV>(lanes, v_words, i));
                    lanes.compress_scaled::<1>(v + v - w[i])
                },
            );
        }
    );
}

/// 2^`D` times coefficient `i` of noise with η = 2. Output: |c| ≤ 2¹².
#[inline(always)]
fn scaled_noise<L: Wide, const D: usize>(lanes: L, words: &[L::Vector], i: usize) -> L::Vector {
    lanes.binomial::<4>(field::<L, 4>(lanes, words, i)) << D
}
