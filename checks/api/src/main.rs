//! Prints the public items in a JSON file of rustdoc's, one to a line.

use std::{env, error::Error};

/// No program on stable Rust can name these traits.
const UNSTABLE_TRAITS: [&str; 3] =
    ["::Freeze for ", "::UnsafeUnpin for ", "::StructuralPartialEq for "];

fn main() -> Result<(), Box<dyn Error>> {
    let path = env::args_os().nth(1).ok_or("usage: kyber-api RUSTDOC.json")?;
    let api = public_api::Builder::from_rustdoc_json(path).omit_blanket_impls(true).build()?;
    for line in api.items().map(ToString::to_string) {
        if !UNSTABLE_TRAITS.iter().any(|name| line.contains(name)) {
            println!("{line}");
        }
    }
    Ok(())
}
