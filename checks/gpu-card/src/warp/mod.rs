//! Runs warps of NVIDIA's sm_90 machine code, one after another, and counts what they do. It models no time.
//!
//! It knows only the instructions that our kernels compile to, and fails on any other. The known answers show that
//! it gets those right.

mod lane;
mod listing;

use std::collections::BTreeSet;

use self::lane::Lane;
pub use self::listing::Listing;
use self::listing::{Instruction, Operand, PT};
use crate::Result;

pub const LANES: usize = 32;
/// The unit in which caches and memory move bytes.
const SECTOR: usize = 32;
const STACK_LEN: usize = 4096;
const LOCAL_MEMORY_LEN: usize = 64 << 10;

// Where a kernel finds things in bank 0 of the constants.
const GROUP_SIZE: usize = 0;
const STACK_POINTER: usize = 0x28;
const ARGUMENTS: usize = 0x210;

#[derive(Default, Debug, PartialEq)]
pub struct Costs {
    /// Each counts once for the warp, however many of its work-items take part.
    pub instructions: usize,
    /// The sectors of global and private memory that each load and store touches, summed. No cache is assumed.
    /// A work-group's local memory is on the chip, and does not count.
    pub sectors: usize,
}

pub enum Argument<'a> {
    Number(u32),
    Buffer(&'a [u8]),
}

/// A kernel whose arguments are its input, its output, a count of [`LANES`] items, and `last`.
pub struct Launch<'a> {
    pub kernel: &'a str,
    /// Each is a work-group.
    pub warps: u32,
    pub input: &'a [u8],
    pub output_len: usize,
    pub last: Argument<'a>,
}

pub struct Ended {
    pub output: Vec<u8>,
    /// The most bytes other than zero that a work-item has left in its private memory.
    pub private_bytes_left: usize,
}

impl Launch<'_> {
    pub fn run(self, listing: &Listing, costs: &mut Costs) -> Result<Ended> {
        let code = listing.kernels.get(self.kernel).ok_or(format!("no kernel {}", self.kernel))?;
        let output = self.input.len()..self.input.len() + self.output_len;
        let mut global = [self.input, &vec![0; self.output_len]].concat();
        let last = match self.last {
            Argument::Number(number) => (ARGUMENTS + 20, number as usize),
            Argument::Buffer(bytes) => {
                global.extend(bytes);
                (ARGUMENTS + 24, output.end)
            }
        };
        let mut parameters = vec![0; ARGUMENTS + 32];
        let fixed = [(GROUP_SIZE, LANES), (STACK_POINTER, STACK_LEN), (ARGUMENTS + 16, LANES)];
        for (place, value) in fixed.into_iter().chain([(ARGUMENTS + 8, output.start), last]) {
            parameters[place..][..4].copy_from_slice(&(value as u32).to_le_bytes());
        }

        let mut private_bytes_left = 0;
        for group in 0..self.warps {
            let mut warp = Warp {
                group,
                lanes: vec![Lane::new(); LANES],
                private: vec![vec![0; STACK_LEN]; LANES],
                local: vec![0; LOCAL_MEMORY_LEN],
                global: &mut global,
                parameters: &parameters,
                constants: &listing.constants,
            };
            warp.run(code, costs).map_err(|error| format!("{}: {error}", self.kernel))?;
            let left = warp.private.iter().map(|bytes| bytes.iter().filter(|&&b| b != 0).count());
            private_bytes_left = left.fold(private_bytes_left, usize::max);
        }
        Ok(Ended { output: global[output].to_vec(), private_bytes_left })
    }
}

struct Warp<'a> {
    group: u32,
    lanes: Vec<Lane>,
    private: Vec<Vec<u8>>,
    local: Vec<u8>,
    global: &'a mut [u8],
    parameters: &'a [u8],
    constants: &'a [u8],
}

impl Warp<'_> {
    /// The work-items that are furthest behind go first, so those that have parted meet again as soon as they can.
    fn run(&mut self, code: &[Instruction], costs: &mut Costs) -> Result<()> {
        let mut next = [Some(0); LANES];
        while let Some(&at) = next.iter().flatten().min() {
            let (instruction, mut sectors) = (&code[at], BTreeSet::new());
            let is_uniform =
                matches!(instruction.operands[..], [Operand::Register(i, _), ..] if i > PT);
            let mut has_run = None;
            for (lane, next) in next.iter_mut().enumerate().filter(|(_, next)| **next == Some(at)) {
                *next = Some(at + 1);
                if self.lanes[lane].get(&instruction.guard) == 0
                    || (is_uniform && has_run.is_some())
                {
                    continue;
                }
                match (instruction.name.as_str(), &instruction.operands[..]) {
                    ("BRA", &[Operand::Label(target)]) => *next = Some(target),
                    ("EXIT", _) => *next = None,
                    ("NOP" | "BSSY" | "BSYNC", _) => {}
                    _ => self.step(lane, instruction, &mut sectors)?,
                }
                has_run = Some(lane);
            }
            if let (true, Some(lane)) = (is_uniform, has_run) {
                let writer = self.lanes[lane].clone();
                self.lanes.iter_mut().for_each(|lane| lane.copy_uniform_registers(&writer));
            }
            costs.instructions += 1;
            costs.sectors += sectors.len();
        }
        Ok(())
    }

    fn step(
        &mut self,
        i: usize,
        instruction: &Instruction,
        sectors: &mut BTreeSet<usize>,
    ) -> Result<()> {
        let (name, lane) = (instruction.name.as_str(), &mut self.lanes[i]);
        let (register, address, bank) = match &instruction.operands[..] {
            [target, Operand::Special(special)] => {
                let value = match special.as_str() {
                    "SR_TID.X" => i as u32,
                    "SR_CTAID.X" => self.group,
                    "SR_CgaCtaId" | "SRZ" => 0,
                    _ => return Err(format!("the simulator does not know {special}").into()),
                };
                lane.set(target, value);
                if name == "CS2R" {
                    lane.set(&target.next(), value);
                }
                return Ok(());
            }
            [register, address @ Operand::Address { bank, .. }]
            | [address @ Operand::Address { bank, .. }, register] => {
                (register, lane.get(address) as usize, *bank)
            }
            _ => return lane.compute(instruction),
        };

        let widths = [("U16", 2), ("64", 8), ("128", 16)];
        let len = widths.iter().find(|(name, _)| instruction.has(name)).map_or(4, |&(_, len)| len);
        let mut register = register.clone();
        for start in (address..address + len).step_by(4) {
            let word = start..start + len.min(4);
            let out_of_bounds = || format!("{name} at {start:#x} is out of bounds");
            let mut constant;
            let bytes = match (name, bank) {
                ("LDG" | "STG", None) => {
                    sectors.insert(start / SECTOR);
                    self.global.get_mut(word)
                }
                ("LDL" | "STL", None) => {
                    // The hardware interleaves the private memory of a warp in 32-bit words.
                    sectors.insert((start / 4 * LANES + i) * 4 / SECTOR);
                    self.private[i].get_mut(word)
                }
                ("LDS" | "STS", None) => self.local.get_mut(word),
                ("LDC", Some(bank)) => {
                    let bank = if bank == 0 { self.parameters } else { self.constants };
                    constant = bank.get(word).map(<[u8]>::to_vec);
                    constant.as_deref_mut()
                }
                _ => return Err(format!("the simulator does not know {name}").into()),
            };
            let bytes = bytes.ok_or_else(out_of_bounds)?;
            if name.starts_with("ST") {
                bytes.copy_from_slice(&lane.get(&register).to_le_bytes()[..bytes.len()]);
            } else {
                lane.set(
                    &register,
                    bytes.iter().rev().fold(0, |word, &byte| word << 8 | u32::from(byte)),
                );
            }
            register = register.next();
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Runs the instructions, after one that puts the work-item's number in R0.
    fn run(instructions: &[&str]) -> Result<(Costs, usize)> {
        let all = ["S2R R0, SR_TID.X"].iter().chain(instructions).chain(&["EXIT"]);
        let lines: String = all.map(|text| format!("/*0*/ {text} ;\n")).collect();
        let listing = Listing::parse(&format!("\n//--------------------- .text.k\n{lines}"))?;
        let launch = Launch {
            kernel: "k",
            warps: 1,
            input: &[0; 1024],
            output_len: 0,
            last: Argument::Number(0),
        };
        let mut costs = Costs::default();
        launch.run(&listing, &mut costs).map(|ended| (costs, ended.private_bytes_left))
    }

    #[test]
    fn scattered_accesses_cost_more_sectors() {
        let cost =
            |stride, access| run(&[&format!("IMAD R2, R0, {stride}, RZ"), access]).unwrap().0;
        assert_eq!(
            cost("0x8", "LDG.E.64 R4, desc[UR4][R2.64]"),
            Costs { instructions: 4, sectors: 8 }
        );
        assert_eq!(cost("0x20", "LDG.E.64 R4, desc[UR4][R2.64]").sectors, 32);
        assert_eq!(cost("0x0", "STL [R2], R0").sectors, 4);
        assert_eq!(cost("0x4", "STL.U16 [R2], R0").sectors, 32);
        assert_eq!(cost("0x4", "STS.U16 [R2], R0").sectors, 0);
    }

    #[test]
    fn it_notices_leftovers_overruns_and_unknown_instructions() {
        assert_eq!(run(&["MOV R1, 0x101", "STL [RZ+0x8], R1"]).unwrap().1, 2);
        let error = |instruction| run(&[instruction]).unwrap_err().to_string();
        assert!(error("LDG.E R4, desc[UR4][R0.64+0x3f0]").contains("out of bounds"));
        assert!(error("POPC R1, R0").contains("does not know POPC"));
    }
}
