//! The one reader of keys and ciphertexts. It streams, in bounded memory, from any `Read`.
//!
//! This tree touches no file and names nothing else in the crate, so a fuzz target can include it
//! by path. [`Records::open`] and [`Decoder`] are its two halves: the first cuts a file into
//! records on one thread, and the second turns them into keys on many.
//!
//! 1. `source` buffers the bytes, `utf16` transcodes them, and `survey` decides the encoding.
//! 2. `pem` and `stream` cut out each `body`, with `digits` for hex and base64, and `structure` for DER.
//!    `prose` checks the text between PEM blocks.
//! 3. `framing` picks between them. `lengths` says what bytes without a label may be.
//! 4. `records` applies the rules for a whole file, with `companions` and `encrypted`.
//! 5. `decoder` checks each key, for the algorithm that `set` selects.
//!
//! `first_line` reads a passphrase file.

mod body;
mod companions;
mod decoder;
mod digits;
mod encrypted;
mod first_line;
mod framing;
mod lengths;
mod pem;
mod problem;
mod prose;
mod record;
mod records;
mod set;
mod source;
mod stream;
mod structure;
mod survey;
mod utf16;

pub use self::decoder::{Decoder, PrivateKey};
pub use self::first_line::FirstLine;
pub use self::pem::Label;
pub use self::problem::{Problem, Result, Severity};
pub use self::record::{Kind, Record, Want};
pub use self::records::{Records, Request};
pub(crate) use self::set::with_set;
pub use self::set::{Set, has_der};
pub use self::source::Source;
pub use self::structure::starts_with_der;
pub use self::survey::passes_for_raw;
