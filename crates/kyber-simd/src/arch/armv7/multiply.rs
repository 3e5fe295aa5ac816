//! Products in T_q, eight coefficient pairs at a time.
//!
//! BaseCaseMultiply (FIPS 203, Algorithm 12) is c₀ = a₀b₀ + a₁b₁γ and c₁ = a₀b₁ + a₁b₀. Where ĝ has a
//! group of eight pairs, a multiplicand has their b₀ and then their b₁ in its first half, and their
//! b₁γ in its second. All are times the 2¹⁶ that the reduction of the sums will remove.

use kyber_core::backend::field::{Q, Q_INVERSE};
use kyber_core::backend::{Multiplicand, NttPoly, is_within};

use super::Armv7Neon;
use super::assembly::neon;
use super::factors::{RADIX, TWISTS};

impl Armv7Neon {
    /// Fills a multiplicand. Output: |c| < 0.66q.
    pub(super) fn lay_out(self, g_hat: &NttPoly, multiplicand: &mut Multiplicand) {
        debug_assert!(is_within(&g_hat.0, 6 * Q));
        let [plain, twisted] = &mut multiplicand.0;
        // SAFETY: `self` proves NEON. Eight steps of two groups are one aligned polynomial at each
        // of the three pointers, and the whole table.
        unsafe {
            neon!(
                r"
                vld1.16 {{q0, q1}}, [{radix}:128]
            2:  vld2.16 {{q8, q9}}, [{g}:256]!                              @ b₀, b₁
                vld2.16 {{q10, q11}}, [{g}:256]!

                multiply q12, q8,  d0[0], d2[0],   q13, q9,  d0[0], d2[0]
                multiply q14, q10, d0[0], d2[0],   q15, q11, d0[0], d2[0]
                vldm {gammas}!, {{q8-q11}}
                vstm {plain}!, {{q12-q15}}

                multiply q2, q13, q8, q9,          q3, q15, q10, q11        @ b₁γ
                vst1.16 {{q2}}, [{twisted}:128], {group}
                vst1.16 {{q3}}, [{twisted}:128], {group}
                subs {steps}, #1
                bne  2b
                ",
                g = inout(reg) g_hat.0.as_ptr() => _,
                plain = inout(reg) plain.as_mut_ptr() => _,
                twisted = inout(reg) twisted.as_mut_ptr() => _,
                radix = in(reg) &RADIX,
                gammas = inout(reg) TWISTS.as_ptr() => _,
                group = in(reg) size_of::<[i16; 16]>(),
                steps = inout(reg) 8 => _,
            );
        }
    }

    /// Eight products of 2¹² and 0.66q reduce to less than 0.33q + q/2.
    pub(super) fn sum_products(
        self,
        f_hat: &[NttPoly],
        g_hat: &[Multiplicand],
        h_hat: &mut NttPoly,
    ) {
        assert!(f_hat.len() == g_hat.len() && f_hat.len() >= 2);
        // SAFETY: `self` proves NEON. Each of the 16 groups is read once in each aligned polynomial
        // and half of a multiplicand, whose number was checked, and written once in `h_hat`.
        unsafe {
            neon!(
                r"
                @ Adds one term to c₀ in q12 and q13 and to c₁ in q14 and q15, or starts them.
                .macro term first
                    vld2.16 {{q0, q1}}, [{f}:256], {stride}                 @ a₀, a₁
                    vld1.16 {{q8, q9}}, [{g}:256], {stride}                 @ b₀, b₁
                    vld1.16 {{q10}}, [{g}:128], {stride}                    @ b₁γ
                    \first    q12, d0, d16
                    \first    q13, d1, d17
                    \first    q14, d0, d18
                    \first    q15, d1, d19
                    vmlal.s16 q12, d2, d20
                    vmlal.s16 q13, d3, d21
                    vmlal.s16 q14, d2, d16
                    vmlal.s16 q15, d3, d17
                .endm

                vdup.16 q5, {q_inverse}
            2:  term vmull.s16
                sub  {count}, {length}, #512
            3:  term vmlal.s16
                subs {count}, #512
                bne  3b

                @ Montgomery reduction: high half − ⌊t · q/2¹⁶⌋, with t = low half · q⁻¹ mod 2¹⁶.
                vuzp.16     q12, q13
                vuzp.16     q14, q15
                vmul.i16    q12, q12, q5
                vmul.i16    q14, q14, q5
                vqdmulh.s16 q12, q12, q4
                vqdmulh.s16 q14, q14, q4
                vshr.s16    q12, q12, #1
                vshr.s16    q14, q14, #1
                vsub.i16    q2, q13, q12
                vsub.i16    q3, q15, q14
                vst2.16 {{q2, q3}}, [{h}:256]!

                sub {f}, {f}, {length}                                      @ the next group
                sub {g}, {g}, {length}, lsl #1
                add {f}, #32
                add {g}, #32
                subs {groups}, #1
                bne 2b
                .purgem term
                ",
                f = inout(reg) f_hat.as_ptr() => _,
                g = inout(reg) g_hat.as_ptr() => _,
                h = inout(reg) h_hat.0.as_mut_ptr() => _,
                groups = inout(reg) 16 => _,
                length = in(reg) size_of_val(f_hat),
                stride = in(reg) size_of::<NttPoly>(),
                q_inverse = in(reg) i32::from(Q_INVERSE),
                count = out(reg) _,
            );
        }
        debug_assert!(is_within(&h_hat.0, Q));
    }
}
