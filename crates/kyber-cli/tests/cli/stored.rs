//! Files that each release wrote, which every later one must open (docs/compatibility.md).
//!
//! `tests/stored/` has a folder for each release that writes something new. Never change one.
//! Its keys protect nothing.

use std::fs;
use std::path::Path;

use crate::sandbox::Sandbox;

/// Each release, and the algorithms that it has folders for.
const RELEASES: [(&str, &[&str]); 2] = [
    ("0.1.0", &["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024", "Kyber512", "Kyber768", "Kyber1024"]),
    ("0.1.0-hybrid", &["X-Wing"]),
];

/// A copy of one folder of a release, and of its passphrase.
fn copy_of(release: &str, folder: &str) -> Sandbox {
    let release = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/stored").join(release);
    let s = Sandbox::new();
    s.write("passphrase", fs::read(release.join("passphrase")).unwrap());
    for entry in fs::read_dir(release.join(folder)).unwrap().map(Result::unwrap) {
        s.write(entry.file_name().to_str().unwrap(), fs::read(entry.path()).unwrap());
    }
    s
}

/// An algorithm's folder has one key pair in several forms, a ciphertext for it, and the secret.
#[test]
fn every_form_of_a_key_opens_whole() {
    let mut opened = 0;
    for (release, algorithm) in RELEASES.into_iter().flat_map(|(release, algorithms)| {
        algorithms.iter().map(move |&algorithm| (release, algorithm))
    }) {
        let s = copy_of(release, &algorithm.to_lowercase());
        let fingerprint = &s.json("inspect pem.pub")[0]["fingerprint"];
        assert!(fingerprint.is_string());
        for name in s.files().keys().filter(|name| name.ends_with(".key") || name.ends_with(".pub"))
        {
            let is_bare = name.contains("raw") || name.contains("hex");
            let named = if is_bare { format!("-a {algorithm}") } else { String::new() };
            let file = format!("{name} {named} --passphrase-file passphrase");
            let found = &s.json(&format!("inspect {file}"))[0];
            assert_eq!(found["algorithm"], algorithm, "{release}: {name}");
            assert_eq!(&found["fingerprint"], fingerprint, "{release}, {algorithm}: {name}");
            if name.ends_with(".key") {
                assert_eq!(found["has_seed"], !name.starts_with("expanded"));
                let secret = s.ok(&format!("decaps {file} raw.ct --secret -"));
                assert_eq!(secret, s.read("secret"), "{release}, {algorithm}: {name}");
            }
            opened += 1;
        }
    }
    assert_eq!(opened, 47, "a stored file is missing");
}

#[test]
fn files_of_many_records_keep_their_order() {
    for (release, _) in RELEASES {
        let s = copy_of(release, "many");
        for format in ["pem", "der"] {
            let secrets = s.ok(&format!("decaps {format}.key {format}.ct --secret -"));
            assert_eq!((secrets.len(), secrets), (2 * 32, s.read(&format!("{format}.secret"))));
            let public = s.ok(&format!("pubkey {format}.key --format {format}"));
            assert_eq!(public, s.read(&format!("{format}.pub")), "{release}");
        }
    }
}

#[test]
fn many_keys_in_the_form_of_age_keep_their_order() {
    let s = copy_of("0.1.0-hybrid", "many-age");
    let secrets = s.ok("decaps age.key hex.ct --secret -");
    assert_eq!((secrets.len(), secrets), (2 * 32, s.read("secret")));
    assert_eq!(s.ok("pubkey age.key --format age"), s.read("age.pub"));
}

/// There is a file for each kind of stanza, and one for all of them in armor, which has two chunks.
#[test]
fn encrypted_files_open_whole() {
    let s = copy_of("0.1.0-hybrid", "encrypted");
    for key in ["x-wing", "ml-kem-512", "ml-kem-768", "ml-kem-1024"] {
        assert_eq!(s.ok(&format!("decrypt -i {key}.key {key}.age")), s.read("plaintext"), "{key}");
        assert!(s.ok(&format!("decrypt -i {key}.key all.txt")) == s.read("plaintext").repeat(1200));
    }
}
