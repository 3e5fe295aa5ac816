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
fn files_that_are_not_there_or_hold_nothing() {
    let (s, _) = Sandbox::with_exchange();
    std::fs::create_dir(s.path("folder")).unwrap();
    s.fails("decaps missing a.ct", &["missing", "check the path"]);
    s.fails(&format!("keygen k --seed {}", hex(&counting_seed())), &["only from files"]);
    s.fails("decaps folder a.ct", &["folder", "directory"]);
    s.fails("decaps a.key -", &["standard input", "empty"]);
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
fn no_record_is_passed_over() {
    let (s, _) = Sandbox::with_exchange();
    let key = s.read_text("a.pub");
    let seconds: [Vec<u8>; 10] = [
        key[1..].into(),
        key[40..].into(),
        key[..8].into(),
        key.replace("-----", "\u{2014}\u{2013}").into(),
        key.replace("END PUBLIC", "END PRIVATE").into(),
        key.replacen("MII", "M?I", 1).into(),
        pem("EC PARAMETERS", &[1; 9]).into(),
        s.ok("convert a.pub --format der"),
        s.ok("convert a.pub --format hex"),
        key.encode_utf16().flat_map(u16::to_le_bytes).collect(),
    ];
    for second in seconds {
        s.write("team", [key.as_bytes(), &second].concat());
        s.fails("encaps team -o x", &["team", "record 2", "hint"]);
    }
    let wide: Vec<u8> = key.encode_utf16().flat_map(u16::to_le_bytes).collect();
    s.write("team", [&wide, key.as_bytes()].concat());
    s.fails("encaps team -o x", &["record 2", "another encoding"]);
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
fn a_key_in_hex_or_base64_among_pem_blocks_is_not_taken_for_prose() {
    let (s, _) = Sandbox::with_exchange();
    let key = s.read_text("a.pub");
    for form in ["a.pub --format der", "a.pub --format raw", "a.key --format raw --expanded"] {
        let bytes = s.ok(&format!("convert {form}"));
        let (hex, base64) = (hex(&bytes), base64(&bytes));
        let texts = [
            wrap(&hex, 60),
            wrap(&hex, 64).repeat(2),
            wrap(&base64, 76),
            wrap(&base64, 64),
            base64,
        ];
        for text in texts {
            for team in [format!("{key}{text}\n{key}"), format!("{key}Mine:\n{text}")] {
                s.write("team", team);
                s.fails("encaps team -o x", &["team", "record 2", "another encoding"]);
            }
        }
    }
}

#[test]
fn other_hex_and_base64_around_a_block_is_prose() {
    let (s, _) = Sandbox::with_exchange();
    let (key, raw) = (s.read_text("a.pub"), s.ok("convert a.pub --format raw"));
    let as_openssl_prints_it: Vec<String> = raw.iter().map(|&byte| hex(&[byte])).collect();
    for text in [
        hex(&counting_seed()),
        base64(&counting_seed()),
        wrap(&base64(&[0x9c; 5000]), 64),
        wrap(&base64(&signed_data()), 76),
        wrap(&as_openssl_prints_it.join(":"), 54),
    ] {
        s.write("mail", format!("{text}\n{key}{text}"));
        assert_eq!(s.text("convert mail"), key);
    }
}

fn signed_data() -> Vec<u8> {
    identifier(
        &[0x2a, 0x86, 0x48, 0x86, 0xf7, 0x0d, 1, 7, 2],
        &tlv(0xa0, &[&sequence(&[&[2, 1, 1]]).repeat(30)]),
    )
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
    for key in [hex(&seed), base64(&seed), wrap(&base64(&seed), 76), file] {
        for (command, status) in
            [("pubkey --", 1), ("pubkey a.key", 2), ("pubkey a.key --backend", 2)]
        {
            let output = s.command(command).arg(&key).output().unwrap();
            assert_message(&output, status, &["may be a key", "only from files"]);
        }
    }
    let in_no_folder = format!("decaps a.key a.ct --secret missing/{}", hex(&seed));
    s.fails(&in_no_folder, &["may be a key"]);
    let long_path = "no/such/folder/".repeat(8) + "key";
    s.fails(&format!("pubkey {long_path}"), &[&long_path]);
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
