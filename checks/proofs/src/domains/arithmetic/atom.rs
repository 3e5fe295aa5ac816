//! The integers of which sums are made.
//!
//! An atom is a *root*, of which only bounds and a form are known, or a known function of one root. Forgetting how roots
//! are related can only widen bounds, so it is sound.

use std::cell::Cell;
use std::fmt;
use std::hash::{Hash, Hasher};
use std::ops::Deref;
use std::rc::Rc;
use std::sync::Arc;

use super::form::Form;
use super::function::{Function, Meaning};
use super::sum::Sum;
use crate::contracts::Bounds;

/// Atoms are equal only to themselves.
#[derive(Clone)]
pub struct Atom(Rc<Facts>);

pub struct Facts {
    /// Later atoms have greater numbers.
    pub number: u64,
    pub bounds: Bounds,
    /// What its meaning is modulo q.
    pub form: Result<Form, Formless>,
    /// Any other meaning than `Itself` belongs to a hidden root, which is in no sum.
    pub meaning: Meaning,
    /// Its value for one choice of the inputs, on which the checker checks its own rules.
    pub witness: i64,
    /// Its root and the function of that, unless it is a root.
    pub derivation: Option<(Atom, Arc<Function>)>,
    pub origin: Origin,
}

/// How an atom is related to the sum from which it was made.
pub enum Origin {
    Forgotten,
    /// It equals the sum modulo 2^`bits`.
    Congruent {
        sum: Sum,
        bits: u32,
    },
    /// It is ⌊`sum` / 2^`shift`⌋.
    Quotient {
        sum: Sum,
        shift: u32,
    },
}

/// Why nothing is known of an integer modulo q.
#[derive(Clone, Copy, Debug)]
pub enum Formless {
    Overflow { bounds: Bounds, width: u32 },
    NotPolynomial,
}

impl Atom {
    pub fn root(
        bounds: Bounds,
        form: Result<Form, Formless>,
        witness: i64,
        origin: Origin,
    ) -> Self {
        let (meaning, derivation) = (Meaning::Itself, None);
        Self::new(Facts { number: 0, bounds, form, meaning, witness, derivation, origin })
    }

    /// An integer within `bounds`, whose `meaning` is `form`.
    pub fn field(bounds: Bounds, meaning: Meaning, form: Form, witness: i64) -> Self {
        let (form, origin) = (Ok(form), Origin::Forgotten);
        let hidden = Self::new(Facts {
            number: 0,
            bounds,
            form,
            meaning,
            witness,
            derivation: None,
            origin,
        });
        Self::derived(hidden, Arc::new(Function::X), Origin::Forgotten)
    }

    pub fn derived(root: Self, function: Arc<Function>, origin: Origin) -> Self {
        let summary = function.summary(root.bounds, root.meaning);
        let form = match summary.line {
            Some((0, beta)) => Ok(Form::constant(beta)),
            Some((alpha, beta)) => root.form().map(|form| Form::constant(beta).plus(form, alpha)),
            None => Err(Formless::NotPolynomial),
        };
        let (bounds, meaning, witness) =
            (summary.bounds, Meaning::Itself, function.at(root.witness));
        Self::new(Facts {
            number: 0,
            bounds,
            form,
            meaning,
            witness,
            derivation: Some((root, function)),
            origin,
        })
    }

    fn new(facts: Facts) -> Self {
        thread_local!(static LAST: Cell<u64> = const { Cell::new(0) });
        LAST.set(LAST.get() + 1);
        let witness = Bounds { lowest: facts.witness, highest: facts.witness };
        assert!(facts.bounds.contains(witness), "the checker's bounds hold on its witness");
        Self(Rc::new(Facts { number: LAST.get(), ..facts }))
    }

    pub fn form(&self) -> Result<&Form, Formless> {
        self.form.as_ref().map_err(|&reason| reason)
    }

    /// Itself, if it is a root.
    pub fn its_root(&self) -> &Self {
        self.derivation.as_ref().map_or(self, |(root, _)| root)
    }

    pub fn function(&self) -> Arc<Function> {
        self.derivation
            .as_ref()
            .map_or_else(|| Arc::new(Function::X), |(_, function)| function.clone())
    }

    /// Whether its every value can be tried.
    pub fn is_small(&self) -> bool {
        self.bounds.highest.abs_diff(self.bounds.lowest) < 1 << 16
    }
}

impl Deref for Atom {
    type Target = Facts;

    fn deref(&self) -> &Facts {
        &self.0
    }
}

impl PartialEq for Atom {
    fn eq(&self, other: &Self) -> bool {
        self.number == other.number
    }
}

impl Eq for Atom {}

impl Hash for Atom {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.number.hash(state);
    }
}

impl fmt::Display for Formless {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Overflow { bounds: Bounds { lowest, highest }, width } => {
                write!(
                    f,
                    "may overflow: it needs a value from {lowest} to {highest} to fit {width} bits"
                )
            }
            Self::NotPolynomial => write!(f, "is no polynomial in the inputs"),
        }
    }
}
