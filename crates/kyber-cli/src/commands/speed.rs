use std::hint::black_box;
use std::time::{Duration, Instant};

use kyber_simd::{Algorithm, Kem};

use crate::args::Speed;
use crate::engine::Scheme;
use crate::gpu::Gpu;
use crate::machine::Machine;
use crate::output;
use crate::read::{Lattice, Result, with_lattice};

const OPERATIONS: [&str; 5] = ["keygen", "encaps", "decaps", "prepared-encaps", "prepared-decaps"];
/// Operations in one timed round on a CPU: a multiple of every backend's lanes.
const ROUND: usize = 128;
const TIME_PER_FIGURE: Duration = Duration::from_millis(100);

/// Operations per second, in the order of [`OPERATIONS`].
struct Row {
    mode: &'static str,
    rates: [f64; 5],
}

pub fn run(args: &Speed) -> Result<()> {
    let algorithm = args.algorithm.unwrap_or(Algorithm::MlKem768);
    let named = Machine::named(args.backend.as_deref())?;
    let machines = match args.backend {
        Some(_) => vec![with_lattice!(algorithm, settled(named))?],
        None => {
            let cpus = kyber_simd::backends().map(|backend| Machine { backend, ..named });
            cpus.chain(Gpu::all().into_iter().map(|gpu| Machine { gpu: Some(gpu), ..named }))
                .collect()
        }
    };
    if !args.json {
        let names = OPERATIONS.map(|name| format!("  {name:>9}")).concat();
        let mut title = format!("{algorithm}, operations per second on one core");
        for gpu in machines.iter().filter_map(|machine| machine.gpu) {
            title += &format!("\n{} is that core driving {}", gpu.name(), gpu.description());
        }
        output::print(format!("{title}\n\n{:<11}{:<8}{names}\n", "backend", "mode").as_bytes())?;
    }
    let mut objects = Vec::new();
    for machine in machines {
        let backend = machine.gpu.map_or_else(|| machine.backend.to_string(), Gpu::name);
        for Row { mode, rates } in with_lattice!(algorithm, measure(machine))? {
            let figures = OPERATIONS.into_iter().zip(rates);
            if args.json {
                objects.extend(figures.map(|(operation, rate)| {
                    let names = format!(r#""backend":"{backend}","mode":"{mode}""#);
                    format!(r#"{{{names},"operation":"{operation}","per_second":{rate:.0}}}"#)
                }));
            } else {
                let cells =
                    figures.map(|(name, rate)| format!("  {rate:>0$.0}", name.len().max(9)));
                let cells: String = cells.collect();
                output::print(format!("{backend:<11}{mode:<8}{cells}\n").as_bytes())?;
            }
        }
    }
    if args.json {
        let results = objects.join(",");
        output::print(
            format!("{{\"algorithm\":\"{algorithm}\",\"results\":[{results}]}}\n").as_bytes(),
        )?;
    }
    Ok(())
}

/// The table names a GPU before it is measured, so `gpu` must first become the one that works.
fn settled<P: Lattice>(machine: Machine) -> Result<Machine> {
    Ok(Machine { gpu: machine.gpu.map(Gpu::settled::<P>).transpose()?, ..machine })
}

/// Randomness comes from the operating system, as in the other commands. A GPU has no single mode.
fn measure<P: Lattice>(machine: Machine) -> Result<Vec<Row>> {
    let kem = Kem::<P>::with_backend(machine.backend);
    let engines = P::engines(machine)?;
    let (mut engine, round) = ((engines.make)(), engines.chunk_len.unwrap_or(ROUND));
    let dks = engine.generate(round)?;
    let eks: Vec<_> = dks.iter().map(|dk| dk.encapsulation_key().clone()).collect();
    let ciphertexts: Vec<_> = engine.encapsulate(&eks)?.into_iter().map(|(c, _)| c).collect();
    let (ek, dk) = (kem.prepare_encapsulation_key(&eks[0]), kem.prepare_decapsulation_key(&dks[0]));

    let mut rows = Vec::new();
    if machine.gpu.is_none() {
        let rates = [
            rate_of_single(|_| Ok(kem.generate()?))?,
            rate_of_single(|i| Ok(kem.encapsulate(&eks[i])?))?,
            rate_of_single(|i| Ok(kem.decapsulate(&dks[i], &ciphertexts[i])))?,
            rate_of_single(|_| Ok(ek.encapsulate()?))?,
            rate_of_single(|i| Ok(dk.decapsulate(&ciphertexts[i])))?,
        ];
        rows.push(Row { mode: "single", rates });
    }
    let rates = [
        rate_of_rounds(round, || engine.generate(round))?,
        rate_of_rounds(round, || engine.encapsulate(&eks))?,
        rate_of_rounds(round, || engine.decapsulate(&dks, &ciphertexts))?,
        rate_of_rounds(round, || engine.encapsulate_prepared(&ek, round))?,
        rate_of_rounds(round, || engine.decapsulate_prepared(&dk, &ciphertexts))?,
    ];
    rows.push(Row { mode: "batched", rates });
    Ok(rows)
}

fn rate_of_single<T>(mut operation: impl FnMut(usize) -> Result<T>) -> Result<f64> {
    rate_of_rounds(ROUND, || {
        (0..ROUND).try_for_each(|i| operation(i).map(|result| drop(black_box(result))))
    })
}

/// The rate in the median round, which other programs disturb less than the mean.
fn rate_of_rounds<T>(len: usize, mut round: impl FnMut() -> Result<T>) -> Result<f64> {
    let (start, mut times) = (Instant::now(), Vec::new());
    while times.len() < 3 || start.elapsed() < TIME_PER_FIGURE {
        let round_start = Instant::now();
        black_box(round()?);
        times.push(round_start.elapsed());
    }
    times.sort_unstable();
    Ok(len as f64 / times[times.len() / 2].as_secs_f64())
}
