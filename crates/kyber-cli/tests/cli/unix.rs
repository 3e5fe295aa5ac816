//! Modes, links, devices and descriptors.

use std::fs::{self, Permissions};
use std::os::unix::fs::{PermissionsExt, symlink};
use std::process::Output;

use crate::age_files::with_file;
use crate::sandbox::{KYBER, Sandbox, assert_message, stderr};

/// Runs a shell script, in which `kyber` is the binary.
pub fn shell(s: &Sandbox, script: &str) -> Output {
    let script = format!("kyber() {{ \"$0\" \"$@\"; }}; {script}");
    s.program("sh", "-c").arg(script).arg(KYBER).output().unwrap()
}

fn mode(s: &Sandbox, name: &str) -> u32 {
    fs::metadata(s.path(name)).unwrap().permissions().mode() & 0o777
}

#[test]
fn secret_files_have_mode_0600_whatever_was_there() {
    let s = Sandbox::new();
    s.write("old", "");
    fs::set_permissions(s.path("old"), Permissions::from_mode(0o644)).unwrap();
    let script = "umask 000 && kyber keygen a && kyber encaps a.pub -o ct --secret sent \
        && kyber decaps a.key ct --secret old --force && kyber convert a.key -o copy \
        && umask 022 && kyber pubkey a.key -o public";
    assert_message(&shell(&s, script), 0, &[]);
    for name in ["a.key", "sent", "old", "copy"] {
        assert_eq!(mode(&s, name), 0o600, "{name}");
    }
    assert_eq!((mode(&s, "ct"), mode(&s, "public")), (0o666, 0o644));
}

#[test]
fn links_and_redirections_do_not_hide_that_two_files_are_one() {
    let (s, _) = Sandbox::with_exchange();
    symlink("a.key", s.path("soft")).unwrap();
    symlink(".", s.path("here")).unwrap();
    fs::hard_link(s.path("a.key"), s.path("hard")).unwrap();
    s.misused("pubkey a.key -o soft --force", &["same file"]);
    s.misused("pubkey a.key -o hard --force", &["same file"]);
    s.misused("encaps a.pub -o new --secret here/new", &["two outputs"]);
    s.misused("encaps a.pub -o /dev/stdout", &["--secret"]);
    let before = s.files();
    for script in [
        "kyber pubkey - -o a.key --force < a.key",
        "kyber pubkey a.key >> a.key",
        "kyber encaps a.pub -o a.ct --force >> a.ct",
        "kyber encaps a.pub -o /dev/fd/3 3>&1",
    ] {
        assert_message(&shell(&s, script), 2, &["same file"]);
    }
    assert!(s.files() == before);
}

#[test]
fn force_writes_through_a_symbolic_link() {
    let (s, _) = Sandbox::with_exchange();
    s.write("target", "old");
    symlink("target", s.path("link")).unwrap();
    symlink("nowhere", s.path("dangling")).unwrap();
    s.fails("pubkey a.key -o link", &["--force"]);
    s.fails("pubkey a.key -o dangling", &["--force"]);
    s.ok("pubkey a.key -o link --force");
    assert!(s.path("link").is_symlink());
    assert_eq!(s.read("target"), s.read("a.pub"));
}

#[test]
fn fifos_and_descriptors_are_written_in_place() {
    let (s, _) = Sandbox::with_exchange();
    let script = "mkfifo fifo && { kyber decaps a.key fifo --secret /dev/fd/3 3> received & } \
        && kyber encaps a.pub -o fifo --secret /dev/fd/4 4> sent && wait $! && test -p fifo \
        && kyber encaps a.pub -o /dev/null > /dev/null";
    assert_message(&shell(&s, script), 0, &[]);
    assert_eq!((s.read("sent").len(), s.read("sent")), (32, s.read("received")));
}

#[test]
fn devices_are_not_read() {
    let (s, _) = Sandbox::with_exchange();
    s.fails("decaps /dev/zero x", &["/dev/zero", "device"]);
    s.fails("decaps a.key /dev/zero", &["/dev/zero", "device"]);
    s.fails("keygen b --encrypt --passphrase-file /dev/zero", &["/dev/zero", "device"]);
    assert_message(
        &shell(&s, "kyber decaps a.key - < /dev/zero"),
        1,
        &["standard input", "device"],
    );
}

#[test]
fn a_full_disk_leaves_things_as_they_were() {
    let (s, _) = Sandbox::with_exchange();
    let before = s.files();
    // The limit leaves room for the private key and the secret, but not for what goes with them.
    for command in ["keygen a --force", "keygen b", "encaps a.pub -o ct --secret ss"] {
        let output = shell(&s, &format!("ulimit -f 1; kyber {command}"));
        assert_message(&output, 1, &["free some space"]);
        assert!(s.files() == before);
    }
    if cfg!(target_os = "linux") {
        s.fails("encaps a.pub -o ct --secret /dev/full", &["/dev/full", "No space"]);
        let output = shell(&s, "kyber encaps a.pub -o ct > /dev/full");
        assert_message(&output, 1, &["standard output"]);
        assert!(s.files() == before);
    }
}

#[test]
fn data_on_standard_input_is_not_ignored_in_silence() {
    let (s, _) = Sandbox::with_exchange();
    s.write("report", "Confidential");
    let encaps = "kyber encaps a.pub -o ct --force";
    for script in [
        format!("{encaps} < report"),
        format!("cat report | {encaps}"),
        format!("(sleep 1; cat report) | {encaps}"),
    ] {
        assert_message(&shell(&s, &script), 0, &["standard input", "nothing was encrypted"]);
    }
    assert_message(&shell(&s, "kyber decaps a.key a.ct < report"), 0, &["nothing was decrypted"]);
    for script in [
        format!("{encaps} < /dev/null"),
        format!("{encaps} < a.pub"),
        format!("true | {{ cat; {encaps}; }}"),
        "kyber encaps - -o ct --force < a.pub".to_owned(),
    ] {
        assert_eq!(stderr(&shell(&s, &script)), "", "{script}");
    }
}

#[test]
fn odd_file_names_stay_text() {
    let s = Sandbox::new();
    s.fails("inspect \x1b[2J", &["\\u{1b}[2J"]);
}

#[test]
fn a_decrypted_file_has_mode_0600() {
    let s = with_file(100);
    let script = "umask 022 && kyber encrypt -r bob.pub file -o new && kyber decrypt -i bob.key new -o file --force";
    assert_message(&shell(&s, script), 0, &[]);
    assert_eq!([mode(&s, "new"), mode(&s, "file")], [0o644, 0o600]);
}

#[test]
fn a_stream_that_cannot_be_written_names_its_output() {
    let s = with_file(8 << 20);
    let before = s.files();
    for command in ["encrypt -r bob.pub file", "decrypt -i bob.key file.age"] {
        let output = shell(&s, &format!("trap '' XFSZ; ulimit -f 1000; kyber {command} -o new"));
        assert_message(&output, 1, &["error: new: ", "free some space"]);
        assert!(s.files() == before);
        assert_eq!(stderr(&shell(&s, &format!("kyber {command} | head -c 1"))), "");
    }
}
