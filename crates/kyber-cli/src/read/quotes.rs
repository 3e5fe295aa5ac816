//! Finds keys in text. Every stretch of words that has as many digits as a key goes to the decoder,
//! so whatever a command would take as a key by itself is found, however it is laid out.

use std::cell::LazyCell;
use std::ops::Range;

use kyber_simd::{EncapsulationKey, MlKem512};

use super::decoder::public_bytes;
use super::digits::{self, Alphabet};
use super::{Layout, Record, foreign, structure};

/// X-Wing's seed is the shortest of all keys.
pub const MIN_SEED: usize = kyber_hybrid::Seed::LEN;

pub struct Quote {
    pub span: Range<usize>,
    /// Its raw public key, unless the decoder refuses it.
    pub key: Option<Vec<u8>>,
    pub is_seed: bool,
    pub fills_lines: bool,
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
    let is_in_word = |byte| Alphabet::Base64.spells(&[byte]) | Alphabet::Base64Url.spells(&[byte]);
    let pieces: Vec<&[u8]> = text.chunk_by(|&a, &b| is_in_word(a) == is_in_word(b)).collect();
    let breaks_line = |gap: usize| digits::find_line_end(pieces[gap]).is_some();
    let (mut digits, mut words, mut at) = (Vec::new(), Vec::new(), 0);
    for (i, piece) in pieces.iter().enumerate() {
        let (start, text) = (digits.len(), at..at + piece.len());
        at = text.end;
        alphabet.gather(piece, &mut digits);
        if digits.len() > start && alphabet.spells(&digits[start..]) {
            let starts_line = i < 2 || breaks_line(i - 1);
            let ends_line = i + 2 >= pieces.len() || breaks_line(i + 1);
            words.push(Word { text, digits: start..digits.len(), starts_line, ends_line });
        }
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
    let digits = &digits[word.digits.start..run[run.len() - 1].digits.end];
    let decode = |len| alphabet.decode_start(digits, len);
    let end_of = |len| word.digits.start + alphabet.digits_for(len);
    let last_word = |len| run.binary_search_by_key(&end_of(len), |it| it.digits.end).ok();
    let quote = |last: usize, key, is_seed| {
        let fills_lines = word.starts_line && run[last].ends_line;
        Quote { span: word.text.start..run[last].text.end, key, is_seed, fills_lines }
    };

    // The start of DER is evidence enough, whatever follows. A container may be a mail's signature, and
    // another algorithm's key within a line may be one of its headers.
    if let Some(len) = structure::encoded_len(&decode(structure::HEADER))
        && let start = decode(len.min(structure::SAMPLE))
        && structure::starts_with_der(&start)
        && foreign::of_der(&start).is_none_or(|format| format.is_key() && word.starts_line)
    {
        let key = Record::of_der(decode(len)).ok().as_ref().and_then(public_bytes);
        return Some(quote(last_word(len).unwrap_or(first), key, false));
    }

    // Decimal digits are no hex, and hex is no base64, although they would pass the checks.
    let start = digits.get(..64).or(digits.get(..alphabet.digits_for(MIN_SEED)))?;
    let is_hex = alphabet == Alphabet::Hex;
    let is_decimal = digits::count(start, |digit| digit.wrapping_sub(b'0') < 10) == start.len();
    (!is_decimal && Alphabet::Hex.spells(start) == is_hex).then_some(())?;
    // Nearly every raw key starts with 800 bytes that are a key of the smallest set, which is quick
    // to rule out. One byte more fills the last group of base64.
    let is_key = |bytes: &[u8]| EncapsulationKey::<MlKem512>::from_bytes(bytes).is_ok();
    let may_be_valid = LazyCell::new(|| decode(801).get(..800).is_some_and(is_key));
    let is_as_wide = |at| run.get(at).is_some_and(|it: &Word| it.text.len() == word.text.len());
    layouts.iter().find_map(|layout| {
        let last = last_word(layout.len)?;
        // Lines that hold only digits, and no sentence, count by their length alone. Any bytes are a
        // seed. Longer ones may be a damaged key, unless they are cut out of a longer block.
        let is_uncut =
            last == first || !(is_as_wide(first.wrapping_sub(1)) || is_as_wide(last + 1));
        let is_set_apart = word.starts_line
            && run[last].ends_line
            && (layout.is_seed() || is_uncut)
            && (is_hex || (first..last).all(|at| run[at].ends_line || is_as_wide(at + 1)));
        (is_set_apart || (!layout.is_seed() && *may_be_valid)).then_some(())?;
        let key = layout.key_in(&decode(layout.len));
        (is_set_apart || key.is_some()).then(|| quote(last, key, layout.is_seed()))
    })
}
