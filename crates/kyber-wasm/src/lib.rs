//! The WebAssembly half of the npm package. Only `js/` calls it, having checked every type and length.
//!
//! Bytes do not pass as arguments, since wasm-bindgen would free its copies of them unwiped. They pass
//! through one [`Table`], and every call is a batch, most often of one.
//!
//! # Reading the source
//!
//! 1. This file has the exports, and wipes the stack after each.
//! 2. `table.rs` is the memory that JavaScript writes and reads.
//! 3. `operations.rs` has the columns of each operation.
//! 4. `kernels.rs` serves the demonstration page.

#![cfg(target_arch = "wasm32")]
#![no_std]
#![forbid(unsafe_code)]

extern crate alloc;

mod kernels;
mod operations;
mod table;

use alloc::boxed::Box;

use kyber_batch::backend::{Depth, with_wiped_stack};
use kyber_batch::{Error, Kyber512, Kyber768, Kyber1024, MlKem512, MlKem768, MlKem1024};
use wasm_bindgen::prelude::wasm_bindgen;

use self::operations::{Operations, Shared};
use self::table::{Rows, Table, pieces};

#[global_allocator]
static ALLOCATOR: dlmalloc::GlobalDlmalloc = dlmalloc::GlobalDlmalloc;

/// No input causes a panic, so the code that would format its message is left out.
#[panic_handler]
fn trap(_: &core::panic::PanicInfo<'_>) -> ! {
    core::arch::wasm32::unreachable()
}

/// Whether this build runs the backend `simd128`.
#[wasm_bindgen]
pub fn has_simd() -> bool {
    cfg!(target_feature = "simd128")
}

/// The parameter sets.
#[wasm_bindgen]
#[allow(missing_docs, reason = "as in kyber-core")]
pub enum Algorithm {
    MlKem512,
    MlKem768,
    MlKem1024,
    Kyber512,
    Kyber768,
    Kyber1024,
}

/// A key that failed the checks of FIPS 203, section 7. JavaScript catches it.
#[wasm_bindgen]
pub struct Refusal {
    /// The key's row.
    #[wasm_bindgen(readonly)]
    pub row: usize,
    /// Whether a coefficient is not below q. If not, the stored H(ek) is wrong.
    #[wasm_bindgen(readonly)]
    pub unreduced: bool,
}

impl Refusal {
    fn new(row: usize, error: Error) -> Self {
        Self { row, unreduced: error == Error::UnreducedKey }
    }
}

/// One algorithm, with the scratch of its batches.
#[wasm_bindgen]
pub struct Kem(Box<dyn Operations>);

#[wasm_bindgen]
impl Kem {
    /// `algorithm` on the backend of this build.
    #[wasm_bindgen(constructor)]
    pub fn new(algorithm: Algorithm) -> Self {
        with_wiped_stack(Depth::WASM_OPERATION, || match algorithm {
            Algorithm::MlKem512 => Self(Box::new(Shared::<MlKem512>::default())),
            Algorithm::MlKem768 => Self(Box::new(Shared::<MlKem768>::default())),
            Algorithm::MlKem1024 => Self(Box::new(Shared::<MlKem1024>::default())),
            Algorithm::Kyber512 => Self(Box::new(Shared::<Kyber512>::default())),
            Algorithm::Kyber768 => Self(Box::new(Shared::<Kyber768>::default())),
            Algorithm::Kyber1024 => Self(Box::new(Shared::<Kyber1024>::default())),
        })
    }

    /// Columns: seed → expanded key.
    pub fn generate(&self, table: &mut Table, count: usize) -> Result<(), Refusal> {
        run(table, count, &|rows| self.0.generate(rows))
    }

    /// Columns: randomness, public key → ciphertext, shared secret.
    pub fn encapsulate(&self, table: &mut Table, count: usize) -> Result<(), Refusal> {
        run(table, count, &|rows| self.0.encapsulate(rows))
    }

    /// Columns: tagged secret key, ciphertext → shared secret.
    pub fn decapsulate(&self, table: &mut Table, count: usize) -> Result<(), Refusal> {
        run(table, count, &|rows| self.0.decapsulate(rows))
    }

    /// Columns: tagged secret key → public key.
    pub fn public_key(&self, table: &mut Table) -> Result<(), Refusal> {
        run(table, 1, &|rows| self.0.public_key(rows))
    }

    /// Column: public key. The result's columns: randomness → ciphertext, shared secret.
    pub fn prepare_public_key(&self, table: &mut Table) -> Result<PreparedKey, Refusal> {
        with_wiped_stack(Depth::WASM_PREPARATION, || self.0.prepare_public_key(table.first_row()))
    }

    /// Column: tagged secret key. The result's columns: ciphertext → shared secret.
    pub fn prepare_secret_key(&self, table: &mut Table) -> Result<PreparedKey, Refusal> {
        with_wiped_stack(Depth::WASM_PREPARATION, || self.0.prepare_secret_key(table.first_row()))
    }
}

/// A prepared key, as the operation that it does. Freeing it wipes it.
#[wasm_bindgen]
pub struct PreparedKey(Box<dyn Fn(Rows<'_>)>);

#[wasm_bindgen]
impl PreparedKey {
    /// Encapsulates or decapsulates `count` times.
    pub fn run(&self, table: &mut Table, count: usize) {
        with_wiped_stack(Depth::WASM_OPERATION, || {
            pieces(count).for_each(|piece| self.0(table.rows(count, piece)));
        });
    }
}

fn run(
    table: &mut Table,
    count: usize,
    operation: &dyn Fn(Rows<'_>) -> Result<(), Refusal>,
) -> Result<(), Refusal> {
    with_wiped_stack(Depth::WASM_OPERATION, || {
        pieces(count).try_for_each(|piece| operation(table.rows(count, piece)))
    })
}
