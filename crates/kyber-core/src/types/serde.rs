//! Keys and ciphertexts in serde's formats: hex where the format is text, and a byte string elsewhere.

use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serdect::slice::{deserialize_hex_or_bin, serialize_hex_lower_or_bin};

use crate::backend::{Depth, Wiped, with_wiped_stack};
use crate::{Ciphertext, EncapsulationKey, Error, ExpandedKey, MlKem1024, ParameterSet, Seed};

/// Hex in a text format, and a byte string elsewhere.
impl<P: ParameterSet> Serialize for EncapsulationKey<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_hex_lower_or_bin(self, serializer)
    }
}

/// The key is checked, as by [`from_bytes`](Self::from_bytes).
impl<'de, P: ParameterSet> Deserialize<'de> for EncapsulationKey<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, Self::from_bytes)
    }
}

/// Hex in a text format, and a byte string elsewhere.
impl<P: ParameterSet> Serialize for Ciphertext<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_hex_lower_or_bin(self, serializer)
    }
}

impl<'de, P: ParameterSet> Deserialize<'de> for Ciphertext<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, Self::from_bytes)
    }
}

impl<P: ParameterSet> Seed<P> {
    /// Writes the secret bytes: as hex in a text format, and as a byte string elsewhere. `Deserialize` reads them back.
    ///
    /// No secret implements `Serialize`, so that a `derive` cannot write one by accident. A field has to ask:
    ///
    /// ```
    /// use kyber_core::{MlKem768, Seed};
    ///
    /// #[derive(serde::Serialize, serde::Deserialize)]
    /// struct Account {
    ///     #[serde(serialize_with = "Seed::serialize_secret")]
    ///     seed: Seed<MlKem768>,
    /// }
    /// ```
    ///
    /// ```compile_fail,E0277
    /// #[derive(serde::Serialize)]
    /// struct Account {
    ///     seed: kyber_core::Seed<kyber_core::MlKem768>,
    /// }
    /// ```
    ///
    /// The format's own buffers are not wiped.
    ///
    /// # Errors
    ///
    /// Those of `serializer`.
    pub fn serialize_secret<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serialize_hex_lower_or_bin(self.as_bytes(), serializer)
    }
}

impl<'de, P: ParameterSet> Deserialize<'de> for Seed<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, Self::from_bytes)
    }
}

/// The buffer has room for any of our values, so that one of the wrong kind gets the error that names both lengths.
fn parse<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    from_bytes: fn(&[u8]) -> Result<T, Error>,
) -> Result<T, D::Error> {
    with_wiped_stack(
        Depth::COPIES,
        #[inline(always)]
        || {
            let mut buffer = Wiped::<[u8; ExpandedKey::<MlKem1024>::LEN]>::ZERO;
            from_bytes(deserialize_hex_or_bin(&mut *buffer, deserializer)?)
                .map_err(de::Error::custom)
        },
    )
}
