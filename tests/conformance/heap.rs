//! No operation uses the heap.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::hint::black_box;

use kyber_simd::{Algorithm, Backend, Ciphertext, EncapsulationKey, Kem, ParameterSet};
use kyber_workspace::{Stream, scope, test_each_algorithm, with_parameter_set};

test_each_algorithm!(is_not_used);

thread_local! {
    static ALLOCATIONS: Cell<usize> = const { Cell::new(0) };
}

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;

// SAFETY: every call goes to the system's allocator, and counting does not allocate.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        ALLOCATIONS.set(ALLOCATIONS.get() + 1);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, pointer: *mut u8, layout: Layout) {
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(pointer, layout) }
    }
}

fn allocations_in(work: impl FnOnce()) -> usize {
    let before = ALLOCATIONS.get();
    work();
    ALLOCATIONS.get() - before
}

#[test]
fn allocations_are_counted() {
    assert_eq!(allocations_in(|| drop(black_box(Box::new(0_u8)))), 1);
}

fn is_not_used(algorithm: Algorithm) {
    for backend in scope::backends() {
        let count = allocations_in(|| with_parameter_set!(algorithm, every_operation(backend)));
        assert_eq!(count, 0, "{backend}");
    }
}

fn every_operation<P: ParameterSet>(backend: Backend) {
    black_box(kyber_simd::kem::<P>());
    let (kem, rng) = (Kem::<P>::with_backend(backend), &mut Stream::new("heap"));
    let Ok(dk) = kem.generate_with_rng(rng);
    let dk = kem.key_from_expanded_bytes(dk.to_expanded_bytes().as_bytes()).unwrap();
    let ek = EncapsulationKey::from_bytes(dk.encapsulation_key().as_bytes()).unwrap();
    let Ok((c, secret)) = kem.encapsulate_with_rng(&ek, rng);
    assert_eq!(kem.decapsulate(&dk, &Ciphertext::from_bytes(c.as_bytes()).unwrap()), secret);
    let Ok((c, secret)) = kem.prepare_encapsulation_key(&ek).encapsulate_with_rng(rng);
    assert_eq!(kem.prepare_decapsulation_key(&dk).decapsulate(&c), secret);
    black_box(&kem.generate_prepared_with_rng(rng));
    let Ok(sent) = kem.encapsulate_encoded_with_rng(ek.as_bytes(), rng);
    let (c, secret) = sent.unwrap();
    assert_eq!(kem.decapsulate_expanded(dk.to_expanded_bytes().as_bytes(), &c), Ok(secret));
}
