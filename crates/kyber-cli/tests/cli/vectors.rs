//! The IETF LAMPS examples, other products' keys, and age's cases, from the folder that `KYBER_VECTORS` names.

use std::fs;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use crate::fixtures::{counting_seed, hex};
use crate::sandbox::{Sandbox, assert_message, stderr};

/// A sandbox with a copy of every file in `folder`.
fn copy_of(folder: &str) -> Sandbox {
    let vectors = PathBuf::from(std::env::var_os("KYBER_VECTORS").expect("KYBER_VECTORS"));
    let s = Sandbox::new();
    for entry in fs::read_dir(vectors.join(folder)).unwrap().map(Result::unwrap) {
        s.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    s
}

const SETS: [&str; 3] = ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"];

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn lamps_examples() {
    let s = copy_of("lamps");
    assert_eq!(s.files().len(), 5 * 3 + 4, "a file has no test");
    let contents = |text: String| text.trim().to_owned();
    for set in SETS {
        let public = contents(s.read_text(&format!("{set}.pub")));
        for file in ["-seed.priv", "-expanded.priv", "-both.priv", ".crt"] {
            assert_eq!(contents(s.text(&format!("pubkey {set}{file}"))), public);
        }
        let [seed, expanded] =
            ["seed", "expanded"].map(|form| contents(s.read_text(&format!("{set}-{form}.priv"))));
        assert_eq!(contents(s.text(&format!("convert {set}-both.priv"))), seed);
        assert_eq!(contents(s.text(&format!("convert {set}-both.priv --expanded"))), expanded);
        assert_eq!(s.ok(&format!("convert {set}-seed.priv --format raw")), counting_seed());
        let secret = s.text(&format!("encaps {set}.pub -o ct --force"));
        assert_eq!(s.text(&format!("decaps {set}-expanded.priv ct")), secret);
    }
    for number in 1..=4 {
        s.fails(&format!("pubkey bad-ML-KEM-512-{number}.priv"), &["inconsistent"]);
    }
}

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn other_products_keys() {
    let (mut keys, mut secrets) = (0, 0);
    for vendor in ["bc", "composite-kem-ref-impl", "ossl35", "seventhsense.ai"] {
        let s = copy_of(&format!("vendors/{vendor}"));
        let files = s.files();
        for name in files.keys().filter(|name| name.contains("priv")) {
            let set = name.split('_').next().unwrap();
            let certified = s.run(&format!("pubkey {set}_ee.der"));
            assert_message(&certified, 0, &["not verified"]);
            assert_eq!(
                s.ok(&format!("pubkey {name} -a {set}")),
                certified.stdout,
                "{vendor}/{name}"
            );
            keys += 1;
            if let Some(secret) = files.get(&format!("{set}_ss.bin")) {
                let command = format!("decaps {name} {set}_ciphertext.bin -a {set} --secret -");
                assert_eq!(&s.ok(&command), secret, "{vendor}/{name}");
                secrets += 1;
            }
        }
    }
    assert_eq!((keys, secrets), (25, 22));
}

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn foreign_files_are_read() {
    let s = copy_of("foreign");
    let bc187 = "98a3890937b742439a172d0e25134f5a3ff644c7c1c90043542fac80766a03a0";
    let node = "8b3b7822b48f9188fcdd9e82d46c1bce46ede30a53f889ed6b017404016ed941";
    for (files, secret) in [
        (
            "bc1.79-key.der bc1.79-ct",
            "34060baa53b15cccb00f0f25d7760dadd7098643440ef9e989730de2ffee73c3",
        ),
        ("bc187-enc-openssl-sha512.pem bc187-ct", bc187),
        ("bc187-enc-pkcspbe-gcm.pem bc187-ct", bc187),
        ("node-key.jwk node-ct", node),
        ("node-key.envline node-ct", node),
        (
            "unreduced.dk unreduced.ct",
            "e7184a0975ee3470878d2d159ec83129c8aec253d4ee17b4810311d198cd0368",
        ),
    ] {
        let command = format!("decaps {files} -a ml-kem-768 --passphrase-file passphrase");
        assert_eq!(s.text(&command).trim(), secret, "{files}");
    }
    assert_message(&s.run("inspect unreduced.dk -a ml-kem-768"), 0, &["OpenSSL and BoringSSL"]);
    for file in ["node-pub.jwk", "node-pub.b64url"] {
        assert_eq!(s.ok(&format!("convert {file} -a ml-kem-768")), s.ok("pubkey node-key.pem"));
    }
    for file in ["pasted-key.env", "quoted-seed.hex"] {
        assert_eq!(s.ok(&format!("pubkey {file} -a ml-kem-768")), s.read("pasted-key.pub"));
    }
    assert_eq!(s.text("encaps cert-with-pubkey.pem -o ct").lines().count(), 1);
}

#[test]
#[ignore = "needs KYBER_VECTORS"]
fn foreign_files_are_named() {
    let s = copy_of("foreign");
    for (command, cause) in [
        ("encaps team-0x.pub -o x", "record 2"),
        ("encaps team-sentence.pub -o x", "record 2"),
        ("pubkey bc1.76-key.der", "vendor's identifier"),
        ("pubkey bc1.78.1-key.der", "vendor's identifier"),
        ("pubkey ietf-kyber768-priv.der", "vendor's identifier"),
        ("pubkey ietf-composite-priv.der", "composite ML-KEM"),
        ("decaps node-key.pem ietf-cms-ber.der", "CMS message"),
        ("decaps node-key.pem ietf-cms-der.der", "CMS message"),
        ("pubkey bc187-store.p12", "PKCS#12"),
        ("pubkey bc187-enc-dekinfo.pem", "DEK-Info"),
        ("pubkey signal-sec -a kyber1024", "Signal"),
        ("decaps node-key.pem node-ss", "shared secret"),
    ] {
        s.fails(command, &[cause]);
        assert!(!stderr(&s.run(command)).contains("damaged"), "{command}");
    }
}

/// Each case is `name: value` lines, an empty line, and the file.
#[test]
#[ignore = "needs KYBER_VECTORS"]
fn hybrid_cases_of_age() {
    let s = copy_of("hybrid/age");
    let cases = s.files();
    assert_eq!(cases.len(), 19);
    for (name, case) in cases {
        let (fields, file) = case.split_at(memchr::memmem::find(&case, b"\n\n").unwrap() + 2);
        let values = |field: &str| -> Vec<&str> {
            let lines = str::from_utf8(fields).unwrap().lines();
            lines.filter_map(|line| line.strip_prefix(field)?.strip_prefix(": ")).collect()
        };
        s.write("key", values("identity").join("\n"));
        match values("compressed")[..] {
            ["zlib"] => s.write(&name, miniz_oxide::inflate::decompress_to_vec_zlib(file).unwrap()),
            _ => s.write(&name, file),
        }
        let command = format!("decrypt -i key {name}");
        match values("expect")[0] {
            "success" => assert_eq!(hex(&Sha256::digest(s.ok(&command))), values("payload")[0]),
            // Its fault is in a classic stanza, which only a classic key would try.
            _ if name == "hybrid_x25519_arg" => s.fails(&command, &["is for a classic age key"]),
            "no match" if name == "hybrid_uppercase" => s.fails(&command, &["an unknown kind"]),
            "no match" => s.fails(&command, &["wrong key"]),
            "header failure" => s.fails(&command, &["header is malformed"]),
            other => panic!("{name} expects {other}"),
        }
    }
}
