//! The benchmark runs, and fills its table.

use std::process::Command;

/// Returns the names of the options in each row.
fn rows(arguments: &str) -> Vec<String> {
    let mut command = Command::new(env!("CARGO_BIN_EXE_kyber-gpu-bench"));
    command.args("--device 0 -a ml-kem-512 --chunks 1 --milliseconds 0".split(' '));
    let output = command.args(arguments.split_whitespace()).output().unwrap();
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let check = |row: &str| {
        let cells: Vec<_> = row.split_whitespace().filter(|&cell| cell != "/").collect();
        let rates = cells[4..].iter().filter(|cell| cell.parse().is_ok_and(f64::is_finite));
        assert!(rates.count() == 10 || row.contains("not run"), "{row}");
        cells[..4].join(" ")
    };
    String::from_utf8(output.stdout).unwrap().lines().skip(4).map(check).collect()
}

#[test]
#[ignore = "needs an OpenCL device"]
fn one_row_by_default() {
    assert_eq!(rows("").len(), 1);
}

#[test]
#[ignore = "needs an OpenCL device, and is slow"]
fn slow_a_sweep_has_every_build_and_size() {
    assert_eq!(rows("--sweep").len(), 8 + 4 + 6);
}
