//! One file per command. Each checks its arguments, opens its inputs and then its outputs, and hands
//! the pipeline a worker that is generic over the algorithm. `encrypt` and `decrypt` stream instead.

mod backends;
mod convert;
mod decaps;
mod decrypt;
mod encaps;
mod encrypt;
mod inspect;
mod keygen;
mod pubkey;
mod speed;

use std::path::Path;

use clap::CommandFactory;

use crate::args::{BytesFormat, Cli, Command};
use crate::engine::{Engine, Scheme};
use crate::machine::Machine;
use crate::output::{self, Outputs, Target};
use crate::pipeline::{self, Job, Rendered};
use crate::read::{Algorithm, Decoder, Record, Records, Result};

const DEFAULT_ALGORITHM: Algorithm = Algorithm::ML_KEM_768;

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Keygen(args) => keygen::run(&args),
        Command::Encrypt(args) => encrypt::run(&args),
        Command::Decrypt(args) => decrypt::run(&args),
        Command::Encaps(args) => encaps::run(&args),
        Command::Decaps(args) => decaps::run(&args),
        Command::Pubkey(args) => pubkey::run(&args),
        Command::Convert(args) => convert::run(&args),
        Command::Inspect(args) => inspect::run(&args),
        Command::Backends { json } => backends::run(json),
        Command::Speed(args) => speed::run(&args),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "kyber", &mut script);
            output::print(&script)
        }
    }
}

/// What a command does with some records of its one input.
type ChunkWork<'a, P> =
    dyn Fn(&mut dyn Engine<P>, &Decoder<P>, &[Record]) -> Result<Rendered> + Sync + 'a;

fn for_each_chunk<P: Scheme>(
    mut records: Records,
    machine: Machine,
    outputs: Outputs,
    work: &ChunkWork<'_, P>,
) -> Result<()> {
    let decoder = &Decoder::new(&records.name, machine.backend);
    let engines = P::engines(machine)?;
    let job = Job {
        chunk_len: engines.chunk_len,
        estimate: records.framing.estimated_count(),
        next: &mut || records.next(),
        new_worker: &|| {
            let mut engine = (engines.make)();
            Box::new(move |chunk| work(&mut *engine, decoder, chunk))
        },
    };
    pipeline::run(job, machine.threads, outputs)
}

/// The algorithm of a file whose keys the command uses.
fn algorithm_of(records: &Records) -> Algorithm {
    records.algorithm.expect("only `inspect` keeps locked keys")
}

/// Where shared secrets go, and how: raw into `--secret FILE`, or else printed in hex.
fn secret_output(file: Option<&Path>) -> (Target<'_>, BytesFormat) {
    let format = if file.is_some() { BytesFormat::Raw } else { BytesFormat::Hex };
    let path = file.unwrap_or(Path::new("-"));
    (Target { path, is_secret: true, is_binary: format.is_binary() }, format)
}
