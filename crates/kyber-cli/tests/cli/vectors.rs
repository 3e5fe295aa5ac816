//! The IETF LAMPS examples, and other products' keys, from the folder that `KYBER_VECTORS` names.

use std::fs;
use std::path::PathBuf;

use crate::fixtures::counting_seed;
use crate::sandbox::{Sandbox, assert_message};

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
