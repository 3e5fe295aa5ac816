//! Finds PEM blocks (RFC 7468) in text, whatever has happened to its lines.

use std::sync::LazyLock;

use memchr::memmem::{self, Finder};

use super::record::{Body, Form, Record};
use super::{Algorithm, Kind, Problem, Result, Source, foreign};

pub const BEGIN: &[u8] = b"-----BEGIN ";
const END: &[u8] = b"-----END ";
const DASHES: &[u8] = b"-----";
const MAX_LABEL: usize = 48;

static BEGIN_FINDER: LazyLock<Finder<'static>> = LazyLock::new(|| Finder::new(BEGIN));

/// Consumes the text up to the next block, or to the end.
pub fn take_prose(source: &mut Source) -> Result<Vec<u8>> {
    let begin = source.find(BEGIN.len(), |text| BEGIN_FINDER.find(text))?;
    let prose = source.window()[..begin.unwrap_or(source.window().len())].to_vec();
    source.consume_text(prose.len());
    Ok(prose)
}

/// Consumes the block that starts the window.
pub fn take_block(source: &mut Source) -> Result<Record> {
    let label = take_boundary(source, BEGIN)?.ok_or_else(|| {
        Problem::unexpected("a BEGIN line needs a label in capitals, and then five hyphens")
    })?;
    let subject = || format!("the PEM block \"{label}\"");
    let (kind, form) = parse_label(&label).ok_or_else(|| match foreign::of_label(&label) {
        Some(format) => format.problem(&subject()),
        None => Problem::unexpected(format!(
            "{} is no PUBLIC KEY, PRIVATE KEY or CERTIFICATE",
            subject()
        )),
    })?;

    // Base64 has no hyphen, so the next one starts the closing boundary.
    let Some(len) = source.find(1, |text| memchr::memchr(b'-', text))? else {
        return Err(Problem::damaged(format!("{} is truncated: it has no END line", subject())));
    };
    let text = source.window()[..len].to_vec();
    source.consume_text(len);
    if take_boundary(source, END)?.as_ref() != Some(&label) {
        let cause =
            format!("line {} has a hyphen, but is not \"-----END {label}-----\"", source.line);
        let foreign = foreign::of_start(&[&text, source.peek(MAX_LABEL)?].concat());
        return Err(foreign.map_or(Problem::unexpected(cause), |format| format.problem("this")));
    }
    Record::new(kind, form, Body::Pem(text))
}

fn parse_label(label: &str) -> Option<(Kind, Form)> {
    match label {
        "PUBLIC KEY" => Some((Kind::PublicKey, Form::Der)),
        "PRIVATE KEY" => Some((Kind::PrivateKey, Form::Der)),
        "ENCRYPTED PRIVATE KEY" => Some((Kind::PrivateKey, Form::Locked)),
        "CERTIFICATE" | "X509 CERTIFICATE" => Some((Kind::Certificate, Form::Der)),
        // Round-3 Kyber has no DER, so its blocks hold raw bytes under labels of our own.
        _ => match label.split_once(' ')? {
            (name, kind @ ("PUBLIC KEY" | "PRIVATE KEY")) => {
                let algorithm = name.parse().ok().filter(|set: &Algorithm| !set.has_der())?;
                Some((parse_label(kind)?.0, Form::Raw(algorithm)))
            }
            _ => None,
        },
    }
}

/// Consumes `opening`, a label and five hyphens, and returns the label.
fn take_boundary(source: &mut Source, opening: &[u8]) -> Result<Option<String>> {
    let text = source.peek(opening.len() + MAX_LABEL + DASHES.len())?.strip_prefix(opening);
    let label = text.and_then(|text| Some(&text[..memmem::find(text, DASHES)?]));
    // The label may be quoted in an error, so it must not be able to run on into the base64.
    let is_label =
        |byte: &u8| matches!(byte, b'A'..=b'Z' | b'0'..=b'9' | b' ' | b'#' | b'.' | b'-');
    let Some(label) = label.filter(|label| label.iter().all(is_label)) else { return Ok(None) };
    let label = String::from_utf8_lossy(label).into_owned();
    source.consume(opening.len() + label.len() + DASHES.len());
    Ok(Some(label))
}
