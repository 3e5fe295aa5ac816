//! What `add_to` does to a provider.

use kyber_rustls::{Backend, Groups, KeyPool};
use rustls::NamedGroup::{self, *};
use rustls::ProtocolVersion::{TLSv1_2, TLSv1_3};
use rustls::crypto::{aws_lc_rs, ring};

use crate::peers::{GROUPS, Group, all_ours, ours, provider, theirs};

fn added_to(groups: &[Group]) -> Vec<Group> {
    let mut provider = provider(groups);
    kyber_rustls::add_to(&mut provider);
    provider.kx_groups
}

fn names(groups: &[Group]) -> Vec<NamedGroup> {
    groups.iter().map(|group| group.name()).collect()
}

fn same(a: Group, b: Group) -> bool {
    std::ptr::addr_eq(a, b)
}

#[test]
fn ring_has_only_curves_of_its_own() {
    assert_eq!(names(ring::ALL_KX_GROUPS), [secp384r1, X25519, secp256r1]);
}

#[test]
fn ours_come_first_and_replace_the_providers() {
    for before in [ring::DEFAULT_KX_GROUPS, aws_lc_rs::DEFAULT_KX_GROUPS, aws_lc_rs::ALL_KX_GROUPS]
    {
        let after = added_to(before);
        let curves = names(before).into_iter().filter(|name| !GROUPS.contains(name));
        assert_eq!(names(&after), GROUPS.into_iter().chain(curves).collect::<Vec<_>>());
        assert!(after[..5].iter().all(|&group| !same(group, theirs(group.name()))));
        assert_eq!(names(&added_to(&after)), names(&after), "a second call");
    }
}

#[test]
fn a_hybrid_without_its_curve_is_the_providers_or_absent() {
    assert_eq!(names(&added_to(&[])), [MLKEM768, MLKEM1024]);
    let after = added_to(&[theirs(secp256r1), theirs(X25519MLKEM768)]);
    assert_eq!(names(&after), [X25519MLKEM768, secp256r1MLKEM768, MLKEM768, MLKEM1024, secp256r1]);
    assert!(same(after[0], theirs(X25519MLKEM768)));
}

#[test]
fn the_groups_are_for_tls_1_3_and_claim_no_validation() {
    for group in &all_ours(&Groups::new())[..5] {
        assert!(group.usable_for_version(TLSv1_3) && !group.usable_for_version(TLSv1_2));
        assert!(!group.fips());
    }
}

#[test]
fn equal_groups_are_allocated_once() {
    let (small, large) = (KeyPool::new(1), KeyPool::new(1));
    let plain = Groups::with_backend(Backend::PORTABLE);
    let pooled = plain.clone().pool_768(&small).pool_1024(&large);
    for name in GROUPS {
        assert!(same(ours(&plain, name), ours(&plain, name)));
        assert!(same(ours(&pooled, name), ours(&pooled, name)));
        assert!(!same(ours(&plain, name), ours(&pooled, name)));
        for backend in kyber_rustls::backends() {
            let group = format!("{:?}", ours(&Groups::with_backend(backend), name));
            assert!(group.contains(backend.name()), "{group}");
        }
    }
}
