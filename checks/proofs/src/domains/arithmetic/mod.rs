//! The domain of all theorems on coefficients.
//!
//! A word holds the low bits of a *sum*: an integer combination of *atoms*, each of which has bounds and a *form*,
//! its polynomial in the inputs modulo q. Adding, subtracting and multiplying by constants are exact on sums, so the code
//! may wrap as it likes there. Wherever it needs the integer itself, `rules.rs` asks whether the sum fits.
//!
//! Read `form.rs`, `function.rs`, `atom.rs` and `sum.rs` for the values, `rules.rs` for the reasoning, and `digit.rs`
//! for how it meets the interpreter's bits. This file makes inputs, and judges outputs.

mod atom;
mod digit;
mod form;
mod function;
mod rules;
mod sum;

use std::cell::{Cell, RefCell};
use std::sync::Arc;

use rustc_hash::FxHashSet;

use self::atom::{Atom, Origin};
pub use self::digit::Digit;
#[cfg(test)]
pub use self::digit::witness;
use self::digit::{digits, integer_of};
pub use self::form::Form;
use self::function::Function;
pub use self::function::Meaning;
use super::wires::Wires;
use crate::contracts::Bounds;
use crate::standard::fips203::{Q, compress, inverse};
use crate::word::Sign;

/// A lane that holds any integer within `bounds` that is `form` modulo q.
pub fn lane(bounds: Bounds, form: &Form) -> Wires<Digit> {
    assert!(Bounds::within(1 << 15).contains(bounds), "an input fits a lane");
    digits(&Atom::root(bounds, Ok(form.clone()), pick(bounds), Origin::Forgotten).into(), 16)
}

/// Any `d` bits, whose `meaning` is `form`.
pub fn field(d: usize, meaning: Meaning, form: &Form) -> Wires<Digit> {
    let bounds = Bounds::below(1 << d);
    digits(&Atom::field(bounds, meaning, form.clone(), pick(bounds)).into(), d)
}

/// A witness. One in four is at an end, where a wrong bound would show.
fn pick(Bounds { lowest, highest }: Bounds) -> i64 {
    thread_local!(static STATE: Cell<u64> = const { Cell::new(1) });
    STATE.set(STATE.get().wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1));
    match STATE.get() >> 61 {
        0 => lowest,
        1 => highest,
        _ => lowest + (STATE.get() >> 32) as i64 % (highest - lowest + 1),
    }
}

/// Whether a lane is always `wanted` modulo q, and within `bounds`. Otherwise it says what the lane does.
pub fn check_lane(bits: &[Digit], wanted: &Form, bounds: Bounds) -> Result<(), String> {
    let sum = integer_of(bits, Sign::Signed);
    if sum.form().map_err(|reason| reason.to_string())? != *wanted {
        return Err("is not the standard's".into());
    }
    match sum.bounds() {
        found if bounds.contains(found) => Ok(()),
        Bounds { lowest, highest } => {
            Err(format!("may leave its bounds: it is from {lowest} to {highest}"))
        }
    }
}

/// Whether a field of d bits is always Compress_d(`wanted`), or with 12 bits `wanted` itself.
///
/// The field must be a function of one root that is α · `wanted` + β. Every value of that root is then tried.
pub fn check_field(bits: &[Digit], wanted: &Form) -> Result<(), String> {
    type Case = (Arc<Function>, Bounds, (i64, i64), usize);
    thread_local!(static PASSED: RefCell<FxHashSet<Case>> = RefCell::default());

    let (d, sum) = (bits.len(), integer_of(bits, Sign::Unsigned));
    let found = sum.as_function().filter(|(root, _)| root.meaning == Meaning::Itself);
    let (root, function) = found.ok_or("is no function of one coefficient")?;
    let form = root.form().map_err(|reason| reason.to_string())?;
    let (alpha, beta) =
        form.in_terms_of(wanted).ok_or("is not made of the standard's coefficient")?;

    let case = (function.clone(), root.bounds, (alpha, beta), d);
    if !PASSED.with_borrow(|passed| passed.contains(&case)) {
        let unscale = inverse(alpha);
        for x in root.bounds.lowest..=root.bounds.highest {
            let c = ((x - beta) * unscale).rem_euclid(Q);
            if function.at(x) != if d == 12 { c } else { compress(d, c) } {
                return Err(format!("is not the standard's when the coefficient is {c}"));
            }
        }
        PASSED.with_borrow_mut(|passed| passed.insert(case));
    }
    Ok(())
}
