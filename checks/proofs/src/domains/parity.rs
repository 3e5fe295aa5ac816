//! The domain of theorem 3, in which a bit is the XOR of a set of variables, or its negation.
//!
//! Keccak is linear but for the ANDs of χ. The standard runs first, and *defines* a new variable v = a ⊕ (¬b ∧ c) for
//! each output of χ. Thereafter b ∧ c is linear too: it is v ⊕ a ⊕ c. The code may compute those ANDs in any order
//! and layout. Each step is an identity, given the definitions, so equal sets are equal bits.
//!
//! Any other AND is undefined, and no result may depend on it. Only the lanes that have no job compute those.

use std::cell::RefCell;

use indexmap::IndexSet;
use rustc_hash::{FxBuildHasher, FxHashMap};

use super::wires::{Operation, Wire, Wires};
use crate::refusal::refuse;
use crate::word::{A, B, C, Sign, Word};

/// Twice the number of a set, plus one if it is negated. Set 0 is empty.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Parity(u32);

/// The sets from this number on are single variables, and are not stored.
const SINGLES: u32 = 1 << 30;

struct Arena {
    /// Each set's variables, in order.
    sets: IndexSet<Box<[u32]>, FxBuildHasher>,
    /// For the operands of each AND of the standard, without their negations: v, a, b and c.
    definitions: FxHashMap<[Parity; 2], [Parity; 4]>,
    variables: u32,
}

thread_local!(static ARENA: RefCell<Arena> = RefCell::new(Arena {
    sets: IndexSet::from_iter([Box::default()]),
    definitions: FxHashMap::default(),
    variables: 0,
}));

impl Parity {
    /// Any bit.
    pub fn variable() -> Self {
        ARENA.with_borrow_mut(|arena| {
            arena.variables += 1;
            assert!(arena.variables < SINGLES - 1, "a variable has a number of its own");
            Self((SINGLES + arena.variables) << 1)
        })
    }

    pub fn xor(self, other: Self) -> Self {
        ARENA.with_borrow_mut(|arena| arena.xor_all(&[self, other]))
    }

    /// a ⊕ (¬b ∧ c), as a new variable unless it is linear already.
    pub fn define_chi(a: Self, b: Self, c: Self) -> Self {
        if ARENA.with_borrow(|arena| arena.and(b, c, &mut Vec::new())) {
            return Wires::logic(A ^ !B & C, [a, b, c].map(|bit| Wires::new(&[bit])))[0];
        }
        let v = Self::variable();
        ARENA.with_borrow_mut(|arena| arena.definitions.insert(key(b, c), [v, a, b, c]));
        v
    }

    fn is_negated(self) -> bool {
        self.0 & 1 == 1
    }

    fn positive(self) -> Self {
        Self(self.0 & !1)
    }
}

fn key(b: Parity, c: Parity) -> [Parity; 2] {
    let (b, c) = (b.positive(), c.positive());
    [b.min(c), b.max(c)]
}

/// The terms by which b ∧ c differs from the AND of the two without their negations.
fn from_negations(b: Parity, c: Parity) -> [Parity; 2] {
    let only_if = |is_there: bool, term: Parity| if is_there { term } else { Parity::ZERO };
    [only_if(b.is_negated(), c), only_if(c.is_negated(), b.positive())]
}

impl Arena {
    /// Adds terms whose XOR is b ∧ c, and says whether there are such.
    fn and(&self, b: Parity, c: Parity, terms: &mut Vec<Parity>) -> bool {
        terms.extend(from_negations(b, c));
        match key(b, c) {
            [Parity::ZERO, _] => {}
            [x, y] if x == y => terms.push(x),
            key => match self.definitions.get(&key) {
                Some(&[v, a, b, c]) => {
                    terms.extend([v, a, c].into_iter().chain(from_negations(b, c)))
                }
                None => return false,
            },
        }
        true
    }

    fn xor_all(&mut self, terms: &[Parity]) -> Parity {
        let mut variables = Vec::with_capacity(32);
        // Most sets of χ's terms cancel whole, which saves going through their variables.
        for set in without_pairs(terms.iter().map(|term| term.0 >> 1).collect()) {
            match set {
                SINGLES.. => variables.push(set),
                _ => variables.extend(&self.sets[set as usize]),
            }
        }
        let set = match without_pairs(variables)[..] {
            [single] => single,
            ref several => match self.sets.get_index_of(several) {
                Some(number) => number as u32,
                None => self.sets.insert_full(several.into()).0 as u32,
            },
        };
        assert!(self.sets.len() < SINGLES as usize, "a set has a number of its own");
        Parity(set << 1 | terms.iter().fold(0, |negations, term| negations ^ term.0 & 1))
    }
}

/// The numbers that occur an odd number of times, in order.
fn without_pairs(mut numbers: Vec<u32>) -> Vec<u32> {
    numbers.sort_unstable();
    let mut kept = 0;
    for i in 0..numbers.len() {
        if kept > 0 && numbers[kept - 1] == numbers[i] {
            kept -= 1;
        } else {
            (numbers[kept], kept) = (numbers[i], kept + 1);
        }
    }
    numbers.truncate(kept);
    numbers
}

impl Wire for Parity {
    const ZERO: Self = Self(0);
    const ONE: Self = Self(1);
    const UNDEFINED: Self = Self(u32::MAX);

    fn logic(table: u8, [a, b, c]: [Self; 3]) -> Self {
        let monomials = super::monomials(table);
        let has = |monomial: u8| monomials >> monomial & 1 == 1;
        let mut terms = Vec::with_capacity(16);
        terms.extend(
            [(0, Self::ONE), (4, a), (2, b), (1, c)]
                .iter()
                .filter(|term| has(term.0))
                .map(|term| term.1),
        );
        ARENA.with_borrow_mut(|arena| {
            let ands = [(4 | 2, a, b), (4 | 1, a, c), (2 | 1, b, c)];
            let is_linear = !has(7)
                && ands
                    .into_iter()
                    .all(|(monomial, x, y)| !has(monomial) || arena.and(x, y, &mut terms));
            if is_linear { arena.xor_all(&terms) } else { Self::UNDEFINED }
        })
    }

    fn arithmetic(_: Operation, _: &[Self], _: &[Self]) -> Wires<Self> {
        refuse("there is no model of arithmetic on the bits of a hash")
    }

    /// Rejection sampling compares whole vectors, and then masks the other lanes' results out.
    fn is_less(_: &[Self], _: &[Self], _: Sign) -> Self {
        Self::UNDEFINED
    }

    fn look_up(_: &[Self], _: &[Wires<Self>]) -> Wires<Self> {
        refuse("there is no model of looking up the bits of a hash")
    }
}
