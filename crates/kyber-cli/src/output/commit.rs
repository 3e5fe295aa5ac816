//! Makes a command's files appear together, in order, or leaves everything as it was.

use std::collections::BTreeSet;
use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};
use std::{io, thread};

use tempfile::TempPath;

use super::staged::{Staged, directory_of, temporary_names};
use crate::read::{Problem, Result};
use crate::{files, interrupt};

/// Another run holds the lock for a few renames. A longer wait means that some other program has it,
/// and that may be the script that is waiting for this command.
const LOCK_PATIENCE: Duration = Duration::from_secs(10);

/// Each file comes with the name by which messages call it.
pub fn commit(mut files: Vec<(String, Staged)>, force: bool) -> Result<()> {
    for (name, staged) in &mut files {
        staged.sync().map_err(blame(name))?;
    }
    // Every run locks directories in the same order, so two cannot wait for each other.
    let directories: BTreeSet<PathBuf> =
        files.iter().map(|(_, staged)| directory_of(&staged.path).to_owned()).collect();
    let is_pair = files.len() > 1;
    let locks: Vec<File> =
        directories.iter().filter(|_| is_pair).filter_map(|path| lock(path)).collect();

    let _uninterrupted = interrupt::begin_commit()?;
    let mut moves = Vec::new();
    for (name, mut staged) in files {
        // This is asked before any file appears: on a file system that ignores case, one output could
        // otherwise replace the other.
        let replaces = force && staged.path.symlink_metadata().is_ok();
        moves.push((staged.name().map_err(blame(&name))?, staged.path, replaces, name));
    }
    let (count, mut placed) = (moves.len(), Vec::new());
    for (temporary, path, replaces, name) in moves {
        match Placed::new(temporary, path, replaces, placed.len() + 1 < count) {
            Ok(file) => placed.push(file),
            Err(error) => {
                placed.into_iter().rev().for_each(Placed::undo);
                return Err(blame(&name)(error));
            }
        }
    }
    drop((placed, locks));
    for directory in directories {
        // The names should survive a power cut too, but not every system can sync a directory.
        let _ = File::open(directory).and_then(|directory| directory.sync_all());
    }
    Ok(())
}

fn blame(name: &str) -> impl Fn(io::Error) -> Problem {
    move |error| Problem::from(error).in_file(name)
}

/// Keeps two runs from placing their files in turns, which would leave one half of each pair. Not
/// every system can lock a directory.
fn lock(path: &Path) -> Option<File> {
    let (directory, start) = (File::open(path).ok()?, Instant::now());
    while let Err(TryLockError::WouldBlock) = directory.try_lock() {
        if start.elapsed() > LOCK_PATIENCE {
            let warning = "another program keeps the directory locked; writing there all the same";
            crate::tell("warning", format_args!("{}: {warning}", files::name(path, "-")));
            return None;
        }
        thread::sleep(Duration::from_millis(1));
    }
    Some(directory)
}

struct Placed {
    path: PathBuf,
    /// Dropping it deletes the replaced file for good.
    previous: Option<TempPath>,
}

impl Placed {
    /// Moves the file into place. If `may_be_undone`, a file that it replaces is kept aside.
    fn new(file: TempPath, path: PathBuf, replaces: bool, may_be_undone: bool) -> io::Result<Self> {
        let previous = (replaces && may_be_undone).then(|| keep_aside(&path)).transpose()?;
        if replaces { file.persist(&path) } else { file.persist_noclobber(&path) }?;
        Ok(Self { path, previous })
    }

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
