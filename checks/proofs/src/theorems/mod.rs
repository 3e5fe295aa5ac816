//! The statements that are proved: one for each kernel, backend and choice of parameters.
//!
//! Each gives a kernel unknown inputs that meet its contract, and compares the outputs with the standard's.

mod call;
mod hashing;
mod layouts;
mod polynomials;
mod secrets;
mod single;
mod transposes;
mod wide;

use self::call::Call;
pub use self::call::Record;
use crate::word::Word;
use crate::x86::Image;

#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Backend {
    pub name: &'static str,
    /// The 16-bit lanes of a vector.
    width: usize,
}

pub const AVX512: Backend = Backend { name: "avx512", width: 32 };
pub const AVX2: Backend = Backend { name: "avx2", width: 16 };
pub const PORTABLE: Backend = Backend { name: "portable", width: 1 };

/// These two run as the stand-ins of `../lanes`.
pub const NEON: Backend = Backend { name: "neon", width: 8 };
pub const SIMD128: Backend = Backend { name: "simd128", width: 8 };

pub struct Statement {
    /// The backend, the kernel and its parameters.
    pub name: String,
    /// The numbers of the theorems of which it is a part.
    pub theorems: &'static [u8],
    /// It takes too long for every run.
    pub is_slow: bool,
    /// Refuses unless the statement holds.
    pub prove: Box<dyn Fn(&Image) -> Record + Sync>,
}

pub fn all() -> Vec<Statement> {
    let mut all = Vec::new();
    secrets::state(&mut Statements { list: &mut all, backend: AVX512 });
    for backend in [AVX512, AVX2, NEON, SIMD128, PORTABLE] {
        let statements = &mut Statements { list: &mut all, backend };
        if backend != PORTABLE {
            wide::state(statements);
            transposes::state(statements);
        }
        hashing::state(statements);
        single::state(statements);
    }
    all
}

/// Collects those of one backend.
struct Statements<'a> {
    list: &'a mut Vec<Statement>,
    backend: Backend,
}

impl Statements<'_> {
    /// `title` is the kernel's name, and after a space anything that tells its statements apart.
    fn add<W: Word>(
        &mut self,
        theorems: &'static [u8],
        title: impl Into<String>,
        prove: impl Fn(&mut Call<'_, W>) + Sync + 'static,
    ) -> &mut Statement {
        let (backend, title) = (self.backend, title.into());
        self.list.push(Statement {
            name: format!("{} {title}", backend.name),
            // Theorem 8 is that the others on coefficients hold of the portable code.
            theorems: if backend == PORTABLE && theorems != [3] { &[8] } else { theorems },
            is_slow: false,
            prove: Box::new(move |image| {
                let mut call =
                    Call::new(image, backend, title.split(' ').next().unwrap_or_default());
                prove(&mut call);
                call.finish()
            }),
        });
        self.list.last_mut().expect("it has just been added")
    }
}
