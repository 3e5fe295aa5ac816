//! PKCS#8, whose `privateKey` octet string comes in seven forms.

use alloc::{string::String, vec::Vec};
use core::hint::black_box;

use ctutils::CtEq;
use der::asn1::{AnyRef, OctetStringRef};
use der::{Decode, Encode, Reader, Tag, TagNumber, Tagged};
use pkcs8::PrivateKeyInfoRef;
use zeroize::Zeroizing;

use super::{FITS, MlKemParameterSet, diagnose, identifier, malformed, pem};
use crate::backend::{Depth, declassify, parts::encapsulate, with_wiped_stack};
use crate::{DecapsulationKey, EncapsulationKey, Error, ExpandedKey, Kem, Seed};

/// `seed [0] IMPLICIT OCTET STRING`
const SEED_TAG: Tag = Tag::ContextSpecific { constructed: false, number: TagNumber(0) };

/// What a `privateKey` states.
#[derive(Default)]
struct Parts<'a> {
    seed: Option<&'a [u8]>,
    expanded: Option<&'a [u8]>,
    public: Option<&'a [u8]>,
}

impl<'a> Parts<'a> {
    /// A bare key can start with any byte, so the length is asked before the tag. No well-formed
    /// tagged key has the length of a bare one. The names are OpenSSL's.
    fn parse<P: MlKemParameterSet>(contents: &'a [u8]) -> der::Result<Self> {
        let mut parts = Self::default();
        if contents.len() == Seed::<P>::LEN {
            parts.seed = Some(contents); // bare-seed
        } else if contents.len() == ExpandedKey::<P>::LEN {
            parts.expanded = Some(contents); // bare-priv
        } else {
            let tagged = AnyRef::from_der(contents)?;
            let value = tagged.value();
            match tagged.tag() {
                SEED_TAG => parts.seed = Some(value), // seed-only
                // Bouncy Castle 1.79 nests the seed in a second octet string.
                Tag::OctetString if value.len() == Seed::<P>::LEN => parts.seed = Some(value),
                Tag::OctetString
                    if value.len() == ExpandedKey::<P>::LEN + EncapsulationKey::<P>::LEN =>
                {
                    let (expanded, public) = value.split_at(ExpandedKey::<P>::LEN); // oqskeypair
                    (parts.expanded, parts.public) = (Some(expanded), Some(public));
                }
                Tag::OctetString => parts.expanded = Some(value), // priv-only
                _ => tagged.sequence(|both| {
                    parts.seed = Some(both.decode::<&OctetStringRef>()?.as_bytes()); // seed-priv
                    parts.expanded = Some(both.decode::<&OctetStringRef>()?.as_bytes());
                    der::Result::Ok(())
                })?,
            }
        }
        Ok(parts)
    }
}

impl<P: MlKemParameterSet> Kem<P> {
    /// Parses and checks an unencrypted PKCS#8 key in DER.
    ///
    /// It reads the three forms of RFC 9935 (seed, expanded key, both) and four older ones (either
    /// without its tag, the seed as an octet string, and the expanded key followed by the public
    /// key). Whatever the file states twice must agree. A key without a seed must decapsulate a
    /// trial ciphertext, since the checks of FIPS 203 do not cover its secret vector.
    ///
    /// # Errors
    ///
    /// [`Error::MalformedKeyFile`], [`Error::EncryptedKeyFile`], [`Error::WrongKeyKind`],
    /// [`Error::NotMlKem`], [`Error::WrongAlgorithm`], and those of
    /// [`key_from_expanded_bytes`](Self::key_from_expanded_bytes).
    pub fn key_from_pkcs8_der(&self, der: &[u8]) -> Result<DecapsulationKey<P>, Error> {
        with_wiped_stack(
            Depth::COPIES,
            #[inline(always)]
            || self.read_pkcs8(&PrivateKeyInfoRef::from_der(der).map_err(|_| diagnose(der))?),
        )
    }

    #[inline(always)]
    pub(super) fn read_pkcs8(
        &self,
        info: &PrivateKeyInfoRef<'_>,
    ) -> Result<DecapsulationKey<P>, Error> {
        identifier::check::<P>(&info.algorithm)?;
        let parts = Parts::parse::<P>(info.private_key.as_bytes()).map_err(malformed)?;
        let dk = match (parts.seed, parts.expanded) {
            (Some(seed), expanded) => {
                let dk = self.key_from_seed(&Seed::from_bytes(seed)?);
                if let Some(expanded) = expanded {
                    self.secrets_agree(dk.to_expanded_bytes().as_bytes(), expanded)?;
                }
                dk
            }
            (None, expanded) => {
                let dk = self.key_from_expanded_bytes(expanded.unwrap_or_default())?;
                // The trial looks for damage, so its message need not be random.
                let (ciphertext, sent) = encapsulate(*self, dk.ek.as_bytes(), &[0x5a; 32]);
                self.secrets_agree(self.decapsulate(&dk, &ciphertext).as_bytes(), sent.as_bytes())?;
                dk
            }
        };
        let ek = Some(dk.ek.as_bytes());
        agree(parts.public.is_none() || parts.public == ek)?;
        agree(info.public_key.is_none_or(|bits| bits.as_bytes() == ek))?;
        Ok(dk)
    }

    /// Parses and checks a `PRIVATE KEY` block.
    ///
    /// # Errors
    ///
    /// Those of [`key_from_pkcs8_der`](Self::key_from_pkcs8_der).
    pub fn key_from_pkcs8_pem(&self, text: &str) -> Result<DecapsulationKey<P>, Error> {
        self.key_from_pkcs8_der(&pem::decode(text.as_bytes(), &[pem::PRIVATE_KEY])?)
    }

    /// Only the verdict becomes public. It is read again from where it was marked.
    fn secrets_agree(&self, a: &[u8], b: &[u8]) -> Result<(), Error> {
        let verdict = [a.ct_eq(b).to_u8()];
        declassify(self.backend(), &verdict);
        agree(black_box(&verdict)[0] == 1)
    }
}

impl<P: MlKemParameterSet> DecapsulationKey<P> {
    /// The key as unencrypted PKCS#8 in DER: its seed, or the expanded key if it has none.
    ///
    /// To write the expanded form of a key that has a seed, first pass it through
    /// [`Kem::key_from_expanded_bytes`].
    pub fn to_pkcs8_der(&self) -> Zeroizing<Vec<u8>> {
        let contents = match self.seed() {
            Some(seed) => tagged(SEED_TAG, seed.as_bytes()),
            None => tagged(Tag::OctetString, self.to_expanded_bytes().as_bytes()),
        };
        let private_key = OctetStringRef::new(&contents).expect(FITS);
        encode_secret(&PrivateKeyInfoRef::new(identifier::of::<P>(), private_key))
    }

    /// [`to_pkcs8_der`](Self::to_pkcs8_der) as a `PRIVATE KEY` block, with LF line ends.
    pub fn to_pkcs8_pem(&self) -> Zeroizing<String> {
        Zeroizing::new(pem::encode(pem::PRIVATE_KEY, &self.to_pkcs8_der()))
    }
}

fn agree(parts_agree: bool) -> Result<(), Error> {
    if parts_agree { Ok(()) } else { Err(Error::InconsistentKey) }
}

fn tagged(tag: Tag, value: &[u8]) -> Zeroizing<Vec<u8>> {
    encode_secret(&AnyRef::new(tag, value).expect(FITS))
}

/// `to_der` allocates once, at the final length, so it leaves no copy behind.
fn encode_secret(value: &impl Encode) -> Zeroizing<Vec<u8>> {
    Zeroizing::new(value.to_der().expect(FITS))
}
