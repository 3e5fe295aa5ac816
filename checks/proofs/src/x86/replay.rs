//! Compares the models with a CPU.
//!
//! This writes an assembly function for each form of instruction that the proofs ran. `replay.c` calls each on many operands,
//! and reports a digest of the results. That program must report the same on a CPU as in the interpreter.

use std::collections::BTreeMap;
use std::fmt::Write;

use iced_x86::{ConditionCode, EncodingKind, FlowControl, Instruction, Mnemonic, OpKind, Register};

use super::{Executed, Image, Machine, text};
use crate::domains::taint::Tainted;
use crate::word::Word;

/// Which instructions a program has, and so which CPU it needs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Level {
    Avx2,
    Avx512,
}

/// The place of a memory operand in the `operands` of `replay.c`. Each register has 64 bytes before it.
const MEMORY: usize = 8 * 64;

/// The place of two words whose comparison sets the flags, and then of a byte for each condition.
const FLAGS: usize = MEMORY + 64;

/// The assembly of every form of that `level`.
pub fn program(executed: &[Executed], level: Level) -> String {
    let mut forms = BTreeMap::new();
    for found in executed.iter().filter(|found| level_of(&found.instruction) == Some(level)) {
        forms.entry(form(&found.instruction)).or_insert(*found).conditions |= found.conditions;
    }
    let mut program = String::from(".globl compare_all\ncompare_all:\npush %rax\n");
    for number in 0..forms.len() {
        _ = writeln!(
            program,
            "lea text{number}(%rip), %rdi\nlea case{number}(%rip), %rsi\ncall compare"
        );
    }
    program += "pop %rax\nret\n";
    for (number, found) in forms.into_values().enumerate() {
        let instruction = relocated(found.instruction);
        _ = writeln!(program, "text{number}: .asciz \"{}\"\ncase{number}:", text(&instruction));
        program += &case(&instruction, found.conditions, level);
    }
    program
}

/// What the program reports in the interpreter.
pub fn interpret(image: &Image) -> String {
    let mut machine = Machine::<Tainted>::new(image);
    machine.call("replay", [0, 0]);
    let byte = |address| {
        machine.memory.read_word(address, 1).known().expect("the report is defined") as u8
    };
    (image.symbol("report")..).map(byte).take_while(|&byte| byte != 0).map(char::from).collect()
}

/// Instructions that compute nothing have no level. The program cannot run without those of `control.rs`.
fn level_of(instruction: &Instruction) -> Option<Level> {
    use Mnemonic::*;
    let is_control =
        instruction.flow_control() != FlowControl::Next || instruction.is_stack_instruction();
    let is_hint = matches!(
        instruction.mnemonic(),
        Nop | Endbr64 | Prefetcht0 | Prefetcht1 | Prefetcht2 | Prefetchnta
    );
    if is_control || is_hint || matches!(instruction.mnemonic(), Cpuid | Xgetbv) {
        return None;
    }
    let needs_avx512 = instruction.encoding() == EncodingKind::EVEX
        || registers(instruction).iter().any(|r| r.is_k());
    Some(if needs_avx512 { Level::Avx512 } else { Level::Avx2 })
}

/// All that a model looks at, apart from the values of operands.
fn form(instruction: &Instruction) -> String {
    let operand = |n: u32| match instruction.op_kind(n) {
        OpKind::Immediate8 if instruction.mnemonic() != Mnemonic::Mov => {
            instruction.immediate8().to_string()
        }
        OpKind::Register => {
            let register = instruction.op_register(n);
            let first = (0..n).position(|m| instruction.op_register(m) == register);
            format!("{first:?} {}", (Register::AH..=Register::BH).contains(&register))
        }
        kind => format!("{kind:?}"),
    };
    let operands: Vec<_> = (0..instruction.op_count()).map(operand).collect();
    let masking = (
        instruction.op_mask() != Register::None,
        instruction.zeroing_masking(),
        instruction.is_broadcast(),
    );
    let scale =
        if instruction.mnemonic() == Mnemonic::Lea { instruction.memory_index_scale() } else { 0 };
    format!("{:?} {operands:?} {masking:?} {scale}", instruction.code())
}

/// The registers that the instruction may read or write, each in its full size.
fn registers(instruction: &Instruction) -> Vec<Register> {
    let named = (0..instruction.op_count()).map(|n| instruction.op_register(n));
    let others = [instruction.op_mask(), instruction.memory_base(), instruction.memory_index()];
    // Multiplications imply the first two, and `vzeroupper` has no operand to show its effect.
    let implied = [Register::RAX, Register::RDX, Register::ZMM1];
    let all = named.chain(others).chain(implied).filter(|&register| register != Register::None);
    let mut all: Vec<_> = all.map(Register::full_register).collect();
    all.sort();
    all.dedup();
    all
}

/// The same without the stack pointer, and with its memory operand at a register of its own.
fn relocated(mut instruction: Instruction) -> Instruction {
    let used = registers(&instruction);
    let spare = [Register::RBX, Register::RBP, Register::RSI, Register::RDI]
        .into_iter()
        .find(|r| !used.contains(r));
    let spare = spare.expect("no instruction names four general registers");
    for n in 0..instruction.op_count() {
        if instruction.op_register(n) == Register::RSP {
            instruction.set_op_register(n, spare);
        } else if instruction.op_kind(n) == OpKind::Memory
            && instruction.mnemonic() != Mnemonic::Lea
        {
            instruction.set_memory_base(spare);
            instruction.set_memory_index(Register::None);
            instruction.set_memory_index_scale(1);
            instruction.set_memory_displacement64(0);
        } else if instruction.op_kind(n) == OpKind::Memory
            && matches!(instruction.memory_base(), Register::RSP | Register::RIP)
        {
            instruction.set_memory_base(spare);
            instruction.set_memory_displacement64(instruction.memory_displacement32().into());
        }
    }
    instruction
}

/// A function that loads the registers from `operands`, runs the instruction, and stores them and the conditions again.
fn case(instruction: &Instruction, conditions: u32, level: Level) -> String {
    const PRESERVED: [&str; 6] = ["rbx", "rbp", "r12", "r13", "r14", "r15"];
    let mut loads =
        vec![format!("mov operands+{FLAGS}(%rip), %rax\ncmp operands+{}(%rip), %rax", FLAGS + 8)];
    let mut stores = Vec::new();
    for (slot, register) in registers(instruction).into_iter().enumerate() {
        let (number, place) = (register.number(), format!("operands+{}(%rip)", 64 * slot));
        let (operation, name) = match level {
            _ if register.is_gpr() => ("mov", format!("{register:?}").to_lowercase()),
            _ if register.is_k() => ("kmovq", format!("k{number}")),
            Level::Avx2 => ("vmovdqu", format!("ymm{number}")),
            Level::Avx512 => ("vmovdqu64", format!("zmm{number}")),
        };
        if register == instruction.memory_base() && instruction.mnemonic() != Mnemonic::Lea {
            loads.push(format!("lea operands+{MEMORY}(%rip), %{name}"));
        } else {
            loads.push(format!("{operation} {place}, %{name}"));
            stores.push(format!("{operation} %{name}, {place}"));
        }
    }
    for code in ConditionCode::values().filter(|&code| conditions >> code as u32 & 1 == 1) {
        stores.push(format!("set{code:?} operands+{}(%rip)", FLAGS + 16 + code as usize));
    }
    let pushes = PRESERVED.iter().map(|register| format!("push %{register}"));
    let pops = PRESERVED.iter().rev().map(|register| format!("pop %{register}"));
    let lines = pushes
        .chain(loads)
        .chain([text(instruction)])
        .chain(stores)
        .chain(pops)
        .chain(["ret".into()]);
    lines.map(|line| line + "\n").collect()
}
