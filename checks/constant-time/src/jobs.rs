//! The jobs. Their names have no space.

use core::hint::black_box;
use core::iter::repeat_n;

use kem::{Decapsulate, Decapsulator, Encapsulate};
use kyber_batch::backend::wide::{BreakEven, Wide, WideNttPoly, WithWide, encode, with_wide};
use kyber_batch::backend::{ENCODED_POLY_LEN, N, Noise, NttPoly, Plain, Row, kernels_of};
use kyber_batch::pkix::MlKemParameterSet;
use kyber_batch::two_step::TwoStep;
use kyber_batch::{Backend, Batch, Ciphertext, ExpandedKey, Kem, ParameterSet, Seed, SharedSecret};
use kyber_core::kem_0_3;

use crate::inputs::{Inputs, Repeat};
use crate::{Observer, Variant};

pub fn all<P: ParameterSet>(backend: Backend, variant: Variant, observer: &dyn Observer) {
    let kem = Kem::<P>::with_backend(backend);
    let mut inputs = Inputs::new(kem, variant);
    observer.mark_secret(&mut inputs.seed);
    observer.mark_secret(&mut inputs.message);
    mark_expanded_key::<P>(&mut inputs.expanded, observer);
    // A ciphertext is public, but a branch on it could lead to a leak that this one ciphertext never reaches.
    let mut c = inputs.c.as_bytes().to_vec();
    observer.mark_secret(&mut c);
    inputs.c = Ciphertext::from_bytes(&c).unwrap();
    single(kem, &inputs, observer);
    batched(kem, &inputs, observer);
    short_groups(kem, &inputs, observer);
    encoding(backend, variant, observer);
    // The traits take their backend from a type, and add the same code to each.
    if backend == Backend::PORTABLE {
        kem_traits(kem, &inputs, observer);
    }
}

/// [`all`], and what round-3 Kyber does not have.
pub fn of_ml_kem<P: MlKemParameterSet + TwoStep>(
    backend: Backend,
    variant: Variant,
    observer: &dyn Observer,
) {
    all::<P>(backend, variant, observer);
    key_files(Kem::<P>::with_backend(backend), variant, observer);
    two_steps(Kem::<P>::with_backend(backend), variant, observer);
}

fn two_steps<P: TwoStep>(kem: Kem<P>, variant: Variant, observer: &dyn Observer) {
    let Inputs { mut message, ek, .. } = Inputs::new(kem, variant);
    observer.mark_secret(&mut message);
    let (header, vector) = kem.split_encapsulation_key(&ek);
    observer.run("two-steps", &mut || {
        let Ok((_, secret, state)) =
            kem.begin_encapsulation_with_rng(&header, &mut Repeat(&message));
        observer.expect_secret(secret.as_bytes());
        black_box(kem.finish_encapsulation(&state, vector).unwrap());
    });
}

fn key_files<P: MlKemParameterSet>(kem: Kem<P>, variant: Variant, observer: &dyn Observer) {
    // Each file ends in its key.
    let Inputs { seed, honest, .. } = Inputs::new(kem, variant);
    let mut with_seed = kem.key_from_seed(&Seed::from_bytes(&seed).unwrap()).to_pkcs8_der();
    let mut seedless = kem.key_from_expanded_bytes(&honest).unwrap().to_pkcs8_der();
    observer.mark_secret(with_seed.last_chunk_mut::<64>().unwrap());
    let start = seedless.len() - ExpandedKey::<P>::LEN;
    mark_expanded_key::<P>(&mut seedless[start..], observer);
    for (name, file) in [("pkcs8/seed", with_seed), ("pkcs8/expanded", seedless)] {
        observer.run(name, &mut || {
            let written = kem.key_from_pkcs8_der(&file).unwrap().to_pkcs8_der();
            observer.expect_secret(written.last_chunk::<32>().unwrap());
        });
    }
}

fn mark_expanded_key<P: ParameterSet>(bytes: &mut [u8], observer: &dyn Observer) {
    observer.mark_secret(&mut bytes[..Inputs::<P>::S_HAT_LEN]);
    observer.mark_secret(bytes.last_chunk_mut::<32>().unwrap());
}

fn single<P: ParameterSet>(kem: Kem<P>, inputs: &Inputs<P>, observer: &dyn Observer) {
    let Inputs { seed, message, expanded, ek, c, .. } = inputs;
    let got = |secret: &SharedSecret| observer.expect_secret(secret.as_bytes());
    let dk = kem.key_from_expanded_bytes(expanded).unwrap();
    let (public, private) = (kem.prepare_encapsulation_key(ek), kem.prepare_decapsulation_key(&dk));

    observer.run("keygen", &mut || {
        let Ok(dk) = kem.generate_with_rng(&mut Repeat(seed));
        assert!(dk.encapsulation_key() == ek);
        observer.expect_secret(&dk.to_expanded_bytes().as_bytes()[..32]);
    });
    observer.run("keygen-prepared", &mut || {
        let Ok(key) = kem.generate_prepared_with_rng(&mut Repeat(seed));
        got(&key.decapsulate(c));
    });
    observer.run("import", &mut || {
        got(&kem
            .prepare_decapsulation_key(&kem.key_from_expanded_bytes(expanded).unwrap())
            .decapsulate(c));
    });
    observer.run("encaps", &mut || {
        let Ok((_, secret)) = kem.encapsulate_with_rng(ek, &mut Repeat(message));
        got(&secret);
    });
    observer.run("decaps", &mut || got(&kem.decapsulate(&dk, c)));
    observer.run("encaps-encoded", &mut || {
        let Ok(sent) = kem.encapsulate_encoded_with_rng(ek.as_bytes(), &mut Repeat(message));
        got(&sent.unwrap().1);
    });
    observer.run("decaps-expanded", &mut || got(&kem.decapsulate_expanded(expanded, c).unwrap()));
    observer.run("encaps-prepared", &mut || {
        let Ok((_, secret)) = public.encapsulate_with_rng(&mut Repeat(message));
        got(&secret);
    });
    observer.run("decaps-prepared", &mut || got(&private.decapsulate(c)));

    let Ok((_, sent)) = public.encapsulate_with_rng(&mut Repeat(message));
    let received = private.decapsulate(c);
    observer.run("compare", &mut || _ = black_box(black_box(&sent) == black_box(&received)));

    // In some variants these are equal, and in the others they are not.
    let (seed, other_seed) =
        (Seed::<P>::from(seed), Seed::from(&Inputs::new(kem, Variant::Accepted).seed));
    let other = kem.key_from_seed(&other_seed);
    observer
        .run("compare-seeds", &mut || _ = black_box(black_box(&seed) == black_box(&other_seed)));
    observer.run("compare-keys", &mut || _ = black_box(black_box(&dk) == black_box(&other)));
}

/// The three uses of each key find it new, prepare it, and find it prepared.
fn kem_traits<P: ParameterSet>(kem: Kem<P>, inputs: &Inputs<P>, observer: &dyn Observer) {
    let Inputs { message, expanded, c, .. } = inputs;
    let dk = kem.key_from_expanded_bytes(expanded).unwrap();
    let dk = kem_0_3::DecapsulationKey::<P, kem_0_3::Portable>::from(dk);
    let (ek, c) = (dk.encapsulation_key().clone(), c.as_bytes().try_into().unwrap());
    observer.run("kem-traits", &mut || {
        for _ in 0..3 {
            observer.expect_secret(&ek.encapsulate_with_rng(&mut Repeat(message)).1);
            observer.expect_secret(&dk.decapsulate(c));
        }
    });
}

/// One full group, and one item that runs alone.
fn batched<P: ParameterSet>(kem: Kem<P>, inputs: &Inputs<P>, observer: &dyn Observer) {
    let Inputs { seed, message, expanded, ek, c, .. } = inputs;
    let got = |secret: &SharedSecret| observer.expect_secret(secret.as_bytes());
    let dk = kem.key_from_expanded_bytes(expanded).unwrap();
    let (public, private) = (kem.prepare_encapsulation_key(ek), kem.prepare_decapsulation_key(&dk));
    let mut batch = Batch::<P>::with_backend(kem.backend());
    let count = if batch.lanes() == 1 { 1 } else { batch.lanes() + 1 };

    observer.run("batch/keygen", &mut || {
        let Ok(keys) = batch.generate_with_rng(count, &mut Repeat(seed));
        assert!(keys[0].encapsulation_key() == ek);
        observer.expect_secret(&keys[0].to_expanded_bytes().as_bytes()[..32]);
    });
    observer.run("batch/encaps", &mut || {
        let Ok(sent) =
            batch.encapsulate_encoded_with_rng(repeat_n(ek, count), &mut Repeat(message));
        sent.iter().for_each(|sent| got(&sent.as_ref().unwrap().1));
    });
    observer.run("batch/decaps", &mut || {
        batch.decapsulate(repeat_n((&dk, c), count)).iter().for_each(got);
    });
    observer.run("batch/encaps-prepared", &mut || {
        let Ok(sent) = batch.encapsulate_prepared_with_rng(&public, count, &mut Repeat(message));
        sent.iter().for_each(|(_, secret)| got(secret));
    });
    observer.run("batch/decaps-prepared", &mut || {
        batch.decapsulate_prepared(&private, repeat_n(c, count)).iter().for_each(got);
    });
}

/// A group with one idle lane, through the methods that [`batched`] leaves out. Where such a group would run one
/// item at a time, one item is enough.
fn short_groups<P: ParameterSet>(kem: Kem<P>, inputs: &Inputs<P>, observer: &dyn Observer) {
    struct ShortGroup(fn(BreakEven) -> usize);

    impl WithWide for ShortGroup {
        type Output = usize;

        fn call<L: Wide>(self, _: L) -> usize {
            if self.0(L::BREAK_EVEN) < L::WIDTH { L::WIDTH - 1 } else { 1 }
        }
    }

    let Inputs { seed, message, expanded, ek, c, .. } = inputs;
    let got = |secret: &SharedSecret| observer.expect_secret(secret.as_bytes());
    let (seed, dk) =
        (Seed::from_bytes(seed).unwrap(), kem.key_from_expanded_bytes(expanded).unwrap());
    let (public, private) = (kem.prepare_encapsulation_key(ek), kem.prepare_decapsulation_key(&dk));
    let mut batch = Batch::<P>::with_backend(kem.backend());
    let count = |break_even| with_wide(kem.backend(), ShortGroup(break_even)).unwrap_or(1);

    observer.run("short/keygen", &mut || {
        let keys = batch.keys_from_seeds(repeat_n(&seed, count(|from| from.generate)));
        observer.expect_secret(&keys[0].to_expanded_bytes().as_bytes()[..32]);
    });
    observer.run("short/encaps", &mut || {
        let keys = repeat_n(ek, count(|from| from.encapsulate));
        let Ok(sent) = batch.encapsulate_with_rng(keys, &mut Repeat(message));
        sent.iter().for_each(|(_, secret)| got(secret));
    });
    observer.run("short/decaps", &mut || {
        batch.decapsulate(repeat_n((&dk, c), count(|from| from.decapsulate))).iter().for_each(got);
    });
    observer.run("short/encaps-prepared", &mut || {
        let count = count(|from| from.encapsulate_prepared);
        let Ok(sent) = batch.encapsulate_prepared_with_rng(&public, count, &mut Repeat(message));
        sent.iter().for_each(|(_, secret)| got(secret));
    });
    observer.run("short/decaps-prepared", &mut || {
        let ciphertexts = repeat_n(c, count(|from| from.decapsulate_prepared));
        let secrets = batch.decapsulate_prepared_encoded(&private, ciphertexts);
        secrets.iter().for_each(|secret| got(secret.as_ref().unwrap()));
    });
}

/// The jobs above keep the public key the same, and so key generation always gives them the same ŝ. Only
/// key generation encodes a secret, so those kernels are given different ones here.
fn encoding(backend: Backend, variant: Variant, observer: &dyn Observer) {
    struct Batched<'a>(i16, &'a dyn Observer);

    impl WithWide for Batched<'_> {
        type Output = ();

        fn call<L: Wide>(self, lanes: L) {
            let Self(coefficient, observer) = self;
            let s_hat = WideNttPoly::filled(lanes.splat(coefficient));
            let mut words = s_hat.c;
            observer.run("batch/encode", &mut || encode(lanes, &s_hat, None, &mut words));
        }
    }

    let coefficient = i16::from_le_bytes([variant.byte(); 2]) >> 1;
    let (kernels, mut s, mut s_hat) = (kernels_of(backend), Noise::ZERO, [NttPoly::ZERO; 2 * 2]);
    let (row, mut bytes) = ([NttPoly([1; N]); 2], [0; ENCODED_POLY_LEN]);
    for (eta, name) in [(2, "encode/eta=2"), (3, "encode/eta=3")] {
        s.eta = eta;
        s.bytes_mut().fill(variant.byte());
        observer.run(name, &mut || {
            kernels.prepare_noise(&s, &mut s_hat, 0, Some(&mut bytes));
            kernels.encode_product(Row::Decoded(&row), &s_hat, &s, &mut bytes);
        });
    }
    with_wide(backend, Batched(coefficient, observer));
}
