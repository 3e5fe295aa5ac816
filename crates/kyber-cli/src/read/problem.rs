//! What went wrong, where, and what to do about it. No part of it ever quotes a file's contents,
//! apart from a PEM label or an object identifier.

use std::{fmt, io};

pub type Result<T> = std::result::Result<T, Problem>;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Severity {
    #[default]
    Failure,
    /// The arguments ask for something that cannot be.
    Usage,
    /// The reader of an output went away, which needs no message.
    ClosedPipe,
}

#[derive(Debug, Default)]
pub struct Problem {
    pub severity: Severity,
    file: Option<String>,
    record: Option<u64>,
    line: Option<u64>,
    cause: String,
    remedy: Option<String>,
}

impl Problem {
    pub fn new(cause: impl Into<String>) -> Self {
        Self { cause: cause.into(), ..Self::default() }
    }

    pub fn usage(cause: impl Into<String>) -> Self {
        Self { severity: Severity::Usage, ..Self::new(cause) }
    }

    /// For a file that contradicts itself, such as DER that is shorter than its header says.
    pub fn damaged(cause: impl Into<String>) -> Self {
        Self::new(cause).remedy("the file is cut short or damaged; get a fresh copy")
    }

    /// For a file that may be intact. The cause says what was found and what was expected.
    pub fn unexpected(cause: impl Into<String>) -> Self {
        Self::new(cause).remedy("check that this is the right file, and which program wrote it")
    }

    pub fn empty_file() -> Self {
        Self::new("the file is empty").remedy("check the step that was to write it")
    }

    pub fn remedy(self, remedy: impl Into<String>) -> Self {
        Self { remedy: Some(remedy.into()), ..self }
    }

    /// Names the file, unless one is named already. The next two do likewise.
    pub fn in_file(self, name: &str) -> Self {
        Self { file: self.file.or_else(|| Some(name.to_owned())), ..self }
    }

    pub fn in_record(self, number: u64) -> Self {
        Self { record: self.record.or(Some(number)), ..self }
    }

    pub fn on_line(self, line: impl Into<Option<u64>>) -> Self {
        Self { line: self.line.or(line.into()), ..self }
    }
}

impl From<io::Error> for Problem {
    fn from(error: io::Error) -> Self {
        let error = match error.downcast() {
            Ok(problem) => return problem,
            Err(error) => error,
        };
        let problem = Self::new(error.to_string());
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self { severity: Severity::ClosedPipe, ..problem },
            io::ErrorKind::NotFound => problem.remedy("check the path"),
            io::ErrorKind::PermissionDenied => problem.remedy("check the owner and permissions"),
            io::ErrorKind::StorageFull
            | io::ErrorKind::QuotaExceeded
            | io::ErrorKind::FileTooLarge => problem.remedy("free some space, or write elsewhere"),
            _ => problem,
        }
    }
}

/// A problem crosses a reader in this form, and comes back whole.
impl From<Problem> for io::Error {
    fn from(problem: Problem) -> Self {
        Self::other(problem)
    }
}

impl std::error::Error for Problem {}

impl From<kyber_simd::Error> for Problem {
    fn from(error: kyber_simd::Error) -> Self {
        Self::new(error.to_string())
    }
}

impl fmt::Display for Problem {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(file) = &self.file {
            write!(f, "{file}: ")?;
        }
        match (self.record, self.line) {
            (Some(record), Some(line)) => write!(f, "record {record} (line {line}): ")?,
            (Some(record), None) => write!(f, "record {record}: ")?,
            (None, Some(line)) => write!(f, "line {line}: ")?,
            (None, None) => {}
        }
        f.write_str(&self.cause)?;
        self.remedy.iter().try_for_each(|remedy| write!(f, "\n  hint: {remedy}"))
    }
}
