//! Writes encrypted PKCS#8: PBES2 with PBKDF2-HMAC-SHA-256 and AES-256-CBC.
//!
//! That is the one scheme that all of OpenSSL, Java and .NET read. OpenSSL refuses AES-GCM here,
//! and by default any scrypt that takes more than 32 MiB.

use der::Encode;
use der::asn1::OctetStringRef;
use kyber_simd::Error;
use pkcs5::pbes2::Parameters;
use pkcs8::EncryptedPrivateKeyInfoRef;

use crate::read::{Problem, Result};

const ITERATIONS: u32 = 1_000_000;

pub fn encrypt(pkcs8: &[u8], passphrase: &[u8]) -> Result<Vec<u8>> {
    let (mut salt, mut iv) = ([0; 16], [0; 16]);
    getrandom::fill(&mut salt).and(getrandom::fill(&mut iv)).map_err(|_| Error::Randomness)?;
    let seal = || -> pkcs8::Result<Vec<u8>> {
        let parameters = Parameters::generate_pbkdf2_sha256_aes256cbc(ITERATIONS, &salt, iv)?;
        let ciphertext = parameters.encrypt(passphrase, pkcs8)?;
        let info = EncryptedPrivateKeyInfoRef {
            encryption_algorithm: parameters.into(),
            encrypted_data: OctetStringRef::new(&ciphertext)?,
        };
        Ok(info.to_der()?)
    };
    seal().map_err(|error| Problem::new(format!("cannot encrypt the key: {error}")))
}
