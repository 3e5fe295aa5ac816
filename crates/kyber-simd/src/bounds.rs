//! The bounds of a batch's arithmetic, each named once. A bound B means |c| < B for every coefficient c.
//!
//! They form a chain: the NTT's output goes into the product, the product's into the inverse NTT, and
//! that one's into compression. The assertions here check each link when the crate is compiled, and
//! debug builds check the values themselves.

use kyber_core::backend::MAX_RANK;
use kyber_core::backend::field::{self, Factor};

const Q: i32 = field::Q as i32;

/// What [`Lanes::multiply`](crate::lanes::Lanes::multiply) gives for an input of this `bound`.
pub const fn after_multiply(bound: i32) -> i32 {
    (Q >> 1) + 1 + ((Q * bound) >> 16)
}

/// The largest |c| that [`Lanes::reduce`](crate::lanes::Lanes::reduce) gives, found by trying every input.
pub const LARGEST_REDUCED: i32 = {
    let (mut largest, mut a) = (0, i16::MIN as i32);
    while a <= i16::MAX as i32 {
        let reduced = (a - ((a * Factor::ONE.quotient as i32 + (1 << 14)) >> 15) * Q).abs();
        largest = if reduced > largest { reduced } else { largest };
        a += 1;
    }
    largest
};

/// Of a key's decoded coefficients, which are not reduced.
pub const DECODED_BOUND: i16 = 1 << 12;

/// After the NTT.
pub const NTT_BOUND: i16 = 6 * field::Q;

/// After a product of a matrix and a vector.
pub const PRODUCT_BOUND: i16 = 6000;

/// After the inverse NTT. `wide/reductions.rs` plans the reductions that keep to it.
pub const INVERSE_BOUND: i16 = 24_001;

/// Of the noise e₁ and e₂, with η = 2, times 2^du.
const SCALED_NOISE_BOUND: i32 = (2 << 11) + 1;

// Each layer of the NTT adds a product to a coefficient. Noise starts after two layers, at 3 · 2390.
const _: () = {
    let (mut of_ciphertext, mut of_noise, mut layer) = (Q, 3 * 2390 + 1, 0);
    while layer < 7 {
        of_ciphertext += after_multiply(of_ciphertext);
        of_noise += if layer < 2 { 0 } else { after_multiply(of_noise) };
        layer += 1;
    }
    assert!(of_ciphertext <= NTT_BOUND as i32 && of_noise <= NTT_BOUND as i32);
};

/// What Montgomery's reduction gives for a row of 2k products whose factors have the bounds `a` and `b`.
const fn after_row(a: i32, b: i32) -> i32 {
    let sum = 2 * MAX_RANK as i32 * a * b;
    assert!(sum < 1 << 30);
    (sum >> 16) + (Q >> 1) + 1
}

// With a key for each lane, the vector is scaled, which reduces it. With a shared key, the matrix is
// scaled twice, and the vector is left as it is.
const _: () = {
    let (decoded, vector) = (DECODED_BOUND as i32, NTT_BOUND as i32);
    assert!(after_row(decoded, after_multiply(vector)) <= Q);
    assert!(after_row(after_multiply(after_multiply(decoded)), vector) <= PRODUCT_BOUND as i32);
};

// Key generation adds NTT(e) to a product. Encryption adds the noise and the message to the inverse NTT,
// and decryption takes that from twice a decompressed v. None of the sums may reach 2¹⁵.
const _: () = {
    assert!(Q + NTT_BOUND as i32 <= 1 << 15);
    assert!(INVERSE_BOUND as i32 + SCALED_NOISE_BOUND + (Q >> 1) <= 1 << 15);
    assert!(INVERSE_BOUND as i32 + 2 * Q <= 1 << 15);
};
