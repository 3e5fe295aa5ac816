use core::fmt;

use ctutils::CtEq;
use zeroize::ZeroizeOnDrop;

use crate::backend::Wiped;

/// The 32 bytes that both sides hold after an exchange.
///
/// It is wiped on drop, and `==` takes constant time.
#[derive(Clone)]
pub struct SharedSecret(pub(crate) Wiped<[u8; 32]>);

impl SharedSecret {
    /// The length in bytes.
    pub const LEN: usize = 32;

    pub(crate) const BLANK: Self = Self(Wiped::ZERO);

    /// The secret bytes.
    pub fn as_bytes(&self) -> &[u8; 32] {
        &self.0
    }
}

impl AsRef<[u8]> for SharedSecret {
    fn as_ref(&self) -> &[u8] {
        self.as_bytes()
    }
}

impl PartialEq for SharedSecret {
    fn eq(&self, other: &Self) -> bool {
        self.as_bytes().ct_eq(other.as_bytes()).into()
    }
}

impl Eq for SharedSecret {}

impl ZeroizeOnDrop for SharedSecret {}

impl fmt::Debug for SharedSecret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("SharedSecret(..)")
    }
}
