//! The domain of theorem 7, which knows every bit's value in one run, and whether the bit may depend on a secret.
//!
//! A bit that is not marked has the same value whatever the secrets are. Undefined bytes count as secrets.

use std::ops::{Add, Mul, Sub};

use crate::word::{Sign, Word, low_bits};

#[derive(Clone, Copy)]
pub struct Tainted {
    value: u64,
    secret: u64,
    width: u32,
}

#[derive(Clone, Copy)]
pub struct TaintedByte {
    pub value: u8,
    pub secret: u8,
}

impl Tainted {
    fn new(value: u64, secret: u64, width: u32) -> Self {
        Self { value: value & low_bits(width), secret: secret & low_bits(width), width }
    }

    /// In a sum, difference or product, a bit depends only on the operands' bits at and below it.
    fn carrying(self, other: Self, value: u64) -> Self {
        let secret = self.secret | other.secret;
        Self::new(value, secret | secret.wrapping_neg(), self.width)
    }

    /// The least value, the actual one and the greatest. Flipping the top bit orders signed words as unsigned ones.
    fn extremes(self, sign: Sign) -> [u64; 3] {
        let value = self.value ^ u64::from(sign == Sign::Signed) << (self.width - 1);
        [value & !self.secret, value, value | self.secret]
    }
}

impl Add for Tainted {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.carrying(other, self.value.wrapping_add(other.value))
    }
}

impl Sub for Tainted {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.carrying(other, self.value.wrapping_sub(other.value))
    }
}

impl Mul for Tainted {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.carrying(other, self.value.wrapping_mul(other.value))
    }
}

impl Word for Tainted {
    type Byte = TaintedByte;

    const UNDEFINED: TaintedByte = TaintedByte { value: 0xa5, secret: !0 };

    fn constant(value: u64, width: u32) -> Self {
        Self::new(value, 0, width)
    }

    fn constant_byte(value: u8) -> TaintedByte {
        TaintedByte { value, secret: 0 }
    }

    fn width(&self) -> u32 {
        self.width
    }

    fn known(&self) -> Option<u64> {
        (self.secret == 0).then_some(self.value)
    }

    fn from_bytes(bytes: &[TaintedByte]) -> Self {
        let join = |part: fn(&TaintedByte) -> u8| {
            bytes.iter().rfold(0, |high, byte| high << 8 | u64::from(part(byte)))
        };
        Self::new(join(|byte| byte.value), join(|byte| byte.secret), 8 * bytes.len() as u32)
    }

    fn write_bytes(&self, bytes: &mut [TaintedByte]) {
        for (i, byte) in bytes.iter_mut().enumerate() {
            *byte = TaintedByte {
                value: (self.value >> (8 * i)) as u8,
                secret: (self.secret >> (8 * i)) as u8,
            };
        }
    }

    fn slice(&self, low: u32, width: u32) -> Self {
        assert!(low + width <= self.width, "a slice is within its word");
        Self::new(self.value.unbounded_shr(low), self.secret.unbounded_shr(low), width)
    }

    fn concat(&self, high: Self) -> Self {
        let join = |low: u64, high: u64| low | high.unbounded_shl(self.width);
        Self::new(
            join(self.value, high.value),
            join(self.secret, high.secret),
            self.width + high.width,
        )
    }

    fn repeat(&self, width: u32) -> Self {
        Self::new(self.value.wrapping_neg(), self.secret.wrapping_neg(), width)
    }

    /// A bit is secret if its operands allow both a row of the table that gives 0 and one that gives 1.
    fn logic(table: u8, operands: [Self; 3]) -> Self {
        let (mut value, mut allows) = (0, [0, 0]);
        for row in 0..8 {
            let (mut is_row, mut may_be_row) = (!0, !0);
            for (operand, weight) in operands.iter().zip([4, 2, 1]) {
                let matches = if row & weight != 0 { operand.value } else { !operand.value };
                (is_row, may_be_row) = (is_row & matches, may_be_row & (matches | operand.secret));
            }
            let gives = table >> row & 1;
            value |= is_row * u64::from(gives);
            allows[usize::from(gives)] |= may_be_row;
        }
        Self::new(value, allows[0] & allows[1], operands[0].width)
    }

    fn is_less(&self, other: Self, sign: Sign) -> Self {
        let ([a_least, a, a_greatest], [b_least, b, b_greatest]) =
            (self.extremes(sign), other.extremes(sign));
        let may_be_either = a_least < b_greatest && a_greatest >= b_least;
        Self::new((a < b).into(), may_be_either.into(), 1)
    }

    fn look_up(&self, table: &[Self]) -> Self {
        let entry = table[self.value as usize];
        if self.secret == 0 { entry } else { Self::new(entry.value, !0, entry.width) }
    }

    fn select(&self, if_set: Self, otherwise: Self) -> Self {
        self.look_up(&[otherwise, if_set])
    }
}
