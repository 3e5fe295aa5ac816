//! A regular file is written without a name, so that it vanishes however the program ends. It gets one
//! only when it is complete.

use std::fs::File;
use std::io::{self, Seek, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use tempfile::{Builder, TempPath};

use crate::files;

/// After this many bytes, the disk is set to work. Left until the end, syncing a long file would
/// keep every core waiting.
const SYNC_INTERVAL: usize = 8 << 20;

pub struct Staged {
    /// Where the file is to appear.
    pub path: PathBuf,
    file: File,
    is_secret: bool,
    unsynced: usize,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

impl Staged {
    pub fn create(path: &Path, is_secret: bool) -> io::Result<Self> {
        let file = tempfile::tempfile_in(directory_of(path))?;
        if is_secret {
            files::restrict_to_owner(&file);
        }
        Ok(Self { path: path.to_owned(), file, is_secret, unsynced: 0, syncing: None })
    }

    pub fn write(&mut self, bytes: &[u8]) -> io::Result<()> {
        self.file.write_all(bytes)?;
        self.unsynced += bytes.len();
        if self.unsynced >= SYNC_INTERVAL
            && self.syncing.as_ref().is_none_or(JoinHandle::is_finished)
        {
            self.await_sync()?;
            let file = self.file.try_clone()?;
            self.syncing = Some(thread::Builder::new().spawn(move || file.sync_data())?);
            self.unsynced = 0;
        }
        Ok(())
    }

    /// Some file systems report a full disk only now.
    pub fn sync(&mut self) -> io::Result<()> {
        self.await_sync()?;
        self.file.sync_all()
    }

    /// The system reports a failed write to one sync only, so none may be ignored.
    fn await_sync(&mut self) -> io::Result<()> {
        self.syncing.take().map_or(Ok(()), |thread| thread.join().expect("syncing does not panic"))
    }

    /// Gives the file a temporary name beside its place. Where a file without a name cannot be linked,
    /// a copy gets the name.
    pub fn name(&mut self) -> io::Result<TempPath> {
        let (names, directory) = (temporary_names(), directory_of(&self.path));
        if let Ok(link) = names.make_in(directory, |name| files::link(&self.file, name)) {
            return Ok(link.into_temp_path());
        }
        let mut copy = names.make_in(directory, |name| files::create_new(name, self.is_secret))?;
        self.file.rewind()?;
        io::copy(&mut self.file, copy.as_file_mut())?;
        copy.as_file().sync_all()?;
        Ok(copy.into_temp_path())
    }
}

pub fn temporary_names() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".kyber-").suffix(".tmp");
    builder
}

pub fn directory_of(path: &Path) -> &Path {
    path.parent().expect("a destination's path is absolute, and ends with a name")
}
