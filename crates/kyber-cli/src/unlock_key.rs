//! Opens encrypted PKCS#8: PBES2 (RFC 8018) as other programs write it. The `pkcs5` crate, with which
//! `lock_key.rs` writes, would refuse a salt of over 32 bytes and AES-GCM's standard parameters.

use aes::cipher::consts::{U12, U13, U14, U15, U16};
use aes::cipher::{BlockCipherDecrypt, BlockCipherEncrypt, BlockModeDecrypt, KeyInit, KeyIvInit};
use aes::{Aes128, Aes192, Aes256, cipher::block_padding::Pkcs7};
use aes_gcm::{AesGcm, aead::Aead};
use der::asn1::{AnyRef, OctetStringRef};
use der::{Decode, Reader};
use pbkdf2::pbkdf2_hmac;
use spki::AlgorithmIdentifierRef as Identifier;

const PBES2: &str = "1.2.840.113549.1.5.13";
const PBKDF2: &str = "1.2.840.113549.1.5.12";
const SCRYPT: &str = "1.3.6.1.4.1.11591.4.11";

/// The limits hold for all the keys of a file together. Each is some seconds of work.
const MAX_PBKDF2_ITERATIONS: u64 = 20_000_000;
/// For N·r·p. scrypt takes 128·N·r bytes, so this is also at most 1 GiB.
const MAX_SCRYPT_WORK: u64 = 1 << 23;

/// Why a key's encryption is refused, as the end of a sentence about it.
pub struct Refusal(pub String);

impl Refusal {
    fn unsupported(part: &str) -> Self {
        Self(format!("uses {part}, which is not supported"))
    }
}

impl From<der::Error> for Refusal {
    fn from(_: der::Error) -> Self {
        Self("does not have the fields of PKCS#8 with PBES2".to_owned())
    }
}

#[derive(Clone, Copy)]
enum Kdf {
    Pbkdf2 { derive: fn(&[u8], &[u8], u32, &mut [u8]), iterations: u32 },
    Scrypt(scrypt::Params),
}

/// An EncryptedPrivateKeyInfo (RFC 5958).
pub struct Encrypted {
    kdf: Kdf,
    salt: Vec<u8>,
    cipher: Cipher,
    key_len: usize,
    iv: Vec<u8>,
    /// Only AES-GCM has a tag.
    tag_len: u8,
    data: Vec<u8>,
}

type Cipher = fn(&Encrypted, key: &[u8]) -> Option<Vec<u8>>;

impl Encrypted {
    pub fn parse(der: &[u8]) -> Result<Self, Refusal> {
        let [scheme, data] = pair(AnyRef::from_der(der)?)?;
        let (scheme, parts) = split(scheme)?;
        if scheme != PBES2 {
            return Err(Refusal::unsupported(&scheme));
        }
        let [kdf, cipher] = pair(parts)?;
        let ((kdf, kdf_parameters), (cipher, parameters)) = (split(kdf)?, split(cipher)?);
        let (key_len, cipher): (usize, Cipher) = match cipher.as_str() {
            "2.16.840.1.101.3.4.1.2" => (16, Self::cbc::<Aes128>),
            "2.16.840.1.101.3.4.1.22" => (24, Self::cbc::<Aes192>),
            "2.16.840.1.101.3.4.1.42" => (32, Self::cbc::<Aes256>),
            "2.16.840.1.101.3.4.1.6" => (16, Self::gcm::<Aes128>),
            "2.16.840.1.101.3.4.1.26" => (24, Self::gcm::<Aes192>),
            "2.16.840.1.101.3.4.1.46" => (32, Self::gcm::<Aes256>),
            "1.2.840.113549.3.7" => (24, Self::cbc::<des::TdesEde3>),
            other => return Err(Refusal::unsupported(other)),
        };
        // RFC 5084 gives AES-GCM a nonce and the tag's length, which is 12 unless stated. RustCrypto
        // writes a bare nonce, like the IV of CBC, and then means a whole tag.
        let (iv, tag_len) = match parameters.decode_as::<Vec<AnyRef<'_>>>().as_deref() {
            Ok(&[nonce]) => (octets(nonce)?, 12),
            Ok(&[nonce, tag_len]) => (octets(nonce)?, tag_len.decode_as()?),
            _ => (octets(parameters)?, 16),
        };
        let is_gcm_nonce = parameters.decode_as::<&OctetStringRef>().is_err();
        if is_gcm_nonce && (iv.len() != 12 || !(12..=16).contains(&tag_len)) {
            let sizes = format!("a nonce of {} bytes and a tag of {tag_len}", iv.len());
            return Err(Refusal::unsupported(&sizes));
        }
        let (salt, kdf) = kdf_parameters.sequence(|fields| parse_kdf(&kdf, fields))?;
        Ok(Self { kdf, salt, cipher, key_len, iv, tag_len, data: octets(data)? })
    }

    /// The bytes of memory that [`open`](Self::open) takes.
    pub fn memory(&self) -> u64 {
        let Kdf::Scrypt(costs) = self.kdf else { return 0 };
        128 * u64::from(costs.r()) * (costs.n() + u64::from(costs.p()) + 1)
    }

    /// Gives nothing if the passphrase is wrong.
    pub fn open(&self, passphrase: &[u8]) -> Option<Vec<u8>> {
        let (salt, mut key) = (&self.salt, vec![0; self.key_len]);
        match self.kdf {
            Kdf::Pbkdf2 { derive, iterations } => derive(passphrase, salt, iterations, &mut key),
            Kdf::Scrypt(costs) => scrypt::scrypt(passphrase, salt, &costs, &mut key).ok()?,
        }
        // CBC has no tag: one wrong passphrase in 256 gets past the padding, and fails to parse.
        (self.cipher)(self, &key).filter(|der| pkcs8::PrivateKeyInfoRef::from_der(der).is_ok())
    }

    fn cbc<C: BlockCipherDecrypt + KeyInit>(&self, key: &[u8]) -> Option<Vec<u8>> {
        let cipher = cbc::Decryptor::<C>::new_from_slices(key, &self.iv).ok()?;
        cipher.decrypt_padded_vec::<Pkcs7>(&self.data).ok()
    }

    fn gcm<C: BlockCipherEncrypt<BlockSize = U16> + KeyInit>(&self, key: &[u8]) -> Option<Vec<u8>> {
        let aes = C::new_from_slice(key).ok()?;
        let (nonce, data) = (self.iv.as_slice().try_into().ok()?, self.data.as_slice());
        match self.tag_len {
            12 => AesGcm::<C, U12, U12>::from(aes).decrypt(nonce, data).ok(),
            13 => AesGcm::<C, U12, U13>::from(aes).decrypt(nonce, data).ok(),
            14 => AesGcm::<C, U12, U14>::from(aes).decrypt(nonce, data).ok(),
            15 => AesGcm::<C, U12, U15>::from(aes).decrypt(nonce, data).ok(),
            _ => AesGcm::<C, U12, U16>::from(aes).decrypt(nonce, data).ok(),
        }
    }
}

/// Also gives the salt. The cipher fixes the length of the key, so that field is passed over.
fn parse_kdf<'a>(oid: &str, fields: &mut impl Reader<'a>) -> Result<(Vec<u8>, Kdf), Refusal> {
    if oid != PBKDF2 && oid != SCRYPT {
        return Err(Refusal::unsupported(oid));
    }
    let salt = octets(fields.decode()?)?;
    if oid == SCRYPT {
        let (n, r, p): (u64, u32, u32) = (fields.decode()?, fields.decode()?, fields.decode()?);
        let _key_len: Option<u16> = fields.decode()?;
        let invalid =
            || Refusal::unsupported("scrypt with costs that are invalid or past any limit");
        let log_n = n.is_power_of_two().then(|| n.ilog2() as u8).ok_or_else(invalid)?;
        return Ok((salt, Kdf::Scrypt(scrypt::Params::new(log_n, r, p).map_err(|_| invalid())?)));
    }
    let (iterations, _key_len): (u32, Option<u16>) = (fields.decode()?, fields.decode()?);
    let hmac = fields.decode::<Option<Identifier<'_>>>()?.map(|hmac| hmac.oid.to_string());
    let derive = match hmac.as_deref() {
        None | Some("1.2.840.113549.2.7") => pbkdf2_hmac::<sha1::Sha1>,
        Some("1.2.840.113549.2.8") => pbkdf2_hmac::<sha2::Sha224>,
        Some("1.2.840.113549.2.9") => pbkdf2_hmac::<sha2::Sha256>,
        Some("1.2.840.113549.2.10") => pbkdf2_hmac::<sha2::Sha384>,
        Some("1.2.840.113549.2.11") => pbkdf2_hmac::<sha2::Sha512>,
        Some(other) => return Err(Refusal::unsupported(other)),
    };
    Ok((salt, Kdf::Pbkdf2 { derive, iterations }))
}

fn pair(sequence: AnyRef<'_>) -> der::Result<[AnyRef<'_>; 2]> {
    sequence.sequence(|fields| Ok([fields.decode()?, fields.decode()?]))
}

/// The object identifier and the parameters of an AlgorithmIdentifier.
fn split(identifier: AnyRef<'_>) -> der::Result<(String, AnyRef<'_>)> {
    let Identifier { oid, parameters } = identifier.decode_as()?;
    Ok((oid.to_string(), parameters.unwrap_or(AnyRef::NULL)))
}

fn octets(field: AnyRef<'_>) -> der::Result<Vec<u8>> {
    Ok(field.decode_as::<&OctetStringRef>()?.as_bytes().to_vec())
}

/// The work that the keys of one file ask for.
#[derive(Default)]
pub struct Work {
    pbkdf2_iterations: u64,
    scrypt: u64,
}

impl Work {
    pub fn add(&mut self, key: &Encrypted) -> Result<(), Refusal> {
        match key.kdf {
            Kdf::Pbkdf2 { iterations, .. } => self.pbkdf2_iterations += u64::from(iterations),
            Kdf::Scrypt(costs) => {
                // A small N would leave the r·p blocks, which PBKDF2 fills, as the larger cost.
                let blocks = u64::from(costs.r()) * u64::from(costs.p());
                self.scrypt = self.scrypt.saturating_add(costs.n().max(16).saturating_mul(blocks));
            }
        }
        let limit = if self.pbkdf2_iterations > MAX_PBKDF2_ITERATIONS {
            format!("{MAX_PBKDF2_ITERATIONS} iterations of PBKDF2")
        } else if self.scrypt > MAX_SCRYPT_WORK {
            format!("N*r*p = {MAX_SCRYPT_WORK} for scrypt")
        } else {
            return Ok(());
        };
        Err(Refusal(format!("takes the file past the limit of {limit}")))
    }
}
