//! Theorem 5, for the way into a batch's layout and out of it. These only move bits, so the domain of theorem 3 serves.

use super::Statements;
use super::call::Argument::Output;
use super::call::input;
use super::hashing::{Call, any, expect};
use super::layouts::transposed;

pub fn state(statements: &mut Statements<'_>) {
    let width = statements.backend.width;
    statements.add(&[5], "wide::transpose_in", move |call: &mut Call| {
        let items: Vec<_> = (0..width).map(|_| any(64)).collect();
        let [words] = call.bits([input(&items.concat()), Output(64 * width)]);
        expect(&words, &transposed(&items));
    });
    statements.add(&[5], "wide::transpose_out", move |call: &mut Call| {
        let items: Vec<_> = (0..width).map(|_| any(64)).collect();
        let [found] = call.bits([input(&transposed(&items)), Output(64 * width)]);
        expect(&found, &items.concat());
    });
}
