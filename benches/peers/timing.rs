//! The method. A shared machine runs up to twice as slowly for seconds at a time, so the contenders
//! take turns in short rounds, and each is judged by the tenth percentile of its rounds.

use crate::contender::Contender;
use crate::workload::Workload;

/// One contender's result.
pub struct Time {
    pub name: &'static str,
    pub unranked: Option<&'static str>,
    /// Per operation.
    pub microseconds: f64,
}

/// The time of each contender, in their order.
pub fn interleave(contenders: &mut [Contender], workload: &Workload, rounds: usize) -> Vec<Time> {
    let mut samples = vec![Vec::with_capacity(rounds); contenders.len()];
    for (round, cases) in workload.groups.iter().cycle().take(rounds).enumerate() {
        for turn in 0..contenders.len() {
            // Whoever goes first fetches the cases into the cache for the others, so that rotates.
            let index = (round + turn) % contenders.len();
            // One operation, not counted, brings back the code that the others have evicted.
            contenders[index].time(&cases[..1]);
            let elapsed = contenders[index].time(cases);
            samples[index].push(elapsed.as_secs_f64() * 1e6 / cases.len() as f64);
        }
    }
    let summarise = |(contender, mut samples): (&Contender, Vec<f64>)| {
        samples.sort_by(f64::total_cmp);
        let microseconds = samples[samples.len() / 10];
        Time { name: contender.name, unranked: contender.unranked, microseconds }
    };
    contenders.iter().zip(samples).map(summarise).collect()
}
