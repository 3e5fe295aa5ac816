//! Code that is written once for every parameter set, and a choice between them at run time.
//!
//! ```text
//! cargo run --example any_algorithm -- ml-kem-1024 kyber512
//! ```

use std::{env, error};

use kyber_simd::{
    Algorithm, Ciphertext, EncapsulationKey, Error, Kyber512, Kyber768, Kyber1024, MlKem512,
    MlKem768, MlKem1024, ParameterSet, PreparedDecapsulationKey, SharedSecret,
};

/// A private key of any algorithm, as a program that negotiates one would hold it.
trait Recipient {
    fn public_key(&self) -> &[u8];
    fn receive(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error>;
}

impl<P: ParameterSet> Recipient for PreparedDecapsulationKey<P> {
    fn public_key(&self) -> &[u8] {
        self.encapsulation_key().as_bytes()
    }

    fn receive(&self, ciphertext: &[u8]) -> Result<SharedSecret, Error> {
        Ok(self.decapsulate(&Ciphertext::from_bytes(ciphertext)?))
    }
}

/// An algorithm as a value, on bytes.
trait Scheme {
    fn generate(&self) -> Result<Box<dyn Recipient>, Error>;
    fn send(&self, public_key: &[u8]) -> Result<(Vec<u8>, SharedSecret), Error>;
}

impl<P: ParameterSet> Scheme for P {
    fn generate(&self) -> Result<Box<dyn Recipient>, Error> {
        Ok(Box::new(kyber_simd::kem::<P>().generate_prepared()?))
    }

    fn send(&self, public_key: &[u8]) -> Result<(Vec<u8>, SharedSecret), Error> {
        let ek = EncapsulationKey::from_bytes(public_key)?;
        let (ciphertext, secret) = kyber_simd::kem::<P>().encapsulate(&ek)?;
        Ok((ciphertext.as_bytes().to_vec(), secret))
    }
}

fn scheme(name: &str) -> Result<&'static dyn Scheme, Error> {
    Ok(match name.parse()? {
        Algorithm::MlKem512 => &MlKem512,
        Algorithm::MlKem768 => &MlKem768,
        Algorithm::MlKem1024 => &MlKem1024,
        Algorithm::Kyber512 => &Kyber512,
        Algorithm::Kyber768 => &Kyber768,
        Algorithm::Kyber1024 => &Kyber1024,
        _ => return Err(Error::UnknownAlgorithm), // one that a later release adds
    })
}

fn main() -> Result<(), Box<dyn error::Error>> {
    let mut names: Vec<String> = env::args().skip(1).collect();
    if names.is_empty() {
        names.extend(Algorithm::ALL.iter().map(Algorithm::to_string));
    }
    for name in names {
        let scheme = scheme(&name).map_err(|error| format!("{name}: {error}"))?;
        let recipient = scheme.generate()?;
        let (ciphertext, sent) = scheme.send(recipient.public_key())?;
        assert_eq!(recipient.receive(&ciphertext)?, sent);
        println!("{name}: a ciphertext of {} bytes carried the secret", ciphertext.len());
    }
    Ok(())
}
