//! Opens the files that a command reads, and remembers them, so that no output replaces one.

use std::fs::{self, File, Metadata};
use std::io::{IsTerminal, Seek};
use std::path::Path;

use kyber_simd::Backend;

use crate::files::{self, Identity};
use crate::passphrase;
use crate::read::{Algorithm, Problem, Records, Request, Result, Source, Want};

pub struct Inputs {
    identities: Vec<(String, Identity)>,
    has_stdin: bool,
}

impl Inputs {
    /// Takes every input of the command, also those that it may not need to read.
    pub fn declare(paths: &[Option<&Path>]) -> Result<Self> {
        let paths = paths.iter().flatten();
        let stdin_count = paths.clone().filter(|path| files::is_stdin(path)).count();
        if stdin_count > 1 {
            return Err(Problem::usage("only one input can be standard input")
                .remedy("name a file for the other"));
        }
        let identify = |path: &&Path| {
            let identity = if files::is_stdin(path) {
                Identity::of_open(&files::stdin().ok()?)
            } else {
                Identity::of(path)
            };
            Some((name(path), identity?))
        };
        Ok(Self { identities: paths.filter_map(identify).collect(), has_stdin: stdin_count == 1 })
    }

    /// Says so if data was sent to standard input in vain. `undone` is what the user may have expected.
    pub fn note_unread_stdin(&self, undone: &str) {
        let Ok(stdin) = files::stdin() else { return };
        let is_input = Identity::of_open(&stdin).is_some_and(|file| self.find(&file).is_some());
        if !self.has_stdin && !is_input && files::may_have_data(&stdin) {
            let why = "ML-KEM only agrees on a secret, for use with a cipher; see `kyber encrypt`";
            crate::tell(
                "note",
                format!("standard input was not read, and nothing was {undone}: {why}"),
            );
        }
    }

    /// The name of the input that is the file `identity`.
    pub fn find(&self, identity: &Identity) -> Option<&str> {
        self.identities.iter().find(|(_, input)| input == identity).map(|(name, _)| name.as_str())
    }
}

/// Opens a file of records. If it is encrypted, the passphrase is read from `passphrase_file` or
/// asked for.
pub fn records(
    path: &Path,
    want: Want,
    algorithm: Option<Algorithm>,
    backend: Backend,
    passphrase_file: Option<&Path>,
) -> Result<Records> {
    let passphrase =
        &mut || passphrase::existing(passphrase_file, &name(path)).map(|line| Some(line.bytes));
    records_for(path, Request { want, algorithm, default_algorithm: None, backend, passphrase })
}

pub fn records_for(path: &Path, request: Request<'_>) -> Result<Records> {
    let records = Records::open(&name(path), source(path)?, request)?;
    if records.has_certificate() {
        let note = "the certificate is not verified; only its public key is read";
        crate::tell("note", format_args!("{}: {note}", records.name));
    }
    if let Some(line) = records.framing.doubtful_line() {
        let warning = "this may be a second private key, as a seed or a dump, and is not used";
        crate::tell("warning", format_args!("{}: line {line}: {warning}", records.name));
    }
    Ok(records)
}

pub fn source(path: &Path) -> Result<Source> {
    open(path).map_err(|problem| problem.in_file(&name(path)))
}

pub fn name(path: &Path) -> String {
    files::name(path, "standard input")
}

fn open(path: &Path) -> Result<Source> {
    let mut file = if files::is_stdin(path) {
        files::stdin()?
    } else if fs::metadata(path).is_ok_and(|metadata| metadata.is_dir()) {
        return Err(files::is_a_directory());
    } else {
        File::open(path)?
    };
    // A Windows console has no metadata.
    let metadata = file.metadata().ok();
    if metadata.as_ref().is_some_and(files::is_device) && !file.is_terminal() {
        return Err(Problem::new("this is a device").remedy("name a file, or use a pipe"));
    }
    // Standard input may be a file that has been read in part.
    let size = metadata
        .filter(Metadata::is_file)
        .and_then(|metadata| metadata.len().checked_sub(file.stream_position().ok()?));
    Ok(Source::new(file, size))
}
