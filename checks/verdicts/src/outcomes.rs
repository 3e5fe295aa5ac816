//! A fuzz target must reach every outcome that it announces. `fuzz/src/tally.rs` writes these lines.

use std::collections::BTreeMap;

use crate::Result;

pub fn judge(log: &str) -> Result<String> {
    // An outcome is announced with a count of zero, and its last line has its highest count.
    let mut counts = BTreeMap::new();
    for line in log.lines().filter_map(|line| line.strip_prefix("outcome: ")) {
        let (name, count) = line.rsplit_once(": ").ok_or_else(|| format!("no count: {line}"))?;
        counts.insert(name, count.parse::<u64>()?);
    }
    if counts.is_empty() {
        return Err("the target announced no outcome".into());
    }
    let missed: Vec<&str> =
        counts.iter().filter(|&(_, &count)| count == 0).map(|(&name, _)| name).collect();
    if !missed.is_empty() {
        return Err(format!("never reached: {}", missed.join(", ")).into());
    }
    let lines = counts.iter().map(|(name, count)| format!("   {name}: at least {count}"));
    Ok(lines.collect::<Vec<_>>().join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_fails;

    const ONE_OF_TWO: &str =
        "outcome: pem: 0\noutcome: public key: 0\n#2 INITED\noutcome: pem: 1\noutcome: pem: 2\n";

    #[test]
    fn the_last_count_is_reported() {
        let report = judge(&format!("{ONE_OF_TWO}outcome: public key: 1\n")).unwrap();
        assert_eq!(report, "   pem: at least 2\n   public key: at least 1");
    }

    #[test]
    fn a_missed_outcome_fails() {
        assert_fails(judge(ONE_OF_TWO), "never reached: public key");
    }

    #[test]
    fn a_log_without_outcomes_fails() {
        assert_fails(judge("#2 DONE\n"), "no outcome");
    }
}
