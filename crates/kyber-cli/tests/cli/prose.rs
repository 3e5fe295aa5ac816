//! Text among PEM blocks is passed over, and a key never is.

use crate::fixtures::*;
use crate::sandbox::{Sandbox, assert_message, stderr};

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

#[test]
fn whatever_is_a_key_by_itself_is_one_between_blocks() {
    let (s, _) = Sandbox::with_exchange();
    s.ok("keygen b");
    let block = s.read_text("a.pub");
    let forms = [
        "b.pub --format raw",
        "b.pub --format der",
        "b.key --format der",
        "b.key --format raw --expanded",
    ];
    let mut keys = forms.map(|form| s.ok(&format!("convert {form}"))).to_vec();
    keys.push(certificate(&keys[1]));
    let mut texts: Vec<String> = keys.iter().flat_map(|key| layouts(key)).collect();
    texts.push(format!("{:#}", jwk(&keys[0], None)));
    for text in texts {
        s.write("alone", &text);
        s.ok("inspect alone -a ml-kem-768");
        for team in [
            format!("{block}{text}\n{block}"),
            format!("{block}Here is the key of Bob from the second floor\n{text}\nThanks\n{block}"),
            format!("bob: {text} (checked)\n{block}"),
        ] {
            s.write("team", team);
            s.fails("encaps team -o x", &["team", "another encoding"]);
        }
    }
}

#[test]
fn a_key_is_found_in_json_and_after_utf_16() {
    let (s, _) = Sandbox::with_exchange();
    s.ok("keygen b --format raw -a ml-kem-1024");
    let (block, key) = (s.read_text("a.pub"), s.read("b.pub"));
    let json = serde_json::json!({"a": block, "b": wrap(&base64(&key), 64)}).to_string();
    let wide = utf16(&format!("\u{feff}{block}"), u16::to_le_bytes);
    for team in [
        json.replace('/', "\\/").into_bytes(),
        [&wide, format!("{}\r\n", hex(&key)).as_bytes()].concat(),
        [&wide, &b"\n"[..], &wide].concat(),
        [wide.clone(), utf16(&block, u16::to_be_bytes)].concat(),
    ] {
        s.write("team", team);
        s.fails("encaps team -o x", &["team", "record 2", "another encoding"]);
    }
}

#[test]
fn a_damaged_key_between_blocks_is_not_prose_either() {
    let (s, _) = Sandbox::with_exchange();
    let (block, der) = (s.read_text("a.pub"), s.ok("convert a.pub --format der"));
    for key in [vec![0xff; 1184], der[..900].to_vec(), spki(RSA, &[7; 270])] {
        for text in [wrap(&hex(&key), 60), wrap(&base64(&key), 76)] {
            s.write("team", format!("{block}\n{text}{block}"));
            s.fails("encaps team -o x", &["record 2 (line 30)", "another encoding"]);
        }
    }
}

#[test]
fn der_between_blocks_counts_whatever_follows_its_start() {
    let (s, _) = Sandbox::with_exchange();
    crate::encryption::lock(&s);
    let block = s.read_text("a.pub");
    let body = |file| -> String {
        s.read_text(file).lines().filter(|line| !line.starts_with('-')).collect()
    };
    let (public, locked) = (body("a.pub"), body("locked"));
    let slips = [format!("{}{}", &public[..300], &public[301..]), format!("{public}A")];
    for text in slips.into_iter().chain([format!("Bob: {locked}"), wrap(&locked, 60)]) {
        s.write("team", format!("{block}{text}\n12 Oct\n{block}"));
        s.fails("encaps team -o x", &["record 2", "another encoding"]);
    }
}

#[test]
fn a_seed_counts_among_private_keys() {
    let (s, secret) = Sandbox::with_exchange();
    let (block, own) = (s.read_text("a.key"), s.ok("convert a.key --format raw"));
    let other: Vec<u8> = own.iter().rev().copied().collect();
    for (own, other) in layouts(&own).iter().zip(layouts(&other)) {
        s.write("keys", format!("{block}{other}\n{block}"));
        s.fails("pubkey keys", &["record 2", "another encoding"]);
        s.write("keys", format!("{block}Made at 10:30\n{other}\n12 Oct\n{other}\n{block}"));
        s.fails("pubkey keys", &["line 6", "another encoding"]);
        // Beside one key it may as well be a digest, and the file has to open.
        s.write("one", format!("{block}{}{other}\n", s.read_text("a.pub")));
        assert_message(&s.run("decaps one a.ct"), 0, &["warning", "second private key"]);
        s.write("noted", format!("{block}Its seed is:\n{own}\n"));
        let output = s.run("decaps noted a.ct");
        assert_eq!((stderr(&output), output.stdout), (String::new(), secret.clone().into()));
    }
    s.write("summed", format!("{block}{}  a.key\nSHA-512: {0}\n", hex(&other)));
    assert_eq!(s.text("decaps summed a.ct"), secret);
}

#[test]
fn text_may_describe_the_block_beside_it() {
    let (s, _) = Sandbox::with_exchange();
    let (block, raw) = (s.read_text("a.pub"), s.ok("convert a.pub --format raw"));
    let rule = "\u{2550}".repeat(2000);
    let numbers: String = (1..600).map(|n| format!("{n}\n")).collect();
    let essay = "Please keep this key and use it for all that you send us next year\n".repeat(200);
    for text in
        [format!("RAW={}\n", base64(&raw)), format!("It is {}.\n", hex(&raw)), rule, essay, numbers]
    {
        s.write("noted", format!("{text}{block}{text}"));
        assert_eq!(s.text("convert noted"), block);
    }
}
