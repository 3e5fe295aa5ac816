//! What surrounds the assembly of every kernel.

/// `asm!` with NEON, the macros of `arithmetic.s` and `fields.s`, q in each lane of q4, and all 16 vector
/// registers at its disposal. The CPU must have NEON.
macro_rules! neon {
    ($code:expr, $($operands:tt)*) => {
        core::arch::asm!(
            ".fpu neon",
            include_str!("arithmetic.s"),
            include_str!("fields.s"),
            // These are callee-saved, and a target without NEON would ignore them as clobbers.
            "vpush {{q4-q7}}",
            "vdup.16 q4, {modulus}",
            $code,
            "vpop {{q4-q7}}",
            // The next kernel in this object file defines them again.
            ".irp name, multiply, reduce, forward, inverse, transpose, field_mask, halve, join, unpack, pack",
            ".purgem \\name",
            ".endr",
            modulus = in(reg) i32::from(kyber_core::backend::field::Q),
            $($operands)*
            // A target with VFP but without NEON knows q0 to q3 only by these names, and never uses the rest.
            out("d0") _, out("d1") _, out("d2") _, out("d3") _, out("d4") _, out("d5") _, out("d6") _, out("d7") _,
            out("q8") _, out("q9") _, out("q10") _, out("q11") _,
            out("q12") _, out("q13") _, out("q14") _, out("q15") _,
        )
    };
}

pub(super) use neon;
