//! Unknown polynomials as the bits that a kernel reads, and the verdict on the bits that it writes.

use crate::contracts::Bounds;
use crate::domains::arithmetic::{Digit, Form, Meaning, check_field, check_lane, field, lane};
use crate::refusal::refuse;
use crate::standard::fips203::{N, byte_decode, byte_encode, gamma, power, scale};

/// Coefficients modulo q.
pub type Poly = Vec<Form>;

/// The bytes of 256 lanes.
pub const POLY_BYTES: usize = 2 * N;

/// Any polynomial.
pub fn any() -> Poly {
    (0..N).map(|_| Form::variable()).collect()
}

pub fn any_vector(k: usize) -> Vec<Poly> {
    (0..k).map(|_| any()).collect()
}

/// Lanes that hold any representatives of `f` within `bounds`.
pub fn lanes(f: &[Form], bounds: Bounds) -> Vec<Digit> {
    f.iter().flat_map(|c| lane(bounds, c).to_vec()).collect()
}

/// Any 32d bytes, and `f` is what ByteDecode_d and `meaning` make of them. ByteEncode is one-to-one on fields of d bits,
/// so any fields are any bytes.
fn fields(f: &[Form], d: usize, meaning: Meaning) -> Vec<Digit> {
    byte_encode(&f.iter().map(|c| field(d, meaning, c).to_vec()).collect::<Vec<_>>())
}

/// Any bytes, and `f` is ByteDecode₁₂ of them.
pub fn encoded(f: &[Form]) -> Vec<Digit> {
    fields(f, 12, Meaning::Itself)
}

/// Any bytes, and `f` is Decompress_d(ByteDecode_d(them)).
pub fn compressed(d: usize, f: &[Form]) -> Vec<Digit> {
    fields(f, d, Meaning::Decompressed { d })
}

/// Any bytes, and `f` is SamplePolyCBD_η of them.
pub fn noise(eta: usize, f: &[Form]) -> Vec<Digit> {
    fields(f, 2 * eta, Meaning::Noise { eta })
}

/// How the vector backends hold a multiplicand b: 2¹⁶ · (b₀, b₁γ) for each pair, and then 2¹⁶ · (b₁, b₀).
pub fn for_dot_products(b: &[Form]) -> Vec<Form> {
    let for_c0 = (0..N).map(|i| b[i].times(if i % 2 == 1 { gamma(i / 2) } else { 1 }));
    let for_c1 = (0..N).map(|i| b[i ^ 1].clone());
    scale(&for_c0.chain(for_c1).collect::<Vec<_>>(), power(2, 16))
}

/// Refuses unless the lanes represent `wanted`, within `bounds`.
pub fn expect_lanes(bits: &[Digit], wanted: &[Form], bounds: Bounds) {
    assert_eq!(bits.len(), 16 * wanted.len(), "there is a lane for each coefficient");
    for (i, (bits, wanted)) in bits.chunks(16).zip(wanted).enumerate() {
        check_lane(bits, wanted, bounds)
            .unwrap_or_else(|fault| refuse(format!("coefficient {i} {fault}")));
    }
}

/// Refuses unless the bytes are ByteEncode_d(Compress_d(`wanted`)), or for d = 12 ByteEncode₁₂(`wanted`).
pub fn expect_fields(d: usize, bits: &[Digit], wanted: &[Form]) {
    assert_eq!(wanted.len(), N, "there is a field for each coefficient");
    for (i, (bits, wanted)) in byte_decode(d, bits).zip(wanted).enumerate() {
        check_field(bits, wanted).unwrap_or_else(|fault| refuse(format!("field {i} {fault}")));
    }
}
