//! The registers, frames and spills of the GPU's kernels, from the log of `ptxas -v`.

use crate::Result;

/// The program has one kernel for each of the five jobs, and two that transpose.
const KERNELS: usize = 7;

/// Reports a line for each kernel, with its name, registers, bytes of frame and bytes of spills.
pub fn judge(log: &str) -> Result<String> {
    let mut rows = Vec::new();
    let mut spilling = Vec::new();
    for section in log.split("Function properties for ").skip(1) {
        let name = section.lines().next().unwrap_or_default();
        let bytes = |what| number_before(section, what).ok_or(format!("{name}: no{what}"));
        let frame = bytes(" bytes stack frame")?;
        let spills = bytes(" bytes spill stores")? + bytes(" bytes spill loads")?;
        if spills > 0 {
            spilling.push(name);
        }
        // A function that is not a kernel has no line for its registers.
        if let Some(registers) = number_before(section, " registers") {
            rows.push(format!("{name:22}{registers:10}{frame:7}{spills:8}"));
        }
    }
    let report = rows.join("\n");
    if !spilling.is_empty() {
        return Err(format!("registers spill in {}\n{report}", spilling.join(", ")).into());
    }
    if rows.len() != KERNELS {
        return Err(format!("{} kernels, not {KERNELS}\n{report}", rows.len()).into());
    }
    Ok(report)
}

fn number_before(text: &str, words: &str) -> Option<u32> {
    text.split_once(words)?.0.split_whitespace().next_back()?.parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_fails;

    /// A log with one kernel for each number of bytes that are loaded from spills.
    fn log(spills: &[u32]) -> String {
        let kernel = |(i, spills)| {
            format!(
                "ptxas info    : Function properties for kernel_{i}\n    \
                 96 bytes stack frame, 0 bytes spill stores, {spills} bytes spill loads\n\
                 ptxas info    : Used 128 registers, used 0 barriers\n"
            )
        };
        spills.iter().enumerate().map(kernel).collect()
    }

    #[test]
    fn seven_kernels_without_spills_pass() {
        let report = judge(&log(&[0; 7])).unwrap();
        assert!(report.split_whitespace().take(4).eq(["kernel_0", "128", "96", "0"]), "{report}");
    }

    #[test]
    fn a_spill_or_a_missing_kernel_fails() {
        assert_fails(judge(&log(&[0, 0, 8, 0, 0, 0, 0])), "spill in kernel_2");
        assert_fails(judge(&log(&[0; 6])), "6 kernels");
        assert_fails(judge(&log(&[0; 7]).replace("spill loads", "loads")), "no bytes spill loads");
    }
}
