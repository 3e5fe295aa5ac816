//! Both directions with OpenSSL 3.5 or later, the program that `KYBER_OPENSSL` names.

use crate::sandbox::{Sandbox, stderr};

const SETS: [&str; 3] = ["ML-KEM-512", "ML-KEM-768", "ML-KEM-1024"];

#[track_caller]
fn openssl(s: &Sandbox, arguments: &str) -> Vec<u8> {
    let program = std::env::var("KYBER_OPENSSL").expect("KYBER_OPENSSL");
    let output = s.program(&program, arguments).output().unwrap();
    assert!(output.status.success(), "openssl {arguments}: {}", stderr(&output));
    output.stdout
}

#[test]
#[ignore = "needs KYBER_OPENSSL"]
fn openssl_takes_our_keys_and_ciphertexts() {
    let s = Sandbox::new();
    for set in SETS {
        for options in ["", "--expanded", "--format der", "--format der --expanded"] {
            s.ok(&format!("keygen k -a {set} {options} --force"));
            assert_eq!(openssl(&s, "pkey -in k.key -pubout"), s.ok("convert k.pub"));
            s.ok("encaps k.pub -o ct --secret sent --force");
            openssl(&s, "pkeyutl -decap -inkey k.key -in ct -secret received");
            assert_eq!(s.read("received"), s.read("sent"));
            openssl(&s, "pkeyutl -encap -pubin -inkey k.pub -out ct -secret sent");
            assert_eq!(s.ok("decaps k.key ct --secret -"), s.read("sent"));
        }
    }
}

#[test]
#[ignore = "needs KYBER_OPENSSL"]
fn we_take_all_six_forms_from_openssl() {
    let s = Sandbox::new();
    for set in SETS {
        openssl(&s, &format!("genpkey -algorithm {set} -out k"));
        openssl(&s, "pkey -in k -pubout -text -out public");
        s.ok("encaps public -o ct --secret sent --force");
        openssl(&s, "pkeyutl -decap -inkey k -in ct -secret received");
        assert_eq!(s.read("received"), s.read("sent"));
        for form in ["seed-only", "priv-only", "seed-priv", "oqskeypair", "bare-seed", "bare-priv"]
        {
            let write = format!("pkey -in k -provparam ml-kem.output_formats={form}");
            for encoding in ["-text", "-outform DER"] {
                openssl(&s, &format!("{write} {encoding} -out form"));
                assert_eq!(s.ok("decaps form ct --secret -"), s.read("sent"), "{form}");
            }
            match form {
                "seed-only" => assert_eq!(s.ok("convert k"), openssl(&s, &write)),
                "priv-only" => assert_eq!(s.ok("convert k --expanded"), openssl(&s, &write)),
                _ => {}
            }
        }
    }
}

#[test]
#[ignore = "needs KYBER_OPENSSL"]
fn encrypted_keys_go_both_ways() {
    let s = Sandbox::new();
    s.write("pw", "pässword with spaces\n");
    for format in ["pem", "der"] {
        s.ok(&format!("keygen k --encrypt --passphrase-file pw --format {format} --force"));
        assert_eq!(openssl(&s, "pkey -in k.key -passin file:pw -pubout"), s.ok("convert k.pub"));
    }
    s.ok("keygen a");
    let encrypt = "pkcs8 -topk8 -in a.key -passout file:pw -out locked";
    for options in
        ["", "-scrypt", "-outform DER", "-v2 aes-128-cbc -v2prf hmacWithSHA1", "-v2 des3"]
    {
        openssl(&s, &format!("{encrypt} {options}"));
        assert_eq!(s.ok("convert locked --decrypt --passphrase-file pw"), s.read("a.key"));
    }
    for text in ["-text", "-text_pub"] {
        openssl(&s, &format!("pkey -in a.key -aes256 -passout file:pw {text} -out locked"));
        assert_eq!(s.ok("pubkey locked --passphrase-file pw"), s.read("a.pub"));
    }
    openssl(&s, &format!("{encrypt} -v1 PBE-SHA1-3DES"));
    s.fails("pubkey locked --passphrase-file pw", &["not supported", "openssl pkcs8"]);
}

#[test]
#[ignore = "needs KYBER_OPENSSL"]
fn certificates_and_other_keys_from_openssl() {
    let s = Sandbox::new();
    s.ok("keygen a");
    openssl(&s, "genpkey -algorithm ML-DSA-65 -out ca.key");
    openssl(&s, "x509 -new -key ca.key -subj /CN=ca -text -out ca.crt");
    openssl(
        &s,
        "x509 -new -CA ca.crt -CAkey ca.key -force_pubkey a.pub -subj /CN=a -text -out a.crt",
    );
    s.join("chain", "a.crt ca.crt");
    assert_eq!(s.ok("pubkey chain"), s.read("a.pub"));

    s.write("both", openssl(&s, "x509 -in a.crt -text -pubkey"));
    assert_eq!(s.ok("convert both"), s.read("a.pub"));
    s.ok("keygen b");
    s.write("b.txt", openssl(&s, "pkey -pubin -in b.pub -text -noout"));
    s.join("team", "a.pub b.txt a.pub");
    s.fails("encaps team -o x", &["record 2", "another encoding"]);
    for encoding in ["PEM", "DER"] {
        openssl(&s, &format!("req -new -key ca.key -subj /CN=a -outform {encoding} -out request"));
        s.fails("pubkey request", &["certificate request"]);
    }

    let others = [
        ("ML-DSA-44", "ML-DSA-44"),
        ("RSA", "RSA"),
        ("EC -pkeyopt group:P-256", "(EC)"),
        ("ED25519", "Ed25519"),
    ];
    for (algorithm, name) in others {
        for encoding in ["PEM", "DER"] {
            openssl(&s, &format!("genpkey -algorithm {algorithm} -outform {encoding} -out other"));
            s.fails("pubkey other", &[name, "not ML-KEM"]);
        }
    }
}
