//! Tells a process from its forked children, without a lock.

/// Each test covers a gap in the other. The C library's fork handlers miss a raw `clone`, and a
/// descendant can have its ancestor's ID, once that has exited or in a new PID namespace.
pub struct Process {
    id: u32,
    forks: forkguard::Guard,
}

impl Process {
    pub fn current() -> Self {
        Self { id: id(), forks: forkguard::new() }
    }

    pub fn is_current(&self) -> bool {
        // A guard reports a fork only once, so ask a copy.
        !self.forks.clone().detected_fork() && self.id == id()
    }
}

/// Only Unix forks, and `process::id` panics on wasm.
fn id() -> u32 {
    if cfg!(unix) { std::process::id() } else { 0 }
}
