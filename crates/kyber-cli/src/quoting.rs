//! How a message may quote an argument: as text that cannot drive a terminal, and never if it may be
//! a key. Other programs take keys as arguments, so people try that here too.

use std::env;
use std::ffi::OsStr;

use crate::read::Alphabet;

const SEED_LEN: usize = 64;
const X_WING_SEED_LEN: usize = 32;

/// The shortest line to which programs wrap base64.
const LINE_OF_BASE64: usize = 60;

/// `text` with its control characters spelled out, and those that reorder a line.
pub fn escaped(text: &OsStr) -> String {
    let escape = |c: char| match c {
        '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}' => c.escape_default().to_string(),
        _ if c.is_control() => c.escape_default().to_string(),
        _ => c.into(),
    };
    text.to_string_lossy().chars().map(escape).collect()
}

/// Whether `argument` spells a seed or a private key, or a part of one that the shell has split up.
pub fn may_be_secret(argument: &OsStr) -> bool {
    let all: String =
        env::args_os().skip(1).map(|word| word.to_string_lossy().into_owned()).collect();
    let [argument, all] =
        [&argument.to_string_lossy(), &all[..]].map(|text| text.replace("\\x", ""));
    let has_secret = |text: &str, alphabet| match alphabet {
        Alphabet::Hex => has_hex_seed(text.as_bytes()),
        _ => has_base64(text.as_bytes(), alphabet),
    };
    argument.contains("PRIVATE KEY-----")
        || argument.to_ascii_uppercase().contains("AGE-SECRET-KEY-")
        || Alphabet::ALL.into_iter().any(|alphabet| {
            let digits = alphabet.digits_of(argument.as_bytes());
            let may_be_part =
                alphabet.spells(alphabet.unpadded(&digits)) && !argument.starts_with("--");
            has_secret(&argument, alphabet) || (may_be_part && has_secret(&all, alphabet))
        })
}

fn has_hex_seed(text: &[u8]) -> bool {
    runs(&Alphabet::Hex.digits_of(text), Alphabet::Hex).any(|run| run.len() >= 2 * X_WING_SEED_LEN)
}

/// A path is made of the same characters, but has more slashes or hyphens, and few capitals.
fn has_base64(text: &[u8], alphabet: Alphabet) -> bool {
    runs(&alphabet.digits_of(text), alphabet).any(|run| {
        let is_common = |test: fn(&u8) -> bool, one_in: usize| {
            run.iter().filter(|byte| test(byte)).count() * one_in >= run.len()
        };
        let is_mixed = is_common(u8::is_ascii_uppercase, 6) && is_common(u8::is_ascii_lowercase, 6);
        let is_seed_long = run.len() >= alphabet.digits_for(SEED_LEN);
        let has_words = is_common(|byte| b"/-_".contains(byte), 8);
        let is_short_seed = run.len() == alphabet.digits_for(X_WING_SEED_LEN) && !has_words;
        ((run.len() >= LINE_OF_BASE64 || is_short_seed) && is_mixed) || (is_seed_long && !has_words)
    })
}

fn runs(digits: &[u8], alphabet: Alphabet) -> impl Iterator<Item = &[u8]> {
    digits.split(move |&byte| !alphabet.spells(&[byte]))
}
