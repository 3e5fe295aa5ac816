//! How the benchmarks compare. A shared machine runs up to twice as slowly for seconds at a time, so
//! contenders take turns in short rounds, and each is judged by the tenth percentile of its rounds.

use std::hint::black_box;

use crate::Stream;

/// The tenth percentile of `time(contender, round)` over `rounds`, for each of `contenders`.
pub fn interleave(
    contenders: usize,
    rounds: usize,
    mut time: impl FnMut(usize, usize) -> f64,
) -> Vec<f64> {
    let mut samples = vec![Vec::with_capacity(rounds); contenders];
    for round in 0..rounds {
        for turn in 0..contenders {
            // Whoever goes first fetches the inputs into the cache for the others, so that rotates.
            let contender = (round + turn) % contenders;
            samples[contender].push(time(contender, round));
        }
    }
    let tenth_percentile = |mut samples: Vec<f64>| {
        samples.sort_by(f64::total_cmp);
        samples[samples.len() / 10]
    };
    samples.into_iter().map(tenth_percentile).collect()
}

/// The microseconds that one of `repeats` calls of `work` takes.
pub fn microseconds(repeats: usize, mut work: impl FnMut()) -> f64 {
    let start = std::time::Instant::now();
    (0..repeats).for_each(|_| work());
    start.elapsed().as_secs_f64() * 1e6 / repeats as f64
}

/// Starts a table for [`compare`].
pub fn print_heading(subject: &str, peer: &str) {
    println!("{subject:24} {:>8} {:>12} {:>6}", "ours, µs", format!("{peer}, µs"), "gain");
}

/// Times one operation of ours and a peer's in turns, and prints a row.
pub fn compare<A, B>(
    operation: &str,
    ours: impl Fn(&mut Stream) -> A,
    theirs: impl Fn(&mut Stream) -> B,
) {
    const ROUNDS: usize = 300;
    const REPEATS: usize = 20;
    let rng = &mut Stream::new(operation);
    let times = interleave(2, ROUNDS, |contender, _| match contender {
        0 => microseconds(REPEATS, || _ = black_box(ours(rng))),
        _ => microseconds(REPEATS, || _ = black_box(theirs(rng))),
    });
    println!("{operation:24} {:8.1} {:12.1} {:6.2}", times[0], times[1], times[1] / times[0]);
}
