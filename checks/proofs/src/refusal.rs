//! How a proof fails. Whatever the checker cannot follow ends the statement at once, and so does a bug in the checker.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};

/// Why a result can be undefined.
pub const UNDEFINED_RESULT: &str =
    "the kernel reads memory that is not its input, or leaves output unwritten";

/// Ends the current statement as not proved.
pub fn refuse(reason: impl Into<String>) -> ! {
    resume_unwind(Box::new(reason.into()))
}

/// Runs `work`, and gives the reason if it refuses or panics.
pub fn attempt<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<String>() {
        Ok(reason) => *reason,
        Err(payload) => payload.downcast_ref::<&str>().unwrap_or(&"a panic").to_string(),
    })
}
