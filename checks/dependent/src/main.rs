//! Runs ML-KEM-1024 on every backend of this CPU, on small threads, and prints the stack it takes.

mod exchanges;
mod stack;

use std::process::ExitCode;

use kyber_batch::{Backend, MlKem1024};

const BUDGET: usize = if cfg!(debug_assertions) { 256 << 10 } else { 64 << 10 };

fn main() -> ExitCode {
    stack::check_the_gauge();
    if let Some(expected) = expected_backend() {
        let selected = kyber_batch::kem::<MlKem1024>().backend();
        assert!(selected.name().starts_with(expected), "{selected} was selected, not {expected}");
    }

    let mut verdict = ExitCode::SUCCESS;
    for backend in kyber_batch::backends() {
        for (mode, exchange) in MODES {
            let used = stack::used_by(|| exchange(backend));
            println!("{backend:10} {mode:8} {:5.1} of {} KiB", used as f64 / 1024.0, BUDGET >> 10);
            if used <= BUDGET {
                stack::on_thread(BUDGET, || exchange(backend));
            } else {
                eprintln!("{backend}, {mode}: over the budget");
                verdict = ExitCode::FAILURE;
            }
        }
    }
    verdict
}

type Exchange = fn(Backend);

const MODES: [(&str, Exchange); 4] = [
    ("mixed", exchanges::mixed),
    ("single", exchanges::single),
    ("prepared", exchanges::prepared),
    ("batched", exchanges::batched),
];

/// How the name of the fastest backend starts, by the standard library's own detection.
fn expected_backend() -> Option<&'static str> {
    cfg_select! {
        target_arch = "x86_64" => {
            let has_avx2 = is_x86_feature_detected!("avx2") && is_x86_feature_detected!("bmi2");
            match is_x86_feature_detected!("avx512vbmi2") {
                true => Some("avx512"),
                false => has_avx2.then_some("avx2"),
            }
        }
        target_arch = "aarch64" => { Some("neon") }
        _ => { None }
    }
}
