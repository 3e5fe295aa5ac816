//! Looks for a dependence of decapsulation's time on its secrets, by the method of Reparaz, Balasch and
//! Verbauwhede, *Dude, is my code constant time?*
//!
//! ```text
//! cargo bench --bench leakage -- [SAMPLES]
//! ```
//!
//! Inputs of two classes are timed in random order, and Welch's t-test compares the classes, also without
//! their outliers. |t| over 10 is a leak, and under 4.5 is no evidence of one. A planted leak shows
//! what this machine can resolve.

use std::hint::black_box;
use std::process::ExitCode;
use std::time::Instant;

use kyber_batch::{Backend, Batch, Ciphertext, DecapsulationKey, Kem, MlKem768};
use kyber_workspace::Stream;
use kyber_workspace::fixtures::typed_key;

type Input = (DecapsulationKey<MlKem768>, Ciphertext<MlKem768>);

const LEAK: f64 = 10.0;
/// Inputs are made this many at a time, ahead of the timing and in one array for both classes.
const CHUNK: usize = 64;

fn main() -> ExitCode {
    let argument = std::env::args().skip(1).find(|word| word != "--bench");
    let Ok(samples) = argument.map_or(Ok(200_000), |text| text.parse::<usize>()) else {
        eprintln!("the argument is a number of samples");
        return ExitCode::FAILURE;
    };
    println!("ML-KEM-768: the largest |t| in {samples} samples, or a tenth as many batches");
    let mut is_clean = true;
    for backend in kyber_batch::backends() {
        for classes in [Classes::Ciphertexts, Classes::Keys] {
            is_clean &= test(backend, classes, samples);
        }
    }
    if is_clean { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

#[derive(Clone, Copy, Debug)]
enum Classes {
    /// Valid ciphertexts, and the same with one bit flipped.
    Ciphertexts,
    /// The honest key, and one with the same public key whose ŝ is zero.
    Keys,
}

fn test(backend: Backend, classes: Classes, samples: usize) -> bool {
    let (kem, mut batch) = (Kem::with_backend(backend), Batch::with_backend(backend));
    let (honest, mut stream) = (typed_key(kem, "leakage"), Stream::new("inputs"));
    let mut bytes = honest.to_expanded_bytes().as_bytes().to_vec();
    bytes[..3 * 384].fill(0);
    let zero = kem.key_from_expanded_bytes(&bytes).expect("no check covers ŝ");
    let private = kem.prepare_decapsulation_key(&honest);
    let public = kem.prepare_encapsulation_key(honest.encapsulation_key());
    let mut input = |is_second: bool| -> Input {
        let mut c = public.encapsulate_deterministic(&stream.array()).0.as_bytes().to_vec();
        let bit = usize::from(u16::from_le_bytes(stream.array())) % (8 * c.len());
        c[bit / 8] ^= u8::from(is_second && matches!(classes, Classes::Ciphertexts)) << (bit % 8);
        let dk = if is_second && matches!(classes, Classes::Keys) { &zero } else { &honest };
        (dk.clone(), Ciphertext::from_bytes(&c).expect("the same length"))
    };

    let lanes = batch.lanes();
    let mut run = |name: &str, samples: usize, job: &mut dyn FnMut(&Input)| {
        let t = largest_t(&measure(samples, &mut input, job));
        println!("{backend:<10}{:<13}{name:<10}{t:>8.1}", format!("{classes:?}"));
        t
    };
    let mut worst = run("single", samples, &mut |(dk, c)| _ = black_box(kem.decapsulate(dk, c)));
    worst = worst.max(run("batched", samples / 10, &mut |(dk, c)| {
        black_box(batch.decapsulate(std::iter::repeat_n((dk, c), lanes)));
    }));
    match classes {
        Classes::Ciphertexts => {
            worst.max(run("prepared", samples, &mut |(_, c)| _ = black_box(private.decapsulate(c))))
                < LEAK
        }
        // A hundred idle steps for the honest key alone.
        Classes::Keys => {
            let planted = run("planted", samples, &mut |(dk, c)| {
                black_box(kem.decapsulate(dk, c));
                (0..100 * u32::from(dk.seed().is_some())).for_each(|step| _ = black_box(step));
            });
            worst < LEAK && planted >= LEAK
        }
    }
}

/// The class of each sample, and its nanoseconds less the median of its chunk: the machine's speed drifts.
fn measure(
    samples: usize,
    input: &mut dyn FnMut(bool) -> Input,
    job: &mut dyn FnMut(&Input),
) -> Vec<(bool, f64)> {
    let (mut coin, mut times) = (Stream::new("classes"), Vec::with_capacity(samples + CHUNK));
    while times.len() < samples {
        let classes = coin.array::<CHUNK>().map(|byte| byte & 1 == 1);
        let inputs: Vec<Input> = classes.iter().map(|&class| input(class)).collect();
        let chunk: [f64; CHUNK] = std::array::from_fn(|i| {
            let start = Instant::now();
            job(black_box(&inputs[i]));
            start.elapsed().as_nanos() as f64
        });
        let median = *chunk.clone().select_nth_unstable_by(CHUNK / 2, f64::total_cmp).1;
        times.extend(classes.into_iter().zip(chunk.map(|time| time - median)));
    }
    times
}

/// Interruptions swamp a mean, so the test is repeated on the nine tenths nearest the median, and so on.
fn largest_t(samples: &[(bool, f64)]) -> f64 {
    let mut sorted = samples.to_vec();
    sorted.sort_by(|a, b| a.1.abs().total_cmp(&b.1.abs()));
    (3..=10).map(|tenths| welch(&sorted[..sorted.len() * tenths / 10]).abs()).fold(0.0, f64::max)
}

fn welch(samples: &[(bool, f64)]) -> f64 {
    let [(mean_a, error_a), (mean_b, error_b)] = [false, true].map(|class| {
        let times = || samples.iter().filter(|sample| sample.0 == class).map(|sample| sample.1);
        let count = times().count() as f64;
        let mean = times().sum::<f64>() / count;
        (mean, times().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0) / count)
    });
    (mean_a - mean_b) / (error_a + error_b).sqrt()
}
