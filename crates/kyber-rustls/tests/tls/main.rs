//! The groups and the pool as a program sees them. Sockets are on loopback only.

mod examples;
#[cfg(unix)]
mod fork;
mod handshakes;
mod hybrids_only;
mod malformed;
mod peers;
mod pool;
mod provider;
mod sides;
mod wiping;
