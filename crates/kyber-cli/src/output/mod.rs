//! A command's outputs. Regular files appear together and whole, or not at all.
//!
//! `destination` finds out what a path names, `staged` writes a file that has no name yet, and
//! `commit` puts the files in their places.

mod commit;
mod destination;
mod staged;

use std::fs::File;
use std::io::{IsTerminal, Write};
use std::path::Path;

use self::destination::Destination;
use self::staged::Staged;
use crate::input::Inputs;
use crate::read::{Problem, Result};
use crate::{files, interrupt};

/// An output as the command asks for it.
#[derive(Clone, Copy)]
pub struct Target<'a> {
    pub path: &'a Path,
    pub is_secret: bool,
    pub is_binary: bool,
}

impl Target<'_> {
    pub fn text_on_stdout() -> Self {
        Self { path: Path::new("-"), is_secret: false, is_binary: false }
    }

    pub fn name(&self) -> String {
        files::name(self.path, "standard output")
    }
}

enum Sink {
    Stream(File),
    Staged(Staged),
}

/// Dropping it without [`commit`](Self::commit) leaves no file behind.
pub struct Outputs {
    sinks: Vec<(String, Sink)>,
    force: bool,
}

impl Outputs {
    /// Secrets must come first in `targets`: that is the order in which outputs are written, and in
    /// which they appear.
    pub fn create(targets: &[Target<'_>], inputs: &Inputs, force: bool) -> Result<Self> {
        let mut destinations = Vec::new();
        for target in targets {
            let destination = Destination::of(target.path).and_then(|destination| {
                destination.check_apart(inputs, &destinations).map(|()| destination)
            });
            destinations.push(destination.map_err(|problem| problem.in_file(&target.name()))?);
        }
        let planned = || targets.iter().zip(&destinations);
        if let Some((target, _)) = planned().find(|(_, place)| place.replaces_file() && !force) {
            let problem = Problem::new("the file exists").in_file(&target.name());
            return Err(problem.remedy("choose another name, or replace it with --force"));
        }

        interrupt::install()?;
        let sinks = planned().map(|(target, destination)| match open(target, destination) {
            Ok(sink) => Ok((target.name(), sink)),
            Err(problem) => Err(problem.in_file(&target.name())),
        });
        Ok(Self { sinks: sinks.collect::<Result<_>>()?, force })
    }

    pub fn has_terminal(&self) -> bool {
        self.sinks.iter().any(|(_, sink)| matches!(sink, Sink::Stream(file) if file.is_terminal()))
    }

    /// Adds whole records to each output. Nothing is buffered, so a ciphertext is written only once
    /// its secret has been.
    pub fn write(&mut self, parts: &[Vec<u8>]) -> Result<()> {
        assert_eq!(parts.len(), self.sinks.len());
        let _whole_records = interrupt::delay();
        for ((name, sink), bytes) in self.sinks.iter_mut().zip(parts) {
            match sink {
                Sink::Stream(file) => file.write_all(bytes),
                Sink::Staged(staged) => staged.write(bytes),
            }
            .map_err(|error| Problem::from(error).in_file(name))?;
        }
        Ok(())
    }

    pub fn commit(self) -> Result<()> {
        let staged = self.sinks.into_iter().filter_map(|(name, sink)| match sink {
            Sink::Stream(_) => None,
            Sink::Staged(staged) => Some((name, staged)),
        });
        commit::commit(staged.collect(), self.force)
    }
}

/// Prints text that is no secret.
pub fn print(text: &[u8]) -> Result<()> {
    let written = files::stdout().and_then(|mut stdout| stdout.write_all(text));
    written.map_err(|error| Problem::from(error).in_file("standard output"))
}

fn open(target: &Target<'_>, destination: &Destination) -> Result<Sink> {
    let file = match destination {
        Destination::File { path, .. } => {
            return Ok(Sink::Staged(Staged::create(path, target.is_secret)?));
        }
        Destination::Stdout => files::stdout()?,
        // Whoever opened a descriptor has truncated its file already, or did not want that.
        Destination::InPlace(path) => File::options().append(true).open(path)?,
    };
    if target.is_binary && file.is_terminal() {
        return Err(Problem::usage("binary data is not written to a terminal")
            .remedy("name a file, use a pipe, or ask for text, such as --format hex or --armor"));
    }
    Ok(Sink::Stream(file))
}
