//! Tells what a DER record is, and whose key it holds.

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Encode, Header, Reader, SliceReader, Tag, Tagged};
use kyber_simd::{Error, pkix};
use memchr::memmem;
use spki::AlgorithmIdentifierRef;
use x509_cert::certificate::{CertificateInner, Raw};

use super::{Algorithm, Kind, Problem, Result, foreign};

/// A DER header and then some, in a whole number of base64 groups.
pub const HEADER: usize = 6;

/// How far into a file a key's identifier is looked for. A certificate has it after the names.
pub const SAMPLE: usize = 3 << 10;

const X_WING: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.3.6.1.4.1.62253.25722");

/// NIST's arc for KEMs, and the identifiers of X-Wing and of PBES2. None occurs in random bytes.
const TELLTALES: [&[u8]; 3] = [
    &[0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x04],
    X_WING.as_bytes(),
    &[0x06, 0x09, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01, 0x05, 0x0d],
];

/// The length, with its header, of the SEQUENCE that starts `bytes`.
pub fn encoded_len(bytes: &[u8]) -> Option<usize> {
    let mut reader = SliceReader::new(bytes).ok()?;
    let header = Header::decode(&mut reader).ok().filter(|header| header.tag() == Tag::Sequence)?;
    (reader.position() + header.length()).ok()?.try_into().ok()
}

/// Whether `bytes` start with DER that is ours or in the table of other formats. One of ours counts
/// even if it is damaged: its first 64 bytes would otherwise pass for a seed.
pub fn starts_with_der(bytes: &[u8]) -> bool {
    let first = encoded_len(bytes).and_then(|len| bytes.get(..len)).unwrap_or(bytes);
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    let has_telltale = || TELLTALES.iter().any(|oid| memmem::find(sample, oid).is_some());
    let is_ours = encoded_len(bytes).is_some() && has_telltale();
    is_ours || kind_of(first).is_ok() || foreign::of_der(first).is_some()
}

/// The kind of `der`, and whether it is encrypted.
pub fn kind_of(der: &[u8]) -> Result<(Kind, bool)> {
    use Tag::{BitString, Integer, OctetString, Sequence};

    let unknown = || named(der, "the DER is not SPKI, PKCS#8 or an X.509 certificate");
    let fields = Vec::<AnyRef<'_>>::from_der(der).map_err(|_| unknown())?;
    let (identifier, kind) = match fields.iter().map(Tagged::tag).collect::<Vec<_>>()[..] {
        [Sequence, BitString] => (0, (Kind::PublicKey, false)),
        [Integer, Sequence, OctetString, ..] => (1, (Kind::PrivateKey, false)),
        [Sequence, OctetString] => (0, (Kind::PrivateKey, true)),
        [Sequence, Sequence, BitString] => (1, (Kind::Certificate, false)),
        _ => return Err(unknown()),
    };
    fields[identifier].decode_as::<AlgorithmIdentifierRef<'_>>().map_err(|_| unknown())?;
    Ok(kind)
}

/// The SPKI inside a certificate, which is not verified.
pub fn certified_key(der: &[u8]) -> Result<Vec<u8>> {
    CertificateInner::<Raw>::from_der(der)
        .and_then(|certificate| certificate.tbs_certificate().subject_public_key_info().to_der())
        .map_err(|_| named(der, "the certificate does not have the fields of X.509"))
}

/// The algorithm of an SPKI or PKCS#8 record.
pub fn algorithm_of(der: &[u8]) -> Result<Algorithm> {
    match (pkix::algorithm_of(der), foreign::first_oid(der)) {
        (Ok(algorithm), Some(_)) => Ok(Algorithm::Lattice(algorithm)),
        (Err(Error::NotMlKem), Some(X_WING)) => Ok(Algorithm::XWing),
        (Err(Error::NotMlKem), Some(oid)) if foreign::of_der(der).is_none() => {
            Err(Problem::new(format!("this is a key of {oid}, not ML-KEM"))
                .remedy(foreign::NEW_KEY))
        }
        _ => Err(named(der, MALFORMED)),
    }
}

pub const MALFORMED: &str = "the key is malformed: it is not the SPKI or PKCS#8 of RFC 9935";

/// Says what `der` is instead, if that can be told, and otherwise gives `cause`.
fn named(der: &[u8], cause: &str) -> Problem {
    foreign::of_der(der).map_or(Problem::unexpected(cause), |format| format.problem("this"))
}
