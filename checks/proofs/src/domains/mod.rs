//! What a word may stand for. Each domain implements [`Word`](crate::word::Word), and says why it is sound.
//!
//! Their tables belong to the thread, and each statement is proved on a new one.

pub mod arithmetic;
pub mod parity;
pub mod taint;
#[cfg(test)]
mod tests;
pub mod wires;

use crate::word::{A, B, C};

/// A truth table as an XOR of ANDs. Bit m is set if it has the AND of the operands in m, which weigh 4, 2 and 1.
fn monomials(table: u8) -> u8 {
    [(A, 4), (B, 2), (C, 1)]
        .into_iter()
        .fold(table, |table, (column, weight)| table ^ (table & !column) << weight)
}
