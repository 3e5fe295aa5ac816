//! What paths name, and all that differs between operating systems about it.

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

use crate::quoting;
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
    if is_hidden(path) {
        return "an argument that may be a key (those are read only from files)".to_owned();
    }
    quoting::escaped(path.as_os_str())
}

/// Whether no message may repeat `argument`. What names a file is no key, however it looks.
pub fn is_hidden(argument: &Path) -> bool {
    quoting::may_be_secret(argument.as_os_str()) && !argument.exists()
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

/// Whether something has been sent to `stream`, or a pipe's writer may still be at work.
#[cfg(unix)]
pub fn may_have_data(stream: &File) -> bool {
    use rustix::event::{PollFd, PollFlags, Timespec, poll};

    let Ok(metadata) = stream.metadata() else { return false };
    let mut pipe = [PollFd::new(stream, PollFlags::IN)];
    let is_open_pipe = metadata.file_type().is_fifo()
        && poll(&mut pipe, Some(&Timespec::default())).is_ok_and(|ready| ready == 0);
    let has_bytes = rustix::io::ioctl_fionread(stream).is_ok_and(|bytes| bytes != 0);
    let is_full_file = metadata.is_file() && metadata.len() > 0;
    is_full_file || is_open_pipe || (has_bytes && !is_device(&metadata))
}

/// A console and NUL have no metadata, and a pipe has no length.
#[cfg(not(unix))]
pub fn may_have_data(stream: &File) -> bool {
    stream.metadata().is_ok_and(|metadata| metadata.len() > 0)
}

#[cfg(unix)]
pub fn create_new(path: &Path, is_secret: bool) -> io::Result<File> {
    let mode = if is_secret { 0o600 } else { 0o666 };
    let file = File::options().write(true).create_new(true).mode(mode).open(path)?;
    if is_secret {
        restrict_to_owner(&file);
    }
    Ok(file)
}

#[cfg(not(unix))]
pub fn create_new(path: &Path, _is_secret: bool) -> io::Result<File> {
    File::create_new(path)
}

/// Sets mode 0600, whatever the umask. FAT has no modes, and may refuse.
#[cfg(unix)]
pub fn restrict_to_owner(file: &File) {
    let _ = file.set_permissions(fs::Permissions::from_mode(0o600));
}

/// On Windows a file inherits its folder's access list.
#[cfg(not(unix))]
pub fn restrict_to_owner(_: &File) {}

/// Gives a name to a file that never had one.
#[cfg(target_os = "linux")]
pub fn link(file: &File, name: &Path) -> io::Result<()> {
    use rustix::fs::{AtFlags, CWD, linkat};
    use std::os::fd::AsRawFd;

    let descriptor = format!("/proc/self/fd/{}", file.as_raw_fd());
    Ok(linkat(CWD, descriptor, CWD, name, AtFlags::SYMLINK_FOLLOW)?)
}

#[cfg(not(target_os = "linux"))]
pub fn link(_: &File, _: &Path) -> io::Result<()> {
    Err(io::ErrorKind::Unsupported.into())
}
