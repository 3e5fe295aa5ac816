//! Files built without the code under test.

use base64ct::{Base64, Encoding};

pub const ALGORITHMS: [&str; 6] =
    ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "Kyber512", "Kyber768", "Kyber1024"];

pub const ML_KEM_768: &[u8] = &[0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x04, 0x02];
pub const ML_DSA_65: &[u8] = &[0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x03, 0x12];
pub const RSA: &[u8] = &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01, 0x01, 0x01];

/// What ML-KEM-768 with [`counting_seed`] makes of 1088 zero bytes, as OpenSSL computes it.
pub const SECRET_OF_ZEROS: &str =
    "c8fbeddafdacef2ffeb8b354ea644f11b5c150f3e2c4a74ce38abba8f854ae16\n";

pub fn counting_seed() -> Vec<u8> {
    (0..64).collect()
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

pub fn base64(bytes: &[u8]) -> String {
    Base64::encode_string(bytes)
}

pub fn wrap(text: &str, width: usize) -> String {
    let lines = text.as_bytes().chunks(width);
    lines.map(|line| format!("{}\n", str::from_utf8(line).unwrap())).collect()
}

pub fn pem(label: &str, bytes: &[u8]) -> String {
    format!("-----BEGIN {label}-----\n{}-----END {label}-----\n", wrap(&base64(bytes), 64))
}

pub fn tlv(tag: u8, parts: &[&[u8]]) -> Vec<u8> {
    let value = parts.concat();
    let header = match u16::try_from(value.len()).unwrap().to_be_bytes() {
        [0, low @ ..0x80] => vec![tag, low],
        [0, low] => vec![tag, 0x81, low],
        [high, low] => vec![tag, 0x82, high, low],
    };
    [header, value].concat()
}

pub fn sequence(parts: &[&[u8]]) -> Vec<u8> {
    tlv(0x30, parts)
}

pub fn identifier(oid: &[u8], parameters: &[u8]) -> Vec<u8> {
    sequence(&[&tlv(6, &[oid]), parameters])
}

pub fn spki(oid: &[u8], key: &[u8]) -> Vec<u8> {
    sequence(&[&identifier(oid, &[]), &tlv(3, &[&[0], key])])
}

pub fn pkcs8(oid: &[u8], private_key: &[u8]) -> Vec<u8> {
    sequence(&[&[2, 1, 0], &identifier(oid, &[]), &tlv(4, &[private_key])])
}

/// A certificate for `spki`, with a signature that is not one.
pub fn certificate(spki: &[u8]) -> Vec<u8> {
    let algorithm = identifier(ML_DSA_65, &[]);
    let common_name = sequence(&[&[6, 3, 0x55, 4, 3], &tlv(12, &[b"test"])]);
    let name = sequence(&[&tlv(0x31, &[&common_name])]);
    let time = tlv(0x17, &[b"250101000000Z"]);
    let (version, serial, validity) = ([0xa0, 3, 2, 1, 2], [2, 1, 1], sequence(&[&time, &time]));
    let signed = sequence(&[&version, &serial, &algorithm, &name, &validity, &name, spki]);
    sequence(&[&signed, &algorithm, &tlv(3, &[&[0; 100]])])
}

pub fn signed_data() -> Vec<u8> {
    identifier(
        &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 7, 2],
        &tlv(0xa0, &[&sequence(&[&[2, 1, 1]]).repeat(30)]),
    )
}

pub fn base64url(bytes: &[u8]) -> String {
    base64(bytes).replace('+', "-").replace('/', "_").replace('=', "")
}

pub fn utf16(text: &str, unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(unit).collect()
}

/// Hex with `between` its bytes.
pub fn spaced_hex(bytes: &[u8], between: &str) -> String {
    bytes.iter().map(|&byte| hex(&[byte])).collect::<Vec<_>>().join(between)
}

/// The ways to spell bytes in hex and base64.
pub fn layouts(bytes: &[u8]) -> Vec<String> {
    vec![
        hex(bytes).to_uppercase(),
        format!("0x{}", hex(bytes)),
        format!("\"{}\"", hex(bytes)),
        format!("0X{}\n", spaced_hex(bytes, ", 0x")),
        spaced_hex(bytes, " "),
        spaced_hex(bytes, "-"),
        spaced_hex(bytes, "\n"),
        wrap(&spaced_hex(bytes, ":"), 45),
        wrap(&hex(bytes), 61),
        wrap(&hex(bytes), 16),
        base64(bytes),
        format!("'{}'", base64(bytes)),
        base64(bytes).replace('=', ""),
        wrap(&base64(bytes), 29),
        wrap(&base64(bytes), 64),
        base64url(bytes),
        wrap(&base64url(bytes), 76),
    ]
}

pub fn jwk(public: &[u8], seed: Option<&[u8]>) -> serde_json::Value {
    let mut jwk = serde_json::json!({"kty": "AKP", "alg": "ML-KEM-768", "pub": base64url(public)});
    seed.inspect(|seed| jwk["priv"] = base64url(seed).into());
    jwk
}
