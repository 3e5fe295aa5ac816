//! ML-KEM beside a provider's elliptic curve. Shares and secrets are those of the two, concatenated.

use std::hash::{Hash, Hasher};
use std::{fmt, ptr};

use kyber_batch::ParameterSet;
use rustls::crypto::{ActiveKeyExchange, CompletedKeyExchange, SharedSecret, SupportedKxGroup};
use rustls::ffdhe_groups::FfdheGroup;
use rustls::{Error, NamedGroup, ProtocolVersion};

use crate::Group;
use crate::ml_kem::{INVALID_SHARE, MlKem, Offer};

/// What tells one hybrid from another, apart from its ML-KEM.
#[derive(Clone, Copy, PartialEq)]
pub struct Layout {
    pub name: NamedGroup,
    pub curve: NamedGroup,
    /// NIST's points are uncompressed: a tag and two coordinates.
    point_len: usize,
    curve_first: bool,
}

impl Layout {
    pub const X25519_MLKEM768: Self = Self {
        name: NamedGroup::X25519MLKEM768,
        curve: NamedGroup::X25519,
        point_len: 32,
        curve_first: false,
    };
    pub const SECP256R1_MLKEM768: Self = Self {
        name: NamedGroup::secp256r1MLKEM768,
        curve: NamedGroup::secp256r1,
        point_len: 1 + 2 * 32,
        curve_first: true,
    };
    pub const SECP384R1_MLKEM1024: Self = Self {
        name: NamedGroup::secp384r1MLKEM1024,
        curve: NamedGroup::secp384r1,
        point_len: 1 + 2 * 48,
        curve_first: true,
    };

    /// Allocates once, so a secret leaves no copy on the heap.
    fn join(&self, curve: &[u8], ml_kem: &[u8]) -> Vec<u8> {
        if self.curve_first { [curve, ml_kem] } else { [ml_kem, curve] }.concat()
    }

    /// The point, and the rest, whose length ML-KEM checks.
    fn split<'a>(&self, share: &'a [u8]) -> Result<(&'a [u8], &'a [u8]), Error> {
        let ml_kem_len = share.len().checked_sub(self.point_len).ok_or(INVALID_SHARE)?;
        if self.curve_first {
            return Ok(share.split_at(self.point_len));
        }
        let (ml_kem, point) = share.split_at(ml_kem_len);
        Ok((point, ml_kem))
    }
}

#[derive(Clone)]
pub struct Hybrid<P: ParameterSet> {
    pub layout: Layout,
    pub curve: Group,
    pub ml_kem: &'static MlKem<P>,
}

impl<P: ParameterSet> SupportedKxGroup for Hybrid<P> {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let (curve, ml_kem) = (self.curve.start()?, self.ml_kem.offer()?);
        let share = self.layout.join(curve.pub_key(), ml_kem.pub_key());
        Ok(Box::new(HybridOffer { layout: self.layout, curve, ml_kem, share }))
    }

    fn start_and_complete(&self, client_share: &[u8]) -> Result<CompletedKeyExchange, Error> {
        let (point, ek) = self.layout.split(client_share)?;
        let (ciphertext, secret) = &self.ml_kem.answer(ek)?;
        let curve = self.curve.start_and_complete(point)?;
        Ok(CompletedKeyExchange {
            group: self.layout.name,
            pub_key: self.layout.join(&curve.pub_key, ciphertext.as_bytes()),
            secret: self.layout.join(curve.secret.secret_bytes(), secret.as_bytes()).into(),
        })
    }

    fn name(&self) -> NamedGroup {
        self.layout.name
    }

    fn usable_for_version(&self, version: ProtocolVersion) -> bool {
        self.ml_kem.usable_for_version(version)
    }

    fn ffdhe_group(&self) -> Option<FfdheGroup<'static>> {
        None
    }
}

impl<P: ParameterSet> PartialEq for Hybrid<P> {
    fn eq(&self, other: &Self) -> bool {
        self.layout == other.layout
            && ptr::eq(self.curve, other.curve)
            && self.ml_kem == other.ml_kem
    }
}

impl<P: ParameterSet> Hash for Hybrid<P> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        (u16::from(self.layout.name), ptr::from_ref(self.curve).addr(), self.ml_kem).hash(state);
    }
}

impl<P: ParameterSet> fmt::Debug for Hybrid<P> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:?}({:?}, {:?})", self.layout.name, self.curve, self.ml_kem)
    }
}

/// A client that waits for the server's share.
struct HybridOffer<P: ParameterSet> {
    layout: Layout,
    curve: Box<dyn ActiveKeyExchange>,
    ml_kem: Offer<P>,
    share: Vec<u8>,
}

impl<P: ParameterSet> ActiveKeyExchange for HybridOffer<P> {
    fn complete(self: Box<Self>, server_share: &[u8]) -> Result<SharedSecret, Error> {
        let (point, ciphertext) = self.layout.split(server_share)?;
        let secret = &self.ml_kem.finish(ciphertext)?;
        let curve = self.curve.complete(point)?;
        Ok(self.layout.join(curve.secret_bytes(), secret.as_bytes()).into())
    }

    /// rustls also offers the point alone, so that a server without ML-KEM needs no second round trip.
    fn hybrid_component(&self) -> Option<(NamedGroup, &[u8])> {
        Some((self.layout.curve, self.curve.pub_key()))
    }

    fn complete_hybrid_component(self: Box<Self>, point: &[u8]) -> Result<SharedSecret, Error> {
        self.curve.complete(point)
    }

    fn pub_key(&self) -> &[u8] {
        &self.share
    }

    fn group(&self) -> NamedGroup {
        self.layout.name
    }

    fn ffdhe_group(&self) -> Option<FfdheGroup<'static>> {
        None
    }
}
