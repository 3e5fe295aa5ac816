//! Passphrases come from a file or from the terminal, and never from an argument.

use std::io;
use std::path::Path;

use crate::input;
use crate::read::{FirstLine, Problem, Result};

/// The passphrase of the key file `name`.
pub fn existing(file: Option<&Path>, name: &str) -> Result<Vec<u8>> {
    match file {
        Some(file) => from_file(file),
        None => ask(&format!("Passphrase for {name}: ")),
    }
}

/// A passphrase to encrypt with. The prompt asks twice, as a typing error would lose the key.
pub fn new(file: Option<&Path>) -> Result<Vec<u8>> {
    if let Some(file) = file {
        let line = first_line(file)?;
        let passphrase = check_new(line.bytes)?;
        if line.cuts_binary_short {
            return Err(Problem::new(
                "the file is binary, and only its bytes before a line end would count",
            )
            .remedy("make one that is text, as with `openssl rand -hex 32`")
            .in_file(&input::name(file)));
        }
        return Ok(passphrase);
    }
    let passphrase = ask("New passphrase: ")?;
    if !passphrase.is_empty() && ask("Again: ")? != passphrase {
        return Err(Problem::new("the two passphrases differ").remedy("try again"));
    }
    check_new(passphrase)
}

pub fn check_new(passphrase: Vec<u8>) -> Result<Vec<u8>> {
    if passphrase.is_empty() {
        return Err(Problem::new("the passphrase is empty, which would protect nothing")
            .remedy("type one, or put it on the first line of the --passphrase-file"));
    }
    // Other programs would cut it short there.
    if passphrase.contains(&0) {
        return Err(Problem::new("the passphrase has a NUL byte, so nobody could type it")
            .remedy("save the --passphrase-file as text, in UTF-8"));
    }
    if passphrase.starts_with(b"-----BEGIN ") {
        return Err(Problem::new(
            "the passphrase is the first line of a PEM file, which anyone can guess",
        )
        .remedy("only the first line of a --passphrase-file counts; put a secret there"));
    }
    Ok(passphrase)
}

pub fn from_file(path: &Path) -> Result<Vec<u8>> {
    Ok(first_line(path)?.bytes)
}

fn first_line(path: &Path) -> Result<FirstLine> {
    FirstLine::of(input::source(path)?).map_err(|problem| problem.in_file(&input::name(path)))
}

fn ask(prompt: &str) -> Result<Vec<u8>> {
    rpassword::prompt_password(prompt).map(String::into_bytes).map_err(|error| match error.kind() {
        io::ErrorKind::Interrupted | io::ErrorKind::UnexpectedEof => {
            Problem::new("no passphrase was given")
        }
        _ => Problem::new("a passphrase is needed, and there is no terminal to ask on")
            .remedy("give it with --passphrase-file FILE"),
    })
}
