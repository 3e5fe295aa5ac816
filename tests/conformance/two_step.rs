//! Encapsulation in two steps gives what one step gives, and refuses any vector but the header's.

use kyber_simd::two_step::{State, TwoStep};
use kyber_simd::{Backend, Error, Kem, MlKem512, MlKem768, MlKem1024};
use kyber_workspace::fixtures::{set_coefficient, typed_key};
use kyber_workspace::{Exhausted, Stream, Tape, scope};
use sha3::{Digest, Sha3_256};

#[test]
fn two_steps_equal_one() {
    fn check<P: TwoStep>(backend: Backend) {
        let kem = Kem::<P>::with_backend(backend);
        let (dk, m) = (typed_key(kem, "key"), Stream::new("message").array());
        let ek = dk.encapsulation_key();
        let (header, vector) = kem.split_encapsulation_key(ek);
        assert_eq!([vector, &header].concat(), [ek.as_bytes(), &Sha3_256::digest(ek)].concat());

        let tape = &mut Tape::new(&m);
        let (c1, sent, state) = kem.begin_encapsulation_with_rng(&header, tape).unwrap();
        assert_eq!(tape.draws, [32]);
        assert_eq!(format!("{state:?}"), format!("State<{}>(..)", P::ALGORITHM));

        // Programs store these bytes, so their layout must stay.
        let stored = [&m[..], &header].concat();
        assert_eq!(state.as_bytes()[..], stored);
        let c2 = kem.finish_encapsulation(&State::from_bytes(&stored).unwrap(), vector).unwrap();

        let (c, secret) = kem.encapsulate_deterministic(ek, &m);
        assert_eq!([c1.as_ref(), c2.as_ref()].concat(), c.as_bytes(), "{kem:?}");
        assert_eq!(sent, secret, "{kem:?}");
    }
    for backend in scope::backends() {
        check::<MlKem512>(backend);
        check::<MlKem768>(backend);
        check::<MlKem1024>(backend);
    }
}

#[test]
fn bad_parts_are_named() {
    let kem = kyber_simd::kem::<MlKem768>();
    let dk = typed_key(kem, "key");
    let (header, vector) = kem.split_encapsulation_key(dk.encapsulation_key());
    let error_of = |header: &[u8; 64], vector: &[u8]| {
        let (_, _, state) =
            kem.begin_encapsulation_with_rng(header, &mut Stream::new("m")).unwrap();
        kem.finish_encapsulation(&state, vector).err()
    };
    assert_eq!(error_of(&header, vector), None);

    let whole_key = dk.encapsulation_key().as_bytes();
    assert_eq!(error_of(&header, whole_key), Some(Error::Length { expected: 1152, found: 1184 }));
    assert_eq!(error_of(&header, &[]), Some(Error::Length { expected: 1152, found: 0 }));
    for position in [0, 1151] {
        let mut vector = vector.to_vec();
        vector[position] ^= 1;
        assert_eq!(error_of(&header, &vector), Some(Error::MismatchedKeyParts));
    }
    for position in [0, 31, 32, 63] {
        let mut header = header;
        header[position] ^= 1;
        assert_eq!(error_of(&header, vector), Some(Error::MismatchedKeyParts));
    }

    let (mut unreduced, mut its_header) = (whole_key.to_vec(), header);
    set_coefficient(&mut unreduced, 767, 3329);
    its_header[32..].copy_from_slice(&Sha3_256::digest(&unreduced));
    assert_eq!(error_of(&its_header, &unreduced[..1152]), Some(Error::UnreducedKey));

    let short = State::<MlKem768>::from_bytes(&[0; 95]);
    assert_eq!(short.err(), Some(Error::Length { expected: 96, found: 95 }));
    let starved = kem.begin_encapsulation_with_rng(&header, &mut Tape::new(&[0; 31]));
    assert_eq!(starved.err(), Some(Exhausted));
}

#[test]
fn a_state_outlasts_a_refused_vector_and_its_backend() {
    let kem = kyber_simd::kem::<MlKem768>();
    let dk = typed_key(kem, "key");
    let (header, vector) = kem.split_encapsulation_key(dk.encapsulation_key());
    let (c1, sent, state) =
        kem.begin_encapsulation_with_rng(&header, &mut Stream::new("m")).unwrap();
    assert!(kem.finish_encapsulation(&state, &[0; 1152]).is_err());
    let c2 = Kem::with_backend(Backend::PORTABLE).finish_encapsulation(&state, vector).unwrap();
    assert_eq!(kem.decapsulate(&dk, &[&c1[..], &c2].concat()[..].try_into().unwrap()), sent);
}
