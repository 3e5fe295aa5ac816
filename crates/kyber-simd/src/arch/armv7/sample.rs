//! The two samplers.

use kyber_core::backend::{N, NttPoly, Poly};

use super::Armv7Neon;
use super::assembly::neon;
use super::encode::padded;
use crate::single::sample::{CANDIDATES, COMPACTIONS};

impl Armv7Neon {
    /// A first loop finds which of each eight candidates are below q, and a second moves those together. Between
    /// them the sets pass through memory, since a move from NEON to an integer register stalls these cores.
    pub(super) fn accept_block(self, xof: &[u64; 25], a_hat: &mut NttPoly, count: usize) -> usize {
        let mut candidates = [0_i16; CANDIDATES];
        // For each sixteen candidates, the two sets as bits, and then their sizes.
        let mut sets = [[0_u8; 4]; CANDIDATES >> 4];
        // SAFETY: `self` proves NEON. Seven steps read 172 bytes of the state, and fill the two arrays.
        unsafe {
            neon!(
                r"
                field_mask 12
                vld1.8 {{d0}}, [{bits}]
            2:  unpack 12, {bytes}, {step}
                vst1.16   {{q8, q9}}, [{candidates}]!
                vcgt.s16  q8, q4, q8
                vcgt.s16  q9, q4, q9
                vmovn.i16 d2, q8
                vmovn.i16 d3, q9
                vand      d2, d2, d0
                vand      d3, d3, d0
                vpadd.i8  d2, d2, d3                                        @ sums each eight into a byte
                vpadd.i8  d2, d2, d2
                vpadd.i8  d2, d2, d2
                vcnt.8    d3, d2
                vst2.16   {{d2[0], d3[0]}}, [{sets}]!
                subs {steps}, #1
                bne  2b
                ",
                bytes = inout(reg) xof.as_ptr() => _,
                candidates = inout(reg) candidates.as_mut_ptr() => _,
                sets = inout(reg) sets.as_mut_ptr() => _,
                bits = in(reg) &[1_u8, 2, 4, 8, 16, 32, 64, 128],
                step = in(reg) 12,
                steps = inout(reg) sets.len() => _,
            );
        }
        let start = candidates.as_mut_ptr();
        let end: *mut i16;
        // SAFETY: a set picks one of 256 lookups and has at most eight members. So `to` never passes `from`, which
        // goes once through the candidates.
        unsafe {
            neon!(
                r"
            2:  vld1.16 {{q8, q9}}, [{from}]!
                .irp half, 0, 1
                    ldrb    {byte}, [{sets}, #\half]
                    add     {byte}, {lookups}, {byte}, lsl #4
                    vld1.8  {{q0}}, [{byte}:128]
                    ldrb    {byte}, [{sets}, #2 + \half]
                    vtbl.8  d2, {{d16, d17}}, d0
                    vtbl.8  d3, {{d16, d17}}, d1
                    vmov    q8, q9
                    vst1.16 {{q1}}, [{to}]
                    add     {to}, {to}, {byte}, lsl #1
                .endr
                add  {sets}, #4
                subs {steps}, #1
                bne  2b
                ",
                from = inout(reg) start => _,
                to = inout(reg) start => end,
                sets = inout(reg) sets.as_ptr() => _,
                lookups = in(reg) &COMPACTIONS,
                byte = out(reg) _,
                steps = inout(reg) sets.len() => _,
            );
        }
        let taken = ((end.addr() - start.addr()) >> 1).min(N - count);
        a_hat.0[count..][..taken].copy_from_slice(&candidates[..taken]);
        count + taken
    }

    /// Adds SamplePolyCBD (Algorithm 8) of fields of `BITS` = 2η bits. With the upper η of them inverted, a field
    /// has x − y + η bits set.
    #[inline(never)]
    pub(super) fn add_binomial<const BITS: usize>(self, bytes: &[u8], f: &mut Poly) {
        let padded = padded::<BITS>(bytes);
        // SAFETY: `self` proves NEON. Sixteen steps read within `padded`, and update one aligned polynomial.
        unsafe {
            neon!(
                r"
                field_mask {bits}
                vmov.i16 q6, #(1 << {bits}) - (1 << {eta})
                vmov.i16 q7, #{eta}
            2:  unpack {bits}, {bytes}, {step}
                vld1.16  {{q0, q1}}, [{f}:256]
                veor     q8, q8, q6
                veor     q9, q9, q6
                vcnt.8   q8, q8
                vcnt.8   q9, q9
                vsub.i16 q0, q0, q7
                vsub.i16 q1, q1, q7
                vadd.i16 q0, q0, q8
                vadd.i16 q1, q1, q9
                vst1.16  {{q0, q1}}, [{f}:256]!
                subs {steps}, #1
                bne  2b
                ",
                bits = const BITS,
                eta = const BITS >> 1,
                f = inout(reg) f.0.as_mut_ptr() => _,
                bytes = inout(reg) padded.as_ptr() => _,
                step = in(reg) BITS,
                steps = inout(reg) 16 => _,
            );
        }
    }
}
