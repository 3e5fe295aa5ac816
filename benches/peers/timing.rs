//! Times the contenders of one row in turns.

use kyber_workspace::timing;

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
    let times = timing::interleave(contenders.len(), rounds, |index, round| {
        let cases = &workload.groups[round % workload.groups.len()];
        // One operation, not counted, brings back the code that the others have evicted.
        contenders[index].time(&cases[..1]);
        contenders[index].time(cases).as_secs_f64() * 1e6 / cases.len() as f64
    });
    let name = |(contender, microseconds): (&Contender, f64)| Time {
        name: contender.name,
        unranked: contender.unranked,
        microseconds,
    };
    contenders.iter().zip(times).map(name).collect()
}
