//! The base64 in the PEM blocks of public keys. These are so long that a constant-time codec would take longer
//! than the cryptography. This one looks digits up in tables, so no secret may come here.

use std::sync::LazyLock;

use base64::Engine;

/// The digits on each line but the last (RFC 7468, section 2).
const LINE_LEN: usize = 64;

#[cfg(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon")))]
static ENGINE: LazyLock<base64::engine::Simd> =
    LazyLock::new(|| base64::engine::Simd::standard(base64::engine::general_purpose::PAD));

#[cfg(not(any(target_arch = "x86_64", all(target_arch = "aarch64", target_feature = "neon"))))]
static ENGINE: LazyLock<base64::engine::GeneralPurpose> =
    LazyLock::new(|| base64::engine::general_purpose::STANDARD);

/// Appends `bytes` as lines, each of which ends in LF.
pub fn write_lines(bytes: &[u8], out: &mut Vec<u8>) {
    let mut digits = vec![0; bytes.len().div_ceil(3) * 4];
    ENGINE.encode_slice(bytes, &mut digits).expect("the room was measured");
    for line in digits.chunks(LINE_LEN) {
        out.extend_from_slice(line);
        out.push(b'\n');
    }
}

/// Reads such lines. It gives nothing for text in another layout, which `digits` may still be able to read.
pub fn read_lines(text: &[u8]) -> Option<Vec<u8>> {
    let mut digits = Vec::with_capacity(text.len());
    for line in text.trim_ascii().chunks(LINE_LEN + 1) {
        digits.extend_from_slice(line.strip_suffix(b"\n").unwrap_or(line));
    }
    ENGINE.decode(digits).ok()
}
