//! The kernels of one operation, called through the table that the scheme calls.

use std::hint::black_box;

use kyber_simd::backend::{Hasher, Kernels, MAX_RANK, MatrixOrder, MatrixUse, Noise, Plain, Row};

use crate::arguments::Arguments;

/// Each kernel takes its arguments in the order of its signature.
pub fn call(kernels: &dyn Kernels, kernel: &str, mut arguments: Arguments) {
    // If the compiler saw which kernels these are, it could compile special copies for this caller.
    let (kernels, a) = (black_box(kernels), &mut arguments);
    match kernel {
        "Ntt::ntt" => kernels.ntt(a.value(), a.value()),
        "Ntt::inverse_ntt" => kernels.inverse_ntt(a.value(), a.value()),
        "Kernels::prepare_multiplicand" => {
            kernels.prepare_multiplicand(a.value(), a.slice(), a.number());
        }
        "Kernels::inner_product" => kernels.inner_product(row(a), a.slice(), a.value()),
        "Kernels::decode" => kernels.decode(a.value(), a.value()),
        "Kernels::prepare_noise" => {
            kernels.prepare_noise(&noise(a), a.slice(), a.number(), a.optional());
        }
        "Kernels::prepare_compressed" => {
            kernels.prepare_compressed(a.number(), a.slice(), a.slice(), a.number());
        }
        "Kernels::encode_product" => {
            kernels.encode_product(row(a), a.slice(), &noise(a), a.value());
        }
        "Kernels::compress_product" => {
            let (row, y_hat, e, m) = (row(a), a.slice(), noise(a), a.optional());
            kernels.compress_product(row, y_hat, &e, m.as_deref(), a.number(), a.slice());
        }
        "Kernels::recover_message" => {
            kernels.recover_message(row(a), a.slice(), a.number(), a.slice(), a.value());
        }
        "Kernels::hash_public" => {
            let digest = kernels.hash_public(a.slice());
            *a.value() = digest;
        }
        _ => kernels.with_workspace(MAX_RANK, MatrixUse::Sampled, &mut |workspace| {
            hash(workspace.hasher, kernel, a);
        }),
    }
    assert!(arguments.is_empty());
}

/// A hasher has a state, so more of its methods may follow the first, each with its name and arguments.
fn hash(hasher: &mut dyn Hasher, method: &str, a: &mut Arguments) {
    match method {
        "Hasher::start_matrix" => hasher.start_matrix(a.value(), MatrixOrder::Transposed),
        "Hasher::start_long_hash" => hasher.start_long_hash(a.hash_function(), a.number()),
        "Hasher::absorb" => hasher.absorb(a.slice()),
        "Hasher::finish_long_hash" => hasher.finish_long_hash(a.value()),
        "Hasher::short_hash" => {
            hasher.short_hash(a.hash_function(), a.value(), a.slice(), a.slice());
        }
        "Hasher::prf" => {
            let (seed, first, count) = (a.value(), a.number(), a.number());
            let outputs: Vec<&mut [u8]> = (0..count).map(|_| a.slice()).collect();
            let mut noise: Vec<_> =
                outputs.iter().map(|bytes| stale_noise(a, bytes.len())).collect();
            hasher.prf(seed, first, &mut noise);
            noise
                .iter()
                .zip(outputs)
                .for_each(|(noise, bytes)| bytes.copy_from_slice(noise.bytes()));
        }
        _ => panic!("no such kernel"),
    }
    if !a.is_empty() {
        hash(hasher, a.text(), a);
    }
}

/// The name of the row's form, and then its entries, or else ρ, 1 if the matrix is transposed, i and k.
fn row(a: &mut Arguments) -> Row<'static> {
    match a.text() {
        "decoded" => Row::Decoded(a.slice()),
        "encoded" => Row::Encoded(a.slice()),
        "unsampled" => {
            let (rho, order) =
                (a.value(), [MatrixOrder::Plain, MatrixOrder::Transposed][a.number()]);
            Row::Unsampled { rho, order, i: a.number(), k: a.number() }
        }
        _ => panic!("no such form of a row"),
    }
}

/// The 64η bytes.
fn noise(a: &mut Arguments) -> Noise {
    let bytes = a.slice();
    let mut noise = stale_noise(a, bytes.len());
    noise.bytes_mut().copy_from_slice(bytes);
    noise
}

/// Room for `len` bytes of noise. The library reuses such room, so all of it starts stale.
fn stale_noise(a: &Arguments, len: usize) -> Noise {
    let mut noise = Noise::ZERO;
    noise.eta = 3;
    noise.bytes_mut().copy_from_slice(&a.stale[..64 * 3]);
    noise.eta = len / 64;
    noise
}
