//! Each mistake gets a message with the file, the cause and the remedy.

use crate::fixtures::*;
use crate::sandbox::{Sandbox, assert_message};

#[test]
fn a_file_in_the_wrong_place() {
    let (s, _) = Sandbox::with_exchange();
    s.ok("convert a.pub --format raw -o raw.pub");
    s.ok("convert a.key --format raw --expanded -o raw.key");
    s.ok("decaps a.key a.ct --secret ss");
    s.fails("decaps a.ct a.key", &["a.ct", "ciphertext", "swapped"]);
    s.fails("decaps a.ct a.key -a ml-kem-768", &["a.ct", "ciphertext", "swapped"]);
    s.fails("decaps a.key a.pub", &["a.pub", "is a public key", "ciphertext is needed"]);
    s.fails("decaps a.key raw.pub", &["raw.pub", "a public key of ML-KEM-768"]);
    s.fails("decaps a.pub a.ct", &["a.pub", "is a public key", "NAME.key"]);
    s.fails("decaps raw.pub a.ct -a ml-kem-768", &["raw.pub", "public key", "NAME.key"]);
    s.fails("pubkey a.pub", &["is a public key", "kyber convert"]);
    s.fails("encaps a.key -o x", &["a.key", "is a private key", "kyber pubkey"]);
    s.fails("encaps raw.key -a ml-kem-768 -o x", &["private key", "kyber pubkey"]);
    s.fails("convert a.ct", &["a.ct", "not a key", "ciphertext"]);
    s.fails("inspect ss", &["shared secret"]);
}

#[test]
fn the_algorithm_is_never_guessed() {
    let (s, _) = Sandbox::with_exchange();
    s.ok("keygen r --format raw");
    s.ok("keygen h --format hex --expanded");
    s.fails("encaps r.pub -o x", &["r.pub", "ML-KEM-768 or Kyber768", "-a"]);
    s.fails("decaps h.key a.ct", &["h.key", "ML-KEM-768 or Kyber768", "-a"]);
    s.fails("decaps r.key a.ct", &ALGORITHMS);
    s.fails("inspect a.ct", &["ciphertext of ML-KEM-768 or Kyber768", "-a"]);
    s.fails("encaps a.pub -a kyber768 -o x", &["a.pub", "is ML-KEM-768", "-a says Kyber768"]);
    s.fails("encaps r.pub -a ml-kem-512 -o x", &["ML-KEM-768 or Kyber768", "-a"]);
    s.fails("decaps h.key a.ct -a ml-kem-512", &["1632", "ML-KEM-768 or Kyber768", "-a"]);
}

#[test]
fn a_ciphertext_of_another_parameter_set() {
    let (s, _) = Sandbox::with_exchange();
    for (set, len) in [("ML-KEM-512", 768), ("ML-KEM-1024", 1568)] {
        let bytes = vec![0x9c; len];
        let line = format!("{}\n", hex(&bytes));
        for file in [bytes.clone(), line.repeat(2).into(), wrap(&base64(&bytes), 64).into()] {
            s.write("other", file);
            s.fails("decaps a.key other", &["other", "have 1088", set, "another parameter set"]);
        }
    }
}

#[test]
fn files_that_are_not_there_or_hold_nothing() {
    let (s, _) = Sandbox::with_exchange();
    std::fs::create_dir(s.path("folder")).unwrap();
    s.fails("decaps missing a.ct", &["missing", "check the path"]);
    s.fails(&format!("keygen k --seed {}", hex(&counting_seed())), &["only from files"]);
    s.fails("decaps folder a.ct", &["folder", "directory"]);
    assert_message(&s.run_with("decaps a.key -", b""), 1, &["standard input", "empty"]);
    for contents in ["", " \r\n", "\u{feff}"] {
        s.write("blank", contents);
        s.fails("decaps a.key blank", &["blank", "empty"]);
        s.fails("encaps blank -o x", &["blank", "empty"]);
    }
    s.write("prose", "Dear Bob, my key is attached.\n");
    s.fails("encaps prose -a ml-kem-768 -o x", &["prose", "not PEM, hex or base64"]);
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    let (s, _) = Sandbox::with_exchange();
    for format in ["pem", "der", "raw", "hex"] {
        let key = s.ok(&format!("convert a.key --format {format}"));
        // Only the final line end may go. 64 bytes of DER are as long as a seed.
        for len in (1..key.len() - 1).step_by(7) {
            s.write("cut", &key[..len]);
            s.fails("decaps cut a.ct -a ml-kem-768", &["cut", "hint"]);
        }
    }
    s.write("cut", &s.read("a.ct")[..1000]);
    s.fails("decaps a.key cut", &["cut", "record 1", "truncated", "1000 bytes", "1088"]);
    s.write("cut", &s.read("a.pub")[..1000]);
    s.fails("encaps cut -o x", &["cut", "truncated"]);
}

#[test]
fn damaged_keys_are_refused() {
    let (s, _) = Sandbox::with_exchange();
    let mut public = s.ok("convert a.pub --format raw");
    public[..2].fill(0xff);
    s.write("bad", spki(ML_KEM_768, &public));
    s.fails("encaps bad -o x", &["bad", "3329"]);
    s.write("bad", &public);
    s.fails("inspect bad -a ml-kem-768", &["bad", "3329"]);

    let expanded = s.ok("convert a.key --expanded --format raw");
    // The secret vector, which only a trial finds, the public key and its hash.
    for offset in [0, 2310, 2340] {
        let mut key = expanded.clone();
        key[offset] ^= 0x40;
        for file in [pkcs8(ML_KEM_768, &tlv(4, &[&key])), hex(&key).into(), key.clone()] {
            s.write("bad", file);
            s.fails("decaps bad a.ct -a ml-kem-768", &["bad", "inconsistent"]);
        }
        s.write("bad", pem("KYBER768 PRIVATE KEY", &key));
        s.fails("inspect bad", &["bad", "inconsistent"]);
    }
    s.write("bad", pem("KYBER768 PRIVATE KEY", &[1; 65]));
    s.fails("inspect bad", &["65 bytes", "2400", "64"]);
    s.write("bad", pem("PUBLIC KEY", &s.ok("convert a.key --format der")));
    s.fails("inspect bad", &["malformed"]);
}

#[test]
fn a_slip_in_hex_is_not_read_as_another_encoding() {
    let (s, _) = Sandbox::with_exchange();
    for slip in [b'g', b'!', 0, 0xe9] {
        let mut text = hex(&s.read("a.ct")).into_bytes();
        text[2000] = slip;
        s.write("slip", text);
        s.fails("decaps a.key slip", &["line 1", "not hex"]);
    }
    s.write("slip", &hex(&s.read("a.ct"))[1..]);
    s.fails("decaps a.key slip", &["middle of a byte"]);
}

#[test]
fn endless_records_meet_a_limit() {
    let (s, _) = Sandbox::with_exchange();
    let (key, long) = (s.read_text("a.pub"), 2 << 20);
    let huge_der = [&[0x30, 0x83, 0x7f, 0, 0][..], &identifier(ML_KEM_768, &[])].concat();
    let inputs: [Vec<u8>; 5] = [
        format!("-----BEGIN PUBLIC KEY-----\n{}", "A".repeat(long)).into(),
        format!("{key}{}", "y\n".repeat(long)).into(),
        "ab".repeat(long).into(),
        format!("ab{}", "\n".repeat(long)).into(),
        huge_der,
    ];
    for input in inputs {
        let output = s.run_with("encaps - -a ml-kem-768 -o x", &input);
        assert_message(&output, 1, &["1 MiB", "limit"]);
    }
    s.write("large", spki(ML_KEM_768, &[0; 40_000]));
    s.fails("encaps large -o x", &["32 KiB", "limit"]);
    let output = s.run_with("decaps - a.ct -a ml-kem-768", &vec![0; long]);
    assert_message(&output, 1, &["exactly one private key"]);
}

#[test]
fn a_line_end_after_raw_records_is_named() {
    let (s, _) = Sandbox::with_exchange();
    for end in ["\n", "\r\n"] {
        s.write("edited", [&s.read("a.ct"), end.as_bytes()].concat());
        s.fails("decaps a.key edited", &["edited", "a line end follows the last ciphertext"]);
    }
}

#[test]
fn a_key_given_as_an_argument_is_not_repeated() {
    let (s, _) = Sandbox::with_exchange();
    let seed = counting_seed();
    let file = pem("PRIVATE KEY", &pkcs8(ML_KEM_768, &seed));
    let random = s.ok("convert a.key --format raw");
    let spaced = [" ", ":", "-", ", 0x", "\\x"].map(|between| spaced_hex(&seed, between));
    let others = [hex(&seed), base64(&seed), wrap(&base64(&seed), 76), base64url(&random), file];
    for key in spaced.into_iter().chain(others) {
        for (command, status) in
            [("pubkey --", 1), ("pubkey a.key", 2), ("pubkey a.key --backend", 2)]
        {
            let output = s.command(command).arg(&key).output().unwrap();
            assert_message(&output, status, &["may be a key", "only from files"]);
        }
    }
    // Without quotes, the shell splits a key into several arguments.
    for words in [
        wrap(&hex(&seed), 8),
        wrap(&hex(&seed), 64),
        wrap(&base64(&random), 76),
        wrap(&base64(&random), 44),
    ] {
        s.misused(&format!("pubkey a.key {words}"), &["may be a key"]);
    }
    s.fails(&format!("decaps {}", wrap(&hex(&seed), 64)), &["may be a key"]);
    s.misused(&format!("pubkey a.key -o {} --froce", "0".repeat(128)), &["--froce"]);
    let in_no_folder = format!("decaps a.key a.ct --secret missing/{}", hex(&seed));
    s.fails(&in_no_folder, &["may be a key"]);
    let long_path = "no/such/folder/".repeat(8) + "key";
    s.fails(&format!("pubkey {long_path}"), &[&long_path]);
}

#[test]
fn a_usage_error_shows_an_argument_as_text() {
    let s = Sandbox::new();
    for command in [
        "",
        "pubkey a",
        "pubkey a -a",
        "pubkey a --format",
        "pubkey a --threads",
        "pubkey a --backend",
        "completions",
    ] {
        for argument in ["\x1b]0;title\x07", "--x\x1b[2J", "a\rb\nerror: c", "\u{9b}2J\u{202e}"] {
            let output =
                s.command(command).arg(argument).env("CLICOLOR_FORCE", "1").output().unwrap();
            assert_message(&output, 2, &[]);
            let message = crate::sandbox::stderr(&output);
            let harmful = ["\x1b]", "\x1b[2J", "\x07", "\r", "\nerror: c", "\u{9b}", "\u{202e}"];
            assert!(!harmful.iter().any(|part| message.contains(part)), "{message:?}");
        }
    }
}

#[test]
fn a_seed_that_would_be_read_as_text_or_der_is_not_written() {
    let s = Sandbox::new();
    s.write("seed", hex(&[b'A'; 64]));
    s.fails("keygen k --seed seed --format raw", &["looks like text", "--format pem"]);
    s.ok("keygen k --seed seed");

    let like_der = &pkcs8(ML_KEM_768, &counting_seed())[..64];
    s.write("odd.key", pem("KYBER768 PRIVATE KEY", like_der));
    for format in ["raw", "hex"] {
        s.fails(&format!("convert odd.key --format {format} -o bare"), &["DER", "--format pem"]);
    }
}
