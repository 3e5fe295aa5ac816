//! The part of `checks/gpu-card/run` and `checks/gpu/report` that needs the library. `answers.rs` makes known
//! answers, and `count.rs` runs the kernels' machine code on them, in the simulator of `warp/`.

mod answers;
mod count;
mod warp;

use std::error::Error;
use std::path::Path;
use std::process::ExitCode;
use std::{env, fs};

use kyber_simd::{Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024, ParameterSet};

const USAGE: &str = "usage: kyber-gpu-card followed by one of
  answers FOLDER    writes FOLDER/ALGORITHM/KERNEL.in, .out and .key, for every algorithm
  count LISTING     runs nvdisasm's listing of ML-KEM-768, and counts instructions and memory traffic";

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> ExitCode {
    let arguments: Vec<String> = env::args().skip(1).collect();
    match run(&arguments.iter().map(String::as_str).collect::<Vec<_>>()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("FAILED: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &[&str]) -> Result<()> {
    match *arguments {
        ["answers", folder] => {
            let ml_kem = [write::<MlKem512>, write::<MlKem768>, write::<MlKem1024>];
            let kyber = [write::<Kyber512>, write::<Kyber768>, write::<Kyber1024>];
            ml_kem.iter().chain(&kyber).try_for_each(|write| write(Path::new(folder)))
        }
        ["count", listing] => count::report(&fs::read_to_string(listing)?),
        _ => Err(USAGE.into()),
    }
}

fn write<P: ParameterSet>(folder: &Path) -> Result<()> {
    let folder = folder.join(P::ALGORITHM.name().to_lowercase());
    fs::create_dir_all(&folder)?;
    for answers::Answers { kernel, inputs, outputs, key } in answers::of::<P>() {
        for (extension, bytes) in [("in", inputs.concat()), ("out", outputs.concat()), ("key", key)]
        {
            fs::write(folder.join(kernel).with_extension(extension), bytes)?;
        }
    }
    Ok(())
}
