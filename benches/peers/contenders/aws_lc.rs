//! aws-lc-sys, which has mlkem-native's assembly, through its C symbols: the aws-lc-rs interface
//! would add allocation and a generator. Every call makes FIPS 203's input check.

use std::ffi::c_int;

use kyber_simd::Algorithm;

use crate::contender::Contender;
use crate::row::Job;

const NAME: &str = "aws-lc-sys";
const SUCCESS: c_int = 0;

/// Two outputs, each followed by its length, then the inputs.
type Generate = unsafe extern "C" fn(*mut u8, *mut usize, *mut u8, *mut usize, *const u8) -> c_int;
type Encapsulate =
    unsafe extern "C" fn(*mut u8, *mut usize, *mut u8, *mut usize, *const u8, *const u8) -> c_int;
type Decapsulate = unsafe extern "C" fn(*mut u8, *mut usize, *const u8, *const u8) -> c_int;

macro_rules! symbols {
    ($size:literal) => {{
        unsafe extern "C" {
            #[link_name = concat!("aws_lc_0_48_0_ml_kem_", $size, "_keypair_deterministic")]
            fn generate(
                ek: *mut u8,
                ek_len: *mut usize,
                dk: *mut u8,
                dk_len: *mut usize,
                seed: *const u8,
            ) -> c_int;
            #[link_name = concat!("aws_lc_0_48_0_ml_kem_", $size, "_encapsulate_deterministic")]
            fn encapsulate(
                c: *mut u8,
                c_len: *mut usize,
                secret: *mut u8,
                secret_len: *mut usize,
                ek: *const u8,
                m: *const u8,
            ) -> c_int;
            #[link_name = concat!("aws_lc_0_48_0_ml_kem_", $size, "_decapsulate")]
            fn decapsulate(secret: *mut u8, len: *mut usize, c: *const u8, dk: *const u8) -> c_int;
        }
        (generate, encapsulate, decapsulate)
    }};
}

pub fn contender(algorithm: Algorithm, job: Job) -> Option<Contender> {
    // This also detects the CPU.
    aws_lc_sys::init();
    match algorithm {
        Algorithm::MlKem512 => Some(sized::<800, 1632, 768>(symbols!(512), job)),
        Algorithm::MlKem768 => Some(sized::<1184, 2400, 1088>(symbols!(768), job)),
        Algorithm::MlKem1024 => Some(sized::<1568, 3168, 1568>(symbols!(1024), job)),
        _ => None,
    }
}

fn sized<const EK: usize, const DK: usize, const C: usize>(
    (generate, encapsulate, decapsulate): (Generate, Encapsulate, Decapsulate),
    job: Job,
) -> Contender {
    match job {
        Job::Generate => Contender::from_bytes(NAME, move |case, output| {
            let (mut ek, mut dk, seed) = ([0; EK], [0; DK], case.seed.as_ptr());
            // SAFETY: each output is passed with its length, and the seed has 64 bytes.
            let status = unsafe {
                generate(ek.as_mut_ptr(), &mut { EK }, dk.as_mut_ptr(), &mut { DK }, seed)
            };
            assert_eq!(status, SUCCESS);
            output.emit(&ek);
            output.emit(&dk);
        }),
        Job::Encapsulate | Job::EncapsulatePrepared => {
            Contender::from_bytes(NAME, move |case, output| {
                let (mut c, mut secret) = ([0; C], [0; 32]);
                let (ek, m) = (case.ek[..EK].as_ptr(), case.randomness.as_ptr());
                // SAFETY: each output is passed with its length, and the inputs have their full sizes.
                let status = unsafe {
                    encapsulate(c.as_mut_ptr(), &mut { C }, secret.as_mut_ptr(), &mut 32, ek, m)
                };
                assert_eq!(status, SUCCESS);
                output.emit(&c);
                output.emit(&secret);
            })
        }
        Job::Decapsulate | Job::DecapsulateParsed | Job::DecapsulatePrepared => {
            Contender::from_bytes(NAME, move |case, output| {
                let mut secret = [0; 32];
                let (c, dk) = (case.ciphertext[..C].as_ptr(), case.dk[..DK].as_ptr());
                // SAFETY: the output is passed with its length, and the inputs have their full sizes.
                let status = unsafe { decapsulate(secret.as_mut_ptr(), &mut 32, c, dk) };
                assert_eq!(status, SUCCESS);
                output.emit(&secret);
            })
        }
    }
}
