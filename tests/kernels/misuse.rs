//! Arguments that break a kernel's contract give a panic or a wrong answer, never undefined behaviour.
//!
//! Buffers are on the heap and of exact sizes, where `checks/sanitize/run` sees any access past them.

use std::panic::{AssertUnwindSafe, catch_unwind};

use kyber_batch::backend::wide::{Candidates, Wide, WithWide, with_wide};
use kyber_batch::backend::{
    Composed, Ntt, NttPoly, Plain, PlainKernels, Row, Vector, from_kernels,
};

use crate::harness::all_kernels;
use crate::sample::noise_of;
use crate::wide::test_wide;

test_wide!(vectors_refuse_short_slices, sampling_survives_any_count);

fn panics<T>(call: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(call)).is_err()
}

fn vectors_refuse_short_slices<L: Wide>(lanes: L) {
    let (zero, short) = (lanes.splat(0), L::WIDTH - 1);
    assert!(panics(|| lanes.load(&vec![0; short])));
    assert!(panics(|| lanes.load_bytes(&vec![0; 2 * short + 1])));
    assert!(panics(|| zero.store(&mut vec![0; short])));

    let len = L::WIDTH * 11 / 8;
    if lanes.load_fields::<11>(&vec![0; len]).is_some() {
        assert!(lanes.store_fields::<11>(zero, &mut vec![0; len]));
        assert!(panics(|| lanes.load_fields::<11>(&vec![0; len - 1])));
        assert!(panics(|| lanes.store_fields::<11>(zero, &mut vec![0; len - 1])));
    }
}

/// The count is a public field, and a block of zeroes has only candidates that are accepted.
fn sampling_survives_any_count<L: Wide>(lanes: L) {
    let block = [[lanes.splat(0); 4]; 21];
    for count in [224, 225, 368, 1 << 20, usize::MAX] {
        let mut candidates = vec![Candidates { count, ..Candidates::EMPTY }; L::WIDTH];
        lanes.accept_wide(&block, &mut candidates);
        assert!(candidates.iter().all(|lane| lane.count == 3 * 112), "from {count}");
    }
    assert!(panics(|| lanes.accept_wide(&block, &mut vec![Candidates::EMPTY; L::WIDTH - 1])));
}

/// The portable kernels have no `unsafe`, and may do as they like with such arguments.
#[test]
fn vector_kernels_refuse_wrong_lengths() {
    for kernels in all_kernels().into_iter().filter(|kernels| kernels.name() != "portable") {
        let (name, mut h_hat) = (kernels.name(), NttPoly::ZERO);
        // The plain kernels of ARMv7 take any rank, and one polynomial for each multiplicand.
        let lengths = match name {
            "armv7-neon" => &[(3, 2), (4, 0)][..],
            _ => &[(0, 0), (1, 2), (3, 2 * 2), (4, 0)],
        };
        for &(rank, other) in lengths {
            let (f_hat, g_hat) = (vec![NttPoly::ZERO; rank], vec![NttPoly::ZERO; other]);
            let multiply = || kernels.inner_product(Row::Decoded(&f_hat), &g_hat, &mut h_hat);
            assert!(panics(multiply), "{name}: {rank}");
        }
        let (entries, mut vector) = (vec![NttPoly::ZERO; 2], vec![NttPoly::ZERO; 2 * 2]);
        let (row, e) = (Row::Decoded(&entries), noise_of(2, &[0; 128]));
        assert!(panics(|| kernels.prepare_noise(&e, &mut vector, 4, None)), "{name}");
        for d in [4, 5, 10, 11] {
            let short = &mut vec![0; 32 * d - 1];
            let write = || kernels.compress_product(row, &vector, &e, None, d, short);
            assert!(panics(write), "{name}: d = {d}");
            let read = || match d {
                4 | 5 => kernels.recover_message(row, &vector, d, short, &mut [0; 32]),
                _ => kernels.prepare_compressed(d, short, &mut vector, 0),
            };
            assert!(panics(read), "{name}: d = {d}");
        }
    }
}

/// Anyone can make a backend with any name, so a name must not stand in for detection.
#[test]
fn a_name_gives_no_token() {
    struct Impostor;
    impl PlainKernels for Impostor {
        const NAME: &str = cfg_select! {
            target_arch = "aarch64" => "neon",
            target_family = "wasm" => "simd128",
            _ => "avx2",
        };
    }
    impl Ntt for Impostor {}

    struct Nothing;
    impl WithWide for Nothing {
        type Output = ();
        fn call<L: Wide>(self, _lanes: L) {}
    }

    assert!(with_wide(from_kernels(&Composed(Impostor)), Nothing).is_none());
}
