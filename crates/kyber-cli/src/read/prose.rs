//! The text around PEM blocks or age's keys. It is passed over, unless it holds a key or the remains of a block:
//! to skip a record would shift all that follow.

use std::cell::LazyCell;

use super::decoder::public_bytes;
use super::quotes::{self, Quote};
use super::{Algorithm, Alphabet, Layout, Problem, Record, Result, Want, age_keys, digits, pem};

/// Checks `text`, which starts on `first_line` and stands between the two `neighbours`. It gives the
/// line of anything that may be another private key, but may as well be harmless.
pub fn check(
    text: &[u8],
    first_line: u64,
    neighbours: [Option<&Record>; 2],
    want: Want,
) -> Result<Option<u64>> {
    if text.trim_ascii().is_empty() {
        return Ok(None);
    }
    // An X-Wing key matters only where the command could have taken it.
    let is_x_wing = |block: &Record| block.algorithm().is_ok_and(|found| found == Algorithm::XWing);
    let takes_x_wing = matches!(want, Want::Recipients | Want::Identities)
        || neighbours.into_iter().flatten().any(is_x_wing);
    let has_age_key = |text: &[u8]| {
        (takes_x_wing && age_keys::is_in(text))
            || (want == Want::Recipients && age_keys::may_hold_recipient(text))
    };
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
        if (is_binary && !(is_last && line == b"\0")) || has_age_key(line) {
            return Err(other_encoding(number));
        }
    }
    for narrow in digits::narrowed(text) {
        if is_boundary(&narrow)
            || has_age_key(&narrow)
            || !strays(&narrow, neighbours, takes_x_wing).is_empty()
        {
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
    let strays = strays(&text, neighbours, takes_x_wing);
    match strays.iter().find(|quote| !is_doubtful(quote)) {
        Some(quote) => Err(other_encoding(line_of(quote))),
        None => Ok(strays.first().map(line_of)),
    }
}

/// The keys in `text`, less those that only describe a neighbour.
fn strays(text: &[u8], neighbours: [Option<&Record>; 2], takes_x_wing: bool) -> Vec<Quote> {
    let blocks = || neighbours.into_iter().flatten();
    // The start of a key may be a valid key of a smaller set, so the longest reading goes first.
    let sets =
        [Algorithm::ML_KEM_1024, Algorithm::XWing, Algorithm::ML_KEM_768, Algorithm::ML_KEM_512]
            .map(Layout::all_of);
    let mut layouts =
        [sets.map(|[_, expanded, ..]| expanded), sets.map(|[.., public, _]| public)].concat();
    layouts.retain(|layout| {
        !layout.is_seed() && (takes_x_wing || layout.algorithm != Algorithm::XWing)
    });
    let named = || blocks().find_map(|block| block.algorithm().ok());
    let algorithm =
        (text.len() >= Alphabet::Base64.digits_for(quotes::MIN_SEED)).then(named).flatten();
    layouts.push(Layout::all_of(algorithm.unwrap_or(Algorithm::ML_KEM_768))[0]);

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
    let cause = "a key or other data in another encoding stands among the keys";
    let remedy = "bring it to their form with `kyber convert`, or remove it if it is no key";
    Problem::new(cause).remedy(remedy).on_line(line)
}
