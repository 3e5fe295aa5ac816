//! Which groups get a share in the first ClientHello.

use rustls::NamedGroup;
use rustls::client::{KeyShareSelection, KeyShareSelector};

use crate::Group;

/// For `ClientConfig::kx_selector`: a share for the group that this server chose last time, or else for
/// the first post-quantum group and the first classical one.
///
/// That is the rule of rustls's default selector. But in 0.23.49 that one counts SecP384r1MLKEM1024 as
/// classical, so it sends two hybrid shares, and a server without ML-KEM has to ask for a third.
#[derive(Clone, Copy, Debug, Default)]
pub struct KeyShares;

impl KeyShareSelector for KeyShares {
    fn select_key_shares(&self, hint: Option<usize>, groups: &[Group]) -> KeyShareSelection {
        let first =
            |wanted| groups.iter().position(|group| is_post_quantum(group.name()) == wanted);
        let chosen = if hint.is_some() { [hint, None] } else { [first(true), first(false)] };
        chosen.into_iter().flatten().fold(KeyShareSelection::new(), KeyShareSelection::with)
    }
}

fn is_post_quantum(name: NamedGroup) -> bool {
    name.post_quantum_secure() || name == NamedGroup::secp384r1MLKEM1024
}
