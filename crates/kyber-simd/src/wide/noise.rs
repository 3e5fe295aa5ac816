//! SamplePolyCBD (FIPS 203, Algorithm 8), straight from the PRF's words.

use kyber_simd::backend::wide::{Wide, WidePoly};
use kyber_simd::backend::{first_layers_of_small, unroll};

use super::bits::field;
use super::kernel;
use super::ntt::last_five_layers;

/// Sets `f_hat` to the NTT of the noise in `words`, which are 32η. Output: |c| < 6q.
#[inline(never)]
pub fn noise_ntt<L: Wide>(lanes: L, words: &[L::Vector], f_hat: &mut WidePoly<L>) {
    match words.len() {
        64 => kernel!(lanes, first_two_layers::<L, 4>(lanes, words, f_hat)),
        96 => kernel!(lanes, first_two_layers::<L, 6>(lanes, words, f_hat)),
        len => unreachable!("no parameter set has {len} words of noise"),
    }
    last_five_layers(lanes, f_hat);
}

/// Output: |c| < 2.2q.
#[inline(always)]
fn first_two_layers<L: Wide, const BITS: usize>(
    lanes: L,
    words: &[L::Vector],
    f: &mut WidePoly<L>,
) {
    let words = &words[..16 * BITS];
    // Eight fields are a whole number of words.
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
                let quarters = first_layers_of_small(lanes, quarters);
                unroll(
                    4,
                    #[inline(always)]
                    |quarter| f.c[64 * quarter + 8 * eight + i] = quarters[quarter],
                );
            },
        );
    }
}
