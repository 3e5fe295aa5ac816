//! Finds PEM blocks (RFC 7468) in text, whatever has happened to its lines.

use std::fmt;
use std::sync::LazyLock;

use kyber_simd::Algorithm;
use memchr::memmem::{self, Finder};

use super::{Kind, Problem, Result, Source, has_der, prose};

pub const BEGIN: &[u8] = b"-----BEGIN ";
const END: &[u8] = b"-----END ";
const DASHES: &[u8] = b"-----";
const MAX_LABEL: usize = 48;

static BEGIN_FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(BEGIN));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Label {
    PublicKey,
    PrivateKey,
    EncryptedPrivateKey,
    Certificate,
    /// Round-3 Kyber has no DER, so its blocks hold raw bytes under labels of our own.
    KyberPublicKey(Algorithm),
    KyberPrivateKey(Algorithm),
}

impl Label {
    fn parse(label: &str) -> Option<Self> {
        match label {
            "PUBLIC KEY" => Some(Self::PublicKey),
            "PRIVATE KEY" => Some(Self::PrivateKey),
            "ENCRYPTED PRIVATE KEY" => Some(Self::EncryptedPrivateKey),
            "CERTIFICATE" | "X509 CERTIFICATE" => Some(Self::Certificate),
            _ => {
                let (name, kind) = label.split_once(' ')?;
                let algorithm = name.parse().ok().filter(|&algorithm| !has_der(algorithm))?;
                match Self::parse(kind)? {
                    Self::PublicKey => Some(Self::KyberPublicKey(algorithm)),
                    Self::PrivateKey => Some(Self::KyberPrivateKey(algorithm)),
                    _ => None,
                }
            }
        }
    }

    pub(super) fn kind(self) -> Kind {
        match self {
            Self::PublicKey | Self::KyberPublicKey(_) => Kind::PublicKey,
            Self::PrivateKey | Self::EncryptedPrivateKey | Self::KyberPrivateKey(_) => {
                Kind::PrivateKey
            }
            Self::Certificate => Kind::Certificate,
        }
    }
}

impl fmt::Display for Label {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::PublicKey => f.write_str("PUBLIC KEY"),
            Self::PrivateKey => f.write_str("PRIVATE KEY"),
            Self::EncryptedPrivateKey => f.write_str("ENCRYPTED PRIVATE KEY"),
            Self::Certificate => f.write_str("CERTIFICATE"),
            Self::KyberPublicKey(set) => write!(f, "{} PUBLIC KEY", set.name().to_uppercase()),
            Self::KyberPrivateKey(set) => write!(f, "{} PRIVATE KEY", set.name().to_uppercase()),
        }
    }
}

pub struct Block {
    pub label: Label,
    pub line: u64,
    /// The base64 between the boundaries, as it stands in the file.
    pub text: Vec<u8>,
}

/// Whether `text` has a boundary, be it only the end of a block.
pub fn occurs_in(text: &[u8]) -> bool {
    BEGIN_FINDER.find(text).is_some() || memmem::find(text, END).is_some()
}

pub fn next_block(source: &mut Source) -> Result<Option<Block>> {
    let begin = source.find(BEGIN.len(), |text| BEGIN_FINDER.find(text))?;
    let before = &source.window()[..begin.unwrap_or(source.window().len())];
    prose::check(before, source.line(), begin.is_none())?;
    source.consume_text(before.len());
    if begin.is_none() {
        return Ok(None);
    }

    let line = source.line();
    let name = take_boundary(source, BEGIN)?.ok_or_else(|| {
        Problem::damaged("the BEGIN line of a PEM block is truncated or damaged").on_line(line)
    })?;
    let label = Label::parse(&name).ok_or_else(|| {
        Problem::new(format!("the PEM block \"{name}\" is not an ML-KEM or Kyber key"))
            .remedy("remove the block, or make a key with `kyber keygen NAME`")
            .on_line(line)
    })?;

    // Base64 has no hyphen, so the next one starts the closing boundary.
    let len = source.find(1, |text| memchr::memchr(b'-', text))?.unwrap_or(0);
    let text = source.window()[..len].to_vec();
    source.consume_text(len);
    if take_boundary(source, END)? != Some(name) {
        let cause = format!("the PEM block is truncated or damaged: \"END {label}\" is missing");
        return Err(Problem::damaged(cause).on_line(line));
    }
    Ok(Some(Block { label, line, text }))
}

/// Consumes `opening`, a label and five hyphens, and returns the label.
fn take_boundary(source: &mut Source, opening: &[u8]) -> Result<Option<String>> {
    let text = source.peek(opening.len() + MAX_LABEL + DASHES.len())?;
    let Some(text) = text.strip_prefix(opening) else { return Ok(None) };
    // The label may be quoted in an error, so it must not be able to run on into the base64.
    let is_label = |byte: &&u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b' ' | b'#' | b'.');
    let (label, rest) = text.split_at(text.iter().take_while(is_label).count());
    if !rest.starts_with(DASHES) {
        return Ok(None);
    }
    let label = String::from_utf8_lossy(label).into_owned();
    source.consume(opening.len() + label.len() + DASHES.len());
    Ok(Some(label))
}
