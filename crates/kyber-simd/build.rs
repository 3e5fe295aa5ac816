//! Tells the crate its `opt-level`, which no built-in `cfg` does. `src/unroll.rs` keeps its loops in an
//! unoptimised build, and `src/single/workspace.rs` wipes more stack in one that is optimised for size.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rustc-check-cfg=cfg(unoptimised, optimised_for_size)");
    match std::env::var("OPT_LEVEL").as_deref() {
        Ok("0") => println!("cargo::rustc-cfg=unoptimised"),
        Ok("s" | "z") => println!("cargo::rustc-cfg=optimised_for_size"),
        _ => {}
    }
}
