//! Signals, limits and races. These watch the running command through /proc.

use std::fs::{self, File};
use std::io::{Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::Child;
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};

use crate::encryption::{SCRYPT, with_kdf};
use crate::sandbox::{KYBER, Sandbox, assert_message};
use crate::unix::shell;

/// Waits until a running command has opened `count` outputs, which have no names yet.
fn await_outputs(child: &Child, count: usize) {
    let (start, descriptors) = (Instant::now(), format!("/proc/{}/fd", child.id()));
    let files =
        || fs::read_dir(&descriptors).unwrap().flatten().flat_map(|entry| entry.path().read_link());
    while files().filter(|file| file.to_string_lossy().ends_with("(deleted)")).count() < count {
        assert!(start.elapsed() < Duration::from_secs(60), "no output was opened");
        thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn if_the_second_file_cannot_appear_the_first_is_taken_back() {
    for existing_secret in [None, Some("the old secret")] {
        let (s, _) = Sandbox::with_exchange();
        existing_secret.inspect(|old| s.write("ss", old));
        let before = s.files();
        let keys = s.ok("convert a.pub --format raw").repeat(300);
        let mut child =
            s.command("encaps - -a ml-kem-768 -o ct --secret ss --force").spawn().unwrap();
        child.stdin.as_mut().unwrap().write_all(&keys).unwrap();
        await_outputs(&child, 2);
        fs::create_dir(s.path("ct")).unwrap();
        assert_message(&child.wait_with_output().unwrap(), 1, &["ct"]);
        assert!(s.files() == before);
    }
}

#[test]
fn no_death_leaves_a_file() {
    let (s, _) = Sandbox::with_exchange();
    let before = s.files();
    // A failed allocation raises SIGABRT. The second command soon blocks on its full standard output.
    let signals =
        [Signal::TERM, Signal::XCPU, Signal::ALARM, Signal::USR1, Signal::ABORT, Signal::KILL];
    for (command, files) in
        [("keygen a -n 100000000 --force", 2), ("encaps a.pub -n 1000000 -o ct", 1)]
    {
        for signal in signals {
            let script = format!("ulimit -c 0; exec \"$0\" {command}");
            let mut child = s.program("sh", "-c").arg(script).arg(KYBER).spawn().unwrap();
            await_outputs(&child, files);
            kill_process(Pid::from_child(&child), signal).unwrap();
            assert_eq!(child.wait().unwrap().signal(), Some(signal.as_raw()));
            assert!(s.files() == before, "{signal:?}");
        }
    }
}

#[test]
fn an_ignored_signal_stays_ignored() {
    let (s, _) = Sandbox::with_exchange();
    let script = "trap '' INT HUP TERM; exec \"$0\" encaps a.pub -n 5000 -o ct";
    let child = s.program("sh", "-c").arg(script).arg(KYBER).spawn().unwrap();
    await_outputs(&child, 1);
    for signal in [Signal::INT, Signal::HUP, Signal::TERM] {
        kill_process(Pid::from_child(&child), signal).unwrap();
    }
    assert_message(&child.wait_with_output().unwrap(), 0, &[]);
    assert_eq!(s.read("ct").len(), 5000 * 1088);
}

#[test]
fn runs_at_once_leave_a_matching_pair() {
    let s = Sandbox::new();
    for round in 0..40 {
        let runs: Vec<Child> = (0..6)
            .map(|_| s.command(&format!("keygen k{} --force", round / 4)).spawn().unwrap())
            .collect();
        runs.into_iter().for_each(|run| assert_message(&run.wait_with_output().unwrap(), 0, &[]));
        assert_eq!(
            s.ok(&format!("pubkey k{}.key", round / 4)),
            s.read(&format!("k{}.pub", round / 4))
        );
    }
    assert_eq!(s.files().len(), 20);
}

#[test]
fn a_pair_waits_while_another_is_being_placed() {
    let s = Sandbox::new();
    let directory = File::open(s.path("")).unwrap();
    directory.lock().unwrap();
    let child = s.command("keygen k").spawn().unwrap();
    await_outputs(&child, 2);
    thread::sleep(Duration::from_millis(300));
    assert!(s.files().is_empty());
    directory.unlock().unwrap();
    assert_message(&child.wait_with_output().unwrap(), 0, &[]);
    assert_eq!(s.files().len(), 2);
}

#[test]
fn scrypt_without_the_memory_is_an_error() {
    let s = Sandbox::new();
    s.write("pw", "pw");
    s.write("key", with_kdf(&SCRYPT, &[&[0x10, 0, 0], &[8], &[1]]));
    let output = shell(&s, "ulimit -v 500000; kyber pubkey key --passphrase-file pw");
    assert_message(&output, 1, &["key", "1024 MiB", "memory"]);
}

#[test]
fn there_are_no_more_threads_than_chunks() {
    let (s, _) = Sandbox::with_exchange();
    // The output is more than a pipe holds, so the command is still there to be looked at.
    let mut child =
        s.command("encaps a.pub -n 200 --threads 1024 -o - --secret ss").spawn().unwrap();
    child.stdout.as_mut().unwrap().read_exact(&mut [0]).unwrap();
    thread::sleep(Duration::from_millis(100));
    let threads = fs::read_dir(format!("/proc/{}/task", child.id())).unwrap().count();
    assert!(threads <= 200_usize.div_ceil(32) + 1, "{threads} threads");
    assert_message(&child.wait_with_output().unwrap(), 0, &[]);
}
