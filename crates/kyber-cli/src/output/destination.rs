//! What an output's path names, and whether it may be written.

use std::path::{Path, PathBuf};
use std::{fs, io};

use crate::files::{self, Identity};
use crate::input::Inputs;
use crate::read::{Problem, Result};

pub enum Destination {
    Stdout,
    /// A FIFO, a terminal, `/dev/null` or `/dev/fd/N`.
    InPlace(PathBuf),
    /// A regular file, by its path without symbolic links.
    File {
        path: PathBuf,
        replaces: bool,
    },
}

impl Destination {
    pub fn of(path: &Path) -> Result<Self> {
        if files::is_stdout(path) {
            return Ok(Self::Stdout);
        }
        match fs::metadata(path) {
            Ok(metadata) if metadata.is_dir() => Err(files::is_a_directory()),
            Ok(metadata) if files::is_disk(&metadata) => {
                Err(Problem::new("this is a disk, not a file").remedy("name a file"))
            }
            Ok(metadata) if !metadata.is_file() || files::is_descriptor(path) => {
                Ok(Self::InPlace(path.to_owned()))
            }
            Ok(_) => Ok(Self::File { path: fs::canonicalize(path)?, replaces: true }),
            Err(_) if files::is_descriptor(path) => {
                Err(Problem::new("the descriptor is not open").remedy("check the redirection"))
            }
            Err(error) if error.kind() == io::ErrorKind::NotFound => Self::of_new_file(path),
            Err(error) => Err(error.into()),
        }
    }

    fn of_new_file(path: &Path) -> Result<Self> {
        let name = path.file_name().filter(|_| !files::ends_with_separator(path));
        let name = name.ok_or_else(files::is_a_directory)?;
        let directory = path.parent().filter(|parent| !parent.as_os_str().is_empty());
        let directory = fs::canonicalize(directory.unwrap_or(Path::new("."))).map_err(|_| {
            Problem::new("its directory does not exist").remedy("create it, or check the path")
        })?;
        // A symbolic link that leads nowhere is a file to replace, not one to follow.
        Ok(Self::File { path: directory.join(name), replaces: path.is_symlink() })
    }

    pub fn replaces_file(&self) -> bool {
        matches!(self, Self::File { replaces: true, .. })
    }

    /// Refuses a destination that is also an input, or one of `others`. `--force` has no say here.
    pub fn check_apart(&self, inputs: &Inputs, others: &[Self]) -> Result<()> {
        let Some(identity) = self.identity() else { return Ok(()) };
        let cause = if let Some(input) = inputs.find(&identity) {
            format!("this output is the same file as the input {input}")
        } else if others.iter().any(|other| other.identity().as_ref() == Some(&identity)) {
            "two outputs are the same file".to_owned()
        } else {
            return Ok(());
        };
        Err(Problem::usage(cause).remedy("write it to another file; --force does not allow this"))
    }

    fn identity(&self) -> Option<Identity> {
        match self {
            Self::Stdout => Identity::of_open(&files::stdout().ok()?),
            Self::InPlace(path) => Identity::of(path),
            Self::File { path, .. } => {
                Identity::of(path).or_else(|| Some(Identity::Path(path.clone())))
            }
        }
    }
}
