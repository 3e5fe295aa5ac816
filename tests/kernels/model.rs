//! FIPS 203, section 4, as it is printed. It shares no code or table with the library.

use std::sync::LazyLock;

use shake::{ExtendableOutput, Shake128, Update, XofReader};

pub const Q: i16 = 3329;

pub type Coefficients = [i16; 256];

/// The representative in 0..q.
pub fn reduce(a: impl Into<i64>) -> i16 {
    a.into().rem_euclid(Q.into()) as i16
}

/// The representative between −q/2 and q/2.
pub fn centre(a: i16) -> i16 {
    reduce(i32::from(a) + i32::from(Q / 2)) - Q / 2
}

pub fn add(a: i16, b: i16) -> i16 {
    reduce(i32::from(a) + i32::from(b))
}

pub fn multiply(a: i16, b: i16) -> i16 {
    reduce(i32::from(a) * i32::from(b))
}

pub fn power(base: i16, exponent: usize) -> i16 {
    (0..exponent).fold(1, |product, _| multiply(product, base))
}

/// ζ^BitRev₇(i).
pub fn zeta(i: usize) -> i16 {
    static ZETAS: LazyLock<[i16; 128]> = LazyLock::new(|| {
        let reverse = |i: usize| (0..7).map(|bit| (i >> bit & 1) << (6 - bit)).sum();
        std::array::from_fn(|i| power(17, reverse(i)))
    });
    ZETAS[i]
}

/// ζ^(2·BitRev₇(i) + 1).
pub fn gamma(i: usize) -> i16 {
    multiply(multiply(zeta(i), zeta(i)), 17)
}

/// Algorithm 9.
pub fn ntt(f: &Coefficients) -> Coefficients {
    ntt_from(128, f)
}

/// The layers of Algorithm 9 with len ≤ `first_len`.
pub fn ntt_from(first_len: usize, f: &Coefficients) -> Coefficients {
    let mut f = f.map(reduce);
    for len in [128, 64, 32, 16, 8, 4, 2].into_iter().filter(|&len| len <= first_len) {
        for (block, start) in (0..256).step_by(2 * len).enumerate() {
            let zeta = zeta(128 / len + block);
            for j in start..start + len {
                let t = multiply(zeta, f[j + len]);
                (f[j], f[j + len]) = (add(f[j], t), add(f[j], -t));
            }
        }
    }
    f
}

/// Algorithm 10.
pub fn inverse_ntt(f_hat: &Coefficients) -> Coefficients {
    let mut f = f_hat.map(reduce);
    let mut zetas = (1..128).rev().map(zeta);
    for len in [2, 4, 8, 16, 32, 64, 128] {
        for (start, zeta) in (0..256).step_by(2 * len).zip(&mut zetas) {
            for j in start..start + len {
                (f[j], f[j + len]) = (add(f[j], f[j + len]), multiply(zeta, f[j + len] - f[j]));
            }
        }
    }
    f.map(|c| multiply(c, 3303))
}

/// Algorithms 11 and 12, summed over pairs of factors.
pub fn inner_product(pairs: &[(Coefficients, Coefficients)]) -> Coefficients {
    let mut h = [0; 256];
    for (f, g) in pairs {
        for i in 0..128 {
            let [a0, a1, b0, b1] = [f[2 * i], f[2 * i + 1], g[2 * i], g[2 * i + 1]].map(i64::from);
            h[2 * i] = add(h[2 * i], reduce(a0 * b0 + a1 * b1 * i64::from(gamma(i))));
            h[2 * i + 1] = add(h[2 * i + 1], reduce(a0 * b1 + a1 * b0));
        }
    }
    h
}

/// The schoolbook product modulo X²⁵⁶ + 1.
pub fn product(f: &Coefficients, g: &Coefficients) -> Coefficients {
    let mut h = [0; 512];
    for (i, &a) in f.iter().enumerate() {
        for (j, &b) in g.iter().enumerate() {
            h[i + j] += i64::from(a) * i64::from(b);
        }
    }
    std::array::from_fn(|i| reduce(h[i] - h[i + 256]))
}

/// Equation 4.7.
pub fn compress(d: usize, x: i16) -> i16 {
    (round(i32::from(reduce(x)) << d, Q.into()) % (1 << d)) as i16
}

/// Equation 4.8.
pub fn decompress(d: usize, y: i16) -> i16 {
    round(i32::from(y) * i32::from(Q), 1 << d) as i16
}

/// The nearest integer, with halves rounded up.
fn round(numerator: i32, denominator: i32) -> i32 {
    (2 * numerator + denominator) / (2 * denominator)
}

fn bit(bytes: &[u8], index: usize) -> i16 {
    (bytes[index / 8] >> (index % 8) & 1).into()
}

/// Algorithm 5.
pub fn byte_encode(d: usize, f: &Coefficients) -> Vec<u8> {
    let mut bytes = vec![0; 32 * d];
    for index in 0..256 * d {
        bytes[index / 8] |= ((f[index / d] >> (index % d) & 1) as u8) << (index % 8);
    }
    bytes
}

/// Algorithm 6, without its reduction for d = 12.
pub fn byte_decode(d: usize, bytes: &[u8]) -> Coefficients {
    std::array::from_fn(|i| (0..d).map(|j| bit(bytes, i * d + j) << j).sum())
}

/// Algorithm 7, and the number of candidates that it read.
pub fn sample_ntt(rho: &[u8; 32], suffix: [u8; 2]) -> (Coefficients, usize) {
    let mut xof = Shake128::default().chain(rho).chain(suffix).finalize_xof();
    let (mut a, mut accepted, mut read) = ([0; 256], 0, 0);
    while accepted < 256 {
        let mut block = [0; 168];
        xof.read(&mut block);
        for c in block.as_chunks::<3>().0.iter().map(|c| c.map(i16::from)) {
            for candidate in [c[0] + 256 * (c[1] % 16), c[1] / 16 + 16 * c[2]] {
                read += usize::from(accepted < 256);
                if candidate < Q && accepted < 256 {
                    a[accepted] = candidate;
                    accepted += 1;
                }
            }
        }
    }
    (a, read)
}

/// Algorithm 8, with signed coefficients.
pub fn sample_cbd(eta: usize, bytes: &[u8]) -> Coefficients {
    let sum = |start: usize| (start..start + eta).map(|index| bit(bytes, index)).sum::<i16>();
    std::array::from_fn(|i| sum(2 * i * eta) - sum(2 * i * eta + eta))
}
