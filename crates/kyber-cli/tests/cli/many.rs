//! Files of many records.

use std::collections::HashSet;

use kyber_simd::{Ciphertext, MlKem768};

use crate::fixtures::*;
use crate::sandbox::{Sandbox, assert_message};

#[test]
fn record_i_belongs_to_key_i_on_any_number_of_threads() {
    let s = Sandbox::new();
    let kem = kyber_simd::kem::<MlKem768>();
    for (count, threads) in [(2, 1), (33, 2), (128, 2), (129, 1), (700, 3), (700, 40)] {
        let options = format!("--threads {threads} --force");
        s.ok(&format!("keygen k -n {count} --format der {options}"));
        let secrets = s.text(&format!("encaps k.pub -o ct {options}"));
        assert_eq!(s.text(&format!("decaps k.key ct {options}")), secrets);
        assert_eq!(s.ok(&format!("pubkey k.key --format der {options}")), s.read("k.pub"));
        assert_eq!(secrets.lines().collect::<HashSet<_>>().len(), count);

        let (keys, ciphertexts) = (s.read("k.key"), s.read("ct"));
        assert_eq!(keys.chunks(86).collect::<HashSet<_>>().len(), count);
        let expected = keys.chunks(86).zip(ciphertexts.chunks(1088)).map(|(key, ciphertext)| {
            let key = kem.key_from_pkcs8_der(key).unwrap();
            hex(kem.decapsulate(&key, &Ciphertext::from_bytes(ciphertext).unwrap()).as_bytes())
        });
        assert!(expected.eq(secrets.lines()));
    }
}

#[test]
fn every_algorithm_takes_many_keys_and_many_ciphertexts() {
    let s = Sandbox::new();
    for algorithm in ALGORITHMS {
        s.ok(&format!("keygen k -a {algorithm} -n 150 --force"));
        assert_eq!(s.text("encaps k.pub -o ct --force"), s.text("decaps k.key ct"));
        s.ok(&format!("keygen k -a {algorithm} --force"));
        let secrets = s.text("encaps k.pub -n 150 -o ct --format hex --force");
        assert_eq!(secrets.lines().collect::<HashSet<_>>().len(), 150);
        assert_eq!(s.text("decaps k.key ct"), secrets);
    }
}

#[test]
fn keys_with_and_without_seeds_keep_their_order() {
    let s = Sandbox::new();
    s.ok("keygen a -n 20");
    s.ok("keygen b -n 3 --expanded");
    s.join("keys", "b.key a.key b.key a.key");
    s.join("pubs", "b.pub a.pub b.pub a.pub");
    assert_eq!(s.ok("pubkey keys"), s.read("pubs"));
    assert_eq!(s.text("encaps pubs -o ct"), s.text("decaps keys ct"));
    s.join("both", "keys pubs");
    assert_eq!(s.ok("pubkey both"), s.read("pubs"));
    let records = s.json("inspect both");
    assert_eq!((records.len(), &records[91]["record"]), (92, &92.into()));
    assert!((0..46).all(|i| records[i]["fingerprint"] == records[46 + i]["fingerprint"]));
}

#[test]
fn long_files_stream_in_every_encoding() {
    let s = Sandbox::new();
    s.ok("keygen k -n 4300");
    let raw = s.ok("convert k.pub --format raw");
    let lines = |spell: fn(&[u8]) -> String| -> String {
        raw.chunks(1184).map(|key| wrap(&spell(key), 76)).collect()
    };
    let wide = s.read_text("k.pub").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let files = [
        s.ok("convert k.pub --format der"),
        lines(hex).into(),
        lines(base64).into(),
        wide,
        raw.clone(),
    ];
    for file in files {
        assert!(s.ok_with("convert - -a ml-kem-768 --format raw", &file) == raw);
    }
    // This file is long enough to be synced while it is written.
    s.ok("convert k.pub --format hex -o long");
    assert!(s.ok("convert long -a ml-kem-768 --format raw") == raw);
    s.join("both", "k.key k.pub");
    s.fails("pubkey both -o x", &["record 4301", "4096 records"]);
}

#[test]
fn a_bad_record_is_named_and_leaves_no_file() {
    let s = Sandbox::new();
    s.ok("keygen k -n 500");
    s.ok("keygen small -a ml-kem-512");
    s.ok("encaps k.pub -o ct");
    let mut raw = s.ok("convert k.pub --format raw");
    for index in [299, 400] {
        raw[index * 1184..][..2].fill(0xff);
    }
    s.write("bad", raw);
    s.fails("encaps bad -a ml-kem-768 -o x --secret ss --threads 4", &["bad: record 300:"]);
    s.join("mixed", "k.pub small.pub");
    s.fails("encaps mixed -o x --secret ss", &["record 501", "ML-KEM-512", "first key"]);

    let ciphertexts = s.read("ct");
    s.write("cut", &ciphertexts[..499 * 1088 + 5]);
    s.fails("decaps k.key cut", &["cut: record 500", "truncated"]);
    s.write("few", &ciphertexts[..499 * 1088]);
    s.fails("decaps k.key few --secret ss", &["k.key: record 500", "few holds only 499"]);
    s.write("more", ciphertexts.repeat(2));
    s.fails("decaps k.key more --secret ss", &["more: record 501", "k.key holds only 500"]);
    s.write("joined", hex(&ciphertexts[..2 * 1088]));
    s.fails("decaps k.key joined", &["record 1", "end of a line"]);
    s.misused("encaps k.pub -n 2 -o x", &["-n is for one key"]);
}

#[test]
fn a_stream_that_fails_holds_whole_records_in_order() {
    let (s, _) = Sandbox::with_exchange();
    let secrets = s.text("encaps a.pub -n 600 -o ct");
    let output = s.run_with("decaps a.key - --threads 3", &s.read("ct")[..599 * 1088 + 5]);
    assert_message(&output, 1, &["standard input: record 600"]);
    let printed = output.stdout;
    assert!(!printed.is_empty() && printed.len() % 65 == 0);
    assert!(secrets.as_bytes().starts_with(&printed));
}

#[test]
fn a_file_without_labels_holds_one_private_key() {
    let (s, _) = Sandbox::with_exchange();
    s.ok("keygen k -n 2");
    s.misused("keygen r -n 2 --format raw", &["exactly one private key"]);
    s.misused("convert k.key --format hex", &["exactly one private key"]);
    s.fails("keygen r --seed k.key", &["one key"]);
    for options in ["--format raw", "--format hex", "--format raw --expanded"] {
        s.write("two", s.ok(&format!("convert a.key {options}")).repeat(2));
        s.fails("decaps two a.ct -a ml-kem-768", &["two", "exactly one private key"]);
    }
    s.write("two", format!("{}\n", base64(&s.ok("convert a.key --format der"))).repeat(2));
    s.fails("decaps two a.ct", &["exactly one private key"]);
}
