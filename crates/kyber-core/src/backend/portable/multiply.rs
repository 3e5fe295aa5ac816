//! Products in T_q.
//!
//! BaseCaseMultiply (Algorithm 12) is c₀ = a₀b₀ + a₁b₁γ and c₁ = a₀b₁ + a₁b₀. With (b₀, b₁γ) and
//! (b₁, b₀) at hand, each is a dot product with (a₀, a₁), and a whole row is summed before reducing.

use crate::backend::field::{GAMMAS, MONTGOMERY_RADIX, Q, montgomery_reduce, multiply};
use crate::backend::{Multiplicand, NttPoly, is_within};

/// Stores (b₀, b₁γ) and (b₁, b₀), times the 2¹⁶ that the reduction will remove. Output: |c| < 0.81q.
pub fn prepare_multiplicand(g_hat: &NttPoly, multiplicand: &mut Multiplicand) {
    debug_assert!(is_within(&g_hat.0, 6 * Q));
    let [for_c0, for_c1] = multiplicand.0.each_mut().map(|half| half.as_chunks_mut().0);
    for (i, pair) in g_hat.0.as_chunks().0.iter().enumerate() {
        let [b0, b1] = pair.map(|b| multiply(b, MONTGOMERY_RADIX));
        for_c0[i] = [b0, multiply(b1, GAMMAS[i])];
        for_c1[i] = [b1, b0];
    }
}

/// Algorithm 11, summed over a vector.
///
/// Eight products of 2¹² and 0.81q reduce to less than 0.41q + q/2.
pub fn inner_product(f_hat: &[NttPoly], g_hat: &[Multiplicand], h_hat: &mut NttPoly) {
    debug_assert_eq!(f_hat.len(), g_hat.len());
    for (i, pair) in h_hat.0.as_chunks_mut().0.iter_mut().enumerate() {
        let mut sums = [0_i32; 2];
        for (f, g) in f_hat.iter().zip(g_hat) {
            for (sum, b) in sums.iter_mut().zip(&g.0) {
                let product = |j: usize| i32::from(f.0[j]).wrapping_mul(i32::from(b[j]));
                *sum = sum.wrapping_add(product(2 * i)).wrapping_add(product(2 * i + 1));
            }
        }
        *pair = sums.map(montgomery_reduce);
    }
    debug_assert!(is_within(&h_hat.0, Q));
}
