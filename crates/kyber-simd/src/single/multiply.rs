//! Products in T_q.
//!
//! BaseCaseMultiply (Algorithm 12) is c₀ = a₀b₀ + a₁b₁γ and c₁ = a₀b₁ + a₁b₀. With (b₀, b₁γ) and
//! (b₁, b₀) at hand, each is a dot product with (a₀, a₁), and a whole row is summed before reducing.

use kyber_core::backend::field::{GAMMAS, MONTGOMERY_RADIX, Q};
use kyber_core::backend::{N, NttPoly, is_within};

use super::vectors::{Coefficients, Room, fill_in_loop, for_each_vector, vector};
use crate::lanes::{FactorTable, Lanes, Vector};

/// An element of T_q as the second operand of those dot products: for c₀, and for c₁.
pub type Multiplicand = [NttPoly; 2];

/// (2¹⁶, 2¹⁶γ) for each pair.
static TWISTS: FactorTable<N> = {
    let mut twists = [MONTGOMERY_RADIX; N];
    let mut i = 0;
    while i < GAMMAS.len() {
        twists[2 * i + 1] = MONTGOMERY_RADIX.times(GAMMAS[i]);
        i += 1;
    }
    FactorTable::new(twists)
};

const SWAP_PAIRS: [u8; 16] = [2, 3, 0, 1, 6, 7, 4, 5, 10, 11, 8, 9, 14, 15, 12, 13];

/// Stores 2¹⁶ · (b₀, b₁γ) and 2¹⁶ · (b₁, b₀). Input: |c| < 6q. Output: |c| < 0.81q.
#[inline(always)]
pub fn prepare_multiplicand<L: Lanes>(
    lanes: L,
    g_hat: &Coefficients,
    multiplicand: &mut Multiplicand,
) {
    debug_assert!(is_within(g_hat, 6 * Q));
    let [NttPoly(for_c0), NttPoly(for_c1)] = multiplicand;
    let radix = lanes.splat_factor(MONTGOMERY_RADIX);
    let swap_pairs = lanes.load_blocks(|_| &SWAP_PAIRS);
    for_each_vector::<L>(
        #[inline(always)]
        |i| {
            let (b, start) = (vector(lanes, g_hat, i), i * L::WIDTH);
            lanes.multiply(b, TWISTS.load(lanes, i)).store(&mut for_c0[start..]);
            lanes.multiply(b, radix).lookup(swap_pairs).store(&mut for_c1[start..]);
        },
    );
}

/// Input: 0 ≤ c < 2¹². Output: |c| < 2k · 2¹² · 0.81q / 2¹⁶ + q/2 < q.
#[inline(always)]
pub fn inner_product<'a, L: Lanes>(
    lanes: L,
    f_hat: &[NttPoly],
    g_hat: &[Multiplicand],
    room: &'a mut Room,
) -> &'a mut Coefficients {
    let h_hat = match f_hat.len() {
        2 => sum_of_products::<L, 2>(lanes, f_hat, g_hat, room),
        3 => sum_of_products::<L, 3>(lanes, f_hat, g_hat, room),
        4 => sum_of_products::<L, 4>(lanes, f_hat, g_hat, room),
        k => unreachable!("no parameter set has k = {k}"),
    };
    debug_assert!(is_within(h_hat, Q));
    h_hat
}

#[inline(always)]
fn sum_of_products<'a, L: Lanes, const K: usize>(
    lanes: L,
    f_hat: &[NttPoly],
    g_hat: &[Multiplicand],
    room: &'a mut Room,
) -> &'a mut Coefficients {
    let (f_hat, g_hat) = (&f_hat[..K], &g_hat[..K]);
    fill_in_loop::<L>(
        room,
        #[inline(always)]
        |i| {
            let a = vector(lanes, &f_hat[0].0, i);
            let mut c0 = lanes.dot(a, vector(lanes, &g_hat[0][0].0, i));
            let mut c1 = lanes.dot(a, vector(lanes, &g_hat[0][1].0, i));
            for j in 1..K {
                let a = vector(lanes, &f_hat[j].0, i);
                c0 = lanes.add_dot(c0, a, vector(lanes, &g_hat[j][0].0, i));
                c1 = lanes.add_dot(c1, a, vector(lanes, &g_hat[j][1].0, i));
            }
            lanes.reduce_sums(c0, c1)
        },
    )
}
