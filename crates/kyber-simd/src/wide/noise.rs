//! SamplePolyCBD (FIPS 203, Algorithm 8), straight from the PRF's words.

use super::bits::field;
use super::ntt::last_five_layers;
use super::poly::is_within;
use super::{Wide, WideNttPoly};
use crate::bounds::NTT_BOUND;
use crate::butterflies::first_layers_of_small;
use crate::lanes::kernel;
use crate::unroll::unroll;

/// Sets `f_hat` to NTT(SamplePolyCBD_η(`words`)), for 32η words. Output: |c| < [`NTT_BOUND`].
#[inline(never)]
pub fn noise_ntt<L: Wide>(lanes: L, words: &[L::Vector], f_hat: &mut WideNttPoly<L>) {
    match words.len() {
        64 => kernel!(lanes, first_two_layers::<L, 4>(lanes, words, f_hat)),
        96 => kernel!(lanes, first_two_layers::<L, 6>(lanes, words, f_hat)),
        len => unreachable!("no parameter set has {len} words of noise"),
    }
    last_five_layers(lanes, &mut f_hat.c);
    debug_assert!(is_within(lanes, &f_hat.c, NTT_BOUND));
}

/// Output: |c| < 2.2q.
#[inline(always)]
fn first_two_layers<L: Wide, const BITS: usize>(
    lanes: L,
    words: &[L::Vector],
    f: &mut WideNttPoly<L>,
) {
    let words = &words[..16 * BITS];
    // Eight coefficients take a whole number of words, so each step starts at the start of a word.
    for eight in 0..8 {
        unroll(
            8,
            #[inline(always)]
            |i| {
                let mut quarters = [lanes.splat(0); 4];
                unroll(
                    4,
                    #[inline(always)]
                    |quarter| {
                        let words = &words[(8 * quarter + eight) * (BITS >> 1)..];
                        quarters[quarter] =
                            lanes.binomial::<BITS>(field::<L, BITS>(lanes, words, i));
                    },
                );
                let quarters = first_layers_of_small(
                    #[inline(always)]
                    |j, factor| quarters[j] * lanes.splat(factor),
                );
                unroll(
                    4,
                    #[inline(always)]
                    |quarter| f.c[64 * quarter + 8 * eight + i] = quarters[quarter],
                );
            },
        );
    }
}
