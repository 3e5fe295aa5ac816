//! A directory in which to run `kyber`.

use std::collections::BTreeMap;
use std::fs;
use std::io::Write;
use std::path::PathBuf;
use std::process::{Command, Output, Stdio};

use serde_json::Value;
use tempfile::TempDir;

pub const KYBER: &str = env!("CARGO_BIN_EXE_kyber");

pub struct Sandbox(TempDir);

impl Sandbox {
    pub fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// With `a.key`, `a.pub`, and `a.ct` for them. Also returns the line that `decaps` must print.
    pub fn with_exchange() -> (Self, String) {
        let sandbox = Self::new();
        sandbox.ok("keygen a");
        let secret = sandbox.text("encaps a.pub -o a.ct");
        (sandbox, secret)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        fs::write(self.path(name), contents).unwrap();
    }

    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn read_text(&self, name: &str) -> String {
        String::from_utf8(self.read(name)).unwrap()
    }

    /// Writes the files `parts`, one after another, to `name`.
    pub fn join(&self, name: &str, parts: &str) {
        self.write(name, parts.split(' ').flat_map(|part| self.read(part)).collect::<Vec<_>>());
    }

    /// The regular files and their contents.
    pub fn files(&self) -> BTreeMap<String, Vec<u8>> {
        let entries = fs::read_dir(self.0.path()).unwrap().map(Result::unwrap);
        let files = entries.filter(|entry| entry.file_type().unwrap().is_file());
        let names = files.map(|entry| entry.file_name().into_string().unwrap());
        names.map(|name| (name.clone(), self.read(&name))).collect()
    }

    pub fn program(&self, program: &str, arguments: &str) -> Command {
        let mut command = Command::new(program);
        command.args(arguments.split_whitespace()).current_dir(self.0.path());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    }

    pub fn command(&self, arguments: &str) -> Command {
        self.program(KYBER, arguments)
    }

    pub fn run_with(&self, arguments: &str, stdin: &[u8]) -> Output {
        let mut child = self.command(arguments).spawn().unwrap();
        let mut pipe = child.stdin.take().unwrap();
        std::thread::scope(|scope| {
            // A command that fails need not read all its input.
            scope.spawn(move || pipe.write_all(stdin).ok());
            child.wait_with_output().unwrap()
        })
    }

    pub fn run(&self, arguments: &str) -> Output {
        self.command(arguments).stdin(Stdio::null()).output().unwrap()
    }

    /// The standard output of a command that must succeed.
    #[track_caller]
    pub fn ok_with(&self, arguments: &str, stdin: &[u8]) -> Vec<u8> {
        let output = self.run_with(arguments, stdin);
        assert!(output.status.success(), "kyber {arguments}: {}", stderr(&output));
        output.stdout
    }

    #[track_caller]
    pub fn ok(&self, arguments: &str) -> Vec<u8> {
        self.ok_with(arguments, b"")
    }

    #[track_caller]
    pub fn text(&self, arguments: &str) -> String {
        String::from_utf8(self.ok(arguments)).unwrap()
    }

    #[track_caller]
    pub fn json(&self, arguments: &str) -> Vec<Value> {
        let text = self.text(&format!("{arguments} --json"));
        text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }

    /// Requires exit status 1, a message with all `phrases`, no output, and no change to any file.
    #[track_caller]
    pub fn fails(&self, arguments: &str, phrases: &[&str]) {
        self.exits(1, arguments, phrases);
    }

    /// As `fails`, with the exit status for wrong usage.
    #[track_caller]
    pub fn misused(&self, arguments: &str, phrases: &[&str]) {
        self.exits(2, arguments, phrases);
    }

    #[track_caller]
    fn exits(&self, status: i32, arguments: &str, phrases: &[&str]) {
        let before = self.files();
        let output = self.run(arguments);
        assert_message(&output, status, phrases);
        assert!(output.stdout.is_empty(), "kyber {arguments} printed something");
        assert!(self.files() == before, "kyber {arguments} changed a file");
    }
}

#[track_caller]
pub fn assert_message(output: &Output, status: i32, phrases: &[&str]) {
    let message = stderr(output);
    assert_eq!(output.status.code(), Some(status), "{message}");
    for phrase in phrases {
        assert!(message.contains(phrase), "no {phrase:?} in: {message}");
    }
    let mut words = message.split(|c: char| !c.is_ascii_alphanumeric());
    assert!(words.all(|word| word.len() < 24), "this may show a secret: {message}");
}

pub fn stderr(output: &Output) -> String {
    String::from_utf8_lossy(&output.stderr).into_owned()
}
