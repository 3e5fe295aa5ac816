//! Finds divisions in the assembly of x86-64, Arm and wasm.

use std::collections::BTreeSet;

use super::Findings;

/// On Arm, `opt-level` z moves common instructions into functions with this name and a number, which each file counts
/// from zero. Their divisions belong to their callers.
const OUTLINED: &str = "OUTLINED_FUNCTION";

pub(super) fn scan(file: &str, findings: &mut Findings) {
    let mut function = "";
    let mut dividing = BTreeSet::new();
    let mut outlined_calls = Vec::new();
    for line in file.lines() {
        let mut words = line.split_whitespace();
        let Some(first) = words.next() else { continue };
        // Directives and local labels start with a dot.
        if first.starts_with('.') {
            continue;
        }
        if let Some(label) = first.strip_suffix(':').filter(|_| !first.starts_with(['#', '@'])) {
            function = label;
        } else if is_divide_instruction(first) || names_division_routine(line) {
            dividing.insert(function);
        } else if let Some(callee) = words.next().filter(|word| word.starts_with(OUTLINED)) {
            outlined_calls.push((function, callee));
        }
    }
    // One outlined function may call another, so the blame is passed on until it reaches nobody new.
    while let Some(&(caller, _)) = outlined_calls
        .iter()
        .find(|(caller, callee)| dividing.contains(callee) && !dividing.contains(caller))
    {
        dividing.insert(caller);
    }
    dividing.retain(|name| !outlined_calls.iter().any(|(_, callee)| callee == name));
    findings.dividing.extend(dividing.into_iter().map(String::from));
}

fn is_divide_instruction(mnemonic: &str) -> bool {
    let x86 = mnemonic.strip_prefix("div").or(mnemonic.strip_prefix("idiv"));
    // In Thumb code, a condition such as `ne` may follow the mnemonic.
    let arm = mnemonic.strip_prefix("sdiv").or(mnemonic.strip_prefix("udiv"));
    let wasm = mnemonic.strip_prefix("i32.").or(mnemonic.strip_prefix("i64."));
    matches!(x86, Some("b" | "w" | "l" | "q"))
        || arm.is_some()
        || matches!(wasm, Some("div_s" | "div_u" | "rem_s" | "rem_u"))
}

/// The routines are Arm's, such as `__aeabi_uidivmod`, and the compiler's, such as `__udivti3` and `__modsi3`.
fn names_division_routine(line: &str) -> bool {
    line.match_indices("__").any(|(start, _)| {
        let mut words = line[start + 2..].split(|c: char| !c.is_ascii_alphanumeric());
        let (first, second) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        let operation = first.strip_prefix('u').unwrap_or(first);
        let divides = operation.starts_with("div") || operation.starts_with("mod");
        (first == "aeabi" && second.contains("div"))
            || (divides && (operation.ends_with("i3") || operation.ends_with("i4")))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn dividing(files: &[&str]) -> Vec<String> {
        let mut findings = Findings::default();
        files.iter().for_each(|file| scan(file, &mut findings));
        findings.dividing.into_iter().collect()
    }

    #[test]
    fn each_form_of_division_is_found() {
        for line in [
            "divl %ecx",
            "idivq 8(%rsp)",
            "udiv w0, w0, w1",
            "sdivne r0, r0, r1",
            "i32.rem_u",
            "i64.div_s",
            "bl __aeabi_uidivmod",
            "b __aeabi_idiv",
            "callq *__udivti3@GOTPCREL(%rip)",
            "call __umodsi3",
            "bl __divmoddi4",
        ] {
            let file = format!("before:\n\tret\nf:\n.LBB0_1:\n#APP:\n\t{line}\nafter:\n\tret\n");
            assert_eq!(dividing(&[&file]), ["f"], "{line}");
        }
    }

    #[test]
    fn other_lines_are_not_divisions() {
        for line in ["imull %ecx", "bl __aeabi_memcpy", "bl divide", ".functype __udivti3 (i32)"] {
            assert_eq!(dividing(&[&format!("f:\n\t{line}\n")]), [""; 0], "{line}");
        }
    }

    #[test]
    fn an_outlined_division_belongs_to_the_callers_in_its_file() {
        let first = "f:\n\tbl OUTLINED_FUNCTION_0\nOUTLINED_FUNCTION_0:\n\tb.w OUTLINED_FUNCTION_1\n\
                     OUTLINED_FUNCTION_1:\n\tudiv r0, r0, r1\n";
        let second = "g:\n\tbl OUTLINED_FUNCTION_0\nOUTLINED_FUNCTION_0:\n\tadd r0, r0, r1\n";
        assert_eq!(dividing(&[first, second]), ["f"]);
        assert_eq!(
            dividing(&["OUTLINED_FUNCTION_0:\n\tudiv r0, r0, r1\n"]),
            ["OUTLINED_FUNCTION_0"]
        );
    }
}
