//! The Kyber team's AVX2 code, through the C symbols of pqcrypto-mlkem and, for round 3, of
//! pqcrypto-kyber. It makes no input checks.
//!
//! The round-3 code has no deterministic entry point, and would spend a system call on each draw.
//! This file defines the function that it draws from, and the linker prefers that to the crate's
//! own. So it gets its case's bytes for the price of a copy, and is checked like any other peer.

use std::cell::Cell;
use std::ffi::c_int;
use std::ptr;

use kyber_simd::Algorithm;
use {pqcrypto_kyber as _, pqcrypto_mlkem as _};

use crate::contender::Contender;
use crate::row::Job;

/// Outputs, then inputs. Each returns 0.
struct Symbols {
    name: &'static str,
    generate: unsafe extern "C" fn(*mut u8, *mut u8, *const u8) -> c_int,
    encapsulate: unsafe extern "C" fn(*mut u8, *mut u8, *const u8, *const u8) -> c_int,
    decapsulate: unsafe extern "C" fn(*mut u8, *const u8, *const u8) -> c_int,
}

macro_rules! ml_kem {
    ($size:literal) => {{
        unsafe extern "C" {
            #[link_name = concat!("PQCLEAN_MLKEM", $size, "_AVX2_crypto_kem_keypair_derand")]
            fn generate(ek: *mut u8, dk: *mut u8, seed: *const u8) -> c_int;
            #[link_name = concat!("PQCLEAN_MLKEM", $size, "_AVX2_crypto_kem_enc_derand")]
            fn encapsulate(c: *mut u8, secret: *mut u8, ek: *const u8, m: *const u8) -> c_int;
            #[link_name = concat!("PQCLEAN_MLKEM", $size, "_AVX2_crypto_kem_dec")]
            fn decapsulate(secret: *mut u8, c: *const u8, dk: *const u8) -> c_int;
        }
        Symbols { name: "pqcrypto-mlkem", generate, encapsulate, decapsulate }
    }};
}

macro_rules! round_3 {
    ($size:literal) => {{
        unsafe extern "C" {
            #[link_name = concat!("PQCLEAN_KYBER", $size, "_AVX2_crypto_kem_keypair")]
            fn keypair(ek: *mut u8, dk: *mut u8) -> c_int;
            #[link_name = concat!("PQCLEAN_KYBER", $size, "_AVX2_crypto_kem_enc")]
            fn enc(c: *mut u8, secret: *mut u8, ek: *const u8) -> c_int;
            #[link_name = concat!("PQCLEAN_KYBER", $size, "_AVX2_crypto_kem_dec")]
            fn decapsulate(secret: *mut u8, c: *const u8, dk: *const u8) -> c_int;
        }
        unsafe extern "C" fn generate(ek: *mut u8, dk: *mut u8, seed: *const u8) -> c_int {
            NEXT_DRAW.set(seed);
            // SAFETY: the caller's pointers are those of `keypair_derand`, and this draws 64 bytes.
            unsafe { keypair(ek, dk) }
        }
        unsafe extern "C" fn encapsulate(
            c: *mut u8,
            secret: *mut u8,
            ek: *const u8,
            m: *const u8,
        ) -> c_int {
            NEXT_DRAW.set(m);
            // SAFETY: the caller's pointers are those of `enc_derand`, and this draws 32 bytes.
            unsafe { enc(c, secret, ek) }
        }
        Symbols { name: "pqcrypto-kyber", generate, encapsulate, decapsulate }
    }};
}

thread_local! {
    static NEXT_DRAW: Cell<*const u8> = const { Cell::new(ptr::null()) };
}

#[unsafe(export_name = "PQCRYPTO_RUST_randombytes")]
unsafe extern "C" fn draw(bytes: *mut u8, len: usize) -> c_int {
    // SAFETY: only the two wrappers above lead here, and each has pointed at all that it will draw.
    unsafe {
        bytes.copy_from_nonoverlapping(NEXT_DRAW.get(), len);
        NEXT_DRAW.set(NEXT_DRAW.get().add(len));
    }
    0
}

pub fn contender(algorithm: Algorithm, job: Job) -> Option<Contender> {
    let contender = match algorithm {
        Algorithm::MlKem512 => sized::<800, 1632, 768>(ml_kem!(512), job),
        Algorithm::MlKem768 => sized::<1184, 2400, 1088>(ml_kem!(768), job),
        Algorithm::MlKem1024 => sized::<1568, 3168, 1568>(ml_kem!(1024), job),
        Algorithm::Kyber512 => sized::<800, 1632, 768>(round_3!(512), job),
        Algorithm::Kyber768 => sized::<1184, 2400, 1088>(round_3!(768), job),
        Algorithm::Kyber1024 => sized::<1568, 3168, 1568>(round_3!(1024), job),
        _ => return None,
    };
    Some(contender.unranked_if(job.has_input_check(), "no input check"))
}

fn sized<const EK: usize, const DK: usize, const C: usize>(
    symbols: Symbols,
    job: Job,
) -> Contender {
    let Symbols { name, generate, encapsulate, decapsulate } = symbols;
    super::assert_avx2(name);
    match job {
        Job::Generate => Contender::from_bytes(name, move |case, output| {
            let (mut ek, mut dk) = ([0; EK], [0; DK]);
            // SAFETY: the CPU has AVX2, and each buffer has its full size.
            unsafe { generate(ek.as_mut_ptr(), dk.as_mut_ptr(), case.seed.as_ptr()) };
            output.emit(&ek);
            output.emit(&dk);
        }),
        Job::Encapsulate | Job::EncapsulatePrepared => {
            Contender::from_bytes(name, move |case, output| {
                let (mut c, mut secret) = ([0; C], [0; 32]);
                let (ek, m) = (case.ek[..EK].as_ptr(), case.randomness.as_ptr());
                // SAFETY: the CPU has AVX2, and each buffer has its full size.
                unsafe { encapsulate(c.as_mut_ptr(), secret.as_mut_ptr(), ek, m) };
                output.emit(&c);
                output.emit(&secret);
            })
        }
        Job::Decapsulate | Job::DecapsulateParsed | Job::DecapsulatePrepared => {
            Contender::from_bytes(name, move |case, output| {
                let mut secret = [0; 32];
                let (c, dk) = (case.ciphertext[..C].as_ptr(), case.dk[..DK].as_ptr());
                // SAFETY: the CPU has AVX2, and each buffer has its full size.
                unsafe { decapsulate(secret.as_mut_ptr(), c, dk) };
                output.emit(&secret);
            })
        }
    }
}
