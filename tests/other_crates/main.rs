//! The library beside the crates that its users already have.

mod kem_traits;
mod key_traits;
mod libcrux;
mod serde;
