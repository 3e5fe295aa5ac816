//! Words as rows of separate bits, which both exact domains are.
//!
//! Shifts, masks, shuffles and packing then only move bits about, however the compiler wrote them. A domain has to
//! reason only where unknown bits really meet.

use std::ops::{Add, Deref, Mul, Sub};

use crate::word::{A, B, C, Sign, Word, low_bits};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Add,
    Subtract,
    Multiply,
}

/// One bit of a domain. Two that are equal have the same value for all unknowns, unless they are `UNDEFINED`.
///
/// No method gets an undefined bit, or only known ones.
pub trait Wire: Copy + Eq {
    const ZERO: Self;
    const ONE: Self;
    /// A bit of which nothing is known. So is whatever depends on it, and no result may.
    const UNDEFINED: Self;

    /// The table depends on no operand that is known.
    fn logic(table: u8, operands: [Self; 3]) -> Self;

    fn arithmetic(operation: Operation, a: &[Self], b: &[Self]) -> Wires<Self>;

    fn is_less(a: &[Self], b: &[Self], sign: Sign) -> Self;

    fn look_up(index: &[Self], table: &[Wires<Self>]) -> Wires<Self>;
}

/// The lowest bit comes first.
#[derive(Clone, Copy)]
pub struct Wires<T> {
    bits: [T; 64],
    width: usize,
}

impl<T> Deref for Wires<T> {
    type Target = [T];

    fn deref(&self) -> &[T] {
        &self.bits[..self.width]
    }
}

impl<T: Wire> Wires<T> {
    pub fn new(bits: &[T]) -> Self {
        let mut word = Self { bits: [T::ZERO; 64], width: bits.len() };
        word.bits[..bits.len()].copy_from_slice(bits);
        word
    }

    pub fn from_fn(width: usize, mut bit: impl FnMut(usize) -> T) -> Self {
        let mut word = Self { bits: [T::ZERO; 64], width };
        word.bits[..width].iter_mut().enumerate().for_each(|(i, place)| *place = bit(i));
        word
    }

    fn arithmetic(self, operation: Operation, other: Self) -> Self {
        assert_eq!(self.width, other.width, "operands have the same width");
        if let Some(moved) = self.without_carries(operation, other) {
            return moved;
        }
        // A bit of the result depends only on the operands' bits at and below it.
        match self.iter().zip(&*other).position(|(&a, &b)| a == T::UNDEFINED || b == T::UNDEFINED) {
            None => T::arithmetic(operation, &self, &other),
            Some(defined) => {
                let low =
                    Self::new(&self[..defined]).arithmetic(operation, Self::new(&other[..defined]));
                Self::from_fn(self.width, |i| low.get(i).copied().unwrap_or(T::UNDEFINED))
            }
        }
    }

    /// The result, if it is known or only moves bits.
    fn without_carries(self, operation: Operation, other: Self) -> Option<Self> {
        use Operation::*;
        Some(match (operation, self.known(), other.known()) {
            (Add, Some(a), Some(b)) => self.like(a.wrapping_add(b)),
            (Subtract, Some(a), Some(b)) => self.like(a.wrapping_sub(b)),
            (Multiply, Some(a), Some(b)) => self.like(a.wrapping_mul(b)),
            (Subtract, _, Some(0)) => self,
            (Multiply, Some(_), None) => other.without_carries(Multiply, self)?,
            (Multiply, _, Some(0)) => other,
            (Multiply, _, Some(b)) if b.is_power_of_two() => self.shift_left(b.ilog2().into()),
            (Add, ..) if self.iter().zip(&*other).all(|(&a, &b)| a == T::ZERO || b == T::ZERO) => {
                self.binary(A | B, other)
            }
            (Add, ..) if *self == *other && !self.contains(&T::UNDEFINED) => self.shift_left(1),
            _ => return None,
        })
    }
}

/// [`Word::logic`] on one bit.
fn logic<T: Wire>(mut table: u8, mut operands: [T; 3]) -> T {
    const COLUMNS: [(u8, u8); 3] = [(A, 4), (B, 2), (C, 1)];
    // A known operand picks half of the rows, which then stand for the other half too.
    for (&operand, (column, distance)) in operands.iter().zip(COLUMNS) {
        if operand == T::ONE {
            table = table & column | (table & column) >> distance;
        } else if operand == T::ZERO {
            table = table & !column | (table & !column) << distance;
        }
    }
    for (operand, (column, distance)) in operands.iter_mut().zip(COLUMNS) {
        if table == column {
            return *operand;
        } else if (table ^ table >> distance) & !column == 0 {
            *operand = T::ZERO;
        }
    }
    match table {
        0 => T::ZERO,
        u8::MAX => T::ONE,
        _ if operands.contains(&T::UNDEFINED) => T::UNDEFINED,
        _ => T::logic(table, operands),
    }
}

impl<T: Wire> Add for Wires<T> {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        self.arithmetic(Operation::Add, other)
    }
}

impl<T: Wire> Sub for Wires<T> {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        self.arithmetic(Operation::Subtract, other)
    }
}

impl<T: Wire> Mul for Wires<T> {
    type Output = Self;

    fn mul(self, other: Self) -> Self {
        self.arithmetic(Operation::Multiply, other)
    }
}

impl<T: Wire> Word for Wires<T> {
    type Byte = [T; 8];

    const UNDEFINED: [T; 8] = [T::UNDEFINED; 8];

    fn constant(value: u64, width: u32) -> Self {
        Self::from_fn(width as usize, |i| if value >> i & 1 == 1 { T::ONE } else { T::ZERO })
    }

    fn constant_byte(value: u8) -> [T; 8] {
        std::array::from_fn(|i| if value >> i & 1 == 1 { T::ONE } else { T::ZERO })
    }

    fn width(&self) -> u32 {
        self.width as u32
    }

    fn known(&self) -> Option<u64> {
        let push = |high: u64, &bit: &T| {
            (bit == T::ZERO || bit == T::ONE).then(|| high << 1 | u64::from(bit == T::ONE))
        };
        self.iter().try_rfold(0, push)
    }

    fn from_bytes(bytes: &[[T; 8]]) -> Self {
        Self::new(bytes.as_flattened())
    }

    fn write_bytes(&self, bytes: &mut [[T; 8]]) {
        bytes.as_flattened_mut().copy_from_slice(self);
    }

    fn slice(&self, low: u32, width: u32) -> Self {
        Self::new(&self[low as usize..][..width as usize])
    }

    fn concat(&self, high: Self) -> Self {
        let mut word = Self { width: self.width + high.width, ..*self };
        word.bits[self.width..word.width].copy_from_slice(&high);
        word
    }

    fn repeat(&self, width: u32) -> Self {
        Self { bits: [self[0]; 64], width: width as usize }
    }

    fn logic(table: u8, [a, b, c]: [Self; 3]) -> Self {
        Self::from_fn(a.width, |i| logic(table, [a[i], b[i], c[i]]))
    }

    fn is_less(&self, other: Self, sign: Sign) -> Self {
        // Flipping the top bit orders signed words as unsigned ones.
        let flip = u64::from(sign == Sign::Signed) << (self.width - 1);
        match (self.known(), other.known()) {
            (Some(a), Some(b)) => Self::constant((a ^ flip < b ^ flip).into(), 1),
            (_, Some(0)) if sign == Sign::Signed => self.top(),
            (Some(a), _) if sign == Sign::Signed && a == low_bits(self.width()) => {
                other.top().not()
            }
            _ if self.contains(&T::UNDEFINED) || other.contains(&T::UNDEFINED) => {
                Self::new(&[T::UNDEFINED])
            }
            _ => Self::new(&[T::is_less(self, &other, sign)]),
        }
    }

    fn look_up(&self, table: &[Self]) -> Self {
        if let Some(index) = self.known() {
            return table[index as usize];
        }
        let (lower, upper) = table.split_at(table.len() / 2);
        if table.iter().any(|entry| entry.contains(&T::UNDEFINED)) {
            Self::from_fn(table[0].width, |_| T::UNDEFINED)
        } else if lower.iter().zip(upper).all(|(a, b)| **a == **b) {
            // The top bit of the index makes no difference.
            self.slice(0, self.width() - 1).look_up(lower)
        } else if self.contains(&T::UNDEFINED) {
            Self::from_fn(table[0].width, |_| T::UNDEFINED)
        } else {
            T::look_up(self, table)
        }
    }

    fn select(&self, if_set: Self, otherwise: Self) -> Self {
        match self.known() {
            Some(1) => if_set,
            Some(_) => otherwise,
            None if otherwise.known() == Some(0) => {
                if_set.binary(A & B, self.repeat(if_set.width()))
            }
            None => otherwise + self.extend(if_set.width(), Sign::Unsigned) * (if_set - otherwise),
        }
    }
}
