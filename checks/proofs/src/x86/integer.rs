//! Instructions on general registers.

use iced_x86::Mnemonic::*;
use iced_x86::{ConditionCode, Register};

use super::Machine;
use super::flags::Flags;
use super::operands::known;
use crate::word::Sign::{Signed, Unsigned};
use crate::word::{A, B, Word};

impl<W: Word> Machine<'_, W> {
    pub(super) fn run_integer(&mut self) -> bool {
        let (mnemonic, count) = (self.instruction.mnemonic(), self.instruction.op_count());
        let result = match mnemonic {
            Mov => self.word(1),
            Movzx => self.word(1).extend(self.width(0), Unsigned),
            Movsx | Movsxd => self.word(1).extend(self.width(0), Signed),
            Lea => self.effective_address(),
            Xchg if self.instruction.op0_register().is_gpr() => {
                let (a, b) = (self.word(0), self.word(1));
                self.set_word(1, a);
                b
            }
            Cmove | Cmovne | Cmovb | Cmovae | Cmovbe | Cmova | Cmovs | Cmovns | Cmovl | Cmovge
            | Cmovle | Cmovg => {
                self.condition(self.instruction.condition_code()).select(self.word(1), self.word(0))
            }
            Sete | Setne | Setb | Setae | Setbe | Seta | Sets | Setns | Seto | Setno | Setl
            | Setge | Setle | Setg => {
                self.condition(self.instruction.condition_code()).extend(8, Unsigned)
            }

            Add | Adc | Inc | Sub | Sbb | Dec | Neg | Cmp => self.add_or_subtract(),
            And | Test => self.logic(A & B),
            Andn => self.logic(!A & B),
            Or => self.logic(A | B),
            Xor => self.logic(A ^ B),
            Not => self.word(0).not(),
            Imul if count > 1 => self.word(count - 2) * self.word(count - 1),
            Mul | Mulx if self.width(0) >= 32 => {
                self.multiply_widely();
                return true;
            }

            Shl | Shr | Sar | Rol | Ror | Shlx | Shrx | Sarx | Rorx | Shld | Shrd
                if self.width(0) >= 32 || count == 2 =>
            {
                self.shift()
            }
            Bswap => {
                let bytes = (0..self.width(0) / 8).map(|i| self.word(0).slice(8 * i, 8));
                bytes.fold(W::constant(0, 0), |later, byte| byte.concat(later))
            }
            // In memory, the number of the bit would be part of the address.
            Bt | Bts | Btr | Btc if self.instruction.op0_register().is_gpr() => self.change_bit(),
            // With no bit set, the destination stays as it is.
            Bsr if self.word(1).known() == Some(0) => return true,
            Popcnt | Tzcnt | Lzcnt | Bsr | Blsi | Blsr => self.count_bits(),
            _ => return false,
        };
        if !matches!(mnemonic, Cmp | Test | Bt) {
            self.set_word(0, result);
        }
        true
    }

    /// `lea` touches no memory, so its registers may be unknown.
    fn effective_address(&self) -> W {
        let (instruction, width) = (&self.instruction, self.width(0));
        let term = |register: Register| match register {
            // The decoder has added RIP to the displacement.
            Register::None | Register::RIP => W::constant(0, width),
            _ => self.registers.get(register).slice(0, width),
        };
        let index = term(instruction.memory_index())
            .shift_left(instruction.memory_index_scale().ilog2().into());
        term(instruction.memory_base()) + index + index.like(instruction.memory_displacement64())
    }

    fn add_or_subtract(&mut self) -> W {
        let (mnemonic, first) = (self.instruction.mnemonic(), self.word(0));
        let (a, b) = match mnemonic {
            Inc | Dec => (first, first.like(1)),
            Neg => (first.like(0), first),
            Sub | Sbb if self.is_same_register(0, 1) => (first.like(0), first.like(0)),
            _ => (first, self.word(1)),
        };
        let carry = match mnemonic {
            Adc | Sbb => self.condition(ConditionCode::b).extend(a.width(), Unsigned),
            _ => a.like(0),
        };
        let is_sum = matches!(mnemonic, Add | Adc | Inc);
        let result = if is_sum { a + b + carry } else { a - b - carry };
        let flags =
            if is_sum { Flags::of_sum(a, b, result) } else { Flags::of_difference(a, b, result) };
        self.set_flags(if matches!(mnemonic, Inc | Dec) { flags.without_carry() } else { flags });
        result
    }

    fn logic(&mut self, table: u8) -> W {
        let last = self.instruction.op_count() - 1;
        let result = match table == A ^ B && self.is_same_register(0, 1) {
            true => W::constant(0, self.width(0)),
            false => self.word(last - 1).binary(table, self.word(last)),
        };
        self.set_flags(Flags::of_logic(result));
        result
    }

    /// Only lengths are multiplied to twice their width, so the factors must be known.
    fn multiply_widely(&mut self) {
        let (width, last) = (self.width(0), self.instruction.op_count() - 1);
        let [a, d] = if width == 64 {
            [Register::RAX, Register::RDX]
        } else {
            [Register::EAX, Register::EDX]
        };
        let (implied, low, high) = match self.instruction.mnemonic() {
            Mul => (a, a, d),
            _ => (d, self.instruction.op1_register(), self.instruction.op0_register()),
        };
        let factors = [self.registers.get(implied), self.word(last)];
        let product: u128 =
            factors.map(|factor| u128::from(known(factor, "a wide product"))).iter().product();
        self.registers.set(low, W::constant(product as u64, width));
        self.registers.set(high, W::constant((product >> width) as u64, width));
        if self.instruction.mnemonic() == Mul {
            self.set_flags(Flags::of_product(product >> width != 0));
        }
    }

    fn shift(&mut self) -> W {
        let (mnemonic, last, width) =
            (self.instruction.mnemonic(), self.instruction.op_count() - 1, self.width(0));
        let count =
            known(self.word(last).slice(0, if width == 64 { 6 } else { 5 }), "a shift count");
        let word = self.word(if matches!(mnemonic, Shld | Shrd) { 0 } else { last - 1 });
        let result = match mnemonic {
            Shl | Shlx => word.shift_left(count),
            Shr | Shrx => word.shift_right(count, Unsigned),
            Sar | Sarx => word.shift_right(count, Signed),
            Rol => word.rotate_left(count),
            Ror | Rorx => word.rotate_left(64 - count),
            Shld => word.funnel_left(self.word(1), count as u32),
            _ => self.word(1).funnel_left(word, width - count as u32),
        };
        // A count of zero would keep the old flags, so a count in a register leaves them undefined here.
        if matches!(mnemonic, Shl | Shr | Sar) && self.immediate().is_some() && count != 0 {
            self.set_flags(Flags::of_result(result));
        }
        result
    }

    fn change_bit(&mut self) -> W {
        let word = self.word(0);
        let number = known(self.word(1).slice(0, word.width().ilog2()), "a bit's number");
        self.set_flags(Flags::undefined().with_carry(word.bit(number as u32)));
        let table = match self.instruction.mnemonic() {
            Bts => A | B,
            Btr => A & !B,
            _ => A ^ B,
        };
        word.binary(table, word.like(1 << number))
    }

    /// These serve only the public masks of rejection sampling and of the scheduler.
    fn count_bits(&mut self) -> W {
        let (mnemonic, source) = (self.instruction.mnemonic(), self.word(1));
        let (value, width) = (known(source, "a count of bits"), source.width());
        let result = match mnemonic {
            Popcnt => source.like(value.count_ones().into()),
            Tzcnt => source.like(value.trailing_zeros().min(width).into()),
            Lzcnt => source.like((value.leading_zeros() + width - 64).into()),
            Bsr => source.like(value.ilog2().into()),
            Blsi => source.like(value & value.wrapping_neg()),
            _ => source.like(value & value.wrapping_sub(1)),
        };
        match mnemonic {
            Blsi | Blsr => self.set_flags(Flags::of_result(result)),
            Tzcnt => self.set_flags(Flags::of_result(result).with_carry(source.is_zero())),
            _ => {}
        }
        result
    }
}
