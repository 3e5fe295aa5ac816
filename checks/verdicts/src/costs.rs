//! Instruction counts or modelled cycles, and their limits.

use std::fmt::Write;

use crate::trace::Path;
use crate::{Result, jobs};

/// The first job is empty, so its cost is the overhead that every job has.
const EMPTY_JOB: &str = "nothing";

/// Rewrites the lines of `jobs` with the instructions in QEMU's trace, where they had its clock.
pub fn counted(jobs: &str, paths: &[Path]) -> Result<String> {
    let lines = jobs::with_paths(jobs, paths)?
        .into_iter()
        .map(|(job, path)| format!("{} {} {}", job.name, path.blocks, job.items));
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

/// The instructions for one item of each job, on one backend.
#[derive(Debug)]
pub struct Costs {
    backend: String,
    jobs: Vec<(String, f64)>,
}

impl Costs {
    pub fn parse(backend: &str, text: &str) -> Result<Self> {
        let jobs = jobs::parse(text)?;
        let Some((empty, jobs)) = jobs.split_first().filter(|(first, _)| first.name == EMPTY_JOB)
        else {
            return Err(format!("{backend}: the first job is not '{EMPTY_JOB}'").into());
        };
        // A count of zero would pass every limit, and means that the counting is broken.
        if let Some(job) = jobs.iter().find(|job| job.cost <= empty.cost) {
            return Err(format!("{backend}: {} costs no more than the empty job", job.name).into());
        }
        let per_item = |job: &jobs::Job<'_>| (job.cost - empty.cost) as f64 / f64::from(job.items);
        let jobs = jobs.iter().map(|job| (job.name.into(), per_item(job))).collect();
        Ok(Self { backend: backend.into(), jobs })
    }

    fn of(&self, job: &str) -> Result<f64> {
        let found = self.jobs.iter().find(|(name, _)| name == job);
        Ok(found.ok_or_else(|| format!("{} has no job '{job}'", self.backend))?.1)
    }

    pub fn at_most(&self, job: &str, limit: f64) -> Result<String> {
        let cost = self.of(job)?;
        within(cost, limit, format!("{} {job}: {}", self.backend, cost.trunc()))
    }

    pub fn cheaper(&self, job: &str, other_job: &str) -> Result<String> {
        let ratio = self.of(job)? / self.of(other_job)?;
        within(ratio, 1.0, format!("{} {job}: {ratio:.2} of {other_job}", self.backend))
    }

    /// The limit is a multiple of what the job costs on the `other` backend.
    pub fn at_most_times(&self, job: &str, limit: f64, other: &Self) -> Result<String> {
        let ratio = self.of(job)? / other.of(job)?;
        within(ratio, limit, format!("{} {job}: {ratio:.2} of {}", self.backend, other.backend))
    }
}

fn within(found: f64, limit: f64, description: String) -> Result<String> {
    if found <= limit {
        Ok(format!("ok: {description}, limit {limit}"))
    } else {
        Err(format!("{description} is over its limit of {limit}").into())
    }
}

/// A row for each job, and a column for each backend. A job that a backend lacks has a dash.
pub fn table(columns: &[Costs]) -> Result<String> {
    let mut table = format!("{:24}", "");
    let mut rows: Vec<&str> = Vec::new();
    for column in columns {
        write!(table, "{:>14}", column.backend)?;
        for (job, _) in &column.jobs {
            if !rows.contains(&job.as_str()) {
                rows.push(job);
            }
        }
    }
    for job in rows {
        write!(table, "\n{job:24}")?;
        for column in columns {
            let cell = column.of(job).map_or("-".into(), |cost| cost.trunc().to_string());
            write!(table, "{cell:>14}")?;
        }
    }
    Ok(table)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_fails;

    fn fast() -> Costs {
        Costs::parse("fast", "nothing 10 1\nntt 110 1\nbatch 810 16\n").unwrap()
    }

    fn slow() -> Costs {
        Costs::parse("slow", "nothing 20 1\nntt 220 1\n").unwrap()
    }

    #[test]
    fn a_limit_is_on_one_item_without_the_overhead() {
        fast().at_most("batch", 50.0).unwrap();
        assert_fails(fast().at_most("batch", 49.0), "fast batch: 50 is over");
    }

    #[test]
    fn a_limit_may_be_a_ratio() {
        fast().at_most_times("ntt", 0.5, &slow()).unwrap();
        assert_fails(fast().at_most_times("ntt", 0.49, &slow()), "0.50 of slow is over");
    }

    #[test]
    fn one_job_may_be_the_limit_of_another() {
        fast().cheaper("batch", "ntt").unwrap();
        assert_fails(fast().cheaper("ntt", "batch"), "2.00 of batch is over");
    }

    #[test]
    fn a_job_that_was_not_counted_fails() {
        assert_fails(fast().at_most("keygen", 1e9), "no job 'keygen'");
        assert_fails(fast().at_most_times("batch", 1e9, &slow()), "slow has no job");
        assert_fails(Costs::parse("fast", ""), "the first job");
        assert_fails(Costs::parse("fast", "ntt 110 1\n"), "the first job");
        assert_fails(Costs::parse("fast", "nothing 0 1\nntt 0 1\n"), "no more than the empty job");
    }

    #[test]
    fn the_trace_replaces_the_clock() {
        let paths = [4, 90].map(|blocks| Path { blocks, digest: 0 });
        assert_eq!(counted("nothing 7 1\nntt 8 2\n", &paths).unwrap(), "nothing 4 1\nntt 90 2");
    }

    #[test]
    fn the_table_keeps_each_count_under_its_backend() {
        let table = table(&[slow(), fast()]).unwrap();
        let cells: Vec<_> = table.split_whitespace().collect();
        assert_eq!(cells, ["slow", "fast", "ntt", "200", "100", "batch", "-", "50"]);
    }
}
