//! The NTT and its inverse.

use crate::backend::field::{Factor, INVERSE_128, Q, ZETAS, multiply};
use crate::backend::{N, NttPoly, Poly, is_within};

/// Algorithm 9.
///
/// A layer takes the bound B to B + q · (1/2 + B/2¹⁶), and seven take q to 5.5q.
pub fn ntt(f: &Poly, f_hat: &mut NttPoly) {
    debug_assert!(is_within(&f.0, Q));
    f_hat.0 = f.0;
    let f = &mut f_hat.0;
    forward_layer::<128>(f);
    forward_layer::<64>(f);
    forward_layer::<32>(f);
    forward_layer::<16>(f);
    forward_layer::<8>(f);
    forward_layer::<4>(f);
    forward_layer::<2>(f);
    debug_assert!(is_within(f, 6 * Q));
}

/// Algorithm 10.
///
/// A layer doubles the bound, and 16 bits hold 9.8q.
pub fn inverse_ntt(f_hat: &NttPoly, f: &mut Poly) {
    debug_assert!(is_within(&f_hat.0, Q));
    f.0 = f_hat.0;
    let f = &mut f.0;
    inverse_layer::<2>(f);
    inverse_layer::<4>(f);
    inverse_layer::<8>(f); // |c| < 8q
    scale(f, INVERSE_128); // |c| < q
    inverse_layer::<16>(f);
    inverse_layer::<32>(f); // |c| < 4q
    scale(f, Factor::ONE); // |c| < q
    inverse_layer::<64>(f);
    inverse_layer::<128>(f); // |c| < 4q
    scale(f, Factor::ONE); // |c| < q
}

/// Lines 4 to 12 of Algorithm 9, for len = `LEN`.
fn forward_layer<const LEN: usize>(f: &mut [i16; N]) {
    let blocks = f.as_chunks_mut::<LEN>().0.as_chunks_mut().0;
    let zetas = &ZETAS[blocks.len()..];
    for ([low, high], &zeta) in blocks.iter_mut().zip(zetas) {
        for (a, b) in low.iter_mut().zip(high) {
            let t = multiply(*b, zeta);
            (*a, *b) = (a.wrapping_add(t), a.wrapping_sub(t));
        }
    }
}

/// Lines 4 to 12 of Algorithm 10, for len = `LEN`.
fn inverse_layer<const LEN: usize>(f: &mut [i16; N]) {
    let blocks = f.as_chunks_mut::<LEN>().0.as_chunks_mut().0;
    let zetas = ZETAS[..2 * blocks.len()].iter().rev();
    for ([low, high], &zeta) in blocks.iter_mut().zip(zetas) {
        for (a, b) in low.iter_mut().zip(high) {
            (*a, *b) = (a.wrapping_add(*b), multiply(b.wrapping_sub(*a), zeta));
        }
    }
}

pub(super) fn scale(f: &mut [i16; N], factor: Factor) {
    for c in f {
        *c = multiply(*c, factor);
    }
}
