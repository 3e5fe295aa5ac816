//! A peer that sends a bad share gets the alert `illegal_parameter`.

use kyber_rustls::Groups;
use rustls::crypto::{
    ActiveKeyExchange, CompletedKeyExchange, CryptoProvider, SharedSecret, SupportedKxGroup,
};
use rustls::{AlertDescription, Connection, Error, NamedGroup, PeerMisbehaved};

use crate::peers::{GROUPS, Peers, deliver, provider, theirs};
use crate::sides::{only, ring_and_aws_lc_with};

const INVALID_SHARE: Error = Error::PeerMisbehaved(PeerMisbehaved::InvalidKeyShare);

#[derive(Clone, Copy, Debug)]
enum Fault {
    Short,
    Long,
    OneByte,
    /// A coefficient of exactly q. In a ciphertext that is well-formed.
    Unreduced,
    /// Of low order on Curve25519, and on neither of NIST's curves.
    ZeroPoint,
    /// SEC 1's hybrid form, which has the length of an uncompressed point and is not allowed in TLS.
    PointTag,
}

/// aws-lc's group of that name, with a fault in every share that it sends.
#[derive(Clone, Copy, Debug)]
struct Faulty(NamedGroup, Fault);

impl Faulty {
    fn spoil(self, mut share: Vec<u8>) -> Vec<u8> {
        let len = share.len();
        let (ml_kem, coordinates) = match self.0 {
            NamedGroup::X25519MLKEM768 => (0, len - 32..len),
            NamedGroup::secp256r1MLKEM768 => (65, 1..65),
            NamedGroup::secp384r1MLKEM1024 => (97, 1..97),
            _ => (0, 0..0),
        };
        match self.1 {
            Fault::Short => share.truncate(len - 1),
            Fault::Long => share.push(0),
            Fault::OneByte => share.truncate(1),
            Fault::Unreduced => share[ml_kem..][..2].copy_from_slice(&3329u16.to_le_bytes()),
            Fault::ZeroPoint => share[coordinates].fill(0),
            Fault::PointTag => share[0] = 6 | share[coordinates.end - 1] & 1,
        }
        share
    }

    fn provider(self) -> CryptoProvider {
        provider(&[Box::leak(Box::new(self))])
    }
}

impl SupportedKxGroup for Faulty {
    fn start(&self) -> Result<Box<dyn ActiveKeyExchange>, Error> {
        let share = self.spoil(theirs(self.0).start()?.pub_key().to_vec());
        Ok(Box::new(FaultyOffer(self.0, share)))
    }

    fn start_and_complete(&self, share: &[u8]) -> Result<CompletedKeyExchange, Error> {
        let answer = theirs(self.0).start_and_complete(share)?;
        Ok(CompletedKeyExchange { pub_key: self.spoil(answer.pub_key), ..answer })
    }

    fn name(&self) -> NamedGroup {
        self.0
    }
}

struct FaultyOffer(NamedGroup, Vec<u8>);

impl ActiveKeyExchange for FaultyOffer {
    fn complete(self: Box<Self>, _: &[u8]) -> Result<SharedSecret, Error> {
        panic!("the server answered a bad share")
    }

    fn pub_key(&self) -> &[u8] {
        &self.1
    }

    fn group(&self) -> NamedGroup {
        self.0
    }
}

/// The faults that either side's share can have.
fn cases() -> impl Iterator<Item = Faulty> {
    let lengths = [Fault::Short, Fault::Long, Fault::OneByte].map(|fault| (fault, &GROUPS[..]));
    let points = [(Fault::ZeroPoint, &GROUPS[..3]), (Fault::PointTag, &GROUPS[1..3])];
    (lengths.into_iter().chain(points))
        .flat_map(|(fault, names)| names.iter().map(move |&name| Faulty(name, fault)))
}

/// Our group of that name, in ring and in aws-lc-rs, since each provider checks its own points.
fn ours(name: NamedGroup) -> [CryptoProvider; 2] {
    ring_and_aws_lc_with(&Groups::new()).map(|provider| only(&[name], &provider))
}

fn refuses(receiver: &mut Connection, sender: &mut Connection, case: Faulty) {
    assert_eq!(deliver(sender, receiver), Err(INVALID_SHARE), "{case:?}");
    let alert = Error::AlertReceived(AlertDescription::IllegalParameter);
    assert_eq!(deliver(receiver, sender), Err(alert), "{case:?}");
}

#[test]
fn our_server_refuses_a_bad_share() {
    for case in cases().chain(GROUPS.map(|name| Faulty(name, Fault::Unreduced))) {
        for ours in ours(case.0) {
            let (mut client, mut server) = Peers::new(&case.provider(), &ours).connect();
            refuses(&mut server, &mut client, case);
        }
    }
}

#[test]
fn our_client_refuses_a_bad_share() {
    for case in cases() {
        for ours in ours(case.0) {
            let (mut client, mut server) = Peers::new(&ours, &case.provider()).connect();
            deliver(&mut client, &mut server).unwrap();
            refuses(&mut client, &mut server, case);
        }
    }
}

#[test]
fn an_altered_ciphertext_gives_another_secret() {
    for name in GROUPS {
        for ours in ours(name) {
            let peers = Peers::new(&ours, &Faulty(name, Fault::Unreduced).provider());
            assert_eq!(peers.handshake().err(), Some(Error::DecryptError), "{name:?}");
        }
    }
}

#[test]
fn every_wrong_length_is_an_error() {
    for group in GROUPS.into_iter().flat_map(ours).map(|provider| provider.kx_groups[0]) {
        let offer = group.start().unwrap().pub_key().to_vec();
        let answer = group.start_and_complete(&offer).unwrap().pub_key;
        let resized =
            |share: &[u8], len| share.iter().copied().cycle().take(len).collect::<Vec<_>>();
        for len in (0..1800).filter(|&len| len != offer.len()) {
            assert_eq!(group.start_and_complete(&resized(&offer, len)).err(), Some(INVALID_SHARE));
        }
        for len in (0..1800).filter(|&len| len != answer.len()) {
            let result = group.start().unwrap().complete(&resized(&answer, len));
            assert_eq!(result.err(), Some(INVALID_SHARE));
        }
    }
}
