//! 32-bit Arm with NEON, on Linux and Android: the transforms and products. The rest is portable.
//!
//! Stable Rust has no NEON intrinsics here, so this backend cannot use the lane traits. It is
//! assembly after Kim and Seo's vectorised Kyber for ARMv7. Read `arithmetic.s` first.

mod assembly;
mod factors;
mod multiply;
mod ntt;

use core::ffi::c_ulong;

use kyber_core::Backend;
use kyber_core::backend::{Kernels, Multiplicand, NttPoly, from_kernels};

// SAFETY: this is the C library's signature, and it accepts any argument.
unsafe extern "C" {
    safe fn getauxval(entry: c_ulong) -> c_ulong;
}

/// Proof that the CPU has NEON.
#[derive(Clone, Copy)]
pub struct Armv7Neon(());

/// The backend `armv7-neon`, if the kernel told the process at its start that the CPU has NEON.
#[inline]
pub fn detect() -> [Option<Backend>; 1] {
    const AT_HWCAP: c_ulong = 16;
    const HWCAP_NEON: c_ulong = 1 << 12;
    [(getauxval(AT_HWCAP) & HWCAP_NEON != 0).then_some(from_kernels(&Armv7Neon(())))]
}

impl Kernels for Armv7Neon {
    fn name(&self) -> &'static str {
        "armv7-neon"
    }

    fn prepare_multiplicand(&self, g_hat: &NttPoly, multiplicand: &mut Multiplicand) {
        self.lay_out(g_hat, multiplicand);
    }

    fn inner_product(&self, f_hat: &[NttPoly], g_hat: &[Multiplicand], h_hat: &mut NttPoly) {
        self.sum_products(f_hat, g_hat, h_hat);
    }
}
