//! Finds keys in text. Every stretch of words that has as many digits as a key goes to the decoder,
//! so whatever a command would take as a key by itself is found, in any layout.

use std::ops::Range;

use super::decoder::public_bytes;
use super::{Alphabet, Layout, Record, foreign, structure};

pub struct Quote {
    pub span: Range<usize>,
    /// Its raw public key, unless the decoder refuses it.
    pub key: Option<Vec<u8>>,
    /// Whether it has lines to itself and is no seed, as a record of a file of many would be.
    pub is_like_record: bool,
}

/// A word that consists of digits, by its place in the text and among all the digits.
struct Word {
    text: Range<usize>,
    digits: Range<usize>,
    starts_line: bool,
    ends_line: bool,
}

/// The keys that `text` spells in `alphabet`, as DER or in one of `layouts`.
pub fn find(text: &[u8], alphabet: Alphabet, layouts: &[Layout]) -> Vec<Quote> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/-_".contains(byte);
    let is_content = |byte: &&u8| byte.is_ascii_alphanumeric() || b"\r\n".contains(byte);
    let is_line_end = |byte: Option<&u8>| byte.is_none_or(u8::is_ascii_whitespace);
    let (mut digits, mut words, mut at) = (Vec::new(), Vec::new(), 0);
    for piece in text.chunk_by(|a, b| is_in_word(a) == is_in_word(b)) {
        let (start, end) = (digits.len(), at + piece.len());
        alphabet.gather(piece, &mut digits);
        if digits.len() > start && alphabet.spells(&digits[start..]) {
            let starts_line = is_line_end(text[..at].iter().rfind(is_content));
            let ends_line = is_line_end(text[end..].iter().find(is_content));
            words.push(Word { text: at..end, digits: start..digits.len(), starts_line, ends_line });
        }
        at = end;
    }
    let mut quotes: Vec<Quote> = Vec::new();
    // A stray character ends a run of words.
    for run in words.chunk_by(|a, b| a.digits.end == b.digits.start) {
        for (first, word) in run.iter().enumerate() {
            if quotes.last().is_none_or(|quote| quote.span.end <= word.text.start) {
                quotes.extend(quote_at(run, first, &digits, alphabet, layouts));
            }
        }
    }
    quotes
}

/// The key that starts with the word `first` of `run`.
fn quote_at(
    run: &[Word],
    first: usize,
    digits: &[u8],
    alphabet: Alphabet,
    layouts: &[Layout],
) -> Option<Quote> {
    let word = &run[first];
    let is_as_wide = |at| run.get(at).is_some_and(|it: &Word| it.text.len() == word.text.len());
    let continues = first > 0 && is_as_wide(first - 1);
    (word.starts_line || !continues).then_some(())?;
    let digits = &digits[word.digits.start..run[run.len() - 1].digits.end];

    let quote = |len: usize, layout: Option<&Layout>| {
        // DER says how long it is, and so shows when it has been cut short.
        let count = alphabet.digits_for(len).min(layout.map_or(digits.len(), |_| usize::MAX));
        let last =
            run.binary_search_by_key(&(word.digits.start + count), |it| it.digits.end).ok()?;
        let fills_lines = word.starts_line && run[last].ends_line;
        // Lines of digits in even groups count even if the decoder refuses them as damaged.
        let is_set_apart = fills_lines
            && (last == first || !(continues || is_as_wide(last + 1)))
            && (alphabet == Alphabet::Hex || (first..last).all(is_as_wide));
        let decode = |len| alphabet.decode_start(digits, len);
        let is_seed = layout.is_some_and(Layout::is_seed);
        let key = match layout {
            // Any 64 bytes are a seed, so only its place can make one of it.
            Some(_) if is_seed && !is_set_apart => return None,
            Some(layout) => layout.key_in(&decode(len)),
            None if !is_key_der(&decode(len.min(structure::SAMPLE))) => return None,
            None => Record::of_der(decode(len)).ok().as_ref().and_then(public_bytes),
        };
        let (span, is_like_record) = (word.text.start..run[last].text.end, fills_lines && !is_seed);
        (is_set_apart || key.is_some()).then_some(Quote { span, key, is_like_record })
    };
    let der_len = structure::encoded_len(&alphabet.decode_start(digits, structure::HEADER));
    let der = der_len.and_then(|len| quote(len, None));
    der.or_else(|| layouts.iter().find_map(|layout| quote(layout.len, Some(layout))))
}

/// A container is no key, and may be the signature of a mail.
fn is_key_der(start: &[u8]) -> bool {
    structure::starts_with_der(start) && foreign::of_der(start).is_none_or(foreign::Format::is_key)
}
