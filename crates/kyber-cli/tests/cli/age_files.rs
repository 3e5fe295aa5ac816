//! `encrypt` and `decrypt`.

use base64ct::{Base64Unpadded, Encoding};
use kyber_simd::{MlKem512, MlKem768, MlKem1024, kem};

use crate::fixtures::{base64, certificate, spaced_hex, utf16, wrap};
use crate::sandbox::{Sandbox, assert_message};

/// The plaintext of one chunk, and what the cipher adds to it.
const CHUNK: usize = 64 << 10;
const TAG: usize = 16;

pub fn contents(len: usize) -> Vec<u8> {
    (0..len).map(|i| (i * i / 7) as u8).collect()
}

/// With the X-Wing pair `bob`, and `file` of `len` bytes, encrypted to it as `file.age` and `file.txt`.
pub fn with_file(len: usize) -> Sandbox {
    let s = Sandbox::new();
    s.write("file", contents(len));
    s.ok("keygen bob -a x-wing");
    s.ok("encrypt -r bob.pub file -o file.age");
    s.ok("encrypt -r bob.pub file -o file.txt --armor");
    s
}

/// The two parts of the first stanza of a binary file, joined as HPKE's sealed message.
pub fn first_stanza(file: &[u8], tag: &str) -> Vec<u8> {
    let mut lines =
        file.split(|&byte| byte == b'\n').skip(1).map(|line| str::from_utf8(line).unwrap());
    let enc = lines.next().unwrap().strip_prefix(&format!("-> {tag} ")).unwrap();
    [enc, lines.next().unwrap()].map(|part| Base64Unpadded::decode_vec(part).unwrap()).concat()
}

fn header_len(file: &[u8]) -> usize {
    memchr::memmem::find(file, b"\n--- ").unwrap() + 49
}

/// A file with these stanzas, whose MAC nobody gets to check.
fn with_stanzas(stanzas: &str) -> String {
    format!("age-encryption.org/v1\n{stanzas}--- {}\n{:32}", "A".repeat(43), "")
}

#[test]
fn every_length_comes_back() {
    for len in [0, 1, CHUNK - 1, CHUNK, CHUNK + 1, 4 * CHUNK, 4 * CHUNK + 1, 3_000_000] {
        let s = with_file(len);
        for name in ["file.age", "file.txt"] {
            s.ok(&format!("decrypt -i bob.key {name} -o back --force"));
            assert!(s.read("back") == contents(len), "{name} of {len} bytes");
        }
        let piped = s.ok_with("encrypt -r bob.pub", &contents(len));
        assert!(
            piped != s.read("file.age") && s.ok_with("decrypt -i bob.key", &piped) == contents(len)
        );
    }
}

#[test]
fn each_kind_of_recipient_opens_the_same_file() {
    let s = with_file(100);
    s.write("pw", "a passphrase");
    s.ok("keygen small -a ml-kem-512 --format der --expanded");
    s.ok("keygen alice --encrypt --passphrase-file pw");
    s.ok("keygen large -a ml-kem-1024 --format hex");
    s.ok("keygen aged -a x-wing --format age");
    s.write("small.crt", certificate(&s.read("small.pub")));
    s.join("team", "bob.pub alice.pub");
    let literal = s.read_text("aged.pub");
    s.ok(&format!(
        "encrypt -r small.crt -r team -r large.pub -a ml-kem-1024 -r {literal} file -o all"
    ));
    for key in ["small", "bob", "alice", "large", "aged"] {
        let command = format!("decrypt all -i {key}.key -a ml-kem-1024 --passphrase-file pw");
        assert_eq!(s.ok(&command), contents(100), "{key}");
    }

    // The keys are tried in turn, and one passphrase from a pipe serves for all.
    s.ok("convert bob.key --encrypt --passphrase-file pw -o locked.key");
    s.write("classic", format!("AGE-SECRET-KEY-1{}\n", "Q".repeat(58)));
    s.join("identities", "classic aged.key");
    let command = "decrypt file.age -i identities -i alice.key -i locked.key --passphrase-file -";
    assert_eq!(s.ok_with(command, b"a passphrase\n"), contents(100));
}

#[test]
fn our_stanzas_are_as_the_manual_specifies() {
    fn check<P>(bits: u32)
    where
        P: kyber_simd::pkix::MlKemParameterSet,
        kyber_simd::DecapsulationKey<P>: kyber_hybrid::hpke::OpeningKey,
    {
        let s = Sandbox::new();
        s.ok(&format!("keygen k -a ml-kem-{bits}"));
        let sealed = first_stanza(&s.ok("encrypt -r k.pub"), &format!("kyber-cli-mlkem{bits}"));
        let key = kem::<P>().key_from_pkcs8_pem(&s.read_text("k.key")).unwrap();
        let info = format!("kyber-cli/v1/mlkem{bits}");
        assert_eq!(
            kyber_hybrid::hpke::open(&key, info.as_bytes(), b"", &sealed).unwrap().len(),
            16
        );
    }
    check::<MlKem512>(512);
    check::<MlKem768>(768);
    check::<MlKem1024>(1024);
}

#[test]
fn the_wrong_key_is_named() {
    let s = with_file(100);
    s.ok("keygen other -a x-wing");
    s.ok("keygen alice");
    s.ok("keygen old -a kyber768");
    s.fails("decrypt -i other.key file.age -o back", &["file.age: wrong key", "this key"]);
    s.fails("decrypt -i other.key -i alice.key file.txt", &["any of these keys"]);
    s.fails("decrypt -i alice.key file.age -o back", &["is for an X-Wing key", "-i"]);
    s.fails("decrypt -i bob.pub file.age", &["bob.pub", "a private key is needed"]);
    s.fails("encrypt -r bob.key file -o new", &["bob.key", "a public key is needed"]);
    s.fails(
        "encrypt -r bob.pub -r old.pub file -o new",
        &["old.pub", "Kyber768", "round-3", "HPKE"],
    );
    s.fails("decrypt -i old.key file.age", &["old.key", "round-3"]);
    s.fails(&format!("encrypt -r age1{} file -o new", "q".repeat(58)), &["another kind"]);
}

#[test]
fn other_kinds_of_recipient_are_named() {
    let s = with_file(0);
    for (stanzas, whom) in [
        ("-> X25519 AAAA\nAAAA\n-> ssh-rsa AAAA\nAAAA\n", "classic age key (X25519) or an SSH key"),
        ("-> scrypt AAAA 18\nAAAA\n", "a passphrase"),
        ("-> never-quoted\n\n", "an unknown kind"),
    ] {
        s.write("other", with_stanzas(stanzas));
        s.fails("decrypt -i bob.key other -o back", &[whom, "`age`"]);
    }
}

#[test]
fn the_wrong_file_is_named() {
    let s = with_file(100);
    s.ok("encaps bob.pub -o ct");
    s.write("empty", "");
    s.write("v2", "age-encryption.org/v2\n");
    s.fails("decrypt -i bob.key ct", &["not an encrypted file", "kyber decaps"]);
    s.fails("decrypt -i file.age bob.key", &["this is a key", "swapped"]);
    s.fails("decrypt -i bob.key empty", &["is empty"]);
    s.fails("decrypt -i bob.key v2", &["another version"]);
    for name in ["file.age", "file.txt"] {
        s.fails(&format!("decaps bob.key {name}"), &["an age message", "kyber decrypt"]);
    }
}

#[test]
fn a_truncated_file_leaves_no_output() {
    let s = with_file(2 * CHUNK + 100);
    let (binary, text) = (s.read("file.age"), s.read("file.txt"));
    let payload = header_len(&binary) + 16;
    let chunks = [0, 1, 2].map(|count| payload + count * (CHUNK + TAG));
    let binary_cuts = [5, 22, 500, payload - 17, payload - 1, chunks[1] + 1, binary.len() - 1];
    let files = binary_cuts.into_iter().chain(chunks).map(|len| &binary[..len]);
    for file in
        files.chain([40, 1000, 100_000, text.len() - 33, text.len() - 3].map(|len| &text[..len]))
    {
        s.write("cut", file);
        s.fails("decrypt -i bob.key cut -o back", &["cut: ", "truncated"]);
    }
}

#[test]
fn an_altered_file_leaves_no_output() {
    let s = with_file(2 * CHUNK + 100);
    let file = s.read("file.age");
    let header = header_len(&file);
    for (at, phrase) in [
        (100, "or its header was altered"),
        (header - 10, "the file's header was altered"),
        (header + 3, "altered, after the first 0 bytes"),
        (header + 100_000, "altered, after the first 65536 bytes"),
        (file.len() - 1, "altered near its end"),
    ] {
        let mut altered = file.clone();
        altered[at] = if altered[at] == b'A' { b'B' } else { b'A' };
        s.write("altered", altered);
        s.fails("decrypt -i bob.key altered -o file --force", &[phrase]);
    }
    s.join("longer", "file.age file.age");
    s.fails("decrypt -i bob.key longer -o back", &["altered"]);
    s.write("malformed", with_stanzas("-> mlkem768x25519 AAAA\nAAAA\n"));
    s.fails("decrypt -i bob.key malformed", &["header is malformed"]);
}

#[test]
fn data_after_a_full_last_chunk_is_refused() {
    let s = with_file(CHUNK);
    s.write("longer", [s.read("file.age"), b"\n".to_vec()].concat());
    s.fails("decrypt -i bob.key longer -o back", &["altered near its end"]);
}

#[test]
fn a_binary_file_that_was_handled_as_text_is_named() {
    let s = with_file(100);
    let text = String::from_utf8_lossy(&s.read("file.age")).into_owned();
    let marked = format!("\u{feff}{text}");
    for file in [
        text.replace('\n', "\r\n").into_bytes(),
        utf16(&marked, u16::to_le_bytes),
        marked.into_bytes(),
    ] {
        s.write("mangled", file);
        s.fails("decrypt -i bob.key mangled", &["handled as text", "--armor"]);
    }
}

#[test]
fn armor_is_read_as_people_save_it() {
    for len in [100, 1_000_000] {
        let s = with_file(len);
        let (text, digits) = (s.read_text("file.txt"), base64(&s.read("file.age")));
        let block = |body: &str| {
            format!("-----BEGIN AGE ENCRYPTED FILE-----{body}-----END AGE ENCRYPTED FILE-----")
        };
        let texts = [
            format!("\u{feff}{}", text.replace('\n', "\r\n")),
            text.replace('\n', "\r"),
            text.replace('\n', " "),
            format!("Hello,\n\n> {}\n-- \nAlice\n", text.replace('\n', "\u{a0}\n> ")),
            block(&format!("\n{}\n", wrap(&digits, 77))),
            block(&digits),
            serde_json::json!({ "file": text }).to_string().replace('+', "\\u002B"),
            format!("age-encryption.org/ has the tool.\n{text}See https://age-encryption.org/v1\n"),
        ];
        let wide = utf16(&format!("\u{feff}{text}"), u16::to_le_bytes);
        for (i, file) in texts.map(String::into_bytes).into_iter().chain([wide]).enumerate() {
            assert!(
                s.ok_with("decrypt -i bob.key", &file) == contents(len),
                "{len} bytes, form {i}"
            );
        }
    }
}

#[test]
fn damaged_armor_is_named() {
    let s = with_file(CHUNK);
    let text = s.read_text("file.txt");
    let line_1300 = text.match_indices('\n').nth(1298).unwrap().0 + 1;
    let with = |insertion: &str| [&text[..line_1300], insertion, &text[line_1300..]].concat();
    for (file, phrases) in [
        (with("?"), &["line 1300", "not base64"][..]),
        (with("-"), &["line 1300", "not base64"]),
        (with("AAAA"), &["altered"]),
        (text[3..].to_owned(), &["BEGIN line"]),
        (text.repeat(2), &["a second encrypted file"]),
        (text.clone() + &text[40..], &["a second encrypted file"]),
        (text[40..].to_owned() + &text, &["a second encrypted file"]),
        ("\n".repeat(1 << 20) + &text, &["1 MiB", "limit"]),
        (text.clone() + &"\n".repeat(1 << 20), &["1 MiB", "limit"]),
    ] {
        s.write("damaged", file);
        s.fails("decrypt -i bob.key damaged -o back", phrases);
    }
}

#[test]
fn a_second_file_in_another_form_is_not_dropped() {
    let s = with_file(100);
    s.write("wide", utf16(&format!("\u{feff}{}", s.read_text("file.txt")), u16::to_le_bytes));
    s.write("greeting", "Hello\n");
    for parts in
        ["file.txt wide", "wide file.txt", "file.txt file.age", "greeting file.age file.txt"]
    {
        s.join("two", parts);
        s.fails("decrypt -i bob.key two -o back", &["a second encrypted file"]);
    }
}

#[test]
fn no_recipient_in_another_form_is_dropped() {
    let s = with_file(100);
    s.ok("keygen other -a x-wing --format age");
    for format in ["age", "der", "raw"] {
        s.ok(&format!("convert other.pub --format {format} -o {format}"));
    }
    let (age, pem) = (s.read_text("age"), s.read_text("bob.pub"));
    let wide = |text: &str| utf16(&format!("\u{feff}{text}"), u16::to_le_bytes);
    let others = [
        s.read("der"),
        s.read("raw"),
        wide(&age),
        spaced_hex(&s.read("raw"), ":").into(),
        age[2..].into(),
        format!("alice-{age}").into(),
        format!("age1{}\n", "q".repeat(58)).into(),
        format!("ssh-ed25519 AAAAC3NzaC1lZDI1NTE5AAAAI{} alice\n", "a".repeat(43)).into(),
    ];
    for first in [&age, &pem] {
        let files = others.iter().map(|other| [first.as_bytes(), other].concat());
        for file in files.chain([[wide(first), age.clone().into()].concat()]) {
            s.write("keys", file);
            s.fails("encrypt -r keys file -o new", &["keys: "]);
        }
    }
    s.write("keys", format!("{age}Dave #2: {} # was {age}# {age}", age.trim()));
    assert_eq!(s.json("inspect keys").len(), 2);
    s.write("keys", s.text("convert bob.key --format age").replace("PQ-1", "PQ1"));
    s.join("keys", "other.key keys");
    s.fails("decrypt -i keys file.age", &["line 2", "no key of X-Wing"]);
}

#[test]
fn the_limits_on_keys_are_exact() {
    let s = with_file(10);
    s.ok("keygen many -a ml-kem-1024 -n 999");
    s.ok("keygen last -a ml-kem-1024");
    s.ok("encrypt -r many.pub -r last.pub file -o all");
    assert_eq!(s.ok("decrypt -i last.key all"), contents(10));
    s.fails("encrypt -r many.pub -r last.pub -r bob.pub file -o more", &["over 1000 recipients"]);

    s.ok("keygen some -n 99");
    assert_eq!(s.ok("decrypt -i some.key -i bob.key file.age"), contents(10));
    s.fails("decrypt -i some.key -i bob.key -i last.key file.age", &["over 100 private keys"]);
}

#[test]
fn a_header_past_a_limit_is_refused_before_it_ends() {
    let s = with_file(0);
    for (start, endless, phrase) in [
        ("", "-> X25519 AAAA\nAAAA\n", "over 1000 recipients"),
        ("", "-> a-grease\n\n", "over 1000 recipients"),
        ("-> X25519 ", "A", "over 4 MiB"),
        ("-> X25519\n", "AAAA\n", "over 4 MiB"),
        ("", &format!("->{}\n\n", " a".repeat(129)), "over 128 words"),
    ] {
        let mut child = s.command("decrypt -i bob.key -o back").spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        let mut write = |text: &str| std::io::Write::write_all(&mut pipe, text.as_bytes()).is_ok();
        write(&format!("age-encryption.org/v1\n{start}"));
        let piece = endless.repeat(4096 / endless.len());
        assert!((0..2000).any(|_| !write(&piece)), "8 MB were read");
        assert_message(&child.wait_with_output().unwrap(), 1, &[phrase, "limit"]);
    }
}

#[test]
fn the_rules_for_outputs_hold() {
    let s = with_file(100);
    s.fails("encrypt -r bob.pub file -o file.age", &["exists", "--force"]);
    s.fails("decrypt -i bob.key file.age -o file", &["exists", "--force"]);
    s.misused("encrypt -r bob.pub file -o file --force", &["same file"]);
    s.misused("encrypt -r bob.pub file -o bob.pub --force", &["same file"]);
    s.misused("decrypt -i bob.key file.age -o bob.key --force", &["same file"]);
    s.misused("encrypt -r -", &["only one input"]);
    s.misused("encrypt file", &["--recipient"]);
    s.fails("encrypt -r bob.pub . -o new", &["directory"]);
    for command in ["encrypt", "decrypt"] {
        assert!(s.text(&format!("{command} --help")).contains("does not prove who sent it"));
    }
}
