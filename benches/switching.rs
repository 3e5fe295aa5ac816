//! The interfaces that other crates have too, beside theirs: `cargo bench --bench switching`.

use std::hint::black_box;

use kem::{Decapsulate, Encapsulate, FromSeed, Kem, KeyExport, TryKeyInit};
use kyber_simd::{MlKem768, Seed};
use kyber_workspace::timing::{compare, print_heading};
use kyber_workspace::{Stream, Tape};
use libcrux_ml_kem::mlkem768::incremental;

type Ours = kyber_simd::kem_0_3::Kem<MlKem768>;
type Theirs = ml_kem::MlKem768;

fn main() {
    the_kem_traits();
    println!();
    two_steps();
}

fn the_kem_traits() {
    let seed = Stream::new("seed").array::<64>().into();
    let ((dk, ek), (their_dk, their_ek)) = (Ours::from_seed(&seed), Theirs::from_seed(&seed));
    let (bytes, (c, secret)) = (ek.to_bytes(), ek.encapsulate_with_rng(&mut Stream::new("m")));
    assert_eq!((dk.decapsulate(&c), their_dk.decapsulate(&c)), (secret, secret));

    print_heading("the kem 0.3 traits", "ml-kem");
    compare("keygen", Ours::generate_keypair_from_rng, Theirs::generate_keypair_from_rng);
    compare(
        "encaps, from bytes",
        |rng| {
            kem::EncapsulationKey::<Ours>::new(black_box(&bytes))
                .map(|ek| ek.encapsulate_with_rng(rng))
        },
        |rng| {
            kem::EncapsulationKey::<Theirs>::new(black_box(&bytes))
                .map(|ek| ek.encapsulate_with_rng(rng))
        },
    );
    compare(
        "encaps, kept key",
        |rng| ek.encapsulate_with_rng(rng),
        |rng| their_ek.encapsulate_with_rng(rng),
    );
    compare(
        "decaps, from the seed",
        |_| Ours::from_seed(black_box(&seed)).0.decapsulate(&c),
        |_| Theirs::from_seed(black_box(&seed)).0.decapsulate(&c),
    );
    compare(
        "decaps, kept key",
        |_| dk.decapsulate(black_box(&c)),
        |_| their_dk.decapsulate(black_box(&c)),
    );
}

fn two_steps() {
    let (kem, m) = (kyber_simd::kem::<MlKem768>(), Stream::new("m").array());
    let dk = kem.key_from_seed(&Seed::from(&Stream::new("seed").array()));
    let (header, vector) = kem.split_encapsulation_key(dk.encapsulation_key());
    let begin = || {
        kem.begin_encapsulation_with_rng(black_box(&header), &mut Tape::new(&m)).expect("32 bytes")
    };
    let their_begin = || {
        let (mut state, mut secret) = ([0; incremental::encaps_state_len()], [0; 32]);
        let c1 = incremental::encapsulate1(black_box(&header), m, &mut state, &mut secret);
        (c1.expect("a header").value, secret, state)
    };
    let ((c1, _, state), (their_c1, _, their_state)) = (begin(), their_begin());
    let finish = || kem.finish_encapsulation(&state, black_box(vector)).expect("the right vector");
    let their_finish = || {
        incremental::validate_pk_bytes(&header, black_box(vector)).expect("the right vector");
        incremental::encapsulate2(&their_state, vector.try_into().expect("1152 bytes")).value
    };
    assert_eq!((c1, finish()), (their_c1, their_finish()));

    print_heading("two steps", "libcrux");
    compare("first", |_| begin(), |_| their_begin());
    compare("second, with the checks", |_| finish(), |_| their_finish());
}
