//! Each job of the constant-time check runs several times with different secrets, and must run alike.

use std::collections::BTreeMap;

use crate::trace::Path;
use crate::{Result, jobs};

/// This job branches on its secret. A comparison that does not notice that could notice nothing.
const PLANTED: &str = "planted";

pub fn same_paths(jobs: &str, paths: &[Path]) -> Result<String> {
    let mut runs: BTreeMap<&str, Vec<Path>> = BTreeMap::new();
    for (job, path) in jobs::with_paths(jobs, paths)? {
        runs.entry(job.name).or_default().push(path);
    }
    let differ = |results: &[Path]| results.iter().any(|result| *result != results[0]);
    if !runs.remove(PLANTED).is_some_and(|results| differ(&results)) {
        return Err("the paths do not show the planted branch".into());
    }
    if runs.is_empty() {
        return Err("no job ran".into());
    }
    let mut faults = Vec::new();
    for (name, results) in &runs {
        if results.len() < 2 {
            faults.push(format!("{name} ran only once, so nothing was compared"));
        } else if differ(results) {
            faults.push(format!("the paths of {name} differ: {results:?}"));
        }
    }
    if !faults.is_empty() {
        return Err(faults.join("\n").into());
    }
    Ok(format!("paths are the same for every secret, in {} jobs", runs.len()))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_fails;

    const CAUGHT: [(&str, u64); 2] = [("planted", 1), ("planted", 2)];

    /// Each run is a job's name and the digest of its path. No two take the same time, which must not matter.
    fn judge(runs: &[&[(&str, u64)]]) -> Result<String> {
        let runs = runs.concat();
        let line = |(time, (name, _)): (usize, &(&str, u64))| format!("{name} {time} 1\n");
        let paths: Vec<_> = runs.iter().map(|&(_, digest)| Path { blocks: 3, digest }).collect();
        same_paths(&runs.iter().enumerate().map(line).collect::<String>(), &paths)
    }

    #[test]
    fn equal_paths_pass() {
        let report = judge(&[&CAUGHT, &[("a", 7), ("b", 8), ("a", 7), ("b", 8)]]).unwrap();
        assert!(report.ends_with("in 2 jobs"), "{report}");
    }

    #[test]
    fn one_different_path_fails() {
        assert_fails(judge(&[&CAUGHT, &[("a", 7), ("a", 7), ("a", 8)]]), "of a differ");
    }

    #[test]
    fn a_comparison_that_shows_nothing_fails() {
        assert_fails(judge(&[&[("a", 7); 2]]), "planted");
        assert_fails(judge(&[&[("planted", 1); 2], &[("a", 7); 2]]), "planted");
        assert_fails(judge(&[&CAUGHT]), "no job ran");
        assert_fails(judge(&[&CAUGHT, &[("a", 7)]]), "only once");
    }
}
