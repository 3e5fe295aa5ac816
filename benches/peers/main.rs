//! Our time against that of every other crate, as ratios from one interleaved run.
//!
//! ```text
//! cargo bench --features peers --bench peers -- [-a ALGORITHM] [-r ROW] [-b BACKEND] [--json]
//! cargo bench --features peers --bench peers -- --paper
//! ```
//!
//! `row.rs` lists what is timed and `workload.rs` makes its inputs. `contenders/` has one file per
//! crate, `timing.rs` the method, and `report.rs` the output.

#[cfg(all(target_arch = "x86_64", target_os = "linux"))]
mod avx2_only;
mod contender;
mod contenders;
#[cfg(target_arch = "x86_64")]
mod paper;
mod report;
mod row;
mod timing;
mod workload;

use clap::Parser;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use kyber_simd::{Algorithm, Backend};

use crate::report::Outcome;
use crate::row::{ROWS, Row};
use crate::workload::Workload;

/// Times this library beside other crates. A ratio is the peer's time over ours.
#[derive(Parser)]
#[command(name = "peers")]
struct Arguments {
    /// Only these algorithms, such as ML-KEM-768 or Kyber512 [default: all]
    #[arg(short, long, value_delimiter = ',')]
    algorithm: Vec<Algorithm>,

    /// Only these rows [default: all]
    #[arg(short, long, value_delimiter = ',')]
    #[arg(value_parser = one_of(ROWS.iter(), |row| row.name))]
    row: Vec<&'static Row>,

    /// Our backend [default: the fastest]
    #[arg(short, long, value_parser = one_of(kyber_simd::backends(), Backend::name))]
    backend: Option<Backend>,

    /// How many times each contender is timed in a row
    #[arg(long, default_value_t = 200, value_parser = clap::value_parser!(u16).range(1..))]
    rounds: u16,

    /// Print one JSON object per row, each on a line
    #[arg(long)]
    json: bool,

    /// Reproduce the tables of the multi-way paper instead
    #[cfg(target_arch = "x86_64")]
    #[arg(long, conflicts_with_all = ["algorithm", "row", "json"])]
    paper: bool,

    /// Cargo passes this to every benchmark.
    #[arg(long, hide = true)]
    bench: bool,
}

fn one_of<T: Copy + Send + Sync + 'static>(
    choices: impl Iterator<Item = T>,
    name: fn(&T) -> &'static str,
) -> impl TypedValueParser<Value = T> {
    let choices: Vec<T> = choices.collect();
    PossibleValuesParser::new(choices.iter().map(name)).map(move |chosen| {
        *choices.iter().find(|choice| name(choice) == chosen).expect("a possible value")
    })
}

fn main() {
    let arguments = Arguments::parse();
    let Arguments { mut algorithm, mut row, backend, rounds, json, .. } = arguments;
    if algorithm.is_empty() {
        algorithm.extend(Algorithm::ALL);
    }
    if row.is_empty() {
        row.extend(ROWS);
    }
    let backend = backend.or_else(|| kyber_simd::backends().next()).unwrap_or(Backend::PORTABLE);
    #[cfg(all(target_arch = "x86_64", target_os = "linux"))]
    if backend.name() == "avx2" && kyber_simd::backends().next() != Some(backend) {
        avx2_only::hide_avx512();
    }
    #[cfg(target_arch = "x86_64")]
    if arguments.paper {
        return paper::print_tables(backend, rounds.into());
    }

    let mut outcomes = Vec::new();
    for &algorithm in &algorithm {
        for &row in &row {
            let outcome = compare(algorithm, row, backend, rounds.into());
            match json {
                true => println!("{}", outcome.to_json()),
                false => outcome.print_contenders(),
            }
            outcomes.push(outcome);
        }
    }
    if !json {
        report::print_ratios(&outcomes, backend, rounds);
    }
}

fn compare(algorithm: Algorithm, row: &'static Row, backend: Backend, rounds: usize) -> Outcome {
    let job = row.job_for(algorithm);
    let workload = Workload::new(algorithm, job, row.round_len);
    let ours = if row.is_batched { contenders::ours_batched } else { contenders::ours };
    let mut contenders = vec![ours(algorithm, job, backend)];
    contenders.extend(contenders::peers(algorithm, job, backend));
    for contender in &mut contenders {
        contender.check(&workload);
    }
    let mut times = timing::interleave(&mut contenders, &workload, rounds);
    Outcome { algorithm, row, backend, ours: times.remove(0), peers: times }
}
