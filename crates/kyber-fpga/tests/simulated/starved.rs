//! Matrix entries that need five blocks or more, which no known seed gives.
//!
//! With `+starve` the core rejects every second candidate. A key is then checked against the library's kernels on a
//! matrix that was sampled in the same way.

use kyber_core::backend::portable::Portable;
use kyber_core::backend::{N, NttPoly, Parameters, PlainKernels};
use kyber_simd::Algorithm;
use shake::{ExtendableOutput, Shake128, Update, XofReader};
use support::subject::simulated::{Core, Op::*};

use crate::Case;

/// Entry (i, j) from every `stride`th candidate, and the number of blocks that it took.
fn sample(rho: &[u8], i: usize, j: usize, stride: usize) -> (NttPoly, usize) {
    let mut xof = Shake128::default().chain(rho).chain([j as u8, i as u8]).finalize_xof();
    let (mut entry, mut blocks) = (Vec::new(), 0);
    while entry.len() < N {
        let mut bytes = [0; 384];
        xof.read(&mut bytes[..168]);
        let candidates = decode(&bytes).0.into_iter().take(112);
        entry.extend(candidates.skip(stride - 1).step_by(stride).filter(|&c| c < 3329));
        blocks += 1;
    }
    (NttPoly(*entry.first_chunk().unwrap()), blocks)
}

fn decode(bytes: &[u8]) -> NttPoly {
    let mut f_hat = NttPoly([0; N]);
    Portable.decode(bytes.first_chunk().unwrap(), &mut f_hat);
    f_hat
}

/// The noise t̂ − Â ŝ of each row of an expanded key, and the fewest blocks that an entry took.
fn noise_of(dk: &[u8], k: usize, stride: usize) -> (Vec<[i16; N]>, usize) {
    let mut fewest_blocks = usize::MAX;
    let row = |i| {
        let mut product = NttPoly([0; N]);
        for j in 0..k {
            let (entry, blocks) = sample(&dk[768 * k..][..32], i, j, stride);
            let mut s_hat = decode(&dk[384 * j..]);
            Portable.scale_multiplicand(&mut s_hat);
            Portable.add_product(&entry, &s_hat, &mut product);
            fewest_blocks = fewest_blocks.min(blocks);
        }
        let t_hat = decode(&dk[384 * (k + i)..]);
        std::array::from_fn(|n| (t_hat.0[n] - product.0[n]).rem_euclid(3329))
    };
    ((0..k).map(row).collect(), fewest_blocks)
}

#[test]
#[ignore = "needs KYBER_FPGA"]
fn every_entry_needs_at_least_five_blocks() {
    for &algorithm in Algorithm::ALL {
        let (case, k) = (Case::new(algorithm, "starved"), Parameters::of(algorithm).k);
        let mut core = Core::start(algorithm, &["+starve"]);
        let ek = core.run(KeyGen, &case.seed);
        let dk = core.run(ExportDk, &[]);

        // The matrix has changed, and s and e have not.
        let (noise, blocks) = noise_of(&dk, k, 2);
        assert!(blocks >= 5 && noise == noise_of(&case.key.dk, k, 1).0, "{core}");
        assert!(dk[..384 * k] == case.key.dk[..384 * k], "{core}");

        // Decryption works only if encryption has sampled that same matrix.
        core.run(LoadEk, &ek);
        let sent = core.run(Encaps, &case.m);
        let (c, secret) = sent.split_at(sent.len() - 32);
        core.run(LoadDk, &dk);
        assert_eq!(core.run(Decaps, c), secret, "{core}");
    }
}
