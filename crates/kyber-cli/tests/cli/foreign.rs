//! Other programs' files are read or named, and never called damaged.

use crate::fixtures::*;
use crate::sandbox::{Sandbox, assert_message, stderr};

/// Requires that `file` is named with `phrases`, as a key and as a ciphertext.
#[track_caller]
fn assert_named(s: &Sandbox, file: impl AsRef<[u8]>, phrases: &[&str]) {
    s.write("other", file);
    for command in ["inspect other", "encaps other -a ml-kem-768 -o x", "decaps a.key other"] {
        s.fails(command, phrases);
        assert!(!stderr(&s.run(command)).contains("damaged"), "{command}");
    }
}

#[test]
fn keys_of_other_algorithms_are_named() {
    let (s, _) = Sandbox::with_exchange();
    let integer = tlv(2, &[&[0x55; 128]]);
    let files: [(Vec<u8>, &str); 7] = [
        (base64(&pkcs8(ML_DSA_65, &[1; 4032])).into(), "an ML-DSA-65 key"),
        (pem("PRIVATE KEY", &pkcs8(RSA, &[1; 600])).into(), "an RSA key"),
        (pkcs8(ML_DSA_65, &tlv(0x80, &[&[1; 32]])), "an ML-DSA-65 key"),
        (pkcs8(&[0x2b, 0x65, 0x6e], &tlv(4, &[&[1; 32]])), "an X25519 key"),
        (pkcs8(&[0x2b, 6, 1, 4, 1, 9], &[1; 64]), "1.3.6.1.4.1.9"),
        (pem("RSA PRIVATE KEY", &[1; 600]).into(), "\"RSA PRIVATE KEY\""),
        (sequence(&[&integer[..]; 9]), "an RSA key"),
    ];
    for (file, name) in files {
        s.write("other", file);
        s.fails("decaps other a.ct", &["other", name, "kyber keygen"]);
    }
}

#[test]
fn containers_are_named() {
    let (s, _) = Sandbox::with_exchange();
    s.write("store", sequence(&[&[2, 1, 3], &signed_data(), &sequence(&[])]));
    s.fails("decaps store a.ct", &["store", "PKCS#12", "openssl pkcs12"]);
    s.write("chain", signed_data());
    s.fails("encaps chain -o x", &["chain", "PKCS#7", "openssl pkcs7"]);
}

#[test]
fn identifiers_near_ml_kem_are_named() {
    let (s, _) = Sandbox::with_exchange();
    for (oid, name) in [
        ("1.3.6.1.4.1.22554.5.6.2", "vendor's identifier"),
        ("1.3.6.1.4.1.2.267.8.3.3", "vendor's identifier"),
        ("1.3.6.1.5.5.7.6.55", "composite"),
        ("1.3.6.1.5.5.7.6.66", "composite"),
        ("1.3.6.1.5.5.7.6.54", "1.3.6.1.5.5.7.6.54"),
        ("1.3.6.1.4.1.62253.25722", "X-Wing"),
    ] {
        let oid = der::asn1::ObjectIdentifier::new_unwrap(oid);
        let key = spki(oid.as_bytes(), &[1; 1184]);
        for file in [pem("PUBLIC KEY", &key).into_bytes(), pkcs8(oid.as_bytes(), &[1; 64]), key] {
            s.write("other", file);
            s.fails("inspect other", &[name]);
        }
    }
}

#[test]
fn messages_requests_and_stores_are_named_in_der_ber_and_pem() {
    let (s, _) = Sandbox::with_exchange();
    let pkcs7 = |arc| tlv(6, &[&[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 7, arc]]);
    // It is as long as a ciphertext, and so would give a secret.
    let message = sequence(&[&pkcs7(3), &tlv(0xa0, &[&[0; 1069]])]);
    assert_eq!(message.len(), 1088);
    let open_ended = |parts: &[&[u8]]| [&[0x30, 0x80][..], &parts.concat(), &[0, 0]].concat();
    let subject =
        sequence(&[&[2, 1, 0], &sequence(&[]), &s.ok("convert a.pub --format der"), &[0xa0, 0]]);
    let request = sequence(&[&subject, &identifier(ML_DSA_65, &[]), &tlv(3, &[&[0; 100]])]);
    for (file, label, name) in [
        (open_ended(&[&pkcs7(3), &[0xa0, 0x80, 0, 0], &[9; 99]]), "CMS", "CMS message"),
        (message, "CMS", "CMS message"),
        (open_ended(&[&[2, 1, 3], &open_ended(&[&pkcs7(1), &[9; 99]])]), "PKCS12", "PKCS#12"),
        (request, "NEW CERTIFICATE REQUEST", "certificate request"),
    ] {
        assert_named(&s, pem(label, &file), &[name, "openssl"]);
        assert_named(&s, base64(&file), &[name, "openssl"]);
        assert_named(&s, file, &[name, "openssl"]);
    }
}

#[test]
fn files_are_named_by_their_start_or_their_length() {
    let (s, _) = Sandbox::with_exchange();
    let old = pem("PRIVATE KEY", &[1; 96]).replacen(
        '\n',
        "\nProc-Type: 4,ENCRYPTED\nDEK-Info: X,00\n\n",
        1,
    );
    assert_named(&s, old, &["DEK-Info", "openssl pkcs8"]);
    assert_named(&s, format!("ssh-ed25519 {} me@here\n", base64(&[0x9c; 51])), &["SSH key"]);
    assert_named(&s, pem("OPENSSH PRIVATE KEY", &[1; 96]), &["SSH key"]);
    assert_named(&s, pem("PGP MESSAGE", &[1; 96]), &["OpenPGP"]);
    assert_named(&s, [&b"age-encryption.org/v1\n"[..], &[0x9c; 99]].concat(), &["age message"]);
    assert_named(&s, [&b"%PDF-1.7\n"[..], &[0x9c; 999]].concat(), &["PDF"]);
    assert_named(&s, "<!DOCTYPE html><title>404</title>", &["web page"]);
    assert_named(&s, r#"{"kty": "RSA", "e": "AQAB"}"#, &["RSA"]);
    assert_named(&s, r#"{"name": "a"}"#, &["JSON", "kty"]);
    for len in [1568, 3168] {
        assert_named(&s, [vec![8], vec![0x9c; len]].concat(), &["Signal", "tail -c +2"]);
    }
    assert_named(&s, [0x9c; 32], &["shared secret"]);
    assert_named(&s, hex(&[0x9c; 32]), &["shared secret"]);
    assert_named(&s, [0x9c; 777], &["777 bytes"]);
}

#[test]
fn a_stray_character_is_named_before_any_length() {
    let s = Sandbox::new();
    s.write("seed", format!("({})", hex(&counting_seed())));
    s.fails("pubkey seed -a ml-kem-768", &["line 1", "not hex"]);
}

#[test]
fn a_seed_in_a_second_octet_string_is_read() {
    let s = Sandbox::new();
    s.write("key", pkcs8(ML_KEM_768, &tlv(4, &[&counting_seed()])));
    s.write("ct", [0; 1088]);
    assert_eq!(s.text("decaps key ct"), SECRET_OF_ZEROS);
    assert_eq!(s.ok("convert key --format raw"), counting_seed());
}

#[test]
fn a_secret_vector_above_q_works_and_gets_a_note() {
    let (s, secret) = Sandbox::with_exchange();
    let mut key = s.ok("convert a.key --format raw --expanded");
    s.write("reduced", &key);
    // q is added to the first coefficient that has room for it.
    let value = |pair: &[u8]| u16::from_le_bytes([pair[0], pair[1]]);
    let pair = key.chunks_mut(3).find(|pair| value(pair) & 0xfff < 4096 - 3329).unwrap();
    let sum = value(pair) + 3329;
    pair[..2].copy_from_slice(&sum.to_le_bytes());
    s.write("unreduced", &key);
    for command in ["decaps {} a.ct", "inspect {}", "convert {} --expanded"] {
        let run = |file| s.run(&format!("{} -a ml-kem-768", command.replace("{}", file)));
        assert_message(&run("unreduced"), 0, &["3329", "OpenSSL"]);
        assert_eq!(stderr(&run("reduced")), "");
    }
    assert_eq!(s.text("decaps unreduced a.ct -a ml-kem-768"), secret);
}
