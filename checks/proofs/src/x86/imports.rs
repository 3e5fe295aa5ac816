//! The few functions of the C library that the kernels and the allocator call. They are trusted to do what C says.
//!
//! The subject also imports `move_buffer`, with which it gives each argument the worst alignment that its type allows.

use iced_x86::Register::{self, R8, R9, R10, R11, RAX, RCX, RDI, RDX, RSI};

use super::flags::Flags;
use super::operands::{known, undefined};
use super::{Access, Machine};
use crate::refusal::refuse;
use crate::word::Word;

impl<W: Word> Machine<'_, W> {
    pub(super) fn call_import(&mut self, name: &str) {
        let result = self.import(name);
        // The calling convention lets the function change all of these.
        for register in [RAX, RCX, RDX, RSI, RDI, R8, R9, R10, R11] {
            self.registers.set(register, undefined(64));
        }
        self.registers.vectors.as_flattened_mut().fill(W::UNDEFINED);
        self.registers.masks.fill(undefined(64));
        self.flags = Flags::undefined();
        if let Some(result) = result {
            self.registers.set(RAX, W::constant(result, 64));
        }
        self.leave();
    }

    fn import(&mut self, name: &str) -> Option<u64> {
        let registers = &self.registers;
        let argument = |register: Register| known(registers.get(register), "an address or length");
        let (memory, zero) = (&mut self.memory, W::constant_byte(0));
        match name {
            "memcpy" | "memmove" => {
                memory
                    .write(argument(RDI), &memory.read_all(argument(RSI), argument(RDX) as usize));
                Some(argument(RDI))
            }
            "memset" => {
                let mut byte = [zero];
                registers.get(Register::SIL).write_bytes(&mut byte);
                memory.write(argument(RDI), &byte.repeat(argument(RDX) as usize));
                Some(argument(RDI))
            }
            "bcmp" | "memcmp" => {
                // These stop at the first difference, which is a branch on every byte.
                let [a, b]: [Vec<u64>; 2] = [RDI, RSI].map(|start| {
                    let bytes = memory.read_all(argument(start), argument(RDX) as usize);
                    bytes
                        .into_iter()
                        .map(|byte| known(W::from_bytes(&[byte]), "a branch"))
                        .collect()
                });
                Some(a.cmp(&b) as i64 as u64)
            }
            "malloc" => {
                Some(memory.map(vec![W::UNDEFINED; argument(RDI) as usize], Access::Writable))
            }
            "calloc" => {
                let len = argument(RDI).strict_mul(argument(RSI));
                Some(memory.map(vec![zero; len as usize], Access::Writable))
            }
            "posix_memalign" => {
                let block =
                    memory.map(vec![W::UNDEFINED; argument(RDX) as usize], Access::Writable);
                memory.write_word(argument(RDI), W::constant(block, 64));
                Some(0)
            }
            "realloc" => {
                let mut bytes = memory.unmap(argument(RDI));
                bytes.resize(argument(RSI) as usize, W::UNDEFINED);
                Some(memory.map(bytes, Access::Writable))
            }
            "free" => {
                memory.unmap(argument(RDI));
                None
            }
            "move_buffer" => Some(memory.move_up(argument(RDI), argument(RSI))),
            _ => match (registers.get(RDI).known(), registers.get(RSI).known()) {
                (Some(first), Some(second)) if (self.services)(memory, name, first, second) => None,
                _ => refuse(format!("there is no model of the function {name}")),
            },
        }
    }
}
