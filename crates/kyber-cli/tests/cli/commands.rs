//! Each command on clean files.

use kyber_simd::{Ciphertext, Kyber768, Seed};
use serde_json::json;
use sha3::{Digest, Sha3_256};

use crate::fixtures::*;
use crate::sandbox::{Sandbox, assert_message};

#[test]
fn every_algorithm_exchanges_in_every_format() {
    for algorithm in ALGORITHMS {
        let s = Sandbox::new();
        for format in ["pem", "der", "raw", "hex"] {
            if format == "der" && algorithm.starts_with("Kyber") {
                s.misused(&format!("keygen k -a {algorithm} --format der"), &["no DER form"]);
                continue;
            }
            let is_labelled = matches!(format, "pem" | "der");
            let named = if is_labelled { String::new() } else { format!("-a {algorithm}") };
            for form in ["", "--expanded"] {
                s.ok(&format!("keygen k -a {algorithm} --format {format} {form} --force"));
                let secret = s.text(&format!("encaps k.pub -o ct {named} --force"));
                assert_eq!(secret.len(), 65);
                assert_eq!(s.text(&format!("decaps k.key ct {named}")), secret);
                assert_eq!(
                    s.ok(&format!("pubkey k.key {named} --format {format}")),
                    s.read("k.pub")
                );
            }
        }
    }
}

#[test]
fn a_known_seed_gives_the_known_file_and_secret() {
    let s = Sandbox::new();
    s.write("seed", counting_seed());
    s.write("zeros", [0; 1088]);
    s.ok("keygen k --seed seed");
    let der = pkcs8(ML_KEM_768, &tlv(0x80, &[&counting_seed()]));
    assert_eq!(s.read_text("k.key"), pem("PRIVATE KEY", &der));
    assert_eq!(s.text("decaps k.key zeros"), SECRET_OF_ZEROS);
    assert_eq!(s.text("decaps seed zeros -a mlkem768"), SECRET_OF_ZEROS);
    s.ok("keygen again --seed k.key");
    assert_eq!(s.read("again.pub"), s.read("k.pub"));
}

#[test]
fn kyber_keys_have_labels_of_their_own() {
    let s = Sandbox::new();
    s.write("seed", counting_seed());
    s.write("ct", [1; 1088]);
    s.ok("keygen k --seed seed -a KYBER-768");
    let kem = kyber_simd::kem::<Kyber768>();
    let dk = kem.key_from_seed(&Seed::from_bytes(&counting_seed()).unwrap());
    assert_eq!(s.read_text("k.key"), pem("KYBER768 PRIVATE KEY", &counting_seed()));
    assert_eq!(s.read_text("k.pub"), pem("KYBER768 PUBLIC KEY", dk.encapsulation_key().as_bytes()));
    let expanded = pem("KYBER768 PRIVATE KEY", dk.to_expanded_bytes().as_bytes());
    assert_eq!(s.text("convert k.key --expanded"), expanded);
    let secret = kem.decapsulate(&dk, &Ciphertext::from_bytes(&[1; 1088]).unwrap());
    assert_eq!(s.text("decaps k.key ct").trim(), hex(secret.as_bytes()));
    s.fails("decaps k.key ct -a ml-kem-768", &["is Kyber768", "-a says ML-KEM-768"]);
}

#[test]
fn keys_and_secrets_are_fresh() {
    let (s, secret) = Sandbox::with_exchange();
    s.ok("keygen b.v2");
    assert_ne!(s.read("a.key"), s.read("b.v2.key"));
    assert_ne!(s.text("encaps a.pub -o again.ct"), secret);
}

#[test]
fn secrets_go_to_files_and_dashes_to_streams() {
    let (s, secret) = Sandbox::with_exchange();
    assert_eq!(s.ok("decaps a.key a.ct --secret ss"), b"");
    assert_eq!(hex(&s.read("ss")), secret.trim());
    assert_eq!(s.ok("decaps a.key a.ct --secret -"), s.read("ss"));
    assert_eq!(s.ok_with("decaps - a.ct", &s.read("a.key")), secret.as_bytes());

    let line = s.ok_with("encaps - -o - --secret sent --format hex", &s.read("a.pub"));
    assert_eq!(line.len(), 2 * 1088 + 1);
    assert_eq!(s.ok_with("decaps a.key - --secret -", &line), s.read("sent"));

    s.misused("encaps a.pub -o -", &["--secret FILE"]);
    s.misused("encaps a.pub -o - --secret -", &["--secret FILE"]);
    s.misused("decaps - -", &["only one input"]);
    s.misused("decaps - a.ct --passphrase-file -", &["only one input"]);
    s.misused("keygen -", &["two files"]);
}

#[test]
fn a_wrong_ciphertext_gives_another_secret_as_the_help_says() {
    let (s, secret) = Sandbox::with_exchange();
    let mut ciphertext = s.read("a.ct");
    ciphertext[500] ^= 1;
    s.write("altered", ciphertext);
    assert_ne!(s.text("decaps a.key altered"), secret);
    assert!(s.text("decaps --help").contains("different secret and no error"));
}

#[test]
fn convert_goes_through_every_format_and_back() {
    let (s, secret) = Sandbox::with_exchange();
    for key in ["a.key", "a.pub"] {
        for format in ["pem", "der", "raw", "hex"] {
            let converted = s.ok(&format!("convert {key} --format {format}"));
            assert_eq!(s.ok_with("convert - -a ml-kem-768", &converted), s.read(key));
        }
    }
    s.ok("convert a.key --expanded -o expanded");
    let raw = s.ok("convert a.key --expanded --format raw");
    assert_eq!(s.read_text("expanded"), pem("PRIVATE KEY", &pkcs8(ML_KEM_768, &tlv(4, &[&raw]))));
    assert_eq!(s.text("decaps expanded a.ct"), secret);

    let output = s.run("convert expanded");
    assert_message(&output, 0, &["no seed"]);
    assert_eq!(output.stdout, s.read("expanded"));
    s.fails("convert expanded --format raw -o seed", &["expanded", "no seed", "--expanded"]);
    s.fails("keygen k --seed expanded", &["no seed"]);
    s.misused("convert a.pub --expanded", &["public key"]);
}

#[test]
fn a_certificate_gives_the_key_of_its_leaf() {
    let (s, _) = Sandbox::with_exchange();
    s.ok("keygen b --format der");
    let leaf = certificate(&s.ok("convert a.pub --format der"));
    let issuer = certificate(&spki(ML_DSA_65, &[7; 1952]));
    s.write("leaf.der", &leaf);
    s.write("issuer.der", &issuer);
    s.write("leaf.crt", pem("CERTIFICATE", &leaf));
    s.write("issuer.crt", pem("CERTIFICATE", &issuer));
    s.write("b.crt", pem("CERTIFICATE", &certificate(&s.read("b.pub"))));
    for parts in [
        "leaf.crt",
        "leaf.der",
        "leaf.crt issuer.crt",
        "issuer.crt leaf.crt",
        "leaf.der issuer.der",
    ] {
        s.join("chain", parts);
        for command in ["pubkey", "convert"] {
            let output = s.run(&format!("{command} chain"));
            assert_message(&output, 0, &["chain", "not verified"]);
            assert_eq!(output.stdout, s.read("a.pub"));
        }
        let secret = s.text("encaps chain -o ct --force");
        assert_eq!(s.text("decaps a.key ct"), secret);
    }
    s.join("bundle", "a.key leaf.crt issuer.crt");
    assert_eq!(s.ok("pubkey bundle"), s.read("a.pub"));
    s.join("stray", "a.key b.crt");
    s.fails("decaps stray a.ct", &["certificate does not match"]);
    s.join("two", "leaf.crt b.crt");
    s.fails("encaps two -o x", &["second certificate"]);
    s.fails("encaps issuer.crt -o x", &["ML-DSA-65"]);
    s.fails("decaps leaf.crt a.ct", &["is a certificate", "private key"]);
    assert_eq!(s.json("inspect leaf.crt")[0]["kind"], "certificate");
}

#[test]
fn a_certificate_beside_its_own_key_is_one_recipient() {
    let (s, _) = Sandbox::with_exchange();
    s.ok("keygen b");
    s.write("a.crt", pem("CERTIFICATE", &certificate(&s.ok("convert a.pub --format der"))));
    s.write("ca.crt", pem("CERTIFICATE", &certificate(&spki(ML_DSA_65, &[7; 1952]))));
    for (parts, keys) in [
        ("a.pub a.crt", "a.key"),
        ("a.crt ca.crt a.pub", "a.key"),
        ("b.pub a.pub a.crt b.pub", "b.key a.key b.key"),
        ("a.crt b.pub", "a.key b.key"),
    ] {
        s.join("team", parts);
        s.join("keys", keys);
        let secrets = s.text("encaps team -o ct --force");
        assert_eq!(secrets.lines().count(), keys.split(' ').count(), "{parts}");
        assert_eq!(s.text("decaps keys ct"), secrets);
    }
}

#[test]
fn inspect_describes_each_record_and_shows_no_secret() {
    let (s, _) = Sandbox::with_exchange();
    let fingerprint = hex(&Sha3_256::digest(s.ok("convert a.pub --format raw")));
    s.join("both", "a.key a.pub");
    let expected = [
        json!({"record": 1, "kind": "private-key", "algorithm": "ML-KEM-768", "encoding": "pem",
            "encrypted": false, "has_seed": true, "fingerprint": fingerprint}),
        json!({"record": 2, "kind": "public-key", "algorithm": "ML-KEM-768", "encoding": "pem",
            "encrypted": false, "has_seed": null, "fingerprint": fingerprint}),
    ];
    assert_eq!(s.json("inspect both"), expected);
    assert_eq!(
        s.text("inspect a.key"),
        format!("1: ML-KEM-768 private key (pem, with seed), fingerprint {fingerprint}\n")
    );
    s.ok("convert a.key --expanded --format hex -o expanded");
    let record = &s.json("inspect expanded -a ml-kem-768")[0];
    assert_eq!((&record["encoding"], &record["has_seed"]), (&json!("hex"), &json!(false)));
}

#[test]
fn at_1024_a_public_key_is_told_from_a_ciphertext() {
    let s = Sandbox::new();
    s.ok("keygen k -a ml-kem-1024 --format raw");
    s.ok("encaps k.pub -a ml-kem-1024 -o ct");
    assert_eq!(s.json("inspect k.pub -a ml-kem-1024")[0]["kind"], "public-key");
    assert_eq!(s.json("inspect ct -a ml-kem-1024")[0]["kind"], "ciphertext");
    s.fails("decaps k.key k.pub -a ml-kem-1024", &["k.pub", "own public key"]);
    s.fails("encaps ct -a ml-kem-1024 -o x", &["3329", "ciphertext"]);
}

#[test]
fn every_backend_is_listed_and_agrees() {
    let (s, secret) = Sandbox::with_exchange();
    let names: Vec<&str> = kyber_simd::backends().map(|backend| backend.name()).collect();
    let listed: Vec<_> =
        names.iter().map(|&name| json!({"name": name, "default": name == names[0]})).collect();
    let mut found = s.json("backends");
    let backends = found[0]["backends"].as_array_mut().unwrap();
    assert_eq!(s.text("backends").lines().count(), backends.len());
    backends.retain(|backend| !cfg!(feature = "gpu") || backend.get("device").is_none());
    assert_eq!(found, [json!({"backends": listed})]);
    for name in &names {
        assert_eq!(s.text(&format!("decaps a.key a.ct --backend {name}")), secret);
    }
    s.fails("decaps a.key a.ct --backend simd128", &["cannot run", &names.join(", ")]);
    s.fails("speed --backend simd128", &["cannot run", &names.join(", ")]);
    s.misused("keygen b --backend fast", &["no backend", &names.join(", ")]);
}

#[test]
fn speed_has_a_figure_for_each_mode_and_operation() {
    let report = &Sandbox::new().json("speed --backend portable -a kyber512")[0];
    assert_eq!(report["algorithm"], "Kyber512");
    let results = report["results"].as_array().unwrap();
    assert_eq!(results.len(), 10);
    for (mode, results) in ["single", "batched"].into_iter().zip(results.chunks(5)) {
        let operations: Vec<_> = results.iter().map(|result| &result["operation"]).collect();
        assert_eq!(
            operations,
            ["keygen", "encaps", "decaps", "prepared-encaps", "prepared-decaps"]
        );
        assert!(
            results.iter().all(|result| result["mode"] == mode && result["backend"] == "portable")
        );
    }
    assert!(results.iter().all(|result| result["per_second"].as_u64().unwrap() > 0));
}

#[test]
fn completions_know_the_options() {
    let s = Sandbox::new();
    for shell in ["bash", "zsh", "fish", "powershell", "elvish"] {
        assert!(s.text(&format!("completions {shell}")).contains("passphrase-file"));
    }
    assert!(s.text("completions bash").contains("ml-kem-1024"));
}

#[test]
fn wrong_usage_exits_with_2() {
    let s = Sandbox::new();
    s.write("seed", counting_seed());
    s.misused("", &["Usage"]);
    s.misused("keygen k -a rsa", &["ML-KEM-768", "Kyber1024"]);
    s.misused("keygen k -n 0", &["--count"]);
    s.misused("keygen k -n 2 --seed seed", &["--seed"]);
    s.misused("keygen k --threads 0", &["--threads"]);
    s.misused("keygen keys/", &["NAME"]);
    s.misused("encaps k.pub", &["--output"]);
}
