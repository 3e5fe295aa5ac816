//! Measures an OpenCL device. The kernels are inside the program, so it can be copied to the machine alone.

mod host;
mod on_device;
mod workload;

use std::error::Error;
use std::io::{self, Write};
use std::num::NonZero;
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, value_parser};
use kyber_gpu::{
    Algorithm, Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024, Options, ParameterSet,
};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

/// Measure ML-KEM or Kyber on an OpenCL device: in the kernels alone, and end to end from one host thread
#[derive(Parser)]
#[command(version)]
struct Arguments {
    /// List the devices, and measure nothing
    #[arg(long)]
    list: bool,
    /// A number from --list [default: the first GPU]
    #[arg(long, value_name = "N")]
    device: Option<usize>,
    /// The algorithm
    #[arg(short, long, value_name = "ALG", default_value = "ml-kem-768")]
    algorithm: Algorithm,
    /// Also compare the NTT schedules, the reductions, and sizes of work-group and chunk
    #[arg(long)]
    sweep: bool,
    /// The chunks in each timed call
    #[arg(long, value_name = "N", default_value_t = 4, value_parser = value_parser!(u16).range(1..))]
    chunks: u16,
    /// The least time for each figure, which is the median of at least three calls
    #[arg(long, value_name = "MS", default_value_t = 500)]
    milliseconds: u32,
    /// Time the host's work without a device, beside a plain copy and wipe of the same bytes
    #[arg(long, conflicts_with_all = ["list", "device", "sweep"])]
    host_only: bool,
    /// The threads that share the copying, the calling one included [default: up to 8; with --host-only, 2]
    #[arg(long, value_name = "N")]
    threads: Option<NonZero<usize>>,
    /// The items in a chunk [default: 512 for each compute unit; with --host-only, an H100's 67584]
    #[arg(long, value_name = "N")]
    chunk_len: Option<usize>,
}

impl Arguments {
    fn options(&self) -> Options {
        let mut options = Options::default();
        options.chunk_len = self.chunk_len;
        options
    }

    fn least_time(&self) -> Duration {
        Duration::from_millis(self.milliseconds.into())
    }
}

fn main() -> ExitCode {
    match run(&Arguments::parse()) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("kyber-gpu-bench: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run(arguments: &Arguments) -> Outcome {
    if arguments.list {
        for (i, device) in kyber_gpu::devices()?.iter().enumerate() {
            writeln!(io::stdout(), "{i}: {device}, {} MiB", device.memory() >> 20)?;
        }
        return Ok(());
    }
    match arguments.algorithm {
        Algorithm::MlKem512 => report::<MlKem512>(arguments),
        Algorithm::MlKem768 => report::<MlKem768>(arguments),
        Algorithm::MlKem1024 => report::<MlKem1024>(arguments),
        Algorithm::Kyber512 => report::<Kyber512>(arguments),
        Algorithm::Kyber768 => report::<Kyber768>(arguments),
        Algorithm::Kyber1024 => report::<Kyber1024>(arguments),
        other => Err(format!("cannot measure {other}"))?,
    }
}

fn report<P: ParameterSet>(arguments: &Arguments) -> Outcome {
    if arguments.host_only {
        host::report::<P>(arguments)
    } else {
        on_device::report::<P>(arguments)
    }
}
