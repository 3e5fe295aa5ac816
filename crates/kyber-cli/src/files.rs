//! What paths name, and all that differs between operating systems about it.

use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io;
use std::path::{self, Path, PathBuf};

#[cfg(windows)]
use std::os::windows::io::AsHandle;
#[cfg(unix)]
use std::os::{
    fd::AsFd,
    unix::fs::{FileTypeExt, MetadataExt, OpenOptionsExt, PermissionsExt},
};

use crate::read::Problem;

/// The same for every path to one file.
#[derive(Clone, PartialEq, Eq)]
pub enum Identity {
    #[cfg(unix)]
    Inode {
        device: u64,
        inode: u64,
    },
    Path(PathBuf),
}

#[cfg(unix)]
impl Identity {
    pub fn of(path: &Path) -> Option<Self> {
        Self::of_inode(&fs::metadata(path).ok()?)
    }

    pub fn of_open(file: &File) -> Option<Self> {
        Self::of_inode(&file.metadata().ok()?)
    }

    /// A terminal, a socket or `/dev/null` can serve twice, so it has no identity.
    fn of_inode(metadata: &Metadata) -> Option<Self> {
        let identity = Self::Inode { device: metadata.dev(), inode: metadata.ino() };
        (!is_device(metadata) && !metadata.file_type().is_socket()).then_some(identity)
    }
}

/// Outputs are renamed into place, so a hard link that this misses comes to no harm.
#[cfg(not(unix))]
impl Identity {
    pub fn of(path: &Path) -> Option<Self> {
        fs::canonicalize(path).ok().map(Self::Path)
    }

    pub fn of_open(_: &File) -> Option<Self> {
        None
    }
}

pub fn is_stdin(path: &Path) -> bool {
    is_dash(path) || is_any_of(path, &["/dev/stdin", "/dev/fd/0", "/proc/self/fd/0"])
}

pub fn is_stdout(path: &Path) -> bool {
    is_dash(path) || is_any_of(path, &["/dev/stdout", "/dev/fd/1", "/proc/self/fd/1"])
}

/// Whether `path` stands for a file that the caller has opened already.
pub fn is_descriptor(path: &Path) -> bool {
    is_any_of(path, &["/dev/stderr", "/dev/stdin"])
        || path.parent().is_some_and(|parent| is_any_of(parent, &["/dev/fd", "/proc/self/fd"]))
}

pub fn ends_with_separator(path: &Path) -> bool {
    path.to_string_lossy().ends_with(path::is_separator)
}

pub fn is_a_directory() -> Problem {
    Problem::new("this is a directory").remedy("name a file in it")
}

pub fn is_dash(path: &Path) -> bool {
    path.as_os_str() == "-"
}

fn is_any_of(path: &Path, unix_paths: &[&str]) -> bool {
    cfg!(unix) && unix_paths.iter().any(|unix_path| path == Path::new(unix_path))
}

/// `path` for a message, with control characters escaped so that they stay text on a terminal.
pub fn name(path: &Path, dash: &str) -> String {
    if is_dash(path) {
        return dash.to_owned();
    }
    if may_be_secret(path.as_os_str()) && !path.exists() {
        return "an argument that may be a key (those are read only from files)".to_owned();
    }
    let escape = |c: char| if c.is_control() { c.escape_default().to_string() } else { c.into() };
    path.to_string_lossy().chars().map(escape).collect()
}

/// Whether `argument` is a private key in PEM, or has a run of hex or base64 as long as a seed's. Other
/// programs take those as arguments, and a message must not repeat them.
pub fn may_be_secret(argument: &OsStr) -> bool {
    const SEED_IN_BASE64: usize = 86;
    let argument = argument.to_string_lossy();
    let is_digit = |c: char| c.is_ascii_alphanumeric() || "+/:\r\n".contains(c);
    // One digit of base64 in 64 is a slash. A path has more.
    let is_seed =
        |run: &str| run.len() >= SEED_IN_BASE64 && run.matches('/').count() < run.len() / 8;
    argument.contains("PRIVATE KEY-----") || argument.split(|c| !is_digit(c)).any(is_seed)
}

/// Standard input without the standard library's buffer, which is never wiped.
pub fn stdin() -> io::Result<File> {
    duplicate(io::stdin())
}

/// Standard output, likewise.
pub fn stdout() -> io::Result<File> {
    duplicate(io::stdout())
}

#[cfg(unix)]
fn duplicate(stream: impl AsFd) -> io::Result<File> {
    stream.as_fd().try_clone_to_owned().map(File::from)
}

#[cfg(windows)]
fn duplicate(stream: impl AsHandle) -> io::Result<File> {
    stream.as_handle().try_clone_to_owned().map(File::from)
}

#[cfg(unix)]
pub fn is_device(metadata: &Metadata) -> bool {
    metadata.file_type().is_char_device() || is_disk(metadata)
}

#[cfg(unix)]
pub fn is_disk(metadata: &Metadata) -> bool {
    metadata.file_type().is_block_device()
}

#[cfg(not(unix))]
pub fn is_device(_: &Metadata) -> bool {
    false
}

#[cfg(not(unix))]
pub fn is_disk(_: &Metadata) -> bool {
    false
}

#[cfg(unix)]
pub fn create_new(path: &Path, is_secret: bool) -> io::Result<File> {
    let mode = if is_secret { 0o600 } else { 0o666 };
    let file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    if is_secret {
        // This undoes a umask that takes the owner's rights. FAT has no modes, and may refuse.
        let _ = file.set_permissions(fs::Permissions::from_mode(mode));
    }
    Ok(file)
}

/// On Windows a file inherits its folder's access list.
#[cfg(not(unix))]
pub fn create_new(path: &Path, _is_secret: bool) -> io::Result<File> {
    File::create_new(path)
}
