//! Providers, configurations and in-memory handshakes, for the tests and the benchmark.

use std::sync::{Arc, LazyLock};

use kyber_rustls::{Groups, KeyShares};
use rcgen::{CertificateParams, CertifiedKey, KeyPair};
use rustls::client::Resumption;
use rustls::crypto::{CryptoProvider, SupportedKxGroup, aws_lc_rs};
use rustls::pki_types::PrivateKeyDer;
use rustls::version::TLS13;
use rustls::{
    ClientConfig, ClientConnection, Connection, Error, NamedGroup, RootCertStore, ServerConfig,
    ServerConnection,
};

pub type Group = &'static dyn SupportedKxGroup;

pub const GROUPS: [NamedGroup; 5] = [
    NamedGroup::X25519MLKEM768,
    NamedGroup::secp256r1MLKEM768,
    NamedGroup::secp384r1MLKEM1024,
    NamedGroup::MLKEM768,
    NamedGroup::MLKEM1024,
];

/// The curves of the three hybrids, in the same order.
pub const CURVES: [NamedGroup; 3] =
    [NamedGroup::X25519, NamedGroup::secp256r1, NamedGroup::secp384r1];

/// A self-signed ECDSA P-256 certificate.
pub static IDENTITY: LazyLock<CertifiedKey<KeyPair>> = LazyLock::new(|| {
    let signing_key = KeyPair::generate_for(&rcgen::PKCS_ECDSA_P256_SHA256).unwrap();
    let parameters = CertificateParams::new(["127.0.0.1".to_owned()]).unwrap();
    CertifiedKey { cert: parameters.self_signed(&signing_key).unwrap(), signing_key }
});

/// rustls's default provider, with `groups` for its own.
pub fn provider(groups: &[Group]) -> CryptoProvider {
    CryptoProvider { kx_groups: groups.to_vec(), ..aws_lc_rs::default_provider() }
}

/// Our groups and the curves. They start from the curves alone, so no ML-KEM of aws-lc can stand in.
pub fn all_ours(groups: &Groups) -> Vec<Group> {
    let mut provider = provider(&CURVES.map(theirs));
    groups.add_to(&mut provider);
    provider.kx_groups
}

pub fn ours(groups: &Groups, name: NamedGroup) -> Group {
    all_ours(groups).into_iter().find(|group| group.name() == name).unwrap()
}

pub fn theirs(name: NamedGroup) -> Group {
    *aws_lc_rs::ALL_KX_GROUPS.iter().find(|group| group.name() == name).unwrap()
}

/// Two configurations without resumption, so that every handshake is a whole one.
pub struct Peers {
    pub client: Arc<ClientConfig>,
    server: Arc<ServerConfig>,
}

impl Peers {
    pub fn new(client: &CryptoProvider, server: &CryptoProvider) -> Self {
        let certificate = IDENTITY.cert.der();
        let mut roots = RootCertStore::empty();
        roots.add(certificate.clone()).unwrap();
        let mut client = ClientConfig::builder_with_provider(client.clone().into())
            .with_protocol_versions(&[&TLS13])
            .unwrap()
            .with_root_certificates(roots)
            .with_no_client_auth();
        client.resumption = Resumption::disabled();
        client.kx_selector = &KeyShares;

        let key = PrivateKeyDer::Pkcs8(IDENTITY.signing_key.serialize_der().into());
        let mut server = ServerConfig::builder_with_provider(server.clone().into())
            .with_protocol_versions(&[&TLS13])
            .unwrap()
            .with_no_client_auth()
            .with_single_cert(vec![certificate.clone()], key)
            .unwrap();
        server.send_tls13_tickets = 0;
        Self { client: client.into(), server: server.into() }
    }

    /// The client and the server, before either has sent anything.
    pub fn connect(&self) -> (Connection, Connection) {
        let client = ClientConnection::new(self.client.clone(), "127.0.0.1".try_into().unwrap());
        (client.unwrap().into(), ServerConnection::new(self.server.clone()).unwrap().into())
    }

    /// The client and the server, once both have checked the other's Finished message.
    pub fn handshake(&self) -> Result<(Connection, Connection), Error> {
        let (mut client, mut server) = self.connect();
        while client.wants_write() {
            deliver(&mut client, &mut server)?;
            deliver(&mut server, &mut client)?;
        }
        assert!(!client.is_handshaking() && !server.is_handshaking());
        Ok((client, server))
    }
}

/// Moves all that `from` has to send, and returns what `to` makes of it.
pub fn deliver(from: &mut Connection, to: &mut Connection) -> Result<(), Error> {
    let mut wire = Vec::new();
    while from.wants_write() {
        from.write_tls(&mut wire).unwrap();
    }
    let mut unread = wire.as_slice();
    while !unread.is_empty() {
        to.read_tls(&mut unread).unwrap();
        to.process_new_packets()?;
    }
    Ok(())
}
