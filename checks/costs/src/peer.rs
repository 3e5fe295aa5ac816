//! ML-KEM-768 in mlkem-native, as aws-lc-sys has it. It gets the inputs of `jobs.rs`, and so the same matrix.

use std::ffi::c_int;

use kyber_costs::Meter;
use kyber_simd::{MlKem768, Seed};

// Each output is followed by its length.
unsafe extern "C" {
    #[link_name = "aws_lc_0_48_0_ml_kem_768_keypair_deterministic"]
    fn generate(ek: *mut u8, _: &mut usize, dk: *mut u8, _: &mut usize, seed: &[u8; 64]) -> c_int;
    #[link_name = "aws_lc_0_48_0_ml_kem_768_encapsulate_deterministic"]
    fn encapsulate(
        c: *mut u8,
        _: &mut usize,
        secret: *mut u8,
        _: &mut usize,
        ek: &[u8; 1184],
        m: &[u8; 32],
    ) -> c_int;
    #[link_name = "aws_lc_0_48_0_ml_kem_768_decapsulate"]
    fn decapsulate(secret: *mut u8, _: &mut usize, c: &[u8; 1088], dk: &[u8; 2400]) -> c_int;
}

pub fn operations(meter: &Meter) {
    // This also detects the CPU.
    aws_lc_sys::init();
    let (mut ek, mut dk, mut c) = ([0; 1184], [0; 2400], [0; 1088]);
    let (mut sent, mut received) = ([0; 32], [0; 32]);
    let (seed, m) = ([1; 64], [2; 32]);

    // SAFETY: each output is passed with its length.
    unsafe {
        meter.measure("keygen", || {
            generate(ek.as_mut_ptr(), &mut 1184, dk.as_mut_ptr(), &mut 2400, &seed);
        });
        meter.measure("encaps-encoded", || {
            encapsulate(c.as_mut_ptr(), &mut 1088, sent.as_mut_ptr(), &mut 32, &ek, &m);
        });
        meter.measure("decaps-expanded", || {
            decapsulate(received.as_mut_ptr(), &mut 32, &c, &dk);
        });
    }

    // A call that failed would have been cheap, so the results must be ours.
    let kem = kyber_simd::kem::<MlKem768>();
    let ours = kem.key_from_seed(&Seed::from_bytes(&seed).expect("a seed has 64 bytes"));
    let (our_c, secret) = kem.encapsulate_deterministic(ours.encapsulation_key(), &m);
    assert_eq!((our_c.as_bytes(), [secret.as_bytes(); 2]), (&c[..], [&sent, &received]));
}
