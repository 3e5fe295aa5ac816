//! The standards, transcribed. Every theorem compares with these, and they use nothing of the library.

pub mod fips202;
pub mod fips203;
