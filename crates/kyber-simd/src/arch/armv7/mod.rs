//! 32-bit Arm with NEON, on Linux and Android.
//!
//! Stable Rust has no NEON intrinsics here, so this backend cannot use the lane traits. It is plain kernels in
//! assembly, after Kim and Seo's vectorised Kyber for ARMv7. Read `arithmetic.s` and `fields.s` first.

mod assembly;
mod encode;
mod factors;
mod multiply;
mod ntt;
mod sample;

use kyber_core::Backend;
use kyber_core::backend::{
    Composed, Depth, EncodedPoly, N, Noise, NttPoly, PlainKernels, Poly, from_kernels,
};

use self::assembly::neon;
use crate::keccak::ROUND_CONSTANTS;

/// Proof that the CPU has NEON.
#[derive(Clone, Copy)]
pub struct Armv7Neon(());

/// The backend `armv7-neon`, if the CPU has NEON.
#[inline]
pub fn detect() -> [Option<Backend>; 1] {
    const HWCAP_NEON: core::ffi::c_ulong = 1 << 12;
    let has_neon = super::hardware_capabilities() & HWCAP_NEON != 0;
    [has_neon.then_some(from_kernels(&Composed(Armv7Neon(()))))]
}

impl PlainKernels for Armv7Neon {
    const NAME: &str = "armv7-neon";
    const DEPTH: Depth = Depth::VECTOR_KERNELS;

    #[inline(never)]
    fn permute(&self, state: &mut [u64; 25]) {
        // SAFETY: `self` proves NEON. The assembly reads the 24 constants, and updates the 25 words.
        unsafe {
            neon!(
                include_str!("keccak.s"),
                state = in(reg) state.as_mut_ptr(),
                constants = inout(reg) const { &ROUND_CONSTANTS }.as_ptr() => _,
                rounds = inout(reg) ROUND_CONSTANTS.len() => _,
            );
        }
    }

    fn accept_candidates(&self, xof: &[u64; 25], a_hat: &mut NttPoly, count: usize) -> usize {
        self.accept_block(xof, a_hat, count)
    }

    fn add_noise(&self, noise: &Noise, f: &mut Poly) {
        match noise.eta {
            2 => self.add_binomial::<4>(noise.bytes(), f),
            3 => self.add_binomial::<6>(noise.bytes(), f),
            eta => unreachable!("no parameter set has η = {eta}"),
        }
    }

    fn add(&self, f: &mut [i16; N], g: &[i16; N]) {
        self.add_multiple(f, 1, g);
    }

    fn subtract(&self, f: &mut [i16; N], g: &[i16; N]) {
        self.add_multiple(f, -1, g);
    }

    fn scale_multiplicand(&self, g_hat: &mut NttPoly) {
        self.multiply_by_radix(g_hat);
    }

    fn add_product(&self, f_hat: &NttPoly, g_hat: &NttPoly, sum: &mut NttPoly) {
        self.multiply_and_add(f_hat, g_hat, sum);
    }

    #[inline(never)]
    fn encode(&self, f_hat: &NttPoly, bytes: &mut EncodedPoly) {
        self.encode_12(f_hat, bytes);
    }

    #[inline(never)]
    fn decode(&self, bytes: &EncodedPoly, f_hat: &mut NttPoly) {
        self.decode_12(bytes, f_hat);
    }

    fn compress(&self, d: usize, f: &Poly, bytes: &mut [u8]) {
        match d {
            1 => self.compress_to::<1>(f, bytes),
            4 => self.compress_to::<4>(f, bytes),
            5 => self.compress_to::<5>(f, bytes),
            10 => self.compress_to::<10>(f, bytes),
            11 => self.compress_to::<11>(f, bytes),
            _ => unreachable!("no parameter set has d = {d}"),
        }
    }

    fn decompress(&self, d: usize, bytes: &[u8], f: &mut Poly) {
        match d {
            1 => self.decompress_from::<1>(bytes, f),
            4 => self.decompress_from::<4>(bytes, f),
            5 => self.decompress_from::<5>(bytes, f),
            10 => self.decompress_from::<10>(bytes, f),
            11 => self.decompress_from::<11>(bytes, f),
            _ => unreachable!("no parameter set has d = {d}"),
        }
    }
}
