//! What the fuzz targets share.

mod choices;
pub mod key_files;
pub mod oracle;
mod tally;
mod trickle;

/// The command's tests build their files with these, byte by byte.
#[path = "../../crates/kyber-cli/tests/cli/fixtures.rs"]
pub mod fixtures;

use std::path::PathBuf;
use std::{env, fs};

use kyber_workspace::Stream;

pub use self::choices::Choices;
pub use self::tally::Tally;
pub use self::trickle::Trickle;

/// Writes a target's first inputs into the folder that `KYBER_FUZZ_SEEDS` names, if it is set.
pub fn write_seeds(seeds: fn() -> Vec<Vec<u8>>) {
    let Some(folder) = env::var_os("KYBER_FUZZ_SEEDS").map(PathBuf::from) else { return };
    for (i, seed) in seeds().iter().enumerate() {
        fs::write(folder.join(format!("seed-{i}")), seed).expect("KYBER_FUZZ_SEEDS is a folder");
    }
}

/// For a target that takes any bytes as [`Choices`]: eight inputs for each algorithm.
pub fn random_seeds() -> Vec<Vec<u8>> {
    let mut stream = Stream::new("fuzz seeds");
    (0..48).map(|i| [vec![i], stream.bytes(400)].concat()).collect()
}
