//! What `encrypt` and `decrypt` hold while they stream. These watch the running command through /proc.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::os::unix::fs::FileExt;
use std::process::Child;

use kyber_hybrid::{DecapsulationKey, XWing, hpke};
use memchr::memmem;

use crate::age_files::{contents, first_stanza, with_file};
use crate::sandbox::{Sandbox, assert_message};

/// All that the process can write to.
fn memory_of(child: &Child) -> Vec<u8> {
    let memory = File::open(format!("/proc/{}/mem", child.id())).unwrap();
    let maps = fs::read_to_string(format!("/proc/{}/maps", child.id())).unwrap();
    let ranges = maps.lines().filter_map(|line| line.split_once(" rw-p ")?.0.split_once('-'));
    let read = |(start, end)| {
        let [start, end] = [start, end].map(|hex| u64::from_str_radix(hex, 16).unwrap());
        let mut bytes = vec![0; (end - start) as usize];
        memory.read_exact_at(&mut bytes, start).unwrap();
        bytes
    };
    ranges.map(read).collect::<Vec<_>>().concat()
}

/// Waits until every thread sleeps, as it does on a pipe.
fn await_rest(child: &Child) {
    let sleeps = |task: io::Result<fs::DirEntry>| {
        fs::read_to_string(task.unwrap().path().join("stat")).unwrap().contains(") S ")
    };
    while !fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().all(sleeps) {
        std::thread::yield_now();
    }
}

type Secret = (&'static str, Vec<u8>);

fn secrets_of_header(key: &DecapsulationKey, file: &[u8]) -> [Secret; 2] {
    let (sealed, info) =
        (first_stanza(file, "mlkem768x25519"), b"age-encryption.org/mlkem768x25519");
    let shared = XWing::new().decapsulate(key, &sealed[..1120].try_into().unwrap()).unwrap();
    [
        ("the shared secret", shared.as_bytes().to_vec()),
        ("the file key", hpke::open(key, info, b"", &sealed).unwrap().to_vec()),
    ]
}

/// Searches a command that is stuck on its full pipe for the `secrets`, which may follow from the start of its output.
fn watch(s: &Sandbox, command: &str, secrets: impl Fn(&[u8]) -> Vec<Secret>) {
    let (mut child, mut start) = (s.command(command).spawn().unwrap(), [0; 2000]);
    child.stdout.as_mut().unwrap().read_exact(&mut start).unwrap();
    await_rest(&child);
    let memory = memory_of(&child);
    assert!(memmem::find(&memory, &contents(1000)).is_some(), "the search misses the plaintext");
    for (name, secret) in secrets(&start) {
        assert!(
            secret.chunks(16).all(|piece| memmem::find(&memory, piece).is_none()),
            "{name} is left"
        );
    }
    assert_message(&child.wait_with_output().unwrap(), 0, &[]);
}

#[test]
fn once_the_header_is_open_no_key_to_it_is_left() {
    let s = with_file(8 << 20);
    let (pem, identity) = (s.read_text("bob.key"), s.text("convert bob.key --format age"));
    s.write("age.key", &identity);
    let key = XWing::new().key_from_pkcs8_pem(&pem).unwrap();
    let secrets = [
        ("the seed", key.seed().as_bytes().to_vec()),
        ("the PEM key", pem.as_bytes()[60..92].to_vec()),
        ("the identity", identity.as_bytes()[19..67].to_vec()),
    ];

    watch(&s, "decrypt -i bob.key -i age.key file.age", |_| {
        [&secrets[..], &secrets_of_header(&key, &s.read("file.age"))].concat()
    });
}

#[test]
fn once_the_header_is_written_its_file_key_is_gone() {
    let s = with_file(8 << 20);
    let key = XWing::new().key_from_pkcs8_pem(&s.read_text("bob.key")).unwrap();
    watch(&s, "encrypt -r bob.pub file", |start| secrets_of_header(&key, start).to_vec());
}

#[test]
fn a_long_stream_takes_under_64_mib() {
    let s = with_file(0);
    for form in ["", "--armor"] {
        let mut encrypt = s.command(&format!("encrypt -r bob.pub {form}")).spawn().unwrap();
        let mut decrypt =
            s.command("decrypt -i bob.key").stdin(encrypt.stdout.take().unwrap()).spawn().unwrap();
        let mut output = decrypt.stdout.take().unwrap();
        let counter = std::thread::spawn(move || io::copy(&mut output, &mut io::sink()).unwrap());
        let megabyte = contents(1_000_000);
        (0..100).for_each(|_| encrypt.stdin.as_mut().unwrap().write_all(&megabyte).unwrap());
        for child in [&encrypt, &decrypt] {
            let status = fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap();
            let peak = status.split_once("VmHWM:").unwrap().1.split_whitespace().next().unwrap();
            assert!(peak.parse::<u32>().unwrap() < 64 << 10, "{peak} KiB");
        }
        for child in [encrypt, decrypt] {
            assert_message(&child.wait_with_output().unwrap(), 0, &[]);
        }
        assert_eq!(counter.join().unwrap(), 100_000_000);
    }
}
