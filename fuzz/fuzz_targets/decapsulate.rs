//! Decapsulation on every backend, single, prepared and batched, against another implementation.

#![no_main]

use kyber_fuzz::oracle::{self, Oracle};
use kyber_fuzz::{Choices, Tally, random_seeds, write_seeds};
use kyber_workspace::fixtures::assert_items;
use kyber_workspace::subject::{KeyPair, subjects};

static TALLY: Tally<4> =
    Tally::new(["accepted", "rejected after a small change", "rejected otherwise", "mixed lanes"]);

libfuzzer_sys::fuzz_target!(
    init: {
        TALLY.announce();
        write_seeds(random_seeds);
    },
    |input: &[u8]| check(&mut Choices(input))
);

struct Case<'a> {
    dk: &'a [u8],
    c: Vec<u8>,
    secret: [u8; 32],
    is_accepted: bool,
}

fn check(choices: &mut Choices<'_>) {
    let algorithm = choices.algorithm();
    let oracle = oracle::of(algorithm);
    // The oracle is slow, so a few cases are dealt to many lanes.
    let deal: [u8; 32] = choices.array();
    let idle_lanes = choices.below(4);
    let keys = [key(oracle, choices), key(oracle, choices)];
    let cases = [0, 0, 1].map(|key| case(oracle, &keys[key], choices));

    for mut subject in subjects(algorithm) {
        let lanes = subject.lanes();
        let dealt = |options: usize| -> Vec<&Case<'_>> {
            match lanes {
                1 => cases[..options].iter().collect(),
                _ => (idle_lanes..lanes).map(|i| &cases[usize::from(deal[i]) % options]).collect(),
            }
        };
        let secrets =
            |cases: &[&Case<'_>]| cases.iter().map(|case| case.secret).collect::<Vec<_>>();

        let all = dealt(3);
        let pairs: Vec<_> = all.iter().map(|case| (case.dk, &case.c[..])).collect();
        assert_items(&subject.decapsulate(&pairs), &secrets(&all), format_args!("{subject}"));
        if all.iter().any(|case| case.is_accepted != all[0].is_accepted) {
            TALLY.count("mixed lanes");
        }

        let of_first_key = dealt(2);
        let ciphertexts: Vec<_> = of_first_key.iter().map(|case| &case.c[..]).collect();
        let found = subject.decapsulate_prepared(&keys[0].dk, &ciphertexts);
        assert_items(&found, &secrets(&of_first_key), format_args!("{subject}, prepared"));
    }
}

/// Import does not check the secret vector, so one time in four it may be anything.
fn key(oracle: &dyn Oracle, choices: &mut Choices<'_>) -> KeyPair {
    let mut pair = oracle.key_pair(&choices.array());
    if choices.below(4) == 3 {
        choices.alter_key(&mut pair.dk[..pair.ek.len() - 32]);
    }
    pair
}

fn case<'a>(oracle: &dyn Oracle, key: &'a KeyPair, choices: &mut Choices<'_>) -> Case<'a> {
    let sent = oracle.encapsulate(&key.ek, &choices.array());
    let mut c = sent.c.clone();
    choices.alter(&mut c);
    let secret = oracle.decapsulate(&key.dk, &c);
    let is_accepted = secret == sent.secret;
    TALLY.count(match c.iter().zip(&sent.c).filter(|(a, b)| a != b).count() {
        _ if is_accepted => "accepted",
        1..=4 => "rejected after a small change",
        _ => "rejected otherwise",
    });
    Case { dk: &key.dk, c, secret, is_accepted }
}
