//! Products in T_q.

use crate::backend::field::{GAMMAS, MONTGOMERY_RADIX, Q, montgomery_reduce, multiply};
use crate::backend::{NttPoly, is_within};

pub fn scale_multiplicand(g_hat: &mut NttPoly) {
    debug_assert!(is_within(&g_hat.0, 6 * Q));
    super::ntt::scale(&mut g_hat.0, MONTGOMERY_RADIX);
}

/// BaseCaseMultiply (Algorithm 12) is c₀ = a₀b₀ + a₁b₁γ and c₁ = a₀b₁ + a₁b₀. The sum so far is scaled as b is, and
/// goes through the same reduction.
///
/// Two products of 2¹² and 0.81q, and one of q and q/2, reduce to less than 0.13q + q/2.
pub fn add_product(f_hat: &NttPoly, g_hat: &NttPoly, sum: &mut NttPoly) {
    let times = |a: i16, b: i16| i32::from(a).wrapping_mul(i32::from(b));
    let pairs = f_hat.0.as_chunks().0.iter().zip(g_hat.0.as_chunks().0).zip(GAMMAS.iter());
    for ([c0, c1], ((&[a0, a1], &[b0, b1]), &gamma)) in
        sum.0.as_chunks_mut().0.iter_mut().zip(pairs)
    {
        let add = |c: i16, for_a0: i16, for_a1: i16| {
            let product = times(a0, for_a0).wrapping_add(times(a1, for_a1));
            montgomery_reduce(product.wrapping_add(times(c, MONTGOMERY_RADIX.value)))
        };
        (*c0, *c1) = (add(*c0, b0, multiply(b1, gamma)), add(*c1, b1, b0));
    }
    debug_assert!(is_within(&sum.0, Q));
}
