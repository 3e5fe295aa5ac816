//! Tests of the real `kyber` binary. Those that need files or programs from outside the checkout
//! are ignored unless asked for, and then fail if their variable is not set.

mod age_files;
mod age_tool;
mod commands;
mod encryption;
mod fixtures;
mod foreign;
mod gpu;
#[cfg(target_os = "linux")]
mod linux;
mod many;
#[cfg(target_os = "linux")]
mod memory;
mod mistakes;
mod openssl;
mod outputs;
mod passphrases;
mod prose;
mod sandbox;
mod saved_files;
mod stored;
#[cfg(unix)]
mod terminal;
#[cfg(unix)]
mod unix;
mod vectors;
mod x_wing;
