//! The one reader of keys and ciphertexts. It streams, in bounded memory, from any `Read`.
//!
//! This tree touches no file, and of the rest of the crate it names only `unlock_key`, so the fuzzer can
//! use it. [`Records::open`] cuts a file into records on one thread, and [`Decoder`] turns them into
//! keys on many.
//!
//! Each module imports only those that stand before it here.
//!
//! 1. `problem`, `algorithm`, `set` and `kind` are the vocabulary. `source` buffers the bytes, `digits`
//!    reads hex and base64, `public_base64` is a faster codec for public keys alone, and `bech32` is age's.
//! 2. `foreign` names what is not ours, `structure` looks into DER, `record` holds one key or
//!    ciphertext, and `decoder` checks it.
//! 3. `age_keys` knows and cuts out age's lines. `survey` decides the encoding, and `lengths` what bytes
//!    without a label may be.
//! 4. `stream`, `jwk` and `pem` cut out records. `quotes` finds keys in text, so that `prose` can
//!    check what stands between PEM blocks. `framing` picks between them all.
//! 5. `encrypted`, `companions` and `records` apply the rules for a whole file.

pub mod age_keys;
mod algorithm;
pub mod bech32;
mod companions;
mod decoder;
mod digits;
mod encrypted;
mod foreign;
mod framing;
mod jwk;
mod kind;
mod lengths;
mod pem;
mod problem;
mod prose;
pub mod public_base64;
mod quotes;
mod record;
mod records;
mod set;
mod source;
mod stream;
mod structure;
mod survey;

pub use self::algorithm::Algorithm;
pub(crate) use self::algorithm::{with_lattice, with_set};
pub use self::decoder::{Decoder, PrivateKey};
pub use self::digits::{Alphabet, is_clean_utf8, narrowed, unescaped};
pub use self::kind::{Kind, Want};
use self::lengths::Layout;
pub use self::problem::{Problem, Result, Severity};
pub use self::record::Record;
pub use self::records::{Records, Request};
pub use self::set::{Lattice, Set};
pub use self::source::{MAX_RECORD, Source};
pub use self::structure::starts_with_der;
pub use self::survey::{passes_for_raw, without_utf16};
