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

/// Two ways to divide the secret.
pub mod division {
    /// Every level needs a divide instruction for this.
    #[inline(never)]
    pub fn by_variable(secret: u32) -> u32 {
        secret / core::hint::black_box(3329)
    }

    /// Most levels would multiply by the reciprocal, but none has to.
    #[inline(never)]
    pub fn by_q(secret: u32) -> u32 {
        secret / 3329
    }
}
