//! The inputs and outputs of one lane, as bytes.

use alloc::boxed::Box;
use alloc::vec;

use kyber_simd::Algorithm;
use kyber_simd::backend::{Parameters, Plain, parts::KeyParts};

const LARGEST: Parameters = Parameters::of(Algorithm::MlKem1024);

/// Items are copied here as they arrive, so that the caller's iterator may give them by value, and so that
/// the transposes see every lane at a constant distance. Arrays fit the largest parameter set.
#[derive(Clone, Copy)]
#[repr(C, align(32))]
pub struct Slot {
    pub ek: [u8; LARGEST.encapsulation_key_len()],
    pub c: [u8; LARGEST.ciphertext_len()],
    pub ek_hash: [u8; 32],
    pub s_hat: [u8; LARGEST.encapsulation_key_len() - 32],
    /// The seed d ‖ z. An encapsulation has its random bytes in place of d.
    pub seed: [[u8; 32]; 2],
    pub secret: [u8; 32],
}

impl Slot {
    const EMPTY: Self = Self {
        ek: Plain::ZERO,
        c: Plain::ZERO,
        ek_hash: Plain::ZERO,
        s_hat: Plain::ZERO,
        seed: Plain::ZERO,
        secret: Plain::ZERO,
    };

    #[inline(never)]
    pub fn empty(count: usize) -> Box<[Self]> {
        vec![Self::EMPTY; count].into()
    }

    pub fn set_seed(&mut self, seed: &[u8; 64]) {
        self.seed.as_flattened_mut().copy_from_slice(seed);
    }

    /// `ek` has passed the checks.
    #[inline]
    pub fn set_key(&mut self, ek: &[u8]) {
        self.ek[..ek.len()].copy_from_slice(ek);
    }

    #[inline]
    pub fn set_private_key(&mut self, KeyParts { s_hat, ek, ek_hash, z, .. }: KeyParts<'_>) {
        self.s_hat[..s_hat.len()].copy_from_slice(s_hat);
        self.set_key(ek);
        (self.ek_hash, self.seed[1]) = (*ek_hash, *z);
    }

    /// `c` has the right length.
    #[inline]
    pub fn set_ciphertext(&mut self, c: &[u8]) {
        self.c[..c.len()].copy_from_slice(c);
    }

    /// Zeroes the secret parts. Most jobs never write `s_hat`.
    pub fn wipe(&mut self, has_s_hat: bool) {
        if has_s_hat {
            self.s_hat.wipe();
        }
        self.seed.wipe();
        self.secret.wipe();
    }
}
