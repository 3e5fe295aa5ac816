//! The bounds of a batch's arithmetic, each named once. A bound B means |c| < B for every coefficient c.
//!
//! They form a chain: the NTT's output goes into the product, the product's into the inverse NTT, and
//! that one's into compression. `checks/proofs` proves each bound and each link, and debug builds check
//! the values themselves.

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
