//! Encrypted files, in the format age v1 (<https://c2sp.org/age>).
//!
//! The `age` crate draws the file key, writes and authenticates the header, and decrypts. What is ours:
//!
//! 1. `stanza` wraps the file key for each recipient, with our KEMs, and `encryption` writes a file.
//! 2. `armor` reads the text form as people pass it on, and `header` applies the limits before the crate parses.
//! 3. `locked` puts those together, and names the cause of each failure.
//!
//! Like `read`, this tree touches no file, so the fuzzer can use it.

mod armor;
mod encryption;
mod header;
mod locked;
mod stanza;

pub use self::encryption::{CHUNK, Encryption};
pub use self::header::MAX_RECIPIENTS;
pub use self::locked::Locked;
pub use self::stanza::{Identity, Recipient};
