//! What bytes without a label may be. A length never picks the algorithm; it only picks the kind
//! of record once the user has named one, and explains mistakes.

use kyber_simd::{Algorithm, Ciphertext, EncapsulationKey, ExpandedKey, Seed};

use super::survey::Survey;
use super::{Kind, Problem, Result, Set, Want, with_set};

const SHARED_SECRET: u64 = 32;

pub struct Lengths {
    pub seed: usize,
    pub expanded_key: usize,
    pub public_key: usize,
    pub ciphertext: usize,
}

impl Lengths {
    pub fn of(algorithm: Algorithm) -> Self {
        fn of_set<P: Set>() -> Lengths {
            Lengths {
                seed: Seed::<P>::LEN,
                expanded_key: ExpandedKey::<P>::LEN,
                public_key: EncapsulationKey::<P>::LEN,
                ciphertext: Ciphertext::<P>::LEN,
            }
        }
        with_set!(algorithm, of_set())
    }

    fn with_kinds(&self) -> [(Kind, u64); 4] {
        [
            (Kind::PrivateKey, self.seed as u64),
            (Kind::PrivateKey, self.expanded_key as u64),
            (Kind::PublicKey, self.public_key as u64),
            (Kind::Ciphertext, self.ciphertext as u64),
        ]
    }
}

/// The records of a file without labels.
#[derive(Clone, Copy)]
pub struct Layout {
    pub kind: Kind,
    pub algorithm: Algorithm,
    pub len: usize,
}

impl Layout {
    pub fn choose(survey: &Survey, want: Want, algorithm: Option<Algorithm>) -> Result<Self> {
        let algorithm = algorithm.ok_or_else(|| unnamed_algorithm(survey, want))?;
        let lengths = Lengths::of(algorithm);
        let layout = |kind, len| Self { kind, algorithm, len };
        let is_total = |len: &usize| survey.total == Some(*len as u64);
        let private_len = [lengths.seed, lengths.expanded_key].into_iter().find(is_total);
        let private_keys = layout(Kind::PrivateKey, private_len.unwrap_or(lengths.expanded_key));
        let public_keys = layout(Kind::PublicKey, lengths.public_key);
        let ciphertexts = layout(Kind::Ciphertext, lengths.ciphertext);

        let layout = match want {
            Want::PublicKeys => public_keys,
            Want::Ciphertexts => ciphertexts,
            Want::PrivateKeys | Want::KeyHolders => private_keys,
            _ if private_len.is_some() => private_keys,
            Want::Anything if is_total(&lengths.public_key) && !is_total(&lengths.ciphertext) => {
                public_keys
            }
            // At 1024, nothing but the modulus check tells a public key from a ciphertext.
            Want::Anything if !with_set!(algorithm, starts_with_key(&survey.sample)) => ciphertexts,
            Want::Keys | Want::Anything => public_keys,
        };
        let len = layout.len as u64;
        match survey.total {
            _ if layout.kind == Kind::PrivateKey && private_len.is_none() => {
                Err(not_one_private_key(survey, want, algorithm))
            }
            Some(total) if survey.alphabet.is_none() && has_added_line_end(survey, total % len) => {
                let cause = format!("a line end follows the last {}, which is binary", layout.kind);
                Err(Problem::new(cause).remedy(
                    "the file was handled as text, which may have changed it; get a fresh copy, or use hex",
                ))
            }
            // Said now, before any output. Text is checked record by record, to name the line.
            Some(total) if survey.alphabet.is_none() && total % len != 0 => {
                Err(layout.wrong_length(total % len, survey, want).in_record(total / len + 1))
            }
            _ => Ok(layout),
        }
    }

    /// Explains a record of `found` bytes.
    pub fn wrong_length(self, found: u64, survey: &Survey, want: Want) -> Problem {
        let Self { kind, algorithm, len } = self;
        let encoding = survey.encoding();
        let cause =
            |found| format!("{found} bytes ({encoding}), but {algorithm} {kind}s have {len}");
        let mut others = fits(survey);
        if others.iter().any(|fit| fit.kind == kind && fit.algorithm == algorithm) {
            others.clear();
        }
        match others.first().map(|fit| fit.len) {
            Some(other) if survey.total == Some(other) || survey.first_line == Some(other) => {
                explain(cause(other), &others, want).in_record(1)
            }
            _ if found > len as u64 => {
                Problem::new(cause(found)).remedy("a record must end at the end of a line")
            }
            Some(_) => Problem::new(format!("truncated: {}", cause(found))).remedy(format!(
                "get a fresh copy, unless each record is {}, which the file's length also fits",
                describe(&others, want)
            )),
            None => Problem::damaged(format!("truncated: {}", cause(found))),
        }
    }
}

/// Whether the `excess` bytes after the last whole record are a line end.
fn has_added_line_end(survey: &Survey, excess: u64) -> bool {
    let is_whole = survey.total == Some(survey.sample.len() as u64);
    let ends_with = |end: &[u8]| excess == end.len() as u64 && survey.sample.ends_with(end);
    is_whole && (ends_with(b"\n") || ends_with(b"\r\n"))
}

fn starts_with_key<P: Set>(bytes: &[u8]) -> bool {
    let key = bytes.get(..EncapsulationKey::<P>::LEN);
    key.is_some_and(|key| EncapsulationKey::<P>::from_bytes(key).is_ok())
}

/// A reading of the file that its length allows.
struct Fit {
    kind: Kind,
    algorithm: Algorithm,
    len: u64,
}

/// The readings as one record, or else as one record a line, or else as many records.
fn fits(survey: &Survey) -> Vec<Fit> {
    let tests: [&dyn Fn(Kind, u64) -> bool; 3] = [
        &|_, len| survey.total == Some(len),
        &|kind, len| kind != Kind::PrivateKey && survey.first_line == Some(len),
        &|kind, len| {
            kind != Kind::PrivateKey && survey.total.is_some_and(|n| n > 0 && n % len == 0)
        },
    ];
    let passing = |test: &dyn Fn(Kind, u64) -> bool| {
        let mut fits = Vec::new();
        for &algorithm in Algorithm::ALL {
            let kinds = Lengths::of(algorithm).with_kinds().into_iter();
            let kinds = kinds.filter(|&(kind, len)| test(kind, len));
            fits.extend(kinds.map(|(kind, len)| Fit { kind, algorithm, len }));
        }
        fits
    };
    tests.into_iter().map(passing).find(|fits| !fits.is_empty()).unwrap_or_default()
}

/// Such as "a ciphertext of ML-KEM-512 or Kyber512". If some kinds are wanted, it names only those.
fn describe(fits: &[Fit], want: Want) -> String {
    let phrase = |kind: Kind| {
        let of_kind = fits.iter().filter(|fit| fit.kind == kind);
        let names: Vec<&str> = of_kind.map(|fit| fit.algorithm.name()).collect();
        match names.split_last()? {
            (only, []) => Some(format!("a {kind} of {only}")),
            (last, others) => Some(format!("a {kind} of {} or {last}", others.join(", "))),
        }
    };
    let kinds = [Kind::PrivateKey, Kind::PublicKey, Kind::Ciphertext];
    let any_is_wanted = fits.iter().any(|fit| want.accepts(fit.kind));
    let kinds = kinds.into_iter().filter(|&kind| want.accepts(kind) || !any_is_wanted);
    kinds.filter_map(phrase).collect::<Vec<_>>().join(", or ")
}

fn explain(cause: String, fits: &[Fit], want: Want) -> Problem {
    let problem = Problem::new(format!("{cause}; the length is that of {}", describe(fits, want)));
    match fits.iter().rfind(|fit| want.accepts(fit.kind)) {
        Some(_) if want == Want::Ciphertexts => {
            problem.remedy("it was made for another parameter set; use the key it was made for")
        }
        Some(_) => problem.remedy("check the parameter set given to -a"),
        None => problem.remedy(want.remedy(fits[fits.len() - 1].kind)),
    }
}

fn unnamed_algorithm(survey: &Survey, want: Want) -> Problem {
    let (fits, encoding, noun) = (fits(survey), survey.encoding(), want.noun());
    let cause = format!("a {encoding} {noun} does not name its algorithm");
    if fits.iter().any(|fit| want.accepts(fit.kind)) {
        let problem =
            Problem::new(format!("{cause}; by its length it is {}", describe(&fits, want)));
        return problem.remedy(
            "name the algorithm with -a. Ask whoever made the file: ML-KEM and Kyber look alike, \
             but give different secrets",
        );
    }
    match survey.total {
        _ if !fits.is_empty() => explain(format!("this is not a {noun}"), &fits, want),
        Some(SHARED_SECRET) => Problem::new(format!("this is not a {noun}: it has 32 bytes"))
            .remedy("that is the length of a shared secret; check that this is the right file"),
        Some(total) => Problem::new(format!(
            "this is not PEM or DER, and no {noun} has {total} bytes ({encoding})"
        ))
        .remedy("check that this is the right file, and that it is not truncated"),
        None => Problem::new(cause).remedy("name the algorithm with -a"),
    }
}

fn not_one_private_key(survey: &Survey, want: Want, algorithm: Algorithm) -> Problem {
    let Lengths { seed, expanded_key, .. } = Lengths::of(algorithm);
    let encoding = survey.encoding();
    let found = survey.total.map_or("too many".to_owned(), |total| total.to_string());
    let cause = format!(
        "{found} bytes ({encoding}), but {algorithm} private keys have {seed} (the seed) or \
         {expanded_key} (expanded)"
    );
    let is_several = |len: usize| survey.total.is_none_or(|n| n > 0 && n % len as u64 == 0);
    match fits(survey) {
        fits if is_several(expanded_key) || (is_several(seed) && fits.is_empty()) => {
            Problem::new(cause).remedy(ONE_PRIVATE_KEY)
        }
        fits if fits.is_empty() => Problem::damaged(cause),
        fits => explain(cause, &fits, want),
    }
}

pub const ONE_PRIVATE_KEY: &str =
    "a raw, hex or base64 file holds exactly one private key; keep several in PEM or DER";
