//! The registers of one work-item, and the instructions that touch nothing else.

use super::listing::{Instruction, Operand, PT, RZ, UPT, URZ};
use crate::Result;

#[derive(Clone)]
pub struct Lane([u32; UPT + 1]);

impl Instruction {
    pub fn has(&self, modifier: &str) -> bool {
        self.modifiers.iter().any(|other| other == modifier)
    }
}

impl Operand {
    fn is_predicate(&self) -> bool {
        matches!(self, Self::Register(i, _) if (RZ + 1..=PT).contains(i) || *i > URZ)
    }

    /// The high half of a pair of registers.
    pub fn next(&self) -> Self {
        match *self {
            Self::Register(i, sign) if i != RZ && i != URZ => Self::Register(i + 1, sign),
            _ => Self::Register(RZ, ' '),
        }
    }
}

/// Bit i of `table` is the result for the three input bits that spell i.
fn look_up(table: u32, [a, b, c]: [u32; 3]) -> u32 {
    let pick = |x: u32, is_set: u32| if is_set == 0 { !x } else { x };
    let rows = (0..8).filter(|i| table >> i & 1 == 1);
    rows.fold(0, |result, i| result | pick(a, i & 4) & pick(b, i & 2) & pick(c, i & 1))
}

impl Lane {
    pub fn new() -> Self {
        Self(std::array::from_fn(|i| u32::from(i == PT || i == UPT)))
    }

    pub fn get(&self, operand: &Operand) -> u32 {
        match *operand {
            Operand::Register(i, '-') => self.0[i].wrapping_neg(),
            Operand::Register(i, '~') => !self.0[i],
            Operand::Register(i, '!') => self.0[i] ^ 1,
            Operand::Register(i, _) => self.0[i],
            Operand::Number(number) => number,
            Operand::Address { ref terms, .. } => {
                terms.iter().fold(0, |sum, term| sum.wrapping_add(self.get(term)))
            }
            _ => panic!("{operand:?} has no value"),
        }
    }

    pub fn set(&mut self, operand: &Operand, value: u32) {
        match *operand {
            Operand::Register(RZ | PT | URZ | UPT, _) => {}
            Operand::Register(i, _) => self.0[i] = value,
            _ => panic!("{operand:?} cannot be written"),
        }
    }

    /// The warp has one set of uniform registers, so every lane must see what any of them has written.
    pub fn copy_uniform_registers(&mut self, from: &Self) {
        self.0[PT + 1..].copy_from_slice(&from.0[PT + 1..]);
    }

    pub fn compute(&mut self, instruction: &Instruction) -> Result<()> {
        let has = |modifier| instruction.has(modifier);
        let name = instruction.name.as_str();
        // Some instructions have further targets after the first: carries, or a test of the result.
        let more = match name {
            "ISETP" | "PLOP3" => 1,
            "LOP3" => usize::from(instruction.operands[0].is_predicate()),
            _ => instruction.operands[1..].iter().take_while(|next| next.is_predicate()).count(),
        };
        let (targets, sources) = instruction.operands.split_at(1 + more);
        let v = |i: usize| self.get(&sources[i]);
        let joined = |low: u32, high: u32| u64::from(high) << 32 | u64::from(low);
        let widened = |x: u32| if has("U32") { i64::from(x) } else { i64::from(x as i32) };
        let carry_in = || {
            sources.iter().filter(|s| s.is_predicate()).map(|s| u64::from(self.get(s))).sum::<u64>()
        };
        let with_carries =
            |sum: u64| [sum as u32, u32::from(sum >> 32 > 0), u32::from(sum >> 32 > 1)];

        let results = match name {
            "MOV" | "R2UR" => [v(0), 0, 0],
            "SEL" => [if v(2) == 1 { v(0) } else { v(1) }, 0, 0],
            "VIADD" => [v(0).wrapping_add(v(1)), 0, 0],
            "PLOP3" => [look_up(v(3), [v(0), v(1), v(2)]) & 1, 0, 0],
            "LOP3" => {
                let result = look_up(v(3), [v(0), v(1), v(2)]);
                if more == 0 { [result, 0, 0] } else { [u32::from(result != 0) | v(4), result, 0] }
            }
            "IADD3" => {
                // A subtraction adds the complement and one, so that it carries unless it borrows.
                let term = |i: usize| match sources[i] {
                    Operand::Register(register, '-') => u64::from(!self.0[register]) + 1,
                    _ => u64::from(v(i)),
                };
                with_carries(term(0) + term(1) + term(2) + carry_in())
            }
            "LEA" => {
                let (shifted, by) = match (has("HI"), has("SX32")) {
                    (false, _) => (joined(0, v(0)), v(2)),
                    (true, true) => (v(0) as i32 as u64, v(2)),
                    (true, false) => (joined(v(0), v(2)), v(3)),
                };
                with_carries((shifted << by >> 32) + u64::from(v(1)) + carry_in())
            }
            "IMAD" => {
                let product = widened(v(0)).wrapping_mul(widened(v(1))) as u64;
                let high = if has("WIDE") || has("HI") { self.get(&sources[2].next()) } else { 0 };
                let sum = product.wrapping_add(joined(v(2), high)).wrapping_add(carry_in());
                if has("WIDE") {
                    self.set(&targets[0].next(), (sum >> 32) as u32);
                }
                [if has("HI") { sum >> 32 } else { sum } as u32, 0, 0]
            }
            "SHF" => {
                let most = if has("U64") || has("S64") { 63 } else { 32 };
                let (both, by) =
                    (joined(v(0), v(2)), if has("W") { v(1) & 31 } else { v(1).min(most) });
                let shifted = match (has("L"), has("S32") || has("S64")) {
                    (true, _) => both << by,
                    (false, true) => (both as i64 >> by) as u64,
                    (false, false) => both >> by,
                };
                [if has("HI") { shifted >> 32 } else { shifted } as u32, 0, 0]
            }
            "PRMT" => {
                let bytes = joined(v(0), v(2)).to_le_bytes();
                let pick = |i: usize| {
                    let selector = v(1) as usize >> (4 * i);
                    let byte = bytes[selector & 7];
                    if selector & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
                };
                [u32::from_le_bytes(std::array::from_fn(pick)), 0, 0]
            }
            "ISETP" if !has("EX") && !has("XOR") => {
                let order = widened(v(0)).cmp(&widened(v(1)));
                let tests = [
                    ("LT", order.is_lt()),
                    ("LE", order.is_le()),
                    ("EQ", order.is_eq()),
                    ("NE", order.is_ne()),
                    ("GE", order.is_ge()),
                    ("GT", order.is_gt()),
                ];
                let holds = u32::from(tests.iter().any(|&(test, holds)| holds && has(test)));
                let combine = |x: u32| if has("OR") { x | v(2) } else { x & v(2) };
                [combine(holds), combine(holds ^ 1), 0]
            }
            _ => {
                return Err(format!(
                    "the simulator does not know {name} {:?}",
                    instruction.modifiers
                )
                .into());
            }
        };
        targets.iter().zip(results).for_each(|(target, result)| self.set(target, result));
        Ok(())
    }
}
