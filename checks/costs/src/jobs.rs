//! What is measured. Only the matrix's cost depends on the inputs, which are fixed.

use std::hint::black_box;

use kyber_core::backend::{
    ENCODED_POLY_LEN, HashFunction, Hasher, MatrixOrder, MatrixUse, Noise, NttPoly, Plain, Poly,
    Row, kernels_of,
};
use kyber_costs::Meter;
use kyber_simd::{Backend, Kem, MlKem768, ParameterSet, Seed};

use crate::batches::Counter;

/// The rank of ML-KEM-768.
const K: usize = 3;

pub fn operations(meter: &Meter, backend: Backend) {
    let kem = Kem::<MlKem768>::with_backend(backend);
    let seed = Seed::from_bytes(&[1; 64]).expect("a seed has 64 bytes");
    let dk = kem.key_from_seed(&seed);
    let encapsulate = || kem.encapsulate_deterministic(dk.encapsulation_key(), &[2; 32]);
    let (c, secret) = encapsulate();

    meter.measure("keygen", || _ = black_box(&kem.key_from_seed(&seed)));
    meter.measure("encaps", || _ = black_box(&encapsulate()));
    meter.measure("encaps-encoded", || {
        let ek = dk.encapsulation_key().as_bytes();
        _ = black_box(&kem.encapsulate_encoded_with_rng(ek, &mut Counter(1)));
    });
    meter.measure("decaps", || assert_eq!(kem.decapsulate(&dk, &c), secret));

    let expanded = dk.to_expanded_bytes();
    meter.measure("decaps-expanded", || {
        assert_eq!(kem.decapsulate_expanded(expanded.as_bytes(), &c).as_ref(), Ok(&secret));
    });

    let public = kem.prepare_encapsulation_key(dk.encapsulation_key());
    let private = kem.prepare_decapsulation_key(&dk);
    meter.measure("encaps-prepared", || _ = black_box(&public.encapsulate_deterministic(&[2; 32])));
    meter.measure("decaps-prepared", || assert_eq!(private.decapsulate(&c), secret));
}

/// The three operations of another algorithm, under its name.
pub fn operations_of<P: ParameterSet>(meter: &Meter, backend: Backend) {
    let kem = Kem::<P>::with_backend(backend);
    let seed = Seed::from_bytes(&[1; 64]).expect("a seed has 64 bytes");
    let dk = kem.key_from_seed(&seed);
    let encapsulate = || kem.encapsulate_deterministic(dk.encapsulation_key(), &[2; 32]);
    let (c, secret) = encapsulate();

    let name = |job: &str| format!("{}/{job}", P::ALGORITHM);
    meter.measure(&name("keygen"), || _ = black_box(&kem.key_from_seed(&seed)));
    meter.measure(&name("encaps"), || _ = black_box(&encapsulate()));
    meter.measure(&name("decaps"), || assert_eq!(kem.decapsulate(&dk, &c), secret));
}

pub fn kernels(meter: &Meter, backend: Backend) {
    let kernels = black_box(kernels_of(backend));
    let (f, f_hat, g_hat) = (Poly::ZERO, [NttPoly::ZERO; K], [NttPoly::ZERO; 2 * K]);
    let (mut h, mut h_hat, mut entry) = (Poly::ZERO, NttPoly::ZERO, [NttPoly::ZERO; 2]);
    let row = Row::Decoded(&f_hat);
    let (mut bytes, mut noise) = ([0; ENCODED_POLY_LEN], Noise::ZERO);
    noise.eta = 2;

    meter.measure("ntt", || kernels.ntt(&f, &mut h_hat));
    meter.measure("inverse_ntt", || kernels.inverse_ntt(&f_hat[0], &mut h));
    meter.measure("prepare_multiplicand", || {
        kernels.prepare_multiplicand(&f_hat[0], &mut entry, 0);
    });
    meter.measure("inner_product", || kernels.inner_product(row, &g_hat, &mut h_hat));
    meter.measure("prepare_noise", || kernels.prepare_noise(&noise, &mut entry, 0, None));
    meter.measure("prepare_compressed", || {
        kernels.prepare_compressed(10, &bytes[..32 * 10], &mut entry, 0);
    });
    meter.measure("encode_product", || kernels.encode_product(row, &g_hat, &noise, &mut bytes));
    meter.measure("compress_product", || {
        kernels.compress_product(row, &g_hat, &noise, None, 10, &mut bytes[..32 * 10]);
    });
    meter.measure("recover_message", || {
        kernels.recover_message(row, &g_hat, 4, &bytes[..32 * 4], &mut [0; 32]);
    });
    meter.measure("decode", || kernels.decode(&bytes, &mut h_hat));
}

/// Each job includes setting the workspace up and wiping it, which `workspace` shows alone.
pub fn hashing(meter: &Meter, backend: Backend) {
    let job = |name: &str, work: &mut dyn FnMut(&mut dyn Hasher)| {
        meter.measure(name, || {
            kernels_of(backend)
                .with_workspace(K, MatrixUse::Sampled, &mut |workspace| work(workspace.hasher));
        });
    };
    let (seed, mut noise, mut row) = ([1; 32], [Noise::ZERO; 2 * K + 1], [NttPoly::ZERO; K]);
    noise.iter_mut().for_each(|noise| noise.eta = 2);

    job("workspace", &mut |_| {});
    job("G", &mut |hasher| hasher.short_hash(HashFunction::G, &seed, &seed, &mut [0; 64]));
    job("prf", &mut |hasher| hasher.prf(&seed, 0, &mut noise));
    job("matrix", &mut |hasher| {
        hasher.start_matrix(&seed, MatrixOrder::Transposed);
        (0..K).for_each(|i| hasher.write_matrix_row(i, &mut row));
    });
}
