//! Sorts the divisions in LLVM's code by their type and divisor.
//!
//! A division is of a length if it divides a pointer-sized integer by a constant that is no multiple of q.

use super::Findings;

const Q: i128 = 3329;

pub(super) fn scan(file: &str, findings: &mut Findings) {
    let mut length_types: &[&str] = &["i64"];
    let mut function = "";
    for line in file.lines() {
        if line.starts_with("target datalayout") && line.contains("-p:32:") {
            // LLVM may have narrowed a 32-bit length to 16 bits.
            length_types = &["i32", "i16"];
        } else if let Some(definition) = line.strip_prefix("define ") {
            let symbol = definition.split_once('@').map_or("", |(_, symbol)| symbol);
            function = symbol.split('(').next().unwrap_or_default().trim_matches('"');
        } else if let Some(operands) = division(line) {
            let divisor = constant_divisor(operands);
            let is_by_q = divisor.is_some_and(|divisor| divisor % Q == 0);
            let is_length = operands.split(' ').any(|word| length_types.contains(&word));
            if is_length && divisor.is_some_and(|divisor| divisor > 0) && !is_by_q {
                findings.of_lengths.insert(function.into());
            } else {
                findings.of_others.insert(function.into());
            }
            if is_by_q {
                findings.dividing.insert(function.into());
            }
        }
    }
}

/// Of a line such as `%r = udiv i64 %n, 384, !dbg !7`, returns `i64 %n, 384`.
fn division(line: &str) -> Option<&str> {
    let (operation, operands) = line.split_once(" = ")?.1.split_once(' ')?;
    let operands = operands.split(", !").next()?;
    matches!(operation, "sdiv" | "udiv" | "srem" | "urem").then_some(operands)
}

/// A vector's divisor is written `splat (i16 3329)`.
fn constant_divisor(operands: &str) -> Option<i128> {
    operands.rsplit(' ').next()?.trim_end_matches(')').parse().ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Whether `operation` counts as one of a length, and whether as a division by q.
    fn sort(layout: &str, operation: &str) -> (bool, bool) {
        let file = format!(
            "target datalayout = \"{layout}\"\ndefine internal i32 @\"f$LT$\"(i32 %x) {{\n  %r = {operation}\n}}\n"
        );
        let mut findings = Findings::default();
        scan(&file, &mut findings);
        let is_length = findings.of_lengths.contains("f$LT$");
        assert_ne!(is_length, findings.of_others.contains("f$LT$"), "{operation}");
        (is_length, findings.dividing.contains("f$LT$"))
    }

    const WIDE: &str = "e-m:e-p270:32:32-i64:64";
    const NARROW: &str = "e-m:e-p:32:32-i64:64";

    #[test]
    fn a_length_is_pointer_sized_and_divided_by_a_constant() {
        assert_eq!(sort(WIDE, "udiv exact i64 %n, 384, !dbg !7"), (true, false));
        assert_eq!(sort(NARROW, "urem i16 %n, 384"), (true, false));
        assert_eq!(sort(WIDE, "udiv i32 %n, 384"), (false, false));
        assert_eq!(sort(NARROW, "udiv i64 %n, 384"), (false, false));
        assert_eq!(sort(WIDE, "udiv i64 %n, %m"), (false, false));
    }

    #[test]
    fn a_multiple_of_q_is_always_a_division() {
        assert_eq!(sort(WIDE, "udiv i64 %c, 6658"), (false, true));
        assert_eq!(sort(NARROW, "srem i32 %c, 3329, !dbg !7"), (false, true));
        assert_eq!(sort(WIDE, "urem <8 x i16> %c, splat (i16 3329)"), (false, true));
    }
}
