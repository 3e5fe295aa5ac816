//! Encoding and compression, sixteen coefficients at a time.

use kyber_core::backend::field::{Factor, Q, Q_INVERSE};
use kyber_core::backend::{ENCODED_POLY_LEN, EncodedPoly, NttPoly, Poly, is_within};

use super::Armv7Neon;
use super::assembly::neon;
use super::factors::Factors;
use crate::lanes::RECIPROCAL_OF_Q;

/// The bytes of a polynomial, and the room after them that `fields.s` needs.
pub type Padded = [u8; ENCODED_POLY_LEN + 16];

#[inline(always)]
pub fn padded<const D: usize>(bytes: &[u8]) -> Padded {
    let mut padded = [0; _];
    padded[..32 * D].copy_from_slice(bytes);
    padded
}

impl Armv7Neon {
    pub(super) fn encode_12(self, f_hat: &NttPoly, bytes: &mut EncodedPoly) {
        let mut padded: Padded = [0; _];
        // SAFETY: `self` proves NEON. Sixteen steps read one aligned polynomial, and write within `padded`.
        unsafe {
            neon!(
                r"
                vmov.i16 q5, #10
            2:  vld1.16  {{q8, q9}}, [{f}:256]!
                reduce   q8, q5                                             @ |c| < q
                reduce   q9, q5
                vshr.s16 q2, q8, #15                                        @ adds q where c is negative
                vshr.s16 q3, q9, #15
                vmls.i16 q8, q2, q4
                vmls.i16 q9, q3, q4
                pack 12, {bytes}, {step}
                subs {steps}, #1
                bne  2b
                ",
                f = inout(reg) f_hat.0.as_ptr() => _,
                bytes = inout(reg) padded.as_mut_ptr() => _,
                step = in(reg) 12,
                steps = inout(reg) 16 => _,
            );
        }
        bytes.copy_from_slice(&padded[..ENCODED_POLY_LEN]);
    }

    pub(super) fn decode_12(self, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
        let padded = padded::<12>(bytes);
        // SAFETY: `self` proves NEON. Sixteen steps read within `padded`, and write one aligned polynomial.
        unsafe {
            neon!(
                r"
                field_mask 12
            2:  unpack 12, {bytes}, {step}
                vst1.16 {{q8, q9}}, [{f}:256]!
                subs {steps}, #1
                bne  2b
                ",
                f = inout(reg) f_hat.0.as_mut_ptr() => _,
                bytes = inout(reg) padded.as_ptr() => _,
                step = in(reg) 12,
                steps = inout(reg) 16 => _,
            );
        }
    }

    /// This is the formula of [`Lanes::compress_scaled`](crate::lanes::Lanes::compress_scaled), on x = 2^D · f.
    #[inline(never)]
    pub(super) fn compress_to<const D: usize>(self, f: &Poly, bytes: &mut [u8]) {
        debug_assert!(is_within(&f.0, 2 * Q));
        let mut padded: Padded = [0; _];
        // SAFETY: `self` proves NEON. Sixteen steps read one aligned polynomial, and write within `padded`.
        unsafe {
            neon!(
                r"
                vld1.16  {{q0, q1}}, [{scale}:128]
                vdup.16  q5, {reciprocal}
                vdup.16  q6, {q_inverse}
                vmov.i16 q7, #1
            2:  vld1.16  {{q8, q9}}, [{f}:256]!
                multiply q10, q8, d0[0], d2[0],   q11, q9, d0[0], d2[0]     @ x
                vsub.i16     q8, q10, q7
                vsub.i16     q9, q11, q7
                vqrdmulh.s16 q8, q8, q5
                vqrdmulh.s16 q9, q9, q5
                vrshr.s16    q8, q8, #11                                    @ ⌈x/q⌋
                vrshr.s16    q9, q9, #11
                vmls.i16     q8, q10, q6
                vmls.i16     q9, q11, q6
                pack {d}, {bytes}, {step}
                subs {steps}, #1
                bne  2b
                ",
                d = const D,
                f = inout(reg) f.0.as_ptr() => _,
                bytes = inout(reg) padded.as_mut_ptr() => _,
                scale = in(reg) const { &Factors::single(Factor::new(1 << D)) },
                reciprocal = in(reg) i32::from(RECIPROCAL_OF_Q),
                q_inverse = in(reg) i32::from(Q_INVERSE),
                step = in(reg) D,
                steps = inout(reg) 16 => _,
            );
        }
        bytes.copy_from_slice(&padded[..32 * D]);
    }

    /// Equation 4.8 is one rounding multiplication.
    #[inline(never)]
    pub(super) fn decompress_from<const D: usize>(self, bytes: &[u8], f: &mut Poly) {
        let padded = padded::<D>(bytes);
        // SAFETY: `self` proves NEON. Sixteen steps read within `padded`, and write one aligned polynomial.
        unsafe {
            neon!(
                r"
                field_mask {d}
            2:  unpack {d}, {bytes}, {step}
                vshl.i16     q8, q8, #15 - {d}
                vshl.i16     q9, q9, #15 - {d}
                vqrdmulh.s16 q8, q8, q4
                vqrdmulh.s16 q9, q9, q4
                vst1.16 {{q8, q9}}, [{f}:256]!
                subs {steps}, #1
                bne  2b
                ",
                d = const D,
                f = inout(reg) f.0.as_mut_ptr() => _,
                bytes = inout(reg) padded.as_ptr() => _,
                step = in(reg) D,
                steps = inout(reg) 16 => _,
            );
        }
    }
}
