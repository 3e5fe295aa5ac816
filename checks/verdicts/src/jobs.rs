//! The lines of `job cost items` that `kyber-costs` and `paths` print.

use crate::Result;

#[derive(Debug, PartialEq)]
pub struct Job<'a> {
    pub name: &'a str,
    /// The nanoseconds of one call, which in Bochs are its instructions.
    pub cost: u64,
    /// How many items the call processed.
    pub items: u32,
}

pub fn parse(text: &str) -> Result<Vec<Job<'_>>> {
    text.lines().map(|line| job(line).ok_or_else(|| format!("not a job: {line}").into())).collect()
}

fn job(line: &str) -> Option<Job<'_>> {
    let [name, cost, items] = line.split(' ').collect::<Vec<_>>()[..] else { return None };
    Some(Job { name, cost: cost.parse().ok()?, items: items.parse().ok().filter(|&n| n > 0)? })
}

/// Pairs each job with its path through QEMU's trace.
pub fn with_paths<'a, P: Clone>(text: &'a str, paths: &[P]) -> Result<Vec<(Job<'a>, P)>> {
    let jobs = parse(text)?;
    if jobs.len() != paths.len() {
        return Err(format!("{} jobs ran, but the trace marks {}", jobs.len(), paths.len()).into());
    }
    Ok(jobs.into_iter().zip(paths.iter().cloned()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_fails;

    #[test]
    fn a_line_has_a_name_and_two_numbers() {
        assert_eq!(parse("ntt 900 2\n").unwrap(), [Job { name: "ntt", cost: 900, items: 2 }]);
        for line in ["ntt 900", "ntt 900 2 1", "ntt many 2", "ntt 900 0", "thread panicked here"] {
            assert_fails(parse(line), "not a job");
        }
    }

    #[test]
    fn every_job_needs_a_path() {
        assert_fails(with_paths::<()>("ntt 900 1\n", &[]), "the trace marks 0");
    }
}
