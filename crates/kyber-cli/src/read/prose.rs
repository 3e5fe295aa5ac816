//! The text around PEM blocks. It is passed over, unless it holds a key or the remains of a block:
//! to skip a record would shift all that follow.

use kyber_simd::Algorithm::{MlKem512, MlKem768, MlKem1024};

use super::decoder::public_bytes;
use super::{Alphabet, Kind, Layout, Problem, Record, Result, digits, pem, quotes};

/// Checks `text`, which starts on `first_line` and stands between the two `neighbours`.
pub fn check(text: &[u8], first_line: u64, neighbours: [Option<&Record>; 2]) -> Result<()> {
    if text.trim_ascii().is_empty() {
        return Ok(());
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
    for order in [u16::to_le_bytes, u16::to_be_bytes] {
        let text = String::from_utf8_lossy(text);
        let wide = text.encode_utf16().filter(|&unit| unit > 0xff);
        let narrow: Vec<u8> = wide.flat_map(order).filter(|&byte| byte != 0).collect();
        if is_boundary(&narrow) || find_key(&narrow, neighbours).is_some() {
            return Err(other_encoding(first_line));
        }
    }
    let text = digits::unescaped(text);
    let Some(at) = find_key(&text, neighbours) else { return Ok(()) };
    Err(other_encoding(first_line + digits::count(&text[..at], |byte| byte == b'\n') as u64))
}

/// The offset of a key in `text` that does not merely describe a neighbour.
fn find_key(text: &[u8], neighbours @ [before, after]: [Option<&Record>; 2]) -> Option<usize> {
    // The start of a key may be a valid key of a smaller set, so the longest reading goes first.
    let sets = [MlKem1024, MlKem768, MlKem512].map(Layout::all_of);
    let mut layouts =
        [sets.map(|[_, expanded, ..]| expanded), sets.map(|[.., public, _]| public)].concat();
    // A seed is as long as a digest or a certificate's signature, so it counts only among private keys.
    let blocks = || neighbours.into_iter().flatten();
    if let Some(key) = blocks().find(|block| block.kind == Kind::PrivateKey)
        && after.is_none_or(|block| block.kind != Kind::Certificate)
    {
        layouts.push(Layout::all_of(key.algorithm().unwrap_or(MlKem768))[0]);
    }
    // OpenSSL's `-text` prints a key with colons, even one whose block it has just encrypted.
    let title = text.split(|&byte| byte == b':').next().unwrap_or_default();
    let is_of_locked = before.is_some_and(Record::is_locked) && title.ends_with(b" Private-Key");
    let mut quotes = Alphabet::ALL.iter().flat_map(|&digits| quotes::find(text, digits, &layouts));
    let stray = quotes.find(|quote| {
        let is_dump = text[quote.span.clone()].contains(&b':');
        let is_known =
            quote.key.is_some() && blocks().any(|block| public_bytes(block) == quote.key);
        !(if is_dump { is_known || is_of_locked } else { is_known && !quote.is_like_record })
    });
    stray.map(|quote| quote.span.start)
}

fn is_boundary(line: &[u8]) -> bool {
    // Word processors turn hyphens into dashes.
    let line = String::from_utf8_lossy(line).replace(['\u{2013}', '\u{2014}'], "-");
    let has_any = |words: [&str; 2]| words.iter().any(|word| line.contains(word));
    has_any([" KEY", " CERTIFICATE"]) && has_any(["-BEGIN ", "-END "])
}

fn other_encoding(line: u64) -> Problem {
    Problem::new("a key or other data in another encoding stands among the PEM blocks")
        .remedy(
            "bring it to PEM with `kyber convert` and join the files, or remove it if it is no key",
        )
        .on_line(line)
}
