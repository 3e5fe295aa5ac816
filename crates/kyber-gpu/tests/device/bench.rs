//! The benchmark runs, and fills its tables.

use std::process::Command;

/// Returns the number of figures in each row that was run, after its first `labels` cells.
fn figures(arguments: &str, labels: usize) -> Vec<usize> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kyber-gpu-bench"));
    command.args("-a ml-kem-512 --chunks 1 --milliseconds 0".split(' '));
    let output = command.args(arguments.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let count = |row: &str| {
        let cells = row.split_whitespace().skip(labels);
        cells.filter(|cell| cell.parse().is_ok_and(f64::is_normal)).count()
    };
    let table = String::from_utf8(output.stdout).unwrap();
    table.lines().skip(4).filter(|row| !row.contains("not run")).map(count).collect()
}

#[test]
#[ignore = "needs an OpenCL device"]
fn one_row_by_default() {
    assert_eq!(figures("--device 0", 4), [15]);
}

#[test]
#[ignore = "needs an OpenCL device, and is slow"]
fn slow_a_sweep_has_every_build_and_size() {
    assert_eq!(figures("--device 0 --sweep", 4), [15; 8 + 4 + 6]);
}

#[test]
fn the_host_alone_has_five_rates_and_two_ratios_for_each_operation() {
    assert_eq!(figures("--host-only --chunk-len 2000", 1), [7; 5]);
}
