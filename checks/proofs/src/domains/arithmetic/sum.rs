//! Integer combinations of atoms. Their arithmetic is exact, and panics rather than overflow.

use std::sync::Arc;

use super::atom::{Atom, Formless, Origin};
use super::form::Form;
use super::function::Function;
use crate::contracts::Bounds;
use crate::standard::fips203::Q;
use crate::word::{Sign, wrap};

#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Sum {
    pub constant: i64,
    /// In the order of their atoms, and none is zero.
    pub terms: Vec<(Atom, i64)>,
}

impl From<i64> for Sum {
    fn from(constant: i64) -> Self {
        Self { constant, terms: Vec::new() }
    }
}

impl From<Atom> for Sum {
    fn from(atom: Atom) -> Self {
        Self { constant: 0, terms: vec![(atom, 1)] }
    }
}

impl Sum {
    /// `self` + `factor` · `other`.
    pub fn plus(mut self, other: &Self, factor: i64) -> Self {
        self.constant = self.constant.strict_add(other.constant.strict_mul(factor));
        other.terms.iter().fold(self, |sum, (atom, c)| sum.plus_atom(atom, c.strict_mul(factor)))
    }

    pub fn plus_atom(mut self, atom: &Atom, c: i64) -> Self {
        match self.terms.binary_search_by_key(&atom.number, |(atom, _)| atom.number) {
            Ok(i) if self.terms[i].1.strict_add(c) == 0 => _ = self.terms.remove(i),
            Ok(i) => self.terms[i].1 += c,
            Err(i) if c != 0 => self.terms.insert(i, (atom.clone(), c)),
            Err(_) => {}
        }
        self
    }

    /// The simplest sum that is congruent modulo 2^`width`.
    ///
    /// An atom that only renames a sum gives way to it again, so the same value cancels under either name.
    pub fn modulo(&self, width: u32) -> Self {
        let mut simplest = Self::from(self.constant);
        for (atom, c) in &self.terms {
            simplest = match &atom.origin {
                Origin::Congruent { sum, bits } if bits + c.trailing_zeros() >= width => {
                    simplest.plus(&Self::default().plus(sum, *c).modulo(width), 1)
                }
                _ => simplest.plus_atom(atom, *c),
            };
        }
        simplest.constant = wrap(simplest.constant, width, Sign::Signed);
        simplest.terms.iter_mut().for_each(|(_, c)| *c = wrap(*c, width, Sign::Signed));
        simplest.terms.retain(|&(_, c)| c != 0);
        simplest
    }

    /// It is exact wherever there are bounds, and otherwise right modulo 2⁶⁴.
    pub fn witness(&self) -> i64 {
        self.terms
            .iter()
            .fold(self.constant, |sum, (atom, c)| sum.wrapping_add(atom.witness.wrapping_mul(*c)))
    }

    /// The sum as a function of one small root, if all of its atoms have that root.
    pub fn as_function(&self) -> Option<(Atom, Arc<Function>)> {
        let root = self.terms.first()?.0.its_root();
        if !root.is_small() || self.terms.iter().any(|(atom, _)| atom.its_root() != root) {
            return None;
        }
        let terms = self.terms.iter().map(|(atom, c)| (atom.function(), *c)).collect();
        Some((root.clone(), Arc::new(Function::Linear { constant: self.constant, terms })))
    }

    pub fn bounds(&self) -> Bounds {
        self.checked_bounds().expect("the checker's integers fit 64 bits")
    }

    pub fn checked_bounds(&self) -> Option<Bounds> {
        let add = |Bounds { lowest, highest }, (atom, c): (Atom, i64)| {
            let (a, b) = (atom.bounds.lowest.checked_mul(c)?, atom.bounds.highest.checked_mul(c)?);
            Some(Bounds {
                lowest: a.min(b).checked_add(lowest)?,
                highest: a.max(b).checked_add(highest)?,
            })
        };
        self.by_root().try_fold(Bounds { lowest: self.constant, highest: self.constant }, add)
    }

    /// A multiple of q needs no form.
    pub fn form(&self) -> Result<Form, Formless> {
        let mut terms = self.by_root().filter(|(_, c)| c % Q != 0);
        terms.try_fold(Form::constant(self.constant), |form, (atom, c)| {
            Ok(form.plus(atom.form()?, c))
        })
    }

    /// The terms, with those of one root joined into one function, which keeps their relation.
    fn by_root(&self) -> impl Iterator<Item = (Atom, i64)> {
        let mut terms = self.terms.clone();
        terms.sort_by_key(|(atom, _)| atom.its_root().number);
        let join = |group: &[(Atom, i64)]| {
            let [_, _, ..] = group else { return group[0].clone() };
            let sum = Self { constant: 0, terms: group.to_vec() };
            let (root, function) = sum.as_function().expect("only a small root has functions");
            (Atom::derived(root, function, Origin::Forgotten), 1)
        };
        terms
            .chunk_by(|a, b| a.0.its_root() == b.0.its_root())
            .map(join)
            .collect::<Vec<_>>()
            .into_iter()
    }
}
