//! The NTT and its inverse, with the layers merged 3 + 2 + 2.
//!
//! The three outer layers work on eight vectors that lie 32 coefficients apart. The others work on a
//! block of 32 coefficients: two between its four vectors, and two more once those are transposed.

use kyber_core::backend::field::Q;
use kyber_core::backend::{Ntt, NttPoly, Poly, is_within};

use super::Armv7Neon;
use super::assembly::neon;
use super::factors::{FORWARD, INVERSE};

impl Ntt for Armv7Neon {
    /// A layer takes the bound B to B + q · (1/2 + B/2¹⁷), and seven take q to 5q.
    fn ntt(&self, f: &Poly, f_hat: &mut NttPoly) {
        debug_assert!(is_within(&f.0, Q));
        self.forward_outer_layers(f, f_hat); // |c| < 2.7q
        self.forward_inner_layers(f_hat); // |c| < 5q
        debug_assert!(is_within(&f_hat.0, 5 * Q));
    }

    /// Only sums grow, so two layers need one vector in four reduced. 16 bits hold 9.8q.
    fn inverse_ntt(&self, f_hat: &NttPoly, f: &mut Poly) {
        debug_assert!(is_within(&f_hat.0, Q));
        self.inverse_inner_layers(f_hat, f); // |c| < 1.12q
        self.inverse_outer_layers(f); // |c| < 9q before the last multiplication, and 0.73q after
        debug_assert!(is_within(&f.0, Q));
    }
}

impl Armv7Neon {
    fn forward_outer_layers(self, f: &Poly, f_hat: &mut NttPoly) {
        // SAFETY: `self` proves NEON. Four columns of eight vectors are one aligned polynomial.
        unsafe {
            neon!(
                r"
                vld1.16 {{q0, q1}}, [{zetas}:128]
            2:  .irp v, q8, q9, q10, q11, q12, q13, q14, q15
                    vld1.16 {{\v}}, [{input}:128], {stride}
                .endr

                forward q8,  q12, d0[1], d2[1],   q9,  q13, d0[1], d2[1]    @ len = 128
                forward q10, q14, d0[1], d2[1],   q11, q15, d0[1], d2[1]
                forward q8,  q10, d0[2], d2[2],   q9,  q11, d0[2], d2[2]    @ len = 64
                forward q12, q14, d0[3], d2[3],   q13, q15, d0[3], d2[3]
                forward q8,  q9,  d1[0], d3[0],   q10, q11, d1[1], d3[1]    @ len = 32
                forward q12, q13, d1[2], d3[2],   q14, q15, d1[3], d3[3]

                .irp v, q8, q9, q10, q11, q12, q13, q14, q15
                    vst1.16 {{\v}}, [{output}:128], {stride}
                .endr
                sub  {input}, #512 - 16                                     @ the next column
                sub  {output}, #512 - 16
                subs {columns}, #1
                bne  2b
                ",
                input = inout(reg) f.0.as_ptr() => _,
                output = inout(reg) f_hat.0.as_mut_ptr() => _,
                zetas = in(reg) &FORWARD.outer,
                stride = in(reg) size_of::<[i16; 32]>(),
                columns = inout(reg) 4 => _,
            );
        }
    }

    fn forward_inner_layers(self, f_hat: &mut NttPoly) {
        // SAFETY: `self` proves NEON. Eight blocks are one aligned polynomial, and the whole table.
        unsafe {
            neon!(
                r"
            2:  vldm {f}, {{q8-q11}}
                vldm {zetas}!, {{q0, q1}}
                vldm {zetas}!, {{q6, q7}}
                vldm {zetas}!, {{q12-q15}}

                forward q8, q10, d0[1], d2[1],   q9,  q11, d0[1], d2[1]     @ len = 16
                forward q8, q9,  d0[2], d2[2],   q10, q11, d0[3], d2[3]     @ len = 8
                transpose
                forward q8, q10, q6,  q7,        q9,  q11, q6,  q7          @ len = 4
                forward q8, q9,  q12, q13,       q10, q11, q14, q15         @ len = 2

                vst4.32 {{d16, d18, d20, d22}}, [{f}:256]!                  @ transposes back
                vst4.32 {{d17, d19, d21, d23}}, [{f}:256]!
                subs {blocks}, #1
                bne  2b
                ",
                f = inout(reg) f_hat.0.as_mut_ptr() => _,
                zetas = inout(reg) FORWARD.blocks.as_ptr() => _,
                blocks = inout(reg) FORWARD.blocks.len() => _,
            );
        }
    }

    fn inverse_inner_layers(self, f_hat: &NttPoly, f: &mut Poly) {
        // SAFETY: `self` proves NEON. Eight blocks are one aligned polynomial, and the whole table.
        unsafe {
            neon!(
                r"
                vmov.i16 q5, #10
            2:  vld4.32 {{d16, d18, d20, d22}}, [{input}:256]!              @ transposes
                vld4.32 {{d17, d19, d21, d23}}, [{input}:256]!
                vldm {zetas}!, {{q0, q1}}
                vldm {zetas}!, {{q6, q7}}
                vldm {zetas}!, {{q12-q15}}

                inverse q8, q9,  q12, q13,       q10, q11, q14, q15         @ len = 2
                inverse q8, q10, q6,  q7,        q9,  q11, q6,  q7          @ len = 4
                reduce  q8, q5                   @ from 4q; q9 is a sum of two products, below 1.11q
                transpose
                inverse q8, q9,  d0[2], d2[2],   q10, q11, d0[3], d2[3]     @ len = 8
                inverse q8, q10, d0[1], d2[1],   q9,  q11, d0[1], d2[1]     @ len = 16
                reduce  q8, q5                   @ from 4.5q

                vstm {output}!, {{q8-q11}}
                subs {blocks}, #1
                bne  2b
                ",
                input = inout(reg) f_hat.0.as_ptr() => _,
                output = inout(reg) f.0.as_mut_ptr() => _,
                zetas = inout(reg) INVERSE.blocks.as_ptr() => _,
                blocks = inout(reg) INVERSE.blocks.len() => _,
            );
        }
    }

    /// The last layer's ζ includes 128⁻¹, so only its sums are left to scale.
    fn inverse_outer_layers(self, f: &mut Poly) {
        // SAFETY: `self` proves NEON. Four columns of eight vectors are one aligned polynomial.
        unsafe {
            neon!(
                r"
                vld1.16 {{q0, q1}}, [{zetas}:128]
            2:  .irp v, q8, q9, q10, q11, q12, q13, q14, q15
                    vld1.16 {{\v}}, [{f}:128], {stride}
                .endr
                sub {f}, #512

                inverse q8,  q9,  d1[0], d3[0],   q10, q11, d1[1], d3[1]    @ len = 32
                inverse q12, q13, d1[2], d3[2],   q14, q15, d1[3], d3[3]
                inverse q8,  q10, d0[2], d2[2],   q9,  q11, d0[2], d2[2]    @ len = 64
                inverse q12, q14, d0[3], d2[3],   q13, q15, d0[3], d2[3]
                inverse q8,  q12, d0[1], d2[1],   q9,  q13, d0[1], d2[1]    @ len = 128
                inverse q10, q14, d0[1], d2[1],   q11, q15, d0[1], d2[1]
                multiply q2, q8,  d0[0], d2[0],   q3,  q9,  d0[0], d2[0]    @ 128⁻¹
                multiply q5, q10, d0[0], d2[0],   q6,  q11, d0[0], d2[0]

                .irp v, q2, q3, q5, q6, q12, q13, q14, q15
                    vst1.16 {{\v}}, [{f}:128], {stride}
                .endr
                sub  {f}, #512 - 16                                         @ the next column
                subs {columns}, #1
                bne  2b
                ",
                f = inout(reg) f.0.as_mut_ptr() => _,
                zetas = in(reg) &INVERSE.outer,
                stride = in(reg) size_of::<[i16; 32]>(),
                columns = inout(reg) 4 => _,
            );
        }
    }
}
