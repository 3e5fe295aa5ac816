//! What bytes without a label may be. A length never picks the algorithm; it only picks the kind
//! of record once the user has named one, and explains mistakes.

use super::decoder::public_bytes;
use super::record::{Body, Form};
use super::survey::Survey;
use super::{Algorithm, Kind, Problem, Record, Result, Set, Want, with_set};

pub const ONE_PRIVATE_KEY: &str =
    "a raw, hex or base64 file holds exactly one private key; keep several in PEM or DER";

/// One way to read bytes without a label.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Layout {
    pub kind: Kind,
    pub algorithm: Algorithm,
    pub len: usize,
}

impl Layout {
    /// The seed, the expanded key, the public key and the ciphertext.
    pub fn all_of(algorithm: Algorithm) -> [Self; 4] {
        fn of_set<P: Set>() -> [(Kind, usize); 4] {
            [
                (Kind::PrivateKey, P::LENGTHS.seed),
                (Kind::PrivateKey, P::LENGTHS.expanded),
                (Kind::PublicKey, P::LENGTHS.public),
                (Kind::Ciphertext, P::LENGTHS.ciphertext),
            ]
        }
        with_set!(algorithm, of_set()).map(|(kind, len)| Self { kind, algorithm, len })
    }

    pub fn is_seed(&self) -> bool {
        *self == Self::all_of(self.algorithm)[0]
    }

    /// The raw public key that `bytes` stand for, if they start with a valid key of this layout.
    pub fn key_in(self, bytes: &[u8]) -> Option<Vec<u8>> {
        let body = Body::Bytes(bytes.get(..self.len)?.to_vec());
        public_bytes(&Record::new(self.kind, Form::Raw(self.algorithm), body).ok()?)
    }

    pub fn choose(survey: &Survey, want: Want, algorithm: Option<Algorithm>) -> Result<Self> {
        let algorithm = algorithm.ok_or_else(|| unnamed_algorithm(survey, want))?;
        let [seed, expanded, public, ciphertext] = Self::all_of(algorithm);
        let is_total = |layout: &Self| survey.total == Some(layout.len as u64);
        let layout = match (want, [seed, expanded].into_iter().find(is_total)) {
            (Want::PublicKeys | Want::Recipients, _) => public,
            (Want::Ciphertexts, _) => ciphertext,
            (_, Some(private)) => private,
            (Want::PrivateKeys | Want::Identities | Want::KeyHolders, None) => {
                return Err(expanded.not_one_key(survey, want));
            }
            (Want::Anything, _) if is_total(&public) && !is_total(&ciphertext) => public,
            // At 1024, nothing but the modulus check tells a public key from a ciphertext.
            (Want::Anything, _) if public.key_in(&survey.sample).is_none() => ciphertext,
            (Want::Keys | Want::Anything, _) => public,
        };
        // This is said now, before any output. Text is checked record by record, to name the line.
        let (total, len) = (survey.total.filter(|_| survey.alphabet.is_none()), layout.len as u64);
        let Some(total) = total.filter(|total| total % len != 0) else { return Ok(layout) };
        let excess = survey.sample.get((total - total % len) as usize..);
        if total == survey.sample.len() as u64 && matches!(excess, Some(b"\n" | b"\r\n")) {
            let cause = format!("a line end follows the last {}, which is binary", layout.kind);
            let remedy = "it was handled as text, which may have changed it; send it as hex";
            return Err(Problem::new(cause).remedy(remedy));
        }
        Err(layout.wrong_length(total % len, survey, want).in_record(total / len + 1))
    }

    /// Explains a record of `found` bytes.
    pub fn wrong_length(self, found: u64, survey: &Survey, want: Want) -> Problem {
        let (Self { kind, algorithm, len }, encoding) = (self, survey.encoding());
        let cause = |n| format!("{n} bytes ({encoding}), but {algorithm} {kind}s have {len}");
        let others = Some(fits(survey)).filter(|fits| !fits.contains(&self)).unwrap_or_default();
        match others.first().map(|fit| fit.len as u64) {
            Some(other) if survey.total == Some(other) || survey.first_line == Some(other) => {
                explain(cause(other), &others, want).in_record(1)
            }
            _ if found < len as u64 => explain(cause(found), &others, want),
            _ => Problem::new(cause(found)).remedy("a record must end at the end of a line"),
        }
    }

    fn not_one_key(self, survey: &Survey, want: Want) -> Problem {
        let (Self { algorithm, len, .. }, encoding, fits) = (self, survey.encoding(), fits(survey));
        let found = survey.total.map_or("too many".to_owned(), |total| total.to_string());
        let seed = Self::all_of(algorithm)[0].len;
        let expanded = if len == seed { String::new() } else { format!(" or {len} (expanded)") };
        let expected = format!("{algorithm} private keys have {seed} (the seed){expanded}");
        let cause = format!("{found} bytes ({encoding}), but {expected}");
        let is_several = |len: usize| survey.total.is_none_or(|n| n > 0 && n % len as u64 == 0);
        if (len != seed && is_several(len)) || (is_several(seed) && fits.is_empty()) {
            return Problem::new(cause).remedy(ONE_PRIVATE_KEY);
        }
        explain(cause, &fits, want)
    }
}

/// The readings that the file's length allows: as one record, or else as one record a line, or else
/// as many records.
fn fits(survey: &Survey) -> Vec<Layout> {
    let rank = |layout: &Layout| match (layout.kind, layout.len as u64) {
        (_, len) if survey.total == Some(len) => Some(0),
        (Kind::PrivateKey, _) => None,
        (_, len) if survey.first_line == Some(len) => Some(1),
        (_, len) => survey.total.is_some_and(|total| total > 0 && total % len == 0).then_some(2),
    };
    let all = || Algorithm::all().flat_map(Layout::all_of);
    let best = all().filter_map(|layout| rank(&layout)).min();
    let mut fits: Vec<Layout> =
        all().filter(|layout| best.is_some() && rank(layout) == best).collect();
    fits.dedup();
    fits
}

/// Adds to `cause` what the file may be, such as "a ciphertext of ML-KEM-512 or Kyber512". Of several
/// kinds, it names one that is wanted.
fn explain(cause: String, fits: &[Layout], want: Want) -> Problem {
    let Some(fit) = fits.iter().find(|fit| want.accepts(fit.kind)).or(fits.last()) else {
        return Problem::new(cause).remedy("it may be truncated, or another kind of file");
    };
    let of_kind = fits.iter().filter(|other| other.kind == fit.kind);
    let names = of_kind.map(|fit| fit.algorithm.name()).collect::<Vec<_>>().join(" or ");
    Problem::new(format!("{cause}; the length fits a {} of {names}", fit.kind)).remedy(match want {
        _ if !want.accepts(fit.kind) => want.remedy(fit.kind),
        Want::Ciphertexts => "if it was made for another parameter set, use the key for that one",
        _ => "check the parameter set given to -a",
    })
}

fn unnamed_algorithm(survey: &Survey, want: Want) -> Problem {
    let (fits, encoding, noun) = (fits(survey), survey.encoding(), want.noun());
    if let Some(total) = survey.total.filter(|_| !fits.iter().any(|fit| want.accepts(fit.kind))) {
        let cause = format!("this is not a {noun}: it is not PEM or DER, and has {total} bytes");
        return explain(cause, &fits, want);
    }
    explain(format!("a {encoding} {noun} does not name its algorithm"), &fits, want).remedy(
        "name it with -a. Ask whoever made the file: ML-KEM and Kyber give different secrets",
    )
}
