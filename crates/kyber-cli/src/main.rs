//! The `kyber` command. docs/cli.md is its manual.
//!
//! 1. `args.rs` is the command line, and `commands/` has one file per command.
//! 2. `input.rs` opens a file, and `read/` turns it into records and keys, with `unlock_key.rs` and
//!    `passphrase.rs` for those that are locked.
//! 3. `pipeline.rs` deals the records out to threads. Each has an `engine/`, on the CPU or in `gpu/`, as
//!    `machine.rs` has chosen.
//! 4. `encode.rs` and `lock_key.rs` format the results, and `output/` writes them, all or nothing.
//!    `interrupt.rs` keeps signals from cutting that short.
//! 5. `age_file/` encrypts and decrypts files, and `transfer.rs` streams them to an output.

#![forbid(unsafe_code)]

mod age_file;
mod args;
mod commands;
mod encode;
mod engine;
mod files;
mod first_line;
mod gpu;
mod input;
mod interrupt;
mod lock_key;
mod machine;
mod output;
mod passphrase;
mod pipeline;
mod progress;
mod quoting;
mod read;
mod transfer;
mod unlock_key;

use std::alloc::System;
use std::env;
use std::ffi::OsString;
use std::fmt::Display;
use std::io::{self, Write};
use std::process::ExitCode;

use clap::Parser;
use clap::error::ContextValue;
use kyber_simd::backend::{Depth, with_wiped_stack};
use zeroizing_alloc::ZeroAlloc;

use crate::read::{Problem, Result, Severity};

/// Wipes every block as it is freed, so a plain `Vec` may hold a secret anywhere in this program.
/// Unlike a wrapper type, it also reaches the old block of a vector that grew, and the buffers of
/// the passphrase prompt and of scrypt. Secrets bypass the standard streams' buffers, which are
/// never freed.
#[global_allocator]
static ALLOCATOR: ZeroAlloc<System> = ZeroAlloc(System);

fn main() -> ExitCode {
    let Err(problem) = with_wiped_stack(Depth::COMMAND, || commands::run(parse_arguments()?))
    else {
        return ExitCode::SUCCESS;
    };
    match problem.severity {
        Severity::ClosedPipe => {}
        Severity::Failure | Severity::Usage => tell("error", &problem),
    }
    ExitCode::from(if problem.severity == Severity::Usage { 2 } else { 1 })
}

/// Prints help or a usage error and exits, unless the error would quote a secret.
fn parse_arguments() -> Result<args::Command> {
    let error = match args::Cli::try_parse() {
        Ok(cli) => return Ok(cli.command),
        Err(error) => error,
    };
    let is_quoted = |word: &OsString| {
        let word = word.to_string_lossy();
        error
            .context()
            .any(|(_, part)| matches!(part, ContextValue::String(part) if word.contains(part)))
    };
    if env::args_os().skip(1).filter(is_quoted).any(|word| files::is_hidden(word.as_ref())) {
        return Err(Problem::usage("an unexpected argument may be a key, and so is not shown")
            .remedy("keys are read only from files, or from `-`; see `kyber --help`"));
    }
    // Escaped arguments are wrong in the same way, unless the fault was that they are not Unicode.
    let escaped = args::Cli::try_parse_from(env::args_os().map(|word| quoting::escaped(&word)));
    escaped.err().unwrap_or(error).exit()
}

/// Writes a message to standard error. If that fails, there is nobody left to tell.
fn tell(level: &str, message: impl Display) {
    let _ = io::stderr().write_all(format!("kyber: {level}: {message}\n").as_bytes());
}
