//! What an integer is modulo q: a polynomial in the unknowns.

use std::cell::Cell;
use std::ops::{Add, Sub};

use crate::standard::fips203::{Q, inverse};

/// The numbers of two variables, the smaller first. Number 0 stands for the constant 1.
type Monomial = [u32; 2];

/// A polynomial of degree at most two. Its terms are in order and none is zero, so equal polynomials are equal values.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Form(Vec<(Monomial, u16)>);

impl Form {
    pub fn constant(c: i64) -> Self {
        Self(vec![([0, 0], 1)]).times(c)
    }

    /// A variable that no other form has yet.
    pub fn variable() -> Self {
        thread_local!(static LAST: Cell<u32> = const { Cell::new(0) });
        LAST.set(LAST.get().strict_add(1));
        Self(vec![([0, LAST.get()], 1)])
    }

    pub fn times(&self, factor: i64) -> Self {
        Self::default().plus(self, factor)
    }

    /// `self` + `factor` · `other`.
    pub fn plus(&self, other: &Self, factor: i64) -> Self {
        let factor = factor.rem_euclid(Q) as u32;
        let mut terms = Vec::with_capacity(self.0.len() + other.0.len());
        let mut own = self.0.iter().copied().peekable();
        for &(monomial, c) in &other.0 {
            terms.extend(std::iter::from_fn(|| own.next_if(|term| term.0 < monomial)));
            let same = own.next_if(|term| term.0 == monomial).map_or(0, |term| term.1);
            let sum = (u32::from(same) + factor * u32::from(c)) % Q as u32;
            if sum != 0 {
                terms.push((monomial, sum as u16));
            }
        }
        terms.extend(own);
        Self(terms)
    }

    /// The product, if both are linear.
    pub fn product(&self, other: &Self) -> Option<Self> {
        let mut product = Self::default();
        for &([first, x], c) in &self.0 {
            for &([second, y], d) in &other.0 {
                if first != 0 || second != 0 {
                    return None;
                }
                product = product.plus(&Self(vec![([x.min(y), x.max(y)], c)]), d.into());
            }
        }
        Some(product)
    }

    /// The α and β for which `self` = α · `other` + β, if there are such and `other` is no constant.
    pub fn in_terms_of(&self, other: &Self) -> Option<(i64, i64)> {
        let (&(_, c), &(monomial, d)) = (self.0.last()?, other.0.last()?);
        let alpha = i64::from(c) * inverse(d.into()) % Q;
        match self.plus(other, -alpha).0[..] {
            _ if monomial == [0, 0] => None,
            [] => Some((alpha, 0)),
            [([0, 0], beta)] => Some((alpha, beta.into())),
            _ => None,
        }
    }
}

impl Add for &Form {
    type Output = Form;

    fn add(self, other: Self) -> Form {
        self.plus(other, 1)
    }
}

impl Sub for &Form {
    type Output = Form;

    fn sub(self, other: Self) -> Form {
        self.plus(other, -1)
    }
}
