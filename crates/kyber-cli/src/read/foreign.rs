//! The files that people give in place of a key or a ciphertext: how each is known, and what to do.

use der::asn1::{AnyRef, ObjectIdentifier};
use der::{Decode, Header, Reader, SliceReader, Tag, Tagged};
use x509_cert::{certificate::Raw, crl::CertificateList, request::CertReq};

use self::Sign::{Bytes, Der, Label, Oid, Start};
use super::Problem;

enum Sign {
    /// The first object identifier of DER or BER is this one, or lies under this arc.
    Oid(&'static str),
    /// A test of DER or BER that no random bytes pass.
    Der(fn(&[u8]) -> bool),
    /// A PEM label has these words, or they are the key type of a JWK.
    Label(&'static str),
    /// The file starts like this. Raw bytes may too, so it only explains a failure.
    Start(&'static [u8]),
    /// A test of all the file's bytes, which likewise only explains a failure.
    Bytes(fn(&[u8]) -> bool),
}

/// A format's name, the remedy, and the signs of which any one will do.
pub struct Format(&'static str, &'static str, &'static [Sign]);

pub const NEW_KEY: &str = "ask for an ML-KEM key, or make one with `kyber keygen NAME`";
const RAW_KEY: &str = "one such identifier has served both round-3 Kyber and ML-KEM, so export the \
    raw key, and find its algorithm as docs/key-formats.md describes";
const UNPACK: &str = "give the key or ciphertext itself, in a file of its own";
const DECRYPT: &str = "open it with the program that made it; `kyber` decrypts only age's format";
const REENCRYPT: &str = "encrypt it anew: openssl pkcs8 -topk8 -v2 aes-256-cbc -iter 1000000";

/// The first format with a matching sign is the one.
#[rustfmt::skip]
const FORMATS: &[Format] = &[
    Format("a certificate request", "take its key out with `openssl req -in FILE -noout -pubkey`",
        &[Label("CERTIFICATE REQUEST"), Der(|der| CertReq::from_der(der).is_ok())]),
    Format("a certificate revocation list", UNPACK,
        &[Label("CRL"), Der(|der| CertificateList::<Raw>::from_der(der).is_ok())]),
    Format("a certificate with OpenSSL's trust settings", "remove them with `openssl x509 -in FILE`",
        &[Label("TRUSTED CERTIFICATE")]),
    Format("a PKCS#12 container", "take its contents out with `openssl pkcs12 -in FILE`",
        &[Label("PKCS12"), Der(is_pkcs12)]),
    Format("a PKCS#7 container", "take its certificates out with `openssl pkcs7 -print_certs -in FILE`",
        &[Label("PKCS7"), Oid("1.2.840.113549.1.7.2")]),
    Format("a CMS message", "open it with `openssl cms -decrypt`; `kyber` takes a bare ciphertext",
        &[Label("CMS"), Oid("1.2.840.113549.1.7"), Oid("1.2.840.113549.1.9.16.1")]),
    Format("a Java keystore", "export the key or the certificate with `keytool`",
        &[Start(b"\xfe\xed\xfe\xed"), Start(b"\xce\xce\xce\xce")]),
    Format("a key under PEM's old DEK-Info encryption, which is not supported", REENCRYPT,
        &[Start(b"Proc-Type:")]),
    Format("a key under a vendor's identifier for Kyber or the draft of ML-KEM", RAW_KEY,
        &[Oid("1.3.6.1.4.1.22554.5.6"), Oid("1.3.6.1.4.1.2.267.8")]),
    Format("a composite ML-KEM key, not ML-KEM alone", NEW_KEY,
        &[Oid("2.16.840.1.114027.80.5.2"), Der(is_composite)]),
    Format("an RSA key, not ML-KEM", NEW_KEY, &[Label("RSA"), Oid("1.2.840.113549.1.1"), Der(is_pkcs1)]),
    Format("an elliptic-curve (EC) key, not ML-KEM", NEW_KEY,
        &[Label("EC"), Label("OKP"), Oid("1.2.840.10045.2.1"), Der(is_sec1)]),
    Format("a Diffie-Hellman key, not ML-KEM", NEW_KEY, &[Label("DH"), Oid("1.2.840.113549.1.3.1")]),
    Format("a DSA key, not ML-KEM", NEW_KEY, &[Label("DSA"), Oid("1.2.840.10040.4.1")]),
    Format("an X25519 key, not ML-KEM", NEW_KEY, &[Oid("1.3.101.110")]),
    Format("an X448 key, not ML-KEM", NEW_KEY, &[Oid("1.3.101.111")]),
    Format("an Ed25519 key, not ML-KEM", NEW_KEY, &[Oid("1.3.101.112")]),
    Format("an Ed448 key, not ML-KEM", NEW_KEY, &[Oid("1.3.101.113")]),
    Format("an ML-DSA-44 key, not ML-KEM", NEW_KEY, &[Label("ML-DSA-44"), Oid("2.16.840.1.101.3.4.3.17")]),
    Format("an ML-DSA-65 key, not ML-KEM", NEW_KEY, &[Label("ML-DSA-65"), Oid("2.16.840.1.101.3.4.3.18")]),
    Format("an ML-DSA-87 key, not ML-KEM", NEW_KEY, &[Label("ML-DSA-87"), Oid("2.16.840.1.101.3.4.3.19")]),
    Format("a signature key, not ML-KEM", NEW_KEY, &[Oid("2.16.840.1.101.3.4.3")]),
    Format("an SSH key, not ML-KEM", NEW_KEY, &[Label("OPENSSH"), Start(b"ssh-"), Start(b"ecdsa-sha2-"),
        Start(b"sk-ssh-"), Start(b"---- BEGIN SSH2"), Start(b"PuTTY-User-Key-File")]),
    Format("an age key of another kind than X-Wing", "use `age` with it, or ask for a key from `age-keygen -pq` or `kyber keygen`",
        &[Start(b"age1"), Start(b"AGE-SECRET-KEY-"), Start(b"AGE-PLUGIN-"), Start(b"# created: ")]),
    Format("an age message", "open it with `kyber decrypt -i KEY FILE`, or with `age`", &[Label("AGE"), Start(b"age-encryption.org/")]),
    Format("OpenPGP data", "use `gpg`, and give the key or ciphertext that is inside", &[Label("PGP")]),
    Format("the output of `openssl enc`", DECRYPT, &[Start(b"Salted__"), Start(b"U2FsdGVkX1")]),
    Format("PEM that is wrapped in base64 once more", "unwrap it with `base64 -d`", &[Start(b"LS0tLS1CRUdJTi")]),
    Format("OpenSSL's description of a key", "leave out `-noout`, to get the key too", &[Start(b"ML-KEM-")]),
    Format("an archive or an office document", UNPACK, &[Start(b"PK\x03\x04"), Start(b"\x1f\x8b\x08")]),
    Format("a PDF or RTF document", UNPACK, &[Start(b"%PDF-"), Start(b"{\\rtf")]),
    Format("a web page, XML or Markdown", UNPACK, &[Start(b"```"), Start(b"<!DOCTYPE"), Start(b"<!doctype"), Start(b"<html"), Start(b"<?xml")]),
    Format("one byte longer than a Kyber1024 key or ciphertext, as Signal's are: it puts 08 in front",
        "remove that byte, as with `tail -c +2 FILE` for a raw file, and give -a kyber1024",
        &[Bytes(|bytes| matches!((bytes.first(), bytes.len()), (Some(8), 1569 | 3169)))]),
    Format("32 bytes long, like a shared secret",
        "check that this is the right file; if it is the seed of an X-Wing key, give -a x-wing", &[Bytes(|bytes| bytes.len() == 32)]),
];

impl Format {
    /// Whether this is a key of some kind, and not a container or a message.
    pub fn is_key(&self) -> bool {
        [NEW_KEY, RAW_KEY].contains(&self.1)
    }

    /// Says that `subject` is of this format.
    pub fn problem(&self, subject: &str) -> Problem {
        Problem::new(format!("{subject} is {}", self.0)).remedy(self.1)
    }
}

fn find(matches: impl Fn(&Sign) -> bool) -> Option<&'static Format> {
    FORMATS.iter().find(|format| format.2.iter().any(&matches))
}

/// The format of the DER or BER that starts `bytes`, which may stop early.
pub fn of_der(bytes: &[u8]) -> Option<&'static Format> {
    let oid = first_oid(bytes).map(|oid| format!("{oid}.")).unwrap_or_default();
    find(|sign| match sign {
        Oid(arc) => oid.strip_prefix(arc).is_some_and(|rest| rest.starts_with('.')),
        Der(test) => test(bytes),
        _ => false,
    })
}

pub fn of_label(label: &str) -> Option<&'static Format> {
    find(
        |sign| matches!(sign, Label(words) if format!(" {label} ").contains(&format!(" {words} "))),
    )
}

pub fn of_start(file: &[u8]) -> Option<&'static Format> {
    find(|sign| matches!(sign, Start(start) if file.trim_ascii_start().starts_with(start)))
}

pub fn of_bytes(bytes: &[u8]) -> Option<&'static Format> {
    find(|sign| matches!(sign, Bytes(test) if test(bytes)))
}

pub fn other_encryption(what: &str) -> Problem {
    Problem::new(format!("the key's encryption {what}")).remedy(REENCRYPT)
}

/// The identifier that follows the opening sequences and a version. BER's open length is allowed.
pub fn first_oid(mut bytes: &[u8]) -> Option<ObjectIdentifier> {
    bytes.starts_with(&[0x30]).then_some(())?;
    loop {
        bytes = match bytes {
            [0x30, 0x80, rest @ ..] | [0x02, 1, _, rest @ ..] => rest,
            [0x30, ..] => {
                let mut reader = SliceReader::new(bytes).ok()?;
                Header::decode(&mut reader).ok()?;
                reader.read_slice(reader.remaining_len()).ok()?
            }
            _ => return SliceReader::new(bytes).ok()?.decode().ok(),
        };
    }
}

/// Version 3, and then PKCS#7.
fn is_pkcs12(ber: &[u8]) -> bool {
    first_oid(ber).is_some_and(|oid| oid.to_string().starts_with("1.2.840.113549.1.7."))
        && ber.windows(3).take(6).any(|version| version == [2, 1, 3])
}

fn is_composite(der: &[u8]) -> bool {
    first_oid(der).is_some_and(|oid| matches!(oid.as_bytes(), [0x2b, 6, 1, 5, 5, 7, 6, 55..=66]))
}

/// The nine integers of a private key, or a modulus and the usual exponent.
fn is_pkcs1(der: &[u8]) -> bool {
    let fields = Vec::<AnyRef<'_>>::from_der(der).unwrap_or_default();
    let is_public = fields.len() == 2 && fields[1].value() == [1, 0, 1];
    (is_public || fields.len() == 9) && fields.iter().all(|field| field.tag() == Tag::Integer)
}

fn is_sec1(der: &[u8]) -> bool {
    let fields = Vec::<AnyRef<'_>>::from_der(der).unwrap_or_default();
    matches!(fields[..], [version, key, _, ..] if version.value() == [1] && key.tag() == Tag::OctetString)
}
