//! What happens on a terminal: prompts, the progress bar, and no binary.

use std::fs::File;
use std::io::{Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};
use std::time::{Duration, Instant};

use rustix::fs::{Mode, OFlags};
use rustix::process::{Pid, Signal, kill_process};
use rustix::pty::{self, OpenptFlags};
use rustix::termios::{self, LocalModes};

use crate::age_files::with_file;
use crate::encryption::{lock, lock_with};
use crate::sandbox::{Sandbox, assert_message};

/// Parts `command` from the terminal on which the tests run. With `attach`, its standard error
/// becomes its terminal.
fn in_own_session(command: &mut Command, attach: bool) -> &mut Command {
    let detach = move || {
        rustix::process::setsid()?;
        if attach {
            rustix::process::ioctl_tiocsctty(rustix::stdio::stderr())?;
        }
        Ok(())
    };
    // SAFETY: between fork and exec, the closure makes two system calls and allocates nothing.
    unsafe { command.pre_exec(detach) }
}

struct Terminal {
    master: File,
    child: Child,
    shown: String,
}

impl Terminal {
    /// Standard input stays a pipe.
    fn run(s: &Sandbox, arguments: &str) -> Self {
        let master = pty::openpt(OpenptFlags::RDWR | OpenptFlags::NOCTTY).unwrap();
        rustix::io::fcntl_setfd(&master, rustix::io::FdFlags::CLOEXEC).unwrap();
        pty::grantpt(&master).and(pty::unlockpt(&master)).unwrap();
        let flags = OFlags::RDWR | OFlags::NOCTTY | OFlags::CLOEXEC;
        let path = pty::ptsname(&master, Vec::new()).unwrap();
        let slave = File::from(rustix::fs::open(path, flags, Mode::empty()).unwrap());
        let mut command = s.command(arguments);
        command.env("TERM", "xterm").stdout(slave.try_clone().unwrap()).stderr(slave);
        let child = in_own_session(&mut command, true).spawn().unwrap();
        Self { master: master.into(), child, shown: String::new() }
    }

    /// Returns false once the program has closed the terminal.
    fn read(&mut self) -> bool {
        let mut buffer = [0; 4096];
        let len = self.master.read(&mut buffer).unwrap_or(0);
        self.shown += &String::from_utf8_lossy(&buffer[..len]);
        len > 0
    }

    fn await_text(&mut self, text: &str) {
        while !self.shown.contains(text) {
            assert!(self.read(), "no {text:?} in {:?}", self.shown);
        }
    }

    fn answer(&mut self, prompt: &str, keys: impl AsRef<[u8]>) {
        self.await_text(prompt);
        let start = Instant::now();
        while termios::tcgetattr(&self.master).unwrap().local_modes.contains(LocalModes::ECHO) {
            assert!(start.elapsed() < Duration::from_secs(60), "the passphrase would be echoed");
            std::thread::sleep(Duration::from_millis(1));
        }
        self.master.write_all(keys.as_ref()).unwrap();
    }

    fn finish(mut self) -> (Option<i32>, String) {
        drop(self.child.stdin.take());
        while self.read() {}
        (self.child.wait().unwrap().code(), self.shown)
    }
}

#[test]
fn binary_is_not_written_to_a_terminal() {
    let (s, secret) = Sandbox::with_exchange();
    let before = s.files();
    for command in [
        "pubkey a.key --format der",
        "encaps a.pub -o - --secret ss",
        "decaps a.key a.ct --secret -",
    ] {
        let (status, shown) = Terminal::run(&s, command).finish();
        assert_eq!(status, Some(2));
        assert!(shown.contains("not written to a terminal") && shown.is_ascii(), "{shown}");
        assert!(s.files() == before);
    }
    assert_eq!(Terminal::run(&s, "decaps a.key a.ct").finish().1.trim(), secret.trim());
}

#[test]
fn a_passphrase_is_asked_for() {
    let (s, secret) = Sandbox::with_exchange();
    lock(&s);
    let mut terminal = Terminal::run(&s, "decaps locked a.ct");
    terminal.answer("Passphrase for locked: ", "pw\n");
    let (status, shown) = terminal.finish();
    assert!(status == Some(0) && shown.contains(secret.trim()) && !shown.contains("pw"), "{shown}");

    let output = in_own_session(&mut s.command("decaps locked a.ct"), false).output().unwrap();
    assert_message(&output, 1, &["no terminal", "--passphrase-file"]);
}

#[test]
fn a_new_passphrase_is_asked_for_twice() {
    let s = Sandbox::new();
    for (again, succeeds) in [("onf\n", false), ("\x03", false), ("one\n", true)] {
        assert!(s.files().is_empty());
        let mut terminal = Terminal::run(&s, "keygen k --encrypt");
        terminal.answer("New passphrase: ", "one\n");
        terminal.answer("Again: ", again);
        assert_eq!(terminal.finish().0 == Some(0), succeeds);
    }
    assert_eq!(s.ok_with("pubkey k.key --passphrase-file -", b"one"), s.read("k.pub"));
}

#[test]
fn letters_that_are_not_utf_8_make_no_new_passphrase_but_open_an_old_key() {
    let (s, secret) = Sandbox::with_exchange();
    let latin_1 = b"gr\xfc\xdfe1\n";
    let mut terminal = Terminal::run(&s, "keygen k --encrypt");
    terminal.answer("New passphrase: ", latin_1);
    let (status, shown) = terminal.finish();
    assert!(status == Some(1) && shown.contains("UTF-8") && !s.path("k.key").exists(), "{shown}");

    // The second letter starts a UTF-8 sequence, and takes the "e" with it.
    lock_with(&s, "gr\u{fffd}\u{fffd}1".as_bytes());
    let mut terminal = Terminal::run(&s, "decaps locked a.ct");
    terminal.answer("Passphrase for locked: ", latin_1);
    let (status, shown) = terminal.finish();
    assert!(
        status == Some(0) && shown.contains(secret.trim()) && shown.contains("change it"),
        "{shown}"
    );
}

#[test]
fn a_signal_at_the_prompt_gives_the_echo_back() {
    let (s, _) = Sandbox::with_exchange();
    lock(&s);
    for (command, signal) in
        [("decaps locked a.ct", Signal::TERM), ("keygen k --encrypt", Signal::ALARM)]
    {
        let mut terminal = Terminal::run(&s, command);
        terminal.answer("assphrase", "half");
        kill_process(Pid::from_child(&terminal.child), signal).unwrap();
        assert_eq!(terminal.child.wait().unwrap().code(), None);
        let modes = termios::tcgetattr(&terminal.master).unwrap().local_modes;
        assert!(modes.contains(LocalModes::ECHO | LocalModes::ICANON | LocalModes::ISIG));
    }
}

#[test]
fn a_progress_bar_shows_only_for_long_work() {
    let (s, _) = Sandbox::with_exchange();
    assert_eq!(Terminal::run(&s, "keygen b").finish(), (Some(0), String::new()));

    let ciphertexts = s.read("a.ct").repeat(3000);
    let mut terminal = Terminal::run(&s, "decaps a.key - --secret ss");
    terminal.child.stdin.as_mut().unwrap().write_all(&ciphertexts).unwrap();
    std::thread::sleep(Duration::from_secs(1));
    terminal.child.stdin.as_mut().unwrap().write_all(&ciphertexts).unwrap();
    let (status, shown) = terminal.finish();
    assert!(status == Some(0) && shown.contains(" records"), "{shown}");
}

#[test]
fn a_terminal_is_shown_only_plain_text() {
    let s = with_file(100);
    let (status, shown) = Terminal::run(&s, "encrypt -r bob.pub file").finish();
    assert!(status == Some(2) && shown.contains("--armor"), "{shown}");
    let (status, shown) = Terminal::run(&s, "encrypt -r bob.pub file --armor").finish();
    assert_eq!(
        (status, s.ok_with("decrypt -i bob.key", shown.as_bytes())),
        (Some(0), s.read("file"))
    );

    let long = "a".repeat((1 << 20) + 1);
    for (text, is_shown) in [
        ("Grüße,\r\n\tBob\n", true),
        ("\x1b[2J", false),
        ("\u{9b}2J", false),
        ("a\rb", false),
        (&long, false),
    ] {
        s.write("note", s.ok_with("encrypt -r bob.pub", text.as_bytes()));
        let (status, shown) = Terminal::run(&s, "decrypt -i bob.key note").finish();
        assert_eq!(status, Some(if is_shown { 0 } else { 2 }));
        assert!(shown.starts_with(if is_shown { "Grüße," } else { "kyber: error" }), "{shown}");
    }
}

#[test]
fn a_long_stream_shows_its_bytes() {
    let s = with_file(1 << 20);
    for (command, input) in
        [("encrypt -r bob.pub -o new", "file"), ("decrypt -i bob.key -o back", "file.age")]
    {
        let mut terminal = Terminal::run(&s, command);
        for half in s.read(input).chunks(600_000) {
            terminal.child.stdin.as_mut().unwrap().write_all(half).unwrap();
            std::thread::sleep(Duration::from_millis(700));
        }
        let (status, shown) = terminal.finish();
        assert!(status == Some(0) && (shown.contains(" kB") || shown.contains(" MB")), "{shown}");
    }
}
