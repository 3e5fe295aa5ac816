//! The file key, sealed to one recipient with HPKE. docs/key-formats.md specifies the stanzas.

use std::io;

use age::DecryptError;
use age_core::format::{FILE_KEY_BYTES, FileKey, Stanza};
use base64ct::{Base64Unpadded, Encoding};
use kyber_hybrid::hpke::{self, OpeningKey, SealingKey};
use kyber_hybrid::{Error, XWing};
use kyber_simd::{MlKem512, MlKem768, MlKem1024, kem};
use zeroize::Zeroizing;

use crate::read::{Algorithm, Decoder, Problem, Record, Result, Set};

/// The sealed file key, with its tag.
const BODY_LEN: usize = FILE_KEY_BYTES + 16;

/// One kind of stanza.
pub struct Kind {
    pub algorithm: Algorithm,
    /// The stanza's first word.
    pub tag: &'static str,
    /// HPKE's `info`.
    info: &'static str,
    enc_len: usize,
    read_recipient: fn(&Record, &str) -> Result<Box<Seal>>,
    read_identity: fn(&Record, &str) -> Result<Box<Open>>,
}

/// The first is age's own.
pub static KINDS: [Kind; 4] = [
    Kind::new::<XWing>("mlkem768x25519", "age-encryption.org/mlkem768x25519"),
    Kind::new::<MlKem512>("kyber-cli-mlkem512", "kyber-cli/v1/mlkem512"),
    Kind::new::<MlKem768>("kyber-cli-mlkem768", "kyber-cli/v1/mlkem768"),
    Kind::new::<MlKem1024>("kyber-cli-mlkem1024", "kyber-cli/v1/mlkem1024"),
];

/// HPKE with one key. The arguments are `info`, and the message or the sealed one.
type Seal = dyn Fn(&[u8], &[u8]) -> std::result::Result<Vec<u8>, Error>;
type Open = dyn Fn(&[u8], &[u8]) -> std::result::Result<Zeroizing<Vec<u8>>, Error>;

impl Kind {
    const fn new<P: Set<Public: SealingKey, Private: OpeningKey>>(
        tag: &'static str,
        info: &'static str,
    ) -> Self {
        Self {
            algorithm: P::ALGORITHM,
            tag,
            info,
            enc_len: P::LENGTHS.ciphertext,
            read_recipient: |record, name| {
                let key = decoder::<P>(name).public_key(record)?;
                Ok(Box::new(move |info, message| hpke::seal(&key, info, b"", message)))
            },
            read_identity: |record, name| {
                let key = decoder::<P>(name).private_key(record)?;
                Ok(Box::new(move |info, sealed| hpke::open(&key, info, b"", sealed)))
            },
        }
    }

    /// The kind for the key in `record` of the file `name`.
    fn of(record: &Record, name: &str) -> Result<&'static Self> {
        let algorithm = record.algorithm().map_err(|problem| problem.in_file(name))?;
        KINDS.iter().find(|kind| kind.algorithm == algorithm).ok_or_else(|| {
            let cause = format!(
                "a {algorithm} key cannot protect files: round-3 Kyber was replaced by ML-KEM, and \
                 HPKE, which wraps a file's key, does not define it"
            );
            let remedy = "make a new pair with `kyber keygen NAME -a x-wing`";
            record.blame(Problem::new(cause).remedy(remedy)).in_file(name)
        })
    }
}

fn decoder<P: Set>(name: &str) -> Decoder<P> {
    Decoder::new(name, kem::<MlKem768>().backend())
}

/// A public key to encrypt to.
pub struct Recipient {
    kind: &'static Kind,
    seal: Box<Seal>,
}

/// A private key to try on a file.
pub struct Identity {
    pub(super) kind: &'static Kind,
    open: Box<Open>,
}

impl Recipient {
    /// The key in `record` of the file `name`.
    pub fn new(record: &Record, name: &str) -> Result<Self> {
        let kind = Kind::of(record, name)?;
        Ok(Self { kind, seal: (kind.read_recipient)(record, name)? })
    }

    pub(super) fn wrap(&self, file_key: &[u8]) -> io::Result<Stanza> {
        let sealed = (self.seal)(self.kind.info.as_bytes(), file_key).map_err(io::Error::other)?;
        let (enc, body) = sealed.split_at(self.kind.enc_len);
        let args = vec![Base64Unpadded::encode_string(enc)];
        Ok(Stanza { tag: self.kind.tag.to_owned(), args, body: body.to_vec() })
    }
}

impl Identity {
    /// The key in `record` of the file `name`.
    pub fn new(record: &Record, name: &str) -> Result<Self> {
        let kind = Kind::of(record, name)?;
        Ok(Self { kind, open: (kind.read_identity)(record, name)? })
    }
}

impl age::Identity for Identity {
    /// Gives nothing if the stanza is for someone else, and an error if it is malformed.
    fn unwrap_stanza(&self, stanza: &Stanza) -> Option<std::result::Result<FileKey, DecryptError>> {
        if stanza.tag != self.kind.tag {
            return None;
        }
        let enc = match &stanza.args[..] {
            [enc] => Base64Unpadded::decode_vec(enc).unwrap_or_default(),
            _ => Vec::new(),
        };
        if (enc.len(), stanza.body.len()) != (self.kind.enc_len, BODY_LEN) {
            return Some(Err(DecryptError::InvalidHeader));
        }
        match (self.open)(self.kind.info.as_bytes(), &[&enc[..], &stanza.body].concat()) {
            Ok(opened) => Some(Ok(FileKey::init_with_mut(|key| key.copy_from_slice(&opened)))),
            Err(Error::NotAuthentic) => None,
            Err(_) => Some(Err(DecryptError::InvalidHeader)),
        }
    }
}
