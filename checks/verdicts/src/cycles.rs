//! Prepares a job's trace for llvm-mca, and reads its report.
//!
//! The trace becomes one straight line of AArch64 assembly. So caches, branches and store forwarding are ideal.

use std::collections::HashMap;
use std::fs;
use std::path::{Path, PathBuf};

use crate::{Result, jobs, read};

/// Writes each job to `folder`, as its name with `.s` after it. `listing` is what `llvm-objdump -d` prints.
pub fn write_jobs(
    listing: &str,
    jobs: &str,
    addresses: &[Vec<u64>],
    core: &str,
    folder: &Path,
) -> Result<String> {
    let code: HashMap<u64, String> = listing.lines().filter_map(|line| parse(line, core)).collect();
    let jobs = jobs::with_paths(jobs, addresses)?;
    for (job, addresses) in &jobs {
        fs::write(file_of(folder, job.name, "s"), straight_line(&code, addresses)?)?;
    }
    Ok(format!("traced {} jobs for {core}", jobs.len()))
}

/// Rewrites the lines of `jobs` with their cycles, for those that have a report in `folder`.
pub fn modelled(jobs: &str, folder: &Path) -> Result<String> {
    let mut lines = Vec::new();
    for job in jobs::parse(jobs)? {
        let report = file_of(folder, job.name, "report");
        if report.exists() {
            let traced = read(file_of(folder, job.name, "s"))?.lines().count();
            lines.push(format!(
                "{} {} {}",
                job.name,
                cycles_in(&read(report)?, traced)?,
                job.items
            ));
        }
    }
    Ok(lines.join("\n"))
}

fn file_of(folder: &Path, job: &str, extension: &str) -> PathBuf {
    folder.join(format!("{}.{extension}", job.replace('/', "-")))
}

fn straight_line(code: &HashMap<u64, String>, addresses: &[u64]) -> Result<String> {
    let line = |address| match code.get(address) {
        Some(line) => Ok(line.as_str()),
        None => {
            Err(format!("the listing lacks address {address:x}; is the program static?").into())
        }
    };
    addresses.iter().map(line).collect()
}

/// The address and the instruction on a line of the listing.
fn parse(line: &str, core: &str) -> Option<(u64, String)> {
    let (address, instruction) = line.trim_start().split_once(':')?;
    let instruction = instruction.split("//").next()?.split(" <").next()?.trim();
    let (name, operands) = instruction.split_once('\t').unwrap_or((instruction, ""));
    let address = u64::from_str_radix(address, 16).ok()?;
    Some((address, for_the_model(name, operands, core) + "\n"))
}

fn for_the_model(name: &str, operands: &str, core: &str) -> String {
    const BRANCHES: [&str; 9] = ["b", "bl", "br", "blr", "ret", "cbz", "cbnz", "tbz", "tbnz"];
    const PRODUCTS: [&str; 5] = ["mul", "mla", "mls", "sqdmulh", "sqrdmulh"];
    if BRANCHES.contains(&name) || name.starts_with("b.") {
        // A branch takes its slot and no more. llvm-mca would charge a call a hundred cycles.
        "b .".into()
    } else if name.starts_with("adr") || name == "ldr" && !operands.contains('[') {
        format!("{name} {}, .", operands.split(',').next().unwrap_or_default())
    } else if core == "neoverse-n1"
        && PRODUCTS.contains(&name)
        && operands.contains(".8h")
        && let Some((registers, _lane)) = operands.split_once(".h[")
    {
        // LLVM 22 makes a product with one element four times too cheap on this core.
        format!("{name} {registers}.8h")
    } else {
        format!("{name} {operands}")
    }
}

/// llvm-mca drops an instruction that it does not know, which must not pass for a gain.
fn cycles_in(report: &str, traced: usize) -> Result<usize> {
    let figure = |label: &str| -> Result<usize> {
        let text = report.lines().find_map(|line| line.strip_prefix(label));
        Ok(text.ok_or_else(|| format!("llvm-mca's report lacks '{label}'"))?.trim().parse()?)
    };
    let known = figure("Instructions:")?;
    if known * 1000 < traced * 999 {
        return Err(format!("llvm-mca knows only {known} of {traced} instructions").into());
    }
    figure("Total Cycles:")
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_fails;

    const LISTING: &str = "0000000000400000 <main>:
  400000:      \tadrp\tx0, 0x4a0000 <table>
  400004:      \tsqrdmulh\tv0.8h, v1.8h, v2.h[3]
  400008:      \tmov\tw1, #0xd01              // =3329
  40000c:      \tb.ne\t0x400004 <main+0x4>
";

    fn straightened(core: &str, addresses: &[u64]) -> Result<String> {
        straight_line(&LISTING.lines().filter_map(|line| parse(line, core)).collect(), addresses)
    }

    #[test]
    fn a_trace_becomes_one_line_of_code() {
        let code = straightened("neoverse-v1", &[0x400000, 0x40000c, 0x400004, 0x400008]).unwrap();
        assert_eq!(code, "adrp x0, .\nb .\nsqrdmulh v0.8h, v1.8h, v2.h[3]\nmov w1, #0xd01\n");
        let corrected = straightened("neoverse-n1", &[0x400004]).unwrap();
        assert_eq!(corrected, "sqrdmulh v0.8h, v1.8h, v2.8h\n");
        assert_fails(straightened("neoverse-v1", &[0x400010]), "lacks address 400010");
    }

    #[test]
    fn a_report_must_cover_the_trace() {
        let report = "Iterations: 1\nInstructions:      900\nTotal Cycles:      300\n";
        assert_eq!(cycles_in(report, 900).unwrap(), 300);
        assert_fails(cycles_in(report, 1000), "only 900 of 1000");
        assert_fails(cycles_in("", 1), "lacks 'Instructions:'");
    }
}
