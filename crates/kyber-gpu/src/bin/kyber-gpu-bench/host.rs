//! `--host-only`: what the host can feed a card, beside a plain copy and wipe of the same bytes.

use std::hint::black_box;
use std::io::{self, Write};
use std::num::NonZero;
use std::time::{Duration, Instant};

use kyber_gpu::{GpuBatch, ParameterSet};

use crate::workload::{OPERATIONS, Workload, median_rates};
use crate::{Arguments, Outcome};

/// As many as a batch has.
const STREAMS: usize = 3;

pub fn report<P: ParameterSet>(arguments: &Arguments) -> Outcome {
    let threads = arguments.threads.unwrap_or(NonZero::<usize>::MIN.saturating_add(1));
    let mut one = GpuBatch::<P>::host_only_for_the_benchmark(arguments.options())?;
    let mut many = one.try_clone()?;
    one.set_threads(NonZero::<usize>::MIN);
    many.set_threads(threads);
    let (chunk_len, chunks) = (one.chunk_len(), usize::from(arguments.chunks));
    let mut workload = Workload::new(&mut many, chunk_len * chunks)?;

    let mut out = io::stdout();
    writeln!(out, "{} on the host alone, in calls of {chunks} × {chunk_len} items", P::ALGORITHM)?;
    writeln!(
        out,
        "Thousands of operations per second on 1 and on {threads} threads, and ratios\n"
    )?;
    let (flat, typed) = (format!("flat {threads}"), format!("typed {threads}"));
    let names = ["copy 1", "flat 1", &flat, "typed 1", &typed].map(|name| format!("{name:>10}"));
    let ratios = ["copy 1 / flat 1", &format!("{flat} / flat 1")].map(|name| format!("{name:>18}"));
    writeln!(out, "{:<16}{}{}", "operation", names.concat(), ratios.concat())?;
    for (operation, name) in OPERATIONS {
        let mut staging = Default::default();
        let rates = median_rates(workload.len(), arguments.least_time(), || {
            let (inputs, outputs) = workload.buffers(operation);
            Ok([
                time_plain_copy(&inputs, outputs, chunks, &mut staging),
                workload.time_flat(&mut one, operation)?,
                workload.time_flat(&mut many, operation)?,
                workload.time_typed(&mut one, operation)?,
                workload.time_typed(&mut many, operation)?,
            ])
        })?;
        let [copy, flat_on_one, flat_on_many, ..] = rates;
        let (cost, gain) = (copy / flat_on_one, flat_on_many / flat_on_one);
        let cells = rates.map(|rate| format!("{:>10.0}", rate / 1e3)).concat();
        writeln!(out, "{name:<16}{cells}{cost:>18.2}{gain:>18.2}")?;
    }
    Ok(())
}

/// The least that a call must do: one `memcpy` for each buffer and chunk, into or out of the streams' memory, and
/// one `memset` of that memory at the end. It draws no random bytes.
fn time_plain_copy(
    inputs: &[&[u8]],
    mut outputs: Vec<&mut [u8]>,
    chunks: usize,
    staging: &mut [Vec<u8>; STREAMS],
) -> Duration {
    let lens = inputs.iter().map(|input| input.len());
    let total: usize = lens.chain(outputs.iter().map(|output| output.len())).sum();
    staging.iter_mut().take(chunks).for_each(|stream| stream.resize(total / chunks, 1));

    let start = Instant::now();
    for chunk in 0..chunks {
        let mut rest = black_box(&mut staging[chunk % STREAMS][..]);
        let mut staged = |len: usize| rest.split_off_mut(..len).expect("room for a chunk");
        for input in inputs {
            let len = input.len() / chunks;
            staged(len).copy_from_slice(&input[chunk * len..][..len]);
        }
        for output in &mut outputs {
            let len = output.len() / chunks;
            output[chunk * len..][..len].copy_from_slice(staged(len));
        }
    }
    for stream in staging {
        black_box(&mut *stream).fill(0);
        black_box(stream);
    }
    start.elapsed()
}
