//! Tells Valgrind's memcheck that secrets are undefined, so that it reports each branch and address
//! that depends on one.
//!
//! ```text
//! valgrind --error-exitcode=1 taint BACKEND
//! valgrind --error-exitcode=1 taint planted-branch|planted-index
//! ```

use std::hint::black_box;

use kyber_batch::Algorithm;
use kyber_batch::backend::with_declassifier;
use kyber_constant_time::{Observer, Variant, planted, run_jobs};

const MAKE_UNDEFINED: usize = 0x4d43_0001;
const MAKE_DEFINED: usize = 0x4d43_0002;
const GET_VALIDITY_BITS: usize = 0x4d43_0008;

fn main() -> Result<(), String> {
    let name = std::env::args().nth(1).ok_or("usage: taint BACKEND")?;
    let mut secret = [1];
    Memcheck.mark_secret(&mut secret);
    Memcheck.expect_secret(&secret);
    match name.as_str() {
        "planted-branch" => planted::branch(secret[0]),
        "planted-index" => _ = black_box(planted::index(secret[0])),
        _ => {
            let backend = with_declassifier(kyber_costs::backend_named(&name)?, |bytes| {
                request(MAKE_DEFINED, [bytes.as_ptr().addr(), bytes.len(), 0]);
            });
            // What is undefined does not depend on the values, so one variant is enough.
            for &algorithm in Algorithm::ALL {
                run_jobs(algorithm, backend, Variant::Accepted, &Memcheck);
            }
        }
    }
    Ok(())
}

struct Memcheck;

impl Observer for Memcheck {
    fn mark_secret(&self, bytes: &mut [u8]) {
        request(MAKE_UNDEFINED, [bytes.as_mut_ptr().expose_provenance(), bytes.len(), 0]);
    }

    /// A result that is defined would show that the tracking has lost a secret on the way.
    fn expect_secret(&self, bytes: &[u8]) {
        let mut undefined = vec![0_u8; bytes.len()];
        let (source, target) = (bytes.as_ptr(), undefined.as_mut_ptr());
        let arguments = [source.expose_provenance(), target.expose_provenance(), bytes.len()];
        assert_eq!(request(GET_VALIDITY_BITS, arguments), 1, "this must run under Valgrind");
        assert!(!undefined.contains(&0), "a secret result is not tracked");
    }

    fn run(&self, _name: &str, job: &mut dyn FnMut()) {
        job();
    }
}

/// A client request, which answers 0 outside Valgrind.
#[cfg(target_arch = "x86_64")]
fn request(code: usize, [first, second, third]: [usize; 3]) -> usize {
    let words = [code, first, second, third, 0, 0];
    let mut answer = 0;
    // SAFETY: the rotations add up to 128 bits, so the sequence changes only the flags. Valgrind knows
    // it, reads `words`, and writes only to the memory that they name.
    unsafe {
        std::arch::asm!(
            "rol rdi, 3", "rol rdi, 13", "rol rdi, 61", "rol rdi, 51", "xchg rbx, rbx",
            in("rax") words.as_ptr(),
            inout("rdx") answer,
            options(nostack),
        );
    }
    answer
}

#[cfg(not(target_arch = "x86_64"))]
fn request(_code: usize, _arguments: [usize; 3]) -> usize {
    panic!("client requests are written for x86-64 only")
}
