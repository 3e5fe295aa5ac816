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
use kyber_core::backend::{Add, Encode, Kernels, Lend, Sample, from_kernels};

// SAFETY: this is the C library's signature, and it accepts any argument.
unsafe extern "C" {
    safe fn getauxval(entry: c_ulong) -> c_ulong;
}

/// Proof that the CPU has NEON.
#[derive(Clone, Copy)]
pub struct Armv7Neon(());

impl Armv7Neon {
    /// Reads what the kernel told the process at its start.
    #[inline]
    pub fn detect() -> Option<Self> {
        const AT_HWCAP: c_ulong = 16;
        const HWCAP_NEON: c_ulong = 1 << 12;
        (getauxval(AT_HWCAP) & HWCAP_NEON != 0).then_some(Self(()))
    }

    /// The backend `armv7-neon`.
    #[inline]
    pub fn backend(self) -> Backend {
        from_kernels(&Self(()))
    }
}

impl Kernels for Armv7Neon {
    fn name(&self) -> &'static str {
        "armv7-neon"
    }
}

impl Lend for Armv7Neon {}
impl Sample for Armv7Neon {}
impl Add for Armv7Neon {}
impl Encode for Armv7Neon {}
