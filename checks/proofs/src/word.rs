//! The operations of which every instruction's model is made.
//!
//! Each instruction is modelled once, over this trait, and each domain implements the trait. A domain is sound if every
//! result here stands for all that the operation could give on the values that its operands stand for.

use std::ops::{Add, Mul, Sub};

/// The truth tables of the first, second and third operand of [`Word::logic`].
pub const A: u8 = 0xf0;
pub const B: u8 = 0xcc;
pub const C: u8 = 0xaa;

/// How a word is read as an integer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Sign {
    Signed,
    Unsigned,
}

/// Up to 64 bits, which may depend on unknowns. Operands have the same width, and arithmetic wraps at it.
pub trait Word: Copy + Add<Output = Self> + Sub<Output = Self> + Mul<Output = Self> {
    /// Eight bits, as memory holds them.
    type Byte: Copy;

    /// A byte that nothing has written, and so may be anything.
    const UNDEFINED: Self::Byte;

    /// The low `width` bits of `value`.
    fn constant(value: u64, width: u32) -> Self;

    fn constant_byte(value: u8) -> Self::Byte;

    fn width(&self) -> u32;

    /// The value, if it is the same for all unknowns.
    fn known(&self) -> Option<u64>;

    /// Bytes are little-endian.
    fn from_bytes(bytes: &[Self::Byte]) -> Self;

    fn write_bytes(&self, bytes: &mut [Self::Byte]);

    /// `width` bits, from bit `low` up.
    fn slice(&self, low: u32, width: u32) -> Self;

    /// These bits, with those of `high` above them.
    fn concat(&self, high: Self) -> Self;

    /// `width` copies of a word of one bit.
    fn repeat(&self, width: u32) -> Self;

    /// The function with this truth `table` on each bit, as in `vpternlog`.
    fn logic(table: u8, operands: [Self; 3]) -> Self;

    /// One bit.
    fn is_less(&self, other: Self, sign: Sign) -> Self;

    /// The entry of `table` that this word numbers. The table has an entry for each value.
    fn look_up(&self, table: &[Self]) -> Self;

    /// `if_set` if this word of one bit is set.
    fn select(&self, if_set: Self, otherwise: Self) -> Self;

    /// A constant of the same width.
    fn like(&self, value: u64) -> Self {
        Self::constant(value, self.width())
    }

    fn bit(&self, i: u32) -> Self {
        self.slice(i, 1)
    }

    fn top(&self) -> Self {
        self.bit(self.width() - 1)
    }

    fn binary(&self, table: u8, other: Self) -> Self {
        Self::logic(table, [*self, other, other])
    }

    fn not(&self) -> Self {
        self.binary(!A, *self)
    }

    fn is_zero(&self) -> Self {
        self.is_less(self.like(1), Sign::Unsigned)
    }

    /// Extends to a greater `width`.
    fn extend(&self, width: u32, sign: Sign) -> Self {
        let added = width - self.width();
        self.concat(match sign {
            Sign::Signed => self.top().repeat(added),
            Sign::Unsigned => Self::constant(0, added),
        })
    }

    /// Shifts left, and fills from the top of `below`. A rotation fills from the word itself.
    fn funnel_left(&self, below: Self, count: u32) -> Self {
        let kept = self.width() - count;
        below.slice(kept, count).concat(self.slice(0, kept))
    }

    /// Any count is allowed.
    fn shift_left(&self, count: u64) -> Self {
        self.funnel_left(self.like(0), count.min(self.width().into()) as u32)
    }

    /// Any count is allowed.
    fn shift_right(&self, count: u64, sign: Sign) -> Self {
        let above =
            if sign == Sign::Signed { self.top().repeat(self.width()) } else { self.like(0) };
        above.funnel_left(*self, self.width() - count.min(self.width().into()) as u32)
    }

    /// The count is taken modulo the width.
    fn rotate_left(&self, count: u64) -> Self {
        self.funnel_left(*self, (count % u64::from(self.width())) as u32)
    }
}

/// The integer whose low `width` bits are set.
pub fn low_bits(width: u32) -> u64 {
    u64::MAX.unbounded_shr(64 - width)
}

/// The low `width` bits of `value` as an integer. An unsigned one has at most 63.
pub fn wrap(value: i64, width: u32, sign: Sign) -> i64 {
    match sign {
        Sign::Signed => value << (64 - width) >> (64 - width),
        Sign::Unsigned => value & low_bits(width) as i64,
    }
}
