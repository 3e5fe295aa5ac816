//! The README's two ways to turn off ML-KEM without a curve.

use rustls::NamedGroup::{self, *};
use rustls::crypto::CryptoProvider;
use rustls::{Error, PeerIncompatible};

use crate::peers::{CURVES, GROUPS, Peers};
use crate::sides::{plain_aws_lc, ring_and_aws_lc_with};

fn keep_hybrids(provider: &mut CryptoProvider) {
    let hybrids = [X25519MLKEM768, secp256r1MLKEM768, secp384r1MLKEM1024];
    provider.kx_groups.retain(|group| hybrids.contains(&group.name()));
}

fn keep_hybrids_and_curves(provider: &mut CryptoProvider) {
    provider.kx_groups.retain(|group| ![MLKEM768, MLKEM1024].contains(&group.name()));
}

/// After `recipe`, each provider meets a peer of each single group in both roles.
fn accepts_exactly(recipe: fn(&mut CryptoProvider), accepted: &[NamedGroup]) {
    for mut ours in ring_and_aws_lc_with(&kyber_rustls::Groups::new()) {
        recipe(&mut ours);
        for name in GROUPS.into_iter().chain(CURVES) {
            let theirs = plain_aws_lc(&[name]);
            for (client, server) in [(&ours, &theirs), (&theirs, &ours)] {
                let negotiated = Peers::new(client, server)
                    .handshake()
                    .map(|(client, _)| client.negotiated_key_exchange_group().unwrap().name());
                let refusal = Error::PeerIncompatible(PeerIncompatible::NoKxGroupsInCommon);
                let expected = if accepted.contains(&name) { Ok(name) } else { Err(refusal) };
                assert_eq!(negotiated, expected, "{name:?}");
            }
        }
    }
}

#[test]
fn add_to_alone_accepts_pure_ml_kem() {
    accepts_exactly(|_| (), &[&GROUPS[..], &CURVES].concat());
}

#[test]
fn hybrids_only_refuses_pure_ml_kem_and_plain_curves() {
    accepts_exactly(keep_hybrids, &GROUPS[..3]);
}

#[test]
fn hybrids_and_curves_refuses_only_pure_ml_kem() {
    accepts_exactly(keep_hybrids_and_curves, &[&GROUPS[..3], &CURVES].concat());
}

#[test]
fn these_are_the_readmes_recipes() {
    let is_recipe =
        |line: &&str| line.starts_with("let hybrids") || line.starts_with("provider.kx_");
    let recipes = |text: &'static str| text.lines().map(str::trim).filter(is_recipe).collect();
    let here: Vec<_> = recipes(include_str!("hybrids_only.rs"));
    assert_eq!(here.len(), 3);
    assert_eq!(here, recipes(include_str!("../../README.md")));
}
