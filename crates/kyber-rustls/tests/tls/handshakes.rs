//! Whole handshakes in memory. Our groups run in ring and in aws-lc-rs, and meet those of aws-lc-rs itself.

use std::io::{Read, Write};
use std::sync::Arc;

use kyber_rustls::{Groups, KeyPool};
use rustls::HandshakeKind::{self, Full, FullWithHelloRetryRequest};
use rustls::NamedGroup::{self, MLKEM768, MLKEM1024, X25519, X25519MLKEM768, secp384r1};
use rustls::client::{PostQuantumAndClassical, Resumption};
use rustls::crypto::{CryptoProvider, aws_lc_rs};

use crate::peers::{CURVES, GROUPS, Peers, deliver};
use crate::sides::{only, plain_aws_lc, plain_ring, ring_and_aws_lc_with};

#[track_caller]
fn negotiates(
    client: &CryptoProvider,
    server: &CryptoProvider,
    name: NamedGroup,
    kind: HandshakeKind,
) {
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
fn one_call_takes_either_provider_to_x25519_ml_kem_768() {
    let theirs = aws_lc_rs::default_provider();
    for mut ours in [plain_ring(), aws_lc_rs::default_provider()] {
        kyber_rustls::add_to(&mut ours);
        for (client, server) in [(&ours, &theirs), (&theirs, &ours), (&ours, &ours)] {
            negotiates(client, server, X25519MLKEM768, Full);
        }
    }
}

#[test]
fn each_group_on_each_backend_agrees_with_aws_lc_in_both_roles() {
    for backend in kyber_rustls::backends() {
        for all in ring_and_aws_lc_with(&Groups::with_backend(backend)) {
            for name in GROUPS {
                let (ours, theirs) = (only(&[name], &all), plain_aws_lc(&[name]));
                for (client, server) in [(&ours, &theirs), (&theirs, &ours), (&ours, &ours)] {
                    negotiates(client, server, name, Full);
                }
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
        for all in ring_and_aws_lc_with(&groups) {
            for name in GROUPS {
                let (ours, theirs) = (only(&[name], &all), plain_aws_lc(&[name]));
                negotiates(&ours, &theirs, name, Full);
                negotiates(&theirs, &ours, name, Full);
            }
        }
        let hits = (small.stats().hits, large.stats().hits);
        assert_eq!(hits, (2 * 3, 2 * 2), "a server takes no key");
    }
}

#[test]
fn a_hello_retry_request_reaches_each_group() {
    for all in ring_and_aws_lc_with(&Groups::new()) {
        for &name in &GROUPS[1..] {
            negotiates(&all, &plain_aws_lc(&[name]), name, FullWithHelloRetryRequest);
        }
        for name in GROUPS {
            let other = if name == MLKEM768 { MLKEM1024 } else { MLKEM768 };
            let client = plain_aws_lc(&[other, name]);
            negotiates(&client, &only(&[name], &all), name, FullWithHelloRetryRequest);
        }
    }
}

#[test]
fn a_server_without_ml_kem_takes_the_hybrids_own_point() {
    for all in ring_and_aws_lc_with(&Groups::new()) {
        for (name, curve) in GROUPS.into_iter().zip(CURVES) {
            let client = only(&[name, curve], &all);
            negotiates(&client, &plain_aws_lc(&[curve]), curve, Full);

            let offer = client.kx_groups[0].start().unwrap();
            let (component, point) = offer.hybrid_component().unwrap();
            assert_eq!(component, curve);
            assert!(offer.pub_key().starts_with(point) || offer.pub_key().ends_with(point));
        }
    }
}

#[test]
fn a_peer_without_ml_kem_gets_the_providers_first_curve_without_a_retry() {
    let [ring, aws_lc] = ring_and_aws_lc_with(&Groups::new());
    for (ours, curve) in [(ring, secp384r1), (aws_lc, X25519)] {
        let theirs = plain_aws_lc(&[curve]);
        negotiates(&ours, &theirs, curve, Full);
        negotiates(&theirs, &ours, curve, Full);
    }
}

#[test]
fn ring_reaches_an_x25519_server_without_a_retry_once_that_curve_is_first() {
    let server = plain_aws_lc(&[X25519]);
    let [ring, _] = ring_and_aws_lc_with(&Groups::new());
    negotiates(&ring, &server, X25519, FullWithHelloRetryRequest);

    let mut provider = plain_ring();
    provider.kx_groups.sort_by_key(|group| group.name() != NamedGroup::X25519);
    kyber_rustls::add_to(&mut provider);
    negotiates(&provider, &server, X25519, Full);
}

#[test]
fn a_second_connection_starts_with_the_servers_choice() {
    for all in ring_and_aws_lc_with(&Groups::new()) {
        let mut peers = Peers::new(&all, &plain_aws_lc(&[MLKEM1024]));
        Arc::make_mut(&mut peers.client).resumption = Resumption::default();
        for kind in [FullWithHelloRetryRequest, Full] {
            assert_eq!(peers.handshake().unwrap().0.handshake_kind(), Some(kind));
        }
    }
}

#[test]
fn rustlss_own_selector_reaches_every_group() {
    for all in ring_and_aws_lc_with(&Groups::new()) {
        for name in GROUPS.into_iter().chain(CURVES) {
            let mut peers = Peers::new(&all, &plain_aws_lc(&[name]));
            Arc::make_mut(&mut peers.client).kx_selector = &PostQuantumAndClassical;
            let (client, _) = peers.handshake().unwrap();
            assert_eq!(client.negotiated_key_exchange_group().unwrap().name(), name);
        }
    }
}
