//! Whole handshakes in memory, with ourselves and with rustls's aws-lc-rs groups.

use std::io::{Read, Write};
use std::sync::Arc;

use kyber_rustls::{Groups, KeyPool};
use rustls::HandshakeKind::{self, Full, FullWithHelloRetryRequest};
use rustls::NamedGroup;
use rustls::client::{PostQuantumAndClassical, Resumption};

use crate::peers::{GROUPS, Group, Peers, all_ours, deliver, ours, theirs};

#[track_caller]
fn negotiates(client: &[Group], server: &[Group], name: NamedGroup, kind: HandshakeKind) {
    let (mut client, mut server) = Peers::new(client, server).handshake().unwrap();
    for side in [&client, &server] {
        assert_eq!(side.negotiated_key_exchange_group().unwrap().name(), name);
        assert_eq!(side.handshake_kind(), Some(kind), "{name:?}");
    }
    client.writer().write_all(b"ping").unwrap();
    deliver(&mut client, &mut server).unwrap();
    let mut received = [0; 4];
    server.reader().read_exact(&mut received).unwrap();
    assert_eq!(&received, b"ping");
}

#[test]
fn each_group_on_each_backend_agrees_with_aws_lc_in_both_roles() {
    for backend in kyber_rustls::backends() {
        for name in GROUPS {
            let (ours, theirs) = (ours(&Groups::with_backend(backend), name), theirs(name));
            for (client, server) in [(ours, theirs), (theirs, ours), (ours, ours)] {
                negotiates(&[client], &[server], name, Full);
            }
        }
    }
}

#[test]
fn pooled_keys_agree_with_aws_lc() {
    for backend in kyber_rustls::backends() {
        let (small, large) =
            (KeyPool::with_backend(32, backend), KeyPool::with_backend(32, backend));
        small.fill().unwrap();
        large.fill().unwrap();
        let groups = Groups::with_backend(backend).pool_768(&small).pool_1024(&large);
        for name in GROUPS {
            negotiates(&[ours(&groups, name)], &[theirs(name)], name, Full);
            negotiates(&[theirs(name)], &[ours(&groups, name)], name, Full);
        }
        assert_eq!((small.stats().hits, large.stats().hits), (3, 2), "a server takes no key");
    }
}

#[test]
fn a_hello_retry_request_reaches_each_group() {
    let groups = Groups::new();
    for &name in &GROUPS[1..] {
        negotiates(&all_ours(&groups), &[theirs(name)], name, FullWithHelloRetryRequest);
    }
    for name in GROUPS {
        let other =
            if name == NamedGroup::MLKEM768 { NamedGroup::MLKEM1024 } else { NamedGroup::MLKEM768 };
        let client = [theirs(other), theirs(name)];
        negotiates(&client, &[ours(&groups, name)], name, FullWithHelloRetryRequest);
    }
}

#[test]
fn the_first_choice_is_x25519_ml_kem_768() {
    let all = all_ours(&Groups::new());
    negotiates(&all, &all, NamedGroup::X25519MLKEM768, Full);
}

#[test]
fn a_server_without_ml_kem_takes_the_hybrids_own_point() {
    let curves = [NamedGroup::X25519, NamedGroup::secp256r1, NamedGroup::secp384r1];
    for (name, curve) in GROUPS.into_iter().zip(curves) {
        let hybrid = ours(&Groups::new(), name);
        negotiates(&[hybrid, theirs(curve)], &[theirs(curve)], curve, Full);

        let offer = hybrid.start().unwrap();
        let (component, point) = offer.hybrid_component().unwrap();
        assert_eq!(component, curve);
        assert!(offer.pub_key().starts_with(point) || offer.pub_key().ends_with(point));
    }
}

#[test]
fn a_server_without_ml_kem_needs_no_retry_when_all_five_are_offered() {
    let curve = NamedGroup::X25519;
    negotiates(&all_ours(&Groups::new()), &[theirs(curve)], curve, Full);
}

#[test]
fn a_second_connection_starts_with_the_servers_choice() {
    let mut peers = Peers::new(&all_ours(&Groups::new()), &[theirs(NamedGroup::MLKEM1024)]);
    Arc::make_mut(&mut peers.client).resumption = Resumption::default();
    for kind in [FullWithHelloRetryRequest, Full] {
        assert_eq!(peers.handshake().unwrap().0.handshake_kind(), Some(kind));
    }
}

#[test]
fn rustlss_own_selector_reaches_every_group() {
    let all = all_ours(&Groups::new());
    for name in all.iter().map(|group| group.name()) {
        let mut peers = Peers::new(&all, &[theirs(name)]);
        Arc::make_mut(&mut peers.client).kx_selector = &PostQuantumAndClassical;
        let (client, _) = peers.handshake().unwrap();
        assert_eq!(client.negotiated_key_exchange_group().unwrap().name(), name);
    }
}
