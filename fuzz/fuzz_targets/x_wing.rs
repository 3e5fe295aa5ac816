//! X-Wing's keys and decapsulation against the `x-wing` crate, and opening a sealed message.

#![no_main]

use kem::{Decapsulator, KeyExport, TryDecapsulate};
use kyber_fuzz::{Choices, Tally, random_seeds, write_seeds};
use kyber_hybrid::{Ciphertext, EncapsulationKey, Error, Seed, XWing, hpke};
use kyber_workspace::Tape;

static TALLY: Tally<6> =
    Tally::new(["accepted", "rejected", "low order", "valid key", "invalid key", "opened"]);

libfuzzer_sys::fuzz_target!(
    init: {
        TALLY.announce();
        write_seeds(random_seeds);
    },
    |input: &[u8]| check(&mut Choices(input))
);

/// Changes either part of a key or a ciphertext. Few points have low order, so one is offered.
fn alter(choices: &mut Choices<'_>, bytes: &mut [u8]) {
    let (ml_kem, point) = bytes.split_last_chunk_mut::<32>().unwrap();
    match choices.below(4) {
        0 | 1 => choices.alter(ml_kem),
        2 => choices.alter(point),
        _ => {
            point.fill(0);
            (point[0], point[31]) = (choices.pick(&[0, 1, 2]), choices.pick(&[0, 0x80]));
        }
    }
}

fn check(choices: &mut Choices<'_>) {
    let (seed, randomness): ([u8; 32], [u8; 64]) = (choices.array(), choices.array());
    let theirs = x_wing::DecapsulationKeyRejectNonContrib::from(seed);
    let (honest, _) = theirs.encapsulation_key().encapsulate_deterministic(&randomness.into());
    let mut c = honest;
    alter(choices, &mut c);
    let expected =
        theirs.try_decapsulate(&c).map(|secret| secret.0).map_err(|_| Error::LowOrderPoint);
    TALLY.count(match expected {
        Ok(_) if c == honest => "accepted",
        Ok(_) => "rejected",
        Err(_) => "low order",
    });

    let dk = XWing::new().key_from_seed(&Seed::from_bytes(&seed).unwrap());
    let ciphertext = Ciphertext::from_bytes(&c).unwrap();
    for x_wing in kyber_simd::backends().map(XWing::with_backend) {
        let prepared = x_wing.prepare_decapsulation_key(&dk);
        for found in [x_wing.decapsulate(&dk, &ciphertext), prepared.decapsulate(&ciphertext)] {
            assert_eq!(found.map(|secret| *secret.as_bytes()), expected, "{x_wing:?}");
        }
    }

    let tape = &mut Tape::new(&randomness);
    let mut sealed = hpke::seal_with_rng(dk.encapsulation_key(), b"", b"", b"hello", tape).unwrap();
    sealed[..c.len()].copy_from_slice(&c);
    assert_eq!(
        hpke::open(&dk, b"", b"", &sealed).inspect(|_| TALLY.count("opened")).is_ok(),
        c == honest
    );

    let mut ek = theirs.encapsulation_key().to_bytes();
    alter(choices, &mut ek);
    check_key(&ek, &randomness);
}

/// The verdict is the other crate's, apart from the points of low order, which it takes.
fn check_key(bytes: &[u8], randomness: &[u8; 64]) {
    let point = *bytes.last_chunk().unwrap();
    let has_low_order = x25519_dalek::x25519([0x55; 32], point) == [0; 32];
    let theirs = x_wing::EncapsulationKey::try_from(bytes).ok().filter(|_| !has_low_order);
    let expected = theirs.map(|key| key.encapsulate_deterministic(randomness.into()));
    let ours = EncapsulationKey::from_bytes(bytes).ok();
    let found = ours
        .map(|key| XWing::new().encapsulate_with_rng(&key, &mut Tape::new(randomness)).unwrap());
    TALLY.count(if found.is_some() { "valid key" } else { "invalid key" });
    assert_eq!(
        found.map(|(c, secret)| (*c.as_bytes(), *secret.as_bytes())),
        expected.map(|(c, secret)| (c.0, secret.0))
    );
}
