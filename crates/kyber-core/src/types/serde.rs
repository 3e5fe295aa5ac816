//! Keys and ciphertexts in serde's formats: hex where the format is text, and a byte string elsewhere.

use core::fmt;

use base16ct::HexDisplay;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

use crate::backend::{Depth, Wiped, with_wiped_stack};
use crate::{Ciphertext, EncapsulationKey, Error, MlKem1024, ParameterSet, Seed};

/// Hex in a text format, and a byte string elsewhere.
impl<P: ParameterSet> Serialize for EncapsulationKey<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(self.as_bytes(), serializer)
    }
}

/// The key is checked, as by [`from_bytes`](Self::from_bytes).
impl<'de, P: ParameterSet> Deserialize<'de> for EncapsulationKey<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Parser { len: Self::LEN, from_bytes: Self::from_bytes }.read(deserializer)
    }
}

/// Hex in a text format, and a byte string elsewhere.
impl<P: ParameterSet> Serialize for Ciphertext<P> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(self.as_bytes(), serializer)
    }
}

impl<'de, P: ParameterSet> Deserialize<'de> for Ciphertext<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Parser { len: Self::LEN, from_bytes: Self::from_bytes }.read(deserializer)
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
    /// The value does not name its algorithm, so store that beside it. The format's own code neither wipes its buffers nor
    /// takes constant time.
    ///
    /// # Errors
    ///
    /// Those of `serializer`.
    pub fn serialize_secret<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        write(self.as_bytes(), serializer)
    }
}

impl<'de, P: ParameterSet> Deserialize<'de> for Seed<P> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Parser { len: Self::LEN, from_bytes: Self::from_bytes }.read(deserializer)
    }
}

fn write<S: Serializer>(bytes: &[u8], serializer: S) -> Result<S::Ok, S::Error> {
    if serializer.is_human_readable() {
        serializer.collect_str(&format_args!("{:x}", HexDisplay(bytes)))
    } else {
        serializer.serialize_bytes(bytes)
    }
}

/// It takes hex and bytes from any format, since inside a tagged enum or a flattened struct serde calls every format text.
struct Parser<T> {
    len: usize,
    from_bytes: fn(&[u8]) -> Result<T, Error>,
}

impl<T> Parser<T> {
    fn read<'de, D: Deserializer<'de>>(self, deserializer: D) -> Result<T, D::Error> {
        // The format's code moves the result, in frames whose size is not known.
        with_wiped_stack(
            Depth::moving::<[u8; LONGEST]>(),
            #[inline(always)]
            || match deserializer.is_human_readable() {
                true => deserializer.deserialize_str(self),
                false => deserializer.deserialize_bytes(self),
            },
        )
    }
}

const LONGEST: usize = Ciphertext::<MlKem1024>::LEN;

impl<T> de::Visitor<'_> for Parser<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} bytes, as a byte string or as {} hex digits", self.len, 2 * self.len)
    }

    fn visit_bytes<E: de::Error>(self, bytes: &[u8]) -> Result<T, E> {
        (self.from_bytes)(bytes).map_err(E::custom)
    }

    /// No error quotes the text, which may be a secret.
    fn visit_str<E: de::Error>(self, text: &str) -> Result<T, E> {
        if text.len() != 2 * self.len {
            return Err(E::invalid_length(text.len(), &self));
        }
        let mut buffer = Wiped::<[u8; LONGEST]>::ZERO;
        match base16ct::mixed::decode(text, &mut *buffer) {
            Ok(bytes) => self.visit_bytes(bytes),
            Err(_) => Err(E::invalid_value(de::Unexpected::Other("text that is not hex"), &self)),
        }
    }
}
