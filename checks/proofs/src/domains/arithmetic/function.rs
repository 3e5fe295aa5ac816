//! Functions of one small integer. What is said of them is found by trying every value.

use std::sync::{Arc, LazyLock, Mutex};

use rustc_hash::FxHashMap;

use crate::contracts::Bounds;
use crate::standard::fips203::{Q, binomial, decompress, inverse};
use crate::word::{Sign, wrap};

/// An expression in the integer x.
#[derive(PartialEq, Eq, Hash)]
pub enum Function {
    X,
    Linear {
        constant: i64,
        terms: Vec<(Arc<Self>, i64)>,
    },
    Product(Arc<Self>, Arc<Self>),
    /// Divides by a power of two, and rounds down.
    Floor(Arc<Self>, u32),
    Wrap(Arc<Self>, u32, Sign),
    LookUp(Arc<Self>, Vec<i64>),
}

/// The coefficient that the standard makes of x.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Meaning {
    Itself,
    Decompressed { d: usize },
    Noise { eta: usize },
}

/// What holds of a function for every x within some bounds.
#[derive(Clone, Copy)]
pub struct Summary {
    pub bounds: Bounds,
    /// The α and β for which it is α · meaning(x) + β modulo q, if there are such.
    pub line: Option<(i64, i64)>,
}

impl Function {
    pub fn at(&self, x: i64) -> i64 {
        match self {
            Self::X => x,
            Self::Linear { constant, terms } => {
                terms.iter().fold(*constant, |sum, (f, c)| sum.strict_add(f.at(x).strict_mul(*c)))
            }
            Self::Product(f, g) => f.at(x).strict_mul(g.at(x)),
            Self::Floor(f, shift) => f.at(x) >> shift,
            Self::Wrap(f, width, sign) => wrap(f.at(x), *width, *sign),
            Self::LookUp(f, table) => table[f.at(x) as usize],
        }
    }

    /// Every lane of a kernel has the same few functions, so each is tried only once.
    pub fn summary(self: &Arc<Self>, of: Bounds, meaning: Meaning) -> Summary {
        type Summaries = FxHashMap<(Arc<Function>, Bounds, Meaning), Summary>;
        static KNOWN: LazyLock<Mutex<Summaries>> = LazyLock::new(Mutex::default);
        let (key, known) =
            ((self.clone(), of, meaning), || KNOWN.lock().expect("nothing panics under the lock"));
        if let Some(&summary) = known().get(&key) {
            return summary;
        }
        let points: Vec<_> =
            (of.lowest..=of.highest).map(|x| (meaning.of(x), self.at(x))).collect();
        let values = || points.iter().map(|&(_, value)| value);
        let (lowest, highest) = values().min().zip(values().max()).expect("bounds are not empty");
        let summary = Summary { bounds: Bounds { lowest, highest }, line: line_through(&points) };
        known().insert(key, summary);
        summary
    }
}

/// The α and β for which y = αx + β modulo q at every point.
fn line_through(points: &[(i64, i64)]) -> Option<(i64, i64)> {
    let (x0, y0) = points[0];
    let second = points.iter().find(|&&(x, _)| (x - x0) % Q != 0);
    let alpha = second.map_or(0, |&(x, y)| (y % Q - y0 % Q) * inverse(x - x0) % Q);
    let beta = (y0 % Q - alpha * (x0 % Q)) % Q;
    points.iter().all(|&(x, y)| (alpha * (x % Q) + beta - y % Q) % Q == 0).then_some((alpha, beta))
}

impl Meaning {
    fn of(self, x: i64) -> i64 {
        match self {
            Self::Itself => x,
            Self::Decompressed { d } => decompress(d, x),
            Self::Noise { eta } => binomial(eta, x),
        }
    }
}
