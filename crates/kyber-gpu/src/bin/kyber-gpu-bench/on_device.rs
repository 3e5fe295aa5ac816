//! The rates of a device: in its kernels, and end to end.

use std::io::{self, Write};

use kyber_gpu::{Device, GpuBatch, GpuError, NttSchedule, Options, ParameterSet, Reduction};

use crate::workload::{OPERATIONS, Workload, median_rates};
use crate::{Arguments, Outcome};

const CELL_WIDTH: usize = 29;

pub fn report<P: ParameterSet>(arguments: &Arguments) -> Outcome {
    let device = &choose::<P>(arguments.device)?;
    let mut default = arguments.options();
    default.chunk_len = Some(GpuBatch::<P>::with_options(device, default)?.chunk_len());

    let mut out = io::stdout();
    writeln!(out, "{} on {device}", P::ALGORITHM)?;
    let what = "in the kernels / flat calls end to end / typed calls end to end";
    writeln!(out, "Thousands of operations per second: {what}\n")?;
    let names = OPERATIONS.map(|(_, name)| format!("{name:>CELL_WIDTH$}")).concat();
    writeln!(out, "{:<20}{:<11}{:>6}{:>8}{names}", "schedule", "reduction", "group", "chunk")?;
    let variants = if arguments.sweep { variants(default) } else { Vec::new() };
    for options in [default].into_iter().chain(variants) {
        write!(out, "{:<20}{:<11}", options.schedule, options.reduction)?;
        match GpuBatch::<P>::with_options(device, options).and_then(|batch| row(batch, arguments)) {
            Ok(row) => writeln!(out, "{row}")?,
            // A sweep goes beyond what some devices can do.
            Err(error @ (GpuError::InvalidOption { .. } | GpuError::OutOfMemory))
                if options != default =>
            {
                writeln!(out, "{:>6}  not run: {error}", options.group_size)?;
            }
            Err(error) => Err(error)?,
        }
    }
    Ok(())
}

fn choose<P: ParameterSet>(number: Option<usize>) -> Outcome<Device> {
    let Some(number) = number else {
        return match GpuBatch::<P>::new() {
            Err(GpuError::NoGpu) => {
                Err("no OpenCL device is a GPU; choose one of --list with --device")?
            }
            best => Ok(best?.device().clone()),
        };
    };
    let device = kyber_gpu::devices()?.into_iter().nth(number);
    Ok(device.ok_or(format!("there is no device {number}; see --list"))?)
}

/// The sizes that the batch really uses, and its rates. End to end means the whole call: the system's randomness,
/// copies, transfers, kernels and wiping.
fn row<P: ParameterSet>(mut batch: GpuBatch<P>, arguments: &Arguments) -> Result<String, GpuError> {
    if let Some(threads) = arguments.threads {
        batch.set_threads(threads);
    }
    let (group_size, chunk_len) = (batch.group_size_for_the_benchmark(), batch.chunk_len());
    let mut workload = Workload::new(&mut batch, chunk_len * usize::from(arguments.chunks))?;
    let mut row = format!("{group_size:>6}{chunk_len:>8}");
    for (operation, _) in OPERATIONS {
        let rates = median_rates(workload.len(), arguments.least_time(), || {
            let flat = workload.time_flat(&mut batch, operation)?;
            let typed = workload.time_typed(&mut batch, operation)?;
            Ok([batch.kernel_time(), flat, typed])
        })?;
        // A driver that cannot time its kernels leaves their rate infinite.
        let figure = |rate: f64| match rate.is_finite() {
            true => format!("{:.1}", rate / 1e3),
            false => "?".to_owned(),
        };
        row += &format!("{:>CELL_WIDTH$}", rates.map(figure).join(" / "));
    }
    Ok(row)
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
    for group_size in [32, 64, 96, 128, 256] {
        vary(&|options| options.group_size = group_size);
    }
    for sixteenths in [1, 4, 8, 24, 32, 64] {
        vary(&|options| options.chunk_len = default.chunk_len.map(|len| len * sixteenths / 16));
    }
    variants
}
