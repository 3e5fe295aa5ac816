//! The auxiliary algorithms of ML-KEM (FIPS 203, section 4). A coefficient is a [`Form`] in the unknowns.

use super::fips202::{sha3, shake128, shake256};
use crate::domains::arithmetic::Form;
use crate::domains::parity::Parity as Bit;
use crate::domains::wires::Wires;
use crate::word::Word;

pub const N: usize = 256;
pub const Q: i64 = 3329;

/// The functions H, J and G of section 4.1, by their letters. With more than 32 bytes, J is the PRF.
pub fn hash(function: &str, s: &[Bit], bytes: usize) -> Vec<Bit> {
    match (function, bytes) {
        ("H", 32) => sha3(s, 256),
        ("G", 64) => sha3(s, 512),
        ("J", _) => shake256(s, 8 * bytes),
        _ => panic!("the standard has no such function"),
    }
}

/// Compress_d (equation 4.7), of 0 ≤ x < q.
pub fn compress(d: usize, x: i64) -> i64 {
    round(x << d, Q) % (1 << d)
}

/// Decompress_d (equation 4.8).
pub fn decompress(d: usize, y: i64) -> i64 {
    round(y * Q, 1 << d)
}

/// A half is rounded up (section 2.3).
fn round(numerator: i64, denominator: i64) -> i64 {
    (2 * numerator + denominator).div_euclid(2 * denominator)
}

/// ByteEncode_d (Algorithm 5), from each integer's d bits, the lowest first. Bytes hold their bits in that order too.
pub fn byte_encode<T: Copy>(integers: &[impl AsRef<[T]>]) -> Vec<T> {
    integers.iter().flat_map(AsRef::as_ref).copied().collect()
}

/// ByteDecode_d (Algorithm 6), as each integer's bits.
pub fn byte_decode<T>(d: usize, b: &[T]) -> impl Iterator<Item = &[T]> {
    assert_eq!(b.len(), N * d, "a polynomial has 32d bytes");
    b.chunks(d)
}

/// SampleNTT (Algorithm 7). It branches on its input, so the bytes `b` are known ones.
pub fn sample_ntt(b: &[u8]) -> Vec<Form> {
    let bits: Vec<Bit> = b.iter().flat_map(|&byte| Wires::constant_byte(byte)).collect();
    // Lines 6 and 7 cut the stream into integers of 12 bits. Four blocks of it have 448.
    let stream = shake128(&bits, 4 * 8 * 168);
    let candidates =
        stream.chunks(12).map(|d| Wires::new(d).known().expect("the input is known") as i64);
    let a_hat: Vec<Form> = candidates.filter(|&d| d < Q).take(N).map(Form::constant).collect();
    assert_eq!(a_hat.len(), N, "four blocks are enough for this input");
    a_hat
}

/// Lines 3 to 5 of SamplePolyCBD_η (Algorithm 8), on the 2η bits `b` of one coefficient.
pub fn binomial(eta: usize, b: i64) -> i64 {
    let x: i64 = (0..eta).map(|j| b >> j & 1).sum();
    let y: i64 = (0..eta).map(|j| b >> (eta + j) & 1).sum();
    x - y
}

pub fn power(base: i64, exponent: usize) -> i64 {
    (0..exponent).fold(1, |power, _| (power * base).rem_euclid(Q))
}

/// By Euclid's algorithm.
pub fn inverse(a: i64) -> i64 {
    match a.rem_euclid(Q) {
        1 => 1,
        a => (-(Q / a) * inverse(Q % a)).rem_euclid(Q),
    }
}

const ZETA: i64 = 17;

fn bit_rev_7(i: usize) -> usize {
    (0..7).map(|j| (i >> j & 1) << (6 - j)).sum()
}

/// γ for pair i in Algorithm 11.
pub fn gamma(i: usize) -> i64 {
    power(ZETA, 2 * bit_rev_7(i) + 1)
}

/// Algorithm 9.
pub fn ntt(f: &[Form]) -> Vec<Form> {
    let (mut f_hat, mut i) = (f.to_vec(), 1);
    for len in [128, 64, 32, 16, 8, 4, 2] {
        for start in (0..N).step_by(2 * len) {
            let zeta = power(ZETA, bit_rev_7(i));
            i += 1;
            for j in start..start + len {
                let t = f_hat[j + len].times(zeta);
                f_hat[j + len] = &f_hat[j] - &t;
                f_hat[j] = &f_hat[j] + &t;
            }
        }
    }
    f_hat
}

/// Algorithm 10.
pub fn inverse_ntt(f_hat: &[Form]) -> Vec<Form> {
    let (mut f, mut i) = (f_hat.to_vec(), 127);
    for len in [2, 4, 8, 16, 32, 64, 128] {
        for start in (0..N).step_by(2 * len) {
            let zeta = power(ZETA, bit_rev_7(i));
            i -= 1;
            for j in start..start + len {
                let t = f[j].clone();
                f[j] = &t + &f[j + len];
                f[j + len] = (&f[j + len] - &t).times(zeta);
            }
        }
    }
    scale(&f, 3303)
}

/// MultiplyNTTs (Algorithm 11), with BaseCaseMultiply (Algorithm 12).
fn multiply_ntts(f_hat: &[Form], g_hat: &[Form]) -> Vec<Form> {
    let pairs = f_hat.as_chunks().0.iter().zip(g_hat.as_chunks().0).enumerate();
    let times = |a: &Form, b: &Form| a.product(b).expect("factors are linear");
    let base_case = |(i, ([a0, a1], [b0, b1])): (usize, (&[Form; 2], &[Form; 2]))| {
        [&times(a0, b0) + &times(a1, b1).times(gamma(i)), &times(a0, b1) + &times(a1, b0)]
    };
    pairs.flat_map(base_case).collect()
}

/// ûᵀ ∘ v̂ (equation 2.14).
pub fn inner_product(u_hat: &[Vec<Form>], v_hat: &[Vec<Form>]) -> Vec<Form> {
    assert_eq!(u_hat.len(), v_hat.len(), "the vectors have one rank");
    let products = u_hat.iter().zip(v_hat).map(|(u, v)| multiply_ntts(u, v));
    products.reduce(|sum, product| add(&sum, &product)).expect("the rank is not zero")
}

pub fn add(f: &[Form], g: &[Form]) -> Vec<Form> {
    f.iter().zip(g).map(|(f, g)| f + g).collect()
}

pub fn scale(f: &[Form], factor: i64) -> Vec<Form> {
    f.iter().map(|c| c.times(factor)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn constants_are_those_of_appendix_a() {
        let zetas: Vec<i64> = (0..128).map(|i| power(ZETA, bit_rev_7(i))).collect();
        assert_eq!((&zetas[..4], zetas[127]), (&[1, 1729, 2580, 3289][..], 2154));
        assert_eq!([0, 1, 2, 127].map(gamma), [17, Q - 17, 2761, Q - 2154]);
        assert!((1..Q).all(|a| a * inverse(a) % Q == 1));
    }

    /// This holds for all polynomials at once, since their coefficients are variables.
    #[test]
    fn the_transforms_multiply_modulo_x_to_the_256_plus_1() {
        let f: Vec<Form> = (0..N).map(|_| Form::variable()).collect();
        let x: Vec<Form> = (0..N).map(|i| Form::constant((i == 1).into())).collect();
        let shifted = [&[f[N - 1].times(-1)], &f[..N - 1]].concat();
        assert!(inverse_ntt(&multiply_ntts(&ntt(&f), &ntt(&x))) == shifted);
    }
}
