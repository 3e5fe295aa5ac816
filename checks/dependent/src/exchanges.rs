//! Every operation, written as a program would write it, with its keys on the stack.

use std::hint::black_box;

use kyber_batch::{Backend, Batch, EncapsulationKey, Kem, MlKem1024};

pub fn single(backend: Backend) {
    let kem = Kem::<MlKem1024>::with_backend(backend);
    let dk = kem.generate().unwrap();
    let ek = EncapsulationKey::from_bytes(dk.encapsulation_key().as_bytes()).unwrap();
    let (ciphertext, sent) = kem.encapsulate(&ek).unwrap();
    let imported = kem.key_from_expanded_bytes(dk.to_expanded_bytes().as_bytes()).unwrap();
    assert_eq!(kem.decapsulate(&imported, &ciphertext), sent);

    let (ciphertext, sent) = kem.encapsulate_encoded(ek.as_bytes()).unwrap();
    assert_eq!(kem.decapsulate_expanded(dk.to_expanded_bytes().as_bytes(), &ciphertext), Ok(sent));
}

/// Single calls and a new batch in one function, so that all of its locals are alive together.
pub fn mixed(backend: Backend) {
    let kem = Kem::<MlKem1024>::with_backend(backend);
    let dk = kem.generate().unwrap();
    let ek = dk.encapsulation_key().clone();
    let (ciphertext, sent) = kem.encapsulate(&ek).unwrap();
    assert_eq!(kem.decapsulate(&dk, &ciphertext), sent);
    let mut batch = Batch::<MlKem1024>::with_backend(backend);
    let received = batch.decapsulate(vec![(&dk, &ciphertext); black_box(100)]);
    assert!(received.iter().all(|secret| *secret == sent));
}

pub fn prepared(backend: Backend) {
    let kem = Kem::<MlKem1024>::with_backend(backend);
    ephemeral_recipient(kem);
    lasting_recipient(kem);
    lasting_sender(kem);
}

/// The key stays in its `Result`. To move it out takes another 14 KiB, which is over the budget.
#[inline(never)]
fn ephemeral_recipient(kem: Kem<MlKem1024>) {
    let generated = kem.generate_prepared();
    let dk = generated.as_ref().unwrap();
    let (ciphertext, sent) = kem.encapsulate(dk.encapsulation_key()).unwrap();
    assert_eq!(dk.decapsulate(&ciphertext), sent);
}

#[inline(never)]
fn lasting_recipient(kem: Kem<MlKem1024>) {
    let dk = kem.prepare_decapsulation_key(&kem.generate().unwrap());
    let (ciphertext, sent) = kem.encapsulate(dk.encapsulation_key()).unwrap();
    assert_eq!(dk.decapsulate(&ciphertext), sent);
}

#[inline(never)]
fn lasting_sender(kem: Kem<MlKem1024>) {
    let dk = kem.generate().unwrap();
    let ek = kem.prepare_encapsulation_key(dk.encapsulation_key());
    let (ciphertext, sent) = ek.encapsulate().unwrap();
    assert_eq!(kem.decapsulate(&dk, &ciphertext), sent);
}

/// Each call has a full group, and an item that runs alone.
pub fn batched(backend: Backend) {
    let mut batch = Batch::<MlKem1024>::with_backend(backend);
    let count = black_box(batch.lanes() + 1);
    many_keys(&mut batch, count);
    one_recipient(&mut batch, count);
    one_sender(&mut batch, count);
}

#[inline(never)]
fn many_keys(batch: &mut Batch<MlKem1024>, count: usize) {
    let keys = batch.generate(count).unwrap();
    let keys = batch.keys_from_seeds(keys.iter().map(|dk| dk.seed().unwrap()));
    let sent = batch.encapsulate(keys.iter().map(|dk| dk.encapsulation_key())).unwrap();
    let received = batch.decapsulate(keys.iter().zip(sent.iter().map(|(c, _)| c)));
    assert!(sent.iter().map(|(_, secret)| secret).eq(&received));
}

#[inline(never)]
fn one_recipient(batch: &mut Batch<MlKem1024>, count: usize) {
    let keys = batch.generate(1).unwrap();
    let dk = Kem::with_backend(batch.backend()).prepare_decapsulation_key(&keys[0]);
    let sent = batch.encapsulate_encoded(vec![dk.encapsulation_key(); count]).unwrap();
    let ciphertexts = || sent.iter().flatten().map(|(c, _)| c);
    let received = batch.decapsulate_prepared(&dk, ciphertexts());
    assert!(sent.iter().flatten().map(|(_, secret)| secret).eq(&received));
    assert!(batch.decapsulate_prepared_encoded(&dk, ciphertexts()).iter().flatten().eq(&received));
}

#[inline(never)]
fn one_sender(batch: &mut Batch<MlKem1024>, count: usize) {
    let keys = batch.generate(1).unwrap();
    let ek =
        Kem::with_backend(batch.backend()).prepare_encapsulation_key(keys[0].encapsulation_key());
    let sent = batch.encapsulate_prepared(&ek, count).unwrap();
    let received = batch.decapsulate(sent.iter().map(|(c, _)| (&keys[0], c)));
    assert!(sent.iter().map(|(_, secret)| secret).eq(&received));
}
