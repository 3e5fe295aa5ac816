//! X-Wing keys in the commands that take any key.

use kyber_hybrid::{Ciphertext, Seed, XWing};

use crate::fixtures::{hex, layouts, utf16, wrap};
use crate::sandbox::{Sandbox, assert_message, stderr};

/// With the pair `x` in PEM, and the same pair as `age.key` and `age.pub`.
fn with_pair() -> Sandbox {
    let s = Sandbox::new();
    s.ok("keygen x -a x-wing");
    s.ok("convert x.key --format age -o age.key");
    s.ok("convert x.pub --format age -o age.pub");
    s
}

#[test]
fn every_format_agrees_with_the_library() {
    let s = Sandbox::new();
    s.write("seed", [0x99; 32]);
    let key = XWing::new().key_from_seed(&Seed::from_bytes(&[0x99; 32]).unwrap());
    for format in ["pem", "der", "raw", "hex", "age"] {
        s.ok(&format!("keygen k -a x-wing --seed seed --format {format} --force"));
        let named = if ["raw", "hex"].contains(&format) { "-a MLKEM768-X25519" } else { "" };
        assert_eq!(s.text(&format!("convert k.key {named}")), *key.to_pkcs8_pem());
        assert_eq!(
            s.text(&format!("convert k.pub {named}")),
            key.encapsulation_key().to_spki_pem()
        );
        assert_eq!(s.ok(&format!("pubkey k.key {named} --format {format}")), s.read("k.pub"));

        let sent = s.text(&format!("encaps k.pub {named} -o ct --force"));
        let secret =
            XWing::new().decapsulate(&key, &Ciphertext::from_bytes(&s.read("ct")).unwrap());
        assert_eq!(sent.trim(), hex(secret.unwrap().as_bytes()));
        assert_eq!(s.text(&format!("decaps k.key ct {named}")), sent);

        let [private, public] =
            ["k.key", "k.pub"].map(|name| s.json(&format!("inspect {name} {named}")));
        assert_eq!(
            (&private[0]["algorithm"], &private[0]["encoding"]),
            (&"X-Wing".into(), &format.into())
        );
        assert_eq!(private[0]["fingerprint"], public[0]["fingerprint"]);
    }
    assert_eq!(s.json("inspect ct -a xwing")[0]["kind"], "ciphertext");
}

#[test]
fn many_keys_keep_their_order() {
    let s = Sandbox::new();
    for format in ["pem", "der", "age"] {
        s.ok(&format!("keygen k -a x-wing -n 300 --format {format} --force --threads 3"));
        let sent = s.text("encaps k.pub -o ct --force");
        assert_eq!((sent.lines().count(), s.text("decaps k.key ct")), (300, sent));
    }
    s.ok("keygen one -a x-wing");
    let sent = s.text("encaps one.pub -n 300 -o ct --force");
    assert_eq!(s.text("decaps one.key ct"), sent);
}

#[test]
fn a_key_may_have_a_passphrase() {
    let s = with_pair();
    s.write("pw", "a passphrase");
    s.ok("convert age.key --encrypt --passphrase-file pw -o locked");
    assert!(s.read_text("locked").contains("ENCRYPTED PRIVATE KEY"));
    assert_eq!(s.ok("convert locked --decrypt --passphrase-file pw"), s.read("x.key"));
    s.misused("convert x.key --encrypt --format age --passphrase-file pw", &["PEM or DER"]);
}

#[test]
fn points_of_low_order_are_named() {
    let s = with_pair();
    s.ok("encaps x.pub -n 3 -o ct");
    let mut ciphertexts = s.read("ct");
    ciphertexts[2 * 1120 - 32..2 * 1120].fill(0);
    s.write("ct", ciphertexts);
    s.fails("decaps x.key ct", &["ct: record 2", "low order"]);
    s.join("three.key", "x.key x.key x.key");
    s.fails("decaps three.key ct", &["ct: record 2", "low order"]);

    s.write("raw.pub", [&s.ok("convert x.pub --format raw")[..1184], &[0; 32]].concat());
    s.fails("encaps raw.pub -a x-wing -o new", &["raw.pub", "low order"]);
}

#[test]
fn mistakes_are_named() {
    let s = with_pair();
    s.ok("keygen a");
    s.ok("encaps a.pub -o a.ct");
    s.ok("encaps x.pub -o x.ct");
    s.misused("keygen k -a x-wing --expanded", &["no expanded form"]);
    s.misused("keygen k --format age", &["ML-KEM-768", "-a x-wing"]);
    s.misused("pubkey a.key --format age", &["ML-KEM-768"]);
    s.misused("speed -a x-wing", &["x-wing"]);
    s.fails("decaps x.key a.ct", &["1088 bytes", "X-Wing ciphertexts have 1120", "ML-KEM-768"]);
    s.fails("decaps a.key x.ct", &["1120 bytes", "ciphertext of X-Wing"]);
    s.fails("pubkey age.key -a ml-kem-768", &["is X-Wing, but -a says ML-KEM-768"]);
    s.write("seed", s.ok("convert x.key --format hex"));
    s.fails("keygen k --seed seed", &["32 bytes", "-a x-wing"]);
    s.write("long", s.ok("convert a.key --format hex"));
    s.fails("pubkey long -a x-wing", &["64 bytes", "X-Wing private keys have 32"]);
}

#[test]
fn a_seed_may_be_spelled_in_any_way() {
    let s = with_pair();
    for text in layouts(&s.ok("convert x.key --format raw")) {
        s.write("seed", &text);
        assert_eq!(s.ok("convert seed -a x-wing"), s.read("x.key"), "{text}");
    }
}

#[test]
fn ages_keys_are_read_as_people_save_them() {
    let s = with_pair();
    let public = s.read_text("age.pub");
    for end in ["key", "pub"] {
        let (key, expected) = (s.read_text(&format!("age.{end}")), s.read(&format!("x.{end}")));
        let key = key.trim();
        let texts = [
            key.to_owned(),
            key.to_lowercase(),
            key.to_uppercase(),
            format!("# created: 2026-01-01T00:00:00Z\n# public key: {public}{key}\n"),
            format!("\u{feff}{key}\r\n\r\n"),
            format!("Public key: {key} # Bob's\r"),
            format!("KEY=\"{key}\"\n"),
            format!("Hello,\n\n> {}\nRegards,\nBob\n", wrap(key, 72).replace('\n', "\r\n> ")),
        ];
        let wide = utf16(&format!("\u{feff}{key}\r\n"), u16::to_le_bytes);
        let latin_1 = [b"# Andr\xe9 M\xfcller, \xe0 Z\xfcrich\n", key.as_bytes()].concat();
        for file in texts.map(String::into_bytes).into_iter().chain([wide, latin_1]) {
            assert_eq!(s.ok_with("convert -", &file), expected);
        }
    }
}

#[test]
fn no_damaged_key_of_ages_is_passed_over() {
    let s = with_pair();
    for end in ["key", "pub"] {
        let key = s.read_text(&format!("age.{end}"));
        let other = if key[30..].starts_with('2') { "3" } else { "2" };
        for (damaged, phrase) in [
            ([&key[..30], other, &key[31..]].concat(), "checksum"),
            ([&key[..30], "b", &key[31..]].concat(), "checksum"),
            ([&key[..30], &key[31..]].concat(), "cut short"),
            ([&key[..30], "2", &key[30..]].concat(), "too long"),
            (key[1..].to_owned(), "is no key of X-Wing"),
        ] {
            s.write("keys", format!("{key}{damaged}{key}"));
            s.fails("inspect keys", &["line 2", phrase]);
        }
    }
    let classic = format!("age1{}\n", "q".repeat(58));
    s.write("classic", &classic);
    s.fails("inspect classic", &["age key of another kind", "age-keygen -pq"]);
    s.join("mixed", "age.pub classic");
    s.fails("inspect mixed", &["line 2", "age key of another kind"]);
}

#[test]
fn a_key_among_pem_blocks_is_not_passed_over() {
    let s = with_pair();
    s.ok("pubkey x.key --format hex -o hex.pub");
    for parts in ["x.pub age.pub", "age.pub x.pub", "x.key age.key", "x.pub hex.pub"] {
        s.join("mixed", parts);
        s.fails("inspect mixed", &["another encoding"]);
    }
    // Beside ML-KEM keys, only `encrypt` and `decrypt` could have taken it.
    s.ok("keygen a");
    for other in ["age.pub", "hex.pub"] {
        s.join("mixed", &format!("a.pub {other}"));
        s.fails("encrypt -r mixed x.pub", &["another encoding"]);
        assert_eq!(s.ok("convert mixed"), s.read("a.pub"));
    }
    s.ok("keygen other -a x-wing --format hex");
    s.join("mixed", "x.key other.key");
    assert_message(&s.run("pubkey mixed"), 0, &["may be a second private key"]);
}

#[test]
fn a_private_key_as_an_argument_is_not_repeated() {
    let s = with_pair();
    s.write("seed", [0x99, 0x5a, 0xc3, 0x17].repeat(8));
    let seed = s.read("seed");
    for key in [s.read_text("age.key"), hex(&seed), crate::fixtures::base64(&seed)] {
        let output = s.run(&format!("pubkey {key}"));
        assert_message(&output, 1, &["may be a key"]);
        assert!(!stderr(&output).contains(&key[20..40]));
    }
}
