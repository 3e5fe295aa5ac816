//! The results, as tables or as JSON.

use kyber_simd::{Algorithm, Backend};
use serde_json::{Value, json};

use crate::row::Row;
use crate::timing::Time;

/// The times of one row for one algorithm.
pub struct Outcome {
    pub algorithm: Algorithm,
    pub row: &'static Row,
    pub backend: Backend,
    pub ours: Time,
    pub peers: Vec<Time>,
}

impl Outcome {
    fn fastest_peer(&self) -> &Time {
        let ranked = self.peers.iter().filter(|peer| peer.unranked.is_none());
        ranked.min_by(|a, b| a.microseconds.total_cmp(&b.microseconds)).expect("a ranked peer")
    }

    fn ratio(&self, peer: &Time) -> f64 {
        peer.microseconds / self.ours.microseconds
    }

    pub fn print_contenders(&self) {
        println!("{} {}", self.algorithm, self.row.name);
        println!("  {:<24}{:>7.2} µs", self.ours.name, self.ours.microseconds);
        for peer in &self.peers {
            let Time { name, microseconds, .. } = peer;
            let note = peer.unranked.map(|why| format!("  not ranked: {why}")).unwrap_or_default();
            println!("  {name:<24}{microseconds:>7.2} µs{:>7.2}×{note}", self.ratio(peer));
        }
        println!();
    }

    pub fn to_json(&self) -> Value {
        let peer = |peer: &Time| {
            json!({
                "name": peer.name,
                "microseconds": peer.microseconds,
                "unranked": peer.unranked,
            })
        };
        json!({
            "algorithm": self.algorithm.name(),
            "row": self.row.name,
            "backend": self.backend.name(),
            "microseconds": self.ours.microseconds,
            "peers": self.peers.iter().map(peer).collect::<Value>(),
            "fastest_peer": self.fastest_peer().name,
            "ratio": self.ratio(self.fastest_peer()),
        })
    }
}

pub fn print_ratios(outcomes: &[Outcome], backend: Backend, rounds: u16) {
    println!("Backend {backend}; µs per operation, tenth percentile of {rounds} rounds\n");
    println!(
        "{:<13}{:<22}{:>7}  {:<24}{:>7}{:>8}",
        "algorithm", "row", "ours", "fastest peer", "its µs", "ratio"
    );
    for outcome in outcomes {
        let Outcome { algorithm, row, ours, .. } = outcome;
        let peer = outcome.fastest_peer();
        let ratio = outcome.ratio(peer);
        println!(
            "{algorithm:<13}{:<22}{:>7.2}  {:<24}{:>7.2}{ratio:>7.2}×",
            row.name, ours.microseconds, peer.name, peer.microseconds
        );
    }
}
