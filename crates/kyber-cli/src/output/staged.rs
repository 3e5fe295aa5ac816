//! A regular file is written under a temporary name in its directory, and renamed when complete.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::thread::{self, JoinHandle};

use tempfile::{Builder, TempPath};

use super::interrupt;
use crate::files;
use crate::read::{Problem, Result};

/// After this many bytes, the disk is set to work. Left until the end, syncing a long file would
/// keep every core waiting.
const SYNC_INTERVAL: usize = 8 << 20;

pub struct Staged {
    file: File,
    temporary: TempPath,
    path: PathBuf,
    replaces: bool,
    unsynced: usize,
    syncing: Option<JoinHandle<io::Result<()>>>,
}

impl Staged {
    pub fn create(path: &Path, replaces: bool, is_secret: bool) -> Result<Self> {
        let mut to_remove = interrupt::files_to_remove();
        let create = |temporary: &Path| files::create_new(temporary, is_secret);
        let (file, temporary) = temporary_names().make_in(directory_of(path), create)?.into_parts();
        to_remove.push(temporary.to_path_buf());
        Ok(Self { file, temporary, path: path.to_owned(), replaces, unsynced: 0, syncing: None })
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

    /// The system reports a failed write to one sync only, so none may be ignored.
    fn await_sync(&mut self) -> io::Result<()> {
        self.syncing.take().map_or(Ok(()), |thread| thread.join().expect("syncing does not panic"))
    }

    /// Moves the file into place. If `may_be_undone`, a file that it replaces is kept aside.
    fn place(self, may_be_undone: bool) -> io::Result<Placed> {
        let Self { file, temporary, path, replaces, .. } = self;
        drop(file);
        if !replaces {
            // Even under --force: a file that has appeared since the checks may be the other
            // output, on a file system that ignores case.
            temporary.persist_noclobber(&path)?;
            return Ok(Placed { path, previous: None });
        }
        let previous = may_be_undone.then(|| keep_aside(&path)).transpose()?;
        temporary.persist(&path)?;
        Ok(Placed { path, previous })
    }
}

struct Placed {
    path: PathBuf,
    /// Dropping it deletes the replaced file for good.
    previous: Option<TempPath>,
}

impl Placed {
    fn undo(self) {
        let Some(previous) = self.previous else {
            let _ = fs::remove_file(&self.path);
            return;
        };
        if let Err(mut error) = previous.persist(&self.path) {
            error.path.disable_cleanup(true);
            let (path, kept) = (files::name(&self.path, "-"), files::name(&error.path, "-"));
            crate::tell("note", format_args!("the former {path} is now {kept}"));
        }
    }
}

/// Makes all the files appear, in order, or leaves everything as it was.
pub fn commit(mut files: Vec<(String, Staged)>) -> Result<()> {
    // Some file systems report a full disk only now.
    for (name, staged) in &mut files {
        let synced = staged.await_sync().and_then(|()| staged.file.sync_all());
        synced.map_err(|error| Problem::from(error).in_file(name))?;
    }
    let _uninterrupted = interrupt::begin_commit();
    let (count, mut placed) = (files.len(), Vec::new());
    for (name, staged) in files {
        match staged.place(placed.len() + 1 < count) {
            Ok(file) => placed.push(file),
            Err(error) => {
                placed.into_iter().rev().for_each(Placed::undo);
                return Err(Problem::from(error).in_file(&name));
            }
        }
    }
    for file in placed {
        // The names should survive a power cut too, but not every system can sync a directory.
        let _ = File::open(directory_of(&file.path)).and_then(|directory| directory.sync_all());
    }
    Ok(())
}

/// Gives the file at `path` a second name, or a copy where there are no hard links.
fn keep_aside(path: &Path) -> io::Result<TempPath> {
    let (builder, directory) = (temporary_names(), directory_of(path));
    if let Ok(link) = builder.make_in(directory, |aside| fs::hard_link(path, aside)) {
        return Ok(link.into_temp_path());
    }
    let copy = builder.tempfile_in(directory)?.into_temp_path();
    fs::copy(path, &copy)?;
    Ok(copy)
}

fn temporary_names() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix(".kyber-").suffix(".tmp");
    builder
}

fn directory_of(path: &Path) -> &Path {
    path.parent().expect("a destination's path is absolute, and ends with a name")
}
