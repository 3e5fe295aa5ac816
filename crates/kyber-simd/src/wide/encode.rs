//! Encoding and compression (FIPS 203, section 4.2.1).
//!
//! Compressing to d bits is cheapest from 2^d times the coefficient, in any 16-bit form. So the products
//! are scaled by 2^d, which is free, and these kernels scale whatever they add.

use kyber_simd::backend::field::{Factor, Q, Q_INVERSE};
use kyber_simd::backend::wide::{PairedPoly, Wide, WidePoly};
use kyber_simd::backend::{Vector, unroll};

use super::bits::{field, pack};
use super::kernel;

/// ByteEncode₁₂ of `f_hat`, plus `addend` if there is one, into 192 words. The sum must fit 16 bits.
#[inline(never)]
pub fn encode<L: Wide>(
    lanes: L,
    f_hat: &WidePoly<L>,
    addend: Option<&WidePoly<L>>,
    words: &mut [L::Vector],
) {
    match addend {
        None => kernel!(lanes, encode_each(lanes, |i| f_hat.c[i], words)),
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

/// An entry of c₁: Compress_`DU`(u + e₁), where `scaled_u` is 2^`DU` · u and `noise` is 64 words.
///
/// Input: |c| ≤ [`INVERSE_BOUND`](super::ntt::INVERSE_BOUND).
#[inline(never)]
pub fn compress_u<L: Wide, const DU: usize>(
    lanes: L,
    scaled_u: &WidePoly<L>,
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
                |i| compress_scaled::<L, DU>(lanes, u[i] + scaled_noise::<L, DU>(lanes, noise, i)),
            );
        }
    );
}

/// c₂: Compress_`DV`(v + e₂ + μ), where `scaled_v` is 2^`DU` · v like u, and `message` is 16 words.
///
/// Input: |c| ≤ [`INVERSE_BOUND`](super::ntt::INVERSE_BOUND).
#[inline(never)]
pub fn compress_v<L: Wide, const DU: usize, const DV: usize>(
    lanes: L,
    scaled_v: &WidePoly<L>,
    noise: &[L::Vector],
    message: &[L::Vector],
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
                    compress_scaled::<L, DV>(
                        lanes,
                        lanes.multiply(sum, lanes.splat_factor(rescale)),
                    )
                },
            );
        }
    );
}

/// Decompress_`D`(ByteDecode_`D`) of 16D words. Output: 0 ≤ c < q.
#[inline(never)]
pub fn decompress<L: Wide, const D: usize>(lanes: L, words: &[L::Vector], f: &mut WidePoly<L>) {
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

/// The 16 words of Compress₁(v − w), where `v_words` are c₂ and `doubled_w` is 2w.
///
/// Input: |c| ≤ [`INVERSE_BOUND`](super::ntt::INVERSE_BOUND).
#[inline(never)]
pub fn recover_message<L: Wide, const DV: usize>(
    lanes: L,
    v_words: &[L::Vector],
    doubled_w: &WidePoly<L>,
    message: &mut [L::Vector],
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
                    compress_scaled::<L, 1>(lanes, v + v - w[i])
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

/// Compress_`D`(u) from any x ≡ 2^`D` · u but −2¹⁵.
///
/// With x = 2^D · u − nq, the result is n + ⌈x/q⌋, and n ≡ −x/q modulo 2^D.
#[inline(always)]
fn compress_scaled<L: Wide, const D: usize>(lanes: L, x: L::Vector) -> L::Vector {
    // 2¹¹ · x/q, to within 0.25 of its floor; no x/q is closer to a half than 0.3 of these units.
    const RECIPROCAL: i16 = (1_u32 << 26).div_ceil(Q as u32) as i16;
    let quotient =
        (x - lanes.splat(1)).mul_rounded(lanes.splat(RECIPROCAL)).mul_rounded(lanes.splat(1 << 4));
    (quotient - x * lanes.splat(Q_INVERSE)) & lanes.splat((1 << D) - 1)
}
