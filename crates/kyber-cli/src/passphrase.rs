//! Passphrases come from a file or from the terminal, and never from an argument.

use std::io;
use std::path::Path;

use memchr::memmem;

use crate::first_line::FirstLine;
use crate::read::{Problem, Result};
use crate::{input, interrupt};

/// How the first line of a document or a configuration file starts. Whatever follows such a line is
/// the part that its owner takes for the secret.
const OPENINGS: [&str; 16] = [
    "%YAML",
    "---- BEGIN",
    "{\"",
    "{ ",
    "[{",
    "[\"",
    "<?",
    "<!",
    "<html",
    "#!/",
    "# ",
    "// ",
    "%PDF-",
    "Bag Attributes",
    "PuTTY-User-Key-File",
    "untrusted comment:",
];

/// The passphrase of the key file `name`.
pub fn existing(file: Option<&Path>, name: &str) -> Result<FirstLine> {
    let line = match file {
        Some(file) => first_line(file)?,
        None => ask(&format!("Passphrase for {name}: "))?,
    };
    // A key that was locked with a weak passphrase must open all the same.
    if let Some((cause, _)) = weakness(&line).filter(|_| !line.bytes.is_empty()) {
        let advice =
            "if it opens the key, change it: `kyber convert KEY --encrypt -o NEW` asks anew";
        crate::tell("warning", format_args!("{name}: {cause}\n  hint: {advice}"));
    }
    Ok(line)
}

/// A passphrase to encrypt with. The prompt asks twice, as a typing error would lose the key.
pub fn new(file: Option<&Path>) -> Result<Vec<u8>> {
    if let Some(file) = file {
        return check_new(first_line(file)?).map_err(|problem| problem.in_file(&input::name(file)));
    }
    let passphrase = check_new(ask("New passphrase: ")?)?;
    if ask("Again: ")?.bytes != passphrase {
        return Err(Problem::new("the two passphrases differ").remedy("try again"));
    }
    Ok(passphrase)
}

pub fn check_new(line: FirstLine) -> Result<Vec<u8>> {
    if line.has_sequel && weakness(&line).is_none() {
        crate::tell(
            "note",
            "the passphrase is the first line of its file, and the rest is not used",
        );
    }
    weakness(&line)
        .map_or(Ok(line.bytes), |(cause, remedy)| Err(Problem::new(cause).remedy(remedy)))
}

/// The cause and the remedy, if the passphrase is weaker than its owner would think.
fn weakness(line: &FirstLine) -> Option<(&'static str, &'static str)> {
    let (bytes, trimmed) = (&line.bytes[..], line.bytes.trim_ascii());
    let one_line = "only the first line of a --passphrase-file counts; put a secret there";
    let is_markup = trimmed.iter().all(|byte| b"{}[]()<>-+=#/*\"' ".contains(byte));
    let is_opening = OPENINGS.iter().any(|opening| trimmed.starts_with(opening.as_bytes()))
        || matches!(trimmed, [b'[', .., b']'] | [b'<', .., b'>'] | [.., b' ', b'{' | b'[']);
    Some(if bytes.is_empty() || (trimmed.is_empty() && line.has_sequel) {
        let remedy = "type one, or put it on the first line of the --passphrase-file";
        ("the passphrase is empty, which would protect nothing", remedy)
    } else if bytes.contains(&0) {
        // Other programs would cut it short there.
        let remedy = "save the --passphrase-file as text, in UTF-8";
        ("the passphrase has a NUL byte, so nobody could type it", remedy)
    } else if line.cuts_binary_short {
        let remedy = "make one that is text, as with `openssl rand -hex 32`";
        ("the passphrase file is binary, and only its bytes before a line end count", remedy)
    } else if memmem::find(bytes, "\u{fffd}".as_bytes()).is_some() {
        let cause = "the passphrase has letters that were not valid UTF-8, and so all became the \
                     same character, U+FFFD";
        (cause, "set the terminal to UTF-8, or use ASCII or a --passphrase-file in UTF-8")
    } else if trimmed.starts_with(b"-----BEGIN ") {
        ("the passphrase is the first line of a PEM file, which anyone can guess", one_line)
    } else if matches!(trimmed, b"{" | b"[") || ((is_markup || is_opening) && line.has_sequel) {
        (
            "the passphrase is the first line of JSON or other markup, which anyone can guess",
            one_line,
        )
    } else {
        return None;
    })
}

fn first_line(path: &Path) -> Result<FirstLine> {
    FirstLine::of(input::source(path)?).map_err(|problem| problem.in_file(&input::name(path)))
}

fn ask(prompt: &str) -> Result<FirstLine> {
    let typed = interrupt::at_prompt(|| rpassword::prompt_password(prompt))?;
    let typed = typed.map_err(|error| match error.kind() {
        io::ErrorKind::Interrupted | io::ErrorKind::UnexpectedEof => {
            Problem::new("no passphrase was given")
        }
        _ => Problem::new("a passphrase is needed, and there is no terminal to ask on")
            .remedy("give it with --passphrase-file FILE"),
    })?;
    Ok(FirstLine { bytes: typed.into_bytes(), has_sequel: false, cuts_binary_short: false })
}
