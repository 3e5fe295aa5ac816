//! A run of `cargo test` must have run the tests that it asked for.
//!
//! The harness succeeds when a filter matches nothing, so a renamed module would otherwise drop out of a check.

use std::io::{BufRead, Write};

use crate::Result;

/// The harness's options whose value is the next argument, and so is not a filter.
const OPTIONS_WITH_VALUES: [&str; 4] = ["--color", "--format", "--skip", "--test-threads"];

/// Judges the `output` of `command`, and copies it to `log` without the lines of tests that passed.
///
/// Each filter must select a test that passes. Without filters, each test program must have one.
pub fn judge(command: &[&str], output: impl BufRead, mut log: impl Write) -> Result<String> {
    let mut passed = Vec::new();
    let mut has_idle_program = false;
    for line in output.split(b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        has_idle_program |= line.starts_with("test result: ok. 0 passed");
        match line.strip_prefix("test ").and_then(|rest| rest.strip_suffix(" ... ok")) {
            Some(name) => passed.push(name.to_owned()),
            None if line.is_empty() => {}
            None => writeln!(log, "{line}")?,
        }
    }
    let filters = filters(command);
    if let Some(filter) = filters.iter().find(|&f| !passed.iter().any(|name| name.contains(f))) {
        return Err(format!("no test that matches '{filter}' has passed").into());
    }
    if passed.is_empty() || (filters.is_empty() && has_idle_program) {
        return Err("a test program has passed no test".into());
    }
    Ok(format!("{} tests passed", passed.len()))
}

fn filters<'a>(command: &[&'a str]) -> Vec<&'a str> {
    let mut arguments = command.iter().skip_while(|&&argument| argument != "--");
    let mut filters = Vec::new();
    while let Some(&argument) = arguments.next() {
        if OPTIONS_WITH_VALUES.contains(&argument) {
            arguments.next();
        } else if !argument.starts_with('-') {
            filters.push(argument);
        }
    }
    filters
}

#[cfg(test)]
mod tests {
    use std::io;

    use super::*;
    use crate::assert_fails;

    const BUSY: &str = "running 3 tests\ntest ntt::inverse ... ok\ntest add::wraps - should panic ... ok\n\
                        test slow::sweep ... ignored, slow\n\ntest result: ok. 2 passed; 0 failed\n";
    const IDLE: &str = "running 0 tests\n\ntest result: ok. 0 passed; 0 failed\n";

    fn verdict(harness_arguments: &str, output: &str) -> Result<String> {
        let command = format!("cargo test --test kernels -- {harness_arguments}");
        judge(&command.split_whitespace().collect::<Vec<_>>(), output.as_bytes(), io::sink())
    }

    #[test]
    fn every_filter_must_select_a_test_that_passes() {
        let output = [BUSY, IDLE].concat();
        assert_eq!(verdict("ntt:: add::", &output).unwrap(), "2 tests passed");
        assert_fails(verdict("ntt:: renamed::", &output), "'renamed::'");
        assert_fails(verdict("slow::", &output), "'slow::'");
    }

    #[test]
    fn options_and_their_values_are_not_filters() {
        verdict("--ignored --skip other --format pretty ntt::", BUSY).unwrap();
    }

    #[test]
    fn without_filters_every_program_must_pass_a_test() {
        verdict("", BUSY).unwrap();
        assert_fails(verdict("", &[BUSY, IDLE].concat()), "no test");
        assert_fails(verdict("", ""), "no test");
    }

    #[test]
    fn the_log_keeps_failures() {
        let mut log = Vec::new();
        judge(&[], &b"test a ... ok\ntest b ... FAILED\npanicked"[..], &mut log).unwrap();
        assert_eq!(log, b"test b ... FAILED\npanicked\n");
    }
}
