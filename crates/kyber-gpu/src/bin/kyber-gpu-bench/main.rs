//! Measures an OpenCL device. The kernels are inside the program, so it can be copied to the machine alone.

mod measure;

use std::error::Error;
use std::io::{self, Write};
use std::process::ExitCode;
use std::time::Duration;

use clap::{Parser, value_parser};
use kyber_gpu::{
    Algorithm, Device, GpuBatch, GpuError, Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768,
    MlKem1024, NttSchedule, Options, ParameterSet, Reduction,
};

use crate::measure::{OPERATIONS, Workload};

type Outcome = Result<(), Box<dyn Error>>;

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
    let devices = kyber_gpu::devices()?;
    if arguments.list {
        for (i, device) in devices.iter().enumerate() {
            writeln!(io::stdout(), "{i}: {device}, {} MiB", device.memory() >> 20)?;
        }
        return Ok(());
    }
    let device = match arguments.device {
        Some(i) => devices.get(i).ok_or(format!("there is no device {i}; see --list"))?,
        None if devices[0].is_gpu() => &devices[0],
        None => Err("no OpenCL device is a GPU; choose one of --list with --device")?,
    };
    match arguments.algorithm {
        Algorithm::MlKem512 => report::<MlKem512>(device, arguments),
        Algorithm::MlKem768 => report::<MlKem768>(device, arguments),
        Algorithm::MlKem1024 => report::<MlKem1024>(device, arguments),
        Algorithm::Kyber512 => report::<Kyber512>(device, arguments),
        Algorithm::Kyber768 => report::<Kyber768>(device, arguments),
        Algorithm::Kyber1024 => report::<Kyber1024>(device, arguments),
        other => Err(format!("cannot measure {other}"))?,
    }
}

fn report<P: ParameterSet>(device: &Device, arguments: &Arguments) -> Outcome {
    let mut out = io::stdout();
    let chunk_len = GpuBatch::<P>::with_device(device)?.chunk_len();
    let mut default = Options::default();
    default.chunk_len = Some(chunk_len);
    let time = Duration::from_millis(arguments.milliseconds.into());

    writeln!(out, "{} on {device}", P::ALGORITHM)?;
    writeln!(out, "Thousands of operations per second: in the kernels / end to end\n")?;
    let names = OPERATIONS.map(|name| format!("{name:>20}")).concat();
    writeln!(out, "{:<20}{:<11}{:>6}{:>8}{names}", "schedule", "reduction", "group", "chunk")?;
    let variants = if arguments.sweep { variants(default) } else { Vec::new() };
    for options in [default].into_iter().chain(variants) {
        let Options { schedule, reduction, group_size, .. } = options;
        write!(out, "{schedule:<20}{reduction:<11}{group_size:>6}")?;
        let measured = GpuBatch::<P>::with_options(device, options).and_then(|mut batch| {
            let count = batch.chunk_len() * usize::from(arguments.chunks);
            let rates = Workload::new(&mut batch, count)?.rates(&mut batch, time)?;
            Ok((batch.chunk_len(), rates))
        });
        match measured {
            Ok((chunk_len, rates)) => {
                let cells = rates.map(|rate| format!("{:>20}", rate.to_string())).concat();
                writeln!(out, "{chunk_len:>8}{cells}")?;
            }
            // A sweep goes beyond what some devices can do.
            Err(error @ (GpuError::InvalidOption { .. } | GpuError::OutOfMemory))
                if options != default =>
            {
                writeln!(out, "  not run: {error}")?;
            }
            Err(error) => Err(error)?,
        }
    }
    Ok(())
}

/// Every other build, then other sizes with the default build.
fn variants(default: Options) -> Vec<Options> {
    let mut variants = Vec::new();
    let mut vary = |change: &dyn Fn(&mut Options)| {
        let mut options = default;
        change(&mut options);
        variants.extend((options != default).then_some(options));
    };
    for &schedule in NttSchedule::ALL {
        for &reduction in Reduction::ALL {
            vary(&|options| (options.schedule, options.reduction) = (schedule, reduction));
        }
    }
    for group_size in [32, 64, 128, 256, 384] {
        vary(&|options| options.group_size = group_size);
    }
    for sixteenths in [1, 4, 8, 24, 32, 64] {
        vary(&|options| options.chunk_len = default.chunk_len.map(|len| len * sixteenths / 16));
    }
    variants
}
