//! Files as people save them give the same result as clean ones.

use crate::fixtures::*;
use crate::sandbox::Sandbox;

/// What editors, shells and mail do to any text.
fn savings(text: &str) -> Vec<Vec<u8>> {
    let each_line = |before: &str, after: &str| -> String {
        text.lines().map(|line| format!("{before}{line}{after}")).collect()
    };
    let windows = format!("\u{feff}{}", each_line("", "\r\n"));
    let texts = [
        each_line("", "\r\n"),
        each_line("", "\r"),
        each_line("    ", "\n"),
        each_line("\t", " \t \n"),
        each_line("\u{a0}\u{a0}", "\n"),
        each_line("> ", "\n"),
        each_line("", "\n\n"),
        format!("\n\n{text}\n\n"),
        format!("{text}\x1a"),
        text.trim_end().to_owned(),
        windows.clone(),
    ];
    let wide = [
        utf16(&windows, u16::to_le_bytes),
        utf16(&windows, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        utf16(text, u16::to_be_bytes),
        [utf16(&windows, u16::to_le_bytes), b"\n".to_vec()].concat(),
    ];
    texts.into_iter().map(String::into_bytes).chain(wide).collect()
}

fn pem_savings(text: &str) -> Vec<Vec<u8>> {
    let lines: Vec<&str> = text.lines().collect();
    let [begin, body @ .., end] = &lines[..] else { panic!() };
    let rewrapped = |width| format!("{begin}\n{}{end}\n", wrap(&body.concat(), width));
    let mail = format!(
        "Grüße 🔑,\n-----Original Message-----\nRE: SEND ML-KEM KEY\nkey: {text}\n-- \nBob"
    );
    let texts = [rewrapped(76), rewrapped(7), rewrapped(9999), lines.join(" "), mail.clone()];
    let others = [
        utf16(&format!("\u{feff}{mail}"), u16::to_le_bytes),
        [b"Gr\xfc\xdfe\n", text.as_bytes(), b"\0"].concat(),
    ];
    texts.into_iter().map(String::into_bytes).chain(others).chain(savings(text)).collect()
}

/// Each layout, and two of them however they are saved.
fn spellings(bytes: &[u8]) -> Vec<Vec<u8>> {
    let saved = [savings(&wrap(&hex(bytes), 60)), savings(&wrap(&base64(bytes), 76))];
    layouts(bytes).into_iter().map(String::into_bytes).chain(saved.concat()).collect()
}

#[track_caller]
fn assert_all_give(s: &Sandbox, command: &str, files: Vec<Vec<u8>>, expected: &[u8]) {
    for file in files {
        let output = s.run_with(command, &file);
        let (file, message) = (String::from_utf8_lossy(&file), crate::sandbox::stderr(&output));
        assert!(output.stdout == expected, "kyber {command} on {file:?}: {message}");
    }
}

#[test]
fn pem_is_read_however_it_was_saved() {
    let (s, secret) = Sandbox::with_exchange();
    assert_all_give(&s, "decaps - a.ct", pem_savings(&s.read_text("a.key")), secret.as_bytes());
    assert_all_give(&s, "convert -", pem_savings(&s.read_text("a.pub")), &s.read("a.pub"));
}

#[test]
fn pem_is_read_from_json_and_env_values() {
    let (s, secret) = Sandbox::with_exchange();
    let escapings = |pem: &str| -> Vec<Vec<u8>> {
        let json = serde_json::json!({"name": "a", "key": pem}).to_string();
        let texts = [
            pem.replace('\n', "\\n"),
            format!("HOST=a\nKEY=\"{}\"\n", pem.replace('\n', "\\r\\n")),
            // PHP escapes the slash, .NET the plus, and Gson the padding.
            json.replace('/', "\\/").replace('+', "\\u002B").replace('=', "\\u003d"),
            json,
        ];
        texts.map(String::into_bytes).to_vec()
    };
    assert_all_give(&s, "decaps - a.ct", escapings(&s.read_text("a.key")), secret.as_bytes());
    s.ok("keygen team -n 3");
    assert_all_give(&s, "convert -", escapings(&s.read_text("team.pub")), &s.read("team.pub"));
}

#[test]
fn json_web_keys_are_read_however_they_were_saved() {
    let (s, secret) = Sandbox::with_exchange();
    let (public, seed) = (s.ok("convert a.pub --format raw"), s.ok("convert a.key --format raw"));
    let private = format!("{:#}", jwk(&public, Some(&seed)));
    let mut files = savings(&private);
    files.retain(|file| !file.starts_with(b">"));
    assert_all_give(&s, "decaps - a.ct", files, secret.as_bytes());

    s.ok("keygen b");
    s.join("team", "a.pub b.pub");
    let [a, b] = [public.clone(), s.ok("convert b.pub --format raw")].map(|key| jwk(&key, None));
    let teams =
        [format!("{a}\n{b}\n"), format!("[{a}, {b}]"), format!(r#"{{"keys": [{a}, {b}]}}"#)];
    assert_all_give(&s, "convert -", teams.map(String::into_bytes).to_vec(), &s.read("team"));

    s.write("a.jwk", &private);
    assert_eq!(s.json("inspect a.jwk")[0]["encoding"], "jwk");
    s.fails("encaps a.jwk -o x", &["is a private key"]);
    s.fails("pubkey a.jwk -a kyber768", &["-a says Kyber768"]);
    for (file, cause) in [
        (jwk(&public, Some(&counting_seed())).to_string(), "does not belong"),
        (jwk(&public[1..], None).to_string(), "1183 bytes"),
        (jwk(&public, Some(&seed[1..])).to_string(), "63 bytes"),
        (format!("{a}\n{{\"name\": \"b\"}}"), "record 2"),
        (format!("{a}\n{}", hex(&public)), "JSON"),
        (private[..100].to_owned(), "invalid JSON"),
        (private.replace("\"pub\"", "\"x\""), "no \"pub\""),
        (private.replace("ML-KEM-768", "Kyber768"), "\"alg\""),
    ] {
        s.write("bad", file);
        s.fails("inspect bad", &["bad", cause]);
    }
}

#[test]
fn hex_and_base64_are_read_however_they_were_spelt() {
    let (s, secret) = Sandbox::with_exchange();
    let secret = secret.as_bytes();
    assert_all_give(&s, "decaps a.key -", spellings(&s.read("a.ct")), secret);
    let seed = s.ok("convert a.key --format raw");
    assert_all_give(&s, "decaps - a.ct -a ml-kem-768", spellings(&seed), secret);
    let public = s.ok("convert a.pub --format raw");
    assert_all_give(&s, "convert - -a ml-kem-768", spellings(&public), &s.read("a.pub"));
}

#[test]
fn der_is_read_in_hex_and_base64_and_with_a_line_end() {
    let (s, secret) = Sandbox::with_exchange();
    let der = s.ok("convert a.key --format der");
    let mut files = spellings(&der);
    files.push([&der[..], b"\r\n"].concat());
    assert_all_give(&s, "decaps - a.ct", files, secret.as_bytes());
}

#[test]
fn a_pair_in_one_file_serves_both_sides() {
    let (s, secret) = Sandbox::with_exchange();
    s.ok("keygen b");
    for parts in ["a.key a.pub", "a.pub a.key"] {
        s.join("both", parts);
        assert_eq!(s.text("decaps both a.ct"), secret);
        assert_eq!(s.ok("convert both"), s.read("a.key"));
        assert_eq!(s.text("encaps both -o ct --force"), s.text("decaps a.key ct"));
    }
    s.join("mismatched", "a.key b.pub");
    for command in ["decaps mismatched a.ct", "encaps mismatched -o x", "inspect mismatched"] {
        s.fails(command, &["mismatched", "does not match"]);
    }
}

#[test]
fn files_join_without_line_ends_and_with_byte_order_marks() {
    let (s, _) = Sandbox::with_exchange();
    let key = s.read_text("a.pub");
    let files = [key.trim().repeat(3), format!("\u{feff}{key}").repeat(3)];
    let mut files = files.map(String::into_bytes).to_vec();
    files.push(utf16(&format!("\u{feff}{key}").repeat(3), u16::to_le_bytes));
    assert_all_give(&s, "convert -", files, key.repeat(3).as_bytes());
}

#[test]
fn a_raw_seed_may_start_like_anything_else() {
    let s = Sandbox::new();
    let starts: [&[u8]; 7] =
        [b"\xff\xfe", b"\xfe\xff", b"\xef\xbb\xbf", b"\x30\x3e", b"\x30\x82\x04", b"0x", b"\n"];
    for start in starts {
        for filler in [0x00, 0x9c, 0xff] {
            let mut seed = [filler; 64];
            seed[..start.len()].copy_from_slice(start);
            let converted = s.ok_with("convert - -a ml-kem-768 --format hex", &seed);
            assert_eq!(converted, format!("{}\n", hex(&seed)).as_bytes());
        }
    }
}
