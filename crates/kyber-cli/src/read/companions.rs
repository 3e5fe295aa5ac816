//! Blocks that accompany a key: the rest of a certificate chain, and the other half of a pair.

use std::collections::HashSet;

use kyber_simd::Backend;

use super::{Decoder, Kind, Problem, Record, Result, Set};

/// Drops the issuers' certificates. An ML-KEM key cannot sign, so its certificate is the leaf,
/// wherever in the chain it stands.
pub fn keep_leaf(records: &mut Vec<Record>) -> Result<()> {
    let certificates = || records.iter().filter(|record| record.kind == Kind::Certificate);
    let Some(first) = certificates().next() else { return Ok(()) };
    let mut leaves = certificates().filter(|record| record.algorithm().is_ok());
    let leaf = leaves.next().unwrap_or(first);
    leaf.algorithm()?;
    if let Some(other) = leaves.find(|other| other.bytes().ok() != leaf.bytes().ok()) {
        let cause = "a second certificate has an ML-KEM key, so this is not one chain";
        let remedy = "take each key out with `kyber pubkey CERTIFICATE`, and join the results";
        return Err(other.blame(Problem::new(cause).remedy(remedy)));
    }
    let leaf = leaf.number;
    records.retain(|record| record.kind != Kind::Certificate || record.number == leaf);
    Ok(())
}

/// Drops a certificate that stands next to its own public key: the two are one recipient.
pub fn merge_restated(records: &mut Vec<Record>) {
    let Some(at) = records.iter().position(|key| key.kind == Kind::Certificate) else { return };
    let is_same =
        |key: &Record| key.kind == Kind::PublicKey && key.bytes().ok() == records[at].bytes().ok();
    if records[at.saturating_sub(1)..records.len().min(at + 2)].iter().any(is_same) {
        records.remove(at);
    }
}

/// In a file with both kinds of key, each block that the command passes over must be the other
/// half of one that it takes. Otherwise a key would be dropped, or the wrong one used.
pub fn check_pairs<P: Set>(
    records: &[Record],
    taken_kinds: &[Kind],
    name: &str,
    backend: Backend,
) -> Result<()> {
    let (private, public): (Vec<&Record>, Vec<&Record>) =
        records.iter().partition(|record| record.kind == Kind::PrivateKey);
    let (taken, passed_over) = match taken_kinds {
        [Kind::PrivateKey, ..] => (private, public),
        [Kind::Certificate] => public.into_iter().partition(|key| key.kind == Kind::Certificate),
        _ => (public, private),
    };
    if passed_over.is_empty() || taken.is_empty() || taken.iter().any(|key| key.is_locked()) {
        return Ok(());
    }
    let decoder = Decoder::<P>::new(name, backend);
    let keys = taken.iter().map(|record| decoder.public_half(record));
    let keys = keys.collect::<Result<HashSet<P::Public>>>()?;
    for record in passed_over.iter().filter(|record| !record.is_locked()) {
        if !keys.contains(&decoder.public_half(record)?) {
            let cause =
                format!("the {} does not match the {} beside it", record.kind, taken[0].kind);
            let remedy = "keep each pair in a file of its own, or remove the block that is stray";
            return Err(record.blame(Problem::new(cause).remedy(remedy)));
        }
    }
    Ok(())
}
