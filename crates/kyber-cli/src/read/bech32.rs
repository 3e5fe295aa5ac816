//! Bech32 (BIP 173), without its limit on length, as age spells keys.
//!
//! The data may be secret, and the crates for this look each character up in a table. Here no branch or index depends
//! on one.

use std::hint::black_box;

const ALPHABET: &[u8; 32] = b"qpzry9x8gf2tvdw0s3jn54khce6mua7l";
const GENERATOR: [u32; 5] = [0x3b6a57b2, 0x26508e6d, 0x1ea119fa, 0x3d4233dd, 0x2a1462b3];
const CHECKSUM_LEN: usize = 6;

/// The number of characters that follow the prefix, for `len` bytes.
pub const fn digits_for(len: usize) -> usize {
    (8 * len).div_ceil(5) + CHECKSUM_LEN
}

/// `prefix`, which ends with the separator `1`, and then `bytes` in the same case.
pub fn encode(prefix: &str, bytes: &[u8]) -> Vec<u8> {
    let mut values = regroup(bytes, 8, 5);
    let checksum = 1 ^ polymod(prefix, &[&values[..], &[0; CHECKSUM_LEN]].concat());
    values.extend((0..CHECKSUM_LEN).rev().map(|i| (checksum >> (5 * i)) as u8 & 31));
    let is_upper = prefix.starts_with(|c: char| c.is_ascii_uppercase());
    let spell = |value: u8| {
        let digit = table().fold(0, |digit, (own, letter)| digit | (letter & mask(own == value)));
        if is_upper { digit & !(0x20 & (digit >> 1)) } else { digit }
    };
    prefix.bytes().chain(values.into_iter().map(spell)).collect()
}

/// The bytes of the `digits` that follow `prefix`, in either case, if their checksum holds.
pub fn decode(prefix: &str, digits: &[u8]) -> Option<Vec<u8>> {
    let mut are_digits = 0xff;
    let value_of = |&digit: &u8| {
        // Only letters have bit 6, and bit 5 is their case.
        let digit = digit | (0x20 & (digit >> 1));
        let hits = table().map(|(value, letter)| (value, mask(letter == digit)));
        let (value, is_digit) =
            hits.fold((0, 0), |(a, b), (value, hit)| (a | (value & hit), b | hit));
        are_digits &= is_digit;
        value
    };
    let values: Vec<u8> = digits.iter().map(value_of).collect();
    let data = &values[..values.len().checked_sub(CHECKSUM_LEN)?];
    let mut bytes = regroup(data, 5, 8);
    // The bits that fill the last character are zero.
    let padding = bytes.split_off(5 * data.len() / 8);
    let is_valid = (are_digits != 0) & (polymod(prefix, &values) == 1);
    (is_valid & padding.iter().all(|&bits| bits == 0)).then_some(bytes)
}

fn table() -> impl Iterator<Item = (u8, u8)> {
    (0..).zip(*ALPHABET)
}

/// All ones or all zeros, in a way that the compiler cannot turn into a branch.
fn mask(bit: bool) -> u8 {
    black_box(u8::from(bit)).wrapping_neg()
}

/// Cuts groups of `from` bits into groups of `to` bits, and fills the last with zeros.
fn regroup(groups: &[u8], from: u32, to: u32) -> Vec<u8> {
    let (mut out, mut pending, mut count) = (Vec::new(), 0_u32, 0);
    for &group in groups {
        (pending, count) = ((pending << from) | u32::from(group), count + from);
        while count >= to {
            count -= to;
            out.push((pending >> count) as u8);
            pending &= (1 << count) - 1;
        }
    }
    out.extend((count > 0).then_some((pending << (to - count)) as u8));
    out
}

/// The remainder of the BCH code, over the prefix without its separator and then `values`.
fn polymod(prefix: &str, values: &[u8]) -> u32 {
    let name = prefix[..prefix.len() - 1].to_ascii_lowercase();
    let name = name.bytes().map(|c| c >> 5).chain([0]).chain(name.bytes().map(|c| c & 31));
    name.chain(values.iter().copied()).fold(1, |sum, value| {
        let terms = (25..)
            .zip(GENERATOR)
            .map(|(bit, term)| term & black_box((sum >> bit) & 1).wrapping_neg());
        terms.fold(((sum & 0x1ffffff) << 5) ^ u32::from(value), |sum, term| sum ^ term)
    })
}
