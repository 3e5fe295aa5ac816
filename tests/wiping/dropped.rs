//! Each secret type wipes its own storage.

use std::mem::MaybeUninit;

use kyber_batch::{Algorithm, Backend, Kem, ParameterSet};
use kyber_workspace::fixtures::typed_key;
use kyber_workspace::{Stream, test_each_algorithm, with_parameter_set};

use crate::secrets::Secrets;
use crate::stack::as_found;

test_each_algorithm!(dropping_wipes);

fn dropping_wipes(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        let kem = Kem::<P>::with_backend(Backend::PORTABLE);
        let (dk, random) = (typed_key(kem, "dropped"), Stream::new("message").array());
        let secrets = Secrets::of(kem, &dk, &random);
        assert_wipes(&secrets, dk.seed().unwrap().clone());
        assert_wipes(&secrets, dk.to_expanded_bytes());
        assert_wipes(&secrets, kem.prepare_decapsulation_key(&dk));
        assert_wipes(&secrets, kem.encapsulate_deterministic(dk.encapsulation_key(), &random).1);
        assert_wipes(&secrets, dk);
    }
    with_parameter_set!(algorithm, check());
}

fn assert_wipes<T>(secrets: &Secrets, value: T) {
    let mut storage = MaybeUninit::new(value);
    let search = |storage: &mut MaybeUninit<T>| secrets.found_in(as_found(storage));
    let name = std::any::type_name::<T>();
    assert!(!search(&mut storage).is_empty(), "the search finds nothing in a live {name}");
    // SAFETY: the value is live, and is not used again.
    unsafe { storage.assume_init_drop() };
    assert_eq!(search(&mut storage), [].into(), "in a dropped {name}");
}
