//! A passphrase is as strong as its owner thinks, or it is refused.

use crate::encryption::lock_with;
use crate::fixtures::utf16;
use crate::sandbox::{Sandbox, assert_message, stderr};

#[test]
fn the_first_line_of_markup_is_no_new_passphrase() {
    let (s, _) = Sandbox::with_exchange();
    for file in [
        "{\n  \"passphrase\": \"secret\"\n}\n",
        "[\r\n\"secret\"]",
        "{\"name\": \"a\",\n\"passphrase\": \"secret\"}",
        "---\npassphrase: secret\n",
        "[default]\npassphrase = secret\n",
        "<?xml version=\"1.0\"?>\n<a>secret</a>",
        "#!/bin/sh\necho secret\n",
        "# The passphrase:\nsecret\n",
    ] {
        for saved in [file.as_bytes().to_vec(), utf16(&format!("\u{feff}{file}"), u16::to_le_bytes)]
        {
            s.write("pw", saved);
            s.fails("keygen k --encrypt --passphrase-file pw", &["pw", "anyone can guess"]);
        }
    }
    s.write("pw", "gr\u{fffd}\u{fffd}e\n");
    s.fails("convert a.key --encrypt --passphrase-file pw", &["UTF-8"]);
}

#[test]
fn a_passphrase_may_look_like_markup() {
    let (s, _) = Sandbox::with_exchange();
    for line in ["{Zq7}x", "#9k!Lm", "[a]b", "\u{5bc6}\u{7801}"] {
        lock_with(&s, line.as_bytes());
        s.write("pw", format!("{line}\nlogin: a\n"));
        let output = s.run("pubkey locked --passphrase-file pw");
        assert_eq!((stderr(&output), output.stdout), (String::new(), s.read("a.pub")));
    }
    assert_message(&s.run("keygen k --encrypt --passphrase-file pw"), 0, &["the rest is not used"]);
}

#[test]
fn a_key_under_a_weak_passphrase_opens_with_advice() {
    let (s, secret) = Sandbox::with_exchange();
    lock_with(&s, b"{");
    s.write("pw", "{\n\"passphrase\": \"secret\"}");
    let output = s.run("decaps locked a.ct --passphrase-file pw");
    assert_message(&output, 0, &["anyone can guess", "change it"]);
    assert_eq!(output.stdout, secret.as_bytes());
    s.fails("convert locked --encrypt --passphrase-file pw -o again", &["anyone can guess"]);
}

#[test]
fn every_file_gives_the_passphrase_that_it_always_has() {
    let (s, _) = Sandbox::with_exchange();
    let wide = |order| utf16("\u{feff}a\u{1f511}\u{10a}\u{2d2d}", order);
    let (little, big) = (wide(u16::to_le_bytes), wide(u16::to_be_bytes));
    let utf8 = "a\u{1f511}\u{10a}\u{2d2d}".as_bytes();
    for (file, passphrase) in [
        ([&little[..], b"\r\0\n\0more"].concat(), utf8),
        ([&little[..], b"\n"].concat(), utf8),
        (big, utf8),
        (utf16("\u{feff}\u{feff}a\r\n", u16::to_le_bytes), "\u{feff}a".as_bytes()),
        (b"\xff\xfea\0b".to_vec(), b"ab"),
        (b"gr\xfc\xdfe\n".to_vec(), b"gr\xfc\xdfe"),
        (b"\xff\xfea\0\0\xd8".to_vec(), "a\u{fffd}".as_bytes()),
    ] {
        lock_with(&s, passphrase);
        s.write("pw", file);
        assert_eq!(s.ok("pubkey locked --passphrase-file pw"), s.read("a.pub"));
    }
}
