use core::{error, fmt};

/// Why a command failed. `E` is the error of the [`Transport`](crate::Transport).
///
/// A wrong ciphertext is not an error: it decapsulates to an unrelated secret.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum FpgaError<E> {
    /// The transport failed.
    Transport(E),
    /// The random generator failed, and nothing was sent. Its own error is not kept.
    Randomness,
    /// The core does not offer the command. Exporting a key needs a core built with `AllowExport`.
    Unsupported,
    /// The core holds no key of this algorithm, or only a public key where a private one is needed.
    NoSuitableKey,
    /// The core found a bad header, a wrong length or an invalid key. This driver sends none of them, so the request
    /// changed on its way.
    DamagedRequest {
        /// The core's status: 1, 2, 4 or 5.
        status: u8,
    },
    /// The reply is none that the core gives to this command.
    DamagedReply,
}

impl<E: fmt::Display> fmt::Display for FpgaError<E> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Transport(error) => write!(f, "the transport to the core failed: {error}"),
            Self::Randomness => f.write_str("the random generator failed"),
            Self::Unsupported => f.write_str(
                "the core does not offer this command; exporting a key needs AllowExport",
            ),
            Self::NoSuitableKey => f.write_str("the core holds no key that can do this"),
            Self::DamagedRequest { status } => {
                let fault = match status {
                    1 => "a bad header",
                    2 => "the wrong length",
                    4 => "an unreduced key",
                    _ => "an inconsistent key",
                };
                write!(f, "a request was damaged on its way: the core found {fault}")
            }
            Self::DamagedReply => f.write_str("a reply from the core was damaged on its way"),
        }
    }
}

impl<E: error::Error> error::Error for FpgaError<E> {}
