//! The command's reader of encrypted files: the armor, the header with its stanzas, and the payload.

#![no_main]

use std::io::{Cursor, Read};

use kyber_cli::age_file::{Encryption, Identity, Locked, Recipient};
use kyber_cli::read::{Record, Records, Request, Result, Source, Want};
use kyber_fuzz::fixtures::utf16;
use kyber_fuzz::{Tally, Trickle, write_seeds};
use kyber_hybrid::{Seed, XWing};
use kyber_simd::{MlKem512, kem};
use kyber_workspace::fixtures::typed_key;

/// Each is a part of a message.
const REFUSALS: [&str; 6] =
    ["wrong key", "is for", "malformed", "truncated", "altered", "not an encrypted file"];

static TALLY: Tally<7> = {
    let [a, b, c, d, e, f] = REFUSALS;
    Tally::new(["opened", a, b, c, d, e, f])
};

const PLAINTEXT: &[u8] = b"The only message that these keys were sent.";

thread_local! {
    static IDENTITIES: [Identity; 2] =
        key_files().map(|[private, _]| Identity::new(&record(private), "key").unwrap());
}

libfuzzer_sys::fuzz_target!(
    init: {
        TALLY.announce();
        write_seeds(seeds);
    },
    |input: &[u8]| {
        if let Some((&read_size, file)) = input.split_first() {
            check(file, 1 + usize::from(read_size));
        }
    }
);

fn check(file: &[u8], read_size: usize) {
    let sources = [
        Source::new(Cursor::new(file.to_vec()), None),
        Source::new(Trickle::new(file, read_size), None),
    ];
    let [whole, trickled] =
        sources.map(|source| decrypt(source).map_err(|problem| problem.to_string()));
    assert_eq!(whole, trickled);
    match whole {
        Ok(plaintext) => {
            TALLY.count("opened");
            assert_eq!(plaintext, PLAINTEXT);
        }
        Err(message) => {
            REFUSALS
                .iter()
                .filter(|part| message.contains(*part))
                .for_each(|part| TALLY.count(part));
            let is_plain = |c: char| c == '\n' || !c.is_control();
            assert!(message.chars().all(is_plain), "{message:?} could drive a terminal");
        }
    }
}

fn decrypt(source: Source) -> Result<Vec<u8>> {
    let (file, mut plaintext) = (Locked::open(source)?, Vec::new());
    IDENTITIES.with(|identities| file.unlock(identities))?.read_to_end(&mut plaintext)?;
    Ok(plaintext)
}

/// An X-Wing pair and an ML-KEM pair.
fn key_files() -> [[Vec<u8>; 2]; 2] {
    let hybrid = XWing::new().key_from_seed(&Seed::from_bytes(&[0x99; 32]).unwrap());
    let plain = typed_key(kem::<MlKem512>(), "age files");
    [
        [hybrid.to_pkcs8_der().to_vec(), hybrid.encapsulation_key().to_spki_der()],
        [plain.to_pkcs8_der().to_vec(), plain.encapsulation_key().to_spki_der()],
    ]
}

fn record(file: Vec<u8>) -> Record {
    let request = Request {
        want: Want::Keys,
        algorithm: None,
        default_algorithm: None,
        backend: kem::<MlKem512>().backend(),
        passphrase: &mut || Ok(None),
    };
    Records::open("key", Source::new(Cursor::new(file), None), request).unwrap().first().clone()
}

fn seeds() -> Vec<Vec<u8>> {
    let recipients = key_files().map(|[_, public]| Recipient::new(&record(public), "key").unwrap());
    let mut files = Vec::new();
    for recipients in [&recipients[..1], &recipients[1..], &recipients[..]] {
        let [binary, armored] = [false, true].map(|is_armored| {
            let mut file = Vec::new();
            Encryption::new(recipients, is_armored).unwrap().add(PLAINTEXT, true, &mut file);
            file
        });
        let quoted =
            format!("\u{feff}{}", String::from_utf8_lossy(&armored).replace('\n', "\r\n> "));
        files.extend([binary, armored, utf16(&quoted, u16::to_le_bytes)]);
    }
    // A short run may not find every refusal by itself. These places are in the magic, the tag, the key and the payload.
    let whole = files[0].clone();
    for (at, byte) in [
        (0, b'x'),
        (26, b'x'),
        (26, b'\0'),
        (100, b'A'),
        (101, b'B'),
        (whole.len() - 1, !whole[whole.len() - 1]),
    ] {
        files.push([&whole[..at], &[byte], &whole[at + 1..]].concat());
    }
    files.into_iter().map(|file| [&[100], &file[..]].concat()).collect()
}
