//! Each crate, called in its fastest fair way.
//!
//! Nobody draws randomness while timed. A crate with no prepared key does the prepared jobs with
//! its ordinary call, and one that leaves out a job's input check is shown but not ranked.

mod aws_lc;
mod graviola;
mod libcrux;
mod ml_kem;
mod ours;
mod ours_batched;
#[cfg(target_arch = "x86_64")]
mod pqcrypto;

use kyber_simd::{Algorithm, Backend};

pub use self::ours::contender as ours;
pub use self::ours_batched::contender as ours_batched;
use crate::contender::Contender;
use crate::row::Job;

/// Why a crate that has only prepared keys is not ranked in [`Job::DecapsulateParsed`].
const HOLDS_MATRIX: &str = "its parsed key is a prepared one";

/// Why a crate is not ranked against our AVX2 backend on a CPU with AVX-512.
const USES_AVX512: &str = "it uses AVX-512 here, and may also be the fastest peer without";

/// Every other crate that can do `job`, when we run on `backend`.
pub fn peers(algorithm: Algorithm, job: Job, backend: Backend) -> Vec<Contender> {
    // These two use AVX-512 wherever it could not be hidden from them.
    let is_wider = has_avx512() && backend.name() == "avx2";
    let may_use_avx512 = |peer: Contender| peer.unranked_if(is_wider, USES_AVX512);
    let mut peers = Vec::new();
    peers.extend(graviola::contender(algorithm, job).map(may_use_avx512));
    peers.extend(ml_kem::contender(algorithm, job).map(may_use_avx512));
    peers.extend(aws_lc::contender(algorithm, job));
    peers.extend(libcrux::contenders(algorithm, job));
    #[cfg(target_arch = "x86_64")]
    peers.extend(pqcrypto::contender(algorithm, job));
    peers
}

/// The fastest entry points of some peers do not detect the CPU themselves.
#[cfg(target_arch = "x86_64")]
fn assert_avx2(peer: &str) {
    let usable = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2");
    assert!(usable, "{peer} is called through entry points that need AVX2 and BMI2");
}

fn has_avx512() -> bool {
    cfg_select! {
        target_arch = "x86_64" => is_x86_feature_detected!("avx512f"),
        _ => false,
    }
}
