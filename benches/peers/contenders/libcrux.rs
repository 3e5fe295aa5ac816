//! libcrux-ml-kem. Its input checks are separate calls, which the jobs with a check include.

use kyber_simd::Algorithm;
use libcrux_ml_kem::{MlKemCiphertext, MlKemKeyPair, MlKemPrivateKey, MlKemPublicKey};

use crate::contender::{Contender, Output};
use crate::row::Job;
use crate::workload::Case;

const NAME: &str = "libcrux-ml-kem";

/// The functions of one algorithm's module, for keys of `EK` and `DK` bytes and ciphertexts of `C`.
struct Packed<const EK: usize, const DK: usize, const C: usize> {
    generate: fn([u8; 64]) -> MlKemKeyPair<DK, EK>,
    check_ek: fn(&MlKemPublicKey<EK>) -> bool,
    check_dk: fn(&MlKemPrivateKey<DK>, &MlKemCiphertext<C>) -> bool,
    encapsulate: fn(&MlKemPublicKey<EK>, [u8; 32]) -> Sent<C>,
    decapsulate: fn(&MlKemPrivateKey<DK>, &MlKemCiphertext<C>) -> [u8; 32],
}

type Sent<const C: usize> = (MlKemCiphertext<C>, [u8; 32]);

macro_rules! packed {
    ($set:ident) => {
        Packed {
            generate: libcrux_ml_kem::$set::generate_key_pair,
            check_ek: libcrux_ml_kem::$set::validate_public_key,
            check_dk: libcrux_ml_kem::$set::validate_private_key,
            encapsulate: libcrux_ml_kem::$set::encapsulate,
            decapsulate: libcrux_ml_kem::$set::decapsulate,
        }
    };
}

/// Its prepared keys, which exist for ML-KEM only and name their instruction set.
macro_rules! unpacked {
    ($set:ident, $job:expr) => {{
        const NAME: &str = "libcrux-ml-kem unpacked";
        cfg_select! {
            target_arch = "x86_64" => {
                use libcrux_ml_kem::$set::avx2::unpacked;
                super::assert_avx2(NAME);
            }
            target_arch = "aarch64" => { use libcrux_ml_kem::$set::neon::unpacked; }
            _ => { use libcrux_ml_kem::$set::portable::unpacked; }
        }
        match $job {
            Job::EncapsulatePrepared => Some(Contender::with_one_key(
                NAME,
                |case| {
                    let mut key = unpacked::init_public_key();
                    unpacked::unpacked_public_key(&parse(&case.ek), &mut key);
                    key
                },
                |key, case, output| emit_sent(&unpacked::encapsulate(key, case.randomness), output),
            )),
            Job::DecapsulatePrepared => Some(Contender::with_one_key(
                NAME,
                |case| unpacked::generate_key_pair(case.seed),
                |key, case, out| out.emit(&unpacked::decapsulate(key, &parse(&case.ciphertext))),
            )),
            _ => None,
        }
    }};
}

pub fn contenders(algorithm: Algorithm, job: Job) -> Vec<Contender> {
    let (packed, unpacked) = match algorithm {
        Algorithm::MlKem512 => (packed!(mlkem512).contender(job), unpacked!(mlkem512, job)),
        Algorithm::MlKem768 => (packed!(mlkem768).contender(job), unpacked!(mlkem768, job)),
        Algorithm::MlKem1024 => (packed!(mlkem1024).contender(job), unpacked!(mlkem1024, job)),
        Algorithm::Kyber512 => (packed!(kyber512).contender(job), None),
        Algorithm::Kyber768 => (packed!(kyber768).contender(job), None),
        Algorithm::Kyber1024 => (packed!(kyber1024).contender(job), None),
        _ => return Vec::new(),
    };
    [packed].into_iter().chain(unpacked).collect()
}

impl<const EK: usize, const DK: usize, const C: usize> Packed<EK, DK, C> {
    fn contender(self, job: Job) -> Contender {
        let Self { generate, check_ek, check_dk, encapsulate, decapsulate } = self;
        let ek = |case: &Case| parse(&case.ek);
        let dk = |case: &Case| parse(&case.dk);
        let unchecked = move |dk: &MlKemPrivateKey<DK>, case: &Case, output: &mut Output| {
            output.emit(&decapsulate(dk, &parse(&case.ciphertext)));
        };
        match job {
            Job::Generate => Contender::from_bytes(NAME, move |case, output| {
                let pair = generate(case.seed);
                output.emit(pair.pk());
                output.emit(pair.sk());
            }),
            Job::Encapsulate => Contender::from_bytes(NAME, move |case, output| {
                let ek = ek(case);
                assert!(check_ek(&ek));
                emit_sent(&encapsulate(&ek, case.randomness), output);
            }),
            Job::Decapsulate => Contender::from_bytes(NAME, move |case, output| {
                let (dk, c) = (dk(case), parse(&case.ciphertext));
                assert!(check_dk(&dk, &c));
                output.emit(&decapsulate(&dk, &c));
            }),
            Job::DecapsulateParsed => Contender::with_each_key(NAME, dk, unchecked),
            Job::EncapsulatePrepared => {
                Contender::with_one_key(NAME, ek, move |ek, case, output| {
                    emit_sent(&encapsulate(ek, case.randomness), output);
                })
            }
            Job::DecapsulatePrepared => Contender::with_one_key(NAME, dk, unchecked),
        }
    }
}

fn parse<T: for<'a> TryFrom<&'a [u8]>>(bytes: &[u8]) -> T {
    bytes.try_into().ok().expect("the right length")
}

fn emit_sent<const C: usize>((c, secret): &Sent<C>, output: &mut Output) {
    output.emit(c.as_slice());
    output.emit(secret);
}
