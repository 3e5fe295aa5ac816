//! The flags, which are worked out only when they are read.

use iced_x86::ConditionCode;

use super::Machine;
use super::operands::undefined;
use crate::word::{A, B, C, Word};

/// Carry and overflow are functions of the top bits of the two operands and of the result.
#[derive(Clone, Copy)]
pub struct Flags<W> {
    /// The address of the instruction that set them.
    pub source: u64,
    operands: [W; 2],
    result: W,
    /// Truth tables, or `None` for a flag that is undefined.
    carry: Option<u8>,
    overflow: Option<u8>,
}

impl<W: Word> Flags<W> {
    pub fn undefined() -> Self {
        Self::of_result(undefined(1))
    }

    /// Only zero and sign.
    pub fn of_result(result: W) -> Self {
        Self { source: 0, operands: [result; 2], result, carry: None, overflow: None }
    }

    pub fn of_logic(result: W) -> Self {
        Self { carry: Some(0), overflow: Some(0), ..Self::of_result(result) }
    }

    pub fn of_sum(a: W, b: W, result: W) -> Self {
        let (carry, overflow) = (A & B | (A | B) & !C, (A ^ C) & (B ^ C));
        Self { source: 0, operands: [a, b], result, carry: Some(carry), overflow: Some(overflow) }
    }

    pub fn of_difference(a: W, b: W, result: W) -> Self {
        let (carry, overflow) = (!A & B | (!A | B) & C, (A ^ B) & (A ^ C));
        Self { source: 0, operands: [a, b], result, carry: Some(carry), overflow: Some(overflow) }
    }

    /// Makes this word of one bit the carry.
    pub fn with_carry(self, carry: W) -> Self {
        Self { operands: [carry; 2], carry: Some(A), overflow: None, ..self }
    }

    pub fn without_carry(self) -> Self {
        Self { carry: None, ..self }
    }

    /// After a multiplication, both flags say whether the product is too large.
    pub fn of_product(is_too_large: bool) -> Self {
        let flag = Some(if is_too_large { u8::MAX } else { 0 });
        Self { carry: flag, overflow: flag, ..Self::undefined() }
    }

    fn flag(&self, table: Option<u8>) -> W {
        let tops = [self.operands[0].top(), self.operands[1].top(), self.result.top()];
        table.map_or(undefined(1), |table| W::logic(table, tops))
    }

    fn condition(&self, code: ConditionCode) -> W {
        use ConditionCode::*;
        match code {
            e => self.result.is_zero(),
            s => self.result.top(),
            b => self.flag(self.carry),
            o => self.flag(self.overflow),
            be => self.condition(b).binary(A | B, self.condition(e)),
            l => self.condition(s).binary(A ^ B, self.condition(o)),
            le => self.condition(l).binary(A | B, self.condition(e)),
            ne => self.condition(e).not(),
            ns => self.condition(s).not(),
            ae => self.condition(b).not(),
            no => self.condition(o).not(),
            a => self.condition(be).not(),
            ge => self.condition(l).not(),
            g => self.condition(le).not(),
            _ => undefined(1),
        }
    }
}

impl<W: Word> Machine<'_, W> {
    pub(super) fn set_flags(&mut self, flags: Flags<W>) {
        self.flags = Flags { source: self.instruction.ip(), ..flags };
    }

    /// One bit.
    pub(super) fn condition(&mut self, code: ConditionCode) -> W {
        if let Some(source) = self.executed.get_mut(&self.flags.source) {
            source.conditions |= 1 << code as u32;
        }
        self.flags.condition(code)
    }
}
