//! Each job of the constant-time check runs several times with different secrets, and must run alike.

use std::collections::BTreeMap;
use std::fmt::Debug;

use crate::trace::Path;
use crate::{Result, jobs};

/// This job branches on its secret. A comparison that does not notice that could notice nothing.
const PLANTED: &str = "planted";

pub fn same_paths(jobs: &str, paths: &[Path]) -> Result<String> {
    let runs = jobs::with_paths(jobs, paths)?.into_iter().map(|(job, path)| (job.name, path));
    all_alike("paths", runs)
}

pub fn same_counts(jobs: &str) -> Result<String> {
    all_alike("instruction counts", jobs::parse(jobs)?.into_iter().map(|job| (job.name, job.cost)))
}

fn all_alike<'a, T: Debug + PartialEq>(
    what: &str,
    runs: impl Iterator<Item = (&'a str, T)>,
) -> Result<String> {
    let mut jobs: BTreeMap<&str, Vec<T>> = BTreeMap::new();
    for (name, result) in runs {
        jobs.entry(name).or_default().push(result);
    }
    let differ = |results: &[T]| results.iter().any(|result| *result != results[0]);
    if !jobs.remove(PLANTED).is_some_and(|results| differ(&results)) {
        return Err(format!("the {what} do not show the planted branch").into());
    }
    if jobs.is_empty() {
        return Err("no job ran".into());
    }
    let mut faults = Vec::new();
    for (name, results) in &jobs {
        if results.len() < 2 {
            faults.push(format!("{name} ran only once, so nothing was compared"));
        } else if differ(results) {
            faults.push(format!("the {what} of {name} differ: {results:?}"));
        }
    }
    if !faults.is_empty() {
        return Err(faults.join("\n").into());
    }
    Ok(format!("{what} are the same for every secret, in {} jobs", jobs.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_fails;

    const CAUGHT: &str = "planted 5 1\nplanted 9 1\n";

    #[test]
    fn equal_counts_pass() {
        let report = same_counts(&format!("{CAUGHT}a 7 1\nb 8 1\na 7 1\nb 8 1\n")).unwrap();
        assert!(report.ends_with("in 2 jobs"), "{report}");
    }

    #[test]
    fn one_different_count_fails() {
        assert_fails(same_counts(&format!("{CAUGHT}a 7 1\na 7 1\na 8 1\n")), "of a differ");
    }

    #[test]
    fn a_comparison_that_shows_nothing_fails() {
        assert_fails(same_counts(""), "planted");
        assert_fails(same_counts("planted 5 1\nplanted 5 1\na 7 1\na 7 1\n"), "planted");
        assert_fails(same_counts(CAUGHT), "no job ran");
        assert_fails(same_counts(&format!("{CAUGHT}a 7 1\n")), "only once");
    }

    #[test]
    fn paths_are_compared_by_their_addresses_and_not_by_the_clock() {
        let jobs = format!("{CAUGHT}a 7 1\na 8 1\n");
        let paths = |digests: [u64; 4]| digests.map(|digest| Path { blocks: 3, digest });
        same_paths(&jobs, &paths([1, 2, 3, 3])).unwrap();
        assert_fails(same_paths(&jobs, &paths([1, 2, 3, 4])), "of a differ");
    }
}
