//! X-Wing beside the `x-wing` crate, which has the same X25519: `cargo bench --bench hybrid`.

use std::hint::black_box;

use kem::{Decapsulate, Decapsulator, Encapsulate, Generate};
use kyber_hybrid::{EncapsulationKey, Seed, XWing};
use kyber_workspace::Stream;
use kyber_workspace::timing::{compare, print_heading};

fn main() {
    let (x_wing, seed) = (XWing::new(), Stream::new("seed").array::<32>());
    let our_key = || x_wing.key_from_seed(&Seed::from_bytes(black_box(&seed)).expect("32 bytes"));
    let their_key = || x_wing::DecapsulationKey::from(black_box(seed));
    let (dk, their_dk) = (our_key(), their_key());
    let (ek, their_ek) = (dk.encapsulation_key(), their_dk.encapsulation_key());
    let (public, private) =
        (x_wing.prepare_encapsulation_key(ek), x_wing.prepare_decapsulation_key(&dk));
    let (c, secret) = x_wing.encapsulate_deterministic(ek, &[1; 64]);
    let their_c = x_wing::Ciphertext::from(*c.as_bytes());
    assert_eq!(&their_dk.decapsulate(&their_c).0, secret.as_bytes());

    print_heading(&format!("{x_wing:?}"), "x-wing");
    compare(
        "keygen",
        |rng| x_wing.generate_with_rng(rng),
        x_wing::DecapsulationKey::generate_from_rng,
    );
    compare(
        "encaps, from bytes",
        |rng| {
            EncapsulationKey::from_bytes(black_box(ek.as_ref()))
                .map(|ek| x_wing.encapsulate_with_rng(&ek, rng))
        },
        |rng| {
            x_wing::EncapsulationKey::try_from(black_box(ek.as_ref()))
                .map(|ek| ek.encapsulate_with_rng(rng))
        },
    );
    compare(
        "encaps",
        |rng| x_wing.encapsulate_with_rng(ek, rng),
        |rng| their_ek.encapsulate_with_rng(rng),
    );
    compare(
        "encaps, prepared",
        |rng| public.encapsulate_with_rng(rng),
        |rng| their_ek.encapsulate_with_rng(rng),
    );
    compare(
        "decaps, from the seed",
        |_| x_wing.decapsulate(&our_key(), &c),
        |_| their_key().decapsulate(&their_c),
    );
    compare("decaps", |_| x_wing.decapsulate(&dk, &c), |_| their_dk.decapsulate(&their_c));
    compare("decaps, prepared", |_| private.decapsulate(&c), |_| their_dk.decapsulate(&their_c));
}
