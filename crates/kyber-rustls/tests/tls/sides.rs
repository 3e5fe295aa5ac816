//! One side of a connection as a program sets it up: one of rustls's two providers, and then `add_to`.

use kyber_rustls::Groups;
use rustls::NamedGroup;
use rustls::crypto::{CryptoProvider, ring};

use crate::peers::{CURVES, provider, theirs};

/// ring and aws-lc-rs, each with our groups. ring has no ML-KEM, and that of aws-lc-rs is taken out first,
/// so that none can stand in for ours.
pub fn ring_and_aws_lc_with(groups: &Groups) -> [CryptoProvider; 2] {
    [plain_ring(), plain_aws_lc(&CURVES)].map(|mut provider| {
        groups.add_to(&mut provider);
        provider
    })
}

/// ring as rustls gives it, with only curves.
#[expect(deprecated, reason = "ring has no post-quantum key exchange until `add_to`")]
pub fn plain_ring() -> CryptoProvider {
    ring::default_provider()
}

/// aws-lc-rs with these groups of its own, and none of ours.
pub fn plain_aws_lc(names: &[NamedGroup]) -> CryptoProvider {
    provider(&names.iter().copied().map(theirs).collect::<Vec<_>>())
}

/// `provider` with only the named groups.
pub fn only(names: &[NamedGroup], provider: &CryptoProvider) -> CryptoProvider {
    let mut provider = provider.clone();
    provider.kx_groups.retain(|group| names.contains(&group.name()));
    provider
}
