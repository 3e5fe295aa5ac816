//! The faults that the checks look for. A check that misses its own has failed.

use core::hint::black_box;

/// Takes longer if the secret is not zero.
#[inline(never)]
pub fn branch(secret: u8) {
    if secret != 0 {
        black_box(secret);
        black_box(secret);
    }
}

/// Reads an address that depends on the secret.
#[inline(never)]
pub fn index(secret: u8) -> u8 {
    black_box(&[0; 256])[usize::from(secret)]
}

/// Divides the secret. The modulus is hidden, since some levels would multiply by its reciprocal.
#[inline(never)]
pub fn division(secret: u32) -> u32 {
    secret / black_box(3329)
}
