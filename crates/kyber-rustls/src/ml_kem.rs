//! ML-KEM alone as a group. The client's share is an encapsulation key, and the server's a ciphertext.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Weak;

use kyber_batch::{Ciphertext, Kem, ParameterSet};
use rustls::crypto::{ActiveKeyExchange, CompletedKeyExchange, SharedSecret, SupportedKxGroup};
use rustls::ffdhe_groups::FfdheGroup;
use rustls::{Error, NamedGroup, PeerMisbehaved, ProtocolVersion};

use crate::key::Key;
use crate::pool::{KeyPool, Store};

/// rustls answers this with the alert `illegal_parameter`.
pub const INVALID_SHARE: Error = Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare);

#[derive(Clone)]
pub struct MlKem<P: ParameterSet> {
    name: NamedGroup,
    kem: Kem<P>,
    /// Weak, because a group is never dropped and the pool's keys must be.
    pool: Weak<Store<P>>,
}

impl<P: ParameterSet> MlKem<P> {
    pub fn new(name: NamedGroup, kem: Kem<P>) -> Self {
        Self { name, kem, pool: Weak::new() }
    }

    pub fn with_pool(self, pool: &KeyPool<P>) -> Self {
        Self { pool: pool.store(), ..self }
    }

    /// The client's first step.
    pub fn offer(&self) -> Result<Offer<P>, Error> {
        let key = match self.pool.upgrade().and_then(|pool| pool.take()) {
            Some(dk) => Key::Pooled(self.kem, dk),
            None => Key::generate(self.kem).map_err(|_| Error::FailedToGetRandomBytes)?,
        };
        Ok(Offer { name: self.name, key })
    }

    /// The server's step.
    pub fn answer(
        &self,
        client_share: &[u8],
    ) -> Result<(Ciphertext<P>, kyber_batch::SharedSecret), Error> {
        self.kem.encapsulate_encoded(client_share).map_err(|error| match error {
            kyber_batch::Error::Randomness => Error::FailedToGetRandomBytes,
            _ => INVALID_SHARE,
        })
    }
}

impl<P: ParameterSet> SupportedKxGroup for MlKem<P> {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        Ok(Box::new(self.offer()?))
    }

    fn start_and_complete(&self, client_share: &[u8]) -> Result<CompletedKeyExchange, Error> {
        let (ciphertext, secret) = &self.answer(client_share)?;
        Ok(CompletedKeyExchange {
            group: self.name,
            pub_key: ciphertext.as_bytes().to_vec(),
            secret: secret.as_bytes().as_slice().into(),
        })
    }

    fn name(&self) -> NamedGroup {
        self.name
    }

    fn usable_for_version(&self, version: ProtocolVersion) -> bool {
        version == ProtocolVersion::TLSv1_3
    }

    fn ffdhe_group(&self) -> Option<FfdheGroup<'static>> {
        None
    }
}

impl<P: ParameterSet> PartialEq for MlKem<P> {
    fn eq(&self, other: &Self) -> bool {
        self.name == other.name && self.kem == other.kem && self.pool.ptr_eq(&other.pool)
    }
}

impl<P: ParameterSet> Hash for MlKem<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (u16::from(self.name), self.kem.backend(), self.pool.as_ptr()).hash(state);
    }
}

impl<P: ParameterSet> fmt::Debug for MlKem<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}(kyber, {})", self.name, self.kem.backend())
    }
}

/// A client that waits for the server's share.
pub struct Offer<P: ParameterSet> {
    name: NamedGroup,
    key: Key<P>,
}

impl<P: ParameterSet> Offer<P> {
    /// The client's last step.
    pub fn finish(self, server_share: &[u8]) -> Result<kyber_batch::SharedSecret, Error> {
        let ciphertext = Ciphertext::from_bytes(server_share).map_err(|_| INVALID_SHARE)?;
        Ok(self.key.decapsulate(&ciphertext))
    }
}

impl<P: ParameterSet> ActiveKeyExchange for Offer<P> {
    fn complete(self: Box<Self>, server_share: &[u8]) -> Result<SharedSecret, Error> {
        Ok(self.finish(server_share)?.as_bytes().as_slice().into())
    }

    fn pub_key(&self) -> &[u8] {
        self.key.encapsulation_key().as_bytes()
    }

    fn group(&self) -> NamedGroup {
        self.name
    }

    fn ffdhe_group(&self) -> Option<FfdheGroup<'static>> {
        None
    }
}
