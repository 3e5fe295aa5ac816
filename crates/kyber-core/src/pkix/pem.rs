//! PEM (RFC 7468), written strictly and read as people save it.

use alloc::{string::String, vec::Vec};

use pem_rfc7468::{Decoder, LineEnding};
use zeroize::Zeroizing;

use super::{FITS, malformed};
use crate::Error;

/// The label of SPKI.
pub const PUBLIC_KEY: &str = "PUBLIC KEY";
/// The label of PKCS#8.
pub const PRIVATE_KEY: &str = "PRIVATE KEY";

const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// One block, with LF line ends.
pub fn encode(label: &str, der: &[u8]) -> String {
    pem_rfc7468::encode_string(label, LineEnding::LF, der).expect(FITS)
}

/// The contents of the only block of `text`, which must bear one of `labels`.
pub fn decode(text: &[u8], labels: &[&str]) -> Result<Zeroizing<Vec<u8>>, Error> {
    let block = only_block(text).ok_or(Error::MalformedKeyFile)?;
    let mut decoder = Decoder::new_detect_wrap(&block).map_err(malformed)?;
    match decoder.type_label() {
        label if labels.contains(&label) => {}
        PUBLIC_KEY | PRIVATE_KEY => return Err(Error::WrongKeyKind),
        "ENCRYPTED PRIVATE KEY" => return Err(Error::EncryptedKeyFile),
        _ => return Err(Error::MalformedKeyFile),
    }
    let mut der = Zeroizing::new(Vec::with_capacity(block.len()));
    decoder.decode_to_end(&mut der).map_err(malformed)?;
    Ok(der)
}

/// Rewrites the block as the strict decoder wants it: its two boundaries, and one line between.
fn only_block(text: &[u8]) -> Option<Zeroizing<Vec<u8>>> {
    let text = text.strip_prefix(BYTE_ORDER_MARK).unwrap_or(text);
    let mut lines = text.split(|&byte| byte == b'\n' || byte == b'\r').map(<[u8]>::trim_ascii);
    let is_boundary =
        |line: &&[u8]| line.starts_with(b"-----BEGIN") || line.starts_with(b"-----END");

    // The buffer never grows, which would leave a copy of the key behind.
    let mut block = Zeroizing::new(Vec::with_capacity(text.len() + 1));
    block.extend_from_slice(lines.find(is_boundary)?);
    block.push(b'\n');
    let end = loop {
        match lines.next()? {
            line if is_boundary(&line) => break line,
            line => block.extend_from_slice(line),
        }
    };
    block.push(b'\n');
    block.extend_from_slice(end);
    lines.find(is_boundary).is_none().then_some(block)
}
