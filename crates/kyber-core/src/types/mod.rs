//! Keys, ciphertexts and secrets. They are checked when parsed, and name no backend.

mod ciphertext;
mod decapsulation_key;
mod encapsulation_key;
mod expanded_key;
mod seed;
#[cfg(feature = "serde")]
mod serde;
mod shared_secret;

use core::fmt;

pub use self::ciphertext::Ciphertext;
pub use self::decapsulation_key::DecapsulationKey;
pub use self::encapsulation_key::EncapsulationKey;
pub use self::expanded_key::ExpandedKey;
pub use self::seed::Seed;
pub use self::shared_secret::SharedSecret;
use crate::ParameterSet;

/// Formats a public value as `Name<ML-KEM-768>(0a1b…)`.
fn debug_public<P: ParameterSet>(
    f: &mut fmt::Formatter<'_>,
    name: &str,
    bytes: &[u8],
) -> fmt::Result {
    write!(f, "{name}<{}>(", P::ALGORITHM)?;
    bytes.iter().try_for_each(|byte| write!(f, "{byte:02x}"))?;
    f.write_str(")")
}

/// Formats a value as `Name<ML-KEM-768>(..)`, without its contents.
pub(crate) fn debug_redacted<P: ParameterSet>(
    f: &mut fmt::Formatter<'_>,
    name: &str,
) -> fmt::Result {
    write!(f, "{name}<{}>(..)", P::ALGORITHM)
}
