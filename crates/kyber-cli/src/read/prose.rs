//! The text around PEM blocks. It is passed over, unless it holds a key or the remains of a block:
//! to skip a record would shift all that follow.

use std::cell::LazyCell;

use kyber_simd::Algorithm::{MlKem512, MlKem768, MlKem1024};

use super::decoder::public_bytes;
use super::quotes::{self, Quote};
use super::{Alphabet, Layout, Problem, Record, Result, digits, pem};

/// Checks `text`, which starts on `first_line` and stands between the two `neighbours`. It gives the
/// line of anything that may be another private key, but may as well be harmless.
pub fn check(
    text: &[u8],
    first_line: u64,
    neighbours: [Option<&Record>; 2],
) -> Result<Option<u64>> {
    if text.trim_ascii().is_empty() {
        return Ok(None);
    }
    let mut lines = text.split(|&byte| byte == b'\n').zip(first_line..).peekable();
    while let Some((line, number)) = lines.next() {
        let (line, is_last) =
            (line.trim_ascii(), neighbours[1].is_none() && lines.peek().is_none());
        if is_boundary(line) || (is_last && !line.is_empty() && pem::BEGIN.starts_with(line)) {
            let cause = "this is part of a PEM block, but no \"-----BEGIN \" line opens it";
            return Err(Problem::new(cause).remedy("copy the block again, whole").on_line(number));
        }
        // A C string's terminator may have been saved with it, and a terminal's log has escapes.
        let is_binary = digits::count(line, |byte| digits::is_control(byte) && byte != 0x1b) > 0;
        if is_binary && !(is_last && line == b"\0") {
            return Err(other_encoding(number));
        }
    }
    // 8-bit text that was appended to UTF-16 has been decoded as Chinese, so its bytes are restored.
    for order in [u16::to_le_bytes, u16::to_be_bytes].into_iter().filter(|_| !text.is_ascii()) {
        let text = String::from_utf8_lossy(text);
        let wide = text.encode_utf16().filter(|&unit| unit > 0xff);
        let narrow: Vec<u8> = wide.flat_map(order).filter(|&byte| byte != 0).collect();
        if is_boundary(&narrow) || !strays(&narrow, neighbours).is_empty() {
            return Err(other_encoding(first_line));
        }
    }
    let text = digits::unescaped(text);
    let line_of = |quote: &Quote| {
        first_line + digits::count(&text[..quote.span.start], |byte| byte == b'\n') as u64
    };
    // A seed is as long as a digest, and the dump of an encrypted key has nothing to be compared with.
    let is_beside_locked = neighbours.into_iter().flatten().any(Record::is_locked);
    let is_doubtful = |quote: &Quote| quote.is_seed || (is_beside_locked && is_dump(&text, quote));
    let strays = strays(&text, neighbours);
    match strays.iter().find(|quote| !is_doubtful(quote)) {
        Some(quote) => Err(other_encoding(line_of(quote))),
        None => Ok(strays.first().map(line_of)),
    }
}

/// The keys in `text`, less those that only describe a neighbour.
fn strays(text: &[u8], neighbours: [Option<&Record>; 2]) -> Vec<Quote> {
    let blocks = || neighbours.into_iter().flatten();
    // The start of a key may be a valid key of a smaller set, so the longest reading goes first.
    let sets = [MlKem1024, MlKem768, MlKem512].map(Layout::all_of);
    let mut layouts =
        [sets.map(|[_, expanded, ..]| expanded), sets.map(|[.., public, _]| public)].concat();
    let named = || blocks().find_map(|block| block.algorithm().ok());
    let algorithm = (text.len() >= Alphabet::Base64.digits_for(64)).then(named).flatten();
    layouts.push(Layout::all_of(algorithm.unwrap_or(MlKem768))[0]);

    let known = LazyCell::new(|| blocks().filter_map(public_bytes).collect::<Vec<_>>());
    let quotes = Alphabet::ALL.into_iter().flat_map(|digits| quotes::find(text, digits, &layouts));
    // A whole key on lines of its own may be meant as a record, even if it is the neighbour's key.
    let describes = |quote: &Quote| {
        (quote.is_seed || is_dump(text, quote) || !quote.fills_lines)
            && quote.key.as_ref().is_some_and(|key| known.contains(key))
    };
    quotes.filter(|quote| !describes(quote)).collect()
}

/// OpenSSL's `-text` prints a key as hex with colons.
fn is_dump(text: &[u8], quote: &Quote) -> bool {
    text[quote.span.clone()].contains(&b':')
}

fn is_boundary(line: &[u8]) -> bool {
    // Word processors turn hyphens into dashes.
    let line = String::from_utf8_lossy(line).replace(['\u{2013}', '\u{2014}'], "-");
    let has_any = |words: [&str; 2]| words.iter().any(|word| line.contains(word));
    has_any([" KEY", " CERTIFICATE"]) && has_any(["-BEGIN ", "-END "])
}

pub fn other_encoding(line: u64) -> Problem {
    let cause = "a key or other data in another encoding stands among the PEM blocks";
    let remedy = "bring it to PEM with `kyber convert`, or remove it if it is no key";
    Problem::new(cause).remedy(remedy).on_line(line)
}
