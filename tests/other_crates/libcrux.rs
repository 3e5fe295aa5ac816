//! Encapsulation in two steps agrees with libcrux's incremental interface, part for part.

use kyber_simd::{MlKem512, MlKem768, MlKem1024, Seed};
use kyber_workspace::{Stream, Tape};

/// libcrux has a module for each parameter set, so this cannot be a function.
macro_rules! agrees {
    ($module:ident, $set:ty) => {
        #[test]
        fn $module() {
            use libcrux_ml_kem::$module::incremental as libcrux;
            let (kem, stream) = (kyber_simd::kem::<$set>(), &mut Stream::new("libcrux"));
            for _ in 0..50 {
                let (seed, m) = (stream.array(), stream.array());
                let (dk, theirs) = (
                    kem.key_from_seed(&Seed::from(&seed)),
                    libcrux::KeyPairCompressedBytes::from_seed(seed),
                );
                let (header, vector) = kem.split_encapsulation_key(dk.encapsulation_key());
                assert_eq!((&header, vector), (theirs.pk1(), &theirs.pk2()[..]));

                let (mut their_state, mut their_secret) =
                    ([0; libcrux::encaps_state_len()], [0; 32]);
                let their_c1 =
                    libcrux::encapsulate1(theirs.pk1(), m, &mut their_state, &mut their_secret)
                        .unwrap();
                let (c1, secret, state) =
                    kem.begin_encapsulation_with_rng(theirs.pk1(), &mut Tape::new(&m)).unwrap();
                assert_eq!((c1, secret.as_bytes()), (their_c1.value, &their_secret));

                let their_c2 = libcrux::encapsulate2(&their_state, theirs.pk2());
                assert_eq!(kem.finish_encapsulation(&state, theirs.pk2()), Ok(their_c2.value));
                let received =
                    libcrux::decapsulate_compressed_key(theirs.sk(), &their_c1, &their_c2);
                assert_eq!(&received, secret.as_bytes());

                let mut damaged = *theirs.pk2();
                damaged[usize::from(m[0])] ^= 1;
                assert!(libcrux::validate_pk_bytes(&header, &damaged).is_err());
                assert!(kem.finish_encapsulation(&state, &damaged).is_err());
            }
        }
    };
}

agrees!(mlkem512, MlKem512);
agrees!(mlkem768, MlKem768);
agrees!(mlkem1024, MlKem1024);
