//! X-Wing and HPKE leave no secret in dropped storage, or in the dead stack.

use std::hint::black_box;

use kyber_hybrid::{Ciphertext, Seed, XWing, hpke};
use kyber_simd::{MlKem768, MlKem1024, kem};
use kyber_workspace::fixtures::typed_key;
use kyber_workspace::{Stream, Tape, scope};
use shake::{ExtendableOutput, Shake256};

use crate::secrets::Secrets;
use crate::stack::{dead_stack_after, keeps_stale_bytes};

fn seed() -> Seed {
    Seed::from_bytes(&Stream::new("seed").array::<32>()).unwrap()
}

fn randomness() -> [u8; 64] {
    Stream::new("randomness").array()
}

fn message() -> Vec<u8> {
    Stream::new("message").bytes(16)
}

/// Those of the ML-KEM half, and all the others.
fn secrets() -> [Secrets; 2] {
    let (x_wing, kem, random) = (XWing::new(), kem::<MlKem768>(), randomness());
    let mut expanded = [0; 96];
    Shake256::digest_xof(seed().as_bytes(), &mut expanded);
    let sk_m = kem.key_from_seed(&kyber_simd::Seed::from_bytes(&expanded[..64]).unwrap());
    let dk = x_wing.key_from_seed(&seed());
    let (c, secret) = x_wing.encapsulate_deterministic(dk.encapsulation_key(), &random);
    let ss_x =
        x25519_dalek::x25519(*expanded.last_chunk().unwrap(), *c.as_bytes().last_chunk().unwrap());
    let others = Secrets::new([
        ("X-Wing's seed", seed().as_bytes().to_vec()),
        ("the X25519 key", expanded[64..].to_vec()),
        ("the ephemeral X25519 key", random[32..].to_vec()),
        ("the X25519 secret", ss_x.to_vec()),
        ("X-Wing's secret", secret.as_bytes().to_vec()),
        ("the sealed message", message()),
    ]);
    [Secrets::of(kem, &sk_m, random.first_chunk().unwrap()), others]
}

#[test]
fn dropping_wipes() {
    let dk = XWing::new().key_from_seed(&seed());
    secrets()[1].assert_wiped_on_drop(seed());
    for secrets in secrets() {
        secrets.assert_wiped_on_drop(XWing::new().prepare_decapsulation_key(&dk));
        secrets.assert_wiped_on_drop(dk.clone());
    }
}

#[test]
fn a_prepared_key_keeps_nothing_of_the_old_stack() {
    let (x_wing, dk) = (XWing::new(), XWing::new().key_from_seed(&seed()));
    assert!(!keeps_stale_bytes(|| x_wing.prepare_decapsulation_key(&dk)));
    assert!(!keeps_stale_bytes(|| x_wing.prepare_encapsulation_key(dk.encapsulation_key())));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
fn no_secret_is_left() {
    let (secrets, seed, random, message) = (secrets(), seed(), randomness(), message());
    let mut leaks = Vec::new();
    for x_wing in scope::backends().into_iter().map(XWing::with_backend) {
        let dk = x_wing.key_from_seed(&seed);
        let (ek, pem, tape) = (dk.encapsulation_key(), dk.to_pkcs8_pem(), || Tape::new(&random));
        let (public, private) =
            (x_wing.prepare_encapsulation_key(ek), x_wing.prepare_decapsulation_key(&dk));
        let (c, _) = x_wing.encapsulate_deterministic(ek, &random);
        let low_order =
            Ciphertext::from_bytes(&[&c.as_bytes()[..1088], &[0; 32]].concat()).unwrap();
        let sealed = hpke::seal_with_rng(ek, b"", b"", &message, &mut tape()).unwrap();
        let mut after = |operation: &str, work: &mut dyn FnMut()| {
            let stack = dead_stack_after(work);
            let found = secrets.iter().flat_map(|secrets| secrets.found_in(&stack));
            leaks.extend(found.map(|name| format!("{x_wing:?}: {operation} leaves {name}")));
        };

        after("Seed::from_bytes", &mut || keep(&Seed::from_bytes(seed.as_bytes())));
        after("key_from_seed", &mut || keep(&x_wing.key_from_seed(&seed)));
        after("generate", &mut || keep(&x_wing.generate_with_rng(&mut Tape::new(seed.as_bytes()))));
        after("clone", &mut || keep(&dk.clone()));
        after("clone of a seed", &mut || keep(&seed.clone()));
        after("clone of a prepared key", &mut || keep(&private.clone()));
        after("prepare", &mut || keep(&x_wing.prepare_decapsulation_key(&dk)));
        after("encapsulate", &mut || keep(&x_wing.encapsulate_with_rng(ek, &mut tape())));
        after("encapsulate_deterministic", &mut || {
            keep(&x_wing.encapsulate_deterministic(ek, &random))
        });
        after("decapsulate", &mut || keep(&x_wing.decapsulate(&dk, &c)));
        after("a refused ciphertext", &mut || keep(&x_wing.decapsulate(&dk, &low_order)));
        after("prepared encapsulate", &mut || keep(&public.encapsulate_with_rng(&mut tape())));
        after("prepared decapsulate", &mut || keep(&private.decapsulate(&c)));
        after("writing a key file", &mut || keep(&dk.to_pkcs8_pem()));
        after("reading a key file", &mut || keep(&x_wing.key_from_pkcs8_pem(&pem)));
        after("seal", &mut || keep(&hpke::seal_with_rng(ek, b"", b"", &message, &mut tape())));
        after("open", &mut || keep(&hpke::open(&dk, b"", b"", &sealed)));
        after("a refused message", &mut || keep(&hpke::open(&dk, b"", b"other", &sealed)));
    }
    assert!(leaks.is_empty(), "{}", leaks.join("\n"));
}

#[test]
#[cfg_attr(debug_assertions, ignore = "needs a release build: checks/profiles/run")]
fn sealing_to_the_largest_key_leaves_no_secret() {
    let (kem, random) = (kem::<MlKem1024>(), Stream::new("randomness").array());
    let dk = typed_key(kem, "sealing");
    let secrets = Secrets::of(kem, &dk, &random);
    let seal =
        || hpke::seal_with_rng(dk.encapsulation_key(), b"", b"", b"", &mut Tape::new(&random));
    let sealed = seal().unwrap();
    assert_eq!(secrets.found_in(&dead_stack_after(&mut || keep(&seal()))), [].into());
    let opened = dead_stack_after(&mut || keep(&hpke::open(&dk, b"", b"", &sealed)));
    assert_eq!(secrets.found_in(&opened), [].into());
}

fn keep<T>(result: &T) {
    black_box(result);
}
