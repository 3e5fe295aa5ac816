//! Sums, and products in T_q, sixteen coefficients at a time. The portable backend has the derivation.

use kyber_core::backend::field::{MONTGOMERY_RADIX, Q, Q_INVERSE};
use kyber_core::backend::{N, NttPoly, is_within};

use super::Armv7Neon;
use super::assembly::neon;
use super::factors::{Factors, TWISTS};

impl Armv7Neon {
    /// f ← f + `factor` · g, not reduced.
    pub(super) fn add_multiple(self, f: &mut [i16; N], factor: i16, g: &[i16; N]) {
        // SAFETY: `self` proves NEON. Sixteen steps are one polynomial at each pointer.
        unsafe {
            neon!(
                r"
                vdup.16  q0, {factor}
            2:  vld1.16  {{q8, q9}}, [{f}]
                vld1.16  {{q10, q11}}, [{g}]!
                vmla.i16 q8, q10, q0
                vmla.i16 q9, q11, q0
                vst1.16  {{q8, q9}}, [{f}]!
                subs {steps}, #1
                bne  2b
                ",
                f = inout(reg) f.as_mut_ptr() => _,
                g = inout(reg) g.as_ptr() => _,
                factor = in(reg) i32::from(factor),
                steps = inout(reg) 16 => _,
            );
        }
    }

    /// Output: |c| < 0.66q.
    pub(super) fn multiply_by_radix(self, g_hat: &mut NttPoly) {
        debug_assert!(is_within(&g_hat.0, 6 * Q));
        // SAFETY: `self` proves NEON. Sixteen steps update one aligned polynomial.
        unsafe {
            neon!(
                r"
                vld1.16 {{q0, q1}}, [{radix}:128]
            2:  vld1.16 {{q8, q9}}, [{g}:256]
                multiply q10, q8, d0[0], d2[0],   q11, q9, d0[0], d2[0]
                vst1.16 {{q10, q11}}, [{g}:256]!
                subs {steps}, #1
                bne  2b
                ",
                g = inout(reg) g_hat.0.as_mut_ptr() => _,
                radix = in(reg) const { &Factors::single(MONTGOMERY_RADIX) },
                steps = inout(reg) 16 => _,
            );
        }
    }

    pub(super) fn multiply_and_add(self, f_hat: &NttPoly, g_hat: &NttPoly, sum: &mut NttPoly) {
        // SAFETY: `self` proves NEON. Sixteen steps are one aligned polynomial at each of the three pointers, and
        // the whole table.
        unsafe {
            neon!(
                r"
                vdup.16 q5, {q_inverse}
                vdup.16 d12, {radix}
            2:  vld2.16 {{q10, q11}}, [{g}:256]!                            @ b₀, b₁
                vldm    {gammas}!, {{q12, q13}}
                vld2.16 {{q8, q9}}, [{f}:256]!                              @ a₀, a₁
                vld2.16 {{q0, q1}}, [{sum}:256]

                @ b₁γ into q3, as in `multiply`. The sums start from 2¹⁶ times those so far.
                vmul.i16    q2, q11, q13
                vqdmulh.s16 q3, q11, q12
                vmull.s16   q14, d2, d12
                vmull.s16   q15, d3, d12
                vqdmulh.s16 q2, q2, q4
                vmull.s16   q12, d0, d12
                vmull.s16   q13, d1, d12
                vhsub.s16   q3, q3, q2

                @ c₀ in q12 and q13, and c₁ in q14 and q15.
                vmlal.s16 q14, d16, d22
                vmlal.s16 q15, d17, d23
                vmlal.s16 q12, d16, d20
                vmlal.s16 q13, d17, d21
                vmlal.s16 q14, d18, d20
                vmlal.s16 q15, d19, d21
                vmlal.s16 q12, d18, d6
                vmlal.s16 q13, d19, d7

                @ Montgomery reduction: high half − ⌊t · q/2¹⁶⌋, with t = low half · q⁻¹ mod 2¹⁶.
                vuzp.16     q14, q15
                vuzp.16     q12, q13
                vmul.i16    q14, q14, q5
                vmul.i16    q12, q12, q5
                vqdmulh.s16 q14, q14, q4
                vqdmulh.s16 q12, q12, q4
                vshr.s16    q14, q14, #1
                vshr.s16    q12, q12, #1
                vsub.i16    q1, q15, q14
                vsub.i16    q0, q13, q12
                vst2.16 {{q0, q1}}, [{sum}:256]!
                subs {steps}, #1
                bne  2b
                ",
                f = inout(reg) f_hat.0.as_ptr() => _,
                g = inout(reg) g_hat.0.as_ptr() => _,
                sum = inout(reg) sum.0.as_mut_ptr() => _,
                gammas = inout(reg) TWISTS.as_ptr() => _,
                radix = in(reg) i32::from(MONTGOMERY_RADIX.value),
                q_inverse = in(reg) i32::from(Q_INVERSE),
                steps = inout(reg) 16 => _,
            );
        }
        debug_assert!(is_within(&sum.0, Q));
    }
}
