//! No function may divide, unless it divides a length, since a division's time depends on its operands.
//!
//! `assembly` finds the functions that have a divide instruction or call a division routine. At `opt-level` z, and
//! for wasm, LLVM also divides to count the items of a slice. `llvm` reads LLVM's own code to tell those apart, and
//! to find divisions by a multiple of q, whatever instructions they became.

mod assembly;
mod llvm;

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::Result;

/// These crates handle no secret: they are the programs around the jobs, and the ASN.1 parser.
const UNSCANNED_CRATES: [&str; 5] = ["paths", "taint", "kyber_costs", "der", "const_oid"];

/// These functions divide in other ways, and are given nothing but the length of an iterator, of base64 text or of an
/// ASN.1 tag. Each is named by parts of its mangled symbol, in order.
const GIVEN_ONLY_LENGTHS: [&[&str]; 7] = [
    &["TrustedRandomAccessNoCoerce4size"],
    &["ZipImpl", "3new"],
    &["der..tag..Tag"],
    &["der..header..Header", "6encode"],
    &["16last_block_start"],
    &["18base64_len_wrapped"],
    &["24encapsulated_len_wrapped"],
];

/// These functions of `kyber-constant-time` divide on purpose, to show that the scan sees each kind of division.
const PLANTED: [&str; 2] = ["planted8division11by_variable", "planted8division4by_q"];

/// The symbols of the functions that the scan has found, over all files.
#[derive(Default)]
struct Findings {
    /// They divide in the assembly, or by a multiple of q in LLVM's code.
    dividing: BTreeSet<String>,
    /// In LLVM's code, they divide what looks like a length.
    of_lengths: BTreeSet<String>,
    /// In LLVM's code, they divide something else.
    of_others: BTreeSet<String>,
}

/// Scans the `*.s` and `*.ll` files that rustc has left in `folder`.
pub fn judge_folder(folder: &Path) -> Result<String> {
    let mut findings = Findings::default();
    for entry in fs::read_dir(folder).map_err(|error| format!("{}: {error}", folder.display()))? {
        let path = entry?.path();
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        if UNSCANNED_CRATES.contains(&name.split('-').next().unwrap_or_default()) {
            continue;
        }
        if name.ends_with(".s") {
            assembly::scan(&crate::read(&path)?, &mut findings);
        } else if name.ends_with(".ll") {
            llvm::scan(&crate::read(&path)?, &mut findings);
        }
    }
    findings.judge()
}

impl Findings {
    fn judge(&self) -> Result<String> {
        let (excused, guilty): (Vec<&str>, Vec<&str>) =
            self.dividing.iter().map(String::as_str).partition(|name| self.only_lengths(name));
        if let Some(missed) = PLANTED.iter().find(|&p| !guilty.iter().any(|name| name.contains(p)))
        {
            return Err(format!("the scan did not find {missed}").into());
        }
        let is_planted = |name: &str| PLANTED.iter().any(|planted| name.contains(planted));
        let guilty: Vec<&str> = guilty.into_iter().filter(|name| !is_planted(name)).collect();
        if !guilty.is_empty() {
            return Err(format!("these functions divide:\n{}", guilty.join("\n")).into());
        }
        Ok(format!("no division, except of lengths in {} functions", excused.len()))
    }

    fn only_lengths(&self, name: &str) -> bool {
        let has_in_order = |parts: &&[&str]| {
            parts.iter().try_fold(name, |rest, part| Some(rest.split_once(part)?.1)).is_some()
        };
        GIVEN_ONLY_LENGTHS.iter().any(has_in_order)
            || (self.of_lengths.contains(name) && !self.of_others.contains(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::assert_fails;

    /// Judges a build that has the planted divisions and a function `name` with a divide instruction, whose LLVM code
    /// has these `operations`.
    fn verdict(name: &str, operations: &[&str]) -> Result<String> {
        let mut findings = Findings::default();
        for name in [PLANTED[0], PLANTED[1], name] {
            assembly::scan(&format!("{name}:\n\tdivq %rcx\n"), &mut findings);
        }
        let body: String = operations.iter().map(|line| format!("  %r = {line}\n")).collect();
        llvm::scan(&format!("define void @{name}() {{\n{body}}}\n"), &mut findings);
        findings.judge()
    }

    #[test]
    fn a_function_that_divides_only_lengths_is_excused() {
        let report = verdict("count", &["udiv exact i64 %n, 384"]).unwrap();
        assert!(report.ends_with("in 1 functions"), "{report}");
        verdict("_ZN4core7ZipImpl$GT$3new17h0E", &["udiv i64 %n, %m"]).unwrap();
    }

    #[test]
    fn any_other_division_fails() {
        assert_fails(verdict("compress", &[]), "divide:\ncompress");
        assert_fails(verdict("both", &["udiv i64 %n, 384", "urem i16 %c, 5"]), "divide:\nboth");
        assert_fails(verdict("3new7ZipImpl", &[]), "divide:\n3new");
    }

    #[test]
    fn a_scan_that_misses_a_planted_division_fails() {
        for [found, missed] in [PLANTED, [PLANTED[1], PLANTED[0]]] {
            let findings = Findings { dividing: [found.into()].into(), ..Findings::default() };
            assert_fails(findings.judge(), missed);
        }
        assert_fails(judge_folder(Path::new("src")), "did not find");
    }
}
