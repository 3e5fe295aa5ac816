//! SHA-3 and SHAKE (FIPS 202), on strings of bits that may be unknown.

use crate::domains::parity::Parity as Bit;
use crate::domains::wires::Wire;

/// The bits in a state.
pub const STATE: usize = 1600;

/// The place of A\[x, y, z\] in the string (section 3.1.2).
fn at(x: usize, y: usize, z: usize) -> usize {
    64 * (5 * (y % 5) + x % 5) + z % 64
}

fn state(mut bit: impl FnMut(usize, usize, usize) -> Bit) -> Vec<Bit> {
    (0..STATE).map(|i| bit(i / 64 % 5, i / 320, i % 64)).collect()
}

/// Algorithm 1.
fn theta(a: &[Bit]) -> Vec<Bit> {
    let column = |i: usize| (1..5).fold(a[i], |parity, y| parity.xor(a[at(i / 64, y, i)]));
    let c: Vec<Bit> = (0..320).map(column).collect();
    let d: Vec<Bit> =
        (0..320).map(|i| c[at(i / 64 + 4, 0, i)].xor(c[at(i / 64 + 1, 0, i + 63)])).collect();
    state(|x, y, z| a[at(x, y, z)].xor(d[at(x, 0, z)]))
}

/// Algorithm 2.
fn rho(a: &[Bit]) -> Vec<Bit> {
    let (mut rotated, mut x, mut y) = (a.to_vec(), 1, 0);
    for t in 0..24 {
        for z in 0..64 {
            rotated[at(x, y, z + (t + 1) * (t + 2) / 2)] = a[at(x, y, z)];
        }
        (x, y) = (y, (2 * x + 3 * y) % 5);
    }
    rotated
}

/// Algorithm 3.
fn pi(a: &[Bit]) -> Vec<Bit> {
    state(|x, y, z| a[at(x + 3 * y, x, z)])
}

/// Algorithm 4.
fn chi(a: &[Bit]) -> Vec<Bit> {
    state(|x, y, z| Bit::define_chi(a[at(x, y, z)], a[at(x + 1, y, z)], a[at(x + 2, y, z)]))
}

/// Algorithm 5. Bit i of `r` is R\[i\].
fn rc(t: usize) -> Bit {
    let step =
        |r: u32, _| (r << 1 ^ if r >> 7 == 1 { 1 | 1 << 4 | 1 << 5 | 1 << 6 } else { 0 }) & 0xff;
    if (0..t % 255).fold(1, step) & 1 == 1 { Bit::ONE } else { Bit::ZERO }
}

/// Algorithm 6.
fn iota(mut a: Vec<Bit>, round: usize) -> Vec<Bit> {
    for j in 0..=6 {
        let z = (1 << j) - 1;
        a[z] = a[z].xor(rc(j + 7 * round));
    }
    a
}

/// Keccak-f\[1600\] (Algorithm 7).
pub fn permute(s: &[Bit]) -> Vec<Bit> {
    (0..24).fold(s.to_vec(), |a, round| iota(chi(&pi(&rho(&theta(&a)))), round))
}

/// Lines 6 and 7 of Algorithm 8, for one block.
pub fn absorb(s: &[Bit], block: &[Bit]) -> Vec<Bit> {
    let padded = block.iter().copied().chain(std::iter::repeat(Bit::ZERO));
    permute(&s.iter().zip(padded).map(|(s, p)| s.xor(p)).collect::<Vec<_>>())
}

/// Keccak\[`capacity`\] (section 5.2): the sponge of Algorithm 8 with the padding of Algorithm 9.
fn keccak(capacity: usize, n: &[Bit], d: usize) -> Vec<Bit> {
    let r = STATE - capacity;
    let zeroes = vec![Bit::ZERO; (2 * r - n.len() % r - 2) % r];
    let padded = [n, &[Bit::ONE], &zeroes, &[Bit::ONE]].concat();
    let mut s = padded.chunks(r).fold(vec![Bit::ZERO; STATE], |s, block| absorb(&s, block));
    let mut z = s[..r].to_vec();
    while z.len() < d {
        s = permute(&s);
        z.extend(&s[..r]);
    }
    z[..d].to_vec()
}

/// SHA3-`d` (section 6.1).
pub fn sha3(m: &[Bit], d: usize) -> Vec<Bit> {
    keccak(2 * d, &[m, &[Bit::ZERO, Bit::ONE]].concat(), d)
}

/// SHAKE128 (section 6.2).
pub fn shake128(m: &[Bit], d: usize) -> Vec<Bit> {
    keccak(256, &[m, &[Bit::ONE; 4]].concat(), d)
}

/// SHAKE256 (section 6.2).
pub fn shake256(m: &[Bit], d: usize) -> Vec<Bit> {
    keccak(512, &[m, &[Bit::ONE; 4]].concat(), d)
}

#[cfg(test)]
mod tests {
    use sha3::Digest;
    use shake::{ExtendableOutput, Shake256};

    use super::*;

    fn bits(bytes: &[u8]) -> Vec<Bit> {
        let bit = |i: usize| [Bit::ZERO, Bit::ONE][usize::from(bytes[i / 8] >> (i % 8) & 1)];
        (0..8 * bytes.len()).map(bit).collect()
    }

    #[test]
    fn known_messages_give_the_digests_of_another_implementation() {
        for len in [0, 33, 71, 72, 135, 136, 200] {
            let (message, mut long): (Vec<u8>, _) = ((1..=len).collect(), [0; 192]);
            Shake256::digest_xof(&message, &mut long);
            assert_eq!(sha3(&bits(&message), 256), bits(&sha3::Sha3_256::digest(&message)));
            assert_eq!(sha3(&bits(&message), 512), bits(&sha3::Sha3_512::digest(&message)));
            assert_eq!(shake256(&bits(&message), 8 * 192), bits(&long));
        }
    }
}
