//! An interpreter of x86-64, up to AVX-512, on words that may be unknown.
//!
//! Every branch and address must be known, so one run is the run for every value of the unknowns. An instruction
//! without a model is refused by name. The interpreter needs nothing of the host's CPU, and `replay.rs` compares each
//! model that was used with a real one.

mod compare;
mod control;
mod flags;
mod image;
mod imports;
mod integer;
mod lanewise;
mod memory;
mod moves;
mod operands;
pub mod replay;
mod shuffles;
mod vector;

use iced_x86::{Formatter, GasFormatter, Instruction};
use rustc_hash::FxHashMap;

use self::flags::Flags;
pub use self::image::Image;
pub use self::memory::{Access, Memory};
use self::operands::Registers;
use crate::refusal::{attempt, refuse};
use crate::word::Word;

/// The stack of a call, in bytes.
const STACK: usize = 256 << 10;

/// A call has ended when it returns to this address, which is in no region.
const CALLER: u64 = 1;

/// Whom `cpuid` names. It claims every feature.
#[derive(Clone, Copy, Debug)]
pub enum Core {
    IceLake,
    Zen4,
}

/// What the subject may call besides the C library. It gets the name and the first two arguments, and says whether
/// it has a function of that name.
pub type Services<W> = fn(&mut Memory<'_, W>, &str, u64, u64) -> bool;

/// An instruction that has run.
#[derive(Clone, Copy)]
pub struct Executed {
    instruction: Instruction,
    /// Bit n is set if the condition numbered n was read from the flags that it left.
    conditions: u32,
}

pub struct Machine<'a, W: Word> {
    pub memory: Memory<'a, W>,
    pub core: Core,
    pub services: Services<W>,
    /// How many instructions have run, and each of them by its address.
    pub steps: u64,
    pub executed: FxHashMap<u64, Executed>,
    image: &'a Image,
    registers: Registers<W>,
    flags: Flags<W>,
    /// The instruction that is running, and the address of the next.
    instruction: Instruction,
    next: u64,
    /// The addresses of the calls that have not returned.
    calls: Vec<u64>,
}

impl<'a, W: Word> Machine<'a, W> {
    pub fn new(image: &'a Image) -> Self {
        Self {
            memory: Memory::new(image),
            core: Core::IceLake,
            services: |_, _, _, _| false,
            steps: 0,
            executed: FxHashMap::default(),
            image,
            registers: Registers::undefined(),
            flags: Flags::undefined(),
            instruction: Instruction::new(),
            next: CALLER,
            calls: Vec::new(),
        }
    }

    /// Calls an exported function with two integers. The stack and all other registers start undefined.
    pub fn call(&mut self, function: &str, arguments: [u64; 2]) {
        let stack = self.memory.map(vec![W::UNDEFINED; STACK], Access::Writable);
        (self.registers, self.flags) = (Registers::undefined(), Flags::undefined());
        self.enter(self.image.symbol(function), arguments, stack + STACK as u64);
        if let Err(reason) = attempt(|| self.run()) {
            let (instruction, offset) =
                (text(&self.instruction), self.instruction.ip() - image::BASE);
            refuse(format!("{reason}, at {offset:#x}: `{instruction}` in {}", self.function()));
        }
        self.memory.unmap(stack);
    }

    fn run(&mut self) {
        while self.next != CALLER {
            match self.image.import_at(self.next) {
                Some(name) => self.call_import(name),
                None => self.step(),
            }
        }
    }

    fn step(&mut self) {
        let (image, address) = (self.image, self.next);
        let decode = || Executed { instruction: image.decode(address), conditions: 0 };
        self.instruction = self.executed.entry(address).or_insert_with(decode).instruction;
        (self.next, self.steps) = (self.instruction.next_ip(), self.steps + 1);
        let is_modelled = self.run_control()
            || self.run_integer()
            || self.run_move()
            || self.run_lanewise()
            || self.run_shuffle()
            || self.run_comparison();
        if !is_modelled {
            refuse("there is no model of this instruction");
        }
        // A model may leave out flags that compilers do not use. Reading them is then refused.
        if self.instruction.rflags_modified() != 0 && self.flags.source != address {
            self.flags = Flags::undefined();
        }
    }

    /// The innermost function of the library or the subject that is running.
    fn function(&self) -> &str {
        let addresses = self.calls.iter().copied().chain([self.instruction.ip()]);
        let names = addresses.map(|address| self.image.function_at(address));
        names.rev().find(|name| name.contains("kyber")).unwrap_or("the subject")
    }
}

/// An instruction as the GNU assembler reads it.
fn text(instruction: &Instruction) -> String {
    let (mut formatter, mut text) = (GasFormatter::new(), String::new());
    formatter.options_mut().set_rip_relative_addresses(true);
    formatter.format(instruction, &mut text);
    text
}
