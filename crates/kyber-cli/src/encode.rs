//! Keys, ciphertexts and secrets as the bytes of an output.

use std::convert::Infallible;

use kyber_simd::Backend;
use pem_rfc7468::LineEnding;

use crate::args::{BytesFormat, KeyFormat, KeyStyle};
use crate::lock_key::encrypt;
use crate::read::{
    Algorithm, Problem, Result, Set, age_keys, bech32, passes_for_raw, public_base64,
    starts_with_der,
};

const PUBLIC_KEY: &str = "PUBLIC KEY";
const PRIVATE_KEY: &str = "PRIVATE KEY";

/// Writes `records` one after another. The first shows how much room they need.
pub fn try_render<T, E>(
    records: impl ExactSizeIterator<Item = T>,
    mut write: impl FnMut(T, &mut Vec<u8>) -> std::result::Result<(), E>,
) -> std::result::Result<Vec<u8>, E> {
    let (count, mut out) = (records.len(), Vec::new());
    for (index, record) in records.enumerate() {
        write(record, &mut out)?;
        if index == 0 {
            out.reserve_exact(out.len() * (count - 1));
        }
    }
    Ok(out)
}

fn render<T>(
    records: impl ExactSizeIterator<Item = T>,
    mut write: impl FnMut(T, &mut Vec<u8>),
) -> Vec<u8> {
    let Ok(out) = try_render::<T, Infallible>(records, |record, out| {
        write(record, out);
        Ok(())
    });
    out
}

impl BytesFormat {
    pub fn is_binary(self) -> bool {
        self == Self::Raw
    }

    pub fn render<'a>(self, records: impl ExactSizeIterator<Item = &'a [u8]>) -> Vec<u8> {
        render(records, |bytes, out| self.write(bytes, out))
    }

    fn write(self, bytes: &[u8], out: &mut Vec<u8>) {
        match self {
            Self::Raw => out.extend_from_slice(bytes),
            Self::Hex => {
                let start = out.len();
                out.resize(start + base16ct::encoded_len(bytes), 0);
                base16ct::lower::encode(bytes, &mut out[start..]).expect("the room was measured");
                out.push(b'\n');
            }
        }
    }
}

impl KeyFormat {
    pub fn is_binary(self) -> bool {
        matches!(self, Self::Der | Self::Raw)
    }

    pub fn holds_der(self) -> bool {
        matches!(self, Self::Pem | Self::Der)
    }

    pub fn check(self, algorithm: Algorithm) -> Result<()> {
        if self == Self::Der && !algorithm.has_der() {
            return Err(Problem::usage(format!("{algorithm} has no DER form"))
                .remedy("use --format pem, raw or hex"));
        }
        if self == Self::Age && algorithm != Algorithm::XWing {
            return Err(Problem::usage(format!("age has no form for a key of {algorithm}"))
                .remedy("use --format pem, or make a key with `kyber keygen NAME -a x-wing`"));
        }
        Ok(())
    }

    pub fn render_public<'a, P: Set>(
        self,
        keys: impl ExactSizeIterator<Item = &'a P::Public>,
    ) -> Vec<u8> {
        let raw_label = self.raw_label(P::ALGORITHM, PUBLIC_KEY, age_keys::RECIPIENT);
        render(keys, |key, out| match P::DER.filter(|_| self.holds_der()) {
            Some(der) => self.write_public(PUBLIC_KEY, &(der.write_public)(key), out),
            None => self.write_public(&raw_label, key.as_ref(), out),
        })
    }

    /// What stands before a raw key. Round-3 Kyber has no DER, so its PEM blocks hold raw bytes under labels of our own.
    fn raw_label(self, algorithm: Algorithm, kind: &str, age_prefix: &str) -> String {
        match self {
            Self::Age => age_prefix.to_owned(),
            _ => format!("{} {kind}", algorithm.name().to_uppercase()),
        }
    }

    /// Writes what [`write`](Self::write) would, but faster, and not in constant time.
    fn write_public(self, label: &str, bytes: &[u8], out: &mut Vec<u8>) {
        if self != Self::Pem {
            return self.write(label, bytes, out);
        }
        let boundary = |word: &str, out: &mut Vec<u8>| {
            ["-----", word, " ", label, "-----\n"].iter().for_each(|part| out.extend(part.bytes()));
        };
        boundary("BEGIN", out);
        public_base64::write_lines(bytes, out);
        boundary("END", out);
    }

    /// Only PEM and age show the label.
    fn write(self, label: &str, bytes: &[u8], out: &mut Vec<u8>) {
        match self {
            Self::Der | Self::Raw => BytesFormat::Raw.write(bytes, out),
            Self::Hex => BytesFormat::Hex.write(bytes, out),
            Self::Age => out.extend(bech32::encode(label, bytes).into_iter().chain(*b"\n")),
            Self::Pem => {
                let start = out.len();
                pem_rfc7468::encoded_len(label, LineEnding::LF, bytes)
                    .and_then(|len| {
                        out.resize(start + len, 0);
                        pem_rfc7468::encode(label, LineEnding::LF, bytes, &mut out[start..])
                    })
                    .expect("the label is valid, and the room was measured");
            }
        }
    }
}

impl KeyStyle {
    /// Refuses a style in which private keys of `algorithm` cannot be written.
    pub fn check(self, algorithm: Algorithm, is_single: bool) -> Result<()> {
        self.format.check(algorithm)?;
        if self.encrypt && !(is_single && algorithm.has_der() && self.format.holds_der()) {
            return Err(not_encryptable());
        }
        if self.expanded && algorithm == Algorithm::XWing {
            return Err(Problem::usage("an X-Wing private key has no expanded form")
                .remedy("leave out --expanded"));
        }
        if !is_single && matches!(self.format, KeyFormat::Raw | KeyFormat::Hex) {
            return Err(Problem::usage("a raw or hex file holds exactly one private key")
                .remedy("write several with --format pem or der"));
        }
        Ok(())
    }
}

pub fn not_encryptable() -> Problem {
    Problem::usage("--encrypt is for one ML-KEM or X-Wing private key in PEM or DER")
        .remedy("encrypt anything else with `kyber encrypt`, or a general tool such as age or gpg")
}

/// Whether a file of this seed would be read as a seed. Only one that was not drawn at random may fail.
fn reads_back(seed: &[u8], format: KeyFormat) -> bool {
    match format {
        KeyFormat::Raw => passes_for_raw(seed),
        KeyFormat::Hex => !starts_with_der(seed),
        KeyFormat::Pem | KeyFormat::Der | KeyFormat::Age => true,
    }
}

/// Writes private keys in a style that has passed [`KeyStyle::check`].
pub struct PrivateKeyWriter {
    pub style: KeyStyle,
    pub backend: Backend,
    /// Present if the style encrypts.
    pub passphrase: Option<Vec<u8>>,
}

impl PrivateKeyWriter {
    pub fn write<P: Set>(&self, key: &P::Private, out: &mut Vec<u8>) -> Result<()> {
        let KeyStyle { format, expanded, encrypt: encrypts } = self.style;
        let seed = P::seed(key);
        let expanded_bytes =
            || P::expanded(key).expect("X-Wing has a seed, and its style was checked");
        // PEM and DER fall back on the expanded form. Raw bytes could not say that they did.
        if seed.is_none() && !expanded && !format.holds_der() {
            return Err(no_seed().remedy("add --expanded, to write the form that it has"));
        }
        let Some(der) = P::DER.filter(|_| format.holds_der()) else {
            assert!(!encrypts, "the style was checked");
            let label = &format.raw_label(P::ALGORITHM, PRIVATE_KEY, age_keys::IDENTITY);
            match seed.filter(|_| !expanded) {
                Some(seed) if !reads_back(seed, format) => {
                    let cause = "the seed looks like text or DER, and would not be read back";
                    return Err(Problem::new(cause).remedy("use --format pem"));
                }
                Some(seed) => format.write(label, seed, out),
                None => format.write(label, &expanded_bytes(), out),
            }
            return Ok(());
        };
        let pkcs8 = if expanded && seed.is_some() {
            (der.write_private)(&P::key_from_expanded(self.backend, &expanded_bytes())?)
        } else {
            (der.write_private)(key)
        };
        if encrypts {
            let passphrase = self.passphrase.as_ref().expect("the command asked for one");
            format.write("ENCRYPTED PRIVATE KEY", &encrypt(&pkcs8, passphrase)?, out);
        } else {
            format.write(PRIVATE_KEY, &pkcs8, out);
        }
        Ok(())
    }
}

pub fn no_seed() -> Problem {
    Problem::new("the key has no seed: it was stored in expanded form, which cannot be reversed")
}
