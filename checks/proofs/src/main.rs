//! Proves the compiled kernels right for every input. `checks/proofs/run` runs it, and the README there has the method.
//!
//! # Reading the source
//!
//! 1. `standard/` and `contracts.rs` are what is proved, and `theorems/` states that of each kernel.
//! 2. `word.rs` is the language in which `x86/` models instructions.
//! 3. `domains/` gives that language three meanings, and the reasons why each is sound.

#![forbid(unsafe_code)]

mod contracts;
mod domains;
mod inventory;
mod refusal;
mod standard;
mod theorems;
mod word;
mod x86;

use std::collections::BTreeMap;
use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::sync::Mutex;
use std::{env, fs, thread};

use self::theorems::{Record, Statement};
use self::x86::Image;
use self::x86::replay::{self, Level};

const USAGE: &str = "usage:
  kyber-proofs prove SUBJECT FOLDER quick|all|PART-OF-A-NAME
  kyber-proofs interpret REPLAY-PROGRAM
  kyber-proofs inventory REPOSITORY FOLDER";

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    let Err(error) = run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) else {
        return ExitCode::SUCCESS;
    };
    eprintln!("{error}");
    ExitCode::FAILURE
}

fn run(arguments: &[&str]) -> Result<(), Box<dyn Error>> {
    let load =
        |path: &str| Image::load(&fs::read(path).map_err(|error| format!("{path}: {error}"))?);
    match *arguments {
        ["prove", subject, folder, selection] => {
            prove(&load(subject)?, Path::new(folder), selection)?
        }
        ["interpret", program] => {
            let image = load(program)?;
            print!("{}", refusal::attempt(|| replay::interpret(&image))?);
        }
        ["inventory", root, folder] => {
            let proved = fs::read_to_string(Path::new(folder).join("proved.txt"))?;
            println!("{}", inventory::check(Path::new(root), &proved)?);
        }
        _ => return Err(USAGE.into()),
    }
    Ok(())
}

/// If all are proved, `folder` gets the names of their kernels, and the instructions to compare with a CPU.
fn prove(subject: &Image, folder: &Path, selection: &str) -> Result<(), Box<dyn Error>> {
    let mut statements = theorems::all();
    statements.retain(|statement| match selection {
        "all" => true,
        "quick" => !statement.is_slow,
        part => statement.name.contains(part),
    });
    if statements.is_empty() {
        return Err(format!("no statement has '{selection}' in its name").into());
    }

    let (mut records, mut failures, mut counts) =
        (Vec::new(), Vec::new(), BTreeMap::<u8, usize>::new());
    for (statement, outcome) in attempt_all(subject, &statements) {
        statement.theorems.iter().for_each(|&theorem| *counts.entry(theorem).or_default() += 1);
        match outcome {
            Ok(record) => records.push(record),
            Err(reason) => failures.push(format!("NOT PROVED: {}: {reason}", statement.name)),
        }
    }
    if !failures.is_empty() {
        return Err(failures.join("\n").into());
    }
    counts.iter().for_each(|(theorem, count)| println!("theorem {theorem}: {count} statements"));
    let steps: u64 = records.iter().map(|record| record.steps).sum();
    println!("{} statements are proved, in {steps} instructions", records.len());

    let kernels: Vec<_> = records.iter().flat_map(|record| record.kernels.clone()).collect();
    fs::write(folder.join("proved.txt"), kernels.join("\n"))?;
    let executed: Vec<_> = records.into_iter().flat_map(|record| record.executed).collect();
    fs::write(folder.join("avx2.s"), replay::program(&executed, Level::Avx2))?;
    fs::write(folder.join("avx512.s"), replay::program(&executed, Level::Avx512))?;
    Ok(())
}

/// Each statement gets a new thread, whose domains have no variables yet.
fn attempt_all<'a>(
    subject: &Image,
    statements: &'a [Statement],
) -> Vec<(&'a Statement, Result<Record, String>)> {
    let queue = Mutex::new(statements.iter());
    let next = || queue.lock().expect("nothing panics under the lock").next();
    let attempt = |statement: &'a Statement| {
        let work = || refusal::attempt(|| (statement.prove)(subject));
        (statement, thread::scope(|scope| scope.spawn(work).join().expect("a refusal is caught")))
    };
    // A statement may take 1 GiB.
    let workers = thread::available_parallelism().map_or(1, usize::from).min(4);
    thread::scope(|scope| {
        let work = || std::iter::from_fn(next).map(attempt).collect::<Vec<_>>();
        let workers: Vec<_> = (0..workers).map(|_| scope.spawn(work)).collect();
        workers.into_iter().flat_map(|worker| worker.join().expect("a refusal is caught")).collect()
    })
}
