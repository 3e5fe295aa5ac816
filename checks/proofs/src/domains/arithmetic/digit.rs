//! Bits as binary digits of sums, and words as sums again.

use std::cell::RefCell;
use std::rc::Rc;

use indexmap::IndexSet;
use rustc_hash::FxBuildHasher;

use super::rules::{floor, look_up, product, regroup, wrap};
use super::sum::Sum;
use crate::domains::monomials;
use crate::domains::wires::{Operation, Wire, Wires};
use crate::refusal::{UNDEFINED_RESULT, refuse};
use crate::word::{self, Sign, Word};

/// Bit i of a sum in two's complement: 64 times one more than the sum's number, plus i.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Digit(u32);

thread_local!(static SUMS: RefCell<IndexSet<Rc<Sum>, FxBuildHasher>> = RefCell::default());

impl Digit {
    fn first_of(sum: Sum) -> Self {
        let number = SUMS.with_borrow_mut(|sums| sums.insert_full(Rc::new(sum)).0);
        assert!(number + 2 < 1 << 26, "a sum has a number of its own");
        Self((number as u32 + 1) << 6)
    }

    fn is_known(self) -> bool {
        self == Self::ZERO || self == Self::ONE
    }

    fn place(self) -> u32 {
        self.0 & 63
    }

    fn sum(self) -> Rc<Sum> {
        SUMS.with_borrow(|sums| sums[(self.0 >> 6) as usize - 1].clone())
    }

    /// Whether this is bit `place` of the sum of which `other` is a bit. Only the sums' low bits have to agree.
    fn is_bit_of(self, other: Self, place: u32) -> bool {
        let agree =
            || Sum::clone(&self.sum()).plus(&other.sum(), -1).modulo(place + 1) == Sum::default();
        !self.is_known() && self.place() == place && (self.0 >> 6 == other.0 >> 6 || agree())
    }
}

/// The low `width` bits of `sum`.
pub fn digits(sum: &Sum, width: usize) -> Wires<Digit> {
    let sum = sum.modulo(width as u32);
    if sum.terms.is_empty() {
        return Wires::constant(sum.constant as u64, width as u32);
    }
    // Packing relies on the zeroes above a value.
    let bounds = sum.checked_bounds().filter(|bounds| bounds.lowest >= 0);
    let used = bounds.map_or(64, |bounds| 64 - bounds.highest.leading_zeros());
    let first = Digit::first_of(sum);
    Wires::from_fn(
        width,
        |i| if (i as u32) < used { Digit(first.0 + i as u32) } else { Digit::ZERO },
    )
}

/// A sum that equals the word modulo 2 to the power of its width.
///
/// The word is cut into runs of neighbouring digits of one sum. A run is that sum shifted down and wrapped, and the
/// top run need not be wrapped. A run may end in copies of its top bit, which extend it as a signed integer.
pub fn sum_of(bits: &[Digit]) -> Sum {
    let ones = bits.iter().rfold(0, |higher, &bit| higher << 1 | i64::from(bit == Digit::ONE));
    let (mut total, mut rest) = (Sum::from(ones), bits);
    while let Some(last) = rest.iter().rposition(|bit| !bit.is_known()) {
        let top = rest[last];
        let copies = rest[..last].iter().rev().take_while(|&&bit| bit == top).count();
        let below = rest[..last - copies].iter().rev().zip((0..top.place()).rev());
        let len = 1 + below.take_while(|&(bit, place)| bit.is_bit_of(top, place)).count();

        let (mut run, low) = (Sum::clone(&top.sum()), top.place() + 1 - len as u32);
        if low > 0 {
            run = floor(&regroup(run, top.place() + 1), low);
        }
        if copies > 0 {
            run = wrap(&run, len as u32, Sign::Signed);
        }
        if last + 1 < bits.len() {
            run = wrap(&run, (len + copies) as u32, Sign::Unsigned);
        }
        rest = &rest[..last + 1 - copies - len];
        total = total.plus(&run, 1 << rest.len());
    }
    total
}

/// The sum that equals the word as an integer.
pub fn integer_of(bits: &[Digit], sign: Sign) -> Sum {
    if bits.contains(&Digit::UNDEFINED) {
        refuse(UNDEFINED_RESULT);
    } else if bits.len() > 32 {
        refuse("there is no model of an integer of over 32 bits");
    }
    wrap(&sum_of(bits), bits.len() as u32, sign)
}

/// The word's value for the inputs' witnesses.
pub fn witness(bits: &[Digit]) -> u64 {
    let mut value = 0;
    for run in bits.chunk_by(|a, b| a.0 >> 6 == b.0 >> 6).rev() {
        // The known bits are digits 0 and 1 of the number 2.
        let sum = if run[0].is_known() { 2 } else { run[0].sum().witness() };
        value = run.iter().rfold(value, |high, bit| high << 1 | (sum >> bit.place() & 1) as u64);
    }
    value
}

/// The digits of `sum`, which must have the `expected` value on the witnesses. A wrong rule would hardly pass this.
fn checked(sum: &Sum, width: usize, expected: u64) -> Wires<Digit> {
    let word = digits(sum, width);
    assert!(
        witness(&word) == expected & word::low_bits(width as u32),
        "the checker's rules hold on its witness"
    );
    word
}

impl Wire for Digit {
    const ZERO: Self = Self(0);
    const ONE: Self = Self(1);
    const UNDEFINED: Self = Self(u32::MAX);

    /// Modulo 2, XOR is addition and AND is multiplication.
    fn logic(table: u8, operands: [Self; 3]) -> Self {
        let unknown: Vec<Self> = operands.into_iter().filter(|bit| !bit.is_known()).collect();
        if let [bit] = unknown[..] {
            // The table must negate it. The digits of −s − 1 are those of s negated, so a run stays a run.
            return Self(Self::first_of(Sum::from(-1).plus(&bit.sum(), -1)).0 + bit.place());
        }
        // Scalar code works in wider registers, so the zeroes above a packed field show only once it is narrowed to a lane.
        let is_zero = |bit: Self| {
            !bit.is_known() && digits(&bit.sum(), 16).get(bit.place() as usize) == Some(&Self::ZERO)
        };
        if operands.into_iter().any(is_zero) {
            return Wires::logic(
                table,
                operands.map(|bit| Wires::new(&[if is_zero(bit) { Self::ZERO } else { bit }])),
            )[0];
        }
        let term = |monomial: u8| {
            let factors =
                operands.iter().zip([4, 2, 1]).filter(|(_, weight)| monomial & weight != 0);
            factors.fold(Sum::from(1), |term, (&bit, _)| {
                product(&term, &integer_of(&[bit], Sign::Unsigned))
            })
        };
        let terms = (0..8).filter(|monomial| monomials(table) >> monomial & 1 == 1).map(term);
        let row = witness(&[operands[2], operands[1], operands[0]]);
        checked(
            &terms.fold(Sum::default(), |sum, term| sum.plus(&term, 1)),
            1,
            (table >> row).into(),
        )[0]
    }

    fn arithmetic(operation: Operation, a: &[Self], b: &[Self]) -> Wires<Self> {
        let [x, y] = [a, b].map(|bits| sum_of(bits).modulo(bits.len() as u32));
        let (sum, expected) = match operation {
            Operation::Add => (x.plus(&y, 1), witness(a).wrapping_add(witness(b))),
            Operation::Subtract => (x.plus(&y, -1), witness(a).wrapping_sub(witness(b))),
            Operation::Multiply => (product(&x, &y), witness(a).wrapping_mul(witness(b))),
        };
        checked(&sum, a.len(), expected)
    }

    /// The sign of the exact difference.
    fn is_less(a: &[Self], b: &[Self], sign: Sign) -> Self {
        let difference = integer_of(a, sign).plus(&integer_of(b, sign), -1);
        let [x, y] = [a, b].map(|bits| word::wrap(witness(bits) as i64, bits.len() as u32, sign));
        let sign_bit = match difference.bounds() {
            bounds if bounds.highest < 0 => 1.into(),
            bounds if bounds.lowest >= 0 => 0.into(),
            _ => floor(&difference, 63),
        };
        checked(&sign_bit, 1, (x < y).into())[0]
    }

    fn look_up(index: &[Self], table: &[Wires<Self>]) -> Wires<Self> {
        let width = table[0].width();
        let entries =
            table.iter().map(|entry| Some(word::wrap(entry.known()? as i64, width, Sign::Signed)));
        let entry = entries
            .collect::<Option<_>>()
            .and_then(|entries| look_up(&integer_of(index, Sign::Unsigned), entries));
        let entry =
            entry.unwrap_or_else(|| refuse("there is no model of a lookup by several unknowns"));
        checked(&entry, width as usize, witness(&table[witness(index) as usize]))
    }
}
