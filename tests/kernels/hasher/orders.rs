//! Random sequences of the calls that the trait allows.

use kyber_core::backend::HashFunction::{self, G, H, J};
use kyber_core::backend::{MAX_LONG_INPUT, MAX_RANK, MatrixOrder};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::checked::{Checked, with_checked};
use super::{MAX_NOISE, RANKS, RATE, boundary_lengths, unlucky};
use crate::harness::for_random;

#[derive(Clone, Debug)]
enum Step {
    /// Starts the matrix, or else asks for this row modulo k.
    Matrix(usize),
    /// Starts this hash, unless two are running.
    LongHash(HashFunction, usize),
    /// Ends the oldest, if there is one.
    Finish,
    Absorb(usize),
    ShortHash(HashFunction, usize),
    Prf(Vec<usize>),
}

#[derive(Debug)]
struct Script {
    k: usize,
    rho: [u8; 32],
    order: MatrixOrder,
    steps: Vec<Step>,
    /// Whether to ask for what is left at the end, or to abandon it.
    finishes: bool,
}

fn scripts() -> impl Strategy<Value = Script> {
    let lengths = prop_oneof![0..=MAX_LONG_INPUT, select(boundary_lengths())];
    let pieces = prop_oneof![0..=RATE + 1, select(&[RATE, 2 * RATE, 384, MAX_LONG_INPUT][..])];
    let step = prop_oneof![
        3 => (0..3 * MAX_RANK).prop_map(Step::Matrix),
        2 => (select(&[H, J][..]), lengths).prop_map(|(function, len)| Step::LongHash(function, len)),
        2 => Just(Step::Finish),
        4 => pieces.prop_map(Step::Absorb),
        2 => (select(&[G, H, J][..]), 0..=32_usize).prop_map(|(f, len)| Step::ShortHash(f, len)),
        1 => vec(2..=3_usize, 0..=MAX_NOISE).prop_map(Step::Prf),
    ];
    let rho = prop_oneof![any::<[u8; 32]>(), select(unlucky::seeds())];
    let order = select(&[MatrixOrder::Plain, MatrixOrder::Transposed][..]);
    (select(&RANKS[..]), rho, order, vec(step, 0..24), prop::bool::weighted(0.9))
        .prop_map(|(k, rho, order, steps, finishes)| Script { k, rho, order, steps, finishes })
}

fn run(script: &Script, hasher: &mut Checked<'_>) {
    for step in &script.steps {
        match *step {
            Step::Matrix(_) if script.k == 0 => {}
            Step::Matrix(i) if hasher.has_matrix() => hasher.matrix_row(i % script.k),
            Step::Matrix(_) => hasher.start_matrix(&script.rho, script.order),
            Step::LongHash(..) if hasher.long_hashes() == 2 => {}
            Step::LongHash(function, len) => hasher.start_long_hash(function, len),
            Step::Absorb(_) | Step::Finish if hasher.long_hashes() == 0 => {}
            Step::Absorb(len) => hasher.absorb(len),
            Step::Finish => hasher.finish_long_hash(),
            Step::ShortHash(function, suffix_len) => hasher.short_hash(function, suffix_len),
            Step::Prf(ref etas) => hasher.prf(etas),
        }
    }
    if script.finishes {
        hasher.finish_all();
    }
}

#[test]
fn any_order_of_calls() {
    for_random(10_000, scripts(), |kernels, script| {
        with_checked(kernels, script.k, |hasher| run(script, hasher));
    });
}
