//! The transposes, the sponge in whatever layout it permutes, and SampleNTT.

use kyber_batch::backend::HashFunction::{G, H, J};
use kyber_batch::backend::wide::{
    Candidates, MatrixSampler, PairedPoly, Sponge, Wide, transpose_in, transpose_out,
};
use kyber_workspace::{Stream, scope};
use sha3::{Digest, Sha3_256, Sha3_512};
use shake::{ExtendableOutput, Shake256};

use super::{blank, bytes_of, entry_of, test_wide, to_words};
use crate::hasher::unlucky;
use crate::model;

test_wide!(transposes, sponge, matrix_entries);

fn transposes<L: Wide>(lanes: L) {
    let mut stream = Stream::new("transposes");
    let items: Vec<[u8; 112]> = (0..L::WIDTH).map(|_| stream.array()).collect();
    for len in [0, 16, 48, 112] {
        let mut words = vec![lanes.splat(0); len / 2];
        transpose_in(lanes, &items, |item| item, &mut words);
        let mut back = vec![[0x55; 112]; L::WIDTH];
        transpose_out(lanes, &words, &mut back, |item| item);
        for lane in 0..L::WIDTH {
            assert_eq!(bytes_of(&words, lane), items[lane][..len]);
            assert_eq!(back[lane][..], [&items[lane][..len], &[0x55; 112][len..]].concat());
        }
    }
}

/// Inputs end before, at and after the end of a block, and the suffix may share the last word of one.
fn sponge<L: Wide>(lanes: L) {
    let (mut sponge, mut stream) = (Sponge::new(lanes), Stream::new("sponge"));
    let lengths = [32, 0, 64, 72, 128, 136, 144, 272, 1184];
    let shapes = lengths.into_iter().flat_map(|len| (0..=2).map(move |suffix| (len, suffix)));
    for (len, suffix_len) in scope::sweep(shapes) {
        let inputs: Vec<_> = (0..L::WIDTH).map(|_| stream.bytes(len)).collect();
        let (words, suffix) = (to_words(lanes, &inputs), stream.bytes(suffix_len));
        let (first, second) = words.split_at(words.len().min(16));
        for (function, output_len) in [(G, 64), (H, 32), (J, 32), (J, 136), (J, 192)] {
            let mut output = vec![lanes.splat(0); output_len / 2];
            sponge.hash(function, &[first, second], &suffix, &mut output);
            for (lane, input) in inputs.iter().enumerate() {
                let (message, mut expected) = ([&input[..], &suffix].concat(), vec![0; output_len]);
                match function {
                    G => expected.copy_from_slice(&Sha3_512::digest(&message)),
                    H => expected.copy_from_slice(&Sha3_256::digest(&message)),
                    J => Shake256::digest_xof(&message, &mut expected),
                }
                assert_eq!(
                    bytes_of(&output, lane),
                    expected,
                    "{function:?}, {len} + {suffix_len}, {lane}"
                );
            }
        }
    }
}

/// The seeds include some that just do and just do not need a fourth block, and each visits every lane.
fn matrix_entries<L: Wide>(lanes: L) {
    let seeds = unlucky::seeds();
    let (sponge, candidates) = (&mut Sponge::new(lanes), &mut vec![Candidates::EMPTY; L::WIDTH]);
    let mut sampler = MatrixSampler { lanes, sponge, candidates };
    for first in scope::sweep(0..seeds.len()) {
        let rhos: Vec<_> =
            (0..L::WIDTH).map(|lane| seeds[(first + lane) % seeds.len()].to_vec()).collect();
        for suffix in [[0, 0], [1, 2], [3, 3]] {
            let mut entry = PairedPoly(blank(lanes));
            sampler.sample(&to_words(lanes, &rhos), suffix, &mut entry);
            for (lane, rho) in rhos.iter().enumerate() {
                let (expected, _) = model::sample_ntt(rho[..].try_into().unwrap(), suffix);
                assert_eq!(entry_of(&entry, lane), expected, "{first}, {suffix:?}, lane {lane}");
            }
        }
    }
}
