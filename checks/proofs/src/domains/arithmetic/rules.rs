//! The operations that are not linear. Each gives a sum that equals its result for all inputs.
//!
//! On a function of one small root, each gives another such function, and nothing is lost. Otherwise it makes a new root.
//! Barrett's and Montgomery's reductions would lose all that matters so, and each has a rule of its own.

use std::cell::RefCell;
use std::sync::Arc;

use rustc_hash::FxHashMap;

use super::atom::{Atom, Formless, Origin};
use super::function::{Function, Meaning};
use super::sum::Sum;
use crate::contracts::Bounds;
use crate::standard::fips203::{Q, inverse};
use crate::word::{self, Sign};

/// ⌊`sum` / 2^`shift`⌋.
pub fn floor(sum: &Sum, shift: u32) -> Sum {
    thread_local!(static KNOWN: RefCell<FxHashMap<(Sum, u32), Atom>> = RefCell::default());
    if sum.terms.iter().all(|(_, c)| c.trailing_zeros() >= shift) {
        let terms = sum.terms.iter().map(|(atom, c)| (atom.clone(), c >> shift)).collect();
        return Sum { constant: sum.constant >> shift, terms };
    }
    if shift == 16 && sum.terms.iter().any(is_montgomery_multiple) {
        return montgomery(sum);
    }
    let new = || {
        let origin = Origin::Quotient { sum: sum.clone(), shift };
        if let Some((root, function)) = sum.as_function() {
            return Atom::derived(root, Arc::new(Function::Floor(function, shift)), origin);
        }
        let Bounds { lowest, highest } = sum.bounds();
        let bounds = Bounds { lowest: lowest >> shift, highest: highest >> shift };
        Atom::root(bounds, Err(Formless::NotPolynomial), sum.witness() >> shift, origin)
    };
    // The same quotient must be the same atom, to cancel in Montgomery's reduction.
    KNOWN
        .with_borrow_mut(|known| known.entry((sum.clone(), shift)).or_insert_with(new).clone())
        .into()
}

fn is_montgomery_multiple((atom, c): &(Atom, i64)) -> bool {
    c.abs() == Q && atom.form.is_err() && matches!(atom.origin, Origin::Congruent { bits: 16, .. })
}

/// ⌊`sum` / 2¹⁶⌋ = ⌊s / 2¹⁶⌋ + (`sum` − s) / 2¹⁶, for any s ≡ `sum` modulo 2¹⁶. The last division is exact, so it has a form.
///
/// Montgomery's reduction of s takes m ≡ s/q, and then the high half of s less that of mq. For `sum` = mq, the simplest
/// congruent sum is s itself, so the two high halves cancel.
fn montgomery(sum: &Sum) -> Sum {
    let s = sum.modulo(16);
    let multiple = sum.clone().plus(&s, -1);
    let Bounds { lowest, highest } = multiple.bounds();
    let bounds = Bounds { lowest: -(-lowest >> 16), highest: highest >> 16 };
    let form = multiple.form().map(|form| form.times(inverse(1 << 16)));
    floor(&s, 16)
        .plus_atom(&Atom::root(bounds, form, multiple.witness() >> 16, Origin::Forgotten), 1)
}

/// `sum` · `factor`.
pub fn scale(sum: &Sum, factor: i64) -> Sum {
    let low_half = word::wrap(factor, 16, Sign::Signed);
    if let ([(t, 1)], Q) = (&sum.terms[..], low_half.abs())
        && let Some(q_times_t) = barrett(t)
    {
        let rest = Sum::from(sum.constant.strict_mul(factor)).plus_atom(t, factor - low_half);
        return rest.plus(&q_times_t, low_half.signum());
    }
    Sum::default().plus(sum, factor)
}

/// q · t, for a quotient t = ⌊(kx + c) / 2ⁿ⌋, as zx − b. That holds for every z, with the new root b = zx − qt ≡ zx.
///
/// The z nearest qk/2ⁿ makes b small. Barrett's method subtracts qt from zx, which leaves b, in whatever order the compiler
/// has put the terms.
fn barrett(t: &Atom) -> Option<Sum> {
    let Origin::Quotient { sum, shift } = &t.origin else { return None };
    let [(x, k)] = &sum.terms[..] else { return None };
    let z = (k.strict_mul(2 * Q) >> shift).strict_add(1) >> 1;
    if z == 0 || !x.is_small() {
        return None;
    }
    let numerator =
        Function::Linear { constant: sum.constant, terms: vec![(Arc::new(Function::X), *k)] };
    let quotient = Function::Floor(Arc::new(numerator), *shift);
    let terms = vec![(Arc::new(Function::X), z), (Arc::new(quotient), -Q)];
    let bounds =
        Arc::new(Function::Linear { constant: 0, terms }).summary(x.bounds, Meaning::Itself).bounds;
    let witness = z * x.witness - Q * t.witness;
    let b = Atom::root(bounds, x.form().map(|form| form.times(z)), witness, Origin::Forgotten);
    Some(Sum::default().plus_atom(x, z).plus_atom(&b, -1))
}

pub fn product(a: &Sum, b: &Sum) -> Sum {
    match (&a.terms[..], &b.terms[..]) {
        ([], _) => return scale(b, a.constant),
        (_, []) => return scale(a, b.constant),
        _ => {}
    }
    if a.terms[0].0.its_root() == b.terms[0].0.its_root()
        && let (Some((root, f)), Some((_, g))) = (a.as_function(), b.as_function())
    {
        return Atom::derived(root, Arc::new(Function::Product(f, g)), Origin::Forgotten).into();
    }
    // The same product must be the same atom, since SSE computes its two halves apart.
    thread_local!(static KNOWN: RefCell<FxHashMap<(Sum, Sum), Atom>> = RefCell::default());
    KNOWN
        .with_borrow_mut(|known| {
            known.entry((a.clone(), b.clone())).or_insert_with(|| new_product(a, b)).clone()
        })
        .into()
}

fn new_product(a: &Sum, b: &Sum) -> Atom {
    let (x, y) = (a.bounds(), b.bounds());
    let corners = [x.lowest, x.highest].map(|x| [y.lowest, y.highest].map(|y| x.strict_mul(y)));
    let corners = || corners.into_iter().flatten();
    let bounds = Bounds {
        lowest: corners().fold(i64::MAX, i64::min),
        highest: corners().fold(i64::MIN, i64::max),
    };
    let form = a.form().and_then(|a| a.product(&b.form()?).ok_or(Formless::NotPolynomial));
    Atom::root(bounds, form, a.witness() * b.witness(), Origin::Forgotten)
}

/// The low `width` bits of `sum` as an integer. This is where an overflow shows: unless the sum is sure to fit, the result
/// has no form, and nor has any coefficient that depends on it.
pub fn wrap(sum: &Sum, width: u32, sign: Sign) -> Sum {
    let lowest = word::wrap(1 << (width - 1), width, sign).min(0);
    let allowed = Bounds { lowest, highest: lowest + word::low_bits(width) as i64 };
    if let Some(fitting) = fit(sum, allowed) {
        return name(fitting, width);
    }
    let sum = regroup(sum.modulo(width), width);
    if let Some(fitting) = fit(&sum, allowed) {
        return name(fitting, width);
    }
    let origin = Origin::Congruent { sum: sum.clone(), bits: width };
    Sum::from(match sum.as_function() {
        Some((root, function)) => {
            Atom::derived(root, Arc::new(Function::Wrap(function, width, sign)), origin)
        }
        None => {
            let overflow = Formless::Overflow { bounds: sum.bounds(), width };
            Atom::root(allowed, Err(overflow), word::wrap(sum.witness(), width, sign), origin)
        }
    })
}

/// The sum plus a multiple of the number of `allowed` values, if that always is one of them.
fn fit(sum: &Sum, allowed: Bounds) -> Option<Sum> {
    let Bounds { lowest, highest } = sum.bounds();
    let moved = allowed.lowest
        + lowest.strict_sub(allowed.lowest).rem_euclid(allowed.highest - allowed.lowest + 1);
    let offset = moved.strict_sub(lowest);
    (highest.strict_add(offset) <= allowed.highest).then(|| sum.clone().plus(&offset.into(), 1))
}

/// One atom that equals `sum`, so that Barrett's rule finds it whole.
fn name(sum: Sum, width: u32) -> Sum {
    if let (_, []) | (0, [(_, 1)]) = (sum.constant, &sum.terms[..]) {
        return sum;
    }
    // They are congruent modulo anything. The name lasts until the value is narrowed to a lane again.
    let origin = Origin::Congruent { sum: sum.clone(), bits: width.max(16) };
    Sum::from(match sum.as_function() {
        Some((root, function)) => Atom::derived(root, function, origin),
        None => Atom::root(sum.bounds(), sum.form(), sum.witness(), origin),
    })
}

/// A sum that is congruent modulo 2^`width`, and if possible a function of one root.
///
/// Compression mixes functions of a root x with a multiple of the sum that x names. This puts x back for that sum.
pub fn regroup(sum: Sum, width: u32) -> Sum {
    let attempt = |x: &Atom| {
        let Origin::Congruent { sum: named, bits } = &x.origin else { return None };
        let (atom, c) = named
            .terms
            .iter()
            .find(|(_, c)| c & 1 == 1)
            .filter(|_| *bits >= width && width <= 16)?;
        let multiple = sum.terms.iter().find(|term| term.0 == *atom)?.1;
        // An odd c has the inverse c^(2¹⁴ − 1) modulo 2¹⁶.
        let alpha =
            i64::from((*c as i16).wrapping_pow((1 << 14) - 1).wrapping_mul(multiple as i16));
        let regrouped = sum.clone().plus(named, -alpha).modulo(width).plus_atom(x, alpha);
        regrouped.as_function().map(|_| regrouped)
    };
    let mut roots = sum.terms.iter().filter_map(|(atom, _)| atom.derivation.as_ref());
    roots.find_map(|(root, _)| attempt(root)).unwrap_or(sum)
}

/// Entry `index` of `table`, if the index is a function of one small root.
pub fn look_up(index: &Sum, table: Vec<i64>) -> Option<Sum> {
    if index.terms.is_empty() {
        return Some(table[index.constant as usize].into());
    }
    let (root, function) = index.as_function()?;
    Some(Atom::derived(root, Arc::new(Function::LookUp(function, table)), Origin::Forgotten).into())
}
