//! Branches, calls and the stack. Every target and condition must be known.

use iced_x86::Mnemonic::*;
use iced_x86::OpKind;
use iced_x86::Register::{EAX, EBX, ECX, EDX, RDI, RSI, RSP};

use super::operands::known;
use super::{CALLER, Core, Machine};
use crate::refusal::refuse;
use crate::word::Word;

impl<W: Word> Machine<'_, W> {
    pub(super) fn run_control(&mut self) -> bool {
        match self.instruction.mnemonic() {
            _ if self.instruction.is_jcc_short_or_near() => {
                if known(self.condition(self.instruction.condition_code()), "a branch") == 1 {
                    self.next = self.instruction.near_branch_target();
                }
            }
            Jmp => self.next = self.target(),
            Call => {
                let target = self.target();
                self.push(W::constant(self.next, 64));
                self.calls.push(self.instruction.ip());
                self.next = target;
            }
            Ret if self.instruction.op_count() == 0 => self.leave(),
            Push => self.push(self.word(0)),
            Pop => {
                let word = self.pop();
                self.set_word(0, word);
            }
            Nop | Endbr64 => {}
            // A hint changes nothing, but the cache would tell its address.
            Prefetcht0 | Prefetcht1 | Prefetcht2 | Prefetchnta => _ = self.address(),
            Div | Idiv => refuse("a division takes a time that depends on its operands"),
            Cpuid => self.identify(),
            Xgetbv => {
                [EAX, EDX].into_iter().for_each(|r| self.registers.set(r, W::constant(!0, 32)))
            }
            _ => return false,
        }
        true
    }

    /// Starts a function as a caller would.
    pub(super) fn enter(&mut self, function: u64, [first, second]: [u64; 2], stack_top: u64) {
        for (register, value) in [(RDI, first), (RSI, second), (RSP, stack_top)] {
            self.registers.set(register, W::constant(value, 64));
        }
        self.push(W::constant(CALLER, 64));
        self.next = function;
    }

    pub(super) fn leave(&mut self) {
        self.next = known(self.pop(), "a branch");
        self.calls.pop();
    }

    fn target(&self) -> u64 {
        match self.instruction.op0_kind() {
            OpKind::NearBranch64 => self.instruction.near_branch_target(),
            _ => known(self.word(0), "a branch"),
        }
    }

    fn push(&mut self, word: W) {
        let top = known(self.registers.get(RSP), "an address") - u64::from(word.width() / 8);
        self.memory.write_word(top, word);
        self.registers.set(RSP, W::constant(top, 64));
    }

    fn pop(&mut self) -> W {
        let top = known(self.registers.get(RSP), "an address");
        self.registers.set(RSP, W::constant(top + 8, 64));
        self.memory.read_word(top, 8)
    }

    fn identify(&mut self) {
        let first = match (known(self.registers.get(EAX), "a leaf of cpuid"), self.core) {
            (1, Core::IceLake) => 0x0006_06a6,
            (1, Core::Zen4) => 0x00a1_0f11,
            _ => !0,
        };
        for (register, value) in [(EAX, first), (EBX, !0), (ECX, !0), (EDX, !0)] {
            self.registers.set(register, W::constant(value, 32));
        }
    }
}
