//! Encrypted PKCS#8.

use der::Decode;
use pkcs5::pbes2::Parameters;
use pkcs8::EncryptedPrivateKeyInfoOwned;
use serde_json::Value;

use crate::fixtures::*;
use crate::sandbox::Sandbox;

pub const SCRYPT: [u8; 9] = [0x2b, 6, 1, 4, 1, 0xda, 0x47, 4, 11];
const PKCS5: [u8; 8] = [0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 0x01, 0x05];

/// `a.key` under the passphrase "pw" and a cheap KDF, as `locked`.
pub fn lock(s: &Sandbox) {
    lock_with(s, b"pw");
    s.write("pw", "pw\n");
}

pub fn lock_with(s: &Sandbox, passphrase: &[u8]) {
    let parameters = Parameters::generate_pbkdf2_sha256_aes256cbc(8, &[1; 8], [2; 16]).unwrap();
    let data = parameters.encrypt(passphrase, &s.ok("convert a.key --format der")).unwrap();
    let scheme = der::Encode::to_der(&pkcs5::EncryptionScheme::from(parameters)).unwrap();
    s.write("locked", pem("ENCRYPTED PRIVATE KEY", &sequence(&[&scheme, &tlv(4, &[&data])])));
}

/// An encrypted key whose KDF is `oid`, with `costs` after the salt.
pub fn with_kdf(oid: &[u8], costs: &[&[u8]]) -> Vec<u8> {
    let costs: Vec<u8> = costs.iter().flat_map(|cost| tlv(2, &[cost])).collect();
    let kdf = identifier(oid, &sequence(&[&tlv(4, &[&[1; 8]]), &costs]));
    let aes = identifier(&[0x60, 0x86, 0x48, 1, 0x65, 3, 4, 1, 0x2a], &tlv(4, &[&[2; 16]]));
    let scheme = identifier(&[&PKCS5[..], &[13]].concat(), &sequence(&[&kdf, &aes]));
    sequence(&[&scheme, &tlv(4, &[&[3; 96]])])
}

#[test]
fn keygen_encrypts_with_a_strong_kdf() {
    let s = Sandbox::new();
    s.write("pw", "correct horse\r\nsecond line\n");
    s.ok("keygen k --encrypt --passphrase-file pw --format der");
    let info = EncryptedPrivateKeyInfoOwned::from_der(&s.read("k.key")).unwrap();
    let kdf = &info.encryption_algorithm.pbes2().unwrap().kdf;
    assert_eq!(kdf.pbkdf2().unwrap().iteration_count, 1_000_000);
    s.write("plain", info.decrypt("correct horse").unwrap().as_bytes());
    assert_eq!(s.ok("pubkey plain --format der"), s.read("k.pub"));
}

#[test]
fn convert_adds_and_removes_a_passphrase_only_when_told() {
    let (s, _) = Sandbox::with_exchange();
    lock(&s);
    s.misused("convert locked --passphrase-file pw", &["--encrypt", "--decrypt"]);
    s.misused("convert locked", &["--encrypt", "--decrypt"]);
    assert_eq!(s.ok("convert locked --decrypt --passphrase-file pw"), s.read("a.key"));
    s.ok_with("convert locked --encrypt --passphrase-file - -o again", b"pw");
    assert!(s.read_text("again").starts_with("-----BEGIN ENCRYPTED PRIVATE KEY-----\n"));
    assert_eq!(s.ok("convert again --decrypt --passphrase-file pw"), s.read("a.key"));
}

#[test]
fn every_command_opens_an_encrypted_key() {
    let (s, secret) = Sandbox::with_exchange();
    lock(&s);
    let files: [&[u8]; 5] =
        [b"pw", b"pw\r\n", b"pw\nmore", b"\xef\xbb\xbfpw\n", b"\xff\xfep\0w\0\r\0\n\0"];
    for file in files {
        assert_eq!(s.ok_with("decaps locked a.ct --passphrase-file -", file), secret.as_bytes());
    }
    assert_eq!(s.ok("pubkey locked --passphrase-file pw"), s.read("a.pub"));
    let [closed, open] = ["", "--passphrase-file pw"]
        .map(|option| s.json(&format!("inspect locked {option}")).remove(0));
    assert_eq!((&closed["encrypted"], &closed["fingerprint"]), (&true.into(), &Value::Null));
    assert_eq!(open["fingerprint"], s.json("inspect a.pub")[0]["fingerprint"]);

    s.join("both", "locked a.pub");
    assert_eq!(s.text("encaps both -o ct"), s.text("decaps both ct --passphrase-file pw"));
}

#[test]
fn long_salts_and_every_form_of_aes_gcm_are_read() {
    use aes_gcm::{Aes256Gcm, KeyInit, aead::Aead};

    let (s, _) = Sandbox::with_exchange();
    s.write("pw", "pw");
    let (salt, nonce) = ([1; 64], [2; 12]);
    let key = pbkdf2::pbkdf2_hmac_array::<sha1::Sha1, 32>(b"pw", &salt, 8);
    let plain = s.ok("convert a.key --format der");
    let sealed = Aes256Gcm::new(&key.into()).encrypt(&nonce.into(), &plain[..]).unwrap();
    let kdf =
        identifier(&[&PKCS5[..], &[12]].concat(), &sequence(&[&tlv(4, &[&salt]), &[2, 1, 8]]));
    let nonce = tlv(4, &[&nonce]);
    let mut forms = vec![(nonce.clone(), 16), (sequence(&[&nonce]), 12)];
    forms.extend((12..=16).map(|len| (sequence(&[&nonce, &[2, 1, len as u8]]), len)));
    for (parameters, tag_len) in forms {
        let gcm = identifier(&[0x60, 0x86, 0x48, 1, 0x65, 3, 4, 1, 46], &parameters);
        let scheme = identifier(&[&PKCS5[..], &[13]].concat(), &sequence(&[&kdf, &gcm]));
        let mut file = sequence(&[&scheme, &tlv(4, &[&sealed[..plain.len() + tag_len]])]);
        s.write("locked", &file);
        assert_eq!(s.ok("pubkey locked --passphrase-file pw"), s.read("a.pub"));
        *file.last_mut().unwrap() ^= 1;
        s.write("locked", &file);
        s.fails("pubkey locked --passphrase-file pw", &["wrong passphrase"]);
    }
}

#[test]
fn a_wrong_or_useless_passphrase_is_refused() {
    let (s, _) = Sandbox::with_exchange();
    lock(&s);
    for wrong in ["pw \n", "PW\n", "\npw\n"] {
        s.write("wrong", wrong);
        s.fails("decaps locked a.ct --passphrase-file wrong", &["locked", "wrong passphrase"]);
    }
    s.fails("keygen k --encrypt --passphrase-file wrong", &["empty"]);
    s.fails("keygen k --encrypt --passphrase-file a.key", &["PEM", "anyone can guess"]);
    s.write("wide", b"p\0w\0\r\0\n\0");
    s.fails("keygen k --encrypt --passphrase-file wide", &["NUL", "UTF-8"]);
    s.fails("convert a.key --encrypt --passphrase-file wide", &["NUL", "UTF-8"]);
    for binary in [b"\x9c\na\x17\x05b", b"\x9c\n\xe2\x81\xff\x90"] {
        s.write("binary", binary);
        s.fails("keygen k --encrypt --passphrase-file binary", &["binary", "line end"]);
    }
    s.fails("decaps locked a.ct --passphrase-file missing", &["missing"]);
}

#[test]
fn what_cannot_be_encrypted_is_never_written_in_plain() {
    let (s, _) = Sandbox::with_exchange();
    s.write("pw", "pw\n");
    s.ok("keygen many -n 2");
    s.ok("keygen old -a kyber768");
    for command in [
        "keygen k -n 2",
        "keygen k -a kyber768",
        "keygen k --format raw",
        "keygen k --format hex",
        "convert a.key --format raw",
        "convert a.key --decrypt",
        "convert a.pub",
        "convert many.key",
        "convert old.key",
    ] {
        s.misused(&format!("{command} --encrypt --passphrase-file pw"), &["--encrypt"]);
    }
    s.misused("keygen k --passphrase-file pw", &["add --encrypt"]);
    s.misused("convert a.key --passphrase-file pw", &["add --encrypt"]);
}

#[test]
fn a_costly_kdf_is_refused_before_it_runs() {
    let (s, _) = Sandbox::with_exchange();
    s.write("pw", "pw\n");
    let pbkdf2 = [&PKCS5[..], &[12]].concat();
    let files = [
        (with_kdf(&pbkdf2, &[&[0x7f, 0xff, 0xff, 0xff]]), "limit"),
        (with_kdf(&pbkdf2, &[&[0x40, 0, 0]]).repeat(5), "limit"),
        (with_kdf(&SCRYPT, &[&[0x40, 0, 0, 0, 0, 0, 0, 0], &[8], &[1]]), "limit"),
        (with_kdf(&SCRYPT, &[&[0x40, 0], &[8], &[0x7f, 0xff]]), "limit"),
        (with_kdf(&SCRYPT, &[&[0], &[8], &[1]]), "not supported"),
        (with_kdf(&SCRYPT, &[&[2], &[0], &[1]]), "not supported"),
        (with_kdf(RSA, &[&[1]]), "not supported"),
    ];
    for (file, cause) in files {
        s.write("costly", file);
        s.fails("decaps costly a.ct --passphrase-file pw", &["costly", cause, "openssl pkcs8"]);
    }
}
