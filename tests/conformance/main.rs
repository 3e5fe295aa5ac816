//! What the library promises, on every backend and with nothing from outside the checkout.
//!
//! `kyber_workspace::scope` says how to size these tests for an emulator.

// Through every `Subject`.
mod accumulated;
mod modulus;
mod oracle;
mod prepared;
mod randomness;
mod rejection;

// Through the typed interface.
mod errors;
mod heap;
mod kem_traits;
mod selection;
mod two_step;
mod types;
