//! The registers, and operands of up to 64 bits.

use iced_x86::{OpKind, Register};

use super::Machine;
use crate::refusal::refuse;
use crate::word::{Sign, Word};

pub struct Registers<W: Word> {
    general: [W; 16],
    pub masks: [W; 8],
    pub vectors: [[W::Byte; 64]; 32],
}

impl<W: Word> Registers<W> {
    pub fn undefined() -> Self {
        let word = undefined(64);
        Self { general: [word; 16], masks: [word; 8], vectors: [[W::UNDEFINED; 64]; 32] }
    }

    /// A general or a mask register.
    pub fn get(&self, register: Register) -> W {
        if register.is_k() {
            return self.masks[register.number()];
        }
        let (number, low, width) = locate(register);
        self.general[number].slice(low, width)
    }

    /// Writing 32 bits, or part of a mask register, zeroes the rest. Writing 8 or 16 keeps it.
    pub fn set(&mut self, register: Register, word: W) {
        if register.is_k() {
            self.masks[register.number()] = word.extend(64, Sign::Unsigned);
            return;
        }
        let (number, low, width) = locate(register);
        assert_eq!(word.width(), width, "a result has the width of its register");
        let whole = &mut self.general[number];
        *whole = match width {
            32.. => word.extend(64, Sign::Unsigned),
            _ => {
                whole.slice(0, low).concat(word).concat(whole.slice(low + width, 64 - low - width))
            }
        };
    }
}

/// The number of the 64-bit register that has a general one, the lowest bit of that, and its width.
fn locate(register: Register) -> (usize, u32, u32) {
    if !register.is_gpr() {
        refuse(format!("there is no model of {register:?} in this place"));
    }
    let is_high = matches!(register, Register::AH | Register::BH | Register::CH | Register::DH);
    (register.full_register().number(), 8 * u32::from(is_high), 8 * register.size() as u32)
}

pub fn undefined<W: Word>(width: u32) -> W {
    W::from_bytes(&[W::UNDEFINED; 8]).slice(0, width)
}

/// The value of a word that decides `what`, such as a branch.
pub fn known<W: Word>(word: W, what: &str) -> u64 {
    word.known().unwrap_or_else(|| refuse(format!("{what} depends on a secret or an unknown")))
}

impl<W: Word> Machine<'_, W> {
    /// Operand `n`. An immediate has the width of the first operand.
    pub(super) fn word(&self, n: u32) -> W {
        match self.instruction.op_kind(n) {
            OpKind::Register => self.registers.get(self.instruction.op_register(n)),
            OpKind::Memory => self.memory.read_word(self.address(), self.width(n) as usize / 8),
            _ => W::constant(self.instruction.immediate(n), self.width(0)),
        }
    }

    pub(super) fn set_word(&mut self, n: u32, word: W) {
        match self.instruction.op_kind(n) {
            OpKind::Register => self.registers.set(self.instruction.op_register(n), word),
            _ => {
                assert_eq!(word.width(), self.width(n), "a result has the width of its operand");
                self.memory.write_word(self.address(), word);
            }
        }
    }

    /// The bits in operand `n`. A lone immediate is that of a `push`.
    pub(super) fn width(&self, n: u32) -> u32 {
        match self.instruction.op_kind(n) {
            OpKind::Register => 8 * self.instruction.op_register(n).size() as u32,
            OpKind::Memory => 8 * self.instruction.memory_size().size() as u32,
            _ => 64,
        }
    }

    /// The immediate byte that ends the instruction, if one does.
    pub(super) fn immediate(&self) -> Option<u64> {
        let last = self.instruction.op_count() - 1;
        (self.instruction.op_kind(last) == OpKind::Immediate8)
            .then(|| self.instruction.immediate(last))
    }

    /// Whether operands `m` and `n` are the same register. Compilers zero a register by such an XOR, whatever it held.
    pub(super) fn is_same_register(&self, m: u32, n: u32) -> bool {
        let register = self.instruction.op_register(m);
        register != Register::None && register == self.instruction.op_register(n)
    }

    /// The address of the memory operand.
    pub(super) fn address(&self) -> u64 {
        let is_memory = |&n: &u32| self.instruction.op_kind(n) == OpKind::Memory;
        let n = (0..self.instruction.op_count()).find(is_memory).expect("a memory operand");
        let value = |register: Register, _, _| match register {
            Register::CS | Register::DS | Register::ES | Register::SS => Some(0),
            _ => Some(known(self.registers.get(register), "an address")),
        };
        self.instruction.virtual_address(n, 0, value).expect("every register has a value")
    }
}
