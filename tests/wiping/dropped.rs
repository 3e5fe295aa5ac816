//! Each secret type wipes its own storage.

use kyber_batch::{Algorithm, Backend, Kem, ParameterSet};
use kyber_workspace::fixtures::typed_key;
use kyber_workspace::{Stream, test_each_algorithm, with_parameter_set};

use crate::secrets::Secrets;
use crate::stack::keeps_stale_bytes;

test_each_algorithm!(dropping_wipes, a_prepared_key_keeps_nothing_of_the_old_stack);

fn dropping_wipes(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        let kem = Kem::<P>::with_backend(Backend::PORTABLE);
        let (dk, random) = (typed_key(kem, "dropped"), Stream::new("message").array());
        let secrets = Secrets::of(kem, &dk, &random);
        secrets.assert_wiped_on_drop(dk.seed().unwrap().clone());
        secrets.assert_wiped_on_drop(dk.to_expanded_bytes());
        secrets.assert_wiped_on_drop(kem.prepare_decapsulation_key(&dk));
        secrets
            .assert_wiped_on_drop(kem.encapsulate_deterministic(dk.encapsulation_key(), &random).1);
        secrets.assert_wiped_on_drop(dk);
    }
    with_parameter_set!(algorithm, check());
}

fn a_prepared_key_keeps_nothing_of_the_old_stack(algorithm: Algorithm) {
    fn check<P: ParameterSet>() {
        let kem = Kem::<P>::with_backend(Backend::PORTABLE);
        let dk = typed_key(kem, "dropped");
        assert!(!keeps_stale_bytes(|| kem.prepare_decapsulation_key(&dk)));
        assert!(!keeps_stale_bytes(|| kem.prepare_encapsulation_key(dk.encapsulation_key())));
    }
    with_parameter_set!(algorithm, check());
}
