//! Turns records into checked keys and ciphertexts.

use std::marker::PhantomData;

use der::Decode;
use kyber_simd::{Backend, Error, MlKem768, pkix};
use pkcs8::PrivateKeyInfoRef;

use super::record::{Body, Form, Record};
use super::set::Checked;
use super::{Algorithm, Kind, Problem, Result, Set, structure, with_set};

/// The tag and length before the seed in the usual form of PKCS#8.
const SEED_HEADER: [u8; 2] = [0x80, 64];

/// A seed is left as it is, so that many can be expanded at once.
pub enum PrivateKey<P: Set> {
    Seed(P::Seed),
    Whole(Box<P::Private>),
}

/// Decodes the records of one file.
pub struct Decoder<P: Set> {
    name: String,
    backend: Backend,
    set: PhantomData<P>,
}

impl<P: Set> Decoder<P> {
    pub fn new(name: &str, backend: Backend) -> Self {
        Self { name: name.to_owned(), backend, set: PhantomData }
    }

    /// Says that `problem` lies in `record` of this file.
    pub fn blame(&self, record: &Record, problem: Problem) -> Problem {
        record.blame(problem).in_file(&self.name)
    }

    pub fn ciphertext(&self, record: &Record) -> Result<P::Ciphertext> {
        self.decode(record, |raw| raw.try_into(), |_| None)
    }

    pub fn public_key(&self, record: &Record) -> Result<P::Public> {
        self.decode(record, |raw| raw.try_into(), |der| Some((P::DER?.read_public)(der)))
    }

    pub fn private_key(&self, record: &Record) -> Result<P::Private> {
        Ok(match self.private_key_or_seed(record)? {
            PrivateKey::Seed(seed) => P::key_from_seed(self.backend, &seed),
            PrivateKey::Whole(key) => *key,
        })
    }

    pub fn private_key_or_seed(&self, record: &Record) -> Result<PrivateKey<P>> {
        let whole = |key| PrivateKey::Whole(Box::new(key));
        self.decode(
            record,
            |raw| match P::seed_from_bytes(raw) {
                Ok(seed) => Ok(PrivateKey::Seed(seed)),
                Err(_) => P::tried_key_from_expanded(self.backend, raw).map(whole),
            },
            |der| match lone_seed::<P>(der) {
                Some(seed) => Some(Ok(PrivateKey::Seed(seed))),
                None => Some((P::DER?.read_private)(self.backend, der).map(whole)),
            },
        )
    }

    /// The public key of a record of either kind of key.
    pub fn public_half(&self, record: &Record) -> Result<P::Public> {
        match record.kind {
            Kind::PrivateKey => Ok(P::public_half(&self.private_key(record)?).clone()),
            _ => self.public_key(record),
        }
    }

    /// `from_der` gives nothing if `P` has no DER.
    fn decode<T>(
        &self,
        record: &Record,
        from_raw: impl FnOnce(&[u8]) -> Checked<T>,
        from_der: impl FnOnce(&[u8]) -> Option<Checked<T>>,
    ) -> Result<T> {
        let bytes = record.bytes().map_err(|problem| self.blame(record, problem))?;
        let decoded = match record.form {
            Form::Raw(algorithm) => (algorithm == P::ALGORITHM).then(|| from_raw(&bytes)),
            Form::Der | Form::Locked => from_der(&bytes),
        };
        let error = match decoded {
            Some(Ok(value)) => return Ok(value),
            Some(Err(error)) => error,
            None => Error::MalformedKeyFile,
        };
        let problem = match record.algorithm() {
            Err(problem) => problem,
            Ok(found) if found != P::ALGORITHM => {
                let first = P::ALGORITHM;
                Problem::new(format!("the key is {found}, but the file's first key is {first}"))
                    .remedy("keep the keys of each algorithm in a file of their own")
            }
            Ok(_) => explain::<P>(error, record),
        };
        Err(self.blame(record, problem))
    }
}

/// The raw public key of a record of any algorithm, if a command would take it as a key.
pub fn public_bytes(record: &Record) -> Option<Vec<u8>> {
    fn of_set<P: Set>(record: &Record) -> Option<Vec<u8>> {
        let key = Decoder::<P>::new("", kyber_simd::kem::<MlKem768>().backend())
            .public_half(record)
            .ok()?;
        Some(key.as_ref().to_vec())
    }
    with_set!(record.algorithm().ok()?, of_set(record))
}

/// The seed of a PKCS#8 key for `P` that states nothing else.
fn lone_seed<P: Set>(der: &[u8]) -> Option<P::Seed> {
    let info = PrivateKeyInfoRef::from_der(der).ok().filter(|info| info.public_key.is_none())?;
    let seed = P::seed_from_bytes(info.private_key.as_bytes().strip_prefix(&SEED_HEADER)?).ok()?;
    (pkix::algorithm_of(der).map(Algorithm::Lattice) == Ok(P::ALGORITHM)).then_some(seed)
}

fn explain<P: Set>(error: Error, record: &Record) -> Problem {
    let (kind, algorithm) = (record.kind, P::ALGORITHM);
    let is_unlabelled = matches!(record.form, Form::Raw(_)) && !matches!(record.body, Body::Pem(_));
    match error {
        Error::UnreducedKey | Error::LowOrderPoint | Error::InconsistentKey => {
            let fault = match error {
                Error::UnreducedKey => "a coefficient is not below 3329",
                Error::LowOrderPoint => "its X25519 part is a point of low order",
                _ => "it is inconsistent, with parts that contradict each other",
            };
            let problem = Problem::damaged(format!("not a valid {algorithm} {kind}: {fault}"));
            let doubt = "it may be a ciphertext, of another parameter set or layout, or damaged";
            if is_unlabelled { problem.remedy(doubt) } else { problem }
        }
        Error::Length { expected, found } => {
            let is_either = expected == P::LENGTHS.expanded && expected != P::LENGTHS.seed;
            let or_seed = if is_either { " (or 64, as a seed)" } else { "" };
            let cause = format!("the {kind} has {found} bytes, but {algorithm}'s has {expected}");
            Problem::unexpected(cause + or_seed)
        }
        Error::Randomness => error.into(),
        _ => Problem::unexpected(structure::MALFORMED),
    }
}
