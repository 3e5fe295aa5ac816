//! Tells what a DER record is, and whose key it holds.

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Encode, Header, Reader, SliceReader, Tag, Tagged};
use kyber_simd::{Algorithm, Error, pkix};
use memchr::memmem;
use pkcs8::PrivateKeyInfoRef;
use spki::{AlgorithmIdentifierRef, SubjectPublicKeyInfoRef};
use x509_cert::certificate::{CertificateInner, Raw};

use super::{Label, Problem, Result};

/// How far into a file a key's identifier is looked for. A certificate has it after the names.
pub const SAMPLE: usize = 3 << 10;

/// NIST's arc for KEMs and the identifier of PBES2, each with the tag and length of its encoding.
/// Neither occurs in random bytes.
const TELLTALES: [&[u8]; 2] = [
    &[0x06, 0x09, 0x60, 0x86, 0x48, 0x01, 0x65, 0x03, 0x04, 0x04],
    &[0x06, 0x09, 0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01, 0x05, 0x0d],
];

/// What a `.p7b` file of certificates starts with.
const SIGNED_DATA: ObjectIdentifier = ObjectIdentifier::new_unwrap("1.2.840.113549.1.7.2");

/// Keys that people have at hand, by their identifier or its arc.
const OTHER_ALGORITHMS: [(&str, &str); 12] = [
    ("1.2.840.113549.1.1", "an RSA"),
    ("1.2.840.113549.1.3.1", "a Diffie-Hellman"),
    ("1.2.840.10040.4.1", "a DSA"),
    ("1.2.840.10045.2.1", "an elliptic-curve (EC)"),
    ("1.3.101.110", "an X25519"),
    ("1.3.101.111", "an X448"),
    ("1.3.101.112", "an Ed25519"),
    ("1.3.101.113", "an Ed448"),
    ("2.16.840.1.101.3.4.3.17", "an ML-DSA-44"),
    ("2.16.840.1.101.3.4.3.18", "an ML-DSA-65"),
    ("2.16.840.1.101.3.4.3.19", "an ML-DSA-87"),
    ("2.16.840.1.101.3.4.3", "a signature"),
];

/// The length, with its header, of the SEQUENCE that starts `bytes`.
pub fn encoded_len(bytes: &[u8]) -> Option<usize> {
    let mut reader = SliceReader::new(bytes).ok()?;
    let header = Header::decode(&mut reader).ok().filter(|header| header.tag() == Tag::Sequence)?;
    (reader.position() + header.length()).ok()?.try_into().ok()
}

/// Whether `bytes` start with a key file or certificate. One of ours counts even if it is damaged:
/// its first 64 bytes would otherwise pass for a seed.
pub fn starts_with_der(bytes: &[u8]) -> bool {
    let sample = &bytes[..bytes.len().min(SAMPLE)];
    encoded_len(bytes).is_some_and(|len| {
        bytes.get(..len).and_then(shape).is_some()
            || TELLTALES.iter().any(|telltale| memmem::find(sample, telltale).is_some())
    })
}

/// As [`starts_with_der`], but not for a container, which may be the signature of a mail.
pub fn starts_with_record(bytes: &[u8]) -> bool {
    starts_with_der(bytes) && !matches!(shape(bytes), Some(Shape::Container { .. }))
}

/// The label that `der` would have in PEM.
pub fn label_of(der: &[u8]) -> Result<Label> {
    match shape(der) {
        Some(Shape::Labelled(label)) => Ok(label),
        Some(Shape::Traditional(name)) => Err(other_algorithm(&format!("{name} key"))),
        Some(Shape::Container { name, command }) => {
            Err(Problem::new(format!("this is a {name} container, which is not read"))
                .remedy(format!("take its contents out with `openssl {command} -in FILE`")))
        }
        None => Err(Problem::damaged("the DER is not a key or a certificate")),
    }
}

enum Shape {
    Labelled(Label),
    /// A format that serves one algorithm only, as OpenSSL still writes for RSA and EC.
    Traditional(&'static str),
    /// Keys or certificates in a wrapper that OpenSSL's `command` removes.
    Container {
        name: &'static str,
        command: &'static str,
    },
}

fn shape(der: &[u8]) -> Option<Shape> {
    use Tag::{BitString, Integer, OctetString, Sequence};

    let fields = Vec::<AnyRef<'_>>::from_der(der).ok()?;
    let tags: Vec<Tag> = fields.iter().map(Tagged::tag).collect();
    let (identifier, label) = match tags[..] {
        [Sequence, BitString] => (0, Label::PublicKey),
        [Integer, Sequence, OctetString, ..] => (1, Label::PrivateKey),
        [Sequence, OctetString] => (0, Label::EncryptedPrivateKey),
        [Sequence, Sequence, BitString] => (1, Label::Certificate),
        [Integer, Integer, Integer, Integer, Integer, Integer, Integer, Integer, Integer, ..] => {
            return Some(Shape::Traditional("an RSA"));
        }
        [Integer, Integer] if fields[1].value() == [1, 0, 1] => {
            return Some(Shape::Traditional("an RSA"));
        }
        [Integer, OctetString, _, ..] if fields[0].value() == [1] => {
            return Some(Shape::Traditional("an elliptic-curve (EC)"));
        }
        [Integer, Sequence] | [Integer, Sequence, Sequence] if fields[0].value() == [3] => {
            return Some(Shape::Container { name: "PKCS#12", command: "pkcs12" });
        }
        [Tag::ObjectIdentifier, _] if fields[0].decode_as().ok() == Some(SIGNED_DATA) => {
            let command = "pkcs7 -inform DER -print_certs";
            return Some(Shape::Container { name: "PKCS#7", command });
        }
        _ => return None,
    };
    fields[identifier].decode_as::<AlgorithmIdentifierRef<'_>>().ok()?;
    Some(Shape::Labelled(label))
}

/// The SPKI inside a certificate, which is not verified.
pub fn certified_key(der: &[u8]) -> Result<Vec<u8>> {
    CertificateInner::<Raw>::from_der(der)
        .and_then(|certificate| certificate.tbs_certificate().subject_public_key_info().to_der())
        .map_err(|_| Problem::damaged("the certificate is malformed"))
}

/// The algorithm of an SPKI or PKCS#8 record.
pub fn algorithm_of(der: &[u8]) -> Result<Algorithm> {
    match (pkix::algorithm_of(der), oid_of(der)) {
        (Ok(algorithm), Some(_)) => Ok(algorithm),
        (Err(Error::NotMlKem), Some(oid)) => {
            let oid = format!("{oid}.");
            let known =
                OTHER_ALGORITHMS.iter().find(|(arc, _)| oid.starts_with(&format!("{arc}.")));
            Err(other_algorithm(&match known {
                Some((_, name)) => format!("{name} key"),
                None => format!("a key of the algorithm {}", oid.trim_end_matches('.')),
            }))
        }
        _ => Err(malformed()),
    }
}

fn oid_of(der: &[u8]) -> Option<ObjectIdentifier> {
    let public = SubjectPublicKeyInfoRef::from_der(der).map(|info| info.algorithm.oid);
    public.or_else(|_| PrivateKeyInfoRef::from_der(der).map(|info| info.algorithm.oid)).ok()
}

pub fn malformed() -> Problem {
    Problem::damaged("the key is malformed: it is not the SPKI or PKCS#8 of RFC 9935")
}

fn other_algorithm(what: &str) -> Problem {
    Problem::new(format!("this is {what}, not ML-KEM"))
        .remedy("ask for an ML-KEM key, or make one with `kyber keygen NAME`")
}
