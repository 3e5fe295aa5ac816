//! Judges the output of the programs that the checks launch. Each module is one verdict, with its tests.
//!
//! The scripts call this program through `verdict`, in `checks/common.sh`.

mod costs;
mod cycles;
mod divisions;
mod fpga_size;
mod jobs;
mod outcomes;
mod paths;
mod spills;
mod test_run;
mod trace;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs, io};

const USAGE: &str = "usage: kyber-verdicts followed by one of
  tests COMMAND…                      reads that command's output: its filters all selected a test
  divisions FOLDER                    the assembly there divides nothing but lengths
  same-paths JOBS                     reads QEMU's trace: each job took one path for all secrets
  count JOBS                          reads QEMU's trace, and prints the jobs with their instructions
  straighten LISTING JOBS CORE FOLDER reads QEMU's trace, and writes each job to FOLDER for llvm-mca
  cycles JOBS FOLDER                  prints the jobs that have a report of llvm-mca there, with their cycles
  costs FOLDER BACKEND…               prints a table of the jobs in FOLDER/BACKEND
  at-most FOLDER BACKEND JOB LIMIT [OTHER]
                                      the job costs at most LIMIT, or LIMIT times its cost on OTHER
  cheaper FOLDER BACKEND JOB OTHER    the job costs no more than the OTHER job
  fpga-size BUILD CELLS TIMING        Yosys's two reports on that build are within its limits
  outcomes LOG                        a fuzz target reached all of its outcomes
  spills LOG                          ptxas compiled seven kernels, and spilled no register";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match judge(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(report) => {
            println!("{report}");
            ExitCode::SUCCESS
        }
        Err(error) => {
            eprintln!("FAILED: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Returns what to print when the check has passed.
fn judge(arguments: &[&str]) -> Result<String> {
    let input = io::stdin().lock();
    let costs_of = |folder: &str, backend: &str| {
        costs::Costs::parse(backend, &read(Path::new(folder).join(backend))?)
    };
    match *arguments {
        ["tests", ref command @ ..] => test_run::judge(command, input, io::stdout()),
        ["divisions", folder] => divisions::judge_folder(Path::new(folder)),
        // The emulator is still writing the list of jobs until its trace ends, so the trace is read first.
        ["same-paths", jobs] => {
            let paths = trace::paths(input)?;
            paths::same_paths(&read(jobs)?, &paths)
        }
        ["count", jobs] => {
            let paths = trace::paths(input)?;
            costs::counted(&read(jobs)?, &paths)
        }
        ["straighten", listing, jobs, core, folder] => {
            let addresses = trace::addresses(input)?;
            cycles::write_jobs(&read(listing)?, &read(jobs)?, &addresses, core, Path::new(folder))
        }
        ["cycles", jobs, folder] => cycles::modelled(&read(jobs)?, Path::new(folder)),
        ["costs", folder, ref backends @ ..] => {
            let columns = backends.iter().map(|backend| costs_of(folder, backend));
            costs::table(&columns.collect::<Result<Vec<_>>>()?)
        }
        ["at-most", folder, backend, job, limit] => {
            costs_of(folder, backend)?.at_most(job, limit.parse()?)
        }
        ["at-most", folder, backend, job, limit, other] => {
            costs_of(folder, backend)?.at_most_times(job, limit.parse()?, &costs_of(folder, other)?)
        }
        ["cheaper", folder, backend, job, other] => costs_of(folder, backend)?.cheaper(job, other),
        ["fpga-size", build, cells, timing] => {
            fpga_size::judge(build, &read(cells)?, &read(timing)?)
        }
        ["outcomes", log] => outcomes::judge(&read(log)?),
        ["spills", log] => spills::judge(&read(log)?),
        _ => Err(USAGE.into()),
    }
}

/// Reads a file as text. A fuzzer's log may quote bytes that are not UTF-8, so those are replaced.
fn read(path: impl AsRef<Path>) -> Result<String> {
    let path = path.as_ref();
    let bytes = fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?;
    Ok(String::from_utf8_lossy(&bytes).into_owned())
}

/// Asserts that a verdict is a failure, and that its message gives the `reason`.
#[cfg(test)]
#[track_caller]
fn assert_fails<T: std::fmt::Debug>(verdict: Result<T>, reason: &str) {
    let message = verdict.unwrap_err().to_string();
    assert!(message.contains(reason), "{message:?} does not say {reason:?}");
}
