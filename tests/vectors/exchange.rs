//! A known answer that covers a whole exchange.

use kyber_simd::Algorithm;
use kyber_workspace::Tape;
use kyber_workspace::subject::{KeyPair, Sent, subjects};

pub struct Exchange {
    pub seed: [u8; 64],
    pub key: KeyPair,
    pub randomness: [u8; 32],
    pub sent: Sent,
}

/// Runs all of `exchanges` together through every subject, and then each with prepared keys.
pub fn check(algorithm: Algorithm, exchanges: &[Exchange]) {
    let (seeds, randomness, eks, pairs): (Vec<_>, Vec<_>, Vec<_>, Vec<_>) = exchanges
        .iter()
        .map(|e| (e.seed, e.randomness, &e.key.ek[..], (&e.key.dk[..], &e.sent.c[..])))
        .collect();
    for mut subject in subjects(algorithm) {
        let keys = subject.keys_from_seeds(&seeds);
        let all_sent = subject.encapsulate_valid(&eks, &randomness);
        let secrets = subject.decapsulate(&pairs);
        for (i, Exchange { key, randomness, sent, .. }) in exchanges.iter().enumerate() {
            assert_eq!(&keys[i], key, "{subject}: case {i}");
            assert_eq!(&all_sent[i], sent, "{subject}: case {i}");
            assert_eq!(secrets[i], sent.secret, "{subject}: case {i}");

            let found = subject.encapsulate_prepared(&key.ek, 1, &mut Tape::new(randomness));
            assert_eq!(found, Ok(vec![sent.clone()]), "{subject}: case {i}, prepared");
            let found = subject.decapsulate_prepared(&key.dk, &[&sent.c]);
            assert_eq!(found, [sent.secret], "{subject}: case {i}, prepared");
        }
    }
}
